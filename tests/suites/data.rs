//! Enums, generics and their kin, beyond the programs of `tests/language` and `tests/prove`.

use sysi::ir::{Platform, Target};

use crate::machine::{TARGETS, gcc, qemu_file, qemu_for};
use crate::support::{CROSS_GCC, Run, SOLVER, Scratch, Suite, project, sysi};

pub fn register(suite: &mut Suite) {
    for target in TARGETS {
        let needs = [SOLVER, CROSS_GCC, qemu_for(target, Platform::Linux)];
        suite.test(format!("data::gcc_agrees::{target}"), &needs, move || gcc_agrees(target));
    }
    suite.test("data::errors_teach", &[SOLVER], errors_teach);
    suite.test("data::unoptimised_with_extensions", &[SOLVER], unoptimised_with_extensions);
    suite.test("data::layout", &[], layout);
    suite.test("data::costs_nothing", &[], costs_nothing);
    suite.test("data::modules", &[SOLVER], modules);
}

const START: &str =
    ".globl _start\n_start:\n.option norelax\nlla gp, __global_pointer$\ncall main\nli a7, 93\necall\n";
const MEMORY: &str = "#include <stddef.h>\n\
    void *memcpy(void *to, const void *from, size_t n) { while (n--) ((volatile char *)to)[n] = ((const char *)from)[n]; return to; }\n";

fn gcc_agrees(target: Target) {
    let (scratch, name) = (Scratch::new(), target.to_string());
    for level in ["-O0", "-O2"] {
        for (emit, file) in [("header", "enums.h"), ("obj", "enums.o")] {
            let flags = [level, "--target", &name, "--emit", emit, "-o"];
            sysi()
                .arg("build")
                .arg(project("tests/c/enums.sysp"))
                .args(flags)
                .arg(scratch.path(file))
                .succeeds();
        }
        let mut compiler = gcc(target, "im");
        compiler
            .args("-std=c11 -pedantic -Wall -Wextra -Werror -O2 -ffreestanding -I".split(' '))
            .arg(scratch.path(""));
        compiler.args([
            project("tests/c/enums.c"),
            scratch.path("enums.o"),
            scratch.write("start.s", START),
            scratch.write("memory.c", MEMORY),
        ]);
        compiler.arg("-o").arg(scratch.path("program")).succeeds();
        qemu_file(&scratch.path("program"), target, Platform::Linux, b"").expect_status(0);
    }
}

fn errors_teach() {
    let chain =
        "(fn (inner T) ((x T)) T (+ x 1)) (fn (outer T) ((x T)) T (inner x)) (fn f ((x u8)) u8 (outer x))";
    let typed_chain = chain.replace("u8", "bool");
    for (source, wanted) in [
        ("(enum C red green) (fn f ((c C)) u8 (match c (red 0)))", "may be `green`, which no arm fits"),
        (
            "(enum S (dot 4) (line (n u8))) (fn f ((s S)) u8 (match s (dot 0) ((line n) (+ n 1))))",
            "with s = (S:line 255)",
        ),
        ("(enum C red green) (fn f () C C:gren)", "did you mean `green`"),
        ("(enum C red green) (fn f ((c C)) bool (is c C:red))", "without its enum: `red`"),
        ("(enum C red green) (fn f ((c C)) unit (assert (is c red)))", "`(is c red)` may not hold"),
        ("(struct P (x u8) (y u8)) (fn f ((a P) (b P)) unit (assert (= a b)))", "`(= a b)` may not hold"),
        (chain, "`(inner u8)` is asked for here"),
        (chain, "`(outer u8)` is asked for here"),
        (&typed_chain, "`(outer bool)` is asked for here"),
        (
            "(fn (f T) ((x T)) unit (f (new (array T 1) x)) (f (new (array T 2) x x))) (fn g () unit (f true))",
            "error[limit]",
        ),
        ("(struct (S T) (next (buf (S (buf T))))) (fn f ((ref s (S u8))) unit)", "error[limit]"),
        ("(fn f () unit (let a (array u8 4)))", "`array` is a type, not a value"),
        ("(fn f () unit (let a (array 1 2 3)))", "`(new (array T N) e...)`"),
        ("(fn f () u8 (u8 1))", "`(as u8 e)`"),
        ("(struct P (x u8)) (fn f () P (P 1))", "`(new P e...)`"),
        ("(defun f () unit)", "spells this `(fn"),
        ("(fn f ((a u8)) bool (== a 1))", "spells this `=`"),
        ("(fn f ((a bool)) bool (&& a a))", "spells this `and`"),
        ("(fn f ((a uint8_t)) unit)", "spells this `u8`"),
        ("(fn f ((ref x (buf u8)) (i i64)) u8 x[i])", "(get xs i)"),
        ("(fn f () (Option u8) Option:none)", "std/option.sysp"),
        ("(fn (f T) ((x T)) unit) (fn f__u8 () unit (f (as u8 1)))", "would both have the symbol"),
    ] {
        sysi().args(["check", "-"]).feed(source.as_bytes()).expect_status(1).expect_stderr(wanted);
    }
}

/// At `-O0` the masks of `bswap` are computed in one block, and used in others.
fn unoptimised_with_extensions() {
    for target in ["rv32imc_zba_zbb_zbs", "rv64imc_zba_zbb_zbs"] {
        let ran = sysi()
            .arg("run")
            .arg(project("tests/language/data-forms.sysp"))
            .args(["-O0", "--target", target])
            .succeeds();
        assert_eq!(ran.stdout, std::fs::read(project("tests/language/data-forms.out")).unwrap());
    }
}

fn layout() {
    let source = b"(enum Event idle (byte (value u8)) (frame (kind u8) (size u16)))";
    let text = sysi().args(["layout", "-"]).feed(source).expect_status(0).text();
    let words = text.split_whitespace().collect::<Vec<_>>().join(" ");
    let expected = "enum Event: size 6, alignment 2 offset size 0 1 tag u8 idle = 0 \
        byte = 1 1 1 padding 2 1 value u8 3 3 padding frame = 2 1 1 padding 2 1 kind u8 3 1 padding 4 2 size u16";
    assert_eq!(words, expected);
}

fn costs_nothing() {
    let instructions = |source: &str| {
        let flags = ["build", "--no-verify", "--no-validate", "--emit", "asm", "-o", "-", "-"];
        let text = sysi().args(flags).feed(source.as_bytes()).expect_status(0).text();
        let names = text
            .lines()
            .filter(|line| line.starts_with(char::is_whitespace))
            .filter_map(|line| line.split_whitespace().next());
        names.filter(|name| !name.starts_with('.')).map(String::from).collect::<Vec<_>>()
    };
    let tried = instructions(
        "(import \"std/option.sysp\") (fn f ((o (Option w16))) (Option w16) (Option:some (+ (try o) 1)))",
    );
    assert_eq!(tried.iter().filter(|name| name.starts_with('b')).count(), 1, "{tried:?}");
    assert!(!tried.iter().any(|name| ["sb", "sh", "sw", "sd"].contains(&name.as_str())), "{tried:?}");
    let plain = "(fn f ((mut x u8) (n u8)) unit (set x (min n 100)))";
    let refined = format!("(type P u8 (where (<= self 100))) {}", plain.replace("x u8", "x P"));
    assert_eq!(instructions(&refined), instructions(plain));
}

/// A file is one module, however it is reached, and what it keeps private it can still hand to a generic.
fn modules() {
    let (source, expected) =
        (project("tests/modules/crc-modules.sysp"), project("tests/modules/crc-modules.out"));
    for flags in [["-O0", "--target=rv64im"], ["-O2", "--target=rv64im"], ["-Os", "--target=rv32imac"]] {
        let printed = sysi().arg("run").arg(&source).args(flags).arg("--validate-each").succeeds().stdout;
        assert_eq!(printed, std::fs::read(&expected).unwrap());
    }
    let scratch = Scratch::new();
    scratch.write("apply.sysp", "(fn (apply f) ((n i64)) i64 (requires (<= 0 n 9)) (f n))");
    scratch.write(
        "cal.sysp",
        "(import \"apply.sysp\") (private double) (enum Month april may) (type Day u8 (where (<= 1 self 31)))
         (fn double ((n i64)) i64 (requires (<= 0 n 9)) (* 2 n)) (fn days ((m Month)) i64 (match m (april 1) (may ((apply double) 4))))",
    );
    scratch.write("other.sysp", "(import \"cal.sysp\" as c) (fn month () c:Month c:Month:may)");
    let main = "(import \"cal.sysp\" as cal) (import \"other.sysp\") (fn double () cal:Day 3)
        (fn main () i64 (if (= (month) cal:Month:may) (cal:days (month)) 0))";
    sysi().arg("run").arg(scratch.write("main.sysp", main)).outcome().expect_status(8);
    let unprefixed =
        scratch.write("bad.sysp", "(import \"cal.sysp\" as cal) (fn f () i64 (days cal:Month:may))");
    sysi().arg("check").arg(unprefixed).outcome().expect_status(1).expect_stderr("error[name]");
}
