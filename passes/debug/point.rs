//! A place in the source, and what its variables are there.

use std::rc::Rc;

use indexmap::IndexSet;

use crate::word::Word;
use sysi_ir::{Name, Region, Span, Type};

/// Scopes nest in a chain: each variable opens one, and so does each inlined call.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ScopeId(usize);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Scope {
    /// By its symbol, with the span of the call if it has been inlined.
    Function(Name, Option<Span>),
    Variable {
        name: Name,
        ty: Type,
        span: Span,
        is_param: bool,
    },
}

#[derive(Default)]
pub struct Scopes(IndexSet<(Option<ScopeId>, Scope)>);

impl Scopes {
    pub fn open(&mut self, parent: Option<ScopeId>, scope: Scope) -> ScopeId {
        ScopeId(self.0.insert_full((parent, scope)).0)
    }

    pub fn get(&self, id: ScopeId) -> (Option<ScopeId>, Scope) {
        self.0[id.0]
    }

    /// From the innermost outwards.
    pub fn chain(&self, id: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(id), |&inner| self.get(inner).0)
    }
}

/// Some bytes of a variable, which are the low bytes of a word.
#[derive(Clone, Debug, PartialEq)]
pub struct Part {
    pub offset: u32,
    pub bytes: u32,
    pub word: Word,
}

#[derive(Clone)]
pub struct Binding {
    pub variable: ScopeId,
    /// If it has a place in memory.
    pub region: Option<Region>,
    /// Unknown too while the memory there differs from the source's.
    pub address: Word,
    pub size: u32,
    /// In order, and apart.
    pub parts: Vec<Part>,
}

#[derive(Clone)]
pub struct Point {
    pub span: Span,
    pub scope: ScopeId,
    /// The function is still taking its arguments.
    pub is_prologue: bool,
    /// Otherwise it is only on one of the ways to its line, and no place for a breakpoint.
    pub is_statement: bool,
    pub bindings: Rc<[Binding]>,
}

impl Point {
    pub fn edit(&mut self, change: impl FnMut(&mut Binding)) {
        Rc::make_mut(&mut self.bindings).iter_mut().for_each(change);
    }

    pub fn change_words(&mut self, change: impl Fn(&Word) -> Option<Word>) {
        for at in 0..self.bindings.len() {
            if let Some(address) = self.bindings[at].address.changed(&change) {
                Rc::make_mut(&mut self.bindings)[at].address = address;
            }
            for part in 0..self.bindings[at].parts.len() {
                if let Some(word) = self.bindings[at].parts[part].word.changed(&change) {
                    Rc::make_mut(&mut self.bindings)[at].parts[part].word = word;
                }
            }
        }
    }

    /// The region's memory does not say what the source's would.
    pub fn distrust(&mut self, region: Region) {
        self.change_words(|word| {
            matches!(word, Word::Load(_, from, _) if *from == region).then_some(Word::Unknown)
        });
        if self.bindings.iter().any(|it| it.region == Some(region) && it.address != Word::Unknown) {
            self.edit(|it| {
                if it.region == Some(region) {
                    it.address = Word::Unknown;
                }
            });
        }
    }

    /// The same place, with nothing known.
    pub fn blind(&self) -> Point {
        let mut point = self.clone();
        point.edit(|it| (it.address, it.parts) = (Word::Unknown, Vec::new()));
        point
    }
}
