//! What an interpreted program can reach: memory, input, output and the platform's functions.

use std::io::{BufRead, BufWriter, Write};

use super::hardware::Hardware;
use super::memory::Memory;
use super::tree::Adversary;
use sysi_ir::abi::hardware::Instruction;
use sysi_ir::abi::platform;
use sysi_ir::{Code, Diagnostic, Name, Span, limits};

/// Why a program stopped before `main` returned.
#[derive(Debug)]
pub enum Halt {
    Exit(i64),
    /// Its code is that of the obligation that was broken, or else `trap`.
    Trap(Diagnostic),
    OutOfFuel,
}

impl Halt {
    pub fn trap(span: Span, message: impl Into<String>) -> Halt {
        Halt::Trap(Diagnostic::error(Code::Trap, span, message))
    }

    pub fn bad_access(span: Span, address: i64) -> Halt {
        Halt::trap(span, format!("the access at {address:#x} is misaligned or outside memory"))
    }

    pub fn no_device(span: Span) -> Halt {
        Halt::trap(span, "the interpreter has no devices; run this on the simulator")
    }
}

pub struct World<'io> {
    pub(super) memory: Memory,
    pub(super) hardware: Hardware,
    /// How many more calls and loop turns may be made.
    pub fuel: u64,
    /// How many specifications were left unchecked, since their value is unspecified or too large.
    pub unchecked: u64,
    /// Plays other tasks, devices and externs, in a run of source with its contracts.
    pub adversary: Option<Adversary>,
    /// If wanted, each `ghost` that was reached and its value, where that is a definite number.
    pub ghosts: Option<Vec<(Name, Option<i128>)>>,
    input: &'io mut dyn BufRead,
    output: BufWriter<&'io mut dyn Write>,
    host_stack_base: usize,
}

fn host_stack_position() -> usize {
    let marker = 0u8;
    std::ptr::from_ref(std::hint::black_box(&marker)).addr()
}

impl<'io> World<'io> {
    /// Interpreters recurse, so this needs a thread with at least half of `limits::STACK_BYTES`.
    pub fn new(input: &'io mut dyn BufRead, output: &'io mut dyn Write) -> World<'io> {
        World {
            memory: Memory::default(),
            hardware: Hardware::default(),
            fuel: u64::MAX,
            unchecked: 0,
            adversary: None,
            ghosts: None,
            input,
            output: BufWriter::new(output),
            host_stack_base: host_stack_position(),
        }
    }

    pub fn flush(&mut self) {
        self.output.flush().ok();
    }

    /// Accounts for a call or a loop turn.
    pub fn step(&mut self, span: Span) -> Result<(), Halt> {
        self.fuel = self.fuel.checked_sub(1).ok_or(Halt::OutOfFuel)?;
        if self.has_stack_left() { Ok(()) } else { Err(Halt::trap(span, "the stack is exhausted")) }
    }

    pub(super) fn has_stack_left(&self) -> bool {
        self.host_stack_base.abs_diff(host_stack_position()) < limits::STACK_BYTES / 4
    }

    pub(super) fn allocate(&mut self, span: Span, count: i64, size: i64) -> Result<i64, Halt> {
        (count as u64)
            .checked_mul(size as u64)
            .and_then(|bytes| self.memory.allocate(bytes))
            .ok_or_else(|| Halt::trap(span, "out of memory"))
    }

    pub(super) fn release(&mut self, span: Span, address: i64) -> Result<(), Halt> {
        if address == 0 || self.memory.release(address) {
            Ok(())
        } else {
            Err(Halt::trap(span, "this frees what is not allocated"))
        }
    }

    pub(super) fn push(&mut self, span: Span, bytes: u32) -> Result<i64, Halt> {
        self.memory.push(bytes).ok_or_else(|| Halt::trap(span, "the stack is exhausted"))
    }

    /// Memory of `size` bytes that starts with `bytes`.
    pub(super) fn data(&mut self, span: Span, size: u32, bytes: &[u8]) -> Result<i64, Halt> {
        let address = self.allocate(span, 1, size.into())?;
        self.hardware.data.push(address..address + i64::from(size));
        self.memory.bytes(address, bytes.len()).expect("just allocated").copy_from_slice(bytes);
        Ok(address)
    }

    /// Calls one of the platform's or the library's externs, and gives its result if it has one.
    pub fn call(&mut self, span: Span, symbol: Name, args: &[i64]) -> Result<Option<i64>, Halt> {
        if let Some(instruction) = Instruction::of_symbol(symbol) {
            return self.hardware.execute(span, instruction, args.first().copied().unwrap_or(0));
        }
        let is = |function: platform::Function| symbol == function.symbol;
        let written = match (symbol.as_str(), args) {
            (_, &[count, size]) if is(platform::ALLOC) => return self.allocate(span, count, size).map(Some),
            (_, &[address]) if is(platform::FREE) => return self.release(span, address).map(|()| None),
            (_, []) if is(platform::IRQ_SAVE) || is(platform::USER_ATOMIC_BEGIN) => {
                return Ok(Some(self.hardware.mask()));
            }
            (_, &[saved]) if is(platform::IRQ_RESTORE) || is(platform::USER_ATOMIC_END) => {
                self.hardware.unmask(saved);
                return Ok(None);
            }
            ("sysp_get_byte", []) => return Ok(Some(self.get_byte())),
            ("sysp_exit", &[status]) => return Err(Halt::Exit(status)),
            ("sysp_put_byte", &[byte]) => self.output.write_all(&[byte as u8]),
            ("sysp_write", &[address, length]) => self.output.write_all(
                self.memory.bytes(address, length as usize).ok_or(Halt::bad_access(span, address))?,
            ),
            _ => {
                return Err(Halt::trap(
                    span,
                    format!("the extern `{symbol}` cannot be interpreted; run this on the simulator"),
                ));
            }
        };
        // Nobody reads the output any more, so there is no reason to go on.
        written.map(|()| None).map_err(|_| Halt::Exit(0))
    }

    fn get_byte(&mut self) -> i64 {
        self.flush();
        let byte = self.input.fill_buf().ok().and_then(|bytes| bytes.first().copied());
        self.input.consume(byte.iter().len());
        byte.map_or(-1, i64::from)
    }
}
