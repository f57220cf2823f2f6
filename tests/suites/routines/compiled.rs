//! The parts of the run-time that are written in sysp are proved, refined and validated like any program.

use sysi::link::runtime::{FLOAT_STACK_USE, STACK_USE};

use crate::support::{Run, SOLVER, Suite, project, sysi};

pub const FLOAT_TARGETS: [&str; 6] = ["rv32ec", "rv32emc", "rv32ic", "rv32imc", "rv64ic", "rv64imc"];

/// Each source with its targets, its level, and the stack that it may take. One that takes none suits both
/// of RV32's conventions.
const PARTS: [(&str, &[&str], &str, u64); 6] = [
    ("divide", &["rv32emc", "rv32imc"], "-Os", STACK_USE),
    ("divide-bits", &["rv32ec", "rv32ic"], "-Os", STACK_USE),
    ("memory", &["rv32ec", "rv64ic"], "-O2", 0),
    ("memory-small", &["rv32ec", "rv64ic"], "-Os", 0),
    ("single", &FLOAT_TARGETS, "-O2", FLOAT_STACK_USE),
    ("double", &FLOAT_TARGETS, "-O2", FLOAT_STACK_USE),
];

pub fn register(suite: &mut Suite) {
    for (name, targets, level, stack) in PARTS {
        for &target in targets {
            suite.test(format!("routines::compiled::{name}.{target}"), &[SOLVER], move || {
                let folder = project("src/output/link/runtime");
                let multiplier =
                    if target.contains('m') { "sysp/with-m.sysp" } else { "sysp/without-m.sysp" };
                let built = sysi()
                    .args(["build", "--emit", "asm", "--deny-assume", "-o", "-", level, "--target", target])
                    .args(["--max-stack", &stack.to_string()])
                    .arg(folder.join(source_of(name)))
                    .arg(folder.join(multiplier))
                    .succeeds();
                assert!(
                    !built.stderr.contains("not proved") && !built.stderr.contains("warning"),
                    "{}",
                    built.stderr
                );
                let text = as_part(name, &built.text());
                let kept = folder.join(format!("compiled/{name}.{target}.s"));
                if std::env::var_os("BLESS").is_some() {
                    std::fs::write(&kept, &text).unwrap();
                }
                assert!(
                    std::fs::read_to_string(&kept).unwrap() == text,
                    "`./x bless` brings {kept:?} up to date"
                );
            });
        }
    }
}

fn source_of(name: &str) -> String {
    format!("sysp/{}.sysp", name.trim_end_matches("-small"))
}

/// The same instructions, with the run-time's names and its way of declaring a function.
fn as_part(name: &str, assembly: &str) -> String {
    // A division that needed a routine would be one that calls itself.
    assert!(!assembly.contains("sysp_function"), "`{name}` needs a routine of the run-time");
    let mut part = format!("# What sysi makes of `{}`. `./x bless` writes it.\n", source_of(name));
    let labels = format!(".Lsysi_{}_", name.replace('-', "_"));
    for line in assembly.replace("runtime_", "sysi_").replace(".Lsysi", &labels).lines() {
        match line.split_whitespace().collect::<Vec<_>>()[..] {
            [] | ["#" | ".option" | ".section" | ".balign" | ".globl" | ".type" | ".attribute", ..] => {}
            [".size", function, ..] => part += &format!("sysp_end {}\n", function.trim_end_matches(',')),
            [label] if label.starts_with("sysi_") => {
                part += &format!("\nsysp_function {}\n", label.trim_end_matches(':'))
            }
            _ => part += &format!("{line}\n"),
        }
    }
    part
}
