//! Runs passes in order, and dumps, validates and times them on request.
//!
//! Claim: each pass is given what the one before it made, and an error in a pass ends the run. So the trusted passes
//! are all applied, in the order of their list. Of the others nothing is needed, since their result is proved.

pub mod output;
pub mod passes;
mod stop;

use std::path::PathBuf;
use std::time::{Duration, Instant};

pub use self::stop::{Step, Stop};
use crate::passes::options::Emit;
use crate::passes::pass::Side;
use crate::passes::{Context, Options, Pass, Stage};
use sysi_ir::{Code, Diagnostic, Dialect, Span, Superset, Unit};

/// The first step of the pipeline, whose input is text and so no dialect.
pub const PARSE: &str = "parse";
/// The last step, whose output is bytes.
pub const ENCODE: &str = "encode";
const ALL: &str = "all";

/// What to show of the passes as they run.
#[derive(Clone, Debug, Default)]
pub struct Watch {
    pub dump_before: Vec<String>,
    pub dump_after: Vec<String>,
    pub dump_dir: Option<PathBuf>,
    pub validate_each: bool,
    /// Ends the compilation once everything that was named has been dumped.
    pub stop_after_dumps: bool,
}

impl Watch {
    fn selectors(&mut self, side: Side) -> &mut Vec<String> {
        match side {
            Side::Before => &mut self.dump_before,
            Side::After => &mut self.dump_after,
        }
    }
}

pub struct Manager<'a> {
    pub passes: Vec<Pass>,
    pub watch: Watch,
    /// If set, the name and the output of each pass are added to it.
    pub history: Option<Vec<(String, Unit<'a>)>>,
    /// How long each pass and check took, in the order in which they first ran.
    pub times: indexmap::IndexMap<String, Duration>,
    /// The program with its plain types and its named borrows, if that was among its forms.
    pub declassified: Option<sysi_ir::tree::declassified::Program<'a>>,
    dumps_written: usize,
}

impl<'a> Manager<'a> {
    pub fn new(options: &Options, watch: Watch) -> Manager<'a> {
        Manager {
            passes: passes::for_options(options),
            watch,
            history: None,
            times: Default::default(),
            declassified: None,
            dumps_written: 0,
        }
    }

    pub fn stage(&self, stage: Stage) -> Vec<Pass> {
        self.passes.iter().filter(|pass| pass.stage == stage).cloned().collect()
    }

    /// Runs the passes of a stage, from the first that takes the unit's dialect.
    pub fn run_stage(&mut self, cx: &Context<'a>, stage: Stage, unit: Unit<'a>) -> Step<Unit<'a>> {
        let start = unit.dialect();
        self.stage(stage)
            .iter()
            .skip_while(|pass| pass.input != start)
            .try_fold(unit, |unit, pass| self.run(cx, pass, unit))
    }

    pub fn run(&mut self, cx: &Context<'a>, pass: &Pass, unit: Unit<'a>) -> Step<Unit<'a>> {
        if unit.dialect() != pass.input {
            let message =
                format!("`{}` takes the dialect `{}`, not `{}`", pass.name, pass.input, unit.dialect());
            return Err(Stop::with(cx, Diagnostic::error(Code::Usage, Span::NONE, message)));
        }
        self.dump(cx, Side::Before, &pass.name, &|selector| pass.is_named(Side::Before, selector), &unit)?;
        if let Unit::Declassified(program) = unit {
            self.declassified = Some(program);
        }
        let allocates = pass.input == Dialect::Assigned || pass.name == "coalesce-copies";
        let unallocated = (allocates && self.watch.validate_each).then(|| unit.widen(cx.arena));
        let unit = self.timed(&pass.name, || (pass.run)(cx, unit)).map_err(|error| Stop::with(cx, error))?;
        // The front end goes on after an error, to find the others.
        if pass.stage != Stage::Front && cx.has_errors() {
            return Err(Stop::Failed);
        }
        if let Some(Superset::Machine(before)) = unallocated
            && let Superset::Machine(after) = unit.widen(cx.arena)
        {
            let errors = sysi_validate::allocation::check(&before, &after);
            errors.is_empty().then_some(()).ok_or_else(|| blame(cx, &pass.name, errors))?;
        }
        self.keep(cx, &pass.name, &unit)?;
        self.dump(cx, Side::After, &pass.name, &|selector| pass.is_named(Side::After, selector), &unit)?;
        Ok(unit)
    }

    pub fn timed<T>(&mut self, name: &str, work: impl FnOnce() -> T) -> T {
        let start = Instant::now();
        let result = work();
        *self.times.entry(name.into()).or_default() += start.elapsed();
        result
    }

    /// For a step that is no pass.
    pub fn before(&mut self, cx: &Context<'a>, step: &str, unit: &Unit<'a>) -> Step<()> {
        self.dump(cx, Side::Before, step, &|selector| selector == step, unit)
    }

    /// For a step that is no pass.
    pub fn after(&mut self, cx: &Context<'a>, step: &str, unit: &Unit<'a>) -> Step<()> {
        self.keep(cx, step, unit)?;
        self.dump(cx, Side::After, step, &|selector| selector == step, unit)
    }

    fn keep(&mut self, cx: &Context<'a>, pass: &str, unit: &Unit<'a>) -> Step<()> {
        if self.watch.validate_each && !cx.has_errors() {
            unit.validate(cx.arena).map_err(|errors| blame(cx, pass, errors))?;
        }
        self.history.iter_mut().for_each(|history| history.push((pass.into(), unit.clone())));
        Ok(())
    }

    fn dump(
        &mut self,
        cx: &Context<'a>,
        when: Side,
        pass: &str,
        is_named: &dyn Fn(&str) -> bool,
        unit: &Unit<'a>,
    ) -> Step<()> {
        if !self.watch.selectors(when).iter().any(|name| name == ALL || is_named(name)) {
            return Ok(());
        }
        if cx.has_errors() {
            return Err(Stop::Failed);
        }
        self.dumps_written += 1;
        let names = self.watch.dump_after.iter().chain(&self.watch.dump_before);
        let is_alone =
            self.dumps_written == 1 && names.clone().count() == 1 && names.clone().all(|name| name != ALL);
        let text = unit.dump(cx.arena);
        let written = match &self.watch.dump_dir {
            Some(directory) => {
                let name = format!("{:03}-{when}-{pass}.{}", self.dumps_written, unit.dialect());
                output::write_into(directory, &name, text.as_bytes())
            }
            None if is_alone => output::print(text.as_bytes()),
            None => output::print(format!(";; {when} {pass}\n{text}\n").as_bytes()),
        };
        written.map_err(|error| Stop::with(cx, error))?;
        if self.watch.stop_after_dumps {
            self.watch.selectors(when).retain(|name| !is_named(name));
            if self.watch.dump_after.is_empty() && self.watch.dump_before.is_empty() {
                return Err(Stop::Done);
            }
        }
        Ok(())
    }
}

/// Reports invalid output of a pass as a fault of the compiler.
pub fn blame(cx: &Context, pass: &str, errors: Vec<Diagnostic>) -> Stop {
    let blamed = |error: Diagnostic| Diagnostic {
        code: Code::Internal,
        message: format!("`{pass}` gave invalid IR: {}", error.message),
        ..error
    };
    Stop::with_all(cx, errors.into_iter().map(blamed))
}

pub fn find_pass(name: &str) -> Result<Pass, Diagnostic> {
    let passes = passes::all();
    passes.iter().find(|pass| pass.name == name).cloned().ok_or_else(|| {
        let message = match name {
            PARSE => "`parse` takes text, which is no dialect".into(),
            ENCODE => "`encode` gives bytes, which are no dialect".into(),
            _ => format!("there is no pass `{name}`"),
        };
        let names = passes.iter().map(|pass| pass.name.as_str());
        Diagnostic::error(Code::Usage, Span::NONE, message)
            .suggest(name, names)
            .note("`sysi passes` lists them")
    })
}

/// Changes the options, if need be, so that the pipeline has every pass that `watch` names.
pub fn select_pipeline(watch: &Watch, options: &mut Options) -> Result<(), Diagnostic> {
    let changes: [fn(&mut Options); 7] = [
        |_| {},
        |options| options.level = passes::options::Level::Full,
        |options| options.target = sysi_ir::Target::RV32IM,
        |options| options.target = options.target.with(sysi_ir::Extension::Zbb),
        |options| options.target = options.target.without(sysi_ir::Extension::M),
        |options| options.emit = Emit::C,
        |options| options.level = passes::options::Level::None,
    ];
    let after = watch.dump_after.iter().filter(|&name| name != PARSE);
    for name in
        after.chain(watch.dump_before.iter().filter(|&name| name != ENCODE)).filter(|&name| name != ALL)
    {
        let (all, stem) = (passes::all(), name.split_once(':').map_or(name.as_str(), |(stem, _)| stem));
        if all.iter().all(|pass| pass.group_name().as_deref() != Some(stem)) {
            find_pass(stem)?;
        }
        let has_it = |options: &Options| {
            passes::for_options(options).iter().any(|pass| pass.is_named(Side::After, name))
        };
        let changed = |change: &fn(&mut Options)| {
            let mut changed = options.clone();
            change(&mut changed);
            changed
        };
        *options = changes.iter().map(changed).find(has_it).ok_or_else(|| {
            Diagnostic::error(
                Code::Usage,
                Span::NONE,
                format!("`{name}` is not in the pipeline for these options"),
            )
        })?;
    }
    Ok(())
}
