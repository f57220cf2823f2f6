//! The operators on terms, shared by code and specifications so that both build the same nodes.
//!
//! Claim: each term has the value that the language gives its operator wherever the operator's obligations
//! hold. A checked integer is exact, and a word wraps.

use super::state::Prover;
use super::value::range_of;
use sysi_ir::Scalar;
use sysi_ir::operator::{Op, UnaryOp};
use sysi_smt::{Sort, Term};

/// The uninterpreted functions: a word divided by zero, an element out of range, then spec functions.
const BY_ZERO: u32 = 0;
pub const OUT_OF_RANGE: u32 = 1;
pub const FIRST_SPEC_FUNCTION: u32 = 2;

impl Prover<'_, '_> {
    fn is_word(&self, term: Term) -> bool {
        matches!(self.terms.sort(term), Sort::Bits(_))
    }

    /// Whether a condition plainly holds here, so that a term need not allow for its failing.
    pub fn plainly(&mut self, condition: Term) -> bool {
        self.terms.is_closed(condition) && self.facts.evident(self.terms, self.state.path, condition)
    }

    /// The integer that an integer, a word or a `bool` stands for.
    pub fn number(&mut self, term: Term) -> Term {
        match self.terms.sort(term) {
            Sort::Bool => {
                let (one, zero) = (self.terms.int(1), self.terms.int(0));
                self.terms.ite(term, one, zero)
            }
            Sort::Int => term,
            Sort::Bits(_) | Sort::Memory | Sort::Array(..) => self.terms.unsigned(term),
        }
    }

    /// The value of type `to` that equals `term` modulo 2^width.
    pub fn wrapped(&mut self, term: Term, to: Scalar) -> Term {
        let term = if self.is_word(term) { term } else { self.number(term) };
        match (self.is_word(term), to.is_word()) {
            (false, false) => {
                let fits = self.terms.lies_in(term, range_of(to));
                if self.plainly(fits) { term } else { self.terms.wrap(term, to.bits(), to.is_signed()) }
            }
            (false, true) => self.terms.low_bits(term, to.bits()),
            (true, is_word) => {
                let resized = self.terms.resize(term, to.bits(), false);
                if is_word { resized } else { self.terms.integer(resized, to.is_signed()) }
            }
        }
    }

    pub fn unary(&mut self, op: UnaryOp, a: Term) -> Term {
        if op == UnaryOp::Negate { self.terms.neg(a) } else { self.terms.not(a) }
    }

    fn at_most(&mut self, a: Term, b: Term) -> Term {
        if self.is_word(a) { self.terms.ule(a, b) } else { self.terms.le(a, b) }
    }

    /// That a shift count is below a width.
    pub fn count_fits(&mut self, width: u32, count: Term) -> Term {
        let most = width - 1;
        if !self.is_word(count) {
            return self.terms.between(0, count, most);
        }
        let most = self.terms.bits(self.terms.width(count), most.into());
        self.terms.ule(count, most)
    }

    /// The exact result, given a divisor that is not zero and a shift count that fits.
    pub fn binary(&mut self, op: Op, a: Term, b: Term) -> Term {
        if op.is_on_bits() && self.terms.sort(a) == Sort::Int {
            return self.bits_of_integers(op, a, b);
        }
        let terms = &mut *self.terms;
        match op {
            Op::Add => terms.add(a, b),
            Op::Sub => terms.sub(a, b),
            Op::Mul => terms.mul(a, b),
            Op::And => terms.and(a, b),
            Op::Or => terms.or(a, b),
            Op::Xor => terms.xor(a, b),
            Op::Eq => terms.eq(a, b),
            Op::Ne => terms.ne(a, b),
            Op::Div | Op::Rem => self.divide(op, a, b),
            Op::Shl | Op::Shr => {
                let width = terms.width(a);
                let count = if terms.sort(b) == Sort::Int {
                    terms.low_bits(b, width)
                } else {
                    terms.resize(b, width, false)
                };
                if op == Op::Shl { terms.shl(a, count) } else { terms.lshr(a, count) }
            }
            Op::Le => self.at_most(a, b),
            Op::Ge => self.at_most(b, a),
            Op::Lt | Op::Gt => {
                let opposite = self.binary(if op == Op::Lt { Op::Ge } else { Op::Le }, a, b);
                self.terms.not(opposite)
            }
            Op::Min | Op::Max => {
                let (a, b) = (a.min(b), a.max(b));
                let in_order = self.at_most(a, b);
                if op == Op::Min { self.terms.ite(in_order, a, b) } else { self.terms.ite(in_order, b, a) }
            }
        }
    }

    /// A shift scales by a power of two, rounding down. The other operators see the low 64 bits.
    fn bits_of_integers(&mut self, op: Op, a: Term, b: Term) -> Term {
        if op.is_shift() {
            let (count, terms) = (self.number(b), &mut *self.terms);
            return (0..64).fold(terms.int(0), |otherwise, bits| {
                let (number, power) = (terms.int(bits), terms.int(1i128 << bits));
                let is_count = terms.eq(count, number);
                if is_count == Term::FALSE {
                    return otherwise;
                }
                let scaled = if op == Op::Shl { terms.mul(a, power) } else { terms.div(a, power) };
                terms.ite(is_count, scaled, otherwise)
            });
        }
        let [x, y] = [a, b].map(|number| self.terms.low_bits(number, 64));
        for (number, mask) in [(a, y), (b, x)].into_iter().filter(|_| op == Op::And) {
            if let Some(power) =
                self.terms.as_bits(mask).map(|mask| mask + 1).filter(|it| it.is_power_of_two())
            {
                let power = self.terms.int(power);
                return self.terms.modulo(number, power);
            }
        }
        let word = self.binary(op, x, y);
        self.terms.unsigned(word)
    }

    fn divide(&mut self, op: Op, a: Term, b: Term) -> Term {
        if self.is_word(a) {
            return if op == Op::Div { self.terms.udiv(a, b) } else { self.terms.urem(a, b) };
        }
        let zero = self.terms.int(0);
        let non_negative = self.terms.le(zero, a);
        match (op, self.plainly(non_negative)) {
            (Op::Div, true) => self.terms.div(a, b),
            (Op::Div, false) => self.terms.quotient(a, b),
            (_, true) => self.terms.modulo(a, b),
            (_, false) => self.terms.remainder(a, b),
        }
    }

    /// The operator of specifications, which has a value for all operands.
    pub fn total_binary(&mut self, op: Op, a: Term, b: Term) -> Term {
        let usual = self.binary(op, a, b);
        let (defined, otherwise) = match op {
            Op::Shl | Op::Shr => {
                let width = if self.is_word(a) { self.terms.width(a) } else { 64 };
                (self.count_fits(width, b), self.terms.zero(self.terms.sort(a)))
            }
            Op::Div | Op::Rem if self.is_word(a) => (
                self.terms.is_non_zero(b),
                self.terms.apply(BY_ZERO, &[a, (op == Op::Div).into()], self.terms.sort(a)),
            ),
            Op::Add
            | Op::Sub
            | Op::Mul
            | Op::Div
            | Op::Rem
            | Op::Min
            | Op::Max
            | Op::And
            | Op::Or
            | Op::Xor
            | Op::Lt
            | Op::Le
            | Op::Gt
            | Op::Ge
            | Op::Eq
            | Op::Ne => return usual,
        };
        if self.plainly(defined) { usual } else { self.terms.ite(defined, usual, otherwise) }
    }
}
