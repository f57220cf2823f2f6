;; Specifications are gone. Each loop keeps a cut: which loop of the source it is, counted in order
;; of appearance, its invariants as text, and the variables in scope.
(dialect erased (extends checked)
  (visitor)
  (Decl (drop spec-fn lemma))
  (Expr
    (- prove such-that)
    ;; A value that is known to lie between two signed numbers.
    (+ (within (lo i64) (hi i64) (value Expr))))
  (Clause
    (drop requires ensures invariant decreases ghost-field opaque transparent counted writes)
    (+ (cut (ordinal u32) (line u32 labelled) (column u32 labelled) (invariants Bytes*) (vars Home*))))
  (Home prefixed
    (ssa (name Name) (words Expr*))))
