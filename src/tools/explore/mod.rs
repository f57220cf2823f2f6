//! `sysi explore`: a program through every pass, as one page that needs nothing else.
//!
//! This gathers the data, and `page.js` draws it. Places in the source are a span's own offsets.

mod builds;
mod memory;
mod registers;
mod structs;
mod subjects;
mod view;

use indexmap::IndexSet;
use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use self::builds::{Builds, Run};
use self::subjects::Subject;
use self::view::View;
use crate::driver::{Session, Step};
use crate::ir::graph::sysi;
use crate::ir::sexp::Sexp;
use crate::ir::{Diagnostic, Dialect, Severity, Span, Unit, limits};
use crate::manager::{ENCODE, PARSE, find_pass};
use crate::passes::options::Emit;
use crate::passes::{self, Stage};

const PAGE: &str = include_str!("page.html");
const STYLE: &str = include_str!("page.css");
const SCRIPTS: [&str; 8] = [
    include_str!("code.js"),
    include_str!("graph.js"),
    include_str!("registers.js"),
    include_str!("layout.js"),
    include_str!("memory.js"),
    include_str!("source.js"),
    include_str!("address.js"),
    include_str!("page.js"),
];

/// A program with errors still gets its page, which says so. Also gives the exit status: 1 if the front end
/// refuses the program, and otherwise 0, with its errors as warnings.
pub fn page<'a>(session: &mut Session<'a>, unit: Unit<'a>) -> Step<(String, u8)> {
    if unit.dialect() != Dialect::Surface || matches!(session.cx.options.emit, Emit::C | Emit::Header) {
        return Err(
            session.usage("`explore` follows source to machine code; it takes no dump, and no `--emit c`")
        );
    }
    let builds = builds::run(session, unit)?;
    let (subjects, mut views) = (subjects::list(session, &builds), IndexSet::new());
    let is_apart = |subject: &Subject| {
        !has_code(&builds.real, subject) && builds.apart.as_ref().is_some_and(|run| has_code(run, subject))
    };
    let mut functions = vec![Value::Null; subjects.len()];
    for (run, apart) in [(&builds.real, false)].into_iter().chain(builds.apart.iter().map(|run| (run, true)))
    {
        let (places, own): (Vec<_>, Vec<_>) =
            subjects.iter().enumerate().filter(|(_, it)| is_apart(it) == apart).unzip();
        let charts = registers::charts(session, &run.history);
        for ((at, subject), steps) in places.into_iter().zip(&own).zip(follow(session, run, &own, &mut views))
        {
            let Subject { name, span, library, proof } = subject;
            functions[at] = json!({
                "name": name, "library": library, "span": [span.start, span.end], "proof": proof,
                "steps": steps, "registers": charts.get(span), "apart": apart,
            });
        }
    }
    let dialect = |dialect: &Dialect| (dialect.to_string(), dialect.info().spec.into());
    let file = |file: &&crate::ir::SourceFile| json!({ "path": file.path, "start": file.span(0, 0).start, "text": file.text });
    let names = builds
        .real
        .history
        .iter()
        .map(|(name, _)| name.as_str())
        .chain(builds.real.built.iter().map(|_| ENCODE));
    let errors = builds.found.iter().filter(|it| it.is_error()).take(limits::ERRORS_SHOWN);
    let data = json!({
        "files": session.cx.sources.files().iter().map(file).collect::<Vec<_>>(),
        "passes": names.map(pass).collect::<Vec<_>>(),
        "dialects": Dialect::ALL.iter().map(dialect).collect::<serde_json::Map<_, _>>(),
        "functions": functions,
        "calls": calls(&builds),
        "errors": errors.map(|it| error(session, it)).collect::<Vec<_>>(),
        "refused": builds.program.is_none(),
        "views": views.iter().map(View::json).collect::<Vec<_>>(),
        "layout": builds.program.as_ref().map(structs::describe),
        "memory": memory::describe(session, &builds),
    });
    let is_refused = builds.program.is_none();
    for error in builds.found.into_iter().chain(builds.unlinked) {
        let severity = if error.is_error() && !is_refused { Severity::Warning } else { error.severity };
        session.cx.report(Diagnostic { severity, ..error });
    }
    // With no `<` in it, the data can neither end its element nor open a comment.
    let (data, (before, after)) =
        (data.to_string().replace('<', "\\u003c"), PAGE.split_once("$DATA").expect("a place for the data"));
    Ok((
        before.replace("$STYLE", STYLE) + &data + &after.replace("$SCRIPT", &SCRIPTS.concat()),
        is_refused.into(),
    ))
}

fn has_code(run: &Run, subject: &Subject) -> bool {
    run.built.iter().flat_map(|built| &built.listings).any(|listing| listing.span == subject.span)
}

/// For each subject, the number of its view after each pass.
fn follow<'a>(
    session: &Session<'a>,
    run: &Run<'a>,
    subjects: &[&Subject],
    views: &mut IndexSet<View>,
) -> Vec<Vec<usize>> {
    let mut steps = vec![Vec::new(); subjects.len()];
    for (_, unit) in &run.history {
        let mut own: FxHashMap<Span, Vec<Sexp>> = Default::default();
        unit.forms(session.cx.arena)
            .into_iter()
            .for_each(|form| own.entry(form.span).or_default().push(form));
        for (subject, steps) in subjects.iter().zip(&mut steps) {
            steps.push(views.insert_full(View::of(own.get(&subject.span).map_or(&[], Vec::as_slice))).0);
        }
    }
    if let Some(built) = &run.built {
        for (subject, steps) in subjects.iter().zip(&mut steps) {
            steps.push(views.insert_full(View::of_listings(&built.listings, subject.span)).0);
        }
    }
    steps
}

/// The span of each call before any is inlined, and that of its callee.
fn calls(builds: &Builds) -> Vec<[u32; 4]> {
    let mut units = builds.real.history.iter();
    let module = units.find_map(|(_, unit)| if let Unit::Sysi(module) = unit { Some(module) } else { None });
    let functions = || module.into_iter().flat_map(|module| &module.functions);
    let spans: FxHashMap<_, _> = functions().map(|it| (it.name, it.span)).collect();
    let call = |instr: &sysi::Instr| {
        let sysi::Instr::Call(call) = instr else { return None };
        spans.get(&call.callee).map(|callee| [call.span.start, call.span.end, callee.start, callee.end])
    };
    functions().flat_map(|it| it.each_instr()).filter_map(call).collect()
}

fn error(session: &Session, error: &Diagnostic) -> Value {
    let place = |span| session.cx.sources.locate(span).map(|at| format!("{at}: ")).unwrap_or_default();
    let labels = error.labels.iter().map(|(span, text)| format!("{}{text}", place(*span)));
    let lines: Vec<_> = labels.chain(error.notes.iter().cloned()).collect();
    json!({
        "span": session.cx.sources.locate(error.span).map(|_| [error.span.start, error.span.end]),
        "title": format!("{}error[{}]: {}", place(error.span), error.code, error.message),
        "lines": lines,
    })
}

fn pass(name: &str) -> Value {
    let (stage, input, output, text) = match find_pass(name) {
        Ok(pass) => (pass.stage, pass.input.as_str(), pass.output.as_str(), pass.description()),
        Err(_) if name == PARSE => (
            Stage::Front,
            "source",
            "surface",
            passes::header(include_str!("../../../passes/front/parse.rs")),
        ),
        Err(_) => (
            Stage::Machine,
            "relaxed",
            "object",
            passes::header(include_str!("../../../passes/machine/encode.rs")),
        ),
    };
    json!({ "name": name, "stage": stage.as_str(), "input": input, "output": output, "text": text })
}
