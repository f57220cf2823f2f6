//! One window of guest memory, with permissions by the page, and checked loads and stores.

use std::ops::Range;

use super::trap::{Cause, Trap};
use super::{Machine, Stop};
use crate::ir::Platform;

pub const PAGE: u64 = 0x1000;
/// The most memory that a program gets. The host commits only the pages that are touched.
pub const MAX_WINDOW: u64 = 3 << 29;

/// As bits, they are those of PMP and of `mmap`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Read = 1,
    Write = 2,
    Execute = 4,
}

pub const READ_WRITE: u8 = Access::Read as u8 | Access::Write as u8;

#[derive(Default)]
pub struct Memory {
    pub base: u64,
    pub bytes: Vec<u8>,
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
        let base = window.start & !(PAGE - 1);
        let size = (window.end - base).next_multiple_of(PAGE);
        if size > MAX_WINDOW {
            return Err(Stop::Fault(
                format!("the program's memory spans more than {} MiB", MAX_WINDOW >> 20),
                1,
            ));
        }
        let pages = || vec![0; (size / PAGE) as usize];
        Ok(Memory {
            base,
            bytes: vec![0; size as usize],
            pages: pages(),
            shortcuts: pages(),
            with_shortcuts: Vec::new(),
        })
    }

    fn offsets(&self, address: u64, size: u64) -> Option<Range<usize>> {
        let start = address.checked_sub(self.base)?;
        let end = start.checked_add(size).filter(|&end| end <= self.bytes.len() as u64)?;
        Some(start as usize..end as usize)
    }

    /// The permissions of the pages that these bytes touch; none if they leave the window.
    pub fn pages(&mut self, address: u64, size: u64) -> &mut [u8] {
        let offsets = self.offsets(address, size).filter(|_| size > 0).unwrap_or(0..0);
        &mut self.pages[offsets.start / PAGE as usize..offsets.end.div_ceil(PAGE as usize)]
    }

    /// These bytes, if their pages allow the access.
    pub fn slice(&mut self, address: u64, size: u64, access: Access) -> Option<&mut [u8]> {
        let offsets = if size == 0 { 0..0 } else { self.offsets(address, size)? };
        self.pages(address, size)
            .iter()
            .all(|page| page & access as u8 != 0)
            .then(|| &mut self.bytes[offsets])
    }

    /// Writes bytes whatever their pages allow.
    pub fn initialise(&mut self, address: u64, bytes: &[u8]) {
        if let Some(offsets) = self.offsets(address, bytes.len() as u64) {
            self.bytes[offsets].copy_from_slice(bytes);
        }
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
        let bytes = self.memory.slice(address, 2, Access::Execute).filter(|_| is_allowed);
        bytes.map(|bytes| little_endian(bytes) as u16).ok_or(Trap::new(Cause::FetchFault, address))
    }

    pub(super) fn read(&mut self, address: u64, size: u8) -> Result<u64, Stop> {
        let fault = Trap::new(Cause::LoadFault, address);
        match self.checked(address, size, Access::Read, fault)? {
            Some(bytes) => Ok(little_endian(bytes)),
            None => Ok(self.read_device(address, size).ok_or(fault)?),
        }
    }

    pub(super) fn write(&mut self, address: u64, size: u8, value: u64) -> Result<(), Stop> {
        let fault = Trap::new(Cause::StoreFault, address);
        match self.checked(address, size, Access::Write, fault)? {
            Some(bytes) => bytes.copy_from_slice(&value.to_le_bytes()[..size.into()]),
            None => return self.write_device(address, size, value).ok_or(fault)?,
        }
        self.serve_host_interface(address)
    }

    /// The bytes of memory, or `None` where there might be a device.
    fn checked(
        &mut self,
        address: u64,
        size: u8,
        access: Access,
        fault: Trap,
    ) -> Result<Option<&mut [u8]>, Trap> {
        let (size, is_user) = (u64::from(size), self.control.accesses_as_user());
        if !self.protection_allows(address, size, access, is_user) {
            return Err(fault);
        }
        let page = address & !(PAGE - 1);
        let is_watched = self.board.tohost.is_some_and(|tohost| tohost & !(PAGE - 1) == page);
        let is_plain = !is_watched && self.protection_allows(page, PAGE, access, is_user);
        if is_plain && self.memory.slice(page, PAGE, access).is_some() {
            let index = ((page - self.memory.base) / PAGE) as usize;
            if self.memory.shortcuts[index] == 0 {
                self.memory.with_shortcuts.push(index);
            }
            self.memory.shortcuts[index] |= shortcut(access, is_user);
        }
        match self.memory.slice(address, size, access) {
            None if self.platform == Platform::Linux => Err(fault),
            bytes => Ok(bytes),
        }
    }

    fn protection_allows(&self, address: u64, size: u64, access: Access, is_user: bool) -> bool {
        self.platform == Platform::Linux || self.control.pmp.allows(address, size, access, is_user)
    }
}
