//! Gives names, numbers and strings to the outline of a file, reporting every mistake that it can step over.
//!
//! Claim: text with any mistake gives no forms. Otherwise every token but the comments is in them.

use sysi_sexp::{self as outline, Flaw, Node, Token, block_comment_length, tokens};

use super::limits::{self, exceeded};
use super::sexp::{Kind, Sexp};
use super::{Bytes, Code, Diagnostic, Name, SourceFile, Span};

#[derive(Clone, Copy, PartialEq)]
pub enum Flavour {
    /// `a.b` is `(. a b)`, and some characters are reserved.
    Source,
    /// A name may hold dots and reserved characters.
    Dump,
}

const CURLY_QUOTES: [char; 6] = ['\u{2018}', '\u{2019}', '\u{201A}', '\u{201C}', '\u{201D}', '\u{201E}'];
const RESERVED: [char; 7] = [':', '#', '@', ',', '{', '}', '`'];

/// The name that the first list of a file starts with.
pub fn first_head(file: &SourceFile) -> Option<&str> {
    let mut code = tokens(&file.text).filter(|&(token, _)| token != Token::Comment);
    match (code.next()?, code.next()?) {
        ((Token::Open(_), _), (Token::Atom, range)) => Some(&file.text[range]),
        _ => None,
    }
}

pub fn read(file: &SourceFile, flavour: Flavour) -> Result<Vec<Sexp>, Vec<Diagnostic>> {
    let deepest = if flavour == Flavour::Source { limits::NESTING } else { limits::DUMP_NESTING };
    let (nodes, flaws) = outline::read(&file.text, deepest);
    let mut reader = Reader { file, flavour, errors: Vec::new() };
    let forms = reader.forms(nodes).map_err(|error| vec![error])?;
    let (mut errors, span, bracket) =
        (reader.errors, |at| file.span(at, at + 1), |at: usize| &file.text[at..=at]);
    for flaw in flaws.iter().take(limits::ERRORS_SHOWN + 1) {
        match *flaw {
            Flaw::TooDeep(at) => {
                return Err(vec![exceeded(span(at), "brackets are nested too deeply", deepest)]);
            }
            Flaw::ClosesNothing(at) => {
                errors.push(syntax(span(at), format!("this `{}` closes nothing", bracket(at))))
            }
            Flaw::Mismatched { open, close } => {
                let message = format!(
                    "this `{}` does not match the `{}` that it closes",
                    bracket(close),
                    bracket(open)
                );
                errors.push(syntax(span(close), message).label(span(open), "opened here"));
            }
            // An unterminated string swallows brackets, so it is the likelier cause.
            Flaw::Unclosed(at) if errors.is_empty() => errors.push(unclosed(file, span(at))),
            Flaw::Unclosed(_) => {}
        }
    }
    errors.sort_by_key(|error| error.span.start);
    if errors.is_empty() { Ok(forms) } else { Err(errors) }
}

struct Reader<'f> {
    file: &'f SourceFile,
    flavour: Flavour,
    errors: Vec<Diagnostic>,
}

impl Reader<'_> {
    /// Fails only on a comment that swallows the rest of the file.
    fn forms(&mut self, nodes: Vec<Node>) -> Result<Vec<Sexp>, Diagnostic> {
        let mut forms = Vec::with_capacity(nodes.len());
        for Node { kind, range, items } in nodes {
            let (span, text) = (self.file.span(range.start, range.end), &self.file.text[range]);
            let form = match kind {
                _ if self.errors.len() > limits::ERRORS_SHOWN => break,
                outline::Kind::List => Ok(Sexp::list(self.forms(items)?).or_span(span)),
                outline::Kind::Comment if text.starts_with(';') || block_comment_length(text).is_some() => {
                    continue;
                }
                outline::Kind::Comment => {
                    return Err(syntax(
                        Span { end: span.start + 2, ..span },
                        "this comment is never closed with `|#`",
                    ));
                }
                outline::Kind::Quoted => quoted(text, span),
                outline::Kind::Atom => atom(text, span, self.flavour),
            };
            form.map_or_else(|error| self.errors.push(error), |form| forms.push(form));
        }
        Ok(forms)
    }
}

fn syntax(span: Span, message: impl Into<String>) -> Diagnostic {
    Diagnostic::error(Code::Syntax, span, message)
}

/// Indentation shows where a list was meant to end: before the first line that starts at or to the
/// left of its bracket.
fn unclosed(file: &SourceFile, outermost: Span) -> Diagnostic {
    let start = file.range(outermost).start;
    let text = &file.text[start..];
    let mut open: Vec<(Span, usize)> = Vec::new();
    let (mut last, mut scanned, mut column) = (outermost, 0, file.line_and_column(start).1);
    for (token, range) in tokens(text).filter(|&(token, _)| token != Token::Comment) {
        let passed = &text[scanned..range.start];
        let new_line = passed.rsplit_once('\n').map(|(_, line)| line);
        column = new_line.map_or(column, |_| 1) + new_line.unwrap_or(passed).chars().count();
        scanned = range.start;
        let is_outdented = new_line.is_some() && open.last().is_some_and(|&(_, indent)| column <= indent);
        if is_outdented && !matches!(token, Token::Close(_)) {
            break;
        }
        last = file.span(start + range.start, start + range.end);
        match token {
            Token::Open(_) => open.push((last, column)),
            Token::Close(_) => drop(open.pop()),
            Token::Comment | Token::Text | Token::Character | Token::Atom => {}
        }
    }
    syntax(open.last().map_or(outermost, |&(span, _)| span), "this bracket is never closed")
        .label(last, "its closing bracket most likely belongs after this")
}

fn quoted(text: &str, span: Span) -> Result<Sexp, Diagnostic> {
    let is_string = text.starts_with('"');
    if text.len() > limits::STRING_BYTES * 4 {
        return Err(exceeded(span, "this string is too long", format!("{} bytes", limits::STRING_BYTES)));
    }
    let (mut bytes, mut rest) = (Vec::new(), &text.as_bytes()[1..]);
    loop {
        let (byte, length) = match rest {
            [quote] if *quote == text.as_bytes()[0] => break,
            [] | [b'\\'] if is_string => return Err(syntax(span, "this string is not closed on its line")),
            [] | [b'\\'] => return Err(syntax(span, "this character is not closed; a name cannot hold `'`")),
            [b'\\', escaped @ ..] => escape(escaped).ok_or_else(|| {
                let at = text.len() - rest.len();
                let written: String = text[at..].chars().take(2).collect();
                let start = span.start + at as u32;
                syntax(
                    Span { start, end: start + written.len() as u32 },
                    format!("unknown escape `{written}`"),
                )
                .note(r#"the escapes are \n \t \r \0 \\ \" \' and \x with two hex digits"#)
            })?,
            [byte, ..] => (*byte, 1),
        };
        bytes.push(byte);
        rest = &rest[length..];
    }
    let kind = match bytes[..] {
        _ if is_string => Kind::Text(Bytes::new(bytes)),
        [byte] => Kind::Int(byte.into()),
        _ => return Err(syntax(span, "a character literal holds one ASCII character or escape")),
    };
    Ok(Sexp { span, kind })
}

/// The byte that an escape stands for, and its length with the backslash.
fn escape(text: &[u8]) -> Option<(u8, usize)> {
    let digit = |byte: &u8| (*byte as char).to_digit(16);
    match text {
        [b'n', ..] => Some((b'\n', 2)),
        [b't', ..] => Some((b'\t', 2)),
        [b'r', ..] => Some((b'\r', 2)),
        [b'0', ..] => Some((0, 2)),
        [same @ (b'\\' | b'"' | b'\''), ..] => Some((*same, 2)),
        [b'x', high, low, ..] => Some(((digit(high)? * 16 + digit(low)?) as u8, 4)),
        _ => None,
    }
}

fn is_number(text: &str) -> bool {
    text.strip_prefix('-').unwrap_or(text).starts_with(|c: char| c.is_ascii_digit())
}

/// Digits, and then a point and digits, an exponent, or both.
fn decimal(text: &str) -> Option<Name> {
    let are_digits = |text: &str| {
        text.starts_with(|c: char| c.is_ascii_digit())
            && text.bytes().all(|c| c.is_ascii_digit() || c == b'_')
    };
    let unsigned = text.strip_prefix('-').unwrap_or(text);
    let (significand, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
    let (whole, fraction) = significand.split_once('.').unwrap_or((significand, "0"));
    let parts = [whole, fraction, exponent.strip_prefix(['+', '-']).unwrap_or(exponent)];
    let is_decimal =
        whole != unsigned && parts.into_iter().all(are_digits) && text.len() <= limits::NUMBER_LENGTH;
    is_decimal.then(|| Name::new(&text.replace('_', "")))
}

fn atom(text: &str, span: Span, flavour: Flavour) -> Result<Sexp, Diagnostic> {
    if text.contains('\0') {
        return Err(syntax(span, "a name cannot hold a NUL byte; is this a text file?"));
    }
    if is_number(text) {
        let kind = match decimal(text) {
            Some(digits) => Kind::Decimal(digits),
            None => Kind::Int(number(text, span)?),
        };
        return Ok(Sexp { span, kind });
    }
    if flavour == Flavour::Dump || text == "." {
        return Ok(Sexp::symbol(text).or_span(span));
    }
    if text.matches('.').count() > limits::NESTING {
        return Err(exceeded(span, "fields are nested too deeply", limits::NESTING));
    }
    let mut start = span.start;
    let mut names = text.split('.').map(|part| {
        let part_span = Span { start, end: start + part.len() as u32 };
        start = part_span.end + 1;
        name(part, part_span, span)
    });
    let first = names.next().expect("splitting gives at least one part")?;
    names.try_fold(first, |base, field| {
        let field = field?;
        let span = base.span.to(field.span);
        Ok(Sexp::list(vec![Sexp::symbol(".").or_span(span), base, field]).or_span(span))
    })
}

fn name(text: &str, span: Span, whole: Span) -> Result<Sexp, Diagnostic> {
    if text.is_empty() || is_number(text) {
        return Err(syntax(whole, "a `.` stands between two names"));
    }
    if text.len() > limits::NAME_LENGTH && text.chars().count() > limits::NAME_LENGTH {
        return Err(exceeded(span, "this name is too long", format!("{} characters", limits::NAME_LENGTH)));
    }
    // A colon stands between a prefix and a name, or between an enum and its variant.
    let is_qualified = text.split(':').all(|part| !part.is_empty());
    let is_barred = |c: char| {
        RESERVED.contains(&c) && !(c == ':' && is_qualified) || CURLY_QUOTES.contains(&c) || c.is_control()
    };
    let Some((at, barred)) = text.char_indices().find(|&(_, c)| is_barred(c)) else {
        return Ok(Sexp { span, kind: Kind::Symbol(Name::new(text)) });
    };
    let message = match barred {
        _ if barred.is_control() => {
            format!("the control character U+{:04X} is not allowed here", barred as u32)
        }
        _ if RESERVED.contains(&barred) => format!("the character `{barred}` is reserved"),
        _ => format!("`{barred}` is a curly quote; write a straight one, `\"` or `'`"),
    };
    let start = span.start + at as u32;
    Err(syntax(Span { start, end: start + barred.len_utf8() as u32 }, message))
}

fn number(text: &str, span: Span) -> Result<i128, Diagnostic> {
    if text.len() > limits::NUMBER_LENGTH {
        return Err(exceeded(
            span,
            "this number is too long",
            format!("{} characters", limits::NUMBER_LENGTH),
        ));
    }
    let unsigned = text.strip_prefix('-').unwrap_or(text).to_ascii_lowercase();
    let (radix, digits) = match unsigned.split_at_checked(2) {
        Some(("0x", digits)) => (16, digits.replace('_', "")),
        Some(("0b", digits)) => (2, digits.replace('_', "")),
        _ => (10, unsigned.replace('_', "")),
    };
    if digits.is_empty() || !digits.chars().all(|c| c.is_digit(radix)) {
        return Err(syntax(span, format!("`{text}` is not a number, and a name cannot start with a digit")));
    }
    let magnitude = i128::from_str_radix(&digits, radix)
        .map_err(|_| exceeded(span, "this number is too large", "2^127 - 1"))?;
    Ok(if text.starts_with('-') { -magnitude } else { magnitude })
}
