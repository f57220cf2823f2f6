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
    let own = ["hazards", "order", "readable"].map(|name| project(format!("tests/c/{name}.sysp")));
    for path in own.clone().into_iter().chain([project("programs/tour.sysp")]) {
        suite.test(format!("c::from_a_module::{}", stem(&path)), &[HOST_CC], move || from_a_module(&path));
    }
    suite.test("c::reads_well", &[], reads_well);
    suite.test("c::endless_loops_stay", &[], endless_loops_stay);
    for path in runnable().into_iter().chain(own) {
        let other = path.clone();
        suite.test(format!("c::host::{}", stem(&path)), &[HOST_CC], move || on_this_host(&other));
        // There is no support library for floats there.
        if stem(&path) != "readable" {
            suite.test(format!("c::simulator::{}", stem(&path)), &[CROSS_GCC], move || {
                on_the_simulator(&path)
            });
        }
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

/// Up to the hosted run-time. `BLESS=1` accepts a change.
fn reads_well() {
    let scratch = Scratch::new();
    for (source, golden) in
        [("tests/c/readable.sysp", "tests/c/readable.c"), ("programs/mixed/packet.sysp", "tests/c/packet.c")]
    {
        let text = std::fs::read_to_string(emit(&project(source), "c", &[], scratch.path("a.c"))).unwrap();
        let text = text.split("\n#if __STDC_HOSTED__").next().unwrap();
        std::env::var_os("BLESS").inspect(|_| std::fs::write(project(golden), text).unwrap());
        let wanted = std::fs::read_to_string(project(golden)).unwrap();
        assert!(text == wanted, "{}", similar::TextDiff::from_lines(wanted.as_str(), text).unified_diff());
    }
}

/// Each loop but the first three may run for ever, which C would let a compiler assume away.
fn endless_loops_stay() {
    let scratch = Scratch::new();
    for (at, form) in [
        "(while (< n 9) (set n (+ n 1)) (when stop (continue)))",
        "(while (> n 0) (decreases n) (set n (/ n 2)))",
        "(while (= (mmio-read port.status) 0))",
        "(while (< n 9))",
        "(while (< n 9) (set n (+ n 0)))",
        "(while (!= w 9) (set w (+ w 2)))",
        "(while (< n 9) (when stop (continue)) (set n (+ n 1)))",
        "(while (< n 9) (set n (+ n 1)) (set n (- n 1)))",
        "(while (< n 9) (when stop (set n (+ n 1))))",
        "(while stop (let k 0) (set k (+ k 1)))",
        "(while (or stop (= (mmio-read port.status) 0)))",
    ]
    .into_iter()
    .enumerate()
    {
        let text =
            format!("(mmio port 0x1000 (status w32 0)) (fn f ((n i64) (w w8) (stop bool)) unit {form})");
        let written = emit(&scratch.write("loop.sysp", text), "c", &[], scratch.path("loop.c"));
        assert_eq!(
            std::fs::read_to_string(written).unwrap().contains(" SYSI_MAY_NOT_END();"),
            at >= 3,
            "{form}"
        );
    }
}

fn from_a_module(source: &Path) {
    let scratch = Scratch::new();
    let module = scratch.write("program.sysi", unproved("lower").arg(source).succeeds().stdout);
    runs_here(&module, input_and_output(source));
}

fn on_this_host(source: &Path) {
    runs_here(source, input_and_output(source));
}

fn runs_here(source: &Path, (input, expected): (Vec<u8>, String)) {
    let scratch = Scratch::new();
    let (text, program) = (emit(source, "c", &[], scratch.path("program.c")), scratch.path("program"));
    HOST_CC.command().args(STRICT).args(SANITIZERS).arg(text).arg("-o").arg(&program).succeeds();
    let outcome = Command::new(program).feed(&input);
    assert_eq!((outcome.text(), outcome.stderr), (expected, String::new()));
}

/// Optimised by GCC, whose warnings then see furthest.
fn on_the_simulator(source: &Path) {
    let (scratch, (input, expected)) = (Scratch::new(), input_and_output(source));
    let (text, program) = (emit(source, "c", &[], scratch.path("program.c")), scratch.path("program"));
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
