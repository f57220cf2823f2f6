//! The first guesses for a loop: bounds between what it writes and what it mentions.

use sysi_ir::tree::checked::visit::{self, Visit};
use sysi_ir::tree::checked::*;
use sysi_ir::types::MAX_LEN;
use sysi_ir::{Name, Type};
use sysi_prove::{Kind, Moment, Quantity, Root, View, frame_path, writes};

use crate::{Bound, Guess, LoopGuesses, MOST_OTHERS, MOST_SUBJECTS, MOST_THRESHOLDS};

/// The numbers and places that some code mentions.
#[derive(Default)]
struct Mentions {
    numbers: Vec<i128>,
    places: Vec<(Root, Vec<Name>)>,
    /// The structs that it opens.
    opened: Vec<Name>,
}

fn plain_place(place: Place) -> Option<(Root, Vec<Name>)> {
    match place {
        Place::Var(variable) => Some((Root::Variable(variable.name), Vec::new())),
        Place::Global(global) => Some((Root::Global(global.name), Vec::new())),
        Place::Field(field) => {
            plain_place(field.base).map(|(root, fields)| (root, [fields, vec![field.name]].concat()))
        }
        Place::Text(_) | Place::Element(_) | Place::Slice(_) | Place::Temp(_) | Place::Data(_) => None,
    }
}

impl<'a> Visit<'a> for Mentions {
    fn visit_expr(&mut self, expr: Expr<'a>) {
        match expr {
            Expr::Int(literal) => self.numbers.push(literal.value),
            Expr::Var(variable) => self.places.push((Root::Variable(variable.name), Vec::new())),
            Expr::Atomic(atomic) => {
                self.opened.extend(if let Type::Struct(owner) = atomic.owner { Some(owner) } else { None });
                visit::walk_expr(self, expr)
            }
            _ => visit::walk_expr(self, expr),
        }
    }

    fn visit_place(&mut self, place: Place<'a>) {
        if let Place::Element(&PlaceElement { container: Type::Array(_, length), .. }) = place {
            self.numbers.push(length.into());
        }
        self.places.extend(plain_place(place));
        visit::walk_place(self, place);
    }

    fn visit_spec(&mut self, spec: Spec<'a>) {
        match spec {
            Spec::Int(literal) => self.numbers.push(literal.value),
            Spec::Var(variable) => self.places.push((Root::Variable(variable.name), Vec::new())),
            _ => visit::walk_spec(self, spec),
        }
    }
}

/// The quantities at or below a place, to a small number.
fn quantities(view: &mut View, place: Quantity, found: &mut Vec<Quantity>, most: usize) {
    if found.len() >= most || found.contains(&place) {
        return;
    }
    if let Kind::Struct(owner) = view.kind(&place) {
        // What holds of a variant's field says nothing until the variant is known.
        let structure = view.index().structure(owner);
        for member in view
            .index()
            .members(Type::Struct(owner))
            .iter()
            .filter(|_| structure.attributes.variants.is_empty())
        {
            quantities(
                view,
                Quantity { fields: [&place.fields[..], &[member.name]].concat(), ..place },
                found,
                most,
            );
        }
    } else if view.measure(&place, Moment::Now).is_some() {
        found.push(place);
    }
}

pub fn first_guesses<'a>(view: &mut View<'a, '_, '_>, node: &'a Loop<'a>) -> LoopGuesses {
    let counter = node
        .clauses
        .iter()
        .find_map(|clause| if let Clause::Counted(it) = clause { Some(it.index) } else { None });
    let counter = counter.map(|index| Quantity { root: Root::Variable(index), fields: Vec::new() });
    let (mut subjects, mut others, mut mentions) = (Vec::new(), Vec::new(), Mentions::default());
    for (root, steps) in writes(node.clauses).unwrap_or_default().iter().map(|&path| frame_path(path)) {
        if let Some(fields) = steps.into_iter().collect() {
            quantities(view, Quantity { root, fields }, &mut subjects, MOST_SUBJECTS);
        }
    }
    mentions.visit_expr(Expr::Loop(node));
    view.clauses().iter().for_each(|&clause| mentions.visit_clause(clause));
    for owner in std::mem::take(&mut mentions.opened) {
        view.index().structure(owner).clauses.iter().for_each(|&clause| mentions.visit_clause(clause));
    }
    others.extend(counter.clone());
    for (root, fields) in mentions.places {
        quantities(view, Quantity { root, fields }, &mut others, MOST_OTHERS);
    }
    let mut guesses = Vec::new();
    for subject in subjects.into_iter().filter(|subject| Some(subject) != counter.as_ref()) {
        let value = view.measure(&subject, Moment::Now).expect("a quantity");
        let entry = view.range(value);
        let mut thresholds = vec![entry.lo, entry.hi, MAX_LEN.into()];
        for near in [0].iter().chain(&mentions.numbers).flat_map(|&number| [number - 1, number, number + 1]) {
            if thresholds.len() < MOST_THRESHOLDS && !thresholds.contains(&near) {
                thresholds.push(near);
            }
        }
        thresholds.retain(|threshold| threshold.unsigned_abs() < (1 << 63) - 1);
        for (is_upper, sign) in [(false, -1), (true, 1)] {
            let mut guess = |bound, mut offsets: Vec<i128>| {
                offsets.sort_unstable_by_key(|offset| -sign * offset);
                guesses.push(Guess { subject: subject.clone(), is_upper, bound, offsets, step: None });
            };
            let reach = if is_upper { entry.lo } else { entry.hi };
            guess(
                Bound::Constant,
                thresholds
                    .iter()
                    .copied()
                    .filter(|threshold| threshold * sign >= reach.saturating_mul(sign))
                    .collect(),
            );
            guess(Bound::Entry, vec![0]);
            for other in others.iter().filter(|other| **other != subject) {
                guess(Bound::Other(other.clone()), vec![-sign, 0, sign, 2 * sign]);
            }
        }
    }
    LoopGuesses { guesses, counter, shown: None }
}
