//! Reads a static RISC-V executable.

use object::read::elf::{ElfFile, FileHeader, ProgramHeader};
use object::{Endianness, FileKind, Object, ObjectSection, ObjectSymbol, SymbolKind, elf};

use sysi_board::flat::{Flat, Format};
use sysi_board::{BUILT_IN, Board};

use sysi_base::{Base, Code, Diagnostic, Extension, Platform, Span, Target};
use sysi_riscv::{Reg, Roles};

const MAX_BYTES: u64 = 1 << 30;
const MAX_SEGMENTS: usize = 64;

pub struct Program {
    /// With every extension, since a file need not say which it uses.
    pub target: Target,
    /// Where it puts the number of a system call.
    pub(super) system_call: Reg,
    pub entry: u64,
    /// What it was linked for, if that is known.
    pub(super) board: Option<Board>,
    pub(super) segments: Vec<Segment>,
    /// The memory of each datum that lies at a stated address.
    pub(super) fixed_data: Vec<std::ops::Range<u64>>,
    /// In order of address.
    symbols: Vec<Symbol>,
}

pub(super) struct Segment {
    pub address: u64,
    /// Where a board's loader puts it.
    pub physical: u64,
    pub size: u64,
    pub bytes: Vec<u8>,
    pub is_writable: bool,
    pub is_executable: bool,
}

struct Symbol {
    name: String,
    address: u64,
    size: u64,
    is_weak: bool,
}

impl Program {
    pub fn load(bytes: &[u8]) -> Result<Program, Diagnostic> {
        let program = match FileKind::parse(bytes) {
            Ok(FileKind::Elf32) => read::<elf::FileHeader32<Endianness>>(bytes, Base::Rv32i),
            Ok(FileKind::Elf64) => read::<elf::FileHeader64<Endianness>>(bytes, Base::Rv64i),
            _ => Err("it is not an ELF file".into()),
        };
        program.map_err(unrunnable)
    }

    /// An executable, or a raw or Intel HEX image with registers as wide as the target's.
    pub fn load_on(bytes: &[u8], board: &Board, target: Target) -> Result<Program, Diagnostic> {
        if bytes.starts_with(&elf::ELFMAG) {
            return Ok(Program { board: Some(board.clone()), ..Program::load(bytes)? });
        }
        let start = board.flash.unwrap_or(board.ram).address;
        let Flat { address, bytes } = Flat::read(bytes, Format::of(bytes), start).map_err(unrunnable)?;
        let size = bytes.len() as u64;
        Ok(Program {
            target: target.with_all(Extension::ALL.iter().copied()),
            system_call: Roles::of(target).system_call,
            entry: address,
            board: Some(board.clone()),
            segments: vec![Segment {
                address,
                physical: address,
                size,
                bytes,
                is_writable: false,
                is_executable: true,
            }],
            fixed_data: Vec::new(),
            symbols: Vec::new(),
        })
    }

    pub fn address_of(&self, name: &str) -> Option<u64> {
        self.symbols.iter().find(|symbol| symbol.name == name).map(|symbol| symbol.address)
    }

    /// That of a function of the run-time which the program has not replaced.
    pub(super) fn weak_address_of(&self, name: &str) -> Option<u64> {
        self.symbols.iter().find(|symbol| symbol.name == name && symbol.is_weak).map(|symbol| symbol.address)
    }

    /// Whether its board has a slot for a disk.
    pub fn takes_disk(&self) -> bool {
        let devices = &self.board.as_ref().unwrap_or_else(|| Board::virt()).devices;
        devices.iter().any(|device| device.model == sysi_board::Model::VirtioBlock)
    }

    /// The symbol that holds `address`, and the offset in it. One without a size reaches to the next.
    pub fn symbol_at(&self, address: u64) -> Option<(&str, u64)> {
        let before = &self.symbols[..self.symbols.partition_point(|symbol| symbol.address <= address)];
        let is_mapped =
            self.segments.iter().any(|segment| address.wrapping_sub(segment.address) < segment.size);
        let sized =
            before.iter().rev().find(|symbol| symbol.size > 0).filter(|it| address - it.address < it.size);
        let symbol = sized.or(before.last().filter(|symbol| symbol.size == 0 && is_mapped))?;
        Some((&symbol.name, address - symbol.address))
    }

    pub fn describe(&self, address: u64) -> String {
        self.symbol_at(address).map_or("no function".into(), |(name, offset)| format!("{name}+{offset:#x}"))
    }

    /// Bare metal if it has that run-time, reports through `tohost`, or starts in the board's memory.
    pub fn platform(&self) -> Platform {
        // Only the Linux run-time flushes. A program with it may use the name `tohost` for anything.
        if self.board.is_none() && self.address_of("sysp_flush").is_some() {
            return Platform::Linux;
        }
        let is_marked = ["tohost", "sysp_start"].iter().any(|name| self.address_of(name).is_some());
        if self.board.is_some() || is_marked || self.entry >> 31 == 1 {
            Platform::Virt
        } else {
            Platform::Linux
        }
    }
}

/// Whether another linker's program starts where the board does, and has nothing beyond its memories.
fn is_for(board: &Board, entry: u64, segments: &[Segment]) -> bool {
    let is_in_ram = |segment: &Segment| board.ram.holds(&(segment.address..segment.address + segment.size));
    board.flash.is_some_and(|flash| {
        entry == flash.address
            && segments.iter().all(|it| is_in_ram(it) || flash.range().contains(&(it.address + it.size - 1)))
    })
}

fn unrunnable(why: String) -> Diagnostic {
    Diagnostic::error(Code::Link, Span::NONE, format!("cannot run this file: {why}"))
}

fn read<Header: FileHeader<Endian = Endianness>>(bytes: &[u8], base: Base) -> Result<Program, String> {
    let target = Target::of(base).with_all(Extension::ALL.iter().copied());
    let file = ElfFile::<Header>::parse(bytes).map_err(|error| format!("it is damaged ({error})"))?;
    let (header, endian) = (file.elf_header(), file.endian());
    if header.e_machine(endian) != elf::EM_RISCV || endian != Endianness::Little {
        return Err("it is not for little-endian RISC-V".into());
    }
    if header.e_type(endian) == elf::ET_REL {
        return Err("it is an object that has not been linked".into());
    }
    let headers = file.elf_program_headers();
    if header.e_type(endian) != elf::ET_EXEC || headers.iter().any(|it| it.p_type(endian) == elf::PT_INTERP) {
        return Err("it is not a static executable; link it with `-static -no-pie`".into());
    }
    let mut segments = Vec::new();
    for header in
        headers.iter().filter(|it| it.p_type(endian) == elf::PT_LOAD && it.p_memsz(endian).into() > 0)
    {
        let (address, physical) = (header.p_vaddr(endian).into(), header.p_paddr(endian).into());
        let size: u64 = header.p_memsz(endian).into();
        let data = header.data(endian, bytes).ok().filter(|data| data.len() as u64 <= size);
        let data = data.ok_or("a segment lies outside the file, or is longer than its memory")?;
        let top = 1 << target.register_bits().min(62);
        if size.saturating_add(address.max(physical)) > top || segments.len() == MAX_SEGMENTS {
            return Err("a segment lies outside the address space, or there are too many".into());
        }
        let has = |flag| header.p_flags(endian).contains(flag);
        let (is_writable, is_executable) = (has(elf::PF_W), has(elf::PF_X));
        segments.push(Segment { address, physical, size, bytes: data.to_vec(), is_writable, is_executable });
    }
    segments.first().ok_or("it has nothing to load")?;
    if segments.iter().map(|segment| segment.bytes.len() as u64).sum::<u64>() > MAX_BYTES {
        return Err(format!("its segments have more than the simulator's {} MiB", MAX_BYTES >> 20));
    }
    let board = match file.section_by_name(sysi_board::SECTION).and_then(|section| section.data().ok()) {
        Some(record) => Board::from_record(&String::from_utf8_lossy(record)),
        None => BUILT_IN
            .iter()
            .filter_map(|(name, _)| Board::find(name).ok())
            .find(|board| is_for(board, file.entry(), &segments)),
    };
    let named = file
        .symbols()
        .filter(|symbol| symbol.section_index().is_some() && symbol.kind() != SymbolKind::Section);
    let symbols = named.filter_map(|symbol| {
        let name = symbol.name().ok().filter(|name| !name.is_empty() && !name.starts_with(['$', '.']))?;
        Some(Symbol {
            name: name.chars().take(1000).collect(),
            address: symbol.address(),
            size: symbol.size(),
            is_weak: symbol.is_weak(),
        })
    });
    let mut symbols: Vec<Symbol> = symbols.collect();
    symbols.sort_by_key(|symbol| symbol.address);
    let is_fixed = |symbol: &_| {
        ObjectSymbol::section(symbol) == object::SymbolSection::Absolute
            && ObjectSymbol::kind(symbol) == SymbolKind::Data
    };
    let fixed =
        file.symbols().filter(is_fixed).filter(|it| it.size() > 0 && (it.address() | it.size()) >> 62 == 0);
    let fixed_data =
        fixed.map(|symbol| symbol.address()..symbol.address() + symbol.size()).take(1024).collect();
    let is_embedded = header.e_flags(endian).contains(elf::EF_RISCV_RVE);
    let system_call = Roles::of(if is_embedded { Target::of(Base::Rv32e) } else { target }).system_call;
    Ok(Program { target, system_call, board, entry: file.entry(), segments, fixed_data, symbols })
}
