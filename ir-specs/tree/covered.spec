;; Each `switch` comes after the obligation that one of its cases fits.
(dialect covered (extends switched)
  (Clause (drop declares)))
