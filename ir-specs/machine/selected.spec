;; RISC-V instructions on any number of virtual registers. Blocks still take parameters, and calls
;; any number of arguments, each the size of a register.
(dialect selected (starts machine)
  (Module record (module (target Target labelled) (data Data*) (functions Function*)))
  ;; The bytes after `bytes` are zero. Writable data is exported unless it is `local`.
  (Data record spanned
    (datum (name Name) (writable flag) (attributes Attributes defaulted) (size u32 labelled) (align u32 labelled)
      (bytes Bytes)))
  ;; A `handler` is entered by a trap: it keeps every register, and returns with `mret`.
  (Function record spanned
    (fn tall (name Name) (exported flag) (handler flag) (attributes Attributes defaulted) (slots Slot*) (blocks Block*)))
  ;; Slots with an `overlay` start that far below the top of one area of the frame, and may overlap.
  (Slot record (slot bare (name Name) (size u32) (align u32) (overlay Overlay?)))
  (Overlay record (overlay (depth u32)))
  (Block record (block tall (label Label) (body Instr* pooled) (end Terminator)))

  (Register
    (fixed bare (reg Reg))
    (virtual bare (var Var)))
  (Instr spanned
    ;; A row of the instruction table, written with only the operands that it has.
    (basic bare custom (op Opcode) (rd Register) (rs1 Register) (rs2 Register) (rs3 Register) (imm i64))
    (la (rd Register) (symbol Name))
    ;; A load, a store or an `addi` whose base is a part of the frame.
    (local (op Opcode) (register Register) (area Area) (offset i64))
    ;; The function's parameters, first in its entry.
    (receive (registers Register*))
    ;; The block's parameters, first in it.
    (params (registers Register*))
    (invoke (callee Name) (args Register*) (results Register*))
    ;; A hint for `validate`: here the sysi function is at the start of its block `label`.
    (at (label Label) (framed flag) (notes Note*))
    ;; Means nothing. No pass writes it, but stored files may have it.
    (narrowed (bounds Narrow*)))
  (Narrow record (narrow bare (value Value) (lo i64) (hi i64)))
  ;; A `constant` is one in the sysi function too, so it needs no note when it has no register.
  (Note record (note bare (about About) (place Place) (constant flag)))
  (Place
    (in-register bare (reg Reg))
    (in-virtual bare (var Var)))
  (Terminator spanned
    (jump (to Edge))
    (br (condition Condition) (lhs Register) (rhs Register) (then Edge) (otherwise Edge))
    ;; `table` is the symbol of a `j` for each edge, and `address` is that of one of them.
    (switch (address Register) (table Name) (edges Edge*))
    (return (values Register*))
    (unreachable))
  (Edge
    (to bare (label Label))
    (passing bare (label Label) (args Register*))))
