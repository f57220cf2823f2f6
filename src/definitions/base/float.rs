//! The two floating-point formats, and the one table of operators on them.
//!
//! Claim: each operator is a total function of bits, which is what the RISC-V instruction of its name computes. A float
//! is its bits everywhere: in the IR, in proofs and in the interpreters.

mod arithmetic;

use std::fmt;

pub use self::arithmetic::{Flags, Rounding};
use super::keyword::keywords;
use super::sexp::{Kind, Sexp};
use super::text::Terminal;
use super::{Name, Scalar, Type, Width};

keywords! {
    /// IEEE 754's binary32 and binary64, the narrower first.
    pub enum Float { F32 = "f32", F64 = "f64" }
}

impl Float {
    pub const fn bits(self) -> u32 {
        match self {
            Float::F32 => 32,
            Float::F64 => 64,
        }
    }

    pub const fn bytes(self) -> u32 {
        self.bits() / 8
    }

    /// The bits of a significand, with the one that is not stored.
    pub const fn precision(self) -> u32 {
        match self {
            Float::F32 => 24,
            Float::F64 => 53,
        }
    }

    pub const fn other(self) -> Float {
        match self {
            Float::F32 => Float::F64,
            Float::F64 => Float::F32,
        }
    }

    /// How it is kept in memory, and extended to a word.
    pub fn width(self) -> Width {
        Width::of(self.bytes(), true)
    }

    /// The word of its width.
    pub fn word(self) -> Scalar {
        match self {
            Float::F32 => Scalar::W32,
            Float::F64 => Scalar::W64,
        }
    }

    pub const fn sign(self) -> u64 {
        1 << (self.bits() - 1)
    }

    pub const fn infinity(self) -> u64 {
        self.sign() - (1 << (self.precision() - 1))
    }

    /// The one NaN that arithmetic makes.
    pub const fn canonical_nan(self) -> u64 {
        self.infinity() | 1 << (self.precision() - 2)
    }

    pub const fn is_nan(self, bits: u64) -> bool {
        bits & (self.sign() - 1) > self.infinity()
    }

    pub const fn is_finite(self, bits: u64) -> bool {
        bits & (self.sign() - 1) < self.infinity()
    }

    /// A number that orders floats as their values do, with -0 just below 0 and the NaNs beyond the infinities.
    pub const fn rank(self, bits: u64) -> i64 {
        let magnitude = (bits & (self.sign() - 1)) as i64;
        if bits & self.sign() == 0 { magnitude } else { !magnitude }
    }

    pub const fn of_rank(self, rank: i64) -> u64 {
        if rank >= 0 { rank as u64 } else { !rank as u64 | self.sign() }
    }

    /// The shortest literal that reads back as these bits, if they are finite.
    pub fn literal(self, bits: u64) -> Option<String> {
        self.is_finite(bits).then(|| match self {
            Float::F32 => format!("{:?}", f32::from_bits(bits as u32)),
            Float::F64 => format!("{:?}", f64::from_bits(bits)),
        })
    }

    /// Source text that gives just these bits.
    pub fn source(self, bits: u64) -> String {
        self.literal(bits).unwrap_or_else(|| format!("(from-bits {self} {bits:#X})"))
    }
}

/// A literal with a point or an exponent. It has no value until it has a format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Digits(pub Name);

impl Terminal for Digits {
    const EXPECTED: &'static str = "a number such as `1.5`";

    fn write(&self) -> Sexp {
        Sexp::new(Kind::Decimal(self.0))
    }

    fn read(node: &Sexp) -> Option<Digits> {
        if let Kind::Decimal(text) = node.kind { Some(Digits(text)) } else { None }
    }
}

/// An integer that a conversion takes or gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Whole {
    I32,
    U32,
    I64,
    U64,
}

impl Whole {
    pub const ALL: [Whole; 4] = [Whole::I32, Whole::U32, Whole::I64, Whole::U64];

    pub fn scalar(self) -> Scalar {
        [Scalar::I32, Scalar::U32, Scalar::I64, Scalar::U64][self as usize]
    }

    /// The narrowest that holds every number of the type.
    pub fn holding(ty: Scalar) -> Whole {
        let holds = |it: &Whole| it.scalar().holds(ty.least()) && it.scalar().holds(ty.greatest());
        Whole::ALL.into_iter().find(holds).expect("no integer has more than 64 bits")
    }
}

/// Arithmetic rounds to nearest even, and every NaN that it makes is the canonical one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operation {
    Add,
    Sub,
    Mul,
    Div,
    Sqrt,
    /// `a * b + c`, rounded once.
    Fma,
    /// These two drop a NaN, and put -0 below 0.
    Min,
    Max,
    Eq,
    Lt,
    Le,
    /// These two change only the sign bit.
    Neg,
    Abs,
    /// From the other format.
    Resize,
    /// Toward zero, and then to the nearest that fits. A NaN gives the greatest.
    ToInt(Whole),
    FromInt(Whole),
    /// These two change only the type.
    ToBits,
    FromBits,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FloatOp {
    pub operation: Operation,
    pub format: Float,
}

impl Operation {
    pub const fn on(self, format: Float) -> FloatOp {
        FloatOp { operation: self, format }
    }
}

impl FloatOp {
    pub fn all() -> impl Iterator<Item = FloatOp> {
        use Operation::*;
        let plain = [Add, Sub, Mul, Div, Sqrt, Fma, Min, Max, Eq, Lt, Le, Neg, Abs, Resize, ToBits, FromBits];
        let operations = plain.into_iter().chain(Whole::ALL.map(ToInt)).chain(Whole::ALL.map(FromInt));
        operations.flat_map(|operation| Float::ALL.iter().map(move |&format| operation.on(format)))
    }

    /// How many operands it takes, their one type, and that of the result. An integer is the word of its width.
    fn signature(self) -> (usize, Type, Type) {
        use Operation::*;
        let own = Type::Float(self.format);
        match self.operation {
            Add | Sub | Mul | Div | Min | Max => (2, own, own),
            Sqrt | Neg | Abs => (1, own, own),
            Fma => (3, own, own),
            Eq | Lt | Le => (2, own, Type::Bool),
            Resize => (1, Type::Float(self.format.other()), own),
            ToInt(whole) => (1, own, whole.scalar().word().into()),
            FromInt(whole) => (1, whole.scalar().word().into(), own),
            ToBits => (1, own, self.format.word().into()),
            FromBits => (1, self.format.word().into(), own),
        }
    }

    pub fn arity(self) -> usize {
        self.signature().0
    }

    pub fn operand(self) -> Type {
        self.signature().1
    }

    pub fn result(self) -> Type {
        self.signature().2
    }

    /// How many low bits of each operand it reads.
    pub fn operand_bits(self) -> u32 {
        self.operand().bits().expect("a float or a word")
    }

    /// `None` for a comparison.
    pub fn result_bits(self) -> Option<u32> {
        self.result().bits()
    }

    /// In the IR a result of 32 bits is sign-extended, and a comparison gives 1 or 0.
    pub fn result_width(self) -> Width {
        self.result_bits().map_or(Width::U8, |bits| Width::of(bits / 8, true))
    }

    /// Whether it only changes the type, so that the IR has no use for it.
    pub fn keeps_bits(self) -> bool {
        matches!(self.operation, Operation::ToBits | Operation::FromBits)
    }

    /// The widest format that it touches.
    pub fn widest(self) -> Float {
        if self.operation == Operation::Resize { Float::F64 } else { self.format }
    }

    pub fn rounding(self) -> Rounding {
        if let Operation::ToInt(_) = self.operation { Rounding::TowardZero } else { Rounding::NearestEven }
    }

    /// The bits of the result.
    pub fn apply(self, operands: &[u64]) -> u64 {
        self.run(operands, self.rounding()).0
    }

    /// The operator of typed code, on numbers. A float is its bits.
    pub fn on_numbers(self, operands: &[i128]) -> i128 {
        self.apply(&operands.iter().map(|&number| number as u64).collect::<Vec<_>>()).into()
    }

    /// The operator of the IR.
    pub fn on_words(self, operands: impl IntoIterator<Item = i64>) -> i64 {
        let operands: smallvec::SmallVec<[u64; 3]> = operands.into_iter().map(|word| word as u64).collect();
        self.result_width().extend(self.apply(&operands) as i64)
    }
}

impl fmt::Display for FloatOp {
    /// As the instruction is spelt.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        use Operation::*;
        let [own, other] = [self.format, self.format.other()].map(|it| ["s", "d"][it as usize]);
        let (integer, bits) =
            (|it: Whole| ["w", "wu", "l", "lu"][it as usize], ["w", "d"][self.format as usize]);
        match self.operation {
            Resize => write!(f, "fcvt.{own}.{other}"),
            ToInt(whole) => write!(f, "fcvt.{}.{own}", integer(whole)),
            FromInt(whole) => write!(f, "fcvt.{own}.{}", integer(whole)),
            ToBits => write!(f, "fmv.x.{bits}"),
            FromBits => write!(f, "fmv.{bits}.x"),
            Fma => write!(f, "fmadd.{own}"),
            plain @ (Add | Sub | Mul | Div | Sqrt | Min | Max | Eq | Lt | Le | Neg | Abs) => {
                write!(f, "f{}.{own}", format!("{plain:?}").to_lowercase())
            }
        }
    }
}

impl Terminal for FloatOp {
    const EXPECTED: &'static str = "a floating-point operator such as `fadd.s`";

    fn write(&self) -> Sexp {
        Sexp::symbol(&self.to_string())
    }

    fn read(node: &Sexp) -> Option<FloatOp> {
        let word = node.word()?;
        FloatOp::all().find(|op| op.to_string() == word)
    }
}
