//! What takes a board's flash, RAM and stack, from the figures of `build`, `--map` and `report`.

use serde_json::{Value, json};

use super::builds::Builds;
use crate::driver::Session;
use crate::driver::policy::Entry;
use crate::ir::Name;

/// The figures, or why there are none.
pub fn describe(session: &Session, builds: &Builds) -> Value {
    let linked = builds.real.built.as_ref().and_then(|built| Some((built, built.map.as_ref()?)));
    let (Some(board), Some(usage), Some((built, map))) = (session.board(), session.memory, linked) else {
        let lines = builds.unlinked.iter().flat_map(|error| [&error.message].into_iter().chain(&error.notes));
        let why = lines.cloned().collect::<Vec<_>>().join("\n");
        return match why.is_empty() {
            true => "This view needs `--board`, and a program with a `main` that compiles.".into(),
            false => format!("There is no image: {why}").into(),
        };
    };
    let listing = |name: &str| built.listings.iter().find(|it| it.name == name);
    let frame = |name: Name| built.hints.iter().find(|it| it.name == name).map(|it| it.frame.size);
    let span = |name: &str| listing(name).map(|it| [it.span.start, it.span.end]);
    let (mut symbols, mut is_copied, mut free) = (Vec::new(), false, 0);
    for (address, size, name) in map.lines().filter_map(row) {
        let Some(name) = name.strip_prefix("  ") else {
            (is_copied, free) = (name.contains(", copied from"), 0);
            continue;
        };
        // Bytes that have two names count once.
        if size == 0 || address < free {
            continue;
        }
        free = address + size;
        let in_flash = board.flash.is_some_and(|flash| flash.range().contains(&address));
        let in_ram = !in_flash && (board.flash.is_none() || board.ram.range().contains(&address));
        symbols.push(json!({
            "name": name, "span": span(name), "frame": frame(Name::new(name)),
            "flash": if in_flash || is_copied { size } else { 0 }, "ram": if in_ram { size } else { 0 },
        }));
    }
    let entry = |entry: &Entry| {
        let call = |&name: &Name| json!({ "name": name.as_str(), "span": span(name.as_str()), "frame": frame(name) });
        let chain: Vec<_> = entry.chain.iter().map(call).collect();
        json!({ "name": entry.name.as_str(), "bytes": entry.stack.bytes, "text": entry.stack_text(), "chain": chain })
    };
    json!({
        "flash": usage.flash, "ram": usage.ram, "stack": (usage.stack.bound, usage.stack.size),
        "symbols": symbols, "entries": session.entries(built).iter().map(entry).collect::<Vec<_>>(),
    })
}

/// The address, the size and the name on a line of the map. A symbol's name is indented, and a section's is not.
fn row(line: &str) -> Option<(u64, u64, &str)> {
    let (address, rest) = line.strip_prefix("0x")?.split_once(' ')?;
    let (size, name) = rest.trim_start().split_once("  ")?;
    Some((u64::from_str_radix(address, 16).ok()?, size.parse().ok()?, name))
}
