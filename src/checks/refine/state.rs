//! The source and the module as the sides of a simulation.
//!
//! Claim: the side `Before` runs by the meaning of the source, and the side `After` by that of the IR. The
//! source's position is that of a [step](crate::steps). Its obligations are assumed where they arise, since
//! `prove` has shown them.

use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::{SmallVec, smallvec};
use sysi_ir::abi::{Convention, Layouts};
use sysi_ir::graph::sysi::Function;
use sysi_ir::relation::Place;
use sysi_ir::relation::Side::{self, After, Before};
use sysi_ir::tree::Op;
use sysi_ir::tree::checked::{Expr, MmioRead, MmioWrite};
use sysi_ir::types::MAX_LEN;
use sysi_ir::{Name, Region, Type};
use sysi_simulation::{Access, Event, Fork, Judge, Judged, Need, Sides, Stop, ir, words};
use sysi_smt::{Path, Sort, Term};

use super::declarations::Declarations;
use super::memory::Regions;
use super::places::Found;
use super::steps::{Action, Step, Steps};

pub type Run = sysi_simulation::Run<()>;

/// A value of the source: a word for a scalar, two for a buffer or cells, and for a struct or an
/// array a memory that holds it at address 0.
pub type Value = SmallVec<[Term; 2]>;

/// Fills the two places of a shorter value, so that one that has been lost is never taken for a short one.
const NO_WORD: Term = Term::TRUE;

#[derive(Clone, Copy)]
pub struct Variable {
    pub ty: Type,
    /// That of its own name, or of the result. There may be no such region.
    pub region: Region,
    pub in_memory: bool,
}

pub struct Checker<'c, 'a> {
    pub declarations: &'c Declarations<'a>,
    pub layouts: &'c Layouts,
    pub function: &'c Function,
    pub convention: &'c Convention,
    pub source: &'c Steps<'a>,
    pub regions: &'c Regions,
    pub judge: Judge<'c>,
    /// The run that the source's side is working on.
    pub run: Run,
    /// The size and alignment of each kind of temporary. Their spaces come after those of the regions.
    pub temporaries: IndexSet<(u32, u32)>,
    pub data: FxHashMap<Name, Term>,
    /// What each `shared` parameter points at, within the shared memory.
    pub shared_parameters: FxHashMap<Name, Term>,
    /// Stands for the bytes that nothing has written, in every object. It is one memory only so
    /// that copies compare equal; no load of the module may see it.
    pub unwritten: Term,
    pub unwritten_byte: Term,
    /// The scalars that the source has had in memory, and where it has read each. They are not unwritten.
    pub written: FxHashSet<Term>,
    pub reads: FxHashMap<Term, SmallVec<[Path; 2]>>,
}

pub fn variable_places(number: usize) -> [Place; 2] {
    [0, 1].map(|word| Place::Value(Before, 4 * number + word))
}

fn stack_places(at: usize) -> [Place; 2] {
    [2, 3].map(|word| Place::Value(Before, 4 * at + word))
}

impl<'a> Checker<'_, 'a> {
    pub fn value_at(&self, places: [Place; 2]) -> Value {
        let words = places.map(|place| self.run.get(place).expect("a value that is in use is kept"));
        words.into_iter().filter(|&word| word != NO_WORD).collect()
    }

    pub fn put_at(&mut self, places: [Place; 2], value: &[Term]) {
        (0..2).for_each(|word| self.run.set(places[word], Some(value.get(word).copied().unwrap_or(NO_WORD))));
    }

    pub fn constant(&mut self, value: i64) -> Term {
        self.judge.terms.word(value as u64)
    }

    pub fn assume(&mut self, need: Need) {
        self.run.need(&mut self.judge, Before, need);
    }

    pub fn assume_range(&mut self, word: Term, range: (i64, i64)) {
        self.assume(Need::Range(word, range.into()));
    }

    pub fn same(&mut self, source: Term, module: Term, what: impl FnOnce() -> String) -> Judged {
        self.judge.same(self.run.path, [source, module], what)
    }

    /// An unknown word of a scalar type, or the unknown address or length of a buffer.
    pub fn unknown_word(&mut self, ty: Type, is_length: bool) -> Term {
        let terms = &mut self.judge.terms;
        if ty == Type::Bool {
            let truth = terms.fresh(Sort::Bool);
            return terms.flag(truth, 64);
        }
        let word = words::fresh(terms, self.layouts.width(if is_length { Type::I64 } else { ty }));
        if is_length {
            self.assume_range(word, (0, self.layouts.target.max_length()));
        }
        word
    }

    /// Lets a counterexample show a scalar, or the length of a buffer.
    pub fn show(&mut self, name: Name, ty: Type, words: &[Term]) {
        let label =
            if ty.element().is_some() { format!("(len {})", name.written()) } else { name.written().into() };
        self.judge.inputs.extend(words.last().map(|&word| (label, word)));
    }

    fn on<T>(&mut self, run: &mut Run, work: impl FnOnce(&mut Self) -> T) -> T {
        std::mem::swap(&mut self.run, run);
        let result = work(self);
        std::mem::swap(&mut self.run, run);
        result
    }

    /// The step that the source is at, and its operands.
    fn present(&mut self) -> (Step<'a>, SmallVec<[Value; 2]>) {
        let step = self.source.steps[self.run.at[0].block];
        self.judge.span = step.span;
        (step, (step.at..step.at + step.count).map(|at| self.value_at(stack_places(at))).collect())
    }

    /// Ends a step: takes its operands off the stack, puts its result there, and goes to a label or on.
    fn finish_step(&mut self, step: Step, result: Option<Value>, label: Option<usize>) {
        (step.at..step.at + step.count).flat_map(stack_places).for_each(|place| self.run.set(place, None));
        result.inspect(|value| self.put_at(stack_places(step.at), value));
        self.run.at[0].block = label.map_or(self.run.at[0].block + 1, |label| self.source.labels[label]);
    }

    /// Runs the source to its next label, branch or event.
    fn run_source(&mut self) -> Judged<Stop> {
        loop {
            let ((step, operands), mut label) = (self.present(), None);
            let result = match step.action {
                Action::Form(Expr::Call(call)) => {
                    return Ok(Stop::Event(Event::Call(self.prepare(call, &operands)?.symbol)));
                }
                Action::Platform(callee) => return Ok(Stop::Event(Event::Call(callee.symbol.into()))),
                Action::Form(Expr::MmioRead(read)) => {
                    return Ok(Stop::Event(Event::Read(read.ty.width().bits())));
                }
                Action::Form(Expr::MmioWrite(write)) => {
                    return Ok(Stop::Event(Event::Write(write.ty.width().bits())));
                }
                Action::Return => {
                    // The source reads what it packs before the module's side does.
                    self.pack(self.convention.result, self.function.signature.result, &operands[0]);
                    return Ok(Stop::Event(Event::Return));
                }
                Action::Branch(_) => {
                    return Ok(Stop::Fork(Fork::Branch(self.judge.terms.is_non_zero(operands[0][0]))));
                }
                Action::Form(expr) => Some(self.evaluate(expr, &operands)?),
                Action::Constant(number) => Some(smallvec![self.constant(number)]),
                Action::Last => Some(operands.last().cloned().unwrap_or_default()),
                Action::Copy(from) => Some(self.value_at(stack_places(from))),
                Action::Part(offset, ty) => {
                    let offset = self.constant(offset.into());
                    Some(self.value_in(operands[0][0], offset, ty))
                }
                Action::Inside(name, offset, ty) => {
                    let place = match self.variable(name) {
                        Found::Memory(whole) => Found::Memory(self.plus(whole, offset)),
                        whole @ (Found::Variable(_) | Found::Elements(..)) => whole,
                    };
                    Some(self.fetch(&place, ty))
                }
                Action::Within(bounds) => {
                    self.assume(Need::Range(operands[0][operands[0].len() - 1], bounds));
                    Some(operands[0].clone())
                }
                Action::Count => {
                    let (length, one) = (operands[0][0], self.constant(1));
                    self.assume_range(length, (0, MAX_LEN));
                    Some(smallvec![self.binary(Op::Max, Type::I64, length, one)])
                }
                Action::Drop | Action::Label => None,
                Action::Jump(to) => {
                    label = Some(to);
                    None
                }
            };
            self.finish_step(step, result, label);
            if matches!(self.source.steps[self.run.at[0].block].action, Action::Label) {
                return Ok(Stop::Moved);
            }
        }
    }

    fn meet_module(&mut self) -> Judged<bool> {
        let (step, operands) = self.present();
        let result = match (step.action, ir::next(self.function, self.run.at[1])) {
            (Action::Return, ir::Next::End(end)) => return self.leave(&operands[0], end).map(|()| false),
            (Action::Form(Expr::Call(call)), ir::Next::Instr(event)) => {
                let prepared = self.prepare(call, &operands)?;
                self.call(&prepared, event)?
            }
            (Action::Platform(callee), ir::Next::Instr(event)) => {
                let prepared = self.prepare_platform(callee, &operands);
                self.call(&prepared, event)?
            }
            (
                Action::Form(Expr::MmioRead(&MmioRead { ty, .. }) | Expr::MmioWrite(&MmioWrite { ty, .. })),
                ir::Next::Instr(event),
            ) => Some(self.device(ty, &operands, event)?),
            _ => unreachable!("both sides are at one kind of event"),
        };
        let returns = result.is_some();
        self.finish_step(step, result, None);
        Ok(returns)
    }

    /// The source keeps each variable within its type. One that is in memory holds its address.
    fn unknown_of_variable(&mut self, index: usize) -> Option<Term> {
        let (&name, &Variable { ty, in_memory, .. }) = self.source.variables.get_index(index / 4)?;
        let is_pair = matches!(ty, Type::Buf(_) | Type::Cells(_));
        let term = match index % 4 {
            _ if in_memory || ty == Type::Unit || ty == Type::Never => return None,
            0 => self.unknown_word(ty, false),
            1 if is_pair => self.unknown_word(ty, true),
            _ => return None,
        };
        self.show(name, ty, &[term]);
        Some(term)
    }
}

impl<'c> Sides<'c> for Checker<'c, '_> {
    type State = ();

    fn judge(&mut self) -> &mut Judge<'c> {
        &mut self.judge
    }

    fn start(&mut self) -> Judged<Run> {
        self.enter().map(|()| std::mem::take(&mut self.run))
    }

    fn step(&mut self, run: &mut Run, side: Side) -> Judged<Stop> {
        if side == Before {
            self.on(run, Self::run_source)
        } else {
            ir::step(self, run, After, self.function)
        }
    }

    fn take(&mut self, run: &mut Run, side: Side, edge: usize) -> Judged {
        if side == After {
            return ir::take(self, run, After, self.function, edge);
        }
        let step @ Step { action: Action::Branch(labels), .. } = self.source.steps[run.at[0].block] else {
            unreachable!("the source is at a branch")
        };
        self.on(run, |this| this.finish_step(step, None, Some(labels[edge])));
        Ok(())
    }

    fn meet(&mut self, run: &mut Run) -> Judged<bool> {
        self.on(run, Self::meet_module)
    }

    /// Of a region without a term, the module's side knows that it may be unwritten, and the source's nothing.
    fn read(&mut self, run: &mut Run, place: Place) -> Judged<Term> {
        match (run.get(place), place) {
            (Some(term), _) => Ok(term),
            (None, Place::Memory(After, _)) => Ok(self.unwritten),
            (None, Place::Memory(Before, _)) => Ok(self.judge.terms.fresh(Sort::Memory)),
            (None, _) => Err(self.judge.failure("a hint names a value that is not defined there")),
        }
    }

    fn unknown(&mut self, run: &mut Run, place: Place) -> Option<Term> {
        if let Place::Value(Before, index) = place {
            return self.on(run, |this| this.unknown_of_variable(index));
        }
        let sort = if matches!(place, Place::Memory(..)) { Sort::Memory } else { Sort::WORD };
        (!matches!(place, Place::Memory(After, _))).then(|| self.judge.terms.fresh(sort))
    }

    /// An access to a temporary shows the same place to be inside any region that is as large.
    fn vouches(&self, made: &Access, wanted: &Access) -> bool {
        let temporary = made.space.checked_sub(self.regions.len()).map(|kind| self.temporaries[kind]);
        let fits =
            temporary.zip(self.regions[wanted.space].shape).is_some_and(|(a, b)| a.0 <= b.0 && a.1 <= b.1);
        made.size == wanted.size && (made.space == wanted.space || fits)
    }
}
