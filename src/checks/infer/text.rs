//! Writes an inferred invariant as a specification.

use sysi_prove::{Kind, Moment, Quantity, Root, View};

use crate::{Bound, Guess};

fn quantity_text(view: &View, quantity: &Quantity) -> String {
    let (Root::Variable(name) | Root::Global(name)) = quantity.root;
    // The bounds of a `for` are kept in variables that are named after its index.
    let root = match name.as_str().rsplit_once('#') {
        Some((_, bound @ ("start" | "end"))) => format!("{}@{bound}", name.written()),
        _ => name.written().to_owned(),
    };
    let text = quantity.fields.iter().fold(root, |text, field| format!("{text}.{field}"));
    match view.kind(quantity) {
        Kind::Length => format!("(len {text})"),
        Kind::Word => format!("(as int {text})"),
        _ => text,
    }
}

pub fn guess_text(view: &mut View, guess: &Guess) -> String {
    let plus = |text: String, other: String| match (text.as_str(), other.as_str()) {
        (_, "0") => text,
        ("0", _) => other,
        _ => format!("(+ {text} {other})"),
    };
    let before = |view: &mut View, quantity: &Quantity| {
        let constant =
            view.measure(quantity, Moment::BeforeTheLoop).and_then(|value| view.terms().as_small_int(value));
        constant.map_or_else(|| format!("{}@entry", quantity_text(view, quantity)), |value| value.to_string())
    };
    let base = match &guess.bound {
        Bound::Constant => "0".to_owned(),
        Bound::Entry => before(view, &guess.subject),
        Bound::Other(other) => quantity_text(view, other),
        Bound::PerTurn(counter, rate) => {
            let (first, present) = (before(view, counter), quantity_text(view, counter));
            let turns = if first == "0" { present } else { format!("(- {present} {first})") };
            plus(before(view, &guess.subject), if *rate == 1 { turns } else { format!("(* {rate} {turns})") })
        }
    };
    let (subject, bound) =
        (quantity_text(view, &guess.subject), plus(base, guess.offsets[guess.offsets.len() - 1].to_string()));
    if guess.is_upper { format!("(<= {subject} {bound})") } else { format!("(<= {bound} {subject})") }
}
