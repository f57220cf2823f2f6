//! What a step needs in order to be defined.
//!
//! Claim: `After` is defined wherever `Before` is. What `Before` needs is assumed, and what `After` needs
//! is a debt that is proved before the next event or cut. An access is defined if it lies within one that
//! `Before` makes between the same two events, since only an event frees memory. So is an aligned one, each of
//! whose bytes does. It is aligned if the path says so, or if `Before` makes one as aligned a whole number of them away.

use std::collections::BTreeSet;

use sysi_ir::Bounds;
use sysi_ir::relation::Side;
use sysi_smt::{Term, Terms};

use crate::{Judge, Judged, Run, Sides};

#[derive(Clone, Copy)]
pub enum Need {
    Access(Access),
    Fact(Term),
    /// A word, as a signed number, is within these bounds.
    Range(Term, Bounds),
}

/// Bytes at a constant distance from a base, whose start is a multiple of `align`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Access {
    pub base: Term,
    pub offset: i64,
    pub size: u32,
    pub align: u32,
    pub writes: bool,
    /// Which memory it is in, as the semantics number them.
    pub space: usize,
}

impl Access {
    pub fn new(
        terms: &mut Terms,
        space: usize,
        address: Term,
        (size, align): (u32, u32),
        writes: bool,
    ) -> Access {
        let (base, offset) = terms.split_constant(address);
        let offset = sysi_riscv::sign_extend(offset as u64, terms.width(address));
        Access { base, offset, size, align, writes, space }
    }

    /// Whether `inner` would be defined if it started `distance` bytes after this one does.
    fn has_room(&self, inner: &Access, distance: u64) -> bool {
        let is_aligned = inner.align <= self.align && distance.is_multiple_of(inner.align.into());
        let is_inside = self.size.checked_sub(inner.size).is_some_and(|spare| distance <= spare.into());
        is_aligned && is_inside && self.writes >= inner.writes
    }

    pub fn contains(&self, inner: &Access) -> bool {
        self.base == inner.base && self.has_room(inner, inner.offset.wrapping_sub(self.offset) as u64)
    }
}

/// Accesses that are known to be defined.
#[derive(Clone, Default)]
pub struct Accesses(BTreeSet<Access>);

impl Accesses {
    pub fn add(&mut self, access: Access) {
        self.0.insert(access);
    }

    /// Whether one of them shows how the other is aligned.
    fn align(&self, other: &Access) -> bool {
        let from_base = self.0.range(Access { offset: i64::MIN, size: 0, ..*other }..);
        from_base.take_while(|it| it.base == other.base).any(|it| {
            it.align >= other.align
                && (it.offset.wrapping_sub(other.offset) as u64).is_multiple_of(other.align.into())
        })
    }

    pub fn covering(&self, inner: &Access, vouches: impl Fn(&Access) -> bool) -> Option<Access> {
        let nearest_first = self.0.range(..Access { size: u32::MAX, ..*inner }).rev();
        nearest_first
            .take_while(|it| it.base == inner.base)
            .copied()
            .find(|it| it.contains(inner) && vouches(it))
    }
}

impl<State> Run<State> {
    pub fn need(&mut self, judge: &mut Judge, side: Side, need: Need) {
        let fact = match (side, need) {
            (_, Need::Fact(fact)) if fact.is_spelt_like(Term::TRUE) => return,
            (Side::After, _) => return self.debts.push((judge.span, need)),
            (Side::Before, Need::Access(access)) => return self.accesses.add(access),
            (Side::Before, Need::Fact(fact)) => fact,
            (Side::Before, Need::Range(word, bounds)) => judge.in_range(word, bounds),
        };
        self.path = judge.assume(self.path, fact);
    }
}

/// Whether `Before` reaches each byte of one word, which is known to be aligned.
fn is_pieced_together<'e, S: Sides<'e>>(sides: &mut S, run: &Run<S::State>, wanted: &Access) -> bool {
    let is_reached = |byte| {
        let byte = Access { offset: wanted.offset.wrapping_add(byte), size: 1, align: 1, ..*wanted };
        run.accesses.covering(&byte, |made| sides.vouches(made, &byte))
    };
    let is_word = matches!((wanted.size, wanted.align), (2, 2) | (4, 4) | (8, 8));
    S::HAS_TRUE_ADDRESSES && is_word && (0..wanted.size.into()).all(|byte| is_reached(byte).is_some()) && {
        let judge = sides.judge();
        let address = judge.terms.offset(wanted.base, wanted.offset);
        let low_half = judge.terms.extract(address, 0, 32);
        let (low_bits, zero) =
            (judge.terms.shl_by(low_half, 32 - wanted.align.ilog2()), judge.terms.bits(32, 0));
        let is_aligned = judge.terms.eq(low_bits, zero);
        run.accesses.align(wanted) || judge.is_assumed(run.path, is_aligned)
    }
}

/// Whether the need is met by something that has been assumed or noted.
pub(crate) fn is_evident<'e, S: Sides<'e>>(sides: &mut S, run: &Run<S::State>, need: &Need) -> bool {
    let judge = sides.judge();
    let fact = match *need {
        Need::Access(ref wanted) => {
            let lasting = judge.lasting.get(&wanted.space).and_then(|it| it.covering(wanted, |_| true));
            let outer = lasting.or_else(|| run.accesses.covering(wanted, |made| sides.vouches(made, wanted)));
            return outer.is_some_and(|outer| sides.judge().are_identical(outer.base, wanted.base))
                || is_pieced_together(sides, run, wanted);
        }
        Need::Fact(fact) => fact,
        Need::Range(word, bounds) if bounds.contains(run.bounds_of(&judge.terms, word)) => return true,
        Need::Range(word, bounds) => judge.in_range(word, bounds),
    };
    judge.is_assumed(run.path, fact)
}

/// Proves that the need is met.
pub fn require<'e, S: Sides<'e>>(sides: &mut S, run: &Run<S::State>, need: &Need) -> Judged {
    if is_evident(sides, run, need) {
        return Ok(());
    }
    let [before, after] = sides.judge().sides;
    match *need {
        Need::Access(ref wanted) => {
            let is_like = |made: &&Access| made.has_room(wanted, 0) && sides.vouches(made, wanted);
            let (like, judge): (Vec<_>, _) = (run.accesses.0.iter().filter(is_like).collect(), sides.judge());
            let (address, mut cases) = (judge.terms.offset(wanted.base, wanted.offset), Vec::new());
            for made in like {
                let start = judge.terms.offset(made.base, made.offset);
                cases.push(judge.terms.eq(start, address));
            }
            let goal = judge.terms.any(cases);
            judge.require(run.path, goal, || {
                format!("{after} reaches {} bytes that {before} does not", wanted.size)
            })
        }
        Need::Fact(fact) => {
            let otherwise = || format!("{after} can divide by zero, or make a copy that overlaps itself");
            sides.judge().require(run.path, fact, otherwise)
        }
        Need::Range(word, bounds @ Bounds { lo, hi }) => {
            let goal = sides.judge().in_range(word, bounds);
            sides
                .judge()
                .require(run.path, goal, || format!("a value of {after} can leave the range {lo} to {hi}"))
        }
    }
}
