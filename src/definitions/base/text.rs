//! Between nodes and s-expressions: the traits that generated code implements, and the terminals.
//!
//! Claim: a form is read only if every field is there and nothing is left over. `Writer` and `Fields` take the fields
//! in one order, that of the spec.

use bumpalo::Bump;

use super::sexp::{Kind, Sexp};
use super::{Bytes, Code, Diagnostic, Name, Region, Span, Type};

pub type Parsed<T> = Result<T, Diagnostic>;

pub trait Print {
    fn print(&self) -> Sexp;
}

pub trait Parse<'a>: Sized {
    fn parse(arena: &'a Bump, node: &Sexp) -> Parsed<Self>;

    /// Whether `node` is meant as one of these, which chooses among the forms of a nonterminal.
    fn recognises(node: &Sexp) -> bool;
}

/// A sort that specs name but do not define.
pub trait Terminal: Sized {
    /// What an error says was expected.
    const EXPECTED: &'static str;

    fn write(&self) -> Sexp;
    fn read(node: &Sexp) -> Option<Self>;
}

impl<T: Terminal> Print for T {
    fn print(&self) -> Sexp {
        self.write()
    }
}

impl<'a, T: Terminal> Parse<'a> for T {
    fn parse(_: &'a Bump, node: &Sexp) -> Parsed<T> {
        T::read(node)
            .ok_or_else(|| Diagnostic::error(Code::Ir, node.span, format!("expected {}", T::EXPECTED)))
    }

    fn recognises(node: &Sexp) -> bool {
        T::read(node).is_some()
    }
}

pub fn unknown_form(node: &Sexp, sort: &str, keywords: &[&str]) -> Diagnostic {
    match node.head() {
        Some(head) => Diagnostic::error(Code::Ir, node.span, format!("`{head}` is no form of `{sort}`"))
            .suggest(head, keywords.iter().copied()),
        None => Diagnostic::error(Code::Ir, node.span, format!("expected a form of `{sort}`")),
    }
}

/// Parses a root whose fields stand at the top level of a file.
pub fn parse_root<'a, T: Parse<'a>>(
    arena: &'a Bump,
    keyword: &str,
    span: Span,
    mut items: Vec<Sexp>,
) -> Parsed<T> {
    items.insert(0, Sexp::symbol(keyword));
    T::parse(arena, &Sexp::list(items).or_span(span))
}

/// Builds the list of one form.
pub struct Writer(Vec<Sexp>);

impl Writer {
    pub fn new(keyword: Option<&str>) -> Writer {
        Writer(keyword.map(Sexp::symbol).into_iter().collect())
    }

    /// Adds the values, inside a list that starts with `label` if there is one and any values.
    pub fn field<'v, T: Print + 'v>(
        mut self,
        label: Option<&str>,
        values: impl IntoIterator<Item = &'v T>,
    ) -> Writer {
        let mut values = values.into_iter().map(Print::print).peekable();
        match label {
            Some(_) if values.peek().is_none() => {}
            Some(label) => {
                self.0.push(Sexp::list(std::iter::once(Sexp::symbol(label)).chain(values).collect()))
            }
            None => self.0.extend(values),
        }
        self
    }

    pub fn flag(mut self, name: &str, set: bool) -> Writer {
        self.0.extend(set.then(|| Sexp::symbol(name)));
        self
    }

    pub fn finish(self, span: Span, tall: bool) -> Sexp {
        Sexp { span, kind: Kind::List { items: self.0, tall } }
    }
}

/// Takes the fields of one form in turn.
pub struct Fields<'a, 's> {
    arena: &'a Bump,
    rest: &'s [Sexp],
    span: Span,
    grammar: &'static str,
}

impl<'a, 's> Fields<'a, 's> {
    pub fn open(
        arena: &'a Bump,
        node: &'s Sexp,
        keyword: Option<&str>,
        grammar: &'static str,
    ) -> Parsed<Self> {
        let fields = Fields { arena, rest: node.items(), span: node.span, grammar };
        match keyword {
            None if node.is_list() => Ok(fields),
            Some(_) if node.head() == keyword => Ok(Fields { rest: &fields.rest[1..], ..fields }),
            _ => Err(fields.malformed(node.span)),
        }
    }

    fn malformed(&self, span: Span) -> Diagnostic {
        Diagnostic::error(Code::Ir, span, format!("expected `{}`", self.grammar))
    }

    /// The items under `label`, or without one up to `most` of those that are left.
    fn take(&mut self, label: Option<&str>, most: usize) -> &'s [Sexp] {
        let (taken, rest) = match (label, self.rest) {
            (None, rest) => rest.split_at(most.min(rest.len())),
            (Some(_), [first, rest @ ..]) if first.head() == label => (&first.items()[1..], rest),
            (Some(_), rest) => (&[][..], rest),
        };
        self.rest = rest;
        taken
    }

    pub fn optional<T: Parse<'a>>(&mut self, label: Option<&str>) -> Parsed<Option<T>> {
        match self.take(label, 1) {
            [] => Ok(None),
            [item] => T::parse(self.arena, item).map(Some),
            [_, extra, ..] => Err(self.malformed(extra.span)),
        }
    }

    pub fn one<T: Parse<'a>>(&mut self, label: Option<&str>) -> Parsed<T> {
        self.optional(label)?.ok_or_else(|| self.malformed(self.span))
    }

    /// The next item if it is a `T`.
    pub fn or_default<T: Parse<'a> + Default>(&mut self) -> Parsed<T> {
        if self.rest.first().is_some_and(T::recognises) { self.one(None) } else { Ok(T::default()) }
    }

    pub fn list<T: Parse<'a>>(&mut self, label: Option<&str>) -> Parsed<Vec<T>> {
        self.take(label, usize::MAX).iter().map(|item| T::parse(self.arena, item)).collect()
    }

    pub fn flag(&mut self, name: &str) -> bool {
        let set = self.rest.first().and_then(Sexp::word) == Some(name);
        self.take(None, set.into());
        set
    }

    pub fn close(self) -> Parsed<()> {
        self.rest.first().map_or(Ok(()), |extra| Err(self.malformed(extra.span)))
    }
}

macro_rules! integer_terminals {
    ($($ty:ty)*) => {$(
        impl Terminal for $ty {
            const EXPECTED: &'static str = concat!("an integer that fits `", stringify!($ty), "`");

            fn write(&self) -> Sexp {
                Sexp::new(Kind::Int((*self).into()))
            }

            fn read(node: &Sexp) -> Option<$ty> {
                if let Kind::Int(value) = node.kind { value.try_into().ok() } else { None }
            }
        }
    )*};
}

integer_terminals!(i32 i64 i128 u8 u32 u64);

impl Terminal for bool {
    const EXPECTED: &'static str = "`true` or `false`";

    fn write(&self) -> Sexp {
        Sexp::symbol(if *self { "true" } else { "false" })
    }

    fn read(node: &Sexp) -> Option<bool> {
        node.word()?.parse().ok()
    }
}

impl Terminal for Name {
    const EXPECTED: &'static str = "a name";

    fn write(&self) -> Sexp {
        Sexp::new(Kind::Symbol(*self))
    }

    fn read(node: &Sexp) -> Option<Name> {
        node.name()
    }
}

impl Terminal for Bytes {
    const EXPECTED: &'static str = "a string";

    fn write(&self) -> Sexp {
        Sexp::new(Kind::Text(*self))
    }

    fn read(node: &Sexp) -> Option<Bytes> {
        if let Kind::Text(bytes) = node.kind { Some(bytes) } else { None }
    }
}

impl Terminal for Type {
    const EXPECTED: &'static str = "a type";

    fn write(&self) -> Sexp {
        match self {
            Type::Array(element, length) => {
                Sexp::list(vec![Sexp::symbol("array"), element.write(), length.write()])
            }
            Type::Buf(element) => Sexp::list(vec![Sexp::symbol("buf"), element.write()]),
            Type::Cells(element) => Sexp::list(vec![Sexp::symbol("cells"), element.write()]),
            Type::Seq(element) => Sexp::list(vec![Sexp::symbol("seq"), element.write()]),
            Type::Device(name) => Sexp::list(vec![Sexp::symbol("device"), name.write()]),
            Type::Scalar(scalar) => scalar.write(),
            // A struct may have the name of a float.
            Type::Float(format) => Sexp::symbol(&format!("#{format}")),
            named @ (Type::Bool | Type::Unit | Type::Never | Type::Int | Type::Address | Type::Struct(_)) => {
                Sexp::symbol(&named.to_string())
            }
        }
    }

    fn read(node: &Sexp) -> Option<Type> {
        let inner = |node| Type::read(node).map(Type::interned);
        match (node.head(), node.items()) {
            (Some("array"), [_, element, length]) => Some(Type::Array(inner(element)?, u32::read(length)?)),
            (Some("buf"), [_, element]) => Some(Type::Buf(inner(element)?)),
            (Some("cells"), [_, element]) => Some(Type::Cells(inner(element)?)),
            (Some("seq"), [_, element]) => Some(Type::Seq(inner(element)?)),
            (Some("device"), [_, name]) => name.name().map(Type::Device),
            _ if node.word()?.starts_with("#f") => super::Float::parse(&node.word()?[1..]).map(Type::Float),
            _ if node.word()? == "#address" => Some(Type::Address),
            _ => Type::builtin(node.word()?).or(node.name().map(Type::Struct)),
        }
    }
}

impl Terminal for Region {
    const EXPECTED: &'static str = "a region: `heap`, `shared`, `const` or `@NAME`";

    fn write(&self) -> Sexp {
        Sexp::symbol(&self.to_string())
    }

    fn read(node: &Sexp) -> Option<Region> {
        match node.word()? {
            "heap" => Some(Region::Heap),
            "shared" => Some(Region::Shared),
            "const" => Some(Region::Const),
            other => other.strip_prefix('@').map(|name| Region::Named(Name::new(name))),
        }
    }
}
