//! The operations of specifications that have no particular value for some operands.
//!
//! Claim: nothing false is concluded of such a value. An element out of range is an uninterpreted function of the array
//! and the index. Reading the array itself is one such function, so whichever of the two stands for a use, the facts
//! stay consistent.

use super::operators::OUT_OF_RANGE;
use super::state::Prover;
use super::value::Value;
use sysi_ir::Span;
use sysi_smt::{Op, Term};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Undefined {
    Index,
    Slice,
    Divisor,
    Exponent,
    /// Of a transparent function.
    Call,
}

/// A use of such an operation, for the message of a goal that fails.
#[derive(Clone)]
pub struct Hazard {
    pub span: Span,
    pub what: Undefined,
    /// That its operands are good, wherever it is evaluated.
    pub safe: Term,
}

impl Prover<'_, '_> {
    pub fn note_hazard(&mut self, span: Span, what: Undefined, defined: Term) {
        if self.unfolder.hazards.is_some() && defined != Term::TRUE {
            let safe = self.wherever_evaluated(defined);
            self.unfolder.hazards.get_or_insert_default().push(Hazard { span, what, safe });
        }
    }

    pub fn slice_of(&mut self, row: &Value, start: Term, length: Term) -> Value {
        let slice = row.slice(self.terms, start, length);
        if slice.elements() == row.elements() && length != row.length(self.terms) {
            self.unfolder.prefixes.insert(slice.clone());
        }
        slice
    }

    pub fn spec_element(&mut self, span: Span, row: &Value, index: Term) -> Value {
        let (zero, length) = (self.terms.int(0), row.length(self.terms));
        let ends = [self.terms.le(zero, index), self.terms.lt(index, length)];
        let inside = self.terms.all(ends);
        self.note_hazard(span, Undefined::Index, inside);
        let is_unknown = !self.unfolder.prefixes.contains(row)
            && row.elements().leaves().into_iter().all(|array| self.is_unknown_outside(array));
        if is_unknown || self.holds_where_evaluated(inside) {
            return row.element(self.terms, index);
        }
        row.elements().map(&mut |array| {
            let element = self.terms.select(array, index);
            let unknown = self.terms.apply(OUT_OF_RANGE, &[array, index], self.terms.sort(element));
            self.terms.ite(inside, element, unknown)
        })
    }

    /// Whether nothing is known of an array's term past its ends. A slice is known there, and so is
    /// an array that started out filled.
    #[expect(
        clippy::wildcard_enum_match_arm,
        reason = "a few cases are special, and the default holds for any other"
    )]
    fn is_unknown_outside(&mut self, array: Term) -> bool {
        let mut pending = vec![array];
        while let Some(&term) = pending.last() {
            let parts = match self.terms.op(term) {
                Op::Store | Op::Spliced | Op::Select => &self.terms.args(term)[..1],
                Op::Ite => &self.terms.args(term)[1..],
                _ => &[],
            };
            let known = &mut self.unfolder.unknown_outside;
            match parts.iter().find(|part| !known.contains_key(part)) {
                Some(&part) => pending.push(part),
                None => {
                    let shows = matches!(self.terms.op(term), Op::Filled | Op::Shifted);
                    known.insert(term, !shows && parts.iter().all(|part| known[part]));
                    pending.pop();
                }
            }
        }
        self.unfolder.unknown_outside[&array]
    }
}
