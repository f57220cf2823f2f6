//! Proofs of what a program does: the theories, what is inferred, repairs, stability, and `sysi test`.

mod axioms;
mod stability;

use crate::prove::stem;
use crate::support::{Outcome, Run, SOLVER, Scratch, Suite, files_in, project, sysi};

pub fn register(suite: &mut Suite) {
    suite.test("specifications::axioms", &[SOLVER], axioms::are_proved_by_induction);
    suite.test("specifications::inference", &[SOLVER], inference);
    suite.test("specifications::measures", &[SOLVER], measures);
    suite.test("specifications::repairs", &[SOLVER], repairs);
    suite.test("specifications::undecided", &[SOLVER], undecided);
    suite.test("specifications::hidden_words", &[SOLVER], hidden_words);
    suite.test("specifications::cache", &[SOLVER], a_transparent_body_is_in_the_key);
    suite.test("specifications::tests", &[SOLVER], tests);
    suite.test("specifications::random_tests", &[], random_tests);
    for path in files_in("programs/challenges", "sysp") {
        suite.test(format!("specifications::challenges::{}", stem(&path)), &[SOLVER], move || {
            let proved = sysi().arg("check").arg(&path).succeeds();
            assert!(!proved.stderr.contains("warning"), "{}", proved.stderr);
            let count = if path.ends_with("matrix-product.sysp") { "0" } else { "20" };
            sysi().args(["test", "--random", count]).arg(&path).succeeds();
        });
    }
    stability::register(suite);
}

fn on(source: &str, args: &[&str]) -> Outcome {
    sysi().args(args).arg(Scratch::new().write("a.sysp", source)).outcome()
}

/// Each is proved with no invariant, and is not once the first text is the second.
const INFERRED: [(&str, &str, &str); 6] = [
    ("(fn f ((mut xs (buf u8))) unit (ensures (forall (k 0 (len xs)) (= (get xs k) (/ (get (old xs) k) 2))))
       (for (i 0 (len xs)) (put xs i (/ (get xs i) 2))))", "(i 0", "(i (min 1 (len xs))"),
    ("(fn f ((ref xs (buf u8)) (x u8)) bool (ensures (= result (exists (k 0 (len xs)) (= (get xs k) x))))
       (for-down (i 0 (len xs)) (when (= (get xs i) x) (return true))) false)", "(when (=", "(when (>="),
    ("(fn f ((ref xs (buf u8)) (x u8)) i64 (ensures (= result (count xs x)))
       (let n 0) (for (i 0 (len xs)) (when (= (get xs i) x) (set n (+ n 1)))) n)", "(let n 0)", "(let n 1)"),
    ("(spec small ((xs (buf u8)) (end int)) bool (forall (k 0 end) (< (get xs k) 9)))
      (fn f ((ref xs (buf u8))) i64 (ensures (small xs result))
       (let at 0) (while (and (< at (len xs)) (< (get xs at) 9)) (set at (+ at 1))) at)", "at) 9", "at) 10"),
    ("(struct P (x u8) (y u8))
      (fn f ((mut ps (buf P)) (from i64)) unit (requires (<= 0 from (len ps)))
       (ensures (= (slice ps 0 from) (slice (old ps) 0 from)))
       (for (i from (len ps)) (put ps i (new P 1 2))))", "(i from", "(i 0"),
    ("(fn f () unit (let xs (zero (array u8 9))) (let i 9)
       (while (> i 0) (set i (- i 1)) (put xs i (+ (get xs i) 255)))
       (assert (forall (k 0 9) (= (get xs k) 255))))", "(> i 0)", "(> i 1)"),
];

fn inference() {
    for (source, right, wrong) in INFERRED {
        on(source, &["check", "--show-inferred"]).expect_status(0).expect_stderr("inferred");
        assert!(source.contains(right));
        on(&source.replacen(right, wrong, 1), &["check"]).expect_status(1).expect_stderr("may not hold");
    }
}

fn measures() {
    let source = "(fn up ((n u8)) unit (let i u8 0) (while (< i n) (set i (+ i 1))))
        (fn halves ((x w32)) unit (while (!= x 0) (set x (>> x 1))))
        (fn breaks ((n u8)) unit (while true (when (= n 0) (break)) (set n (- n 1))))
        (fn stays ((n u8)) unit (let i u8 0) (while (< i n) (set i (min (+ i 1) 7))))
        (fn passes ((x w8)) unit (while (!= x 0) (set x (- x 2))))";
    let report = on(source, &["report"]).expect_status(0).text();
    for line in [
        "up: terminates",
        "halves: terminates",
        "breaks: terminates",
        "stays: not proved",
        "passes: not proved",
    ] {
        assert!(report.contains(line), "{report}");
    }
    on(source, &["check", "--show-inferred"]).expect_stderr("(decreases (- n i))");
}

/// The line goes where the `|` is.
const REPAIRED: [(&str, &str); 6] = [
    ("(fn f ((a u32) (b u32)) u32 |(/ a b))", "(requires (!= b 0))"),
    (
        "(fn f ((ref a (buf u8)) (mut b (buf u8))) unit |(for (i 0 (len a)) (put b i (get a i))))",
        "(requires (<= (len a) (len b)))",
    ),
    (
        "(fn g ((n u8)) unit (requires (> n 2))) (fn f ((x u8)) unit |(let half (/ x 2)) (g half))",
        "(requires (> (/ x 2) 2))",
    ),
    (
        "(fn slot ((key w32)) i64 |(as i64 (& key 15)))
      (fn f ((ref table (array u8 16)) (key w32)) u8 (get table (slot key)))",
        "(ensures (<= 0 result 15))",
    ),
    (
        "(fn lower ((a u8) (b u8)) u8 |(min a b))
      (fn f ((x u8) (y u8)) u8 (let low (lower x y)) (assert (<= low x)) low)",
        "(ensures (<= result a))",
    ),
    (
        "(fn f () u8 (let x u8 0) (while (< x 100) |(set x (+ x 2))) (/ 8 (- 1 (% x 2))))",
        "(invariant (!= (- 1 (% x 2)) 0))",
    ),
];

fn repairs() {
    for (source, line) in REPAIRED {
        on(&source.replace('|', ""), &["check"])
            .expect_status(1)
            .expect_stderr(&format!("add `{line}` before this"));
        on(&source.replace('|', &format!("{line} ")), &["check"]).expect_status(0);
    }
    // Neither a `requires` that cannot hold nor an `ensures` that is false is offered.
    for source in
        ["(fn f ((n u8)) unit (assert (< n 0)))", "(fn g () u8 0) (fn main () unit (let q (/ 1 (g))))"]
    {
        let outcome = on(source, &["check"]).expect_status(1);
        assert!(!outcome.stderr.contains("is proved if"), "{}", outcome.stderr);
    }
    let scratch = Scratch::new();
    scratch.write("part.sysp", REPAIRED[0].0.replace('|', ""));
    sysi()
        .arg("check")
        .arg(scratch.write("a.sysp", "(import \"part.sysp\")"))
        .outcome()
        .expect_stderr(REPAIRED[0].1);
}

fn undecided() {
    let source = "(fn f ((x u32) (y u32) (z u32)) unit (requires (and (> x 0) (> y 0)))
        (assert (!= (+ (* x x x) (* y y y)) (* z z z))))";
    on(source, &["check"]).expect_status(1).expect_stderr("the product `(* x x x)` used up the budget");
}

/// None of the words of specifications is reserved.
fn hidden_words() {
    let source = "(struct (seq T) (ghost T)) (fn opaque () unit) (fn transparent () u8 1) (fn test () unit) (fn reveal ((x u8)) unit)
        (fn count ((s (seq u8))) u8 s.ghost) (fn pow ((a u8) (b u8)) u8 (min a b)) (fn expect () unit)
        (fn sum ((a u8) (b u8)) u8 (ensures (<= result (sum (k 0 2) 255))) (opaque) (reveal 1) (max a b))
        (fn main () i64 (transparent) (test) (expect) (as i64 (sum (pow 9 8) (count (new (seq u8) 3)))))";
    on(source, &["run"]).expect_status(8);
}

fn a_transparent_body_is_in_the_key() {
    let source = "(fn one () u8 (transparent) 1) (fn f () unit (assert (= (one) 1)))";
    on(source, &["check"]).expect_status(0);
    on(&source.replace(") 1) (fn", ") 2) (fn"), &["check"]).expect_status(1);
}

fn tests() {
    let power = project("tests/language/fast-power.sysp");
    assert!(
        sysi()
            .arg("test")
            .arg(&power)
            .succeeds()
            .text()
            .contains("only a test prints this\ntest powers-of-two: ok")
    );
    let source = "(fn half ((x u8)) u8 (/ x 2)) (fn main () i64 7)
        (test good (expect (= (half 4) 2)))
        (test bad (expect true)
          (expect (= (half 4) 3)))";
    for how in [&["test"][..], &["test", "--compiled"], &["test", "--board", "sifive-e"]] {
        let outcome =
            on(source, how).expect_status(1).expect_stderr("error[expect]").expect_stderr("a.sysp:4:11");
        assert_eq!(outcome.text(), "test good: ok\ntest bad: FAILED\n1 passed, 1 failed\n");
    }
    on(source, &["test"]).expect_stderr("it comes to `(= 2 3)`");
    on(source, &["test", "--filter", "good"]).expect_status(0);
    on(&format!("{source} (test unbuilt (missing))"), &["run"]).expect_status(7);
    on("(fn f () unit (expect true))", &["test"]).expect_status(1).expect_stderr("belongs in a `test`");
    on("(fn f ((n u8)) unit (requires (> n 0))) (test t (f 0))", &["test"])
        .expect_status(1)
        .expect_stderr("error[requires]");
}

fn random_tests() {
    let fails = |source: &str, smallest: &str| {
        on(source, &["test", "--random", "300", "--solver", "/nonexistent"])
            .expect_status(1)
            .expect_stderr(&format!("fails: {smallest}\n"));
    };
    fails("(fn f ((x u32)) u32 (requires (> x 10)) (ensures (< result 1000)) x)", "x = 1000");
    fails(
        "(fn f ((ref a (buf u8)) (ref b (buf u8))) unit (for (i 0 (len a)) (let x (get b i))))",
        "a = [0], b = []",
    );
    fails(
        &std::fs::read_to_string(project("tests/prove/sort-loses-an-element.sysp")).unwrap(),
        "xs = [0 -1]",
    );
    let ring = std::fs::read_to_string(project("tests/language/ring-model.sysp")).unwrap();
    assert!(
        on(&ring, &["test", "--random", "30"]).expect_status(0).text().contains("fn pop: ok on 30 inputs")
    );
    let stale = ring.replace("(set q.head (wrapped (+ q.head 1)))", "");
    on(&stale, &["test", "--random", "100", "--filter", "pop"])
        .expect_status(1)
        .expect_stderr("q = (new Queue");
    let never = on("(fn f ((x u8)) unit (requires (< x 0)))", &["test", "--random", "9"]).expect_status(0);
    assert_eq!(never.expect_stderr("no input that meets").text(), "fn f: not tested\n0 passed, 0 failed\n");
}
