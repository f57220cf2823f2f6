//! Runs a block of the new function, and proves that it is defined and does what the old one does.

use smallvec::SmallVec;

use super::compare::{Comparison, Debt, Position, State, is_event};
use super::old::Trying;
use crate::ir::graph::Value;
use crate::ir::graph::hints::{Meaning, Origin};
use crate::ir::graph::sysi::*;
use crate::ir::{Bounds, Region};
use crate::smt::{Sort, Term};
use crate::symbolic::{self, Judged};

impl Comparison<'_, '_> {
    pub fn new_values<'v>(&self, values: impl IntoIterator<Item = &'v Value>) -> Judged<SmallVec<[Term; 4]>> {
        values.into_iter().map(|&value| self.new_value(value, self.block)).collect()
    }

    pub fn run_new_block(&mut self, mut state: State) -> Judged {
        let block = self.new.block(self.block);
        self.forget_recent();
        self.judge.span = self.new.instrs[block.body].first().map_or(block.end.span(), Instr::span);
        if let Origin::Runs(label) | Origin::Before(label) = self.origin(block.label) {
            if !self.bring_old_to(&mut state, label)? {
                return Ok(());
            }
            if self.origin(block.label) == Origin::Runs(label) {
                self.run_old_body(&mut state, label, 0)?;
            }
        }
        for instr in &self.new.instrs[block.body] {
            self.judge.span = instr.span();
            if let Some(slot) = instr.regions().into_iter().find(|&region| self.regions.is_dropped(region)) {
                return Err(self.judge.failure(format!("`{slot}` is used, but its slot is gone")));
            }
            if !is_event(instr) {
                self.instr(&mut state, instr)?;
            } else if !self.event(&mut state, instr)? {
                return Ok(());
            }
        }
        self.end(state, &block.end)
    }

    fn forget_recent(&mut self) {
        self.recent.computed.clear();
        self.recent.touched.clear();
        self.recent.assumed.clear();
        self.recent.debts.clear();
    }

    fn instr(&mut self, state: &mut State, instr: &Instr) -> Judged {
        let (operands, mut needs) = (self.new_values(instr.operands())?, SmallVec::<[Debt; 4]>::new());
        let result = self.execute(instr, &operands, &mut state.new_memory, &mut |debt| needs.push(debt))?;
        let term = match (result, instr.results()) {
            (Some(term), &[value]) => Some(self.identify(state, (instr, &operands), value, term)?),
            _ => None,
        };
        // The bounds are known of the old value's term.
        let known = term.map_or(Bounds::ANY, |term| self.bounds(state, term));
        needs.retain(|debt| !matches!(*debt, Debt::Range(_, word, bounds) if bounds.contains(known) || bounds.contains(self.bounds(state, word))));
        self.recent.debts.extend(needs.into_iter().map(|debt| (instr.span(), debt)));
        Ok(())
    }

    /// Defines a new value, as the old one that it stands for if that has just been computed.
    fn identify(
        &mut self,
        state: &State,
        new: (&Instr, &[Term]),
        value: Value,
        mut term: Term,
    ) -> Judged<Term> {
        let meaning = self.hints.meanings.get(&value);
        let old = if let Some(&(Meaning::Same(old) | Meaning::Ends { test: old, .. })) = meaning {
            old
        } else {
            value
        };
        if let Some(&Meaning::Widened(old)) = meaning {
            let expected = self.old_value(state, old)?;
            term = if self.is_widened(state, expected, term) { expected } else { term };
        }
        // Comparing here, rather than at a later use, keeps each goal as small as one rewrite.
        if let Some(&before) = self.recent.computed.get(&old) {
            let expected = self.old_value(state, old)?;
            if expected != term && !self.is_known_rewrite(state, before, new, term)? {
                self.judge.same(state.path, [expected, term], || value.to_string())?;
            }
            term = expected;
        }
        self.define(value, self.block, term).map(|()| term)
    }

    /// Whether a rule shows that the new instruction, which gives `found`, gives the old one's value.
    fn is_known_rewrite(
        &mut self,
        state: &State,
        old: &Instr,
        (new, operands): (&Instr, &[Term]),
        found: Term,
    ) -> Judged<bool> {
        let (Instr::Let(before), Instr::Let(after), true) = (old, new, self.hints.follows_bounds) else {
            return Ok(false);
        };
        let old_operands = self.old_operands(state, old)?;
        if let Some(&bounds) = self.hints.halves.get(&before.value) {
            return Ok(self.is_in_halves(
                state,
                (&before.op, &old_operands),
                self.old_value(state, before.value)?,
                bounds,
                found,
            ));
        }
        match (self.hints.reciprocals.get(&before.value), self.hints.meanings.get(&after.value)) {
            (Some(reciprocal), _) => {
                self.check_reciprocal(state, &before.op, reciprocal, found).map(|()| true)
            }
            (_, Some(&Meaning::Ends { stride, .. })) => {
                self.ends_alike(state, (&before.op, &old_operands), (&after.op, operands), stride)
            }
            _ => self.agree_within_bounds(state, [(old, &old_operands), (new, operands)]),
        }
    }

    /// Proves what the new code has needed since the last event. The old code is run on, if need be,
    /// since whatever it is sure to do before the next event shows that that is defined.
    fn pay_debts(&mut self, state: &State) -> Judged {
        let (mut ahead, span) = (None, self.judge.span);
        for _ in 0..self.fuel() {
            let recent = &mut self.recent;
            recent.debts.retain(|(_, debt)| match debt {
                Debt::Access(access) => {
                    !recent.touched.covers(access) && !self.regions.lasting.covers(access)
                }
                Debt::Fact(fact) | Debt::Range(fact, ..) => {
                    *fact != Term::TRUE && !recent.assumed.contains(fact)
                }
            });
            if recent.debts.is_empty()
                || !self.step_old(ahead.get_or_insert_with(|| state.clone()), Trying::InProcess)?
            {
                break;
            }
        }
        let path = ahead.map_or(state.path, |ahead| ahead.path);
        for (span, debt) in std::mem::take(&mut self.recent.debts) {
            self.judge.span = span;
            let (goal, otherwise) = match debt {
                Debt::Access(_) => {
                    (Term::FALSE, "the new code makes an access that the old code may not make")
                }
                Debt::Fact(fact) | Debt::Range(fact, ..) => {
                    (fact, "the new code is undefined: a fact is false, or a divisor is zero")
                }
            };
            self.judge.require(path, goal, || otherwise.into())?;
        }
        self.judge.span = span;
        Ok(())
    }

    /// `false` if there is nothing more to compare on this way.
    fn event(&mut self, state: &mut State, new: &Instr) -> Judged<bool> {
        self.advance_old(state, None)?;
        let old = match state.at {
            Position::At(label, at) => self.old.body(label).get(at).map(|old| (old, label, at)),
            Position::Entering(_) | Position::Undefined => None,
        };
        let Some((old, label, at)) = old.filter(|(old, ..)| is_same_kind(old, new)) else {
            return self.never(state, || "the next call or device access differs".into()).map(|()| false);
        };
        self.pay_debts(state)?;
        self.forget_recent();
        let operands = self.old_operands(state, old)?.into_iter().zip(self.new_values(new.operands())?);
        for (at, pair) in operands.enumerate().filter(|(_, (old, new))| old != new) {
            self.judge
                .same(state.path, pair.into(), || format!("operand {} of a call or device access", at + 1))?;
        }
        for region in new.regions().into_iter().chain([Region::Heap, Region::Shared]) {
            self.same_contents(state, self.region(region)?)?;
        }
        let results = self.outcome(state, old)?;
        for ((&old, &new), term) in old.results().iter().zip(new.results()).zip(results) {
            state.values.set(old.index(), term);
            self.define(new, self.block, term)?;
        }
        self.run_old_body(state, label, at + 1).map(|()| true)
    }

    /// The unknown results of an event, and what it leaves in memory. Both sides get the same.
    fn outcome(&mut self, state: &mut State, event: &Instr) -> Judged<SmallVec<[Term; 2]>> {
        Ok(match event {
            Instr::Call(call) => {
                let callee = self.interface(call.callee)?;
                for region in callee.changes(&call.lends) {
                    let (index, contents) = (self.region(region)?, self.judge.terms.fresh(Sort::Memory));
                    state.old_memory.set(index, contents);
                    state.new_memory.set(index, contents);
                }
                callee.convention.results.iter().map(|word| self.fresh_word(state, word)).collect()
            }
            Instr::Let(Let { op: Op::DeviceLoad(load), .. }) => {
                let term = symbolic::fresh(&mut self.judge.terms, load.width);
                self.narrow(state, term, load.width.range().into());
                smallvec::smallvec![term]
            }
            Instr::Let(_) | Instr::Store(_) | Instr::Copy(_) | Instr::Clear(_) | Instr::DeviceStore(_) => {
                SmallVec::new()
            }
        })
    }

    fn end(&mut self, mut state: State, end: &Terminator) -> Judged {
        self.judge.span = end.span();
        let tested = match end {
            Terminator::Jump(_) => None,
            Terminator::Br(br) => Some(self.new_value(br.test, self.block)?),
            Terminator::Switch(switch) => Some(self.new_value(switch.index, self.block)?),
            Terminator::Return(node) => return self.leave(state, &node.values),
            Terminator::Unreachable(_) => {
                self.advance_old(&mut state, None)?;
                return self.never(&state, || "the new code reaches `unreachable`".into());
            }
        };
        self.pay_debts(&state)?;
        let Some(tested) = tested else { return self.follow(state, end.edges()[0]) };
        if let Terminator::Switch(switch) = end {
            let count = self.judge.terms.word(switch.edges.len() as u64);
            let is_inside = self.judge.terms.ult(tested, count);
            self.judge.require(state.path, is_inside, || "a `switch` has no edge for its index".into())?;
        }
        for (at, edge) in end.edges().into_iter().enumerate() {
            let condition = self.takes(end, tested, at);
            if condition != Term::FALSE {
                let path = self.judge.facts.branch(state.path, condition);
                self.follow(State { path, taken: Some((condition, at)), ..state.clone() }, edge)?;
            }
        }
        Ok(())
    }

    fn follow(&mut self, state: State, edge: &Edge) -> Judged {
        let args = self.new_values(&edge.args)?;
        if self.is_join(edge.label) {
            return self.arrive(state, edge.label, &args);
        }
        self.arrivals[edge.label.index()].push(state);
        self.new
            .block(edge.label)
            .params
            .iter()
            .zip(args)
            .try_for_each(|(&param, arg)| self.define(param, edge.label, arg))
    }

    fn leave(&mut self, mut state: State, values: &[Value]) -> Judged {
        self.advance_old(&mut state, None)?;
        let old = match state.at {
            Position::At(label, at) if at == self.old.body(label).len() => Some(&self.old.block(label).end),
            Position::Entering(_) | Position::At(..) | Position::Undefined => None,
        };
        let Some(Terminator::Return(old)) = old.filter(|old| old.operands().len() == values.len()) else {
            return self.never(&state, || "the new code returns, and the old code does not".into());
        };
        self.pay_debts(&state)?;
        for (&old, new) in old.values.iter().zip(self.new_values(values)?) {
            self.judge.same(state.path, [self.old_value(&state, old)?, new], || "the result".into())?;
        }
        self.same_memory(&mut state, false)
    }
}

/// Whether two events differ in their operands at most.
fn is_same_kind(old: &Instr, new: &Instr) -> bool {
    match (old, new) {
        (Instr::Call(a), Instr::Call(b)) => {
            (a.callee, &a.lends, a.args.len(), a.results.len())
                == (b.callee, &b.lends, b.args.len(), b.results.len())
        }
        (Instr::DeviceStore(a), Instr::DeviceStore(b)) => a.width == b.width,
        (Instr::Let(Let { op: Op::DeviceLoad(a), .. }), Instr::Let(Let { op: Op::DeviceLoad(b), .. })) => {
            a.width == b.width
        }
        _ => false,
    }
}
