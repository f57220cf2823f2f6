//! Cuts text into brackets, comments, quoted text and atoms.
//!
//! Claim: every character but white space is in just one token, since each starts where the space after the last one
//! ends.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Token {
    Open(char),
    Close(char),
    Comment,
    Text,
    Character,
    /// A name or a number.
    Atom,
}

/// The tokens of a text with their bytes. An unterminated one runs as far as it can.
pub fn tokens(text: &str) -> impl Iterator<Item = (Token, std::ops::Range<usize>)> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let rest = text[end..].trim_start_matches(is_space);
        let (token, length) = match rest.chars().next()? {
            bracket @ ('(' | '[') => (Token::Open(bracket), 1),
            bracket @ (')' | ']') => (Token::Close(bracket), 1),
            ';' => (Token::Comment, rest.find('\n').unwrap_or(rest.len())),
            '#' if rest.starts_with("#|") => {
                (Token::Comment, block_comment_length(rest).unwrap_or(rest.len()))
            }
            '"' => (Token::Text, quoted_length(rest, b'"')),
            '\'' => (Token::Character, quoted_length(rest, b'\'')),
            _ => (Token::Atom, atom_length(rest)),
        };
        let start = text.len() - rest.len();
        end = start + length;
        Some((token, start..end))
    })
}

/// Files that were joined together have byte-order marks in the middle.
fn is_space(c: char) -> bool {
    c.is_whitespace() || c == '\u{FEFF}'
}

fn atom_length(text: &str) -> usize {
    let ends =
        |&(at, c): &(usize, char)| is_space(c) || "()[]\"';".contains(c) || text[at..].starts_with("#|");
    text.char_indices().find(ends).map_or(text.len(), |(at, _)| at)
}

/// `None` if it is never closed.
pub fn block_comment_length(text: &str) -> Option<usize> {
    let (bytes, mut at, mut depth) = (text.as_bytes(), 0, 0usize);
    loop {
        match bytes.get(at..at + 2)? {
            b"#|" => (at, depth) = (at + 2, depth + 1),
            b"|#" if depth == 1 => return Some(at + 2),
            b"|#" => (at, depth) = (at + 2, depth - 1),
            _ => at += 1,
        }
    }
}

fn quoted_length(text: &str, quote: u8) -> usize {
    let mut escaped = false;
    for (at, byte) in text.bytes().enumerate().skip(1) {
        match byte {
            b'\n' => return at,
            _ if byte == quote && !escaped => return at + 1,
            _ => escaped = byte == b'\\' && !escaped,
        }
    }
    text.len()
}
