//! Intervals of numbers: of integers for the checks' terms, and as [`Bounds`](crate::Bounds) of words.
//!
//! Claim: each operation gives an interval that holds every result for operands within theirs. An end
//! that would overflow moves outward.

/// The numbers from `lo` to `hi`. For integers, the ends of `i128` stand for no bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Interval<N = i128> {
    pub lo: N,
    pub hi: N,
}

impl<N: Copy + Ord> Interval<N> {
    /// What both allow. If that is nothing, `lo` is above `hi`.
    pub fn meet(self, other: Self) -> Self {
        Interval { lo: self.lo.max(other.lo), hi: self.hi.min(other.hi) }
    }

    pub fn hull(self, other: Self) -> Self {
        Interval { lo: self.lo.min(other.lo), hi: self.hi.max(other.hi) }
    }

    pub fn contains(self, inner: Self) -> bool {
        self.lo <= inner.lo && inner.hi <= self.hi
    }
}

fn is_infinite(bound: i128) -> bool {
    bound == i128::MIN || bound == i128::MAX
}

impl Interval {
    pub const ALL: Interval = Interval { lo: i128::MIN, hi: i128::MAX };

    pub fn new(lo: i128, hi: i128) -> Interval {
        // A bound that saturated away from its own infinity is still a bound.
        Interval { lo: lo.min(i128::MAX - 1), hi: hi.max(i128::MIN + 1) }
    }

    pub fn exactly(value: i128) -> Interval {
        Interval::new(value, value)
    }

    /// The numbers of `width` bits.
    pub fn of_width(width: u32, signed: bool) -> Interval {
        let hi = i128::MAX >> 127u32.saturating_sub(width - u32::from(signed));
        Interval { lo: if signed { -hi - 1 } else { 0 }, hi }
    }

    pub fn is_bounded(self) -> bool {
        self.lo != i128::MIN && self.hi != i128::MAX
    }

    pub fn plus(self, other: Interval) -> Interval {
        let add =
            |a: i128, b: i128, none: i128| if a == none || b == none { none } else { a.saturating_add(b) };
        Interval::new(add(self.lo, other.lo, i128::MIN), add(self.hi, other.hi, i128::MAX))
    }

    pub fn times(self, other: Interval) -> Interval {
        let product = |a: i128, b: i128| match a.signum() * b.signum() {
            1 if is_infinite(a) || is_infinite(b) => i128::MAX,
            -1 if is_infinite(a) || is_infinite(b) => i128::MIN,
            _ => a.saturating_mul(b),
        };
        let corners = [self.lo, self.hi].map(|a| [other.lo, other.hi].map(|b| product(a, b)));
        let corners = corners.as_flattened().iter().copied();
        Interval::new(corners.clone().fold(i128::MAX, i128::min), corners.fold(i128::MIN, i128::max))
    }

    /// Euclidean division by a positive number.
    pub fn over(self, divisor: i128) -> Interval {
        let divide = |bound: i128| if is_infinite(bound) { bound } else { bound.div_euclid(divisor) };
        Interval { lo: divide(self.lo), hi: divide(self.hi) }
    }

    pub fn negated(self) -> Interval {
        self.times(Interval::exactly(-1))
    }
}
