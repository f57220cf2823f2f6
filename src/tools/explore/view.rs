//! One function after one pass: its text, where each part of that came from, and its graph.

use serde_json::{Value, json};

use crate::ir::Span;
use crate::ir::printer::Printer;
use crate::ir::sexp::Sexp;
use crate::passes::machine::encode::Listing;

#[derive(Default, PartialEq, Eq, Hash)]
pub struct View {
    text: String,
    /// The bytes of a form in `text`, and its span.
    marks: Vec<[u32; 4]>,
    blocks: Vec<Block>,
}

#[derive(PartialEq, Eq, Hash)]
struct Block {
    label: String,
    lines: Vec<String>,
    /// A loop head's cut, or a machine block's hint.
    notes: Vec<String>,
    successors: Vec<String>,
    spans: Vec<Span>,
}

impl View {
    /// A function has no form once it is dropped, and two if it has a twin. The graph is the first's.
    pub fn of(forms: &[Sexp]) -> View {
        let mut printer = Printer::default();
        forms.iter().for_each(|form| printer.top_level(form));
        let marks =
            printer.origins.iter().map(|(at, span)| [at.start as u32, at.end as u32, span.start, span.end]);
        let blocks = forms.iter().take(1).flat_map(Sexp::items).filter(|item| item.head() == Some("block"));
        let mut blocks: Vec<_> = blocks.filter_map(block).collect();
        // A block whose last branch is not taken falls into the next.
        let labels: Vec<_> = blocks.iter().skip(1).map(|block| block.label.clone()).collect();
        for (block, next) in blocks.iter_mut().zip(labels) {
            let falls =
                block.lines.last().is_some_and(|end| end.starts_with("(fall") || end.starts_with("(branch"));
            block.successors.extend((falls && !block.successors.contains(&next)).then_some(next));
        }
        View { marks: marks.collect(), text: printer.text, blocks }
    }

    pub fn of_listings(listings: &[Listing], function: Span) -> View {
        let mut view = View::default();
        for listing in listings.iter().filter(|listing| listing.span == function) {
            view.text += &format!("{}:\n", listing.name);
            for line in &listing.lines {
                view.text += &format!("{:6x}  ", line.offset);
                let start = view.text.len() as u32;
                view.text += &line.inst.to_string();
                view.marks.push([start, view.text.len() as u32, line.span.start, line.span.end]);
                view.text.push('\n');
            }
        }
        view
    }

    pub fn json(&self) -> Value {
        let block = |it: &Block| {
            let spans: Vec<_> = it.spans.iter().flat_map(|span| [span.start, span.end]).collect();
            json!({ "label": it.label, "lines": it.lines, "notes": it.notes, "successors": it.successors, "spans": spans })
        };
        json!({ "text": self.text, "marks": self.marks.as_flattened(), "blocks": self.blocks.iter().map(block).collect::<Vec<_>>() })
    }
}

fn block(form: &Sexp) -> Option<Block> {
    let [_, label, parts @ .., end] = form.items() else { return None };
    let (mut lines, mut notes, mut spans) = (Vec::new(), Vec::new(), Vec::new());
    let operands = |part: &'_ Sexp| part.items().get(1..).unwrap_or_default().to_vec();
    for part in parts.iter().flat_map(|part| {
        if matches!(part.head(), Some("body" | "cut")) { operands(part) } else { vec![part.clone()] }
    }) {
        let part = if part.head() == Some("anchor") { operands(&part).pop()? } else { part };
        match part.head() {
            Some("loop") => notes.extend(
                part.items()
                    .iter()
                    .filter(|it| matches!(it.head(), Some("invariants" | "vars" | "hint")))
                    .map(Sexp::to_string),
            ),
            Some("at") => notes.push(part.to_string()),
            _ => {
                lines.push(part.to_string());
                spans.push(part.span);
            }
        }
    }
    lines.push(end.to_string());
    spans.push(end.span);
    let is_label = |word: &&str| word.strip_prefix('b').is_some_and(|number| number.parse::<u32>().is_ok());
    let (mut successors, mut pending) = (indexmap::IndexSet::new(), vec![end]);
    while let Some(part) = pending.pop() {
        successors.extend(part.word().filter(is_label).map(String::from));
        pending.extend(part.items().iter().rev());
    }
    Some(Block {
        label: label.to_string(),
        lines,
        notes,
        successors: successors.into_iter().collect(),
        spans,
    })
}
