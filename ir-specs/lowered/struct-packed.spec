;; Calls pass the words of the calling convention: small structs packed, 32-bit values sign-extended.
(dialect struct-packed (extends words-explicit)
  (Expr (- invoke) (+ (call-words (callee Name) (lends Region*) (args Expr*))))
  (Clause (drop arrives) (+ (receives (names Name*)))))
