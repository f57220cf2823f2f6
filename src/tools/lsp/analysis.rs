//! What the compiler itself says about a document: its errors, and the types and invariants that it infers.

use lsp_types::{
    CodeAction, CodeActionKind, DiagnosticRelatedInformation, DiagnosticSeverity, InlayHint, InlayHintLabel,
    InlayHintTooltip, Location, NumberOrString, TextEdit, WorkspaceEdit,
};
use rustc_hash::FxHashMap;

use super::Setup;
use super::document::{Document, path_of, uri_of};
use crate::driver::{Checks, Session};
use crate::ir::sexp::Sexp;
use crate::ir::{Code, Diagnostic, Dialect, Severity, SourceFile, Span, limits};
use crate::manager::Watch;
use crate::passes::Storage;

/// Runs `check`, and hands `look` the session and the document's file. If the document's project cannot
/// be read, the session has only those errors, since a proof under other options would mislead.
fn checked<T>(
    document: &Document,
    setup: &Setup,
    adjust: impl FnOnce(Checks) -> Checks,
    look: impl for<'a> FnOnce(&mut Session<'a>, &'a SourceFile) -> T,
) -> T {
    let storage = Storage::default();
    let mut session = Session::new(&storage, setup.options.clone(), Watch::default(), Checks::none());
    let found = path_of(&document.uri).map_or(Ok(None), |path| (setup.of_project)(&session, &path));
    if let Ok(found) = &found {
        let (options, checks) =
            found.clone().unwrap_or_else(|| (setup.options.clone(), setup.checks.clone()));
        session = Session::new(&storage, options, Watch::default(), adjust(checks));
    }
    session.manager.history = Some(Vec::new());
    let file = session.cx.sources.add(document.path().to_string_lossy(), &document.text);
    _ = found.and_then(|_| session.load_files(vec![file])).and_then(|unit| session.check(unit));
    look(&mut session, file)
}

/// One that a line would mend has that action as its data.
pub fn diagnostics(document: &Document, setup: &Setup, with_proofs: bool) -> Vec<lsp_types::Diagnostic> {
    checked(
        document,
        setup,
        |checks| if with_proofs { checks } else { Checks::none() },
        |session, file| {
            let sources = &session.cx.sources;
            let location = |span: Span| match sources.file_of(span)? {
                other if std::ptr::eq(other, file) => Some(document.location(&file.range(span))),
                other => Some(
                    Document::new(&uri_of(&std::fs::canonicalize(&other.path).ok()?)?, &other.text, None)
                        .location(&other.range(span)),
                ),
            };
            let convert = |Diagnostic { severity, code, span, mut message, labels, notes }: Diagnostic| {
                // An error in an import or in `sysi.toml` is shown at the top, and leads there.
                let elsewhere = sources.locate(span).filter(|_| !file.holds(span));
                let there = elsewhere.iter().map(|_| (span, "here".to_string()));
                let related = there.chain(labels).filter_map(|(span, message)| {
                    Some(DiagnosticRelatedInformation { location: location(span)?, message })
                });
                elsewhere.inspect(|place| message = format!("{place}: {message}"));
                lsp_types::Diagnostic {
                    range: document.range(&if file.holds(span) { file.range(span) } else { 0..0 }),
                    severity: Some(match severity {
                        Severity::Error => DiagnosticSeverity::ERROR,
                        Severity::Warning => DiagnosticSeverity::WARNING,
                        Severity::Note => DiagnosticSeverity::INFORMATION,
                    }),
                    code: Some(NumberOrString::String(code.to_string())),
                    source: Some("sysi".into()),
                    message: notes.iter().fold(message, |text, note| text + "\n" + note),
                    related_information: Some(related.collect()),
                    data: session.repairs.iter().find(|it| it.error == span).and_then(|it| {
                        let Location { uri, range } = location(it.at)?;
                        let edit = WorkspaceEdit::new(
                            [(uri, vec![TextEdit::new(range, document.with_line_ends(&it.text))])].into(),
                        );
                        let (title, kind) = (format!("Add `{}`", it.clause), Some(CodeActionKind::QUICKFIX));
                        Some(serde_json::json!(CodeAction {
                            title,
                            kind,
                            edit: Some(edit),
                            ..Default::default()
                        }))
                    }),
                    ..Default::default()
                }
            };
            session.cx.take_diagnostics().into_iter().take(limits::ERRORS_SHOWN).map(convert).collect()
        },
    )
}

/// What the prover infers for each loop, after the loop's condition or range.
pub fn inferred_invariants(document: &Document, setup: &Setup) -> Vec<InlayHint> {
    checked(
        document,
        setup,
        |checks| Checks { show_inferred: true, ..checks },
        |session, file| {
            let nodes = sysi_sexp::read_tolerantly(&document.text, limits::NESTING);
            let (mut pending, mut heads): (Vec<_>, FxHashMap<_, _>) =
                (nodes.iter().collect(), Default::default());
            while let Some(node) = pending.pop() {
                heads.extend(node.code().get(1).map(|head| (node.range.start, head.range.end)));
                pending.extend(&node.items);
            }
            let hint = |note: Diagnostic| {
                let is_ours =
                    note.severity == Severity::Note && note.code == Code::Invariant && file.holds(note.span);
                let text =
                    note.message.strip_prefix("inferred ").filter(|text| is_ours && !text.is_empty())?;
                // The instances of a generic share a loop, and the first speaks for it.
                let at = heads.remove(&file.range(note.span).start)?;
                Some(InlayHint {
                    position: document.range(&(at..at)).start,
                    label: InlayHintLabel::String(text.into()),
                    tooltip: Some(InlayHintTooltip::String(note.message.clone())),
                    padding_left: Some(true),
                    padding_right: None,
                    kind: None,
                    text_edits: None,
                    data: None,
                })
            };
            session.cx.take_diagnostics().into_iter().filter_map(hint).collect()
        },
    )
}

/// The type of each `let` and `ghost` in the document, by the offset of its bracket.
pub fn inferred_types(document: &Document, setup: &Setup) -> FxHashMap<usize, String> {
    checked(
        document,
        setup,
        |_| Checks::none(),
        |session, file| {
            let history = session.manager.history.iter().flatten();
            let forms: Vec<Sexp> = history
                .filter(|(_, unit)| unit.dialect() == Dialect::Declassified)
                .flat_map(|(_, unit)| unit.forms(session.cx.arena))
                .collect();
            let (mut pending, mut types): (Vec<&Sexp>, _) = (forms.iter().collect(), FxHashMap::default());
            while let Some(form) = pending.pop() {
                if let (Some("let" | "ghost"), [_, _, ty, _], true) =
                    (form.head(), form.items(), file.holds(form.span))
                {
                    types.entry(file.range(form.span).start).or_insert_with(|| ty.to_string());
                }
                pending.extend(form.items());
            }
            types
        },
    )
}
