//! Physical memory protection: sixteen entries, with a grain of four bytes.

use std::ops::Range;

use super::memory::Access;

pub const ENTRIES: usize = 16;
const LOCKED: u8 = 0x80;
const MODE: u8 = 0x18;
const TOP_OF_RANGE: u8 = 0x08;
const FOUR_BYTES: u8 = 0x10;

#[derive(Clone, Default, PartialEq, Eq)]
pub struct Pmp {
    configurations: [u8; ENTRIES],
    addresses: [u64; ENTRIES],
}

impl Pmp {
    pub fn configuration(&self, entry: usize) -> u8 {
        self.configurations.get(entry).copied().unwrap_or(0)
    }

    pub fn address(&self, entry: usize) -> u64 {
        self.addresses.get(entry).copied().unwrap_or(0)
    }

    pub fn set_configuration(&mut self, entry: usize, value: u8) {
        if entry < ENTRIES && self.configurations[entry] & LOCKED == 0 {
            // Writing without reading is reserved.
            let reserved = if value & Access::Read as u8 == 0 { Access::Write as u8 } else { 0 };
            self.configurations[entry] = value & !(0x60 | reserved);
        }
    }

    pub fn set_address(&mut self, entry: usize, value: u64) {
        let bounds_locked_range = self.configuration(entry + 1) & (LOCKED | MODE) == LOCKED | TOP_OF_RANGE;
        if entry < ENTRIES && self.configurations[entry] & LOCKED == 0 && !bounds_locked_range {
            self.addresses[entry] = value & ((1 << 54) - 1);
        }
    }

    fn range(&self, entry: usize) -> Range<u64> {
        let address = self.addresses[entry];
        match self.configurations[entry] & MODE {
            0 => 0..0,
            TOP_OF_RANGE => entry.checked_sub(1).map_or(0, |below| self.addresses[below] << 2)..address << 2,
            FOUR_BYTES => address << 2..(address << 2) + 4,
            _ => {
                let size = 8 << address.trailing_ones();
                let start = address << 2 & !(size - 1);
                start..start + size
            }
        }
    }

    /// The first entry that touches the bytes decides, and must hold them all.
    pub fn allows(&self, address: u64, size: u64, access: Access, is_user: bool) -> bool {
        let end = address.saturating_add(size);
        let mut ranges = (0..ENTRIES).map(|entry| (self.configurations[entry], self.range(entry)));
        match ranges.find(|(_, range)| range.start.max(address) < range.end.min(end)) {
            Some((configuration, range)) => {
                let applies = is_user || configuration & LOCKED != 0;
                range.start <= address && end <= range.end && (!applies || configuration & access as u8 != 0)
            }
            None => !is_user,
        }
    }
}
