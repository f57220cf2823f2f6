//! The devices that a board's file can name, as QEMU models them. Offsets count from each one's base.

mod gpio;
mod interrupts;
mod serial;
mod virtio;

use rustc_hash::FxHashMap;

pub use self::gpio::Gpio;
pub use self::interrupts::{Clint, Plic};
pub use self::serial::{Ns16550, SifiveUart};
pub use self::virtio::{Disk, Medium, Virtio};

/// `register` with the bytes of a write at `offset` put in.
pub fn merged(register: u64, offset: u64, size: u8, value: u64) -> u64 {
    let mask = (u64::MAX >> (64 - 8 * size)) << (8 * offset);
    register & !mask | value << (8 * offset) & mask
}

/// They read as they were written, and at first as zero.
#[derive(Default)]
pub struct Registers(FxHashMap<u64, u64>);

impl Registers {
    pub fn read(&self, offset: u64) -> u64 {
        self.0.get(&(offset / 8)).map_or(0, |word| word >> (8 * (offset % 8)))
    }

    pub fn write(&mut self, offset: u64, size: u8, value: u64) {
        let word = self.0.entry(offset / 8).or_default();
        *word = merged(*word, offset % 8, size, value);
    }
}
