//! Runs `refine` on the compiler's own lowering or on a given module, and reports a fault of the compiler.

use std::path::{Path, PathBuf};

use super::{Session, Step, Stop, output};
use sysi_ir::graph::sysi;
use sysi_ir::{Code, Diagnostic, Span, Unit};
use sysi_manager::blame;
use sysi_refine::refine;
use sysi_report::summary::{Link, Proof};

impl<'a> Session<'a> {
    /// `sysi refine`.
    pub fn refine(&mut self, files: &[PathBuf], module: Option<&Path>) -> Step<()> {
        if !self.checks.validate {
            return Err(self.usage("`--no-validate` leaves `refine` nothing to do"));
        }
        // The module comes first, since the source is checked for its target.
        let given = module.map(|path| self.read_module(path)).transpose()?;
        let (target, unit) = (self.cx.options.target, self.load(files)?);
        let unit = self.check(unit)?;
        if self.source.is_none() {
            return Err(self.usage("`refine` needs source; give a module with `--module`"));
        }
        let Some(module) = given else {
            let unit = self.run_stage(crate::passes::Stage::Lower, unit)?;
            return self.refine_lowering(&unit);
        };
        self.cx.options.target = target;
        self.refine_module(&module).map_err(|errors| Stop::with_all(&self.cx, errors))
    }

    #[expect(clippy::wildcard_enum_match_arm, reason = "any other is refused")]
    fn read_module(&mut self, path: &Path) -> Step<sysi::Module> {
        match self.read_file(path).and_then(|file| self.load_dump(file))? {
            Unit::Sysi(module) => Ok(module),
            other => Err(self.usage(format!("`--module` needs a `sysi` module, not `{}`", other.dialect()))),
        }
    }

    /// Proves what the lowering gave. A failure is the compiler's.
    pub fn refine_lowering(&mut self, unit: &Unit<'a>) -> Step<()> {
        let (Unit::Sysi(module), true) = (unit, self.checks.validate && self.source.is_some()) else {
            self.summary.unproved(Link::Module);
            return Ok(());
        };
        unit.validate(self.cx.arena).map_err(|errors| blame(&self.cx, "the lowering", errors))?;
        self.refine_module(module).map_err(|errors| self.own_fault("the lowering", errors))
    }

    pub fn refine_module(&mut self, module: &sysi::Module) -> Result<(), Vec<Diagnostic>> {
        let (source, options) = (self.source.expect("a source"), &self.cx.options);
        let errors = self
            .manager
            .timed("refine", || refine(&source, module, &options.user_entries, &options.gates, &self.engine));
        self.report_doubts();
        if !errors.is_empty() {
            return Err(errors);
        }
        self.summary.passed(Proof::Module { functions: module.functions.len() });
        Ok(())
    }

    /// Reports that the compiler's own output failed a check, with a file that reproduces it.
    pub fn own_fault(&self, what: &str, errors: Vec<Diagnostic>) -> Stop {
        if errors.iter().any(|error| !matches!(error.code, Code::Solver | Code::Usage)) {
            let fault = Diagnostic::error(
                Code::Internal,
                Span::NONE,
                format!("{what} failed its check, which is a fault of the compiler"),
            );
            self.cx.report(match self.write_reproducer() {
                Some(path) => fault.note(format!(
                    "please report it with `{}`, which holds the command and its inputs",
                    path.display()
                )),
                None => fault.note("please report it with the command and its inputs"),
            });
        }
        Stop::with_all(&self.cx, errors)
    }

    fn write_reproducer(&self) -> Option<PathBuf> {
        let command: Vec<_> = std::env::args_os().map(|arg| format!("{arg:?}")).collect();
        let mut text = format!(";; sysi {}: {}\n", env!("CARGO_PKG_VERSION"), command.join(" "));
        for file in self.cx.sources.files().iter().filter(|file| !file.path.starts_with("std/")) {
            text += &format!("\n;; ---- {:?}\n{}\n", file.path, file.text);
        }
        let path = tempfile::Builder::new()
            .prefix("sysi-reproducer-")
            .suffix(".sysp")
            .tempfile()
            .ok()?
            .keep()
            .ok()?
            .1;
        output::write(&path, text.as_bytes(), false).ok().map(|()| path)
    }
}
