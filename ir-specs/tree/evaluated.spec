;; Constants have values. Scalars and strings stand where they were named; the rest is data.
(dialect evaluated (extends declassified)
  (Decl (- const global)
    (+ (data (name Name) (writable flag) (storage Storage defaulted) (attributes Attributes defaulted) (ty Type)
         (value Datum))))
  (Place (- const) (+ (data (name Name))))
  (Spec (- const) (+ (data (name Name))))
  (Datum prefixed
    ;; A `bool` is 0 or 1.
    (number bare (value i128))
    (text bare (bytes Bytes))
    (zero)
    (parts (parts Datum*))
    ;; As a part only: the value of a constant, which is not written out again.
    (same (name Name))))
