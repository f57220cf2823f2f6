;; What types say of their values stands in contracts, in the invariants of loops and in assertions.
(dialect guarded (extends typed)
  (Clause (drop predicate))
  (Expr (- narrow))
  (Spec
    ;; What the type of the variable `root` says of it. Its place is that of the `where` or the `invariant`.
    (+ (kept (root Name) (claim Spec)))))
