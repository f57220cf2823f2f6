//! What the instructions that only compute give. Each is written with the module's own operators, so
//! that an instruction and the operators that it stands for mostly build the very same term.
//!
//! Claim: each term is what the ISA gives its instruction. Each arm is the manual's definition, and an
//! instruction with none here is refused.

use super::state::{Checker, State};
use sysi_ir::BinOp::*;
use sysi_riscv::{Action, Alu, Inst, sign_extend};
use sysi_smt::Term;

impl Checker<'_> {
    /// `None` for an instruction that does more, or something that no module does.
    pub fn computed(&mut self, state: &mut State, inst: Inst) -> Option<Term> {
        if !inst.op.is_pure() || sysi_ir::abi::hardware::Mark::of(inst).is_some() {
            return None;
        }
        if let Some(fpu) = inst.op.fpu() {
            return self.run_float(state, inst, fpu);
        }
        let a = self.get(state, inst.rs1);
        let b = if inst.op.has_rs2() { self.get(state, inst.rs2) } else { self.constant(inst.imm) };
        match inst.op.action() {
            Action::Upper => Some(self.constant(sign_extend((inst.imm as u64) << 12, 32))),
            Action::Compute(Alu::Add) if !inst.op.has_rs2() && inst.imm == 0 => Some(a),
            Action::Compute(alu) => self.alu(alu, a, b),
            Action::ComputeWord(alu) => {
                let [a, b] = [a, b].map(|operand| self.judge.terms.extract(operand, 0, 32));
                // The module has a rotation as two shifts, each extended.
                if alu == Alu::Ror {
                    let back = self.judge.terms.neg(b);
                    let shifts =
                        [(Shl, back), (Shr, b)].map(|(op, count)| self.operators().apply(op, a, count));
                    let [left, right] = shifts.map(|part| self.judge.terms.sign_extend(part, self.bits));
                    return Some(self.operators().apply(Or, left, right));
                }
                self.alu(alu, a, b).map(|result| self.judge.terms.sign_extend(result, self.bits))
            }
            Action::ComputeUnsignedWord(alu) => {
                let a = self.low_bytes(a, 4);
                self.alu(alu, a, b)
            }
            Action::Extend(bytes) => {
                let low = self.judge.terms.extract(a, 0, 8 * u32::from(bytes));
                Some(self.judge.terms.sign_extend(low, self.bits))
            }
            Action::ExtendUnsigned(bytes) => Some(self.low_bytes(a, bytes)),
            Action::Float(_)
            | Action::Load(_)
            | Action::LoadUnsigned(_)
            | Action::Store(_)
            | Action::UpperPc
            | Action::Branch(_)
            | Action::JumpAndLink
            | Action::JumpAndLinkRegister
            | Action::Constant
            | Action::Address
            | Action::Call
            | Action::TailCall
            | Action::LoadReserved(_)
            | Action::StoreConditional(_)
            | Action::Atomic(..)
            | Action::CsrWrite
            | Action::CsrSet
            | Action::CsrClear
            | Action::System => None,
        }
    }

    fn low_bytes(&mut self, a: Term, bytes: u8) -> Term {
        let mask = self.constant((1 << (8 * bytes)) - 1);
        self.operators().apply(And, a, mask)
    }

    /// At the width of the operands.
    fn alu(&mut self, alu: Alu, a: Term, b: Term) -> Option<Term> {
        let it = &mut self.operators();
        let width = it.terms.width(a);
        let [zero, one, ones] = [0, 1, u128::MAX].map(|number| it.terms.bits(width, number));
        let (op, a, b) = match alu {
            Alu::Add => (Add, a, b),
            Alu::Sub => (Sub, a, b),
            Alu::And => (And, a, b),
            Alu::Or => (Or, a, b),
            Alu::Xor => (Xor, a, b),
            Alu::Sll => (Shl, a, b),
            Alu::Srl => (Shr, a, b),
            Alu::Sra => (Sar, a, b),
            Alu::Slt => (Lt, a, b),
            Alu::Sltu => (Ltu, a, b),
            Alu::Mul => (Mul, a, b),
            Alu::Mulh => (Mulh, a, b),
            Alu::Mulhsu => return Some(it.terms.mul_high(a, true, b, false)),
            Alu::Mulhu => (Mulhu, a, b),
            Alu::Div => (Div, a, b),
            Alu::Divu => (Divu, a, b),
            Alu::Rem => (Rem, a, b),
            Alu::Remu => (Remu, a, b),
            Alu::Min => (Min, a, b),
            Alu::Max => (Max, a, b),
            Alu::Minu => (Minu, a, b),
            Alu::Maxu => (Maxu, a, b),
            Alu::ShiftAdd(count) => {
                let count = it.terms.bits(width, count.into());
                (Add, it.apply(Shl, a, count), b)
            }
            Alu::Andn => (And, a, it.apply(Xor, b, ones)),
            Alu::Orn => (Or, a, it.apply(Xor, b, ones)),
            Alu::Xnor => (Xor, it.apply(Xor, a, b), ones),
            // A shift takes its count modulo the width.
            Alu::Rol | Alu::Ror => {
                let back = it.apply(Sub, zero, b);
                let (left, right) = if alu == Alu::Rol { (b, back) } else { (back, b) };
                (Or, it.apply(Shl, a, left), it.apply(Shr, a, right))
            }
            Alu::Bclr => {
                let bit = it.apply(Shl, one, b);
                (And, a, it.apply(Xor, bit, ones))
            }
            Alu::Bext => (And, it.apply(Shr, a, b), one),
            Alu::Binv => (Xor, a, it.apply(Shl, one, b)),
            Alu::Bset => (Or, a, it.apply(Shl, one, b)),
            Alu::CzeroEqz | Alu::CzeroNez => {
                let keeps = it.apply(if alu == Alu::CzeroEqz { Ne } else { Eq }, b, zero);
                (And, a, it.apply(Sub, zero, keeps))
            }
            Alu::Clz | Alu::Ctz | Alu::Cpop | Alu::OrcB | Alu::Rev8 => return None,
        };
        Some(it.apply(op, a, b))
    }
}
