//! The core-local interruptor and the platform's interrupt controller, for one hart in machine mode.

use super::merged;

#[derive(Default)]
pub struct Clint {
    pub software: bool,
    pub compare: u64,
}

impl Clint {
    pub fn read(&self, offset: u64, time: u64) -> Option<u64> {
        match offset {
            0 => Some(self.software.into()),
            0x4000..0x4008 => Some(self.compare >> (8 * (offset % 8))),
            0xBFF8..0xC000 => Some(time >> (8 * (offset % 8))),
            _ => None,
        }
    }

    /// Gives what the time is afterwards.
    pub fn write(&mut self, offset: u64, size: u8, value: u64, time: u64) -> Option<u64> {
        match offset {
            0 => self.software = value & 1 == 1,
            0x4000..0x4008 => self.compare = merged(self.compare, offset % 8, size, value),
            0xBFF8..0xC000 => return Some(merged(time, offset % 8, size, value)),
            _ => return None,
        }
        Some(time)
    }
}

const SOURCES: usize = 128;
const THRESHOLD: u64 = 0x20_0000;
const CLAIM: u64 = THRESHOLD + 4;

/// Sets of sources have a bit for each.
pub struct Plic {
    priorities: [u8; SOURCES],
    pending: u128,
    enabled: u128,
    claimed: u128,
    threshold: u8,
}

impl Default for Plic {
    fn default() -> Plic {
        Plic { priorities: [0; SOURCES], pending: 0, enabled: 0, claimed: 0, threshold: 0 }
    }
}

impl Plic {
    /// A device has driven these lines high. Only a claim clears a pending bit, and it stays clear until
    /// the device drives its line again.
    pub fn request(&mut self, lines: u128) {
        self.pending |= lines;
    }

    /// The source that a claim would give: of the highest priority, and then of the lowest number.
    pub fn best(&self) -> Option<usize> {
        let ready = Some(self.pending & self.enabled & !self.claimed).filter(|&ready| ready != 0)?;
        let sources = (1..SOURCES)
            .rev()
            .filter(|&source| ready >> source & 1 == 1 && self.priorities[source] > self.threshold);
        sources.max_by_key(|&source| self.priorities[source])
    }

    pub fn read(&mut self, offset: u64) -> u32 {
        match offset {
            0..0x200 => self.priorities[offset as usize / 4].into(),
            0x1000..0x1010 => (self.pending >> (8 * (offset % 16))) as u32,
            0x2000..0x2010 => (self.enabled >> (8 * (offset % 16))) as u32,
            THRESHOLD => self.threshold.into(),
            CLAIM => self.best().map_or(0, |source| {
                (self.pending, self.claimed) = (self.pending & !(1 << source), self.claimed | 1 << source);
                source as u32
            }),
            _ => 0,
        }
    }

    pub fn write(&mut self, offset: u64, value: u32) {
        match offset {
            4..0x200 => self.priorities[offset as usize / 4] = value as u8 & 7,
            0x2000..0x2010 => {
                let low = 8 * (offset % 16);
                self.enabled = self.enabled & !(u128::from(u32::MAX) << low) | u128::from(value) << low;
            }
            THRESHOLD => self.threshold = value as u8 & 7,
            CLAIM => self.claimed &= !1u128.unbounded_shl(value),
            _ => {}
        }
    }
}
