;; Counted loops are gone: there is one loop. `step` runs after the body and after `continue`.
;; `counted` says that the loop was a `for`, and so makes finitely many turns.
(dialect desugared-for (extends core)
  (Expr (- for while) (+ (loop tall (test Expr) (clauses Clause*) (body Expr) (step Expr))))
  (Clause (+ (counted (index Name)))))
