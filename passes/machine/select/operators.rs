//! The instructions for each operator, on operands that fit a register.

use super::builder::{Builder, ZERO, fits};
use sysi_ir::graph::Value;
use sysi_ir::machine::selected::Register;
use sysi_ir::{BinOp, Width};
use sysi_riscv::{Condition, Inst, Op};

/// An operand: its register, and what is known of it.
#[derive(Clone, Copy, PartialEq)]
pub struct Term {
    pub register: Register,
    /// As the register holds it.
    pub constant: Option<i64>,
    /// A constant that is made here and hardly used, so that doing without it saves making it.
    pub is_costly: bool,
}

impl From<Register> for Term {
    fn from(register: Register) -> Term {
        Term { register, constant: (register == ZERO).then_some(0), is_costly: false }
    }
}

/// The instruction on two registers, and the one with an immediate.
fn rows(op: BinOp) -> (Op, Option<Op>) {
    match op {
        BinOp::Add => (Op::Add, Some(Op::Addi)),
        BinOp::And => (Op::And, Some(Op::Andi)),
        BinOp::Or => (Op::Or, Some(Op::Ori)),
        BinOp::Xor => (Op::Xor, Some(Op::Xori)),
        BinOp::Shl => (Op::Sll, Some(Op::Slli)),
        BinOp::Shr => (Op::Srl, Some(Op::Srli)),
        BinOp::Sar => (Op::Sra, Some(Op::Srai)),
        BinOp::Lt | BinOp::Le => (Op::Slt, Some(Op::Slti)),
        BinOp::Ltu | BinOp::Leu => (Op::Sltu, Some(Op::Sltiu)),
        BinOp::Eq | BinOp::Ne => (Op::Xor, Some(Op::Xori)),
        BinOp::Addw => (Op::Addw, Some(Op::Addiw)),
        BinOp::Shlw => (Op::Sllw, Some(Op::Slliw)),
        BinOp::Shrw => (Op::Srlw, Some(Op::Srliw)),
        BinOp::Sarw => (Op::Sraw, Some(Op::Sraiw)),
        BinOp::Sub
        | BinOp::Mul
        | BinOp::Mulh
        | BinOp::Mulhu
        | BinOp::Div
        | BinOp::Divu
        | BinOp::Rem
        | BinOp::Remu
        | BinOp::Min
        | BinOp::Max
        | BinOp::Minu
        | BinOp::Maxu
        | BinOp::Subw
        | BinOp::Mulw
        | BinOp::Divw
        | BinOp::Divuw
        | BinOp::Remw
        | BinOp::Remuw => (Op::named(op.as_str())[0], None),
        BinOp::Mulhw | BinOp::Mulhuw | BinOp::Pack => {
            unreachable!("`{op}` is only for RV32, which has no `w` forms")
        }
    }
}

/// The branch that is taken when the comparison holds. Comparing with zero needs no constant.
pub fn condition(op: BinOp, lhs: Term, rhs: Term) -> (Condition, Register, Register) {
    let (a, b) = (lhs.register, rhs.register);
    match (op, lhs.constant, rhs.constant) {
        (BinOp::Lt, _, Some(1)) => (Condition::Ge, ZERO, a),
        (BinOp::Lt, Some(-1), _) => (Condition::Ge, b, ZERO),
        (BinOp::Le, Some(1), _) => (Condition::Lt, ZERO, b),
        (BinOp::Le, _, Some(-1)) => (Condition::Lt, a, ZERO),
        (BinOp::Ltu, _, Some(1)) => (Condition::Eq, a, ZERO),
        (BinOp::Leu, _, Some(0)) => (Condition::Eq, a, ZERO),
        (BinOp::Ltu, Some(0), _) | (BinOp::Leu, Some(1), _) => (Condition::Ne, b, ZERO),
        (BinOp::Eq, ..) => (Condition::Eq, a, b),
        (BinOp::Ne, ..) => (Condition::Ne, a, b),
        (BinOp::Lt, ..) => (Condition::Lt, a, b),
        (BinOp::Le, ..) => (Condition::Ge, b, a),
        (BinOp::Ltu, ..) => (Condition::Ltu, a, b),
        (BinOp::Leu, ..) => (Condition::Geu, b, a),
        _ => unreachable!("`{op}` is no comparison"),
    }
}

impl Builder<'_> {
    pub fn term(&self, value: Value) -> Term {
        let (source, shift) = self.constant_behind(value).unwrap_or((value, 0));
        let is_costly = self.local_definition(source).is_some() && self.use_count(source) <= 2;
        let held = |constant: i64| self.target.wrap(constant >> shift);
        Term { register: self.register(value), constant: self.constant(source).map(held), is_costly }
    }

    /// `rd = lhs op rhs`, at the width of a register.
    pub fn operate(&mut self, op: BinOp, rd: Register, lhs: Term, rhs: Term) {
        let (lhs, rhs) = if op.is_commutative() && lhs.constant.is_some() { (rhs, lhs) } else { (lhs, rhs) };
        let (a, bits) = (lhs.register, 8 * i64::from(self.target.register_bytes()));
        let constant = rhs.constant.map(|constant| match op {
            BinOp::Shl | BinOp::Shr | BinOp::Sar => constant & (bits - 1),
            BinOp::Shlw | BinOp::Shrw | BinOp::Sarw => constant & 31,
            _ if op.is_narrow() => (constant as i32).into(),
            _ => constant,
        });
        let inst = match (op, constant, rows(op)) {
            (BinOp::Eq | BinOp::Ne, ..) => {
                let difference = if constant == Some(0) { a } else { self.compute(BinOp::Xor, lhs, rhs) };
                Inst::immediate(if op == BinOp::Eq { Op::Seqz } else { Op::Snez }, rd, difference, 0)
            }
            (BinOp::Le | BinOp::Leu, Some(bound @ -2048..2047), (_, Some(less))) if bound != -1 => {
                Inst::immediate(less, rd, a, bound + 1)
            }
            (BinOp::Le | BinOp::Leu, ..) => {
                let greater = self.compute(if op == BinOp::Le { BinOp::Lt } else { BinOp::Ltu }, rhs, lhs);
                Inst::immediate(Op::Xori, rd, greater, 1)
            }
            (BinOp::Sub, Some(constant @ -2047..=2048), _) => Inst::immediate(Op::Addi, rd, a, -constant),
            (BinOp::Subw, Some(constant @ -2047..=2048), _) => Inst::immediate(Op::Addiw, rd, a, -constant),
            (_, Some(constant), (_, Some(with_immediate))) if fits(constant) => {
                Inst::immediate(with_immediate, rd, a, constant)
            }
            (BinOp::And, Some(mask @ 1..), _) if rhs.is_costly && mask & mask.wrapping_add(1) == 0 => {
                let spare = bits - i64::from(mask.count_ones());
                Inst::immediate(Op::Srli, rd, self.immediate(Op::Slli, a, spare), spare)
            }
            (_, _, (on_registers, _)) => Inst::registers(on_registers, rd, a, rhs.register),
        };
        self.inst(inst);
    }

    pub fn compute(&mut self, op: BinOp, lhs: impl Into<Term>, rhs: impl Into<Term>) -> Register {
        let rd = self.fresh();
        self.operate(op, rd, lhs.into(), rhs.into());
        rd
    }

    pub fn extend(&mut self, width: Width, rd: Register, operand: Register) {
        let op = match width {
            _ if width.bytes() >= self.target.register_bytes() => Op::Mv,
            Width::I8 => Op::SextB,
            Width::U8 => Op::ZextB,
            Width::I16 => Op::SextH,
            Width::U16 => Op::ZextH,
            Width::U32 => Op::ZextW,
            Width::I32 | Width::I64 => Op::SextW,
        };
        self.inst(Inst::immediate(op, rd, operand, 0));
    }
}
