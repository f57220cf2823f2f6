//! One window of guest memory, with permissions by the page, and checked loads and stores.

use std::ops::Range;

use super::trap::{Cause, Trap};
use super::{Machine, Stop};
use sysi_base::Platform;

pub const PAGE: u64 = 0x1000;
/// The most memory that a process gets. The host is asked for a page only when it is first touched.
pub const MAX_WINDOW: u64 = 3 << 29;

/// As bits, they are those of PMP and of `mmap`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Read = 1,
    Write = 2,
    Execute = 4,
}

pub const READ_WRITE: u8 = Access::Read as u8 | Access::Write as u8;

pub type Frame = [u8; PAGE as usize];

#[derive(Default)]
pub struct Memory {
    pub base: u64,
    /// For each page, its bytes once it has been touched.
    pub frames: Vec<Option<Box<Frame>>>,
    /// The host has refused a page.
    pub is_exhausted: bool,
    /// A board's memories, which need not be whole pages. With none, only the pages count.
    pub extents: Vec<Range<u64>>,
    /// For each page, the [`Access`] bits that it is mapped with.
    pages: Vec<u8>,
    /// For each page, the [`shortcut`] bits of the accesses that need no further check.
    pub shortcuts: Vec<u8>,
    with_shortcuts: Vec<usize>,
}

pub fn shortcut(access: Access, is_user: bool) -> u8 {
    (access as u8) << if is_user { 4 } else { 0 }
}

impl Memory {
    pub fn new(window: Range<u64>) -> Result<Memory, Stop> {
        const MOST: u64 = 1 << 32;
        let base = window.start & !(PAGE - 1);
        let size = (window.end - base).next_multiple_of(PAGE);
        if size > MOST {
            return Err(Stop::Fault(format!("the program's memory spans more than {} MiB", MOST >> 20), 1));
        }
        let pages = || vec![0; (size / PAGE) as usize];
        Ok(Memory {
            base,
            frames: vec![None; (size / PAGE) as usize],
            is_exhausted: false,
            extents: Vec::new(),
            pages: pages(),
            shortcuts: pages(),
            with_shortcuts: Vec::new(),
        })
    }

    fn offsets(&self, address: u64, size: u64) -> Option<Range<usize>> {
        let start = address.checked_sub(self.base)?;
        let end = start.checked_add(size).filter(|&end| end <= self.pages.len() as u64 * PAGE)?;
        Some(start as usize..end as usize)
    }

    /// The permissions of the pages that these bytes touch; none if they leave the window.
    pub fn pages(&mut self, address: u64, size: u64) -> &mut [u8] {
        let offsets = self.offsets(address, size).filter(|_| size > 0).unwrap_or(0..0);
        &mut self.pages[offsets.start / PAGE as usize..offsets.end.div_ceil(PAGE as usize)]
    }

    pub fn allows(&mut self, address: u64, size: u64, access: Access) -> bool {
        let holds =
            |extent: &Range<u64>| extent.start <= address && size <= extent.end.saturating_sub(address);
        let is_there = self.extents.is_empty() || self.extents.iter().any(holds);
        let pages = self.pages(address, size);
        is_there && (size == 0 || !pages.is_empty()) && pages.iter().all(|page| page & access as u8 != 0)
    }

    fn frame(&mut self, page: usize) -> Option<&mut Frame> {
        if self.frames[page].is_none() {
            let mut bytes = Vec::new();
            self.is_exhausted |= bytes.try_reserve_exact(PAGE as usize).is_err();
            bytes.resize(bytes.capacity().min(PAGE as usize), 0);
            self.frames[page] = bytes.into_boxed_slice().try_into().ok();
        }
        self.frames[page].as_deref_mut()
    }

    /// Visits these bytes a page at a time, with where each piece lies among them.
    fn each_piece(
        &mut self,
        address: u64,
        size: usize,
        mut visit: impl FnMut(&mut [u8], Range<usize>),
    ) -> Option<()> {
        let (start, mut done) = (self.offsets(address, size as u64)?.start, 0);
        while done < size {
            let (page, within) = ((start + done) / PAGE as usize, (start + done) % PAGE as usize);
            let length = (size - done).min(PAGE as usize - within);
            visit(&mut self.frame(page)?[within..within + length], done..done + length);
            done += length;
        }
        Some(())
    }

    /// Fills `bytes`, if the pages allow the access.
    fn copy_out(&mut self, address: u64, bytes: &mut [u8], access: Access) -> Option<()> {
        self.allows(address, bytes.len() as u64, access).then_some(())?;
        self.each_piece(address, bytes.len(), |piece, place| bytes[place].copy_from_slice(piece))
    }

    pub fn bytes(&mut self, address: u64, size: u64) -> Option<Vec<u8>> {
        let mut bytes = self.allows(address, size, Access::Read).then(|| vec![0; size as usize])?;
        if size == 0 { Some(bytes) } else { self.copy_out(address, &mut bytes, Access::Read).map(|()| bytes) }
    }

    /// A number of up to eight bytes.
    pub fn number(&mut self, address: u64, size: u8, access: Access) -> Option<u64> {
        let mut bytes = [0; 8];
        self.copy_out(address, &mut bytes[..size.into()], access).map(|()| u64::from_le_bytes(bytes))
    }

    /// Writes bytes whatever their pages allow. False if they have no place.
    pub fn initialise(&mut self, address: u64, bytes: &[u8]) -> bool {
        self.each_piece(address, bytes.len(), |piece, place| piece.copy_from_slice(&bytes[place])).is_some()
    }

    /// Gives whole pages back to the host, so that they read as zeros again.
    pub fn release(&mut self, address: u64, size: u64) {
        let offsets = self.offsets(address, size).unwrap_or(0..0);
        self.frames[offsets.start / PAGE as usize..offsets.end / PAGE as usize].fill(None);
    }

    pub fn forget_permissions(&mut self) {
        self.with_shortcuts.drain(..).for_each(|page| self.shortcuts[page] = 0);
    }
}

pub fn little_endian(bytes: &[u8]) -> u64 {
    bytes.iter().rev().fold(0, |value, &byte| value << 8 | u64::from(byte))
}

impl Machine<'_> {
    pub(super) fn fetch(&mut self, address: u64) -> Result<u16, Trap> {
        let is_allowed = self.protection_allows(address, 2, Access::Execute, self.control.is_user);
        let half = self.memory.number(address, 2, Access::Execute).filter(|_| is_allowed);
        half.map(|half| half as u16).ok_or(Trap::new(Cause::FetchFault, address))
    }

    pub(super) fn read(&mut self, address: u64, size: u8) -> Result<u64, Stop> {
        let fault = Trap::new(Cause::LoadFault, address);
        match self.checked(address, size, Access::Read, fault)? {
            true => Ok(self.memory.number(address, size, Access::Read).ok_or(fault)?),
            false => Ok(self.read_device(address, size).ok_or(fault)?),
        }
    }

    pub(super) fn write(&mut self, address: u64, size: u8, value: u64) -> Result<(), Stop> {
        let fault = Trap::new(Cause::StoreFault, address);
        match self.checked(address, size, Access::Write, fault)? {
            true => self
                .memory
                .initialise(address, &value.to_le_bytes()[..size.into()])
                .then_some(())
                .ok_or(fault)?,
            false => return self.write_device(address, size, value).ok_or(fault)?,
        }
        self.serve_host_interface(address)
    }

    /// True for memory, and false where there might be a device.
    fn checked(&mut self, address: u64, size: u8, access: Access, fault: Trap) -> Result<bool, Trap> {
        let (size, is_user) = (u64::from(size), self.control.accesses_as_user());
        if !self.protection_allows(address, size, access, is_user) {
            return Err(fault);
        }
        let page = address & !(PAGE - 1);
        let is_watched = self.board.tohost.is_some_and(|tohost| tohost & !(PAGE - 1) == page);
        let is_plain = !is_watched && self.protection_allows(page, PAGE, access, is_user);
        if is_plain && self.memory.allows(page, PAGE, access) {
            let index = ((page - self.memory.base) / PAGE) as usize;
            if self.memory.shortcuts[index] == 0 {
                self.memory.with_shortcuts.push(index);
            }
            self.memory.shortcuts[index] |= shortcut(access, is_user);
        }
        match self.memory.allows(address, size, access) {
            false if self.platform == Platform::Linux => Err(fault),
            is_memory => Ok(is_memory),
        }
    }

    fn protection_allows(&self, address: u64, size: u64, access: Access, is_user: bool) -> bool {
        self.platform == Platform::Linux || self.control.pmp.allows(address, size, access, is_user)
    }
}
