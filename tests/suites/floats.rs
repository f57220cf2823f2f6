//! Floating point: the same bits on every target and by every route, and what the checks refuse.

mod machine;
mod proofs;
mod routines;

use std::path::{Path, PathBuf};
use std::process::Command;

use fastrand::Rng;
use sysi::ir::Float;

use crate::objects::unproved;
use crate::prove::stem;
use crate::report::on;
use crate::support::{HOST_CC, QEMU32, QEMU64, Run, SOLVER, Scratch, Suite, cases, files_in, project, sysi};

const CONFIGURATIONS: [&str; 12] = [
    "--target rv64gc",
    "--target rv32imafc",
    "--target rv32gc",
    "--target rv32ec -Os",
    "--target rv64im",
    "--target rv64imf -O0 --regalloc stack",
    "--target rv32gc --abi ilp32f --regalloc linear --regs 4",
    "--target rv32gc --abi ilp32 -O0 --regalloc greedy",
    "--target rv64gc --abi lp64f -Os --regalloc linear-evict --regs 5",
    "--target rv64gc --abi lp64 --regs 3 --validate-each",
    "--target rv32imfd --platform virt",
    "--target rv64i -O0",
];

pub fn register(suite: &mut Suite) {
    for path in files_in("tests/floats", "sysp") {
        let (name, other) = (stem(&path), path.clone());
        suite.test(format!("floats::everywhere::{name}"), &[SOLVER, QEMU32, QEMU64], move || {
            assert_eq!(sysi().arg("interp").arg(&path).succeeds().text(), expected(&path));
            CONFIGURATIONS.iter().for_each(|flags| runs(&path, flags));
        });
        suite.test(format!("floats::through_c::{name}"), &[HOST_CC], move || through_c(&other));
    }
    for (turn, path) in files_in("programs/bench/floats", "sysp").into_iter().enumerate() {
        suite.test(format!("floats::bench::{}", stem(&path)), &[SOLVER, QEMU32, QEMU64], move || {
            runs(&path, CONFIGURATIONS[turn % 2])
        });
    }
    suite.test("floats::c_refuses_loose_arithmetic", &[HOST_CC], c_refuses_loose_arithmetic);
    suite.test("floats::printing", &[], printing);
    suite.test("floats::own_names", &[], own_names);
    suite.test("floats::mistakes", &[], mistakes);
    machine::register(suite);
    proofs::register(suite);
    routines::register(suite);
}

/// Often a zero, a subnormal, an infinity or a NaN, or near a power of two that integers end at.
pub fn interesting_float(random: &mut Rng, format: Float) -> u64 {
    let (one, bias) = (1u64 << (format.precision() - 1), format.infinity() >> format.precision());
    let exponent = match random.u32(..8) {
        0 => [0, 0, 1, 2 * bias, 2 * bias + 1, 2 * bias + 1][random.usize(..6)],
        1 => random.u64(..=2 * bias),
        2 => bias + [23, 24, 30, 31, 32, 52, 62, 63, 64][random.usize(..9)],
        _ => bias + random.u64(..12) - 4,
    };
    let fraction = [0, 1, u64::MAX, random.u64(..), random.u64(..) << random.u32(..53)][random.usize(..5)];
    random.u64(..) & format.sign() | (exponent * one) | fraction & (one - 1)
}

fn expected(path: &Path) -> String {
    std::fs::read_to_string(path.with_extension("out")).unwrap()
}

/// With every check, on the simulator and under QEMU.
fn runs(path: &Path, flags: &str) {
    let scratch = Scratch::new();
    let program = scratch.path("program");
    let built = sysi().arg("build").arg(path).args(flags.split(' ')).arg("-o").arg(&program).outcome();
    assert!(built.status == Some(0) && !built.stderr.contains("not proved"), "{flags}: {}", built.stderr);
    assert_eq!(sysi().arg("sim").arg(&program).succeeds().text(), expected(path), "{flags}");
    if !flags.contains("virt") && !flags.contains("rv32e") {
        let mut qemu = if flags.contains("rv32") { QEMU32 } else { QEMU64 }.command();
        assert_eq!(qemu.arg(&program).succeeds().text(), expected(path), "{flags}");
    }
}

fn as_c(path: &Path, scratch: &Scratch) -> PathBuf {
    unproved("build").arg(path).args(["--emit", "c", "-o"]).arg(scratch.path("program.c")).succeeds();
    scratch.path("program.c")
}

/// The second set of options lets the compiler fuse operations, if this machine can.
fn through_c(path: &Path) {
    let scratch = Scratch::new();
    let (text, program) = (as_c(path, &scratch), scratch.path("program"));
    for flags in [
        "-std=c11 -Wpedantic -fsanitize=undefined,float-cast-overflow",
        "-O2 -march=native -ffp-contract=fast -fno-math-errno",
    ] {
        HOST_CC
            .command()
            .args(["-Wall", "-Wextra", "-Werror"])
            .args(flags.split(' '))
            .arg(&text)
            .arg("-o")
            .arg(&program)
            .succeeds();
        let ran = Command::new(&program).succeeds();
        assert_eq!((ran.text(), ran.stderr), (expected(path), String::new()), "{flags}");
    }
}

fn c_refuses_loose_arithmetic() {
    let scratch = Scratch::new();
    let text = as_c(&project("tests/floats/pid-controller.sysp"), &scratch);
    for flag in ["-ffast-math", "-Ofast", "-ffinite-math-only"] {
        HOST_CC
            .command()
            .args([flag, "-fsyntax-only"])
            .arg(&text)
            .outcome()
            .expect_status(1)
            .expect_stderr("would change sysp's");
    }
}

/// Rust prints the shortest digits too, in the same form.
fn printing() {
    let (mut random, mut body, mut wanted) = (Rng::with_seed(1), String::new(), String::new());
    for &format in Float::ALL {
        let edges = [1, format.infinity() - 1, format.infinity(), format.canonical_nan(), format.sign()];
        let decimals =
            ["1e-4", "9.9e-5", "1e15", "1e16", "1e23", "0.3", "100"].map(|it| format.nearest(it).unwrap());
        let any = (0..cases("PRINTED_FLOATS", 400)).map(|_| interesting_float(&mut random, format));
        let all: Vec<u64> = edges.into_iter().chain(decimals).chain(any).collect();
        let (words, count, word) =
            (all.iter().map(|bits| format!(" {bits:#x}")).collect::<String>(), all.len(), format.word());
        body += &format!(
            "(let all-{format} (new (array {word} {count}){words}))
             (for (i 0 {count}) (print-{format} (from-bits {format} (get all-{format} i))) (put-byte 10))"
        );
        wanted.extend(all.into_iter().map(|bits| match format {
            Float::F32 => format!("{:?}\n", f32::from_bits(bits as u32)),
            Float::F64 => format!("{:?}\n", f64::from_bits(bits)),
        }));
    }
    let ran = on(
        &format!("(import \"std/io.sysp\") (fn main () unit {body})"),
        &["run", "--no-verify", "--no-validate"],
    );
    let printed = ran.expect_status(0).text();
    assert_eq!(printed.lines().count(), wanted.lines().count());
    printed.lines().zip(wanted.lines()).for_each(|(found, wanted)| assert_eq!(found, wanted));
}

/// A program from before floats may have used any of their names.
fn own_names() {
    let source = r#"(import "std/io.sysp") (struct f64 (n i64)) (fn sqrt ((x f64)) i64 x.n) (fn print-f64 ((x i64)) unit (print-int x))
        (fn scale-up () unit) (fn main () unit (scale-up) (print-f64 (sqrt (new f64 7))) (print-f32 0.5))"#;
    assert_eq!(on(source, &["interp"]).expect_status(0).text(), "70.5");
    assert_eq!(
        on(r#"(import "std/io.sysp" as io) (fn main () unit (io:print-f64 1e100))"#, &["interp"])
            .expect_status(0)
            .text(),
        "1e100"
    );
}

fn mistakes() {
    let cases = [
        ("(fn f ((x f32)) f32 (+ x 1))", "error[type]"),
        ("(fn f ((x f32) (y f64)) f64 (+ x y))", "error[type]"),
        ("(fn f ((x f32)) f32 (% x x))", "error[type]"),
        ("(fn f ((x f32)) w32 (wrap w32 x))", "error[type]"),
        ("(fn f ((x i32)) i32 (sqrt x))", "takes an `f32` or an `f64`"),
        ("(fn f ((x f32)) bool (same-bits x x))", "is for specifications"),
        ("(fn f () f32 1e39)", "does not fit `f32`"),
        ("(fn f () f64 1.5.2)", "error[syntax]"),
    ];
    for (source, message) in cases {
        on(source, &["check"]).expect_status(1).expect_stderr(message);
    }
    let flags = ["build", "--target", "rv64im", "--abi", "lp64d", "--emit", "obj", "-o", "-"];
    on("(fn f ((x f64)) f64 x)", &flags).expect_status(2).expect_stderr("passes a float in a register");
}
