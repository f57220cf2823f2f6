//! What each instruction does, by the action that the instruction table gives it.
//!
//! Claim: a step does what the processor does, and any instruction without an arm here is refused. `sp` stays
//! aligned and in the frame, and `gp` and `tp` are kept, because every write of a register passes through
//! `put`.

use super::code::{Address, Instruction};
use super::state::{Checker, State};
use sysi_riscv::{Action, Condition, Inst, Reg, RegSet};
use sysi_simulation::Judged;
use sysi_smt::{Term, Terms};

/// The most instructions that a branch may skip and still be read as a choice of values.
const LONGEST_SKIP: usize = 8;

/// Where control goes after an instruction. Unless that is `On`, the state is still at the instruction.
pub enum Next {
    On,
    /// To this instruction if the condition holds.
    Branch(Term, usize),
    /// To an address that was computed.
    To(Term),
    /// Nowhere, until the module has taken its branch.
    Blocked,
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
    fn put(&mut self, state: &mut State, register: Reg, term: Term) -> Judged {
        if register == Reg::SP {
            let (base, sp) = self.spot(term);
            let is_sound = base == self.entry[Reg::SP.index()]
                && sp % i64::from(self.program.target.stack_alignment()) == 0
                && (-self.frame_size..=0).contains(&sp);
            if !is_sound || sp < state.own.sp && state.own.is_leaving {
                return Err(self.fail(state, "`sp` becomes misaligned or leaves the frame"));
            }
            if sp > state.own.sp {
                // An interrupt may overwrite what lies below.
                state.own.cells.retain(|&(own, offset), _| own != base || offset >= sp);
                state.own.is_leaving = true;
            }
            state.own.sp = sp;
        } else if RegSet::RESERVED.without(Reg::RA).without(Reg::ZERO).contains(register) {
            return Err(self.fail(state, format!("the code writes `{register}`")));
        }
        if register != Reg::ZERO {
            state.own.registers[register.index()] = Some(term);
        }
        Ok(())
    }

    fn index_of(&self, state: &State, offset: i64) -> Judged<usize> {
        self.code
            .index_at(offset)
            .ok_or_else(|| self.fail(state, "the code jumps to no instruction of the function"))
    }

    /// The instruction at an address, if that is a fixed one in the function.
    pub fn own_instruction(&mut self, state: &State, address: Term) -> Judged<Option<usize>> {
        let (base, distance) = self.spot(address);
        let Some(&from) = self.own_places.get(&base) else { return Ok(None) };
        let index = self.index_of(state, distance.saturating_add(from.into()))?;
        match self.code.is_rigid(from, self.code.offset(index)) {
            true => Ok(Some(index)),
            false => Err(self.fail(state, "the code jumps by a distance that a linker may change")),
        }
    }

    pub fn execute(&mut self, state: &mut State<'m>) -> Judged<Next> {
        let instruction = self.code.instructions.get(state.own.pc).copied().unwrap_or(Instruction::Invalid);
        let after = state.own.pc + 1;
        match instruction {
            Instruction::Invalid => {
                return Err(self.fail(
                    state,
                    "there is no valid instruction, or it refers to nothing that the module names",
                ));
            }
            Instruction::Address(register, address) => {
                let address = self.address(address);
                self.put(state, register, address)?;
            }
            Instruction::Jump { .. } if self.is_ahead(state) => return Ok(Next::Blocked),
            Instruction::Jump { link, scratch, to } => return self.jump(state, link, scratch, to, after),
            Instruction::Plain(inst) => match self.plain(state, inst)? {
                Next::On => {}
                other @ (Next::Branch(..) | Next::To(_) | Next::Blocked) => return Ok(other),
            },
        }
        state.own.pc = after;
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
            let junk = self.unknown_register();
            self.put(state, scratch, junk)?;
        }
        let back = self.address(Address::Own(self.code.offset(after)));
        self.put(state, link, back)?;
        match to {
            Address::Own(offset) if !self.owes_call(state, to) => {
                state.own.pc = self.index_of(state, offset.into())?
            }
            Address::Own(_) | Address::Symbol(_) | Address::Low(_) => {
                // A callee returns to wherever `ra` says, which for a tail call is the caller's caller.
                let to_return = self.get(state, Reg::RA);
                self.call(state, to)?;
                if to_return != back {
                    return Ok(Next::To(to_return));
                }
                state.own.pc = after;
            }
        }
        Ok(Next::On)
    }

    fn plain(&mut self, state: &mut State<'m>, inst: Inst) -> Judged<Next> {
        if let Some(result) = self.computed(state, inst) {
            return self.put(state, inst.rd, result).map(|()| Next::On);
        }
        if self.move_flags(state, inst) {
            return Ok(Next::On);
        }
        if let Some(result) = self.run_owed(state, inst)? {
            return self.put(state, inst.rd, result).map(|()| Next::On);
        }
        if inst.op == sysi_riscv::Op::Mret && self.is_handler() && !self.is_ahead(state) {
            return Ok(Next::To(self.way_back));
        }
        let (first, second) = (self.get(state, inst.rs1), self.get(state, inst.rs2));
        match inst.op.action() {
            Action::Branch(condition) => {
                let target = self.index_of(state, i64::from(self.code.offset(state.own.pc)) + inst.imm)?;
                return Ok(Next::Branch(holds(&mut self.judge.terms, condition, first, second), target));
            }
            Action::JumpAndLinkRegister if self.is_ahead(state) => return Ok(Next::Blocked),
            Action::JumpAndLinkRegister if inst.rd == Reg::ZERO => {
                return Ok(Next::To(self.judge.terms.offset(first, inst.imm)));
            }
            action @ (Action::Load(size) | Action::LoadUnsigned(size)) => {
                let address = self.judge.terms.offset(first, inst.imm);
                let Some(bits) = self.fetch(state, address, size.into())? else { return Ok(Next::Blocked) };
                let loaded = if inst.rd.is_float() {
                    self.boxed(bits)
                } else {
                    self.judge.terms.resize(bits, self.bits, action == Action::Load(size))
                };
                self.put(state, inst.rd, loaded)?;
            }
            Action::Store(size) => {
                let terms = &mut self.judge.terms;
                let (address, bits) =
                    (terms.offset(first, inst.imm), terms.extract(second, 0, 8 * u32::from(size)));
                if !self.store(state, address, bits)? {
                    return Ok(Next::Blocked);
                }
            }
            Action::Compute(_)
            | Action::Float(_)
            | Action::ComputeWord(_)
            | Action::ComputeUnsignedWord(_)
            | Action::Upper
            | Action::UpperPc
            | Action::JumpAndLink
            | Action::JumpAndLinkRegister
            | Action::Constant
            | Action::Address
            | Action::Extend(_)
            | Action::ExtendUnsigned(_)
            | Action::Call
            | Action::TailCall
            | Action::LoadReserved(_)
            | Action::StoreConditional(_)
            | Action::Atomic(..)
            | Action::CsrWrite
            | Action::CsrSet
            | Action::CsrClear
            | Action::System => {
                if self.is_ahead(state) {
                    return Ok(Next::Blocked);
                }
                return Err(self.fail(state, format!("`{inst}` does nothing that a module can")));
            }
        }
        Ok(Next::On)
    }

    /// Takes a branch both ways at once if it only skips a few computations, and says whether it did.
    pub fn skip(&mut self, state: &mut State<'m>, taken: Term, target: usize) -> Judged<bool> {
        let computes = |instruction: &Instruction| match *instruction {
            Instruction::Plain(inst) => {
                (inst.op.is_pure() && inst.rd != Reg::SP && sysi_ir::abi::hardware::Mark::of(inst).is_none())
                    .then_some(inst)
            }
            Instruction::Address(..) | Instruction::Jump { .. } | Instruction::Invalid => None,
        };
        let skipped = self.code.instructions.get(state.own.pc + 1..target).filter(|skipped| {
            skipped.len() <= LONGEST_SKIP && self.hinted.range(state.own.pc + 1..target).next().is_none()
        });
        let Some(skipped) =
            skipped.and_then(|skipped| skipped.iter().map(computes).collect::<Option<Vec<_>>>())
        else {
            return Ok(false);
        };
        let mut before: Vec<_> = skipped.iter().map(|inst| (inst.rd, self.get(state, inst.rd))).collect();
        before.sort_unstable_by_key(|&(register, _)| register.index());
        before.dedup();
        skipped.iter().try_for_each(|&inst| self.plain(state, inst).map(drop))?;
        for (register, old) in before {
            let new = self.get(state, register);
            state.own.registers[register.index()] = Some(choice(&mut self.judge.terms, taken, old, new));
        }
        state.own.pc = target;
        Ok(true)
    }
}
