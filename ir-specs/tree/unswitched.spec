;; Every choice is made by testing a `bool`.
(dialect unswitched (extends covered)
  (Expr (- switch)))
