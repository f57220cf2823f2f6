;; Cases are chosen by a number, and bind nothing.
(dialect switched (extends untried)
  (Expr
    (- match)
    ;; The first case that the variable `name` fits, whose type is `key`. With an `owner`, it is the tag of that enum.
    (+ (switch tall (ty Type) (owner Name? labelled) (key Scalar) (name Name) (cases Case*))))
  (Spec (- match)))
