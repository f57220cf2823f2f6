//! The calls that stand for the processor's own instructions, and on a board those of `atomic`.

use sysi_ir::abi::hardware::{Instruction, MSTATUS_MIE, handler_cause};
use sysi_ir::abi::platform::{IRQ_RESTORE, IRQ_SAVE};
use sysi_ir::graph::{Value, sysi};
use sysi_ir::machine::selected::{Basic, Register};
use sysi_riscv::{Inst, Op, Reg, csr};

use super::builder::{Builder, ZERO};

/// A fence's sets, when it orders every access before it against every one after.
const EVERYTHING: i64 = 0xFF;

impl Builder<'_> {
    /// Emits what takes the call's place, if anything does.
    pub fn open_call(&mut self, call: &sysi::Call) -> bool {
        let is_masked = handler_cause(self.source.name).is_some();
        match (Instruction::of_symbol(call.callee), &call.args[..], &call.results[..]) {
            (Some(Instruction::CsrRead(number)), [], &[result]) => {
                self.inst(Inst::immediate(Op::Csrrs, self.register(result), ZERO, number.into()))
            }
            (Some(Instruction::CsrWrite(number)), &[value], []) => {
                self.control([Op::Csrrw, Op::Csrrwi], number, value)
            }
            (Some(Instruction::CsrSet(number)), &[value], []) => {
                self.control([Op::Csrrs, Op::Csrrsi], number, value)
            }
            (Some(Instruction::CsrClear(number)), &[value], []) => {
                self.control([Op::Csrrc, Op::Csrrci], number, value)
            }
            (Some(Instruction::EnableInterrupts), [], []) => {
                self.with_bits(Op::Csrrsi, ZERO, csr::MSTATUS, MSTATUS_MIE)
            }
            (Some(Instruction::Fence), [], []) => self.inst(Inst::constant(Op::Fence, ZERO, EVERYTHING)),
            (Some(Instruction::FenceInstructions), [], []) => self.inst(Inst::bare(Op::FenceI)),
            (Some(Instruction::Wait), [], []) => self.inst(Inst::bare(Op::Wfi)),
            (Some(Instruction::Jump), &[address], []) => {
                self.inst(Inst::constant(Op::Fence, ZERO, EVERYTHING));
                self.inst(Inst::bare(Op::FenceI));
                self.inst(Inst::immediate(Op::Jalr, ZERO, self.register(address), 0));
            }
            (Some(Instruction::Keep(_)), _, []) => {}
            (Some(Instruction::Mark(mark, ty)), &[value], &[result]) => {
                let mut moves = vec![(self.register(result), self.register(value))];
                if self.target.splits_words() && ty.bits() == Some(64) {
                    moves.push((
                        self.high_register(result).unwrap_or_else(|| self.fresh()),
                        self.pair(value)[1],
                    ));
                }
                moves.into_iter().for_each(|(rd, rs)| {
                    self.emit(Basic::new(self.span, Inst::immediate(mark.op(), rd, rs, 0)))
                });
            }
            _ if !self.masks_inline => return false,
            (None, [], &[state]) if call.callee == IRQ_SAVE.symbol && is_masked => self.alias(state, ZERO),
            (None, [], &[state]) if call.callee == IRQ_SAVE.symbol => {
                let status = self.fresh();
                self.with_bits(Op::Csrrci, status, csr::MSTATUS, MSTATUS_MIE);
                self.inst(Inst::immediate(Op::Andi, self.register(state), status, MSTATUS_MIE));
            }
            (None, [_], []) if call.callee == IRQ_RESTORE.symbol && is_masked => {}
            (None, &[state], []) if call.callee == IRQ_RESTORE.symbol => {
                self.control([Op::Csrrs, Op::Csrrsi], csr::MSTATUS, state)
            }
            _ => return false,
        }
        let words = &self.interfaces[call.callee].convention.results;
        call.results.iter().zip(words).for_each(|(&value, word)| self.extend_high(value, word.width));
        true
    }

    fn control(&mut self, [from_register, from_bits]: [Op; 2], number: u16, value: Value) {
        match self.constant(value) {
            Some(bits @ 0..32) => self.with_bits(from_bits, ZERO, number, bits),
            _ => self.inst(Inst::immediate(from_register, ZERO, self.register(value), number.into())),
        }
    }

    fn with_bits(&mut self, op: Op, rd: Register, number: u16, bits: i64) {
        self.inst(Inst::immediate(op, rd, Reg::x(bits as u32).into(), number.into()));
    }
}
