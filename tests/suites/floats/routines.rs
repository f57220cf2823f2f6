//! The routines that stand in for F and D, against QEMU's instructions and against libgcc's counts.
//!
//! `FLOAT_CASES=10000000` is the long run. With `--nocapture` the counts are printed.

use sysi::ir::{FloatOp, Platform, Target};
use sysi::link::runtime::{FLOAT_CODE_SIZE, Runtime, float_object, float_text};
use sysi::riscv::Routine;

use crate::machine::{qemu_for, simulate};
use crate::routines::compiled::FLOAT_TARGETS;
use crate::support::{BARE_GCC, QEMU32, QEMU64, Run, Scratch, Suite, cases, project};

pub fn register(suite: &mut Suite) {
    suite.test("floats::routines::as_qemu", &[BARE_GCC, QEMU32, QEMU64], as_qemu);
    for isa in FLOAT_TARGETS {
        suite.test(format!("floats::routines::near_libgcc::{isa}"), &[BARE_GCC], move || near_libgcc(isa));
    }
}

/// A program of `tests/floats`, with every routine of `target`. It is compiled for `host`, with `flags`.
fn linked(
    scratch: &Scratch,
    source: &str,
    target: Target,
    host: Target,
    flags: &[String],
) -> std::path::PathBuf {
    let names: Vec<_> =
        FloatOp::all().filter_map(|op| Routine::for_float(op, target)).map(Routine::symbol).collect();
    assert!(float_object(target, &names).code_size() <= FLOAT_CODE_SIZE);
    let text = Runtime { target: host, main_returns_status: true, ..Runtime::default() }.text()
        + &float_text(target, &names);
    let mut gcc = BARE_GCC.command();
    gcc.args(["-O2", "-ffreestanding", "-nostdlib", "-static", "-mno-relax", "-Wl,--no-relax"]).args(flags);
    gcc.arg(project("tests/floats").join(source)).arg(scratch.write("routines.s", text));
    gcc.arg("-lgcc").arg("-o").arg(scratch.path("program")).succeeds();
    scratch.path("program")
}

/// RV32 has no instruction for the conversions of 64-bit integers, but all targets print one digest for each routine.
fn as_qemu() {
    let printed = FLOAT_TARGETS.map(|isa| {
        let (scratch, target) = (Scratch::new(), Target::parse(isa).unwrap());
        let host = if target.splits_words() { Target::RV32IM } else { Target::RV64IM };
        let abi = host.usual_abi();
        let flags = [
            format!("-march={}gc", &isa[..4]),
            format!("-mabi={abi}"),
            format!("-DCASES={}", cases("FLOAT_CASES", 10_000)),
        ];
        let qemu = qemu_for(target, Platform::Linux);
        qemu.command().arg(linked(&scratch, "against-hardware.c", target, host, &flags)).succeeds().text()
    });
    assert_eq!(printed[0].lines().count(), 40);
    assert!(printed.iter().all(|text| *text == printed[0]), "{printed:#?}");
}

fn near_libgcc(isa: &str) {
    let (scratch, target) = (Scratch::new(), Target::parse(isa).unwrap());
    let (base, abi) = (&isa[..5], target.usual_abi());
    let flags = [
        format!("-march={base}{}", if isa.contains('m') { "mac" } else { "" }),
        format!("-mabi={abi}"),
        "-misa-spec=2.2".into(),
    ];
    let program = std::fs::read(linked(&scratch, "against-libgcc.c", target, target, &flags)).unwrap();
    let ratio = |line: &str| {
        let counts: Vec<_> =
            line.split(' ').skip(1).map(|hex| u64::from_str_radix(hex, 16).unwrap() as f64).collect();
        assert!(counts[0] <= 1.25 * counts[1], "{line}");
        counts[0] / counts[1]
    };
    let ratios: Vec<f64> = simulate(&program, b"").expect_status(0).text().lines().map(ratio).collect();
    assert_eq!(ratios.len(), 32);
    let mean = (ratios.iter().map(|it| it.ln()).sum::<f64>() / 32.0).exp();
    println!("{isa}: geometric mean {mean:.2}, at most {:.2}", ratios.into_iter().fold(0.0, f64::max));
}
