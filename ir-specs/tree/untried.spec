;; Only `return` leaves a function early.
(dialect untried (extends guarded)
  (Expr (- try)))
