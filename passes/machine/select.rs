//! `sysi` -> `selected`: each operator becomes an instruction or two, and the value `vN` the register `%N`.
//!
//!     (let v1 (const 4)) (let v2 (add v0 v1))  =>  (li %1 4) (addi %2 %0 4)
//!     (let v3 (le v2 v0)) (br v3 (b1) (b2))    =>  ... (br ge %0 %2 b1 b2)
//!
//! Constants become immediates where they fit, and a branch takes over a comparison of its own
//! block. What that leaves unused goes in `remove-dead-code`. On RV32 a value of type `i64` has a second
//! register, and the module must have been through `split-words` and `assign-types`.

mod banks;
mod builder;
mod calls;
mod floats;
mod hardware;
mod homes;
mod memory;
mod operators;
mod overlay;
mod pairs;
mod prune;
mod walk;

use self::builder::Builder;
pub use self::builder::{ZERO, fits};
use sysi_framework::Context;
use sysi_ir::abi::Interfaces;
use sysi_ir::graph::{Value, sysi};
use sysi_ir::machine::Area;
use sysi_ir::machine::selected::*;
use sysi_ir::{Diagnostic, Width};
use sysi_riscv::{Condition, Inst, Op};

pub fn run(cx: &Context, module: sysi::Module) -> Result<Module, Diagnostic> {
    if module.target.splits_words() {
        pairs::check(cx, &module)?;
    }
    let mut selected = walk::module(&module, &cx.options, &Interfaces::of(&module));
    // The check of constant time tells slots apart by address, so none shares bytes or starts at the end of another.
    if cx.secrets.borrow().is_used {
        selected
            .functions
            .iter_mut()
            .flat_map(|it| &mut it.slots)
            .for_each(|slot| (slot.overlay, slot.size) = (None, slot.size.saturating_add(1)));
    }
    Ok(selected)
}

impl Builder<'_> {
    fn instr(&mut self, instr: &sysi::Instr) {
        self.fetch_integers(instr);
        match instr {
            sysi::Instr::Let(node) => self.define(node.value, &node.op),
            sysi::Instr::Store(node) => match self.stored_as_float(node) {
                Some((op, register)) => self.access(op, register, node.address, node.offset),
                None => self.store(node.value, node.width, node.address, node.offset),
            },
            sysi::Instr::DeviceStore(node) => {
                let (base, offset) = self.base_of(node.address);
                self.store(node.value, node.width, base, offset)
            }
            sysi::Instr::Copy(node) => self.fill(node.to, Some(node.from), node.size, node.align),
            sysi::Instr::Clear(node) => self.fill(node.address, None, node.size, node.align),
            sysi::Instr::Call(node) if self.open_call(node) => {}
            sysi::Instr::Call(node) => self.call(node),
        }
        self.copy_to_banks(instr.results());
    }

    fn define(&mut self, value: Value, op: &sysi::Op) {
        let (span, rd) = (self.span, self.register(value));
        match op {
            sysi::Op::Const(node) => {
                if rd != ZERO {
                    self.inst(Inst::constant(Op::Li, rd, self.target.wrap(node.value)));
                }
                if self.high_register(value).is_some() {
                    let high = self.number(node.value >> 32);
                    self.set_high(value, high);
                }
            }
            sysi::Op::Binary(node) if self.target.splits_words() => self.on_halves(value, node),
            sysi::Op::Binary(node) => self.operate(node.op, rd, self.term(node.lhs), self.term(node.rhs)),
            sysi::Op::Sext(node)
                if node.width.bytes() >= self.target.register_bytes() && self.target.splits_words() =>
            {
                self.alias(value, self.register(node.operand))
            }
            sysi::Op::Sext(node) => self.extend(node.width, rd, self.register(node.operand)),
            sysi::Op::SlotAddress(slot) => {
                self.emit(Local { span, op: Op::Addi, register: rd, area: Area::Slot(slot.name), offset: 0 })
            }
            sysi::Op::DataAddress(data) => match self.fixed_data.get(&data.name) {
                Some(&address) => self.inst(Inst::constant(Op::Li, rd, self.target.wrap(address as i64))),
                None => self.emit(La { span, rd, symbol: data.name }),
            },
            sysi::Op::Float(node) => self.float(value, node),
            sysi::Op::Load(node) => match self.only_bank(value) {
                Some(bank) => {
                    return self.access(
                        Op::float_accesses(bank.format)[0],
                        bank.register,
                        node.address,
                        node.offset,
                    );
                }
                None => self.load(value, node.width, node.address, node.offset),
            },
            sysi::Op::DeviceLoad(node) => {
                let (base, offset) = self.base_of(node.address);
                self.access(self.load_op(node.width), rd, base, offset)
            }
        }
        match op {
            sysi::Op::Const(_) | sysi::Op::Binary(_) | sysi::Op::Float(_) => {}
            sysi::Op::SlotAddress(_) | sysi::Op::DataAddress(_) => self.extend_high(value, Width::U32),
            sysi::Op::Sext(sysi::Sext { width, .. })
            | sysi::Op::Load(sysi::Load { width, .. })
            | sysi::Op::DeviceLoad(sysi::DeviceLoad { width, .. }) => self.extend_high(value, *width),
        }
    }

    fn branch(&mut self, test: Value, then: Edge, otherwise: Edge) {
        let (condition, lhs, rhs) = match self.local_definition(test) {
            Some(sysi::Op::Binary(node)) if node.op.is_comparison() => {
                operators::condition(node.op, self.term(node.lhs), self.term(node.rhs))
            }
            _ => match self.high_register(test).filter(|&high| high != ZERO) {
                Some(high) => (Condition::Ne, self.binary(Op::Or, self.register(test), high), ZERO),
                None => (Condition::Ne, self.register(test), ZERO),
            },
        };
        self.finish(Br { span: self.span, condition, lhs, rhs, then, otherwise }.into());
    }
}
