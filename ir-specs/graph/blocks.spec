;; Functions of basic blocks, whose variables are still read and assigned by name.
;; A function's first block is its entry, and takes the words that the calling convention gives it.
(dialect blocks (starts graph)
  (Module record
    (module (version u32 labelled) (target Target labelled) (structs Struct*) (data Data*) (externs Extern*)
      (functions Function*)))
  (Struct record spanned (struct (name Name) (attributes Attributes defaulted) (members Member*)))
  (Member record (member bare (name Name) (ty Type)))
  ;; The bytes after `bytes` are zero. Writable data is a global, and is exported unless it is `local`.
  (Data record spanned
    (datum (name Name) (writable flag) (attributes Attributes defaulted) (size u32 labelled) (align u32 labelled)
      (bytes Bytes)))
  (Extern record spanned (extern (name Name) (signature Signature)))
  (Signature record (signature (params Param*) (result Type)))
  (Param record (param bare (mode Mode) (name Name) (ty Type)))
  (Function record spanned
    (fn tall (name Name) (exported flag) (attributes Attributes defaulted) (source Source) (mode Privilege labelled)
      (signature Signature) (slots Slot*) (blocks Block*)))
  (Source record (source (name Name) (twin flag)))
  ;; A slot's contents are unspecified on entry.
  (Slot record (slot bare (name Name) (size u32) (align u32)))
  (Block record (block tall (label Label) (params Value*) (cut Cut?) (body Instr* pooled) (end Terminator)))

  (Instr spanned
    (let (value Value) (op Op))
    (store (width Width) (region Region) (address Value) (offset i64) (value Value))
    ;; The two ranges are the same or disjoint, and both addresses are multiples of `align`.
    (copy (size u32) (align u32) (to-region Region) (to Value) (from-region Region) (from Value))
    (clear (size u32) (align u32) (region Region) (address Value))
    (device-store (width Width) (address Value) (value Value))
    ;; `lends` has the region of each argument that points at one.
    (call (callee Name) (args Value*) (lends Region*) (results Value*))
    (set-var (name Name) (value Value))
    (anchor (cut Cut)))
  (Op
    (const (value i64))
    (binary bare (op BinOp) (lhs Value) (rhs Value) (range Range?))
    (sext (width Width) (operand Value))
    (float (op FloatOp) (operands Value*))
    (slot-address (name Name))
    (data-address (name Name))
    (load (width Width) (region Region) (address Value) (offset i64) (range Range?))
    (device-load (width Width) (address Value))
    (get-var (name Name)))
  ;; A fact: the result, as a signed number, is between these two. Otherwise behaviour is undefined.
  (Range record (range (lo i64) (hi i64)))
  (Terminator spanned
    (jump (to Edge))
    ;; Takes the first edge unless `test` is zero.
    (br (test Value) (then Edge) (otherwise Edge))
    ;; An index outside the edges is undefined.
    (switch (index Value) (edges Edge*))
    (return (values Value*))
    (unreachable))
  (Edge record (edge bare (label Label) (args Value*)))

  ;; `ordinal` counts the source function's loops in order of appearance. `vars` names the head's
  ;; parameters, and `hint` says where each variable in scope is.
  (Cut record spanned
    (loop tall (ordinal u32) (line u32 labelled) (column u32 labelled) (invariants Bytes*) (vars Var*)
      (hint Home* labelled)))
  (Var record (var bare (name Name) (values Value*)))
  (Home prefixed
    (ssa (name Name) (values Value*))
    (mem (name Name) (address Value) (offset i64))))
