//! S-expressions: the text form of source and of every dialect.
//!
//! Claim: a string's text says just which bytes it has, since each quote, backslash and unprintable byte is escaped.

use super::{Bytes, Name, Span};

#[derive(Clone, Debug)]
pub struct Sexp {
    pub span: Span,
    pub kind: Kind,
}

#[derive(Clone, Debug)]
pub enum Kind {
    Symbol(Name),
    Int(i128),
    /// A number with a point or an exponent, as written but for its underscores.
    Decimal(Name),
    Text(Bytes),
    /// A `tall` list is never printed on one line.
    List {
        items: Vec<Sexp>,
        tall: bool,
    },
}

impl Sexp {
    pub fn new(kind: Kind) -> Sexp {
        Sexp { span: Span::NONE, kind }
    }

    pub fn symbol(name: &str) -> Sexp {
        Sexp::new(Kind::Symbol(Name::new(name)))
    }

    pub fn list(items: Vec<Sexp>) -> Sexp {
        Sexp::new(Kind::List { items, tall: false })
    }

    /// Gives it this span, unless it has one.
    pub fn or_span(mut self, span: Span) -> Sexp {
        if self.span == Span::NONE {
            self.span = span;
        }
        self
    }

    pub fn name(&self) -> Option<Name> {
        if let Kind::Symbol(name) = self.kind { Some(name) } else { None }
    }

    pub fn word(&self) -> Option<&'static str> {
        self.name().map(Name::as_str)
    }

    pub fn is_list(&self) -> bool {
        matches!(self.kind, Kind::List { .. })
    }

    /// The items of a list; none for an atom.
    pub fn items(&self) -> &[Sexp] {
        if let Kind::List { items, .. } = &self.kind { items } else { &[] }
    }

    /// The symbol that a list starts with.
    pub fn head(&self) -> Option<&'static str> {
        self.items().first()?.word()
    }

    /// Equality that ignores where the two were written.
    pub fn same_as(&self, other: &Sexp) -> bool {
        match (&self.kind, &other.kind) {
            (Kind::Symbol(a), Kind::Symbol(b)) | (Kind::Decimal(a), Kind::Decimal(b)) => a == b,
            (Kind::Int(a), Kind::Int(b)) => a == b,
            (Kind::Text(a), Kind::Text(b)) => a == b,
            (Kind::List { items: a, .. }, Kind::List { items: b, .. }) => {
                a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.same_as(b))
            }
            _ => false,
        }
    }
}

impl std::fmt::Display for Sexp {
    /// Writes it on one line.
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match &self.kind {
            Kind::Symbol(name) | Kind::Decimal(name) => write!(f, "{name}"),
            Kind::Int(value) => write!(f, "{value}"),
            Kind::Text(bytes) => write_quoted(f, bytes.as_slice()),
            Kind::List { items, .. } => {
                write!(f, "(")?;
                for (index, item) in items.iter().enumerate() {
                    write!(f, "{}{item}", if index == 0 { "" } else { " " })?;
                }
                write!(f, ")")
            }
        }
    }
}

fn write_quoted(f: &mut std::fmt::Formatter<'_>, bytes: &[u8]) -> std::fmt::Result {
    write!(f, "\"")?;
    for &byte in bytes {
        match byte {
            b'"' | b'\\' => write!(f, "\\{}", byte as char)?,
            b'\n' => write!(f, "\\n")?,
            0 => write!(f, "\\0")?,
            b' '..=b'~' => write!(f, "{}", byte as char)?,
            _ => write!(f, "\\x{byte:02x}")?,
        }
    }
    write!(f, "\"")
}
