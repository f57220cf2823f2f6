;; Control-flow graphs of 64-bit words.
(family graph
  (storage owned)
  (terminals Name Bytes Attributes Type Mode Target Privilege Region BinOp FloatOp Width Value Label i64 u32))
