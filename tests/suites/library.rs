//! The standard library, its reference, and the firmware that is built on it.

mod kv_store;
mod modbus;
mod secure_boot;

use std::io::{Read, Write};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;

use crate::prove::stem;
use crate::support::{QEMU_SYSTEM32, Run, SOLVER, Scratch, Suite, files_in, project, sysi};

pub fn register(suite: &mut Suite) {
    for path in files_in("tests/library", "sysp") {
        suite.test(format!("library::{}", stem(&path)), &[SOLVER], move || {
            let ran = sysi().args(["run", "--target", "rv32imac", "--deny-assume"]).arg(&path).succeeds();
            assert_eq!(ran.text(), std::fs::read_to_string(path.with_extension("out")).unwrap());
            assert!(!ran.stderr.contains("warning"), "{}", ran.stderr);
        });
    }
    suite.test("library::drivers", &[SOLVER, QEMU_SYSTEM32], drivers);
    suite.test("library::unused", &[SOLVER], unused_parts_cost_nothing);
    suite.test("library::cache", &[SOLVER], another_program_reuses_the_proofs);
    suite.test("library::reference", &[], reference);
    kv_store::register(suite);
    modbus::register(suite);
    secure_boot::register(suite);
}

/// Gives QEMU some input, and takes so many bytes of its output.
fn emulate(command: &mut Command, input: &[u8], length: usize) -> Vec<u8> {
    let quiet = command.args(["-display", "none", "-monitor", "none", "-serial", "stdio"]);
    let mut child = quiet.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    child.stdin.as_mut().unwrap().write_all(input).unwrap();
    let (stdout, (sender, receiver)) = (child.stdout.take().unwrap(), mpsc::channel());
    std::thread::spawn(move || {
        std::io::BufReader::new(stdout).bytes().map_while(Result::ok).try_for_each(|byte| sender.send(byte))
    });
    let output = (0..length).map_while(|_| receiver.recv_timeout(Duration::from_secs(60)).ok()).collect();
    child.kill().unwrap();
    child.wait().unwrap();
    output
}

fn drivers() {
    let scratch = Scratch::new();
    for (name, board, machine, output) in
        [("echo", "virt", "virt", "ABC\n"), ("pins", "sifive-e", "sifive_e", "10011")]
    {
        let (exe, source) = (scratch.path(name), project(format!("tests/library/drivers/{name}.sysp")));
        sysi()
            .args(["build", "--target", "rv32imac", "--board", board, "-o"])
            .arg(&exe)
            .arg(source)
            .succeeds();
        assert_eq!(sysi().arg("sim").arg(&exe).feed(b"abc").expect_status(0).text(), output);
        let mut qemu = QEMU_SYSTEM32.command();
        qemu.args(["-M", machine, "-bios", "none", "-kernel"]).arg(&exe);
        assert_eq!(emulate(&mut qemu, b"abc", output.len()), output.as_bytes());
    }
}

fn unused_parts_cost_nothing() {
    let (scratch, parts) = (Scratch::new(), files_in("programs/std", "sysp"));
    let names = parts.iter().map(|path| stem(path)).filter(|name| name != "built-in");
    let imports: String = names.map(|name| format!("(import \"std/{name}.sysp\" as part-{name})")).collect();
    let [all, none] = [imports.as_str(), ""].map(|imports| {
        let source = scratch.write("a.sysp", format!("{imports} (fn main () i64 0)"));
        sysi()
            .args(["build", "--board", "sifive-e", "--emit", "bin", "--deny-assume", "-o", "-"])
            .arg(source)
            .succeeds()
            .stdout
    });
    assert_eq!(all, none);
}

fn another_program_reuses_the_proofs() {
    let scratch = Scratch::new();
    let goals = |name: &str| -> u64 {
        let source = format!("(import \"std/crc.sysp\" as crc) (fn {name} () w32 (crc:crc-32 0 \"{name}\"))");
        let mut command = sysi();
        let stats = command
            .env("SYSI_CACHE_DIR", scratch.path("cache"))
            .args(["check", "--stats"])
            .arg(scratch.write(name, source))
            .succeeds()
            .stderr;
        stats
            .lines()
            .find_map(|line| line.strip_prefix("prove_solver_queries="))
            .expect(&stats)
            .parse()
            .unwrap()
    };
    assert!(goals("first") > 0);
    assert_eq!(goals("second"), 0);
}

fn reference() {
    let source = ";; Halves <b>.\n(private helper)\n\n;; Gives `<x`.\n(fn half ((x u8)) u8 (ensures (<= result x)) (helper x)) ; aside
        (fn helper ((x u8)) u8 (/ x 2))\n;; Apart.\n\n(const TICKS (buf u8) \"```\")";
    let page = sysi().args(["doc", "-"]).feed(source.as_bytes()).expect_status(0).text();
    let expected = "\n\nHalves &lt;b>.\n\n## half\n\nGives `<x`.\n\n```sysp\n(fn half ((x u8)) u8\n  (ensures (<= result x)))\n```\n\n\
        ## TICKS\n\n````sysp\n(const TICKS (buf u8) \"```\")\n````\n";
    assert!(page.ends_with(expected), "{page}");
    let library = sysi().arg("doc").succeeds().text();
    assert!(
        library.contains("# std/ring.sysp")
            && library.contains("## crc-32")
            && !library.contains("## step-32")
    );
    sysi().args(["doc", "-"]).feed(b"(fn").expect_status(1).expect_stderr("error[syntax]");
}
