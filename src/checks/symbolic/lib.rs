//! The meaning of the sysi IR's words as terms, which `refine` and `validate` share.

mod judge;

pub use self::judge::{Judge, Judged};
use crate::ir::{BinOp, Width};
use crate::smt::{Interval, Sort, Term, Terms};

/// The operator on two 64-bit words. It has this value only where [`is_defined`] holds.
pub fn binary(terms: &mut Terms, op: BinOp, a: Term, b: Term) -> Term {
    if !op.is_narrow() {
        return at_width(terms, op, a, b);
    }
    let (a, b) = (terms.extract(a, 0, 32), terms.extract(b, 0, 32));
    let low = at_width(terms, op, a, b);
    terms.sign_extend(low, 64)
}

/// The operator on two bit-vectors of any one width, with a `w` form read as its plain form.
/// Division by zero gives what RISC-V gives.
pub fn at_width(terms: &mut Terms, op: BinOp, a: Term, b: Term) -> Term {
    use BinOp::*;
    let width = terms.width(a);
    match op {
        Add | Addw => terms.add(a, b),
        Sub | Subw => terms.sub(a, b),
        Mul | Mulw => terms.mul(a, b),
        Mulh | Mulhu => terms.mul_high(a, op == Mulh, b, op == Mulh),
        Div | Divw => terms.sdiv(a, b),
        Divu | Divuw => terms.udiv(a, b),
        Rem | Remw => terms.srem(a, b),
        Remu | Remuw => terms.urem(a, b),
        And => terms.and(a, b),
        Or => terms.or(a, b),
        Xor => terms.xor(a, b),
        Shl | Shlw | Shr | Shrw | Sar | Sarw => {
            let count = terms.extend_low(b, width.ilog2(), false);
            match op {
                Shl | Shlw => terms.shl(a, count),
                Shr | Shrw => terms.lshr(a, count),
                _ => terms.ashr(a, count),
            }
        }
        Min | Minu => terms.min(a, b, op == Min),
        Max | Maxu => terms.max(a, b, op == Max),
        Eq | Ne | Lt | Le | Ltu | Leu => {
            let holds = comparison(terms, op, a, b);
            terms.flag(holds, width)
        }
    }
}

/// Whether a comparison holds.
pub fn comparison(terms: &mut Terms, op: BinOp, a: Term, b: Term) -> Term {
    match op {
        BinOp::Eq => terms.eq(a, b),
        BinOp::Ne => terms.ne(a, b),
        BinOp::Lt => terms.slt(a, b),
        BinOp::Le => terms.sle(a, b),
        BinOp::Ltu => terms.ult(a, b),
        BinOp::Leu => terms.ule(a, b),
        _ => unreachable!("`{op}` is no comparison"),
    }
}

/// That the operator has a value with this right operand: a divisor is not zero.
pub fn is_defined(terms: &mut Terms, op: BinOp, b: Term) -> Term {
    if !op.is_division() {
        return Term::TRUE;
    }
    let divisor = terms.extract(b, 0, if op.is_narrow() { 32 } else { 64 });
    terms.is_non_zero(divisor)
}

/// The word that the low bits of `bits` extend to. This is `sext`, and what a load does.
pub fn extend(terms: &mut Terms, width: Width, bits: Term) -> Term {
    let low = terms.extract(bits, 0, width.bits());
    terms.resize(low, 64, width.is_signed())
}

/// An unknown word that is the extension of `width` bits.
pub fn fresh(terms: &mut Terms, width: Width) -> Term {
    let low = terms.fresh(Sort::Bits(width.bits() as u8));
    extend(terms, width, low)
}

/// The fact `(range lo hi)`.
pub fn in_range(terms: &mut Terms, word: Term, lo: i64, hi: i64) -> Term {
    let number = terms.signed(word);
    let bound = |bound: i64, end: i64, none: i128| if bound == end { none } else { bound.into() };
    terms.lies_in(
        number,
        Interval { low: bound(lo, i64::MIN, i128::MIN), high: bound(hi, i64::MAX, i128::MAX) },
    )
}

pub fn load(terms: &mut Terms, memory: Term, address: Term, width: Width) -> Term {
    let bits = terms.load(memory, address, width.bytes());
    extend(terms, width, bits)
}

pub fn store(terms: &mut Terms, memory: Term, address: Term, width: Width, word: Term) -> Term {
    let bits = terms.extract(word, 0, width.bits());
    terms.store(memory, address, bits)
}

/// A word of a counterexample: small numbers in decimal, and others in hexadecimal.
pub fn word_text(bits: u128) -> String {
    match bits as i64 {
        small @ -65536..=65536 => small.to_string(),
        _ => format!("{bits:#x}"),
    }
}

#[allow(unused_imports)]
use {crate as symbolic, sysi_base as ir, sysi_smt as smt};
