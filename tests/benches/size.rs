//! Flash at `-Os` on `rv32imac`, against C compilers on the C versions in `programs/bench/firmware`.
//!
//! `./x bench size [held-out | NAME...]`. GNU ld links each side with `--gc-sections`. Printing, `memcpy`, `memmove`
//! and `memset` are left out of both.

mod peers;
#[path = "../suites/support.rs"]
mod support;

use std::path::Path;

use object::{Object, ObjectSection, SectionKind};
use support::{Run, Scratch, Tool, project, sysi};

const GCC: Tool = Tool::Program("riscv64-unknown-elf-gcc");
const MACHINE: [&str; 2] = ["-march=rv32imac", "-mabi=ilp32"];

const PRINTING: &str =
    "(export main) (extern print ((ref s (buf u8))) unit) (extern print-int ((n i64)) unit)
    (extern print-hex ((w w64) (digits i32)) unit)";
const LEFT_OUT: &str = ".irp name, print, print_int, print_hex, memcpy, memmove, memset
    .globl \\name; \\name: ; .endr; ret\n";
const LEFT_OUT_BYTES: u64 = 2;

fn main() {
    let programs = peers::programs(&["programs/bench/firmware"]);
    peers::table(&["rv32imac", "bytes", "over gcc -Os", "over clang -Oz"], &programs, |source| {
        let clang = with_c(Tool::Program("clang"), &["-Oz", "--target=riscv32"], source);
        ([with_sysi(source)], vec![[with_c(GCC, &["-Os"], source)], [clang]])
    });
}

/// With every check on.
fn with_sysi(source: &Path) -> f64 {
    let (scratch, text) = (Scratch::new(), std::fs::read_to_string(source).unwrap());
    scratch.write("random.sysp", std::fs::read(project("programs/bench/common/random.sysp")).unwrap());
    let text = text.replace("(import \"std/io.sysp\")", PRINTING).replace("../common/", "");
    let mut build = sysi();
    build
        .args(["build", "-Os", "--target", "rv32imac", "--emit", "obj"])
        .arg(scratch.write("own.sysp", text));
    let built = build.arg("-o").arg(scratch.path("own.o")).succeeds();
    assert!(!built.stderr.contains("warning"), "{}", built.stderr);
    linked(&scratch)
}

fn with_c(compiler: Tool, flags: &[&str], source: &Path) -> f64 {
    let (scratch, mut command) = (Scratch::new(), compiler.command());
    command.args(MACHINE).args(flags).args(["-ffunction-sections", "-fdata-sections", "-c", "-I"]);
    command.arg(project("programs/bench")).arg(source.with_extension("c"));
    command.arg("-o").arg(scratch.path("own.o")).succeeds();
    linked(&scratch)
}

/// The bytes of code, constants and first values that `own.o` needs.
fn linked(scratch: &Scratch) -> f64 {
    let mut link = GCC.command();
    link.args(MACHINE).args(["-nostdlib", "-Wl,--gc-sections,-e,main"]).arg(scratch.path("own.o"));
    link.arg(scratch.write("left-out.s", LEFT_OUT))
        .args(["-lgcc", "-o"])
        .arg(scratch.path("program"))
        .succeeds();
    let bytes = std::fs::read(scratch.path("program")).unwrap();
    let file = object::File::parse(&bytes[..]).unwrap();
    let in_flash =
        file.sections().filter(|it| it.address() != 0 && it.kind() != SectionKind::UninitializedData);
    (in_flash.map(|section| section.size()).sum::<u64>() - LEFT_OUT_BYTES) as f64
}
