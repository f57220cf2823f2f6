//! Writes an inferred invariant as a specification.

use super::*;

impl Prover<'_, '_> {
    fn quantity_text(&mut self, variables: &smt::Variables<Value>, quantity: &Quantity) -> String {
        let (Root::Variable(name) | Root::Global(name)) = quantity.root;
        // The bounds of a `for` are kept in variables that are named after its index.
        let root = match name.as_str().rsplit_once('#') {
            Some((_, bound @ ("start" | "end"))) => format!("{}@{bound}", name.written()),
            _ => name.written().to_owned(),
        };
        let text = quantity.fields.iter().fold(root, |text, field| format!("{text}.{field}"));
        match self.part(variables, quantity) {
            Some(Value::Buffer(..)) => format!("(len {text})"),
            Some(Value::Leaf(term)) if self.terms.sort(*term) != Sort::Int => format!("(as int {text})"),
            _ => text,
        }
    }

    pub(super) fn guess_text(&mut self, head: &Head, guess: &Guess) -> String {
        let plus = |text: String, other: String| match (text.as_str(), other.as_str()) {
            (_, "0") => text,
            ("0", _) => other,
            _ => format!("(+ {text} {other})"),
        };
        let before = |prover: &mut Self, quantity: &Quantity| {
            let constant = prover
                .measure(&head.entry.variables, quantity)
                .and_then(|value| prover.terms.as_small_int(value));
            constant.map_or_else(
                || format!("{}@entry", prover.quantity_text(&head.variables, quantity)),
                |value| value.to_string(),
            )
        };
        let base = match &guess.bound {
            Bound::Constant => "0".to_owned(),
            Bound::Entry => before(self, &guess.subject),
            Bound::Other(other) => self.quantity_text(&head.variables, other),
            Bound::PerTurn(counter, rate) => {
                let (first, present) = (before(self, counter), self.quantity_text(&head.variables, counter));
                let turns = if first == "0" { present } else { format!("(- {present} {first})") };
                plus(
                    before(self, &guess.subject),
                    if *rate == 1 { turns } else { format!("(* {rate} {turns})") },
                )
            }
        };
        let (subject, bound) = (
            self.quantity_text(&head.variables, &guess.subject),
            plus(base, guess.offsets[guess.offsets.len() - 1].to_string()),
        );
        if guess.is_upper { format!("(<= {subject} {bound})") } else { format!("(<= {bound} {subject})") }
    }
}
