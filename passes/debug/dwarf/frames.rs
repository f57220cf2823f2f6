//! Writes `.debug_frame` and `.eh_frame`. `gimli` can only write the distance between two rows as a
//! number, and here each is the difference of two labels.

use gimli::write::{EndianVec, Writer};
use gimli::{DW_CFA_advance_loc4, DW_CFA_def_cfa, DW_CFA_def_cfa_offset, DW_CFA_offset, DW_CFA_restore};

use super::Labels;
use crate::unwind::{Rule, Rules};
use sysi_ir::{Span, Target};
use sysi_link::{Relocation, RelocationKind, Section, SectionKind};
use sysi_riscv::Reg;

#[derive(Clone, Copy, PartialEq)]
pub enum Table {
    Debugger,
    RunTime,
}

struct Frames {
    section: Section,
    word: usize,
}

/// The rules of each function, in the order of the object's first sections.
pub fn add(labels: &mut Labels, table: Table, functions: &[Rules], target: Target) {
    let word = target.register_bytes() as u8;
    let section = match table {
        Table::Debugger => Section::new(".debug_frame", SectionKind::Debug, word.into()),
        Table::RunTime => Section::new(".eh_frame", SectionKind::ReadOnly, word.into()),
    };
    let (mut frames, common) =
        (Frames { section, word: word.into() }, labels.at(labels.object.sections.len(), 0));
    frames.entry(|frames| frames.common(table));
    for (section, rules) in functions.iter().enumerate() {
        let (start, end) = (labels.at(section, 0), labels.at(section, rules.size));
        frames.entry(|frames| {
            match table {
                Table::Debugger => {
                    frames.field(4, [(RelocationKind::Address(4), common)]);
                    frames.field(word, [(RelocationKind::Address(word), start)]);
                    frames.difference(word, end, start);
                }
                Table::RunTime => {
                    frames.bytes(&(frames.section.size() as u32).to_le_bytes());
                    frames.field(4, [(RelocationKind::Distance, start)]);
                    frames.difference(4, end, start);
                    frames.number(0);
                }
            }
            let mut row = start;
            for &(offset, rule) in &rules.changes {
                let previous = std::mem::replace(&mut row, labels.at(section, offset));
                if previous != row {
                    frames.bytes(&[DW_CFA_advance_loc4.0]);
                    frames.difference(4, row, previous);
                }
                frames.rule(rule);
            }
        });
    }
    labels.object.add_section(frames.section);
}

impl Frames {
    fn bytes(&mut self, bytes: &[u8]) {
        self.section.bytes.extend(bytes);
    }

    fn number(&mut self, number: u64) {
        let mut bytes = EndianVec::new(gimli::LittleEndian);
        bytes.write_uleb128(number).expect("writing to memory");
        self.bytes(bytes.slice());
    }

    fn field(&mut self, size: u8, parts: impl IntoIterator<Item = (RelocationKind, usize)>) {
        let offset = self.section.size();
        let relocation = |(kind, symbol)| Relocation { offset, kind, symbol, addend: 0, span: Span::NONE };
        self.section.relocations.extend(parts.into_iter().map(relocation));
        self.bytes(&[0; 8][..size.into()]);
    }

    fn difference(&mut self, size: u8, later: usize, earlier: usize) {
        self.field(size, [(RelocationKind::Add(size), later), (RelocationKind::Subtract(size), earlier)]);
    }

    /// An entry starts with its length, and is padded with `DW_CFA_nop`, which is 0.
    fn entry(&mut self, contents: impl FnOnce(&mut Frames)) {
        let start = self.section.bytes.len();
        self.bytes(&[0; 4]);
        contents(self);
        let end = self.section.bytes.len().next_multiple_of(self.word);
        self.section.bytes.resize(end, 0);
        self.section.bytes[start..start + 4].copy_from_slice(&((end - start - 4) as u32).to_le_bytes());
    }

    /// What all functions share: offsets count bytes downwards, and on entry the frame is at `sp`.
    fn common(&mut self, table: Table) {
        const VERSION: u8 = 1;
        const MINUS_ONE: u8 = 0x7F;
        let addresses = gimli::DW_EH_PE_pcrel.0 | gimli::DW_EH_PE_sdata4.0;
        let (id, augmentation, data): (u32, &[u8], &[u8]) = match table {
            Table::Debugger => (u32::MAX, b"\0", &[]),
            Table::RunTime => (0, b"zR\0", &[1, addresses]),
        };
        let factors = [1, MINUS_ONE, Reg::RA.index() as u8];
        let entry = [DW_CFA_def_cfa.0, Reg::SP.index() as u8, 0];
        self.bytes(&[&id.to_le_bytes(), &[VERSION][..], augmentation, &factors, data, &entry].concat());
    }

    fn rule(&mut self, rule: Rule) {
        let (code, operand) = match rule {
            Rule::Depth(depth) => (DW_CFA_def_cfa_offset.0, Some(depth)),
            Rule::Saved(reg, offset) => (DW_CFA_offset.0 | reg.index() as u8, Some(-offset)),
            Rule::Restored(reg) => (DW_CFA_restore.0 | reg.index() as u8, None),
        };
        self.bytes(&[code]);
        operand.into_iter().for_each(|operand| self.number(operand as u64));
    }
}
