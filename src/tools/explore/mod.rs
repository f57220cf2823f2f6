//! `sysi explore`: a program through every pass, as one page that needs nothing else.
//!
//! This gathers the data, and `page.js` draws it. Places in the source are a span's own offsets.

mod registers;
mod structs;
mod view;

use indexmap::IndexMap;
use serde_json::{Value, json};

use self::view::View;
use crate::driver::{Checks, Session, Step};
use crate::ir::sexp::Sexp;
use crate::ir::tree::checked::{Decl, Program};
use crate::ir::{Code, Diagnostic, Dialect, Severity, Span, Unit};
use crate::manager::{ENCODE, PARSE, find_pass};
use crate::passes::options::Emit;
use crate::passes::{self, Stage};

const PAGE: &str = include_str!("page.html");
const STYLE: &str = include_str!("page.css");
const SCRIPTS: [&str; 5] = [
    include_str!("code.js"),
    include_str!("graph.js"),
    include_str!("registers.js"),
    include_str!("layout.js"),
    include_str!("page.js"),
];

/// A program that fails a proof still gets its page, which says so; its errors become warnings.
pub fn page<'a>(session: &mut Session<'a>, unit: Unit<'a>) -> Step<String> {
    if unit.dialect() != Dialect::Surface || matches!(session.cx.options.emit, Emit::C | Emit::Header) {
        return Err(
            session.usage("`explore` follows source to machine code; it takes no dump, and no `--emit c`")
        );
    }
    // Assembly text needs no `main` and no extern's code.
    session.cx.options.emit = Emit::Asm;
    session.manager.history = Some(vec![(PARSE.into(), unit.clone())]);
    let checked = session.run_stage(Stage::Front, unit)?;
    session.stop_on_errors()?;
    let (program, front) = (session.expect::<Program>(checked.clone())?, session.manager.history.clone());
    // Every function is kept, so that each can be followed to its instructions.
    session.keeps_all = true;
    let mut built = session.build(checked.clone());
    let found = session.cx.take_diagnostics();
    if found.iter().any(|error| matches!(error.code, Code::Internal | Code::Usage)) {
        return Err(crate::driver::Stop::with_all(&session.cx, found));
    }
    if built.is_err() {
        (session.checks, session.manager.history, session.summary) =
            (Checks::none(), front, Default::default());
        built = session.build(checked);
    }
    let (built, history) = (built?, session.manager.history.take().unwrap_or_default());
    let reliances = crate::report::reliances(&program);

    let mut functions: Vec<_> = program
        .decls
        .iter()
        .filter_map(|decl| if let Decl::Fn(it) = decl { Some(*it) } else { None })
        .collect();
    functions.sort_by_key(|function| (function.library, function.span));
    let (mut views, mut steps) = (IndexMap::<View, ()>::new(), vec![Vec::new(); functions.len()]);
    let mut add = |forms: Vec<Sexp>| {
        let mut own: rustc_hash::FxHashMap<Span, Vec<Sexp>> = Default::default();
        forms.into_iter().for_each(|form| own.entry(form.span).or_default().push(form));
        for (function, steps) in functions.iter().zip(&mut steps) {
            steps.push(views.insert_full(View::of(&own.remove(&function.span).unwrap_or_default()), ()).0);
        }
    };
    history.iter().for_each(|(_, unit)| add(unit.forms(session.cx.arena)));
    for (function, steps) in functions.iter().zip(&mut steps) {
        steps.push(views.insert_full(View::of_listings(&built.listings, function.span), ()).0);
    }

    let charts = registers::charts(&history);
    let describe = |(function, steps): (&&crate::ir::tree::checked::Fn, &Vec<usize>)| {
        let (standing, why) = session.summary.of_function(function.span, &reliances[&function.name], &found);
        json!({
            "name": function.name.as_str(), "library": function.library, "span": [function.span.start, function.span.end],
            "steps": steps, "registers": charts.get(&function.span),
            "proof": { "status": standing.as_str(), "text": why },
        })
    };
    let dialect = |dialect: &Dialect| (dialect.to_string(), dialect.info().spec.into());
    let file = |file: &&crate::ir::SourceFile| json!({ "path": file.path, "start": file.span(0, 0).start, "text": file.text });
    let data = json!({
        "files": session.cx.sources.files().iter().map(file).collect::<Vec<_>>(),
        "passes": history.iter().map(|(name, _)| name.as_str()).chain([ENCODE]).map(pass).collect::<Vec<_>>(),
        "dialects": Dialect::ALL.iter().map(dialect).collect::<serde_json::Map<_, _>>(),
        "functions": functions.iter().zip(&steps).map(describe).collect::<Vec<_>>(),
        "views": views.keys().map(View::json).collect::<Vec<_>>(),
        "layout": structs::describe(&program),
    });
    found
        .into_iter()
        .for_each(|error| session.cx.report(Diagnostic { severity: Severity::Warning, ..error }));
    // With no `<` in it, the data can neither end its element nor open a comment.
    let (data, (before, after)) =
        (data.to_string().replace('<', "\\u003c"), PAGE.split_once("$DATA").expect("a place for the data"));
    Ok(before.replace("$STYLE", STYLE) + &data + &after.replace("$SCRIPT", &SCRIPTS.concat()))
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
