;; RISC-V instructions in basic blocks.
(family machine
  (storage owned)
  (terminals Name Bytes Attributes Target Label Value Opcode Condition Reg Var Area About Traffic i64 u32))
