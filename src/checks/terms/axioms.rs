//! The formulas that may be taken as true of any term: what its operator means on the integers, and
//! the instances of a quantifier.
//!
//! Claim: each is true for all values of the unknowns. The search and the solver's encodings reason about words and
//! arrays only through these. They choose which to use, so no choice can be wrong.

use super::form::{Form, NO_INDICES};
use super::term::{Args, mask, power_of_two, signed_value};
use super::{Int, Interval, Op, Sort, SumAxiom, Term, Terms};

/// A formula, and whether it is true.
pub type Literal = (Term, bool);

#[derive(Clone, Copy, Debug)]
pub enum Axiom {
    /// An integer lies in its evident range.
    Range(Term),
    /// So do all the elements of an array.
    RangeOfElements(Term),
    /// So does the unsigned value of every bit-vector of this one's width.
    RangeOfWords(Term),
    /// What ties an integer or a read to its parts.
    Lemma(Term),
    /// The product of two integers that are not negative is not.
    Product(Term, Term),
    /// How the signed and unsigned values of a bit-vector are related.
    Readings(Term),
    /// A comparison of bit-vectors is one of their values, and the other way round.
    OnIntegers(Term),
    OnWords(Term),
    /// A true quantifier holds of a value.
    Instance(Term, Term),
    /// A false one fails at its witness.
    Witness(Term),
    Sums(SumAxiom),
}

impl Terms {
    /// `None` if the axiom does not speak of such a term.
    pub fn axiom(&mut self, axiom: Axiom) -> Option<Term> {
        let is_integer = |term: Term| self.sort(term) == Sort::Int;
        match axiom {
            Axiom::Range(term) => is_integer(term).then(|| self.lies_in(term, self.evident_range(term))),
            Axiom::RangeOfElements(mut element) => {
                let mut variables = Vec::new();
                self.is_closed(element).then_some(())?;
                while matches!(self.sort(element), Sort::Array(..)) && variables.len() < Terms::LEVELS {
                    variables.push(self.bound(variables.len(), Sort::Int));
                    element = self.select(element, variables[variables.len() - 1]);
                }
                self.range_for_all(element, &variables)
            }
            Axiom::RangeOfWords(example) => {
                let word = self.bound(0, self.sort(example));
                let value = self.unsigned(word);
                self.range_for_all(value, &[word])
            }
            Axiom::Lemma(term) => (is_integer(term) || self.op(term) == Op::Select).then(|| self.lemma(term)),
            Axiom::Product(a, b) => (is_integer(a) && is_integer(b)).then(|| {
                let (zero, product) = (self.int(0), self.mul(a, b));
                let [a, b, product] = [a, b, product].map(|term| self.le(zero, term));
                let both = self.and(a, b);
                self.implies(both, product)
            }),
            Axiom::Readings(bits) => Some(self.readings_lemma(bits)),
            Axiom::OnIntegers(comparison) => {
                self.on_integers(comparison).map(|same| self.eq(comparison, same))
            }
            Axiom::OnWords(comparison) => self.on_words(comparison).map(|same| self.eq(comparison, same)),
            Axiom::Instance(quantifier, value) => {
                self.instance(quantifier, value).map(|body| self.implies(quantifier, body))
            }
            Axiom::Sums(axiom) => {
                self.sum_axiom(axiom).map(|[each, conclusion]| self.implies(each, conclusion))
            }
            Axiom::Witness(quantifier) => self.witness(quantifier).map(|body| self.implies(body, quantifier)),
        }
    }

    fn range_for_all(&mut self, term: Term, variables: &[Term]) -> Option<Term> {
        let mut axiom =
            self.axiom(Axiom::Range(term)).filter(|_| self.evident_range(term) != Interval::ALL)?;
        for (at, &variable) in variables.iter().enumerate().rev() {
            let pattern = if at + 1 == variables.len() { std::slice::from_ref(&term) } else { &[] };
            axiom = self.forall(variable, axiom, pattern);
        }
        Some(axiom)
    }

    /// The body of a quantifier at an unknown of its own, which stands for a value at which it is
    /// false, if there is one. The unknown is newer than the quantifier, so that is no circle.
    pub fn witness(&mut self, quantifier: Term) -> Option<Term> {
        let [variable] = self.matches(quantifier, Op::Forall)?;
        let unknown =
            self.witnesses.get(&quantifier).copied().unwrap_or_else(|| self.fresh(self.sort(variable)));
        self.witnesses.insert(quantifier, unknown);
        self.instance(quantifier, unknown)
    }

    /// What a formula says, as the truth of one that is no negation and compares no bit-vectors.
    pub fn literal(&mut self, mut formula: Term) -> Literal {
        let mut truth = true;
        loop {
            (formula, truth) = match (self.matches(formula, Op::Not), self.on_integers(formula)) {
                _ if formula == Term::FALSE => return (Term::TRUE, !truth),
                (Some([denied]), _) => (denied, !truth),
                (None, Some(same)) => (same, truth),
                (None, None) => return (formula, truth),
            };
        }
    }

    /// A comparison of a word's integer value with a constant or another's, as one of words.
    fn on_words(&mut self, comparison: Term) -> Option<Term> {
        let [a, b] = self.matches(comparison, Op::Le).or(self.matches(comparison, Op::Eq))?;
        let [a] = self.matches(a, Op::ToUnsigned)?;
        let width = self.width(a);
        let b = match self.matches(b, Op::ToUnsigned) {
            Some([b]) => b,
            None => self.bits(
                width,
                u128::try_from(self.as_small_int(b)?).ok().filter(|&value| value <= mask(width))?,
            ),
        };
        let width = width.max(self.width(b));
        let (a, b) = (self.zero_extend(a, width), self.zero_extend(b, width));
        Some(if self.op(comparison) == Op::Le { self.ule(a, b) } else { self.eq(a, b) })
    }

    /// A comparison of bit-vectors as one of integers.
    fn on_integers(&mut self, condition: Term) -> Option<Term> {
        let (op, &[a, b]) = (self.op(condition), self.args(condition)) else { return None };
        let signed = match (op, self.sort(a)) {
            (Op::Ult | Op::Slt, _) => op == Op::Slt,
            (Op::Eq, Sort::Bits(width)) => width == 64,
            _ => return None,
        };
        if let Some(&known) = self.definitions.get(&condition) {
            return known;
        }
        let (a, b) = (self.integer(a, signed), self.integer(b, signed));
        let comparison = if op == Op::Eq { self.eq(a, b) } else { self.lt(a, b) };
        self.definitions.insert(condition, Some(comparison));
        Some(comparison)
    }

    /// An equal term over the parts of a conversion, a remainder or a read.
    pub fn definition(&mut self, term: Term) -> Option<Term> {
        if let Some(&known) = self.definitions.get(&term) {
            return known;
        }
        let definition = match (self.op(term), &self.owned_args(term)[..]) {
            (Op::ToUnsigned, &[bits]) => self.integer_value(bits, false),
            (Op::ToSigned, &[bits]) => self.integer_value(bits, true),
            (Op::Select, &[array, index]) => self.read_through(array, index),
            (Op::Mod, &[a, b]) if self.as_int(b).is_some_and(|divisor| *divisor != Int::ZERO) => {
                let quotient = self.div(a, b);
                let multiple = self.mul(quotient, b);
                Some(self.sub(a, multiple))
            }
            _ => return None,
        };
        self.definitions.insert(term, definition);
        definition
    }

    fn read_through(&mut self, array: Term, index: Term) -> Option<Term> {
        let (condition, yes, under) = match (self.op(array), &self.owned_args(array)[..]) {
            (Op::Store, &[under, at, element]) => (self.eq(at, index), element, under),
            (Op::Ite, &[condition, yes, no]) => (condition, self.select(yes, index), no),
            (Op::Spliced, &[under, start, end, source]) => {
                let (above, below, inner) =
                    (self.le(start, index), self.lt(index, end), self.sub(index, start));
                (self.and(above, below), self.select(source, inner), under)
            }
            (Op::Select, _) => return self.definition(array).map(|row| self.select(row, index)),
            (Op::Filled, &[element]) => return Some(element),
            (Op::Shifted, &[under, start]) => {
                let moved = self.add(start, index);
                return Some(self.select(under, moved));
            }
            _ => return None,
        };
        let no = self.select(under, index);
        Some(self.ite(condition, yes, no))
    }

    /// Some integer that equals a bit-vector modulo 2^width.
    fn congruent(&mut self, a: Term, signed: bool) -> Term {
        match (self.op(a), &self.owned_args(a)[..]) {
            (Op::FromInt, &[number]) => number,
            (Op::SignExtend, &[narrow]) => self.signed(narrow),
            (Op::Extract(0), &[wide]) => self.integer(wide, signed),
            (Op::Product, factors) => {
                let factors: Args = factors.iter().map(|&factor| self.congruent(factor, signed)).collect();
                self.make(Form::Mul, NO_INDICES, &factors)
            }
            (Op::Sum, &[constant, ref pairs @ ..]) => {
                let width = self.width(a);
                // Keep a large multiplier positive, and read a small step back as negative.
                let number = |terms: &mut Terms, constant: Term| match terms.possible_ones(constant) {
                    value if !signed && !value & mask(width) > mask(width / 2) => terms.int(value),
                    value => terms.int(signed_value(value, width)),
                };
                let mut sum = number(self, constant);
                for pair in pairs.chunks(2) {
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
        use Op::*;
        let (op, args, width) = (self.op(a), self.owned_args(a), self.width(a));
        let congruent = match op {
            Const(_) if signed => return self.as_signed_bits(a).map(|value| self.int(value)),
            Const(_) => return self.as_bits(a).map(|value| self.int(value)),
            Sum | Product | FromInt | SignExtend | Extract(0) => self.congruent(a, signed),
            Extract(low) => {
                let (whole, scale) = (self.integer(args[0], signed), self.int(power_of_two(low.into())));
                let high = self.div(whole, scale);
                if u32::from(low) + width == self.width(args[0]) {
                    return Some(high);
                }
                high
            }
            Concat => {
                let top = self.integer(args[0], signed);
                return Some(args[1..].iter().fold(top, |high, &part| {
                    let (scale, part) = (self.int(power_of_two(self.width(part))), self.unsigned(part));
                    let high = self.mul(high, scale);
                    self.add(high, part)
                }));
            }
            Ite => {
                let (yes, no) = (self.integer(args[1], signed), self.integer(args[2], signed));
                return Some(self.ite(args[0], yes, no));
            }
            Select => {
                let same = self.definition(a)?;
                return Some(self.integer(same, signed));
            }
            Xor if args.len() == 2 && self.as_bits(args[1]) == Some(mask(width)) => {
                let (ones, inner) = (self.integer(args[1], signed), self.integer(args[0], signed));
                return Some(self.sub(ones, inner));
            }
            Div | Mod | Sdiv | Srem => {
                let value = self.integer_division(op, args[0], args[1]);
                if op != Sdiv && signed == (op == Srem) {
                    return Some(value);
                }
                value
            }
            And | Or | Xor | Lshr if signed => self.unsigned(a),
            And | Or | Xor | Lshr | Shl | Ashr | Symbol(_) | Bound(_) | Apply(_) | Float(_) | Load => {
                return None;
            }
            Forall | Not | Eq | Le | Ult | Slt | ToUnsigned | ToSigned | Store | Filled | Shifted
            | Spliced | Patch | Piece | Copy => unreachable!("{op:?} gives no bit-vector"),
        };
        Some(self.wrap(congruent, width, signed))
    }

    fn integer_division(&mut self, op: Op, a: Term, b: Term) -> Term {
        let (signed, ones) = (matches!(op, Op::Sdiv | Op::Srem), self.bits(self.width(a), u128::MAX));
        let (a, b, ones) = (self.integer(a, signed), self.integer(b, signed), self.integer(ones, signed));
        let is_quotient = matches!(op, Op::Div | Op::Sdiv);
        let (by_zero, otherwise) = match (is_quotient, signed) {
            (true, false) => (ones, self.div(a, b)),
            (false, false) => (a, self.modulo(a, b)),
            (true, true) => (ones, self.quotient(a, b)),
            (false, true) => (a, self.remainder(a, b)),
        };
        let divides = self.is_non_zero(b);
        self.ite(divides, otherwise, by_zero)
    }

    /// A true statement that ties an integer term to its parts.
    fn lemma(&mut self, term: Term) -> Term {
        if let Some(same) = self.definition(term) {
            return self.eq(term, same);
        }
        match (self.op(term), &self.owned_args(term)[..]) {
            (Op::Ite, &[condition, yes, no]) => {
                let (yes, no) = (self.eq(term, yes), self.eq(term, no));
                self.ite(condition, yes, no)
            }
            (Op::Div | Op::Mod, &[a, b]) => self.division_lemma(term, a, b),
            (Op::ToUnsigned, &[bits]) => self.bitwise_lemma(term, bits),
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
        if !matches!(op, Op::And | Op::Or | Op::Xor | Op::Lshr) {
            return Term::TRUE;
        }
        if op == Op::Lshr {
            operands.truncate(1);
        }
        let (mut facts, mut total) = (Args::new(), self.int(0));
        // A mask of all ones keeps the other operand, or turns it over.
        if let (Op::And | Op::Xor, &[x, y]) = (op, &operands[..]) {
            let ones = self.int(mask(self.width(a)));
            for (ones_if, other) in [(x, y), (y, x)] {
                if self.possible_ones(ones_if) == mask(self.width(a))
                    && matches!(self.op(ones_if), Op::Sum | Op::FromInt | Op::SignExtend | Op::Ite)
                {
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
            facts.extend((op == Op::And).then(|| self.le(value, operand)));
            facts.extend((op == Op::Or).then(|| self.le(operand, value)));
        }
        if op != Op::And {
            facts.push(self.le(value, total));
        }
        self.all(facts)
    }

    fn readings_lemma(&mut self, a: Term) -> Term {
        let (signed, unsigned, zero) = (self.signed(a), self.unsigned(a), self.int(0));
        let modulus = self.int(power_of_two(self.width(a)));
        let (negative, wrapped) = (self.lt(signed, zero), self.add(signed, modulus));
        let (yes, no) = (self.eq(unsigned, wrapped), self.eq(unsigned, signed));
        self.ite(negative, yes, no)
    }
}
