//! What each instruction does, by the action that the instruction table gives it.

use super::code::{Address, Instruction};
use super::state::{Checker, State};
use crate::ir::BinOp;
use crate::riscv::{Action, Alu, Condition, Inst, Reg, RegSet, sign_extend};
use crate::smt::{Term, Terms};
use crate::symbolic::Judged;

/// The most instructions that a branch may skip and still be read as a choice of values.
const LONGEST_SKIP: usize = 8;

/// Where control goes after an instruction. Unless that is `On`, the state is still at the instruction.
pub enum Next {
    On,
    /// To this instruction if the condition holds.
    Branch(Term, usize),
    /// To an address that was computed.
    To(Term),
}

/// The operator of the sysi IR that does the same, if there is one.
fn operator(alu: Alu) -> Option<BinOp> {
    Some(match alu {
        Alu::Add => BinOp::Add,
        Alu::Sub => BinOp::Sub,
        Alu::And => BinOp::And,
        Alu::Or => BinOp::Or,
        Alu::Xor => BinOp::Xor,
        Alu::Sll => BinOp::Shl,
        Alu::Srl => BinOp::Shr,
        Alu::Sra => BinOp::Sar,
        Alu::Slt => BinOp::Lt,
        Alu::Sltu => BinOp::Ltu,
        Alu::Mul => BinOp::Mul,
        Alu::Mulh => BinOp::Mulh,
        Alu::Mulhsu => return None,
        Alu::Mulhu => BinOp::Mulhu,
        Alu::Div => BinOp::Div,
        Alu::Divu => BinOp::Divu,
        Alu::Rem => BinOp::Rem,
        Alu::Remu => BinOp::Remu,
        Alu::Min => BinOp::Min,
        Alu::Max => BinOp::Max,
        Alu::Minu => BinOp::Minu,
        Alu::Maxu => BinOp::Maxu,
    })
}

fn holds(terms: &mut Terms, condition: Condition, a: Term, b: Term) -> Term {
    match condition {
        Condition::Eq | Condition::Ne => {
            let difference = terms.xor(a, b);
            let differs = terms.is_non_zero(difference);
            if condition == Condition::Ne { differs } else { terms.not(differs) }
        }
        Condition::Lt => terms.slt(a, b),
        Condition::Ge => terms.sle(b, a),
        Condition::Ltu => terms.ult(a, b),
        Condition::Geu => terms.ule(b, a),
    }
}

/// `yes` if the condition holds, in the form that a minimum or a maximum has if it is one.
fn choice(terms: &mut Terms, condition: Term, yes: Term, no: Term) -> Term {
    for signed in [true, false].into_iter().filter(|_| yes != no) {
        let mut less = |a, b| if signed { terms.slt(a, b) } else { terms.ult(a, b) };
        let (below, above) = (less(yes, no), less(no, yes));
        if condition == below || condition == terms.not(above) {
            return terms.min(yes, no, signed);
        }
        if condition == above || condition == terms.not(below) {
            return terms.max(yes, no, signed);
        }
    }
    terms.ite(condition, yes, no)
}

impl<'m> Checker<'m> {
    fn write(&mut self, state: &mut State, register: Reg, term: Term) -> Judged {
        if register == Reg::SP {
            let (base, sp) = self.spot(term);
            let is_sound = base == self.entry[Reg::SP.index()]
                && sp % 16 == 0
                && (-i64::from(self.hints.frame.size)..=0).contains(&sp);
            if !is_sound || sp < state.sp && state.is_leaving {
                return Err(self.fail(state, "`sp` becomes misaligned or leaves the frame"));
            }
            if sp > state.sp {
                // An interrupt may overwrite what lies below.
                state.cells.retain(|&(own, offset), _| own != base || offset >= sp);
                state.is_leaving = true;
            }
            state.sp = sp;
        } else if !RegSet::ALLOCATABLE.with(Reg::RA).with(Reg::ZERO).contains(register) {
            return Err(self.fail(state, format!("the code writes `{register}`")));
        }
        if register != Reg::ZERO {
            state.registers[register.index()] = Some(term);
        }
        Ok(())
    }

    /// The result of an instruction that only computes.
    fn computed(&mut self, state: &mut State, inst: Inst) -> Option<Term> {
        let width = match inst.op.action() {
            Action::Upper => return Some(self.constant(sign_extend((inst.imm as u64) << 12, 32))),
            Action::Compute(_) => self.bits,
            Action::ComputeWord(_) => 32,
            _ => return None,
        };
        let (Action::Compute(op) | Action::ComputeWord(op)) = inst.op.action() else { return None };
        let (a, b) = (
            self.read(state, inst.rs1),
            if inst.op.has_rs2() { self.read(state, inst.rs2) } else { self.constant(inst.imm) },
        );
        if op == Alu::Add && !inst.op.has_rs2() && inst.imm == 0 && width == self.bits {
            return Some(a);
        }
        let terms = &mut self.judge.terms;
        let (a, b) = (terms.extract(a, 0, width), terms.extract(b, 0, width));
        let result = match operator(op) {
            Some(op) => self.operators().apply(op, a, b),
            None => terms.mul_high(a, true, b, false),
        };
        Some(self.judge.terms.sign_extend(result, self.bits))
    }

    fn index_of(&self, state: &State, offset: i64) -> Judged<usize> {
        match usize::try_from(offset) {
            Ok(offset) if offset % 4 == 0 && offset / 4 < self.code.instructions.len() => Ok(offset / 4),
            _ => Err(self.fail(state, "the code jumps to no instruction of the function")),
        }
    }

    /// The instruction at an address, if that is a fixed one in the function.
    pub fn own_instruction(&mut self, state: &State, address: Term) -> Judged<Option<usize>> {
        let (base, offset) = self.spot(address);
        (base == self.address(Address::Own(0))).then(|| self.index_of(state, offset)).transpose()
    }

    pub fn step(&mut self, state: &mut State<'m>) -> Judged<Next> {
        // Every cycle must cross a cut, so no path between two takes more steps than this.
        state.steps += 1;
        if state.steps > 2 * self.code.instructions.len() {
            return Err(self.fail(state, "the code goes round a loop that has no cut"));
        }
        let instruction = self.code.instructions.get(state.pc).copied().unwrap_or(Instruction::Invalid);
        let after = state.pc + 1 + usize::from(instruction.is_pair());
        match instruction {
            Instruction::Invalid => {
                return Err(self.fail(
                    state,
                    "there is no valid instruction, or it refers to nothing that the module names",
                ));
            }
            Instruction::Address(register, address) => {
                let address = self.address(address);
                self.write(state, register, address)?;
            }
            Instruction::Jump { link, scratch, to } => return self.jump(state, link, scratch, to, after),
            Instruction::Plain(inst) => match self.plain(state, inst)? {
                Next::On => {}
                other => return Ok(other),
            },
        }
        state.pc = after;
        Ok(Next::On)
    }

    fn jump(
        &mut self,
        state: &mut State<'m>,
        link: Reg,
        scratch: Option<Reg>,
        to: Address,
        after: usize,
    ) -> Judged<Next> {
        if let Some(scratch) = scratch {
            let junk = self.unknown();
            self.write(state, scratch, junk)?;
        }
        let back = self.address(Address::Own(4 * after as u32));
        self.write(state, link, back)?;
        match to {
            Address::Own(offset) if !self.owes_call(state, to) => {
                state.pc = self.index_of(state, offset.into())?
            }
            _ => {
                // A callee returns to wherever `ra` says, which for a tail call is the caller's caller.
                let to_return = self.read(state, Reg::RA);
                self.call(state, to)?;
                if to_return != back {
                    return Ok(Next::To(to_return));
                }
                state.pc = after;
            }
        }
        Ok(Next::On)
    }

    fn plain(&mut self, state: &mut State<'m>, inst: Inst) -> Judged<Next> {
        if let Some(result) = self.computed(state, inst) {
            return self.write(state, inst.rd, result).map(|()| Next::On);
        }
        let (first, second) = (self.read(state, inst.rs1), self.read(state, inst.rs2));
        match inst.op.action() {
            Action::Branch(condition) => {
                let target = self.index_of(state, 4 * state.pc as i64 + inst.imm)?;
                return Ok(Next::Branch(holds(&mut self.judge.terms, condition, first, second), target));
            }
            Action::JumpAndLinkRegister if inst.rd == Reg::ZERO => {
                return Ok(Next::To(self.judge.terms.offset(first, inst.imm)));
            }
            action @ (Action::Load(size) | Action::LoadUnsigned(size)) => {
                let address = self.judge.terms.offset(first, inst.imm);
                let bits = self.load(state, address, size.into())?;
                let loaded = self.judge.terms.resize(bits, self.bits, action == Action::Load(size));
                self.write(state, inst.rd, loaded)?;
            }
            Action::Store(size) => {
                let terms = &mut self.judge.terms;
                let (address, bits) =
                    (terms.offset(first, inst.imm), terms.extract(second, 0, 8 * u32::from(size)));
                self.store(state, address, bits)?;
            }
            _ => return Err(self.fail(state, format!("`{inst}` does nothing that a module can"))),
        }
        Ok(Next::On)
    }

    /// Takes a branch both ways at once if it only skips a few computations, and says whether it did.
    pub fn skip(&mut self, state: &mut State<'m>, taken: Term, target: usize) -> Judged<bool> {
        let computes = |instruction: &Instruction| match *instruction {
            Instruction::Plain(inst) if inst.rd != Reg::SP => {
                matches!(inst.op.action(), Action::Upper | Action::Compute(_) | Action::ComputeWord(_))
                    .then_some(inst)
            }
            _ => None,
        };
        let skipped = self.code.instructions.get(state.pc + 1..target).filter(|skipped| {
            skipped.len() <= LONGEST_SKIP && !self.is_hinted[state.pc + 1..target].contains(&true)
        });
        let Some(skipped) =
            skipped.and_then(|skipped| skipped.iter().map(computes).collect::<Option<Vec<_>>>())
        else {
            return Ok(false);
        };
        let mut before: Vec<_> = skipped.iter().map(|inst| (inst.rd, self.read(state, inst.rd))).collect();
        before.sort_unstable_by_key(|&(register, _)| register.index());
        before.dedup();
        skipped.iter().try_for_each(|&inst| self.plain(state, inst).map(drop))?;
        for (register, old) in before {
            let new = self.read(state, register);
            state.registers[register.index()] = Some(choice(&mut self.judge.terms, taken, old, new));
        }
        state.pc = target;
        Ok(true)
    }
}
