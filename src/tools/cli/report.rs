//! `sysi report`: what is proved, what is assumed, what terminates, and how much stack is needed.

use std::path::PathBuf;

use serde_json::{Value, json};

use super::render::Format;
use crate::driver::policy::Entry;
use crate::driver::{Session, Step};
use crate::ir::tree::checked::{Clause, Decl, Program};
use crate::ir::{Name, Span};
use crate::passes::options::Emit;
use crate::report::summary::Link;
use crate::report::{Ending, assumptions, termination};

/// A line of the report, and the same as data.
type Item = (String, Value);

pub fn run(session: &mut Session, files: &[PathBuf], format: Format) -> Step<()> {
    let unit = session.load(files)?;
    // Assembly text has the same frames as an executable, and needs neither `main` nor any extern's code.
    if matches!(
        (session.cx.options.emit, session.assembly.len()),
        (Emit::Exe, 0) | (Emit::C | Emit::Header, _)
    ) && !(session.cx.options.emit == Emit::Exe
        && session.board().is_some_and(|board| board.flash.is_some()))
    {
        session.linking.flat = None;
        session.cx.options.emit = Emit::Asm;
    }
    let built = session.build(unit)?;
    let program = session.source.ok_or_else(|| session.usage("`report` needs source"))?;
    let summary = std::mem::take(&mut session.summary);
    let is_proved = summary.proves(Link::Source);
    let sections = [
        ("checks", "Checks", summary.lines().into_iter().map(|line| (line.clone(), line.into())).collect()),
        ("assumptions", "Assumed without proof", assumed(session, &program)),
        ("declassified", "Secrets made public", declassified(session)),
        ("externs", "Externs, whose contracts are trusted", externs(session, &program)),
        (
            "assembly",
            "Assembly files, which are trusted",
            session.assembly.iter().map(|file| (file.path.clone(), json!(file.path))).collect(),
        ),
        (
            "termination",
            "Termination",
            termination(
                &program,
                &if is_proved { session.measured_loops(&program).measured } else { Vec::new() },
            )
            .into_iter()
            .map(|(name, ending)| ends(session, name, is_proved.then_some(ending)))
            .collect(),
        ),
        (
            "stack",
            "Stack use of each entry point",
            session.entries(&built).iter().map(stack).collect::<Vec<Item>>(),
        ),
    ];
    if format == Format::Json {
        let data = sections
            .map(|(key, _, items)| (key.to_owned(), items.into_iter().map(|item| item.1).collect::<Value>()));
        return session.print(format!("{}\n", Value::Object(data.into_iter().collect())));
    }
    let is_shown = |(key, ..): &(&str, _, _)| *key != "declassified" || session.cx.secrets.borrow().is_used;
    let text = sections.into_iter().filter(is_shown).map(|(_, title, items)| {
        let lines: String = items.iter().map(|item| format!("  {}\n", item.0)).collect();
        format!("{title}\n{}", if items.is_empty() { "  none\n" } else { &lines })
    });
    session.print(text.collect::<Vec<_>>().join("\n"))
}

fn place(session: &Session, span: Span) -> String {
    session
        .cx
        .sources
        .locate(span)
        .map_or(String::new(), |at| format!("{}:{}:{}", at.file.path, at.line, at.column))
}

fn quote(session: &Session, span: Span) -> String {
    session.cx.sources.text(span).split_whitespace().collect::<Vec<_>>().join(" ")
}

fn assumed(session: &Session, program: &Program) -> Vec<Item> {
    let in_source = assumptions(program).into_iter().map(|(name, span)| {
        let (at, text) = (place(session, span), quote(session, span));
        (format!("{at}: in `{name}`, {text}"), json!({ "at": at, "function": name.as_str(), "text": text }))
    });
    let given = session.checks.policy.extern_stack.iter().map(|(name, bytes)| {
        let text = format!("`{name}` takes at most {bytes} bytes of stack");
        (format!("--extern-stack: {text}"), json!({ "at": "--extern-stack", "function": name, "text": text }))
    });
    in_source.chain(given).collect()
}

fn declassified(session: &Session) -> Vec<Item> {
    let item = |&(name, span): &(crate::ir::Name, _)| {
        let (at, text) = (place(session, span), quote(session, span));
        (format!("{at}: in `{name}`, {text}"), json!({ "at": at, "function": name.as_str(), "text": text }))
    };
    session.cx.secrets.borrow().declassified.iter().map(item).collect()
}

fn externs(session: &Session, program: &Program) -> Vec<Item> {
    let item = |decl: &Decl| {
        let Decl::Extern(it) = decl else { return None };
        // An instruction has no contract. Each use that is trusted stands among the assumptions.
        if crate::ir::abi::hardware::Instruction::of_symbol(it.name).is_some() {
            return None;
        }
        let promised = it.clauses.iter().filter(|clause| matches!(clause, Clause::Ensures(_)));
        let (at, ensures) = (
            place(session, it.span),
            promised.map(|clause| quote(session, clause.span())).collect::<Vec<_>>(),
        );
        let line = format!(
            "{at}: `{}`{} {}",
            it.name,
            if it.library { ", of the run-time" } else { "" },
            ensures.join(" ")
        );
        Some((
            line.trim_end().into(),
            json!({ "at": at, "name": it.name.as_str(), "library": it.library, "ensures": ensures }),
        ))
    };
    program.decls.iter().filter_map(item).collect()
}

/// An ending counts only if the source was proved.
fn ends(session: &Session, name: Name, ending: Option<Ending>) -> Item {
    let text = match ending {
        None => "not proved, under `--no-verify`".into(),
        Some(Ending::Proved) => "terminates".into(),
        Some(Ending::IfExternsDo(callee)) => {
            format!("terminates if the externs that it reaches do, such as `{callee}`")
        }
        Some(Ending::Calls(callee)) => format!("not proved: it calls `{callee}`"),
        Some(Ending::Recursion) => "not proved: it is recursive, and has no `decreases`".into(),
        Some(Ending::Loop(span)) => {
            format!("not proved: the loop at {} has no `decreases`", place(session, span))
        }
    };
    let terminates = ending == Some(Ending::Proved);
    (format!("{name}: {text}"), json!({ "function": name.as_str(), "terminates": terminates, "text": text }))
}

fn stack(entry: &Entry) -> Item {
    let (text, chain) =
        (entry.stack_text(), entry.chain.iter().map(|name| name.as_str()).collect::<Vec<_>>());
    let through =
        if chain.len() > 1 { format!(", through {}", chain[1..].join(", ")) } else { String::new() };
    let bytes = entry.stack.obstacle.is_none().then_some(entry.stack.bytes);
    (
        format!("{}: {text}{through}", entry.name),
        json!({ "function": entry.name.as_str(), "bytes": bytes, "text": text, "chain": chain }),
    )
}
