;; Source as it was written, before it has types.
(family syntax
  (storage arena)
  (terminals Name Bytes Digits AttributeKind Inline Storage SpecialOp Mode Builtin TypeOp RoutineKind ClauseKind Quantifier Type i128 bool))
