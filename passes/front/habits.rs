//! What C, Rust and Lisp programmers type, and how sysp spells it.

use sysi_ir::Diagnostic;

const SPELLINGS: &[(&[&str], &str)] = &[
    (&["defun", "define", "defn", "func", "function", "def"], "(fn name (param...) Result form...)"),
    (&["defstruct", "record", "class"], "(struct Name (field Type)...)"),
    (&["typedef", "deftype"], "(type Name Type)"),
    (&["defconstant", "defconst"], "(const NAME Type e)"),
    (&["defvar", "defparameter"], "(global NAME Type e)"),
    (&["include", "use", "require", "mod"], "(import \"path.sysp\")"),
    (&["==", "eq", "eql", "equal", "eq?", "equal?"], "="),
    (&["/=", "<>", "not="], "!="),
    (&["&&"], "and"),
    (&["||"], "or"),
    (&["!"], "not"),
    (&["setq", "setf", "set!", "+=", "-=", "++", "--", "incf", "decf"], "(set place e)"),
    (&["progn", "begin"], "do"),
    (&["let*", "var"], "(let x e)"),
    (&["switch", "case"], "(match e (pattern form...)...)"),
    (&["loop"], "(while true form...)"),
    (&["dotimes"], "(for (i lo hi) form...)"),
    (&["unless"], "(when (not c) form...)"),
    (&["aref", "nth", "elt", "vector-ref"], "(get xs i)"),
    (&["length", "strlen"], "len"),
    (&["rem", "modulo"], "%"),
    (&["malloc", "calloc"], "(buf-new T n)"),
    (&["memcpy", "memmove"], "(copy to from)"),
    (&["memset"], "(fill to e)"),
    (&["None"], "Option:none"),
    (&["Some"], "(Option:some e)"),
    (&["Ok"], "(Result:ok e)"),
    (&["Err"], "(Result:error e)"),
    (&["void"], "unit"),
    (&["uint8_t", "char", "byte"], "u8"),
    (&["uint16_t"], "u16"),
    (&["uint32_t", "unsigned"], "u32"),
    (&["uint64_t"], "u64"),
    (&["int8_t"], "i8"),
    (&["int16_t", "short"], "i16"),
    (&["int32_t"], "i32"),
    (&["int64_t", "long", "size_t", "usize", "isize"], "i64"),
    (&["uintptr_t"], "wsize"),
    (&["Vec", "String", "str"], "(buf T)"),
];

/// Adds the sysp spelling of a word, or else the nearest of `known`.
pub fn suggest<'k>(error: Diagnostic, word: &str, known: impl IntoIterator<Item = &'k str>) -> Diagnostic {
    match SPELLINGS.iter().find(|(habits, _)| habits.contains(&word)) {
        Some((_, spelling)) => error.note(format!("sysp spells this `{spelling}`")),
        None => error.suggest(word, known),
    }
}
