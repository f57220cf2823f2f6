//! TOML's syntax, for board files and for `sysi.toml`.
//!
//! Claim: the table is what the `toml` crate reads. This file only words the errors.

use std::ops::Range;

use toml::Spanned;
use toml::de::DeTable;

/// What comes with text that is pasted from a page or a data sheet, and looks right: its name, and what to type.
fn impostor(c: char) -> Option<(&'static str, &'static str)> {
    Some(match c {
        '\u{A0}' | '\u{2007}' | '\u{202F}' => ("a no-break space", "type a plain space"),
        '\u{200B}'..='\u{200F}' | '\u{2060}' | '\u{FEFF}' | '\u{AD}' => {
            ("an invisible character", "delete it")
        }
        '\u{2018}'..='\u{201F}' => ("a curly quote", "type a straight one"),
        '\u{2010}'..='\u{2015}' | '\u{2212}' => ("a dash", "type `-`"),
        _ if c.is_whitespace() && !c.is_ascii() => ("a special space", "type a plain space"),
        _ => return None,
    })
}

/// The first impostor on the line of an offset, outside its strings and its comment.
fn impostor_near(text: &str, offset: usize) -> Option<(Range<usize>, String)> {
    let start = text.get(..offset)?.rfind('\n').map_or(0, |at| at + 1);
    let (mut quote, mut rest) = (None, text[start..].lines().next()?.char_indices());
    while let Some((at, c)) = rest.next() {
        match (quote, c, impostor(c)) {
            (Some('"'), '\\', _) => _ = rest.next(),
            (Some(open), ..) => quote = (c != open).then_some(open),
            (None, '"' | '\'', _) => quote = Some(c),
            (None, '#', _) => break,
            (None, _, Some((name, remedy))) => {
                let message = format!("it has {name} (U+{:04X}); {remedy}", u32::from(c));
                return Some((start + at..start + at + c.len_utf8(), message));
            }
            (None, _, None) => {}
        }
    }
    None
}

/// An error has its bytes, and says why this is not TOML.
pub fn parse_toml(text: &str) -> Result<Spanned<DeTable<'_>>, (Range<usize>, String)> {
    DeTable::parse(text).map_err(|error| {
        let span = error.span().unwrap_or(0..0);
        let (span, why) = impostor_near(text, span.start).unwrap_or((span, error.message().to_owned()));
        (span, format!("this is not TOML: {why}"))
    })
}
