;; The order of operands no longer matters: what has an effect, or must be read before one, has
;; been given a variable. So has every struct or array that is not already in a place.
;; Only the parts of a `new` still run in order.
(dialect sequenced (extends branching)
  (Expr (- replace))
  (Place (- temp)))
