//! Between instructions and their bits. Both directions read the same description of the fields.
//!
//! Claim: decoding undoes encoding, since the two share `pieces`. That the bits are the manual's is tested against the
//! GNU assembler.

use std::sync::LazyLock;

use super::{Field, Form, Imm, Inst, Op, Reg, compress, decode_compressed, sign_extend};
use sysi_base::{Target, Xlen};

/// The size in bytes of an instruction that is not compressed.
pub const FULL_SIZE: u64 = 4;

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
            Imm::Rounding => &[(0, 3, 12)],
            Imm::Any | Imm::Float(_) => &[],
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
            Imm::U
            | Imm::Shift
            | Imm::WordShift
            | Imm::Unsigned12
            | Imm::Ordering
            | Imm::Rounding
            | Imm::Float(_)
            | Imm::Any => value.into(),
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
    let register = |present: bool, reg: Reg, at: u32| if present { reg.number() << at } else { 0 };
    register(op.has_rd(), inst.rd, 7)
        | register(op.has_rs1() || op.row().fields.contains(&Field::CsrBits), inst.rs1, 15)
        | register(op.has_rs2(), inst.rs2, 20)
        | register(op.has_rs3(), inst.rs3, 27)
        | op.immediate().map_or(0, |kind| kind.scatter(inst.imm))
}

impl Op {
    /// For a real instruction, its fixed bits and the mask that selects them.
    pub fn pattern(self, xlen: Xlen) -> Option<(u32, u32)> {
        let bits = match (self.row().form, xlen) {
            (Form::Encoded(bits, _), _) | (Form::EncodedEach(bits, ..), Xlen::X32) => bits,
            (Form::Encoded64(bits, _) | Form::EncodedEach(_, bits, _), Xlen::X64) => bits,
            (Form::Encoded64(..), Xlen::X32) | (Form::Alias(..) | Form::Sequence(_), _) => return None,
        };
        // A fence's unused fields are reserved for finer fences, and must be ignored.
        let (is_fence, last) = (matches!(self, Op::Fence | Op::FenceI), Reg::x(31));
        let operands = operand_bits(Inst { op: self, rd: last, rs1: last, rs2: last, rs3: last, imm: -1 });
        Some((bits, if is_fence { 0x707F } else { !operands }))
    }
}

impl Op {
    /// Why `target` has no such instruction with this immediate, if it has none.
    pub fn check(self, imm: i64, target: Target) -> Result<(), String> {
        let mnemonic = self.mnemonic();
        if !self.suits(target.xlen()) {
            return Err(format!("`{mnemonic}` exists only on RV64"));
        }
        if let Some(extension) = self.row().extension.filter(|&extension| !target.has(extension)) {
            return Err(format!(
                "`{mnemonic}` needs the extension `{extension}`, which `{}` lacks",
                target.isa()
            ));
        }
        match self.immediate() {
            Some(kind) if !kind.fits(imm, target) => {
                let (low, high) = kind.range(target).into_inner();
                let what = if matches!(kind, Imm::B | Imm::J) { "an even distance" } else { "an immediate" };
                Err(format!("`{mnemonic}` takes {what} from {low} to {high}, not {imm}"))
            }
            _ => Ok(()),
        }
    }
}

impl Inst {
    /// Why this instruction does not exist on `target`, if it does not.
    pub fn check(&self, target: Target) -> Result<(), String> {
        self.op.check(self.imm, target)?;
        let registers = [self.rd, if self.op.has_rs1() { self.rs1 } else { Reg::ZERO }, self.rs2, self.rs3];
        for (register, class) in registers.into_iter().zip(self.op.classes()) {
            if register.class() != class {
                return Err(format!(
                    "`{}` takes {class} registers in place of `{register}`",
                    self.op.mnemonic()
                ));
            } else if !register.is_float() && register.index() >= target.register_count() {
                return Err(format!("`{}` has no register `{register}`", target.isa()));
            }
        }
        Ok(())
    }

    /// The 32 bits of a real instruction or an alias.
    pub fn encode(self, target: Target) -> Result<u32, String> {
        self.check(target)?;
        let real = self.unaliased();
        match real.op.pattern(target.xlen()) {
            Some((bits, _)) => Ok(bits | operand_bits(real)),
            None => Err(format!("`{}` must be expanded before it is encoded", self.op.mnemonic())),
        }
    }

    /// The size in bytes of its shortest encoding.
    pub fn size(self, target: Target) -> u64 {
        compress(self, target).map_or(FULL_SIZE, |half| length_of(half as u8))
    }
}

/// The size in bytes of the instruction that starts with this byte.
pub fn length_of(first: u8) -> u64 {
    if first & 3 == 3 { FULL_SIZE } else { 2 }
}

/// The real instruction that `bytes` start with, whatever its length.
pub fn decode_first(bytes: &[u8], target: Target) -> Option<Inst> {
    match length_of(*bytes.first()?) {
        FULL_SIZE => decode(u32::from_le_bytes(*bytes.first_chunk()?), target),
        _ => decode_compressed(u16::from_le_bytes(*bytes.first_chunk()?), target),
    }
}

/// The real instruction that `word` encodes on `target`.
pub fn decode(word: u32, target: Target) -> Option<Inst> {
    type Patterns = LazyLock<Vec<(Op, (u32, u32))>>;
    fn patterns(xlen: Xlen) -> Vec<(Op, (u32, u32))> {
        Op::ALL.iter().filter_map(|&op| Some((op, op.pattern(xlen)?))).collect()
    }
    static RV32: Patterns = LazyLock::new(|| patterns(Xlen::X32));
    static RV64: Patterns = LazyLock::new(|| patterns(Xlen::X64));
    let patterns = match target.xlen() {
        Xlen::X32 => &RV32,
        Xlen::X64 => &RV64,
    };
    let &(op, _) = patterns.iter().find(|(_, (bits, mask))| word & mask == *bits)?;
    let classes = op.classes();
    let register = |present: bool, operand: usize, at: u32| {
        if present { classes[operand].register(word >> at) } else { Reg::ZERO }
    };
    let inst = Inst {
        op,
        rd: register(op.has_rd(), 0, 7),
        rs1: register(op.has_rs1() || op.row().fields.contains(&Field::CsrBits), 1, 15),
        rs2: register(op.has_rs2(), 2, 20),
        rs3: register(op.has_rs3(), 3, 27),
        imm: op.immediate().map_or(0, |kind| kind.gather(word)),
    };
    inst.check(target).is_ok().then_some(inst)
}
