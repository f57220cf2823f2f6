;; What an enum or an element owns is taken out before it is freed.
(dialect emptied (extends partwise)
  (Expr (- free-all)))
