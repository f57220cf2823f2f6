;; No place has a second name.
(dialect unborrowed (extends undeferred)
  (rewriter)
  (Expr (- borrow)))
