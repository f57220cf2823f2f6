//! A board as its file describes it: memories, a console, a timer, a way to halt, and devices.

use std::ops::Range;

use sysi_board::{Device, Flag, Model};

use super::control::{EXTERNAL, MIE, SOFTWARE, TIMER};
use super::devices::{Clint, Disk, Gpio, Ns16550, Plic, Registers, SifiveUart, Virtio, merged};
use super::input::Line;
use super::memory::{Access, Memory, READ_WRITE};
use super::{Machine, Program, Stop};
use sysi_base::Platform;
use sysi_riscv::{FULL_SIZE, Inst, Op, Reg};

pub struct Board<'p> {
    pub file: &'p sysi_board::Board,
    pub tohost: Option<u64>,
    /// The run-time's trap handler, which only reports and exits.
    pub default_handler: Option<u64>,
    /// What the timer has beyond the steps run: time asleep, and what was written to it.
    extra_ticks: u64,
    clint: Clint,
    plic: Plic,
    /// The state of each of the file's devices.
    pub states: Vec<State<'p>>,
    /// The one among them that is the console, if it has a model of its own.
    pub console: Option<usize>,
    /// What the console receives.
    pub line: Line,
    /// Those of the console's `setup` that are no device's.
    set_up: Registers,
}

pub enum State<'d> {
    Clint,
    Plic,
    Ns16550(Ns16550),
    SifiveUart(SifiveUart),
    Gpio(Gpio),
    Virtio(Virtio<'d>),
    Registers(Registers),
    Ignored,
}

impl<'p> Board<'p> {
    pub fn new(program: &'p Program, mut disk: Option<Disk<'p>>) -> Board<'p> {
        let file = program.board.as_ref().unwrap_or_else(|| sysi_board::Board::virt());
        // As in QEMU, a disk goes in the last slot.
        let last_slot = file.devices.iter().rposition(|device| device.model == Model::VirtioBlock);
        let has_transmitter = |device: &Device| {
            matches!(device.model, Model::Ns16550 | Model::SifiveUart)
                && file
                    .console
                    .as_ref()
                    .is_some_and(|console| device.memory.range().contains(&console.transmit))
        };
        let state = |(index, device): (usize, &Device)| match device.model {
            Model::VirtioBlock => State::Virtio(Virtio::new(disk.take_if(|_| Some(index) == last_slot))),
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
            default_handler: program.weak_address_of("sysp_unhandled_trap"),
            extra_ticks: 0,
            clint: Clint::default(),
            plic: Plic::default(),
            states: file.devices.iter().enumerate().map(state).collect(),
            console: file.devices.iter().position(has_transmitter),
            line: Line::default(),
            set_up: Registers::default(),
        }
    }

    /// The index of the device that has this address, and whether it is more than plain registers.
    fn device_at(&self, address: u64) -> (Option<usize>, bool) {
        let index = self.file.devices.iter().position(|device| device.memory.range().contains(&address));
        (
            index,
            index.is_some_and(|index| !matches!(self.states[index], State::Registers(_) | State::Ignored)),
        )
    }

    /// Tells the interrupt controller of a device's lines, if it has driven them.
    pub fn signal(&mut self, index: usize) {
        use std::mem::take;
        let (has_signalled, lines) = match &mut self.states[index] {
            State::Ns16550(uart) => (take(&mut uart.has_signalled), uart.interrupts().into()),
            State::SifiveUart(uart) => (take(&mut uart.has_signalled), uart.interrupts().into()),
            State::Virtio(slot) => (take(&mut slot.has_signalled), slot.interrupts().into()),
            State::Gpio(gpio) => (take(&mut gpio.has_signalled), gpio.interrupts()),
            State::Clint | State::Plic | State::Registers(_) | State::Ignored => return,
        };
        if let (true, first @ 1..) = (has_signalled, self.file.devices[index].interrupt) {
            self.plic.request(u128::from(lines) << first);
        }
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
        // The program may reach memory that is not its own: the rest of the chip's, and what it or the board's file places.
        let (fitted_flash, fitted_ram) = file.fitted;
        let is_device = |place: &Range<u64>| {
            file.devices.iter().any(|it| place.start < it.memory.end() && it.memory.address < place.end)
        };
        let placed =
            file.sections.iter().map(|it| it.1.range()).chain(self.program.fixed_data.iter().cloned());
        let others = placed.chain((!file.ram_grows && fitted_ram.size > 1).then(|| fitted_ram.range()));
        let mut memories: Vec<_> =
            others.filter(|place| !is_device(place)).map(|place| (place, READ_WRITE)).collect();
        memories.extend(fitted_flash.map(|flash| (flash.range(), Access::Read as u8)));
        memories.extend([(flash, Access::Read as u8), (ram, READ_WRITE)]);
        let ends = memories.iter().flat_map(|(extent, _)| [extent.start, extent.end]);
        self.memory = Memory::new(ends.clone().min().unwrap_or(0)..ends.max().unwrap_or(0))?;
        for (extent, access) in memories {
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

    pub(super) fn pass_time(&mut self, ticks: u64) {
        self.board.extra_ticks = self.board.extra_ticks.wrapping_add(ticks);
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
            (board.plic.best().is_some(), EXTERNAL),
        ];
        lines.into_iter().filter(|&(is_raised, _)| is_raised).map(|(_, bit)| bit).sum()
    }

    pub(super) fn is_within(&self, function: &str) -> bool {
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
        let has_alarm = enabled & TIMER != 0 && self.board.clint.compare != u64::MAX;
        if enabled & EXTERNAL != 0 {
            self.receive_until_interrupt(!has_alarm && self.chaos.is_none());
        }
        if self.raised_interrupts() & enabled != 0 {
            return Ok(());
        }
        match &mut self.chaos {
            _ if has_alarm => self.pass_time(self.board.clint.compare - self.time()),
            Some(chaos) if enabled != 0 => chaos.hurry(),
            _ => return Err(Stop::Fault("waiting for an interrupt that cannot come".into(), 1)),
        }
        Ok(())
    }

    /// `None` if no device is there.
    pub(super) fn read_device(&mut self, address: u64, size: u8) -> Option<u64> {
        let (file, (index, is_modelled)) = (self.board.file, self.board.device_at(address));
        if let Some(console) = &file.console
            && console.input.is_some_and(|input| input.can_receive.address == address)
        {
            self.poll(console.can_transmit.is_some_and(|flag| flag.address == address));
        }
        let ended = self.end_of_input(address);
        if let Some(value) = (!is_modelled).then(|| self.read_described(address)).flatten() {
            return Some(merged(0, 0, size, value | ended));
        }
        let (index, time) = (index?, self.time());
        let (device, offset) = (&file.devices[index], address - file.devices[index].memory.address);
        if self.board.console == Some(index)
            && device.model == Model::SifiveUart
            && offset == SifiveUart::PENDING
        {
            self.receive(false);
        }
        let board = &mut self.board;
        let value = match &mut board.states[index] {
            State::Clint => board.clint.read(offset, time)?,
            State::Plic => board.plic.read(offset).into(),
            State::Ns16550(uart) => uart.read(offset as usize % 8).into(),
            State::SifiveUart(uart) => (size == 4).then(|| uart.read(offset))?.into(),
            State::Gpio(gpio) => (gpio.read(offset & !3) >> (8 * (offset % 4))).into(),
            State::Virtio(slot) => slot.read(offset),
            State::Registers(registers) => registers.read(offset) | u64::from(device.always_set),
            State::Ignored => 0,
        };
        board.signal(index);
        Some(merged(0, 0, size, value | ended))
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
            parts.push(bits(input.can_receive, line.received.is_some()));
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
                    State::Virtio(slot) => slot.write(offset, value as u32, &mut self.memory),
                    State::Registers(registers) => registers.write(offset, size, value),
                    State::Ignored => {}
                }
                board.signal(index);
                is_sent && board.console == Some(index)
            }
        };
        if !is_sent {
            return Some(Ok(()));
        }
        board.line.polls = 0;
        Some(self.print(&[value as u8], false))
    }
}
