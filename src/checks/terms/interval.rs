//! The range of an integer term given the ranges of its parts.
//!
//! Claim: the term lies in the range whenever its parts lie in theirs. Each case is interval arithmetic.

use super::{Interval, Op, Sort, Term, Terms};

/// Gives a range that is known to hold of a term.
type RangeOf<'f> = &'f mut dyn FnMut(&mut Terms, Term) -> Interval;

fn divided(op: Op, a: Interval, b: Interval) -> Interval {
    if b.lo <= 0 || b.hi < b.lo {
        return Interval::ALL;
    }
    let quotient = match a.lo {
        _ if b.lo == b.hi => a.over(b.lo),
        0.. => Interval::new(if b.is_bounded() { a.lo / b.hi } else { 0 }, a.over(b.lo).hi),
        _ => a.hull(Interval::exactly(0)),
    };
    let remainder = Interval::new(0, b.plus(Interval::exactly(-1)).hi);
    match a.lo {
        _ if op == Op::Div => quotient,
        _ if quotient.lo == quotient.hi => remainder.meet(a.plus(quotient.times(b).negated())),
        0.. => remainder.meet(Interval::new(0, a.hi)),
        _ => remainder,
    }
}

impl Terms {
    /// The range that an integer term has by its value, its declaration or its width.
    pub fn evident_range(&self, term: Term) -> Interval {
        match (self.op(term), self.args(term)) {
            (Op::Const(_), _) => self.as_small_int(term).map_or(Interval::ALL, Interval::exactly),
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
        if a.lo > b.hi || is_equation && a.hi < b.lo {
            return Some(false);
        }
        (a.hi <= b.lo && (!is_equation || b.hi <= a.lo)).then_some(true)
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
                factors.iter().fold(Interval::exactly(1), |all, &factor| all.times(of(factor)))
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
                let below_sign = Interval::new(0, Interval::of_width(width, true).hi);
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
            _ if arm == lesser => Interval::new(i128::MIN, range_of(self, greater).hi),
            _ if arm == greater => Interval::new(range_of(self, lesser).lo, i128::MAX),
            _ => Interval::ALL,
        };
        if_yes.meet(bound(yes, a, b)).hull(if_no.meet(bound(no, b, a)))
    }

    /// The range of all the elements of a table.
    fn range_of_elements(&mut self, mut array: Term, range_of: RangeOf) -> Interval {
        let mut range = Interval { lo: i128::MAX, hi: i128::MIN };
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
        let (low, high) = (self.int(range.lo), self.int(range.hi));
        let above = if range.lo == i128::MIN { Term::TRUE } else { self.le(low, term) };
        let below = if range.hi == i128::MAX { Term::TRUE } else { self.le(term, high) };
        self.and(above, below)
    }
}
