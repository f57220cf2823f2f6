//! The simulator's speed beside QEMU's, on a program that runs long enough to hide start-up.

use std::process::Command;
use std::time::Instant;

const PROGRAM: &str = r#"
(import "std/io.sysp")
(fn mix ((mut table (buf w32)) (seed w32) (depth i64)) w32
  (let x seed)
  (for (i 0 16)
    (set x (^ x (<< x 13))) (set x (^ x (>> x 17))) (set x (^ x (<< x 5)))
    (let at (& x 65535))
    (if (< (get table at) x) (put table at (+ (get table at) x)) (set x (+ x (* 3 (get table at))))))
  (if (= depth 0) x (^ seed (mix table x (- depth 1)))))
(fn main () i64
  (let table (buf-new w32 65536))
  (let x w32 1)
  (for (round 0 1_000_000) (set x (+ 1 (mix table x 3))))
  (print-hex (as w64 x) 8)
  (free table)
  0)
"#;

/// The best of three runs, in seconds, with the output and what went to standard error.
fn time(command: &mut Command) -> (f64, Vec<u8>, Vec<u8>) {
    let run = |_| {
        let start = Instant::now();
        let output = command.output().unwrap();
        assert!(output.status.success(), "{output:?}");
        (start.elapsed().as_secs_f64(), output.stdout, output.stderr)
    };
    (0..3).map(run).min_by(|a, b| a.0.total_cmp(&b.0)).unwrap()
}

fn main() {
    let directory = tempfile::tempdir().unwrap();
    let (source, program) = (directory.path().join("mix.sysp"), directory.path().join("mix"));
    std::fs::write(&source, PROGRAM).unwrap();
    let sysi = || Command::new(env!("CARGO_BIN_EXE_sysi"));
    time(sysi().args(["build", "--no-verify", "--no-validate"]).arg(&source).arg("-o").arg(&program));
    let (ours, output, stats) =
        time(sysi().args(["sim", "--stats", "--message-format", "json"]).arg(&program));
    let (theirs, expected, _) = time(Command::new("qemu-riscv64").arg(&program));
    assert_eq!(output, expected);
    let count = serde_json::from_slice::<serde_json::Value>(&stats).unwrap()["totals"]["instructions"]
        .as_f64()
        .unwrap();
    for (name, seconds) in [("sysi sim", ours), ("qemu-riscv64", theirs)] {
        println!("{name:14} {seconds:6.2} s  {:6.0} million instructions a second", count / seconds / 1e6);
    }
    println!("sysi sim runs at 1/{:.1} of QEMU's speed", ours / theirs);
}
