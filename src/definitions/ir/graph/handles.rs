//! The handles by which a function names its values and its blocks.
//!
//! Claim: a value's number and its type can each be read back, since numbers are limited to fewer bits than lie below
//! the type.

use std::fmt;

use crate::ir::sexp::Sexp;
use crate::ir::text::Terminal;
use crate::ir::{ValueType, limits};

/// A value, defined once in its function. It carries its type, so every use shows that: `v3` is an
/// `i64`, `w3` an `i32` and `p3` a `ptr`. Two values never differ in their type alone.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Value(pub u32);

/// A value's type lies above this bit. `i64` is 0 there, so `Value(n)` is `vN`.
const TYPE_SHIFT: u32 = 29;

/// How a type is kept in a value, and the letter that spells it.
const fn spelling(ty: ValueType) -> (u32, char) {
    match ty {
        ValueType::I64 => (0, 'v'),
        ValueType::I32 => (1, 'w'),
        ValueType::Pointer => (2, 'p'),
    }
}

impl Value {
    #[inline]
    pub fn index(self) -> usize {
        (self.0 % (1 << TYPE_SHIFT)) as usize
    }

    #[inline]
    pub fn ty(self) -> ValueType {
        let known = ValueType::ALL.iter().find(|&&ty| spelling(ty).0 == self.0 >> TYPE_SHIFT);
        *known.expect("a value has a type")
    }

    pub fn parse(word: &str) -> Option<Value> {
        ValueType::ALL.iter().find_map(|&ty| Some(Value(number_after(spelling(ty).1, word)?).with_type(ty)))
    }

    #[inline]
    pub fn with_type(self, ty: ValueType) -> Value {
        Value(spelling(ty).0 << TYPE_SHIFT | self.index() as u32)
    }
}

/// A block's position in its function.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Label(pub u32);

impl Label {
    pub const ENTRY: Label = Label(0);

    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", spelling(self.ty()).1, self.index())
    }
}

impl fmt::Display for Label {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "b{}", self.0)
    }
}

impl fmt::Debug for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self}")
    }
}

impl fmt::Debug for Label {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self}")
    }
}

fn number_after(letter: char, word: &str) -> Option<u32> {
    word.strip_prefix(letter)?.parse().ok().filter(|&number| number < limits::NUMBERED_NAMES)
}

impl Terminal for Value {
    const EXPECTED: &'static str = "a value such as `v3`";

    fn write(&self) -> Sexp {
        Sexp::symbol(&self.to_string())
    }

    fn read(node: &Sexp) -> Option<Value> {
        Value::parse(node.word()?)
    }
}

impl Terminal for Label {
    const EXPECTED: &'static str = "a block such as `b3`";

    fn write(&self) -> Sexp {
        Sexp::symbol(&self.to_string())
    }

    fn read(node: &Sexp) -> Option<Label> {
        number_after('b', node.word()?).map(Label)
    }
}
