//! What the page lets one choose: each function, and each other declaration that has an error.

use serde_json::{Value, json};

use super::builds::Builds;
use crate::driver::Session;
use crate::ir::tree::checked::Decl;
use crate::ir::{Diagnostic, Span, limits};
use crate::passes::front::load_imports::LIBRARY;
use crate::report::summary::Standing;

pub struct Subject {
    pub name: String,
    pub span: Span,
    pub library: bool,
    pub proof: Value,
}

pub fn list(session: &Session, builds: &Builds) -> Vec<Subject> {
    let errors = || builds.found.iter().filter(|it| it.is_error());
    let mut subjects = Vec::new();
    let subject = |name, span, library, (standing, why): (Standing, String)| Subject {
        name,
        span,
        library,
        proof: json!({ "status": standing.as_str(), "text": why }),
    };
    let failure = |is_own: &dyn Fn(&Diagnostic) -> bool| {
        let own: Vec<_> =
            errors().filter(|it| is_own(it)).map(|it| format!("[{}] {}", it.code, it.message)).collect();
        (!own.is_empty()).then(|| (Standing::Failed, own.join("\n")))
    };
    if let Some(program) = &builds.program {
        let reliances = crate::report::reliances(program);
        let functions =
            || program.decls.iter().filter_map(|decl| if let Decl::Fn(it) = decl { Some(*it) } else { None });
        for function in functions() {
            // A broken invariant is reported where it is stated, with a label at the code that breaks it.
            let breaks = |error: &Diagnostic| {
                error.labels.iter().any(|label| function.span.contains(label.0))
                    && !functions().any(|it| it.span.contains(error.span))
            };
            let proof =
                failure(&|error| function.span.contains(error.span) || breaks(error)).unwrap_or_else(|| {
                    session.summary.of_function(function.span, &reliances[&function.name], &builds.found)
                });
            subjects.push(subject(function.name.to_string(), function.span, function.library, proof));
        }
    }
    let is_source =
        |file: &&crate::ir::SourceFile| !session.assembly.iter().any(|it| std::ptr::eq(*it, *file));
    for file in session.cx.sources.files().into_iter().filter(is_source) {
        for node in sysi_sexp::read_tolerantly(&file.text, limits::NESTING) {
            let (span, code) = (file.span(node.range.start, node.range.end), node.code());
            let (Some(head), Some(name)) = (node.head(&file.text), code.get(1)) else { continue };
            let name = name.head(&file.text).unwrap_or(&file.text[name.range.clone()]);
            let name = if head == "fn" { name.into() } else { format!("{head} {name}") };
            let unchecked = (builds.program.is_none() && matches!(head, "fn" | "interrupt"))
                .then(|| (Standing::Unproved, "The program was refused before any proof.".into()));
            if let Some(proof) = failure(&|error| span.contains(error.span)).or(unchecked)
                && !subjects.iter().any(|it| span.contains(it.span))
            {
                subjects.push(subject(name, span, LIBRARY.iter().any(|it| it.1 == file.text), proof));
            }
        }
    }
    subjects.sort_by_key(|it| (it.library, it.span));
    subjects
}
