;; Each function names its source, and runs in one mode.
(dialect twinned (extends erased)
  (Clause (+ (source (name Name) (twin flag)) (runs-in (privilege Privilege)))))
