//! The relocations of the RISC-V ELF psABI that sysi makes, and how each changes the bytes.

use object::elf;

use sysi_base::{Span, Target};
use sysi_riscv::{FULL_SIZE, Imm, split_offset};

#[derive(Clone, Copy, Debug)]
pub struct Relocation {
    pub offset: u64,
    pub kind: RelocationKind,
    pub symbol: usize,
    pub addend: i64,
    pub span: Span,
}

/// Sizes are in bytes. The low part of an address goes in an [`Imm::I`] or an [`Imm::S`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RelocationKind {
    Address(u8),
    Add(u8),
    Subtract(u8),
    /// 32 bits that hold a distance.
    Distance,
    /// Only for another linker, which may move code: our own objects have these distances filled in.
    Branch,
    ShortBranch,
    ShortJump,
    /// Lets another linker shorten the instruction that the relocation before it is for. It has no symbol.
    Relax,
    Jump,
    /// An `auipc` and a `jalr`.
    Call,
    High,
    Low(Imm),
    PcHigh,
    /// Its symbol is the place of the matching [`RelocationKind::PcHigh`].
    PcLow(Imm),
}

use RelocationKind::*;

const NUMBERS: [(RelocationKind, elf::RelocationType); 23] = [
    (Distance, elf::R_RISCV_32_PCREL),
    (Branch, elf::R_RISCV_BRANCH),
    (ShortBranch, elf::R_RISCV_RVC_BRANCH),
    (ShortJump, elf::R_RISCV_RVC_JUMP),
    (Relax, elf::R_RISCV_RELAX),
    (Address(4), elf::R_RISCV_32),
    (Address(8), elf::R_RISCV_64),
    (Add(1), elf::R_RISCV_ADD8),
    (Add(2), elf::R_RISCV_ADD16),
    (Add(4), elf::R_RISCV_ADD32),
    (Add(8), elf::R_RISCV_ADD64),
    (Subtract(1), elf::R_RISCV_SUB8),
    (Subtract(2), elf::R_RISCV_SUB16),
    (Subtract(4), elf::R_RISCV_SUB32),
    (Subtract(8), elf::R_RISCV_SUB64),
    (Jump, elf::R_RISCV_JAL),
    (Call, elf::R_RISCV_CALL_PLT),
    (High, elf::R_RISCV_HI20),
    (Low(Imm::I), elf::R_RISCV_LO12_I),
    (Low(Imm::S), elf::R_RISCV_LO12_S),
    (PcHigh, elf::R_RISCV_PCREL_HI20),
    (PcLow(Imm::I), elf::R_RISCV_PCREL_LO12_I),
    (PcLow(Imm::S), elf::R_RISCV_PCREL_LO12_S),
];

impl RelocationKind {
    pub fn number(self) -> elf::RelocationType {
        NUMBERS.iter().find(|(kind, _)| *kind == self).expect("a relocation that ELF has").1
    }

    /// Whether the value that it takes is a distance from its own place.
    pub fn is_relative(self) -> bool {
        matches!(self, Jump | Call | PcHigh | Distance)
    }

    /// Puts `value` into the start of `bytes`. False if it does not fit.
    pub fn apply(self, bytes: &mut [u8], value: i64, target: Target) -> bool {
        let wrapped = target.wrap(value);
        let (high, low) = split_offset(wrapped);
        let reachable = target.register_bits() <= 32 || i32::try_from(wrapped.wrapping_sub(low)).is_ok();
        let mut patch = |at: usize, kind: Imm, value: i64| {
            let word: &mut [u8; 4] = bytes[at..].first_chunk_mut().expect("a whole instruction");
            *word = kind.patch(u32::from_le_bytes(*word), value).to_le_bytes();
        };
        match self {
            Branch | ShortBranch | ShortJump | Relax => true,
            Distance => Address(4).apply(bytes, wrapped, target) && i32::try_from(wrapped).is_ok(),
            Jump => {
                patch(0, Imm::J, wrapped);
                Imm::J.fits(wrapped, target)
            }
            Call | High | PcHigh => {
                patch(0, Imm::U, high);
                if self == Call {
                    patch(FULL_SIZE as usize, Imm::I, low);
                }
                reachable
            }
            Low(kind) | PcLow(kind) => {
                patch(0, kind, low);
                true
            }
            Address(size) | Add(size) | Subtract(size) => {
                let field = &mut bytes[..size.into()];
                let old = field.iter().rev().fold(0, |sum, &byte| sum << 8 | i64::from(byte));
                let kept = if self == Address(size) { 0 } else { old };
                let new =
                    kept.wrapping_add(if self == Subtract(size) { value.wrapping_neg() } else { value });
                field.copy_from_slice(&new.to_le_bytes()[..size.into()]);
                self != Address(4) || (i32::MIN.into()..=u32::MAX.into()).contains(&value)
            }
        }
    }
}
