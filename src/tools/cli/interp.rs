//! `sysi interp`.

use std::path::PathBuf;

use super::render::Reporter;
use crate::driver::{Session, Step};
use crate::interp::tree::Adversary;
use crate::interp::{self, World};
use crate::ir::{Code, Diagnostic, Dialect, Span};
use crate::passes::Stage;
use crate::sim::Patient;

pub fn run(
    session: &mut Session,
    reporter: &mut Reporter,
    files: &[PathBuf],
    contracts: bool,
    seed: Option<u64>,
) -> Step<u8> {
    let mut unit = session.load(files)?;
    // Source runs as early as it can, so that the passes after that are tested against something independent. Contracts
    // include what types say, and an adversary finds its values by the parts of a claim.
    let first = match (seed, contracts) {
        (Some(_), _) => Dialect::Declassified,
        (None, true) => Dialect::Guarded,
        (None, false) => Dialect::Typed,
    };
    if (Dialect::Surface..first).contains(&unit.dialect()) {
        session.manager.history = Some(Vec::new());
        session.run_stage(Stage::Front, unit)?;
        session.stop_on_errors()?;
        let mut history = session.manager.history.take().into_iter().flatten().map(|(_, unit)| unit);
        unit =
            history.find(|unit| unit.dialect() == first).expect("the front end gives each of its dialects");
    }
    if seed.is_some() && !(Dialect::Typed..=Dialect::Checked).contains(&unit.dialect()) {
        return Err(session.usage("`--adversary` needs contracts: give it source, or a dump up to `checked`"));
    }
    reporter.flush(session);
    let (mut input, mut output) =
        (std::io::BufReader::new(Patient(std::io::stdin())), Patient(std::io::stdout().lock()));
    let mut world = World::new(&mut input, &mut output);
    world.adversary = seed.map(Adversary::new);
    let status = interp::run(&unit.widen(session.cx.arena), &mut world, contracts || seed.is_some());
    if world.unchecked > 0 {
        let message = format!(
            "{} evaluations of a specification had no definite value, and were not checked",
            world.unchecked
        );
        session.cx.report(Diagnostic::warning(Code::Unproved, Span::NONE, message));
    }
    session.or_stop(status)
}
