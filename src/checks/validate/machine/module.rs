//! The module's side, with each word in the parts that registers hold.
//!
//! Claim: each step does what the IR's instruction does. A value from before the cut is any word that its
//! definition allows, and a constant or an address is made again wherever it is used.

use smallvec::smallvec;

use super::state::{Checker, Content, Effect, Parts, State};
use sysi_ir::abi::Word;
use sysi_ir::graph::sysi::*;
use sysi_ir::graph::{Label, Value};
use sysi_ir::{Region, ValueType, Width};
use sysi_riscv::Reg;
use sysi_simulation::ir::{self, Next};
use sysi_simulation::{Access, Event, Fork, Stop};
use sysi_smt::{Sort, Term};

/// Where a value comes from, if that says something about it wherever it is used.
#[derive(Clone, Copy)]
pub enum Definition<'m> {
    Op(&'m Op),
    Passed(&'m Word),
}

impl<'m> Checker<'m> {
    pub fn find_definitions(&mut self) {
        let passed =
            |values: &'m [Value], words: &'m [Word]| values.iter().zip(words.iter().map(Definition::Passed));
        let mut found: Vec<_> = passed(&self.function.blocks[0].params, &self.convention.arguments).collect();
        for instr in self.function.each_instr() {
            match instr {
                Instr::Let(it) => found.push((&it.value, Definition::Op(&it.op))),
                Instr::Call(it) => {
                    found.extend(passed(&it.results, &self.program.interfaces[it.callee].convention.results))
                }
                Instr::Store(_) | Instr::Copy(_) | Instr::Clear(_) | Instr::DeviceStore(_) => {}
            }
        }
        found.into_iter().for_each(|(value, definition)| self.definitions[value.index()] = Some(definition));
    }

    /// The word that some bits extend to.
    pub fn extended(&mut self, bits: Term, signed: bool) -> Parts {
        let terms = &mut self.judge.terms;
        let word = terms.resize(bits, 64, signed);
        (0..64).step_by(self.bits as usize).map(|low| terms.extract(word, low, self.bits)).collect()
    }

    fn unknown_of(&mut self, bits: u32, signed: bool) -> Parts {
        if bits == 64 {
            return (0..64 / self.bits).map(|_| self.unknown_register()).collect();
        }
        let bits = self.judge.terms.fresh(Sort::Bits(bits as u8));
        self.extended(bits, signed)
    }

    pub fn unknown_word(&mut self, word: &Word) -> Parts {
        self.unknown_of(if word.range == (0, 1) { 1 } else { word.width.bits() }, word.width.is_signed())
    }

    pub fn value(&mut self, state: &State, value: Value) -> Parts {
        let parts = self.as_defined(state, value);
        match (&parts[..], value.ty()) {
            (&[low, _], ValueType::I32) => self.operators().signed(low).into(),
            (_, ValueType::I32 | ValueType::I64 | ValueType::Pointer) => parts,
        }
    }

    fn as_defined(&mut self, state: &State, value: Value) -> Parts {
        if let Some(known) = state.own.values.get(&value).or(self.unknowns[value.index()].as_ref()) {
            return known.clone();
        }
        let parts = match self.definitions[value.index()] {
            Some(Definition::Op(op)) => match *op {
                Op::Const(Const { value }) => {
                    let word = self.judge.terms.word(value as u64);
                    self.extended(word, true)
                }
                Op::SlotAddress(SlotAddress { name }) => {
                    let placed = self
                        .slots
                        .get(&name)
                        .map(|&offset| self.judge.terms.offset(self.entry[Reg::SP.index()], offset));
                    let address = placed.unwrap_or_else(|| self.unknown_register());
                    self.extended(address, false)
                }
                Op::DataAddress(DataAddress { name }) if self.program.fixed_data.contains_key(&name) => {
                    let address = self.constant(self.program.fixed_data[&name] as i64);
                    self.extended(address, false)
                }
                Op::DataAddress(DataAddress { name }) => {
                    let address = self
                        .code
                        .address_of(name)
                        .map(|address| self.address(address))
                        .unwrap_or_else(|| self.unknown_register());
                    self.extended(address, false)
                }
                Op::Load(Load { width, .. })
                | Op::DeviceLoad(DeviceLoad { width, .. })
                | Op::Sext(Sext { width, .. }) => self.unknown_of(width.bits(), width.is_signed()),
                Op::Float(Float { op, .. }) => {
                    self.unknown_of(op.result_bits().unwrap_or(1), op.result_bits().is_some())
                }
                Op::Binary(Binary { op, .. }) if op.is_comparison() => self.unknown_of(1, false),
                Op::Binary(Binary { op, .. }) => self.unknown_of(if op.is_narrow() { 32 } else { 64 }, true),
            },
            Some(Definition::Passed(word)) => self.unknown_word(word),
            // A floating-point register holds only the low half of a parameter, whose type gives the rest.
            None if value.ty() == ValueType::I32
                && self.bits == 64
                && self.program.target.floats().is_some() =>
            {
                self.unknown_of(32, true)
            }
            None => self.unknown_of(64, true),
        };
        if !self.is_fixed(value) {
            self.judge.inputs.push((value.to_string(), parts[0]));
        }
        self.unknowns[value.index()].insert(parts).clone()
    }

    /// Whether the value is the same throughout a call of the function, so that code can make it again.
    pub fn is_fixed(&self, value: Value) -> bool {
        matches!(
            self.definitions[value.index()],
            Some(Definition::Op(Op::Const(_) | Op::SlotAddress(_) | Op::DataAddress(_)))
        )
    }

    pub fn values(&mut self, state: &State, values: &[Value]) -> Vec<Parts> {
        values.iter().map(|&value| self.value(state, value)).collect()
    }

    /// At most a register's worth.
    fn low_bits(&mut self, state: &State, value: Value, width: Width) -> Term {
        let low = self.value(state, value)[0];
        self.judge.terms.extract(low, 0, width.bits().min(self.bits))
    }

    /// An access that is defined lies below 2^32 on RV32, so the address's low half settles it.
    fn reach(
        &mut self,
        state: &State,
        region: Region,
        (address, offset): (Value, i64),
        shape: (u32, u32),
    ) -> Access {
        let address = self.value(state, address)[0];
        let address = self.judge.terms.offset(address, offset);
        let space = self.is_slot(region).into();
        Access::new(&mut self.judge.terms, space, address, shape, true)
    }

    pub fn is_slot(&self, region: Region) -> bool {
        matches!(region, Region::Named(name) if self.slots.contains_key(&name))
    }

    fn owe_device(&mut self, state: &mut State<'m>, address: Value, bits: Term, writes: bool) {
        let Access { base, offset, .. } = self.reach(state, Region::Heap, (address, 0), (0, 0));
        state.own.owed = Some(Effect::Device { at: (base, offset), bits, writes });
    }

    /// Runs to the next event, or to the end of the block.
    pub fn step_module(&mut self, state: &mut State<'m>) -> Stop {
        loop {
            match ir::next(self.function, state.at[0]) {
                Next::Enter => state.own.trail.push(Label(state.at[0].block as u32)),
                Next::Instr(instr) => self.run_instr(state, instr),
                Next::End(Terminator::Return(end)) => {
                    state.own.owed = Some(Effect::Return(self.values(state, &end.values)))
                }
                Next::End(Terminator::Unreachable(_)) => return Stop::Undefined,
                Next::End(Terminator::Jump(_)) => {
                    self.take_edge(state, 0);
                    return Stop::Moved;
                }
                Next::End(Terminator::Br(br)) => {
                    let any = match self.value(state, br.test)[..] {
                        [low, high] if br.test.ty() != ValueType::I32 => self.judge.terms.or(low, high),
                        ref parts => parts[0],
                    };
                    return Stop::Fork(Fork::Branch(self.judge.terms.is_non_zero(any)));
                }
                Next::End(Terminator::Switch(switch)) => {
                    return Stop::Fork(Fork::Switch(self.value(state, switch.index)[0], switch.edges.len()));
                }
            }
            match state.own.owed {
                None | Some(Effect::Write(Access { size: 0, .. }, _)) => {
                    (state.own.owed, state.at[0].index) = (None, state.at[0].index + 1)
                }
                Some(Effect::Write(..)) => return Stop::Event(Event::Store),
                Some(Effect::Device { bits, writes: true, .. }) => {
                    return Stop::Event(Event::Write(self.judge.terms.width(bits)));
                }
                Some(Effect::Device { bits, .. }) => {
                    return Stop::Event(Event::Read(self.judge.terms.width(bits)));
                }
                Some(Effect::Call { call: &Call { callee, .. }, .. } | Effect::Instructions(callee, _)) => {
                    return Stop::Event(Event::Call(callee));
                }
                Some(Effect::Return(_)) => return Stop::Event(Event::Return),
            }
        }
    }

    pub fn take_edge(&mut self, state: &mut State<'m>, index: usize) {
        if let Next::End(Terminator::Switch(switch)) = ir::next(self.function, state.at[0]) {
            state.own.chosen = Some((self.value(state, switch.index)[0], self.constant(index as i64)));
        }
        let Edge { label, args } = ir::edge(self.function, state.at[0], index);
        let args = self.values(state, args);
        state.own.values.extend(self.function.block(*label).params.iter().copied().zip(args));
        state.at[0] = ir::entering(*label);
    }

    fn run_instr(&mut self, state: &mut State<'m>, instr: &'m Instr) {
        match *instr {
            Instr::Let(Let { value, .. }) if self.is_fixed(value) => {}
            Instr::Let(Let { value, ref op, .. }) => {
                let parts = self.compute(state, op);
                state.own.values.insert(value, parts);
            }
            Instr::Store(Store { width, region, address, offset, value, .. }) => {
                let to = self.reach(state, region, (address, offset), (width.bytes(), width.bytes()));
                state.own.owed = Some(Effect::Write(to, Content::Word(self.value(state, value))));
            }
            Instr::Copy(Copy { size, align, to_region, to, from_region, from, .. }) => {
                let to = self.reach(state, to_region, (to, 0), (size, align));
                let from = self.reach(state, from_region, (from, 0), (size, align));
                state.own.owed = Some(Effect::Write(to, Content::From(from)));
            }
            Instr::Clear(Clear { size, align, region, address, .. }) => {
                let to = self.reach(state, region, (address, 0), (size, align));
                state.own.owed = Some(Effect::Write(to, Content::Zeros));
            }
            Instr::DeviceStore(DeviceStore { width, address, value, .. }) => {
                let bits = match width.bits() > self.bits {
                    // No one instruction makes such an access.
                    true => self.judge.terms.fresh(Sort::WORD),
                    false => self.low_bits(state, value, width),
                };
                self.owe_device(state, address, bits, true);
            }
            Instr::Call(ref call) => {
                let (args, words) = (
                    self.values(state, &call.args),
                    &self.program.interfaces[call.callee].convention.results,
                );
                if let Some((owed, results)) = self.in_place_of(call, &args) {
                    state.own.values.extend(call.results.iter().copied().zip(results));
                    state.own.owed = (!owed.is_empty()).then_some(Effect::Instructions(call.callee, owed));
                    return;
                }
                let results: Vec<_> = words.iter().map(|word| self.unknown_word(word)).collect();
                state.own.values.extend(call.results.iter().copied().zip(results.iter().cloned()));
                state.own.owed = Some(Effect::Call { call, args, results });
            }
        }
    }

    fn compute(&mut self, state: &mut State<'m>, op: &Op) -> Parts {
        match *op {
            Op::Binary(ref binary) => self.binary(state, binary),
            Op::Float(Float { op, ref operands }) => {
                let operands = self.values(state, operands);
                self.on_floats(op, &operands)
            }
            Op::Sext(Sext { width, operand }) => {
                let bits = self.low_bits(state, operand, width);
                self.extended(bits, true)
            }
            Op::Load(Load { width, region, address, offset, .. }) => {
                let from = self.reach(state, region, (address, offset), (width.bytes(), width.bytes()));
                state.accesses.add(from);
                let bits = self.contents(state, (from.base, from.offset), from.size);
                self.extended(bits, width.is_signed())
            }
            Op::DeviceLoad(DeviceLoad { width, address }) => {
                let bits = self.judge.terms.fresh(Sort::Bits(width.bits() as u8));
                self.owe_device(state, address, bits, false);
                self.extended(bits, width.is_signed())
            }
            Op::Const(_) | Op::SlotAddress(_) | Op::DataAddress(_) => unreachable!("a fixed value"),
        }
    }

    fn binary(&mut self, state: &State, &Binary { op, lhs, rhs, .. }: &Binary) -> Parts {
        let (a, b) = (self.value(state, lhs), self.value(state, rhs));
        if let (&[a], &[b]) = (&a[..], &b[..]) {
            let [a, b] =
                [a, b].map(|word| self.judge.terms.extract(word, 0, if op.is_narrow() { 32 } else { 64 }));
            let result = self.operators().apply(op, a, b);
            return smallvec![self.judge.terms.sign_extend(result, 64)];
        }
        let are_i32 = [lhs, rhs].iter().all(|operand| operand.ty() == ValueType::I32);
        self.operators().on_pairs(op, [a[0], a[1]], [b[0], b[1]], are_i32).into()
    }
}
