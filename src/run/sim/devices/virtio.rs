//! A slot of virtio's memory-mapped transport, version 2, which is empty or has a block device.
//! A request is served as soon as the driver says that it is there.

use std::io::{Read, Seek, SeekFrom, Write};

use super::merged;
use crate::memory::{Access, Memory};

/// What holds a disk's sectors, such as a file.
pub trait Medium: Read + Write + Seek {}

impl<T: Read + Write + Seek> Medium for T {}

pub struct Disk<'d> {
    pub medium: &'d mut dyn Medium,
    pub is_read_only: bool,
}

const SECTOR: u64 = 512;
const MOST_DESCRIPTORS: u32 = 1024;
/// The most bytes that one request may move.
const MOST_BYTES: u64 = 1 << 26;
const NEEDS_RESET: u32 = 0x40;

// How a request ends.
const DONE: u8 = 0;
const FAILED: u8 = 1;
const UNSUPPORTED: u8 = 2;

#[derive(Default)]
pub struct Virtio<'d> {
    disk: Option<Disk<'d>>,
    sectors: u64,
    state: State,
    /// It has driven its interrupt line again, to whatever level.
    pub has_signalled: bool,
}

/// What a reset forgets.
#[derive(Default)]
struct State {
    status: u32,
    feature_page: u32,
    selected_queue: u32,
    size: u32,
    is_ready: bool,
    /// Of the descriptors, of the ring of offered requests, and of that of finished ones.
    addresses: [u64; 3],
    served: u16,
    interrupts: u32,
}

impl<'d> Virtio<'d> {
    pub fn new(mut disk: Option<Disk<'d>>) -> Virtio<'d> {
        let bytes = disk.as_mut().and_then(|disk| disk.medium.seek(SeekFrom::End(0)).ok());
        Virtio { disk, sectors: bytes.unwrap_or(0).div_ceil(SECTOR), ..Virtio::default() }
    }

    pub fn interrupts(&self) -> bool {
        self.state.interrupts != 0
    }

    pub fn read(&self, offset: u64) -> u64 {
        let (state, is_first) = (&self.state, self.state.selected_queue == 0);
        match (offset, &self.disk) {
            (0, _) => u32::from_le_bytes(*b"virt").into(),
            (4, _) => 2,
            (12, _) => u32::from_le_bytes(*b"QEMU").into(),
            (_, None) => 0,
            (8, _) => 2,
            // It may be read-only, states its block size, can flush, and follows version 1 of the standard.
            (0x10, Some(disk)) if state.feature_page == 0 => {
                u64::from(disk.is_read_only) << 5 | 1 << 6 | 1 << 9
            }
            (0x10, _) => (state.feature_page == 1).into(),
            (0x34, _) if is_first => MOST_DESCRIPTORS.into(),
            (0x44, _) => (is_first && state.is_ready).into(),
            (0x60, _) => state.interrupts.into(),
            (0x70, _) => state.status.into(),
            (0x100..0x108, _) => self.sectors >> (8 * (offset % 8)),
            (0x114..0x118, _) => SECTOR >> (8 * (offset % 4)),
            _ => 0,
        }
    }

    pub fn write(&mut self, offset: u64, value: u32, memory: &mut Memory) {
        let (state, is_first) = (&mut self.state, self.disk.is_some());
        let is_first = is_first && state.selected_queue == 0;
        match offset {
            0x14 => state.feature_page = value,
            0x30 => state.selected_queue = value,
            0x38 if is_first => state.size = value.min(MOST_DESCRIPTORS),
            0x44 if is_first => state.is_ready = value != 0,
            0x50 if value == 0 && state.is_ready && state.size > 0 && state.status & NEEDS_RESET == 0 => {
                let outcome = self.serve(memory);
                self.state.status |= if outcome.is_none() { NEEDS_RESET } else { 0 };
            }
            0x64 => (state.interrupts, self.has_signalled) = (state.interrupts & !value, true),
            0x70 if value == 0 => (*state, self.has_signalled) = (State::default(), true),
            0x70 => state.status = value & 0xFF,
            0x80 | 0x84 | 0x90 | 0x94 | 0xA0 | 0xA4 if is_first => {
                let address = &mut state.addresses[(offset as usize - 0x80) / 16];
                *address = merged(*address, offset % 8, 4, value.into());
            }
            _ => {}
        }
    }

    /// `None` if the queue is malformed.
    fn serve(&mut self, memory: &mut Memory) -> Option<()> {
        let ([_, offered, finished], size) = (self.state.addresses, u64::from(self.state.size));
        let half = |memory: &mut Memory, offset| {
            Some(memory.number(offered.checked_add(offset)?, 2, Access::Read)? as u16)
        };
        let last = half(memory, 2).filter(|last| u64::from(last.wrapping_sub(self.state.served)) <= size)?;
        while self.state.served != last {
            let turn = u64::from(self.state.served) % size;
            let head = half(memory, 4 + 2 * turn)?;
            let written = self.request(memory, head)?;
            self.state.served = self.state.served.wrapping_add(1);
            store(
                memory,
                finished.checked_add(4 + 8 * turn)?,
                &(u64::from(head) | written << 32).to_le_bytes(),
            )?;
            store(memory, finished + 2, &self.state.served.to_le_bytes())?;
            if half(memory, 0)? & 1 == 0 {
                (self.state.interrupts, self.has_signalled) = (self.state.interrupts | 1, true);
            }
        }
        Some(())
    }

    /// Serves one chain of descriptors, and gives the size of those that are the device's to write.
    fn request(&mut self, memory: &mut Memory, head: u16) -> Option<u64> {
        const CHAINED: u64 = 1;
        const DEVICE_WRITES: u64 = 2;
        let (mut given, mut to_fill, mut next, mut total) =
            (Vec::new(), Vec::new(), Some(u64::from(head)), 0);
        for _ in 0..self.state.size {
            let Some(index) = next else { break };
            let at =
                self.state.addresses[0].checked_add(16 * index).filter(|_| index < self.state.size.into())?;
            let (address, rest) =
                (memory.number(at, 8, Access::Read)?, memory.number(at + 8, 8, Access::Read)?);
            let (length, flags) = (rest & 0xFFFF_FFFF, rest >> 32);
            total = Some(total + length).filter(|&total| total <= MOST_BYTES)?;
            match flags & DEVICE_WRITES != 0 {
                true => to_fill.push((address, length as usize)),
                false => given.extend(memory.bytes(address, length)?),
            }
            next = (flags & CHAINED != 0).then_some(rest >> 48);
        }
        let room: usize = to_fill.iter().map(|buffer| buffer.1).sum();
        let (header, data) = given.split_first_chunk::<16>().filter(|_| next.is_none() && room > 0)?;
        let number = |bytes: &[u8]| crate::memory::little_endian(bytes);
        let mut answer = vec![0; room - 1];
        let status = self.transfer(number(&header[..4]), number(&header[8..]), data, &mut answer);
        // A request that fails leaves the buffers as they were.
        let (mut start, first) = (0, if status == DONE { 0 } else { answer.len() });
        answer.push(status);
        for (address, length) in to_fill {
            let skipped = first.saturating_sub(start).min(length);
            store(memory, address.checked_add(skipped as u64)?, &answer[start + skipped..start + length])?;
            start += length;
        }
        Some(room as u64)
    }

    fn transfer(&mut self, kind: u64, sector: u64, data: &[u8], answer: &mut [u8]) -> u8 {
        const READ: u64 = 0;
        const WRITE: u64 = 1;
        const FLUSH: u64 = 4;
        const IDENTIFY: u64 = 8;
        let Some(Disk { medium, is_read_only }) = &mut self.disk else { return FAILED };
        let length = if kind == READ { answer.len() } else { data.len() } as u64;
        let fits = length.is_multiple_of(SECTOR) && sector.saturating_add(length / SECTOR) <= self.sectors;
        let outcome = match kind {
            READ | WRITE if !fits || kind == WRITE && *is_read_only => return FAILED,
            // The last sector of a file may be short.
            READ => medium
                .seek(SeekFrom::Start(sector * SECTOR))
                .and_then(|_| std::io::copy(&mut Read::take(medium, length), &mut &mut *answer).map(drop)),
            WRITE => medium.seek(SeekFrom::Start(sector * SECTOR)).and_then(|_| medium.write_all(data)),
            FLUSH => medium.flush(),
            IDENTIFY => Ok(()),
            _ => return UNSUPPORTED,
        };
        if outcome.is_ok() { DONE } else { FAILED }
    }
}

fn store(memory: &mut Memory, address: u64, bytes: &[u8]) -> Option<()> {
    (bytes.is_empty()
        || memory.allows(address, bytes.len() as u64, Access::Write) && memory.initialise(address, bytes))
    .then_some(())
}
