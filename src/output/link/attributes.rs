//! How a file tells a linker and other tools which instructions and convention it uses.

use object::elf;

use super::{Section, SectionKind};
use sysi_base::{Abi, Base, Extension, Target};

pub const SECTION: &str = ".riscv.attributes";

pub fn flags(target: Target, abi: Abi) -> elf::FileFlags {
    let convention = match abi {
        Abi::Lp64 | Abi::Ilp32 => elf::FileFlags(0),
        Abi::Lp64f | Abi::Ilp32f => elf::EF_RISCV_FLOAT_ABI_SINGLE,
        Abi::Lp64d | Abi::Ilp32d => elf::EF_RISCV_FLOAT_ABI_DOUBLE,
        Abi::Ilp32e => elf::EF_RISCV_RVE,
    };
    if target.has(Extension::C) { convention | elf::EF_RISCV_RVC } else { convention }
}

/// The ISA string with every version spelt out, as `Tag_RISCV_arch` has it.
pub fn architecture(target: Target) -> String {
    use Extension::*;
    let base = match target.base {
        Base::Rv64i | Base::Rv32i => "2p1",
        Base::Rv32e => "1p9",
    };
    let version = |extension| match extension {
        A => "2p1",
        F | D => "2p2",
        M | C => "2p0",
        Zicond | Zmmul | Zba | Zbb | Zbs => "1p0",
    };
    let named = |extension: Extension| format!("_{extension}{}", version(extension));
    let (before, after): (Vec<_>, Vec<_>) =
        target.extensions.iter().partition(|&extension| extension <= Zicond);
    let [before, after] = [before, after].map(|part| part.into_iter().map(named).collect::<String>());
    format!("{}{base}{before}_zicsr2p0_zifencei2p0{after}", target.base)
}

pub fn section(target: Target) -> Section {
    const FORMAT: u8 = b'A';
    const TAG_FILE: u8 = 1;
    const TAG_STACK_ALIGN: u8 = 4;
    const TAG_ARCH: u8 = 5;
    // A length counts itself, and the tag before it if there is one.
    let measured = |tag: &[u8], contents: &[u8]| {
        [tag, &((tag.len() + 4 + contents.len()) as u32).to_le_bytes(), contents].concat()
    };
    let start = [TAG_STACK_ALIGN, target.stack_alignment() as u8, TAG_ARCH];
    let file = measured(&[TAG_FILE], &[&start, architecture(target).as_bytes(), b"\0"].concat());
    let bytes = [vec![FORMAT], measured(&[], &[b"riscv\0", &file[..]].concat())].concat();
    Section { bytes, ..Section::new(SECTION, SectionKind::Debug, 1) }
}
