;; Only physical registers are left, and numbered spill slots.
(dialect allocated (extends assigned)
  (Register (- bound))
  (Instr (drop enter hold evict) (+ (spill (reg Reg) (slot u32)) (reload (reg Reg) (slot u32))))
  (Place (- in-virtual) (+ (spilled (slot u32)))))
