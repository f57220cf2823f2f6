//! Where a comparison of two forms of a function has got to, and what went wrong there.

use std::fmt::Display;

use rustc_hash::FxHashSet;
use sysi_base::{Code, Diagnostic, Name, Span};
use sysi_terms::{Sort, Term, Terms};

use crate::Model;

/// How many inputs a counterexample shows.
const MOST_SHOWN: usize = 12;

pub struct Story {
    pub code: Code,
    pub function: Name,
    /// What the two sides are called.
    pub sides: [&'static str; 2],
    /// The form that is being compared.
    pub span: Span,
    /// The cut that the comparison set out from, such as `its entry`.
    pub cut: String,
    /// The unknowns that a counterexample gives values to.
    pub inputs: Vec<(String, Term)>,
}

impl Story {
    pub fn new(code: Code, function: Name, sides: [&'static str; 2]) -> Story {
        Story { code, function, sides, span: Span::NONE, cut: "its entry".into(), inputs: Vec::new() }
    }

    pub fn failure(&self, what: impl Display) -> Box<Diagnostic> {
        let message = format!("in `{}`, from {}: {what}", self.function, self.cut);
        Diagnostic::error(self.code, self.span, message).into()
    }

    /// What a model makes of the two sides' terms, if the goal compares two, and of the latest inputs
    /// that the `formulas` mention.
    pub fn counterexample(
        &self,
        terms: &mut Terms,
        mut model: Model,
        pair: Option<[Term; 2]>,
        formulas: &[Term],
    ) -> Vec<String> {
        let both = pair.and_then(|[left, right]| {
            let (left, right) = (value(terms, &mut model, left)?, value(terms, &mut model, right)?);
            Some(format!("{} has {left}, and {} has {right}", self.sides[0], self.sides[1]))
        });
        let mentioned: FxHashSet<_> = terms.reachable(formulas).into_iter().collect();
        let mut shown: Vec<(&str, String)> = Vec::new();
        for (name, term) in self.inputs.iter().rev() {
            let parts = terms.reachable(&[*term]);
            let matters = parts.iter().any(|&part| !terms.is_const(part) && mentioned.contains(&part));
            if matters && shown.len() < MOST_SHOWN && shown.iter().all(|later| later.0 != name) {
                shown.extend(value(terms, &mut model, *term).map(|value| (name.as_str(), value)));
            }
        }
        let shown: Vec<_> = shown.iter().rev().map(|(name, value)| format!("{name} = {value}")).collect();
        let example = (!shown.is_empty()).then(|| format!("for example when {}", shown.join(", ")));
        both.into_iter().chain(example).collect()
    }
}

fn value(terms: &mut Terms, model: &mut Model, term: Term) -> Option<String> {
    match terms.sort(term) {
        Sort::Bool => model.truth(terms, term).map(|truth| truth.to_string()),
        Sort::Bits(_) => model.bits(terms, term).map(|bits| match bits as i64 {
            small @ -65536..=65536 => small.to_string(),
            _ => format!("{bits:#x}"),
        }),
        Sort::Int | Sort::Memory | Sort::Array(..) => None,
    }
}
