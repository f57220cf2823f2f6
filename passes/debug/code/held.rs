//! Which registers and spill slots hold each value, on every way to each instruction. It starts from the hints that
//! `validate` proves and from the marks, and follows the code's own moves, stores and calls.

use std::collections::BTreeSet;
use std::ops::Range;

use super::Marks;
use crate::follow::{Definitions, Track};
use crate::unwind;
use sysi_ir::Target;
use sysi_ir::graph::{Label, Value};
use sysi_ir::machine::Traffic;
use sysi_ir::machine::hints::{Fact, FunctionHints, Place};
use sysi_machine::encode::Listing;
use sysi_riscv::{Action, Op, Reg, RegSet};

pub struct Code<'c> {
    pub listing: &'c Listing,
    pub hints: &'c FunctionHints,
    pub track: &'c Track,
    pub values: &'c Definitions<'c>,
    pub marks: &'c Marks,
    /// For each instruction: how far `sp` is below where it was on entry, and its point.
    pub depths: &'c [i64],
    pub points: &'c [usize],
    pub target: Target,
    /// Whether an instruction may stand for several, so that its point is sure only where the hints agree.
    pub may_share: bool,
}

#[derive(Clone, PartialEq)]
struct State {
    /// The block of the function that is running. It is not known in code that several share.
    block: Option<Label>,
    facts: Vec<Fact>,
}

fn value_of(fact: Fact) -> Option<Value> {
    match fact {
        Fact::Low(value, _) | Fact::High(value, _) | Fact::Float(_, value, _) => Some(value),
        _ => None,
    }
}

impl State {
    fn add(&mut self, facts: impl IntoIterator<Item = Fact>) {
        for fact in facts {
            if !self.facts.contains(&fact) {
                self.facts.push(fact);
            }
        }
    }

    /// A value that is made again is no longer where it was.
    fn define(&mut self, made: Fact) {
        self.facts.retain(|fact| fact.map(drop) != made.map(drop));
        self.add([made]);
    }
}

impl Code<'_> {
    fn size(&self, fact: Fact) -> i64 {
        i64::from(if let Fact::Float(format, ..) = fact {
            format.bits() / 8
        } else {
            self.target.register_bytes()
        })
    }

    fn is_in_step(&self, at: usize, state: &State) -> bool {
        state.block == Some(self.track.blocks[self.points[at]])
    }

    fn enter(&self, at: usize, state: &mut State) {
        let (offset, own) = (self.listing.lines[at].offset, self.track.blocks[self.points[at]]);
        let mut begin = |label: Label| {
            state.block = Some(label);
            state.facts.retain(|&fact| {
                value_of(fact).and_then(|it| self.values.get(it.index())).is_some_and(|it| it.block != label)
            });
        };
        if let Ok(hint) = self.hints.blocks.binary_search_by_key(&offset, |it| it.offset.into()) {
            begin(self.hints.blocks[hint].label);
            state.add(self.hints.blocks[hint].facts.iter().copied());
        }
        // After an epilogue there are no hints.
        if state.block.is_some_and(|last| last != own && self.values.cfg.predecessors[own.index()] == [last])
        {
            state.block = Some(own);
        }
    }

    fn is_call(&self, at: usize) -> bool {
        let inst = self.listing.lines[at].inst;
        matches!(inst.op, Op::Jal | Op::Jalr) && inst.rd != Reg::ZERO
    }

    fn clobber(state: &mut State, registers: RegSet) {
        state.facts.retain(|fact| !matches!(fact.place(), Place::Register(reg) if reg != Reg::ZERO && registers.contains(reg)));
    }

    fn step(&self, at: usize, state: &mut State) {
        let (line, inst) = (&self.listing.lines[at], self.listing.lines[at].inst);
        let (slot, rd) = (inst.imm - self.depths[at], Place::Register(inst.rd));
        let copies = |from: Place, to: Place, reg: Reg, bytes: i64| -> Vec<Fact> {
            let is_whole = |fact: &&Fact| {
                fact.place() == from
                    && matches!(fact, Fact::Float(..)) == reg.is_float()
                    && self.size(**fact) <= bytes
            };
            state.facts.iter().filter(is_whole).map(|fact| fact.map(|_| to)).collect()
        };
        let is_move = inst.op == Op::Addi && inst.imm == 0 || inst.op == Op::FsgnjD && inst.rs1 == inst.rs2;
        let copied = match inst.op.action() {
            _ if inst.op.has_rd() && inst.rd == Reg::ZERO => Vec::new(),
            _ if is_move => copies(Place::Register(inst.rs1), rd, inst.rd, 8),
            _ if inst.op == Op::FsgnjS && inst.rs1 == inst.rs2 => {
                copies(Place::Register(inst.rs1), rd, inst.rd, 4)
            }
            Action::Load(bytes) if inst.rs1 == Reg::SP => {
                copies(Place::Stack(slot), rd, inst.rd, bytes.into())
            }
            Action::Store(bytes) if inst.rs1 == Reg::SP && self.hints.frame.spills.contains(&slot) => {
                copies(Place::Register(inst.rs2), Place::Stack(slot), inst.rs2, bytes.into())
            }
            _ => Vec::new(),
        };
        if let Action::Store(bytes) = inst.op.action() {
            // A spill that `sp` does not reach may be any.
            let is_far = inst.rs1 != Reg::SP && (inst.rs1 == Reg::RA || line.traffic == Some(Traffic::Spill));
            let is_hit = |fact: Fact, start: i64| {
                is_far
                    || inst.rs1 == Reg::SP
                        && start < slot + i64::from(bytes)
                        && slot < start + self.size(fact)
            };
            state.facts.retain(|&fact| !matches!(fact.place(), Place::Stack(start) if is_hit(fact, start)));
        }
        Code::clobber(
            state,
            if self.is_call(at) { RegSet::CALLER_SAVED } else { RegSet::EMPTY }.with(inst.rd),
        );
        state.add(copied);
        if self.is_call(at) && self.is_in_step(at, state) {
            self.marks.results(line.span).iter().for_each(|&fact| state.define(fact));
        }
    }

    /// One instruction may have become several, with a branch among them.
    fn leave(&self, at: usize, next: usize, state: &mut State) {
        let span = self.listing.lines[at].span;
        if self.listing.lines[next].span != span && self.is_in_step(at, state) {
            self.marks.made(span).into_iter().for_each(|fact| state.define(fact));
        }
    }

    /// Shows `visit` what is held at each instruction whose point is sure, in order, with the bytes for which that is so.
    pub fn each_state(&self, mut visit: impl FnMut(usize, Range<u64>, &[Fact])) {
        let count = self.listing.lines.len();
        let successors: Vec<_> = (0..count).map(|at| unwind::successors(self.listing, at)).collect();
        let mut is_leader: Vec<_> = (0..count).map(|at| at == 0).collect();
        for (_, nexts) in successors.iter().enumerate().filter(|(at, nexts)| nexts[..] != [at + 1]) {
            nexts.iter().for_each(|&next| is_leader[next] = true);
        }
        let run = |mut at: usize, mut state: State, visit: &mut dyn FnMut(usize, &State)| loop {
            self.enter(at, &mut state);
            visit(at, &state);
            self.step(at, &mut state);
            if successors[at] != [at + 1] || is_leader[at + 1] {
                return (at, state);
            }
            self.leave(at, at + 1, &mut state);
            at += 1;
        };
        let (mut entries, mut pending) =
            (vec![None::<State>; count], BTreeSet::from_iter((count > 0).then_some(0)));
        entries.first_mut().into_iter().for_each(|it| {
            *it = Some(State { block: Some(Label::ENTRY), facts: self.marks.on_entry.clone() })
        });
        while let Some(leader) = pending.pop_first() {
            let (last, exit) =
                run(leader, entries[leader].clone().expect("it has been reached"), &mut |_, _| {});
            for &next in &successors[last] {
                let mut state = exit.clone();
                self.leave(last, next, &mut state);
                self.enter(next, &mut state);
                if let Some(known) = &entries[next] {
                    let facts = known.facts.iter().copied().filter(|it| state.facts.contains(it)).collect();
                    state = State { block: known.block.filter(|&it| Some(it) == state.block), facts };
                }
                if entries[next].replace(state) != entries[next] {
                    pending.insert(next);
                }
            }
        }
        let mut show = |at: usize, state: &State| {
            let (start, end) =
                (self.listing.lines[at].offset, self.listing.lines[at].offset + self.listing.lines[at].size);
            if !self.is_in_step(at, state) {
                if !self.may_share {
                    visit(at, start..end, &[]);
                }
                return;
            } else if !self.is_call(at) {
                return visit(at, start..end, &state.facts);
            }
            // A debugger looks at a caller's frame through the last byte of its call.
            let mut during = state.clone();
            Code::clobber(&mut during, RegSet::CALLER_SAVED);
            visit(at, start..end - 1, &state.facts);
            visit(at, end - 1..end, &during.facts);
        };
        entries
            .into_iter()
            .enumerate()
            .filter_map(|(at, it)| Some((at, it?)))
            .for_each(|(at, state)| _ = run(at, state, &mut show));
    }
}
