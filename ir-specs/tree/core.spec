;; `if` is the only conditional, and each operator has two operands.
(dialect core (extends evaluated)
  (Expr (- when cond chain)))
