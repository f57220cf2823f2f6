;; Static single assignment: variables have become block parameters.
(dialect ssa-blocks (extends blocks)
  (Instr (drop set-var))
  (Op (- get-var)))
