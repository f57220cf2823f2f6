;; Every branch, jump and call reaches its target.
(dialect relaxed (extends pseudo-expanded)
  (Instr (+ (jal (callee Name) (uses Reg*) (defs Reg* labelled) (keeps Reg* labelled))))
  ;; `auipc` and `jalr` through `ra`, which the frame has saved.
  (Terminator (+ (far-jump (to Edge)))))
