;; A parameter of a generic is a type, a constant or a callee whose name starts with `#`.
;; Each name says what it refers to, and no two variables of a declaration have the same name.
(dialect resolved (extends linked)
  (Decl (drop export private scope))
  (Attribute
    (splice written)
    (+ (align (bytes Expr))
       (section (name Bytes))
       (at (address Expr))
       (noinit)
       (in-ram)
       (inline (how Inline))
       (transparent)
       (opaque)
       (scrub)
       ;; The program has an `export`, which does not name this.
       (local)))
  (TypeExpr
    (- named)
    (+ (known (ty Type))
       (seq (element TypeExpr))
       (secret (base TypeExpr))
       ;; A constant or a function, as an argument of a generic.
       (symbol (name Name))))
  (Expr
    (- mention)
    (+ (var (name Name))
       (constant (name Name))
       (shared (name Name))
       (device (name Name))
       (result)
       (make (owner TypeExpr) (variant Name) (args Expr*))
       ;; A built-in form whose word a declaration could have hidden. `path` names a device or a bit field.
       (special (op SpecialOp) (ty TypeExpr?) (path Name*) (operands Expr*))
       ;; Stands for a form whose error has been reported.
       (mistake))))
