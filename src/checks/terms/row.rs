//! Linear constraints over the integers.
//!
//! Claim: each function gives a consequence of the rows that it is given, or nothing if a number would grow too large.

use smallvec::{SmallVec, smallvec};

use super::{Int, Interval, Literal, Op, Sort, Term, Terms};

/// `constant + Σ coefficient × atom <= 0`, or `= 0`. The atoms are in order.
#[derive(Clone, Debug)]
pub struct Row {
    pub atoms: SmallVec<[(Term, i128); 3]>,
    pub constant: i128,
    pub exact: bool,
}

/// Every number in a row can be negated, and have 1 added.
fn modest(number: i128) -> Option<i128> {
    (number.unsigned_abs() < 1 << 126).then_some(number)
}

impl Row {
    pub fn gcd(a: u128, b: u128) -> u128 {
        if b == 0 || a == 1 { a } else { Row::gcd(b, a % b) }
    }

    /// What a comparison of integers says. That two differ is no row.
    pub fn of(terms: &Terms, (formula, truth): Literal) -> Option<Row> {
        let exact = terms.op(formula) == Op::Eq && truth;
        let [a, b] = terms.matches(formula, if exact { Op::Eq } else { Op::Le })?;
        let sum = (terms.sort(a) == Sort::Int).then(|| terms.difference::<Int>(a, b))?;
        // `not (s <= 0)` is `1 - s <= 0`.
        let signed = |number: &Int| Some(modest(number.try_into().ok()?)? * if truth { 1 } else { -1 });
        let atoms = sum.monomials.iter().map(|(atom, coefficient)| Some((*atom, signed(coefficient)?)));
        let constant = signed(&sum.constant)? + i128::from(!truth);
        Some(Row { atoms: atoms.collect::<Option<_>>()?, constant, exact }.tightened())
    }

    /// One end of a term's range.
    pub fn bound(term: Term, range: Interval, is_upper: bool) -> Option<Row> {
        let (sign, limit) = if is_upper { (1, range.hi) } else { (-1, range.lo) };
        Some(Row { atoms: smallvec![(term, sign)], constant: -sign * modest(limit)?, exact: false })
    }

    pub fn coefficient(&self, atom: Term) -> i128 {
        self.atoms.iter().find(|(other, _)| *other == atom).map_or(0, |&(_, coefficient)| coefficient)
    }

    pub fn is_absurd(&self) -> bool {
        self.atoms.is_empty() && (self.constant > 0 || self.exact && self.constant != 0)
    }

    /// A sum of multiples of two rows. Only an equation may have a negative factor.
    pub fn combined([(m, a), (n, b)]: [(i128, &Row); 2]) -> Option<Row> {
        if m < 0 && !a.exact || n < 0 && !b.exact {
            return None;
        }
        let mix = |x: i128, y: i128| modest(x.checked_mul(m)?.checked_add(y.checked_mul(n)?)?);
        let mut atoms = SmallVec::new();
        let (mut left, mut right) = (a.atoms.iter().peekable(), b.atoms.iter().peekable());
        while let Some(next) = left.peek().into_iter().chain(right.peek()).map(|pair| pair.0).min() {
            let x = left.next_if(|pair| pair.0 == next).map_or(0, |pair| pair.1);
            let y = right.next_if(|pair| pair.0 == next).map_or(0, |pair| pair.1);
            atoms.extend(Some((next, mix(x, y)?)).filter(|&(_, sum)| sum != 0));
        }
        Some(Row { atoms, constant: mix(a.constant, b.constant)?, exact: a.exact && b.exact }.tightened())
    }

    /// Divides by the common factor, rounding as integers allow.
    fn tightened(mut self) -> Row {
        let common =
            self.atoms.iter().fold(0, |common, pair| Row::gcd(common, pair.1.unsigned_abs())) as i128;
        if common <= 1 {
            return self;
        }
        if self.exact && self.constant % common != 0 {
            return Row { atoms: SmallVec::new(), constant: 1, exact: false };
        }
        self.atoms.iter_mut().for_each(|(_, coefficient)| *coefficient /= common);
        Row { constant: -(-self.constant).div_euclid(common), ..self }
    }

    /// The range that the row leaves for one atom, given those of the others.
    pub fn range_of(&self, atom: Term, mut range_of: impl FnMut(Term) -> Interval) -> Interval {
        let others = self.atoms.iter().filter(|(other, _)| *other != atom);
        let rest = others.fold(Interval::exactly(self.constant), |rest, &(other, factor)| {
            rest.plus(range_of(other).times(Interval::exactly(factor)))
        });
        let multiple =
            Interval { lo: if self.exact { rest.negated().lo } else { i128::MIN }, ..rest.negated() };
        match self.coefficient(atom) {
            0 => Interval::ALL,
            factor @ 1.. => multiple.over(factor),
            factor => multiple.negated().over(-factor),
        }
    }
}
