//! Reads `sysi.toml`. An error names its key, and points at its place.

use std::ffi::OsString;
use std::ops::Range;
use std::path::Path;

use toml::Spanned;
use toml::de::DeValue;

use super::keys::{Form, KEYS, Key, Parsers};
use crate::board::syntax::parse_toml;
use crate::ir::{Code, Diagnostic, SourceFile, Span};

type Value<'t> = Spanned<DeValue<'t>>;

pub struct Setting {
    pub key: &'static Key,
    pub span: Span,
    /// As they would stand on the command line.
    pub values: Vec<(OsString, Span)>,
}

/// Gives every error, in the order of the file.
pub fn read(file: &SourceFile, folder: &Path) -> Result<Vec<Setting>, Vec<Diagnostic>> {
    let reader = Reader { file, folder, parsers: Parsers::new() };
    let root = parse_toml(&file.text).map_err(|(place, message)| vec![reader.error(place, message)])?;
    let (mut settings, mut errors) = (Vec::new(), Vec::new());
    for (name, value) in root.get_ref() {
        match reader.setting(name.get_ref(), name.span(), value) {
            Ok(setting) => settings.push(setting),
            Err(error) => errors.push(error),
        }
    }
    errors.sort_by_key(|error| error.span.start);
    if errors.is_empty() { Ok(settings) } else { Err(errors) }
}

struct Reader<'r> {
    file: &'r SourceFile,
    folder: &'r Path,
    parsers: Parsers,
}

impl Reader<'_> {
    fn span(&self, range: Range<usize>) -> Span {
        self.file.span(range.start, range.end)
    }

    fn error(&self, range: Range<usize>, message: String) -> Diagnostic {
        Diagnostic::error(Code::Usage, self.span(range), message)
    }

    fn expected(&self, key: &Key, value: &Value, what: &str) -> Diagnostic {
        self.error(value.span(), format!("`{}` takes {what}", key.name))
    }

    fn setting(&self, name: &str, place: Range<usize>, value: &Value) -> Result<Setting, Diagnostic> {
        let Some(key) = KEYS.iter().find(|key| key.name == name) else {
            let error = self.error(place, format!("there is no key `{name}`"));
            return Err(match name {
                "no-verify" | "no-validate" | "solver" => {
                    error.note(format!("only the command line can say `--{name}`"))
                }
                _ => error
                    .suggest(name, KEYS.iter().map(|key| key.name))
                    .note(format!("the keys are: {}", KEYS.each_ref().map(|key| key.name).join(", "))),
            });
        };
        let checked = |(word, place): (OsString, Range<usize>)| match self.parsers.check(key, &word) {
            Ok(()) => Ok((word, self.span(place))),
            Err(why) => Err(self.error(place, format!("`{name}` cannot be this: {why}"))),
        };
        let values = self.words(key, value)?.into_iter().map(checked).collect::<Result<_, _>>()?;
        Ok(Setting { key, span: self.span(place), values })
    }

    fn words(&self, key: &Key, value: &Value) -> Result<Vec<(OsString, Range<usize>)>, Diagnostic> {
        let one = |value: &Value| Ok((self.word(key, value)?, value.span()));
        match (key.form, value.get_ref()) {
            (Form::Switch, DeValue::Boolean(is_on)) => Ok(vec![(is_on.to_string().into(), value.span())]),
            (Form::Switch, _) => Err(self.expected(key, value, "`true` or `false`")),
            (Form::Table, DeValue::Table(entries)) => {
                let mut words = Vec::new();
                for (name, value) in entries {
                    // A key that is added at the end of the file falls into its last table.
                    if KEYS.iter().any(|key| key.name == name.get_ref()) && name.get_ref().contains('-') {
                        let message = format!("`{}` must come before `[{}]`", name.get_ref(), key.name);
                        return Err(self.error(name.span(), message));
                    }
                    let mut word = OsString::from(format!("{}=", name.get_ref()));
                    word.push(self.word(key, value)?);
                    words.push((word, value.span()));
                }
                Ok(words)
            }
            (Form::Table, _) => Err(self.expected(key, value, "a table, such as `{ uart-put = 32 }`")),
            (Form::Words | Form::Paths | Form::PlacedFiles, DeValue::Array(items)) => {
                items.iter().map(one).collect()
            }
            _ => Ok(vec![one(value)?]),
        }
    }

    fn word(&self, key: &Key, value: &Value) -> Result<OsString, Diagnostic> {
        let takes_number = matches!(key.form, Form::Word | Form::Table);
        let text = match value.get_ref() {
            DeValue::String(text) if text.is_empty() => {
                return Err(self.expected(key, value, "no empty string"));
            }
            DeValue::String(text) => text.to_string(),
            DeValue::Integer(number) if takes_number => u64::from_str_radix(number.as_str(), number.radix())
                .map_err(|_| self.expected(key, value, "no number that is negative or has over 64 bits"))?
                .to_string(),
            _ if takes_number => return Err(self.expected(key, value, "a string or a whole number")),
            _ if matches!(key.form, Form::Path | Form::Board) => {
                return Err(self.expected(key, value, "a string"));
            }
            _ => return Err(self.expected(key, value, "an array of strings")),
        };
        Ok(match (key.form, text.split_once(':')) {
            (Form::Board, _) if crate::board::BUILT_IN.iter().any(|board| board.0 == text) => text.into(),
            (Form::Board | Form::Path | Form::Paths, _) => self.folder.join(text).into(),
            (Form::PlacedFiles, Some((address, path))) => {
                let mut word = OsString::from(format!("{address}:"));
                word.push(self.folder.join(path));
                word
            }
            _ => text.into(),
        })
    }
}
