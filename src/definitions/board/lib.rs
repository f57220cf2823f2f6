//! A board as data: what the run-time, the linker, the checks and the simulator know of a machine
//! without an operating system.
//!
//! Claim: a `Board` says what its file says. That the file describes the hardware is assumed.

#![deny(clippy::wildcard_enum_match_arm)]

mod file;
pub mod flat;
pub mod syntax;

use std::ops::Range;
use std::sync::LazyLock;

use sysi_base::Target;
use sysi_base::keyword::keywords;

/// Each board's name and file.
pub const BUILT_IN: [(&str, &str); 3] = [
    ("virt", include_str!("../../../programs/boards/virt.toml")),
    ("sifive-e", include_str!("../../../programs/boards/sifive-e.toml")),
    ("ch32v003", include_str!("../../../programs/boards/ch32v003.toml")),
];

/// The section that marks an executable as linked by sysi. It holds [`Board::record`], if there is a board.
pub const SECTION: &str = ".sysi";

#[derive(Clone, Debug)]
pub struct Board {
    pub target: Target,
    /// With it, the program starts there, and copies its data to RAM.
    pub flash: Option<Memory>,
    pub ram: Memory,
    /// RAM is wherever and as large as the program needs, as on an emulator.
    pub ram_grows: bool,
    /// The sizes of these, unless others are asked for.
    pub stack: Option<u64>,
    pub heap: Option<u64>,
    /// All but the first are parked.
    pub harts: u64,
    pub console: Option<Console>,
    pub timer: Option<Timer>,
    /// Without it, `exit` parks the hart.
    pub halt: Option<Halt>,
    /// The causes of interrupts are below this.
    pub interrupts: u32,
    /// What `mtvec` needs of a table of handlers.
    pub vector_alignment: u64,
    /// The sections that have a memory of their own.
    pub sections: Vec<(String, Memory)>,
    /// The flash and the RAM that its file states, whatever part of them a program is given.
    pub fitted: (Option<Memory>, Memory),
    /// Only the simulator needs these.
    pub devices: Vec<Device>,
    /// The file that it was read from, unless it is built in.
    pub path: Option<String>,
    text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Memory {
    pub address: u64,
    pub size: u64,
}

/// A serial port that is polled. Its registers lie within reach of one base register.
#[derive(Clone, Debug)]
pub struct Console {
    /// Of each register, in bytes.
    pub width: u8,
    pub transmit: u64,
    pub can_transmit: Option<Flag>,
    pub input: Option<Input>,
    /// The words to write, by address, before it or the timer is used.
    pub setup: Vec<(u64, u32)>,
}

#[derive(Clone, Copy, Debug)]
pub struct Input {
    pub receive: u64,
    pub can_receive: Flag,
    /// The bits of `can_receive`'s register that say that no more will come.
    pub ended: u32,
}

/// A condition that holds when any of some bits of a register is set, or when all are clear.
#[derive(Clone, Copy, Debug)]
pub struct Flag {
    pub address: u64,
    pub mask: u32,
    pub is_set: bool,
}

/// The low 32 bits of a counter that counts up.
#[derive(Clone, Copy, Debug)]
pub struct Timer {
    pub address: u64,
    pub frequency: u64,
}

/// A register that powers off when it is given `success`, or `failure` with the status shifted into it.
#[derive(Clone, Copy, Debug)]
pub struct Halt {
    pub address: u64,
    pub success: u32,
    pub failure: u32,
    pub status_shift: u32,
}

#[derive(Clone, Copy, Debug)]
pub struct Device {
    pub model: Model,
    pub memory: Memory,
    /// Its first source at the interrupt controller, or 0.
    pub interrupt: u32,
    /// For plain registers, the bits that always read as 1.
    pub always_set: u32,
}

keywords! {
    pub enum Model {
        Clint = "clint",
        Plic = "plic",
        Ns16550 = "ns16550",
        SifiveUart = "sifive-uart",
        SifiveGpio = "sifive-gpio",
        VirtioBlock = "virtio-block",
        /// They read as they were written.
        Registers = "registers",
        /// It reads as zero.
        Ignored = "ignored",
    }
}

impl Memory {
    pub fn end(self) -> u64 {
        self.address + self.size
    }

    pub fn range(self) -> Range<u64> {
        self.address..self.end()
    }

    pub fn holds(self, part: &Range<u64>) -> bool {
        self.address <= part.start && part.end <= self.end()
    }

    /// Reads `ADDRESS:SIZE`.
    pub fn parse(text: &str) -> Result<Memory, String> {
        let (address, size) =
            text.split_once(':').ok_or("expected an address and a size, such as `0x20000000:16K`")?;
        Memory::new(number(address)?, number(size)?)
    }

    fn new(address: u64, size: u64) -> Result<Memory, String> {
        match address.checked_add(size) {
            Some(end) if size > 0 && end <= 1 << 62 => Ok(Memory { address, size }),
            _ => Err("a memory cannot be empty, or reach past 2^62".into()),
        }
    }
}

impl Console {
    /// What the run-time keeps in a register.
    pub fn base(&self) -> u64 {
        self.transmit & !0x7FF
    }
}

/// Decimal or hexadecimal, with an optional `K`, `M` or `G`.
pub fn number(text: &str) -> Result<u64, String> {
    let units = [("K", 10), ("M", 20), ("G", 30)];
    let suffix = units.into_iter().find_map(|(unit, shift)| Some((text.strip_suffix(unit)?, shift)));
    let (digits, shift) = suffix.unwrap_or((text, 0));
    let digits = digits.replace('_', "");
    let value = digits.strip_prefix("0x").map_or(digits.parse(), |hex| u64::from_str_radix(hex, 16));
    let value = value.ok().and_then(|value| value.checked_mul(1 << shift));
    value.ok_or("expected a number such as 4096, 0x1000 or 4K".into())
}

impl Board {
    /// A built-in board, or else the one in the file of this name.
    pub fn find(name: &str) -> Result<Board, String> {
        if let Some((_, text)) = BUILT_IN.iter().find(|board| board.0 == name) {
            return file::parse(name, text);
        }
        let bytes = std::fs::File::open(name).and_then(sysi_base::decode::read_limited).map_err(|error| {
            let known = BUILT_IN.map(|board| board.0).join(", ");
            format!("`{name}` is no built-in board ({known}), and cannot be read as a file: {error}")
        })?;
        let text = String::from_utf8(bytes).map_err(|_| format!("`{name}` is not UTF-8 text"))?;
        Ok(Board { path: Some(name.into()), ..file::parse(name, &text)? })
    }

    pub fn virt() -> &'static Board {
        static VIRT: LazyLock<Board> = LazyLock::new(|| Board::find("virt").expect("a built-in board"));
        &VIRT
    }

    /// One of which only the memories are known.
    pub fn bare(target: Target, flash: Memory, ram: Memory) -> Board {
        let text = format!("target = \"{}\"\nram = {{ address = 0, size = 1 }}\n", target.isa());
        file::parse("", &text).expect("a board").with_memories(Some(flash), Some(ram))
    }

    /// The sizes that suited the old memories are forgotten with them.
    pub fn with_memories(self, flash: Option<Memory>, ram: Option<Memory>) -> Board {
        if flash.or(ram).is_none() {
            return self;
        }
        let (flash, ram) = (flash.or(self.flash), ram.unwrap_or(self.ram));
        Board { flash, ram, ram_grows: false, stack: None, heap: None, ..self }
    }

    /// Says what is wrong with its memories on this target, if anything is.
    pub fn check(&self, target: Target) -> Result<(), String> {
        let memories = || self.flash.iter().chain([&self.ram]).chain(self.sections.iter().map(|it| &it.1));
        if memories().any(|memory| (memory.end() - 1) >> (target.register_bits() - 1) > 1) {
            return Err(format!("the board's memory lies beyond the addresses of `{}`", target.isa()));
        }
        match self.flash {
            Some(flash) if flash.address < self.ram.end() && self.ram.address < flash.end() => {
                Err("the board's flash and RAM overlap".into())
            }
            _ => Ok(()),
        }
    }

    /// Its memories as they now are, each on a line, and then its file.
    pub fn record(&self) -> String {
        let line = |memory: Option<Memory>| {
            memory.map_or(String::new(), |it| format!("{:#x}:{:#x}", it.address, it.size))
        };
        format!("{}\n{}\n{}", line(self.flash), line(Some(self.ram).filter(|_| !self.ram_grows)), self.text)
    }

    pub fn from_record(record: &str) -> Option<Board> {
        let mut parts = record.splitn(3, '\n');
        let [flash, ram] = [parts.next()?, parts.next()?].map(|line| Memory::parse(line).ok());
        Some(file::parse("", parts.next()?).ok()?.with_memories(flash, ram))
    }
}
