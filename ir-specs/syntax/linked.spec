;; One program: every import has been replaced by the declarations of its file.
(dialect linked (extends surface)
  (Decl (splice import)))
