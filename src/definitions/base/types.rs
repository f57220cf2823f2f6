//! The types of sysp.

use std::fmt;
use std::sync::{LazyLock, Mutex};

use rustc_hash::FxHashSet;

use super::keyword::keywords;
use super::name::{Name, intern};
use super::word::Width;

/// The largest length of a buffer.
pub const MAX_LEN: i64 = 1 << 40;

keywords! {
    /// A checked integer or a word.
    pub enum Scalar {
        I8 = "i8", I16 = "i16", I32 = "i32", I64 = "i64",
        U8 = "u8", U16 = "u16", U32 = "u32", U64 = "u64",
        W8 = "w8", W16 = "w16", W32 = "w32", W64 = "w64",
    }
}

impl Scalar {
    pub fn bits(self) -> u32 {
        8 << (self as u32 % 4)
    }

    pub fn is_signed(self) -> bool {
        self <= Scalar::I64
    }

    pub fn is_word(self) -> bool {
        self >= Scalar::W8
    }

    pub fn least(self) -> i128 {
        if self.is_signed() { -(1 << (self.bits() - 1)) } else { 0 }
    }

    pub fn greatest(self) -> i128 {
        self.least() + (1 << self.bits()) - 1
    }

    pub fn holds(self, value: i128) -> bool {
        (self.least()..=self.greatest()).contains(&value)
    }

    /// The number of this type that equals `value` modulo 2^width.
    pub fn wrap(self, value: i128) -> i128 {
        (value.wrapping_sub(self.least()) & ((1 << self.bits()) - 1)) + self.least()
    }

    /// How it is kept in memory, and extended to a word.
    pub fn width(self) -> Width {
        Width::of(self.bits() / 8, self.is_signed())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Scalar(Scalar),
    Bool,
    Unit,
    Never,
    /// Unbounded; in specifications only.
    Int,
    /// A machine address, which only the lowering can name.
    Address,
    Struct(Name),
    Array(&'static Type, u32),
    Buf(&'static Type),
    Cells(&'static Type),
}

impl Type {
    pub const I64: Type = Type::Scalar(Scalar::I64);
    pub const U8: Type = Type::Scalar(Scalar::U8);
    pub const TEXT: Type = Type::Buf(&Type::U8);

    /// The built-in type that source calls `name`.
    pub fn builtin(name: &str) -> Option<Type> {
        match name {
            "bool" => Some(Type::Bool),
            "unit" => Some(Type::Unit),
            "never" => Some(Type::Never),
            "int" => Some(Type::Int),
            _ => Scalar::parse(name).map(Type::Scalar),
        }
    }

    pub fn interned(self) -> &'static Type {
        static TYPES: LazyLock<Mutex<FxHashSet<&'static Type>>> = LazyLock::new(Mutex::default);
        intern(&TYPES, &self, |&ty| Box::new(ty))
    }

    pub fn scalar(self) -> Option<Scalar> {
        if let Type::Scalar(scalar) = self { Some(scalar) } else { None }
    }

    pub fn is_word(self) -> bool {
        self.scalar().is_some_and(Scalar::is_word)
    }

    /// A struct or an array, which lives in memory.
    pub fn is_aggregate(self) -> bool {
        matches!(self, Type::Struct(_) | Type::Array(..))
    }

    /// A buffer or cells: an address and a length.
    pub fn is_pair(self) -> bool {
        matches!(self, Type::Buf(_) | Type::Cells(_))
    }

    pub fn has_value(self) -> bool {
        !matches!(self, Type::Unit | Type::Never)
    }

    /// What `get` gives: for cells, a buffer.
    pub fn element(self) -> Option<Type> {
        match self {
            Type::Array(element, _) | Type::Buf(element) => Some(*element),
            Type::Cells(element) => Some(Type::Buf(element)),
            _ => None,
        }
    }

    /// The type that a value of this one has in a specification.
    pub fn in_spec(self) -> Type {
        if self.scalar().is_some_and(|scalar| !scalar.is_word()) { Type::Int } else { self }
    }
}

impl From<Scalar> for Type {
    fn from(scalar: Scalar) -> Type {
        Type::Scalar(scalar)
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Type::Scalar(scalar) => write!(f, "{scalar}"),
            Type::Bool => write!(f, "bool"),
            Type::Unit => write!(f, "unit"),
            Type::Never => write!(f, "never"),
            Type::Int => write!(f, "int"),
            Type::Address => write!(f, "#address"),
            Type::Struct(name) => write!(f, "{name}"),
            Type::Array(element, length) => write!(f, "(array {element} {length})"),
            Type::Buf(element) => write!(f, "(buf {element})"),
            Type::Cells(element) => write!(f, "(cells {element})"),
        }
    }
}

keywords! {
    /// How a parameter is passed.
    pub enum Mode {
        Value = "val",
        Ref = "ref",
        Mut = "mut",
        Shared = "shared",
    }
}
