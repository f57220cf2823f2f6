//! A deterministic simulator of RV32 and RV64 IMAFDC with Zba, Zbb, Zbs and Zicond: a Linux process, or a whole board.
//!
//! `step` runs any one instruction. `blocks` runs the common ones quickly, from decoded blocks,
//! and hands the rest back to `step`.

mod blocks;
mod board;
mod chaos;
mod control;
mod cycles;
mod debuggee;
mod devices;
mod host;
mod input;
mod linux;
mod live;
mod memory;
mod patient;
mod pmp;
mod program;
mod step;
mod trap;

use std::io::{Read, Write};

use rustc_hash::FxHashMap;

pub use self::debuggee::{Debuggee, End, Parting};
pub use self::devices::{Disk, Medium};
pub use self::live::Live;
pub use self::patient::Patient;
pub use self::program::Program;
use self::trap::Trap;
use sysi_base::{Code, Diagnostic, Platform, Span, Target};
use sysi_riscv::{Inst, Reg};

#[derive(Clone, Copy, Debug)]
pub struct Config {
    /// By default, what the program seems to be made for.
    pub platform: Option<Platform>,
    /// Stop after this many instructions.
    pub limit: Option<u64>,
    /// Count the instructions at each address.
    pub profile: bool,
    /// How many instructions run in a tick of the board's 10 MHz timer.
    pub instructions_per_tick: u64,
}

impl Default for Config {
    fn default() -> Config {
        Config { platform: None, limit: None, profile: false, instructions_per_tick: 10 }
    }
}

/// All of the host that a program can reach.
pub struct Console<'a> {
    /// On a board it may give `WouldBlock`, and the program then runs on if it can.
    pub input: &'a mut dyn Read,
    pub output: &'a mut dyn Write,
    pub errors: &'a mut dyn Write,
    /// Takes a line for each instruction and trap.
    pub trace: Option<&'a mut dyn Write>,
}

/// What a run is given beside its console. All but the cycle model is for a board.
#[derive(Default)]
pub struct Bench<'a> {
    /// For its virtio block device.
    pub disk: Option<Disk<'a>>,
    /// Bytes to put in its memory before it starts, by address.
    pub loads: Vec<(u64, Vec<u8>)>,
    /// A seed, which chooses instructions at which to take interrupts that are enabled but not pending.
    pub chaos: Option<u64>,
    /// Count the cycles of a simple in-order core, which makes the run slower.
    pub counts_cycles: bool,
}

#[derive(Debug)]
pub struct Outcome {
    /// The exit status, or why the program stopped without one.
    pub status: Result<u8, Fault>,
    pub instructions: u64,
    pub interrupts: u64,
    /// With [`Bench::counts_cycles`].
    pub cycles: Option<u64>,
    /// With [`Config::profile`], each address that ran and how often, in order.
    pub profile: Vec<(u64, u64)>,
}

#[derive(Debug)]
pub struct Fault {
    pub diagnostic: Diagnostic,
    /// The status that a shell would show: 128 and the signal, or 124 at the instruction limit.
    pub status: u8,
    pub pc: u64,
}

/// Runs `program` with this input, and gives its output too.
pub fn run_captured(program: &Program, config: &Config, mut input: &[u8]) -> (Outcome, Vec<u8>) {
    let mut output = Vec::new();
    let console =
        Console { input: &mut input, output: &mut output, errors: &mut std::io::sink(), trace: None };
    (run(program, config, console), output)
}

pub fn run<'a>(program: &'a Program, config: &Config, console: Console<'a>) -> Outcome {
    run_on(program, config, console, Bench::default())
}

pub fn run_on<'a>(program: &'a Program, config: &Config, console: Console<'a>, bench: Bench<'a>) -> Outcome {
    debug(program, config, console, bench, &mut |_| Parting::RunOn)
}

/// Hands the program to `debugger` before its first instruction.
pub fn debug<'a>(
    program: &'a Program,
    config: &Config,
    console: Console<'a>,
    bench: Bench<'a>,
    debugger: &mut dyn FnMut(&mut Debuggee) -> Parting,
) -> Outcome {
    let platform = config.platform.unwrap_or_else(|| program.platform());
    let mut machine = Machine {
        program,
        config: Config { instructions_per_tick: config.instructions_per_tick.max(1), ..*config },
        platform,
        target: program.target,
        console,
        registers: [0; 256],
        pc: program.entry,
        steps: 0,
        memory: memory::Memory::default(),
        blocks: blocks::Blocks::default(),
        decoded: FxHashMap::default(),
        reservation: None,
        control: control::Control::new(platform),
        board: board::Board::new(program, bench.disk),
        chaos: bench.chaos.map(chaos::Chaos::new),
        cycles: bench.counts_cycles.then(Default::default),
        unhandled: None,
        process: linux::Process::default(),
        profile: FxHashMap::default(),
    };
    let stop = machine.load(&bench.loads).map_or_else(|stop| stop, |()| machine.debug(debugger));
    let stop = match (stop, machine.console.output.flush()) {
        _ if machine.memory.is_exhausted => {
            machine.memory = memory::Memory::default();
            Stop::Fault("this computer has no more memory for the program".into(), 1)
        }
        (Stop::Exit(_), Err(error)) => lost_output(error),
        (stop, _) => stop,
    };
    let status = match stop {
        _ if machine.unhandled.is_some() => Err(machine.unhandled.take().expect("just seen")),
        Stop::Exit(status) => Ok(status),
        Stop::Trap(trap) => Err(machine.fault(trap.describe(), trap.status())),
        Stop::Fault(message, status) => Err(machine.fault(message, status)),
    };
    machine.drop_blocks();
    let mut profile: Vec<_> = machine.profile.into_iter().collect();
    profile.sort_unstable();
    let instructions = machine.steps - machine.control.exceptions;
    let cycles = machine.cycles.map(|it| it.count);
    Outcome { status, instructions, interrupts: machine.control.interrupts, cycles, profile }
}

/// Why an instruction did not simply complete.
enum Stop {
    Trap(Trap),
    Exit(u8),
    Fault(String, u8),
}

impl From<Trap> for Stop {
    fn from(trap: Trap) -> Stop {
        Stop::Trap(trap)
    }
}

/// A closed pipe ends the run, as SIGPIPE would.
fn lost_output(error: std::io::Error) -> Stop {
    match error.kind() {
        std::io::ErrorKind::BrokenPipe => Stop::Exit(141),
        _ => Stop::Fault(format!("cannot write the program's output: {error}"), 2),
    }
}

struct Machine<'a> {
    program: &'a Program,
    config: Config,
    platform: Platform,
    target: Target,
    console: Console<'a>,
    /// Any byte is an index, which spares `blocks` its bounds checks. On RV32 they are sign-extended.
    registers: [u64; 256],
    pc: u64,
    /// The instructions begun, those that trapped included.
    steps: u64,
    memory: memory::Memory,
    blocks: blocks::Blocks,
    /// What `step` has fetched, with its length, by address and mode.
    decoded: FxHashMap<u64, (Inst, u8)>,
    reservation: Option<u64>,
    control: control::Control,
    board: board::Board<'a>,
    chaos: Option<chaos::Chaos>,
    cycles: Option<cycles::Cycles>,
    /// The trap that the run-time's default handler is reporting, which is what ends the run.
    unhandled: Option<Fault>,
    process: linux::Process,
    profile: FxHashMap<u64, u64>,
}

impl Machine<'_> {
    fn load(&mut self, others: &[(u64, Vec<u8>)]) -> Result<(), Stop> {
        match self.platform {
            Platform::Linux => self.start_process()?,
            Platform::Virt => self.power_on()?,
        }
        for (address, bytes) in others {
            if !self.memory.allows(*address, bytes.len() as u64, memory::Access::Read) {
                return Err(Stop::Fault(
                    format!("the board has no memory for the {} bytes to load at {address:#x}", bytes.len()),
                    2,
                ));
            }
            self.memory.initialise(*address, bytes);
        }
        Ok(())
    }

    fn run(&mut self) -> Stop {
        let limit = self.config.limit.unwrap_or(u64::MAX);
        let is_watched = self.console.trace.is_some() || self.cycles.is_some();
        loop {
            if !is_watched {
                self.run_blocks((limit - self.steps).min(self.steps_until_interrupt()));
            }
            if let Err(stop) = self.advance() {
                return stop;
            }
        }
    }

    /// Runs one instruction, or enters a handler.
    fn advance(&mut self) -> Result<(), Stop> {
        if let Some(limit) = self.config.limit.filter(|&limit| self.steps >= limit) {
            return Err(Stop::Fault(format!("reached the limit of {limit} instructions"), 124));
        }
        let outcome = match self.next_interrupt() {
            Some(interrupt) => Err(interrupt.into()),
            None => self.step(),
        };
        match outcome {
            Err(Stop::Trap(trap)) if self.has_handler(trap) => self.enter_handler(trap),
            outcome => outcome?,
        }
        Ok(())
    }

    fn bits(&self) -> u32 {
        self.target.register_bytes() * 8
    }

    /// A register's value as an address or a size.
    fn unsigned(&self, value: u64) -> u64 {
        value & u64::MAX >> (64 - self.bits())
    }

    fn get(&self, reg: Reg) -> u64 {
        self.registers[reg.index()]
    }

    fn set(&mut self, reg: Reg, value: u64) {
        if reg.is_float() {
            self.registers[reg.index()] = value;
            self.control.status |= sysi_riscv::csr::MSTATUS_FS;
        } else if reg != Reg::ZERO {
            self.registers[reg.index()] = sysi_riscv::sign_extend(value, self.bits()) as u64;
        }
    }

    /// Adds to the profile, whose size is bounded.
    fn count(&mut self, address: u64, times: u64) {
        if times > 0 && (self.profile.len() < 16 * step::MAX_DECODED || self.profile.contains_key(&address)) {
            *self.profile.entry(address).or_default() += times;
        }
    }

    /// Forgets what was decoded and what was allowed, after code or permissions change.
    fn forget(&mut self) {
        self.drop_blocks();
        self.decoded.clear();
        self.memory.forget_permissions();
    }

    fn print(&mut self, bytes: &[u8], is_error: bool) -> Result<(), Stop> {
        let stream = if is_error { &mut *self.console.errors } else { &mut *self.console.output };
        stream.write_all(bytes).map_err(lost_output)
    }

    fn fault(&self, message: String, status: u8) -> Fault {
        let message = format!("{message}, at {:#x} in {}", self.pc, self.program.describe(self.pc));
        let mut diagnostic = Diagnostic::error(Code::Trap, Span::NONE, message);
        if self.platform == Platform::Linux && self.process.is_beyond_stack(self.unsigned(self.get(Reg::SP)))
        {
            diagnostic = diagnostic.note("the stack has overflowed");
        }
        Fault { diagnostic, status, pc: self.pc }
    }
}
