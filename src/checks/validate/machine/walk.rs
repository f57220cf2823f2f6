//! Follows both sides from each cut to the next ones.

use super::Program;
use super::code::{Code, Instruction};
use super::execute::Next;
use super::homes::Homes;
use super::state::{Checker, Parts, State};
use crate::ir;
use crate::ir::graph::Label;
use crate::ir::graph::sysi::{Edge, Function, Terminator};
use crate::ir::machine::TABLE_ENTRY;
use crate::ir::machine::hints::FunctionHints;
use crate::riscv::{Action, Linkage, Reg};
use crate::smt::{Engine, Sort, Term};
use crate::symbolic::{Judge, Judged};

/// The most branches of the code that one path of the module may leave open.
const MOST_OPEN_BRANCHES: usize = 12;
/// The most blocks without a hint that one path may cross.
const LONGEST_TRAIL: usize = 4096;

/// Where a path of the module ends.
enum Goal {
    Cut(Label),
    Return(Vec<Parts>),
    /// What follows is undefined.
    Anywhere,
}

pub fn check(
    program: &Program,
    function: &Function,
    hints: &FunctionHints,
    code: &Code,
    engine: &Engine,
) -> Judged {
    let mut judge =
        Judge::new(engine, "validate", ir::Code::Validate, function.name, ["the module", "the code"]);
    judge.span = function.span;
    let (bits, values) = (8 * program.target.register_bytes(), function.value_count());
    let entry = [(); Reg::COUNT].map(|()| judge.terms.fresh(Sort::Bits(bits as u8)));
    let (linkage, way_back) = match sysi_ir::abi::hardware::handler_cause(function.name) {
        None => (Linkage::Ordinary, entry[Reg::RA.index()]),
        Some(_) if function.signature.params.is_empty() && !function.signature.result.has_value() => {
            (Linkage::Handler, judge.terms.fresh(Sort::Bits(bits as u8)))
        }
        Some(_) => return Err(judge.failure("a handler has no parameters and no result")),
    };
    let mut checker = Checker {
        program,
        function,
        convention: &program.interfaces[function.name].convention,
        hints,
        code,
        bits,
        entry,
        way_back,
        judge,
        slots: hints
            .frame
            .slots
            .iter()
            .copied()
            .filter(|it| function.slots.iter().any(|slot| slot.name == it.0))
            .collect(),
        slot_extents: Vec::new(),
        homes: Homes::new(function, hints, 64 / bits as usize),
        pairs: Vec::new(),
        result_pointer: None,
        addresses: Default::default(),
        own_places: Default::default(),
        preserved: linkage.preserved(program.target),
        shifted: Default::default(),
        definitions: vec![None; values],
        unknowns: vec![None; values],
        hints_of: vec![Default::default(); function.blocks.len()],
        is_hinted: vec![false; code.instructions.len()],
        reached: vec![false; hints.blocks.len()],
        pending: Vec::new(),
        origin: None,
    };
    checker.read_hints()?;
    checker.find_definitions();
    let state = checker.enter();
    checker.follow(state, Label::ENTRY)?;
    while let Some(at) = checker.pending.pop() {
        let hint = &hints.blocks[at];
        (checker.origin, checker.judge.cut) =
            (Some(at), format!("the cut at {} (+{:#x})", hint.label, hint.offset));
        let state = checker.set_out(hint)?;
        checker.follow(state, hint.label)?;
    }
    Ok(())
}

impl<'m> Checker<'m> {
    /// The module is at the start of this block.
    fn follow(&mut self, mut state: State<'m>, label: Label) -> Judged {
        let block = self.function.block(label);
        if state.trail.contains(&label) || state.trail.len() > LONGEST_TRAIL {
            return Err(self
                .judge
                .failure(format!("the module goes round a loop through {label} that has no cut")));
        }
        state.trail.push(label);
        let spans = self.function.instrs[block.body]
            .iter()
            .map(|instr| instr.span())
            .chain([block.end.span(), self.function.span]);
        self.judge.span = spans.into_iter().find(|&span| span != ir::Span::NONE).unwrap_or_default();
        self.run_block(&mut state, block);
        let cases = match &block.end {
            Terminator::Jump(jump) => return self.take(state, &jump.to),
            Terminator::Unreachable(_) => return self.finish(state, &Goal::Anywhere, 0),
            Terminator::Return(end) => {
                let goal = Goal::Return(self.values(&state, &end.values));
                return self.finish(state, &goal, 0);
            }
            Terminator::Br(br) => {
                let any = match self.value(&state, br.test)[..] {
                    [low, high] if br.test.ty() != ir::ValueType::I32 => self.judge.terms.or(low, high),
                    ref parts => parts[0],
                };
                let holds = self.judge.terms.is_non_zero(any);
                vec![(holds, &br.then, None), (self.judge.terms.not(holds), &br.otherwise, None)]
            }
            Terminator::Switch(switch) => {
                let index = self.value(&state, switch.index)[0];
                let mut case = |(at, edge)| {
                    let number = self.constant(at);
                    (self.judge.terms.eq(index, number), edge, Some((index, number)))
                };
                (0..).zip(&switch.edges).map(&mut case).collect()
            }
        };
        self.run_straight(&mut state)?;
        for (condition, edge, chosen) in cases.into_iter().filter(|case| case.0 != Term::FALSE) {
            if state.decided.contains(&self.judge.terms.not(condition)) {
                continue;
            }
            let mut state = state.clone();
            self.assume(&mut state, condition);
            // Before the code has caught up, it may not lean on the branch.
            if state.phases.len() == 1 {
                state.decided.push(condition);
                state.chosen = chosen.or(state.chosen);
            }
            let path = state.path;
            self.take(state, edge).or_else(|error| self.judge.if_reached(error, path))?;
        }
        Ok(())
    }

    fn take(&mut self, mut state: State<'m>, edge: &Edge) -> Judged {
        let (args, params) = (self.values(&state, &edge.args), &self.function.block(edge.label).params);
        state.values.extend(params.iter().copied().zip(args));
        match self.hints_of[edge.label.index()].is_empty() {
            true => self.follow(state, edge.label),
            false => self.finish(state, &Goal::Cut(edge.label), 0),
        }
    }

    /// Runs the code as far as is the same whichever way the module's block ends.
    fn run_straight(&mut self, state: &mut State<'m>) -> Judged {
        loop {
            let is_behind = state.phases.len() > 1;
            let is_cut = self
                .is_hinted
                .get(state.pc)
                .is_none_or(|&is_hinted| is_hinted && (state.steps > 0 || self.origin.is_none()));
            let goes_on = match self.code.instructions.get(state.pc) {
                Some(Instruction::Plain(inst)) => {
                    inst.op.action() != Action::JumpAndLinkRegister && inst.op != sysi_riscv::Op::Mret
                }
                Some(Instruction::Jump { link, .. }) => *link == Reg::RA && is_behind,
                other => matches!(other, Some(Instruction::Address(..))),
            };
            if !goes_on || is_cut && !is_behind {
                return Ok(());
            }
            let next = match self.step(state) {
                // The access may be one of a later block that has no cut.
                Err(_) if !is_behind => {
                    state.steps -= 1;
                    return Ok(());
                }
                next => next?,
            };
            match next {
                Next::Branch(taken, target)
                    if self.is_hinted[target] || !self.skip(state, taken, target)? =>
                {
                    state.steps -= 1;
                    return Ok(());
                }
                Next::To(_) => {
                    return Err(self.fail(state, "the code leaves before the module's block has ended"));
                }
                Next::On | Next::Branch(..) => {}
            }
        }
    }

    /// The hint of the goal that the code is at. Without a step it must be a later one, so that the
    /// code cannot stand still while the module goes round.
    fn arrival(&self, state: &State, label: Label) -> Option<usize> {
        let is_here = |&at: &usize| {
            self.hints.blocks[at].offset == self.code.offset(state.pc)
                && (state.steps > 0 || self.origin < Some(at))
        };
        self.hints_of[label.index()].iter().copied().find(is_here)
    }

    /// The module has reached its goal. Runs the code there.
    fn finish(&mut self, mut state: State<'m>, goal: &Goal, open: usize) -> Judged {
        loop {
            match goal {
                _ if state.phases.len() > 1 => {}
                Goal::Anywhere => return Ok(()),
                Goal::Cut(label) if self.arrival(&state, *label).is_some() => {
                    let at = self.arrival(&state, *label).expect("just found");
                    return self.arrive(&mut state, at);
                }
                Goal::Cut(_) | Goal::Return(_) => {}
            }
            match self.step(&mut state)? {
                Next::On => {}
                Next::To(address) => {
                    let address = self.chosen_address(&state, address);
                    match (self.own_instruction(&state, address)?, goal) {
                        (Some(index), _) => state.pc = index,
                        (None, Goal::Anywhere) if state.phases.len() == 1 => return Ok(()),
                        (None, Goal::Return(results)) if state.phases.len() == 1 => {
                            return self.leave(&mut state, address, results);
                        }
                        (None, Goal::Cut(label)) => {
                            return Err(self
                                .fail(&state, format!("the code leaves where the module goes to {label}")));
                        }
                        (None, _) => {
                            return Err(
                                self.fail(&state, format!("the code leaves where {}", self.owed(&state)))
                            );
                        }
                    }
                }
                Next::Branch(taken, target) => {
                    let (ways, falls) = ([target, state.pc + 1], self.judge.terms.not(taken));
                    let is_known = |condition| condition == Term::TRUE || state.decided.contains(&condition);
                    if let Some(way) = [taken, falls].into_iter().position(is_known) {
                        state.pc = ways[way];
                    } else if !self.skip(&mut state, taken, target)? {
                        return self.settle(state, goal, [(taken, ways[0]), (falls, ways[1])], open);
                    }
                }
            }
        }
    }

    /// Follows a branch whose condition is not, as it stands, one that the module has taken.
    fn settle(&mut self, mut state: State<'m>, goal: &Goal, ways: [(Term, usize); 2], open: usize) -> Judged {
        for asks in [Judge::shows_at_once, Judge::shows] {
            for (condition, pc) in ways {
                if asks(&mut self.judge, state.path, condition)? {
                    state.pc = pc;
                    return self.finish(state, goal, open);
                }
            }
        }
        if open == MOST_OPEN_BRANCHES {
            return Err(self.fail(&state, "the code branches where the module does not"));
        }
        ways.into_iter().try_for_each(|(condition, pc)| {
            let path = self.judge.facts.assume(state.path, condition);
            let mut state = State { pc, path, ..state.clone() };
            state.decided.push(condition);
            self.finish(state, goal, open + 1).or_else(|error| self.judge.if_reached(error, path))
        })
    }

    /// An address in a table, given the index that the module's `switch` has taken.
    fn chosen_address(&mut self, state: &State, address: Term) -> Term {
        let Some((index, number)) = state.chosen else { return address };
        let terms = &mut self.judge.terms;
        let excess = terms.sub(index, number);
        let scaled = terms.shl_by(excess, TABLE_ENTRY.ilog2());
        let entry = terms.sub(address, scaled);
        let (base, _) = self.spot(entry);
        if self.own_places.contains_key(&base) { entry } else { address }
    }
}
