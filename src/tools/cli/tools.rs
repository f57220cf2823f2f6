//! `sysi fmt`, `doc`, `svd`, `explain`, `doctor` and `completions`.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use clap::CommandFactory;

use super::args::Cli;
use crate::driver::{Session, Step, Stop, input, output};
use crate::format::format;
use crate::ir::{Code, Diagnostic, Span};
use crate::smt::{Sort, Term, Terms};

const ERRORS: &str = include_str!("../../../docs/errors.md");

/// Gives 1 if `check` finds a file that would change.
pub fn fmt(session: &mut Session, paths: &[PathBuf], check: bool) -> Step<u8> {
    let mut statuses = Vec::new();
    for path in paths {
        statuses.push(format_file(session, path, check));
    }
    statuses.into_iter().try_fold(0, |worst, status| Ok(worst.max(status?)))
}

fn format_file(session: &mut Session, path: &Path, check: bool) -> Step<u8> {
    let (bytes, is_piped) = (session.or_stop(input::read(path))?, path == Path::new("-"));
    let name = if is_piped { input::STANDARD_INPUT.into() } else { path.to_string_lossy() };
    let file = session.or_stop(session.cx.sources.decode(&name, &bytes))?;
    let text = format(file).map_err(|errors| Stop::with_all(&session.cx, errors))?;
    if check && text != file.text {
        let line = 1 + text.lines().zip(file.text.lines()).take_while(|(new, old)| new == old).count();
        return session.print(format!("{name}:{line}: not formatted\n")).map(|()| 1);
    }
    if !check && (is_piped || text != file.text) {
        let text =
            if bytes.windows(2).any(|pair| pair == b"\r\n") { text.replace('\n', "\r\n") } else { text };
        let permissions = path.metadata().map(|metadata| metadata.permissions());
        session.or_stop(output::write(path, text.as_bytes(), false))?;
        _ = permissions.and_then(|permissions| std::fs::set_permissions(path, permissions));
    }
    Ok(0)
}

pub fn doc(session: &mut Session, paths: &[PathBuf], output: &Path) -> Step<()> {
    let library = crate::passes::front::load_imports::LIBRARY;
    let (all, mut pages) = (library.map(|(path, _)| PathBuf::from(path)), Vec::new());
    for path in if paths.is_empty() { &all } else { paths } {
        let name = if path == Path::new("-") { input::STANDARD_INPUT.into() } else { path.to_string_lossy() };
        let bytes = match library.iter().find(|(known, _)| *known == name) {
            Some((_, text)) => text.as_bytes().to_vec(),
            None => session.or_stop(input::read(path))?,
        };
        let file = session.or_stop(session.cx.sources.decode(&name, &bytes))?;
        pages.push(crate::reference::reference(file).map_err(|errors| Stop::with_all(&session.cx, errors))?);
    }
    session.write_text(output, &pages.join("\n"))
}

pub fn svd(session: &mut Session, path: &Path, output: &Path) -> Step<()> {
    let bytes = session.or_stop(input::read(path))?;
    let unusable = |why| {
        Diagnostic::error(
            Code::Syntax,
            Span::NONE,
            format!("`{}` is no SVD file that can be used: {why}", path.display()),
        )
    };
    let translation = crate::svd::translate(&String::from_utf8_lossy(&bytes), session.cx.options.target);
    let crate::svd::Translation { text, warnings } = session.or_stop(translation.map_err(unusable))?;
    warnings
        .into_iter()
        .for_each(|message| session.cx.report(Diagnostic::warning(Code::Type, Span::NONE, message)));
    let file = session.or_stop(session.cx.sources.decode("the declarations", text.as_bytes()))?;
    let text = format(file).map_err(|errors| Stop::with_all(&session.cx, errors))?;
    session.write_text(output, &text)
}

/// The code's section of the manual; with no code, the first sentence of each.
pub fn explain(code: Option<&str>) -> Result<String, Diagnostic> {
    let mut sections = ERRORS.split("\n## ").skip(1).filter_map(|section| section.split_once("\n\n"));
    let Some(written) = code else {
        let first =
            |text: &'static str| text.split_inclusive('.').next().unwrap_or_default().replace('\n', " ");
        return Ok(sections.map(|(code, text)| format!("{code:<11} {}\n", first(text))).collect());
    };
    let code = written.trim_start_matches("error").trim_matches(['[', ']']);
    let (_, text) = sections.find(|&(name, _)| name == code).ok_or_else(|| {
        let error = Diagnostic::error(Code::Usage, Span::NONE, format!("there is no error code `{code}`"));
        error.suggest(code, Code::ALL.iter().map(|code| code.as_str())).note("`sysi explain` lists them")
    })?;
    let (mut shown, mut is_code) = (format!("error[{code}]\n\n"), false);
    for line in text.lines() {
        is_code ^= line.starts_with("```");
        if !line.starts_with("```") {
            shown += &format!("{}{line}\n", if is_code && !line.is_empty() { "    " } else { "" });
        }
    }
    Ok(shown)
}

/// Gives 2, as for any missing solver, if none works.
pub fn doctor(session: &Session) -> Step<u8> {
    let version = |program: &Path| {
        let output = Command::new(program).arg("--version").stdin(Stdio::null()).output().ok()?;
        Some(String::from_utf8_lossy(&output.stdout).lines().next().unwrap_or_default().to_owned())
    };
    let row = |what: &str, found: &str| format!("{what:<24}{found}\n");
    let mut text = row("sysi", env!("CARGO_PKG_VERSION"));
    let solver = session.engine.solver().and_then(|solver| tries_a_goal(session).map(|()| solver));
    text += &match &solver {
        Ok(solver) => row(
            "solver",
            &format!("{} ({})", solver.path.display(), version(&solver.path).unwrap_or_default()),
        ),
        Err(_) => row("solver", "none that works; only proofs that need no solver will pass"),
    };
    let cache = session.engine.settings.cache.as_ref();
    text += &row("proof cache", &cache.map_or("off".into(), |path| path.display().to_string()));
    text += "\nsysi needs none of these itself:\n";
    for (program, purpose) in [
        ("qemu-riscv64", "runs RV64 executables"),
        ("qemu-riscv32", "runs RV32 executables"),
        ("qemu-system-riscv64", "boots `--platform virt` images"),
        ("riscv64-linux-gnu-gcc", "links objects with C"),
        ("cc", "builds `--emit c` for this computer"),
        ("gdb-multiarch", "debugs `-g` builds"),
    ] {
        text +=
            &row(program, &version(Path::new(program)).unwrap_or_else(|| format!("not found; it {purpose}")));
    }
    session.print(text)?;
    session.or_stop(solver).map(|_| 0)
}

/// A working solver refutes that an unknown is zero.
fn tries_a_goal(session: &Session) -> Result<(), Diagnostic> {
    let mut terms = Terms::new();
    let (unknown, zero) = (terms.fresh(Sort::WORD), terms.word(0));
    let goal = terms.eq(unknown, zero);
    match session.engine.session("doctor", "doctor").decide(&mut terms, &[Term::TRUE], goal)? {
        crate::smt::Verdict::Refuted(_) => Ok(()),
        _ => Err(Diagnostic::error(
            Code::Solver,
            Span::NONE,
            "the solver does not refute a goal that is plainly false",
        )),
    }
}

pub fn completions(shell: clap_complete::Shell) -> Vec<u8> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "sysi", &mut script);
    script
}
