//! What the floating-point instructions compute. The arithmetic is that of the IR's operators.
//!
//! A floating-point register is held as a `u64`. An `f32` in it is *boxed*: the upper half is all ones.
//!
//! Claim: each is the operation of the RISC-V manual, with its exceptions. That is tested against QEMU.

use super::{Imm, Op};
use sysi_base::float::{Flags, Operation, Rounding, Whole};
use sysi_base::{Float, FloatOp};

/// In place of a rounding mode: the one in `frm`.
pub const DYNAMIC: i64 = 7;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fpu {
    Compute(FloatOp),
    /// `fma`, with the product negated or not, and so the addend.
    Fused(Float, bool, bool),
    /// The first operand, with another sign.
    Inject(Float, Sign),
    Classify(Float),
    /// `rd = imm`.
    Literal(Float),
}

/// What a sign injection takes from its second operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sign {
    Same,
    Opposite,
    Product,
}

pub fn boxed(format: Float, bits: u64) -> u64 {
    bits | u64::MAX.unbounded_shl(format.bits())
}

/// What is not boxed reads as a NaN.
fn unboxed(format: Float, register: u64) -> u64 {
    if boxed(format, register) == register {
        register & u64::MAX >> (64 - format.bits())
    } else {
        format.canonical_nan()
    }
}

pub fn rounding_name(mode: i64) -> &'static str {
    Rounding::ALL.get(mode as usize).map_or("dyn", |mode| mode.as_str())
}

pub fn parse_rounding(text: &str) -> Option<i64> {
    Rounding::parse(text).map(|mode| mode as i64).or((text == "dyn").then_some(DYNAMIC))
}

impl Fpu {
    /// What `rd` gets from what the source registers hold, and the exceptions raised.
    pub fn apply(self, sources: [u64; 3], imm: i64, rounding: Rounding) -> (u64, Flags) {
        let read = |format| sources.map(|register| unboxed(format, register));
        match self {
            Fpu::Compute(op) => {
                let operands = op.operand().float().filter(|_| !op.keeps_bits()).map_or(sources, read);
                let (bits, flags) = op.run(&operands[..op.arity()], rounding);
                let extended = op.result_width().extend(bits as i64) as u64;
                (op.result().float().map_or(extended, |format| boxed(format, bits)), flags)
            }
            Fpu::Fused(format, negates_product, negates_addend) => {
                let ([a, b, c], sign) = (read(format), |negates| if negates { format.sign() } else { 0 });
                let operands = [a ^ sign(negates_product), b, c ^ sign(negates_addend)];
                let (bits, flags) = Operation::Fma.on(format).run(&operands, rounding);
                (boxed(format, bits), flags)
            }
            Fpu::Inject(format, how) => {
                let [a, b, _] = read(format);
                let sign = match how {
                    Sign::Same => b,
                    Sign::Opposite => !b,
                    Sign::Product => a ^ b,
                };
                (boxed(format, a & !format.sign() | sign & format.sign()), 0)
            }
            Fpu::Classify(format) => (1 << class(format, read(format)[0]), 0),
            Fpu::Literal(format) => (boxed(format, imm as u64), 0),
        }
    }

    /// Whether it can raise an exception, and so change `fflags`.
    pub fn raises(self) -> bool {
        match self {
            Fpu::Compute(op) => !op.keeps_bits(),
            Fpu::Fused(..) => true,
            Fpu::Inject(..) | Fpu::Classify(_) | Fpu::Literal(_) => false,
        }
    }
}

/// From 0 for negative infinity up to 7 for positive infinity, and then the two kinds of NaN.
fn class(format: Float, bits: u64) -> u32 {
    let size = match bits & !format.sign() {
        _ if format.is_nan(bits) => return if format.is_signalling(bits) { 8 } else { 9 },
        0 => 0,
        magnitude if magnitude >> (format.precision() - 1) == 0 => 1,
        magnitude => 2 + u32::from(magnitude == format.infinity()),
    };
    if bits & format.sign() == 0 { 4 + size } else { 3 - size }
}

impl Op {
    pub fn fpu(self) -> Option<Fpu> {
        if let super::Action::Float(fpu) = self.action() { Some(fpu) } else { None }
    }

    /// If it takes a rounding mode, the one that it has when none is written. As in GNU syntax, that is
    /// `dyn` but for the conversions that are always exact.
    pub fn unwritten_rounding(self) -> Option<i64> {
        let exact = [Operation::Resize, Operation::FromInt(Whole::I32), Operation::FromInt(Whole::U32)];
        let is_exact = exact.iter().any(|it| self.fpu() == Some(Fpu::Compute(it.on(Float::F64))));
        (self.immediate() == Some(Imm::Rounding)).then_some(if is_exact { 0 } else { DYNAMIC })
    }
}
