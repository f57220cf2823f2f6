//! Devices, handlers and memory that is not on the stack. The first line of each program in
//! `tests/hardware` gives its options, and `; qemu:` and `; sim:` lines what those need beside them.

use std::path::Path;

use crate::flash::on_qemu;
use crate::prove::{errors, stem};
use crate::support::{BARE_GCC, QEMU_SYSTEM32, Run, SOLVER, Scratch, Suite, files_in, project, sysi};

pub fn register(suite: &mut Suite) {
    for path in files_in("tests/hardware", "sysp") {
        let (name, source) = (stem(&path), path.clone());
        if std::fs::read_to_string(&path).unwrap().contains("; reject: ") {
            suite.test(format!("hardware::refuses::{name}"), &[SOLVER], move || refuses(&source));
            continue;
        }
        suite.test(format!("hardware::tools::{name}"), &[SOLVER, BARE_GCC], move || tools(&source));
        if path.with_extension("out").exists() {
            suite.test(format!("hardware::runs::{name}"), &[SOLVER, QEMU_SYSTEM32], move || runs(&path));
        }
    }
    suite.test("hardware::assumptions", &[], assumptions);
    suite.test("hardware::order_in_c", &[BARE_GCC], order_in_c);
}

fn words_after(path: &Path, label: &str) -> Vec<String> {
    let (text, folder) = (std::fs::read_to_string(path).unwrap(), project("tests/hardware"));
    let line = text.lines().find_map(|line| line.strip_prefix(label)).unwrap_or_default();
    line.split_whitespace()
        .map(|word| word.replace("file=", &format!("file={}/", folder.display())))
        .collect()
}

fn refuses(path: &Path) {
    let (text, options) = (std::fs::read_to_string(path).unwrap(), words_after(path, "; options:"));
    let mark = |(at, line): (usize, &str)| Some((at + 1, line.split_once("; reject: ")?.1.to_owned()));
    let mut found = errors(path, &options.iter().map(String::as_str).collect::<Vec<_>>());
    found.sort();
    assert_eq!(found, text.lines().enumerate().filter_map(mark).collect::<Vec<_>>());
}

/// With every check on, under QEMU and on the simulator.
fn runs(path: &Path) {
    let (scratch, expected) = (Scratch::new(), std::fs::read_to_string(path.with_extension("out")).unwrap());
    let (options, extra, image) =
        (words_after(path, "; options:"), words_after(path, "; qemu:"), scratch.path("image"));
    for level in ["-O0", "-O2", "-Os"] {
        let built = sysi().arg("build").arg(path).args(&options).args([level, "-o"]).arg(&image).succeeds();
        assert!(!built.stderr.contains("warning"), "{}", built.stderr);
        let load: Vec<_> =
            extra.iter().map(String::as_str).chain(["-kernel", image.to_str().unwrap()]).collect();
        let board = if options.contains(&"sifive-e".into()) { "sifive-e" } else { "virt" };
        assert_eq!(String::from_utf8_lossy(&on_qemu(board, &load, b"", expected.len())), expected, "{level}");
        let mut sim = sysi();
        sim.current_dir(project("tests/hardware")).arg("sim").arg(&image).args(words_after(path, "; sim:"));
        assert_eq!(sim.succeeds().text(), expected, "{level}");
    }
}

/// Every dump is valid and reads back, the C and the header compile, and the other tools take it.
fn tools(path: &Path) {
    let (scratch, options) = (Scratch::new(), words_after(path, "; options:"));
    let run = |args: &[&str]| sysi().args(args).arg(path).args(&options).succeeds();
    let dumps = scratch.path("dumps");
    run(&["lower", "--validate-each", "--dump-after", "all", "--dump-dir", dumps.to_str().unwrap()]);
    for dump in std::fs::read_dir(dumps).unwrap() {
        sysi().arg("lower").arg(dump.unwrap().path()).args(&options).arg("--no-verify").succeeds();
    }
    for (emit, name) in [("c", "a.c"), ("header", "a.h")] {
        let file = scratch.write(name, run(&["build", "--emit", emit, "-o", "-"]).stdout);
        let flags =
            "-march=rv32imac -mabi=ilp32 -ffreestanding -std=c11 -O2 -Wall -Wextra -Werror -c -o".split(' ');
        BARE_GCC.command().args(flags).arg(scratch.path("a.o")).arg(file).succeeds();
    }
    let copy = scratch.write("copy.sysp", std::fs::read(path).unwrap());
    sysi().arg("fmt").arg(&copy).succeeds();
    sysi().args(["fmt", "--check"]).arg(&copy).succeeds();
    run(&["layout"]);
}

fn assumptions() {
    let scratch = Scratch::new();
    let check = |body: &str| {
        let source = format!("(device D (r w32 0)) (fn f () unit {body})");
        errors(&scratch.write("a.sysp", source), &["--board", "virt", "--deny-assume"])
    };
    for body in [
        "(device-at D 0)",
        "(jump 0)",
        "(csr-set mstatus 8)",
        "(csr-write mtvec 0)",
        "(csr-clear mepc 1)",
        "(csr-write 0x7C0 0)",
    ] {
        assert_eq!(check(body), [(1, "assume".into())], "{body}");
    }
    assert_eq!(
        check("(csr-set mie 8) (csr-read mtvec) (enable-interrupts) (disable-interrupts) (fence)"),
        []
    );
}

/// GCC would drop the first store, since the second overwrites it, if it could move one past the device's.
fn order_in_c() {
    let scratch = Scratch::new();
    let source = "(mmio d 0x1000 (r w32 0)) (fn f ((mut x w32)) unit (set x 1) (mmio-write d.r 0) (set x 2))";
    let flags = ["build", "-O0", "--target", "rv32imac", "--emit", "c", "-o", "-"];
    let c = scratch.write("a.c", sysi().args(flags).arg(scratch.write("a.sysp", source)).succeeds().stdout);
    let flags = "-march=rv32imac -mabi=ilp32 -ffreestanding -O2 -S -o -".split(' ');
    let text = BARE_GCC.command().args(flags).arg(c).succeeds().text();
    let stores: Vec<_> =
        text.lines().filter(|line| line.contains("\tsw\t")).map(|line| line.contains("zero")).collect();
    assert_eq!(stores, [false, true, false], "{text}");
}
