//! `sysi refine`: every lowering is proved, and a wrong module never is.

pub mod mutants;

use std::path::Path;

use sysi::driver::{Checks, Session};
use sysi::interp::{self, World};
use sysi::ir::Unit;
use sysi::ir::graph::sysi::Module;
use sysi::passes::{Options, Storage};

use crate::prove::{provable, stem};
use crate::support::{Outcome, Run, SOLVER, Scratch, Suite, project, sysi};

/// The programs of `tests/language` that are mutated.
pub const MUTATED: [&str; 4] = ["frame-receiver", "outbox", "data-forms", "rows"];

pub fn register(suite: &mut Suite) {
    for path in provable() {
        suite.test(format!("refine::lowering::{}", stem(&path)), &[SOLVER], move || {
            for target in ["rv64im", "rv32im"] {
                let mut command = sysi();
                command.args(["refine", "--no-verify", "--no-cache", "--target", target]).arg(&path);
                command.succeeds().expect_stderr("proved: the module does what the source does");
            }
        });
    }
    for name in ["features", "mailbox", "ring-buffer", "uart"] {
        suite.test(format!("refine::mutants::{name}"), &[SOLVER], move || {
            mutants(&project(format!("tests/conformance/programs/{name}.sysp")), 3)
        });
    }
    // More of these are harmless, since nothing reads the bytes of an enum's other variants.
    for name in MUTATED {
        suite.test(format!("refine::mutants::{name}"), &[SOLVER], move || {
            mutants(&project(format!("tests/language/{name}.sysp")), 1)
        });
    }
    suite.test("refine::planted_faults", &[SOLVER], planted_faults);
    suite.test("refine::facts_from_contracts", &[SOLVER], facts_from_contracts);
    suite.test("refine::facts_from_indices", &[SOLVER], facts_from_indices);
    suite.test("refine::edits_that_keep_the_meaning", &[SOLVER], edits_that_keep_the_meaning);
    suite.test("refine::declarations", &[SOLVER], declarations);
    suite.test("refine::twins", &[SOLVER], twins);
}

/// All of them with `MUTATE=all`, and otherwise a seeded sample.
pub fn sample<T>(mut all: Vec<T>, count: usize) -> Vec<T> {
    if std::env::var("MUTATE").as_deref() != Ok("all") {
        fastrand::Rng::with_seed(5).shuffle(&mut all);
        all.truncate(count);
    }
    all
}

pub fn behaviour(session: &Session, module: &Module) -> (Vec<u8>, Option<u8>) {
    let (mut input, mut output) = (&b""[..], Vec::new());
    let mut world = World::new(&mut input, &mut output);
    world.fuel = 10_000_000;
    let status = interp::run(&Unit::Sysi(module.clone()).widen(session.cx.arena), &mut world, false).ok();
    drop(world);
    (output, status)
}

/// Each mutant is rejected, or else runs exactly as the original.
fn mutants(path: &Path, rejected_per_survivor: u32) {
    let storage = Storage::default();
    let mut session = Session::new(&storage, Options::default(), Default::default(), Checks::none());
    let unit = session.load(&[path.into()]).unwrap();
    let mut module = session.module(unit).unwrap();
    assert_eq!(session.refine_module(&module), Ok(()));
    let (expected, mut all) = (behaviour(&session, &module), Vec::new());
    for (at, function) in module.functions.iter().enumerate() {
        all.extend(
            function
                .blocks
                .iter()
                .flat_map(|block| mutants::of_block(&function.copy_block(block.label)))
                .map(|(what, block)| (at, what, block)),
        );
    }
    let (mut malformed, mut rejected, mut survived) = (0, 0, 0);
    for (at, what, block) in sample(all, 60) {
        let (name, label) = (module.functions[at].name, block.label);
        let original = module.functions[at].copy_block(label);
        module.functions[at].put_block(block);
        if Unit::Sysi(module.clone()).validate(&bumpalo::Bump::new()).is_err() {
            malformed += 1;
        } else if let Err(errors) = session.refine_module(&module) {
            assert!(errors.iter().all(|error| error.code == sysi::ir::Code::Refine), "{errors:?}");
            rejected += 1;
        } else {
            survived += 1;
            println!("survived in {name}: {what}");
            assert!(behaviour(&session, &module) == expected, "in {name}, this changes the run: {what}");
        }
        module.functions[at].put_block(original);
    }
    println!("{}: {malformed} malformed, {rejected} rejected, {survived} survived", stem(path));
    assert!(rejected > rejected_per_survivor * survived);
}

/// Refines `source` against the lowering of `other`, with some edits to that module's text.
fn against(source: &str, other: &str, edits: &[(&str, &str)], options: &[&str]) -> Outcome {
    let scratch = Scratch::new();
    let lowered = sysi()
        .args(["lower", "--no-verify"])
        .args(options)
        .arg(scratch.write("other.sysp", other))
        .succeeds();
    let module = edits.iter().fold(lowered.text(), |module, (from, to)| {
        assert!(module.contains(from), "no `{from}` in:\n{module}");
        module.replacen(from, to, 1)
    });
    let mut command = sysi();
    command.arg("refine").arg(scratch.write("source.sysp", source)).args(options);
    command.arg("--module").arg(scratch.write("m.sysi", module)).outcome()
}

const COUNT: &str = "
(fn count ((n w64)) w64
  (let s w64 0)
  (let i w64 0)
  (while (< i n)
    (set s (+ s i))
    (set i (+ i 1)))
  s)";

/// No test input would reach these.
fn planted_faults() {
    let rare = "(fn f ((x w64)) w64 (+ x (as w64 (= x 0x7FFFF800))))";
    let outcome = against("(fn f ((x w64)) w64 x)", rare, &[], &[]).expect_status(1);
    outcome
        .expect_stderr("error[refine]: in `f`, from its entry: the result differs")
        .expect_stderr("x = 0x7ffff800");

    let late = COUNT.replace("(+ s i)", "(+ s i (as w64 (= i 1000000)))");
    let outcome = against(COUNT, &late, &[], &[]).expect_status(1).expect_stderr("i = 0xf4240");
    outcome.expect_stderr("from the cut at line 5: after a turn of the loop, `s` differs");

    let first = "(fn f ((ref xs (buf u8))) u8 (requires (< 0 (len xs))) (get xs 0))";
    let beyond = first.replace("(get xs 0)", "(get xs 1) (get xs 0)");
    against(first, &beyond, &[], &[]).expect_status(1).expect_stderr("that the source does not");

    let endless = "(fn f () unit (while true))";
    against("(fn f () unit)", endless, &[], &[]).expect_status(1).expect_stderr("the source returns where");
    against(endless, "(fn f () unit)", &[], &[]).expect_status(1).expect_stderr("the source enters a loop");

    // Two unwritten bytes need not be equal.
    let padded = "(struct P (a w8) (b w64)) (fn f () w8 (let p (zero P)) (let q (zero P)) (^ p.a q.a))";
    let edits = [("(load u8 @p v0 0)", "(load u8 @p v0 1)"), ("(load u8 @q v1 0)", "(load u8 @q v1 1)")];
    against(padded, padded, &edits, &[]).expect_status(1).expect_stderr("unwritten");
}

/// The module that is lowered with the first clause has a fact, which none of the others gives.
fn facts_from_contracts() {
    let cases: [(&str, &[&str]); 5] = [
        (
            "(fn f ((n i64) (m i64)) i64 (requires ?) n)",
            &[
                "(< 0 n 100)",
                "(<= 0 n 99)",
                "(< 0 m 100)",
                "(or (< 0 n 100) (= m 1))",
                "(not (< 0 n 100))",
                "(and (< 0 n m) (< 100 m))",
            ],
        ),
        ("(fn f ((n w8)) w8 (requires ?) n)", &["(< n 9)", "(< (+ n 1) 10)", "(< n 10)"]),
        (
            "(struct S (a i32) (b i32)) (spec small ((s S)) bool ?) (fn f ((ref s S)) i32 (requires (small s)) s.b)",
            &["(< s.b 8)", "(< s.a 8)"],
        ),
        (
            "(extern e ((x i64)) i64 (ensures ?)) (fn f () i64 (e 1))",
            &["(<= result 7)", "(<= result 8)", "(<= x 7)"],
        ),
        ("(fn f () i64 (let n 9) (while (!= n 5) (invariant ?) (set n 5)) n)", &["(<= 5 n)", "(<= 4 n)"]),
    ];
    for (program, clauses) in cases {
        let strongest = program.replace('?', clauses[0]);

        for (at, clause) in clauses.iter().enumerate() {
            let outcome = against(&program.replace('?', clause), &strongest, &[], &[]);
            if at == 0 {
                outcome.expect_status(0)
            } else {
                outcome.expect_status(1).expect_stderr("can leave the range")
            };
        }
    }
}

/// An index is less than the length, but a slice may start there.
fn facts_from_indices() {
    let with = |body: &str| {
        format!(
            "(struct S (row (array u8 8)) (n i64)) (fn f ((ref s S) (i i64)) i64 (requires (<= 0 i 8)) {body})"
        )
    };
    let rv32 = ["--target", "rv32im"];
    for (source, fact, narrower) in [
        (with("(if (< i 8) (as i64 (get s.row i)) 0)"), "(range 0 7)", "(range 0 6)"),
        (with("(let (ref rest) (slice s.row i 8)) (len rest)"), "(range 0 8)", "(range 0 7)"),
    ] {
        against(&source, &source, &[], &rv32).expect_status(0);
        against(&source, &source, &[(fact, narrower)], &rv32)
            .expect_status(1)
            .expect_stderr("can leave the range");
    }
}

fn edits_that_keep_the_meaning() {
    against(COUNT, &COUNT.replace("(+ s i)", "(- (+ i s 5) 5)"), &[], &[]).expect_status(0);
    let bits = "(fn f ((a w32) (b w32)) w32 (if (< a b) (^ a b) 0))";
    against(bits, "(fn f ((a w32) (b w32)) w32 (if (>= a b) 0 (- (| a b) (& a b))))", &[], &[])
        .expect_status(0);
}

fn declarations() {
    let source = "(struct S (n i64)) (global g S (new S 7)) (const T (array u8 2) (new (array u8 2) 1 2))
        (extern e ((x i64)) unit) (fn f () u8 (e 1) (get T 1)) (fn h () unit)";
    let cases = [
        ("(new S 7)", "(new S 8)", "`g` does not hold the bytes"),
        ("1 2))", "1 3))", "`T` does not hold the bytes"),
        ("(global g S (new S 7))", "", "`g` is missing"),
        ("(fn h () unit)", "", "`h` is missing"),
        ("(fn h () unit)", "(fn h () unit) (fn more () unit)", "`more` is in the module, but not"),
        ("(fn h () unit)", "(fn h ((x u8)) unit)", "`h` differs from the source in its signature"),
        ("((x i64))", "((x i32))", "`e` is no extern"),
        ("(n i64)", "(n u64)", "`S` is not the source's struct"),
    ];
    against(source, source, &[], &[]).expect_status(0);
    for (from, to, message) in cases {
        against(source, &source.replace(from, to), &[], &[]).expect_status(1).expect_stderr(message);
    }
}

fn twins() {
    let source = "(struct S (n w64)) (global g S (zero S))
        (fn bump () unit (atomic g (set g.n (+ g.n 1))))
        (fn service () unit (bump))
        (fn task () unit (bump) (service))";
    let options = ["--user-entry", "task", "--gate", "service"];
    against(source, source, &[], &options).expect_status(0);
    let cases = [
        ("(call sysp_gate_service", "(call service", "the source calls `sysp_gate_service`"),
        ("(call sysp_kernel_bump", "(call bump", "`sysp_kernel_bump` is in the module, but not"),
        ("(call bump", "(call sysp_kernel_bump", "the source calls `bump`"),
        ("(call sysp_user_atomic_begin", "(call sysp_irq_save", "the source calls `sysp_user_atomic_begin`"),
        ("(mode user)", "(mode kernel)", "runs in the wrong mode"),
    ];
    for (from, to, message) in cases {
        against(source, source, &[(from, to)], &options).expect_status(1).expect_stderr(message);
    }
}
