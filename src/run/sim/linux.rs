//! A Linux process: its address space, and the system calls that need no files.

use super::memory::{Access, MAX_WINDOW, Memory, PAGE, READ_WRITE, little_endian};
use super::{Machine, Stop};
use sysi_riscv::Reg;

const STACK: u64 = 8 << 20;
/// Unmapped, below the stack.
const GUARD: u64 = 1 << 20;

const EIO: i64 = 5;
const EBADF: i64 = 9;
const ENOMEM: i64 = 12;
const EFAULT: i64 = 14;
const EINVAL: i64 = 22;
const ENOSYS: i64 = 38;

/// From the bottom: the program, the heap up to `end`, a gap, mappings from `mapped` up, and the stack.
#[derive(Default)]
pub struct Process {
    heap: u64,
    end: u64,
    mapped: u64,
    stack: u64,
}

impl Process {
    pub fn is_beyond_stack(&self, sp: u64) -> bool {
        (self.stack.saturating_sub(GUARD)..self.stack).contains(&sp)
    }
}

impl Machine<'_> {
    pub(super) fn start_process(&mut self) -> Result<(), Stop> {
        let segments = &self.program.segments;
        let base = segments.iter().map(|segment| segment.address).min().unwrap_or(0) & !(PAGE - 1);
        let heap = segments
            .iter()
            .map(|segment| segment.address + segment.size)
            .max()
            .unwrap_or(0)
            .next_multiple_of(PAGE);
        let top = (base + MAX_WINDOW).min(self.unsigned(u64::MAX) & !(PAGE - 1));
        if top < heap + STACK + GUARD {
            return Err(Stop::Fault("there is no room for a stack above the program".into(), 1));
        }
        self.memory = Memory::new(base..top)?;
        for segment in segments {
            let write = if segment.is_writable { Access::Write as u8 } else { 0 };
            let execute = if segment.is_executable { Access::Execute as u8 } else { 0 };
            let pages = self.memory.pages(segment.address, segment.size);
            pages.iter_mut().for_each(|page| *page |= Access::Read as u8 | write | execute);
            self.memory.initialise(segment.address, &segment.bytes);
        }
        self.process = Process { heap, end: heap, mapped: top - STACK - GUARD, stack: top - STACK };
        self.memory.pages(top - STACK, STACK).fill(READ_WRITE);

        // One argument, no environment, and the page size and "random" bytes that C libraries want.
        let (name, sp) = (top - 32, top - 256);
        self.memory.initialise(name, b"program\0");
        let size = self.target.register_bytes() as usize;
        let words = [1, name, 0, 0, 6, PAGE, 25, name, 0, 0];
        self.memory.initialise(sp, &words.map(|word: u64| word.to_le_bytes()[..size].to_vec()).concat());
        self.set(Reg::SP, sp);
        Ok(())
    }

    pub(super) fn system_call(&mut self) -> Result<(), Stop> {
        let [a, b, c, d] = [0, 1, 2, 3].map(|index| self.unsigned(self.get(Reg::argument(index))));
        let result = match self.get(self.program.system_call) {
            63 => self.read_input(a, b, c),
            64 => self.write_output(a, b, c)?,
            66 => self.write_vectors(a, b, c)?,
            93 | 94 => return Err(Stop::Exit(a as u8)),
            214 => self.move_break(a),
            215 => self.unmap(a, b),
            222 => self.map(b, c, d),
            // `riscv_flush_icache`
            259 => {
                self.forget();
                0
            }
            // `mprotect`
            226 => {
                self.memory.pages(a, b).fill(c as u8 & 7);
                self.forget();
                0
            }
            // `set_tid_address`, `getpid` and `gettid`
            96 | 172 | 178 => 1,
            _ => -ENOSYS,
        };
        self.set(Reg::A0, result as u64);
        Ok(())
    }

    fn read_input(&mut self, file: u64, address: u64, size: u64) -> i64 {
        let _ = self.console.output.flush();
        if file != 0 || !self.memory.allows(address, size, Access::Write) {
            return if file == 0 { -EFAULT } else { -EBADF };
        }
        // A line at a time, so that the run does not depend on how the host delivers the input.
        let (mut line, mut byte) = (Vec::new(), [0]);
        while (line.len() as u64) < size && line.last() != Some(&b'\n') {
            match self.console.input.read_exact(&mut byte) {
                Ok(()) => line.push(byte[0]),
                Err(error) if error.kind() == std::io::ErrorKind::UnexpectedEof => break,
                Err(_) => return -EIO,
            }
        }
        self.memory.initialise(address, &line);
        line.len() as i64
    }

    fn write_output(&mut self, file: u64, address: u64, size: u64) -> Result<i64, Stop> {
        let size = size.min(1 << 24);
        match self.memory.bytes(address, size) {
            _ if !matches!(file, 1 | 2) => Ok(-EBADF),
            Some(bytes) => self.print(&bytes, file == 2).map(|()| size as i64),
            None => Ok(-EFAULT),
        }
    }

    fn write_vectors(&mut self, file: u64, address: u64, count: u64) -> Result<i64, Stop> {
        let word = self.target.register_bytes() as usize;
        let Some(vectors) = self.memory.bytes(address, count.min(1024) * 2 * word as u64) else {
            return Ok(-EFAULT);
        };
        let mut total = 0;
        for vector in vectors.chunks(2 * word) {
            match self.write_output(file, little_endian(&vector[..word]), little_endian(&vector[word..]))? {
                error @ ..0 => return Ok(error),
                count => total += count,
            }
        }
        Ok(total)
    }

    fn move_break(&mut self, end: u64) -> i64 {
        if (self.process.heap..=self.process.mapped).contains(&end) {
            let (old, new) = (self.process.end.next_multiple_of(PAGE), end.next_multiple_of(PAGE));
            self.memory.pages(old, new.saturating_sub(old)).fill(READ_WRITE);
            self.unmap(new, old.saturating_sub(new));
            self.process.end = end;
        }
        self.process.end as i64
    }

    fn map(&mut self, size: u64, protection: u64, flags: u64) -> i64 {
        const FIXED: u64 = 0x10;
        const ANONYMOUS: u64 = 0x20;
        if flags & (FIXED | ANONYMOUS) != ANONYMOUS || size == 0 {
            return -EINVAL;
        }
        if size > self.process.mapped - self.process.end.next_multiple_of(PAGE) {
            return -ENOMEM;
        }
        self.process.mapped -= size.next_multiple_of(PAGE);
        self.memory.pages(self.process.mapped, size).fill(protection as u8 & 7);
        self.process.mapped as i64
    }

    fn unmap(&mut self, address: u64, size: u64) -> i64 {
        if !address.is_multiple_of(PAGE) || size == 0 || self.memory.pages(address, size).is_empty() {
            return -EINVAL;
        }
        let size = size.next_multiple_of(PAGE);
        self.memory.release(address, size);
        self.memory.pages(address, size).fill(0);
        if address == self.process.mapped && address + size <= self.process.stack - GUARD {
            self.process.mapped += size;
        }
        self.forget();
        0
    }
}
