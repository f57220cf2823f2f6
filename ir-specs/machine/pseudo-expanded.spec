;; Each `basic` is one real instruction. A branch among them skips the instruction after it.
(dialect pseudo-expanded (extends linear)
  (Instr (- la call)
    (+
      ;; `auipc` and `addi`.
      (auipc-addi (rd Reg) (symbol Name))
      ;; `auipc` and `jalr`.
      (auipc-jalr (callee Name) (uses Reg*) (defs Reg* labelled)))))
