;; Places are addresses, each access names its region, and a buffer is two values.
;; `arrives` names the values that a function is given.
(dialect laid-out (extends slotted)
  (Clause (+ (arrives (names Name*))))
  (Expr
    (- read len let set copy clear buffer elements call call-into displace dma-address)
    (+ (bind (names Name*) (value Expr))
       (assign (names Name*) (value Expr))
       (values (words Expr*))
       (slot-address (name Name))
       (data-address (name Name))
       (text-address (bytes Bytes))
       (advance (address Expr) (index Expr) (stride u32))
       (load (ty Type) (region Region) (address Expr) (offset u32))
       (store (ty Type) (region Region) (address Expr) (offset u32) (value Expr))
       (copy-bytes (size u32) (align u32) (to-region Region) (to Expr) (from-region Region) (from Expr))
       (clear-bytes (size u32) (align u32) (region Region) (address Expr))
       (invoke (callee Name) (lends Region*) (args Expr*))))
  (Home (- place) (+ (mem (name Name) (address Expr)))))
