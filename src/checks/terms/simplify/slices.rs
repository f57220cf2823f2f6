//! The normal form of concatenations, and of the bits taken from a term that has parts.
//!
//! Claim: the value is kept. A concatenation is a flat list in which no two neighbours can be joined, since it is
//! associative. Low zeros are a factor instead, so that shifts and multiplications meet.

use crate::form::{Form, Indices, NO_INDICES};
use crate::term::{Args, mask, signed_value};
use crate::{Op, Sort, Term, Terms};

impl Terms {
    /// Some bits of a concatenation, a load, or a sum whose coefficients are all even.
    pub(super) fn extract_within(&mut self, a: Term, [low, width]: Indices) -> Option<Term> {
        let args = self.owned_args(a);
        match (self.op(a), low > 0) {
            (Op::Concat, _) => Some(self.extract_parts(&args, low, width)),
            (Op::Load, _) => {
                let (first, end) = (low / 8, (low + width).div_ceil(8));
                ((end - first) * 8 < self.width(a)).then(|| {
                    let address = self.offset(args[1], first.into());
                    let bytes = self.load(args[0], address, end - first);
                    self.extract(bytes, low % 8, width)
                })
            }
            (Op::Sum, true) => {
                let zeros = self.common_zeros(a).min(low + width - 1);
                (zeros > 0).then(|| {
                    let quotient = self.without_low_zeros(a, zeros);
                    let kept =
                        self.extract(quotient, low.saturating_sub(zeros), width - zeros.saturating_sub(low));
                    self.above_zeros(kept, width)
                })
            }
            _ => None,
        }
    }

    /// How many low zeros all the coefficients of a sum have.
    pub(super) fn common_zeros(&self, sum: Term) -> u32 {
        let args = self.args(sum);
        let coefficients = args[1..].iter().step_by(2).chain(&args[..1]);
        coefficients.fold(0, |all, &coefficient| all | self.possible_ones(coefficient)).trailing_zeros()
    }

    /// A term that gives the sum when it is shifted up by `zeros`.
    fn without_low_zeros(&mut self, a: Term, zeros: u32) -> Term {
        let (mut sum, width) = (self.linear::<u128>(a), self.width(a));
        // The top bits of the quotient are not used, so keep small negative coefficients small.
        let divide = |value: u128| (signed_value(value, width) >> zeros) as u128;
        sum.constant = divide(sum.constant);
        sum.monomials.iter_mut().for_each(|(_, coefficient)| *coefficient = divide(*coefficient));
        self.sum(self.sort(a), sum)
    }

    /// `a` followed by as many zeros as make `width` bits.
    fn above_zeros(&mut self, a: Term, width: u32) -> Term {
        let wide = self.zero_extend(a, width);
        self.shl_by(wide, width - self.width(a))
    }

    fn extract_parts(&mut self, parts: &[Term], low: u32, width: u32) -> Term {
        let (mut kept, mut start) = (Args::new(), 0);
        for &part in parts.iter().rev() {
            let end = start + self.width(part);
            let (from, to) = (low.max(start), (low + width).min(end));
            if from < to {
                kept.push(self.extract(part, from - start, to - from));
            }
            start = end;
        }
        kept.reverse();
        self.concat(&kept)
    }

    pub(super) fn concatenation(&mut self, parts: &[Term]) -> Term {
        let mut flat = Args::new();
        for &part in parts {
            let inner =
                if self.op(part) == Op::Concat { self.owned_args(part) } else { Args::from_slice(&[part]) };
            for mut low in inner {
                while let Some(joined) = flat.last().and_then(|&high| self.join(high, low)) {
                    flat.pop();
                    low = joined;
                }
                flat.push(low);
            }
        }
        let width = flat.iter().map(|&part| self.width(part)).sum();
        let simpler = match flat[..] {
            [only] => Some(only),
            [ref high @ .., low] if self.as_bits(low) == Some(0) => {
                let high = self.concat(high);
                Some(self.above_zeros(high, width))
            }
            [zeros, low] if self.as_bits(zeros) == Some(0) => {
                self.rewritten(Form::Zext, [width, 0], &[low]).or_else(|| self.widened_polynomial(low, width))
            }
            _ => None,
        };
        simpler.unwrap_or_else(|| self.define(Form::Concat, NO_INDICES, &flat))
    }

    /// One term for two neighbouring parts, if there is one.
    fn join(&mut self, high: Term, low: Term) -> Option<Term> {
        let (low_width, width) = (self.width(low), self.width(low) + self.width(high));
        if let Some(x) = self.as_bits(high) {
            return self.as_bits(low).map(|y| self.bits(width, x << low_width | y));
        }
        let (Some([memory, above]), Some([same, address])) =
            (self.matches(high, Op::Load), self.matches(low, Op::Load))
        else {
            return self.rewritten(Form::Concat, NO_INDICES, &[high, low]);
        };
        let is_adjacent =
            width <= 64 && memory == same && self.offset(address, (low_width / 8).into()) == above;
        is_adjacent.then(|| self.intern(Op::Load, Sort::Bits(width as u8), &[memory, address]))
    }

    /// A sum or a product that cannot wrap is the same at a greater width.
    fn widened_polynomial(&mut self, a: Term, width: u32) -> Option<Term> {
        let (form, _) = self.form_of(a).filter(|(form, _)| matches!(form, Form::Sum | Form::Mul))?;
        let args = self.owned_args(a);
        let greatest =
            if form == Form::Sum { self.greatest_sum(&args) } else { self.greatest_product(&args) };
        (greatest? <= mask(self.width(a))).then(|| {
            let wide: Args = args.iter().map(|&arg| self.zero_extend(arg, width)).collect();
            self.make(form, NO_INDICES, &wide)
        })
    }
}
