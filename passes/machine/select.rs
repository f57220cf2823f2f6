//! `sysi` -> `selected`, on RV64: each operator becomes an instruction or two, and the value `vN`
//! the register `%N`.
//!
//!     (let v1 (const 4)) (let v2 (add v0 v1))  =>  (li %1 4) (addi %2 %0 4)
//!     (let v3 (le v2 v0)) (br v3 (b1) (b2))    =>  ... (br ge %0 %2 b1 b2)
//!
//! Constants become immediates where they fit, and a branch takes over a comparison of its own
//! block. What that leaves unused goes in `remove-dead-code`.

pub mod operators;

use smallvec::smallvec;

use super::builder::{self, Builder, Registers, Selector, ZERO};
use crate::abi::Interfaces;
use crate::ir::graph::{Value, sysi};
use crate::ir::machine::Area;
use crate::ir::machine::hints::Fact;
use crate::ir::machine::selected::*;
use crate::passes::Context;
use crate::riscv::{Condition, Inst, Op};

pub fn run(cx: &Context, module: sysi::Module) -> Module {
    builder::module::<Select>(&module, cx.options.level, &Interfaces::of(&module))
}

struct Select<'f>(Builder<'f>);

impl Select<'_> {
    fn all(&self, values: &[Value]) -> Vec<Register> {
        values.iter().map(|&value| self.0.register(value)).collect()
    }

    fn define(&mut self, rd: Register, op: &sysi::Op) {
        let (span, code) = (self.0.span, &mut self.0);
        match op {
            sysi::Op::Const(node) if node.value == 0 => {}
            sysi::Op::Const(node) => code.inst(Inst::constant(Op::Li, rd, node.value)),
            sysi::Op::Binary(node) => code.operate(node.op, rd, code.term(node.lhs), code.term(node.rhs)),
            sysi::Op::Sext(node) => code.extend(node.width, rd, code.register(node.operand)),
            sysi::Op::SlotAddress(slot) => {
                code.emit(Local { span, op: Op::Addi, register: rd, area: Area::Slot(slot.name), offset: 0 })
            }
            sysi::Op::DataAddress(data) => code.emit(La { span, rd, symbol: data.name }),
            sysi::Op::Load(node) => code.access(code.load_op(node.width), rd, node.address, node.offset),
            sysi::Op::DeviceLoad(node) => code.access(code.load_op(node.width), rd, node.address, 0),
        }
    }
}

impl<'f> Selector<'f> for Select<'f> {
    fn new(builder: Builder<'f>) -> Self {
        Select(builder)
    }

    fn builder(&mut self) -> &mut Builder<'f> {
        &mut self.0
    }

    fn pass(&mut self, value: Value, _: Value) -> Registers {
        smallvec![self.0.register(value)]
    }

    fn renew(&mut self, value: Value) {
        let register = self.0.fresh();
        self.0.alias(value, register);
    }

    fn notes(&self, value: Value, notes: &mut Vec<Note>) {
        let register = self.0.register(value);
        notes.extend((register != ZERO).then(|| self.0.note(value, Fact::Low(value, ()), register)));
    }

    fn receive(&mut self, params: &[Value]) {
        self.0.emit(Receive { span: self.0.span, registers: self.all(params) });
    }

    fn instr(&mut self, instr: &sysi::Instr) {
        let code = &mut self.0;
        match instr {
            sysi::Instr::Let(node) => self.define(self.0.register(node.value), &node.op),
            sysi::Instr::Store(node) => code.access(
                Builder::store_op(node.width),
                code.register(node.value),
                node.address,
                node.offset,
            ),
            sysi::Instr::DeviceStore(node) => {
                code.access(Builder::store_op(node.width), code.register(node.value), node.address, 0)
            }
            sysi::Instr::Copy(node) => code.fill(node.to, Some(node.from), node.size, node.align),
            sysi::Instr::Clear(node) => code.fill(node.address, None, node.size, node.align),
            sysi::Instr::Call(node) => {
                let (args, results) = (self.all(&node.args), self.all(&node.results));
                self.0.emit(Invoke { span: node.span, callee: node.callee, args, results });
            }
        }
    }

    fn branch(&mut self, test: Value, then: Edge, otherwise: Edge) {
        let code = &mut self.0;
        let (condition, lhs, rhs) = match code.local_definition(test) {
            Some(sysi::Op::Binary(node)) if node.op.is_comparison() => {
                operators::condition(node.op, code.term(node.lhs), code.term(node.rhs))
            }
            _ => (Condition::Ne, code.register(test), ZERO),
        };
        code.finish_with_branch(condition, lhs, rhs, then, otherwise);
    }

    fn results(&mut self, values: &[Value]) -> Vec<Register> {
        self.all(values)
    }
}
