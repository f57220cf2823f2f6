//! A text, and the protocol's positions in it, which count UTF-16 units.

use std::ops::Range;
use std::path::{Path, PathBuf};

use lsp_types::{Location, Position, TextDocumentContentChangeEvent, Uri};

pub struct Document {
    pub uri: Uri,
    /// Every line ends with `\n`, which changes no position.
    pub text: String,
    pub version: Option<i32>,
    /// How the client's first line ends.
    line_end: &'static str,
    line_starts: Vec<usize>,
}

impl Document {
    pub fn new(uri: &Uri, text: &str, version: Option<i32>) -> Document {
        let rest = &text[text.find(['\r', '\n']).unwrap_or(0)..];
        let line_end = ["\r\n", "\r"].into_iter().find(|end| rest.starts_with(end)).unwrap_or("\n");
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let line_starts = [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect();
        Document { uri: uri.clone(), text, version, line_end, line_starts }
    }

    /// Text for the client, whose lines end as this document's do.
    pub fn with_line_ends(&self, text: &str) -> String {
        text.replace('\n', self.line_end)
    }

    /// For a document that is no file, its URI.
    pub fn path(&self) -> PathBuf {
        path_of(&self.uri).unwrap_or_else(|| self.uri.as_str().into())
    }

    /// A position past the end of its line, or of the text, is at that end.
    pub fn offset(&self, position: Position) -> usize {
        let Some(&start) = self.line_starts.get(position.line as usize) else { return self.text.len() };
        let (line, mut units) =
            (self.text[start..].split('\n').next().unwrap_or_default(), position.character as usize);
        let is_past =
            |&(_, c): &(usize, char)| units.checked_sub(c.len_utf16()).map(|rest| units = rest).is_none();
        start + line.char_indices().find(is_past).map_or(line.len(), |(at, _)| at)
    }

    fn position(&self, offset: usize) -> Position {
        let line = self.line_starts.partition_point(|&start| start <= offset) - 1;
        Position::new(line as u32, self.text[self.line_starts[line]..offset].encode_utf16().count() as u32)
    }

    pub fn range(&self, range: &Range<usize>) -> lsp_types::Range {
        lsp_types::Range::new(self.position(range.start), self.position(range.end))
    }

    pub fn location(&self, range: &Range<usize>) -> Location {
        Location::new(self.uri.clone(), self.range(range))
    }

    /// The text after one change, of the whole or of a range.
    pub fn changed(&self, change: &TextDocumentContentChangeEvent) -> String {
        let whole = (0, self.text.len());
        let (start, end) =
            change.range.map_or(whole, |range| (self.offset(range.start), self.offset(range.end)));
        self.with_line_ends(&self.text[..start])
            + &change.text
            + &self.with_line_ends(&self.text[end.max(start)..])
    }
}

/// A file of this computer is `file:///path`, `file:/path` or `file://localhost/path`.
pub fn path_of(uri: &Uri) -> Option<PathBuf> {
    let (scheme, rest) = uri.as_str().split_once(':')?;
    let host = rest.strip_prefix("//").and_then(|rest| rest.split('/').next()).unwrap_or_default();
    let is_local =
        scheme.eq_ignore_ascii_case("file") && (host.is_empty() || host.eq_ignore_ascii_case("localhost"));
    is_local.then(|| uri.path().as_estr().decode().into_string_lossy().into_owned().into())
}

pub fn uri_of(path: &Path) -> Option<Uri> {
    let spell = |byte: u8| match byte {
        _ if byte.is_ascii_alphanumeric() || b"/-._~".contains(&byte) => char::from(byte).to_string(),
        _ => format!("%{byte:02X}"),
    };
    format!("file://{}", path.to_string_lossy().bytes().map(spell).collect::<String>()).parse().ok()
}
