//! From the bytes of a file, however it was saved, to text whose lines end with `\n`.
//!
//! Claim: no byte is replaced or guessed at. A file that is not all in one of the encodings is an error.

use std::io::Read;

use super::{Code, Diagnostic, SourceFile, Sources, Span, limits};

/// Reads a file, or as much of an endless one as shows that it is past the limit.
pub fn read_limited(input: impl Read) -> std::io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    input.take(limits::FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

impl<'a> Sources<'a> {
    /// Adds a file in UTF-8, or in UTF-16 with its byte-order mark.
    pub fn decode(&self, path: &str, bytes: &[u8]) -> Result<&'a SourceFile, Diagnostic> {
        let start_of_file = || self.add(path, "").span(0, 0);
        if bytes.len() > limits::FILE_BYTES {
            return Err(limits::exceeded(
                start_of_file(),
                "this file is too large",
                format!("{} MiB", limits::FILE_BYTES >> 20),
            ));
        }
        if self.total_bytes() + bytes.len() > limits::PROGRAM_BYTES {
            let limit = format!("{} MiB", limits::PROGRAM_BYTES >> 20);
            return Err(limits::exceeded(
                start_of_file(),
                "the program's files are too large together",
                limit,
            ));
        }
        let (text, problem) = match bytes {
            [0xFF, 0xFE, 0, 0, ..] | [0, 0, 0xFE, 0xFF, ..] => {
                (String::new(), Some("this file is UTF-32".into()))
            }
            [0xFF, 0xFE, rest @ ..] => utf16(rest, u16::from_le_bytes),
            [0xFE, 0xFF, rest @ ..] => utf16(rest, u16::from_be_bytes),
            [1..=255, 0, _, 0, ..] | [0, 1..=255, 0, _, ..] => {
                (String::new(), Some("this file looks like UTF-16 without a byte-order mark".into()))
            }
            _ => utf8(bytes.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(bytes)),
        };
        let text = if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text };
        let end = text.len();
        let file = self.add(path, text);
        problem.map_or(Ok(file), |problem| Err(undecodable(file.span(end, end), &problem)))
    }
}

fn undecodable(span: Span, problem: &str) -> Diagnostic {
    Diagnostic::error(Code::Syntax, span, format!("{problem}; save it as UTF-8"))
}

/// The text as far as it can be decoded, and what is wrong there.
type Decoded = (String, Option<String>);

fn utf8(bytes: &[u8]) -> Decoded {
    let Some(chunk) = bytes.utf8_chunks().next() else { return (String::new(), None) };
    let describe = |byte| {
        format!(
            "the byte 0x{byte:02X} is not UTF-8, so this file is in another encoding, such as Latin-1 or Windows-1252"
        )
    };
    (chunk.valid().into(), chunk.invalid().first().map(describe))
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Decoded {
    let units = bytes.chunks_exact(2).map(|pair| unit([pair[0], pair[1]]));
    let text: String = char::decode_utf16(units).map_while(Result::ok).collect();
    let is_whole = 2 * text.encode_utf16().count() == bytes.len();
    (text, (!is_whole).then(|| "this file starts as UTF-16, but is damaged here".into()))
}
