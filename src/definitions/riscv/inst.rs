//! One instruction with its operands, and its text in GNU syntax.
//!
//! Claim: an alias means the real instruction of its row, and `aliased` gives only one that `unaliased` turns back.

use std::fmt::{self, Write};

use super::{Field, Form, Imm, Op, Reg, Source, csr};

/// Operands that the row lacks are zero. `R` is a physical register, or the machine dialects' own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Inst<R = Reg> {
    pub op: Op,
    pub rd: R,
    pub rs1: R,
    pub rs2: R,
    pub rs3: R,
    pub imm: i64,
}

impl<R: Copy + From<Reg>> Inst<R> {
    pub fn bare(op: Op) -> Self {
        let zero = Reg::ZERO.into();
        Inst { op, rd: zero, rs1: zero, rs2: zero, rs3: zero, imm: 0 }
    }

    /// `op rd, rs1, rs2`.
    pub fn registers(op: Op, rd: R, rs1: R, rs2: R) -> Self {
        Inst { rd, rs1, rs2, ..Inst::bare(op) }
    }

    /// `op rd, rs1, imm`, or `op rd, imm(rs1)`.
    pub fn immediate(op: Op, rd: R, rs1: R, imm: i64) -> Self {
        Inst { rd, rs1, imm, ..Inst::bare(op) }
    }

    /// `op rd, imm`.
    pub fn constant(op: Op, rd: R, imm: i64) -> Self {
        Inst { rd, imm, ..Inst::bare(op) }
    }

    /// `op rs2, imm(rs1)`, or `op rs1, rs2, imm`.
    pub fn sources(op: Op, rs1: R, rs2: R, imm: i64) -> Self {
        Inst { rs1, rs2, imm, ..Inst::bare(op) }
    }

    pub fn mv(rd: R, rs1: R) -> Self {
        Inst::immediate(Op::Mv, rd, rs1, 0)
    }

    /// The real instruction that an alias stands for; anything else is unchanged.
    pub fn unaliased(self) -> Self {
        let Form::Alias(op, sources, imm) = self.op.row().form else { return self };
        let [rd, rs1, rs2] = sources.map(|source| match source {
            Source::Rd => self.rd,
            Source::Rs1 => self.rs1,
            Source::Rs2 => self.rs2,
            Source::Fixed(reg) => reg.into(),
        });
        Inst { op, rd, rs1, rs2, imm: imm.unwrap_or(self.imm), ..self }
    }
}

impl Inst {
    /// The alias by which people know this instruction, if there is one.
    pub fn aliased(self) -> Inst {
        let candidates = Op::ALL.iter().filter_map(|&op| {
            let Form::Alias(base, sources, fixed) = op.row().form else { return None };
            let mut alias = Inst { imm: if fixed.is_some() { 0 } else { self.imm }, ..Inst::bare(op) };
            for (source, reg) in sources.into_iter().zip([self.rd, self.rs1, self.rs2]) {
                match source {
                    Source::Rd => alias.rd = reg,
                    Source::Rs1 => alias.rs1 = reg,
                    Source::Rs2 => alias.rs2 = reg,
                    Source::Fixed(_) => {}
                }
            }
            (base == self.op && alias.unaliased() == self).then_some(alias)
        });
        let length = |inst: &Inst| inst.op.row().fields.len();
        if self.op == Op::Addi && self.rs1 == Reg::ZERO && self.rd != Reg::ZERO {
            return Inst::constant(Op::Li, self.rd, self.imm);
        }
        candidates.filter(|alias| length(alias) < length(&self)).min_by_key(length).unwrap_or(self)
    }

    /// The text, with `immediate` (a label, or `%lo(x)`) in place of the number.
    pub fn text_with(&self, immediate: &dyn fmt::Display) -> String {
        let mut text = self.op.mnemonic().to_owned();
        if self.op.immediate() == Some(Imm::Ordering) {
            text += ["", ".rl", ".aq", ".aqrl"][self.imm as usize & 3];
        }
        let fields = self.op.row().fields;
        let written = fields.len() - usize::from(self.op.unwritten_rounding() == Some(self.imm));
        for (index, field) in fields[..written].iter().enumerate() {
            text += if index == 0 { " " } else { ", " };
            let _ = match field {
                Field::Rd | Field::Fd => write!(text, "{}", self.rd),
                Field::Rs1 | Field::Fs1 => write!(text, "{}", self.rs1),
                Field::Fs3 => write!(text, "{}", self.rs3),
                Field::Imm(Imm::Rounding) => write!(text, "{}", super::rounding_name(self.imm)),
                Field::Imm(Imm::Float(format)) => write!(
                    text,
                    "{}",
                    format.literal(self.imm as u64).unwrap_or_else(|| format!("{:#x}", self.imm))
                ),
                Field::Rs2 | Field::Fs2 => write!(text, "{}", self.rs2),
                Field::Imm(_) | Field::Label(_) | Field::Symbol => write!(text, "{immediate}"),
                Field::Memory(_) => write!(text, "{immediate}({})", self.rs1),
                Field::AtomicMemory => write!(text, "({})", self.rs1),
                Field::CsrBits => write!(text, "{}", self.rs1.index()),
                Field::Csr => write!(text, "{}", csr::name(self.imm as u16)),
                Field::FenceSets => write!(text, "{}, {}", fence_set(self.imm >> 4), fence_set(self.imm)),
            };
        }
        text
    }
}

fn fence_set(bits: i64) -> String {
    "iorw"
        .chars()
        .enumerate()
        .filter(|(index, _)| bits >> (3 - index) & 1 == 1)
        .map(|(_, letter)| letter)
        .collect()
}

impl fmt::Display for Inst {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&match self.op.row().fields.last() {
            Some(Field::Label(_) | Field::Symbol) => self.text_with(&format_args!(".{:+}", self.imm)),
            Some(Field::Imm(Imm::U)) => self.text_with(&format_args!("{:#x}", self.imm)),
            _ => self.text_with(&self.imm),
        })
    }
}
