//! Cuts a loop at its head: the invariants are proved on entry and after each turn, and are all
//! that is known of what the loop writes.
//!
//! Claim: the state at the head stands for that at the start of every turn. It does for the first, and a turn
//! that starts in it ends in it again.

use std::rc::Rc;

use super::calls::invariants;
use super::drafts::{Draft, identity};
use super::failure::{Claim, Reason, Suspect};
use super::frames::{Frame, frame_path};
use super::index::{decreases, writes};
use super::proposals::Proposal;
use super::specs::Scope;
use super::state::{Prover, Root, State};
use super::value::Value;
use sysi_ir::tree::checked::{Bool, Clause, Expr, Loop};
use sysi_ir::{Code, Name, Span, Type};
use sysi_smt::{Term, Variables};

/// What each turn of a loop is compared with.
pub struct Head<'a> {
    pub node: &'a Loop<'a>,
    /// Counts the declaration's loops in the order of execution.
    pub number: usize,
    /// The state before the loop, and the variables at the start of some turn.
    pub entry: State,
    pub variables: Variables<Value>,
    frame: Frame,
    proposals: Vec<Proposal>,
    drafts: Drafts<'a>,
    measure: Vec<Term>,
}

/// The clauses that were drafted for a loop, and the values before it that they can name.
struct Drafts<'a> {
    clauses: Vec<Clause<'a>>,
    before: Vec<(Name, Value)>,
}

impl<'a> Drafts<'a> {
    /// The clauses that have the loop's measure. One that was written is the only one.
    fn measuring<'c>(&'c self, node: &'c Loop<'a>) -> &'c [Clause<'a>] {
        if decreases(node.clauses).is_some() { node.clauses } else { &self.clauses }
    }
}

/// A loop whose body is being executed.
pub struct OpenLoop<'a> {
    head: Rc<Head<'a>>,
    exits: Vec<State>,
    /// The variables that it writes, as they were at its head.
    pub turn: Rc<[(Name, Type, Value)]>,
}

impl<'a> Prover<'a, '_> {
    pub fn run_loop(&mut self, node: &'a Loop<'a>) -> Option<Value> {
        let head = self.enter_loop(node);
        let mut written: Vec<_> = head.frame.keys().copied().collect();
        written.sort_unstable();
        let shown = |slot: usize| match self.roots.get_index(slot)? {
            (&Root::Variable(name), &ty) => Some((name, ty, head.variables.get(slot)?.clone())),
            (Root::Global(_), _) => None,
        };
        let turn = written.into_iter().filter_map(shown).collect();

        let test = self.run(node.test)?.term();
        let (tested, fails) = (self.state.clone(), self.terms.not(test));
        self.take(fails);
        let exit = std::mem::replace(&mut self.state, tested);
        let exits =
            if matches!(node.test, Expr::Bool(Bool { value: true, .. })) { Vec::new() } else { vec![exit] };
        self.loops.push(OpenLoop { head: head.into(), exits, turn });
        self.take(test);
        self.in_body(|prover| prover.run_revealing(node.body).and_then(|_| prover.next_turn(Span::NONE)));
        // From the last exit back, each join parts from the path of the one before at once.
        let mut exits = self.loops.pop().expect("this loop").exits;
        self.state = exits.pop()?;
        for exit in exits.into_iter().rev() {
            self.join(exit, Type::Unit, [Value::Unit, Value::Unit]);
        }
        Some(Value::Unit)
    }

    /// Moves from the state before a loop to the state at the start of any turn.
    fn enter_loop(&mut self, node: &'a Loop<'a>) -> Head<'a> {
        let number = self.trace.loops;
        self.trace.loops += 1;
        self.trace.entered.push(identity(node));
        let drafts = self.drafts_of(node);
        self.meet_invariants(node, &drafts, Reason::OnEntry, Span::NONE);
        let (entry, mut frame) = (self.state.clone(), Frame::default());
        let offered =
            self.consult([&entry.variables; 2], |guesser, view| guesser.propose(view, node, number));
        for (root, steps) in writes(node.clauses).unwrap_or_default().iter().map(|&path| frame_path(path)) {
            let slot = self.slot(root);
            // A shared place that is not open has no value to forget.
            let Some(value) = self.state.variables.get(slot).cloned() else { continue };
            let value =
                self.forget(&value, self.roots[slot], std::slice::from_ref(&steps), Suspect::Loop(node.span));
            self.state.variables.set(slot, value);
            frame.entry(slot).or_default().push(steps);
        }
        for clause in invariants(node.clauses).chain(invariants(&drafts.clauses)) {
            let fact = self.scalar(clause.claim, &mut Scope::of_loop(&drafts.before));
            self.assume(fact);
        }
        let (taken, proposals): (Vec<_>, Vec<_>) = offered
            .into_iter()
            .enumerate()
            .filter(|(_, proposal)| self.assume_proposal(proposal, &entry))
            .unzip();
        self.meet_proposals(&proposals, &entry, &entry);
        let measure = self.measured(drafts.measuring(node), &mut Scope::of_body());
        let head = Head {
            node,
            number,
            entry,
            variables: self.state.variables.clone(),
            frame,
            proposals,
            drafts,
            measure,
        };
        self.consult([&head.entry.variables, &head.variables], |guesser, view| {
            guesser.at_head(view, node.span, number, &taken)
        });
        head
    }

    fn drafts_of(&self, node: &Loop<'a>) -> Drafts<'a> {
        let clauses: Vec<_> = self
            .drafts
            .iter()
            .filter(|it| identity(it.within) == identity(node))
            .map(|it| it.clause)
            .collect();
        let value = |(slot, (root, _)): (usize, (&Root, _))| {
            let (Root::Variable(name) | Root::Global(name)) = *root;
            Some((Draft::before(name), self.state.variables.get(slot)?.clone()))
        };
        let before =
            self.roots.iter().take_while(|_| !clauses.is_empty()).enumerate().filter_map(value).collect();
        Drafts { clauses, before }
    }

    fn meet_invariants(&mut self, node: &Loop<'a>, drafts: &Drafts<'a>, reason: Reason, site: Span) {
        let claim = |span| Claim { site, ..Claim::new(Code::Invariant, span, reason, &[]) };
        // A draft is not assumed after its goal, since a false one would hide the failures of the others.
        for clause in invariants(&drafts.clauses) {
            let path = self.state.path;
            self.oblige_spec(clause.claim, &mut Scope::of_loop(&drafts.before), claim(clause.span));
            self.state.path = path;
        }
        for clause in invariants(node.clauses) {
            self.oblige_spec(clause.claim, &mut Scope::of_body(), claim(clause.span));
        }
    }

    pub fn leave_loop(&mut self, site: Span) -> Option<Value> {
        self.close_atomics(self.loops.len(), site);
        self.loops.last_mut().expect("a loop").exits.push(self.state.clone());
        None
    }

    /// Runs the step, and proves what must hold on the way back to the head.
    pub fn next_turn(&mut self, site: Span) -> Option<Value> {
        self.close_atomics(self.loops.len(), site);
        let head = self.loops.last().expect("a loop").head.clone();
        self.run(head.node.step)?;
        self.check_turn(&head.variables, &head.frame, head.node.span);
        self.meet_invariants(head.node, &head.drafts, Reason::AfterTurn, site);
        self.meet_proposals(&head.proposals, &head.entry, &self.state.clone());
        self.consult([&head.entry.variables, &head.variables], |guesser, view| {
            guesser.after_turn(view, head.number)
        });
        let clauses = head.drafts.measuring(head.node);
        let (clause, new) = (decreases(clauses)?, self.measured(clauses, &mut Scope::of_body()));
        let (goal, claim) = self.falls(clause, &head.measure, &new, site);
        self.oblige(goal, || claim);
        None
    }
}
