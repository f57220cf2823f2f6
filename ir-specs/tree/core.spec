;; `if` is the only conditional, and each operator has two operands.
(dialect core (extends unborrowed)
  (Expr (- when cond chain the)))
