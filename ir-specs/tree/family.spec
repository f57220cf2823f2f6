;; Typed expression trees.
(family tree
  (storage arena)
  (terminals Name Bytes Attributes Storage Type Scalar Mode Op UnaryOp Connective Conversion Quantifier SpecOp Code Target Privilege
    Region BinOp FloatOp Width i128 i64 u64 u32 bool))
