;; Each operand names the register that it must be in. No code moves values there yet.
(dialect assigned (extends copies-explicit)
  (Register (- virtual) (+ (bound bare (var Var) (reg Reg))))
  (Instr
    (+
      ;; First in a block: the values that are in registers on entry. The others are in memory.
      (enter (bindings Binding*))
      ;; Brings these values into these registers, all at once.
      (hold (bindings Binding*))
      ;; These values leave their registers.
      (evict (vars Var*))))
  (Binding record (binding bare (var Var) (reg Reg))))
