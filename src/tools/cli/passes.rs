//! `sysi passes` and `sysi opt`.

use std::path::Path;

use crate::driver::{Session, Step};
use crate::ir::Dialect;
use crate::manager::{ENCODE, PARSE, blame, find_pass};
use crate::passes;

/// The first sentence of a pass's header, after its dialects.
fn summary(description: &str) -> String {
    let paragraph = description.split("\n\n").next().unwrap_or_default().replace('\n', " ");
    let sentence = paragraph.split_once(": ").map_or(&*paragraph, |(_, rest)| rest);
    sentence.split_inclusive(". ").next().unwrap_or_default().trim_end().into()
}

pub fn list() -> String {
    let line = |name: &str, input: &str, output: &str, summary: &str| {
        format!("{:<58}  {summary}\n", format!("{name} {input} -> {output}"))
    };
    let all = passes::all();
    let mut text = line(
        PARSE,
        "source",
        Dialect::Surface.as_str(),
        "each s-expression becomes the form that its head names.",
    );
    for (at, pass) in all.iter().enumerate() {
        let group = pass.group_name().map_or(String::new(), |group| format!(" (in `{group}`)"));
        let summary = summary(&pass.description()) + &group;
        text += &line(&pass.name, pass.input.as_str(), pass.output.as_str(), &summary);
        if pass.stage == passes::Stage::Machine && all.get(at + 1).is_none_or(|next| next.stage != pass.stage)
        {
            text += &line(ENCODE, pass.output.as_str(), "object", "instructions become bytes.");
        }
    }
    text
}

pub fn grammar(dialect: Dialect) -> String {
    let info = dialect.info();
    let doc: String = info.doc.lines().map(|line| format!(";; {line}\n")).collect();
    format!("{doc}(dialect {dialect})\n{}", info.grammar)
}

pub fn opt(session: &mut Session, dump: &Path, names: &[String], output: &Path) -> Step<()> {
    let passes = session.or_stop(names.iter().map(|name| find_pass(name)).collect::<Result<Vec<_>, _>>())?;
    let mut unit = session.load(&[dump.into()])?;
    for pass in &passes {
        unit = session.manager.run(&session.cx, pass, unit)?;
        session.stop_on_errors()?;
        unit.validate(session.cx.arena).map_err(|errors| blame(&session.cx, &pass.name, errors))?;
    }
    session.stop_on_errors()?;
    session.write_text(output, &unit.dump(session.cx.arena))
}
