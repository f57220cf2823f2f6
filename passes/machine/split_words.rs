//! `sysi` -> `selected`, on RV32: a 64-bit word becomes a pair of registers.
//!
//!     (let v2 (add v0 v1))  =>  (add %lo %a %b) (sltu %c %lo %b) (add %t %ah %bh) (add %hi %t %c)
//!
//! A value that is known to fit 32 bits has one register, and its upper half is made where it is
//! wanted. An upper half that nothing needs, as of an address or an index, is never computed.

mod calls;
mod narrow;
mod pairs;
mod prune;

use self::narrow::Narrow as _;
use rustc_hash::FxHashSet;
use smallvec::smallvec;

use super::builder::{self, Builder, Registers, Selector, ZERO, note};
use super::select::operators::{self, Term};
use crate::abi::Interfaces;
use crate::ir::graph::{Value, sysi};
use crate::ir::machine::hints::Fact;
use crate::ir::machine::selected::*;
use crate::ir::machine::{Area, Operand, Var};
use crate::ir::{BinOp, Bounds, Code, Diagnostic, Width};
use crate::passes::Context;
use crate::riscv::{Condition, Inst, Op};

pub fn run(cx: &Context, module: sysi::Module) -> Module {
    for instr in module.functions.iter().flat_map(|function| &function.blocks).flat_map(|block| &block.body) {
        if let sysi::Instr::DeviceStore(sysi::DeviceStore { width: Width::I64, .. })
        | sysi::Instr::Let(sysi::Let {
            op: sysi::Op::DeviceLoad(sysi::DeviceLoad { width: Width::I64, .. }),
            ..
        }) = instr
        {
            let error = Diagnostic::error(
                Code::Type,
                instr.span(),
                "RV32 cannot reach a `w64` register in one access",
            );
            cx.report(error.note("declare its halves as two `w32` registers"));
        }
    }
    builder::module::<SplitWords>(&module, cx.options.level, &Interfaces::of(&module))
}

struct SplitWords<'f> {
    code: Builder<'f>,
    bounds: Vec<Bounds>,
    /// The upper half of each value that has one.
    highs: Vec<Register>,
    /// Where a buffer that the function returns is to be written.
    result_address: Option<Register>,
    /// The results of loads that may be dropped.
    loaded: FxHashSet<Var>,
}

impl SplitWords<'_> {
    fn is_wide(&self, value: Value) -> bool {
        !self.bounds[value.index()].is_narrow()
    }

    fn high(&mut self, value: Value) -> Term {
        let (bound, constant) =
            (self.bounds[value.index()], self.code.constant(value).map(|word| word >> 32));
        match constant {
            _ if bound.is_unsigned() => ZERO.into(),
            None if bound.is_signed() => self.code.immediate(Op::Srai, self.code.register(value), 31).into(),
            _ => Term { register: self.highs[value.index()], constant, is_costly: false },
        }
    }

    fn pair(&mut self, value: Value) -> [Term; 2] {
        [self.code.term(value), self.high(value)]
    }

    fn set(&mut self, value: Value, low: Register, high: Register) {
        self.code.alias(value, low);
        self.highs[value.index()] = high;
    }

    fn load(&mut self, value: Value, width: Width, address: Value, offset: i64) -> [Register; 2] {
        let halves = [self.code.register(value), self.highs[value.index()]];
        self.code.access(
            if width == Width::I64 { Op::Lw } else { self.code.load_op(width) },
            halves[0],
            address,
            offset,
        );
        if width == Width::I64 {
            self.code.access(Op::Lw, halves[1], address, offset.wrapping_add(4));
        }
        halves
    }

    fn store(&mut self, value: Value, width: Width, address: Value, offset: i64) {
        let op = if width == Width::I64 { Op::Sw } else { Builder::store_op(width) };
        self.code.access(op, self.code.register(value), address, offset);
        if width == Width::I64 {
            let high = self.high(value).register;
            self.code.access(op, high, address, offset.wrapping_add(4));
        }
    }

    fn define(&mut self, value: Value, op: &sysi::Op) {
        let (span, rd) = (self.code.span, self.code.register(value));
        match op {
            sysi::Op::Const(node) if node.value as i32 == 0 => {
                self.code.alias(value, ZERO);
                self.code.inst(Inst::constant(Op::Li, self.highs[value.index()], node.value >> 32));
            }
            sysi::Op::Const(node) => {
                self.code.inst(Inst::constant(Op::Li, rd, (node.value as i32).into()));
                self.code.inst(Inst::constant(Op::Li, self.highs[value.index()], node.value >> 32));
            }
            sysi::Op::Binary(node) => {
                let [low, high] = self.binary(node.op, node.lhs, node.rhs, self.bounds[value.index()]);
                self.set(value, low.register, high.register);
            }
            sysi::Op::Sext(node) if node.width.bytes() >= 4 => {
                let [low, high] = self.pair(node.operand);
                self.set(value, low.register, high.register);
            }
            sysi::Op::Sext(node) => self.code.extend(node.width, rd, self.code.register(node.operand)),
            sysi::Op::SlotAddress(slot) => self.code.emit(Local {
                span,
                op: Op::Addi,
                register: rd,
                area: Area::Slot(slot.name),
                offset: 0,
            }),
            sysi::Op::DataAddress(data) => self.code.emit(La { span, rd, symbol: data.name }),
            sysi::Op::Load(node) => {
                let halves = self.load(value, node.width, node.address, node.offset);
                self.loaded.extend(halves.map(Register::var));
            }
            sysi::Op::DeviceLoad(node) => _ = self.load(value, node.width, node.address, 0),
        }
    }
}

impl<'f> Selector<'f> for SplitWords<'f> {
    fn new(mut code: Builder<'f>) -> Self {
        let bounds = narrow::bounds(&code);
        let highs = bounds.iter().map(|_| code.fresh()).collect();
        SplitWords { code, bounds, highs, result_address: None, loaded: FxHashSet::default() }
    }

    fn builder(&mut self) -> &mut Builder<'f> {
        &mut self.code
    }

    fn pass(&mut self, value: Value, param: Value) -> Registers {
        let mut registers = smallvec![self.code.register(value)];
        if self.is_wide(param) {
            Registers::push(&mut registers, self.high(value).register);
        }
        registers
    }

    fn renew(&mut self, value: Value) {
        let (low, high) = (self.code.fresh(), self.code.fresh());
        self.set(value, low, high);
    }

    fn notes(&self, value: Value, notes: &mut Vec<Note>) {
        let (low, is_constant) = (self.code.register(value), self.code.constant(value).is_some());
        let has_high = self.is_wide(value) || is_constant && !self.bounds[value.index()].is_unsigned();
        notes.extend((low != ZERO || !is_constant).then(|| self.code.note(value, Fact::Low(value, ()), low)));
        notes.extend(
            has_high.then(|| self.code.note(value, Fact::High(value, ()), self.highs[value.index()])),
        );
    }

    fn receive(&mut self, params: &[Value]) {
        self.receive_words(params);
        let narrow = self
            .bounds
            .iter()
            .zip((0..).map(Value))
            .filter(|(bound, value)| bound.is_narrow() && self.code.constant(*value).is_none());
        let bounds: Vec<_> = narrow.map(|(&Bounds { lo, hi }, value)| Narrow { value, lo, hi }).collect();
        if !bounds.is_empty() {
            self.code.emit(Narrowed { span: self.code.span, bounds });
        }
    }

    fn instr(&mut self, instr: &sysi::Instr) {
        match instr {
            sysi::Instr::Let(node) => self.define(node.value, &node.op),
            sysi::Instr::Store(node) => self.store(node.value, node.width, node.address, node.offset),
            sysi::Instr::DeviceStore(node) => self.store(node.value, node.width, node.address, 0),
            sysi::Instr::Copy(node) => self.code.fill(node.to, Some(node.from), node.size, node.align),
            sysi::Instr::Clear(node) => self.code.fill(node.address, None, node.size, node.align),
            sysi::Instr::Call(node) => self.call(node),
        }
    }

    fn branch(&mut self, test: Value, then: Edge, otherwise: Edge) {
        let (condition, lhs, rhs) = match self.code.local_definition(test) {
            Some(sysi::Op::Binary(node)) if node.op.is_comparison() => {
                let (op, lhs, rhs) = self.comparison(node.op, node.lhs, node.rhs);
                operators::condition(op, lhs, rhs)
            }
            _ if self.is_wide(test) => {
                let [low, high] = self.pair(test);
                (Condition::Ne, self.op(BinOp::Or, low, high).register, ZERO)
            }
            _ => (Condition::Ne, self.code.register(test), ZERO),
        };
        self.code.finish_with_branch(condition, lhs, rhs, then, otherwise);
    }

    fn results(&mut self, values: &[Value]) -> Vec<Register> {
        self.return_words(values)
    }

    fn finish(self, function: &mut Function) {
        function.each_instr(|instr| {
            if let (Instr::At(at), Some(address)) = (instr, self.result_address) {
                at.notes.push(note(Fact::Result(()), address, false));
            }
        });
        prune::prune(function, &self.loaded);
    }
}
