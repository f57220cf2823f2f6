//! QEMU's `virt` board: memory, the test finisher, the timer, the interrupt controller and the UART.
//! Also `tohost`, through which the ISA test suites report.

use std::ops::Range;

use super::control::{EXTERNAL, SOFTWARE, TIMER};
use super::memory::{Access, MAX_WINDOW, Memory, READ_WRITE};
use super::{Machine, Program, Stop};
use crate::ir::Platform;

const RAM: Range<u64> = 0x8000_0000..0x8800_0000;
const FINISHER: u64 = 0x10_0000;
const MSIP: u64 = 0x200_0000;
const MTIMECMP: Range<u64> = 0x200_4000..0x200_4008;
const MTIME: Range<u64> = 0x200_BFF8..0x200_C000;
const PLIC: Range<u64> = 0xC00_0000..0xC60_0000;
const UART: Range<u64> = 0x1000_0000..0x1000_0008;

/// The UART is the interrupt controller's only source.
const UART_SOURCE: u64 = 10;
const PLIC_PRIORITY: u64 = PLIC.start + 4 * UART_SOURCE;
const PLIC_PENDING: u64 = PLIC.start + 0x1000;
const PLIC_ENABLE: u64 = PLIC.start + 0x2000;
const PLIC_THRESHOLD: u64 = PLIC.start + 0x20_0000;
const PLIC_CLAIM: u64 = PLIC_THRESHOLD + 4;

#[derive(Default)]
pub struct Board {
    pub tohost: Option<u64>,
    /// The run-time's trap handler, which only exits.
    pub default_handler: Option<u64>,
    /// What `mtime` has beyond the steps run: time asleep, and what was written to it.
    extra_ticks: u64,
    time_compare: u64,
    software_interrupt: bool,
    priority: u64,
    enabled_sources: u64,
    threshold: u64,
    is_claimed: bool,
    uart: Uart,
}

/// A 16550 that sends at once.
#[derive(Default)]
struct Uart {
    /// Those that read as they were written, by offset.
    registers: [u8; 8],
    divisor: [u8; 2],
    received: Option<u8>,
    /// The input has ended, which shows as a break.
    has_ended: bool,
    /// Reads of the line status since a byte was sent.
    polls: u32,
    transmitter_interrupt: bool,
}

impl Uart {
    const INTERRUPT_ENABLE: usize = 1;
    const LINE_CONTROL: usize = 3;

    fn has_divisor_latched(&self) -> bool {
        self.registers[Uart::LINE_CONTROL] & 0x80 != 0
    }

    /// The interrupt identification; 1 is none.
    fn interrupt(&self) -> u8 {
        match self.registers[Uart::INTERRUPT_ENABLE] {
            enabled if enabled & 1 != 0 && self.received.is_some() => 4,
            enabled if enabled & 2 != 0 && self.transmitter_interrupt => 2,
            _ => 1,
        }
    }
}

impl Board {
    pub fn new(program: &Program) -> Board {
        let (tohost, default_handler) =
            (program.address_of("tohost"), program.address_of("sysp_unhandled_trap"));
        let tohost = tohost.filter(|_| program.platform() == Platform::Virt);
        Board { tohost, default_handler, ..Board::default() }
    }

    fn has_external_interrupt(&self) -> bool {
        let is_routed = self.enabled_sources >> UART_SOURCE & 1 == 1 && self.priority > self.threshold;
        is_routed && !self.is_claimed && self.uart.interrupt() != 1
    }
}

/// `register` with the bytes of a write at `offset` put in.
fn merged(register: u64, offset: u64, size: u8, value: u64) -> u64 {
    let mask = (u64::MAX >> (64 - 8 * size)) << (8 * offset);
    register & !mask | value << (8 * offset) & mask
}

impl Machine<'_> {
    /// A program for another board gets as much memory, from its own lowest address.
    pub(super) fn power_on(&mut self) -> Result<(), Stop> {
        let segments = &self.program.segments;
        let places =
            || segments.iter().flat_map(|it| [it.address, it.physical].map(|start| start..start + it.size));
        let lowest = places().map(|place| place.start).min().unwrap_or(RAM.start);
        let start = if RAM.contains(&lowest) { RAM.start } else { lowest };
        let end = places().map(|place| place.end).fold(start + (RAM.end - RAM.start), u64::max);
        self.memory = Memory::new(start..end)?;
        self.memory.pages(start, (end - start).min(MAX_WINDOW)).fill(READ_WRITE | Access::Execute as u8);
        for device in [FINISHER..FINISHER + 1, MSIP..MTIME.end, UART] {
            self.memory.pages(device.start, device.end - device.start).fill(0);
        }
        segments.iter().for_each(|segment| _ = self.memory.initialise(segment.physical, &segment.bytes));
        Ok(())
    }

    pub(super) fn time(&self) -> u64 {
        (self.steps / self.config.instructions_per_tick).wrapping_add(self.board.extra_ticks)
    }

    pub(super) fn steps_until_timer(&self) -> u64 {
        let per_tick = self.config.instructions_per_tick;
        self.board
            .time_compare
            .saturating_sub(self.time())
            .saturating_mul(per_tick)
            .saturating_sub(self.steps % per_tick)
    }

    /// `mip`.
    pub(super) fn raised_interrupts(&self) -> u64 {
        let board = &self.board;
        let lines = [
            (board.software_interrupt, SOFTWARE),
            (self.time() >= board.time_compare, TIMER),
            (board.has_external_interrupt(), EXTERNAL),
        ];
        lines.into_iter().filter(|&(is_raised, _)| is_raised).map(|(_, bit)| bit).sum()
    }

    /// `wfi`: input arrives, or time passes, until something is pending.
    pub(super) fn wait(&mut self) -> Result<(), Stop> {
        let enabled = self.control.enabled;
        let wants_input =
            enabled & EXTERNAL != 0 && self.board.uart.registers[Uart::INTERRUPT_ENABLE] & 1 != 0;
        if wants_input && self.raised_interrupts() & enabled == 0 {
            self.receive();
        }
        if self.raised_interrupts() & enabled != 0 {
            return Ok(());
        }
        if enabled & TIMER == 0 || self.board.time_compare == u64::MAX {
            return Err(Stop::Fault("waiting for an interrupt that cannot come".into(), 1));
        }
        self.board.extra_ticks = self.board.extra_ticks.wrapping_add(self.board.time_compare - self.time());
        Ok(())
    }

    fn receive(&mut self) {
        let uart = &mut self.board.uart;
        if uart.received.is_none() && !uart.has_ended {
            let _ = self.console.output.flush();
            let mut byte = [0];
            uart.received = self.console.input.read_exact(&mut byte).ok().map(|()| byte[0]);
            uart.has_ended = uart.received.is_none();
        }
    }

    /// `None` if no device is there.
    pub(super) fn read_device(&mut self, address: u64, size: u8) -> Option<u64> {
        let value = match address {
            FINISHER => 0,
            MSIP => self.board.software_interrupt.into(),
            _ if MTIMECMP.contains(&address) => self.board.time_compare >> (8 * (address % 8)),
            _ if MTIME.contains(&address) => self.time() >> (8 * (address % 8)),
            _ if UART.contains(&address) => self.read_uart(address as usize % 8).into(),
            PLIC_PRIORITY => self.board.priority,
            PLIC_PENDING => u64::from(self.board.uart.interrupt() != 1) << UART_SOURCE,
            PLIC_ENABLE => self.board.enabled_sources,
            PLIC_THRESHOLD => self.board.threshold,
            PLIC_CLAIM if self.board.has_external_interrupt() => {
                self.board.is_claimed = true;
                UART_SOURCE
            }
            _ if PLIC.contains(&address) => 0,
            _ => return None,
        };
        Some(merged(0, 0, size, value))
    }

    pub(super) fn write_device(&mut self, address: u64, size: u8, value: u64) -> Option<Result<(), Stop>> {
        let (value, time, board) = (merged(0, 0, size, value), self.time(), &mut self.board);
        match address {
            FINISHER if value & 0xFFFF == 0x5555 => return Some(Err(Stop::Exit(0))),
            FINISHER if value & 0xFFFF == 0x3333 => return Some(Err(Stop::Exit((value >> 16) as u8))),
            FINISHER => {}
            MSIP => board.software_interrupt = value & 1 == 1,
            _ if MTIMECMP.contains(&address) => {
                board.time_compare = merged(board.time_compare, address % 8, size, value)
            }
            _ if MTIME.contains(&address) => {
                board.extra_ticks =
                    board.extra_ticks.wrapping_add(merged(time, address % 8, size, value).wrapping_sub(time));
            }
            _ if UART.contains(&address) => return Some(self.write_uart(address as usize % 8, value as u8)),
            PLIC_PRIORITY => board.priority = value & 7,
            PLIC_ENABLE => board.enabled_sources = value,
            PLIC_THRESHOLD => board.threshold = value & 7,
            PLIC_CLAIM => board.is_claimed = false,
            _ if PLIC.contains(&address) => {}
            _ => return None,
        }
        Some(Ok(()))
    }

    fn read_uart(&mut self, offset: usize) -> u8 {
        let uart = &mut self.board.uart;
        match offset {
            0 | 1 if uart.has_divisor_latched() => uart.divisor[offset],
            0 => uart.received.take().unwrap_or(0),
            2 => {
                let interrupt = uart.interrupt();
                uart.transmitter_interrupt &= interrupt != 2;
                interrupt | if uart.registers[2] & 1 == 1 { 0xC0 } else { 0 }
            }
            5 => {
                // Sending polls once a byte. A program that keeps polling wants input, so we may wait for it.
                uart.polls = uart.polls.saturating_add(1);
                if uart.polls > 16 {
                    self.receive();
                }
                0x60 | u8::from(self.board.uart.received.is_some()) | u8::from(self.board.uart.has_ended) << 4
            }
            _ => uart.registers[offset],
        }
    }

    fn write_uart(&mut self, offset: usize, value: u8) -> Result<(), Stop> {
        let uart = &mut self.board.uart;
        match offset {
            0 | 1 if uart.has_divisor_latched() => uart.divisor[offset] = value,
            0 => {
                (uart.polls, uart.transmitter_interrupt) = (0, true);
                return self.print(&[value], false);
            }
            _ => {
                uart.transmitter_interrupt |=
                    offset == Uart::INTERRUPT_ENABLE && value & !uart.registers[offset] & 2 != 0;
                uart.registers[offset] = value;
            }
        }
        Ok(())
    }

    /// After a store to `address`, does what the program has asked through `tohost`.
    pub(super) fn serve_host_interface(&mut self, address: u64) -> Result<(), Stop> {
        const PUT_CHARACTER: u64 = 0x0101;
        const WRITE: u64 = 64;
        let Some(tohost) = self.board.tohost.filter(|tohost| address.wrapping_sub(*tohost) < 8) else {
            return Ok(());
        };
        let word = |memory: &mut Memory, address| memory.number(address, 8, Access::Read).unwrap_or(0);
        let request = word(&mut self.memory, tohost);
        match request {
            0 => return Ok(()),
            _ if request >> 48 == PUT_CHARACTER => self.print(&[request as u8], false)?,
            _ if request & 1 == 1 => return Err(Stop::Exit((request >> 1).min(255) as u8)),
            _ => {
                let [call, _, buffer, size] =
                    [0, 8, 16, 24].map(|at| word(&mut self.memory, request.wrapping_add(at)));
                let bytes = self.memory.bytes(buffer, size).filter(|_| call == WRITE);
                self.print(bytes.as_deref().unwrap_or_default(), false)?;
                self.memory.initialise(request, &bytes.map_or(u64::MAX, |_| size).to_le_bytes());
            }
        }
        self.memory.initialise(tohost, &[0; 8]);
        if let Some(fromhost) = self.program.address_of("fromhost") {
            self.memory.initialise(fromhost, &1u64.to_le_bytes());
        }
        Ok(())
    }
}
