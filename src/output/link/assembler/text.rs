//! Cuts assembly text into statements, and statements into operands.

use sysi_base::{Code, Diagnostic, SourceFile, Span};

/// A label with its colon, a directive or an instruction; trimmed, and without comments.
#[derive(Clone)]
pub struct Statement {
    pub text: String,
    pub span: Span,
}

pub fn statements(file: &SourceFile) -> Result<Vec<Statement>, Diagnostic> {
    let mut statements = Vec::new();
    let (mut text, mut start, mut end) = (String::new(), 0, 0);
    let mut at = 0;
    while at <= file.text.len() {
        let rest = &file.text[at..];
        let next = rest.chars().next().unwrap_or('\n');
        let unclosed =
            |what| Diagnostic::error(Code::Asm, file.span(at, at + 1), format!("this {what} is not closed"));
        let mut length = next.len_utf8();
        let mut ends = matches!(next, '\n' | ';');
        if next == '#' || rest.starts_with("//") {
            length = rest.find('\n').unwrap_or(rest.len());
        } else if let Some(comment) = rest.strip_prefix("/*") {
            length = comment.find("*/").ok_or_else(|| unclosed("comment"))? + 4;
            text.extend((!text.is_empty()).then_some(' '));
        } else if next.is_whitespace() || ends {
            text.extend((!text.is_empty()).then_some(' '));
        } else {
            length = token_length(rest).ok_or_else(|| unclosed("string"))?;
            start = if text.is_empty() { at } else { start };
            if next == ':' && is_label(text.trim_end()) {
                text.truncate(text.trim_end().len());
                ends = true;
            }
            text += &rest[..length];
            end = at + length;
        }
        at += length;
        if ends && !text.is_empty() {
            statements.push(Statement { text: text.trim_end().to_owned(), span: file.span(start, end) });
            text.clear();
        }
    }
    Ok(statements)
}

/// The length of the string, character literal or single character that `text` starts with.
pub fn token_length(text: &str) -> Option<usize> {
    let mut characters = text.char_indices();
    let (_, first) = characters.next()?;
    if !matches!(first, '"' | '\'') {
        return Some(first.len_utf8());
    }
    loop {
        let (at, character) = match characters.next()? {
            (_, '\n') => return None,
            (_, '\\') => characters.next().filter(|&(_, escaped)| escaped != '\n')?,
            (at, '"') if first == '"' => return Some(at + 1),
            other => other,
        };
        if first == '\'' {
            let end = at + character.len_utf8();
            return Some(end + usize::from(text[end..].starts_with('\'')));
        }
    }
}

pub fn is_name_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || matches!(character, '_' | '.' | '$') || !character.is_ascii()
}

/// Whether `text` can stand before a colon. In a macro's body it may hold `\name` and `\@`.
pub fn is_label(text: &str) -> bool {
    let is_quoted = text.len() > 2 && text.starts_with('"') && token_length(text) == Some(text.len());
    let is_part =
        |character| is_name_character(character) || text.contains('\\') && "\\@()".contains(character);
    is_quoted && !text.contains('\0') || !text.is_empty() && text.chars().all(is_part)
}

pub fn unquoted(name: &str) -> &str {
    name.strip_prefix('"').and_then(|name| name.strip_suffix('"')).unwrap_or(name)
}

/// The first word, and the rest.
pub fn split_head(text: &str) -> (&str, &str) {
    let (head, tail) = text.split_at(text.find([' ', '=']).unwrap_or(text.len()));
    (head, tail.trim_start())
}

/// Splits at the commas outside strings.
pub fn operands(text: &str) -> Vec<&str> {
    let (mut operands, mut start, mut at) = (Vec::new(), 0, 0);
    while at < text.len() {
        if text[at..].starts_with(',') {
            operands.push(text[start..at].trim());
            start = at + 1;
        }
        at += token_length(&text[at..]).unwrap_or(1);
    }
    operands.extend((!text.is_empty()).then(|| text[start..].trim()));
    operands
}

/// The bytes of one string, or of several side by side.
pub fn joined_strings(text: &str) -> Result<Vec<u8>, String> {
    let (mut bytes, mut rest) = (Vec::new(), text);
    loop {
        let length = token_length(rest).filter(|_| rest.starts_with('"'));
        let (string, after) =
            rest.split_at(length.ok_or_else(|| format!("expected a string, not `{text}`"))?);
        bytes.extend(unescape(unquoted(string))?);
        rest = after.trim_start();
        if rest.is_empty() {
            return Ok(bytes);
        }
    }
}

/// The bytes of what stands between the quotes of a string.
pub fn unescape(text: &str) -> Result<Vec<u8>, String> {
    let mut bytes = Vec::new();
    let mut rest = text.as_bytes();
    while let Some((&byte, after)) = rest.split_first() {
        rest = after;
        if byte != b'\\' {
            bytes.push(byte);
            continue;
        }
        let escape = rest.first().copied().unwrap_or_default();
        let (radix, skip, most) = if escape == b'x' { (16, 1, usize::MAX) } else { (8, 0, 3) };
        let digits = rest.iter().skip(skip).take(most).map_while(|&digit| char::from(digit).to_digit(radix));
        let (count, number) =
            digits.fold((0, 0), |(count, number), digit| (count + 1, (number * radix + digit) & 0xFF));
        bytes.push(match escape {
            _ if count > 0 => number as u8,
            b'n' => b'\n',
            b't' => b'\t',
            b'r' => b'\r',
            b'b' => 8,
            b'f' => 12,
            b'v' => 11,
            b'\\' | b'"' | b'\'' => escape,
            _ => return Err(format!("`\\{}` is not an escape", escape.escape_ascii())),
        });
        rest = &rest[(skip + count).max(1)..];
    }
    Ok(bytes)
}
