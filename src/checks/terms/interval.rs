//! Intervals, and the range of an integer term given the ranges of its parts.
//!
//! Each operation gives an interval that holds every result for operands within theirs. An end that
//! would overflow moves outward.

use super::term::mask;
use super::{Op, Sort, Term, Terms};

/// Gives a range that is known to hold of a term.
type RangeOf<'f> = &'f mut dyn FnMut(&mut Terms, Term) -> Interval;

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

fn divided(op: Op, a: Interval, b: Interval) -> Interval {
    if b.low <= 0 || b.high < b.low {
        return Interval::ALL;
    }
    let quotient = match a.low {
        _ if b.low == b.high => a.over(b.low),
        0.. => Interval::new(if b.is_bounded() { a.low / b.high } else { 0 }, a.over(b.low).high),
        _ => a.hull(Interval::point(0)),
    };
    let remainder = Interval::new(0, b.plus(Interval::point(-1)).high);
    match a.low {
        _ if op == Op::Div => quotient,
        _ if quotient.low == quotient.high => remainder.meet(a.plus(quotient.times(b).negated())),
        0.. => remainder.meet(Interval::new(0, a.high)),
        _ => remainder,
    }
}

impl Terms {
    /// The range that an integer term has by its value, its declaration or its width.
    pub fn evident_range(&self, term: Term) -> Interval {
        match (self.op(term), self.args(term)) {
            (Op::Const(_), _) => self.as_small_int(term).map_or(Interval::ALL, Interval::point),
            (Op::Symbol(_) | Op::Select, _) => self.declared_range(term).unwrap_or(Interval::ALL),
            (Op::ToUnsigned, &[bits]) => {
                Interval::new(0, self.possible_ones(bits).try_into().unwrap_or(i128::MAX))
            }
            (Op::ToSigned, &[bits]) => Interval::of_width(self.width(bits), true),
            _ => Interval::ALL,
        }
    }

    /// Whether the ranges of its sides settle a comparison.
    pub fn truth_from_ranges(&mut self, formula: Term, range_of: RangeOf) -> Option<bool> {
        let is_equation = self.op(formula) == Op::Eq;
        let sides = self.matches(formula, if is_equation { Op::Eq } else { Op::Le });
        let Some([a, b]) = sides.filter(|&[a, _]| self.sort(a) == Sort::Int) else {
            return self.is_const(formula).then_some(formula == Term::TRUE);
        };
        let (a, b) = (range_of(self, a), range_of(self, b));
        if a.low > b.high || is_equation && a.high < b.low {
            return Some(false);
        }
        (a.high <= b.low && (!is_equation || b.high <= a.low)).then_some(true)
    }

    pub fn range_from_parts(&mut self, term: Term, range_of: RangeOf) -> Interval {
        let (op, args) = (self.op(term), self.owned_args(term));
        let mut of = |part: Term| range_of(self, part);
        match (op, &args[..]) {
            (Op::Sum, [constant, pairs @ ..]) => {
                pairs.chunks(2).fold(of(*constant), |sum, pair| sum.plus(of(pair[0]).times(of(pair[1]))))
            }
            (Op::Product, &[a, b]) if a == b => of(a).times(of(a)).meet(Interval::new(0, i128::MAX)),
            (Op::Product, factors) => {
                factors.iter().fold(Interval::point(1), |all, &factor| all.times(of(factor)))
            }
            (Op::Div | Op::Mod, &[a, b]) => divided(op, of(a), of(b)),
            (Op::Ite, &[condition, yes, no]) => self.range_of_choice([condition, yes, no], range_of),
            (Op::Select, &[array, _]) => self.range_of_elements(array, range_of),
            (Op::ToSigned | Op::ToUnsigned, &[bits]) => {
                let (signed, width) = (op == Op::ToSigned, self.width(bits));
                let defined = self.definition(term).map_or(Interval::ALL, |same| range_of(self, same));
                // The two readings agree below the sign bit.
                let other = self.integer(bits, !signed);
                let other = range_of(self, other).meet(Interval::of_width(width, !signed));
                let below_sign = Interval::new(0, Interval::of_width(width, true).high);
                if other.is_bounded() && below_sign.contains(other) { defined.meet(other) } else { defined }
            }
            _ => Interval::ALL,
        }
    }

    fn range_of_choice(&mut self, [condition, yes, no]: [Term; 3], range_of: RangeOf) -> Interval {
        let (formula, sense) = self.literal(condition);
        if let Some(truth) = self.truth_from_ranges(formula, range_of) {
            return range_of(self, if truth == sense { yes } else { no });
        }
        let (if_yes, if_no) = (range_of(self, yes), range_of(self, no));
        let Some([a, b]) = self.matches(condition, Op::Le) else { return if_yes.hull(if_no) };
        // In each arm one side is the lesser. So a minimum or a maximum is bounded by both operands.
        let mut bound = |arm: Term, lesser: Term, greater: Term| match arm {
            _ if arm == lesser => Interval::new(i128::MIN, range_of(self, greater).high),
            _ if arm == greater => Interval::new(range_of(self, lesser).low, i128::MAX),
            _ => Interval::ALL,
        };
        if_yes.meet(bound(yes, a, b)).hull(if_no.meet(bound(no, b, a)))
    }

    /// The range of all the elements of a table.
    fn range_of_elements(&mut self, mut array: Term, range_of: RangeOf) -> Interval {
        let mut range = Interval { low: i128::MAX, high: i128::MIN };
        while let Some([under, _, element]) =
            self.matches(array, Op::Store).filter(|store| self.is_const(store[2]))
        {
            (range, array) = (range.hull(self.evident_range(element)), under);
        }
        match self.matches(array, Op::Filled) {
            Some([element]) => range.hull(range_of(self, element)),
            None => range.hull(self.declared_range(array).unwrap_or(Interval::ALL)),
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
