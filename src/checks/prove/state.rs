//! The state of one symbolic execution: variables, the path, joins and obligations.
//!
//! Claim: every real run that reaches a point gives values to the unknowns under which the path there holds and the
//! variables are the run's own. A term may be simplified by the facts of its path, so a fact is never kept anywhere but
//! on a path: `assume` is the only way to state one.

use std::rc::Rc;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::drafts::Draft;
use super::failure::{Claim, Suspect};
use super::functions::Functions;
use super::guesser::Guesser;
use super::index::{Contract, Index};
use super::loops::OpenLoop;
use super::partial::Hazard;
use super::shared::Opened;
use super::specs::Unfolder;
use super::value::{Change, Value};
use sysi_ir::{Code, Diagnostic, Name, Span, Type};
use sysi_smt::{Facts, Path, Session, Term, Terms, Variables};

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
#[derive(Clone)]
pub struct Open {
    /// Which of the execution's obligations it is. Every execution of a body numbers them alike.
    pub number: usize,
    pub claim: Claim,
    pub path: Path,
    pub goal: Term,
    /// The variables that the innermost loop writes, as they were at its head.
    pub turn: Rc<[(Name, Type, Value)]>,
    /// The operations in the goal that have no particular value for some operands.
    pub hazards: Vec<Hazard>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Assumed {
    Assume,
    Requires,
    /// An extern's `ensures`, for any arguments.
    Contract,
    /// This extern's `ensures`, for the arguments of one call.
    Call(Name),
}

/// Something that is assumed without proof, and the paths before and after it.
pub struct Assumption {
    pub span: Span,
    pub what: Assumed,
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
    pub atomics: Vec<Opened>,
    pub unfolder: Unfolder,
    pub functions: Functions,
    /// While the body of a transparent callee is run: how each of its paths has ended.
    pub returns: Option<Vec<(State, Value)>>,
    pub drafts: &'r [&'r Draft<'a>],
    pub guesser: Option<&'r mut (dyn Guesser + 'static)>,
    /// This execution only tries guesses out. It raises no obligation, and proves nothing.
    pub is_rehearsal: bool,
    pub trace: Trace,
}

/// What an execution leaves behind.
#[derive(Default)]
pub struct Trace {
    pub obligations: usize,
    pub open: Vec<Open>,
    /// What is left for the solver of the proof that the proposed invariants hold.
    pub unconfirmed: Vec<(Path, Term)>,
    pub assumptions: Vec<Assumption>,
    pub errors: Vec<Diagnostic>,
    pub inputs: Vec<(Name, Type, Value)>,
    /// What made each unknown that is not an input.
    pub origins: FxHashMap<Term, Suspect>,
    /// Where each quantifier and product was written.
    pub hard: FxHashMap<Term, Span>,
    pub loops: usize,
    /// The loops that were executed.
    pub entered: Vec<usize>,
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
        let (ty, mut integers, mut changes) = (self.roots[slot], Vec::new(), Vec::new());
        match self.state.variables.get(slot) {
            Some(old) => value.changed_integers(old, self.index, ty, &mut changes),
            None => value.integers(self.index, ty, &mut integers),
        }
        for (term, of_type) in
            integers.into_iter().chain(changes.into_iter().map(|(both, range)| (both[0], range)))
        {
            if self.terms.args(term).len() > 1 {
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

    pub fn assume(&mut self, fact: Term) {
        self.state.path = self.facts.assume(self.state.path, fact);
    }

    /// Records that all since `before` was assumed without proof.
    pub fn note_assumption(&mut self, what: Assumed, span: Span, before: Path) {
        self.trace.assumptions.push(Assumption { span, what, before, after: self.state.path });
    }

    /// Shows `goal` in process or leaves it for the solver. Either way it holds from here on.
    pub fn oblige(&mut self, goal: Term, claim: impl FnOnce() -> Claim) {
        self.trace.obligations += 1;
        if self.is_rehearsal {
            return self.assume(goal);
        }
        let claim = std::cell::LazyCell::new(claim);
        if self.session.engine().settings.recheck {
            self.session.span = claim.span;
        }
        let path = self.revealed_path();
        match self.session.closes(self.terms, self.facts, path, goal) {
            // What it took products to show is too costly to show again.
            Ok(true) if has_product(self.terms, goal, 4) => self.assume(goal),
            Ok(true) => {}
            Ok(false) => {
                let turn = self.loops.last().map(|open| open.turn.clone()).unwrap_or_default();
                self.trace.open.push(Open {
                    number: self.trace.obligations,
                    claim: claim.clone(),
                    path,
                    goal,
                    turn,
                    hazards: Vec::new(),
                });
                self.assume(goal);
            }
            Err(error) => self.trace.errors.push(error),
        }
    }

    /// Notes the place of the quantifier or the products that a term is made of, for a goal that stays undecided.
    pub fn note_hard(&mut self, span: Span, term: Term) {
        for &part in [term].iter().chain(self.terms.args(term)) {
            if matches!(self.terms.op(part), sysi_smt::Op::Product | sysi_smt::Op::Forall) {
                self.trace.hard.entry(part).or_insert(span);
            }
        }
    }

    pub fn limit(&mut self, span: Span, message: String) {
        self.trace.errors.push(Diagnostic::error(Code::Limit, span, message));
    }

    /// Narrows the path by the condition of a branch.
    pub fn take(&mut self, condition: Term) {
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
        let mut changed = Vec::new();
        pairs.iter().for_each(|(_, ty, [a, b])| a.changed_integers(b, self.index, *ty, &mut changed));
        // One side at a time, since moving between the paths costs their distance.
        let [second_ranges, first_ranges] = [1, 0].map(|side| {
            let range = |(both, _): &Change| self.facts.range(self.terms, paths[side], both[side]);
            changed.iter().map(range).collect::<Vec<_>>()
        });
        let (mut path, by_other) = self.facts.join(self.terms, paths[0], paths[1]);
        for (([a, b], of_type), (x, y)) in
            changed.into_iter().zip(first_ranges.into_iter().zip(second_ranges))
        {
            path = self.facts.note(path, self.terms.ite(by_other, a, b), x.hull(y).meet(of_type));
        }
        self.state.path = path;
        let mut result = Value::Unit;
        for (slot, _, [a, b]) in pairs {
            let merged = a.merged(self.terms, by_other, &b);
            match slot {
                Some(slot) => self.state.variables.set(slot, merged),
                None => result = merged,
            }
        }
        result
    }
}

fn has_product(terms: &Terms, term: Term, depth: u32) -> bool {
    let is_within = |&part: &Term| has_product(terms, part, depth - 1);
    terms.op(term) == sysi_smt::Op::Product || depth > 0 && terms.args(term).iter().any(is_within)
}
