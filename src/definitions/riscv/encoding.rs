//! Between instructions and their 32 bits. Both directions read the same description of the fields.

use std::sync::LazyLock;

use super::{Field, Form, Imm, Inst, Op, Reg, sign_extend};
use crate::ir::Target;

impl Imm {
    /// The pieces of the immediate: its lowest bit in the value, the number of bits, its lowest bit in the word.
    fn pieces(self) -> &'static [(u32, u32, u32)] {
        match self {
            Imm::I | Imm::Unsigned12 => &[(0, 12, 20)],
            Imm::S => &[(0, 5, 7), (5, 7, 25)],
            Imm::B => &[(1, 4, 8), (5, 6, 25), (11, 1, 7), (12, 1, 31)],
            Imm::U => &[(0, 20, 12)],
            Imm::J => &[(1, 10, 21), (11, 1, 20), (12, 8, 12), (20, 1, 31)],
            Imm::Shift => &[(0, 6, 20)],
            Imm::WordShift => &[(0, 5, 20)],
            Imm::Ordering => &[(0, 2, 25)],
            Imm::Any => &[],
        }
    }

    fn scatter(self, value: i64) -> u32 {
        self.pieces()
            .iter()
            .map(|&(from, count, to)| ((value >> from) as u32 & ((1 << count) - 1)) << to)
            .sum()
    }

    fn gather(self, word: u32) -> i64 {
        let pieces = self.pieces().iter();
        let value: u32 = pieces.map(|&(to, count, from)| (word >> from & ((1 << count) - 1)) << to).sum();
        match self {
            Imm::I | Imm::S => sign_extend(value.into(), 12),
            Imm::B => sign_extend(value.into(), 13),
            Imm::J => sign_extend(value.into(), 21),
            _ => value.into(),
        }
    }

    /// `word` with this immediate replaced by `value`.
    pub fn patch(self, word: u32, value: i64) -> u32 {
        word & !self.scatter(-1) | self.scatter(value)
    }
}

/// The bits of the word that the operands of `inst` set.
fn operand_bits(inst: Inst) -> u32 {
    let op = inst.op;
    let register = |present: bool, reg: Reg, at: u32| if present { (reg.index() as u32) << at } else { 0 };
    register(op.has_rd(), inst.rd, 7)
        | register(op.has_rs1() || op.row().fields.contains(&Field::CsrBits), inst.rs1, 15)
        | register(op.has_rs2(), inst.rs2, 20)
        | op.immediate().map_or(0, |kind| kind.scatter(inst.imm))
}

impl Op {
    /// For a real instruction, its fixed bits and the mask that selects them.
    pub fn pattern(self) -> Option<(u32, u32)> {
        let (Form::Encoded(bits, _) | Form::Encoded64(bits, _)) = self.row().form else { return None };
        let last = Reg::x(31);
        let mask = match self {
            // Their unused fields are reserved for finer fences, and must be ignored.
            Op::Fence | Op::FenceI => 0x707F,
            _ => !operand_bits(Inst { op: self, rd: last, rs1: last, rs2: last, imm: -1 }),
        };
        Some((bits, mask))
    }
}

impl Inst {
    /// Why this instruction does not exist on `target`, if it does not.
    pub fn check(&self, target: Target) -> Result<(), String> {
        let mnemonic = self.op.mnemonic();
        if !self.op.exists_on(target) {
            return Err(format!("`{mnemonic}` exists only on RV64"));
        }
        match self.op.immediate() {
            Some(kind) if !kind.fits(self.imm, target) => {
                let (low, high) = kind.range(target).into_inner();
                let what = if matches!(kind, Imm::B | Imm::J) { "an even distance" } else { "an immediate" };
                Err(format!("`{mnemonic}` takes {what} from {low} to {high}, not {}", self.imm))
            }
            _ => Ok(()),
        }
    }

    /// The bits of a real instruction or an alias.
    pub fn encode(self, target: Target) -> Result<u32, String> {
        self.check(target)?;
        let real = self.unaliased();
        match real.op.row().form {
            Form::Encoded(bits, _) | Form::Encoded64(bits, _) => Ok(bits | operand_bits(real)),
            _ => Err(format!("`{}` must be expanded before it is encoded", self.op.mnemonic())),
        }
    }
}

/// The real instruction that `word` encodes on `target`.
pub fn decode(word: u32, target: Target) -> Option<Inst> {
    static PATTERNS: LazyLock<Vec<(Op, (u32, u32))>> =
        LazyLock::new(|| Op::ALL.iter().filter_map(|&op| Some((op, op.pattern()?))).collect());
    let &(op, _) = PATTERNS.iter().find(|(_, (bits, mask))| word & mask == *bits)?;
    let register = |present: bool, at: u32| if present { Reg::x(word >> at) } else { Reg::ZERO };
    let inst = Inst {
        op,
        rd: register(op.has_rd(), 7),
        rs1: register(op.has_rs1() || op.row().fields.contains(&Field::CsrBits), 15),
        rs2: register(op.has_rs2(), 20),
        imm: op.immediate().map_or(0, |kind| kind.gather(word)),
    };
    inst.check(target).is_ok().then_some(inst)
}
