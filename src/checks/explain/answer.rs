//! Reads the values that the solver gives for a counterexample.

use sysi_terms::{Int, Sort, Term, Terms};

use crate::Model;

/// An answer repeats the terms that were asked about.
const DEEPEST_ANSWER: usize = 4096;

/// Reads `((term value)...)`. A value that is not a constant is left out.
pub fn read_model(terms: &mut Terms, probes: &[Term], reply: &str) -> Option<Model> {
    let (forms, flaws) = sysi_sexp::read(reply, DEEPEST_ANSWER);
    let pairs = &forms.first().filter(|_| flaws.is_empty())?.items;
    let mut model = Model::default();
    for (&probe, pair) in probes.iter().zip(pairs) {
        if let Some(value) = read_value(terms, terms.sort(probe), pair.items.get(1)?, reply) {
            model.set(terms, probe, value);
        }
    }
    (pairs.len() == probes.len()).then_some(model)
}

fn read_value(terms: &mut Terms, sort: Sort, value: &sysi_sexp::Node, reply: &str) -> Option<Term> {
    let text = &reply[value.range.clone()];
    let list: Option<Vec<_>> = value.items.iter().map(|item| item.word(reply)).collect();
    Some(match (sort, list.as_deref()) {
        (Sort::Bool, _) => text.parse::<bool>().ok()?.into(),
        (Sort::Int, Some(["-", digits])) => terms.int(-digits.parse::<Int>().ok()?),
        (Sort::Int, _) => terms.int(text.parse::<Int>().ok()?),
        (Sort::Bits(width), Some(["_", number, _])) => {
            terms.bits(width.into(), number.strip_prefix("bv")?.parse().ok()?)
        }
        (Sort::Bits(width), _) => {
            let radix = if text.starts_with("#x") { 16 } else { 2 };
            terms.bits(width.into(), u128::from_str_radix(text.get(2..)?, radix).ok()?)
        }
        _ => return None,
    })
}
