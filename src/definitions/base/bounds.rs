//! The least and greatest number that a word can be, and what the operators make of those.
//!
//! Claim: for operands within their bounds, the result is within those that `apply` gives. The optimiser and its check
//! both take this as a definition, so a test holds it to `BinOp::apply`.

use super::BinOp::{self, *};
use super::{Interval, Width};

pub type Bounds = Interval<i64>;

impl From<(i64, i64)> for Bounds {
    fn from((lo, hi): (i64, i64)) -> Bounds {
        Bounds { lo, hi }
    }
}

impl Bounds {
    pub const ANY: Bounds = Bounds { lo: i64::MIN, hi: i64::MAX };

    pub fn point(value: i64) -> Bounds {
        Bounds { lo: value, hi: value }
    }

    pub fn as_point(self) -> Option<i64> {
        (self.lo == self.hi).then_some(self.lo)
    }

    /// Whether its upper half is copies of its sign.
    pub fn is_i32(self) -> bool {
        Bounds::from(Width::I32.range()).contains(self)
    }

    /// Whether its upper half is zero.
    pub fn is_u32(self) -> bool {
        Bounds::from(Width::U32.range()).contains(self)
    }

    pub fn fits_32_bits(self) -> bool {
        self.is_i32() || self.is_u32()
    }

    /// What both allow. If that is nothing the code is never run, and the nearest point will do.
    pub fn within(self, other: Bounds) -> Bounds {
        Bounds { lo: self.lo.clamp(other.lo, other.hi), hi: self.hi.clamp(other.lo, other.hi) }
    }

    /// Leaves out `other`, if that is a point at one end.
    pub fn without(self, other: Bounds) -> Bounds {
        match other.as_point().filter(|_| self.lo < self.hi) {
            Some(point) if point == self.lo => Bounds { lo: point + 1, ..self },
            Some(point) if point == self.hi => Bounds { hi: point - 1, ..self },
            _ => self,
        }
    }

    /// Grows to the next of a few limits, so that a loop's counter settles in a few sweeps.
    pub fn widened(self, other: Bounds) -> Bounds {
        let lower = [0, -1, i32::MIN.into(), i64::MIN + 1].into_iter().find(|&limit| limit <= other.lo);
        let upper =
            [i32::MAX.into(), u32::MAX.into(), i64::MAX - 1].into_iter().find(|&limit| other.hi <= limit);
        Bounds {
            lo: if other.lo < self.lo { lower.unwrap_or(i64::MIN) } else { self.lo },
            hi: if other.hi > self.hi { upper.unwrap_or(i64::MAX) } else { self.hi },
        }
    }

    /// The two operands of a comparison that is known to hold, or not to.
    #[expect(
        clippy::wildcard_enum_match_arm,
        reason = "a few cases are special, and the default holds for any other"
    )]
    pub fn compared(self, op: BinOp, other: Bounds, holds: bool) -> (Bounds, Bounds) {
        let below = |a: Bounds, b: Bounds, gap: i64| match op {
            Ltu | Leu if b.lo < 0 => (a, b),
            _ => {
                let least = if matches!(op, Ltu | Leu) { 0 } else { i64::MIN };
                let a = a.within((least, b.hi.saturating_sub(gap).max(least)).into());
                (a, b.within((a.lo.saturating_add(gap), i64::MAX).into()))
            }
        };
        let gap = i64::from(matches!(op, Lt | Ltu));
        match op {
            Eq | Ne if (op == Eq) == holds => (self.within(other), other.within(self)),
            Eq | Ne => (self.without(other), other.without(self)),
            _ if holds => below(self, other, gap),
            _ => {
                let (other, this) = below(other, self, 1 - gap);
                (this, other)
            }
        }
    }

    pub fn apply(self, op: BinOp, b: Bounds) -> Bounds {
        let a = self;
        let corners = |b: Bounds, op: fn(i64, i64) -> Option<i64>| {
            let found = [(a.lo, b.lo), (a.lo, b.hi), (a.hi, b.lo), (a.hi, b.hi)]
                .map(|(x, y)| op(x, y).map(Bounds::point));
            found.into_iter().map(|corner| corner.unwrap_or(Bounds::ANY)).reduce(Bounds::hull).expect("four")
        };
        let (unsigned, count) = (
            a.lo >= 0 && b.lo >= 0,
            b.as_point().filter(|count| (0..63 + i64::from(op != Shl)).contains(count)),
        );
        let decided = |holds: bool, fails: bool| (i64::from(holds), i64::from(!fails)).into();
        let (apart, equal) = (a.hi < b.lo || b.hi < a.lo, a == b && a.lo == a.hi);
        match (op, count) {
            (Add, _) => corners(b, i64::checked_add),
            (Sub, _) => corners(b, i64::checked_sub),
            (Mul, _) => corners(b, i64::checked_mul),
            (Shl, Some(count)) => corners(Bounds::point(1 << count), i64::checked_mul),
            (Div, _) if b.lo > 0 && b.lo == b.hi => corners(b, i64::checked_div),
            (Divu, _) if a.lo >= 0 && b.lo > 0 && b.lo == b.hi => corners(b, i64::checked_div),
            (Div | Divu, _) if unsigned => (0, a.hi).into(),
            (Div, _) if b.lo >= 0 => a.hull(Bounds::point(0)),
            (Rem | Remu, _) if unsigned && (b.lo == 0 || a.hi < b.hi) => (0, a.hi).into(),
            (Rem, _) if b.lo <= 0 => a.hull(Bounds::point(0)),
            (Rem, _) if b.lo > 0 => (if a.lo >= 0 { 0 } else { 1 - b.hi }, b.hi - 1).into(),
            (Remu, _) if b.lo > 0 => (0, b.hi - 1).into(),
            (And, _) if unsigned => (0, a.hi.min(b.hi)).into(),
            (And, _) if a.lo >= 0 || b.lo >= 0 => (0, if a.lo >= 0 { a.hi } else { b.hi }).into(),
            (Or | Xor, _) if unsigned => {
                (0, (((a.hi | b.hi) as u64 + 1).next_power_of_two() - 1) as i64).into()
            }
            (And | Or | Xor, _) if a.is_i32() && b.is_i32() => Width::I32.range().into(),
            (Sar, Some(count)) => (a.lo >> count, a.hi >> count).into(),
            (Sar, _) => a.hull(Bounds::point(0)),
            (Shr, Some(count)) if a.lo >= 0 => (a.lo >> count, a.hi >> count).into(),
            (Shr, Some(count @ 1..)) => (0, (u64::MAX >> count) as i64).into(),
            (Shr, _) if a.lo >= 0 => (0, a.hi).into(),
            (Shrw, Some(count @ 1..32)) => (0, i64::from(u32::MAX >> count)).into(),
            (Min, _) => (a.lo.min(b.lo), a.hi.min(b.hi)).into(),
            (Max, _) => (a.lo.max(b.lo), a.hi.max(b.hi)).into(),
            (Minu, _) if unsigned => a.apply(Min, b),
            (Maxu, _) if unsigned => a.apply(Max, b),
            (Minu | Maxu, _) => a.hull(b),
            (Eq, _) => decided(equal, apart),
            (Ne, _) => decided(apart, equal),
            (Lt, _) => decided(a.hi < b.lo, b.hi <= a.lo),
            (Le, _) => decided(a.hi <= b.lo, b.hi < a.lo),
            (Ltu, _) if unsigned => a.apply(Lt, b),
            (Leu, _) if unsigned => a.apply(Le, b),
            (Ltu | Leu, _) => (0, 1).into(),
            _ if op.is_narrow() => Width::I32.range().into(),
            _ => Bounds::ANY,
        }
    }
}
