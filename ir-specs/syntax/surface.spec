;; The files named on the command line, each form with the right shape.
(dialect surface (starts syntax)
  (Program record (program (decls Decl*)))
  (Decl spanned
    (import (path Bytes) (prefix Name?))
    (private (symbols Exported*))
    ;; It has one declaration.
    (generic (params Name*) (decls Decl*))
    (enum (name Name) (tag TypeExpr) (variants Variant*))
    (type-alias (name Name) (ty TypeExpr) (clauses Clause*))
    (const (name Name) (ty TypeExpr) (value Expr))
    (export (symbols Exported*))
    (global (name Name) (storage Storage defaulted) (ty TypeExpr) (value Expr) (attributes Attribute*))
    (struct (name Name) (attributes Attribute*) (members Member*) (clauses Clause*))
    (device-type (name Name) (registers Register*))
    ;; One that names a device is a `const`.
    (mmio (name Name) (address Expr) (registers Register*))
    (routine bare tall (kind RoutineKind) (name Name) (library flag) (params Param*) (result TypeExpr)
      (attributes Attribute*) (clauses Clause*) (body Expr*)))
  (Exported record spanned (exported bare (name Name)))
  ;; Among a function's clauses this is a call, if the program declares that name.
  (Attribute spanned prefixed
    (written (kind AttributeKind) (operands Expr*)))
  (Member record spanned (member bare (name Name) (ghost flag) (ty TypeExpr)))
  (Register record spanned
    (register bare (name Name) (ty TypeExpr) (offset Expr) (read-only flag) (write-only flag) (bits BitField*)))
  (BitField record spanned (bit-field bare (name Name) (lowest Expr) (width Expr)))
  (Variant record spanned (variant bare (name Name) (code Expr? labelled) (members Member*)))
  (Case record spanned (case bare (pattern Pattern) (body Expr*)))
  (Pattern spanned prefixed
    ;; A variant, or else the constant `value`.
    (named (name Name) (value Expr? labelled) (bindings Name*))
    (range (lo Expr) (hi Expr))
    (or (alternatives Pattern*))
    (else))
  (Param record spanned (param bare (mode Mode) (name Name) (ty TypeExpr)))
  ;; A `decreases` of several parts is one of these for each.
  (Clause record spanned (clause bare (kind ClauseKind) (claim Expr)))
  (Arm record spanned (arm bare (test Expr) (body Expr*)))
  (TypeExpr spanned prefixed
    (named bare (name Name))
    (array (element TypeExpr) (length Expr))
    (buf (element TypeExpr))
    (cells (element TypeExpr))
    (applied (name Name) (args TypeExpr*))
    ;; As an argument of a generic only.
    (number (value i128)))
  (Expr spanned
    (int bare (value i128))
    (decimal bare (digits Digits))
    (bool bare (value bool))
    (text bare (bytes Bytes))
    (mention bare (name Name))
    (field (base Expr) (name Name))
    (let (name Name) (ty TypeExpr?) (value Expr))
    (ghost (name Name) (value Expr))
    (assert-by (claim Expr) (steps Expr*))
    (do (body Expr*))
    (when (test Expr) (body Expr*))
    (cond (arms Arm*) (otherwise Expr?))
    (while tall (test Expr) (clauses Clause*) (body Expr*))
    (match (subject Expr) (cases Case*))
    (defer (body Expr*))
    (borrow (mode Mode) (name Name) (place Expr))
    ;; One that counts down has another variable for its clauses.
    (for tall (index Name) (visited Name? labelled) (lo Expr) (hi Expr) (clauses Clause*) (body Expr*))
    (atomic (place Expr) (body Expr*))
    (quantified bare (quantifier Quantifier) (index Name) (lo Expr) (hi Expr) (claim Expr))
    (at-type bare (op TypeOp) (ty TypeExpr) (operands Expr*))
    (operation bare (op Builtin) (operands Expr*))
    (call (callee Name) (types TypeExpr*) (args Expr*))))
