;; What was deferred stands at each way out of its body.
(dialect undeferred (extends evaluated)
  (visitor)
  (rewriter)
  (Expr (- defer)))
