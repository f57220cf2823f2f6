//! The normal form of the bitwise operators.
//!
//! Claim: the value is kept. Where each bit of the result is a bit of one operand, the result is those slices side by
//! side. Otherwise the operands are a sorted set with one constant, since each operator is associative and commutative;
//! a repeated operand changes nothing, or in `xor` cancels.

use super::logic::WIDEST;
use crate::form::{Form, NO_INDICES};
use crate::term::{Args, mask};
use crate::{Term, Terms};

impl Terms {
    /// If an operand is a constant, it is `b`.
    pub(super) fn bitwise(&mut self, form: Form, a: Term, b: Term) -> Term {
        let (x, y, width) = (self.possible_ones(a), self.possible_ones(b), self.width(a));
        if form == Form::And && self.is_const(b) {
            let zero = self.bits(width, 0);
            return if x & !y == 0 { a } else { self.blend(a, y, zero) };
        }
        if form == Form::Or && x & y == 0 {
            return if x > y { self.interleave(a, b) } else { self.interleave(b, a) };
        }
        let neutral = self.bits(width, if form == Form::And { mask(width) } else { 0 });
        let (mut constant, mut operands) = (neutral, Args::new());
        for term in [a, b] {
            let is_nested = self.form_of(term) == Some((form, NO_INDICES)) && self.args(term).len() < WIDEST;
            for operand in if is_nested { self.owned_args(term) } else { Args::from_slice(&[term]) } {
                match operands.binary_search(&operand) {
                    _ if self.is_const(operand) => {
                        constant = self.make(form, NO_INDICES, &[constant, operand])
                    }
                    Err(at) => operands.insert(at, operand),
                    Ok(at) if form == Form::Xor => _ = operands.remove(at),
                    Ok(_) => {}
                }
            }
        }
        if constant != neutral || operands.is_empty() {
            operands.push(constant);
        }
        if let [only] = operands[..] { only } else { self.define(form, NO_INDICES, &operands) }
    }

    /// The `or` of two terms that have no bit in common.
    fn interleave(&mut self, high: Term, low: Term) -> Term {
        let (high_ones, low_ones) = (self.possible_ones(high), self.possible_ones(low));
        // A gap goes to the field below it, which was most likely extended that far.
        let (mut from_high, mut in_high) = (0, false);
        for bit in 0..self.width(high) {
            in_high = high_ones >> bit & 1 == 1 || in_high && low_ones >> bit & 1 == 0;
            from_high |= u128::from(in_high) << bit;
        }
        self.blend(high, from_high, low)
    }

    /// The bits of `a` where `choice` has ones, and of `b` elsewhere.
    fn blend(&mut self, a: Term, choice: u128, b: Term) -> Term {
        let (mut parts, mut low, width) = (Args::new(), 0, self.width(a));
        while low < width {
            let rest = choice >> low;
            let (source, run) =
                if rest & 1 == 1 { (a, rest.trailing_ones()) } else { (b, rest.trailing_zeros()) };
            let run = run.min(width - low);
            parts.push(self.extract(source, low, run));
            low += run;
        }
        parts.reverse();
        self.concat(&parts)
    }
}
