//! Interprets the tree family. Every variable lives in memory, laid out as compiled code has it,
//! so the same interpreter runs typed places and bare addresses. A broken obligation is a trap.
//!
//! Claim: a computed constant has the value that compiled code would give. Each form is run by its definition, and the
//! tests compare the two on every example and on random programs.

mod adversary;
mod calls;
mod contracts;
mod data;
mod expressions;
mod meanings;
mod places;
mod specs;
mod trials;
mod values;

use rustc_hash::FxHashMap;

pub use self::adversary::Adversary;
pub use self::trials::{Outcome, try_at_random};
pub use self::values::Input;
use super::{Halt, World};
use sysi_ir::abi::Layouts;
use sysi_ir::tree::any::*;
use sysi_ir::{Bytes, Code, Diagnostic, Name, Span, Storage, Type};

/// A value: no word, a scalar, an address and a length, or an aggregate's bytes, eight to a word.
type Words = smallvec::SmallVec<[i64; 2]>;

/// The parts of a `decreases`.
type Measure = smallvec::SmallVec<[i128; 1]>;

/// Why a form gave no value.
enum Unwind {
    Break,
    Continue,
    Return(Words),
    Halt(Box<Halt>),
}

impl From<Halt> for Unwind {
    fn from(halt: Halt) -> Unwind {
        Unwind::Halt(Box::new(halt))
    }
}

type Run<T = Words> = Result<T, Unwind>;

fn broken(code: Code, span: Span, message: impl Into<String>) -> Unwind {
    Halt::Trap(Diagnostic::error(code, span, message)).into()
}

#[derive(Clone, Copy)]
struct Cell {
    ty: Type,
    address: i64,
}

#[derive(Default)]
struct Frame {
    variables: FxHashMap<Name, Cell>,
    slots: FxHashMap<Name, i64>,
    /// By the address of their node.
    temporaries: FxHashMap<usize, i64>,
    /// Where a struct or array is returned, from `slotted` on.
    result: i64,
    proof: contracts::ProofState,
}

pub struct Interpreter<'a, 'w, 'io> {
    world: &'w mut World<'io>,
    layouts: Layouts,
    decls: FxHashMap<Name, Decl<'a>>,
    data: FxHashMap<Name, Cell>,
    texts: FxHashMap<Bytes, i64>,
    frame: Frame,
    /// The operands of places that have been evaluated but not yet found.
    operands: Vec<Words>,
    contracts: bool,
    /// The measure of the latest unfinished call of each function.
    measures: FxHashMap<Name, Measure>,
    ghosts: meanings::Ghosts,
}

impl<'a, 'w, 'io> Interpreter<'a, 'w, 'io> {
    /// The program has no aliases.
    pub fn new(program: &Program<'a>, world: &'w mut World<'io>, contracts: bool) -> Result<Self, Halt> {
        let ((layouts, ghosts), decls) = (
            meanings::lay_out(program, contracts)?,
            program.decls.iter().map(|&decl| (decl.name(), decl)).collect(),
        );
        let (data, texts, frame, operands, measures) = Default::default();
        let mut interpreter =
            Interpreter { world, layouts, decls, data, texts, frame, operands, contracts, measures, ghosts };
        for decl in program.decls.iter().filter(|decl| {
            matches!(
                decl,
                Decl::Global(Global { storage: Storage::Shared, .. })
                    | Decl::Data(Data { writable: true, storage: Storage::Shared, .. })
            )
        }) {
            let cell = halted(interpreter.data(decl.span(), decl.name()))?;
            halted(interpreter.check_shared_invariant(cell))?;
        }
        Ok(interpreter)
    }

    pub fn main(&mut self) -> Result<i64, Halt> {
        let Some(Decl::Fn(Fn { params: [], .. })) = self.decls.get(&Name::new("main")) else {
            return Err(super::no_main());
        };
        self.call_with("main".into(), &[]).map(|words| words.first().copied().unwrap_or(0))
    }

    /// Calls a function of a dialect up to `checked` with an input for each parameter.
    pub fn call_with(&mut self, name: Name, inputs: &[Input]) -> Result<Vec<i64>, Halt> {
        let decl = self.decls[&name];
        let (span, params) = (decl.span(), decl.signature().map_or(&[][..], |(params, _)| params));
        let cells = params.iter().zip(inputs).map(|(param, input)| {
            let cell = self.new_cell(span, param.ty)?;
            self.write_input(span, cell, input).map(|()| cell)
        });
        let cells = halted(cells.collect::<Run<Vec<_>>>())?;
        halted(self.enter(span, decl, &cells, 0)).map(|words| words.to_vec())
    }
}

fn halted<T>(run: Run<T>) -> Result<T, Halt> {
    run.map_err(|unwind| {
        if let Unwind::Halt(halt) = unwind {
            *halt
        } else {
            Halt::trap(Span::NONE, "control leaves a constant")
        }
    })
}
