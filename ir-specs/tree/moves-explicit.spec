;; Ownership holds. `move` takes an owning variable's value, and `var` only copies.
(dialect moves-explicit (extends desugared-for)
  (visitor)
  (Expr (+ (move (name Name)))))
