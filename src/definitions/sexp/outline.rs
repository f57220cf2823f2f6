//! Text as nested ranges, comments included. Any text has an outline, and may have flaws besides.
//!
//! Claim: if there is no flaw, each list runs from a bracket to its match and has every token between them. One stack
//! holds the open ones.

use std::ops::Range;

use crate::{Token, tokens};

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    List,
    /// A name or a number.
    Atom,
    /// A string or a character.
    Quoted,
    Comment,
}

pub struct Node {
    pub kind: Kind,
    pub range: Range<usize>,
    pub items: Vec<Node>,
}

impl Node {
    /// Its items, without the comments.
    pub fn code(&self) -> Vec<&Node> {
        self.items.iter().filter(|item| item.kind != Kind::Comment).collect()
    }

    pub fn word<'t>(&self, text: &'t str) -> Option<&'t str> {
        (self.kind == Kind::Atom).then(|| &text[self.range.clone()])
    }

    pub fn head<'t>(&self, text: &'t str) -> Option<&'t str> {
        self.items.iter().find(|item| item.kind != Kind::Comment)?.word(text)
    }
}

/// A mistake in the brackets, with the offset of each that has a part in it.
#[derive(Clone, Copy, PartialEq)]
pub enum Flaw {
    ClosesNothing(usize),
    Mismatched {
        open: usize,
        close: usize,
    },
    /// The outermost bracket that is still open at the end.
    Unclosed(usize),
    /// Reading stopped here.
    TooDeep(usize),
}

/// The forms of the text, nested at most `deepest` deep.
pub fn read(text: &str, deepest: usize) -> (Vec<Node>, Vec<Flaw>) {
    nest(text, deepest, false)
}

/// For editors. If the brackets do not balance, one at the start of a line is taken to start a form.
pub fn read_tolerantly(text: &str, deepest: usize) -> Vec<Node> {
    let step =
        |(token, _)| i64::from(matches!(token, Token::Open(_))) - i64::from(matches!(token, Token::Close(_)));
    nest(text, deepest, tokens(text).map(step).sum::<i64>() != 0).0
}

fn nest(text: &str, deepest: usize, follows_margin: bool) -> (Vec<Node>, Vec<Flaw>) {
    let (mut open, mut flaws) =
        (vec![Node { kind: Kind::List, range: 0..text.len(), items: Vec::new() }], Vec::new());
    // Gives the offset of the bracket that it closes.
    let close = |open: &mut Vec<Node>, end: usize| {
        let is_inner = open.len() > 1;
        let list = open.pop_if(|_| is_inner)?;
        let start = list.range.start;
        open.last_mut().expect("the file").items.push(Node { range: start..end, ..list });
        Some(start)
    };
    for (token, range) in tokens(text) {
        let kind = match token {
            Token::Open(_) if open.len() <= deepest => {
                while follows_margin
                    && text[..range.start].ends_with(['\n', '\r'])
                    && close(&mut open, range.start).is_some()
                {}
                open.push(Node { kind: Kind::List, range, items: Vec::new() });
                continue;
            }
            Token::Open(_) => {
                flaws.push(Flaw::TooDeep(range.start));
                break;
            }
            Token::Close(bracket) => {
                match close(&mut open, range.end) {
                    None => flaws.push(Flaw::ClosesNothing(range.start)),
                    Some(at) if text[at..].starts_with('(') != (bracket == ')') => {
                        flaws.push(Flaw::Mismatched { open: at, close: range.start })
                    }
                    Some(_) => {}
                }
                continue;
            }
            Token::Comment => Kind::Comment,
            Token::Text | Token::Character => Kind::Quoted,
            Token::Atom => Kind::Atom,
        };
        open.last_mut().expect("the file").items.push(Node { kind, range, items: Vec::new() });
    }
    flaws.extend(open.get(1).map(|list| Flaw::Unclosed(list.range.start)));
    while close(&mut open, text.len()).is_some() {}
    (open.remove(0).items, flaws)
}
