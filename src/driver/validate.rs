//! Runs `validate` on the file that was built, or on a given one.

use std::path::{Path, PathBuf};

use super::build::Built;
use super::{Session, Step, Stop, input};
use crate::ir::{Code, Diagnostic, Sources, Span};
use crate::link;
use crate::passes::options::Emit;
use sysi_report::summary::{Link, Proof};
use sysi_validate::machine::{Image, validate};

fn unreadable(why: String) -> Vec<Diagnostic> {
    vec![Diagnostic::error(Code::Validate, Span::NONE, format!("the file cannot be validated: {why}"))]
}

impl Session<'_> {
    /// `sysi validate`.
    pub fn validate(&mut self, files: &[PathBuf], binary: Option<&Path>) -> Step<()> {
        if !self.checks.validate {
            return Err(self.usage("`--no-validate` leaves `validate` nothing to do"));
        }
        let bytes = binary.map(|path| self.or_stop(input::read(path))).transpose()?;
        let given = bytes
            .as_deref()
            .map(|bytes| Image::read(bytes).map_err(|why| Stop::with_all(&self.cx, unreadable(why))))
            .transpose()?;
        if given.as_ref().is_some_and(|given| given.is_object) {
            self.cx.options.emit = Emit::Obj;
        }
        if !matches!((self.cx.options.emit, &given), (Emit::Exe | Emit::Obj, _) | (Emit::Asm, None)) {
            return Err(self.usage("`validate` reads an executable or an object"));
        }
        let unit = self.load(files)?;
        let unit = self.optimise(unit)?;
        let built = self.generate(unit)?;
        if built.module.is_none() {
            return Err(self.usage("`validate` needs source or a module to compare the code with"));
        }
        self.limit_stack(&built)?;
        match given {
            Some(given) => {
                self.validate_given(&built, &given).map_err(|errors| Stop::with_all(&self.cx, errors))
            }
            None => self.validate_built(&built),
        }
    }

    /// Proves a file that may have been changed since `built` was made.
    pub fn validate_given(&mut self, built: &Built, given: &Image) -> Result<(), Vec<Diagnostic>> {
        self.validate_image(built, given)?;
        let own = Image::read(&built.bytes).map_err(unreadable)?;
        given.compare_rest(&own, built.module.as_ref().expect("a module")).map_err(|error| vec![error])
    }

    /// Proves what the back end gave. A failure is the compiler's.
    pub fn validate_built(&mut self, built: &Built) -> Step<()> {
        if !self.checks.validate || built.module.is_none() {
            self.summary.unproved(Link::Machine);
            return Ok(());
        }
        let assembled = match self.cx.options.emit {
            Emit::Asm => Some(self.assembled(&built.bytes)?),
            _ => None,
        };
        let image = Image::read(assembled.as_ref().unwrap_or(&built.bytes)).map_err(unreadable);
        image
            .and_then(|image| self.validate_image(built, &image))
            .map_err(|errors| self.own_fault("the machine code", errors))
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
        let module = built.module.as_ref().expect("a module");
        let proved =
            self.manager.timed("validate", || validate(module, &built.hints, image, &self.engine))?;
        self.summary
            .passed(Proof::Machine { instructions: proved.instructions, functions: proved.functions });
        Ok(())
    }
}
