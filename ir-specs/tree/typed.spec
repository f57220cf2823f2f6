;; Every form carries the types that its meaning depends on, and code, places and specifications
;; are told apart. A form of type `never` may stand for any type; otherwise types agree exactly.
(dialect typed (starts tree)
  (visitor)
  (rewriter)
  (Program record (program (target Target labelled) (decls Decl*)))
  (Decl spanned
    ;; Its clauses are what holds of a shared one, over the variable `self`. An enum is a struct whose attributes
    ;; list its variants: its members are the tag, and then the fields of each variant, which overlap.
    ;; One whose only member is `#base` or `#secret` is an alias: its values are those of that member's type.
    (struct (name Name) (attributes Attributes defaulted) (members Member*) (clauses Clause*))
    ;; A `computed` value is what the interpreter gave.
    (const (name Name) (ty Type) (value Expr) (computed flag))
    ;; The value of one that is `noinit` is zero, and means nothing.
    (global (name Name) (storage Storage defaulted) (attributes Attributes defaulted) (ty Type) (value Expr)
      (computed flag))
    (fn tall (name Name) (library flag) (attributes Attributes defaulted) (params Param*) (result Type)
      (clauses Clause*) (body Expr))
    (extern (name Name) (library flag) (params Param*) (result Type) (clauses Clause*))
    (spec-fn tall (name Name) (params Param*) (result Type) (clauses Clause*) (body Spec))
    (lemma tall (name Name) (params Param*) (clauses Clause*) (body Proof)))
  (Member record spanned (member bare (name Name) (ty Type)))
  (Param record spanned (param bare (mode Mode) (name Name) (ty Type)))
  (Clause spanned
    (requires (claim Spec))
    (ensures (claim Spec))
    (invariant (claim Spec))
    ;; Several are the parts of one measure, in dictionary order.
    (decreases (measure Spec))
    ;; Of a struct: a field that takes no space.
    (ghost-field (name Name) (ty Type))
    ;; Of a `spec`: proofs see its body only where this name is revealed.
    (opaque (name Name))
    ;; Of a `fn`: callers see its body, and specifications may call it.
    (transparent)
    ;; Of a struct or an alias: the `spec` that its `invariant` or its `where` has become.
    (predicate (name Name))
    ;; Of an enum: where a variant is written.
    (declares (variant Name)))

  (Expr spanned
    (int bare (ty Scalar) (value i128))
    (bool bare (value bool))
    ;; A whole variable, by value.
    (var bare (name Name))
    (read (ty Type) (place Place))
    (len (container Type) (place Place))
    (let (name Name) (ty Type) (value Expr))
    (set (ty Type) (place Place) (value Expr))
    (replace (ty Type) (place Place) (value Expr))
    (do (body Expr*))
    (discard (ty Type) (value Expr))
    (if (ty Type) (test Expr) (then Expr) (otherwise Expr))
    (when (test Expr) (body Expr))
    (cond (ty Type) (arms Arm*) (otherwise Expr))
    (while tall (test Expr) (clauses Clause*) (body Expr))
    ;; One with `visited` counts down, and that is the index that its clauses see.
    (for tall (index Name) (ty Scalar defaulted) (visited Name? labelled) (lo Expr) (hi Expr) (clauses Clause*) (body Expr))
    ;; `action` runs whenever `body`, of type `ty`, is left.
    (defer (ty Type) (action Expr) (body Expr))
    ;; In `body`, `name` is another name for the place, whose operands are variables that never change.
    (borrow (mode Mode) (name Name) (ty Type) (place Place) (result Type) (body Expr))
    ;; Gives the value, once the proof has seen it as the ghost `name`, and perhaps set its ghost fields.
    (such-that (name Name) (ty Type) (value Expr) (proof Proof))
    (break)
    (continue)
    (return (value Expr?))
    ;; `ty` is the type of the operands; for a shift, of the left one.
    (binary bare (op Op) (ty Type) (lhs Expr) (rhs Expr))
    (chain (op Op) (ty Type) (operands Expr*))
    (unary bare (op UnaryOp) (ty Type) (operand Expr))
    (logic bare (op Connective) (operands Expr*))
    (convert bare (how Conversion) (to Scalar) (from Type) (operand Expr))
    ;; Every operation on floats. A literal is one that makes a float of its bits.
    (float (op FloatOp) (operands Expr*))
    (new (ty Type) (parts Expr*))
    (zero (ty Type))
    ;; `buf-new` or `cells-new`: `ty` is the type of the result.
    (allocate (ty Type) (length Expr))
    ;; Frees buffers, but not what their elements own, and the fields of structs that hold no enum.
    (free (ty Type) (value Expr))
    ;; Consumes an owning value whose parts have all been taken.
    (dissolve (ty Type) (value Expr))
    ;; An address is a `wsize`, a device or an `#address`. `displace` adds `index` times `stride` to one.
    (displace (ty Type) (base Expr) (index Expr) (stride u32))
    (dma-address (name Name))
    (mmio-read (ty Scalar) (address Expr))
    (mmio-write (ty Scalar) (address Expr) (value Expr))
    ;; `ty` is the type of the body, and `owner` that of the place.
    (atomic tall (ty Type) (owner Type) (place Place) (body Expr))
    (call (callee Name) (args Arg*))
    (prove (proof Proof))
    ;; The value, with a type that the form around it does not give: that of an index, a count or a code that is no
    ;; `i64` and no literal, or the secret type that a `let` states.
    (the (ty Type) (value Expr))
    ;; A value that is stored, passed or returned as a type with a `where`.
    (narrow (ty Type) (value Expr))
    ;; The same word or `bool`, which from here on is public, or secret.
    (relabel (ty Type) (value Expr) (secret flag))
    (make (owner Name) (variant Name) (fields Expr*))
    (is (owner Name) (variant Name) (place Place))
    (code-of (owner Name) (operand Expr))
    (of-code (owner Name) (code Expr))
    ;; The one field of `good`; or else the function returns the `bad` of the enum `result`, with the same fields.
    (try (owner Name) (good Name) (bad Name) (result Name) (operand Expr))
    ;; The first case that fits. `of` is the type of the subject, which is consumed if it is owning.
    (match tall (ty Type) (of Type) (subject Place) (cases Case*))
    (abs (ty Scalar) (operand Expr))
    (rotate (ty Scalar) (word Expr) (count Expr) (left flag))
    (saturate (to Scalar) (from Scalar) (operand Expr))
    ;; `=` or `!=` on structs, enums or arrays. `rows` has a function that compares each type of array in `ty`.
    (equal (op Op) (ty Type) (rows Name*) (operands Expr*))
    ;; Frees all that any owning value holds.
    (free-all (ty Type) (value Expr))
    ;; An integer in a row of bytes, with its lowest byte first unless it is `big`.
    (load-bytes (ty Scalar) (container Type) (row Place) (at Expr) (big flag))
    (store-bytes (ty Scalar) (container Type) (row Place) (at Expr) (value Expr) (big flag)))
  (Case record spanned (case (fits Fit*) (bindings Binding*) (body Expr)))
  ;; The numbers, or the codes of variants, from `lo` to `hi` with both ends.
  (Fit record (fit bare (lo i128) (hi i128)))
  (Binding record (binding bare (name Name) (field Name)))
  (Arm record spanned (arm bare (test Expr) (body Expr)))
  (Arg spanned prefixed
    ;; `ty` is the type of the place, which may be an array where the callee takes a buffer.
    (lend bare (mode Mode) (ty Type) (place Place))
    (value bare (value Expr)))
  ;; The operands inside a place are evaluated, left to right, with those of the form that holds it.
  ;; The place is found, and its bounds are checked, after all of them.
  (Place spanned prefixed
    (var bare (name Name))
    (text bare (bytes Bytes))
    (const (name Name))
    (global (name Name))
    (field (base Place) (owner Name) (name Name))
    (element (container Type) (base Place) (index Expr))
    (slice (container Type) (base Place) (lo Expr) (hi Expr))
    (temp (ty Type) (value Expr)))

  ;; Checked integers are `int` here. Operands agree in type, but for indices and shift counts.
  (Spec spanned prefixed
    (int bare (value i128))
    (word bare (ty Scalar) (value i128))
    (bool bare (value bool))
    (var bare (name Name))
    (text bare (bytes Bytes))
    (result)
    (const (name Name))
    (global (name Name))
    (field (base Spec) (name Name))
    (get (base Spec) (index Spec))
    (len (base Spec))
    (slice (base Spec) (lo Spec) (hi Spec))
    (binary bare (op Op) (lhs Spec) (rhs Spec))
    (unary bare (op UnaryOp) (operand Spec))
    (logic bare (op Connective) (operands Spec*))
    (if (test Spec) (then Spec) (otherwise Spec))
    ;; The number that a word stands for; 0 or 1 for a `bool`.
    (number (operand Spec))
    ;; A word, or for a checked type the `int` in its range, equal to an `int` or word modulo 2^width.
    (wrap (to Scalar) (operand Spec))
    (float (op FloatOp) (operands Spec*))
    (apply (callee Name) (args Spec*))
    (old (operand Spec))
    (variant (owner Name) (name Name) (fields Spec*))
    ;; `ty` is what `new` or `zero` makes, `int` for `pow`, and otherwise the type of the sequences.
    (built bare (op SpecOp) (ty Type) (operands Spec*))
    (quantified bare (quantifier Quantifier) (index Name) (lo Spec) (hi Spec) (claim Spec))
    (is (owner Name) (variant Name) (base Spec))
    ;; The first alternative that fits, or else the last.
    (match (of Type) (subject Spec) (alternatives Alternative*))
    ;; Part by part. With `by-bits`, floats are compared as words are.
    (equal (ty Type) (lhs Spec) (rhs Spec) (by-bits flag))
    (load-bytes (ty Scalar) (row Spec) (at Spec) (big flag)))
  (Alternative record spanned (case (fits Fit*) (bindings Binding*) (value Spec)))
  (Proof spanned prefixed
    (assert (code Code) (claim Spec))
    (assume (claim Spec))
    (ghost (name Name) (ty Type) (value Spec))
    ;; The place is a ghost variable or a ghost field, or lies within one.
    (set (ty Type) (place Spec) (value Spec))
    (reveal (name Name))
    ;; An assertion. What the steps show serves it alone.
    (by (claim Spec) (steps Proof))
    (use (lemma Name) (args Spec*))
    (do (steps Proof*))
    (if (test Spec) (then Proof) (otherwise Proof))))
