;; No secret reaches a branch, an address or a public place. No struct is an alias, so no type says what is secret.
(dialect declassified (extends bytewise)
  (visitor)
  (Expr (- relabel)))
