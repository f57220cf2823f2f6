//! The meaning of the IR's operators, as terms.
//!
//! Claim: each function gives a term whose value is what its operator gives. Each is one line of bit-vector
//! logic, and the tests hold it to `BinOp::apply`.

use sysi_ir::float::Operation;
use sysi_ir::{BinOp, Bounds, FloatOp, Width, halves};
use sysi_smt::{Interval, Sort, Term, Terms};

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
        Mulh | Mulhw => terms.mul_high(a, true, b, true),
        Mulhu | Mulhuw => terms.mul_high(a, false, b, false),
        Pack => {
            let halves = [b, a].map(|half| terms.extract(half, 0, width / 2));
            terms.concat(&halves)
        }
        Div | Divw => terms.sdiv(a, b),
        Divu | Divuw => terms.udiv(a, b),
        Rem | Remw => terms.srem(a, b),
        Remu | Remuw => terms.urem(a, b),
        And => terms.and(a, b),
        Or => terms.or(a, b),
        Xor => terms.xor(a, b),
        Shl | Shlw => shift(terms, a, b, Terms::shl),
        Shr | Shrw => shift(terms, a, b, Terms::lshr),
        Sar | Sarw => shift(terms, a, b, Terms::ashr),
        Min | Minu => terms.min(a, b, op == Min),
        Max | Maxu => terms.max(a, b, op == Max),
        Eq => flag(terms, a, b, Terms::eq),
        Ne => flag(terms, a, b, Terms::ne),
        Lt => flag(terms, a, b, Terms::slt),
        Le => flag(terms, a, b, Terms::sle),
        Ltu => flag(terms, a, b, Terms::ult),
        Leu => flag(terms, a, b, Terms::ule),
    }
}

/// A floating-point operator on the low bits of words.
pub fn float(terms: &mut Terms, op: FloatOp, words: &[Term]) -> Term {
    let result = float_bits(terms, op, words);
    if op.result_bits().is_some() { terms.sign_extend(result, 64) } else { terms.flag(result, 64) }
}

/// The same, with a result of its own sort. A change of sign has the form that integer code gives it.
pub fn float_bits(terms: &mut Terms, op: FloatOp, words: &[Term]) -> Term {
    let operands: Vec<Term> = words.iter().map(|&word| terms.extract(word, 0, op.operand_bits())).collect();
    let [sign, rest] =
        [op.format.sign(), !op.format.sign()].map(|mask| terms.bits(op.format.bits(), mask.into()));
    if op.operation == Operation::Neg {
        terms.xor(operands[0], sign)
    } else if op.operation == Operation::Abs {
        terms.and(operands[0], rest)
    } else {
        terms.float(op, &operands)
    }
}

type Operator = fn(&mut Terms, Term, Term) -> Term;

fn shift(terms: &mut Terms, a: Term, count: Term, operator: Operator) -> Term {
    let count = terms.extend_low(count, terms.width(a).ilog2(), false);
    operator(terms, a, count)
}

fn flag(terms: &mut Terms, a: Term, b: Term, comparison: Operator) -> Term {
    let holds = comparison(terms, a, b);
    terms.flag(holds, terms.width(a))
}

/// Builds the definitions of [`halves`] as terms.
pub struct Words<'t>(pub &'t mut Terms);

impl halves::Words for Words<'_> {
    type Word = Term;

    fn constant(&mut self, number: i64) -> Term {
        self.0.word(number as u64)
    }

    fn binary(&mut self, op: BinOp, lhs: Term, rhs: Term) -> Term {
        binary(self.0, op, lhs, rhs)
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
pub fn in_range(terms: &mut Terms, word: Term, Bounds { lo, hi }: Bounds) -> Term {
    if (lo, hi) == (i64::MIN, i64::MAX) {
        return Term::TRUE;
    }
    let number = terms.signed(word);
    let bound = |bound: i64, end: i64, none: i128| if bound == end { none } else { bound.into() };
    terms.lies_in(number, Interval { lo: bound(lo, i64::MIN, i128::MIN), hi: bound(hi, i64::MAX, i128::MAX) })
}

pub fn load(terms: &mut Terms, memory: Term, address: Term, width: Width) -> Term {
    let bits = terms.load(memory, address, width.bytes());
    extend(terms, width, bits)
}

pub fn store(terms: &mut Terms, memory: Term, address: Term, width: Width, word: Term) -> Term {
    let bits = terms.extract(word, 0, width.bits());
    terms.store(memory, address, bits)
}
