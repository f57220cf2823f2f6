//! Runs `validate` on the file that was built, or on a given one.

use std::path::{Path, PathBuf};

use super::build::Built;
use super::{Session, Step, Stop, input};
use crate::passes::options::{Emit, Level};
use sysi_board::flat::{Flat, Format};
use sysi_ir::abi::hardware::Instruction;
use sysi_ir::graph::sysi;
use sysi_ir::machine::hints::FunctionHints;
use sysi_ir::{Code, Diagnostic, Name, Severity, Sources, Span, Unit};
use sysi_link as link;
use sysi_report::summary::{Link, Proof};
use sysi_validate::machine::{Expected, Image, constant_time, relink_hints, start_up, validate_masking};

fn unreadable(why: String) -> Vec<Diagnostic> {
    vec![Diagnostic::error(Code::Validate, Span::NONE, format!("the file cannot be validated: {why}"))]
}

impl<'a> Session<'a> {
    /// `sysi validate`.
    pub fn validate(&mut self, files: &[PathBuf], binary: Option<&Path>) -> Step<()> {
        if !self.checks.validate {
            return Err(self.usage("`--no-validate` leaves `validate` nothing to do"));
        }
        let bytes = binary.map(|path| self.or_stop(input::read(path))).transpose()?;
        let is_flat = |bytes: &&[u8]| self.board().is_some() && !bytes.starts_with(b"\x7FELF");
        let flat = bytes.as_deref().filter(is_flat);
        let given = bytes.as_deref().filter(|_| flat.is_none()).map(Image::read).transpose();
        let given = given.map_err(|why| Stop::with_all(&self.cx, unreadable(why)))?;
        // Another linker was given our object.
        if given.as_ref().is_some_and(|given| given.is_object || given.is_foreign) {
            (self.cx.options.emit, self.linking.flat) = (Emit::Obj, None);
        } else if bytes.is_some() && self.cx.options.emit == Emit::Obj {
            self.cx.options.emit = Emit::Exe;
        }
        if !matches!((self.cx.options.emit, &bytes), (Emit::Exe | Emit::Obj, _) | (Emit::Asm, None)) {
            return Err(self.usage("`validate` reads an executable or an object"));
        }
        let unit = self.load(files)?;
        let unit = self.refined(unit)?;
        if !matches!(unit, Unit::Sysi(_)) {
            return Err(self.usage("`validate` needs source or a module to compare the code with"));
        }
        // A given file needs the hints of a whole build, in which some functions may have fallen back.
        let built = self.validated(unit)?;
        self.limit_stack(&built)?;
        let outcome = match (given, flat) {
            _ if bytes.as_ref() == Some(&built.bytes) => Ok(()),
            (Some(given), _) if given.is_foreign => self.validate_foreign(&built, given),
            (Some(given), _) => self.validate_given(&built, &given),
            (None, Some(flat)) => self.validate_flat(&built, flat, Format::of(flat)),
            (None, None) => Ok(()),
        };
        outcome.map_err(|errors| Stop::with_all(&self.cx, errors))
    }

    /// Optimises a module, and makes and proves its code. A function whose code stays undecided is
    /// built again without optimisation, and proved as that.
    pub(super) fn validated(&mut self, unit: Unit<'a>) -> Step<Built> {
        let (mut plain, history) = (Vec::new(), self.manager.history.as_ref().map_or(0, Vec::len));
        loop {
            let optimised = self.optimise_but(unit.clone(), &plain)?;
            let built = self.generate(optimised)?;
            self.stop_on_errors()?;
            let Err(errors) = self.check_built(&built)? else { return Ok(built) };
            let mut undecided = self.engine.undecided("validate");
            undecided.retain(|name| !plain.contains(name));
            if undecided.is_empty() || self.cx.options.level == Level::None {
                return Err(self.own_fault("the machine code", errors));
            }
            for function in
                built.module.iter().flat_map(|it| &it.functions).filter(|it| undecided.contains(&it.name))
            {
                let message = format!(
                    "the solver could not decide whether the code of `{}` is right",
                    function.source.name
                );
                let warning = Diagnostic::warning(Code::Validate, function.span, message);
                self.cx.report(warning.note("the function is built again without optimisation"));
            }
            plain.extend(undecided);
            self.manager.history.iter_mut().for_each(|steps| steps.truncate(history));
        }
    }

    /// Proves what is flashed. The executable says only where things are in it.
    fn validate_flat(&mut self, built: &Built, file: &[u8], format: Format) -> Result<(), Vec<Diagnostic>> {
        let own = Image::read(&built.bytes).map_err(unreadable)?;
        let flat = Flat::read(file, format, own.entry).map_err(unreadable)?;
        self.validate_given(built, &own.flashed(&flat).map_err(unreadable)?)
    }

    /// Proves the module's part of an executable that another linker made from `built`, an object.
    fn validate_foreign(&mut self, built: &Built, given: Image) -> Result<(), Vec<Diagnostic>> {
        let (module, own) =
            (built.module.as_ref().expect("a module"), Image::read(&built.bytes).map_err(unreadable)?);
        let given = &given.seen_from(&own);
        let is_ours = |name: &Name| module.functions.iter().any(|function| function.name == *name);
        if !given.symbols.keys().any(is_ours) {
            return Err(unreadable("it has none of the module's functions, or no symbols".into()));
        }
        let hints = relink_hints(module, &built.hints, &own, given);
        self.validate_code(module, &hints, given)?;
        let others = given.symbols.iter().filter(|(name, symbol)| symbol.is_function && !is_ours(name));
        let mut others: Vec<_> = others.map(|(name, _)| name.as_str()).collect();
        others.sort_unstable();
        self.summary.unproved(Link::Rest);
        let message =
            "trusted: the start-up code, the data that is not the module's, and the file's other functions";
        let trusted =
            others.chunks(8).fold(Diagnostic::warning(Code::Unproved, Span::NONE, message), |all, row| {
                all.note(row.join(", "))
            });
        self.cx.report(Diagnostic { severity: Severity::Note, ..trusted });
        Ok(())
    }

    /// Proves a file that may have been changed since `built` was made.
    pub fn validate_given(&mut self, built: &Built, given: &Image) -> Result<(), Vec<Diagnostic>> {
        self.validate_image(built, given)?;
        let own = Image::read(&built.bytes).map_err(unreadable)?;
        given.compare_rest(&own, built.module.as_ref().expect("a module")).map_err(|error| vec![error])
    }

    /// Proves what the back end gave. A failure is the compiler's.
    pub fn validate_built(&mut self, built: &Built) -> Step<()> {
        self.check_built(built)?.map_err(|errors| self.own_fault("the machine code", errors))
    }

    fn check_built(&mut self, built: &Built) -> Step<Result<(), Vec<Diagnostic>>> {
        if !self.checks.validate || built.module.is_none() {
            self.summary.unproved(Link::Machine);
            if self.cx.secrets.borrow().is_used {
                self.summary.unproved(Link::Timing);
            }
            return Ok(Ok(()));
        }
        if let Some((file, format)) = built.flat.as_ref().zip(self.linking.flat) {
            return Ok(self.validate_flat(built, file, format));
        }
        let assembled = match self.cx.options.emit {
            Emit::Asm => Some(self.assembled(&built.bytes)?),
            Emit::Exe | Emit::Obj | Emit::C | Emit::Header => None,
        };
        let image = Image::read(assembled.as_ref().unwrap_or(&built.bytes)).map_err(unreadable);
        Ok(image.and_then(|image| self.validate_image(built, &image)))
    }

    /// Assembly text is proved as our own assembler reads it.
    fn assembled(&self, text: &[u8]) -> Step<Vec<u8>> {
        let (storage, target) = (typed_arena::Arena::new(), self.cx.options.target);
        let object =
            link::assemble(Sources::new(&storage).add("the output", String::from_utf8_lossy(text)), target);
        let in_output = |error: Diagnostic| {
            Diagnostic::error(
                Code::Asm,
                Span::NONE,
                format!("the assembly text as a whole: {}", error.message),
            )
        };
        let object = object.map_err(|errors| Stop::with_all(&self.cx, errors.into_iter().map(in_output)))?;
        Ok(link::write_relocatable(object, target, target.usual_abi()))
    }

    fn validate_image(&mut self, built: &Built, image: &Image) -> Result<(), Vec<Diagnostic>> {
        self.validate_code(built.module.as_ref().expect("a module"), &built.hints, image)?;
        let Some(((flash, ram), stack)) =
            self.board().and_then(|board| Some((board.flash?, board.ram))).zip(built.stack)
        else {
            return Ok(());
        };
        // Start-up code in an assembly input is trusted like the rest of that.
        let defines = |object: link::Object| {
            ["_start", "sysp_start"]
                .iter()
                .any(|name| object.global(name).is_some_and(|it| it.section().is_some()))
        };
        let is_replaced = self.assembly.iter().any(|file| self.assemble(file).is_ok_and(defines));
        let expected = Expected::of(
            built.module.as_ref().expect("a module"),
            self.board().map_or(0, |it| it.interrupts),
        );
        let started = start_up(image, self.cx.options.target, flash, ram, &expected).and_then(|started| {
            match stack.bound {
                Some(bound) if bound > started.stack => {
                    Err(format!("leaves {} bytes for a stack that needs {bound}", started.stack))
                }
                _ => Ok(started),
            }
        });
        match started {
            Ok(started) => {
                self.summary.passed(Proof::StartUp { bytes: started.data });
                stack.bound.into_iter().for_each(|bound| {
                    self.summary.passed(Proof::Stack { bound, size: stack.size.min(started.stack) })
                });
            }
            Err(_) if is_replaced => {
                [Link::StartUp, Link::Stack].into_iter().for_each(|link| self.summary.unproved(link))
            }
            Err(why) => {
                return Err(vec![Diagnostic::error(
                    Code::Validate,
                    Span::NONE,
                    format!("the start-up code {why}"),
                )]);
            }
        }
        Ok(())
    }

    fn validate_code(
        &mut self,
        module: &sysi::Module,
        hints: &[FunctionHints],
        image: &Image,
    ) -> Result<(), Vec<Diagnostic>> {
        self.summary.unproved(Link::Machine);
        let proved = self.manager.timed("validate", || {
            validate_masking(module, hints, image, &self.engine, self.cx.options.masks_inline)
        });
        self.report_doubts();
        let proved = proved?;
        self.summary
            .passed(Proof::Machine { instructions: proved.instructions, functions: proved.functions });
        self.check_timing(module, hints, image)
    }

    /// A module does not say what is secret. Its scrubs are still checked, but no claim is made.
    fn check_timing(
        &mut self,
        module: &sysi::Module,
        hints: &[FunctionHints],
        image: &Image,
    ) -> Result<(), Vec<Diagnostic>> {
        let (secrets, scrubs) =
            (self.cx.secrets.borrow(), module.functions.iter().any(|it| it.attributes.scrub));
        let has_marks = module
            .externs
            .iter()
            .any(|it| Instruction::of_symbol(it.name).is_some_and(Instruction::is_inert));
        if secrets.is_used || scrubs || has_marks && self.source.is_none() {
            self.summary.unproved(Link::Timing);
        }
        if secrets.is_used || scrubs {
            let checked =
                self.manager.timed("constant-time", || constant_time(module, hints, image, &secrets));
            let functions = checked.map_err(|error| vec![*error])?;
            if secrets.is_used {
                self.summary.passed(Proof::Timing { functions });
            }
        }
        Ok(())
    }
}
