//! `--deny-assume` and `--max-stack`, and the stack use of a build's entry points.

use rustc_hash::FxHashMap;
use sysi_ir::abi::hardware::{Instruction, handler_cause};
use sysi_ir::abi::platform::{IRQ_RESTORE, IRQ_SAVE};

use super::build::Built;
use super::{Session, Step};
use crate::passes::options::Emit;
use sysi_ir::abi::function_symbol;
use sysi_ir::tree::checked;
use sysi_ir::{Code, Diagnostic, Name, Span};
use sysi_link::runtime::STACK_USE;
use sysi_link::{self as link, Object};
use sysi_report::{Obstacle, StackUse, assumptions, stack_use};

#[derive(Clone, Debug, Default)]
pub struct Policy {
    pub deny_assume: bool,
    pub max_stack: Option<u64>,
    /// How many bytes of stack some externs are trusted to stay within.
    pub extern_stack: Vec<(String, u64)>,
}

/// A function that is called from outside the module.
pub struct Entry {
    pub name: Name,
    pub span: Span,
    pub stack: StackUse,
    /// The chain of calls that takes the most, unless there is recursion.
    pub chain: Vec<Name>,
}

impl Entry {
    pub(super) fn error(&self, message: String) -> Diagnostic {
        let opening = Span { end: self.span.end.min(self.span.start + 1), ..self.span };
        let error = Diagnostic::error(Code::Stack, opening, message);
        match self.stack.obstacle {
            None => error.note(format!(
                "the deepest calls: {}",
                self.chain.iter().map(|name| name.as_str()).collect::<Vec<_>>().join(", ")
            )),
            Some(Obstacle::Extern(name)) => {
                error.note(format!("`--extern-stack {name}=BYTES` says how much it takes"))
            }
            Some(Obstacle::Recursion(_)) => error,
        }
    }

    pub fn stack_text(&self) -> String {
        match self.stack.obstacle {
            None => format!("at most {} bytes", self.stack.bytes),
            Some(Obstacle::Extern(name)) => {
                format!("no bound: {} bytes and whatever the extern `{name}` takes", self.stack.bytes)
            }
            Some(Obstacle::Recursion(name)) => format!("no bound: `{name}` is recursive"),
        }
    }
}

impl Session<'_> {
    pub(super) fn deny_assumptions(&self, program: &checked::Program) {
        if !self.checks.policy.deny_assume {
            return;
        }
        for (_, span) in assumptions(program) {
            self.cx.error(Code::Assume, span, "this is assumed without proof, which `--deny-assume` forbids");
        }
    }

    /// In a library, every exported function. In a program, those that its start-up code or assembly can reach.
    pub fn entries(&self, built: &Built) -> Vec<Entry> {
        self.entries_given(built, |_| None)
    }

    /// What `--extern-stack` says of a symbol.
    pub(super) fn stated_stack(&self, name: Name) -> Option<u64> {
        let mut stated = self.checks.policy.extern_stack.iter().rev();
        stated
            .find(|(given, _)| name == sysi_ir::abi::symbol(Name::new(given)) || name == given.as_str())
            .map(|it| it.1)
    }

    /// `known` may say how much stack a function outside the module takes.
    pub(super) fn entries_given(&self, built: &Built, known: impl Fn(Name) -> Option<u64>) -> Vec<Entry> {
        let (Some(module), options) = (&built.module, &self.cx.options) else { return Vec::new() };
        let assembly: Vec<_> = self.assembly.iter().filter_map(|file| self.assemble(file).ok()).collect();
        let is_program = options.emit != Emit::Obj
            && (options.emit == Emit::Exe || module.functions.iter().any(|it| it.name == "main"));
        let defines = |object: &Object, name: Name| {
            object.global(name.as_str()).is_some_and(|symbol| symbol.section().is_some())
        };
        let runtime = if is_program {
            self.bare_runtime().object()
        } else {
            link::runtime::arithmetic_object(options.target)
        };
        let outside = |name: Name| {
            let is_masking =
                options.masks_inline && [IRQ_SAVE, IRQ_RESTORE].iter().any(|it| name == it.symbol);
            if is_masking || Instruction::of_symbol(name).is_some() {
                return Some(0);
            }
            let is_ours = defines(&runtime, name) && !assembly.iter().any(|object| defines(object, name));
            let is_float = matches!(
                sysi_riscv::Routine::named(name, options.target),
                Some(sysi_riscv::Routine::Float(_))
            );
            let is_ours_too = is_float && !assembly.iter().any(|object| defines(object, name));
            self.stated_stack(name)
                .or(is_ours.then_some(STACK_USE))
                .or(is_ours_too.then_some(link::runtime::FLOAT_STACK_USE))
                .or_else(|| known(name))
        };
        let helpers: FxHashMap<_, _> =
            built.listings.iter().map(|listing| (listing.name, &listing.callees)).collect();
        let uses = stack_use(module, &built.hints, |name| helpers[&name].clone(), outside);
        let is_entry = |name: Name| {
            let is_named = options
                .user_entries
                .iter()
                .chain(&options.gates)
                .any(|it| function_symbol(Name::new(it)) == name);
            !is_program
                || name == "main"
                || is_named
                || handler_cause(name).is_some()
                || assembly.iter().any(|object| object.needs().any(|needed| needed == name))
        };
        let entry = |function: &sysi_ir::graph::sysi::Function| {
            let stack = uses[&function.name];
            let next = |callee: &Name| {
                uses[callee].deepest.filter(|_| !matches!(stack.obstacle, Some(Obstacle::Recursion(_))))
            };
            Entry {
                name: function.source.name,
                span: function.span,
                stack,
                chain: std::iter::successors(Some(function.name), next).collect(),
            }
        };
        module
            .functions
            .iter()
            .filter(|function| function.exported && is_entry(function.name))
            .map(entry)
            .collect()
    }

    pub(super) fn warn_of_stack(&self, message: &str) {
        if self.checks.policy.max_stack.is_some() {
            self.cx.report(Diagnostic::warning(Code::Unproved, Span::NONE, message));
        }
    }

    pub(super) fn limit_stack(&self, built: &Built) -> Step<()> {
        let Some(limit) = self.checks.policy.max_stack else { return Ok(()) };
        if built.module.is_none() {
            return Err(self.usage("`--max-stack` needs source or a module"));
        }
        if !self.checks.validate {
            self.warn_of_stack("`--max-stack` is held against frames that `--no-validate` leaves unproved");
        }
        for entry in self
            .entries(built)
            .iter()
            .filter(|entry| entry.stack.obstacle.is_some() || entry.stack.bytes > limit)
        {
            let message = format!(
                "the stack use of `{}` is not within `--max-stack {limit}`: {}",
                entry.name,
                entry.stack_text()
            );
            self.cx.report(entry.error(message));
        }
        self.stop_on_errors()
    }
}
