;; An enum is made and tested through its members, like any other struct.
(dialect tagged (extends unswitched)
  (Expr (- make is code-of of-code))
  (Spec (- is)))
