//! `--emit c`, `--emit header` and `--depfile`, through real C compilers and Make.

use std::path::{Path, PathBuf};
use std::process::Command;

use sysi::ir::Target;

use crate::machine::{gcc, simulate};
use crate::objects::unproved;
use crate::prove::stem;
use crate::support::{
    CROSS_GCC, HOST_CC, QEMU64, Run, SOLVER, Scratch, Suite, Tool, project, runnable, sysi,
};

const STRICT: [&str; 5] = ["-std=c11", "-Wall", "-Wextra", "-Wpedantic", "-Werror"];
const SANITIZERS: [&str; 2] = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"];
const CXX: Tool = Tool::Program("c++");
const MAKE: Tool = Tool::Program("make");

pub fn register(suite: &mut Suite) {
    for path in runnable().into_iter().chain([project("tests/c/hazards.sysp")]) {
        let other = path.clone();
        suite.test(format!("c::host::{}", stem(&path)), &[HOST_CC], move || on_this_host(&other));
        suite.test(format!("c::simulator::{}", stem(&path)), &[CROSS_GCC], move || on_the_simulator(&path));
    }
    suite.test("c::library", &[HOST_CC, CXX, SOLVER], library);
    suite.test("c::library_is_freestanding", &[CROSS_GCC], library_is_freestanding);
    suite.test("c::header_refuses_another_layout", &[HOST_CC], header_refuses_another_layout);
    suite.test("c::example", &[HOST_CC, CROSS_GCC, QEMU64, MAKE, SOLVER], example);
    suite.test("c::depfile", &[MAKE], depfile);
    suite.test("c::same_from_any_directory", &[], same_from_any_directory);
}

fn emit(source: &Path, kind: &str, flags: &[&str], output: PathBuf) -> PathBuf {
    unproved("build").arg(source).args(["--emit", kind]).args(flags).arg("-o").arg(&output).succeeds();
    output
}

fn input_and_output(source: &Path) -> (Vec<u8>, String) {
    let input = std::fs::read(source.with_extension("in")).unwrap_or_default();
    (input, std::fs::read_to_string(source.with_extension("out")).unwrap())
}

fn on_this_host(source: &Path) {
    let (scratch, (input, expected)) = (Scratch::new(), input_and_output(source));
    let (text, program) = (emit(source, "c", &[], scratch.path("program.c")), scratch.path("program"));
    HOST_CC.command().args(STRICT).args(SANITIZERS).arg(text).arg("-o").arg(&program).succeeds();
    let outcome = Command::new(program).feed(&input);
    assert_eq!((outcome.text(), outcome.stderr), (expected, String::new()));
}

/// Unoptimised by sysi, and optimised by GCC, whose warnings then see furthest.
fn on_the_simulator(source: &Path) {
    let (scratch, (input, expected)) = (Scratch::new(), input_and_output(source));
    let (text, program) = (emit(source, "c", &["-O0"], scratch.path("program.c")), scratch.path("program"));
    let mut compiler = gcc(Target::RV64IM, "im");
    compiler.args(STRICT).args(["-O2", "-ffreestanding"]).args([text, project("tests/c/bare.c")]);
    compiler.arg("-o").arg(&program).succeeds();
    assert_eq!(simulate(&std::fs::read(program).unwrap(), &input).text(), expected);
}

/// The caller is compiled as C and as C++, and checks each answer itself.
fn library() {
    let (scratch, source) = (Scratch::new(), project("tests/c/library.sysp"));
    sysi()
        .arg("build")
        .arg(&source)
        .args(["--emit", "header", "-o"])
        .arg(scratch.path("library.h"))
        .succeeds();
    let header = std::fs::read_to_string(scratch.path("library.h")).unwrap();
    assert!(
        header.contains("(requires (< 0 (len xs)))") && header.contains("const struct Wide *"),
        "{header}"
    );
    let objects =
        [emit(&source, "c", &[], scratch.path("library.c")), project("programs/std/hosted.c")].map(|text| {
            let object = scratch.path(&format!("{}.o", stem(&text)));
            HOST_CC
                .command()
                .args(STRICT)
                .args(SANITIZERS)
                .args(["-O2", "-c"])
                .arg(text)
                .arg("-o")
                .arg(&object)
                .succeeds();
            object
        });
    for (compiler, language) in [(HOST_CC, ["-std=c11", "-xc"]), (CXX, ["-std=c++11", "-xc++"])] {
        let mut command = compiler.command();
        command
            .args(&STRICT[1..])
            .args(SANITIZERS)
            .arg("-I")
            .arg(scratch.path(""))
            .args(&objects)
            .args(language);
        command.arg(project("tests/c/caller.c")).arg("-o").arg(scratch.path("caller")).succeeds();
        Command::new(scratch.path("caller")).succeeds();
    }
}

fn library_is_freestanding() {
    for (target, name) in [(Target::RV64IM, "rv64im"), (Target::RV32IM, "rv32im")] {
        let scratch = Scratch::new();
        let text =
            emit(&project("tests/c/library.sysp"), "c", &["--target", name], scratch.path("library.c"));
        gcc(target, "im")
            .args(STRICT)
            .args(["-Os", "-ffreestanding", "-c"])
            .arg(text)
            .arg("-o")
            .arg(scratch.path("library.o"))
            .succeeds();
        let needs =
            Command::new("riscv64-linux-gnu-nm").arg("-uj").arg(scratch.path("library.o")).succeeds().text();
        // GCC asks these of every freestanding environment, and of its own support library.
        let is_compilers = |name: &&str| name.starts_with("__") || ["memcpy", "memset"].contains(name);
        let needs: Vec<_> = needs.lines().filter(|name| !is_compilers(name)).collect();
        assert_eq!(
            needs,
            ["mirror", "sysp_alloc", "sysp_free", "sysp_irq_restore", "sysp_irq_save", "widen"]
        );
    }
}

fn header_refuses_another_layout() {
    let scratch = Scratch::new();
    let header = emit(&project("tests/c/library.sysp"), "header", &[], scratch.path("library.h"));
    let packed = HOST_CC.command().args(["-fpack-struct", "-fsyntax-only", "-xc"]).arg(header).outcome();
    packed.expect_status(1).expect_stderr("sizeof(struct Padded) == 16");
}

fn example() {
    let (scratch, directory) = (Scratch::new(), project("programs/mixed"));
    for goal in ["host", "riscv"] {
        let mut make = MAKE.command();
        make.args(["-s", goal, concat!("SYSI=", env!("CARGO_BIN_EXE_sysi"), " --no-cache"), "-C"])
            .arg(&directory);
        let outcome = make.arg(format!("BUILD={}", scratch.path("build").display())).succeeds();
        assert_eq!(outcome.text(), std::fs::read_to_string(directory.join("main.out")).unwrap());
    }
}

/// Make reads the rule, and finds the target out of date just when an import is newer.
fn depfile() {
    let scratch = Scratch::new();
    let import = scratch.write("a b/$5 #1:é.sysp", "(const N i64 1)");
    scratch.write("main.sysp", "(import \"std/io.sysp\") (import \"a b/$5 #1:é.sysp\") (fn f () i64 N)");
    scratch.write("Makefile", "out.o: ; false\ninclude out.d\n");
    unproved("build")
        .args("main.sysp --emit obj -o out.o --depfile out.d".split(' '))
        .current_dir(scratch.path(""))
        .succeeds();
    unproved("build")
        .args("main.sysp -o x --depfile x".split(' '))
        .current_dir(scratch.path(""))
        .outcome()
        .expect_status(2);
    let is_current = || MAKE.command().args(["-q", "out.o", "-C"]).arg(scratch.path("")).outcome().status;
    assert_eq!(is_current(), Some(0));
    let later = std::time::SystemTime::now() + std::time::Duration::from_secs(60);
    std::fs::File::options().write(true).open(&import).unwrap().set_modified(later).unwrap();
    assert_eq!(is_current(), Some(1));
    std::fs::remove_file(import).unwrap();
    assert_eq!(is_current(), Some(1));
}

fn same_from_any_directory() {
    for kind in ["c", "header"] {
        let from = |directory: &str, path: &str| {
            unproved("build")
                .args([path, "--emit", kind, "-o", "-"])
                .current_dir(project(directory))
                .succeeds()
                .stdout
        };
        assert_eq!(from("", "programs/mixed/packet.sysp"), from("programs/mixed", "packet.sysp"));
    }
}
