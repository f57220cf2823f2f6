//! One call of a function, for the check of constant time: its registers, and the private part of its frame.
//!
//! Claim: these follow each instruction exactly, and what has not been written is secret. The slots, whose places
//! `validate` has held the code to, are objects of [`Memory`].

use std::collections::BTreeMap;
use std::ops::Range;

use sysi_ir::abi::{Location, Part, Word};
use sysi_ir::graph::sysi::Function;
use sysi_ir::machine::hints::FunctionHints;
use sysi_riscv::{Reg, RegSet};

use super::super::code::Code;
use super::memory::{Exact, Memory, Object, Value};

const CELL: i64 = 4;

pub struct Body<'m> {
    pub function: &'m Function,
    pub code: Code,
    pub frame_size: u64,
    slots: Vec<Range<i64>>,
}

#[derive(Clone, Default, PartialEq)]
pub struct State {
    registers: BTreeMap<usize, Value>,
    cells: BTreeMap<i64, Value>,
}

/// A register, or a register's worth of memory.
pub enum Holder {
    Register(Reg),
    At(Value),
}

impl State {
    pub fn get(&self, register: Reg) -> Value {
        let zero = (register == Reg::ZERO).then(|| Value::exactly(Exact::Number(0)));
        zero.or_else(|| self.registers.get(&register.index()).cloned()).unwrap_or_else(Value::secret)
    }

    pub fn set(&mut self, register: Reg, value: Value) {
        self.registers.insert(register.index(), value);
    }

    pub fn keep_only(&mut self, kept: RegSet) {
        self.registers.retain(|&index, _| kept.iter().any(|register| register.index() == index));
    }

    pub fn holder(&self, part: Part) -> Holder {
        match part {
            Part::Register(number) => Holder::Register(Reg::argument(number.into())),
            Part::Float(number, _) => Holder::Register(Reg::float_argument(number.into())),
            Part::Stack(offset) => Holder::At(self.get(Reg::SP).moved(Some(offset.into()))),
        }
    }
}

fn cells(offset: i64, size: i64) -> impl Iterator<Item = i64> {
    offset.div_euclid(CELL)..=(offset + size - 1).div_euclid(CELL)
}

impl<'m> Body<'m> {
    pub fn new(function: &'m Function, hints: &FunctionHints, code: Code) -> Body<'m> {
        let placed = |&(name, start): &(_, i64)| {
            Some(start..start + i64::from(function.slots.iter().find(|it| it.name == name)?.size))
        };
        let mut each: Vec<_> = hints.frame.slots.iter().filter_map(placed).collect();
        each.sort_unstable_by_key(|slot| slot.start);
        // Slots that share bytes are one object.
        each.dedup_by(|next, last| {
            next.start < last.end && {
                last.end = last.end.max(next.end);
                true
            }
        });
        Body { function, code, frame_size: hints.frame.size.into(), slots: each }
    }

    fn in_slot(&self, offset: i64) -> Option<Value> {
        let slot = self.slots.iter().find(|slot| slot.contains(&offset))?;
        Some(Value::address(Object::Slot(self.function.name, slot.start), Some(offset - slot.start)))
    }

    /// With an address in the frame as one in a slot, or at the end of one. Any other is lost, and so counts as secret.
    pub fn loosened(&self, value: Value) -> Value {
        let Exact::Frame(offset) = value.exact else { return value };
        self.in_slot(offset)
            .or_else(|| Some(self.in_slot(offset - 1)?.moved(Some(1))))
            .unwrap_or_else(Value::secret)
    }

    pub fn either(&self, a: &Value, b: &Value) -> Value {
        if a == b { a.clone() } else { self.loosened(a.clone()).or(&self.loosened(b.clone())) }
    }

    pub fn joined(&self, a: &State, b: &State) -> State {
        fn both<K: Ord + Copy>(
            body: &Body,
            a: &BTreeMap<K, Value>,
            b: &BTreeMap<K, Value>,
        ) -> BTreeMap<K, Value> {
            a.iter().filter_map(|(key, own)| Some((*key, body.either(own, b.get(key)?)))).collect()
        }
        State { registers: both(self, &a.registers, &b.registers), cells: both(self, &a.cells, &b.cells) }
    }

    fn private(&self, address: &Value) -> Option<i64> {
        if let Exact::Frame(offset) = address.exact {
            Some(offset).filter(|&it| self.in_slot(it).is_none())
        } else {
            None
        }
    }

    pub fn load(&self, state: &State, memory: &Memory, address: Value, size: i64) -> Value {
        let Some(offset) = self.private(&address) else {
            return memory.load(&self.loosened(address), Some(size));
        };
        let each =
            cells(offset, size).map(|cell| state.cells.get(&cell).cloned().unwrap_or_else(Value::secret));
        let loaded = each.reduce(|all, next| self.either(&all, &next)).expect("a cell");
        if size < CELL { self.loosened(loaded).moved(None) } else { loaded }
    }

    /// False if a secret goes where it cannot be followed.
    pub fn store(
        &self,
        state: &mut State,
        memory: &mut Memory,
        address: Value,
        size: i64,
        value: Value,
    ) -> bool {
        let Some(offset) = self.private(&address) else {
            let (address, value) = (self.loosened(address), self.loosened(value));
            memory.store(&address, Some(size), &value);
            return !value.is_secret || !address.points.is_empty();
        };
        for cell in cells(offset, size) {
            let is_whole = size >= CELL && offset % CELL == 0;
            let old = state.cells.remove(&cell).unwrap_or_else(Value::secret);
            state.cells.insert(cell, if is_whole { value.clone() } else { self.either(&old, &value) });
        }
        true
    }

    pub fn held(&self, state: &State, memory: &Memory, holder: Holder, bytes: i64) -> Value {
        match holder {
            Holder::Register(register) => state.get(register),
            Holder::At(address) => self.load(state, memory, address, bytes),
        }
    }

    /// Where the parts of a word travel. `pair` is the address of a buffer, if not that which its pointer has.
    pub fn holders(&self, state: &State, memory: &Memory, word: &Word, pair: Option<&Value>) -> Vec<Holder> {
        match word.location {
            Location::One(part) => vec![state.holder(part)],
            Location::Two(low, high) => vec![state.holder(low), state.holder(high)],
            Location::Behind { pointer, offset } => {
                let base =
                    pair.cloned().unwrap_or_else(|| self.held(state, memory, state.holder(pointer), CELL));
                let parts = (offset..offset + word.width.bytes()).step_by(CELL as usize);
                parts.map(|at| Holder::At(base.clone().moved(Some(at.into())))).collect()
            }
        }
    }
}
