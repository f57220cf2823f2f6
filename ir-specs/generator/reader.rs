//! Reads a spec's s-expressions, keeping lines for errors and `;;` comments for documentation.

use sysi_sexp::{Flaw, Kind};

const DEEPEST: usize = 32;

#[derive(Clone, Debug, Default)]
pub struct Node {
    /// `FILE:LINE`.
    pub place: String,
    pub doc: String,
    pub atom: Option<String>,
    pub items: Vec<Node>,
}

pub type Result<T> = std::result::Result<T, String>;

impl Node {
    pub fn error<T>(&self, message: impl std::fmt::Display) -> Result<T> {
        Err(format!("{}: {message}", self.place))
    }

    pub fn name(&self) -> Result<&str> {
        self.atom.as_deref().map_or_else(|| self.error("expected a name"), Ok)
    }

    /// The name that a list starts with, and the rest of the list.
    pub fn split(&self) -> Result<(&str, &[Node])> {
        match self.items.split_first() {
            Some((head, rest)) => Ok((head.name()?, rest)),
            None => self.error("expected a list that starts with a name"),
        }
    }
}

pub fn read(path: &str, text: &str) -> Result<Vec<Node>> {
    let place = |at: usize| format!("{path}:{}", text[..at].matches('\n').count() + 1);
    let (forms, flaws) = sysi_sexp::read(text, DEEPEST);
    let (at, what) = match flaws.first() {
        None => return Ok(nodes(&forms, text, &place)),
        Some(&Flaw::ClosesNothing(at)) => (at, "closes nothing"),
        Some(&Flaw::Mismatched { close, .. }) => (close, "does not match the one that it closes"),
        Some(&Flaw::Unclosed(at)) => (at, "is never closed"),
        Some(&Flaw::TooDeep(at)) => (at, "is nested too deeply"),
    };
    Err(format!("{}: this bracket {what}", place(at)))
}

fn nodes(forms: &[sysi_sexp::Node], text: &str, place: &dyn Fn(usize) -> String) -> Vec<Node> {
    let (mut found, mut doc) = (Vec::new(), String::new());
    for form in forms {
        let written = &text[form.range.clone()];
        if form.kind != Kind::Comment {
            let (atom, items) =
                ((form.kind != Kind::List).then(|| written.into()), nodes(&form.items, text, place));
            found.push(Node { place: place(form.range.start), doc: std::mem::take(&mut doc), atom, items });
        } else if let Some(sentence) = written.strip_prefix(";;") {
            doc = doc + sentence.strip_prefix(' ').unwrap_or(sentence) + "\n";
        }
    }
    found
}
