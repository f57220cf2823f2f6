//! Floating-point operators, and moves between the two kinds of register.

use super::builder::{Builder, ZERO};
use sysi_ir::float::{Operation, Whole};
use sysi_ir::graph::{Value, sysi};
use sysi_ir::machine::Area;
use sysi_ir::machine::selected::{Invoke, Local, Register};
use sysi_ir::{Float, FloatOp, Name, Width};
use sysi_riscv::{Action, Fpu, Inst, Op, Reg, Routine, load_immediate};

/// RV32 has no move between a pair of registers and an `f64`, so that goes through this slot.
pub const TRANSFER: &str = "%transfer";

impl Builder<'_> {
    /// With a rounding mode of its own, so that `frm` does not matter.
    fn run(&mut self, fpu: Fpu, rd: Register, sources: &[Register]) {
        let op = match fpu {
            Fpu::Compute(FloatOp { operation: Operation::Neg, format }) => {
                [Op::FnegS, Op::FnegD][format as usize]
            }
            Fpu::Compute(FloatOp { operation: Operation::Abs, format }) => {
                [Op::FabsS, Op::FabsD][format as usize]
            }
            _ => Op::find(Action::Float(fpu), sources.len() > 1).expect("an instruction for each operator"),
        };
        let imm = if let Fpu::Compute(op) = fpu { op.rounding() as i64 } else { 0 };
        let [rs1, rs2, rs3] = [0, 1, 2].map(|at| sources.get(at).copied().unwrap_or(ZERO));
        self.inst(Inst { op, rd, rs1, rs2, rs3, imm });
    }

    fn convert(&mut self, op: FloatOp, rd: Register, source: Register) {
        self.run(Fpu::Compute(op), rd, &[source]);
    }

    fn transfer(&mut self, op: Op, register: Register, offset: i64) {
        self.uses_transfer = true;
        self.emit(Local { span: self.span, op, register, area: Area::Slot(Name::new(TRANSFER)), offset });
    }

    /// Writes the value's integer registers.
    fn move_to_integers(&mut self, value: Value, format: Float, source: Register) {
        if format.bits() <= self.target.register_bits() {
            self.convert(Operation::ToBits.on(format), self.register(value), source);
            return self.extend_high(value, format.width());
        }
        self.transfer(Op::Fsd, source, 0);
        self.transfer(Op::Lw, self.register(value), 0);
        self.high_register(value).into_iter().for_each(|high| self.transfer(Op::Lw, high, 4));
    }

    fn move_to_float(&mut self, value: Value, format: Float, rd: Register) {
        if self.constant(value).is_some_and(|bits| format == Float::F64 && self.make_short_double(bits, rd)) {
        } else if format.bits() <= self.target.register_bits() {
            self.convert(Operation::FromBits.on(format), rd, self.register(value));
        } else {
            self.pair(value)
                .into_iter()
                .zip([0, 4])
                .for_each(|(half, offset)| self.transfer(Op::Sw, half, offset));
            self.transfer(Op::Fld, rd, 0);
        }
    }

    /// Makes an `f64` from the integer or the `f32` that it equals, if there is one and that is shorter.
    fn make_short_double(&mut self, bits: i64, rd: Register) -> bool {
        let length = |number: i64| load_immediate(Reg::T0, number, self.target).len();
        let plain = if self.target.splits_words() { usize::MAX } else { length(bits) };
        let (from_integer, widen) =
            (Operation::FromInt(Whole::I32).on(Float::F64), Operation::Resize.on(Float::F64));
        let integer = Operation::ToInt(Whole::I32).on(Float::F64).on_words([bits]);
        let single = Operation::Resize.on(Float::F32).on_words([bits]);
        if from_integer.on_words([integer]) == bits && length(integer) < plain {
            let integer = self.number(integer);
            self.convert(from_integer, rd, integer);
        } else if widen.on_words([single]) == bits && length(single) + 1 < plain {
            let (word, narrow) = (self.number(single), self.fresh());
            self.convert(Operation::FromBits.on(Float::F32), narrow, word);
            self.convert(widen, rd, narrow);
        } else {
            return false;
        }
        true
    }

    /// Before a use that wants the value in integer registers.
    pub fn fetch_integer(&mut self, value: Value) {
        if let Some(bank) = self.only_bank(value) {
            self.renew(value);
            self.move_to_integers(value, bank.format, bank.register);
        }
    }

    /// Before an instruction: brings those operands that it wants in integer registers there.
    pub fn fetch_integers(&mut self, instr: &sysi::Instr) {
        if self.banks.is_empty() {
            return;
        }
        let count = if matches!(instr, sysi::Instr::Store(node) if self.stored_as_float(node).is_some()) {
            1
        } else {
            usize::MAX
        };
        let uses = instr.operands().into_iter().zip(self.wanted(instr)).take(count);
        uses.filter(|it| it.1.is_none()).for_each(|(&value, _)| self.fetch_integer(value));
    }

    /// The instruction and the register for a store of a value that is in a floating-point one.
    pub fn stored_as_float(&self, node: &sysi::Store) -> Option<(Op, Register)> {
        let bank = self.only_bank(node.value).filter(|bank| bank.format.bits() == node.width.bits())?;
        Some((Op::float_accesses(bank.format)[1], bank.register))
    }

    pub fn float_register(&mut self, value: Value, format: Float) -> Register {
        self.bank(value).filter(|bank| bank.format == format).map(|bank| bank.register).unwrap_or_else(|| {
            let rd = self.fresh();
            self.fetch_integer(value);
            self.move_to_float(value, format, rd);
            rd
        })
    }

    /// After values have been made in integer registers: copies those that are also wanted as floats.
    pub fn copy_to_banks(&mut self, values: &[Value]) {
        for &value in values {
            if let Some(bank) = self.bank(value).filter(|bank| !bank.is_only) {
                self.move_to_float(value, bank.format, bank.register);
            }
        }
    }

    /// `make` writes the value to the floating-point register that it is given.
    pub fn define_float(&mut self, value: Value, format: Float, make: impl FnOnce(&mut Self, Register)) {
        if let Some(bank) = self.only_bank(value) {
            return make(self, bank.register);
        }
        let made = self.fresh();
        make(self, made);
        self.move_to_integers(value, format, made);
    }

    pub fn float(&mut self, value: Value, &sysi::Float { op, ref operands }: &sysi::Float) {
        if let Some(routine) = Routine::for_float(op, self.target) {
            return self.call_routine(value, op, operands, routine);
        } else if !self.target.computes(op) {
            return self.change_sign(value, op, operands[0]);
        }
        let (mut fpu, mut operands) = (Fpu::Compute(op), operands.clone());
        if op.operation == Operation::Fma {
            let negated = [0, 2]
                .map(|at| self.negation_of(operands[at], op.format).map(|it| operands[at] = it).is_some());
            fpu = if negated == [false; 2] { fpu } else { Fpu::Fused(op.format, negated[0], negated[1]) };
        }
        let source = |&operand| match op.operand().float() {
            Some(format) => self.float_register(operand, format),
            None => self.register(operand),
        };
        let sources: Vec<Register> = operands.iter().map(source).collect();
        match op.result().float() {
            Some(format) => self.define_float(value, format, |this, rd| this.run(fpu, rd, &sources)),
            None => {
                self.run(fpu, self.register(value), &sources);
                self.extend_high(value, op.result_width());
            }
        }
    }

    fn negation_of(&self, value: Value, format: Float) -> Option<Value> {
        let sysi::Op::Float(node) = self.local_definition(value)? else { return None };
        (node.op == Operation::Neg.on(format)).then(|| node.operands[0])
    }

    fn call_routine(&mut self, value: Value, op: FloatOp, operands: &[Value], routine: Routine) {
        let (bits, mut args) = (self.target.register_bits(), Vec::new());
        for &operand in operands {
            if op.operand_bits() > bits {
                args.extend(self.pair(operand))
            } else {
                args.push(self.register(operand))
            }
        }
        let mut results = vec![self.register(value)];
        results.extend(
            (op.result_width().bits() > bits)
                .then(|| self.high_register(value).unwrap_or_else(|| self.fresh())),
        );
        self.emit(Invoke { span: self.span, callee: routine.symbol(), args, results });
        self.extend_high(value, op.result_width());
    }

    /// Negation or `abs`, in integer registers.
    fn change_sign(&mut self, value: Value, op: FloatOp, operand: Value) {
        let is_pair = op.format.bits() > self.target.register_bits();
        let [low, top] = if is_pair { self.pair(operand) } else { [self.register(operand); 2] };
        let sign = -1 << (op.format.bits().min(self.target.register_bits()) - 1);
        let changed = if op.operation == Operation::Neg {
            let sign = self.number(sign);
            self.binary(Op::Xor, top, sign)
        } else {
            let count = i64::from(self.target.register_bits() - sign.trailing_zeros());
            let raised = self.immediate(Op::Slli, top, count);
            self.immediate(Op::Srli, raised, count)
        };
        if is_pair {
            return self.alias_pair(value, [low, changed]);
        }
        let width = if op.operation == Operation::Neg { op.format.width() } else { Width::I64 };
        self.extend(width, self.register(value), changed);
        self.extend_high(value, op.format.width());
    }
}
