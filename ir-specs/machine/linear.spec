;; Blocks are in their final order. The second edge of a `br`, and a `fall`, lead to the next one.
(dialect linear (extends stack-explicit)
  (Terminator (+ (fall (to Edge)))))
