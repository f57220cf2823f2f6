//! Instructions executed and cycles, against C compilers on the C versions in `programs/bench`.
//!
//! `./x bench code [rv32im] [held-out | NAME...]`. Both sides run on sysi's simulator, which is the counter.
//! A target with F gets the programs of `programs/bench/floats`.

mod peers;
#[path = "../suites/support.rs"]
mod support;

use std::path::Path;
use std::process::Command;

use support::{CROSS_GCC, Run, Scratch, Tool, project, sysi};
use sysi::ir::Target;

const CLANG: Tool = Tool::Program("clang");

fn main() {
    let target = peers::words().into_iter().find(|word| word.starts_with("rv")).unwrap_or("rv64im".into());
    assert!(CROSS_GCC.is_installed(), "`./x setup` installs the cross compiler");
    let compilers: Vec<_> = [CROSS_GCC, CLANG].into_iter().filter(|tool| tool.is_installed()).collect();
    let titles = [&target, "instructions", "over gcc -O2", "in cycles", "over clang -O2", "in cycles"];
    let programs = match Target::parse(&target).unwrap().floats() {
        Some(_) => peers::programs(&["programs/bench/floats"]),
        None => peers::programs(&["programs/bench", "programs/bench/firmware"]),
    };
    peers::table(&titles[..2 + 2 * compilers.len()], &programs, |source| {
        (with_sysi(source, &target), compilers.iter().map(|&it| with_c(it, source, &target)).collect())
    });
}

/// With every check on.
fn with_sysi(source: &Path, target: &str) -> [f64; 2] {
    let scratch = Scratch::new();
    let program = scratch.path("program");
    let built = sysi().args(["build", "--target", target]).arg(source).arg("-o").arg(&program).succeeds();
    assert!(!built.stderr.contains("warning"), "{}", built.stderr);
    count(&program, source)
}

fn with_c(compiler: Tool, source: &Path, target: &str) -> [f64; 2] {
    let scratch = Scratch::new();
    let [own, runtime, program] = ["own.o", "runtime.o", "program"].map(|name| scratch.path(name));
    let flags = |tool: Tool| -> Command {
        let (mut command, abi) = (tool.command(), Target::parse(target).unwrap().usual_abi());
        command.args(["-ffp-contract=off", "-fno-math-errno"]);
        command.args(["-O2", "-fno-pie", &format!("-march={target}"), &format!("-mabi={abi}")]);
        command.args((tool == CLANG).then(|| format!("--target=riscv{}", &target[2..4])));
        command.arg("-I").arg(project("programs/bench"));
        command
    };
    flags(compiler).arg("-c").arg(source.with_extension("c")).arg("-o").arg(&own).succeeds();
    flags(CROSS_GCC)
        .args(["-ffreestanding", "-c"])
        .arg(project("programs/bench/bench.c"))
        .arg("-o")
        .arg(&runtime)
        .succeeds();
    let link = ["-no-pie", "-nostdlib", "-static", "-Wl,-z,separate-code", "-o"];
    flags(CROSS_GCC).args([&own, &runtime]).args(link).arg(&program).succeeds();
    count(&program, source)
}

fn count(program: &Path, source: &Path) -> [f64; 2] {
    let outcome = sysi().args(["sim", "--stats", "--cycles"]).arg(program).succeeds();
    assert_eq!(outcome.stdout, std::fs::read(source.with_extension("out")).unwrap(), "{}", program.display());
    ["instructions", "cycles"].map(|name| figure(&outcome.stderr, name))
}

fn figure(stats: &str, name: &str) -> f64 {
    stats.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix('=')?.parse().ok()).expect(name)
}
