//! `sysi svd`: the `device` and `mmio` declarations of a CMSIS-SVD file.

mod names;
mod tree;
mod write;

use svd_parser::{Config, ValidateLevel};
use sysi_ir::Target;

pub struct Translation {
    /// Source text, not yet formatted.
    pub text: String,
    /// Each says what was left out, and why.
    pub warnings: Vec<String>,
}

/// The parser writes out a range of indices in full.
const MOST_INDICES: u64 = 1 << 16;

pub fn translate(xml: &str, target: Target) -> Result<Translation, String> {
    for rest in xml.split("<dimIndex").skip(1) {
        let last =
            rest.split('<').next().and_then(|range| range.rsplit_once('-')?.1.trim().parse::<u64>().ok());
        if let Some(last) = last.filter(|&last| last > MOST_INDICES) {
            return Err(format!("a `dimIndex` runs to {last}; the limit is {MOST_INDICES}"));
        }
    }
    let misspelt = [
        ("read", "read-only"),
        ("write", "write-only"),
        ("writeonce", "writeOnce"),
        ("read-writeonce", "read-writeOnce"),
    ];
    let respell =
        |xml: String, (wrong, right)| xml.replace(&format!("<access>{wrong}<"), &format!("<access>{right}<"));
    let xml = &misspelt.into_iter().fold(xml.to_owned(), respell);
    // Vendors' files break the schema in ways that do no harm, and `write` checks what matters.
    let config = Config::default().validate_level(ValidateLevel::Disabled);
    let device = svd_parser::parse_with_config(xml, &config).map_err(|error| format!("{error:#}"))?;
    let mut warnings = Vec::new();
    let tree = tree::Tree::of(&device, &mut warnings);
    let text = write::declarations(&tree, device.width.min(target.register_bits()), target, &mut warnings)?;
    Ok(Translation { text, warnings })
}
