//! The state of one symbolic execution: variables, the path, joins and obligations.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::failure::{Claim, Suspect};
use super::index::{Contract, Index};
use super::infer::Guesses;
use super::loops::OpenLoop;
use super::places::Location;
use super::specs::Unfolder;
use super::value::Value;
use crate::ir::{Code, Diagnostic, Name, Span, Type};
use crate::smt::{Facts, Path, Session, Term, Terms, Variables};

#[derive(Clone, Default)]
pub struct State {
    pub path: Path,
    pub variables: Variables<Value>,
}

/// What a name in a place or a specification starts from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Root {
    Variable(Name),
    Global(Name),
}

/// An obligation that is left for the solver.
pub struct Open {
    /// Which of the execution's obligations it is. Every execution of a body numbers them alike.
    pub number: usize,
    pub claim: Claim,
    pub path: Path,
    pub goal: Term,
    /// The variables that the innermost loop writes, as they were at its head.
    pub turn: Vec<(Name, Type, Value)>,
}

/// An `assume`, a `requires` or an extern's contract, and the paths before and after it.
pub struct Assumption {
    pub span: Span,
    pub what: &'static str,
    pub before: Path,
    pub after: Path,
}

pub struct Prover<'a, 'r> {
    pub index: &'r Index<'a>,
    pub terms: &'r mut Terms,
    pub facts: &'r mut Facts,
    pub session: &'r mut Session<'a>,
    /// The declaration that is being proved, unless it is a global.
    pub own: Option<Contract<'a>>,
    pub state: State,
    /// The parameters on entry.
    pub entry: Variables<Value>,
    pub roots: IndexMap<Root, Type, FxBuildHasher>,
    pub loops: Vec<OpenLoop<'a>>,
    /// The places that `atomic` has open, each with its struct and how many loops lie around it.
    pub atomics: Vec<(Location, Name, usize)>,
    pub unfolder: Unfolder,
    pub guesses: &'r mut Guesses,
    pub trace: Trace,
}

/// What an execution leaves behind.
#[derive(Default)]
pub struct Trace {
    pub obligations: usize,
    pub open: Vec<Open>,
    pub assumptions: Vec<Assumption>,
    pub errors: Vec<Diagnostic>,
    pub inputs: Vec<(Name, Type, Value)>,
    /// What made each unknown that is not an input.
    pub origins: FxHashMap<Term, Suspect>,
    pub loops: usize,
}

impl<'a> Prover<'a, '_> {
    pub fn declare(&mut self, root: Root, ty: Type, value: Value) {
        let (slot, _) = self.roots.insert_full(root, ty);
        self.assign(slot, value);
    }

    /// A global gets its slot when it is first opened.
    pub fn slot(&mut self, root: Root) -> usize {
        match (self.roots.get_index_of(&root), root) {
            (Some(slot), _) => slot,
            (None, Root::Global(name)) => self.roots.insert_full(root, self.index.data(name).ty).0,
            (None, Root::Variable(name)) => unreachable!("`{name}` is in scope"),
        }
    }

    pub fn variable(&mut self, root: Root) -> Value {
        let slot = self.slot(root);
        self.load(slot)
    }

    /// Nothing is known of a variable that this path has not set.
    pub fn load(&mut self, slot: usize) -> Value {
        let known = self.state.variables.get(slot).cloned();
        known.unwrap_or_else(|| Value::fresh(self.terms, self.index, self.roots[slot], 0))
    }

    /// Also notes the range of a new integer, so that later goals need not look inside it.
    pub fn assign(&mut self, slot: usize, value: Value) {
        let (mut integers, mut before) = (Vec::new(), Vec::new());
        value.integers(self.index, self.roots[slot], &mut integers);
        self.state.variables.get(slot).inspect(|old| old.integers(self.index, self.roots[slot], &mut before));
        for (at, (term, of_type)) in integers.into_iter().enumerate() {
            if self.terms.args(term).len() > 1 && before.get(at).is_none_or(|old| old.0 != term) {
                let range = self.facts.range(self.terms, self.state.path, term).meet(of_type);
                self.state.path = self.facts.note(self.state.path, term, range);
            }
        }
        self.state.variables.set(slot, value);
    }

    pub fn fresh(&mut self, ty: Type, depth: usize, origin: Suspect) -> Value {
        let value = Value::fresh(self.terms, self.index, ty, depth);
        self.trace.origins.extend(value.leaves().into_iter().map(|leaf| (leaf, origin)));
        value
    }

    /// Assumes a fact, after the definitions of the spec functions that were used to state it.
    pub fn assume(&mut self, fact: Term) {
        for definition in std::mem::take(&mut self.unfolder.definitions) {
            self.state.path = self.facts.assume(self.state.path, definition);
        }
        self.state.path = self.facts.assume(self.state.path, fact);
    }

    /// Shows `goal` in process or leaves it for the solver. Either way it holds from here on.
    pub fn oblige(&mut self, goal: Term, claim: impl FnOnce() -> Claim) {
        self.assume(Term::TRUE);
        self.trace.obligations += 1;
        if self.guesses.are_being_tested() {
            return self.assume(goal);
        }
        match self.session.closes(self.terms, self.facts, self.state.path, goal) {
            Ok(true) => {}
            Ok(false) => {
                let turn = self.loops.last().map(|open| open.turn.clone()).unwrap_or_default();
                self.trace.open.push(Open {
                    number: self.trace.obligations,
                    claim: claim(),
                    path: self.state.path,
                    goal,
                    turn,
                });
                self.assume(goal);
            }
            Err(error) => self.trace.errors.push(error),
        }
    }

    pub fn limit(&mut self, span: Span, message: String) {
        self.trace.errors.push(Diagnostic::error(Code::Limit, span, message));
    }

    /// Narrows the path by the condition of a branch.
    pub fn take(&mut self, condition: Term) {
        self.assume(Term::TRUE);
        self.state.path = self.facts.branch(self.state.path, condition);
    }

    /// Runs both arms, and joins those that end. An arm that cannot be taken is run too, so that
    /// the obligations of every execution are numbered alike.
    pub fn fork(
        &mut self,
        condition: Term,
        ty: Type,
        then: impl FnOnce(&mut Self) -> Option<Value>,
        otherwise: impl FnOnce(&mut Self) -> Option<Value>,
    ) -> Option<Value> {
        self.assume(Term::TRUE);
        let start = self.state.clone();
        self.take(condition);
        let yes = then(self);
        let (after_yes, opposite) = (std::mem::replace(&mut self.state, start), self.terms.not(condition));
        self.take(opposite);
        match (yes, otherwise(self)) {
            (Some(yes), Some(no)) if !self.terms.is_const(condition) => {
                Some(self.join(after_yes, ty, [yes, no]))
            }
            (Some(yes), no) if no.is_none() || condition == Term::TRUE => {
                self.state = after_yes;
                Some(yes)
            }
            (_, no) => no,
        }
    }

    /// Merges `other` into the present state, and gives the merged value of the two.
    pub fn join(&mut self, other: State, ty: Type, values: [Value; 2]) -> Value {
        let paths = [other.path, self.state.path];
        let mut pairs = vec![(None, ty, values)];
        for (slot, a, b) in other.variables.differences(&self.state.variables) {
            match a.zip(b) {
                Some((a, b)) => pairs.push((Some(slot), self.roots[slot], [a, b])),
                None => self.state.variables.set(slot, None),
            }
        }
        let integers = |prover: &Self, side: usize| {
            let mut found = Vec::new();
            pairs.iter().for_each(|(_, ty, values)| values[side].integers(prover.index, *ty, &mut found));
            found
        };
        let (firsts, seconds) = (integers(self, 0), integers(self, 1));
        let changed: Vec<_> = firsts.into_iter().zip(seconds).filter(|(a, b)| a.0 != b.0).collect();
        let second_ranges: Vec<_> =
            changed.iter().map(|(_, b)| self.facts.range(self.terms, paths[1], b.0)).collect();
        let first_ranges: Vec<_> =
            changed.iter().map(|(a, _)| self.facts.range(self.terms, paths[0], a.0)).collect();
        let (mut path, by_other) = self.facts.join(self.terms, paths[0], paths[1]);
        for ((a, b), (x, y)) in changed.into_iter().zip(first_ranges.into_iter().zip(second_ranges)) {
            path = self.facts.note(path, self.terms.ite(by_other, a.0, b.0), x.hull(y).meet(a.1));
        }
        self.state.path = path;
        let mut result = Value::Unit;
        for (slot, _, [a, b]) in pairs {
            let merged = a.zip(&b, &mut |a, b| self.terms.ite(by_other, a, b));
            match slot {
                Some(slot) => self.state.variables.set(slot, merged),
                None => result = merged,
            }
        }
        result
    }
}
