//! What a pass is, and the macro that lists a stage's passes.

use std::rc::Rc;

use super::{Context, Options};
use crate::ir::keyword::keywords;
use crate::ir::{Diagnostic, Dialect, Unit};

keywords! {
    pub enum Stage { Front = "front", Lower = "lower", Optimise = "optimise", Machine = "machine", C = "c" }
}

type Run = dyn for<'a> Fn(&Context<'a>, Unit<'a>) -> Result<Unit<'a>, Diagnostic>;

#[derive(Clone)]
pub struct Pass {
    pub name: String,
    pub stage: Stage,
    pub input: Dialect,
    pub output: Dialect,
    /// The text of its file, whose header is its description.
    pub source: &'static str,
    /// Whether the pipeline for these options has it.
    pub applies: fn(&Options) -> bool,
    pub run: Rc<Run>,
}

impl Pass {
    pub fn description(&self) -> String {
        header(self.source)
    }
}

/// The `//!` comment that a file starts with.
pub fn header(source: &str) -> String {
    let lines = source.lines().map_while(|line| line.strip_prefix("//!"));
    lines.map(|line| line.strip_prefix(' ').unwrap_or(line)).collect::<Vec<_>>().join("\n")
}

/// Declares a stage's passes, in order, and defines `passes()`.
///
/// `pass desugar_for: Core -> DesugaredFor;` declares the module `desugar_for.rs`, whose
/// `run(&Context, input)` gives the output. `again` in place of `pass` repeats one, and
/// `, if CONDITION` before the `;` keeps it to the options for which that function holds.
#[macro_export]
macro_rules! pipeline {
    ($stage:ident; $($how:ident $name:ident: $input:ident -> $output:ident $(, if $applies:expr)?;)*) => {
        $($crate::pipeline!(@$how $name);)*

        pub fn passes() -> Vec<$crate::Pass> {
            vec![$($crate::Pass {
                name: stringify!($name).replace('_', "-"),
                stage: $crate::Stage::$stage,
                input: $crate::ir::Dialect::$input,
                output: $crate::ir::Dialect::$output,
                source: include_str!(concat!(stringify!($name), ".rs")),
                applies: $crate::pipeline!(@applies $($applies)?),
                run: std::rc::Rc::new(|cx, unit| {
                    let $crate::ir::Unit::$input(input) = unit else { unreachable!("the manager checks dialects") };
                    $crate::ir::dialect::Outcome::into_result($name::run(cx, input))
                }),
            }),*]
        }
    };
    (@pass $name:ident) => { pub mod $name; };
    (@again $name:ident) => {};
    (@applies) => { |_| true };
    (@applies $applies:expr) => { $applies };
}
