//! The instruction table, against the GNU assembler and against itself.

use object::{Object as _, ObjectSection};
use sysi::ir::{Extension, Target, Xlen};
use sysi::riscv::{
    Action, Field, Flow, Form, Imm, Inst, Op, Reg, Source, compress, decode, decode_compressed,
    load_immediate,
};

use crate::machine::{TARGETS, assemble, gnu_assemble, interesting};
use crate::support::{CROSS_GCC, Suite};

pub fn register(suite: &mut Suite) {
    suite.test("instructions::rows_are_consistent", &[], || {
        [Xlen::X32, Xlen::X64].into_iter().for_each(rows_are_consistent)
    });
    for target in TARGETS {
        suite.test(format!("instructions::every_row_as_gnu::{target}"), &[CROSS_GCC], move || {
            every_row_as_gnu(target.with_all([Extension::A, Extension::F, Extension::D]), "imafd");
            let bits = [Extension::Zba, Extension::Zbb, Extension::Zbs];
            every_row_as_gnu(target.with_all(bits), "im_zba_zbb_zbs")
        });
        suite.test(format!("instructions::decoder_is_inverse::{target}"), &[], move || {
            decoder_is_inverse(target.with_all(Extension::ALL.iter().copied()))
        });
        suite.test(format!("instructions::compressed_as_gnu::{target}"), &[CROSS_GCC], move || {
            compressed_as_gnu(target.with_all([Extension::C, Extension::F, Extension::D]))
        });
        suite
            .test(format!("instructions::li::{target}"), &[CROSS_GCC], move || li_is_right_and_short(target));
        suite.test(format!("instructions::min_max::{target}"), &[], move || {
            min_and_max_under_aliasing(target)
        });
    }
}

fn rows_are_consistent(xlen: Xlen) {
    let real: Vec<_> = Op::ALL.iter().filter_map(|&op| Some((op, op.pattern(xlen)?))).collect();
    for (index, &(op, (bits, mask))) in real.iter().enumerate() {
        assert_eq!(bits & !mask, 0, "{op:?} has fixed bits in an operand");
        for &(other, (other_bits, other_mask)) in &real[..index] {
            assert_ne!((bits ^ other_bits) & mask & other_mask, 0, "{op:?} and {other:?} overlap");
        }
    }
    for &op in Op::ALL {
        let alike = Op::named(op.mnemonic())
            .iter()
            .filter(|other| other.row().fields == op.row().fields && other.is_pseudo() == op.is_pseudo());
        assert_eq!(alike.count(), 1, "{op:?} is written like another row");
        let has_label = op.row().fields.iter().any(|field| matches!(field, Field::Label(_)));
        assert!(has_label || !matches!(op.flow(), Flow::Branch | Flow::Jump), "{op:?} has nowhere to go");
        assert!(op.has_rd() || !op.is_pure() || op == Op::Nop, "{op:?} computes nothing");
        assert_eq!(
            op.has_rs2(),
            op.row().fields.iter().any(|it| matches!(it, Field::Rs2 | Field::Fs2)),
            "{op:?}"
        );
        if let Form::Alias(base, sources, fixed) = op.row().form {
            assert!(!base.is_pseudo(), "{op:?} stands for another pseudo-instruction");
            assert_eq!(sources.contains(&Source::Rd), op.has_rd(), "{op:?}");
            assert_eq!(sources.contains(&Source::Rs2), op.has_rs2(), "{op:?}");
            assert_eq!(op.immediate(), base.immediate().filter(|_| fixed.is_none()), "{op:?}");
        }
    }
}

pub fn random_operands(op: Op, target: Target, random: &mut fastrand::Rng) -> Inst {
    let mut reg = |at: usize, present: bool| {
        if present { op.classes()[at].register(random.u32(..)) } else { Reg::ZERO }
    };
    let has_rs1 = op.has_rs1() || op.row().fields.contains(&Field::CsrBits);
    let mut inst = Inst::registers(op, reg(0, op.has_rd()), reg(1, has_rs1), reg(2, op.has_rs2()));
    inst.rs3 = reg(3, op.has_rs3());
    if let Some(kind) = op.immediate() {
        let range = kind.range(target);
        inst.imm =
            [*range.start(), *range.end(), random.i64(range.clone()), random.i64(range)][random.usize(..4)];
        inst.imm &= if matches!(kind, Imm::B | Imm::J) { !1 } else { !0 };
    }
    // GNU takes no rounding mode for a conversion that is always exact.
    if let Some(unwritten) = op.unwritten_rounding() {
        inst.imm = if unwritten == 0 { 0 } else { [0, 1, 2, 3, 4, 7][random.usize(..6)] };
    }
    if op == Op::Fence {
        inst.imm = random.i64(1..16) << 4 | random.i64(1..16);
    }
    inst
}

fn text_section(file: &[u8], name: &str) -> Vec<u8> {
    object::File::parse(file).unwrap().section_by_name(name).unwrap().data().unwrap().to_vec()
}

/// `li`, `min` and `max` have tests of their own, and those that take a symbol are linked in `assembler`.
fn every_row_as_gnu(target: Target, extensions: &str) {
    let mut random = fastrand::Rng::with_seed(1);
    let is_ours = |op: Op| {
        matches!(op.immediate(), Some(Imm::Any | Imm::Float(_)))
            || matches!(op.row().form, Form::Sequence(Action::Compute(_)))
    };
    let rows = Op::ALL.iter().copied().filter(|&op| op.exists_on(target) && !is_ours(op));
    let insts: Vec<_> =
        rows.flat_map(|op| [op; 24]).map(|op| random_operands(op, target, &mut random)).collect();
    let text: String = insts.iter().map(|inst| format!("{inst}\n")).collect();
    let theirs = text_section(&gnu_assemble(&text, target, extensions), ".text");
    let mut words = theirs.chunks(4).map(|word| u32::from_le_bytes(word.try_into().unwrap()));
    for inst in &insts {
        for real in inst.expand(target, None).unwrap() {
            let word = words.next().unwrap();
            assert_eq!(real.encode(target), Ok(word), "{inst}");
            assert_eq!(decode(word, target), Some(real), "{inst}");
            assert_eq!(real.aliased().expand(target, None).unwrap()[..], [real]);
        }
    }
    assert_eq!(words.next(), None);
    assert!(assemble(&text, target).unwrap().sections[0].bytes == theirs);
}

fn decoder_is_inverse(target: Target) {
    let mut random = fastrand::Rng::with_seed(2);
    let words = (0..200_000).map(|_| random.u32(..) | 3);
    let decoded: Vec<_> = words.filter_map(|word| Some((word, decode(word, target)?))).collect();
    assert!(decoded.len() > 20_000);
    for (word, inst) in decoded.into_iter().filter(|(_, inst)| !matches!(inst.op, Op::Fence | Op::FenceI)) {
        assert_eq!(inst.encode(target), Ok(word), "{inst}");
    }
}

/// Each instruction that GNU shortens must decode to what it was, and GNU must know every other one we decode.
fn compressed_as_gnu(target: Target) {
    let all: Vec<_> =
        (0..=u16::MAX).filter_map(|half| Some((half, decode_compressed(half, target)?))).collect();
    let text: String = all.iter().map(|(_, inst)| format!("{}\n", inst.aliased())).collect();
    let theirs = text_section(&gnu_assemble(&text.replace("jal ", "c.jal "), target, "imafdc"), ".text");
    let (mut at, mut same) = (0, 0);
    for &(half, inst) in &all {
        let word = u16::from_le_bytes([theirs[at], theirs[at + 1]]);
        at += if word & 3 == 3 { 4 } else { 2 };
        // What GNU compresses we do, and to something that does the same.
        let ours = compress(inst, target).map(|ours| decode_compressed(ours, target).unwrap());
        assert!(ours.is_some() || word != half || inst.rd == Reg::ZERO, "{inst}");
        assert!(ours.is_none_or(|ours| ours == inst || inst.imm == 0 && ours.op == Op::Add), "{inst}");
        same += usize::from(word == half);
        let is_move = inst.op == Op::Addi && inst.imm == 0 || inst.op == Op::Add && inst.rs1 == Reg::ZERO;
        assert!(
            word & 3 == 3 || is_move || decode_compressed(word, target) == Some(inst),
            "{half:#x}: {inst}"
        );
    }
    // The rest are hints, such as those that write `zero`, and second spellings.
    assert!(same * 100 > all.len() * 95, "{same} of {}", all.len());
}

/// Runs arithmetic and forward branches.
fn evaluate(code: &[Inst], registers: &mut [u64; 32], target: Target) {
    let mut at = 0;
    while let Some(inst) = code.get(at) {
        let a = registers[inst.rs1.index()];
        let b = if inst.op.has_rs2() { registers[inst.rs2.index()] } else { inst.imm as u64 };
        inst.encode(target).unwrap();
        registers[inst.rd.index()] = match inst.op.action() {
            Action::Compute(alu) => alu.apply(a, b, target.register_bytes() * 8),
            Action::ComputeWord(alu) => alu.apply(a, b, 32),
            Action::Upper => (b << 12) as i32 as u64,
            Action::Branch(condition) => {
                at += if condition.holds(a, b) { inst.imm as usize / 4 - 1 } else { 0 };
                0
            }
            other => panic!("{other:?}"),
        };
        registers[0] = 0;
        at += 1;
    }
}

fn boundaries(target: Target) -> Vec<i64> {
    let mut random = fastrand::Rng::with_seed(3);
    let powers = (0..64).flat_map(|bit| [1i64 << bit, (1i64 << bit).wrapping_neg()]);
    let mut values: Vec<_> = powers
        .flat_map(|power| [-2049, -2048, -1, 0, 1, 2047, 2048].map(|near| power.wrapping_add(near)))
        .collect();
    values.extend((0..2000).map(|_| interesting(&mut random)));
    values
        .into_iter()
        .map(|value| if target == Target::RV32IM { (value as i32).into() } else { value })
        .collect()
}

fn li_is_right_and_short(target: Target) {
    let values = boundaries(target);
    let text: String = values.iter().map(|value| format!("li a0, {value}\nebreak\n")).collect();
    let theirs = text_section(&gnu_assemble(&text, target, "im"), ".text");
    let words: Vec<_> = theirs.chunks(4).collect();
    for (&value, gnu) in values.iter().zip(words.split(|word| *word == [0x73, 0, 0x10, 0])) {
        let (code, mut registers) = (load_immediate(Reg::A0, value, target), [0; 32]);
        evaluate(&code, &mut registers, target);
        assert_eq!(registers[Reg::A0.index()], value as u64);
        assert!(code.len() <= gnu.len(), "{value:#x} takes {}, and GNU {}", code.len(), gnu.len());
    }
}

fn min_and_max_under_aliasing(target: Target) {
    let regs = [Reg::ZERO, Reg::A0, Reg::A1, Reg::A7];
    let values = [0, 1, -1, 2047, 2048, -2049, i32::MAX.into(), i32::MIN.into()];
    for &op in
        ["min", "max", "minu", "maxu"].iter().flat_map(|name| Op::named(name)).filter(|op| op.is_pseudo())
    {
        let Action::Compute(alu) = op.action() else { panic!() };
        for case in 0..3 * 4 * 4 * 8 * 8 {
            let (rd, rs1, rs2) = (regs[1 + case % 3], regs[case / 3 % 4], regs[case / 12 % 4]);
            let (first, second): (i64, i64) = (values[case / 48 % 8], values[case / 384]);
            let mut registers = [0; 32];
            (registers[10], registers[11], registers[17]) = (first as u64, second as u64, !first as u64);
            let inst = if op.has_rs2() {
                Inst::registers(op, rd, rs1, rs2)
            } else {
                Inst::immediate(op, rd, rs1, second)
            };
            let mut expected = registers;
            let b = if op.has_rs2() { registers[rs2.index()] } else { second as u64 };
            expected[rd.index()] = alu.apply(registers[rs1.index()], b, 64);
            let code = inst.expand(target, None).unwrap_or_else(|_| {
                assert!(rd == rs1 && !op.has_rs2(), "{inst} needs no scratch register");
                expected[Reg::T0.index()] = second as u64;
                inst.expand(target, Some(Reg::T0)).unwrap()
            });
            evaluate(&code, &mut registers, target);
            assert_eq!(registers, expected, "{inst}");
        }
    }
}
