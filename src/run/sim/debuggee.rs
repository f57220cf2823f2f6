//! A program that is held, and runs one instruction at a time for a debugger.

use super::{Machine, Stop};
use sysi_riscv::Reg;

/// Why a program cannot go on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    Exit(u8),
    /// With the status that the run will have. The program stays at the instruction at fault.
    Fault(u8),
}

/// What becomes of a program that has not ended when its debugger leaves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Parting {
    RunOn,
    Kill,
}

pub struct Debuggee<'m, 'a> {
    machine: &'m mut Machine<'a>,
    stop: Option<Stop>,
}

impl Machine<'_> {
    pub(super) fn debug(&mut self, debugger: &mut dyn FnMut(&mut Debuggee) -> Parting) -> Stop {
        let mut debuggee = Debuggee { machine: self, stop: None };
        match (debugger(&mut debuggee), debuggee.stop) {
            (_, Some(stop)) => stop,
            (Parting::RunOn, None) => self.run(),
            (Parting::Kill, None) => Stop::Exit(128 + 9),
        }
    }
}

impl Debuggee<'_, '_> {
    pub fn register_bytes(&self) -> usize {
        self.machine.target.register_bytes() as usize
    }

    pub fn pc(&self) -> u64 {
        self.machine.pc
    }

    pub fn set_pc(&mut self, address: u64) {
        self.machine.pc = self.machine.unsigned(address) & !1;
    }

    pub fn register(&self, reg: Reg) -> u64 {
        self.machine.get(reg)
    }

    pub fn set_register(&mut self, reg: Reg, value: u64) {
        self.machine.set(reg, value);
    }

    pub fn float_status(&self) -> u64 {
        self.machine.control.float_status
    }

    pub fn set_float_status(&mut self, value: u64) {
        self.machine.control.set_float_status(value);
    }

    /// The control registers that tell of a trap, by name.
    pub fn trap_registers(&self) -> [(&'static str, u64); 6] {
        let control = &self.machine.control;
        [
            ("mstatus", control.status),
            ("mie", control.enabled),
            ("mtvec", control.vector),
            ("mepc", control.exception_pc),
            ("mcause", control.cause),
            ("mtval", control.value),
        ]
    }

    /// Memory only, since to read a device may change it.
    pub fn read(&mut self, address: u64, size: u64) -> Option<Vec<u8>> {
        self.machine.memory.bytes(address, size)
    }

    /// Writes any memory that can be read, code too.
    pub fn write(&mut self, address: u64, bytes: &[u8]) -> bool {
        self.machine.forget();
        self.read(address, bytes.len() as u64).is_some() && self.machine.memory.initialise(address, bytes)
    }

    /// Shows what the program has written so far. A failure comes again at the end of the run.
    pub fn flush(&mut self) {
        _ = self.machine.console.output.flush();
    }

    pub fn end(&self) -> Option<End> {
        self.stop.as_ref().map(|stop| match (stop, &self.machine.unhandled) {
            (_, Some(fault)) => End::Fault(fault.status),
            (Stop::Exit(status), _) => End::Exit(*status),
            (Stop::Trap(trap), _) => End::Fault(trap.status()),
            (Stop::Fault(_, status), _) => End::Fault(*status),
        })
    }

    /// Runs an instruction or enters a handler, unless the program has ended.
    pub fn step(&mut self) {
        if self.stop.is_none() {
            self.stop = self.machine.advance().err();
        }
        // The default handler would only report the trap, and lose the frames that a debugger should show.
        if let Some(fault) = &self.machine.unhandled {
            (self.machine.pc, self.stop) = (fault.pc, Some(Stop::Exit(fault.status)));
        }
    }
}
