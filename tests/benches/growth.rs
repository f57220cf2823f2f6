//! How the time and the memory of a build with every check grow with the program.
//!
//! `./x bench growth [SHAPE]...`. Time is processor time, the solver's included. Memory is the most
//! that the compiler has resident. Bash's `time` and `--stats` give them.

#[path = "../suites/support.rs"]
mod support;

use std::process::Command;

use support::{Run, Scratch};

type Shape = (&'static str, fn(usize) -> String, &'static [usize]);

const SHAPES: [Shape; 10] = [
    ("breaks", breaks, &[800, 8000]),
    ("inferred-loops", inferred_loops, &[20, 200]),
    ("fields", fields, &[900, 9000]),
    ("functions", functions, &[300, 3000]),
    ("branches", branches, &[200, 2000]),
    ("branches-on-memory", branches_on_memory, &[200, 2000]),
    ("cond-arms", cond_arms, &[200, 2000]),
    ("loops", loops, &[200, 2000]),
    ("live-values", live_values, &[400, 4000]),
    ("lines", |lines| functions(lines / 10), &[100_000]),
];

fn each(count: usize, text: impl Fn(usize) -> String) -> String {
    (0..count).map(text).collect()
}

fn breaks(count: usize) -> String {
    let exits = each(count, |n| format!("(when (= x {n}) (set r {n}) (break))\n"));
    format!("(extern next () i64)\n(fn f () i64 (let r 0) (while true (let x (next))\n{exits}) r)")
}

fn inferred_loops(count: usize) -> String {
    let search =
        |n| format!("(let a 0) (while (and (< a (len xs)) (!= (get xs a) {n})) (set a (+ a 1))) (set r a)\n");
    format!("(fn f ((ref xs (buf u8))) i64 (let r 0)\n{} r)", each(count, search))
}

fn fields(count: usize) -> String {
    let writes = each(count, |n| format!("(set s.f{n} (+ (as i64 x) {n}))\n"));
    format!(
        "(struct S {})\n(fn f ((mut s S) (x i32)) unit\n{writes})",
        each(count, |n| format!("(f{n} i64)"))
    )
}

/// Ten lines each, with a contract, a loop, a branch and a call.
fn functions(count: usize) -> String {
    each(count, |n| {
        let (limit, start) = (n % 200 + 20, if n % 8 == 0 { "0".into() } else { format!("(f{} xs)", n - 1) });
        format!(
            "(fn f{n} ((ref xs (buf u8))) i64
  (ensures (<= 0 result (len xs)))
  (let first {start})
  (let count 0)
  (for (i first (len xs))
    (invariant (<= 0 count i))
    (when (< (get xs i) {limit})
      (set count (+ count 1))))
  count)\n\n"
        )
    })
}

fn branches(count: usize) -> String {
    let branch = |n| {
        format!(
            "  (if (< (& (>> x {}) 255) {}) (set s (+ s {})) (set x (+ (* x 3) {n})))\n",
            n % 56,
            n % 250 + 1,
            n % 7 + 1
        )
    };
    format!("(fn f ((x w64)) i64\n  (let s 0)\n{}  s)\n", each(count, branch))
}

fn branches_on_memory(count: usize) -> String {
    let branch = |n| {
        format!("  (when (< {n} (len xs)) (when (< (get xs {n}) 200) (put xs {n} (+ (get xs {n}) 7))))\n")
    };
    format!("(fn f ((mut xs (buf u8))) unit\n{})\n", each(count, branch))
}

fn cond_arms(count: usize) -> String {
    format!(
        "(fn f ((key i64) (x w32)) w32\n  (cond\n{}    (else x)))\n",
        each(count, |n| format!("    ((= key {}) (+ x {n}))\n", 3 * n))
    )
}

fn loops(count: usize) -> String {
    let one = |n| format!("  (for (i 0 (len xs)) (set s (+ (* s 31) (as w32 (get xs i)) {n})))\n");
    format!("(fn f ((ref xs (buf u8))) w32\n  (let s w32 0)\n{}  s)\n", each(count, one))
}

/// As many values as branches, all live across all of them.
fn live_values(count: usize) -> String {
    format!(
        "(extern next () w64)\n(fn f ((x w64)) w64\n{}{}{}  x)\n",
        each(count, |n| format!("  (let v{n} (next))\n")),
        each(count, |n| format!("  (when (< (& x 255) {}) (set x (next)))\n", n % 200 + 20)),
        each(count, |n| format!("  (set x (+ (>> x 1) v{n}))\n")),
    )
}

/// Seconds and megabytes: the least of three runs, or of one that is long.
fn measure(source: &str) -> [f64; 2] {
    let (scratch, mut best) = (Scratch::new(), [f64::INFINITY; 2]);
    let source = scratch.write("big.sysp", source);
    for _ in 0..3 {
        let mut command = Command::new("bash");
        command.args([
            "-c",
            "TIMEFORMAT='%U %S'; time \"$@\"",
            "bash",
            env!("CARGO_BIN_EXE_sysi"),
            "build",
            "--no-cache",
            "--stats",
        ]);
        let stderr =
            command.args(["--emit", "obj", "-o"]).arg(scratch.path("big.o")).arg(&source).succeeds().stderr;
        assert!(!stderr.contains("warning"), "{stderr}");
        let seconds: f64 =
            stderr.lines().last().unwrap().split(' ').map(|part| part.parse::<f64>().unwrap()).sum();
        let peak: f64 =
            stderr.lines().find_map(|line| line.strip_prefix("peak_memory_kb=")?.parse().ok()).unwrap();
        best = [best[0].min(seconds), best[1].min(peak / 1024.0)];
        if best[0] > 5.0 {
            break;
        }
    }
    best
}

fn main() {
    let wanted: Vec<_> = std::env::args().skip(1).filter(|arg| !arg.starts_with("--")).collect();
    println!("| shape | size | seconds | MB | times the time | times the memory |\n|{}", " --- |".repeat(6));
    for (name, program, sizes) in
        SHAPES.into_iter().filter(|shape| wanted.is_empty() || wanted.iter().any(|name| name == shape.0))
    {
        let mut smaller: Option<[f64; 2]> = None;
        for &size in sizes {
            let [seconds, megabytes] = measure(&program(size));
            let growth = smaller.map_or(" | ".into(), |small| {
                format!("{:.1} | {:.1}", seconds / small[0], megabytes / small[1])
            });
            println!("| {name} | {size} | {seconds:.2} | {megabytes:.0} | {growth} |");
            smaller = Some([seconds, megabytes]);
        }
    }
}
