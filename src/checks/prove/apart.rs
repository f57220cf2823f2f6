//! The obligation that the arguments of a call do not overlap.
//!
//! Claim: two places of one variable that a call is lent must be apart, unless both are only read, or both are
//! `shared`, and so never open together.

use sysi_ir::tree::checked::ArgLend;
use sysi_ir::{Code, Mode, Span};

use super::failure::{Claim, Reason};
use super::places::{Location, Step};
use super::state::Prover;
use sysi_smt::Term;

/// One level of a place.
enum Part {
    Field(usize),
    /// The elements from one index up to another.
    Elements(Term, Term),
}

impl Prover<'_, '_> {
    /// A slice and the element or slice that is then taken of it are one level.
    fn parts(&mut self, location: &Location) -> Vec<Part> {
        let (mut parts, mut in_slice) = (Vec::new(), false);
        for &step in &location.steps {
            let (lo, hi) = match step {
                Step::Field(at, _) => {
                    parts.push(Part::Field(at));
                    continue;
                }
                Step::Element { index: (_, index), .. } => {
                    let one = self.terms.int(1);
                    (index, self.terms.add(index, one))
                }
                Step::Slice { ends: [(_, lo), (_, hi)], .. } => (lo, hi),
            };
            let start = match parts.pop_if(|_| in_slice) {
                Some(Part::Elements(start, _)) => start,
                Some(Part::Field(_)) | None => self.terms.int(0),
            };
            parts.push(Part::Elements(self.terms.add(start, lo), self.terms.add(start, hi)));
            in_slice = matches!(step, Step::Slice { .. });
        }
        parts
    }

    fn are_apart(&mut self, a: &Location, b: &Location) -> Term {
        let mut reasons = Vec::new();
        for both in self.parts(a).into_iter().zip(self.parts(b)) {
            match both {
                (Part::Elements(lo, hi), Part::Elements(other_lo, other_hi)) => reasons.extend(
                    [(hi, other_lo), (other_hi, lo), (hi, lo), (other_hi, other_lo)]
                        .map(|(x, y)| self.terms.le(x, y)),
                ),
                (Part::Field(at), Part::Field(other)) if at == other => {}
                (Part::Field(_) | Part::Elements(..), _) => return Term::TRUE,
            }
        }
        self.terms.any(reasons)
    }

    pub fn keep_apart(&mut self, call: Span, lent: &[(usize, &ArgLend, Location)]) {
        for (at, (_, arg, place)) in lent.iter().enumerate() {
            for (_, other, its) in &lent[..at] {
                let are_shared = [arg.mode, other.mode] == [Mode::Shared; 2];
                if place.slot().is_some_and(|slot| its.slot() == Some(slot))
                    && [arg.mode, other.mode] != [Mode::Ref; 2]
                    && !are_shared
                {
                    let apart = self.are_apart(place, its);
                    self.oblige(apart, || {
                        Claim::new(Code::Alias, call, Reason::Apart([other.span, arg.span]), &[])
                    });
                }
            }
        }
    }
}
