//! An ELF file as a loader or a linker sees it. It shares no code with what wrote the file.
//!
//! Claim: the bytes, symbols and relocations that it gives are those that a loader or a linker would use. For
//! an executable it reads the segments, since a loader ignores the sections.

use std::collections::BTreeMap;
use std::ops::Range;

use object::read::elf::{ElfFile, FileHeader, ProgramHeader};
use object::{Architecture, FileFlags, Object, ObjectKind, ObjectSection, ObjectSegment, ObjectSymbol};
use object::{RelocationFlags, RelocationTarget, SectionFlags, SegmentFlags, SymbolKind, SymbolSection, elf};
use rustc_hash::FxHashMap;

use sysi_board::flat::Flat;

use sysi_ir::{Name, Xlen};
use sysi_riscv::FULL_SIZE;

/// A segment of an executable, or a section of an object.
#[derive(Default)]
pub struct Area<'f> {
    pub start: u64,
    /// In an executable, where its bytes are loaded or flashed.
    pub source: u64,
    pub size: u64,
    /// The rest is zeros.
    pub bytes: &'f [u8],
    /// What a linker aligns its start to.
    pub align: u64,
    pub is_writable: bool,
    pub is_executable: bool,
}

/// Two names with one location have one address however the file is linked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Location {
    /// In this section of an object, or anywhere in an executable, whose one space is 0.
    At(usize, u64),
    Undefined(Name),
}

impl Location {
    /// The target of a relocation that names no symbol.
    pub fn nowhere() -> Location {
        Location::Undefined(Name::new("#nowhere"))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Symbol {
    pub location: Location,
    pub size: u64,
    pub is_global: bool,
    pub is_function: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Relocation {
    pub kind: elf::RelocationType,
    pub target: Location,
    /// Whether the target is a distance from a symbol, which a linker that moves code does not correct.
    pub has_addend: bool,
}

pub struct Image<'f> {
    pub xlen: Xlen,
    pub is_object: bool,
    /// An executable that another linker made.
    pub is_foreign: bool,
    /// In an executable, the memory of its sections, whether or not it is loaded.
    pub reserved: Vec<Range<u64>>,
    pub entry: u64,
    pub flags: FileFlags,
    /// By their space and start.
    pub areas: BTreeMap<(usize, u64), Area<'f>>,
    pub symbols: FxHashMap<Name, Symbol>,
    /// The local symbols again, by the file symbol that they come after.
    pub locals: FxHashMap<Name, Vec<(Name, Symbol)>>,
    /// By their space and offset, in the order in which they apply.
    pub relocations: BTreeMap<(usize, u64), Vec<Relocation>>,
}

fn is_allocated<'d>(section: &impl ObjectSection<'d>) -> bool {
    matches!(section.flags(), SectionFlags::Elf { sh_flags, .. } if sh_flags.contains(elf::SHF_ALLOC))
}

/// The physical address of each segment that is loaded.
fn sources<Header: FileHeader>(file: &ElfFile<Header>) -> Vec<u64> {
    let loaded =
        file.elf_program_headers().iter().filter(|header| header.p_type(file.endian()) == elf::PT_LOAD);
    loaded.map(|header| header.p_paddr(file.endian()).into()).collect()
}

impl<'f> Image<'f> {
    /// The same executable, with the bytes that `flat` puts where each part of it is flashed.
    pub fn flashed(mut self, flat: &'f Flat) -> Result<Image<'f>, String> {
        let (mut end, wrong) =
            (0, "it does not lie where these sources and options put it, or has another size");
        for area in self.areas.values_mut().filter(|area| !area.bytes.is_empty()) {
            let start = area.source.checked_sub(flat.address).ok_or(wrong)? as usize;
            area.bytes =
                flat.bytes.get(start..).and_then(|rest| rest.get(..area.bytes.len())).ok_or(wrong)?;
            end = end.max(start + area.bytes.len());
        }
        if flat.address == self.entry && end == flat.bytes.len() { Ok(self) } else { Err(wrong.into()) }
    }

    /// Makes each local name of `object`, which was linked into this file, mean that object's own symbol.
    pub fn seen_from(mut self, object: &Image) -> Image<'f> {
        for (input, names) in &object.locals {
            // One that the linker has dropped may have a namesake that it has kept.
            if let Some(own) = self.locals.get(input).filter(|_| input.as_str().starts_with("sysp:")) {
                names.iter().for_each(|(name, _)| _ = self.symbols.remove(name));
                self.symbols.extend(own.iter().rev().copied());
            }
        }
        self
    }

    /// An error says what is wrong with the file.
    pub fn read(bytes: &'f [u8]) -> Result<Image<'f>, String> {
        let file = object::File::parse(bytes).map_err(|_| "it is not a well-formed ELF file")?;
        let xlen = match (file.architecture(), file.is_little_endian()) {
            (Architecture::Riscv64, true) => Xlen::X64,
            (Architecture::Riscv32, true) => Xlen::X32,
            _ => return Err("it is not for RISC-V".into()),
        };
        if !matches!(file.kind(), ObjectKind::Relocatable | ObjectKind::Executable) {
            return Err("it is neither an object nor a static executable".into());
        }
        let (is_object, (areas, symbols, relocations)) =
            (file.kind() == ObjectKind::Relocatable, Default::default());
        let mut image = Image {
            xlen,
            is_object,
            is_foreign: !is_object && file.section_by_name(sysi_board::SECTION).is_none(),
            reserved: file
                .sections()
                .filter(is_allocated)
                .map(|it| it.address()..it.address().saturating_add(it.size()))
                .collect(),
            entry: file.entry(),
            flags: file.flags(),
            areas,
            symbols,
            locals: FxHashMap::default(),
            relocations,
        };
        let read = if is_object { image.read_sections(&file) } else { image.read_segments(&file) };
        read.ok_or("its segments, sections or relocations are damaged or overlap")?;
        let mut input = None;
        for symbol in file.symbols() {
            if symbol.kind() == SymbolKind::File {
                input = symbol.name().ok().map(Name::new);
                image.locals.extend(input.map(|input| (input, Vec::new())));
                continue;
            }
            let (Ok(name), Some(location)) = (symbol.name(), image.locate(&symbol)) else { continue };
            // The compiler's own symbols come before those of assembly files.
            let found = Symbol {
                location,
                size: symbol.size(),
                is_global: !symbol.is_local(),
                is_function: symbol.kind() == SymbolKind::Text,
            };
            if let Some(input) = input.filter(|_| !found.is_global) {
                image.locals.entry(input).or_default().push((Name::new(name), found));
            }
            let known = image.symbols.entry(Name::new(name)).or_insert(found);
            if found.is_global && !known.is_global {
                *known = found;
            }
        }
        Ok(image)
    }

    fn locate<'d>(&self, symbol: &impl ObjectSymbol<'d>) -> Option<Location> {
        match (symbol.section(), self.is_object) {
            (SymbolSection::Section(index), true) => Some(Location::At(index.0, symbol.address())),
            (SymbolSection::Undefined, true) => Some(Location::Undefined(Name::new(symbol.name().ok()?))),
            (SymbolSection::Section(_) | SymbolSection::Absolute, false) => {
                Some(Location::At(0, symbol.address()))
            }
            _ => None,
        }
    }

    fn read_segments(&mut self, file: &object::File<'f>) -> Option<()> {
        let sources = if let object::File::Elf32(file) = file {
            sources(file)
        } else if let object::File::Elf64(file) = file {
            sources(file)
        } else {
            return None;
        };
        for (segment, source) in file.segments().zip(sources).filter(|(segment, _)| segment.size() > 0) {
            let SegmentFlags::Elf { p_flags, .. } = segment.flags() else { return None };
            let (start, size, bytes) = (segment.address(), segment.size(), segment.data().ok()?);
            let earlier = self.areas.range(..(0, start.checked_add(size)?)).next_back();
            if earlier.is_some_and(|(_, area)| area.start + area.size > start)
                || bytes.len() as u64 > size
                || !p_flags.contains(elf::PF_R)
            {
                return None;
            }
            let (is_writable, is_executable) = (p_flags.contains(elf::PF_W), p_flags.contains(elf::PF_X));
            self.areas.insert(
                (0, start),
                Area { start, source, size, bytes, align: u64::MAX, is_writable, is_executable },
            );
        }
        Some(())
    }

    fn read_sections(&mut self, file: &object::File<'f>) -> Option<()> {
        for section in file.sections().filter(is_allocated) {
            let SectionFlags::Elf { sh_flags, .. } = section.flags() else { return None };
            let (space, size, bytes, align) =
                (section.index().0, section.size(), section.data().ok()?, section.align());
            let (is_writable, is_executable) =
                (sh_flags.contains(elf::SHF_WRITE), sh_flags.contains(elf::SHF_EXECINSTR));
            self.areas.insert(
                (space, 0),
                Area { start: 0, source: 0, size, bytes, align, is_writable, is_executable },
            );
            for (offset, relocation) in section.relocations() {
                let RelocationFlags::Elf { r_type: kind } = relocation.flags() else { return None };
                let symbol = if let RelocationTarget::Symbol(index) = relocation.target() {
                    self.locate(&file.symbol_by_index(index).ok()?)
                } else {
                    (relocation.target() == RelocationTarget::Absolute).then(Location::nowhere)
                };
                let target = match (symbol, relocation.addend()) {
                    (Some(Location::At(space, address)), addend) => {
                        Location::At(space, address.wrapping_add_signed(addend))
                    }
                    (Some(location), 0) => location,
                    _ => Location::Undefined(Name::new("#elsewhere")),
                };
                let has_addend = relocation.addend() != 0;
                self.relocations.entry((space, offset)).or_default().push(Relocation {
                    kind,
                    target,
                    has_addend,
                });
            }
        }
        Some(())
    }

    pub fn symbol(&self, name: Name) -> Option<Symbol> {
        self.symbols.get(&name).copied()
    }

    /// The area that holds all of these bytes, and those of them that the file spells out.
    pub fn contents(&self, (space, start): (usize, u64), size: u64) -> Option<(&Area<'f>, &'f [u8])> {
        let (_, area) = self.areas.range((space, 0)..=(space, start)).next_back()?;
        let (from, to) =
            (start - area.start, (start - area.start).checked_add(size).filter(|&to| to <= area.size)?);
        let within = |offset: u64| offset.min(area.bytes.len() as u64) as usize;
        Some((area, &area.bytes[within(from)..within(to)]))
    }

    /// The relocations that could change any of these bytes.
    pub fn relocations_in(
        &self,
        (space, start): (usize, u64),
        size: u64,
    ) -> impl Iterator<Item = (u64, Relocation)> {
        /// No relocation changes more bytes.
        const WIDEST: u64 = 8;
        let found = self.relocations.range((space, start.saturating_sub(WIDEST - 1))..(space, start + size));
        let each = found.flat_map(|(&(_, at), all)| all.iter().map(move |&relocation| (at, relocation)));
        each.filter(move |(at, relocation)| {
            let is_one_instruction = matches!(relocation.kind, elf::R_RISCV_JAL | elf::R_RISCV_PCREL_LO12_I);
            at + if is_one_instruction { FULL_SIZE } else { WIDEST } > start
        })
    }
}
