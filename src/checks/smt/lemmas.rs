//! What an operator means on the integers, as facts about one term at a time.
//!
//! Both the in-process search and the solver's encodings reason about words through these.

use super::arithmetic::power_of_two;
use super::term::{Args, mask, signed_value};
use super::{Int, Op, Sort, Term, Terms};

impl Terms {
    /// A comparison of bit-vectors as one of integers; anything else as it is.
    pub(super) fn on_integers(&mut self, condition: Term) -> Term {
        let (op, &[a, b]) = (self.op(condition), self.args(condition)) else { return condition };
        let signed = match (op, self.sort(a)) {
            (Op::Ult | Op::Slt, _) => op == Op::Slt,
            (Op::Eq, Sort::Bits(width)) => width == 64,
            _ => return condition,
        };
        if let Some(&Some(known)) = self.definitions.get(&condition) {
            return known;
        }
        let (a, b) = (self.integer(a, signed), self.integer(b, signed));
        let comparison = if op == Op::Eq { self.eq(a, b) } else { self.lt(a, b) };
        self.definitions.insert(condition, Some(comparison));
        comparison
    }

    /// An equal term over the parts of a conversion, a remainder or a read.
    pub(super) fn definition(&mut self, term: Term) -> Option<Term> {
        if let Some(&known) = self.definitions.get(&term) {
            return known;
        }
        let args = self.owned_args(term);
        let definition = match self.op(term) {
            Op::ToUnsigned => self.integer_value(args[0], false),
            Op::ToSigned => self.integer_value(args[0], true),
            Op::Select => self.read_through(args[0], args[1]),
            Op::Mod if self.as_int(args[1]).is_some_and(|divisor| *divisor != Int::ZERO) => {
                let quotient = self.div(args[0], args[1]);
                let multiple = self.mul(quotient, args[1]);
                Some(self.sub(args[0], multiple))
            }
            _ => return None,
        };
        self.definitions.insert(term, definition);
        definition
    }

    fn read_through(&mut self, array: Term, index: Term) -> Option<Term> {
        let args = self.owned_args(array);
        let (condition, yes, under) = match self.op(array) {
            Op::Store => (self.eq(args[1], index), args[2], args[0]),
            Op::Ite => (args[0], self.select(args[1], index), args[2]),
            Op::Spliced => {
                let (above, below, inner) =
                    (self.le(args[1], index), self.lt(index, args[2]), self.sub(index, args[1]));
                (self.and(above, below), self.select(args[3], inner), args[0])
            }
            Op::Select => {
                let row = self.definition(array)?;
                return Some(self.select(row, index));
            }
            _ => return None,
        };
        let no = self.select(under, index);
        Some(self.ite(condition, yes, no))
    }

    /// Division that rounds toward zero.
    pub fn quotient(&mut self, a: Term, b: Term) -> Term {
        self.toward_zero(a, b, Terms::div)
    }

    /// The remainder of `quotient`, which has the sign of `a`.
    pub fn remainder(&mut self, a: Term, b: Term) -> Term {
        self.toward_zero(a, b, Terms::modulo)
    }

    fn toward_zero(&mut self, a: Term, b: Term, euclidean: fn(&mut Terms, Term, Term) -> Term) -> Term {
        let plain = euclidean(self, a, b);
        if self.evident_range(a).low >= 0 {
            return plain;
        }
        let (zero, opposite) = (self.int(0), self.neg(a));
        let (non_negative, mirrored) = (self.le(zero, a), euclidean(self, opposite, b));
        let mirrored = self.neg(mirrored);
        self.ite(non_negative, plain, mirrored)
    }

    /// Some integer that equals a bit-vector modulo 2^width.
    fn congruent(&mut self, a: Term, signed: bool) -> Term {
        let args = self.owned_args(a);
        match self.op(a) {
            Op::FromInt => args[0],
            Op::SignExtend => self.signed(args[0]),
            Op::Extract(0) => self.integer(args[0], signed),
            Op::Product => {
                let factors: Args = args.iter().map(|&factor| self.congruent(factor, signed)).collect();
                self.polynomial(Op::Product, &factors)
            }
            Op::Sum => {
                let width = self.width(a);
                // Keep a large multiplier positive, and read a small step back as negative.
                let number = |terms: &mut Terms, constant: Term| match terms.possible_ones(constant) {
                    value if !signed && !value & mask(width) > mask(width / 2) => terms.int(value),
                    value => terms.int(signed_value(value, width)),
                };
                let mut sum = number(self, args[0]);
                for pair in args[1..].chunks(2) {
                    let (coefficient, monomial) = (number(self, pair[0]), self.congruent(pair[1], signed));
                    let scaled = self.mul(coefficient, monomial);
                    sum = self.add(sum, scaled);
                }
                sum
            }
            _ => self.integer(a, signed),
        }
    }

    fn integer_value(&mut self, a: Term, signed: bool) -> Option<Term> {
        let (op, args, width) = (self.op(a), self.owned_args(a), self.width(a));
        let congruent = match op {
            Op::Sum | Op::Product | Op::FromInt | Op::SignExtend | Op::Extract(0) => {
                self.congruent(a, signed)
            }
            Op::Extract(low) => {
                let (whole, scale) = (self.integer(args[0], signed), self.int(power_of_two(low.into())));
                let high = self.div(whole, scale);
                if u32::from(low) + width == self.width(args[0]) {
                    return Some(high);
                }
                high
            }
            Op::Concat => {
                let top = self.integer(args[0], signed);
                return Some(args[1..].iter().fold(top, |high, &part| {
                    let (scale, part) = (self.int(power_of_two(self.width(part))), self.unsigned(part));
                    let high = self.mul(high, scale);
                    self.add(high, part)
                }));
            }
            Op::Ite => {
                let (yes, no) = (self.integer(args[1], signed), self.integer(args[2], signed));
                return Some(self.ite(args[0], yes, no));
            }
            Op::Select => {
                let same = self.definition(a)?;
                return Some(self.integer(same, signed));
            }
            Op::Xor if args.len() == 2 && self.as_bits(args[1]) == Some(mask(width)) => {
                let (ones, inner) = (self.integer(args[1], signed), self.integer(args[0], signed));
                return Some(self.sub(ones, inner));
            }
            Op::Div | Op::Mod | Op::Sdiv | Op::Srem => {
                let value = self.integer_division(op, args[0], args[1]);
                if op != Op::Sdiv && signed == (op == Op::Srem) {
                    return Some(value);
                }
                value
            }
            Op::And | Op::Or | Op::Xor | Op::Lshr if signed => self.unsigned(a),
            _ => return None,
        };
        Some(self.wrap(congruent, width, signed))
    }

    fn integer_division(&mut self, op: Op, a: Term, b: Term) -> Term {
        let (signed, ones) = (matches!(op, Op::Sdiv | Op::Srem), self.bits(self.width(a), u128::MAX));
        let (a, b, ones) = (self.integer(a, signed), self.integer(b, signed), self.integer(ones, signed));
        let (by_zero, otherwise) = match op {
            Op::Div => (ones, self.div(a, b)),
            Op::Mod => (a, self.modulo(a, b)),
            Op::Sdiv => (ones, self.quotient(a, b)),
            _ => (a, self.remainder(a, b)),
        };
        let divides = self.is_non_zero(b);
        self.ite(divides, otherwise, by_zero)
    }

    /// A true statement that ties an integer term to its parts.
    pub(super) fn lemma(&mut self, term: Term) -> Term {
        if let Some(same) = self.definition(term) {
            return self.eq(term, same);
        }
        let args = self.owned_args(term);
        match self.op(term) {
            Op::Ite => {
                let (yes, no) = (self.eq(term, args[1]), self.eq(term, args[2]));
                self.ite(args[0], yes, no)
            }
            Op::Div | Op::Mod => self.division_lemma(term, args[0], args[1]),
            Op::ToUnsigned => self.bitwise_lemma(term, args[0]),
            _ => Term::TRUE,
        }
    }

    fn division_lemma(&mut self, term: Term, a: Term, b: Term) -> Term {
        let zero = self.int(0);
        let (positive, negative) = (self.lt(zero, b), self.lt(b, zero));
        let (minus_b, minus_a) = (self.neg(b), self.neg(a));
        let mut facts = Args::new();
        let mut bound = |terms: &mut Terms, condition: Term, low: Term, value: Term, high: Term| {
            let ends = [terms.le(low, value), terms.le(value, high)];
            let inside = terms.all(ends);
            facts.push(terms.implies(condition, inside));
        };
        if self.op(term) == Op::Mod || self.is_const(b) {
            let multiple = self.mul(term, b);
            let rest = if self.op(term) == Op::Mod { term } else { self.sub(a, multiple) };
            let (below_b, below_minus_b) = (self.offset(b, -1), self.offset(minus_b, -1));
            bound(self, positive, zero, rest, below_b);
            bound(self, negative, zero, rest, below_minus_b);
        }
        if !self.is_const(b) {
            let non_negative = self.le(zero, a);
            let (up, down) = (self.and(non_negative, positive), self.and(non_negative, negative));
            bound(self, up, zero, term, a);
            if self.op(term) == Op::Div {
                bound(self, down, minus_a, term, zero)
            } else {
                bound(self, down, zero, term, a)
            }
        }
        self.all(facts)
    }

    fn bitwise_lemma(&mut self, value: Term, a: Term) -> Term {
        let (op, mut operands) = (self.op(a), self.owned_args(a));
        match op {
            Op::And | Op::Or | Op::Xor => {}
            Op::Lshr => operands.truncate(1),
            _ => return Term::TRUE,
        }
        let (mut facts, mut total) = (Args::new(), self.int(0));
        // A mask of all ones keeps the other operand, or turns it over.
        if let (Op::And | Op::Xor, &[x, y]) = (op, &operands[..]) {
            let ones = self.int(mask(self.width(a)));
            for (ones_if, other) in [(x, y), (y, x)] {
                if self.possible_ones(ones_if) == mask(self.width(a)) && self.op(ones_if) == Op::Sum {
                    let (ones_if, other) = (self.unsigned(ones_if), self.unsigned(other));
                    let result = if op == Op::And { other } else { self.sub(ones, other) };
                    let (is_full, follows) = (self.eq(ones_if, ones), self.eq(value, result));
                    facts.push(self.implies(is_full, follows));
                    if op == Op::Xor {
                        let with_mask = self.add(value, ones_if);
                        facts.push(self.le(other, with_mask));
                    }
                }
            }
        }
        for operand in operands {
            let operand = self.unsigned(operand);
            total = self.add(total, operand);
            match op {
                Op::And => facts.push(self.le(value, operand)),
                Op::Or => facts.push(self.le(operand, value)),
                _ => {}
            }
        }
        if op != Op::And {
            facts.push(self.le(value, total));
        }
        self.all(facts)
    }

    /// How the signed and unsigned readings of a bit-vector are related.
    pub(super) fn readings_lemma(&mut self, a: Term) -> Term {
        let (signed, unsigned, zero) = (self.signed(a), self.unsigned(a), self.int(0));
        let modulus = self.int(power_of_two(self.width(a)));
        let (negative, wrapped) = (self.lt(signed, zero), self.add(signed, modulus));
        let (yes, no) = (self.eq(unsigned, wrapped), self.eq(unsigned, signed));
        self.ite(negative, yes, no)
    }
}
