;; Memory is obtained and returned by calls, so buffers can be made of, and give, an address.
(dialect platform-explicit (extends atomic-expanded)
  (visitor)
  (Expr
    (- allocate free)
    (+ (null)
       (buffer (ty Type) (address Expr) (length Expr))
       (elements (container Type) (place Place)))))
