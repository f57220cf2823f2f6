;; `and`, `or` and `=>` are branches.
(dialect branching (extends twinned)
  (visitor)
  (Expr (- logic)))
