;; Arguments and results travel in the registers and stack slots of the calling convention.
(dialect calls-explicit (extends selected)
  (Instr (splice receive invoke)
    ;; Overwrites every caller-saved register but those that it `keeps`.
    (+ (call (callee Name) (uses Reg*) (defs Reg* labelled) (keeps Reg* labelled))))
  (Terminator (- return) (+ (ret (uses Reg*)) (tail (callee Name) (uses Reg*)))))
