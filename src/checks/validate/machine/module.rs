//! The module's side: it runs a block ahead of the code, and lists the effects that the code owes.

use smallvec::smallvec;

use super::state::{Checker, Content, Effect, Parts, Reach, State};
use crate::abi::Word;
use crate::ir::graph::Value;
use crate::ir::graph::sysi::*;
use crate::ir::{Region, ValueType, Width};
use crate::riscv::Reg;
use crate::smt::{Sort, Term};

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
            return (0..64 / self.bits).map(|_| self.unknown()).collect();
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
        if let Some(known) = state.values.get(&value).or(self.unknowns[value.index()].as_ref()) {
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
                    let address = placed.unwrap_or_else(|| self.unknown());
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
                        .unwrap_or_else(|| self.unknown());
                    self.extended(address, false)
                }
                Op::Load(Load { width, .. })
                | Op::DeviceLoad(DeviceLoad { width, .. })
                | Op::Sext(Sext { width, .. }) => self.unknown_of(width.bits(), width.is_signed()),
                Op::Binary(Binary { op, .. }) if op.is_comparison() => self.unknown_of(1, false),
                Op::Binary(Binary { op, .. }) => self.unknown_of(if op.is_narrow() { 32 } else { 64 }, true),
            },
            Some(Definition::Passed(word)) => self.unknown_word(word),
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
        (size, align): (u32, u32),
    ) -> Reach {
        let address = self.value(state, address)[0];
        let address = self.judge.terms.offset(address, offset);
        Reach { at: self.spot(address), size, align, in_slot: self.is_slot(region) }
    }

    pub fn is_slot(&self, region: Region) -> bool {
        matches!(region, Region::Named(name) if self.slots.contains_key(&name))
    }

    fn emit(&mut self, state: &mut State<'m>, effect: Effect<'m>) {
        if !matches!(effect, Effect::Write(Reach { size: 0, .. }, _)) {
            state.phases.back_mut().expect("an open phase").effect = Some(effect);
            state.phases.push_back(self.phase());
        }
    }

    fn emit_device(&mut self, state: &mut State<'m>, address: Value, bits: Term, writes: bool) {
        let at = self.reach(state, Region::Heap, (address, 0), (0, 0)).at;
        self.emit(state, Effect::Device { at, bits, writes });
    }

    pub fn run_block(&mut self, state: &mut State<'m>, block: &'m PooledBlock) {
        for instr in &self.function.instrs[block.body] {
            match *instr {
                Instr::Let(Let { value, .. }) if self.is_fixed(value) => {}
                Instr::Let(Let { value, ref op, .. }) => {
                    let parts = self.compute(state, op);
                    state.values.insert(value, parts);
                }
                Instr::Store(Store { width, region, address, offset, value, .. }) => {
                    let to = self.reach(state, region, (address, offset), (width.bytes(), width.bytes()));
                    let parts = self.value(state, value);
                    self.emit(state, Effect::Write(to, Content::Word(parts)));
                }
                Instr::Copy(Copy { size, align, to_region, to, from_region, from, .. }) => {
                    let to = self.reach(state, to_region, (to, 0), (size, align));
                    let from = self.reach(state, from_region, (from, 0), (size, align));
                    self.emit(state, Effect::Write(to, Content::From(from)));
                }
                Instr::Clear(Clear { size, align, region, address, .. }) => {
                    let to = self.reach(state, region, (address, 0), (size, align));
                    self.emit(state, Effect::Write(to, Content::Zeros));
                }
                Instr::DeviceStore(DeviceStore { width, address, value, .. }) => {
                    let bits = match width.bits() > self.bits {
                        // No one instruction makes such an access.
                        true => self.judge.terms.fresh(Sort::WORD),
                        false => self.low_bits(state, value, width),
                    };
                    self.emit_device(state, address, bits, true);
                }
                Instr::Call(ref call) => {
                    let (args, words) = (
                        self.values(state, &call.args),
                        &self.program.interfaces[call.callee].convention.results,
                    );
                    if let Some((owed, results)) = self.in_place_of(call, &args) {
                        state.values.extend(call.results.iter().copied().zip(results));
                        owed.into_iter().for_each(|owed| self.emit(state, Effect::Instruction(owed)));
                        continue;
                    }
                    let results: Vec<_> = words.iter().map(|word| self.unknown_word(word)).collect();
                    state.values.extend(call.results.iter().copied().zip(results.iter().cloned()));
                    self.emit(state, Effect::Call { call, args, results });
                }
            }
        }
    }

    fn compute(&mut self, state: &mut State<'m>, op: &Op) -> Parts {
        match *op {
            Op::Binary(ref binary) => self.binary(state, binary),
            Op::Sext(Sext { width, operand }) => {
                let bits = self.low_bits(state, operand, width);
                self.extended(bits, true)
            }
            Op::Load(Load { width, region, address, offset, .. }) => {
                let from = self.reach(state, region, (address, offset), (width.bytes(), width.bytes()));
                let phase = state.phases.back_mut().expect("an open phase");
                let known = phase.loads.entry(from.at).or_insert(from);
                *known = Reach {
                    in_slot: known.in_slot || from.in_slot,
                    ..if known.size < from.size { from } else { *known }
                };
                let bits = self.contents(phase.memory, from.at, from.size);
                self.extended(bits, width.is_signed())
            }
            Op::DeviceLoad(DeviceLoad { width, address }) => {
                let bits = self.judge.terms.fresh(Sort::Bits(width.bits() as u8));
                self.emit_device(state, address, bits, false);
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
