//! What a pass is, and the macro that lists a stage's passes.
//!
//! Claim: a pass is given only the dialect that it names, since each dialect is a type of its own.

use std::rc::Rc;

use rustc_hash::FxHashMap;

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
    /// The back end depends on it, so it runs even on a function that is otherwise left as it was.
    pub is_required: bool,
    pub run: Rc<Run>,
    /// How many times the pipeline has run it, with this one.
    pub number: u32,
    /// The group that this run is a part of.
    pub group: Option<Membership>,
}

#[derive(Clone, Copy)]
pub struct Membership {
    /// With `_` for `-`.
    name: &'static str,
    number: u32,
    is_first: bool,
    is_last: bool,
}

keywords! {
    pub enum Side { Before = "before", After = "after" }
}

impl Pass {
    pub fn new(name: String, stage: Stage, [input, output]: [Dialect; 2], run: Rc<Run>) -> Pass {
        Pass {
            name,
            stage,
            input,
            output,
            source: "",
            applies: |_| true,
            is_required: false,
            run,
            number: 1,
            group: None,
        }
    }

    pub fn group_name(&self) -> Option<String> {
        self.group.map(|group| group.name.replace('_', "-"))
    }

    /// Whether one side of this run is what `selector` names: `fold` or `clean-up` is every run of that
    /// pass or group, and `fold:2` its second.
    pub fn is_named(&self, side: Side, selector: &str) -> bool {
        let group =
            self.group.filter(|group| if side == Side::Before { group.is_first } else { group.is_last });
        let names = |name: &str, number: u32| match selector.split_once(':') {
            Some((wanted, run)) => wanted == name && run.parse() == Ok(number),
            None => selector == name,
        };
        names(&self.name, self.number)
            || group.zip(self.group_name()).is_some_and(|(it, name)| names(&name, it.number))
    }

    pub fn description(&self) -> String {
        header(self.source)
    }
}

/// The `//!` comment that a file starts with.
pub fn header(source: &str) -> String {
    let lines = source.lines().map_while(|line| line.strip_prefix("//!"));
    lines.map(|line| line.strip_prefix(' ').unwrap_or(line)).collect::<Vec<_>>().join("\n")
}

/// Marks passes as one run of a group.
pub fn group(name: &'static str, mut passes: Vec<Pass>) -> Vec<Pass> {
    let last = passes.len() - 1;
    for (at, pass) in passes.iter_mut().enumerate() {
        pass.group = Some(Membership { name, number: 0, is_first: at == 0, is_last: at == last });
    }
    passes
}

/// Counts the runs of each pass and of each group.
pub fn number_runs(passes: &mut [Pass]) {
    let (mut runs, mut groups) = (FxHashMap::<&str, u32>::default(), FxHashMap::<&str, u32>::default());
    for Pass { name, number, group, .. } in passes {
        *number = *runs.entry(name).and_modify(|count| *count += 1).or_insert(1);
        if let Some(group) = group {
            let count = groups.entry(group.name).or_default();
            *count += u32::from(group.is_first);
            group.number = *count;
        }
    }
}

/// Declares a stage's passes, in order, and defines `passes()`.
///
/// | line | means |
/// | --- | --- |
/// | `pass desugar_for: Core -> DesugaredFor;` | declares `desugar_for.rs`, whose `run(&Context, input)` gives the output, and runs it |
/// | `..., if CONDITION;` | only for the options for which that function holds |
/// | `required NAME: ...;` | a pass that the back end depends on |
/// | `part NAME: ...;` | declares a pass, but does not run it yet |
/// | `group NAME = [PASS, ...];` | names a series of passes, but does not run it yet |
/// | `run NAME;` | runs a pass or a group from above |
#[macro_export]
macro_rules! pipeline {
    ($stage:ident; $($how:ident $name:ident $(: $input:ident -> $output:ident)? $(= [$($member:ident),*])? $(, if $applies:expr)?;)*) => {
        $($crate::pipeline!(@module $how $name);)*

        pub fn passes() -> Vec<$crate::Pass> {
            let mut passes = Vec::new();
            $($crate::pipeline!(@$how passes $stage $name $($input $output)? $([$($member)*])? $(if $applies)?);)*
            passes
        }
    };
    (@module run $name:ident) => {};
    (@module group $name:ident) => {};
    (@module $how:ident $name:ident) => { pub mod $name; };
    (@run $passes:ident $stage:ident $name:ident) => { $passes.extend($name.iter().cloned()) };
    (@group $passes:ident $stage:ident $name:ident [$($member:ident)*]) => {
        let $name = $crate::pass::group(stringify!($name), [$(&$member[..]),*].concat());
    };
    (@part $passes:ident $stage:ident $name:ident $input:ident $output:ident $(if $applies:expr)?) => {
        let $name = [$crate::Pass {
            source: include_str!(concat!(stringify!($name), ".rs")),
            $(applies: $applies,)?
            ..$crate::Pass::new(
                stringify!($name).replace('_', "-"),
                $crate::Stage::$stage,
                [$crate::ir::Dialect::$input, $crate::ir::Dialect::$output],
                std::rc::Rc::new(|cx, unit| {
                    let $crate::ir::Unit::$input(input) = unit else { unreachable!("the manager checks dialects") };
                    $crate::ir::dialect::Outcome::into_result($name::run(cx, input))
                }),
            )
        }];
    };
    (@pass $passes:ident $stage:ident $name:ident $($rest:tt)*) => {
        $crate::pipeline!(@part $passes $stage $name $($rest)*);
        $crate::pipeline!(@run $passes $stage $name);
    };
    (@required $passes:ident $stage:ident $name:ident $($rest:tt)*) => {
        $crate::pipeline!(@part $passes $stage $name $($rest)*);
        $passes.extend($name.map(|pass| $crate::Pass { is_required: true, ..pass }));
    };
}
