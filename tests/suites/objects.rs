//! `sysi build`, `run` and `sim` as a user meets them: objects among C, assembly inputs, and errors.

use std::process::Command;

use sysi::ir::{Platform, Target};

use crate::machine::qemu_file;
use crate::support::{CROSS_GCC, QEMU64, Run, Scratch, Suite, project, sysi};

const LIBRARY: &str = r#"
(struct Counter (count w64))
(global calls Counter (new Counter 5))
(const TEXT (buf u8) "sysp")
(extern scale ((x i32)) i32)
(fn pick ((k i64)) i64
  (cond ((= k 0) 10) ((= k 1) 21) ((= k 2) 32) ((= k 3) 43) ((= k 4) 54) ((= k 5) 65) (else 0)))
(fn total ((ref xs (buf u8))) w64
  (let copy (buf-new u8 4))
  (let sum (atomic calls (set calls.count (+ calls.count 1)) calls.count))
  (for (i 0 4) (put copy i (get TEXT i)))
  (for (i 0 (len xs)) (set sum (+ sum (wrap w64 (scale (as i32 (get xs i)))))))
  (set sum (+ sum (as w64 (get copy 3))))
  (free copy)
  sum)
"#;

const CALLER: &str = r#"
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
uint64_t total(const uint8_t *, int64_t);
int64_t pick(int64_t);
extern struct { uint64_t count; } calls;
int32_t scale(int32_t x) { return 2 * x; }
void *sysp_alloc(int64_t count, int64_t size) { return calloc(count, size); }
void sysp_free(void *p) { free(p); }
uintptr_t sysp_irq_save(void) { return 0; }
void sysp_irq_restore(uintptr_t state) { (void)state; }
int main(void) {
    uint64_t sum = total((const uint8_t *)"\1\2\3", 3);
    printf("%d %d %d\n", (int)sum, (int)calls.count, (int)pick(4));
}
"#;

pub fn register(suite: &mut Suite) {
    for linking in ["-static", "-pie"] {
        suite.test(format!("objects::gnu_ld{linking}"), &[CROSS_GCC, QEMU64], move || links_with_c(linking));
    }
    suite.test("objects::assembly_inputs", &[QEMU64], assembly_inputs);
    suite.test("objects::errors", &[], errors);
    suite.test("objects::reproducible", &[], reproducible);
    suite.test("objects::figures_and_profile", &[], figures_and_profile);
}

pub fn unproved(command: &str) -> Command {
    let mut sysi = sysi();
    sysi.args([command, "--no-verify", "--no-validate"]);
    sysi
}

fn links_with_c(linking: &str) {
    let scratch = Scratch::new();
    let (library, caller, program) =
        (scratch.write("library.sysp", LIBRARY), scratch.write("main.c", CALLER), scratch.path("program"));
    for (emit, name) in [("obj", "library.o"), ("asm", "library.s")] {
        unproved("build")
            .arg(&library)
            .args(["--emit", emit, "--abi", "lp64d", "-o"])
            .arg(scratch.path(name))
            .succeeds();
        let mut gcc = CROSS_GCC.command();
        gcc.args(["-O2", linking, "-Wl,--fatal-warnings,--gc-sections,-z,text"])
            .arg(&caller)
            .arg(scratch.path(name));
        gcc.arg("-o").arg(&program).succeeds();
        let ran = QEMU64.command().args(["-L", "/usr/riscv64-linux-gnu"]).arg(&program).succeeds();
        assert_eq!(ran.text(), "130 6 54\n", "{emit}");
    }
}

fn assembly_inputs() {
    let scratch = Scratch::new();
    let source = "(extern twice ((x i64)) i64) (fn helper ((x i64)) i64 (+ x 1)) (fn main () i64 (twice 20))";
    let files = [
        scratch.write("main.sysp", source),
        scratch.write("twice.s", ".globl twice\ntwice:\n  add a0, a0, a0\n  tail helper\n"),
    ];
    unproved("run").args(&files).outcome().expect_status(41);
    unproved("build").args(&files).arg("-o").arg(scratch.path("program")).succeeds();
    sysi().arg("sim").arg(scratch.path("program")).outcome().expect_status(41);
    qemu_file(&scratch.path("program"), Target::RV64IM, Platform::Linux, b"").expect_status(41);
    let alone = scratch.write("alone.s", ".globl main\nmain:\n  li a0, 7\n  ret\n");
    unproved("run").arg(alone).outcome().expect_status(7);
}

fn errors() {
    let scratch = Scratch::new();
    let (main, output) =
        (scratch.write("main.sysp", "(extern gone () i64)\n(fn main () i64\n  (gone))"), scratch.path("out"));
    let build = |files: &[&std::path::Path], flags: &[&str]| {
        let outcome = unproved("build")
            .args(files)
            .args(flags)
            .args(["--message-format", "short", "-o"])
            .arg(&output)
            .outcome();
        assert!(!output.exists());
        outcome
    };
    build(&[&main], &[]).expect_status(1).expect_stderr("main.sysp:3:3: error[link]").expect_stderr("`gone`");
    build(&[&main, &scratch.write("bad.s", "nop\nfadd.s f0, f1, f2")], &[])
        .expect_status(1)
        .expect_stderr("bad.s:2:1: error[asm]");
    build(&[&main, &scratch.write("twice.s", ".globl main, gone\ngone:\nmain: ret")], &[])
        .expect_status(1)
        .expect_stderr("defined twice");
    build(&[&scratch.write("library.sysp", "(fn f () i64 1)")], &[])
        .expect_status(1)
        .expect_stderr("needs a function `main`");
    build(&[&main], &["--abi", "ilp32"]).expect_status(2).expect_stderr("does not suit");
    build(&[&main], &["--regs", "2"]).expect_status(2);
    build(&[&main], &["--stack-size", "4K"]).expect_status(2).expect_stderr("--platform virt");
    sysi().arg("sim").arg(&main).outcome().expect_status(1).expect_stderr("not an ELF file");
    let endless = scratch.write("endless.sysp", "(fn main () never (while true))");
    unproved("run")
        .arg(endless)
        .args(["--limit", "1000"])
        .outcome()
        .expect_status(124)
        .expect_stderr("in main+");
}

fn reproducible() {
    let source = std::fs::read(project("tests/conformance/programs/features.sysp")).unwrap();
    for flags in
        [["--emit", "exe"], ["--emit", "obj"], ["--emit", "asm"], ["--target", "rv32im"], ["-g", "-O2"]]
    {
        let [first, second] = ["a", "deeper/b"].map(|directory| {
            let scratch = Scratch::new();
            scratch.write(&format!("{directory}/features.sysp"), &source);
            unproved("build")
                .current_dir(scratch.path(directory))
                .args(["features.sysp", "-o", "-"])
                .args(flags)
                .succeeds()
                .stdout
        });
        assert!(first == second && !first.is_empty(), "{flags:?}");
    }
}

fn figures_and_profile() {
    let mut run = unproved("run");
    run.arg(project("tests/conformance/programs/gcd.sysp")).args([
        "-O0",
        "--regs",
        "3",
        "--stats",
        "--profile",
        "--message-format",
        "json",
    ]);
    let stderr = run.succeeds().stderr;
    let messages: Vec<serde_json::Value> =
        stderr.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let [stats, profile] =
        ["stats", "profile"].map(|kind| messages.iter().find(|message| message["kind"] == kind).unwrap());
    for name in ["spill_slots", "spill_stores", "reloads", "pressure_peak", "pressure_excess"] {
        assert!(stats["functions"]["main"][name].is_u64(), "{name}");
    }
    assert!(stats["totals"]["reloads_executed"].as_u64().unwrap() > 0);
    let by_function: u64 =
        profile["functions"].as_object().unwrap().values().map(|count| count.as_u64().unwrap()).sum();
    assert_eq!(stats["totals"]["instructions"], by_function);
    let in_gcd = |line: &&serde_json::Value| line["file"].as_str().unwrap().ends_with("gcd.sysp");
    assert!(profile["lines"].as_array().unwrap().iter().filter(in_gcd).count() > 3);
}
