//! The C extension. Each 16-bit instruction is short for a real one. Only decoding is spelt out:
//! encoding inverts it.
//!
//! Claim: an instruction is compressed only to bits that decode as one that does the same, since the table of encodings
//! is made by decoding all 65,536.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::{Class, Flow, Inst, Op, Reg, sign_extend};
use sysi_base::{Base, Extension, Target, Xlen};

/// The 16 bits that do what `inst` does, if the target has them.
pub fn compress(inst: Inst, target: Target) -> Option<u16> {
    static RV32: LazyLock<FxHashMap<Inst, u16>> = LazyLock::new(|| encodings(Base::Rv32i));
    static RV64: LazyLock<FxHashMap<Inst, u16>> = LazyLock::new(|| encodings(Base::Rv64i));
    if !target.has(Extension::C) {
        return None;
    }
    let encodings = match target.xlen() {
        Xlen::X32 => &RV32,
        Xlen::X64 => &RV64,
    };
    let inst = inst.unaliased();
    let commutes = matches!(inst.op, Op::Add | Op::Addw | Op::And | Op::Or | Op::Xor | Op::Beq | Op::Bne);
    let swapped = commutes.then_some(Inst { rs1: inst.rs2, rs2: inst.rs1, ..inst });
    let moved = (inst.op == Op::Addi && inst.imm == 0)
        .then(|| Inst::registers(Op::Add, inst.rd, Reg::ZERO, inst.rs1));
    [Some(inst), swapped, moved].into_iter().flatten().find_map(|same| encodings.get(&same).copied())
}

/// Of two encodings of one instruction the lower is kept. Those that do nothing are reserved as hints.
fn encodings(base: Base) -> FxHashMap<Inst, u16> {
    let target = Target::of(base).with(Extension::C).with(Extension::D);
    let is_hint = |inst: Inst| {
        let keeps_value = matches!(inst.op, Op::Addi | Op::Slli | Op::Srli | Op::Srai)
            && inst.imm == 0
            && inst.rd == inst.rs1;
        let is_nop = inst == Inst::bare(Op::Nop).unaliased();
        !is_nop && (keeps_value || inst.op.has_rd() && inst.op.flow() == Flow::Next && inst.rd == Reg::ZERO)
    };
    let decoded = (0..=u16::MAX).rev().filter_map(|half| Some((decode_compressed(half, target)?, half)));
    decoded.filter(|&(inst, _)| !is_hint(inst)).collect()
}

/// The instruction that `half` is short for on `target`.
pub fn decode_compressed(half: u16, target: Target) -> Option<Inst> {
    let word = u32::from(half);
    let rv64 = target.xlen() == Xlen::X64;
    // The bits of an immediate as the manual lists them: `order` gives the place of each, from bit `top` down.
    let gather = |top: u32, order: &[u32]| -> i64 {
        order.iter().zip((0..=top).rev()).map(|(&to, from)| i64::from(word >> from & 1) << to).sum()
    };
    let signed = |value: i64, bits: u32| sign_extend(value as u64, bits);
    let (rd, rs2) = (Reg::x(word >> 7), Reg::x(word >> 2));
    let (high, low) = (Reg::x(8 + (word >> 7 & 7)), Reg::x(8 + (word >> 2 & 7)));
    let count = gather(12, &[5]) | gather(6, &[4, 3, 2, 1, 0]);
    let small = signed(count, 6);
    let word_offset = gather(12, &[5, 4, 3]) | gather(6, &[2, 6]);
    let double_offset = gather(12, &[5, 4, 3]) | gather(6, &[7, 6]);
    let jump = signed(gather(12, &[11, 4, 9, 8, 10, 6, 7, 3, 2, 1, 5]), 12);
    let branch = signed(gather(12, &[8, 4, 3]) | gather(6, &[7, 6, 2, 1, 5]), 9);
    let nonzero = |value: i64| (value != 0).then_some(value);
    let named = rd != Reg::ZERO;
    let float = |register: Reg| Class::Float.register(register.number());
    let [load_word, load_double] =
        [[4, 3, 2, 7, 6], [4, 3, 8, 7, 6]].map(|order| gather(12, &[5]) | gather(6, &order));
    let [store_word, store_double] = [[5, 4, 3, 2, 7, 6], [5, 4, 3, 8, 7, 6]].map(|order| gather(12, &order));

    let inst = match (word & 3, word >> 13) {
        (0, 0) => Inst::immediate(Op::Addi, low, Reg::SP, nonzero(gather(12, &[5, 4, 9, 8, 7, 6, 2, 3]))?),
        (0, 1) => Inst::immediate(Op::Fld, float(low), high, double_offset),
        (0, 3) if !rv64 => Inst::immediate(Op::Flw, float(low), high, word_offset),
        (0, 5) => Inst::sources(Op::Fsd, high, float(low), double_offset),
        (0, 7) if !rv64 => Inst::sources(Op::Fsw, high, float(low), word_offset),
        (0, 2) => Inst::immediate(Op::Lw, low, high, word_offset),
        (0, 3) => Inst::immediate(Op::Ld, low, high, double_offset),
        (0, 6) => Inst::sources(Op::Sw, high, low, word_offset),
        (0, 7) => Inst::sources(Op::Sd, high, low, double_offset),
        (1, 0) => Inst::immediate(Op::Addi, rd, rd, small),
        (1, 1) if !rv64 => Inst::constant(Op::Jal, Reg::RA, jump),
        (1, 1) if named => Inst::immediate(Op::Addiw, rd, rd, small),
        (1, 2) => Inst::immediate(Op::Addi, rd, Reg::ZERO, small),
        (1, 3) if rd == Reg::SP => Inst::immediate(
            Op::Addi,
            rd,
            rd,
            nonzero(signed(gather(12, &[9]) | gather(6, &[4, 6, 8, 7, 5]), 10))?,
        ),
        (1, 3) => Inst::constant(Op::Lui, rd, nonzero(small)? & 0xF_FFFF),
        (1, 4) => match word >> 10 & 3 {
            0 => Inst::immediate(Op::Srli, high, high, count),
            1 => Inst::immediate(Op::Srai, high, high, count),
            2 => Inst::immediate(Op::Andi, high, high, small),
            _ => {
                let ops = [Op::Sub, Op::Xor, Op::Or, Op::And, Op::Subw, Op::Addw];
                Inst::registers(*ops.get((word >> 10 & 4 | word >> 5 & 3) as usize)?, high, high, low)
            }
        },
        (1, 5) => Inst::constant(Op::Jal, Reg::ZERO, jump),
        (1, 6) => Inst::sources(Op::Beq, high, Reg::ZERO, branch),
        (1, 7) => Inst::sources(Op::Bne, high, Reg::ZERO, branch),
        (2, 0) => Inst::immediate(Op::Slli, rd, rd, count),
        (2, 1) => Inst::immediate(Op::Fld, float(rd), Reg::SP, load_double),
        (2, 2) if named => Inst::immediate(Op::Lw, rd, Reg::SP, load_word),
        (2, 3) if !rv64 => Inst::immediate(Op::Flw, float(rd), Reg::SP, load_word),
        (2, 3) if named => Inst::immediate(Op::Ld, rd, Reg::SP, load_double),
        (2, 4) => match (word >> 12 & 1 == 1, rs2 == Reg::ZERO) {
            (false, true) if named => Inst::immediate(Op::Jalr, Reg::ZERO, rd, 0),
            (false, true) => return None,
            (false, false) => Inst::registers(Op::Add, rd, Reg::ZERO, rs2),
            (true, true) if named => Inst::immediate(Op::Jalr, Reg::RA, rd, 0),
            (true, true) => Inst::bare(Op::Ebreak),
            (true, false) => Inst::registers(Op::Add, rd, rd, rs2),
        },
        (2, 5) => Inst::sources(Op::Fsd, Reg::SP, float(rs2), store_double),
        (2, 6) => Inst::sources(Op::Sw, Reg::SP, rs2, store_word),
        (2, 7) if !rv64 => Inst::sources(Op::Fsw, Reg::SP, float(rs2), store_word),
        (2, 7) => Inst::sources(Op::Sd, Reg::SP, rs2, store_double),
        _ => return None,
    };
    (target.has(Extension::C) && inst.check(target).is_ok()).then_some(inst)
}
