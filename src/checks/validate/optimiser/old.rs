//! Runs the old function. What it needs in order to be defined is assumed, and it takes a branch
//! only where the path already settles which way.

use smallvec::SmallVec;

use super::compare::{Comparison, Debt, Position, State, is_event};
use crate::ir::Bounds;
use crate::ir::graph::sysi::*;
use crate::ir::graph::{Label, Value};
use crate::smt::{self, Substitution, Term};
use crate::symbolic::Judged;

/// How hard to try to settle a branch.
#[derive(Clone, Copy, PartialEq)]
pub enum Trying {
    InProcess,
    WithSolver,
}

impl<'c> Comparison<'c, '_> {
    pub fn old_operands(&self, state: &State, instr: &Instr) -> Judged<SmallVec<[Term; 4]>> {
        instr.operands().into_iter().map(|&value| self.old_value(state, value)).collect()
    }

    /// Runs a block from an instruction, as far as the next event or its end.
    pub fn run_old_body(&mut self, state: &mut State, label: Label, from: usize) -> Judged {
        let body = &self.old.body(label)[from..];
        let mut needs = SmallVec::<[Debt; 4]>::new();
        state.at = Position::At(label, from + body.iter().position(is_event).unwrap_or(body.len()));
        for instr in body.iter().take_while(|instr| !is_event(instr)) {
            let operands = self.old_operands(state, instr)?;
            let result =
                self.execute(instr, &operands, &mut state.old_memory, &mut |debt| needs.push(debt))?;
            if let Instr::Let(Let { value, op, .. }) = instr {
                state.values.set(value.index(), result);
                self.recent.computed.insert(*value, instr);
                result.inspect(|&result| self.bound_result(state, op, &operands, result));
                if let Op::Binary(node) = op
                    && self.hints.follows_bounds
                    && node.op.is_comparison()
                {
                    self.comparisons.insert(*value, node);
                }
            }
            for need in needs.drain(..) {
                match need {
                    Debt::Access(access) => self.recent.touched.add(access),
                    Debt::Fact(fact) | Debt::Range(fact, ..) => {
                        self.recent.assumed.insert(fact);
                        state.path = self.judge.facts.assume(state.path, fact);
                    }
                }
            }
        }
        Ok(())
    }

    /// Runs a body or takes an edge. `false` at an event, a return, or a branch that is not settled.
    pub fn step_old(&mut self, state: &mut State, trying: Trying) -> Judged<bool> {
        let block = match state.at {
            Position::Entering(label) => return self.run_old_body(state, label, 0).map(|()| true),
            Position::At(label, at) if at == self.old.body(label).len() => self.old.block(label),
            Position::At(..) | Position::Undefined => return Ok(false),
        };
        let edge = match &block.end {
            Terminator::Jump(Jump { to, .. }) => Some(to),
            Terminator::Br(br) if br.then == br.otherwise => Some(&br.then),
            Terminator::Br(Br { test: value, .. }) | Terminator::Switch(Switch { index: value, .. }) => {
                let tested = self.old_value(state, *value)?;
                self.settle(state, &block.end, tested, trying)?
                    .and_then(|at| block.end.edges().get(at).copied())
            }
            Terminator::Return(_) => None,
            Terminator::Unreachable(_) => {
                (state.at, state.path) =
                    (Position::Undefined, self.judge.facts.assume(state.path, Term::FALSE));
                None
            }
        };
        let Some(Edge { label, args }) = edge else { return Ok(false) };
        if let Terminator::Br(br) = &block.end
            && self.hints.follows_bounds
            && br.then != br.otherwise
            && !self.bound_branch(state, br.test, edge == Some(&br.then))?
        {
            (state.at, state.path) = (Position::Undefined, self.judge.facts.assume(state.path, Term::FALSE));
            return Ok(false);
        }
        let args =
            args.iter().map(|&arg| self.old_value(state, arg)).collect::<Judged<SmallVec<[Term; 8]>>>()?;
        self.old
            .block(*label)
            .params
            .iter()
            .zip(args)
            .for_each(|(param, arg)| state.values.set(param.index(), arg));
        state.at = Position::Entering(*label);
        Ok(true)
    }

    fn bound_branch(&self, state: &mut State, test: Value, holds: bool) -> Judged<bool> {
        let compared = match self.comparisons.get(&test) {
            Some(node) => Some((node.op, self.old_value(state, node.lhs)?, self.old_value(state, node.rhs)?)),
            None => None,
        };
        Ok(self.bound_test(state, self.old_value(state, test)?, compared, holds))
    }

    /// That a branch or a switch on `tested` takes the edge of this index.
    pub fn takes(&mut self, end: &Terminator, tested: Term, edge: usize) -> Term {
        let terms = &mut self.judge.terms;
        if matches!(end, Terminator::Br(_)) {
            let holds = terms.is_non_zero(tested);
            return if edge == 0 { holds } else { terms.not(holds) };
        }
        let index = terms.word(edge as u64);
        terms.eq(tested, index)
    }

    fn settle(
        &mut self,
        state: &State,
        end: &Terminator,
        tested: Term,
        trying: Trying,
    ) -> Judged<Option<usize>> {
        if let Some((condition, edge)) = state.taken
            && edge < end.edges().len()
            && self.takes(end, tested, edge) == condition
        {
            return Ok(Some(edge));
        }
        let (bounds, zero) = (self.bounds(state, tested), Bounds::point(0));
        if matches!(end, Terminator::Br(_)) && (bounds == zero || !bounds.contains(zero)) {
            return Ok(Some(usize::from(bounds == zero)));
        }
        let conditions: SmallVec<[Term; 2]> =
            (0..end.edges().len()).map(|edge| self.takes(end, tested, edge)).collect();
        let taken = state.taken.map(|(condition, _)| condition);
        if let Some(edge) =
            conditions.iter().position(|&condition| condition == Term::TRUE || Some(condition) == taken)
        {
            return Ok(Some(edge));
        }
        if let (Terminator::Br(_), Some(taken)) = (end, taken)
            && let Some(edge) = conditions.iter().position(|&condition| self.rules_out(taken, condition))
        {
            return Ok(Some(1 - edge));
        }
        // Failing to prove a condition costs far more than seeing that its opposite is evident.
        for (edge, &condition) in conditions.iter().enumerate().take(2) {
            if self.judge.facts.evident(&mut self.judge.terms, state.path, condition)
                && self.judge.shows_at_once(state.path, condition)?
            {
                return Ok(Some(edge));
            }
        }
        let with_solver = (trying == Trying::WithSolver).then_some(Trying::WithSolver);
        for trying in [Trying::InProcess].into_iter().chain(with_solver) {
            for (edge, &condition) in conditions.iter().enumerate() {
                let holds = match trying {
                    Trying::InProcess => self.judge.shows_at_once(state.path, condition)?,
                    Trying::WithSolver => self.judge.shows(state.path, condition)?,
                };
                if holds {
                    return Ok(Some(edge));
                }
            }
        }
        Ok(None)
    }

    /// Whether `condition` gives an unknown a value with which `known` is false.
    fn rules_out(&mut self, known: Term, condition: Term) -> bool {
        let terms = &mut self.judge.terms;
        let equation = terms
            .matches(condition, smt::Op::Eq)
            .filter(|&[x, c]| matches!(terms.op(x), smt::Op::Symbol(_)) && terms.is_const(c));
        equation.is_some_and(|[x, c]| Substitution::new([(x, c)]).apply(terms, known) == Term::FALSE)
    }

    /// How many steps may pass on the old side for one on the new: enough for each block once.
    pub fn fuel(&self) -> usize {
        2 * self.old.blocks.len() + 2
    }

    /// Runs until it is about to enter `goal`, or with none, until an event or a return.
    pub fn advance_old(&mut self, state: &mut State, goal: Option<Label>) -> Judged {
        for _ in 0..self.fuel() {
            if Some(state.at) == goal.map(Position::Entering) || !self.step_old(state, Trying::WithSolver)? {
                break;
            }
        }
        Ok(())
    }

    /// `advance_old` to a block. `false` if there is nothing to compare, as this way is never taken.
    pub fn bring_old_to(&mut self, state: &mut State, goal: Label) -> Judged<bool> {
        if goal.index() >= self.old.blocks.len() {
            return Err(self.judge.failure(format!("the hints name an old {goal}, and there is none")));
        }
        self.advance_old(state, Some(goal))?;
        let arrived = state.at == Position::Entering(goal);
        if !arrived {
            self.never(state, || {
                format!("the new code goes on to the old {goal}, and the old code does not")
            })?;
        }
        Ok(arrived)
    }

    /// The two sides have parted, which is right only on a way that is never taken.
    pub fn never(&mut self, state: &State, otherwise: impl FnOnce() -> String) -> Judged {
        if state.at == Position::Undefined {
            Ok(())
        } else {
            self.judge.require(state.path, Term::FALSE, otherwise)
        }
    }
}
