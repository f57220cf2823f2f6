//! `sysi run --gdb`, with a real gdb.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};

use crate::support::{Run, Scratch, Suite, Tool, sysi};

const GDB: Tool = Tool::Program("gdb-multiarch");
const RUN: &str = "run count.sysp -O0 --no-verify --no-validate";

const SOURCE: &str = r#"(import "std/io.sysp")
(fn twice ((n i64)) i64
  (print "in twice\n")
  (* n 2))
(fn main () i64
  (let n (twice 20))
  (while (= n 0) (print ""))
  (+ n 1))
"#;

pub fn register(suite: &mut Suite) {
    for (name, flags) in [("rv64", ""), ("sifive-e", "--board sifive-e"), ("ch32v003", "--board ch32v003")] {
        suite.test(format!("gdb_server::session::{name}"), &[GDB], move || session(flags));
        suite.test(format!("gdb_server::fault::{name}"), &[GDB], move || fault(flags));
    }
    suite.test("gdb_server::socket", &[GDB], socket);
    suite.test("gdb_server::interrupt", &[], interrupt);
}

fn with_source(source: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("count.sysp", source);
    scratch
}

/// Runs each command, and expects what stands beside it, in order.
fn gdb(scratch: &Scratch, remote: &str, steps: &[(&str, &str)]) {
    let mut gdb = Command::new("sh");
    gdb.current_dir(scratch.path("")).args([
        "-c",
        "exec timeout 60 \"$@\" 2>&1",
        "sh",
        GDB.name(),
        "-nx",
        "-batch",
    ]);
    gdb.args(["-ex", "set remotetimeout 60", "-ex", &format!("target remote {remote}")]);
    let text = gdb.args(steps.iter().flat_map(|step| ["-ex", step.0])).outcome().text();
    let mut rest = text.as_str();
    for (command, expected) in steps {
        for part in expected.split("...") {
            rest =
                rest.split_once(part).unwrap_or_else(|| panic!("`{command}` gives no `{part}`:\n{text}")).1;
        }
    }
}

fn piped(flags: &str) -> String {
    format!("| '{}' {RUN} {flags} --gdb", env!("CARGO_BIN_EXE_sysi"))
}

fn session(flags: &str) {
    let steps = [
        ("break *twice", "Breakpoint 1 at"),
        ("continue", "Breakpoint 1, twice"),
        ("print $a0", "= 20"),
        ("set $a0 = 3", ""),
        ("set $before = $pc", ""),
        ("stepi", ""),
        ("print $pc - $before == 2 || $pc - $before == 4", "= 1"),
        ("break count.sysp:3", ""),
        ("continue", "Breakpoint 2, ...count.sysp:3"),
        ("backtrace", "#0 ...twice...#1 ...main...count.sysp:6"),
        ("set *(int *) ($sp - 8) = 0x1234", ""),
        ("x/1wx $sp - 8", "0x00001234"),
        ("x/1wx 0x70000000", "Cannot access memory"),
        ("set $fa0 = 1.5", ""),
        ("print $fa0", "1.5"),
        ("next", "(* n 2)"),
        ("finish", "main"),
        ("continue", "exited with code 07"),
    ];
    gdb(&with_source(SOURCE), &piped(flags), &steps);
}

fn fault(flags: &str) {
    let steps = [
        ("break count.sysp:3", ""),
        ("continue", "Breakpoint 1"),
        ("set *(int *) $pc = 0", ""),
        ("continue", "SIGILL"),
        ("backtrace", "twice...count.sysp:3...main"),
        ("continue", "terminated with signal SIGILL"),
    ];
    gdb(&with_source(SOURCE), &piped(flags), &steps);
}

fn start(scratch: &Scratch, flag: &str) -> Child {
    let mut server = sysi();
    server.current_dir(scratch.path("")).args(RUN.split(' ')).arg(flag);
    server.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

/// The program keeps its own output, and runs on when gdb detaches.
fn socket() {
    let scratch = with_source(SOURCE);
    let mut server = start(&scratch, "--gdb=socket");
    let mut errors = BufReader::new(server.stderr.as_mut().unwrap()).lines();
    assert!(errors.any(|line| line.unwrap() == "waiting for gdb: target remote ./socket"));
    gdb(&scratch, "./socket", &[("break twice", ""), ("continue", "Breakpoint 1"), ("detach", "detached")]);
    let output = server.wait_with_output().unwrap();
    assert_eq!((output.status.code(), &*output.stdout), (Some(41), &b"in twice\n"[..]));
    assert!(!scratch.path("socket").exists());

    let refused = start(&scratch, "--gdb=count.sysp").wait_with_output().unwrap();
    assert!(
        refused.status.code() == Some(2)
            && String::from_utf8_lossy(&refused.stderr).contains("there already")
    );
}

/// Ctrl-C stops a loop that never ends, and the server ends when its debugger does.
fn interrupt() {
    let scratch = with_source(&SOURCE.replace("twice 20", "twice 0"));
    let mut server = start(&scratch, "--gdb");
    server.stdin.as_mut().unwrap().write_all(b"+$c#63\x03").unwrap();
    let mut answer = [0; 5];
    server.stdout.as_mut().unwrap().read_exact(&mut answer).unwrap();
    assert_eq!(&answer, b"+$S02");
    server.stdin.as_mut().unwrap().write_all(b"+$c#63").unwrap();
    assert_eq!(server.wait_with_output().unwrap().status.code(), Some(137));
}
