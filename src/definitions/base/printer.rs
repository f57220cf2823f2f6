//! Lays s-expressions out in lines.
//!
//! Claim: the text reads back as the same forms. Every item is written, in order, and only the space between them is
//! chosen.

use std::fmt::Write;
use std::ops::Range;

use super::Span;
use super::sexp::{Kind, Sexp};

const WIDTH: usize = 100;
/// Deeper forms are indented no further, so that the text stays linear in size.
const DEEPEST_INDENT: usize = 60;

#[derive(Default)]
pub struct Printer {
    pub text: String,
    /// For each form that has a span, its bytes of `text`; inner forms come first.
    pub origins: Vec<(Range<usize>, Span)>,
}

impl Printer {
    /// Adds a top-level form, and ends its line.
    pub fn top_level(&mut self, form: &Sexp) {
        self.form(form, 0);
        self.text.push('\n');
    }

    fn form(&mut self, form: &Sexp, indent: usize) {
        let start = self.text.len();
        match &form.kind {
            Kind::List { items, .. } => self.list(items, indent, room_after(form, WIDTH - indent).is_some()),
            Kind::Symbol(_) | Kind::Decimal(_) | Kind::Int(_) | Kind::Text(_) => {
                write!(self.text, "{form}").expect("writing to a string")
            }
        }
        if form.span != Span::NONE {
            self.origins.push((start..self.text.len(), form.span));
        }
    }

    /// A list that is too long keeps its leading atoms on the first line.
    fn list(&mut self, items: &[Sexp], indent: usize, on_one_line: bool) {
        let inner = (indent + 2).min(DEEPEST_INDENT);
        let mut room = Some(WIDTH - indent);
        self.text.push('(');
        for (index, item) in items.iter().enumerate() {
            let continues_line = !item.is_list() || (index > 0 && item.head() == Some("params"));
            room = room.filter(|_| continues_line).and_then(|room| room_after(item, room));
            if index > 0 && (on_one_line || room.is_some()) {
                self.text.push(' ');
            } else if index > 0 {
                write!(self.text, "\n{:inner$}", "").expect("writing to a string");
                room = room_after(item, WIDTH - inner).filter(|_| !item.is_list());
            }
            self.form(item, inner);
        }
        self.text.push(')');
    }
}

/// The room that is left on a line after the form, if it fits.
fn room_after(form: &Sexp, room: usize) -> Option<usize> {
    match &form.kind {
        Kind::Symbol(name) | Kind::Decimal(name) => room.checked_sub(name.as_str().len() + 1),
        Kind::Int(value) => room.checked_sub(value.unsigned_abs().max(1).ilog10() as usize + 2),
        Kind::Text(bytes) => room.checked_sub(bytes.as_slice().len() + 3),
        Kind::List { tall: true, .. } => None,
        Kind::List { items, .. } => {
            items.iter().try_fold(room.checked_sub(2)?, |room, item| room_after(item, room))
        }
    }
}
