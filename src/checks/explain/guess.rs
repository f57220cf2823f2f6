//! Looks for a counterexample among a few likely values, where the solver has found none.

use sysi_terms::{Op, Sort, Term, Terms};

use crate::Model;

const MOST_GUESSES: usize = 32;

/// A model of formulas about words, in which all the unknowns are one of their constants, or next to one.
pub fn guess_model(terms: &mut Terms, assertions: &[Term]) -> Option<Model> {
    let parts = terms.reachable(assertions);
    let unknowns: Vec<_> =
        parts.iter().copied().filter(|&part| matches!(terms.op(part), Op::Symbol(_))).collect();
    if !unknowns.iter().all(|&unknown| matches!(terms.sort(unknown), Sort::Bits(_))) {
        return None;
    }
    let constants = parts.iter().filter_map(|&part| terms.as_bits(part));
    let near = constants.flat_map(|it| [it, it.wrapping_sub(1), it.wrapping_add(1)]);
    let guesses: Vec<_> = near.take(MOST_GUESSES).collect();
    guesses.into_iter().find_map(|guess| {
        let mut model = Model::default();
        for &unknown in &unknowns {
            let value = terms.bits(terms.width(unknown), guess);
            model.set(terms, unknown, value);
        }
        assertions.iter().all(|&it| model.truth(terms, it) == Some(true)).then_some(model)
    })
}
