//! What the module and the code hold on one way from a cut.
//!
//! Claim: nothing is assumed of a register, a cell or a value that has no term yet. It gets an unknown when it is read.

use std::collections::BTreeSet;
use std::ops::Range;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Program;
use super::code::{Address, Code};
use super::operators::{Operators, Shifted};
use sysi_ir::abi::Convention;
use sysi_ir::graph::sysi::{Call, Function};
use sysi_ir::graph::{Label, Value};
use sysi_ir::{Diagnostic, Name};
use sysi_riscv::{Reg, RegSet};
use sysi_simulation::{Access, Judge, Judged, Run, Stop};
use sysi_smt::{Sort, Term};

/// A word of the module as registers hold it: whole on RV64, and its low and high half on RV32.
pub type Parts = SmallVec<[Term; 2]>;

/// An address as a base and a constant offset.
pub type Spot = (Term, i64);

#[derive(Clone)]
pub enum Content {
    /// As many of its low bytes as are written.
    Word(Parts),
    Zeros,
    From(Access),
}

#[derive(Clone)]
pub enum Effect<'m> {
    Write(Access, Content),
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
    /// What is left of the instructions that stand for a call.
    Instructions(Name, Vec<super::hardware::Owed>),
    Return(Vec<Parts>),
}

pub type State<'m> = Run<Machine<'m>>;

#[derive(Clone)]
pub struct Registers([Option<Term>; Reg::COUNT]);

impl Default for Registers {
    fn default() -> Registers {
        Registers([None; Reg::COUNT])
    }
}

impl std::ops::Index<usize> for Registers {
    type Output = Option<Term>;

    fn index(&self, index: usize) -> &Option<Term> {
        &self.0[index]
    }
}

impl std::ops::IndexMut<usize> for Registers {
    fn index_mut(&mut self, index: usize) -> &mut Option<Term> {
        &mut self.0[index]
    }
}

#[derive(Clone, Default)]
pub struct Machine<'m> {
    /// The block whose cut the way set out from.
    pub origin: Option<Label>,
    /// The values that the module has defined since then, and the blocks that it has entered.
    pub values: FxHashMap<Value, Parts>,
    pub trail: Vec<Label>,
    /// The index of the latest `switch`, and the number that it is.
    pub chosen: Option<(Term, Term)>,
    /// The memory that both sides share, since the last event.
    pub memory: Option<Term>,
    /// The event that the module waits at, the bytes of a write that the code has made, and whether it has
    /// done all of it.
    pub owed: Option<Effect<'m>>,
    pub written: Vec<Range<i64>>,
    pub has_done_it: bool,
    /// The index of an instruction, unless the code is on its way to a computed address.
    pub pc: usize,
    pub jumps_to: Option<Term>,
    /// `None` for one whose contents are unknown.
    pub registers: Registers,
    /// `fflags`, likewise.
    pub flags: Option<Term>,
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
    pub frame_size: i64,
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
    /// What `fflags` held, in a handler of a target that has it.
    pub entry_flags: Option<Term>,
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
    /// Each value, with its type, by its number.
    pub named: Vec<Option<Value>>,
    pub definitions: Vec<Option<super::module::Definition<'m>>>,
    /// What the values that come from before a cut are taken to be.
    pub unknowns: Vec<Option<Parts>>,
    /// The instructions that have a hint. They only decide which branches are read as choices.
    pub hinted: BTreeSet<usize>,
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

    pub fn unknown_register(&mut self) -> Term {
        self.judge.terms.fresh(Sort::Bits(self.bits as u8))
    }

    /// Nothing is known but where the code is, and `sp`.
    pub fn machine_at(&mut self, pc: usize, sp: i64) -> Machine<'m> {
        let mut machine = Machine { pc, sp, ..Machine::default() };
        machine.registers[Reg::ZERO.index()] = Some(self.constant(0));
        machine.registers[Reg::SP.index()] = Some(self.address_at(self.in_stack(sp)));
        machine
    }

    /// Whether the module has yet to take a branch, so that what the code does next may lie beyond it.
    pub fn is_ahead(&self, state: &State) -> bool {
        matches!(state.stops[0], Some(Stop::Fork(_)))
    }

    pub fn spot(&mut self, address: Term) -> Spot {
        let (base, offset) = self.judge.terms.split_constant(address);
        (base, sysi_riscv::sign_extend(offset as u64, self.bits))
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

    pub fn get(&mut self, state: &mut State, register: Reg) -> Term {
        let bits = if register.is_float() { self.float_bits() } else { self.bits };
        *state.own.registers[register.index()]
            .get_or_insert_with(|| self.judge.terms.fresh(Sort::Bits(bits as u8)))
    }

    pub fn cell(&mut self, state: &mut State, at: Spot) -> Term {
        let origin = state.own.origin;
        *state
            .own
            .cells
            .entry(at)
            .or_insert_with(|| self.at_home(origin, at).unwrap_or_else(|| self.unknown_register()))
    }

    pub fn fail(&self, state: &State, what: impl std::fmt::Display) -> Box<Diagnostic> {
        self.judge.failure(format!("at +{:#x}, {what}", self.code.offset(state.own.pc)))
    }

    pub fn same(&mut self, state: &State, module: Term, code: Term, what: impl FnOnce() -> String) -> Judged {
        let offset = self.code.offset(state.own.pc);
        self.judge.same(state.path, [module, code], || format!("at +{offset:#x}, {}", what()))
    }

    /// What the code should do next, for a message.
    pub fn owed(&self, state: &State) -> String {
        match &state.own.owed {
            Some(Effect::Write(to, _)) => format!("the module writes {} bytes", to.size),
            Some(Effect::Device { .. }) => "the module reaches a device".into(),
            Some(Effect::Call { call, .. }) => format!("the module calls `{}`", call.callee),
            Some(Effect::Instructions(..)) => {
                "the module asks for one of the processor's own instructions".into()
            }
            Some(Effect::Return(_)) | None => "the module has no more effects".into(),
        }
    }
}
