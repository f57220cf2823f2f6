//! `sysi check`: the acceptance programs are proved or rejected as they say.

use std::path::{Path, PathBuf};

use crate::support::{Run, SOLVER, Suite, files_in, project, sysi};

/// Every program that is meant to be proved.
pub fn provable() -> Vec<PathBuf> {
    let directories = [
        "tests/conformance/accept",
        "tests/conformance/programs",
        "tests/language",
        "tests/stack",
        "programs/bench",
        "programs",
    ];
    directories.iter().flat_map(|directory| files_in(directory, "sysp")).collect()
}

pub fn stem(path: &Path) -> String {
    path.file_stem().unwrap().to_string_lossy().into_owned()
}

pub fn register(suite: &mut Suite) {
    for path in provable() {
        suite.test(format!("prove::accepts::{}", stem(&path)), &[SOLVER], move || {
            let outcome = sysi().args(["check", "--no-cache"]).arg(path).succeeds();
            assert!(!outcome.stderr.contains("warning"), "{}", outcome.stderr);
        });
    }
    for path in
        files_in("tests/conformance/reject", "sysp").into_iter().chain(files_in("tests/prove", "sysp"))
    {
        suite.test(format!("prove::marked_errors::{}", stem(&path)), &[SOLVER], move || marked_errors(&path));
    }
    suite.test("prove::word_goals", &[SOLVER], word_goals);
}

/// The line and code of each error that `check` reports.
pub fn errors(path: &Path, options: &[&str]) -> Vec<(usize, String)> {
    let outcome = sysi().args(["check", "--message-format", "json"]).args(options).arg(path).outcome();
    let messages =
        outcome.stderr.lines().map(|line| serde_json::from_str::<serde_json::Value>(line).expect(line));
    let errors = messages.filter(|message| message["severity"] == "error");
    let errors: Vec<_> = errors
        .map(|error| {
            (error["line"].as_u64().unwrap_or(0) as usize, error["code"].as_str().unwrap().to_owned())
        })
        .collect();
    outcome.expect_status(i32::from(!errors.is_empty()));
    errors
}

/// The errors are exactly those that `; reject: CODE` comments mark.
fn marked_errors(path: &Path) {
    let text = std::fs::read_to_string(path).unwrap();
    let mark = |(at, line): (usize, &str)| Some((at + 1, line.split_once("; reject: ")?.1.trim().to_owned()));
    let mut found = errors(path, &[]);
    found.dedup();
    assert_eq!(found, text.lines().enumerate().filter_map(mark).collect::<Vec<_>>());
}

fn word_goals() {
    let path = project("tests/conformance/word-goals.sysp");
    let text = std::fs::read_to_string(&path).unwrap();
    let bad: Vec<_> = text
        .lines()
        .enumerate()
        .filter(|(_, line)| line.starts_with("(fn bad-"))
        .map(|(at, _)| at + 1)
        .collect();
    let mut failed: Vec<_> = errors(&path, &[]).into_iter().map(|(line, _)| line).collect();
    failed.dedup();
    assert_eq!((bad.len(), failed), (5, bad.clone()));
}
