;; Structs, arrays and variables that are lent by address live in memory, and are no longer values.
(dialect slotted (extends platform-explicit)
  (Expr
    (- new zero move)
    (+ (slot (name Name) (ty Type))
       (copy (ty Type) (to Place) (from Place))
       (clear (ty Type) (place Place))
       (call-into (to Place) (callee Name) (args Arg*))))
  ;; `give` hands over a copy, which the callee may overwrite.
  (Arg (+ (give (ty Type) (place Place))))
  ;; `pointee` is what a parameter points at, and `result` where a struct or array is returned.
  (Place (+ (slot (name Name)) (pointee (name Name)) (result)))
  (Home (+ (place (name Name) (place Place)))))
