;; The frame is laid out, and instructions make it, use it and take it down.
(dialect stack-explicit (extends allocated)
  (Instr (splice local spill reload)
    (+
      ;; First in the entry, and no code. Offsets count from `sp` on entry.
      (frame (size u32 labelled) (spills-from i64 labelled) (spills-to i64 labelled) (saved Saved*)
        (slots Placed* labelled))
      ;; No code: the next instruction stores or reloads a spilled value.
      (mark (traffic Traffic))))
  (Saved record (saved bare (reg Reg) (offset i64)))
  (Placed record (placed bare (name Name) (offset i64)))
  (Place (- spilled) (+ (stack (offset i64)))))
