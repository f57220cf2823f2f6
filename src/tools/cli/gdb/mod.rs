//! `sysi run --gdb`: serves the simulator over gdb's remote protocol.

mod files;
mod link;
mod registers;

use std::convert::Infallible;
use std::path::Path;

use gdbstub::common::Signal;
use gdbstub::conn::ConnectionExt;
use gdbstub::stub::run_blocking::{BlockingEventLoop, Event, WaitForStopReasonError};
use gdbstub::stub::{DisconnectReason, GdbStub, SingleThreadStopReason};
use gdbstub::target::ext::base::{BaseOps, singlethread};
use gdbstub::target::ext::{breakpoints, exec_file, host_io, target_description_xml_override};
use gdbstub::target::{Target, TargetError, TargetResult};

use self::link::Link;
use self::registers::{Packed, RiscV};
use crate::driver::{Session, Step};
use crate::ir::{Code, Diagnostic, Span};
use crate::sim::{Debuggee, End, Parting};

/// How many instructions run between looks for an interrupt from gdb.
const STEPS_BETWEEN_LOOKS: u32 = 1 << 14;

type Reason = SingleThreadStopReason<u64>;

pub struct Server<'s> {
    /// A socket, or `-` for standard input and output.
    pub place: &'s Path,
    pub executable: &'s [u8],
    /// Do not say where it waits.
    pub is_quiet: bool,
}

impl Server<'_> {
    pub fn takes_standard_streams(&self) -> bool {
        self.place == Path::new("-")
    }

    pub fn connect(&self, session: &Session) -> Step<Link> {
        let place = self.place.display();
        let announce = || {
            if !self.is_quiet {
                let start = if self.place.is_relative() { "./" } else { "" };
                super::render::eprint(&format!("waiting for gdb: target remote {start}{place}\n"));
            }
        };
        let link =
            if self.takes_standard_streams() { Link::standard() } else { Link::accept(self.place, announce) };
        link.map_err(|why| session.usage(format!("cannot serve gdb at `{place}`: {why}")))
    }

    pub fn serve(&self, session: &Session, link: Link, program: &mut Debuggee) -> Parting {
        let mut stub =
            Stub { program, executable: self.executable, breakpoints: Vec::new(), is_stepping: false };
        match GdbStub::new(link).run_blocking::<Stub>(&mut stub) {
            // A program that gdb started has nowhere to run once gdb has gone.
            Ok(DisconnectReason::Disconnect) if !self.takes_standard_streams() => Parting::RunOn,
            Ok(_) => Parting::Kill,
            Err(why) => {
                let message = format!("the connection to gdb is lost: {why}");
                session.cx.report(Diagnostic::warning(Code::Usage, Span::NONE, message));
                Parting::Kill
            }
        }
    }
}

struct Stub<'s, 'm, 'a> {
    program: &'s mut Debuggee<'m, 'a>,
    executable: &'s [u8],
    /// They are not written into the code, so they work in flash too.
    breakpoints: Vec<u64>,
    is_stepping: bool,
}

/// The signal for a run's status. gdb has numbers of its own.
fn signal(status: u8) -> Signal {
    match status {
        124 => Signal::SIGXCPU,
        132 => Signal::SIGILL,
        133 => Signal::SIGTRAP,
        135 => Signal::SIGBUS,
        139 => Signal::SIGSEGV,
        _ => Signal::SIGABRT,
    }
}

impl Stub<'_, '_, '_> {
    /// A fault stops the program where it can be examined, and ends it only when it is resumed.
    fn step_once(&mut self) -> Option<Reason> {
        if let Some(End::Fault(status)) = self.program.end() {
            return Some(Reason::Terminated(signal(status)));
        }
        self.program.step();
        match self.program.end() {
            Some(End::Exit(status)) => Some(Reason::Exited(status)),
            Some(End::Fault(status)) => Some(Reason::Signal(signal(status))),
            None if self.is_stepping => Some(Reason::DoneStep),
            None => self.breakpoints.contains(&self.program.pc()).then_some(Reason::SwBreak(())),
        }
    }
}

impl BlockingEventLoop for Stub<'_, '_, '_> {
    type Target = Self;
    type Connection = Link;
    type StopReason = Reason;

    fn wait_for_stop_reason(
        stub: &mut Self,
        link: &mut Link,
    ) -> Result<Event<Reason>, WaitForStopReasonError<Infallible, std::io::Error>> {
        while link.peek().map_err(WaitForStopReasonError::Connection)?.is_none() {
            let reason = (0..STEPS_BETWEEN_LOOKS).find_map(|_| stub.step_once());
            stub.program.flush();
            if let Some(reason) = reason {
                return Ok(Event::TargetStopped(reason));
            }
        }
        link.read().map(Event::IncomingData).map_err(WaitForStopReasonError::Connection)
    }

    fn on_interrupt(_: &mut Self) -> Result<Option<Reason>, Infallible> {
        Ok(Some(Reason::Signal(Signal::SIGINT)))
    }
}

impl Target for Stub<'_, '_, '_> {
    type Arch = RiscV;
    type Error = Infallible;

    fn base_ops(&mut self) -> BaseOps<'_, RiscV, Infallible> {
        BaseOps::SingleThread(self)
    }

    fn support_breakpoints(&mut self) -> Option<breakpoints::BreakpointsOps<'_, Self>> {
        Some(self)
    }

    fn support_target_description_xml_override(
        &mut self,
    ) -> Option<target_description_xml_override::TargetDescriptionXmlOverrideOps<'_, Self>> {
        Some(self)
    }

    fn support_exec_file(&mut self) -> Option<exec_file::ExecFileOps<'_, Self>> {
        Some(self)
    }

    fn support_host_io(&mut self) -> Option<host_io::HostIoOps<'_, Self>> {
        Some(self)
    }
}

impl singlethread::SingleThreadBase for Stub<'_, '_, '_> {
    fn read_registers(&mut self, packed: &mut Packed) -> TargetResult<(), Self> {
        *packed = registers::read(self.program);
        Ok(())
    }

    fn write_registers(&mut self, packed: &Packed) -> TargetResult<(), Self> {
        registers::write(self.program, packed).ok_or(TargetError::NonFatal)
    }

    fn read_addrs(&mut self, address: u64, to: &mut [u8]) -> TargetResult<usize, Self> {
        let addresses = (address..=u64::MAX).take(to.len());
        let bytes: Vec<u8> = addresses.map_while(|address| self.program.read(address, 1)?.pop()).collect();
        to[..bytes.len()].copy_from_slice(&bytes);
        if bytes.is_empty() { Err(TargetError::NonFatal) } else { Ok(bytes.len()) }
    }

    fn write_addrs(&mut self, address: u64, bytes: &[u8]) -> TargetResult<(), Self> {
        (bytes.is_empty() || self.program.write(address, bytes)).then_some(()).ok_or(TargetError::NonFatal)
    }

    fn support_resume(&mut self) -> Option<singlethread::SingleThreadResumeOps<'_, Self>> {
        Some(self)
    }
}

impl singlethread::SingleThreadResume for Stub<'_, '_, '_> {
    fn resume(&mut self, _: Option<Signal>) -> Result<(), Infallible> {
        self.is_stepping = false;
        Ok(())
    }

    fn support_single_step(&mut self) -> Option<singlethread::SingleThreadSingleStepOps<'_, Self>> {
        Some(self)
    }
}

impl singlethread::SingleThreadSingleStep for Stub<'_, '_, '_> {
    fn step(&mut self, _: Option<Signal>) -> Result<(), Infallible> {
        self.is_stepping = true;
        Ok(())
    }
}

impl breakpoints::Breakpoints for Stub<'_, '_, '_> {
    fn support_sw_breakpoint(&mut self) -> Option<breakpoints::SwBreakpointOps<'_, Self>> {
        Some(self)
    }
}

impl breakpoints::SwBreakpoint for Stub<'_, '_, '_> {
    fn add_sw_breakpoint(&mut self, address: u64, _: usize) -> TargetResult<bool, Self> {
        self.breakpoints.push(address);
        Ok(true)
    }

    fn remove_sw_breakpoint(&mut self, address: u64, _: usize) -> TargetResult<bool, Self> {
        self.breakpoints.retain(|&other| other != address);
        Ok(true)
    }
}
