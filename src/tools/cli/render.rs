//! Writes diagnostics, summaries and figures to standard error.

use std::io::{IsTerminal, Write};

use annotate_snippets::{Level, Renderer, Snippet};
use serde_json::{Value, json};

use crate::driver::Session;
use crate::ir::keyword::keywords;
use crate::ir::{Code, Diagnostic, Severity, SourceFile, Sources, Span, limits};

keywords! {
    pub enum Format { Human = "human", Short = "short", Json = "json" }
}

/// How much of a long line is shown on each side of the place of an error.
const CONTEXT_CHARACTERS: usize = 60;
const LONGEST_MESSAGE: usize = 1_000;

/// Standard error may be closed, and there is nowhere else to say so.
pub fn eprint(text: &str) {
    std::io::stderr().write_all(text.as_bytes()).ok();
}

pub struct Reporter {
    pub format: Format,
    colour: bool,
    failure_status: u8,
}

impl Reporter {
    pub fn new(format: Format) -> Reporter {
        Reporter {
            format,
            colour: std::io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none(),
            failure_status: 1,
        }
    }

    /// The exit status that the errors so far call for.
    pub fn failure_status(&self) -> u8 {
        self.failure_status
    }

    /// Writes what the session has found since the last call.
    pub fn flush(&mut self, session: &mut Session) {
        let diagnostics = session.cx.take_diagnostics();
        for error in diagnostics.iter().filter(|diagnostic| diagnostic.is_error()) {
            let status = match error.code {
                Code::Internal => super::COMPILER_FAULT,
                Code::Usage | Code::Solver => 2,
                _ => 1,
            };
            self.failure_status = self.failure_status.max(status);
        }
        let hidden = diagnostics.len().saturating_sub(limits::ERRORS_SHOWN);
        let more = limits::exceeded(
            Span::NONE,
            &format!("{hidden} more messages are not shown"),
            limits::ERRORS_SHOWN,
        );
        let more = Diagnostic { severity: Severity::Note, ..more };
        for diagnostic in diagnostics.iter().take(limits::ERRORS_SHOWN).chain((hidden > 0).then_some(&more)) {
            eprint(&render(&session.cx.sources, diagnostic, self.format, self.colour));
        }
        let summary = std::mem::take(&mut session.summary).lines();
        match self.format {
            _ if summary.is_empty() || diagnostics.iter().any(Diagnostic::is_error) => {}
            Format::Human => summary.iter().for_each(|line| eprint(&format!("{line}\n"))),
            Format::Short => {}
            Format::Json => eprint(&format!("{}\n", json!({ "kind": "summary", "lines": summary }))),
        }
        let Some(memory) = session.memory.take().filter(|_| !diagnostics.iter().any(Diagnostic::is_error))
        else {
            return;
        };
        let part = |(used, size): (u64, u64)| json!({ "used": used, "size": size });
        let (flash, stack) =
            (memory.flash.map(part), json!({ "used": memory.stack.bound, "size": memory.stack.size }));
        match self.format {
            Format::Human => eprint(&format!("{memory}\n")),
            Format::Short => {}
            Format::Json => eprint(&format!(
                "{}\n",
                json!({ "kind": "memory", "flash": flash, "ram": part(memory.ram), "stack": stack })
            )),
        }
    }

    pub fn figures(&self, session: &Session, stats: bool, times: bool) {
        let (mut totals, mut functions, mut milliseconds) =
            (serde_json::Map::new(), serde_json::Map::new(), serde_json::Map::new());
        for figure in session.cx.figures.borrow().iter().filter(|_| stats) {
            let table = figure.function.map_or(Some(&mut totals), |name| {
                functions.entry(name.as_str()).or_insert(json!({})).as_object_mut()
            });
            table.into_iter().for_each(|table| _ = table.insert(figure.name.into(), figure.value.into()));
        }
        let total: std::time::Duration = session.manager.times.values().sum();
        let each = session.manager.times.iter().filter(|_| times).map(|(name, &time)| (name.as_str(), time));
        for (name, time) in each.chain((stats || times).then_some(("total", total))) {
            milliseconds.insert(name.into(), json!(time.as_micros() as f64 / 1000.0));
        }
        if self.format == Format::Json && (stats || times) {
            return eprint(&format!(
                "{}\n",
                json!({ "kind": "stats", "totals": totals, "functions": functions, "milliseconds": milliseconds })
            ));
        }
        for (function, figures) in &functions {
            let row: Vec<_> = figures
                .as_object()
                .into_iter()
                .flatten()
                .map(|(name, value)| format!("{name}={value}"))
                .collect();
            eprint(&format!("{function}: {}\n", row.join(" ")));
        }
        totals.iter().for_each(|(name, value)| eprint(&format!("{name}={value}\n")));
        milliseconds.iter().for_each(|(name, value)| {
            eprint(&format!("{:>10.3} ms  {name}\n", value.as_f64().unwrap_or_default()))
        });
    }
}

pub fn render(sources: &Sources, diagnostic: &Diagnostic, format: Format, colour: bool) -> String {
    let Diagnostic { severity, code, span, .. } = *diagnostic;
    match format {
        Format::Human => human(sources, diagnostic, colour),
        Format::Short => {
            let place = sources.locate(span).map_or("sysi".into(), |location| location.to_string());
            printable(&format!("{place}: {severity}[{code}]: {}", diagnostic.message)) + "\n"
        }
        Format::Json => {
            let labels: Vec<_> = diagnostic
                .labels
                .iter()
                .map(|(span, text)| placed(sources, *span, json!({ "message": text })))
                .collect();
            let fields = json!({
                "kind": "diagnostic", "severity": severity.as_str(), "code": code.as_str(), "message": diagnostic.message,
                "labels": labels, "notes": diagnostic.notes,
            });
            format!("{}\n", placed(sources, span, fields))
        }
    }
}

/// Adds the place of `span` to a JSON object; its fields are null if there is none.
fn placed(sources: &Sources, span: Span, mut object: Value) -> Value {
    let (start, end) = (sources.locate(span), sources.locate(Span { start: span.end, ..span }));
    object["file"] = json!(start.map(|start| &start.file.path));
    (object["line"], object["column"]) = (json!(start.map(|at| at.line)), json!(start.map(|at| at.column)));
    (object["end_line"], object["end_column"]) =
        (json!(end.map(|at| at.line)), json!(end.map(|at| at.column)));
    object
}

/// Text that cannot move a terminal's cursor or fill its screen.
fn printable(text: &str) -> String {
    let shown = text.chars().take(LONGEST_MESSAGE).map(|c| if c.is_control() && c != '\t' { '?' } else { c });
    shown.chain(text.chars().nth(LONGEST_MESSAGE).map(|_| '…')).collect()
}

/// The first line of a span, clipped to the part around it.
struct Excerpt<'s> {
    file: &'s SourceFile,
    line: usize,
    text: String,
    marked: std::ops::Range<usize>,
}

impl<'s> Excerpt<'s> {
    fn of(sources: &Sources<'s>, span: Span) -> Option<Excerpt<'s>> {
        let location = sources.locate(span)?;
        let (file, range) = (location.file, location.file.range(span));
        let line = file.text[range.start..].split('\n').next()?;
        let (marked, after) = line.split_at(range.len().min(line.len()));
        let before = &file.text[file.line_start(location.line)..range.start];
        let clip = |text: &str, room: usize| match text.char_indices().nth(room) {
            Some((at, _)) => printable(&text[..at]) + "…",
            None => printable(text),
        };
        let before = match before.char_indices().rev().nth(2 * CONTEXT_CHARACTERS) {
            Some(_) => {
                "…".to_string()
                    + &printable(&before[before.char_indices().rev().nth(CONTEXT_CHARACTERS)?.0..])
            }
            None => printable(before),
        };
        let marked = clip(marked, 2 * CONTEXT_CHARACTERS);
        let text = format!("{before}{marked}{} ", clip(after, CONTEXT_CHARACTERS));
        Some(Excerpt {
            file,
            line: location.line,
            text,
            marked: before.len()..before.len() + marked.len().max(1),
        })
    }

    fn snippet<'e>(&'e self, level: Level, label: &'e str) -> Snippet<'e> {
        let end = self.text.ceil_char_boundary(self.marked.end);
        let mark = level.span(self.marked.start..end);
        let shown = if end < self.text.len() { &self.text[..self.text.len() - 1] } else { &self.text };
        Snippet::source(shown).line_start(self.line).annotation(if label.is_empty() {
            mark
        } else {
            mark.label(label)
        })
    }
}

fn human(sources: &Sources, diagnostic: &Diagnostic, colour: bool) -> String {
    let level = match diagnostic.severity {
        Severity::Error => Level::Error,
        Severity::Warning => Level::Warning,
        Severity::Note => Level::Note,
    };
    let (title, main) = (printable(&diagnostic.message), Excerpt::of(sources, diagnostic.span));
    let labels: Vec<_> = diagnostic
        .labels
        .iter()
        .filter_map(|(span, text)| Some((Excerpt::of(sources, *span)?, printable(text))))
        .collect();
    let notes: Vec<String> = diagnostic
        .notes
        .iter()
        .map(|note| note.lines().map(printable).collect::<Vec<_>>().join("\n"))
        .collect();
    let elsewhere = labels.iter().map(|(excerpt, label)| match &main {
        Some(main) if std::ptr::eq(main.file, excerpt.file) => excerpt.snippet(Level::Info, label),
        _ => excerpt.snippet(Level::Info, label).origin(&excerpt.file.path),
    });
    let snippets = main.iter().map(|main| main.snippet(level, "").origin(&main.file.path)).chain(elsewhere);
    let message = level
        .title(&title)
        .id(diagnostic.code.as_str())
        .snippets(snippets)
        .footers(notes.iter().map(|note| Level::Note.title(note)));
    let renderer = if colour { Renderer::styled() } else { Renderer::plain() };
    let text = format!("{}\n", renderer.term_width(1_000).render(message));
    // The crate counts the column in the excerpt, which may have lost the start of the line.
    let Some(location) = sources.locate(diagnostic.span) else { return text };
    let shown = main.map_or(0, |main| main.text[..main.marked.start].chars().count() + 1);
    text.replacen(&format!("{}:{}:{shown}", location.file.path, location.line), &location.to_string(), 1)
        + "\n"
}
