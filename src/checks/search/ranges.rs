//! Finds the range of a term by looking into its parts, and proves it as it goes.

use rustc_hash::FxHashMap;
use smallvec::smallvec;
use sysi_terms::{Interval, Op, Premises, Proof, Step, Term, Terms};

use crate::index::key;

/// How far into a term a range is looked for.
const DEEPEST: u32 = 32;
/// How far a better range is looked for, for a term that has one.
const PAST_KNOWN: u32 = 8;

#[derive(Clone)]
pub struct Range {
    pub interval: Interval,
    /// An evident range needs none.
    pub proof: Option<Proof>,
}

impl Range {
    pub fn proof_for(&self, term: Term) -> Proof {
        Step::Meet(term, self.proof.iter().cloned().collect()).into()
    }
}

/// What is known of some terms, and the ranges that follow for others.
#[derive(Default)]
pub struct Ranges {
    known: FxHashMap<Term, (Interval, Proof)>,
    found: FxHashMap<Term, Range>,
}

impl Ranges {
    /// Records the range of an integer term, and gives what was recorded before.
    pub fn narrow(&mut self, term: Term, interval: Interval, proof: Proof) -> Option<(Interval, Proof)> {
        let before = self.known.get(&term).cloned();
        let both = match &before {
            Some((earlier, why)) if !earlier.contains(interval) => {
                (earlier.meet(interval), Step::Meet(term, smallvec![why.clone(), proof]).into())
            }
            _ => (interval, proof),
        };
        self.restore(term, Some(both));
        before
    }

    pub fn restore(&mut self, term: Term, range: Option<(Interval, Proof)>) {
        match range {
            Some(range) => self.known.insert(term, range),
            None => self.known.remove(&term),
        };
        self.forget();
    }

    /// Drops what was worked out, so that the next answers look to their full depth.
    pub fn forget(&mut self) {
        if self.found.capacity() > 1024 { self.found = FxHashMap::default() } else { self.found.clear() }
    }

    fn recorded(&self, terms: &Terms, term: Term) -> Range {
        let (evident, known) = (terms.evident_range(term), self.known.get(&term));
        Range {
            interval: known.map_or(evident, |it| it.0.meet(evident)),
            proof: known.map(|it| it.1.clone()),
        }
    }

    pub fn of(&mut self, terms: &mut Terms, term: Term) -> Range {
        self.within(terms, term, DEEPEST)
    }

    /// Whether ranges alone settle a comparison.
    pub fn truth(&mut self, terms: &mut Terms, formula: Term) -> Option<(bool, Proof)> {
        let mut premises = Premises::new();
        let truth = terms.truth_from_ranges(formula, &mut |terms, side| {
            let range = self.of(terms, side);
            premises.extend(range.proof);
            range.interval
        })?;
        Some((truth, Step::Infer((formula, truth), premises).into()))
    }

    fn within(&mut self, terms: &mut Terms, term: Term, depth: u32) -> Range {
        if terms.is_const(term) {
            return Range { interval: terms.evident_range(term), proof: None };
        }
        if let Some(range) = self.found.get(&term) {
            return range.clone();
        }
        let mut range = self.recorded(terms, term);
        let is_bounded = self.known.get(&term).is_some_and(|known| known.0.is_bounded());
        if depth > if is_bounded { DEEPEST - PAST_KNOWN } else { 0 } {
            let mut premises = Premises::new();
            let converts = matches!(terms.op(term), Op::ToSigned | Op::ToUnsigned);
            let inside = terms.range_from_parts(term, &mut |terms, part| {
                // Looking into the other reading of the same bits would lead back here.
                let is_other_reading = converts && key(terms, part) == key(terms, term);
                let range = if is_other_reading {
                    self.recorded(terms, part)
                } else {
                    self.within(terms, part, depth - 1)
                };
                premises.extend(range.proof);
                range.interval
            });
            if !inside.contains(range.interval) {
                premises.extend(range.proof);
                range = Range {
                    interval: range.interval.meet(inside),
                    proof: Some(Step::Parts(term, premises).into()),
                };
            }
        }
        self.found.insert(term, range.clone());
        range
    }
}
