//! The types of the IR's values, and the memory that holds them.
//!
//! Claim: `extend` is what a load gives, and `range` and `value_type` hold of it. All follow from one row for each
//! width.

use std::fmt;

use super::keyword::keywords;
use super::name::Name;

keywords! {
    /// The type of a value of the IR. Each stands for a 64-bit word, and may be used as any later one.
    pub enum ValueType {
        /// The sign extension of its low 32 bits.
        I32 = "i32",
        I64 = "i64",
        /// An address, or any other word of which only as much as fits a register is ever read.
        Pointer = "ptr",
    }
}

keywords! {
    /// The size of an access, and how a load extends it to a word.
    pub enum Width { I8 = "i8", U8 = "u8", I16 = "i16", U16 = "u16", I32 = "i32", U32 = "u32", I64 = "i64" }
}

impl Width {
    /// A word has no sign to extend, and counts as signed.
    pub fn of(bytes: u32, signed: bool) -> Width {
        Width::ALL.iter().copied().find(|width| width.row() == (bytes, signed)).unwrap_or(Width::I64)
    }

    #[inline]
    fn row(self) -> (u32, bool) {
        match self {
            Width::I8 => (1, true),
            Width::U8 => (1, false),
            Width::I16 => (2, true),
            Width::U16 => (2, false),
            Width::I32 => (4, true),
            Width::U32 => (4, false),
            Width::I64 => (8, true),
        }
    }

    pub fn bytes(self) -> u32 {
        self.row().0
    }

    pub fn bits(self) -> u32 {
        8 * self.bytes()
    }

    pub fn is_signed(self) -> bool {
        self.row().1
    }

    /// The word whose low bits, of this width, are set.
    pub fn mask(self) -> i64 {
        (u64::MAX >> (64 - self.bits())) as i64
    }

    /// What a load gives after `word` was stored.
    pub fn extend(self, word: i64) -> i64 {
        let spare = 64 - self.bits();
        if self.is_signed() { word << spare >> spare } else { word & self.mask() }
    }

    /// The type of what a load gives.
    pub fn value_type(self) -> ValueType {
        match self {
            Width::I8 | Width::U8 | Width::I16 | Width::U16 | Width::I32 => ValueType::I32,
            Width::U32 | Width::I64 => ValueType::I64,
        }
    }

    /// The least and the greatest word that a load can give.
    pub fn range(self) -> (i64, i64) {
        let half = (self.mask() as u64 >> 1) as i64;
        if self.is_signed() { (!half, half) } else { (0, self.mask()) }
    }
}

/// Which memory an access touches. While a function runs, a byte that it writes through one
/// region is not reached through another, so each can be thought of as a memory of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Region {
    /// The elements of every owned buffer and row of cells.
    Heap,
    /// Every global. A `shared` parameter's region is part of this memory too.
    Shared,
    Const,
    /// The slot of this name, or else what the parameter of this name points at.
    Named(Name),
}

impl Region {
    /// The name of the parameter that says where a large result goes.
    pub fn result_name() -> Name {
        Name::new("#result")
    }
}

impl fmt::Display for Region {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Region::Heap => write!(f, "heap"),
            Region::Shared => write!(f, "shared"),
            Region::Const => write!(f, "const"),
            Region::Named(name) => write!(f, "@{name}"),
        }
    }
}
