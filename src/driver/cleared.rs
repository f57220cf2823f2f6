//! The only way from a program to a file. Nothing else in the driver can write bytes, and only this
//! module makes a [`Cleared`]: after it has seen that every check passed or was waived by the user.

use std::path::Path;

use sysi_report::summary::Link;

use super::{Session, Step, output};
use crate::passes::Stage;
use crate::passes::options::Emit;
use sysi_ir::{Code, Diagnostic, Span, Unit};

/// A compiled program that may be handed over.
pub struct Cleared {
    bytes: Vec<u8>,
    map: Option<String>,
}

impl Cleared {
    pub fn into_bytes(self) -> Vec<u8> {
        self.bytes
    }
}

impl<'a> Session<'a> {
    /// What `--emit` asks for.
    pub fn emit(&mut self, unit: Unit<'a>) -> Step<Cleared> {
        let (bytes, map, links): (_, _, &[Link]) = match self.cx.options.emit {
            Emit::Header => (self.header_text(unit)?.into_bytes(), None, &[Link::Source]),
            Emit::C => self.c_text(unit).map(|(text, links)| (text.into_bytes(), None, links))?,
            Emit::Exe | Emit::Obj | Emit::Asm => {
                let built = self.build(unit)?;
                // Hand-written machine code has nothing to be compared with.
                let links =
                    [Link::Source, Link::Module, Link::Optimiser, Link::Machine, Link::Timing].as_slice();
                (
                    built.flat.unwrap_or(built.bytes),
                    built.map,
                    if built.module.is_some() { links } else { &[] },
                )
            }
        };
        self.clear(links).map(|()| Cleared { bytes, map })
    }

    /// Fails if one of these links is unproved with no reason that the user gave.
    pub fn clear(&self, links: &[Link]) -> Step<()> {
        self.stop_on_errors()?;
        let is_waived = |link: Link| match link {
            Link::Source => !self.checks.verify || self.source.is_none(),
            Link::Module => !self.checks.validate || self.source.is_none(),
            Link::Optimiser => !self.checks.validate || self.manager.stage(Stage::Optimise).is_empty(),
            Link::Machine | Link::StartUp | Link::Stack => !self.checks.validate,
            Link::Timing => !self.checks.validate || !self.cx.secrets.borrow().is_used,
            Link::Rest | Link::C => true,
        };
        let Some(link) = links.iter().find(|&&link| !self.summary.proves(link) && !is_waived(link)) else {
            return Ok(());
        };
        let message = format!("the check of the link {link:?} did not run, so there is no output");
        self.or_stop(Err(Diagnostic::error(Code::Internal, Span::NONE, message)))
    }

    pub fn build_file(
        &mut self,
        unit: Unit<'a>,
        output: &Path,
        depfile: Option<&Path>,
        map: Option<&Path>,
    ) -> Step<()> {
        let named = [("-o", Some(output)), ("--depfile", depfile), ("--map", map)];
        for ((first, a), (second, b)) in [(1, 0), (2, 0), (2, 1)].map(|(a, b)| (named[a], named[b])) {
            if a.zip(b).is_some_and(|(a, b)| a == b || output::is_same_file(a, b)) {
                return Err(self.usage(format!("`{first}` and `{second}` name the same file")));
            }
        }
        if map.is_some() && self.cx.options.emit != Emit::Exe {
            return Err(self.usage("`--map` needs `--emit exe`, `bin` or `hex`"));
        }
        let program = self.emit(unit)?;
        if let Some(depfile) = depfile {
            self.write_text(depfile, &self.dependencies(output)?)?;
        }
        if let Some((map, text)) = map.zip(program.map) {
            self.write_text(map, &text)?;
        }
        self.write(output, &program.bytes, self.cx.options.emit == Emit::Exe && self.linking.flat.is_none())
    }

    /// For what is no program: a dump, a page, a map.
    pub fn write_text(&self, path: &Path, text: &str) -> Step<()> {
        self.write(path, text.as_bytes(), false)
    }

    /// Refuses to overwrite one of the files that were read.
    fn write(&self, path: &Path, bytes: &[u8], executable: bool) -> Step<()> {
        let board = self.linking.board.as_ref().and_then(|board| board.path.as_ref());
        let mut inputs = self.cx.sources.files().into_iter().map(|file| &file.path).chain(board);
        match inputs.find(|input| output::is_same_file(Path::new(input), path)) {
            Some(input) => Err(self.usage(format!("the output would overwrite the input `{input}`"))),
            None => self.or_stop(output::write(path, bytes, executable)),
        }
    }
}
