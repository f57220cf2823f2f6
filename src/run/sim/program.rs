//! Reads a static RISC-V executable.

use object::read::elf::{ElfFile, FileHeader, ProgramHeader};
use object::{Endianness, FileKind, Object, ObjectSymbol, SymbolKind, elf};

use crate::ir::{Base, Code, Diagnostic, Extension, Platform, Span, Target};
use crate::riscv::{Reg, Roles};

/// The most that the segments may span, gaps included.
const MAX_SPAN: u64 = 1 << 30;
const MAX_SEGMENTS: usize = 64;

pub struct Program {
    /// With every extension, since a file need not say which it uses.
    pub target: Target,
    /// Where it puts the number of a system call.
    pub(super) system_call: Reg,
    pub entry: u64,
    pub(super) segments: Vec<Segment>,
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
}

impl Program {
    pub fn load(bytes: &[u8]) -> Result<Program, Diagnostic> {
        let program = match FileKind::parse(bytes) {
            Ok(FileKind::Elf32) => read::<elf::FileHeader32<Endianness>>(bytes, Base::Rv32i),
            Ok(FileKind::Elf64) => read::<elf::FileHeader64<Endianness>>(bytes, Base::Rv64i),
            _ => Err("it is not an ELF file".into()),
        };
        program
            .map_err(|why| Diagnostic::error(Code::Link, Span::NONE, format!("cannot run this file: {why}")))
    }

    pub fn address_of(&self, name: &str) -> Option<u64> {
        self.symbols.iter().find(|symbol| symbol.name == name).map(|symbol| symbol.address)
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
        if self.address_of("sysp_flush").is_some() {
            return Platform::Linux;
        }
        let is_marked = ["tohost", "sysp_start"].iter().any(|name| self.address_of(name).is_some());
        if is_marked || self.entry >> 31 == 1 { Platform::Virt } else { Platform::Linux }
    }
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
    let start = segments.iter().map(|segment| segment.address).min().ok_or("it has nothing to load")?;
    let total: u64 = segments.iter().map(|segment| segment.bytes.len() as u64).sum();
    if total > MAX_SPAN || segments.iter().any(|segment| segment.address + segment.size - start > MAX_SPAN) {
        return Err(format!("its segments span more than the simulator's {} MiB", MAX_SPAN >> 20));
    }
    let named = file
        .symbols()
        .filter(|symbol| symbol.section_index().is_some() && symbol.kind() != SymbolKind::Section);
    let symbols = named.filter_map(|symbol| {
        let name = symbol.name().ok().filter(|name| !name.is_empty() && !name.starts_with(['$', '.']))?;
        Some(Symbol {
            name: name.chars().take(1000).collect(),
            address: symbol.address(),
            size: symbol.size(),
        })
    });
    let mut symbols: Vec<Symbol> = symbols.collect();
    symbols.sort_by_key(|symbol| symbol.address);
    let is_embedded = header.e_flags(endian).contains(elf::EF_RISCV_RVE);
    let system_call = Roles::of(if is_embedded { Target::of(Base::Rv32e) } else { target }).system_call;
    Ok(Program { target, system_call, entry: file.entry(), segments, symbols })
}
