//! A text, and the protocol's positions in it, which count UTF-16 units.

use std::ops::Range;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

pub struct Document {
    pub uri: String,
    /// Every line ends with `\n`, which changes no position.
    pub text: String,
    pub version: Option<i64>,
    line_starts: Vec<usize>,
}

impl Document {
    pub fn new(uri: &str, text: &str, version: Option<i64>) -> Document {
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let line_starts = [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect();
        Document { uri: uri.into(), text, version, line_starts }
    }

    /// For a document that is no file, its URI.
    pub fn path(&self) -> PathBuf {
        let Some(rest) = self.uri.strip_prefix("file://") else { return self.uri.clone().into() };
        let (mut bytes, mut rest) = (Vec::new(), rest.trim_start_matches("localhost").as_bytes());
        while let [first, after @ ..] = rest {
            let digits =
                after.get(..2).filter(|_| *first == b'%').and_then(|digits| str::from_utf8(digits).ok());
            let escaped = digits.and_then(|digits| u8::from_str_radix(digits, 16).ok());
            bytes.push(escaped.unwrap_or(*first));
            rest = &after[if escaped.is_some() { 2 } else { 0 }..];
        }
        String::from_utf8_lossy(&bytes).into_owned().into()
    }

    pub fn offset(&self, position: &Value) -> Option<usize> {
        let Some(&start) = self.line_starts.get(position["line"].as_u64()? as usize) else {
            return Some(self.text.len());
        };
        let (line, mut units) =
            (self.text[start..].split('\n').next()?, position["character"].as_u64()? as usize);
        let is_past =
            |&(_, c): &(usize, char)| units.checked_sub(c.len_utf16()).map(|rest| units = rest).is_none();
        Some(start + line.char_indices().find(is_past).map_or(line.len(), |(at, _)| at))
    }

    fn position(&self, offset: usize) -> Value {
        let line = self.line_starts.partition_point(|&start| start <= offset) - 1;
        json!({ "line": line, "character": self.text[self.line_starts[line]..offset].encode_utf16().count() })
    }

    pub fn range(&self, range: &Range<usize>) -> Value {
        json!({ "start": self.position(range.start), "end": self.position(range.end) })
    }

    pub fn location(&self, range: &Range<usize>) -> Value {
        json!({ "uri": self.uri, "range": self.range(range) })
    }

    /// The text after one change, of the whole or of a range.
    pub fn changed(&self, change: &Value) -> Option<String> {
        let (new, range) = (change["text"].as_str()?, &change["range"]);
        let (start, end) = if range.is_null() {
            (0, self.text.len())
        } else {
            (self.offset(&range["start"])?, self.offset(&range["end"])?)
        };
        Some(format!("{}{new}{}", &self.text[..start], &self.text[end.max(start)..]))
    }
}

pub fn uri_of(path: &Path) -> String {
    let spell = |byte: u8| match byte {
        _ if byte.is_ascii_alphanumeric() || b"/-._~".contains(&byte) => char::from(byte).to_string(),
        _ => format!("%{byte:02X}"),
    };
    format!("file://{}", path.to_string_lossy().bytes().map(spell).collect::<String>())
}
