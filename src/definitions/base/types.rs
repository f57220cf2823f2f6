//! The types of sysp.
//!
//! Claim: the range of an integer follows from its width and its sign alone, and each has both in one row here.

use std::fmt;

use internment::Intern;

use super::float::Float;
use super::keyword::keywords;
use super::name::Name;
use super::target::Target;
use super::word::Width;

/// The largest length of a buffer.
pub const MAX_LEN: i64 = 1 << 40;

keywords! {
    /// A checked integer or a word. Every check takes one for a whole number, so a number of another
    /// kind is a new [`Type`].
    pub enum Scalar {
        I8 = "i8", I16 = "i16", I32 = "i32", I64 = "i64",
        U8 = "u8", U16 = "u16", U32 = "u32", U64 = "u64",
        W8 = "w8", W16 = "w16", W32 = "w32", W64 = "w64",
        /// What source calls `wsize`, on each width of target.
        Wsize32 = "wsize#32",
        Wsize64 = "wsize#64",
    }
}

/// How a scalar's bits are read, and what its arithmetic does at the ends of its range.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arithmetic {
    /// Two's complement, and must not overflow.
    Signed,
    /// Must not overflow.
    Unsigned,
    Wrapping,
}

impl Default for Scalar {
    /// The type of a literal on which nothing makes a demand.
    fn default() -> Scalar {
        Scalar::I64
    }
}

impl Scalar {
    #[inline]
    fn row(self) -> (Arithmetic, u32) {
        use Arithmetic::*;
        match self {
            Scalar::I8 => (Signed, 8),
            Scalar::I16 => (Signed, 16),
            Scalar::I32 => (Signed, 32),
            Scalar::I64 => (Signed, 64),
            Scalar::U8 => (Unsigned, 8),
            Scalar::U16 => (Unsigned, 16),
            Scalar::U32 => (Unsigned, 32),
            Scalar::U64 => (Unsigned, 64),
            Scalar::W8 => (Wrapping, 8),
            Scalar::W16 => (Wrapping, 16),
            Scalar::W32 | Scalar::Wsize32 => (Wrapping, 32),
            Scalar::W64 | Scalar::Wsize64 => (Wrapping, 64),
        }
    }

    /// The word of a register's width.
    pub fn wsize(target: Target) -> Scalar {
        if target.splits_words() { Scalar::Wsize32 } else { Scalar::Wsize64 }
    }

    /// Those that source names alike on every target.
    pub const FIXED: &[Scalar] = Scalar::ALL.split_at(12).0;

    pub fn bits(self) -> u32 {
        self.row().1
    }

    pub fn is_signed(self) -> bool {
        match self.row().0 {
            Arithmetic::Signed => true,
            Arithmetic::Unsigned | Arithmetic::Wrapping => false,
        }
    }

    pub fn is_word(self) -> bool {
        match self.row().0 {
            Arithmetic::Wrapping => true,
            Arithmetic::Signed | Arithmetic::Unsigned => false,
        }
    }

    /// The word of its width.
    pub fn word(self) -> Scalar {
        if self.is_word() {
            self
        } else {
            [Scalar::W8, Scalar::W16, Scalar::W32, Scalar::W64][(self.bits() / 8).ilog2() as usize]
        }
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
    Float(Float),
    Bool,
    Unit,
    Never,
    /// Unbounded; in specifications only.
    Int,
    /// A machine address, which only the lowering can name.
    Address,
    /// The address of a block of registers.
    Device(Name),
    Struct(Name),
    Array(&'static Type, u32),
    Buf(&'static Type),
    Cells(&'static Type),
    /// A row of any length; in specifications only.
    Seq(&'static Type),
}

/// What a value of a type comes to when a program runs. Every question about that goes through here.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Nothing,
    /// One word of the IR.
    Word,
    /// An address and a length.
    Pair,
    /// It lives in memory.
    Aggregate,
    /// It is in specifications only.
    Unbounded,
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
        Intern::new(self).as_ref()
    }

    #[inline]
    pub fn shape(self) -> Shape {
        match self {
            Type::Unit | Type::Never => Shape::Nothing,
            Type::Scalar(_) | Type::Float(_) | Type::Bool | Type::Address | Type::Device(_) => Shape::Word,
            Type::Buf(_) | Type::Cells(_) => Shape::Pair,
            Type::Struct(_) | Type::Array(..) => Shape::Aggregate,
            Type::Int | Type::Seq(_) => Shape::Unbounded,
        }
    }

    pub fn scalar(self) -> Option<Scalar> {
        if let Type::Scalar(scalar) = self { Some(scalar) } else { None }
    }

    pub fn float(self) -> Option<Float> {
        if let Type::Float(format) = self { Some(format) } else { None }
    }

    /// The width of an integer, a word or a float.
    pub fn bits(self) -> Option<u32> {
        self.scalar().map(Scalar::bits).or(self.float().map(Float::bits))
    }

    pub fn is_word(self) -> bool {
        self.scalar().is_some_and(Scalar::is_word)
    }

    /// Whether it is a pointer in C, and so is zero-extended from a register's width.
    pub fn is_address(self) -> bool {
        matches!(self, Type::Address | Type::Device(_))
    }

    pub fn is_aggregate(self) -> bool {
        self.shape() == Shape::Aggregate
    }

    pub fn is_pair(self) -> bool {
        self.shape() == Shape::Pair
    }

    pub fn has_value(self) -> bool {
        self.shape() != Shape::Nothing
    }

    /// What `get` gives: for cells, a buffer.
    pub fn element(self) -> Option<Type> {
        match self {
            Type::Array(element, _) | Type::Buf(element) | Type::Seq(element) => Some(*element),
            Type::Cells(element) => Some(Type::Buf(element)),
            Type::Scalar(_)
            | Type::Float(_)
            | Type::Bool
            | Type::Unit
            | Type::Never
            | Type::Int
            | Type::Device(_)
            | Type::Address
            | Type::Struct(_) => None,
        }
    }

    /// The elements of an array, a buffer or a sequence.
    pub fn row(self) -> Option<&'static Type> {
        if let Type::Array(element, _) | Type::Buf(element) | Type::Seq(element) = self {
            Some(element)
        } else {
            None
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
            Type::Float(format) => write!(f, "{format}"),
            Type::Bool => write!(f, "bool"),
            Type::Unit => write!(f, "unit"),
            Type::Never => write!(f, "never"),
            Type::Int => write!(f, "int"),
            Type::Address => write!(f, "#address"),
            Type::Struct(name) | Type::Device(name) => write!(f, "{name}"),
            Type::Array(element, length) => write!(f, "(array {element} {length})"),
            Type::Buf(element) => write!(f, "(buf {element})"),
            Type::Cells(element) => write!(f, "(cells {element})"),
            Type::Seq(element) => write!(f, "(seq {element})"),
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

keywords! {
    /// Who can reach a variable that is not on the stack.
    #[derive(Default)]
    pub enum Storage {
        /// Whoever opens it with `atomic`.
        #[default]
        Shared = "#global",
        /// Only `main`.
        Static = "#static",
        /// Devices too, so code reaches it only as it does a register.
        Dma = "#dma",
        /// Anyone, and nobody writes it.
        Region = "#region",
    }
}

impl Storage {
    /// The word that declares it.
    pub fn word(self) -> &'static str {
        &self.as_str()[1..]
    }
}
