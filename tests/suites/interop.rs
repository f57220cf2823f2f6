//! What a build must do among other tools and processes: linkers that relax, C callers and headers,
//! and files that are full or not ready.

use std::io::{Read, Write};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::process::{Command, Stdio};

use object::{Object, ObjectSection, elf};
use sysi::ir::{Platform, Target};

use crate::machine::{TARGETS, gcc, qemu_file, qemu_for};
use crate::objects::unproved;
use crate::report::on;
use crate::support::{CROSS_GCC, HOST_CC, QEMU32, QEMU64, Run, SOLVER, Scratch, Suite, Tool, sysi};

const LLD: Tool = Tool::Program("ld.lld");
const HOST_CXX: Tool = Tool::Program("c++");

pub fn register(suite: &mut Suite) {
    for target in TARGETS {
        let needs = [SOLVER, CROSS_GCC, LLD, qemu_for(target, Platform::Linux)];
        suite.test(format!("interop::relaxed::{target}"), &needs, move || relaxed_code_runs(target));
        suite.test(format!("interop::narrow_arguments::{target}"), &[SOLVER], move || {
            narrow_arguments(target)
        });
    }
    suite.test("interop::relaxation_is_validated", &[SOLVER], relaxation_is_validated);
    suite.test("interop::float_abis", &[], float_abis);
    suite.test("interop::streams", &[HOST_CC, QEMU32, QEMU64], streams);
    suite.test("interop::headers", &[HOST_CC, HOST_CXX], headers_among_macros);
    suite.test("interop::noinit", &[], noinit);
    suite.test("interop::stack_size", &[], stack_size);
    suite.test("interop::address_space", &[], small_address_space);
}

/// Calls and addresses lie between branches and their targets, and around a jump table.
const BRANCHY: &str = r#"
(const STEPS (array u8 4) (new (array u8 4) 3 1 4 1))
(extern step ((x w32)) w32)
(fn walk ((n w32)) w32
  (let total w32 0)
  (for (i 0 12)
    (let k (% (+ n (wrap w32 i)) 7))
    (set total
      (cond ((= k 0) (step total)) ((= k 1) (+ total 2)) ((= k 2) (step (+ total 3))) ((= k 3) (^ total 9))
            ((= k 4) (+ total (as w32 (get STEPS (% i 4))))) ((= k 5) (step (step total))) (else (+ total 1)))))
  (& total 127))
"#;
const START: &str = ".globl _start, step\n_start:\n.option push\n.option norelax\nlla gp, __global_pointer$\n\
    .option pop\nli a0, 2\ncall walk\nli a7, 93\necall\nstep: addi a0, a0, 5\nret\n";

fn relaxed_code_runs(target: Target) {
    let scratch = Scratch::new();
    let (source, start) = (scratch.write("walk.sysp", BRANCHY), scratch.write("start.s", START));
    let flags = ["--target", &target.to_string()];
    let expected = sysi().arg("run").args([&source, &start]).args(flags).outcome().status.unwrap();
    assert!(expected > 3);
    let object = scratch.path("walk.o");
    sysi().arg("build").arg(&source).args(flags).args(["-g", "--emit", "obj", "-o"]).arg(&object).succeeds();
    gcc(target, "im").arg("-c").arg(&start).arg("-o").arg(scratch.path("start.o")).succeeds();
    let mut lld = LLD.command();
    lld.arg("--defsym=__global_pointer$=0");
    for mut linker in [gcc(target, "im"), lld] {
        linker.args([&scratch.path("start.o"), &object]).arg("-o").arg(scratch.path("program")).succeeds();
        qemu_file(&scratch.path("program"), target, Platform::Linux, b"").expect_status(expected);
    }
}

/// Taking away the relocation of any branch leaves a distance that relaxing would make wrong.
fn relaxation_is_validated() {
    let scratch = Scratch::new();
    let source = scratch.write("walk.sysp", BRANCHY);
    let bytes = sysi().arg("build").arg(&source).args(["--emit", "obj", "-o", "-"]).succeeds().stdout;
    let file = object::File::parse(&*bytes).unwrap();
    let table = file.section_by_name(".rela.text.walk").unwrap();
    let (start, size) = table.file_range().map(|(start, size)| (start as usize, size as usize)).unwrap();
    let kinds = [elf::R_RISCV_BRANCH, elf::R_RISCV_JAL].map(|kind| kind.0 as u8);
    for kind in kinds {
        let entry = (start..start + size).step_by(24).find(|entry| bytes[entry + 8] == kind).unwrap();
        // The last entry takes its place, and the table is made shorter.
        let mut changed = bytes.clone();
        changed[entry..start + size].rotate_left(24);
        let header =
            u64::from_le_bytes(bytes[0x28..0x30].try_into().unwrap()) as usize + 64 * table.index().0;
        changed[header + 32..header + 40].copy_from_slice(&(size as u64 - 24).to_le_bytes());
        let given = scratch.write("changed.o", changed);
        let outcome = sysi().arg("validate").arg(&source).arg("--binary").arg(given).outcome();
        outcome.expect_status(1).expect_stderr("no valid instruction");
    }
}

/// The caller leaves rubbish in each stack slot, above the argument's own bytes.
fn narrow_arguments(target: Target) {
    let source = "(extern caller () i64)
        (fn sum ((a i32) (b i32) (c i32) (d i32) (e i32) (f i32) (g i32) (h i32)
                 (p i8) (q u8) (r i16) (s w16) (t bool) (u i32) (v u32)) i64
          (if (and (= p -3) (= q 200) (= r -300) (= s 60000) (not t) (= u -7) (= v 4000000000)) 42 1))
        (fn main () i64 (caller))";
    let word = target.register_bytes() as usize;
    let (load, store) = if word == 8 { ("ld", "sd") } else { ("lw", "sw") };
    let mut caller =
        format!(".globl caller; caller: addi sp, sp, -64; {store} ra, 56(sp); li t1, 0x5A5A5A5A\n");
    let arguments = [
        ("sb", -3),
        ("sb", 200),
        ("sh", -300),
        ("sh", 60000),
        ("sb", 0),
        ("sw", -7),
        ("sw", 4_000_000_000i64),
    ];
    for (at, (narrow, value)) in (0..).step_by(word).zip(arguments) {
        caller += &format!("sw t1, {at}(sp); sw t1, {at} + 4(sp); li t0, {value}; {narrow} t0, {at}(sp)\n");
    }
    caller += &format!("call sum; {load} ra, 56(sp); addi sp, sp, 64; ret");
    let scratch = Scratch::new();
    let files = [scratch.write("sum.sysp", source), scratch.write("caller.s", caller)];
    for level in ["-O0", "-O2"] {
        sysi()
            .arg("run")
            .args(&files)
            .args([level, "--target", &target.to_string()])
            .outcome()
            .expect_status(42);
    }
}

fn float_abis() {
    for (target, abi, flags) in
        [("rv64im", "lp64f", 2), ("rv64im", "lp64d", 4), ("rv32im", "ilp32f", 2), ("rv32im", "ilp32d", 4)]
    {
        let command = ["build", "--target", target, "--abi", abi, "--emit", "obj", "-o", "-"];
        let bytes = on("(fn f () unit)", &command).expect_status(0).stdout;
        assert_eq!(bytes[if target == "rv64im" { 0x30 } else { 0x24 }], flags, "{abi}");
    }
    on("(fn f () unit)", &["build", "--abi", "ilp32d", "-o", "-"])
        .expect_status(2)
        .expect_stderr("does not suit");
}

const ECHO: &str = r#"(import "std/io.sysp")
(fn main () unit
  (while true
    (let byte (get-byte))
    (when (< byte 0) (break))
    (for (i 0 2000) (put-byte (as u8 byte)))))"#;

/// Every way to run a program waits for files that are not ready, and fails when its output is lost.
fn streams() {
    let scratch = Scratch::new();
    let source = scratch.write("echo.sysp", ECHO);
    let build = |flags: &[&str], name| {
        unproved("build").arg(&source).args(flags).arg("-o").arg(scratch.path(name)).succeeds()
    };
    build(&[], "wide");
    build(&["--target", "rv32im"], "narrow");
    build(&["--emit", "c"], "echo.c");
    HOST_CC.command().arg(scratch.path("echo.c")).arg("-o").arg(scratch.path("hosted")).succeeds();
    let with = |mut command: Command, arguments: &[&str]| {
        command.current_dir(scratch.path("")).args(arguments);
        command
    };
    let ways = || {
        [
            with(QEMU64.command(), &["wide"]),
            with(QEMU32.command(), &["narrow"]),
            Command::new(scratch.path("hosted")),
            with(sysi(), &["sim", "wide"]),
        ]
    };
    let input: Vec<u8> = (0..=255).collect();
    for mut way in ways() {
        let ((mut feed, stdin), (mut drain, stdout)) =
            (UnixStream::pair().unwrap(), UnixStream::pair().unwrap());
        [&stdin, &stdout].iter().for_each(|end| end.set_nonblocking(true).unwrap());
        let mut child = way.stdin(OwnedFd::from(stdin)).stdout(OwnedFd::from(stdout)).spawn().unwrap();
        drop(way);
        // The pauses let the program find no input, and then no room for its output.
        let pause = || std::thread::sleep(std::time::Duration::from_millis(150));
        pause();
        feed.write_all(&input).unwrap();
        drop(feed);
        pause();
        let mut output = Vec::new();
        drain.read_to_end(&mut output).unwrap();
        assert!(child.wait().unwrap().success());
        assert!(
            output == input.iter().flat_map(|&byte| [byte; 2000]).collect::<Vec<_>>(),
            "{} bytes",
            output.len()
        );
    }
    for (mut way, input) in ways().into_iter().zip(["a", "abcdef", "a", "a"]) {
        let full = std::fs::File::create("/dev/full").unwrap();
        let input = std::fs::File::open(scratch.write("input", input)).unwrap();
        let ended = way.stdin(input).stdout(full).stderr(Stdio::piped()).output().unwrap();
        assert!(matches!(ended.status.code(), Some(1 | 2)), "{way:?}");
        assert!(String::from_utf8_lossy(&ended.stderr).contains("cannot write"), "{way:?}");
    }
}

fn headers_among_macros() {
    let scratch = Scratch::new();
    let source =
        "(const size i64 4) (const EOF i32 7) (const LIMIT i64 9) (const most-rows i64 3) (const index i64 2)
        (struct Reply (errno i32) (stdin i32) (EINVAL u8))
        (fn getc ((BUFSIZ i32)) i32 BUFSIZ)
        (fn code ((ref reply Reply)) i32 reply.errno)";
    for emit in [("header", "names.h"), ("c", "names.c")] {
        scratch.write(emit.1, on(source, &["build", "--emit", emit.0, "-o", "-"]).expect_status(0).stdout);
    }
    let library = "#include <assert.h>\n#include <errno.h>\n#include <stdio.h>\n#include <string.h>\n";
    let uses = "#if LIMIT != 9 || most_rows != 3\n#error\n#endif\nstatic char row[size + index];\nstruct Own { int size; };\n";
    let after = format!(
        "{library}#undef getc\n#define getc(file) fgetc(file)\n#include \"names.h\"\n{uses}int main(void) {{ Reply reply = {{5, 0, 0}}; errno = 0; assert(EOF == -1);
        return row[0] + code(&reply) + getc_(reply.errno_) + EOF_; }}"
    );
    let alone = format!(
        "#include \"names.h\"\n{uses}int main(void) {{ Reply reply = {{5, 0, 0}}; return row[0] + code(&reply) + getc(reply.errno) + EOF; }}"
    );
    for text in [after, alone] {
        scratch.write("main.c", text);
        let mut cc = HOST_CC.command();
        cc.current_dir(scratch.path(""))
            .args(["-Wall", "-Werror", "main.c", "names.c", "-o", "program"])
            .succeeds();
        Command::new(scratch.path("program")).outcome().expect_status(17);
    }
    scratch.write("main.cpp", "#include <vector>\n#include <cerrno>\n#include \"names.h\"\nint f() { return std::vector<int>(size).size(); }");
    HOST_CXX
        .command()
        .current_dir(scratch.path(""))
        .args(["-Wall", "-Werror", "-fsyntax-only", "main.cpp"])
        .succeeds();
}

/// Whatever it is called and however it is declared, it outlives a restart, while zeroed data does not.
fn noinit() {
    for section in
        [".noinit", ".noinit.log, \"aw\", @nobits", ".noinit, \"aw\"", ".noinit, \"aw\", @progbits"]
    {
        let text = format!(
            ".section {section}; kept: .zero 4; .bss; lost: .zero 4; .data; again: .word 0; .text; .globl main
            main: lw t0, again; bnez t0, 1f; li t0, 21; sw t0, kept, t1; sw t0, lost, t1; sw t0, again, t1; tail _start
            1: lw a0, kept; lw a1, lost; add a0, a0, a1; ret"
        );
        let scratch = Scratch::new();
        unproved("run")
            .arg(scratch.write("main.s", text))
            .args(["--platform", "virt"])
            .outcome()
            .expect_status(21);
    }
}

fn stack_size() {
    let deep = |size: u32, rest: &str| {
        format!(
            "(import \"std/io.sysp\") (fn deep ((n i64)) unit (let line (zero (array u8 {size}))) (print line) {rest})
            (fn main () unit (deep (get-byte)))"
        )
    };
    let build = |source: String, flags: &[&str]| {
        on(&source, &[&["build", "--platform", "virt", "-o", "-"], flags].concat())
    };
    build(deep(3000, ""), &["--stack-size", "4K"]).expect_status(0);
    build(deep(5000, ""), &["--stack-size", "4K", "--target", "rv32im"])
        .expect_status(1)
        .expect_stderr("error[stack]");
    build(deep(9_000_000, ""), &[]).expect_status(1).expect_stderr("error[stack]");
    // Recursion has no bound, but one round of it is known.
    let again = "(when (> n 0) (deep (- n 1)) (print line))";
    build(deep(3000, again), &["--stack-size", "4K"]).expect_status(0);
    build(deep(5000, again), &["--stack-size", "4K"]).expect_status(1).expect_stderr("error[stack]");
}

fn small_address_space() {
    let scratch = Scratch::new();
    let source = scratch.write("empty.sysp", "(fn main () i64 7)");
    for platform in ["linux", "virt"] {
        let mut shell = Command::new("sh");
        shell.args([
            "-c",
            "ulimit -v 3000000 && exec \"$@\"",
            "sh",
            env!("CARGO_BIN_EXE_sysi"),
            "run",
            "--no-cache",
        ]);
        shell.arg(&source).args(["--platform", platform]).outcome().expect_status(7);
    }
}
