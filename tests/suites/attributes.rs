//! `export`, attributes, and globals of any type: from the source to the symbols, sections and addresses of a file.

use object::{Object, ObjectSection, ObjectSymbol};

use crate::report::on;
use crate::support::{BARE_GCC, HOST_CC, Run, SOLVER, Scratch, Suite, project, sysi};

pub fn register(suite: &mut Suite) {
    suite.test("attributes::placed", &[SOLVER], placed);
    suite.test("attributes::through_c", &[SOLVER, HOST_CC], through_c);
    suite.test("attributes::refused", &[SOLVER], refused);
    suite.test("attributes::words_yield", &[SOLVER], words_yield);
    suite.test("attributes::inlining", &[SOLVER], inlining);
    suite.test("attributes::exports", &[SOLVER, BARE_GCC], exports);
    suite.test("attributes::changed_modules", &[SOLVER], changed_modules);
}

const PROGRAM: &str = "tests/conformance/programs/attributes.sysp";

/// A symbol's address, the name of its section, and whether it is global.
fn find(file: &[u8], name: &str) -> Option<(u64, String, bool)> {
    let file = object::File::parse(file).unwrap();
    let symbol = file.symbol_by_name(name)?;
    let section = file.section_by_index(symbol.section_index()?).unwrap();
    Some((symbol.address(), section.name().unwrap().into(), symbol.is_global()))
}

fn placed() {
    let build = |flags: &[&str]| {
        sysi().arg("build").arg(project(PROGRAM)).args(flags).args(["-o", "-"]).succeeds().stdout
    };
    let (image, object) = (build(&["--board", "sifive-e"]), build(&["--emit", "obj"]));
    let cases = [
        ("rings", ".bss", ".bss.rings", 64),
        ("primes", ".data", ".data.tables", 32),
        ("boots", ".noinit", ".noinit.boots", 4),
        ("digest", ".ramfunc", ".ramfunc.digest", 2),
        ("rarely", ".text", ".text.cold", 2),
    ];
    for (name, linked, unlinked, align) in cases {
        let (address, section, _) = find(&image, name).unwrap();
        assert_eq!(
            (section.as_str(), address % align, address >= 0x8000_0000),
            (linked, 0, linked != ".text"),
            "{name}"
        );
        assert_eq!(find(&object, name).unwrap().1, unlinked);
    }
    build(&["--emit", "asm"]);
}

fn through_c() {
    let scratch = Scratch::new();
    let emit = |emit, file| {
        sysi()
            .arg("build")
            .arg(project(PROGRAM))
            .args(["--emit", emit, "-o"])
            .arg(scratch.path(file))
            .succeeds()
    };
    emit("header", "a.h");
    let user = "#include \"a.h\"\n_Static_assert(_Alignof(Ring) == 64 && sizeof rings == 128 && sizeof boots == 4, \"\");";
    HOST_CC
        .command()
        .args(["-Wall", "-Werror", "-fsyntax-only"])
        .arg(scratch.write("user.c", user))
        .succeeds();
    emit("c", "a.c");
    let text = std::fs::read_to_string(scratch.path("a.c")).unwrap();
    assert!(
        [".text.cold", ".ramfunc", ".noinit"]
            .iter()
            .all(|name| text.contains(&format!("section(\"{name}\")")))
    );
}

fn refused() {
    let cases = [
        ("(global g u8 0 (align 3))", "error[type]: an alignment is a power of two"),
        ("(struct S (align 8192))", "up to 4096"),
        ("(global g u8 0 (align 2) (align 4))", "only one `align`"),
        ("(global g u8 0 (in-ram))", "only for a function"),
        ("(global g u8 0 (noinit))", "in place of the first value"),
        ("(fn f () unit (align 4))", "only for a struct or a variable"),
        ("(fn f () unit (inline sometimes))", "`(inline never)` or"),
        ("(fn f () unit (do) (in-ram))", "belongs in a declaration"),
        (r#"(fn f () unit (section "a\"b"))"#, "a section's name is"),
        (r#"(fn f () unit (section ".debug_info"))"#, "reserved"),
        (r#"(global g u8 1 (section ".bss.g"))"#, "error[link]"),
        (r#"(global g u8 1 (section ".a")) (fn f () unit (section ".a"))"#, "`.a` is for code"),
        ("(global g bool (noinit))", "error[type]: a `noinit` variable may hold any bits"),
        ("(struct S (on (array bool 2))) (global g S (noinit))", "may hold any bits"),
        ("(struct S (n u8) (shared-invariant (< n 9))) (global g S (noinit))", "has an invariant"),
        ("(global g u8 (noinit)) (fn f () unit (atomic g (assert (= g 0))))", "error[assert]"),
        ("(global g (buf u8) (zero (buf u8)))", "error[shared]"),
        ("(global g u8 0) (fn f () u8 g)", "error[shared]"),
        ("(global g u8 0) (fn f () unit (atomic g (set g 1)) (atomic g (assert (= g 1))))", "error[assert]"),
        ("(global g u8 0) (fn f () unit (atomic g (atomic g)))", "error[shared]"),
        ("(global g u8 0) (fn f ((shared p u8)) unit (atomic g (atomic p)))", "error[shared]"),
        (
            "(global g u8 0) (fn h () unit (atomic g)) (fn f ((shared p u8)) unit (atomic p (h)))",
            "error[shared]",
        ),
        ("(global g u8 0) (extern h ((shared p u8)) unit) (fn f () unit (atomic g (h g)))", "error[shared]"),
        (
            "(fn h ((shared p u8)) unit (atomic p (set p 2))) (fn f () unit (let x u8 1) (h x) (assert (= x 1)))",
            "error[assert]",
        ),
        ("(struct S (align 32)) (fn f () unit (free (buf-new S 1)))", "the heap only to 16"),
        (
            "(struct S (align 32)) (extern h ((ref s S)) unit) (fn f () unit (let s (zero S)) (h s))",
            "only borrow it from a global",
        ),
        ("(export g)", "unknown name `g`"),
        ("(const C u8 1) (export C)", "is a constant"),
    ];
    for (source, message) in cases {
        on(source, &["build", "--emit", "obj", "-o", "-"]).expect_status(1).expect_stderr(message);
    }
    let lent =
        "(struct S (align 32)) (global g S (zero S)) (extern h ((shared s S)) unit) (fn f () unit (h g))";
    on(lent, &["check"]).expect_status(0);
}

fn words_yield() {
    let source = "(struct Text (align u8)) (global sum i64 0)
        (fn inline ((n i64)) unit (atomic sum (set sum n)))
        (fn export () i64 (atomic sum sum))
        (fn main () i64 (inline 7) (let text (new Text 1)) (if (= text.align 1) (export) 0))";
    on(source, &["run"]).expect_status(7);
}

fn inlining() {
    let source = "(extern tick () unit)
        (fn forced () unit (inline always) (for (i 0 9) (tick) (tick) (tick) (tick) (tick)))
        (fn stops () never (inline always) (while true))
        (fn kept () unit (inline never) (tick))
        (fn fast () unit (in-ram) (inline always) (tick))
        (fn slow () unit (forced) (forced) (kept) (fast))
        (fn quick () unit (in-ram) (fast) (stops))";
    for level in ["-O0", "-Os", "-O2"] {
        let text = on(source, &["build", "--emit", "asm", "-o", "-", level]).expect_status(0).text();
        let calls = |name| {
            text.lines()
                .filter(|line| {
                    line.ends_with(&format!("call {name}")) || line.ends_with(&format!("tail {name}"))
                })
                .count()
        };
        assert_eq!(["forced", "stops", "kept", "fast"].map(calls), [0, 0, 1, 1], "{level}: {text}");
    }
}

/// Two objects have helpers of one name, which the C library has too.
fn exports() {
    let scratch = Scratch::new();
    let run = |command: &mut std::process::Command, line: &str| {
        command.current_dir(scratch.path("")).args(line.split(' ')).succeeds()
    };
    for (name, factor) in [("one", 3), ("two", 5)] {
        let source = format!(
            "(export {name} {name}-calls) (global {name}-calls w32 0) (global last w32 {factor})
            (fn puts ((x w32)) w32 (inline never) (atomic last (replace last (* x {factor}))))
            (fn {name} ((x w32)) w32 (atomic {name}-calls (set {name}-calls 1)) (+ (puts x) 1))"
        );
        scratch.write(&format!("{name}.sysp"), source);
        run(&mut sysi(), &format!("build {name}.sysp --target rv32imac --emit obj -o {name}.o"));
        let object = std::fs::read(scratch.path(&format!("{name}.o"))).unwrap();
        let is_global = |symbol: &str| find(&object, symbol).unwrap().2;
        assert_eq!(
            [name, &format!("{name}_calls"), "puts", "last"].map(is_global),
            [true, true, false, false]
        );
        let header = run(&mut sysi(), &format!("build {name}.sysp --emit header -o -")).text();
        assert!(
            header.contains(&format!("{name}_calls")) && !header.contains("puts") && !header.contains("last")
        );
    }
    scratch.write(
        "main.c",
        "#include <stdio.h>\nunsigned one(unsigned), two(unsigned); FILE *const stdout;
        int sysp_irq_save(void) { return 0; } void sysp_irq_restore(int state) {}
        int main(void) { return puts(\"\") + one(1) + two(2); }",
    );
    run(
        &mut BARE_GCC.command(),
        "-march=rv32imac -mabi=ilp32 --specs=picolibc.specs main.c one.o two.o -o linked",
    );
    for name in ["one", "two"] {
        run(&mut sysi(), &format!("validate {name}.sysp --target rv32imac --binary linked"))
            .expect_stderr("2 functions");
    }
}

fn changed_modules() {
    let (scratch, path) = (Scratch::new(), project(PROGRAM));
    let module = sysi().arg(&path).arg("--dump-after=attach-cuts").succeeds().text();
    let changes = [
        ("(noinit)", ""),
        ("(in-ram)", ""),
        ("(align 32)", "(align 16)"),
        ("(with (align 64))", "(with (align 128))"),
    ];
    for (old, new) in changes {
        assert!(module.contains(old), "{old}");
        let changed = scratch.write("changed.sysi", module.replacen(old, new, 1));
        sysi()
            .arg("refine")
            .arg(&path)
            .arg("--module")
            .arg(changed)
            .outcome()
            .expect_status(1)
            .expect_stderr("error[refine]");
    }
}
