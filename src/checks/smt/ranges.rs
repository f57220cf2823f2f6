//! Intervals of integer terms and of bit-vectors, given the ranges of some of their parts.

use rustc_hash::FxHashMap;

use super::term::mask;
use super::{Op, Sort, Term, Terms};

/// How far into a term a range is looked for.
const DEEPEST: u32 = 32;
/// How far a better range is looked for, for a term that has one.
const PAST_KNOWN: u32 = 8;

/// The integers from `low` to `high`. The ends of `i128` stand for no bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Interval {
    pub low: i128,
    pub high: i128,
}

fn is_infinite(bound: i128) -> bool {
    bound == i128::MIN || bound == i128::MAX
}

impl Interval {
    pub const ALL: Interval = Interval { low: i128::MIN, high: i128::MAX };

    pub fn new(low: i128, high: i128) -> Interval {
        // A bound that saturated away from its own infinity is still a bound.
        Interval { low: low.min(i128::MAX - 1), high: high.max(i128::MIN + 1) }
    }

    pub fn point(value: i128) -> Interval {
        Interval::new(value, value)
    }

    /// The numbers of `width` bits.
    pub fn of_width(width: u32, signed: bool) -> Interval {
        let high = i128::try_from(mask(width - u32::from(signed))).unwrap_or(i128::MAX);
        Interval { low: if signed { -high - 1 } else { 0 }, high }
    }

    pub fn meet(self, other: Interval) -> Interval {
        Interval { low: self.low.max(other.low), high: self.high.min(other.high) }
    }

    pub fn hull(self, other: Interval) -> Interval {
        Interval { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    pub fn contains(self, inner: Interval) -> bool {
        self.low <= inner.low && inner.high <= self.high
    }

    pub fn is_bounded(self) -> bool {
        self.low != i128::MIN && self.high != i128::MAX
    }

    pub fn plus(self, other: Interval) -> Interval {
        let add =
            |a: i128, b: i128, none: i128| if a == none || b == none { none } else { a.saturating_add(b) };
        Interval::new(add(self.low, other.low, i128::MIN), add(self.high, other.high, i128::MAX))
    }

    pub fn times(self, other: Interval) -> Interval {
        let product = |a: i128, b: i128| match a.signum() * b.signum() {
            1 if is_infinite(a) || is_infinite(b) => i128::MAX,
            -1 if is_infinite(a) || is_infinite(b) => i128::MIN,
            _ => a.saturating_mul(b),
        };
        let corners = [self.low, self.high].map(|a| [other.low, other.high].map(|b| product(a, b)));
        let corners = corners.as_flattened().iter().copied();
        Interval::new(corners.clone().fold(i128::MAX, i128::min), corners.fold(i128::MIN, i128::max))
    }

    /// Euclidean division by a positive number.
    pub(super) fn over(self, divisor: i128) -> Interval {
        let divide = |bound: i128| if is_infinite(bound) { bound } else { bound.div_euclid(divisor) };
        Interval { low: divide(self.low), high: divide(self.high) }
    }

    pub(super) fn negated(self) -> Interval {
        self.times(Interval::point(-1))
    }
}

/// What is known of some terms, and the ranges that follow for others.
#[derive(Clone, Default)]
pub struct Ranges {
    known: FxHashMap<Term, Interval>,
    found: FxHashMap<Term, Interval>,
}

impl Ranges {
    /// Records the range of an integer term, and gives what was recorded before.
    pub fn narrow(&mut self, term: Term, range: Interval) -> Interval {
        let before = self.recorded(term);
        self.restore(term, before.meet(range));
        before
    }

    pub(super) fn restore(&mut self, term: Term, range: Interval) {
        self.known.insert(term, range);
        self.forget();
    }

    /// Drops what was worked out, so that the next answers look to their full depth.
    pub(super) fn forget(&mut self) {
        if self.found.capacity() > 1024 { self.found = FxHashMap::default() } else { self.found.clear() }
    }

    fn recorded(&self, term: Term) -> Interval {
        self.known.get(&term).copied().unwrap_or(Interval::ALL)
    }

    pub fn of_bits(&mut self, terms: &mut Terms, term: Term, signed: bool) -> Interval {
        let integer = terms.integer(term, signed);
        self.of(terms, integer)
    }

    /// The bits of a bit-vector that may be 1.
    pub fn possible_ones(&mut self, terms: &mut Terms, term: Term) -> u128 {
        let range = self.of_bits(terms, term, false);
        let below = if range.is_bounded() { mask(128 - range.high.leading_zeros()) } else { u128::MAX };
        terms.possible_ones(term) & below
    }

    /// The range of an integer term.
    pub fn of(&mut self, terms: &mut Terms, term: Term) -> Interval {
        self.within(terms, term, DEEPEST)
    }

    /// Whether ranges alone settle a comparison.
    pub fn truth(&mut self, terms: &mut Terms, condition: Term) -> Option<bool> {
        self.truth_within(terms, condition, DEEPEST)
    }

    fn truth_within(&mut self, terms: &mut Terms, condition: Term, depth: u32) -> Option<bool> {
        let condition = terms.on_integers(condition);
        let (op, args) = (terms.op(condition), terms.owned_args(condition));
        match op {
            Op::Const(_) => Some(condition == Term::TRUE),
            Op::Not => self.truth_within(terms, args[0], depth).map(|truth| !truth),
            Op::Le | Op::Eq if terms.sort(args[0]) == Sort::Int => {
                let (a, b) = (self.within(terms, args[0], depth), self.within(terms, args[1], depth));
                match op {
                    _ if a.low > b.high => Some(false),
                    Op::Le => (a.high <= b.low).then_some(true),
                    _ if a.high < b.low => Some(false),
                    _ => (a.high <= b.low && b.high <= a.low).then_some(true),
                }
            }
            _ => None,
        }
    }

    fn within(&mut self, terms: &mut Terms, term: Term, depth: u32) -> Interval {
        if terms.is_const(term) {
            return terms.as_small_int(term).map_or(Interval::ALL, Interval::point);
        }
        if let Some(&range) = self.found.get(&term) {
            return range;
        }
        let recorded = self.recorded(term);
        let mut range = recorded.meet(terms.evident_range(term));
        if depth > if recorded.is_bounded() { DEEPEST - PAST_KNOWN } else { 0 } {
            range = range.meet(self.of_parts(terms, term, depth - 1));
        }
        self.found.insert(term, range);
        range
    }

    fn of_parts(&mut self, terms: &mut Terms, term: Term, depth: u32) -> Interval {
        let (op, args) = (terms.op(term), terms.owned_args(term));
        let mut part = |index: usize| self.within(terms, args[index], depth);
        match op {
            Op::Sum => {
                let constant = part(0);
                (1..args.len()).step_by(2).fold(constant, |sum, at| sum.plus(part(at).times(part(at + 1))))
            }
            Op::Product => {
                let product = (1..args.len()).fold(part(0), |product, at| product.times(part(at)));
                let square = args.len() == 2 && args[0] == args[1];
                if square { product.meet(Interval::new(0, i128::MAX)) } else { product }
            }
            Op::Div | Op::Mod => divided(op, part(0), part(1)),
            Op::Ite => self.of_choice(terms, [args[0], args[1], args[2]], depth),
            Op::Select => self.of_elements(terms, args[0], depth),
            Op::ToSigned | Op::ToUnsigned => {
                let (signed, width) = (op == Op::ToSigned, terms.width(args[0]));
                let defined =
                    terms.definition(term).map_or(Interval::ALL, |same| self.within(terms, same, depth));
                // The two readings agree below the sign bit.
                let other = terms.integer(args[0], !signed);
                let other = self.recorded(other).meet(Interval::of_width(width, !signed));
                let agree = other.is_bounded()
                    && other.low >= 0
                    && other.high <= Interval::of_width(width, true).high;
                if agree { defined.meet(other) } else { defined }
            }
            _ => Interval::ALL,
        }
    }

    fn of_choice(&mut self, terms: &mut Terms, [condition, yes, no]: [Term; 3], depth: u32) -> Interval {
        if let Some(truth) = self.truth_within(terms, condition, depth) {
            return self.within(terms, if truth { yes } else { no }, depth);
        }
        let (mut if_yes, mut if_no) = (self.within(terms, yes, depth), self.within(terms, no, depth));
        // A minimum or maximum is bounded by both of its operands.
        if let Some([a, b]) = terms.matches(condition, Op::Le) {
            let (x, y) = (self.within(terms, a, depth), self.within(terms, b, depth));
            let (at_most, at_least) =
                (|high| Interval::new(i128::MIN, high), |low| Interval::new(low, i128::MAX));
            if_yes = if_yes.meet(if yes == a {
                at_most(y.high)
            } else if yes == b {
                at_least(x.low)
            } else {
                Interval::ALL
            });
            if_no = if_no.meet(if no == a {
                at_least(y.low)
            } else if no == b {
                at_most(x.high)
            } else {
                Interval::ALL
            });
        }
        if_yes.hull(if_no)
    }

    /// The range of all the elements of a table.
    fn of_elements(&mut self, terms: &mut Terms, mut array: Term, depth: u32) -> Interval {
        let mut range = Interval { low: i128::MAX, high: i128::MIN };
        while let Some([under, _, element]) =
            terms.matches(array, Op::Store).filter(|store| terms.is_const(store[2]))
        {
            range = range.hull(self.within(terms, element, depth));
            array = under;
        }
        match terms.matches(array, Op::Filled) {
            Some([element]) => range.hull(self.within(terms, element, depth)),
            None => range.hull(terms.declared_range(array).unwrap_or(Interval::ALL)),
        }
    }
}

fn divided(op: Op, a: Interval, b: Interval) -> Interval {
    if b.low <= 0 {
        return Interval::ALL;
    }
    let quotient = match a.low {
        _ if b.low == b.high => a.over(b.low),
        0.. => Interval::new(if b.is_bounded() { a.low / b.high } else { 0 }, a.over(b.low).high),
        _ => a.hull(Interval::point(0)),
    };
    let remainder = Interval::new(0, b.plus(Interval::point(-1)).high);
    match op {
        Op::Div => quotient,
        _ if quotient.low == quotient.high => remainder.meet(a.plus(quotient.times(b).negated())),
        _ if a.low >= 0 => remainder.meet(Interval::new(0, a.high)),
        _ => remainder,
    }
}

impl Terms {
    /// The range that an integer term has by its declaration or its width.
    pub(super) fn evident_range(&self, term: Term) -> Interval {
        match self.op(term) {
            Op::Symbol(_) | Op::Select => self.declared_range(term).unwrap_or(Interval::ALL),
            Op::ToUnsigned => {
                Interval::new(0, self.possible_ones(self.arg(term, 0)).try_into().unwrap_or(i128::MAX))
            }
            Op::ToSigned => Interval::of_width(self.width(self.arg(term, 0)), true),
            _ => Interval::ALL,
        }
    }

    /// That an integer term lies in `range`.
    pub fn lies_in(&mut self, term: Term, range: Interval) -> Term {
        let (low, high) = (self.int(range.low), self.int(range.high));
        let above = if range.low == i128::MIN { Term::TRUE } else { self.le(low, term) };
        let below = if range.high == i128::MAX { Term::TRUE } else { self.le(term, high) };
        self.and(above, below)
    }
}
