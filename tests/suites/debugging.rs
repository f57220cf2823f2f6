//! `-g`: the code is the same, and gdb breaks on a line and shows a backtrace.

use std::process::Stdio;

use object::{Object, ObjectSection};
use sysi::ir::{Platform, Target};

use crate::machine::{TARGETS, qemu_for};
use crate::objects::unproved;
use crate::support::{CROSS_GCC, Run, Scratch, Suite, Tool};

const GDB: Tool = Tool::Program("gdb-multiarch");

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
    suite.test("debugging::globals", &[GDB], globals);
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
    assert!(frames.len() == 4 && frames[0].ends_with("descend () at descend.sysp:5"), "{text}");
    assert!(frames[1].ends_with("descend () at descend.sysp:7"), "{text}");
    assert!(frames[3].ends_with("main () at descend.sysp:10"), "{text}");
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
    let scratch = Scratch::new();
    let [plain, debug] = [&[][..], &["-g"]].map(|flags| {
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
