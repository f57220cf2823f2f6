;; Blocks have no parameters: edges copy into registers, which may now be assigned many times.
(dialect copies-explicit (extends calls-explicit)
  (Instr (drop params))
  (Edge (- passing)))
