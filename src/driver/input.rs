//! Reads the files that a command names.

use std::path::{Path, PathBuf};

use super::{Session, Step, Stop, output};
use crate::passes::front::parse;
use sysi_ir::decode::read_limited;
use sysi_ir::{Code, Diagnostic, SourceFile, Span, Unit};
use sysi_manager::PARSE;

/// What standard input is called in messages.
pub const STANDARD_INPUT: &str = "<stdin>";

/// The bytes of a file, or for `-` of standard input.
pub fn read(path: &Path) -> Result<Vec<u8>, Diagnostic> {
    let bytes = if path == Path::new("-") {
        read_limited(std::io::stdin())
    } else {
        std::fs::File::open(path).and_then(read_limited)
    };
    bytes.map_err(|error| {
        Diagnostic::error(Code::Usage, Span::NONE, format!("cannot read `{}`: {error}", path.display()))
    })
}

fn is_assembly(file: &SourceFile) -> bool {
    Path::new(&file.path).extension().is_some_and(|extension| extension.eq_ignore_ascii_case("s"))
}

impl<'a> Session<'a> {
    pub fn read_file(&self, path: &Path) -> Step<&'a SourceFile> {
        let name = if path == Path::new("-") { STANDARD_INPUT.into() } else { path.to_string_lossy() };
        self.or_stop(read(path).and_then(|bytes| self.cx.sources.decode(&name, &bytes)))
    }

    /// Reads source files or one dump, and any assembly files beside them.
    pub fn load(&mut self, paths: &[PathBuf]) -> Step<Unit<'a>> {
        let is_first = |&(at, path): &(usize, &PathBuf)| {
            !paths[..at].iter().any(|earlier| output::is_same_file(earlier, path))
        };
        let files: Vec<_> =
            paths.iter().enumerate().filter(is_first).map(|(_, path)| self.read_file(path)).collect();
        self.load_files(files.into_iter().collect::<Step<_>>()?)
    }

    pub fn load_files(&mut self, files: Vec<&'a SourceFile>) -> Step<Unit<'a>> {
        let files: Vec<&SourceFile> = {
            let rest;
            (self.assembly, rest) = files.into_iter().partition(|file| is_assembly(file));
            rest
        };
        match files.iter().find(|file| Unit::is_dump(file)) {
            Some(dump) if files.len() > 1 => {
                Err(self
                    .usage(format!("`{}` is a dump, which holds a whole program; give it alone", dump.path)))
            }
            Some(dump) => self.load_dump(dump),
            None => {
                let program =
                    self.manager.timed(PARSE, || parse::run(&self.cx, &files)).ok_or(Stop::Failed)?;
                self.manager.after(&self.cx, PARSE, &Unit::Surface(program))?;
                Ok(Unit::Surface(program))
            }
        }
    }

    /// Parses and validates a dump. Its target replaces the one in the options.
    pub fn load_dump(&mut self, file: &SourceFile) -> Step<Unit<'a>> {
        let mut unit = self.or_stop(Unit::parse(self.cx.arena, file))?;
        unit.number_blocks();
        unit.validate(self.cx.arena).map_err(|errors| Stop::with_all(&self.cx, errors))?;
        unit.upgrade();
        sysi_ir::machine::normalise(&mut unit);
        if let Some(target) =
            unit.widen(self.cx.arena).target().filter(|&target| target != self.cx.options.target)
        {
            self.cx.options.target = target;
            self.manager.passes = crate::passes::for_options(&self.cx.options);
        }
        Ok(unit)
    }

    pub fn print(&self, text: impl AsRef<[u8]>) -> Step<()> {
        self.or_stop(output::print(text.as_ref()))
    }
}
