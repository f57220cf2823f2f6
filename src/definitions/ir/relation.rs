//! The language of hints: how one form of a function is related to the next.
//!
//! Claim: nothing that is said in it is believed. The simulation checker proves each claim where it is made, and the
//! premises of each lemma where it is used.

use sysi_base::{BinOp, Bounds, Float, Name, Region, Width};
use sysi_riscv::Reg;

/// The two forms that a check compares: source and module, old and new code, or module and instructions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Side {
    Before,
    After,
}

/// Something that one side holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Place {
    /// A word of a variable or a value, by its number.
    Value(Side, usize),
    /// The contents of a region, by its number. No expression may name one.
    Memory(Side, usize),
    Register(Reg),
    /// A register's worth of the stack, at this distance from `sp` on entry.
    Stack(i64),
    /// What a register held on entry.
    OnEntry(Reg),
    /// A value of the module, by its number, as a floating-point register holds it.
    Float(Float, usize),
    /// A floating-point register's worth of the stack.
    FloatStack(i64),
    /// In a handler: `fflags`, and what it held on entry.
    Flags,
    FlagsOnEntry,
    /// The address of a symbol.
    Symbol(Name),
    /// On RV32, the address to which the function writes the buffer that it returns.
    ResultAddress,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Expr {
    At(Place),
    Const(i64),
    Binary(BinOp, Box<[Expr; 2]>),
    /// The word that the low bits extend to.
    Extend(Width, Box<Expr>),
    /// What a load from this address would give on the side `Before`.
    Load(Width, Region, Box<Expr>),
}

/// One part of the relation at a cut.
#[derive(Clone, Debug, PartialEq)]
pub enum Claim {
    Is(Place, Expr),
    /// Only this many low bits can be set.
    Fits(Place, u32),
    Within(Place, Bounds),
    /// It is not zero.
    Holds(Expr),
    /// The region of this number has the same contents on both sides.
    SameMemory(usize),
    /// It has, but for so many bytes at each of these addresses.
    SameMemoryBut(usize, Vec<(Expr, u8)>),
}

/// An equation between two words that is too hard, or too slow, to leave to the simplifier and the solver.
#[derive(Clone, Debug, PartialEq)]
pub enum Lemma {
    /// The two are equal whatever their places hold, within the bounds that those are known to have.
    Bounded([Expr; 2]),
    /// An operation equals its definition in halves, for these bounds on its operands and its result.
    Halves(BinOp, [Expr; 2], [Bounds; 3]),
    /// A quotient or a remainder by a constant equals what a multiplication makes of it.
    Reciprocal(BinOp, Expr, i64, Reciprocal),
    /// `low < high` equals `p != q`, where `p - q` is `stride` times `low - high`.
    InStep { low: Expr, high: Expr, p: Expr, q: Expr, stride: i64 },
}

/// `n / d` is `n * multiplier >> shift`, plus 1 if `n` is negative, for every `n` in `range`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Reciprocal {
    pub method: Method,
    pub multiplier: u128,
    pub shift: u32,
    /// The dividend's least and greatest value, read as its operator reads it.
    pub range: (i128, i128),
}

/// How the product of a [`Reciprocal`] is formed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Method {
    /// It fits a word.
    Low,
    /// The high half of a multiplication is enough.
    High,
    /// The multiplier has one bit more than a word can hold, so the dividend is added once more.
    HighAndAdd,
    /// None is needed: the divisor is `2^shift`, and a negative dividend is first rounded up.
    Shift,
}

impl Expr {
    pub fn binary(op: BinOp, lhs: Expr, rhs: Expr) -> Expr {
        Expr::Binary(op, Box::new([lhs, rhs]))
    }

    /// The places that it reads.
    pub fn places(&self) -> Vec<Place> {
        match self {
            Expr::At(place) => vec![*place],
            Expr::Const(_) => Vec::new(),
            Expr::Binary(_, operands) => operands.iter().flat_map(Expr::places).collect(),
            Expr::Extend(_, operand) | Expr::Load(_, _, operand) => operand.places(),
        }
    }
}
