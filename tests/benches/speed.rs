//! How long builds take against `gcc -O2 -c` on the C versions.
//!
//! `./x bench speed [ROUNDS]`. Each time is that of the whole process. The commands take turns, and
//! each counts with its fastest round, which is the one that other work disturbed least.

#[path = "../suites/support.rs"]
mod support;

use std::process::{Command, Stdio};
use std::time::Instant;

use support::{CROSS_GCC, Scratch, files_in, sysi};

const BUILDS: [(&str, &[&str]); 3] = [
    ("no proofs", &["--no-verify", "--no-validate"]),
    ("every proof", &["--no-cache"]),
    ("every proof, cached", &[]),
];

fn milliseconds(command: &mut Command) -> f64 {
    let start = Instant::now();
    let status = command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).status().unwrap();
    assert!(status.success(), "{command:?}");
    1000.0 * start.elapsed().as_secs_f64()
}

fn fastest<const N: usize>(rounds: usize, mut commands: [Command; N]) -> [f64; N] {
    let mut best = [f64::INFINITY; N];
    for _ in 0..rounds {
        commands
            .iter_mut()
            .zip(&mut best)
            .for_each(|(command, best)| *best = best.min(milliseconds(command)));
    }
    best
}

fn main() {
    let rounds = std::env::args().find_map(|arg| arg.parse().ok()).unwrap_or(7).max(2);
    let (scratch, sources) = (Scratch::new(), files_in("programs/bench", "sysp"));
    println!("| ms | gcc -O2 -c | {} |\n|{}", BUILDS.map(|build| build.0).join(" | "), " --- |".repeat(5));
    let mut logarithms = [0.0; 3];
    for source in &sources {
        let build = |options: &[&str], output: &str| {
            let mut command = sysi();
            command
                .env("SYSI_CACHE_DIR", scratch.path("cache"))
                .arg("build")
                .arg(source)
                .args(options)
                .arg("-o")
                .arg(scratch.path(output));
            command
        };
        let [bare, proved, cached] =
            BUILDS.map(|(_, options)| build(&[options, &["--emit", "obj"]].concat(), "own.o"));
        let mut gcc = CROSS_GCC.command();
        gcc.args(["-O2", "-c", "-o"]).arg(scratch.path("peer.o")).arg(source.with_extension("c"));
        let [gcc, bare, proved, cached] = fastest(rounds, [gcc, bare, proved, cached]);
        println!(
            "| {} | {gcc:.1} | {bare:.1} | {proved:.1} | {cached:.1} |",
            source.file_stem().unwrap().display()
        );
        let ratios = [bare / gcc, proved / gcc, cached / gcc];
        logarithms.iter_mut().zip(ratios).for_each(|(sum, ratio)| *sum += ratio.ln());
    }
    let [bare, proved, cached] = logarithms.map(|sum| (sum / sources.len() as f64).exp());
    println!("| geometric mean of the ratios | 1 | {bare:.2} | {proved:.2} | {cached:.2} |");
}
