//! `sysi report`, `--deny-assume`, `--max-stack`, and warnings of hollow proofs.

use serde_json::Value;

use crate::support::{Outcome, Run, SOLVER, Scratch, Suite, sysi};

pub fn register(suite: &mut Suite) {
    suite.test("report::lists_what_is_trusted", &[], lists_what_is_trusted);
    suite.test("report::termination", &[], termination);
    suite.test("report::an_instruction_is_no_extern", &[], an_instruction_is_no_extern);
    suite.test("report::stack_bounds", &[], stack_bounds);
    suite.test("report::a_bound_is_what_a_run_takes", &[], a_bound_is_what_a_run_takes);
    suite.test("report::hollow_proofs", &[SOLVER], hollow_proofs);
}

pub fn on(source: &str, args: &[&str]) -> Outcome {
    let scratch = Scratch::new();
    sysi().args(args).arg(scratch.write("a.sysp", source)).outcome()
}

fn report(source: &str, options: &[&str]) -> Value {
    let outcome = on(source, &[&["report", "--message-format", "json"], options].concat()).expect_status(0);
    serde_json::from_slice(&outcome.stdout).unwrap()
}

fn entry<'v>(report: &'v Value, section: &str, function: &str) -> &'v Value {
    report[section]
        .as_array()
        .unwrap()
        .iter()
        .find(|item| item["function"] == function)
        .unwrap_or_else(|| panic!("no `{function}` in {report}"))
}

fn an_instruction_is_no_extern() {
    let found = report("(fn leave () never (fence)\n  (jump 0x100))", &[]);
    assert!(entry(&found, "assumptions", "leave")["at"].as_str().unwrap().ends_with("a.sysp:2:3"), "{found}");
    assert_eq!(found["externs"], Value::Array(Vec::new()));
}

fn lists_what_is_trusted() {
    let source = "(extern sensor () i64 (ensures (<= 0 result)))
(lemma small ((n int)) (ensures (< n 9)) (assume (< n 9)))
(fn main () i64 (let n (sensor))
  (assume (< n 100)) (+ n 1))";
    let scratch = Scratch::new();
    let files = [
        scratch.write("a.sysp", source),
        scratch.write("sensor.s", ".globl sensor\nsensor: li a0, 1\nret\n"),
    ];
    let text = sysi().arg("report").args(files).succeeds().text();
    for part in [
        "a.sysp:4:3: in `main`, (assume (< n 100))",
        "in `small`",
        "`sensor` (ensures (<= 0 result))",
        "sensor.s",
        "proved: the machine code",
    ] {
        assert!(text.contains(part), "no `{part}` in:\n{text}");
    }
    let denied = on(source, &["check", "--deny-assume", "--message-format", "short"]).expect_status(1);
    assert_eq!(denied.expect_stderr("a.sysp:4:3: error[assume]").stderr.lines().count(), 2);
    on("(fn f () unit)", &["check", "--deny-assume"]).expect_status(0);
}

fn termination() {
    let source = "(extern wait () unit)
        (fn counted () unit (for (i 0 9)))
        (fn measured ((n u8)) unit (while (> n 0) (decreases n) (set n (- n 1))) (counted))
        (fn down ((n u8)) unit (decreases n) (when (> n 0) (down (- n 1))))
        (fn spin ((n u8)) unit (while (> n 0)))
        (fn outer () unit (spin 1))
        (fn again () unit (again))
        (fn waits () unit (wait))
        (fn even ((n u8)) unit (decreases n) (when (> n 0) (odd (- n 1))))
        (fn odd ((n u8)) unit (decreases n) (spin n) (when (> n 0) (even (- n 1))))";
    let proved = report(source, &[]);
    ["counted", "measured", "down"]
        .iter()
        .for_each(|name| assert_eq!(entry(&proved, "termination", name)["terminates"], true));
    for (name, why) in [
        ("spin", "a.sysp:5:32 has no"),
        ("outer", "calls `spin`"),
        ("again", "recursive"),
        ("waits", "`wait`"),
        ("even", "calls `odd`"),
    ] {
        let item = entry(&proved, "termination", name);
        assert!(item["terminates"] == false && item["text"].as_str().unwrap().contains(why), "{item}");
    }
    assert_eq!(entry(&report(source, &["--no-verify"]), "termination", "counted")["terminates"], false);
}

const DEEP: &str = "(extern fill ((mut xs (buf u8))) unit)
    (fn leaf () u8 (let xs (zero (array u8 1000))) (fill xs) (get xs 3))
    (fn top () u8 (let xs (zero (array u8 500))) (fill xs) (max (leaf) (get xs 0)))";

fn stack_bounds() {
    let options = ["-O0", "--extern-stack", "fill=100", "--extern-stack", "memset=0"];
    let bytes = entry(&report(DEEP, &options), "stack", "top")["bytes"].as_u64().unwrap();
    assert!((1600..1700).contains(&bytes), "{bytes}");
    let build = |source, limit: u64, more: &[&str]| {
        on(source, &[&["validate", "--emit", "obj", "--max-stack", &limit.to_string()], more].concat())
    };
    build(DEEP, bytes, &options).expect_status(0);
    build(DEEP, bytes - 1, &options)
        .expect_status(1)
        .expect_stderr("error[stack]")
        .expect_stderr("top, leaf, fill");
    build(DEEP, 9000, &["--extern-stack", "memset=0"])
        .expect_status(1)
        .expect_stderr("whatever the extern `fill` takes");
    let recursive = "(fn f ((n w8)) w8 (if (= n 0) 1 (* (f (- n 1)) (f (>> n 1)))))";
    build(recursive, 9000, &[]).expect_status(1).expect_stderr("`f` is recursive");
    let unproved = |emit| {
        let line = ["build", "--no-verify", "--no-validate", "--max-stack", "8", "-o", "-", "--emit", emit];
        on(DEEP, &line)
    };
    unproved("obj").expect_status(1).expect_stderr("leaves unproved").expect_stderr("error[stack]");
    unproved("c").expect_status(0).expect_stderr("`--max-stack` is not checked");
}

/// An extern at the bottom of the calls measures how far `sp` has gone down since `outer` was called.
fn a_bound_is_what_a_run_takes() {
    let source = "(extern depth ((ref xs (buf u8))) i64)
        (fn inner () i64 (let xs (new (array u8 3) 1 2 3)) (max (depth xs) 0))
        (fn outer () i64 (let xs (new (array u8 9) 1 2 3 4 5 6 7 8 9)) (max (depth xs) (inner)))";
    let assembly = ".globl main, depth\nmain: addi sp, sp, -16\nsd ra, 0(sp)\nmv tp, sp\ncall outer\nld ra, 0(sp)\naddi sp, sp, 16\nret\ndepth: sub a0, tp, sp\nret\n";
    let scratch = Scratch::new();
    let files = [scratch.write("a.sysp", source), scratch.write("a.s", assembly)];
    for level in ["-O0", "-O2"] {
        let report = sysi()
            .args(["report", level, "--message-format", "json", "--extern-stack", "depth=0"])
            .args(&files)
            .succeeds();
        let bound = entry(&serde_json::from_slice(&report.stdout).unwrap(), "stack", "outer")["bytes"]
            .as_i64()
            .unwrap();
        sysi().args(["run", level]).args(&files).outcome().expect_status(bound as i32);
    }
}

fn hollow_proofs() {
    let hollow = [
        "(fn f ((n i64)) i64 (requires (< 5 n 3)) (/ 1 0))",
        "(fn f ((n w8)) unit (assume (= (* n n) 2)))",
        "(extern e () u8 (ensures (> result 300)))",
    ];
    for source in hollow {
        on(source, &["check"]).expect_status(0).expect_stderr("warning[vacuous]");
    }
    assert!(
        !on("(fn f ((n w8)) unit (assume (= (* n n) 4)))", &["check"])
            .expect_status(0)
            .stderr
            .contains("warning")
    );
}
