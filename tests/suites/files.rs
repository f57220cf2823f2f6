//! Files as people save them, the stated limits, faults of the system, and damaged input.

use std::path::Path;
use std::process::{Command, Stdio};

use sysi::passes::Options;

use crate::allocators::measure::with_program;
use crate::objects::unproved;
use crate::support::{Outcome, Run, SOLVER, Scratch, Suite, cases, files_in, project, sysi};

pub fn register(suite: &mut Suite) {
    suite.test("files::as_saved", &[], as_saved);
    suite.test("files::any_script", &[SOLVER], any_script);
    suite.test("files::helpful_errors", &[], helpful_errors);
    for (name, text) in past_the_limits() {
        suite.test(format!("files::past_limit::{name}"), &[], move || {
            let outcome = capped(&["check"], &text()).expect_status(1).expect_stderr("error[limit]");
            assert!(!outcome.stderr.contains("error[type]"));
        });
    }
    for (name, text) in large_but_allowed() {
        suite.test(format!("files::large::{name}"), &[SOLVER], move || {
            _ = capped(&["run"], &text()).expect_status(7)
        });
    }
    for ((name, text), complaint) in hard_to_prove() {
        suite.test(format!("files::hard::{name}"), &[SOLVER], move || {
            _ = capped(&["check"], &text()).expect_status(1).expect_stderr(complaint)
        });
    }
    suite.test("files::faults", &[], faults);
    suite.test("files::fuzz::source", &[], || fuzz(files_in("tests/conformance/accept", "sysp")));
    suite.test("files::fuzz::data", &[], || fuzz(files_in("tests/language", "sysp")));
    suite.test("files::fuzz::dumps", &[], || {
        let passes = std::fs::read_dir(project("tests/golden")).unwrap().map(|entry| entry.unwrap().path());
        let mut dumps: Vec<_> = passes.flat_map(|pass| files_in(pass.to_str().unwrap(), "in")).collect();
        dumps.sort();
        fuzz(dumps)
    });
}

fn check(text: impl AsRef<[u8]>) -> Outcome {
    sysi().args(["check", "-", "--message-format", "short"]).feed(text.as_ref())
}

fn as_saved() {
    let good = "; é 日本\n(import \"std/io.sysp\")\n(fn main () i64\n (print \"é\") 3)\n";
    let bad = good.replace(") 3)", ") oops)");
    let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| {
        format!("\u{FEFF}{text}").encode_utf16().flat_map(bytes).collect()
    };
    type Saver<'s> = &'s dyn Fn(&str) -> Vec<u8>;
    let savers: [Saver; 8] = [
        &|text| text.replace('\n', "\r\n").into(),
        &|text| text.replace('\n', "\r").into(),
        &|text| format!("\u{FEFF}{text}").into(),
        &|text| text.replace(' ', "\t").into(),
        &|text| text.replace(' ', "\u{A0}").into(),
        &|text| text.trim_end().into(),
        &|text| utf16(text, u16::to_le_bytes),
        &|text| utf16(text, u16::to_be_bytes),
    ];
    for save in savers {
        let scratch = Scratch::new();
        let path = scratch.write("my files/прог рамма.sysp", save(good));
        assert_eq!(sysi().arg("run").arg(path).outcome().expect_status(3).text(), "é");
        check(save(&bad)).expect_status(1).expect_stderr("<stdin>:4:14: error[name]");
    }
}

/// Names reach the solver, JSON, assembly and symbols, and must stay text in each.
fn any_script() {
    let scratch = Scratch::new();
    let text = "(fn сумма|\\ ((値 w8) (|x| w8)) w8 (ensures (= result (^ 値 |x|))) (- (| 値 |x|) (& 値 |x|)))
                (fn main () i64 (as i64 (сумма|\\ 5 3)))";
    let source = scratch.write("\"q\".sysp", text);
    sysi()
        .args(["run", "--no-cache", "--dump-smt"])
        .args([scratch.path("smt"), source.clone()])
        .outcome()
        .expect_status(6);
    let assembly = sysi().args(["build", "-O0", "--emit", "asm", "-o", "-"]).arg(&source).succeeds().text();
    assert!(assembly.contains("_xD1_x81"), "{assembly}");
    std::fs::write(&source, text.replace("(^ 値", "(& 値")).unwrap();
    let error =
        sysi().args(["check", "--message-format", "json"]).arg(&source).outcome().expect_status(1).stderr;
    let error: serde_json::Value = serde_json::from_str(error.lines().next().unwrap()).unwrap();
    assert_eq!((error["file"].as_str(), error["code"].as_str()), (source.to_str(), Some("ensures")));
}

fn helpful_errors() {
    check(b"; caf\xE9\n")
        .expect_status(1)
        .expect_stderr("<stdin>:1:6: error[syntax]")
        .expect_stderr("another encoding");
    check(b"(\0f\0n\0").expect_status(1).expect_stderr("UTF-16 without");
    check("(import “std/io.sysp”)").expect_status(1).expect_stderr("curly");
    check("(fn f () i64\n  (let x (+ 1 2)\n  x)\n(fn g () unit)")
        .expect_status(1)
        .expect_stderr("<stdin>:2:3:");
    check("(fn length () i64 (lenght))").expect_status(1).expect_stderr("did you mean `length`");
    sysi().args(["--dump-after=desugar-fro", "-"]).outcome().expect_status(2).expect_stderr("desugar-for");
    sysi().args(["check", "--no-cahce", "-"]).outcome().expect_status(2).expect_stderr("--no-cache");
    sysi()
        .args(["check", "absent.sysp"])
        .outcome()
        .expect_status(2)
        .expect_stderr("cannot read `absent.sysp`");
    let many: String = (0..150).map(|n| format!("(fn f{n} () i64 oops)\n")).collect();
    assert_eq!(check(many).expect_stderr("50 more").stderr.matches("error[name]").count(), 100);
}

/// With 4 GB of address space. The time limit only turns a hang into a failure.
fn capped(args: &[&str], text: &str) -> Outcome {
    let mut shell = Command::new("sh");
    shell.args([
        "-c",
        "ulimit -v 3000000 && exec timeout 200 \"$@\" --no-cache -",
        "sh",
        env!("CARGO_BIN_EXE_sysi"),
    ]);
    shell.args(args).feed(text.as_bytes())
}

type Named = (&'static str, fn() -> String);

fn repeat(count: usize, each: impl Fn(usize) -> String) -> String {
    (0..count).map(each).collect()
}

fn past_the_limits() -> [Named; 11] {
    [
        ("squares", || {
            format!(
                "(spec sq ((x int)) int (* x x)) (fn f () unit (assert (> {}3{} 0)))",
                "(sq ".repeat(40),
                ")".repeat(40)
            )
        }),
        ("recursive_squares", || {
            "(spec sq ((n int)) int (decreases n) (if (<= n 0) 3 (* (sq (- n 1)) (sq (- n 1)))))
             (fn f () unit (assert (> (sq 40) 9)))"
                .into()
        }),
        ("brackets", || "(".repeat(5_000_000)),
        ("digits", || format!("(const N i64 {})", "9".repeat(3_000_000))),
        ("name", || format!("(const {} i64 1)", "n".repeat(100_000))),
        ("string", || format!("(const S (buf u8) \"{}\")", "s".repeat(2 << 20))),
        ("file", || " ".repeat(33 << 20)),
        ("doubling", || {
            repeat(80, |n| format!("(struct S{} (a S{n}) (b S{n}))", n + 1)) + "(struct S0 (x u8))"
        }),
        ("arrays", || "(fn f ((x (array (array (array u8 1000000000) 1000000000) 1000000000))) unit)".into()),
        ("constants", || repeat(20_000, |n| format!("(const C{n} i64 C{})", n + 1)) + "(const C20000 i64 0)"),
        ("operands", || format!("(fn f ((x w8)) w8 (+ {}))", "x ".repeat(1_000_000))),
    ]
}

fn hard_to_prove() -> [(Named, &'static str); 3] {
    [
        (
            ("squares", || format!("(fn f () i64 (let a 3) {} a)", "(set a (* a a))".repeat(40))),
            "error[overflow]",
        ),
        (
            ("unknown_squares", || format!("(fn f ((a i64)) i64 {} a)", "(set a (* a a))".repeat(40))),
            "error[overflow]",
        ),
        (
            ("deep_array", || {
                let (ty, element) = (
                    format!("{}u8{}", "(array ".repeat(70), " 1)".repeat(70)),
                    format!("{}xs{}", "(get ".repeat(70), " k)".repeat(70)),
                );
                format!(
                    "(fn f ((ref xs {ty}) (n i64)) unit (requires (forall (k 0 1) (< {element} n))) (assert (> n 5)))"
                )
            }),
            "error[assert]",
        ),
    ]
}

fn large_but_allowed() -> [Named; 7] {
    [
        ("breaks", || {
            let breaks = repeat(2_000, |n| format!("(when (= x {n}) (set r {}) (break))", n % 10));
            format!("(fn f ((x i64)) i64 (let r 0) (for (i 0 3) {breaks}) r) (fn main () i64 (f 1997))")
        }),
        ("inferred_loops", || {
            let search = |n| {
                format!(
                    "(let a 0) (while (and (< a (len xs)) (!= (get xs a) {n})) (set a (+ a 1))) (set r a)"
                )
            };
            format!(
                "(fn f ((ref xs (buf u8))) i64 (let r 0) {} r) (fn main () i64 (f \"\\xFF\\xFF\\xFF\\xFF\\xFF\\xFF\\xFF\"))",
                repeat(200, search)
            )
        }),
        ("fields", || {
            let (fields, writes) =
                (repeat(9_000, |n| format!("(f{n} u8)")), repeat(9_000, |n| format!("(set s.f{n} x)")));
            format!(
                "(struct S {fields}) (fn f ((mut s S) (x u8)) unit {writes})
                     (fn main () i64 (let s (zero S)) (f s 7) (as i64 s.f8999))"
            )
        }),
        ("doubled_constants", || {
            let ty = |n| format!("{}u8{}", "(array ".repeat(n), " 2)".repeat(n));
            let constants = repeat(24, |n| format!("(const C{} {1} (new {1} C{n} C{n}))", n + 1, ty(n + 1)));
            format!(
                "(const C0 u8 7) {constants} (fn main () i64 (as i64 {}C24{}))",
                "(get ".repeat(24),
                " 1)".repeat(24)
            )
        }),
        ("body", || {
            format!(
                "(fn f ((x w8)) w8 {} x) (fn main () i64 (as i64 (f 7)))",
                "(set x (+ (* x 5) 228))".repeat(50_000)
            )
        }),
        ("cond", || {
            let arms = repeat(5_000, |n| format!("((= x {n}) {})", n % 10));
            format!("(fn f ((x i64)) i64 (cond {arms} (else 0))) (fn main () i64 (f 4997))")
        }),
        ("nesting", || format!("(fn main () i64 {}7{})", "(do ".repeat(990), ")".repeat(990))),
    ]
}

fn faults() {
    let (scratch, tour) = (Scratch::new(), project("programs/tour.sysp"));
    let mut child = sysi()
        .arg("--dump-after=all")
        .arg(&tour)
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    drop(child.stdout.take());
    let closed = child.wait_with_output().unwrap();
    assert!(
        closed.status.success() && !String::from_utf8_lossy(&closed.stderr).contains("error"),
        "{closed:?}"
    );

    let build = |source: &Path, output: &Path| unproved("build").arg(source).arg("-o").arg(output).outcome();
    build(&tour, Path::new("/dev/full")).expect_status(2).expect_stderr("No space left");
    build(&tour, &scratch.path("absent/out")).expect_status(2).expect_stderr("cannot write");
    let (import, source) = (
        scratch.write("other.sysp", ""),
        scratch.write("main.sysp", "(import \"other.sysp\") (fn main () unit)"),
    );
    std::os::unix::fs::symlink(&source, scratch.path("link")).unwrap();
    for input in [&source, &import, &scratch.path("link")] {
        build(&source, input).expect_status(2).expect_stderr("would overwrite the input");
    }

    // A limit on the size of files stands in for a disk that fills while the output is written.
    let earlier = scratch.write("out/program", "earlier");
    let mut full = Command::new("sh");
    full.args([
        "-c",
        "trap '' XFSZ; ulimit -f 1 && exec \"$@\"",
        "sh",
        env!("CARGO_BIN_EXE_sysi"),
        "build",
        "--no-cache",
    ]);
    full.arg(&tour).arg("-o").arg(&earlier).outcome().expect_status(2).expect_stderr("cannot write");
    build(&scratch.write("bad.sysp", "(fn main () i64 oops)"), &earlier).expect_status(1);
    assert_eq!(std::fs::read_to_string(&earlier).unwrap(), "earlier");
    assert_eq!(std::fs::read_dir(scratch.path("out")).unwrap().count(), 1);
}

/// Damaged text is refused or compiled, and never panics or makes a pass give invalid IR.
fn fuzz(seeds: Vec<std::path::PathBuf>) {
    let seeds: Vec<_> = seeds.iter().map(|path| std::fs::read_to_string(path).unwrap()).collect();
    let odd = [
        "(",
        ")",
        "()",
        "\"",
        "'",
        "#|",
        ".",
        "-",
        "0x",
        "99999999999999999999999",
        "-1",
        "0",
        "é",
        "\0",
        "unit",
        "never",
    ];
    let mut accepted = 0;
    for seed in 0..cases("FUZZ", 1_500) {
        let mut random = fastrand::Rng::with_seed(seed);
        let text = &seeds[random.usize(..seeds.len())];
        let code = sysi_sexp::tokens(text).filter(|(token, _)| *token != sysi_sexp::Token::Comment);
        let mut tokens: Vec<&str> = code.map(|(_, range)| &text[range]).collect();
        for _ in 0..random.usize(1..3) {
            let (at, other) = (random.usize(..tokens.len()), random.usize(..tokens.len()));
            let is_word = |at: usize| !["(", ")"].contains(&tokens[at]);
            match random.u8(..8) {
                0 => tokens[at] = odd[random.usize(..odd.len())],
                1 if is_word(at) => tokens[at] = "",
                2 if is_word(other) => tokens.insert(at, tokens[other]),
                _ if is_word(at) && is_word(other) => tokens[at] = tokens[other],
                _ => {}
            }
        }
        let text = tokens.join(" ");
        let options = Options { emit: sysi::passes::options::Emit::Obj, ..Options::default() };
        let built = std::panic::catch_unwind(|| {
            with_program(&text, options, |session, unit| session.build(unit).map(drop))
        });
        let built = built.unwrap_or_else(|_| panic!("seed {seed} panics:\n{text}"));
        assert!(
            !built.as_ref().is_err_and(|why| why.is_empty() || why.contains("gave invalid IR")),
            "seed {seed}: {built:?}\n{text}"
        );
        accepted += usize::from(built.is_ok());
    }
    assert!(accepted > 0);
}
