//! Source files, and positions in them.
//!
//! Claim: a span lies in at most one file, since each file starts past the end of the one before.

use std::cell::RefCell;

use typed_arena::Arena;

/// A range of bytes. All files of a compilation share one range of offsets, which starts at 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    /// The span of something that no text stands for.
    pub const NONE: Span = Span { start: 0, end: 0 };

    pub fn to(self, last: Span) -> Span {
        Span { start: self.start, end: last.end }
    }

    pub fn contains(self, inner: Span) -> bool {
        self.start <= inner.start && inner.end <= self.end
    }
}

/// Decoded text, in which every line ends with `\n`.
#[derive(Debug)]
pub struct SourceFile {
    pub path: String,
    pub text: String,
    start: u32,
    line_starts: Vec<u32>,
}

impl SourceFile {
    /// The span of the bytes `start..end` of the text.
    pub fn span(&self, start: usize, end: usize) -> Span {
        Span { start: self.start + start as u32, end: self.start + end as u32 }
    }

    /// The bytes of the text that `span` covers.
    pub fn range(&self, span: Span) -> std::ops::Range<usize> {
        (span.start - self.start) as usize..((span.end - self.start) as usize).min(self.text.len())
    }

    pub fn holds(&self, span: Span) -> bool {
        (self.start..=self.start + self.text.len() as u32).contains(&span.start)
    }

    /// The line and column, both from 1, of a byte of the text. Columns count characters.
    pub fn line_and_column(&self, offset: usize) -> (usize, usize) {
        let line = self.line_starts.partition_point(|&start| start as usize <= offset);
        (line, self.text[self.line_start(line)..offset].chars().count() + 1)
    }

    /// The offset at which a line, counted from 1, starts; past the last line, the end of the text.
    pub fn line_start(&self, line: usize) -> usize {
        self.line_starts.get(line - 1).map_or(self.text.len(), |&start| start as usize)
    }
}

/// Where a span starts.
#[derive(Clone, Copy, Debug)]
pub struct Location<'a> {
    pub file: &'a SourceFile,
    pub line: usize,
    pub column: usize,
}

impl std::fmt::Display for Location<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}:{}:{}", self.file.path, self.line, self.column)
    }
}

/// Every file that a compilation has read.
pub struct Sources<'a> {
    storage: &'a Arena<SourceFile>,
    files: RefCell<Vec<&'a SourceFile>>,
}

impl<'a> Sources<'a> {
    pub fn new(storage: &'a Arena<SourceFile>) -> Sources<'a> {
        Sources { storage, files: RefCell::default() }
    }

    pub fn add(&self, path: impl Into<String>, text: impl Into<String>) -> &'a SourceFile {
        let text = text.into();
        let mut files = self.files.borrow_mut();
        let start = files.last().map_or(1, |last| last.start + last.text.len() as u32 + 1);
        let breaks = text.bytes().enumerate().filter(|&(_, byte)| byte == b'\n');
        let line_starts = std::iter::once(0).chain(breaks.map(|(at, _)| at as u32 + 1)).collect();
        let file = &*self.storage.alloc(SourceFile { path: path.into(), text, start, line_starts });
        files.push(file);
        file
    }

    pub fn total_bytes(&self) -> usize {
        self.files.borrow().last().map_or(0, |last| last.start as usize + last.text.len())
    }

    pub fn files(&self) -> Vec<&'a SourceFile> {
        self.files.borrow().clone()
    }

    pub fn file_of(&self, span: Span) -> Option<&'a SourceFile> {
        let files = self.files.borrow();
        let after = files.partition_point(|file| file.start <= span.start);
        after.checked_sub(1).map(|index| files[index]).filter(|file| file.holds(span))
    }

    pub fn locate(&self, span: Span) -> Option<Location<'a>> {
        let file = self.file_of(span)?;
        let (line, column) = file.line_and_column(file.range(span).start);
        Some(Location { file, line, column })
    }

    /// The text that `span` covers; empty for [`Span::NONE`].
    pub fn text(&self, span: Span) -> &'a str {
        self.file_of(span).and_then(|file| file.text.get(file.range(span))).unwrap_or_default()
    }
}
