//! What the solutions to verification competitions cost: lines of annotation, and seconds to prove.
//!
//! `./x bench challenges`. Time is processor time, the solver's included, and the least of three runs.

#[path = "../suites/support.rs"]
mod support;

use std::path::Path;
use std::process::Command;

use support::{Run, files_in};

const ANNOTATIONS: [&str; 14] = [
    "requires",
    "ensures",
    "invariant",
    "decreases",
    "assert",
    "assert-by",
    "spec",
    "lemma",
    "use",
    "ghost",
    "ghost-set",
    "reveal",
    "opaque",
    "transparent",
];

/// Of annotation and of code. A line belongs to the form that it starts in, and tests are neither.
fn lines(source: &str) -> (usize, usize) {
    let (mut annotation, mut code, mut depth) = (0, 0, 0);
    let mut inside: Option<(&str, usize)> = None;
    for line in source.lines().filter_map(|line| line.split(';').next()).map(str::trim) {
        let head = line.trim_start_matches('(').split([' ', ')']).next().unwrap_or_default();
        inside = inside.or((head == "test" || ANNOTATIONS.contains(&head)).then_some((head, depth)));
        match inside {
            _ if line.is_empty() => {}
            Some(("test", _)) => {}
            Some(_) => annotation += 1,
            None => code += 1,
        }
        depth = depth + line.matches('(').count() - line.matches(')').count();
        inside = inside.filter(|&(_, outer)| depth > outer);
    }
    (annotation, code)
}

fn seconds(path: &Path) -> f64 {
    let timed =
        ["-c", "TIMEFORMAT='%U %S'; time \"$@\"", "bash", env!("CARGO_BIN_EXE_sysi"), "check", "--no-cache"];
    let once = |_| {
        let stderr = Command::new("bash").args(timed).arg(path).succeeds().stderr;
        stderr.lines().last().unwrap().split(' ').map(|part| part.parse::<f64>().unwrap()).sum()
    };
    (0..3).map(once).fold(f64::INFINITY, f64::min)
}

fn main() {
    let (mut all, mut times) = ((0, 0), Vec::new());
    println!("{:24} annotation  code  seconds", "");
    for path in files_in("programs/challenges", "sysp") {
        let ((annotation, code), time) = (lines(&std::fs::read_to_string(&path).unwrap()), seconds(&path));
        println!("{:24} {annotation:10} {code:5} {time:8.2}", path.file_stem().unwrap().to_string_lossy());
        all = (all.0 + annotation, all.1 + code);
        times.push(time);
    }
    times.sort_by(f64::total_cmp);
    let (ratio, median) = (all.0 as f64 / all.1 as f64, times[times.len() / 2]);
    println!(
        "{} lines of annotation for {} of code, {ratio:.2} each; median {median:.2} seconds",
        all.0, all.1
    );
}
