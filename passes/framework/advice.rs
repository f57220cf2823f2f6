//! What is added to an error to help with it: sysp's spelling, a near miss, an import, who asked for an instance.
//!
//! This is not trusted. It is asked only about an error that has been found, sees nothing that it could change, and
//! gives only words.

use rustc_hash::FxHashMap;

use crate::Asked;
use crate::ir::{Name, Scalar, Span};

pub enum Question<'q> {
    /// A word that is none of those `known`.
    Word { word: &'q str, known: &'q [&'q str] },
    /// A name that nothing declares. `library` has the path and the text of each file that it is worth looking in.
    Name { name: &'q str, known: &'q [&'q str], is_called_variable: bool, library: &'q [(&'q str, &'q str)] },
    /// A type that is called, or that stands where a value should.
    Type { name: &'q str, is_struct: bool },
    /// An error with these labels in a declaration, which may be an instance of a generic.
    Askers { name: Name, instances: &'q FxHashMap<Name, Asked>, labels: &'q [(Span, String)] },
}

#[derive(Default)]
pub struct Advice {
    /// For the end of the message.
    pub ending: String,
    pub labels: Vec<(Span, String)>,
    pub note: Option<String>,
}

const ASKED: &str = "is asked for here";
const MOST_ASKERS: usize = 8;

/// What C, Rust and Lisp programmers type, and how sysp spells it.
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

pub fn advise(question: Question) -> Advice {
    let note = |note| Advice { note: Some(note), ..Advice::default() };
    match question {
        Question::Word { word, known } => match SPELLINGS.iter().find(|(habits, _)| habits.contains(&word)) {
            Some((_, spelling)) => note(format!("sysp spells this `{spelling}`")),
            None => {
                let near = crate::ir::name::nearest(word, known.iter().copied().filter(|&it| it != word));
                Advice {
                    ending: near.map_or(String::new(), |it| format!("; did you mean `{it}`?")),
                    ..Advice::default()
                }
            }
        },
        Question::Name { name, is_called_variable: true, .. } => {
            note(format!("`{name}` is a variable; an element, `xs[{name}]` in C, is `(get xs {name})`"))
        }
        Question::Name { name, known, library, .. } => {
            let headings =
                [format!("(fn {name} "), format!("(enum ({} ", name.split(':').next().unwrap_or_default())];
            match library.iter().find(|(_, text)| headings.iter().any(|it| text.contains(it))) {
                Some((path, _)) => note(format!("it is in the standard library: add `(import \"{path}\")`")),
                None if known.is_empty() => Advice::default(),
                None => advise(Question::Word { word: name, known }),
            }
        }
        Question::Type { name, is_struct } => match name {
            "array" => note("make one with `(new (array T N) e...)` or `(zero (array T N))`".into()),
            "buf" | "cells" => note(format!("make one with `({name}-new T n)`")),
            _ if is_struct => note(format!("make one with `(new {name} e...)`")),
            _ if Scalar::parse(name).is_some() => note(format!("convert to one with `(as {name} e)`")),
            _ => Advice::default(),
        },
        Question::Askers { labels, .. } if labels.iter().any(|(_, label)| label.ends_with(ASKED)) => {
            Advice::default()
        }
        Question::Askers { name, instances, .. } => {
            let chain =
                std::iter::successors(instances.get(&name), |instance| instances.get(&instance.asker));
            let labels = chain.take(MOST_ASKERS).map(|it| (it.span, format!("`{}` {ASKED}", it.written)));
            Advice { labels: labels.collect(), ..Advice::default() }
        }
    }
}
