;; Every operator on numbers is one of the table.
(dialect arithmetic (extends tagged)
  (Expr (- abs rotate saturate)))
