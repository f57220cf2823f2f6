//! Cuts a loop at its head: the invariants are proved on entry and after each turn, and are all
//! that is known of what the loop writes.

use super::calls::invariants;
use super::failure::{Claim, Reason, Suspect};
use super::index::{decreases, writes};
use super::infer::Head;
use super::places::frame_path;
use super::specs::Scope;
use super::state::{Prover, Root, State};
use super::value::Value;
use crate::ir::tree::checked::{Bool, Expr, Loop};
use crate::ir::{Code, Name, Span, Type};
use crate::smt::Term;

/// A loop whose body is being executed.
pub struct OpenLoop<'a> {
    node: &'a Loop<'a>,
    head: Head,
    measure: Option<Term>,
    exits: Vec<State>,
    /// The variables that it writes, as they were at its head.
    pub turn: Vec<(Name, Type, Value)>,
}

impl<'a> Prover<'a, '_> {
    pub fn run_loop(&mut self, node: &'a Loop<'a>) -> Option<Value> {
        self.trace.loops += 1;
        self.meet_invariants(node, Reason::OnEntry, Span::NONE);
        let mut head = self.enter_guesses(node);
        let mut written = Vec::new();
        for &path in writes(node.clauses).unwrap_or_default() {
            let (root, steps) = frame_path(path);
            let (slot, value) = (self.slot(root), self.variable(root));
            let value = self.forget(&value, self.roots[slot], &steps, 0, Suspect::Loop(node.span));
            self.state.variables.set(slot, value);
            written.extend(if let Root::Variable(name) = root { Some((slot, name)) } else { None });
        }
        written.sort_unstable();
        written.dedup();
        let turn =
            written.into_iter().map(|(slot, name)| (name, self.roots[slot], self.load(slot))).collect();
        for clause in invariants(node.clauses) {
            let fact = self.spec(clause.claim, &mut Scope::of_body()).term();
            self.assume(fact);
        }
        self.assume_guesses(&mut head);
        let measure =
            decreases(node.clauses).map(|clause| self.spec(clause.measure, &mut Scope::of_body()).term());

        let test = self.run(node.test)?.term();
        self.assume(Term::TRUE);
        let (tested, fails) = (self.state.clone(), self.terms.not(test));
        self.take(fails);
        let exit = std::mem::replace(&mut self.state, tested);
        let exits =
            if matches!(node.test, Expr::Bool(Bool { value: true, .. })) { Vec::new() } else { vec![exit] };
        self.loops.push(OpenLoop { node, head, measure, exits, turn });
        self.take(test);
        if self.run(node.body).is_some() {
            self.next_turn(Span::NONE);
        }
        // From the last exit back, each join parts from the path of the one before at once.
        let mut exits = self.loops.pop().expect("this loop").exits;
        self.state = exits.pop()?;
        for exit in exits.into_iter().rev() {
            self.join(exit, Type::Unit, [Value::Unit, Value::Unit]);
        }
        Some(Value::Unit)
    }

    fn meet_invariants(&mut self, node: &Loop<'a>, reason: Reason, site: Span) {
        for clause in invariants(node.clauses) {
            let claim = Claim { site, ..Claim::new(Code::Invariant, clause.span, reason, &[]) };
            self.oblige_spec(clause.claim, &mut Scope::of_body(), claim);
        }
    }

    pub fn leave_loop(&mut self, site: Span) -> Option<Value> {
        self.close_atomics(self.loops.len(), site);
        self.assume(Term::TRUE);
        self.loops.last_mut().expect("a loop").exits.push(self.state.clone());
        None
    }

    /// Runs the step, and proves what must hold on the way back to the head.
    pub fn next_turn(&mut self, site: Span) -> Option<Value> {
        self.close_atomics(self.loops.len(), site);
        let open = self.loops.last().expect("a loop");
        let (node, measure, head) = (open.node, open.measure, open.head.clone());
        self.run(node.step)?;
        self.meet_invariants(node, Reason::AfterTurn, site);
        self.test_guesses(&head);
        let (clause, old) = decreases(node.clauses).zip(measure)?;
        let new = self.spec(clause.measure, &mut Scope::of_body()).term();
        let (goal, claim) = self.falls(clause, old, new, site);
        self.oblige(goal, || claim);
        None
    }
}
