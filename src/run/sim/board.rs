//! A board as its file describes it: memories, a console, a timer, a way to halt, and devices.

use sysi_board::{Device, Flag, Model};

use super::control::{EXTERNAL, MIE, SOFTWARE, TIMER};
use super::devices::{Clint, Gpio, Line, Ns16550, Plic, Registers, SifiveUart, merged};
use super::memory::{Access, Memory, READ_WRITE};
use super::{Machine, Program, Stop};
use crate::ir::Platform;
use crate::riscv::{FULL_SIZE, Inst, Op, Reg};

/// Sending polls once a byte. A program that polls more often than this wants input, so we may wait for it.
const IMPATIENT_POLLS: u32 = 16;

pub struct Board<'p> {
    file: &'p sysi_board::Board,
    pub tohost: Option<u64>,
    /// The run-time's trap handler, which only exits.
    pub default_handler: Option<u64>,
    /// What the timer has beyond the steps run: time asleep, and what was written to it.
    extra_ticks: u64,
    clint: Clint,
    plic: Plic,
    /// The state of each of the file's devices.
    states: Vec<State>,
    /// What the console receives.
    line: Line,
    /// Those of the console's `setup` that are no device's.
    set_up: Registers,
}

enum State {
    Clint,
    Plic,
    Ns16550(Ns16550),
    SifiveUart(SifiveUart),
    Gpio(Gpio),
    Registers(Registers),
    Ignored,
}

impl<'p> Board<'p> {
    pub fn new(program: &'p Program) -> Board<'p> {
        let file = program.board.as_ref().unwrap_or_else(|| sysi_board::Board::virt());
        let state = |device: &Device| match device.model {
            Model::Clint => State::Clint,
            Model::Plic => State::Plic,
            Model::Ns16550 => State::Ns16550(Ns16550::default()),
            Model::SifiveUart => State::SifiveUart(SifiveUart::default()),
            Model::SifiveGpio => State::Gpio(Gpio::default()),
            Model::Registers => State::Registers(Registers::default()),
            Model::Ignored => State::Ignored,
        };
        Board {
            file,
            tohost: program.address_of("tohost").filter(|_| program.platform() == Platform::Virt),
            default_handler: program.address_of("sysp_unhandled_trap"),
            extra_ticks: 0,
            clint: Clint::default(),
            plic: Plic::default(),
            states: file.devices.iter().map(state).collect(),
            line: Line::default(),
            set_up: Registers::default(),
        }
    }

    fn is_console(&self, device: &Device) -> bool {
        self.file.console.as_ref().is_some_and(|console| device.memory.range().contains(&console.transmit))
    }

    /// The index of the device that has this address, and whether it is more than plain registers.
    fn device_at(&self, address: u64) -> (Option<usize>, bool) {
        let index = self.file.devices.iter().position(|device| device.memory.range().contains(&address));
        (
            index,
            index.is_some_and(|index| !matches!(self.states[index], State::Registers(_) | State::Ignored)),
        )
    }

    /// The sources that ask the interrupt controller for service, a bit each.
    fn requests(&self) -> u128 {
        let lines = |(device, state): (&Device, &State)| {
            let has_input = self.is_console(device) && self.line.received.is_some();
            let lines = match state {
                State::Ns16550(uart) => uart.interrupts(has_input).into(),
                State::SifiveUart(uart) => uart.interrupts(has_input).into(),
                State::Gpio(gpio) => gpio.interrupts(),
                State::Clint | State::Plic | State::Registers(_) | State::Ignored => 0,
            };
            if device.interrupt == 0 { 0 } else { u128::from(lines) << device.interrupt }
        };
        self.file.devices.iter().zip(&self.states).map(lines).fold(0, |all, lines| all | lines)
    }

    fn interrupts_on_input(&self) -> bool {
        self.states.iter().any(|state| match state {
            State::Ns16550(uart) => uart.interrupts(true),
            State::SifiveUart(uart) => uart.interrupts(true),
            State::Clint | State::Plic | State::Gpio(_) | State::Registers(_) | State::Ignored => false,
        })
    }
}

impl Machine<'_> {
    pub(super) fn power_on(&mut self) -> Result<(), Stop> {
        let (file, segments) = (self.board.file, &self.program.segments);
        let mut ram = file.ram.range();
        if file.ram_grows {
            // A program for another address gets as much memory, from its own lowest one.
            let places = || {
                segments.iter().flat_map(|it| [it.address, it.physical].map(|start| start..start + it.size))
            };
            let start = places()
                .map(|place| place.start)
                .min()
                .filter(|lowest| !ram.contains(lowest))
                .unwrap_or(ram.start);
            ram = start..places().map(|place| place.end).fold(start + file.ram.size, u64::max);
        }
        let flash = file.flash.map_or(ram.clone(), |flash| flash.range());
        self.memory = Memory::new(flash.start.min(ram.start)..flash.end.max(ram.end))?;
        for (extent, access) in [(flash, Access::Read as u8), (ram, READ_WRITE)] {
            self.memory.pages(extent.start, extent.end - extent.start).fill(access | Access::Execute as u8);
            self.memory.extents.push(extent);
        }
        if file.ram_grows {
            let devices =
                file.devices.iter().filter(|device| device.model != Model::Plic).map(|it| it.memory.range());
            for device in devices.chain(file.halt.map(|halt| halt.address..halt.address + 1)) {
                self.memory.pages(device.start, device.end - device.start).fill(0);
            }
        }
        for segment in segments.iter().filter(|segment| !segment.bytes.is_empty()) {
            // Another linker may put the file's own headers in front of the program.
            let start = segment.physical.max(self.memory.base);
            let bytes = segment.bytes.get((start - segment.physical) as usize..).unwrap_or_default();
            if !file.ram_grows && !self.memory.allows(start, bytes.len() as u64, Access::Read) {
                return Err(Stop::Fault(format!("the board has no memory for the part at {start:#x}"), 1));
            }
            self.memory.initialise(start, bytes);
        }
        Ok(())
    }

    pub(super) fn time(&self) -> u64 {
        (self.steps / self.config.instructions_per_tick).wrapping_add(self.board.extra_ticks)
    }

    pub(super) fn steps_until_timer(&self) -> u64 {
        let (per_tick, ticks) =
            (self.config.instructions_per_tick, self.board.clint.compare.saturating_sub(self.time()));
        ticks.saturating_mul(per_tick).saturating_sub(self.steps % per_tick)
    }

    /// `mip`.
    pub(super) fn raised_interrupts(&self) -> u64 {
        let board = &self.board;
        let lines = [
            (board.clint.software, SOFTWARE),
            (self.time() >= board.clint.compare, TIMER),
            (board.plic.best(board.requests()).is_some(), EXTERNAL),
        ];
        lines.into_iter().filter(|&(is_raised, _)| is_raised).map(|(_, bit)| bit).sum()
    }

    fn is_within(&self, function: &str) -> bool {
        self.program.symbol_at(self.pc).map(|(name, _)| name) == Some(function)
    }

    /// Whether this `wfi` is the run-time's `exit`, on a board that cannot power off.
    fn is_parked(&mut self) -> bool {
        let back = Inst::constant(Op::Jal, Reg::ZERO, -(FULL_SIZE as i64));
        let is_exit = self.is_within("sysp_exit") || self.program.symbol_at(self.pc).is_none();
        let is_endless = self.decode_at(self.pc + FULL_SIZE).is_ok_and(|(next, _)| next == back);
        self.board.file.halt.is_none() && self.control.status & MIE == 0 && is_exit && is_endless
    }

    /// `wfi`: input arrives, or time passes, until something is pending.
    pub(super) fn wait(&mut self) -> Result<(), Stop> {
        let enabled = self.control.enabled;
        if self.is_parked() {
            return Err(Stop::Exit(self.get(Reg::A0) as u8));
        }
        if enabled & EXTERNAL != 0
            && self.board.interrupts_on_input()
            && self.raised_interrupts() & enabled == 0
        {
            self.receive();
        }
        if self.raised_interrupts() & enabled != 0 {
            return Ok(());
        }
        if enabled & TIMER == 0 || self.board.clint.compare == u64::MAX {
            return Err(Stop::Fault("waiting for an interrupt that cannot come".into(), 1));
        }
        self.board.extra_ticks = self.board.extra_ticks.wrapping_add(self.board.clint.compare - self.time());
        Ok(())
    }

    fn receive(&mut self) {
        let line = &mut self.board.line;
        if line.received.is_none() && !line.has_ended {
            let _ = self.console.output.flush();
            let mut byte = [0];
            line.received = self.console.input.read_exact(&mut byte).ok().map(|()| byte[0]);
            line.has_ended = line.received.is_none();
        }
    }

    /// Before the program looks whether input has come.
    fn poll(&mut self, also_sends: bool) {
        self.board.line.polls = self.board.line.polls.saturating_add(1);
        if !also_sends || self.board.line.polls > IMPATIENT_POLLS {
            self.receive();
        }
        // The run-time waits some seconds for more, in which nothing would happen.
        if self.board.line.has_ended && self.is_within("sysp_get_byte") && self.control.status & MIE == 0 {
            let moment = self.board.file.timer.map_or(0, |timer| timer.frequency / 100);
            self.board.extra_ticks = self.board.extra_ticks.wrapping_add(moment);
        }
    }

    /// `None` if no device is there.
    pub(super) fn read_device(&mut self, address: u64, size: u8) -> Option<u64> {
        let (file, (index, is_modelled)) = (self.board.file, self.board.device_at(address));
        if let Some(console) = &file.console
            && console.input.is_some_and(|input| input.can_receive.address == address)
        {
            self.poll(console.can_transmit.is_some_and(|flag| flag.address == address));
        }
        if let Some(value) = (!is_modelled).then(|| self.read_described(address)).flatten() {
            return Some(merged(0, 0, size, value));
        }
        let (device, time, requests) = (&file.devices[index?], self.time(), self.board.requests());
        let (offset, is_console, board) =
            (address - device.memory.address, self.board.is_console(device), &mut self.board);
        let line = if is_console { &mut board.line } else { &mut Line::default() };
        let value = match &mut board.states[index?] {
            State::Clint => board.clint.read(offset, time)?,
            State::Plic => board.plic.read(offset, requests).into(),
            State::Ns16550(uart) => uart.read(offset as usize % 8, line).into(),
            State::SifiveUart(uart) => (size == 4).then(|| uart.read(offset, line))?.into(),
            State::Gpio(gpio) => (gpio.read(offset & !3) >> (8 * (offset % 4))).into(),
            State::Registers(registers) => registers.read(offset) | u64::from(device.always_set),
            State::Ignored => 0,
        };
        Some(merged(0, 0, size, value))
    }

    /// A register of the console or the timer that no model has. The transmitter is always ready.
    fn read_described(&mut self, address: u64) -> Option<u64> {
        let (time, Board { file, line, set_up, .. }) = (self.time(), &mut self.board);
        if file.timer.is_some_and(|timer| timer.address == address) {
            return Some(time);
        } else if file.halt.is_some_and(|halt| halt.address == address) {
            return Some(0);
        }
        let console = file.console.as_ref()?;
        let bits = |flag: Flag, holds: bool| {
            (flag.address == address).then_some(if holds == flag.is_set { flag.mask } else { 0 })
        };
        let mut parts = vec![console.can_transmit.and_then(|flag| bits(flag, true))];
        if let Some(input) = console.input {
            parts.push(
                bits(input.can_receive, line.received.is_some())
                    .map(|bits| bits | if line.has_ended { input.ended } else { 0 }),
            );
            parts.push((input.receive == address).then(|| line.received.take().unwrap_or(0).into()));
        }
        let is_set_up = console.setup.iter().any(|write| write.0 == address)
            && file.devices.iter().all(|it| !it.memory.range().contains(&address));
        parts
            .into_iter()
            .flatten()
            .reduce(|all, bits| all | bits)
            .map(u64::from)
            .or(is_set_up.then(|| set_up.read(address)))
    }

    pub(super) fn write_device(&mut self, address: u64, size: u8, value: u64) -> Option<Result<(), Stop>> {
        let (file, value, time) = (self.board.file, merged(0, 0, size, value), self.time());
        if let Some(halt) = file.halt.filter(|halt| halt.address == address) {
            let (code, status) = (value & !(0xFF << halt.status_shift), (value >> halt.status_shift) as u8);
            let status = if value == halt.success.into() {
                Some(0)
            } else {
                (code == halt.failure.into()).then_some(status)
            };
            return Some(status.map_or(Ok(()), |status| Err(Stop::Exit(status))));
        }
        let (console, board) = (file.console.as_ref(), &mut self.board);
        let is_sent = match board.device_at(address) {
            (_, false) if console.is_some_and(|console| console.transmit == address) => true,
            (None, _) => {
                console?.setup.iter().find(|write| write.0 == address)?;
                board.set_up.write(address, size, value);
                false
            }
            (Some(index), _) => {
                let (offset, mut is_sent) = (address - file.devices[index].memory.address, false);
                match &mut board.states[index] {
                    State::Clint => {
                        let set = board.clint.write(offset, size, value, time)?;
                        board.extra_ticks = board.extra_ticks.wrapping_add(set.wrapping_sub(time));
                    }
                    State::Plic => board.plic.write(offset, value as u32),
                    State::Ns16550(uart) => is_sent = uart.write(offset as usize % 8, value as u8),
                    State::SifiveUart(uart) => {
                        is_sent = (size == 4).then(|| uart.write(offset, value as u32))?
                    }
                    State::Gpio(gpio) => gpio.write(offset, value as u32),
                    State::Registers(registers) => registers.write(offset, size, value),
                    State::Ignored => {}
                }
                is_sent && board.is_console(&file.devices[index])
            }
        };
        if !is_sent {
            return Some(Ok(()));
        }
        board.line.polls = 0;
        Some(self.print(&[value as u8], false))
    }
}
