//! Runs one instruction, by the meaning that the table gives it.

use super::control::TW;
use super::trap::{Cause, Trap};
use super::{Machine, Stop};
use sysi_base::float::Rounding;
use sysi_base::{Float, Platform};
use sysi_riscv::{
    Action, Amo, DYNAMIC, FULL_SIZE, Field, Inst, Op, Reg, boxed, decode_first, length_of, sign_extend,
};

/// The most instructions that are kept decoded.
pub const MAX_DECODED: usize = 1 << 20;

impl Machine<'_> {
    /// What decoded code is filed under: what may be fetched depends on the mode.
    pub(super) fn key(&self, address: u64) -> u64 {
        address << 1 | u64::from(self.control.is_user)
    }

    fn fetch_word(&mut self, address: u64) -> Result<u32, Trap> {
        let low = u32::from(self.fetch(address)?);
        Ok(if length_of(low as u8) == FULL_SIZE {
            u32::from(self.fetch(address + 2)?) << 16 | low
        } else {
            low
        })
    }

    /// The instruction at `address`, and its length.
    pub(super) fn decode_at(&mut self, address: u64) -> Result<(Inst, u8), Trap> {
        if let Some(&known) = self.decoded.get(&self.key(address)).filter(|_| address >> 63 == 0) {
            return Ok(known);
        }
        let word = self.fetch_word(address)?;
        let (inst, length) = (decode_first(&word.to_le_bytes(), self.target), length_of(word as u8) as u8);
        let inst = inst.ok_or(Trap::new(Cause::IllegalInstruction, word.into()))?;
        if self.decoded.len() == MAX_DECODED {
            self.decoded.clear();
        }
        self.decoded.insert(self.key(address), (inst, length));
        Ok((inst, length))
    }

    pub(super) fn step(&mut self) -> Result<(), Stop> {
        self.steps += 1;
        let (inst, length) = self.decode_at(self.pc)?;
        if self.config.profile {
            self.count(self.pc, 1);
        }
        let after = self.pc + u64::from(length);
        let address = self.unsigned(self.get(inst.rs1).wrapping_add_signed(inst.imm));
        let outcome = self.execute(inst, after);
        if let Some(cycles) = &mut self.cycles {
            cycles.add(inst, outcome.as_ref().is_ok_and(|&next| next != after));
        }
        if self.console.trace.is_some() {
            self.trace(inst, address)?;
        }
        self.pc = outcome.map(|next| self.unsigned(next))?;
        Ok(())
    }

    fn trace(&mut self, inst: Inst, address: u64) -> Result<(), Stop> {
        let text = match inst.op.row().fields.last() {
            Some(Field::Label(_)) => {
                inst.aliased().text_with(&self.program.describe(self.pc.wrapping_add_signed(inst.imm)))
            }
            _ => inst.aliased().to_string(),
        };
        let mode = if self.control.is_user { 'U' } else { 'M' };
        let mut line = format!("{mode} {:08x}  {:<28} {text:<32}", self.pc, self.program.describe(self.pc));
        if matches!(
            inst.op.action(),
            Action::Load(_)
                | Action::LoadUnsigned(_)
                | Action::Store(_)
                | Action::Atomic(..)
                | Action::LoadReserved(_)
                | Action::StoreConditional(_)
        ) {
            line += &format!(" [{address:#x}]");
        }
        if inst.rd != Reg::ZERO {
            let value = self.get(inst.rd);
            line += &format!(
                " {} = {:#x}",
                inst.rd,
                if inst.rd.is_float() { value } else { self.unsigned(value) }
            );
        }
        let written = self.console.trace.as_mut().map(|trace| writeln!(trace, "{}", line.trim_end()));
        written.transpose().map(drop).map_err(|_| Stop::Exit(141))
    }

    /// Gives the address of the next instruction.
    fn execute(&mut self, inst: Inst, next: u64) -> Result<u64, Stop> {
        let (a, b, imm) = (self.get(inst.rs1), self.get(inst.rs2), inst.imm as u64);
        let operand = if inst.op.has_rs2() { b } else { imm };
        let (address, upper) = (self.unsigned(a.wrapping_add(imm)), sign_extend(imm << 12, 32) as u64);
        if inst.op.float_width().is_some() && !self.control.has_floats() {
            return Err(self.illegal().into());
        }
        let mut target = next;
        let result = match inst.op.action() {
            Action::Compute(alu) => alu.apply(a, operand, self.bits()),
            Action::ComputeWord(alu) => alu.apply(a, operand, 32),
            Action::ComputeUnsignedWord(alu) => alu.apply((a as u32).into(), operand, self.bits()),
            Action::Extend(size) => extended(a, size),
            Action::ExtendUnsigned(size) => a & !(u64::MAX << (8 * size)),
            Action::Float(fpu) => {
                // An instruction that does not round has 0 there.
                let mode = if inst.imm == DYNAMIC { self.control.float_status >> 5 } else { imm };
                let &rounding = Rounding::ALL.get(mode as usize).ok_or_else(|| self.illegal())?;
                let (result, flags) = fpu.apply([a, b, self.get(inst.rs3)], inst.imm, rounding);
                if flags != 0 {
                    self.control.set_float_status(self.control.float_status | u64::from(flags));
                }
                result
            }
            Action::Load(4) if inst.rd.is_float() => boxed(Float::F32, self.read(address, 4)?),
            Action::Load(size) => extended(self.read(address, size)?, size),
            Action::LoadUnsigned(size) => self.read(address, size)?,
            Action::Store(size) => return self.write(address, size, b).map(|()| next),
            Action::Upper => upper,
            Action::UpperPc => self.pc.wrapping_add(upper),
            Action::Branch(condition) => {
                return Ok(if condition.holds(a, b) { self.pc.wrapping_add(imm) } else { next });
            }
            Action::JumpAndLink => std::mem::replace(&mut target, self.pc.wrapping_add(imm)),
            Action::JumpAndLinkRegister => std::mem::replace(&mut target, address & !1),
            Action::LoadReserved(size) => {
                let address = self.aligned(a, size, Cause::MisalignedLoad)?;
                let value = self.read(address, size)?;
                self.reservation = Some(address);
                extended(value, size)
            }
            Action::StoreConditional(size) => {
                let address = self.aligned(a, size, Cause::MisalignedStore)?;
                if self.reservation.take() == Some(address) {
                    self.write(address, size, b).map(|()| 0)?
                } else {
                    1
                }
            }
            Action::Atomic(amo, size) => {
                let address = self.aligned(a, size, Cause::MisalignedStore)?;
                let old = self.read(address, size).map_err(|_| Trap::new(Cause::StoreFault, address))?;
                let new =
                    if let Amo::Combine(alu) = amo { alu.apply(old, b, u32::from(size) * 8) } else { b };
                self.write(address, size, new)?;
                extended(old, size)
            }
            Action::CsrWrite | Action::CsrSet | Action::CsrClear => {
                self.exchange_control(inst).ok_or_else(|| self.illegal())?
            }
            Action::System => return self.system(inst.op, next),
            Action::Constant | Action::Address | Action::Call | Action::TailCall => {
                unreachable!("a real instruction")
            }
        };
        self.set(inst.rd, result);
        Ok(target)
    }

    fn aligned(&self, address: u64, size: u8, cause: Cause) -> Result<u64, Trap> {
        let address = self.unsigned(address);
        if address.is_multiple_of(size.into()) { Ok(address) } else { Err(Trap::new(cause, address)) }
    }

    fn illegal(&mut self) -> Trap {
        Trap::new(Cause::IllegalInstruction, self.fetch_word(self.pc).unwrap_or(0).into())
    }

    fn exchange_control(&mut self, inst: Inst) -> Option<u64> {
        let number = inst.imm as u16;
        let operand = if inst.op.has_rs1() { self.get(inst.rs1) } else { inst.rs1.index() as u64 };
        let old = self.read_control(number)?;
        match inst.op.action() {
            Action::CsrWrite => self.write_control(number, operand)?,
            _ if inst.rs1 == Reg::ZERO => {}
            Action::CsrSet => self.write_control(number, old | operand)?,
            _ => self.write_control(number, old & !operand)?,
        }
        Some(old)
    }

    fn system(&mut self, op: Op, next: u64) -> Result<u64, Stop> {
        let is_user = self.control.is_user;
        match op {
            Op::Fence => {}
            Op::FenceI => self.forget(),
            Op::Ecall if self.platform == Platform::Linux => self.system_call()?,
            Op::Ecall => {
                return Err(Trap::new(if is_user { Cause::UserCall } else { Cause::MachineCall }, 0).into());
            }
            Op::Ebreak => return Err(Trap::new(Cause::Breakpoint, self.pc).into()),
            Op::Mret if !is_user => return Ok(self.leave_handler()),
            Op::Wfi if !is_user || self.platform == Platform::Virt && self.control.status & TW == 0 => {
                self.wait()?
            }
            _ => return Err(self.illegal().into()),
        }
        Ok(next)
    }
}

fn extended(value: u64, size: u8) -> u64 {
    sign_extend(value, u32::from(size) * 8) as u64
}
