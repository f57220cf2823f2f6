//! Floating-point registers and instructions: in the simulator, hand-written code, handlers and `validate`.

use std::fmt::Write;

use fastrand::Rng;
use sysi::ir::{Extension, Float, Platform, Target};
use sysi::passes::options::Allocator;
use sysi::riscv::{Class, DYNAMIC, Inst, Op, Reg, boxed};

use super::interesting_float;
use crate::handlers::code_of;
use crate::instructions::random_operands;
use crate::machine::{TARGETS, executable, interesting, qemu, qemu_for, simulate};
use crate::report::on;
use crate::support::{QEMU_SYSTEM32, Run, SOLVER, Scratch, Suite, cases, project, sysi};

pub fn register(suite: &mut Suite) {
    for target in TARGETS.map(|it| it.with_all([Extension::F, Extension::D, Extension::C])) {
        suite.test(
            format!("floats::machine::as_qemu::{target}"),
            &[qemu_for(target, Platform::Linux)],
            move || (0..cases("SIMULATOR_CASES", 4)).for_each(|seed| as_qemu(target, seed)),
        );
    }
    suite.test("floats::machine::pseudos", &[], pseudos);
    suite.test("floats::machine::directives", &[], directives);
    suite.test("floats::machine::changed_code", &[SOLVER], changed_code);
    suite.test("floats::machine::handlers", &[SOLVER, QEMU_SYSTEM32], handlers);
}

/// Runs each instruction in each mode on fresh operands, and prints its result and its flags.
fn as_qemu(target: Target, seed: u64) {
    let (mut random, mut text, mut data) =
        (Rng::with_seed(seed), String::from(".globl main\nmain: la s0, table\n"), String::new());
    let ops = Op::ALL.iter().filter(|op| op.fpu().is_some() && !op.is_pseudo() && op.exists_on(target));
    let insts: Vec<Inst> =
        ops.flat_map(|&op| [op; 60]).map(|op| random_operands(op, target, &mut random)).collect();
    let (load, store) = (Op::load_register(target).mnemonic(), Op::store_register(target).mnemonic());
    for inst in &insts {
        let [rd, rs1] = [inst.rd, inst.rs1].map(|it| if it.is_float() { it } else { Reg::A0 });
        let format =
            if inst.op.mnemonic().ends_with(".s") || inst.op == Op::FmvXW { Float::F32 } else { Float::F64 };
        for (at, source) in [rs1, inst.rs2, inst.rs3].into_iter().enumerate() {
            let is_boxed = source.is_float() && random.u32(..20) > 0;
            let bits = if is_boxed {
                boxed(format, interesting_float(&mut random, format))
            } else {
                interesting(&mut random) as u64
            };
            writeln!(data, ".dword {bits:#x}").unwrap();
            writeln!(text, "{} {source}, {}(s0)", if source.is_float() { "fld" } else { load }, 8 * at)
                .unwrap();
        }
        let keep = if rd.is_float() { "fsd" } else { store };
        writeln!(text, "fsrmi {}; fsflagsi 0; {}", random.u32(..5), Inst { rd, rs1, ..*inst }).unwrap();
        writeln!(text, "{keep} {rd}, 0(s0); frcsr a0; sw a0, 8(s0); addi s0, s0, 24").unwrap();
    }
    text += &format!(
        "li a0, 1; la a1, table; sub a2, s0, a1; li a7, 64; ecall; li a0, 0; tail sysp_exit\n.data\n.balign 8\ntable: {data}"
    );
    let elf = executable(&text, target, Platform::Linux);
    let [ours, theirs] =
        [simulate(&elf, b""), qemu(&elf, target, Platform::Linux, b"")].map(|it| it.expect_status(0).stdout);
    assert_eq!((ours.len(), theirs.len()), (24 * insts.len(), 24 * insts.len()));
    for ((ours, theirs), inst) in ours.chunks(24).zip(theirs.chunks(24)).zip(&insts) {
        assert_eq!(ours, theirs, "seed {seed}: {inst}");
    }
}

fn pseudos() {
    let path = project("tests/floats/pseudos.ir");
    sysi().arg("interp").arg(&path).outcome().expect_status(42);
    for allocator in Allocator::ALL {
        let flags = ["--validate-each", "--stats", "--regs", "3", "--regalloc", allocator.as_str()];
        sysi()
            .arg("run")
            .arg(&path)
            .args(flags)
            .outcome()
            .expect_status(42)
            .expect_stderr("float_pressure_peak");
    }
    let expanded = sysi().arg("--dump-after=expand-pseudos").arg(&path).succeeds().text();
    assert!(
        ["(li.", "(fmv.s ", "(fmv.d ", "(fneg.", "(fabs."].iter().all(|it| !expanded.contains(it)),
        "{expanded}"
    );
    let (scratch, text) = (Scratch::new(), std::fs::read_to_string(path).unwrap());
    for (old, new) in [
        ("(fabs.s %e %a)", "(addi %e %a 1)"),
        ("(fabs.s %e %a)", "(fabs.s a0 %a)"),
        ("rv64imafdc", "rv64imafc"),
    ] {
        sysi()
            .arg("run")
            .arg(scratch.write("wrong.ir", text.replace(old, new)))
            .outcome()
            .expect_status(1)
            .expect_stderr("error[ir]");
    }
}

fn directives() {
    let text = ".globl main\nmain: flw fa0, a, t0; fld fa1, b, t0; fcvt.d.s fa0, fa0; fmul.d fa0, fa0, fa1; fcvt.w.d a0, fa0, rup; ret
        .data; .balign 8; b: .double -1e1; a: .float -4.15, 0";
    simulate(&executable(text, Target::parse("rv32gc").unwrap(), Platform::Linux), b"").expect_status(42);
}

/// No other rounding mode, operator, operand or saved register is accepted.
fn changed_code() {
    let source = "(fn inner ((x f32)) f32 (inline never) (sqrt x))
        (fn f ((x f32) (y f64) (z f64)) i32 (inline never) (saturate i32 (- (fma y z (as f64 (/ x (inner x)))) (abs z))))
        (fn main () i64 (as i64 (f 1.0 (as f64 (get-byte)) 3.0))) (import \"std/io.sysp\")";
    let (scratch, flags, target) =
        (Scratch::new(), ["--target", "rv32imfd", "-O0"], Target::parse("rv32imfd").unwrap());
    let (image, mut tried) =
        (on(source, &[&["build", "-o", "-"], &flags[..]].concat()).expect_status(0).stdout, 0);
    for (at, inst) in code_of(&image, "f").into_iter().filter(|it| it.1.op.float_width().is_some()) {
        let mut changes = vec![Inst::bare(Op::Addi)];
        if inst.op.unwritten_rounding().is_some() {
            changes.extend([DYNAMIC, inst.imm ^ 1].map(|imm| Inst { imm, ..inst }));
        }
        changes.extend(inst.rs1.is_float().then(|| Inst { rs1: Class::Float.register(31), ..inst }));
        let others = [
            (Op::FsubD, Op::FaddD),
            (Op::FmaddD, Op::FnmaddD),
            (Op::FsgnjxD, Op::FsgnjnD),
            (Op::Fsd, Op::Fsw),
            (Op::FcvtWD, Op::FcvtWuD),
        ];
        changes.extend(others.iter().filter(|it| it.0 == inst.op).map(|it| Inst { op: it.1, ..inst }));
        for new in changes {
            let mut bytes = image.clone();
            bytes[at..][..4].copy_from_slice(&new.encode(target).unwrap().to_le_bytes());
            let given = scratch.write("changed", bytes);
            let outcome =
                on(source, &[&["validate", "--binary", given.to_str().unwrap()], &flags[..]].concat());
            assert!(
                outcome.status == Some(1) && outcome.stderr.contains("in `f`"),
                "`{new}` for `{inst}`: {}",
                outcome.stderr
            );
            tried += 1;
        }
    }
    assert!(tried > 30, "{tried}");
}

/// A handler saves the registers and the flags that it changes and no more, and start-up turns the unit on.
fn handlers() {
    let source = "(global level f32 1.0) (global ticks w32 0) (device Clint (high w32 0x4004)) (mmio clint Clint 0x200_0000)
        (interrupt machine-timer (atomic level (set level (/ (+ level 1.0) 0.0))))
        (interrupt machine-software (atomic ticks (set ticks (+ ticks 1))))
        (fn main () i64
          (mmio-write clint.high 0xFFFF_FFFF) (csr-set mie 0x88) (enable-interrupts)
          (let sum f32 0.0)
          (for (i 0 4000) (set sum (+ sum (* (as f32 i) 0.25))))
          (+ (% (as i64 (saturate u32 sum)) 100) (as i64 (& (csr-read fflags) 31))))";
    let run =
        |command: &[&str]| on(source, &[command, &["--target", "rv32imf", "--platform", "virt"]].concat());
    let (scratch, target, image) = (
        Scratch::new(),
        Target::parse("rv32imf").unwrap(),
        run(&["build", "-o", "-"]).expect_status(0).stdout,
    );
    qemu(&image, target, Platform::Virt, b"").expect_status(0);
    run(&["run", "--stats", "--chaos", "1"]).expect_status(0).expect_stderr("interrupts=");
    let is_float = |it: &(usize, Inst)| {
        it.1.op.float_width().is_some() || matches!(it.1.op, Op::Csrrs | Op::Csrrw) && it.1.imm == 1
    };
    assert!(!code_of(&image, "sysi_interrupt_3").iter().any(is_float));
    let mut saves = code_of(&image, "sysi_interrupt_7");
    saves.retain(|it| is_float(it) && (it.1.rs1 == Reg::SP || it.1.op.float_width().is_none()));
    assert!((4..=8).contains(&saves.len()), "{saves:?}");
    for (at, inst) in saves {
        let mut bytes = image.clone();
        bytes[at..][..4].copy_from_slice(&Inst::bare(Op::Addi).encode(target).unwrap().to_le_bytes());
        let refused = run(&["validate", "--binary", scratch.write("changed", bytes).to_str().unwrap()]);
        assert!(
            refused.status == Some(1) && refused.stderr.contains("sysi_interrupt_7"),
            "{inst}: {}",
            refused.stderr
        );
    }
}
