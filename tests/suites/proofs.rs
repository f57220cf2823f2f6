//! What using the prover is like: counterexamples, inference, stable queries, the cache, and bad solvers.

use std::collections::BTreeMap;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use serde_json::Value;

use crate::report::on;
use crate::support::{Outcome, Run, SOLVER, Scratch, Suite, Tool, files_in, project, sysi};

/// Its goal is not linear, so it needs the solver.
const HARD: &str = "(fn mix ((a w8) (b w8)) w8 (ensures (= result (^ a b))) (- (| a b) (& a b)))\n";

pub fn register(suite: &mut Suite) {
    suite.test("proofs::real_bugs", &[SOLVER], real_bugs);
    suite.test("proofs::weak_proofs", &[SOLVER], weak_proofs);
    suite.test("proofs::range_invariants_are_inferred", &[SOLVER], range_invariants_are_inferred);
    suite.test("proofs::stable_queries", &[SOLVER], stable_queries);
    suite.test("proofs::bad_operations_are_named", &[SOLVER], bad_operations_are_named);
    suite.test("proofs::impossible_calls", &[SOLVER], impossible_calls);
    suite.test("proofs::frames_are_checked", &[], frames_are_checked);
    suite.test("proofs::a_solver_out_of_memory", &[], a_solver_out_of_memory);
    suite.test("proofs::nothing_to_dump", &[], || {
        let scratch = Scratch::new();
        let options = ["check", "--dump-smt", scratch.path("queries").to_str().unwrap()].map(str::to_owned);
        on("(fn f () i64 1)", &options.each_ref().map(String::as_str))
            .expect_status(0)
            .expect_stderr("wrote nothing");
    });
    suite.test("proofs::cache", &[SOLVER], cache);
    suite.test("proofs::bad_solvers", &[], bad_solvers);
    suite.test("proofs::an_interrupt_ends_the_solver", &[], an_interrupt_ends_the_solver);
    suite.test("proofs::cvc5", &[Tool::Program("cvc5")], || {
        on(HARD, &["check", "--solver", "cvc5"]).expect_status(0);
        on(&HARD.replace("(^ a b)", "(+ a b)"), &["check", "--solver", "cvc5"])
            .expect_status(1)
            .expect_stderr("a real bug");
    });
}

fn rejected(source: &str, parts: &[&str]) {
    parts.iter().fold(on(source, &["check"]).expect_status(1), |outcome, part| outcome.expect_stderr(part));
}

fn real_bugs() {
    rejected(
        "(fn f ((a u8)) u8 (+ a 1))",
        &["counterexample: a = 255", "this is a real bug: running `f` with a = 255 fails here"],
    );
    rejected(
        "(fn f ((ref xs (buf u8))) unit (for (i 0 (+ (len xs) 1)) (get xs i)))",
        &["error[bounds]", "xs = [", "a real bug"],
    );
    let conjunct =
        "(struct P (x i8) (y i8)) (fn f ((p P)) i8 (ensures (and (<= result p.x) (<= result p.y))) p.x)";
    rejected(conjunct, &["`(<= result p.y)` may not hold", "p = (new P ", "a real bug"]);
    rejected(
        "(fn g ((n i64)) unit (requires (> n 0))) (fn f ((n i64)) unit (g n))",
        &["error[requires]", "a real bug"],
    );
}

fn bad_operations_are_named() {
    let index = "the index may be out of range";
    rejected(
        "(fn f ((ref xs (array u8 4))) unit (requires (forall (k 0 4) (= (get xs k) 0)))
                (assert (forall (k 0 5) (= (get xs k) 0))))",
        &[index],
    );
    rejected(
        "(spec last ((xs (buf u8))) int (get xs (len xs)))
              (fn f ((ref xs (buf u8))) unit (assert (= (last xs) 0)))",
        &["(get xs (len xs))", index],
    );
    rejected("(fn f ((a w8) (b w8)) unit (assert (<= (% a b) a)))", &["the divisor may be zero"]);
    rejected(
        "(fn f ((ref xs (buf u8))) unit (assert (= (len (slice xs 0 1)) 1)))",
        &["the ends of the slice"],
    );
    let guarded = on("(fn f ((a u8) (b u8)) unit (assert (=> (> b 0) (> (/ a b) 0))))", &["check"]);
    assert!(!guarded.expect_status(1).stderr.contains("divisor"));
}

fn impossible_calls() {
    let warns = |body: &str| {
        let externs = "(extern below ((n i64)) i64 (ensures (and (<= 0 result) (< result n))))
                       (extern root ((n w8)) w8 (ensures (= (* result result) n)))
                       (extern first ((mut xs (buf u8))) unit (ensures (exists (k 0 (len xs)) (= (get xs k) 0))))";
        on(&format!("{externs} (fn f ((n i64) (mut xs (buf u8))) unit {body})"), &["check"])
            .expect_status(0)
            .stderr
            .contains("[vacuous]")
    };
    for body in ["(when (< n 0) (below n))", "(root 2)", "(first (slice xs 0 0))", "(for (i 0 1) (below i))"]
    {
        assert!(warns(body), "{body}");
    }
    for body in ["(below n)", "(root 4)", "(first xs)", "(when (< n n) (below 0))"] {
        assert!(!warns(body), "{body}");
    }
}

/// A dump whose frames leave out what is written is not believed.
fn frames_are_checked() {
    let source = "(struct P (x i64) (y i64)) (fn f ((mut p P)) unit (while (< p.x 3) (set p.x 3)))";
    let dump = on(source, &["--dump-after=infer-frames"]).expect_status(0).text();
    let frames: Vec<_> = dump.match_indices("(writes (field p x))").map(|(at, _)| at).collect();
    assert_eq!(frames.len(), 2);
    for at in frames {
        let wrong = format!("{}{}", &dump[..at], dump[at..].replacen("p x", "p y", 1));
        on(&wrong, &["check"]).expect_status(3).expect_stderr("that its frame leaves out");
    }
}

fn a_solver_out_of_memory() {
    let scratch = Scratch::new();
    let solver =
        scratch.write("solver", "#!/bin/sh\nread line\necho '(error \"out of memory\")'\nexit 101\n");
    std::fs::set_permissions(&solver, std::fs::Permissions::from_mode(0o755)).unwrap();
    on(HARD, &["check", "--solver", solver.to_str().unwrap()]).expect_status(1).expect_stderr("undecided");
}

fn weak_proofs() {
    let contract = "(fn one () i64 1) (fn f ((n i64)) i64 (/ n (one)))";
    rejected(contract, &["not reproduced", "the contract of `one` may be too weak"]);
    let invariant = "(fn f () unit (let s w8 0) (let t w8 0) (for (i 0 9) (set s (+ s 2))) (set t (& s 1)) (assert (= t 0)))";
    rejected(invariant, &["not reproduced", "this loop's invariants may be too weak"]);
    rejected("(extern e () i64) (fn f () i64 (/ 1 (e)))", &["not replayed: the extern `e`"]);
}

/// An invariant on one line that only orders variables, fields, lengths and constants.
fn is_plain_range(line: &str) -> bool {
    let Some(claim) = line.trim().strip_prefix("(invariant (").and_then(|rest| rest.strip_suffix("))"))
    else {
        return false;
    };
    let operands = claim.replace("(len ", "");
    ["<= ", "< ", ">= ", "> "].iter().any(|op| claim.starts_with(op))
        && !operands.contains('(')
        && claim.matches('(').count() == claim.matches(')').count()
}

/// Deletes such invariants one after another, and keeps each deletion with which the program is still proved.
fn range_invariants_are_inferred() {
    let (mut deleted, mut all) = (0, 0);
    let examples =
        [files_in("tests/conformance/programs", "sysp"), files_in("programs/bench", "sysp")].concat();
    for path in examples {
        let text = std::fs::read_to_string(&path).unwrap();
        let mut lines: Vec<_> = text.lines().collect();
        let ranges: Vec<_> = (0..lines.len()).filter(|&at| is_plain_range(lines[at])).collect();
        let proves = |lines: &[&str]| on(&lines.join("\n"), &["check"]).status == Some(0);
        all += ranges.len();
        if proves(&lines.iter().copied().filter(|line| !is_plain_range(line)).collect::<Vec<_>>()) {
            deleted += ranges.len();
            continue;
        }
        for at in ranges {
            let line = std::mem::take(&mut lines[at]);
            if proves(&lines) {
                deleted += 1;
            } else {
                println!("needed in {}: {}", path.file_name().unwrap().display(), line.trim());
                lines[at] = line;
            }
        }
    }
    println!("{deleted} of {all} range invariants can be deleted");
    assert!(all > 10 && 5 * deleted >= 4 * all);
    let counting =
        "(fn f ((ref xs (buf u8))) i64 (let i 0) (while (< i (len xs)) (get xs i) (set i (+ i 1))) i)";
    on(counting, &["check", "--show-inferred"]).expect_status(0).expect_stderr("inferred (<= 0 i)");
    let probing = "(fn f ((ref xs (buf u8)) (i i64)) unit (requires (and (<= 0 i) (< i (len xs))))
        (for (t 0 (len xs)) (get xs i) (set i (if (= (+ i 1) (len xs)) 0 (+ i 1)))))";
    let shown = on(probing, &["check", "--show-inferred"]).expect_status(0).expect_stderr("inferred");
    assert!(!shown.stderr.contains("(<= i (+ t -1))"), "the loop's bound is shown as its index");
}

fn queries(source: &str) -> BTreeMap<String, String> {
    let scratch = Scratch::new();
    sysi()
        .arg("check")
        .arg(scratch.write("a.sysp", source))
        .arg("--dump-smt")
        .arg(scratch.path("smt"))
        .succeeds();
    let files = std::fs::read_dir(scratch.path("smt")).unwrap().map(|entry| entry.unwrap().path());
    let query = |path: PathBuf| {
        let solver = std::env::var_os("SYSI_SOLVER").unwrap_or("z3".into());
        let answer = Command::new(solver).arg(&path).outcome().text();
        assert!(["unsat", "sat", "unknown"].contains(&answer.trim()), "{answer}");
        (path.file_name().unwrap().to_str().unwrap().to_owned(), std::fs::read_to_string(path).unwrap())
    };
    files.map(query).collect()
}

fn stable_queries() {
    let own = "(spec twice ((n int)) int (decreases n) (if (<= n 0) 0 (+ 2 (twice (- n 1)))))
        (fn f ((a w8) (n u8)) w8 (requires (= (twice n) 4)) (ensures (= (& result 1) 0)) (* a (+ a 1)))";
    let other = "(struct S (x i64)) (spec aa ((n int)) int (decreases n) (if (<= n 0) 0 (aa (- n 1))))\n";
    let of_f = |source: &str| {
        queries(source).into_iter().filter(|(name, _)| name.starts_with("prove.f.")).collect::<Vec<_>>()
    };
    let alone = of_f(own);
    assert!(!alone.is_empty());
    assert_eq!(of_f(&format!("{other}{HARD}{own}")), alone);
    assert_eq!(
        of_f(&format!("{}\n{HARD}{}", own.replace("twice", "double"), other.replace("aa", "zz"))),
        alone
    );
}

fn figures(source: &Path, cache: &Path) -> Value {
    let mut command = sysi();
    command.env("SYSI_CACHE_DIR", cache).args([
        "validate",
        "--emit",
        "obj",
        "--stats",
        "--message-format",
        "json",
    ]);
    let outcome = command.arg(source).succeeds();
    let lines = outcome.stderr.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    lines.into_iter().find(|line| line["kind"] == "stats").unwrap()
}

fn cache() {
    let (scratch, text) = (
        Scratch::new(),
        std::fs::read_to_string(project("tests/conformance/programs/features.sysp")).unwrap(),
    );
    let cache = scratch.path("cache");
    let checked = |text: &str| {
        let figures = figures(&scratch.write("a.sysp", text), &cache);
        ["prove", "refine", "optimise", "validate"].map(|check| {
            figures["totals"][format!("{check}_functions_checked")]
                .as_u64()
                .unwrap_or_else(|| panic!("{figures}"))
        })
    };
    let leaf = "(fn leaf ((n u8)) u8 (ensures (< result 10)) (% n 7))\n(fn caller () u8 (+ (leaf 3) 1))\n";
    let first = checked(&format!("{leaf}{text}"));
    assert!(first.iter().all(|&count| count > 50), "{first:?}");
    assert_eq!(checked(&format!("{leaf}{text}")), [0; 4]);
    assert_eq!(checked(&format!("\n\n{leaf};; moved down\n{text}")), [0; 4]);
    let [prove, refine, _, validate] = checked(&format!("{}{text}", leaf.replace("7", "6")));
    assert!((prove, refine) == (1, 1) && (1..=2).contains(&validate));
    assert_eq!(checked(&format!("{}{text}", leaf.replace("10", "11")))[0], 2);
    let broken = scratch.write("b.sysp", format!("{}{text}", leaf.replace("10", "256")));
    sysi()
        .env("SYSI_CACHE_DIR", &cache)
        .arg("check")
        .arg(broken)
        .outcome()
        .expect_status(1)
        .expect_stderr("error[overflow]");

    for entry in std::fs::read_dir(&cache)
        .unwrap()
        .flat_map(|folder| std::fs::read_dir(folder.unwrap().path()).unwrap())
    {
        std::fs::write(entry.unwrap().path(), [7; 40]).unwrap();
    }
    assert_eq!(checked(&format!("{leaf}{text}"))[..2], first[..2]);
    sysi().env("SYSI_CACHE_DIR", scratch.path("a.sysp")).arg("check").arg(scratch.path("a.sysp")).succeeds();
}

fn with_solver(scratch: &Scratch, script: &str) -> Command {
    let solver = scratch.write("solver", format!("#!/bin/sh\n{script}\n"));
    std::fs::set_permissions(&solver, std::fs::Permissions::from_mode(0o755)).unwrap();
    let mut command = sysi();
    command.args(["check", "--no-cache", "--solver"]).arg(solver).arg(scratch.write("a.sysp", HARD));
    command
}

fn bad_solvers() {
    let answering = |answer: &str| {
        format!("while read line; do case $line in '(echo'*) {answer}; echo end-of-reply;; esac; done")
    };
    let ask = |script: &str| -> Outcome {
        with_solver(&Scratch::new(), script).env("SYSI_SOLVER_TIMEOUT", "1").outcome()
    };
    let cases = [
        ("exit 0".into(), "stopped without an answer"),
        ("echo unsat; kill -SEGV $$".into(), "stopped without an answer"),
        ("sleep 30".into(), "gave no answer"),
        (answering("echo banana"), "makes no sense"),
        (answering("echo '(error \"x\")'; echo unsat"), "makes no sense"),
        (answering("true"), "makes no sense"),
    ];
    for (script, message) in cases {
        ask(&script).expect_status(2).expect_stderr("error[solver]").expect_stderr(message);
    }
    ask(&answering("echo unknown")).expect_status(1).expect_stderr("undecided");
    on(HARD, &["check", "--solver", "no-such-solver"])
        .expect_status(2)
        .expect_stderr("there is no solver at");
}

fn wait_for<T>(mut probe: impl FnMut() -> Option<T>) -> T {
    let pause = |_: &_| std::thread::sleep(Duration::from_millis(10));
    (0..3000).inspect(pause).find_map(|_| probe()).expect("it to happen within half a minute")
}

fn an_interrupt_ends_the_solver() {
    use rustix::process::{Pid, Signal, kill_process};
    let scratch = Scratch::new();
    let script = format!("echo $$ > {:?}; exec sleep 60", scratch.path("pid"));
    let mut child = with_solver(&scratch, &script).stderr(Stdio::null()).spawn().unwrap();
    let solver: u32 = wait_for(|| std::fs::read_to_string(scratch.path("pid")).ok()?.trim().parse().ok());
    kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    assert!(!child.wait().unwrap().success());
    let is_gone =
        || std::fs::read_to_string(format!("/proc/{solver}/stat")).map_or(true, |stat| stat.contains(") Z "));
    wait_for(|| is_gone().then_some(()));
}
