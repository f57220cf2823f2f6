//! `--map`: where every symbol is, and how full each memory is.

use super::board::Usage;
use sysi_link::{Definition, Executable};

pub fn text(linked: &Executable, usage: Option<Usage>) -> String {
    let mut text = usage.map_or(String::new(), |usage| format!("{usage}\n\n"));
    text += &format!("{:<12}{:>10}  name\n", "address", "size");
    let row = |address: u64, size: u64, name: String| {
        format!("{:<12}{size:>10}  {name}\n", format!("{address:#010x}"))
    };
    for placed in linked.sections.iter().filter(|placed| placed.section.size() > 0) {
        let is_copied = placed.source != placed.address && placed.section.kind.has_contents();
        let source = if is_copied { format!(", copied from {:#010x}", placed.source) } else { String::new() };
        text += &row(placed.address, placed.section.size(), format!("{}{source}", placed.section.name));
        let address = |definition| if let Definition::At { offset, .. } = definition { offset } else { 0 };
        let mut symbols: Vec<_> =
            placed.symbols.iter().map(|it| (address(it.definition), it.size, it.name.as_str())).collect();
        symbols.sort_unstable();
        text.extend(symbols.into_iter().map(|(address, size, name)| row(address, size, format!("  {name}"))));
    }
    if let (Some(usage), Some((_, end))) = (usage, linked.addresses.iter().find(|(name, _)| *name == "_end"))
    {
        text += &row(end.next_multiple_of(16), usage.stack.size, "the stack, and after it the heap".into());
    }
    text
}
