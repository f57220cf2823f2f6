//! What each floating-point operator computes, in every rounding mode and with its exception flags.
//!
//! Claim: `run` gives what the RISC-V instruction gives. The rounding is `rustc_apfloat`'s, and never the host's.
//! This adds RISC-V's choices where IEEE 754 leaves them open, and a square root. The tests compare it with QEMU.

use std::cmp::Ordering;

use rustc_apfloat::ieee::{Double, IeeeFloat, Semantics, Single};
use rustc_apfloat::{Float as Number, FloatConvert, Round, Status, StatusAnd};

use super::{Float, FloatOp, Operation, Whole};

crate::keywords! {
    /// In the order of their encodings.
    pub enum Rounding { NearestEven = "rne", TowardZero = "rtz", Down = "rdn", Up = "rup", NearestAway = "rmm" }
}

/// The bits of `fflags`.
pub type Flags = u8;
const INEXACT: Flags = 1;
const UNDERFLOW: Flags = 2;
const OVERFLOW: Flags = 4;
const DIVIDE_BY_ZERO: Flags = 8;
const INVALID: Flags = 16;

/// A precision, with exponents that no one operation exhausts.
struct Unbounded<const PRECISION: usize>;

impl<const PRECISION: usize> Semantics for Unbounded<PRECISION> {
    const BITS: usize = PRECISION + 15;
    const EXP_BITS: usize = 15;
}

impl Float {
    /// The nearest to a decimal number, which may be infinite.
    pub fn nearest(self, decimal: &str) -> Option<u64> {
        let bits = match self {
            Float::F32 => Single::from_str_r(decimal, Round::NearestTiesToEven).ok()?.value.to_bits(),
            Float::F64 => Double::from_str_r(decimal, Round::NearestTiesToEven).ok()?.value.to_bits(),
        };
        Some(bits as u64)
    }

    pub fn is_signalling(self, bits: u64) -> bool {
        self.is_nan(bits) && bits & self.canonical_nan() != self.canonical_nan()
    }
}

impl FloatOp {
    /// The bits of the result, and the exceptions raised. Only the low bits of an operand are read.
    pub fn run(self, operands: &[u64], rounding: Rounding) -> (u64, Flags) {
        use Operation::*;
        let (format, mask) = (self.format, u64::MAX >> (64 - self.operand_bits()));
        let operands @ [a, b, _] = [0, 1, 2].map(|at| operands.get(at).map_or(0, |bits| bits & mask));
        let invalid_if = |is_invalid: bool| if is_invalid { INVALID } else { 0 };
        let signals = |format: Float| invalid_if(operands.iter().any(|&bits| format.is_signalling(bits)));
        let round = match rounding {
            Rounding::NearestEven => Round::NearestTiesToEven,
            Rounding::TowardZero => Round::TowardZero,
            Rounding::Down => Round::TowardNegative,
            Rounding::Up => Round::TowardPositive,
            Rounding::NearestAway => Round::NearestTiesToAway,
        };
        match self.operation {
            ToBits | FromBits => (a, 0),
            Neg => (a ^ format.sign(), 0),
            Abs => (a & !format.sign(), 0),
            Eq | Lt | Le if format.is_nan(a) || format.is_nan(b) => {
                (0, if self.operation == Eq { signals(format) } else { INVALID })
            }
            Eq | Lt | Le => {
                let are_zeros = (a | b) & !format.sign() == 0;
                let order = if are_zeros { Ordering::Equal } else { format.rank(a).cmp(&format.rank(b)) };
                ((order.is_lt() && self.operation != Eq || order.is_eq() && self.operation != Lt).into(), 0)
            }
            Min | Max => {
                let numbers = [a, b].into_iter().filter(|&it| !format.is_nan(it)).map(|it| format.rank(it));
                let chosen = if self.operation == Min { numbers.min() } else { numbers.max() };
                (chosen.map_or(format.canonical_nan(), |rank| format.of_rank(rank)), signals(format))
            }
            ToInt(whole) => to_integer(exactly(format, a), whole, round),
            Add | Sub | Mul | Div | Sqrt | Fma | Resize | FromInt(_) => {
                let (bits, flags) = match format {
                    Float::F32 => rounded::<Single, IeeeFloat<Unbounded<24>>>(self, operands, round),
                    Float::F64 => rounded::<Double, IeeeFloat<Unbounded<53>>>(self, operands, round),
                };
                // Zero times infinity is invalid even when a quiet NaN is added.
                let magnitudes = [a, b].map(|bits| bits & !format.sign());
                let is_futile = self.operation == Fma
                    && magnitudes.contains(&0)
                    && magnitudes.contains(&format.infinity());
                let flags = flags | self.operand().float().map_or(0, signals) | invalid_if(is_futile);
                (if format.is_nan(bits) { format.canonical_nan() } else { bits }, flags)
            }
        }
    }
}

fn exactly(format: Float, bits: u64) -> Double {
    match format {
        Float::F32 => Single::from_bits(bits.into()).convert(&mut false).value,
        Float::F64 => Double::from_bits(bits.into()),
    }
}

fn to_integer(number: Double, whole: Whole, round: Round) -> (u64, Flags) {
    let (ty, StatusAnd { status, value }) = (whole.scalar(), number.to_i128_r(128, round, &mut false));
    let (value, flags) = match value {
        _ if number.is_nan() => (ty.greatest(), INVALID),
        _ if !ty.holds(value) => (value.clamp(ty.least(), ty.greatest()), INVALID),
        _ => (value, if status.contains(Status::INEXACT) { INEXACT } else { 0 }),
    };
    (ty.word().wrap(value) as u64, flags)
}

/// Overflow and underflow are judged by the result that an unbounded exponent would give, which `Wide` has.
fn rounded<F, Wide>(op: FloatOp, operands: [u64; 3], round: Round) -> (u64, Flags)
where
    F: Number + FloatConvert<Wide>,
    Wide: Number,
    Double: FloatConvert<F> + FloatConvert<Wide>,
{
    let StatusAnd { status, value } = compute::<F>(op, operands, round);
    let raised = [
        (Status::INEXACT, INEXACT),
        (Status::UNDERFLOW, UNDERFLOW),
        (Status::OVERFLOW, OVERFLOW),
        (Status::DIV_BY_ZERO, DIVIDE_BY_ZERO),
        (Status::INVALID_OP, INVALID),
    ];
    let mut flags = raised.iter().filter(|it| status.contains(it.0)).map(|it| it.1).sum();
    if flags == INEXACT && (value.is_largest() || value.is_smallest_normalized()) {
        let bounded: Wide = value.abs().convert(&mut false).value;
        match compute::<Wide>(op, operands, round).value.abs().partial_cmp(&bounded) {
            Some(Ordering::Greater) => flags |= OVERFLOW,
            Some(Ordering::Less) => flags |= UNDERFLOW,
            Some(Ordering::Equal) | None => {}
        }
    }
    (value.to_bits() as u64, flags)
}

fn compute<F: Number>(op: FloatOp, operands: [u64; 3], round: Round) -> StatusAnd<F>
where
    Double: FloatConvert<F>,
{
    use Operation::*;
    let read = |at: usize| exactly(op.format, operands[at]).convert(&mut false).value;
    match op.operation {
        Add => read(0).add_r(read(1), round),
        Sub => read(0).sub_r(read(1), round),
        Mul => read(0).mul_r(read(1), round),
        Div => read(0).div_r(read(1), round),
        Fma => read(0).mul_add_r(read(1), read(2), round),
        Sqrt => square_root(read(0), round),
        Resize => exactly(op.format.other(), operands[0]).convert_r(round, &mut false),
        FromInt(whole) => F::from_i128_r(whole.scalar().wrap(operands[0].into()), round),
        Min | Max | Eq | Lt | Le | Neg | Abs | ToInt(_) | ToBits | FromBits => {
            unreachable!("`{op}` rounds no float")
        }
    }
}

/// The root of an integer of about 120 bits has more bits than any format, and one more says whether it is exact.
fn square_root<F: Number>(number: F, round: Round) -> StatusAnd<F> {
    if number.is_negative() && !number.is_zero() && !number.is_nan() {
        return Status::INVALID_OP.and(F::NAN);
    } else if !number.is_finite_non_zero() {
        return Status::OK.and(number);
    }
    let scale = (120 - number.ilogb()) & !1;
    let whole = number.scalbn(scale).to_u128(128).value;
    let root = whole.isqrt();
    F::from_u128_r(2 * root + u128::from(root * root != whole), round).map(|it| it.scalbn(-scale / 2 - 1))
}
