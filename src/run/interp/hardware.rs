//! The little hardware that an interpreter has: control registers that read as written, and `dma` memory that
//! no device touches. No interrupt ever comes.

use std::ops::Range;

use rustc_hash::FxHashMap;
use sysi_ir::abi::hardware::{Instruction, MSTATUS_MIE};
use sysi_ir::{Span, Width};
use sysi_riscv::csr::MSTATUS;

use crate::{Halt, World};

#[derive(Default)]
pub struct Hardware {
    registers: FxHashMap<u16, i64>,
    /// Where the program's data lies. A device access there is one of `dma` memory.
    pub data: Vec<Range<i64>>,
}

impl Hardware {
    /// Gives the register's value before the change.
    pub fn change(&mut self, number: u16, change: impl FnOnce(i64) -> i64) -> i64 {
        let register = self.registers.entry(number).or_default();
        std::mem::replace(register, change(*register))
    }

    pub fn mask(&mut self) -> i64 {
        self.change(MSTATUS, |status| status & !MSTATUS_MIE) & MSTATUS_MIE
    }

    pub fn unmask(&mut self, saved: i64) {
        self.change(MSTATUS, |status| status | saved & MSTATUS_MIE);
    }

    pub fn execute(
        &mut self,
        span: Span,
        instruction: Instruction,
        operand: i64,
    ) -> Result<Option<i64>, Halt> {
        match instruction {
            Instruction::CsrRead(number) => return Ok(Some(self.change(number, |old| old))),
            Instruction::CsrWrite(number) => _ = self.change(number, |_| operand),
            Instruction::CsrSet(number) => _ = self.change(number, |old| old | operand),
            Instruction::CsrClear(number) => _ = self.change(number, |old| old & !operand),
            Instruction::EnableInterrupts => self.unmask(MSTATUS_MIE),
            Instruction::Mark(..) => return Ok(Some(operand)),
            Instruction::Fence | Instruction::FenceInstructions | Instruction::Keep(_) => {}
            Instruction::Wait | Instruction::Jump => return Err(Halt::no_device(span)),
        }
        Ok(None)
    }
}

impl World<'_> {
    fn check_dma(&self, span: Span, address: i64) -> Result<(), Halt> {
        self.hardware
            .data
            .iter()
            .any(|data| data.contains(&address))
            .then_some(())
            .ok_or_else(|| Halt::no_device(span))
    }

    pub(crate) fn device_load(&mut self, span: Span, address: i64, width: Width) -> Result<i64, Halt> {
        self.check_dma(span, address)?;
        self.memory.load(address, width).ok_or_else(|| Halt::bad_access(span, address))
    }

    pub(crate) fn device_store(
        &mut self,
        span: Span,
        address: i64,
        width: Width,
        word: i64,
    ) -> Result<(), Halt> {
        self.check_dma(span, address)?;
        self.memory.store(address, width, word).ok_or_else(|| Halt::bad_access(span, address))
    }
}
