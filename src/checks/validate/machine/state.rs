//! The state of both sides on one path from a cut.

use std::collections::VecDeque;
use std::ops::Range;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Program;
use super::code::{Address, Code};
use super::operators::{Operators, Shifted};
use crate::abi::Convention;
use crate::ir::graph::sysi::{Call, Function};
use crate::ir::graph::{Label, Value};
use crate::ir::machine::hints::FunctionHints;
use crate::ir::{Diagnostic, Name};
use crate::riscv::{Reg, RegSet};
use crate::smt::{Path, Sort, Term};
use crate::symbolic::{Judge, Judged};

/// A word of the module as registers hold it: whole on RV64, and its low and high half on RV32.
pub type Parts = SmallVec<[Term; 2]>;

/// An address as a base and a constant offset.
pub type Spot = (Term, i64);

/// Some bytes that the module reaches.
#[derive(Clone, Copy)]
pub struct Reach {
    pub at: Spot,
    pub size: u32,
    pub align: u32,
    pub in_slot: bool,
}

#[derive(Clone)]
pub enum Content {
    /// As many of its low bytes as are written.
    Word(Parts),
    Zeros,
    From(Reach),
}

#[derive(Clone)]
pub enum Effect<'m> {
    Write(Reach, Content),
    /// The bits that are read or written.
    Device {
        at: Spot,
        bits: Term,
        writes: bool,
    },
    Call {
        call: &'m Call,
        args: Vec<Parts>,
        results: Vec<Parts>,
    },
    Instruction(super::hardware::Owed),
}

/// A stretch of the module's run in which memory does not change, and the effect that ends it.
#[derive(Clone)]
pub struct Phase<'m> {
    /// What holds because the module is defined. It may not hold before an earlier call has returned.
    pub facts: Vec<Term>,
    pub memory: Term,
    pub loads: FxHashMap<Spot, Reach>,
    pub effect: Option<Effect<'m>>,
    /// The bytes of a write that the code has made so far.
    pub written: Vec<Range<i64>>,
}

#[derive(Clone)]
pub struct State<'m> {
    pub path: Path,
    /// The values that the module has defined since the cut.
    pub values: FxHashMap<Value, Parts>,
    /// What the module has done and the code has yet to do. Only the last has no effect.
    pub phases: VecDeque<Phase<'m>>,
    /// The blocks that the module has entered since the cut.
    pub trail: Vec<Label>,
    /// The branch conditions that the path has taken.
    pub decided: Vec<Term>,
    /// The index of the latest `switch`, and the number that it is.
    pub chosen: Option<(Term, Term)>,
    /// The index of an instruction.
    pub pc: usize,
    pub steps: usize,
    /// `None` for one whose contents are unknown.
    pub registers: [Option<Term>; Reg::COUNT],
    /// From `sp` on entry.
    pub sp: i64,
    /// `sp` has gone up, so the slots are gone.
    pub is_leaving: bool,
    /// The known contents of memory that only the code knows of, a register's worth each.
    pub cells: FxHashMap<Spot, Term>,
}

pub struct Checker<'m> {
    pub program: &'m Program,
    pub function: &'m Function,
    pub convention: &'m Convention,
    pub hints: &'m FunctionHints,
    pub code: &'m Code,
    pub judge: Judge<'m>,
    /// The bits in a register.
    pub bits: u32,
    /// The registers, beside `sp`, that the function must leave as it found them.
    pub preserved: RegSet,
    /// Where it returns to: `ra` on entry, or for a handler an address that only `mret` goes to.
    pub way_back: Term,
    /// What each register held on entry.
    pub entry: [Term; Reg::COUNT],
    /// Each slot's offset from `sp` on entry, and their extents in order.
    pub slots: FxHashMap<Name, i64>,
    pub slot_extents: Vec<Range<i64>>,
    pub homes: Option<super::homes::Homes>,
    /// On RV32, the addresses of the buffers that arrive or leave in the caller's memory.
    pub pairs: Vec<Term>,
    pub result_pointer: Option<Term>,
    pub addresses: FxHashMap<Address, Term>,
    /// The terms among those that are places in the function, with their offsets.
    pub own_places: FxHashMap<Term, u32>,
    pub shifted: Shifted,
    pub definitions: Vec<Option<super::module::Definition<'m>>>,
    /// What the values that come from before a cut are taken to be.
    pub unknowns: Vec<Option<Parts>>,
    /// The hints of each block, and of each instruction.
    pub hints_of: Vec<SmallVec<[usize; 1]>>,
    pub is_hinted: Vec<bool>,
    /// The hints that some path arrives at, and those of them that have not been set out from.
    pub reached: Vec<bool>,
    pub pending: Vec<usize>,
    /// The hint that the paths set out from.
    pub origin: Option<usize>,
}

impl<'m> Checker<'m> {
    pub fn bytes(&self) -> i64 {
        (self.bits / 8).into()
    }

    pub fn operators(&mut self) -> Operators<'_> {
        Operators { terms: &mut self.judge.terms, shifted: &mut self.shifted }
    }

    pub fn constant(&mut self, value: i64) -> Term {
        self.judge.terms.bits(self.bits, value as u128)
    }

    pub fn unknown(&mut self) -> Term {
        self.judge.terms.fresh(Sort::Bits(self.bits as u8))
    }

    pub fn phase(&mut self) -> Phase<'m> {
        let memory = self.judge.terms.fresh(Sort::Memory);
        Phase { facts: Vec::new(), memory, loads: FxHashMap::default(), effect: None, written: Vec::new() }
    }

    pub fn start(&mut self, pc: usize) -> State<'m> {
        let mut registers = [None; Reg::COUNT];
        (registers[Reg::ZERO.index()], registers[Reg::SP.index()]) =
            (Some(self.constant(0)), Some(self.entry[Reg::SP.index()]));
        let ((values, trail, decided, cells), phases) = (Default::default(), [self.phase()].into());
        State {
            path: Path::START,
            values,
            phases,
            trail,
            decided,
            chosen: None,
            pc,
            steps: 0,
            registers,
            sp: 0,
            is_leaving: false,
            cells,
        }
    }

    pub fn spot(&mut self, address: Term) -> Spot {
        let (base, offset) = self.judge.terms.split_constant(address);
        (base, crate::riscv::sign_extend(offset as u64, self.bits))
    }

    pub fn in_stack(&self, offset: i64) -> Spot {
        (self.entry[Reg::SP.index()], offset)
    }

    /// Nothing is known of the distance between two addresses, since a linker may change it.
    pub fn address(&mut self, address: Address) -> Term {
        if let Address::Low(number) = address {
            return self.constant(number.into());
        }
        let sort = Sort::Bits(self.bits as u8);
        let term = *self.addresses.entry(address).or_insert_with(|| self.judge.terms.fresh(sort));
        if let Address::Own(offset) = address {
            self.own_places.insert(term, offset);
        }
        term
    }

    pub fn read(&mut self, state: &mut State, register: Reg) -> Term {
        *state.registers[register.index()].get_or_insert_with(|| self.unknown())
    }

    pub fn cell(&mut self, state: &mut State, at: Spot) -> Term {
        *state.cells.entry(at).or_insert_with(|| self.at_home(at).unwrap_or_else(|| self.unknown()))
    }

    pub fn fail(&self, state: &State, what: impl std::fmt::Display) -> Box<Diagnostic> {
        self.judge.failure(format!("at +{:#x}, {what}", self.code.offset(state.pc)))
    }

    pub fn same(&mut self, state: &State, module: Term, code: Term, what: impl FnOnce() -> String) -> Judged {
        let offset = self.code.offset(state.pc);
        self.judge.same(state.path, [module, code], || format!("at +{offset:#x}, {}", what()))
    }

    /// Takes a fact to hold once the code has caught up with the module.
    pub fn assume(&mut self, state: &mut State, fact: Term) {
        match state.phases.len() {
            1 => state.path = self.judge.facts.assume(state.path, fact),
            last => state.phases[last - 1].facts.push(fact),
        }
    }

    /// The code has had the first effect that it owed.
    pub fn next_phase(&mut self, state: &mut State) {
        state.phases.pop_front();
        for fact in std::mem::take(&mut state.phases[0].facts) {
            state.path = self.judge.facts.assume(state.path, fact);
        }
    }

    /// What the code should do next, for a message.
    pub fn owed(&self, state: &State) -> String {
        match &state.phases[0].effect {
            Some(Effect::Write(to, _)) => format!("the module writes {} bytes", to.size),
            Some(Effect::Device { .. }) => "the module reaches a device".into(),
            Some(Effect::Call { call, .. }) => format!("the module calls `{}`", call.callee),
            Some(Effect::Instruction(_)) => {
                "the module asks for one of the processor's own instructions".into()
            }
            None => "the module has no more effects".into(),
        }
    }
}
