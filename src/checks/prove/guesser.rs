//! All that inference can see of a proof, and all that it can say.
//!
//! Claim: a guesser cannot make a wrong proof pass. Nothing in a [`View`] changes the path, a variable or an
//! obligation. What a guesser hands back is a [`Proposal`] or a [`Draft`], which is proved, or text for the user.

use bumpalo::Bump;
use sysi_ir::tree::checked::{Clause, Decl, Loop};
use sysi_ir::{Name, Span};
use sysi_smt::{Effort, Interval, Path, Reach, Sort, Term, Terms, Variables, Verdict};

use super::drafts::Draft;
use super::index::Index;
use super::proposals::{Moment, Proposal, Quantity};
use super::state::Prover;
use super::value::Value;

#[derive(Clone, Copy)]
pub struct Inference<'i> {
    /// Makes a guesser of ranges for one declaration.
    pub guesser: &'i (dyn Fn(Strength) -> Box<dyn Guesser> + Sync),
    pub drafts: &'i (dyn for<'a> Fn(&Index<'a>, Decl<'a>, &'a Bump) -> Vec<Draft<'a>> + Sync),
}

/// How hard each guess is tested. A weaker test is tried first, since it is much quicker.
#[derive(Clone, Copy, PartialEq)]
pub enum Strength {
    NearFacts,
    InProcess,
    WithSolver,
}

/// The invariants that were inferred for one loop, written as specifications.
#[derive(Clone, Debug)]
pub struct Inferred {
    pub span: Span,
    pub invariants: Vec<String>,
}

/// Loops are numbered in the order of execution.
pub trait Guesser {
    /// Whether to execute the body again, only to try guesses out.
    fn wants_rehearsal(&self) -> bool;

    fn end_rehearsal(&mut self);

    /// How far to look for what makes a proposal needless.
    fn reach(&self) -> Reach;

    /// Called before a loop.
    fn propose<'a>(
        &mut self,
        view: &mut View<'a, '_, '_>,
        node: &'a Loop<'a>,
        number: usize,
    ) -> Vec<Proposal>;

    /// Called at its head, with the positions of the proposals that were assumed.
    fn at_head(&mut self, view: &mut View, span: Span, number: usize, taken: &[usize]);

    /// Called at the end of each turn.
    fn after_turn(&mut self, view: &mut View, number: usize);

    fn inferred(&mut self) -> Vec<Inferred>;
}

/// What a quantity is.
pub enum Kind {
    Struct(Name),
    Length,
    Word,
    Other,
}

/// The present state, within or just before a loop.
pub struct View<'a, 'r, 'v> {
    prover: &'v mut Prover<'a, 'r>,
    entry: &'v Variables<Value>,
    head: &'v Variables<Value>,
    now: Variables<Value>,
}

impl<'a, 'r> Prover<'a, 'r> {
    /// Asks the guesser, if there is one. The variables are those before the loop and at its head.
    pub fn consult<T: Default>(
        &mut self,
        [entry, head]: [&Variables<Value>; 2],
        ask: impl FnOnce(&mut dyn Guesser, &mut View<'a, 'r, '_>) -> T,
    ) -> T {
        let Some(guesser) = self.guesser.take() else { return T::default() };
        let answer = ask(guesser, &mut View { now: self.state.variables.clone(), prover: self, entry, head });
        self.guesser = Some(guesser);
        answer
    }
}

impl<'a, 'r> View<'a, 'r, '_> {
    pub fn index(&self) -> &'r Index<'a> {
        self.prover.index
    }

    /// Those of the function that is being proved.
    pub fn clauses(&self) -> &'a [Clause<'a>] {
        self.prover.own.map_or(&[], |own| own.clauses)
    }

    pub fn terms(&mut self) -> &mut Terms {
        self.prover.terms
    }

    pub fn kind(&self, quantity: &Quantity) -> Kind {
        match self.prover.part(&self.now, quantity) {
            Some(Value::Struct(owner, _)) => Kind::Struct(*owner),
            Some(Value::Buffer(..)) => Kind::Length,
            Some(Value::Leaf(term)) if self.prover.terms.sort(*term) != Sort::Int => Kind::Word,
            Some(Value::Leaf(_) | Value::Unit | Value::Array(..)) | None => Kind::Other,
        }
    }

    pub fn measure(&mut self, quantity: &Quantity, moment: Moment) -> Option<Term> {
        self.prover.measure(if moment == Moment::Now { &self.now } else { self.entry }, quantity)
    }

    pub fn measure_at_head(&mut self, quantity: &Quantity) -> Option<Term> {
        self.prover.measure(self.head, quantity)
    }

    /// What a proposal says of the present state.
    pub fn claim(&mut self, proposal: &Proposal) -> Option<Term> {
        self.prover.proposed(proposal, [self.entry, &self.now])
    }

    pub fn range(&mut self, term: Term) -> Interval {
        self.prover.facts.range(self.prover.terms, self.prover.state.path, term)
    }

    pub fn entails(&mut self, reach: Reach, claim: Term) -> bool {
        self.prover.facts.entails_within(reach, self.prover.terms, self.prover.state.path, claim)
    }

    pub fn known(&self) -> Vec<Term> {
        self.prover.facts.since(Path::START, self.prover.state.path)
    }

    /// A brief query. If the solver fails there is no verdict, and the proof fails too.
    pub fn solve(&mut self, known: &[Term], claim: Term) -> Option<Verdict> {
        let verdict = self.prover.session.solve(self.prover.terms, known, claim, &[], Effort::Brief);
        verdict.map_err(|error| self.prover.trace.errors.push(error)).ok()
    }
}
