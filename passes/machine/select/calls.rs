//! The words of a call as the convention passes them: in one register, or on RV32 in two or in memory.

use super::builder::{Builder, ZERO};
use sysi_ir::abi::{Convention, Layouts, Location, Part, Passing, Word};
use sysi_ir::graph::{Value, sysi};
use sysi_ir::machine::Area;
use sysi_ir::machine::selected::*;
use sysi_ir::{Float, Target};
use sysi_riscv::{Inst, Op, Reg};

/// The register-sized arguments of a call, in order. One that only pads the stack is `zero`.
struct Parts(Vec<Register>, Target);

impl Parts {
    fn at(&mut self, part: Part) -> &mut Register {
        let index = match part {
            Part::Register(number) => number.into(),
            Part::Stack(offset) => {
                usize::from(self.1.argument_registers()) + (offset / self.1.register_bytes()) as usize
            }
            Part::Float(..) => unreachable!("a float names its own register"),
        };
        self.0.resize(self.0.len().max(index + 1), ZERO);
        &mut self.0[index]
    }
}

/// The offsets of a buffer's word's halves in its memory. Its address has no upper half.
fn halves_at(offset: u32) -> impl Iterator<Item = (usize, i64)> {
    (0..if offset == 0 { 1 } else { 2 }).map(move |half| (half, i64::from(offset) + 4 * half as i64))
}

/// The words that travel in floating-point registers, each with its format and its register.
fn floats<'w>(values: &'w [Value], words: &'w [Word]) -> impl Iterator<Item = (Value, Float, Register)> + 'w {
    values.iter().zip(words).filter_map(|(&value, word)| match word.location {
        Location::One(Part::Float(number, format)) => {
            Some((value, format, Reg::float_argument(number.into()).into()))
        }
        _ => None,
    })
}

impl Builder<'_> {
    /// The registers in which a value arrives.
    fn homes(&mut self, value: Value) -> [Register; 2] {
        [self.register(value), self.high_register(value).unwrap_or_else(|| self.fresh())]
    }

    /// `halves` gives the registers of each word that does not travel in memory.
    fn parts(
        &mut self,
        values: &[Value],
        words: &[Word],
        halves: fn(&mut Self, Value) -> [Register; 2],
    ) -> Parts {
        let mut parts = Parts(Vec::new(), self.target);
        for (&value, word) in values.iter().zip(words) {
            match word.location {
                Location::One(Part::Float(..)) => {}
                Location::One(part) => *parts.at(part) = self.register(value),
                Location::Two(low, high) => [low, high]
                    .into_iter()
                    .zip(halves(self, value))
                    .for_each(|(part, half)| *parts.at(part) = half),
                Location::Behind { .. } => {}
            }
        }
        parts
    }

    fn sent(&mut self, values: &[Value], words: &[Word]) -> Parts {
        self.parts(values, words, Self::pair)
    }

    fn taken(&mut self, values: &[Value], words: &[Word]) -> Parts {
        self.parts(values, words, Self::homes)
    }

    /// Puts the floats in their registers, and gives those.
    fn send_floats(&mut self, values: &[Value], words: &[Word]) -> Vec<Register> {
        let moves: Vec<_> = floats(values, words)
            .map(|(value, format, to)| (to, self.float_register(value, format)))
            .collect();
        moves.iter().for_each(|&(to, from)| self.inst(Inst::mv(to, from)));
        moves.into_iter().map(|it| it.0).collect()
    }

    /// Completes the values that have just arrived.
    fn take_words(&mut self, values: &[Value], words: &[Word]) {
        for (value, format, from) in floats(values, words) {
            self.define_float(value, format, |this, rd| this.inst(Inst::mv(rd, from)));
        }
        values
            .iter()
            .zip(words)
            .filter(|it| it.1.float().is_none())
            .for_each(|(&value, word)| self.extend_high(value, word.width));
    }

    pub fn receive(&mut self, params: &[Value]) {
        let (convention, span) = (&self.interfaces[self.source.name].convention, self.span);
        let (mut parts, mut loads) = (self.taken(params, &convention.arguments), Vec::new());
        if self.returns_in_memory(convention) {
            let address = self.fresh();
            *parts.at(Part::Register(0)) = *self.result_address.insert(address);
        }
        for (&value, word) in params.iter().zip(&convention.arguments) {
            if let Location::Behind { pointer, offset } = word.location {
                if offset == 0 {
                    *parts.at(pointer) = self.fresh();
                }
                loads.extend(halves_at(offset).map(|(half, at)| {
                    Inst::immediate(Op::Lw, self.homes(value)[half], *parts.at(pointer), at)
                }));
            }
        }
        parts.0.extend(floats(params, &convention.arguments).map(|it| it.2));
        self.emit(Receive { span, registers: parts.0 });
        self.load_narrow_arguments();
        for load in loads {
            self.note_load(load.rd);
            self.inst(load);
        }
        self.take_words(params, &convention.arguments);
        self.copy_to_banks(params);
    }

    fn returns_in_memory(&self, convention: &Convention) -> bool {
        convention.result == Passing::Pair && self.target.splits_words()
    }

    pub fn results(&mut self, values: &[Value]) -> Vec<Register> {
        let words = &self.interfaces[self.source.name].convention.results;
        for (&value, word) in values.iter().zip(words) {
            if let (Location::Behind { offset, .. }, Some(address)) = (word.location, self.result_address) {
                let halves = self.pair(value);
                halves_at(offset)
                    .for_each(|(half, at)| self.inst(Inst::sources(Op::Sw, address, halves[half], at)));
            }
        }
        [self.sent(values, words).0, self.send_floats(values, words)].concat()
    }

    fn outgoing(&mut self, op: Op, register: Register, offset: i64) -> Register {
        self.emit(Local { span: self.span, op, register, area: Area::Outgoing, offset });
        register
    }

    /// The buffers of a call lie above its stack arguments, the result first.
    pub fn call(&mut self, call: &sysi::Call) {
        let convention: &Convention = &self.interfaces[call.callee].convention;
        let (first, size) =
            (i64::from(convention.stack_bytes.next_multiple_of(8)), i64::from(Layouts::PAIR_SIZE));
        let (mut args, mut buffers) = (self.sent(&call.args, &convention.arguments), Vec::new());
        buffers.extend(self.returns_in_memory(convention).then_some(Part::Register(0)));
        for (&value, word) in call.args.iter().zip(&convention.arguments) {
            if let Location::Behind { pointer, offset } = word.location {
                buffers.extend((offset == 0).then_some(pointer));
                let (halves, start) = (self.pair(value), first + size * (buffers.len() as i64 - 1));
                halves_at(offset).for_each(|(half, at)| _ = self.outgoing(Op::Sw, halves[half], start + at));
            }
        }
        for (pointer, index) in buffers.into_iter().zip(0..) {
            let address = self.fresh();
            *args.at(pointer) = self.outgoing(Op::Addi, address, first + size * index);
        }
        let mut results = self.taken(&call.results, &convention.results).0;
        results.extend(floats(&call.results, &convention.results).map(|it| it.2));
        args.0.extend(self.send_floats(&call.args, &convention.arguments));
        self.emit(Invoke { span: call.span, callee: call.callee, args: args.0, results });
        for (&value, word) in call.results.iter().zip(&convention.results) {
            if let Location::Behind { offset, .. } = word.location {
                let halves = self.homes(value);
                halves_at(offset).for_each(|(half, at)| _ = self.outgoing(Op::Lw, halves[half], first + at));
            }
        }
        self.take_words(&call.results, &convention.results);
    }
}
