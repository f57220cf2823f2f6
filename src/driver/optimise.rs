//! Runs the optimiser and proves its steps. A function whose step stays undecided is built again
//! without that step and the later ones, but for those that the back end requires.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Session, Step, Stop};
use crate::passes::Stage;
use crate::passes::options::Emit;
use sysi_ir::graph::sysi::{Function, Module};
use sysi_ir::{Code, Diagnostic, Name, Severity, Unit};
use sysi_manager::blame;
use sysi_report::summary::Proof;
use sysi_validate::optimiser::History;

impl<'a> Session<'a> {
    /// The `plain` functions go through only the passes that are required. A machine dump passes through.
    pub(super) fn optimise_but(&mut self, unit: Unit<'a>, plain: &[Name]) -> Step<Unit<'a>> {
        let Unit::Sysi(module) = unit else { return Ok(unit) };
        self.cx.roots.replace(self.roots(&module));
        if module.functions.iter().any(|function| function.attributes.inline == Some(sysi_ir::Inline::Always))
        {
            self.add_inlining();
        }
        if !self.checks.validate || self.manager.stage(Stage::Optimise).is_empty() {
            return self.run_stage(Stage::Optimise, Unit::Sysi(module));
        }
        let mut stopped: FxHashMap<_, _> = plain.iter().map(|&function| (function, 0)).collect();
        loop {
            let mut history = History::new(&module);
            let unit = self.run_recorded(module.clone(), &mut history, &stopped)?;
            unit.validate(self.cx.arena).map_err(|errors| blame(&self.cx, "the optimiser", errors))?;
            let (last, roots) = (self.expect(unit)?, self.cx.roots.borrow().clone());
            let failures = self
                .manager
                .timed("validate-optimiser", || history.check(&last, roots.as_ref(), &self.engine));
            self.report_doubts();
            if failures.is_empty() {
                self.summary.passed(Proof::Optimiser { steps: history.step_count() });
                return Ok(Unit::Sysi(last));
            }
            let (undecided, refuted): (Vec<_>, Vec<_>) =
                failures.into_iter().partition(|it| it.undecided.is_some());
            if !refuted.is_empty() {
                return Err(self
                    .own_fault("the optimiser", refuted.into_iter().map(|failure| failure.error).collect()));
            }
            let passes = self.manager.stage(Stage::Optimise);
            for failure in undecided {
                let (function, number) = failure.undecided.expect("an undecided step");
                // A required step cannot be left out, but it may be easier on the function as it first was.
                let first = if passes[number].is_required { 0 } else { number };
                if stopped.insert(function, first) == Some(first) {
                    return Err(Stop::with(&self.cx, failure.error));
                }
                let warning =
                    Diagnostic { severity: Severity::Warning, code: Code::Validate, ..failure.error };
                self.cx.report(warning.note("the function is optimised only as far as could be proved"));
            }
        }
    }

    /// Puts the passes that inline at the start of an optimiser that is off.
    fn add_inlining(&mut self) {
        if self.cx.options.level.aim().is_some() || std::mem::replace(&mut self.cx.options.must_inline, true)
        {
            return;
        }
        let passes = &mut self.manager.passes;
        let first = passes.iter().take_while(|pass| pass.stage < Stage::Optimise).count();
        let wanted = sysi_manager::passes::for_options(&self.cx.options);
        for (at, pass) in (first..).zip(wanted.into_iter().filter(|pass| pass.stage == Stage::Optimise)) {
            if passes.iter().all(|other| other.name != pass.name) {
                passes.insert(at, pass);
            }
        }
    }

    /// `stopped` has the number of the first pass that each of some functions is kept from.
    fn run_recorded(
        &mut self,
        mut module: Module,
        history: &mut History,
        stopped: &FxHashMap<Name, usize>,
    ) -> Step<Unit<'a>> {
        for (number, pass) in self.manager.stage(Stage::Optimise).iter().enumerate() {
            let unit = self.manager.run(&self.cx, pass, Unit::Sysi(module))?;
            module = self.expect(unit)?;
            for function in &mut module.functions {
                if !pass.is_required
                    && stopped.get(&function.name).is_some_and(|&first| first <= number)
                    && let Some(before) = history.latest(function.name)
                {
                    *function = Function { exported: function.exported, ..before.clone() };
                }
            }
            history.record(&pass.name, &module, self.cx.hints.take());
            if history.is_full() {
                self.manager.timed("validate-optimiser", || history.make_room(&self.engine));
            }
        }
        Ok(Unit::Sysi(module))
    }

    /// If the module is a whole program: `main`, the handlers, user entries and gates, and every word of the
    /// assembly files, among which are all the symbols that they name.
    fn roots(&self, module: &Module) -> Option<FxHashSet<Name>> {
        let (options, main) = (&self.cx.options, Name::new("main"));
        if self.keeps_all
            || matches!(options.emit, Emit::Obj | Emit::Header)
            || module.functions.iter().all(|it| it.name != main)
        {
            return None;
        }
        let is_apart = |c: char| !c.is_ascii_alphanumeric() && c != '_';
        // Assembling a file adds those that it includes to the sources.
        let before = self.cx.sources.files().len();
        self.assembly
            .iter()
            .filter(|file| file.text.contains(".include"))
            .for_each(|file| _ = self.assemble(file));
        let files = [&self.assembly[..], &self.cx.sources.files()[before..]].concat();
        let words = files.iter().flat_map(|file| file.text.split(is_apart)).filter(|word| !word.is_empty());
        let is_named = |it: &&Function| {
            options.user_entries.iter().chain(&options.gates).any(|name| it.source.name == name.as_str())
                || sysi_ir::abi::hardware::handler_cause(it.name).is_some()
        };
        let named = module.functions.iter().filter(is_named).map(|function| function.name);
        Some(words.map(Name::new).chain(named).chain([main]).collect())
    }
}
