//! Serial ports that send at once.

/// What comes in.
#[derive(Default)]
pub struct Line {
    pub received: Option<u8>,
    pub has_ended: bool,
    /// How often the program has looked for input since it last sent a byte.
    pub polls: u32,
}

#[derive(Default)]
pub struct Ns16550 {
    /// Those that read as they were written, by offset.
    registers: [u8; 8],
    divisor: [u8; 2],
    transmitter_interrupt: bool,
}

impl Ns16550 {
    const INTERRUPT_ENABLE: usize = 1;
    const LINE_CONTROL: usize = 3;

    fn has_divisor_latched(&self) -> bool {
        self.registers[Ns16550::LINE_CONTROL] & 0x80 != 0
    }

    /// 1 is none.
    fn identification(&self, has_input: bool) -> u8 {
        match self.registers[Ns16550::INTERRUPT_ENABLE] {
            enabled if enabled & 1 != 0 && has_input => 4,
            enabled if enabled & 2 != 0 && self.transmitter_interrupt => 2,
            _ => 1,
        }
    }

    pub fn interrupts(&self, has_input: bool) -> bool {
        self.identification(has_input) != 1
    }

    pub fn read(&mut self, offset: usize, line: &mut Line) -> u8 {
        match offset {
            0 | 1 if self.has_divisor_latched() => self.divisor[offset],
            0 => line.received.take().unwrap_or(0),
            2 => {
                let interrupt = self.identification(line.received.is_some());
                self.transmitter_interrupt &= interrupt != 2;
                interrupt | if self.registers[2] & 1 == 1 { 0xC0 } else { 0 }
            }
            // The end of the input shows as a break.
            5 => 0x60 | u8::from(line.received.is_some()) | u8::from(line.has_ended) << 4,
            _ => self.registers[offset],
        }
    }

    /// Whether the byte is sent.
    pub fn write(&mut self, offset: usize, value: u8) -> bool {
        match offset {
            0 | 1 if self.has_divisor_latched() => self.divisor[offset] = value,
            0 => {
                self.transmitter_interrupt = true;
                return true;
            }
            _ => {
                self.transmitter_interrupt |=
                    offset == Ns16550::INTERRUPT_ENABLE && value & !self.registers[offset] & 2 != 0;
                self.registers[offset] = value;
            }
        }
        false
    }
}

/// By offset over 4: `txdata`, `rxdata`, `txctrl`, `rxctrl`, `ie`, `ip` and `div`.
#[derive(Default)]
pub struct SifiveUart([u32; 7]);

impl SifiveUart {
    const EMPTY: u32 = 1 << 31;
    const INTERRUPT_ENABLE: usize = 4;

    pub fn interrupts(&self, has_input: bool) -> bool {
        self.0[SifiveUart::INTERRUPT_ENABLE] & if has_input { 3 } else { 1 } != 0
    }

    pub fn read(&self, offset: u64, line: &mut Line) -> u32 {
        let [transmit_mark, receive_mark] = [2, 3].map(|control| self.0[control] >> 16 & 7);
        match offset / 4 {
            1 => line.received.take().map_or(SifiveUart::EMPTY, u32::from),
            5 => {
                u32::from(transmit_mark > 0)
                    | u32::from(u32::from(line.received.is_some()) > receive_mark) << 1
            }
            other => self.0.get(other as usize).copied().unwrap_or(0),
        }
    }

    /// Whether the byte is sent.
    pub fn write(&mut self, offset: u64, value: u32) -> bool {
        if let index @ (2 | 3 | 4 | 6) = offset / 4 {
            self.0[index as usize] = value;
        }
        offset == 0
    }
}
