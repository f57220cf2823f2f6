//! `-g`: the code is the same, and gdb shows lines, frames and variables, none of them wrong.

use std::process::Stdio;

use object::{Object, ObjectSection};
use sysi::ir::{Platform, Target};

use crate::machine::{TARGETS, qemu_for};
use crate::objects::unproved;
use crate::support::{CROSS_GCC, Run, Scratch, Suite, Tool, project};

pub const GDB: Tool = Tool::Program("gdb-multiarch");

const DWARF_DUMP: Tool = Tool::Program("llvm-dwarfdump");
const VARIABLES: &str = "tests/debugging/variables.sysp";

/// `descend` returns early without a frame, and `main` has a frame of two steps.
const SOURCE: &str = r#"(import "std/io.sysp")
(fn descend ((n i64) (mut notes (buf u8))) i64
  (when (< n 0) (return 0))
  (when (= n 0)
    (put notes 1 'y'))
  (put notes 0 'x')
  (- (descend (- n 1) notes) (descend (- n 9) notes)))
(fn main () i64
  (let notes (zero (array u8 9000)))
  (descend (+ (get-byte) 3) notes))
"#;

pub fn register(suite: &mut Suite) {
    for target in TARGETS {
        suite.test(
            format!("debugging::gdb::{target}"),
            &[GDB, qemu_for(target, Platform::Linux)],
            move || ["-O0", "-O2"].into_iter().for_each(|level| breaks_and_unwinds(target, level)),
        );
    }
    for (target, level) in [("rv64gc", "-O0"), ("rv32imac", "-O0"), ("rv64gc", "-O2"), ("rv32imafdc", "-O2")]
    {
        suite
            .test(format!("debugging::variables::{target}{level}"), &[GDB], move || variables(target, level));
    }
    for (source, level, target, stops) in
        [(VARIABLES, "-O2", "rv32imafc", 420), ("programs/tour.sysp", "-O2", "rv64gc", 350)]
    {
        suite.test(format!("debugging::never_wrong::{target}"), &[GDB], move || {
            never_wrong(source, level, target, stops)
        });
    }
    suite.test("debugging::well_formed", &[DWARF_DUMP], well_formed);
    suite.test("debugging::globals", &[GDB], globals);
    suite.test("debugging::dropped_global", &[GDB], dropped_global);
    suite.test("debugging::same_code", &[], same_code);
    suite.test("debugging::object", &[CROSS_GCC, GDB], lines_survive_gnu_ld);
}

fn build(scratch: &Scratch, flags: &[&str], output: &str) {
    scratch.write("descend.sysp", SOURCE);
    unproved("build")
        .current_dir(scratch.path(""))
        .args(["descend.sysp", "-o", output])
        .args(flags)
        .succeeds();
}

fn gdb(scratch: &Scratch, commands: &[&str]) -> String {
    let mut gdb = std::process::Command::new("timeout");
    gdb.current_dir(scratch.path("")).args(["60", GDB.name(), "-nx", "-batch", "program"]);
    let outcome = gdb.args(commands.iter().flat_map(|command| ["-ex", command])).outcome();
    outcome.text() + &outcome.stderr
}

fn breaks_and_unwinds(target: Target, level: &str) {
    let scratch = Scratch::new();
    build(&scratch, &["-g", level, "--target", &target.to_string()], "program");
    let mut qemu = qemu_for(target, Platform::Linux).command();
    qemu.arg("-g").args([scratch.path("socket"), scratch.path("program")]);
    let mut qemu = qemu.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    while !scratch.path("socket").exists() && qemu.try_wait().unwrap().is_none() {
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    let text =
        gdb(&scratch, &["target remote ./socket", "break descend.sysp:5", "continue", "backtrace", "kill"]);
    qemu.kill().and_then(|()| qemu.wait()).unwrap();
    let frames: Vec<&str> = text.lines().filter(|line| line.starts_with('#')).collect();
    assert!(frames.len() == 4 && frames[0].contains("descend (n=0, notes=...) at descend.sysp:5"), "{text}");
    assert!(frames[1].ends_with("descend (n=1, notes=...) at descend.sysp:7"), "{text}");
    assert!(frames[3].ends_with("main () at descend.sysp:10"), "{text}");
}

fn served(source: &str, flags: &str) -> String {
    format!("'{}' run {source} --no-verify --no-validate {flags}", env!("CARGO_BIN_EXE_sysi"))
}

fn batch() -> std::process::Command {
    let mut gdb = std::process::Command::new("timeout");
    gdb.current_dir(project("")).args(["120", GDB.name(), "-nx", "-batch", "-ex", "set remotetimeout 100"]);
    gdb
}

/// At `-O2`, `nudge` and `scale` are inlined.
fn variables(target: &str, level: &str) {
    let remote =
        format!("target remote | {} --gdb", served(VARIABLES, &format!("{level} --target {target}")));
    let mut steps = vec![
        (remote.as_str(), ""),
        ("break variables.sysp:38", "line 38."),
        ("delete", ""),
        ("tbreak scale", ""),
        ("continue", ""),
        (
            "backtrace",
            "#0 ~scale (p=..., by=6) at ~:6\n#1 ~nudge (p=..., by=3) at ~:10\n#2 ~main () at ~:38\n",
        ),
        ("info args", "p = {x = 3, y = -7}\nby = 6\n"),
        ("up", ""),
        ("info locals", "twice = 6\n"),
        ("tbreak variables.sysp:46", ""),
        ("continue", ""),
        (
            "info locals",
            "first = 1 ~tail = {ptr = ~, len = 3}\nseed = 10\nk = 1\nhash = 17179869185\ncount = 4\nmode = on\n",
        ),
        ("print *tail.ptr@tail.len", "= {2, 3, 4}\n"),
        ("print bytes", "\"a\\001\", len = 3}\n"),
        ("print table", "= {1, 2, 3, 4}\n"),
        ("print p", "= {x = 18, y = 4999999993}\n"),
        ("tbreak variables.sysp:26", ""),
        ("continue", ""),
        ("info locals", "dy = 300\ndx = -3\nwide = 1.5\n"),
        ("print is_fast", "= true\n"),
    ];
    if level == "-O0" {
        steps.extend([
            ("print event", "= {tag = move, move = {dx = -3, dy = 300}}\n"),
            ("print gain", "= 1.5\n"),
            ("set var dy = 41", ""),
            ("up", ""),
            ("set var count = 9", ""),
            ("continue", "exited with code 011"),
        ]);
    }
    let text = batch().args(steps.iter().flat_map(|step| ["-ex", step.0])).outcome().text();
    let mut rest = text.as_str();
    for (command, part) in steps.iter().flat_map(|step| step.1.split('~').map(|part| (step.0, part))) {
        rest = rest.split_once(part).unwrap_or_else(|| panic!("`{command}` gives no `{part}`:\n{text}")).1;
    }
}

/// What the script prints.
pub fn compare(source: &str, level: &str, flags: &str, stops: u32) -> String {
    let mut gdb = batch();
    gdb.env("SYSI_RUN", served(source, flags)).env("SYSI_LEVEL", level).env("SYSI_STOPS", stops.to_string());
    gdb.args(["-x", "tests/debugging/compare.py"]).outcome().text()
}

fn never_wrong(source: &str, level: &str, target: &str, stops: u32) {
    let text = compare(source, level, &format!("--target {target}"), stops);
    let counts =
        text.lines().find_map(|line| line.strip_prefix("optimised: ")).unwrap_or_else(|| panic!("{text}"));
    let counts: Vec<u32> = counts.split(' ').filter_map(|word| word.parse().ok()).collect();
    assert!(text.contains("\n0 wrong\n") && counts[0] == stops && 2 * counts[2] > counts[1], "{text}");
    assert!(target.starts_with("rv32") || text.contains("hidden at -O0: []"), "{text}");
}

/// No code names `unused`, so the linker drops it, and `s` is nowhere.
fn dropped_global() {
    let scratch = Scratch::new();
    let source = scratch.write(
        "dropped.sysp",
        "(import \"std/io.sysp\") (struct S (n i64)) (global unused S (new S 7))
         (fn ignore ((shared s S) (byte u8)) u8 (inline never) (/ byte 3))
         (fn main () unit (put-byte (ignore unused 'a')) (put-byte (ignore unused 'b')))",
    );
    unproved("build").arg(source).args(["-g", "-o"]).arg(scratch.path("program")).succeeds();
    let text = gdb(&scratch, &["info scope ignore"]);
    assert!(text.contains("Symbol byte") && !text.contains("DW_OP_addr"), "{text}");
}

fn well_formed() {
    let scratch = Scratch::new();
    for flags in [
        "programs/tour.sysp -O0",
        "programs/tour.sysp --target rv32imac",
        "programs/tour.sysp -Os --target rv32ec",
    ] {
        unproved("build")
            .current_dir(project(""))
            .args(flags.split(' '))
            .args(["-g", "-o"])
            .arg(scratch.path("program"))
            .succeeds();
        DWARF_DUMP.command().arg("--verify").arg(scratch.path("program")).succeeds();
    }
}

fn globals() {
    let source = "(enum Mode off (on 7)) (enum Event idle (move (dx i32) (dy i16)))
        (struct State (mode Mode) (last Event) (gains (array f32 2)) (is-up bool) (name (buf u8)))
        (global state State (new State Mode:on (Event:move -3 300) (new (array f32 2) 0.5 2.0) true (zero (buf u8))))
        (const PRIMES (array u16 3) (new (array u16 3) 2 3 5))
        (fn main () i64 (atomic state (as i64 (get PRIMES (min 2 (len state.name))))))";
    let scratch = Scratch::new();
    for target in ["rv32imac", "rv64im"] {
        let options = ["build", "-g", "--target", target, "-o"];
        crate::support::sysi()
            .args(options)
            .arg(scratch.path("program"))
            .arg(scratch.write("a.sysp", source))
            .succeeds();
        let text = gdb(&scratch, &["print state", "print PRIMES"]);
        let state = "{mode = on, last = {tag = move, move = {dx = -3, dy = 300}}, gains = {0.5, 2}, is_up = true, name = {ptr = 0x0, len = 0}}";
        assert_eq!(text, format!("$1 = {state}\n$2 = {{2, 3, 5}}\n"));
    }
}

fn same_code() {
    ["-O0", "-O2"].into_iter().for_each(same_code_at);
}

fn same_code_at(level: &str) {
    let scratch = Scratch::new();
    let [plain, debug] = [&[level][..], &[level, "-g"]].map(|flags| {
        build(&scratch, flags, "program");
        let bytes = std::fs::read(scratch.path("program")).unwrap();
        let file = object::File::parse(&*bytes).unwrap();
        let text = file.section_by_name(".text").unwrap();
        ((text.address(), text.data().unwrap().to_vec()), file.section_by_name(".debug_line").is_some())
    });
    assert!(plain.0 == debug.0 && !plain.1 && debug.1);
}

fn lines_survive_gnu_ld() {
    let scratch = Scratch::new();
    build(&scratch, &["-g", "-O0", "--emit", "obj", "--abi", "lp64d"], "descend.o");
    let io = "void sysp_write(void) {} void sysp_put_byte(void) {} void sysp_get_byte(void) {} void sysp_exit(void) {}";
    scratch.write("io.c", io);
    CROSS_GCC
        .command()
        .current_dir(scratch.path(""))
        .args(["-g", "io.c", "descend.o", "-o", "program"])
        .succeeds();
    let text = gdb(&scratch, &["info line descend.sysp:6"]);
    assert!(
        text.contains("Line 6 of \"descend.sysp\" starts at address") && text.contains("<descend+"),
        "{text}"
    );
}
