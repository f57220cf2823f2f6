;; Each access is to one whole place.
(dialect bytewise (extends emptied)
  (rewriter)
  (Expr (- load-bytes store-bytes))
  (Spec (- load-bytes)))
