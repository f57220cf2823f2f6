//! Writes an [`Object`] as an ELF file, relocatable or executable.

use object::write::elf::{FileHeader, ProgramHeader, Rel, SectionHeader, Sym, Writer};
use object::{Endianness, elf};

use super::layout::PAGE;
use super::{Binding, Definition, Object, Section, SectionKind, Symbol, SymbolKind};
use crate::ir::Target;
use crate::ir::keyword::keywords;

keywords! {
    /// How a file is marked. sysp has no floating point, so the code is the same.
    #[derive(Default)]
    pub enum Abi {
        #[default]
        Lp64 = "lp64",
        Lp64d = "lp64d",
        Ilp32 = "ilp32",
    }
}

/// What an executable has beyond an object.
pub(super) struct Image {
    pub entry: u64,
    /// The address of each section.
    pub addresses: Vec<u64>,
}

pub fn write_relocatable(mut object: Object, target: Target, abi: Abi) -> Vec<u8> {
    // Without this section GNU ld makes the stack executable.
    if !object.sections.iter().any(|section| section.name == ".note.GNU-stack") {
        object.add_section(Section::new(".note.GNU-stack", SectionKind::Debug, 1));
    }
    write(&object, None, target, abi)
}

pub(super) fn write(object: &Object, image: Option<&Image>, target: Target, abi: Abi) -> Vec<u8> {
    let sections = &object.sections;
    let address = |index: usize| image.map_or(0, |image| image.addresses[index]);
    let is_loaded =
        |section: &Section| image.is_some() && section.kind != SectionKind::Debug && section.size() > 0;
    let relocation_names: Vec<_> = sections.iter().map(|section| format!(".rela{}", section.name)).collect();
    // ELF wants the local symbols first.
    let mut symbol_order: Vec<usize> = (0..object.symbols.len()).collect();
    symbol_order.sort_by_key(|&index| object.symbols[index].binding != Binding::Local);
    let locals = object.symbols.iter().filter(|symbol| symbol.binding == Binding::Local).count();

    let mut bytes = Vec::new();
    let mut writer = Writer::new(Endianness::Little, target == Target::Rv64, &mut bytes);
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

    writer.write_file_header(&file_header(image, abi)).expect("room for the file");
    if image.is_some() {
        writer.write_align_program_headers();
        for (index, section) in sections.iter().enumerate().filter(|(_, section)| is_loaded(section)) {
            writer.write_program_header(&segment(section, reserved[index].2, address(index)));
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
            let (r_sym, r_type) = (symbol_numbers[relocation.symbol], relocation.kind.number());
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

fn file_header(image: Option<&Image>, abi: Abi) -> FileHeader {
    FileHeader {
        os_abi: elf::ELFOSABI_NONE,
        abi_version: 0,
        e_type: if image.is_some() { elf::ET_EXEC } else { elf::ET_REL },
        e_machine: elf::EM_RISCV,
        e_entry: image.map_or(0, |image| image.entry),
        e_flags: if abi == Abi::Lp64d { elf::EF_RISCV_FLOAT_ABI_DOUBLE } else { elf::FileFlags(0) },
    }
}

fn segment(section: &Section, offset: u64, address: u64) -> ProgramHeader {
    ProgramHeader {
        p_type: elf::PT_LOAD,
        p_flags: match section.kind {
            SectionKind::Text => elf::PF_R | elf::PF_X,
            SectionKind::Data | SectionKind::Zero => elf::PF_R | elf::PF_W,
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
        sh_type: if section.kind == SectionKind::Zero { elf::SHT_NOBITS } else { elf::SHT_PROGBITS },
        sh_flags: match section.kind {
            SectionKind::Text => elf::SHF_ALLOC | elf::SHF_EXECINSTR,
            SectionKind::ReadOnly => elf::SHF_ALLOC,
            SectionKind::Data | SectionKind::Zero => elf::SHF_ALLOC | elf::SHF_WRITE,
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
        Binding::Global => elf::STB_GLOBAL,
        Binding::Weak => elf::STB_WEAK,
    };
    let kind = match symbol.kind {
        SymbolKind::Label => elf::STT_NOTYPE,
        SymbolKind::Function => elf::STT_FUNC,
        SymbolKind::Data => elf::STT_OBJECT,
    };
    let (st_shndx, st_value) = match symbol.definition {
        Definition::Undefined => (elf::SHN_UNDEF, 0),
        Definition::At { offset, .. } => (elf::SHN_UNDEF, offset),
        Definition::Absolute(value) => (elf::SHN_ABS, value),
    };
    let (st_info, st_other) = (elf::SymbolInfo::new(binding, kind), elf::SymbolOther(0));
    Sym { section: None, st_name: 0, st_info, st_other, st_shndx, st_value, st_size: symbol.size }
}
