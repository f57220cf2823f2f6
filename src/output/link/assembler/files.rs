//! `.include` and `.incbin`. A round notes the files that it wants, and they are read before the next.

use std::path::Path;
use std::rc::Rc;

use indexmap::IndexMap;

use super::text::{self, Statement};
use super::{Assembler, Outcome};
use sysi_base::decode::read_limited;
use sysi_base::{Sources, Span};

#[derive(Clone)]
enum Contents {
    Text(Rc<[Statement]>),
    Bytes(Rc<[u8]>),
}

/// By the directive's place, the file's name, and whether it is text. `None` until it has been read.
#[derive(Default)]
pub struct Files(IndexMap<(Span, String, bool), Option<Result<Contents, String>>>);

impl Files {
    /// Whether any was wanted.
    pub fn load(&mut self, sources: Option<&Sources>) -> bool {
        let mut wanted = self.0.iter_mut().filter(|(_, contents)| contents.is_none()).peekable();
        let is_any = wanted.peek().is_some();
        for ((span, name, is_text), contents) in wanted {
            let read = sources
                .ok_or("no file can be read here".into())
                .and_then(|it| read(it, *span, name, *is_text));
            *contents = Some(read.map_err(|why| format!("cannot read `{name}`: {why}")));
        }
        is_any
    }
}

/// A file is sought beside the one that names it, and then from the working directory.
fn read(sources: &Sources, span: Span, name: &str, is_text: bool) -> Result<Contents, String> {
    let beside = sources.file_of(span).and_then(|file| Some(Path::new(&file.path).parent()?.join(name)));
    let path = beside.filter(|path| path.exists()).unwrap_or(name.into());
    if !path.metadata().map_err(|error| error.to_string())?.is_file() {
        return Err("it is not a regular file".into());
    }
    let bytes = std::fs::File::open(&path).and_then(read_limited).map_err(|error| error.to_string())?;
    let path = path.to_string_lossy();
    let known = sources.files().into_iter().find(|file| file.path == path && file.text.is_empty() != is_text);
    if !is_text {
        // It is among the sources so that a depfile lists it, and no output replaces it.
        known.unwrap_or_else(|| sources.add(path, ""));
        return Ok(Contents::Bytes(bytes.into()));
    }
    let file = known.map_or_else(|| sources.decode(&path, &bytes), Ok).map_err(|error| error.message)?;
    Ok(Contents::Text(text::statements(file).map_err(|error| error.message)?.into()))
}

impl Assembler {
    fn contents(&mut self, name: &str, is_text: bool) -> Outcome<Option<Contents>> {
        let name = String::from_utf8_lossy(&text::joined_strings(name)?).into_owned();
        Ok(self.files.0.entry((self.round.span, name, is_text)).or_default().clone().transpose()?)
    }

    pub(super) fn include(&mut self, name: &str) -> Outcome {
        let Some(Contents::Text(statements)) = self.contents(name, true)? else { return Ok(()) };
        self.spend(statements.len() + 1)?;
        self.nested(&statements)
    }

    /// `range` may give how many bytes to skip, and how many to take.
    pub(super) fn include_bytes(&mut self, name: &str, range: &[&str]) -> Outcome {
        let Some(Contents::Bytes(bytes)) = self.contents(name, false)? else { return Ok(()) };
        let numbers = range.iter().map(|text| Ok(self.count(text)? as usize)).collect::<Outcome<Vec<_>>>()?;
        let rest = bytes.get(numbers.first().copied().unwrap_or(0)..);
        let taken = rest.and_then(|rest| numbers.get(1).map_or(Some(rest), |&count| rest.get(..count)));
        self.emit(taken.ok_or_else(|| format!("the file has only {} bytes", bytes.len()))?, 1)
    }
}
