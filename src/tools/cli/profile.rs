//! `--profile`: the instructions that ran, by function and by line of source.

use indexmap::IndexMap;
use serde_json::json;

use super::render::{Format, Reporter, eprint};
use crate::driver::Session;
use crate::driver::build::Built;
use crate::sim::Program;

const LINES_SHOWN: usize = 20;
const SOURCE_SHOWN: usize = 70;

/// Adds up the counts of equal keys, and puts the largest first.
fn tally<K: std::hash::Hash + Eq>(counts: impl Iterator<Item = (K, u64)>) -> IndexMap<K, u64> {
    let mut totals = IndexMap::<K, u64>::new();
    counts.for_each(|(key, count)| *totals.entry(key).or_default() += count);
    totals.sort_by(|_, a, _, b| b.cmp(a));
    totals
}

pub fn print(
    session: &Session,
    reporter: &Reporter,
    program: &Program,
    built: Option<&Built>,
    profile: &[(u64, u64)],
) {
    let sources = &session.cx.sources;
    let function = |address| program.symbol_at(address).map_or("?", |(name, _)| name);
    let functions = tally(profile.iter().map(|&(address, count)| (function(address), count)));
    let lines =
        tally(built.into_iter().flat_map(|built| built.lines_run(profile)).filter_map(|(line, count)| {
            let place = sources.locate(line.span)?;
            let text =
                place.file.text[place.file.line_start(place.line)..].lines().next().unwrap_or_default();
            Some(((place.file.path.as_str(), place.line, text.trim()), count))
        }));
    if reporter.format == Format::Json {
        let functions: serde_json::Map<_, _> =
            functions.iter().map(|(name, count)| (name.to_string(), json!(count))).collect();
        let row = |((file, line, _), count): (&(&str, usize, &str), &u64)| json!({ "file": file, "line": line, "instructions": count });
        let lines: Vec<_> = lines.iter().map(row).collect();
        return eprint(&format!(
            "{}\n",
            json!({ "kind": "profile", "functions": functions, "lines": lines })
        ));
    }
    let total = functions.values().sum::<u64>().max(1) as f64;
    let row = |count: u64, what: &str| {
        let what: String =
            what.chars().map(|letter| if letter.is_control() { ' ' } else { letter }).collect();
        eprint(&format!("{count:>14} {:>5.1}%  {what}\n", 100.0 * count as f64 / total))
    };
    eprint("  instructions  share  function\n");
    functions.iter().for_each(|(name, &count)| row(count, name));
    if !lines.is_empty() {
        eprint("\n  instructions  share  line\n");
    }
    for ((file, line, text), &count) in lines.iter().take(LINES_SHOWN) {
        row(count, &format!("{file}:{line}  {}", text.chars().take(SOURCE_SHOWN).collect::<String>()));
    }
}
