//! Writes an [`Object`] as an ELF file, relocatable or executable.

use object::write::elf::{FileHeader, ProgramHeader, Rel, SectionHeader, Sym, Writer};
use object::{Endianness, elf};

use super::layout::PAGE;
use super::{
    Binding, Definition, Object, RelocationKind, Section, SectionKind, Symbol, SymbolKind, attributes,
};
use sysi_base::{Abi, Target, Xlen};

/// What an executable has beyond an object.
pub(super) struct Image {
    pub entry: u64,
    /// The address of each section.
    pub addresses: Vec<u64>,
    /// Where each section's bytes are loaded or flashed.
    pub sources: Vec<u64>,
    /// Whether a loader must leave `.noinit` as it finds it, and need not map it.
    pub is_bare: bool,
}

pub fn write_relocatable(mut object: Object, target: Target, abi: Abi) -> Vec<u8> {
    // Without this section GNU ld makes the stack executable.
    if !object.sections.iter().any(|section| section.name == ".note.GNU-stack") {
        object.add_section(Section::new(".note.GNU-stack", SectionKind::Debug, 1));
    }
    // The linker makes the room for a common block, whose symbol holds its alignment.
    for symbol in object.symbols.iter_mut().filter(|symbol| symbol.binding == Binding::Common) {
        let Some(section) = symbol.section().map(|section| &mut object.sections[section]) else { continue };
        (section.zeros, symbol.definition) = (0, Definition::Absolute(section.align));
    }
    write(object, None, target, abi)
}

pub(super) fn write(mut object: Object, image: Option<&Image>, target: Target, abi: Abi) -> Vec<u8> {
    let target = target.with_all(object.extensions.iter());
    object.add_section(attributes::section(target));
    let sections = &object.sections;
    let address = |index: usize| image.and_then(|image| image.addresses.get(index).copied()).unwrap_or(0);
    let is_loaded = |section: &Section| {
        let is_left = |image: &Image| image.is_bare && section.kind == SectionKind::NoInit;
        image.is_some_and(|image| !is_left(image)) && section.kind != SectionKind::Debug && section.size() > 0
    };
    let relocation_names: Vec<_> = sections.iter().map(|section| format!(".rela{}", section.name)).collect();
    // ELF wants the local symbols first.
    let mut symbol_order: Vec<usize> = (0..object.symbols.len()).collect();
    symbol_order.sort_by_key(|&index| object.symbols[index].binding != Binding::Local);
    let locals = object.symbols.iter().filter(|symbol| symbol.binding == Binding::Local).count();

    let mut bytes = Vec::new();
    let mut writer = Writer::new(Endianness::Little, target.xlen() == Xlen::X64, &mut bytes);
    writer.reserve_file_header();
    let segments = sections.iter().filter(|section| is_loaded(section)).count() as u32;
    writer.reserve_program_headers(segments + u32::from(image.is_some()));
    writer.reserve_null_section_index();
    let mut reserved = Vec::new();
    for (index, section) in sections.iter().enumerate() {
        if is_loaded(section) {
            // A loader maps whole pages, so an offset must agree with its address within one.
            let length = writer.reserved_len();
            writer.reserve_until(length + address(index).wrapping_sub(length) % PAGE);
        }
        let offset =
            writer.reserve(section.bytes.len() as u64, if image.is_some() { 1 } else { section.align });
        let (number, name) =
            (writer.reserve_section_index(), writer.add_section_name(section.name.as_bytes()));
        let relocations = (!section.relocations.is_empty()).then(|| {
            writer.reserve_section_index();
            writer.add_section_name(relocation_names[index].as_bytes())
        });
        reserved.push((number, name, offset, relocations));
    }
    writer.reserve_null_symbol_index();
    let mut symbol_numbers = vec![0; object.symbols.len()];
    let mut symbol_names = Vec::new();
    for &index in &symbol_order {
        let symbol = &object.symbols[index];
        symbol_numbers[index] = writer.reserve_symbol_index(symbol.section().map(|at| reserved[at].0)).0;
        symbol_names.push(writer.add_string(symbol.name.as_str().as_bytes()));
    }
    let symbol_table = writer.reserve_symtab_section_index();
    writer.reserve_symtab();
    if writer.symtab_shndx_needed() {
        writer.reserve_symtab_shndx_section_index();
    }
    writer.reserve_symtab_shndx();
    writer.reserve_strtab_section_index();
    writer.reserve_strtab().expect("symbol names that fit ELF");
    let relocation_offsets: Vec<_> = (sections.iter().map(|section| section.relocations.len()))
        .map(|count| if count > 0 { writer.reserve_relocations(count, true) } else { 0 })
        .collect();
    writer.reserve_shstrtab_section_index();
    writer.reserve_shstrtab().expect("section names that fit ELF");
    writer.reserve_section_headers();

    writer.write_file_header(&file_header(image, attributes::flags(target, abi))).expect("room for the file");
    if image.is_some() {
        writer.write_align_program_headers();
        for (index, section) in sections.iter().enumerate().filter(|(_, section)| is_loaded(section)) {
            let is_copied = matches!(section.kind, SectionKind::TextInRam | SectionKind::Data);
            let p_paddr = image.filter(|_| is_copied).map_or(address(index), |image| image.sources[index]);
            writer.write_program_header(&ProgramHeader {
                p_paddr,
                ..segment(section, reserved[index].2, address(index))
            });
        }
        let stack = segment(&Section::new("", SectionKind::Data, 1), 0, 0);
        writer.write_program_header(&ProgramHeader { p_type: elf::PT_GNU_STACK, p_align: 16, ..stack });
    }
    for (section, &(_, _, offset, _)) in sections.iter().zip(&reserved) {
        writer.pad_until(offset);
        writer.write(&section.bytes);
    }
    writer.write_null_symbol();
    for (&index, &name) in symbol_order.iter().zip(&symbol_names) {
        let symbol = &object.symbols[index];
        let (section, st_name) =
            (symbol.section().map(|at| reserved[at].0.0), writer.string_offset(Some(name)));
        writer.write_symbol(&Sym { section, st_name, ..symbol_entry(symbol) });
    }
    writer.write_symtab_shndx();
    writer.write_strtab();
    for section in sections.iter().filter(|section| !section.relocations.is_empty()) {
        writer.write_align_relocation();
        for relocation in &section.relocations {
            let r_sym =
                if relocation.kind == RelocationKind::Relax { 0 } else { symbol_numbers[relocation.symbol] };
            let r_type = relocation.kind.number();
            writer.write_relocation(
                true,
                &Rel { r_offset: relocation.offset, r_sym, r_type, r_addend: relocation.addend },
            );
        }
    }
    writer.write_shstrtab();
    writer.write_null_section_header();
    for (index, (section, &(number, name, offset, relocations))) in sections.iter().zip(&reserved).enumerate()
    {
        let sh_name = writer.section_name_offset(Some(name));
        writer.write_section_header(&section_header(section, sh_name, offset, address(index)));
        if let Some(name) = relocations {
            let (offset, count) = (relocation_offsets[index], section.relocations.len());
            writer.write_relocation_section_header(name, number, symbol_table, offset, count, true);
        }
    }
    writer.write_symtab_section_header(locals as u32 + 1);
    writer.write_symtab_shndx_section_header();
    writer.write_strtab_section_header();
    writer.write_shstrtab_section_header();
    bytes
}

fn file_header(image: Option<&Image>, e_flags: elf::FileFlags) -> FileHeader {
    FileHeader {
        os_abi: elf::ELFOSABI_NONE,
        abi_version: 0,
        e_type: if image.is_some() { elf::ET_EXEC } else { elf::ET_REL },
        e_machine: elf::EM_RISCV,
        e_entry: image.map_or(0, |image| image.entry),
        e_flags,
    }
}

fn segment(section: &Section, offset: u64, address: u64) -> ProgramHeader {
    ProgramHeader {
        p_type: elf::PT_LOAD,
        p_flags: match section.kind {
            SectionKind::Text | SectionKind::TextInRam => elf::PF_R | elf::PF_X,
            SectionKind::Data | SectionKind::NoInit | SectionKind::Zero => elf::PF_R | elf::PF_W,
            SectionKind::ReadOnly | SectionKind::Debug => elf::PF_R,
        },
        p_offset: offset,
        p_vaddr: address,
        p_paddr: address,
        p_filesz: section.bytes.len() as u64,
        p_memsz: section.size(),
        p_align: PAGE,
    }
}

fn section_header(section: &Section, name: u32, offset: u64, address: u64) -> SectionHeader {
    SectionHeader {
        sh_name: name,
        sh_type: match section.kind.has_contents() {
            true if section.name == attributes::SECTION => elf::SHT_RISCV_ATTRIBUTES,
            true => elf::SHT_PROGBITS,
            false => elf::SHT_NOBITS,
        },
        sh_flags: match section.kind {
            SectionKind::Text | SectionKind::TextInRam => elf::SHF_ALLOC | elf::SHF_EXECINSTR,
            SectionKind::ReadOnly => elf::SHF_ALLOC,
            SectionKind::Data | SectionKind::NoInit | SectionKind::Zero => elf::SHF_ALLOC | elf::SHF_WRITE,
            SectionKind::Debug => elf::SectionFlags(0),
        },
        sh_addr: address,
        sh_offset: offset,
        sh_size: section.size(),
        sh_link: 0,
        sh_info: 0,
        sh_addralign: section.align,
        sh_entsize: 0,
    }
}

/// All of the entry but its name and section.
fn symbol_entry(symbol: &Symbol) -> Sym {
    let binding = match symbol.binding {
        Binding::Local => elf::STB_LOCAL,
        Binding::Global | Binding::Common => elf::STB_GLOBAL,
        Binding::Weak => elf::STB_WEAK,
    };
    let kind = match symbol.kind {
        SymbolKind::Label => elf::STT_NOTYPE,
        SymbolKind::Function => elf::STT_FUNC,
        SymbolKind::Data => elf::STT_OBJECT,
        SymbolKind::File => elf::STT_FILE,
    };
    let (st_shndx, st_value) = match symbol.definition {
        Definition::Undefined => (elf::SHN_UNDEF, 0),
        Definition::At { offset, .. } => (elf::SHN_UNDEF, offset),
        Definition::Absolute(align) if symbol.binding == Binding::Common => (elf::SHN_COMMON, align),
        Definition::Absolute(value) => (elf::SHN_ABS, value),
    };
    let (st_info, st_other) = (elf::SymbolInfo::new(binding, kind), elf::SymbolOther(0));
    Sym { section: None, st_name: 0, st_info, st_other, st_shndx, st_value, st_size: symbol.size }
}
