//! `--emit c`, `--emit header` and `--depfile`.

use std::path::Path;

use super::{Session, Step};
use crate::passes::Stage;
use crate::passes::front::eval_consts;
use crate::passes::front::load_imports::{BUILT_IN, FLOAT_PRINTING, LIBRARY};
use sysi_c as c;
use sysi_ir::Unit;
use sysi_ir::graph::sysi;
use sysi_report::summary::Link;

impl<'a> Session<'a> {
    /// The text, and the links of the chain that it rests on.
    pub fn c_text(&mut self, unit: Unit<'a>) -> Step<(String, &'static [Link])> {
        if let Some(file) = self.assembly.first() {
            return Err(
                self.usage(format!("C output cannot hold `{}`; give that to the C compiler", file.path))
            );
        }
        self.warn_of_stack("`--max-stack` is not checked, since your C compiler lays out the frames");
        self.manager.declassified = None;
        let (unit, options) = (self.check(unit)?, &self.cx.options);
        self.summary.unproved(Link::C);
        // Only the lowering gives each mode its own functions.
        let plain =
            self.manager.declassified.filter(|_| options.user_entries.is_empty() && options.gates.is_empty());
        let Some((plain, checked)) = plain.zip(self.source) else {
            let module = self.module_for_c(unit)?;
            let text = c::print(&module, self.cx.roots.borrow().as_ref());
            return Ok((text, &[Link::Source, Link::Module, Link::Optimiser]));
        };
        if !(self.manager.watch.dump_before.is_empty() && self.manager.watch.dump_after.is_empty()) {
            self.module_for_c(unit)?;
        }
        Ok((c::source::print(&plain, &checked, &self.cx.sources), &[Link::Source]))
    }

    /// From a program that has been checked, or a later dump.
    fn module_for_c(&mut self, unit: Unit<'a>) -> Step<sysi::Module> {
        let unit = self.run_stage(Stage::Lower, unit)?;
        self.refine_lowering(&unit)?;
        let unit = self.optimise_but(unit, &[])?;
        let unit = self.run_stage(Stage::C, unit)?;
        self.expect(unit)
    }

    /// Constants have names only up to `declassified`, so the header is made from that.
    pub fn header_text(&mut self, unit: Unit<'a>) -> Step<String> {
        self.manager.history = Some(vec![(String::new(), unit.clone())]);
        self.check(unit)?;
        let mut history = self.manager.history.take().into_iter().flatten();
        let typed = history
            .find_map(|(_, unit)| if let Unit::Declassified(program) = unit { Some(program) } else { None });
        let program = typed
            .ok_or_else(|| self.usage("`--emit header` needs source, or a dump up to `declassified`"))?;
        Ok(c::header::print(&program, &eval_consts::values(&self.cx, program), &self.cx.sources))
    }

    /// A rule for Make, and an empty one for each import, so that removing that is no error.
    pub fn dependencies(&self, output: &Path) -> Step<String> {
        let files = self.cx.sources.files().into_iter();
        let files = files.filter(|file| {
            !LIBRARY.iter().chain([&BUILT_IN, &FLOAT_PRINTING]).any(|&it| it == (&file.path, &file.text))
                && file.path != super::input::STANDARD_INPUT
        });
        let escape = |path: &str| {
            make_word(path).ok_or_else(|| self.usage(format!("Make cannot name the file {path:?}")))
        };
        let board = self.linking.board.as_ref().and_then(|board| board.path.as_ref());
        let inputs =
            files.map(|file| &file.path).chain(board).map(|path| escape(path)).collect::<Step<Vec<_>>>()?;
        let rule =
            inputs.iter().fold(escape(&output.to_string_lossy())? + ":", |rule, input| rule + " " + input);
        Ok(inputs.iter().skip(1).fold(rule + "\n", |text, input| format!("{text}\n{input}:\n")))
    }
}

/// `None` if no escape makes Make read the path as one name.
fn make_word(path: &str) -> Option<String> {
    let (mut word, mut backslashes) = (String::new(), 0);
    for c in path.chars() {
        match c {
            '\n' | '\r' | '\t' | ';' | '=' | '|' => return None,
            ' ' | '#' | ':' | '%' | '*' | '?' | '[' | ']' => word += &"\\".repeat(backslashes + 1),
            '$' => word.push('$'),
            _ => {}
        }
        word.push(c);
        backslashes = if c == '\\' { backslashes + 1 } else { 0 };
    }
    (backslashes == 0).then_some(word)
}
