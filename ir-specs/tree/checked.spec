;; Each function and loop says what it may write; it leaves all else alone. The checks start here.
;; A function's paths start at its `mut` parameters, and a loop's at what is in scope at its head.
(dialect checked (extends moves-explicit)
  (visitor)
  (rewriter)
  (Expr (- dissolve))
  (Clause (+ (writes (paths Path*))))
  ;; Everything at or below the path may change. Writing `(element p)` keeps the length of `p`.
  (Path prefixed
    (var bare (name Name))
    (global (name Name))
    (field (base Path) (name Name))
    (element (base Path))))
