//! The state of one function's two executions.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::declarations::Declarations;
use super::memory::{Access, Extent};
use crate::abi::{Convention, Layouts};
use crate::ir::graph::sysi::Function;
use crate::ir::graph::{self, Cfg, Label};
use crate::ir::{Diagnostic, Name, Region, Type};
use crate::smt::{Path, Sort, Term, Variables};
use crate::symbolic::{self, Judge, Judged};

/// A value of the source: a word for a scalar, two for a buffer or cells, and for a struct or an
/// array a memory that holds it at address 0.
pub type Value = SmallVec<[Term; 2]>;

/// Why control does not come out of a form.
pub enum Exit {
    Left,
    Failed(Box<Diagnostic>),
}

pub type Flow<T = Value> = Result<T, Exit>;

impl From<Box<Diagnostic>> for Exit {
    fn from(error: Box<Diagnostic>) -> Exit {
        Exit::Failed(error)
    }
}

/// The value of a form if control comes out of it.
pub fn ended<T>(flow: Flow<T>) -> Judged<Option<T>> {
    match flow {
        Ok(value) => Ok(Some(value)),
        Err(Exit::Left) => Ok(None),
        Err(Exit::Failed(error)) => Err(error),
    }
}

/// Where the module's side is.
#[derive(Clone)]
pub enum Cursor {
    Inside(Label, usize),
    /// About to enter a block, having come by this many of its edges.
    Before {
        label: Label,
        args: Vec<Term>,
        arrivals: usize,
    },
}

#[derive(Clone, Copy)]
pub enum Side {
    Source,
    Module,
}

#[derive(Clone)]
pub struct State {
    pub path: Path,
    /// The source's variables that are not in memory.
    pub variables: Variables<Value>,
    /// For each side, the contents of each region. One without any is unwritten.
    pub memories: [Variables<Term>; 2],
    pub cursor: Cursor,
    pub stretch: Stretch,
}

/// What the source has done since the module's side last caught up.
#[derive(Clone, Default)]
pub struct Stretch {
    /// Its accesses, each with its alignment. They lie within live objects, so the module may make them too.
    pub accesses: FxHashMap<Access, u32>,
    pub reads: FxHashSet<Term>,
    /// The words whose range it has assumed.
    pub ranges: FxHashSet<(Term, i64, i64)>,
}

#[derive(Clone, Copy)]
pub struct Variable {
    pub ty: Type,
    /// It lives in a region: that of its own name, or of the result.
    pub in_memory: bool,
}

/// The ways out of a loop's body that have been met so far.
pub struct OpenLoop {
    pub breaks: Vec<State>,
    pub continues: Vec<State>,
    /// How many `atomic`s lie around it.
    pub atomics: usize,
}

pub struct Checker<'c, 'a> {
    pub declarations: &'c Declarations<'a>,
    pub layouts: &'c Layouts,
    pub function: &'c Function,
    pub convention: Convention,
    pub cfg: Cfg,
    pub judge: Judge<'c>,
    pub state: State,
    pub variables: IndexMap<Name, Variable, FxBuildHasher>,
    pub scope: Vec<Name>,
    /// The latest variable that lives in the region of the result.
    pub in_result: Option<Name>,
    pub loops: Vec<OpenLoop>,
    /// What each open `atomic` restores.
    pub atomics: Vec<Term>,
    /// The module's values. Each block is entered at most once, so one table serves every path.
    pub words: Vec<Term>,
    pub entered: Vec<bool>,
    pub regions: IndexMap<Region, Extent, FxBuildHasher>,
    pub data: FxHashMap<Name, Term>,
    /// What each `shared` parameter points at, within the shared memory.
    pub shared_parameters: FxHashMap<Name, Term>,
    /// Stands for the bytes that nothing has written, in every object. It is one memory only so
    /// that copies compare equal; no load of the module may see it.
    pub unwritten: Term,
    pub unwritten_byte: Term,
    /// The scalars that the source has had in memory, which are therefore not unwritten.
    pub written: FxHashSet<Term>,
}

impl Checker<'_, '_> {
    pub fn word(&self, value: graph::Value) -> Term {
        self.words[value.index()]
    }

    pub fn constant(&mut self, value: i64) -> Term {
        self.judge.terms.word(value as u64)
    }

    pub fn data_address(&mut self, symbol: Name) -> Term {
        *self.data.entry(symbol).or_insert_with(|| self.judge.terms.fresh(Sort::WORD))
    }

    pub fn assume(&mut self, fact: Term) {
        self.state.path = self.judge.facts.assume(self.state.path, fact);
    }

    pub fn assume_range(&mut self, word: Term, (lo, hi): (i64, i64)) {
        if (lo, hi) != (i64::MIN, i64::MAX) && self.state.stretch.ranges.insert((word, lo, hi)) {
            let fact = symbolic::in_range(&mut self.judge.terms, word, lo, hi);
            self.assume(fact);
        }
    }

    pub fn same(&mut self, source: Term, module: Term, what: impl FnOnce() -> String) -> Judged {
        self.judge.same(self.state.path, [source, module], what)
    }

    /// An unknown word of a scalar type, or the unknown address or length of a buffer.
    pub fn unknown(&mut self, ty: Type, is_length: bool) -> Term {
        let terms = &mut self.judge.terms;
        if ty == Type::Bool {
            let truth = terms.fresh(Sort::Bool);
            return terms.flag(truth, 64);
        }
        let word = symbolic::fresh(terms, self.layouts.width(if is_length { Type::I64 } else { ty }));
        if is_length {
            self.assume_range(word, (0, self.layouts.target.max_length()));
        }
        word
    }

    /// Lets a counterexample show a scalar, or the length of a buffer.
    pub fn show(&mut self, name: Name, value: &[Term]) {
        self.judge.inputs.extend(match *value {
            [word] => Some((name.written().to_owned(), word)),
            [_, length] => Some((format!("(len {})", name.written()), length)),
            _ => None,
        });
    }
}
