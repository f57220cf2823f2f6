//! The library's interface. Everything else in the crate is hidden or `unstable`, and may change.

use std::fmt;
use std::rc::Rc;
use std::sync::Arc;

use clap::Parser;

use crate::cli::options::Common;
use crate::cli::render::{Format, render};
use crate::driver::{Session, Step};
use crate::ir::graph::{self, sysi};
use crate::ir::{self, Dialect, Unit, limits};
use crate::passes::optimise::edit::{Edit, each_function};
use crate::passes::pass::Side;
use crate::passes::{Context, Pass, Stage, Storage};

type Rewrite = dyn Fn(&Context, sysi::Module) -> sysi::Module + Send + Sync;

/// The compiler's own operators are matched exhaustively, so callers get a copy that can grow.
macro_rules! mirror {
    ($($name:ident = $text:literal $(of $plain:ident)?, $class:ident, $commutes:literal, $cycles:literal, $meaning:expr;)*) => {
        /// An operator of the sysi IR, on two 64-bit words. `docs/ir.md` defines each.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum BinOp { $(#[doc = concat!("`", $text, "`")] $name),* }

        impl BinOp {
            /// Every operator.
            pub const ALL: &[BinOp] = &[$(BinOp::$name),*];
        }
    };
}

sysi_ir::operator_table!(mirror);

impl BinOp {
    fn of(op: ir::BinOp) -> BinOp {
        BinOp::ALL[op as usize]
    }

    fn inner(self) -> ir::BinOp {
        ir::BinOp::ALL[self as usize]
    }

    /// Its spelling in a module.
    pub fn as_str(self) -> &'static str {
        self.inner().as_str()
    }

    /// The operator that is spelt so.
    pub fn parse(text: &str) -> Option<BinOp> {
        ir::BinOp::parse(text).map(BinOp::of)
    }

    /// Its result, or `None` for a division by zero.
    pub fn apply(self, a: i64, b: i64) -> Option<i64> {
        self.inner().apply(a, b)
    }

    /// Whether it is undefined for a right operand of zero.
    pub fn is_division(self) -> bool {
        self.inner().is_division()
    }

    /// Whether it gives 1 or 0.
    pub fn is_comparison(self) -> bool {
        self.inner().is_comparison()
    }

    /// Whether it works on the low 32 bits of its operands.
    pub fn is_narrow(self) -> bool {
        self.inner().is_narrow()
    }

    /// Whether its operands can change places.
    pub fn is_commutative(self) -> bool {
        self.inner().is_commutative()
    }
}

impl fmt::Display for BinOp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.inner().fmt(f)
    }
}

#[derive(Parser)]
#[command(name = "sysi", no_binary_name = true)]
struct Flags {
    #[command(flatten)]
    common: Common,
}

/// One build: its sources, its options, and any passes of the caller's own.
#[derive(Clone, Default)]
pub struct Compiler {
    sources: Vec<(String, String)>,
    flags: Vec<String>,
    passes: Vec<(String, String, Arc<Rewrite>)>,
}

/// What a build gave.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Output {
    /// An executable, an object, assembly, C or a header, as `--emit` says.
    pub bytes: Vec<u8>,
    /// A line for each link from source to bytes, which starts with `proved` or `not proved`.
    pub summary: Vec<String>,
    /// The warnings.
    pub messages: Vec<Message>,
}

/// Why a build gave nothing. It displays as the command would print it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Error {
    /// The errors, and any warnings.
    pub messages: Vec<Message>,
}

/// An error or a warning. It displays with its source snippet.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Message {
    /// `false` for a warning or a note.
    pub is_error: bool,
    /// Such as `overflow`; `sysi explain` lists them.
    pub code: &'static str,
    /// One line, without the place.
    pub text: String,
    /// The file, the line and the column, both counted from 1.
    pub place: Option<(String, usize, usize)>,
    rendered: String,
}

/// A 64-bit word of the function that a pass is working on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Value(graph::Value);

/// Lets a pass look at values, and emit new ones just before the operation that it was asked about.
pub struct Builder<'e, 'f>(&'e mut Edit<'f>);

impl Builder<'_, '_> {
    /// The number, if the value is a constant.
    pub fn as_constant(&self, value: Value) -> Option<i64> {
        self.0.as_constant(value.0)
    }

    /// The operator and the operands, if the value is a binary operation's.
    pub fn as_binary(&self, value: Value) -> Option<(BinOp, Value, Value)> {
        self.0.as_binary(value.0).map(|(op, a, b)| (BinOp::of(op), Value(a), Value(b)))
    }

    /// A constant.
    pub fn constant(&mut self, number: i64) -> Value {
        Value(self.0.constant(number))
    }

    /// A new operation.
    pub fn binary(&mut self, op: BinOp, lhs: Value, rhs: Value) -> Value {
        Value(self.0.binary(op.inner(), lhs.0, rhs.0))
    }
}

impl Compiler {
    /// With no sources, and the options that `sysi build` has by default.
    pub fn new() -> Compiler {
        Compiler::default()
    }

    /// Adds a file of source, assembly or IR. Imports are read from the disk, relative to `path`.
    pub fn source(mut self, path: impl Into<String>, text: impl Into<String>) -> Compiler {
        self.sources.push((path.into(), text.into()));
        self
    }

    /// Adds options, spelt as on the command line: `["--target", "rv32im"]`.
    pub fn options(mut self, flags: impl IntoIterator<Item = impl Into<String>>) -> Compiler {
        self.flags.extend(flags.into_iter().map(Into::into));
        self
    }

    /// Adds a pass called `name` after the last run of the optimisation or group called `after`, or after
    /// the run that `fold:2` names.
    ///
    /// `rewrite` is asked about each binary operation, and may give a value to use in its place.
    /// The pass is validated like any other, so a wrong one fails the build.
    pub fn pass(
        self,
        name: impl Into<String>,
        after: impl Into<String>,
        rewrite: impl Fn(&mut Builder, BinOp, Value, Value) -> Option<Value> + Send + Sync + 'static,
    ) -> Compiler {
        let improve = move |edit: &mut Edit, _, op: &sysi::Op| {
            let sysi::Op::Binary(node) = op else { return None };
            rewrite(&mut Builder(edit), BinOp::of(node.op), Value(node.lhs), Value(node.rhs))
                .map(|better| edit.copy(better.0))
        };
        self.module_pass(name, after, move |cx, module| {
            each_function(cx, module, |edit| edit.improve_each(&improve))
        })
    }

    /// Like [`pass`](Compiler::pass), for a function that is written just as a built-in optimisation's
    /// `run` is. Its types are those of [`unstable`](crate::unstable).
    pub fn module_pass(
        mut self,
        name: impl Into<String>,
        after: impl Into<String>,
        rewrite: impl Fn(&Context, sysi::Module) -> sysi::Module + Send + Sync + 'static,
    ) -> Compiler {
        self.passes.push((name.into(), after.into(), Arc::new(rewrite)));
        self
    }

    /// Proves, compiles and validates the program. No file is written but the proof cache.
    pub fn build(&self) -> Result<Output, Error> {
        let usage = |text: String| Error {
            messages: vec![Message {
                is_error: true,
                code: "usage",
                rendered: text.clone(),
                text,
                place: None,
            }],
        };
        let flags = Flags::try_parse_from(&self.flags).map_err(|error| usage(error.to_string()))?.common;
        std::thread::scope(|scope| {
            let worker = std::thread::Builder::new()
                .stack_size(limits::STACK_BYTES)
                .spawn_scoped(scope, || self.run(&flags));
            let worker = worker.map_err(|error| usage(format!("cannot start a thread: {error}")))?;
            worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    }

    fn run(&self, flags: &Common) -> Result<Output, Error> {
        let storage = Storage::default();
        let mut session = Session::new(&storage, flags.options(), flags.watch(), flags.checks());
        session.linking = flags.linking();
        flags.warnings().for_each(|warning| session.cx.report(warning));
        let bytes = session.or_stop(flags.check()).and_then(|()| self.compile(&mut session));
        let sources = &session.cx.sources;
        let message = |diagnostic: crate::ir::Diagnostic| Message {
            is_error: diagnostic.is_error(),
            code: diagnostic.code.as_str(),
            place: sources.locate(diagnostic.span).map(|at| (at.file.path.clone(), at.line, at.column)),
            rendered: render(sources, &diagnostic, Format::Human, false),
            text: diagnostic.message,
        };
        let messages = session.cx.take_diagnostics().into_iter().map(message).collect();
        match bytes {
            Ok(bytes) => Ok(Output { bytes, summary: session.summary.lines(), messages }),
            Err(_) => Err(Error { messages }),
        }
    }

    fn compile(&self, session: &mut Session) -> Step<Vec<u8>> {
        let decode = |(path, text): &(String, String)| {
            session.or_stop(session.cx.sources.decode(path, text.as_bytes()))
        };
        let files = self.sources.iter().map(decode).collect::<Step<_>>()?;
        let unit = session.load_files(files)?;
        for (name, after, rewrite) in &self.passes {
            // `state-ranges` is still a place for a pass, though it is no pass itself.
            let named = if after == "state-ranges" { "drop-dead" } else { after };
            let is_place = |pass: &Pass| {
                pass.stage == Stage::Optimise && !pass.is_required && pass.is_named(Side::After, named)
            };
            let at = session.manager.passes.iter().rposition(is_place);
            let at = at.ok_or_else(|| {
                session.usage(format!("`{after}` is no optimisation that these options run"))
            })?;
            session.manager.passes.insert(at + 1, own_pass(name, Arc::clone(rewrite)));
        }
        session.emit(unit).map(crate::driver::Cleared::into_bytes)
    }
}

fn own_pass(name: &str, rewrite: Arc<Rewrite>) -> Pass {
    Pass::new(
        name.into(),
        Stage::Optimise,
        [Dialect::Sysi; 2],
        Rc::new(move |cx, unit| {
            let Unit::Sysi(module) = unit else { unreachable!("the manager checks dialects") };
            Ok(Unit::Sysi(rewrite(cx, module)))
        }),
    )
}

impl fmt::Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.rendered)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.messages.iter().try_for_each(|message| message.fmt(f))
    }
}

impl std::error::Error for Error {}
