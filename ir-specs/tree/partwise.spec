;; Only scalars are compared.
(dialect partwise (extends arithmetic)
  (Expr (- equal))
  (Spec (- equal)))
