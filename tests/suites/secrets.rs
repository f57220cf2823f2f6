//! Secrets: what the source may not do with them, and the time and the traces of the code that is made.

mod faults;
mod random;

use crate::support::{Outcome, Run, SOLVER, Scratch, Suite, project, sysi};

const PROGRAMS: [&str; 5] = ["chacha-block", "compare", "wipe-and-scrub", "secret-sha256", "secret-forms"];
const BUILDS: [[&str; 2]; 5] = [
    ["rv64im", "-O0"],
    ["rv32imac", "-O2"],
    ["rv32ec", "-Os"],
    ["rv64i", "-O2"],
    ["rv32im_zba_zbb_zbs_zicond", "-O2"],
];

pub fn register(suite: &mut Suite) {
    for name in PROGRAMS {
        suite.test(format!("secrets::builds::{name}"), &[SOLVER], move || builds(name));
    }
    suite.test("secrets::leaks", &[], leaks);
    suite.test("secrets::words", &[SOLVER], words);
    suite.test("secrets::unrolled", &[SOLVER], unrolled);
    suite.test("secrets::links", &[SOLVER], links);
    suite.test("secrets::traces", &[SOLVER], traces);
    suite.test("secrets::scrub", &[SOLVER], scrub);
    suite.test("secrets::cost", &[SOLVER], cost);
    suite.test("secrets::faults", &[SOLVER], faults::are_caught);
    suite.test("secrets::random", &[SOLVER], random::programs);
}

fn on(source: &str, args: &[&str]) -> Outcome {
    sysi().args(args).arg(Scratch::new().write("a.sysp", source)).outcome()
}

fn source(name: &str) -> String {
    std::fs::read_to_string(project(format!("tests/language/{name}.sysp"))).unwrap()
}

/// The same program with no secrets.
fn public(source: &str) -> String {
    let plain = |text: String, ty: &str| text.replace(&format!("(secret {ty})"), ty);
    ["w8", "w16", "w32", "w64", "bool"].into_iter().fold(source.replace("(declassify ", "(do "), plain)
}

fn builds(name: &str) {
    let (scratch, path) = (Scratch::new(), project(format!("tests/language/{name}.sysp")));
    for [target, level] in BUILDS {
        let exe = scratch.path("a");
        let built = sysi().args(["build", "--target", target, level, "-o"]).arg(&exe).arg(&path).succeeds();
        assert!(
            built.stderr.contains("\nproved: constant time") && !built.stderr.contains("warning"),
            "{}",
            built.stderr
        );
        assert_eq!(
            sysi().arg("sim").arg(&exe).succeeds().stdout,
            std::fs::read(path.with_extension("out")).unwrap()
        );
    }
}

const LEAKS: [&str; 32] = [
    "(when c (set p 1))",
    "(while (> s 0) (set s (- s 1)))",
    "(cond (c (set p 1)))",
    "(let x (and c true))",
    "(let x (=> true c))",
    "(let x (< 1 s 9))",
    "(match s (0 (set p 1)) (else (set p 2)))",
    "(let x (<< p s))",
    "(let x (rotl p (& s 31)))",
    "(let x (% 9 s))",
    "(let x (as u32 s))",
    "(let x (wrap i64 s))",
    "(let x (as i64 c))",
    "(let x (as f64 s))",
    "(let x (saturate w8 s))",
    "(let x w32 s)",
    "(let x 0) (set x s)",
    "(set p (do (let y s) (if true p y)))",
    "(set p (select c 1 2))",
    "(let x i64 (select c 1 2))",
    "(set p (replace s 0))",
    "(set p (popcount s))",
    "(set p (load-le w32 keys 0))",
    "(store-le bytes 0 s)",
    "(copy bytes keys)",
    "(when (= keys keys) (set p 1))",
    "(look s)",
    "(keep p)",
    "(let x (new (array w32 1) s))",
    "(mmio-write port.data s)",
    "(csr-write mscratch (as wsize s))",
    "(let (mut y) s) (set p y)",
];

fn leaks() {
    let program = |form: &str| {
        format!(
            "(mmio port 0x1000_0000 (data w32 0)) (fn look ((ref x w32)) unit) (fn keep ((ref x (secret w32))) unit)
            (fn f ((s (secret w32)) (c (secret bool)) (p w32) (ref keys (array (secret w8) 4)) (mut bytes (array w8 4))) unit {form})"
        )
    };
    let check = |source: &str| on(source, &["check", "--no-verify"]);
    for form in LEAKS {
        let refused = check(&program(form));
        assert!(refused.stderr.contains("error[secret]"), "{form}: {}", refused.stderr);
        check(&public(&program(form))).expect_status(0);
    }
    check("(dma key (array (secret w8) 4))").expect_stderr("error[secret]");
    check("(region key (array (secret w8) 4) 0x1000)").expect_stderr("error[secret]");
    check("(const A (secret w8) 1) (const B w8 A)").expect_stderr("error[secret]");
    check("(fn f ((x (secret u8))) unit)").expect_stderr("only a word or a `bool`");
    check(&program("(let a (+ s 1)) (let b (> a p)) (when b (set p 1))"))
        .expect_stderr("`b` is computed from a secret")
        .expect_stderr("`a` is computed from a secret")
        .expect_stderr("`s` is declared secret");
}

/// None of the words is reserved.
fn words() {
    let source = "(struct (secret T) (x T)) (fn scrub () unit) (fn wipe ((x u8)) u8 x) (fn select () u8 2) (fn declassify ((s (secret u8))) u8 s.x)
        (fn main () i64 (scrub) (+ (as i64 (wipe (select))) (as i64 (declassify (new (secret u8) 3)))))";
    on(source, &["run"]).expect_status(5);
}

/// A pointer that walks a slot ends just past it.
fn unrolled() {
    let source = "(fn mix ((mut s (array (secret w32) 8)) (a (secret w32))) unit (inline never)
          (let m (new (array (secret w32) 8) a a a a a a a (+ a 1))) (for (i 0 8) (put s i (+ (get s i) (get m i)))))
        (fn main () i64 (let s (zero (array (secret w32) 8))) (mix s 1) (as i64 (declassify (get s 7))))";
    BUILDS
        .into_iter()
        .for_each(|[target, level]| _ = on(source, &["run", "--target", target, level]).expect_status(2));
}

fn links() {
    let (scratch, compare) = (Scratch::new(), source("compare"));
    let report = on(&compare, &["report"]).expect_status(0).text();
    assert!(
        report.contains("in `report`, (declassify (same a b))") && report.contains("proved: constant time"),
        "{report}"
    );
    let (path, out) = (scratch.write("a.sysp", &compare), scratch.path("a"));
    sysi()
        .args(["build", "--no-validate", "-o"])
        .arg(&out)
        .arg(&path)
        .succeeds()
        .expect_stderr("not proved: constant time");
    sysi()
        .args(["validate", "--binary"])
        .arg(&out)
        .arg(&path)
        .succeeds()
        .expect_stderr("\nproved: constant time");
    assert!(!on("(fn main () i64 0)", &["report"]).text().contains("constant time"));
    let recursive = "(fn f ((n u8)) u8 (scrub) (if (< n 2) n (max (f (- n 1)) (f (- n 2)))))";
    on(recursive, &["validate", "--emit", "obj"]).expect_status(1).expect_stderr("cannot be scrubbed");
}

/// The key comes from the input, and reaches multiplication, copies and comparisons.
const KEYED: &str = "(import \"std/io.sysp\")
    (fn work ((ref key (array (secret w8) 200))) (secret w64) (inline never)
      (let other key) (let sum (secret w64) 1)
      (for (i 0 3) (let x (load-le w64 other (* 8 i))) (set sum (+ (* sum x) (min x sum) (mul-high x sum) (>> x i) (clz x))))
      (wipe other) sum)
    (fn main () i64 (let key (zero (array (secret w8) 200)))
      (for (i 0 24) (put key i (wrap w8 (get-byte))))
      (let sum (work key)) (atomic sink (set sink sum)) 0)
    (global sink (secret w64) 0)";

fn traces() {
    let scratch = Scratch::new();
    let are_equal = |source: &str, [target, level]: [&str; 2]| {
        sysi()
            .args(["build", "--target", target, level, "-o"])
            .arg(scratch.path("a"))
            .arg(scratch.write("a.sysp", source))
            .succeeds();
        let traces = [[0; 24], [255; 24], *b"correct horse battery st"].map(|key| {
            let trace =
                sysi().args(["sim", "--trace"]).arg(scratch.path("a")).feed(&key).expect_status(0).stderr;
            // What a register is given comes last, after any address.
            trace.lines().map(|line| line.split(" = ").next().unwrap().to_owned()).collect::<Vec<_>>()
        });
        assert!(traces[0].iter().any(|line| line.contains(" [0x")));
        traces.iter().all(|trace| *trace == traces[0])
    };
    BUILDS.into_iter().for_each(|build| assert!(are_equal(KEYED, build), "{build:?}"));
    assert!(!are_equal(&public(KEYED), BUILDS[0]));
}

/// Calls `spread`, and exits with 1 if a register or the stack then holds a word that is like the key.
const SEARCH: &str = ".globl main\nmain: addi sp, sp, -16; sw ra, 0(sp); lla a0, key; call spread; lla ra, seen
    .irp n, 5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31\nsw x\\n, 4*\\n(ra)\n.endr
    li a0, 1; li t2, 0x5EC7; addi t0, ra, 128
1:  lhu t1, 2(ra); beq t1, t2, 3f; addi ra, ra, 4; bne ra, t0, 1b; addi ra, sp, -2000
2:  lhu t1, 2(ra); beq t1, t2, 3f; addi ra, ra, 4; bne ra, sp, 2b; li a0, 0
3:  li a1, 0; lw ra, 0(sp); addi sp, sp, 16; ret
    .data\nkey: .word 0x5EC70000\nseen: .zero 128\n";

fn scrub() {
    let source = "(fn inner ((k (secret w32))) (secret w32) (inline never)
          (let copies (zero (array (secret w32) 40))) (for (i 0 40) (put copies i (+ k (as w32 i)))) (get copies 9))
        (fn spread ((mut key (secret w32))) unit (scrub) (let first (inner key)) (set key (^ first (inner first) key)))";
    let scratch = Scratch::new();
    for level in ["-O0", "-O2"] {
        for (source, status) in [(source.to_owned(), 0), (source.replace("(scrub)", ""), 1)] {
            let inputs = [scratch.write("a.sysp", source), scratch.write("search.s", SEARCH)];
            sysi().args(["run", "--target", "rv32im", level]).args(inputs).outcome().expect_status(status);
        }
    }
}

fn cost() {
    let instructions = |source: &str, target| -> f64 {
        let stats = on(source, &["run", "--stats", "--target", target]).expect_status(0).stderr;
        stats.lines().find_map(|line| line.strip_prefix("instructions=")).expect(&stats).parse().unwrap()
    };
    for name in ["chacha-block", "secret-sha256"] {
        for target in ["rv32im", "rv64im"] {
            // One block is too few to outweigh the printing.
            let source = source(name)
                .replace("(block key 1 nonce out)", "(for (n 0 16) (block key (as w32 n) nonce out))");
            let ratio = instructions(&source, target) / instructions(&public(&source), target);
            println!("{name} on {target}: {ratio:.3}");
            assert!(ratio <= 1.05, "{name} on {target}: {ratio}");
        }
    }
}
