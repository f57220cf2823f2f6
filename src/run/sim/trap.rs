//! Exceptions and interrupts: what they are, and how a handler is entered and left.

use super::Machine;
use super::control::{EXTERNAL, MIE, MPIE, MPP, MPRV, SOFTWARE, TIMER};
use sysi_base::Platform;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Cause {
    FetchFault = 1,
    IllegalInstruction = 2,
    Breakpoint = 3,
    MisalignedLoad = 4,
    LoadFault = 5,
    MisalignedStore = 6,
    StoreFault = 7,
    UserCall = 8,
    MachineCall = 11,
}

#[derive(Clone, Copy)]
pub enum Trap {
    /// With the address or the instruction at fault.
    Exception(Cause, u64),
    /// With its bit in `mip`.
    Interrupt(u64),
}

impl Trap {
    pub fn new(cause: Cause, value: u64) -> Trap {
        Trap::Exception(cause, value)
    }

    pub fn describe(self) -> String {
        match self {
            Trap::Interrupt(bit) => format!("interrupt {}", bit.trailing_zeros()),
            Trap::Exception(cause, value) => match cause {
                Cause::FetchFault => format!("bad fetch from address {value:#x}"),
                Cause::IllegalInstruction => format!("illegal instruction {value:#010x}"),
                Cause::Breakpoint => "breakpoint".into(),
                Cause::LoadFault => format!("bad load from address {value:#x}"),
                Cause::StoreFault => format!("bad store to address {value:#x}"),
                Cause::MisalignedLoad | Cause::MisalignedStore => {
                    format!("misaligned atomic access to address {value:#x}")
                }
                Cause::UserCall | Cause::MachineCall => "environment call".into(),
            },
        }
    }

    /// The status of a Linux process that it kills.
    pub fn status(self) -> u8 {
        128 + match self {
            Trap::Exception(Cause::FetchFault | Cause::LoadFault | Cause::StoreFault, _) => 11,
            Trap::Exception(Cause::MisalignedLoad | Cause::MisalignedStore, _) => 7,
            Trap::Exception(Cause::IllegalInstruction, _) => 4,
            _ => 5,
        }
    }
}

impl Machine<'_> {
    /// The interrupts that would be taken if they were pending.
    fn enabled_interrupts(&self) -> u64 {
        if self.control.is_user || self.control.status & MIE != 0 { self.control.enabled } else { 0 }
    }

    pub(super) fn pending_interrupt(&self) -> Option<Trap> {
        let enabled = self.enabled_interrupts();
        let ready = if enabled == 0 { 0 } else { enabled & self.raised_interrupts() };
        [EXTERNAL, SOFTWARE, TIMER].into_iter().find(|bit| ready & bit != 0).map(Trap::Interrupt)
    }

    /// The interrupt to take now, if any: one that is pending, or one that `--chaos` makes up.
    pub(super) fn next_interrupt(&mut self) -> Option<Trap> {
        self.receive_if_due();
        let (steps, enabled) = (self.steps, self.enabled_interrupts());
        self.pending_interrupt().or_else(|| self.chaos.as_mut()?.fire(steps, enabled).map(Trap::Interrupt))
    }

    /// How long the program can run, without touching a device or a control register, uninterrupted.
    pub(super) fn steps_until_interrupt(&self) -> u64 {
        let enabled = self.enabled_interrupts();
        if self.pending_interrupt().is_some() {
            return 0;
        }
        let timer = if enabled & TIMER != 0 { self.steps_until_timer() } else { u64::MAX };
        let chaos = self
            .chaos
            .as_ref()
            .filter(|_| enabled != 0)
            .map_or(u64::MAX, |it| it.steps_until_due(self.steps));
        timer.min(chaos).min(self.steps_until_input())
    }

    fn handler(&self, trap: Trap) -> u64 {
        let vector = self.control.vector;
        match trap {
            Trap::Interrupt(bit) if vector & 1 == 1 => {
                (vector & !3).wrapping_add(4 * u64::from(bit.trailing_zeros()))
            }
            _ => vector & !3,
        }
    }

    /// False where taking the trap would only hide it: with no code to go to, or while the run-time reports another.
    pub(super) fn has_handler(&mut self, trap: Trap) -> bool {
        let handler = self.handler(trap);
        let is_code = self.memory.allows(handler, 2, super::memory::Access::Execute);
        let is_stuck = handler == self.pc && !self.control.is_user && matches!(trap, Trap::Exception(..));
        !self.memory.is_exhausted
            && self.platform == Platform::Virt
            && is_code
            && !is_stuck
            && self.unhandled.is_none()
    }

    /// Whether this address is the run-time's default handler, or an entry of its table that leads there.
    fn leads_to_default(&mut self, handler: u64) -> bool {
        let jump = self.decode_at(handler).ok().map(|it| it.0).filter(|inst| inst.op == sysi_riscv::Op::Jal);
        let target = jump.map_or(handler, |jump| handler.wrapping_add_signed(jump.imm));
        // A table in RAM ends with the far jump that such entries take.
        let is_far = target != handler
            && self.program.symbol_at(target).is_some_and(|(name, _)| name == "sysp_vector");
        self.board.default_handler.is_some_and(|default| is_far || default == handler || default == target)
    }

    pub(super) fn enter_handler(&mut self, trap: Trap) {
        if let Some(trace) = &mut self.console.trace {
            let _ = writeln!(trace, "trap: {}", trap.describe());
        }
        let (handler, top_bit) = (self.handler(trap), 1 << (self.bits() - 1));
        let was_user = std::mem::take(&mut self.control.is_user);
        if self.leads_to_default(handler) {
            self.unhandled = Some(self.fault(trap.describe(), trap.status()));
        }
        let control = &mut self.control;
        (control.cause, control.value) = match trap {
            Trap::Exception(cause, value) => (cause as u64, value),
            Trap::Interrupt(bit) => (top_bit | u64::from(bit.trailing_zeros()), 0),
        };
        *(if control.cause & top_bit == 0 { &mut control.exceptions } else { &mut control.interrupts }) += 1;
        let saved = (control.status & MIE) << 4 | if was_user { 0 } else { MPP };
        control.status = control.status & !(MIE | MPIE | MPP) | saved;
        control.exception_pc = std::mem::replace(&mut self.pc, handler);
        self.reservation = None;
    }

    /// `mret`. Gives the address to go to.
    pub(super) fn leave_handler(&mut self) -> u64 {
        self.chaos.iter_mut().for_each(|chaos| chaos.resume(self.steps));
        let control = &mut self.control;
        control.is_user = control.status & MPP == 0;
        let cleared = MIE | MPP | if control.is_user { MPRV } else { 0 };
        control.status = control.status & !cleared | (control.status & MPIE) >> 4 | MPIE;
        control.exception_pc
    }
}
