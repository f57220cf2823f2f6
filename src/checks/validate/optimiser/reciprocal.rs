//! Division by a constant, proved over the integers: as bit-vectors it is beyond any solver.
//!
//! Let `m * d = 2^s + e` with `e > 0`. Then `n * m / 2^s` is `n / d + n * e / (d * 2^s)`, and if
//! `|n| * e < 2^s` that is less than `1 / d` further from zero than `n / d`. So its floor is the
//! quotient of a non-negative `n`, and one less than the quotient of a negative one.

use super::compare::{Comparison, State};
use crate::ir::BinOp::{self, *};
use crate::ir::graph::hints::{Method, Reciprocal};
use crate::ir::graph::sysi::{Binary, Op};
use crate::smt::{Int, Interval, Term, Terms};
use crate::symbolic::{self, Judged};

impl Comparison<'_, '_> {
    /// Proves that `found` is the value of the old division.
    pub fn check_reciprocal(&mut self, state: &State, old: &Op, hint: &Reciprocal, found: Term) -> Judged {
        let &Op::Binary(Binary { op: op @ (Div | Divu | Rem | Remu), lhs, rhs, .. }) = old else {
            return Err(self.judge.failure("a reciprocal is hinted for what is no division"));
        };
        let (n, divisor) = (self.old_value(state, lhs)?, self.old_value(state, rhs)?);
        let is_signed = matches!(op, Div | Rem);
        let constant = self.judge.terms.as_signed_bits(divisor).filter(|&divisor| divisor > 1);
        if !constant.is_some_and(|divisor| is_exact(hint, divisor)) || hint.range.0 < 0 && !is_signed {
            return Err(self.judge.failure("a reciprocal does not give the quotient for its whole range"));
        }
        let (lo, hi): (i128, i128) = match self.bounds(state, n) {
            known if is_signed || known.lo >= 0 => (known.lo.into(), known.hi.into()),
            _ => (0, u64::MAX.into()),
        };
        let terms = &mut self.judge.terms;
        let number = terms.integer(n, is_signed);
        let is_in_range = match hint.range {
            (least, most) if least <= lo && hi <= most => Term::TRUE,
            (least, most) => terms.lies_in(number, Interval::new(least, most)),
        };
        let mut expected = quotient(terms, n, hint);
        if matches!(op, Rem | Remu) {
            let multiple = terms.mul(expected, divisor);
            expected = terms.sub(n, multiple);
        }
        self.judge
            .require(state.path, is_in_range, || "a dividend is outside its reciprocal's range".into())?;
        self.judge.same(state.path, [expected, found], || "a quotient or remainder".into())
    }
}

/// The theorem's conditions, and that `quotient` forms the product without overflow.
fn is_exact(&Reciprocal { method, multiplier, shift, range }: &Reciprocal, divisor: i128) -> bool {
    if shift >= 128 {
        return false;
    }
    let (multiplier, power) = (Int::from(multiplier), Int::ONE << shift as usize);
    let most = Int::from(range.0.unsigned_abs().max(range.1.unsigned_abs()));
    let (error, word) = (&multiplier * divisor - &power, Int::ONE << if range.0 < 0 { 63 } else { 64 });
    let fits = match method {
        Method::Shift => return range.0 < 0 && power == divisor.into(),
        Method::Low => shift < 64 && &multiplier * &most < word,
        Method::High => shift >= 64 && multiplier < word,
        Method::HighAndAdd => {
            shift >= 64 + u32::from(range.0 >= 0) && word <= multiplier && multiplier < word * 2
        }
    };
    fits && error > Int::ZERO && error * most < power
}

fn quotient(
    terms: &mut Terms,
    n: Term,
    &Reciprocal { method, multiplier, shift, range }: &Reciprocal,
) -> Term {
    let with = |terms: &mut Terms, op: BinOp, a: Term, b: u64| {
        let b = terms.word(b);
        symbolic::binary(terms, op, a, b)
    };
    let (is_signed, multiplier, shift) = (range.0 < 0, multiplier as u64, u64::from(shift));
    let sign = if is_signed { with(terms, Sar, n, 63) } else { terms.word(0) };
    let (high, down) = if is_signed { (Mulh, Sar) } else { (Mulhu, Shr) };
    let (product, shift) = match method {
        Method::Shift => {
            let is_top_all_sign = -1 << (64 - shift) <= range.0 && range.1 < 1 << (64 - shift);
            let bias = with(terms, Shr, if is_top_all_sign { n } else { sign }, 64 - shift);
            let rounded = terms.add(n, bias);
            return with(terms, Sar, rounded, shift);
        }
        Method::Low => (with(terms, Mul, n, multiplier), shift),
        Method::High => (with(terms, high, n, multiplier), shift - 64),
        Method::HighAndAdd => {
            // As a word the multiplier is 2^64 too small, so `n` is added: if unsigned, in halves.
            let short = with(terms, high, n, multiplier);
            let rest = terms.sub(n, short);
            let (more, shift) =
                if is_signed { (n, shift - 64) } else { (with(terms, Shr, rest, 1), shift - 65) };
            (terms.add(short, more), shift)
        }
    };
    let floor = with(terms, down, product, shift);
    terms.sub(floor, sign)
}
