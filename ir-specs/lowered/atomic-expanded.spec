;; Interrupts are switched off and restored by calls.
(dialect atomic-expanded (extends sequenced)
  (Expr (- atomic)))
