;; One program: every import has been replaced by the declarations of its file. Those of a file that has a
;; prefix are named with it, and a `scope` says what the declarations after it call those that they can name.
(dialect linked (extends surface)
  (Decl (splice import) (+ (scope (aliases Alias*))))
  (Alias record (alias bare (written Name) (name Name))))
