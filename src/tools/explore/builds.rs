//! Compiles a program as far as it goes, and keeps what each pass made.

use crate::driver::build::Built;
use crate::driver::{Checks, Session, Step, Stop};
use crate::ir::tree::checked::{Decl, Program};
use crate::ir::{Code, Diagnostic, Unit};
use crate::manager::PARSE;
use crate::passes::Stage;
use crate::passes::options::Emit;

/// The name and the output of each pass that ran, and the code if all of them did.
pub struct Run<'a> {
    pub history: Vec<(String, Unit<'a>)>,
    pub built: Option<Built>,
}

pub struct Builds<'a> {
    /// Unless the front end refused it.
    pub program: Option<Program<'a>>,
    /// What `build` does.
    pub real: Run<'a>,
    /// With every function kept, for those that the real one drops. Nothing of it is proved.
    pub apart: Option<Run<'a>>,
    pub found: Vec<Diagnostic>,
    /// Why there is no image for the board, if its code is sound but cannot be linked.
    pub unlinked: Vec<Diagnostic>,
}

pub fn run<'a>(session: &mut Session<'a>, mut unit: Unit<'a>) -> Step<Builds<'a>> {
    let asked = std::mem::replace(&mut session.cx.options.emit, Emit::Asm);
    session.manager.history = Some(vec![(PARSE.into(), unit.clone())]);
    for pass in session.manager.stage(Stage::Front) {
        if !session.cx.has_errors() {
            unit = session.manager.run(&session.cx, &pass, unit)?;
        }
    }
    let front = session.manager.history.take().unwrap_or_default();
    if session.cx.has_errors() {
        let (real, found) = (Run { history: front, built: None }, findings(session)?);
        return Ok(Builds { program: None, real, apart: None, found, unlinked: Vec::new() });
    }
    let program: Program = session.expect(unit.clone())?;
    let build = |session: &mut Session<'a>| {
        (session.manager.history, session.summary) = (Some(front.clone()), Default::default());
        let built = session.build(unit.clone()).ok();
        Run { history: session.manager.history.take().unwrap_or_default(), built }
    };
    let has_main = program.decls.iter().any(|decl| matches!(decl, Decl::Fn(it) if it.name == "main"));
    // Assembly text has the code of an executable, and needs no `main` and no extern's code.
    if asked == Emit::Exe && has_main && session.board().is_some() {
        session.cx.options.emit = Emit::Exe;
    }
    session.keeps_all = asked == Emit::Obj;
    let (mut found, mut unlinked) = (findings(session)?, Vec::new());
    let (mut real, mut latest) = (build(session), findings(session)?);
    let only_link_errors = latest.iter().all(|it| !it.is_error() || it.code == Code::Link);
    if real.built.is_none() && session.cx.options.emit == Emit::Exe && only_link_errors {
        unlinked = latest.into_iter().filter(Diagnostic::is_error).collect();
        session.cx.options.emit = Emit::Asm;
        (real, latest) = (build(session), findings(session)?);
    }
    found.extend(latest);
    let checks = std::mem::replace(&mut session.checks, Checks::none());
    session.checks.policy.extern_stack.clone_from(&checks.policy.extern_stack);
    if real.built.is_none() {
        real = build(session);
        findings(session)?;
    }
    let mut apart = None;
    if has_main && !session.keeps_all && real.built.is_some() {
        // The user hears only of the real build.
        (session.keeps_all, session.cx.options.emit) = (true, Emit::Asm);
        let summary = session.summary.clone();
        let (watch, figures) = (std::mem::take(&mut session.manager.watch), session.cx.figures.take());
        let passes = |run: &Run| run.history.iter().map(|(name, _)| name.clone()).collect::<Vec<_>>();
        apart = Some(build(session)).filter(|it| it.built.is_some() && passes(it) == passes(&real));
        session.cx.take_diagnostics();
        session.cx.figures.replace(figures);
        (session.summary, session.manager.watch) = (summary, watch);
    }
    session.checks = checks;
    Ok(Builds { program: Some(program), real, apart, found, unlinked })
}

/// What has been reported, unless that is a fault of the compiler or of the command line.
fn findings(session: &Session) -> Step<Vec<Diagnostic>> {
    let found = session.cx.take_diagnostics();
    match found.iter().any(|it| it.is_error() && matches!(it.code, Code::Internal | Code::Usage)) {
        true => Err(Stop::with_all(&session.cx, found)),
        false => Ok(found),
    }
}
