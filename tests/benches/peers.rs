//! What the comparisons with C compilers share: the choice of programs, and the table.

use std::path::{Path, PathBuf};

use crate::support::files_in;

/// The command line's words.
pub fn words() -> Vec<String> {
    std::env::args().skip(1).filter(|arg| !arg.starts_with("--")).collect()
}

/// The programs of these folders, or those that the words name. `held-out` is measured only if it is named.
pub fn programs(folders: &[&str]) -> Vec<PathBuf> {
    let names: Vec<_> = words().into_iter().filter(|word| !word.starts_with("rv")).collect();
    if names == ["held-out"] {
        return files_in("programs/bench/held-out", "sysp");
    }
    let all = folders.iter().flat_map(|folder| files_in(folder, "sysp"));
    all.filter(|path| names.is_empty() || names.iter().any(|it| it == name(path))).collect()
}

pub fn name(source: &Path) -> &str {
    source.file_stem().unwrap().to_str().unwrap()
}

/// Prints sysi's first figure for each program, and each of its figures over each peer's.
pub fn table<const N: usize>(
    titles: &[&str],
    programs: &[PathBuf],
    measure: impl Fn(&Path) -> ([f64; N], Vec<[f64; N]>),
) {
    println!("| {} |\n|{}", titles.join(" | "), " --- |".repeat(titles.len()));
    let mut logarithms = vec![0.0; titles.len() - 2];
    for source in programs {
        let (ours, peers) = measure(source);
        print!("| {} | {} |", name(source), ours[0]);
        let ratios = peers.iter().flat_map(|theirs| ours.iter().zip(theirs).map(|(a, b)| a / b));
        for (ratio, sum) in ratios.zip(&mut logarithms) {
            print!(" {ratio:.2} |");
            *sum += ratio.ln();
        }
        println!();
    }
    let mean = |sum: &f64| format!(" {:.3} |", (sum / programs.len() as f64).exp());
    println!("| geometric mean | |{}", logarithms.iter().map(mean).collect::<String>());
}
