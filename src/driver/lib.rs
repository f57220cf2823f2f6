//! The whole compiler as one chain: front end, prove, lower, refine, optimise, machine, validate.
//!
//! Claim: a file is written only if each link from the source to its bytes was proved, or waived by the user. Each check
//! is given the very program that the one before it ended with, and only `cleared` makes the value that can be written.

pub mod board;
pub mod build;
mod c;
mod cleared;
mod fixed;
pub mod input;
mod map;
mod optimise;
pub mod policy;
pub mod prove;
pub mod refine;
pub mod repair;
mod replay;
pub mod validate;

use crate::passes::{Context, Options, Stage, Storage};
use sysi_ir::dialect::Root;
use sysi_ir::graph::sysi;
use sysi_ir::tree::checked;
use sysi_ir::{Code, Diagnostic, SourceFile, Span, Unit};
use sysi_manager::{Manager, Watch, blame};
use sysi_report::summary::Summary;
use sysi_smt::{Engine, Settings};

/// Which checks run, and how.
#[derive(Clone, Debug)]
pub struct Checks {
    /// `prove`.
    pub verify: bool,
    /// `refine` and `validate`.
    pub validate: bool,
    /// Infer range invariants for every loop, and report them.
    pub show_inferred: bool,
    /// The solver, the cache and the threads.
    pub settings: Settings,
    pub policy: policy::Policy,
}

impl Default for Checks {
    fn default() -> Checks {
        Checks {
            verify: true,
            validate: true,
            show_inferred: false,
            settings: Settings::default(),
            policy: Default::default(),
        }
    }
}

impl Checks {
    pub fn none() -> Checks {
        Checks { verify: false, validate: false, ..Checks::default() }
    }
}

/// One compilation.
pub struct Session<'a> {
    pub cx: Context<'a>,
    pub manager: Manager<'a>,
    pub checks: Checks,
    pub linking: build::Linking,
    pub engine: Engine,
    /// Every exported function stays, even in a whole program.
    pub keeps_all: bool,
    /// The `.s` files among the inputs.
    pub assembly: Vec<&'a SourceFile>,
    /// The program after the front end, unless the input was a later dump.
    pub source: Option<checked::Program<'a>>,
    /// What was proved of each link from source to bytes.
    pub summary: Summary,
    /// After a build for a board, how full its memories are.
    pub memory: Option<board::Usage>,
    /// The lines that would mend failed proofs.
    pub repairs: Vec<repair::Insertion>,
    pub explainer: Explainer<'a>,
}

impl<'a> Session<'a> {
    pub fn new(storage: &'a Storage, options: Options, watch: Watch, checks: Checks) -> Session<'a> {
        let manager = Manager::new(&options, watch);
        Session {
            cx: Context::new(storage, options),
            manager,
            engine: Engine::new(checks.settings.clone()),
            linking: build::Linking::default(),
            keeps_all: false,
            checks,
            assembly: Vec::new(),
            source: None,
            summary: Summary::default(),
            memory: None,
            repairs: Vec::new(),
            explainer: replay::explain,
        }
    }

    /// Names the goals of the latest check that `--recheck` did not confirm.
    fn report_doubts(&self) {
        self.engine.take_doubts().into_iter().for_each(|warning| self.cx.report(warning));
    }

    pub fn or_stop<T>(&self, result: Result<T, Diagnostic>) -> Step<T> {
        result.map_err(|error| Stop::with(&self.cx, error))
    }

    pub fn usage(&self, message: impl Into<String>) -> Stop {
        Stop::with(&self.cx, Diagnostic::error(Code::Usage, Span::NONE, message))
    }

    pub fn stop_on_errors(&self) -> Step<()> {
        if self.cx.has_errors() { Err(Stop::Failed) } else { Ok(()) }
    }

    /// The program, if it is in the dialect that a command needs.
    pub fn expect<R: Root<'a>>(&self, unit: Unit<'a>) -> Step<R> {
        let found = unit.dialect();
        R::from_unit(unit).ok_or_else(|| {
            self.usage(format!("this command needs source or a dump up to `{}`, not `{found}`", R::DIALECT))
        })
    }

    pub fn run_stage(&mut self, stage: Stage, unit: Unit<'a>) -> Step<Unit<'a>> {
        self.manager.run_stage(&self.cx, stage, unit)
    }

    /// The front end, and then every proof. A later dump passes through.
    pub fn check(&mut self, unit: Unit<'a>) -> Step<Unit<'a>> {
        let unit = self.run_stage(Stage::Front, unit)?;
        if let Unit::Checked(program) = unit {
            // Every check takes these types and scopes as given, so none of that rests on inference.
            if !self.cx.has_errors() && (self.checks.verify || self.checks.validate) {
                unit.validate(self.cx.arena).map_err(|errors| blame(&self.cx, "the front end", errors))?;
            }
            self.source = Some(program);
            self.prove(&program);
            self.deny_assumptions(&program);
        }
        self.stop_on_errors()?;
        Ok(unit)
    }

    /// `check`, and then the unoptimised module. A machine dump passes through.
    pub fn lower(&mut self, unit: Unit<'a>) -> Step<Unit<'a>> {
        let unit = self.check(unit)?;
        self.run_stage(Stage::Lower, unit)
    }

    /// `lower`, for a command that needs the module itself, which is checked to be well formed.
    pub fn module(&mut self, unit: Unit<'a>) -> Step<sysi::Module> {
        let unit = self.lower(unit)?;
        unit.validate(self.cx.arena).map_err(|errors| blame(&self.cx, "the lowering", errors))?;
        self.expect(unit)
    }

    /// `lower`, `refine`, and then the optimiser with the check of each of its steps.
    pub fn optimise(&mut self, unit: Unit<'a>) -> Step<Unit<'a>> {
        let unit = self.refined(unit)?;
        self.optimise_but(unit, &[])
    }

    fn refined(&mut self, unit: Unit<'a>) -> Step<Unit<'a>> {
        let unit = self.lower(unit)?;
        self.refine_lowering(&unit).map(|()| unit)
    }
}

pub use cleared::Cleared;
pub use prove::Explainer;
use sysi_manager::passes;
pub use sysi_manager::{Step, Stop, output};
