;; Only real instructions are left. A branch among them skips the instruction after it.
(dialect pseudo-expanded (extends linear)
  (Instr (- la call) (splice basic)
    (+
      (real (refines basic))
      ;; `auipc` and `addi`.
      (auipc-addi (rd Reg) (symbol Name))
      ;; `auipc` and `jalr`.
      (auipc-jalr (callee Name) (uses Reg*) (defs Reg* labelled) (keeps Reg* labelled)))))
