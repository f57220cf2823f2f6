//! Serial ports that send at once.

use std::collections::VecDeque;

/// National's 16550, with no modem attached. It sends a byte at once, so its transmitter is always empty.
pub struct Ns16550 {
    received: VecDeque<u8>,
    /// Without the FIFO, the last byte can be read again.
    last: u8,
    divisor: [u8; 2],
    interrupt_enable: u8,
    fifo_control: u8,
    line_control: u8,
    modem_control: u8,
    scratch: u8,
    has_overrun: bool,
    /// Bytes have waited in the FIFO, too few to reach its trigger.
    has_timed_out: bool,
    quiet_spells: u16,
    transmitter_interrupt: bool,
    /// It has driven its interrupt line again, to whatever level.
    pub has_signalled: bool,
}

impl Default for Ns16550 {
    fn default() -> Ns16550 {
        Ns16550 {
            received: VecDeque::new(),
            last: 0,
            divisor: [12, 0],
            interrupt_enable: 0,
            fifo_control: 0,
            line_control: 0,
            modem_control: 0x08,
            scratch: 0,
            has_overrun: false,
            has_timed_out: false,
            quiet_spells: 0,
            transmitter_interrupt: false,
            has_signalled: false,
        }
    }
}

impl Ns16550 {
    const FIFO: usize = 16;
    const NO_INTERRUPT: u8 = 1;
    const TRANSMITTER_EMPTY: u8 = 2;
    /// Carrier, data set ready, and clear to send.
    const CONNECTED: u8 = 0xB0;

    fn has_divisor_latched(&self) -> bool {
        self.line_control & 0x80 != 0
    }

    fn has_fifo(&self) -> bool {
        self.fifo_control & 1 != 0
    }

    fn is_looped(&self) -> bool {
        self.modem_control & 0x10 != 0
    }

    fn identification(&self) -> u8 {
        let trigger = if self.has_fifo() { [1, 4, 8, 14][usize::from(self.fifo_control >> 6)] } else { 1 };
        let causes = [
            (4, self.has_overrun, 6),
            (1, self.has_timed_out, 12),
            (1, self.received.len() >= trigger, 4),
            (2, self.transmitter_interrupt, Ns16550::TRANSMITTER_EMPTY),
        ];
        let first =
            causes.into_iter().find(|&(enable, holds, _)| holds && self.interrupt_enable & enable != 0);
        first.map_or(Ns16550::NO_INTERRUPT, |cause| cause.2)
    }

    pub fn interrupts(&self) -> bool {
        self.identification() != Ns16550::NO_INTERRUPT
    }

    pub fn listens(&self) -> bool {
        self.interrupt_enable & 1 != 0
    }

    pub fn waiting(&self) -> usize {
        self.received.len()
    }

    /// Whether a byte from outside can come in.
    pub fn has_room(&self) -> bool {
        !self.is_looped() && self.received.len() < if self.has_fifo() { Ns16550::FIFO } else { 1 }
    }

    pub fn receive(&mut self, byte: u8) {
        if self.has_fifo() {
            self.has_overrun |= self.received.len() == Ns16550::FIFO;
            self.received.push_back(byte);
            self.received.truncate(Ns16550::FIFO);
        } else {
            self.has_overrun |= !self.received.is_empty();
            (self.received, self.last) = ([byte].into(), byte);
        }
        (self.quiet_spells, self.has_signalled) = (0, true);
    }

    /// Some time has passed and no byte has come. The slower the line, the more such spells make a time-out.
    pub fn time_out(&mut self, is_long: bool) {
        self.quiet_spells = self.quiet_spells.saturating_add(1);
        let is_due = is_long || self.quiet_spells > u16::from_le_bytes(self.divisor) / 16;
        if is_due && self.has_fifo() && !self.received.is_empty() && !self.has_timed_out {
            (self.has_timed_out, self.has_signalled) = (true, true);
        }
    }

    pub fn read(&mut self, offset: usize) -> u8 {
        match offset {
            0 | 1 if self.has_divisor_latched() => self.divisor[offset],
            0 => {
                (self.has_timed_out, self.has_signalled) = (false, true);
                self.received.pop_front().unwrap_or(if self.has_fifo() { 0 } else { self.last })
            }
            1 => self.interrupt_enable,
            2 => {
                let cause = self.identification();
                if cause == Ns16550::TRANSMITTER_EMPTY {
                    (self.transmitter_interrupt, self.has_signalled) = (false, true);
                }
                cause | if self.has_fifo() { 0xC0 } else { 0 }
            }
            3 => self.line_control,
            4 => self.modem_control,
            5 => {
                self.has_signalled |= self.has_overrun;
                0x60 | u8::from(std::mem::take(&mut self.has_overrun)) << 1
                    | u8::from(!self.received.is_empty())
            }
            // In loopback its four outputs are wired to its four inputs.
            6 if self.is_looped() => {
                let outputs = self.modem_control;
                (outputs & 12) << 4 | (outputs & 2) << 3 | (outputs & 1) << 5
            }
            6 => Ns16550::CONNECTED,
            _ => self.scratch,
        }
    }

    /// Whether the byte is sent.
    pub fn write(&mut self, offset: usize, value: u8) -> bool {
        match offset {
            0 | 1 if self.has_divisor_latched() => self.divisor[offset] = value,
            0 => {
                (self.transmitter_interrupt, self.has_signalled) = (true, true);
                if !self.is_looped() {
                    return true;
                }
                self.receive(value);
            }
            1 => {
                let changed = (self.interrupt_enable ^ value) & 15;
                self.interrupt_enable = value & 15;
                if changed & 2 != 0 {
                    self.transmitter_interrupt = value & 2 != 0;
                }
                self.has_signalled |= changed != 0;
            }
            2 => {
                // Switching the FIFOs on or off empties both.
                let value = value | if (value ^ self.fifo_control) & 1 != 0 { 6 } else { 0 };
                if value & 2 != 0 {
                    (self.received, self.has_timed_out) = (VecDeque::new(), false);
                }
                self.transmitter_interrupt |= value & 4 != 0;
                (self.fifo_control, self.has_signalled) = (value & 0xC9, true);
            }
            3 => self.line_control = value,
            4 => self.modem_control = value & 0x1F,
            5 | 6 => {}
            _ => self.scratch = value,
        }
        false
    }
}

#[derive(Default)]
pub struct SifiveUart {
    /// By offset over 4: `txdata`, `rxdata`, `txctrl`, `rxctrl`, `ie`, `ip` and `div`.
    registers: [u32; 7],
    pub received: VecDeque<u8>,
    /// It has driven its interrupt line again, to whatever level.
    pub has_signalled: bool,
}

impl SifiveUart {
    pub const FIFO: usize = 8;
    /// The offset of `ip`, which compares what has come with a watermark.
    pub const PENDING: u64 = 0x14;
    const EMPTY: u32 = 1 << 31;
    const INTERRUPT_ENABLE: usize = 4;

    /// As in QEMU, the watermarks count only in `ip`.
    pub fn interrupts(&self) -> bool {
        self.registers[SifiveUart::INTERRUPT_ENABLE] & if self.received.is_empty() { 1 } else { 3 } != 0
    }

    pub fn listens(&self) -> bool {
        self.registers[SifiveUart::INTERRUPT_ENABLE] & 2 != 0
    }

    pub fn read(&mut self, offset: u64) -> u32 {
        let [transmit_mark, receive_mark] = [2, 3].map(|control| self.registers[control] >> 16 & 7);
        match offset / 4 {
            1 => self
                .received
                .pop_front()
                .inspect(|_| self.has_signalled = true)
                .map_or(SifiveUart::EMPTY, u32::from),
            5 => u32::from(transmit_mark > 0) | u32::from(self.received.len() as u32 > receive_mark) << 1,
            other => self.registers.get(other as usize).copied().unwrap_or(0),
        }
    }

    /// Whether the byte is sent.
    pub fn write(&mut self, offset: u64, value: u32) -> bool {
        if let index @ (2 | 3 | 4 | 6) = offset / 4 {
            self.registers[index as usize] = value;
        }
        self.has_signalled |= matches!(offset as usize / 4, 0 | SifiveUart::INTERRUPT_ENABLE);
        offset == 0
    }
}
