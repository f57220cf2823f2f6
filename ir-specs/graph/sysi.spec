;; The sysi IR. Each loop head carries its cut, until the optimiser drops them.
(dialect sysi (extends ssa-blocks)
  (Instr (drop anchor)))
