//! The normal form of connectives, and of a read from an array.
//!
//! Claim: the value is kept. A conjunction is a sorted set, since `and` is associative, commutative and idempotent. It
//! is false if it holds something and its negation. A disjunction is a negated conjunction.

use crate::form::{Form, NO_INDICES};
use crate::term::Args;
use crate::{Int, Op, Sort, Term, Terms};

/// A connective with more operands stays whole inside another, so that a chain costs linear time.
pub(super) const WIDEST: usize = 24;
/// How many writes at other indices a read looks past.
const FURTHEST_LOOK: usize = 4096;

impl Terms {
    pub(super) fn conjunction(&mut self, conjuncts: &[Term]) -> Term {
        if conjuncts.contains(&Term::FALSE) {
            return Term::FALSE;
        }
        let mut flat = Args::new();
        for &conjunct in conjuncts.iter().filter(|&&conjunct| conjunct != Term::TRUE) {
            match self.op(conjunct) == Op::And && self.args(conjunct).len() < WIDEST {
                true => flat.extend_from_slice(self.args(conjunct)),
                false => flat.push(conjunct),
            }
        }
        flat.sort_unstable();
        flat.dedup();
        let holds = |term: &Term| flat.binary_search(term).is_ok();
        let contradicts = |&term: &Term| {
            self.matches(term, Op::Not).is_some_and(|[denied]| {
                holds(&denied) || self.op(denied) == Op::And && self.args(denied).iter().all(holds)
            })
        };
        match flat[..] {
            [] => Term::TRUE,
            [only] => only,
            _ if flat.iter().any(contradicts) => Term::FALSE,
            _ => self.intern(Op::And, Sort::Bool, &flat),
        }
    }

    /// What two cases share is taken out, by distribution.
    pub(super) fn disjunction(&mut self, cases: &[Term]) -> Term {
        let mut cases: Args = cases.iter().copied().filter(|&case| case != Term::FALSE).collect();
        let mut shared = Args::new();
        if let [a, b] = cases[..] {
            let (left, right) = (self.conjuncts(a), self.conjuncts(b));
            shared.extend(left.iter().copied().filter(|conjunct| right.binary_search(conjunct).is_ok()));
            if !shared.is_empty() {
                let mut rest = |side: Args| self.all(side.into_iter().filter(|term| !shared.contains(term)));
                cases = Args::from_slice(&[rest(left), rest(right)]);
            }
        }
        shared.push(if cases.is_empty() { Term::FALSE } else { self.define(Form::Or, NO_INDICES, &cases) });
        self.all(shared)
    }

    fn conjuncts(&self, term: Term) -> Args {
        if self.op(term) == Op::And { self.owned_args(term) } else { Args::from_slice(&[term]) }
    }

    /// The array without its latest writes at indices that differ from `index` by a constant.
    pub(super) fn past_other_writes(&self, array: Term, index: Term) -> Term {
        let differs = |other: Term| {
            other != index
                && (self.is_const(other) && self.is_const(index) || {
                    let distance = self.difference::<Int>(other, index);
                    distance.monomials.is_empty() && distance.constant != Int::ZERO
                })
        };
        let under = |&array: &Term| {
            self.matches(array, Op::Store).filter(|&[_, at]| differs(at)).map(|[under, _]| under)
        };
        std::iter::successors(Some(array), under).take(FURTHEST_LOOK).last().unwrap_or(array)
    }
}
