//! The module's calls that stand for the processor's own instructions.
//!
//! Claim: for each, the code must have just that instruction, with the same operand, at the call's place among the
//! other effects.
//!
//! Where the run-time's `sysp_irq_save` and `sysp_irq_restore` are known to be the ones linked, their
//! bodies may stand for their calls. In a handler interrupts are off, so there the first gives 0 and neither does anything.

use sysi_ir::abi::hardware::{Instruction, MSTATUS_MIE, Mark, handler_cause};
use sysi_ir::abi::platform::{IRQ_RESTORE, IRQ_SAVE};
use sysi_ir::graph::sysi::Call;
use sysi_riscv::{Action, Inst, Op, Reg, csr};
use sysi_simulation::{Accesses, Judged};
use sysi_smt::Term;

use super::state::{Checker, Effect, Parts, State};

/// One instruction that the code owes.
#[derive(Clone, Copy)]
pub enum Owed {
    /// It reads this control register, and does not write it.
    Read {
        csr: u16,
        old: Term,
    },
    /// `old` is what it gives, if the module uses that.
    Change {
        action: Action,
        csr: u16,
        operand: Term,
        old: Option<Term>,
    },
    Fence,
    FenceInstructions,
    Wait,
    Jump(Term),
    Mark(Mark, Term),
}

/// A fence's sets, when it orders every access before it against every one after.
const EVERYTHING: i64 = 0xFF;

impl<'m> Checker<'m> {
    pub fn is_handler(&self) -> bool {
        handler_cause(self.function.name).is_some()
    }

    /// What the code owes in place of a call, and the call's results. `None` if it owes the call itself.
    pub fn in_place_of(&mut self, call: &Call, args: &[Parts]) -> Option<(Vec<Owed>, Vec<Parts>)> {
        let words = &self.program.interfaces[call.callee].convention.results;
        let (operands, bit): (Vec<Term>, _) =
            (args.iter().map(|parts| parts[0]).collect(), self.constant(MSTATUS_MIE));
        let change = |action, csr, operand| Owed::Change { action, csr, operand, old: None };
        let is = |symbol: &str| self.program.masks_inline && call.callee == symbol;
        let (saves, restores) = (is(IRQ_SAVE.symbol), is(IRQ_RESTORE.symbol));
        let (owed, result) = match (Instruction::of_symbol(call.callee), &operands[..]) {
            (Some(Instruction::CsrRead(csr)), []) => {
                let old = self.unknown_register();
                (vec![Owed::Read { csr, old }], Some(old))
            }
            (Some(Instruction::CsrWrite(csr)), &[value]) => {
                (vec![change(Action::CsrWrite, csr, value)], None)
            }
            (Some(Instruction::CsrSet(csr)), &[value]) => (vec![change(Action::CsrSet, csr, value)], None),
            (Some(Instruction::CsrClear(csr)), &[value]) => {
                (vec![change(Action::CsrClear, csr, value)], None)
            }
            (Some(Instruction::EnableInterrupts), []) => {
                (vec![change(Action::CsrSet, csr::MSTATUS, bit)], None)
            }
            (Some(Instruction::Fence), []) => (vec![Owed::Fence], None),
            (Some(Instruction::FenceInstructions), []) => (vec![Owed::FenceInstructions], None),
            (Some(Instruction::Wait), []) => (vec![Owed::Wait], None),
            (Some(Instruction::Jump), &[to]) => {
                (vec![Owed::Fence, Owed::FenceInstructions, Owed::Jump(to)], None)
            }
            (Some(Instruction::Keep(_)), _) => (Vec::new(), None),
            (Some(Instruction::Mark(mark, _)), [_]) if words.len() == 1 => {
                let parts = args[0].iter().take(words[0].width.bits().div_ceil(self.bits) as usize);
                return Some((parts.map(|&part| Owed::Mark(mark, part)).collect(), args.to_vec()));
            }
            (None, []) if saves && self.is_handler() => (Vec::new(), Some(self.constant(0))),
            (None, []) if saves => {
                let old = self.unknown_register();
                let owed = Owed::Change {
                    action: Action::CsrClear,
                    csr: csr::MSTATUS,
                    operand: bit,
                    old: Some(old),
                };
                (vec![owed], Some(self.operators().apply(sysi_ir::BinOp::And, old, bit)))
            }
            (None, [_]) if restores && self.is_handler() => (Vec::new(), None),
            (None, &[state]) if restores => (vec![change(Action::CsrSet, csr::MSTATUS, state)], None),
            _ => return None,
        };
        // A result fills one register.
        match (result, &words[..]) {
            (None, []) => Some((owed, Vec::new())),
            (Some(bits), [word]) if word.width.bits() == self.bits && word.range == word.width.range() => {
                Some((owed, vec![self.extended(bits, word.width.is_signed())]))
            }
            _ => None,
        }
    }

    /// If this is the instruction that is owed, runs it, and gives what it leaves in `rd`.
    pub fn run_owed(&mut self, state: &mut State<'m>, inst: Inst) -> Judged<Option<Term>> {
        let Some(Effect::Instructions(_, owed)) = &state.own.owed else { return Ok(None) };
        let is_on = |action, csr: u16| inst.op.action() == action && inst.imm == csr.into();
        let (is_it, operand, old) = match owed[0] {
            Owed::Read { csr, old } => (is_on(Action::CsrSet, csr) && inst.rs1 == Reg::ZERO, None, Some(old)),
            Owed::Change { action, csr, operand, old } => (is_on(action, csr), Some(operand), old),
            Owed::Fence => (inst == Inst::constant(Op::Fence, Reg::ZERO, EVERYTHING), None, None),
            Owed::FenceInstructions => (inst == Inst::bare(Op::FenceI), None, None),
            Owed::Wait => (inst == Inst::bare(Op::Wfi), None, None),
            Owed::Mark(mark, value) => (Mark::of(inst) == Some(mark), Some(value), Some(value)),
            Owed::Jump(to) => (inst == Inst::immediate(Op::Jalr, Reg::ZERO, inst.rs1, 0), Some(to), None),
        };
        if !is_it {
            return Ok(None);
        }
        if let Some(expected) = operand {
            let given = if inst.op.has_bits() {
                self.constant(inst.rs1.index() as i64)
            } else {
                self.get(state, inst.rs1)
            };
            self.same(state, expected, given, || format!("the operand of `{inst}`"))?;
        }
        if let Some(Effect::Instructions(_, owed)) = &mut state.own.owed {
            owed.remove(0);
            state.own.has_done_it = owed.is_empty();
        }
        // No load may move past it.
        (state.accesses, state.own.memory) = (Accesses::default(), None);
        Ok(Some(old.unwrap_or_else(|| self.unknown_register())))
    }
}
