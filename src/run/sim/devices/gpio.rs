//! SiFive's 32 pins, with nothing wired to them: a pin reads as it is driven, or else as it is pulled.

const INPUT: usize = 0;
const INPUT_ENABLE: usize = 1;
const OUTPUT_ENABLE: usize = 2;
const OUTPUT: usize = 3;
const PULL_UP: usize = 4;
/// Of a rising edge, a falling one, a high level and a low one. Each has its enable just before it.
const PENDING: [usize; 4] = [7, 9, 11, 13];
const INVERT: usize = 16;

#[derive(Default)]
pub struct Gpio {
    /// By offset over 4, with a bit for each pin.
    registers: [u32; INVERT + 1],
    /// It has driven its interrupt lines again, to whatever levels.
    pub has_signalled: bool,
}

impl Gpio {
    pub fn interrupts(&self) -> u32 {
        PENDING.iter().fold(0, |all, &pending| all | self.registers[pending] & self.registers[pending - 1])
    }

    pub fn read(&self, offset: u64) -> u32 {
        self.registers.get(offset as usize / 4).copied().unwrap_or(0)
    }

    pub fn write(&mut self, offset: u64, value: u32) {
        let (registers, index) = (&mut self.registers, offset as usize / 4);
        match registers.get_mut(index) {
            Some(pending) if PENDING.contains(&index) => *pending &= !value,
            Some(register) if index != INPUT => *register = value,
            _ => {}
        }
        let (driven, before) = (registers[OUTPUT_ENABLE], registers[INPUT]);
        let level = driven & (registers[OUTPUT] ^ registers[INVERT]) | !driven & registers[PULL_UP];
        let now = level & registers[INPUT_ENABLE];
        for (pending, seen) in PENDING.into_iter().zip([now & !before, before & !now, now, !now]) {
            registers[pending] |= seen;
        }
        (registers[INPUT], self.has_signalled) = (now, true);
    }
}
