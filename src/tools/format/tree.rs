//! Source as it was written, comments included. It accepts any text, for the sake of editors.

use std::ops::Range;

use crate::ir::limits;
use crate::ir::reader::{Token, tokens};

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

/// If the brackets do not balance, one at the start of a line is taken to start a declaration.
pub fn parse(text: &str) -> Vec<Node> {
    let step =
        |(token, _)| i64::from(matches!(token, Token::Open(_))) - i64::from(matches!(token, Token::Close(_)));
    let is_balanced = tokens(text).map(step).sum::<i64>() == 0;
    let mut open = vec![Node { kind: Kind::List, range: 0..text.len(), items: Vec::new() }];
    let close = |open: &mut Vec<Node>, end: usize| {
        let is_inner = open.len() > 1;
        let Some(list) = open.pop_if(|_| is_inner) else { return false };
        open.last_mut().expect("the file").items.push(Node { range: list.range.start..end, ..list });
        true
    };
    for (token, range) in tokens(text) {
        let kind = match token {
            Token::Open(_) if open.len() <= limits::NESTING => {
                while !is_balanced
                    && text[..range.start].ends_with(['\n', '\r'])
                    && close(&mut open, range.start)
                {}
                open.push(Node { kind: Kind::List, range, items: Vec::new() });
                continue;
            }
            Token::Open(_) => break,
            Token::Close(_) => {
                close(&mut open, range.end);
                continue;
            }
            Token::Comment => Kind::Comment,
            Token::Text | Token::Character => Kind::Quoted,
            Token::Atom => Kind::Atom,
        };
        open.last_mut().expect("the file").items.push(Node { kind, range, items: Vec::new() });
    }
    while close(&mut open, text.len()) {}
    open.remove(0).items
}
