//! RV32's values of type `i64`, which take two registers. `split-words` has left few operations on them.

use super::builder::{Builder, ZERO};
use sysi_framework::Context;
use sysi_ir::graph::typing::Constants;
use sysi_ir::graph::{Value, sysi};
use sysi_ir::machine::selected::{Invoke, Register};
use sysi_ir::{BinOp, Class, Code, Diagnostic, Upper, ValueType, Width};
use sysi_riscv::{Op, Routine};

/// What a binary operation comes to on registers of 32 bits.
enum Form {
    /// The same operator, on the low halves.
    OnLows,
    Pack,
    HighHalf,
    Routine,
}

fn form(result: Value, node: &sysi::Binary, count: Option<i64>) -> Option<Form> {
    let are_halves = [node.lhs, node.rhs].iter().all(|operand| operand.ty() == ValueType::I32);
    match (node.op.class(), node.op.reads_upper(count)[0]) {
        (Class::Pack, _) => Some(Form::Pack),
        (_, Upper::Never) => Some(Form::OnLows),
        (_, Upper::WithResult) => (result.ty() != ValueType::I64).then_some(Form::OnLows),
        (Class::Comparison | Class::Choice, _) => are_halves.then_some(Form::OnLows),
        (Class::Division, _) => Some(Form::Routine),
        _ => (node.op == BinOp::Sar && count == Some(32)).then_some(Form::HighHalf),
    }
    .filter(|form| matches!(form, Form::Pack | Form::Routine) || result.ty() != ValueType::I64)
}

/// Refuses what no instruction of RV32 does.
pub fn check(cx: &Context, module: &sysi::Module) -> Result<(), Diagnostic> {
    for function in &module.functions {
        let constants = Constants::of(function);
        for instr in function.each_instr() {
            match instr {
                sysi::Instr::DeviceStore(sysi::DeviceStore { width: Width::I64, .. })
                | sysi::Instr::Let(sysi::Let {
                    op: sysi::Op::DeviceLoad(sysi::DeviceLoad { width: Width::I64, .. }),
                    ..
                }) => {
                    let error = Diagnostic::error(
                        Code::Type,
                        instr.span(),
                        "RV32 cannot reach a `w64` register in one access",
                    );
                    cx.report(error.note("declare its halves as two `w32` registers"));
                }
                sysi::Instr::Let(sysi::Let { span, value, op: sysi::Op::Binary(node) })
                    if form(*value, node, constants.get(node.rhs)).is_none() =>
                {
                    let error = Diagnostic::error(
                        Code::Ir,
                        *span,
                        format!("RV32 has no `{}` of whole words", node.op),
                    );
                    return Err(error.note("`split-words` and `assign-types` come before `select`"));
                }
                _ => {}
            }
        }
    }
    Ok(())
}

impl Builder<'_> {
    /// The registers of the whole word. The upper half of an `i32` is made here.
    pub fn pair(&mut self, value: Value) -> [Register; 2] {
        let low = self.register(value);
        let high = match (self.high_register(value), self.constant(value)) {
            (Some(high), _) => high,
            (None, Some(constant)) => self.number(constant >> 32),
            (None, None) => self.immediate(Op::Srai, low, 31),
        };
        [low, high]
    }

    pub fn on_halves(&mut self, value: Value, node: &sysi::Binary) {
        // A shift reads only five bits of its count, so a mask that keeps those is not needed.
        let whole = match self.local_definition(node.rhs) {
            Some(sysi::Op::Binary(low)) if (low.op, self.constant(low.rhs)) == (BinOp::Addw, Some(0)) => {
                low.lhs
            }
            _ => node.rhs,
        };
        let count = match self.local_definition(whole) {
            Some(sysi::Op::Binary(mask))
                if matches!(node.op, BinOp::Shlw | BinOp::Shrw | BinOp::Sarw)
                    && (mask.op, self.constant(mask.rhs)) == (BinOp::And, Some(31)) =>
            {
                mask.lhs
            }
            _ => node.rhs,
        };
        let (lhs, rhs) = (self.term(node.lhs), self.term(count));
        match form(value, node, self.constant(node.rhs)).expect("a form that was checked") {
            // A mask of 32 ones, or a constant with no low half, may leave nothing to do.
            Form::OnLows => match (node.op.plain(), rhs.constant) {
                (BinOp::Add | BinOp::Sub | BinOp::Or | BinOp::Xor, Some(0)) | (BinOp::And, Some(-1)) => {
                    self.alias(value, lhs.register)
                }
                (BinOp::And | BinOp::Mul, Some(0)) => self.alias(value, ZERO),
                (op, _) => self.operate(op, self.register(value), lhs, rhs),
            },
            Form::Pack => self.alias_pair(value, [lhs.register, rhs.register]),
            Form::HighHalf => {
                let [_, high] = self.pair(node.lhs);
                self.alias(value, high)
            }
            Form::Routine => {
                let (args, results) =
                    ([self.pair(node.lhs), self.pair(node.rhs)].concat(), [self.fresh(), self.fresh()]);
                let callee = Routine::Division(node.op).symbol();
                self.emit(Invoke { span: self.span, callee, args, results: results.to_vec() });
                self.alias_pair(value, results);
            }
        }
    }

    /// The constant that a half of this block comes from, and how far up in it the half lies.
    pub fn constant_behind(&self, value: Value) -> Option<(Value, u32)> {
        let sysi::Op::Binary(node) = self.local_definition(value).filter(|_| self.target.splits_words())?
        else {
            return None;
        };
        self.constant(node.lhs)?;
        match (node.op, self.constant(node.rhs)?) {
            (BinOp::Addw, 0) => Some((node.lhs, 0)),
            (BinOp::Sar, 32) => Some((node.lhs, 32)),
            _ => None,
        }
    }

    /// For an `i64` of which only the low half was given: what its width makes of the upper.
    pub fn extend_high(&mut self, value: Value, width: Width) {
        if self.high_register(value).is_some() && width != Width::I64 {
            let high =
                if width.is_signed() { self.immediate(Op::Srai, self.register(value), 31) } else { ZERO };
            self.set_high(value, high);
        }
    }

    pub fn load(&mut self, value: Value, width: Width, address: Value, offset: i64) {
        let (low, is_pair) = (self.register(value), width.bytes() > self.target.register_bytes());
        self.access(if is_pair { Op::Lw } else { self.load_op(width) }, low, address, offset);
        self.note_load(low);
        if let Some(high) = self.high_register(value).filter(|_| is_pair) {
            self.access(Op::Lw, high, address, offset.wrapping_add(4));
            self.note_load(high);
        }
    }

    pub fn store(&mut self, value: Value, width: Width, address: Value, offset: i64) {
        if width.bytes() <= self.target.register_bytes() {
            return self.access(Builder::store_op(width), self.register(value), address, offset);
        }
        let [low, high] = self.pair(value);
        self.access(Op::Sw, low, address, offset);
        self.access(Op::Sw, high, address, offset.wrapping_add(4));
    }
}
