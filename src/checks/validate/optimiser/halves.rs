//! Words that are worked on in halves. Each rule here is an instance of a definition that the tests
//! prove, for words within bounds that the comparison has established.

use super::compare::{Comparison, State};
use crate::ir::graph::sysi::Op;
use crate::ir::halves::{Operand, in_halves};
use crate::ir::{Bounds, Width};
use crate::smt::Term;
use crate::symbolic::{self, Words};

impl Comparison<'_, '_> {
    /// Whether `found` is the old operation, which gave `result`, as its definition in halves builds it.
    pub fn is_in_halves(
        &mut self,
        state: &State,
        old: (&Op, &[Term]),
        result: Term,
        bounds: [Bounds; 3],
        found: Term,
    ) -> bool {
        let (Op::Binary(node), &[a, b]) = old else { return false };
        if ![a, b, result]
            .into_iter()
            .zip(bounds)
            .all(|(word, claimed)| claimed.contains(self.bounds(state, word)))
        {
            return false;
        }
        let operands = [Operand { word: a, bounds: bounds[0] }, Operand { word: b, bounds: bounds[1] }];
        let (op, lhs, rhs) = in_halves(&mut Words(&mut self.judge.terms), node.op, operands, bounds[2]);
        symbolic::binary(&mut self.judge.terms, op, lhs, rhs) == found
    }

    /// Whether `found` is an extension of the low half of `word` that gives the word back.
    pub fn is_widened(&mut self, state: &State, word: Term, found: Term) -> bool {
        let bounds = self.bounds(state, word);
        [Width::I32, Width::U32].into_iter().any(|width| {
            Bounds::from(width.range()).contains(bounds)
                && symbolic::extend(&mut self.judge.terms, width, word) == found
        })
    }
}
