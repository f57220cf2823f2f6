//! `--recheck` gives the solver every goal that was closed without it, as it was written.

use std::path::Path;

use sysi::ir::Code;
use sysi::smt::{self, Engine, Facts, Interval, Settings, Sort};

use crate::prove::{provable, stem};
use crate::support::{Outcome, Run, SOLVER, Scratch, Suite, Tool, project, sysi};

pub fn register(suite: &mut Suite) {
    for (at, path) in provable().into_iter().enumerate() {
        let target = if at % 3 == 0 { "rv32im" } else { "rv64im" };
        suite.test(format!("recheck::corpus::{}", stem(&path)), &[SOLVER], move || {
            confirms(&path, &["--target", target])
        });
    }
    suite.test("recheck::with_cvc5", &[Tool::Program("cvc5")], || {
        confirms(&project("tests/conformance/programs/gcd.sysp"), &["--solver", "cvc5"])
    });
    suite.test("recheck::asks_what_was_written", &[SOLVER], asks_what_was_written);
    suite.test("recheck::names_what_is_undecided", &[], names_what_is_undecided);
    suite.test("recheck::survives_a_crash", &[], survives_a_crash);
    suite.test("recheck::refuses_a_false_goal", &[SOLVER], refuses_a_false_goal);
}

fn rechecked(path: &Path, options: &[&str]) -> Outcome {
    sysi().args(["validate", "--recheck", "--stats", "--emit", "obj"]).args(options).arg(path).succeeds()
}

/// The sum of a figure over all the checks.
fn total(outcome: &Outcome, figure: &str) -> u64 {
    let values = outcome.stderr.lines().filter_map(|line| line.split_once(&format!("_goals_{figure}=")));
    values.map(|(_, value)| value.parse::<u64>().unwrap()).sum()
}

fn confirms(path: &Path, options: &[&str]) {
    let outcome = rechecked(path, options);
    let [closed, rechecked, unconfirmed] = [
        total(&outcome, "simplified") + total(&outcome, "in_process"),
        total(&outcome, "rechecked"),
        total(&outcome, "unconfirmed"),
    ];
    assert!(closed == rechecked && unconfirmed <= 2 + rechecked / 50, "{}", outcome.stderr);
    assert!(
        outcome.stderr.contains("prove_goals_unconfirmed=0") || options.contains(&"cvc5"),
        "{}",
        outcome.stderr
    );
    assert_eq!(outcome.stderr.contains("did not confirm"), unconfirmed > 0, "{}", outcome.stderr);
}

const CANCELS: &str = "(fn f ((x w8) (y w8)) unit (assert (= (^ (^ x y) y) x)))";

fn asks_what_was_written() {
    let scratch = Scratch::new();
    let queries = scratch.path("queries");
    let outcome = rechecked(&scratch.write("a.sysp", CANCELS), &["--dump-smt", queries.to_str().unwrap()]);
    assert_eq!(
        [total(&outcome, "in_process"), total(&outcome, "solver"), total(&outcome, "unconfirmed")],
        [0; 3]
    );
    let query = std::fs::read_to_string(queries.join("prove.f.1.smt2")).unwrap();
    assert_eq!(query.matches("bvxor").count(), 2, "{query}");
    assert!(queries.join("validate.f.1.smt2").exists());
}

/// A solver that decides nothing.
pub fn useless_solver(scratch: &Scratch) -> std::path::PathBuf {
    let script = "#!/bin/sh\nwhile read -r line; do case $line in
        *check-sat*) echo unknown ;; *end-of-reply*) echo end-of-reply ;; esac; done\n";
    let solver = scratch.write("z3", script);
    std::fs::set_permissions(&solver, std::os::unix::fs::PermissionsExt::from_mode(0o755)).unwrap();
    solver
}

fn names_what_is_undecided() {
    let scratch = Scratch::new();
    let solver = useless_solver(&scratch);
    let outcome = rechecked(&scratch.write("a.sysp", CANCELS), &["--solver", solver.to_str().unwrap()]);
    assert_eq!(total(&outcome, "unconfirmed"), total(&outcome, "rechecked"));
    outcome
        .expect_stderr("did not confirm 1 of the rechecked goals of `prove` in `f`")
        .expect_stderr("a.sysp:1:28")
        .expect_stderr("rechecked goals of `validate` in `f`");
}

fn survives_a_crash() {
    let scratch = Scratch::new();
    let solver = useless_solver(&scratch);
    std::fs::write(&solver, std::fs::read_to_string(&solver).unwrap().replace("echo unknown", "exit 1"))
        .unwrap();
    let outcome = rechecked(&scratch.write("a.sysp", CANCELS), &["--solver", solver.to_str().unwrap()]);
    assert!(total(&outcome, "rechecked") > 0);
    assert_eq!(total(&outcome, "unconfirmed"), total(&outcome, "rechecked"));
}

/// A note is taken on trust in process, and the solver is not told of it.
fn refuses_a_false_goal() {
    let engine = Engine::new(Settings { recheck: true, ..Settings::default() });
    let (mut terms, mut facts) = (engine.terms(), Facts::default());
    let x = terms.fresh(Sort::Int);
    let (path, goal) = (facts.note(smt::Path::START, x, Interval::new(0, 9)), terms.between(0, x, 10));
    let error = engine.session("test", "f").closes(&mut terms, &mut facts, path, goal).unwrap_err();
    assert!(error.code == Code::Internal && error.message.contains("refutes"), "{error:?}");
}
