//! The state of one comparison, and its sweep over the new function.

use rustc_hash::{FxHashMap, FxHashSet};

use super::World;
use super::joins::Head;
use super::memory::{Access, Regions, Touched};
use crate::abi::{Interface, Word};
use crate::ir::graph::hints::{Hints, Origin};
use crate::ir::graph::sysi::*;
use crate::ir::graph::{Cfg, Label, Value};
use crate::ir::{BinOp, Bounds, Name, Span};
use crate::smt::{Path, Sort, Term, Variables};
use crate::symbolic::{self, Judge, Judged};

/// Where the old function is.
#[derive(Clone, Copy, PartialEq)]
pub enum Position {
    /// The block's parameters have their values, and nothing of it has run.
    Entering(Label),
    /// At a call or a device access, or past the body.
    At(Label, usize),
    /// It has reached `unreachable`, so nothing more is asked of the new function.
    Undefined,
}

/// Both functions, on one way through the new one.
#[derive(Clone)]
pub struct State {
    pub path: Path,
    pub at: Position,
    /// The old function's values.
    pub values: Variables<Term>,
    /// Those of some terms, by their index, if the hints ask for them.
    pub bounds: Variables<Bounds>,
    /// The contents of each region that has changed since the entry.
    pub old_memory: Variables<Term>,
    pub new_memory: Variables<Term>,
    /// What the new function last branched on, and the index of the edge that it took.
    pub taken: Option<(Term, usize)>,
}

/// What the new function needs in order to be defined.
#[derive(Clone, Copy)]
pub enum Debt {
    Access(Access),
    Fact(Term),
    /// A range fact, as a term and as the word and its bounds.
    Range(Term, Term, Bounds),
}

/// What the two have done since the last event, within one new block.
#[derive(Default)]
pub struct Recent<'c> {
    pub computed: FxHashMap<Value, &'c Instr>,
    pub touched: Touched,
    pub assumed: FxHashSet<Term>,
    pub debts: Vec<(Span, Debt)>,
}

pub struct Comparison<'c, 'e> {
    pub judge: &'c mut Judge<'e>,
    pub world: &'c World<'c>,
    pub old: &'c Function,
    pub new: &'c Function,
    pub hints: &'c Hints,
    /// The new function's.
    pub cfg: Cfg,
    pub regions: Regions,
    /// The new function's values, each with its block.
    pub values: Vec<Option<(Label, Term)>>,
    pub block: Label,
    pub recent: Recent<'c>,
    pub arrivals: Vec<Vec<State>>,
    pub heads: FxHashMap<Label, Head>,
    /// A loop changes something that its head took to be constant, so the sweep proved nothing.
    pub is_stale: bool,
    /// The operator and operands of each old comparison.
    pub comparisons: FxHashMap<Value, &'c Binary>,
    data: FxHashMap<Name, Term>,
    /// Both sides mostly do the same, and a lookup is cheaper than normalising twice.
    results: FxHashMap<(BinOp, Term, Term), Term>,
    facts: FxHashMap<(Term, i64, i64), Term>,
    /// The unknown that stands for each opaque value's term.
    stand_ins: FxHashMap<Term, Term>,
}

impl<'c, 'e> Comparison<'c, 'e> {
    /// `old` is well formed. This shows that `new` is too, as far as its meaning depends on it.
    pub fn prove(
        judge: &'c mut Judge<'e>,
        world: &'c World,
        old: &'c Function,
        new: &'c Function,
        hints: &'c Hints,
    ) -> Judged {
        judge.span = new.span;
        let count = new.blocks.len();
        let is_placed = |(at, block): (usize, &PooledBlock)| {
            let fits = |edge: &&Edge| {
                edge.label != Label::ENTRY
                    && new.blocks.get(edge.label.index()).is_some_and(|to| to.params.len() == edge.args.len())
            };
            block.label.index() == at && block.end.edges().iter().all(fits)
        };
        let is_whole = count > 0
            && new.blocks.iter().enumerate().all(is_placed)
            && [0, count].contains(&hints.origins.len());
        let cfg = is_whole.then(|| new.cfg()).filter(|cfg| cfg.order.len() == count);
        let cfg = cfg.ok_or_else(|| judge.failure("the new blocks are not well formed"))?;
        let regions = Regions::new(judge, &world.interfaces[old.name], old, new)?;
        let (values, recent, arrivals, heads, comparisons, data, results, facts, stand_ins) =
            Default::default();
        let (block, is_stale) = (Label::ENTRY, true);
        let mut this = Comparison {
            judge,
            world,
            old,
            new,
            hints,
            cfg,
            regions,
            values,
            block,
            recent,
            arrivals,
            heads,
            is_stale,
            comparisons,
            data,
            results,
            facts,
            stand_ins,
        };
        this.find_heads()?;
        // A stale sweep adds to what some loop changes, so this ends.
        while std::mem::take(&mut this.is_stale) {
            this.sweep()?;
        }
        Ok(())
    }

    fn sweep(&mut self) -> Judged {
        self.values = vec![None; self.new.value_count()];
        self.arrivals = vec![Vec::new(); self.new.blocks.len()];
        let start = self.start()?;
        self.arrivals[0].push(start);
        for at in 0..self.cfg.order.len() {
            self.block = self.cfg.order[at];
            let mut arrivals = std::mem::take(&mut self.arrivals[self.block.index()]);
            let state = if self.is_join(self.block) { self.join(&arrivals)? } else { arrivals.pop() };
            state.map_or(Ok(()), |state| self.run_new_block(state))?;
        }
        Ok(())
    }

    fn start(&mut self) -> Judged<State> {
        let (values, bounds, old_memory, new_memory) = Default::default();
        let mut state = State {
            path: Path::START,
            at: Position::Entering(Label::ENTRY),
            values,
            bounds,
            old_memory,
            new_memory,
            taken: None,
        };
        let (own, params) =
            (self.interface(self.old.name)?, [self.old, self.new].map(|it| &it.blocks[0].params));
        if params[0].len() != params[1].len() {
            return Err(self.judge.failure("the number of parameters differs"));
        }
        for (at, word) in own.convention.arguments.iter().enumerate() {
            let term = self.fresh_word(&mut state, word);
            self.regions.lend(word, own.extents[at], term);
            self.judge.inputs.push((params[0][at].to_string(), term));
            state.values.set(params[0][at].index(), term);
            self.define(params[1][at], Label::ENTRY, term)?;
        }
        Ok(state)
    }

    pub fn is_join(&self, block: Label) -> bool {
        self.cfg.predecessors[block.index()].len() > 1
    }

    pub fn origin(&self, block: Label) -> Origin {
        self.hints.origins.get(block.index()).copied().unwrap_or(Origin::Runs(block))
    }

    pub fn interface(&self, function: Name) -> Judged<&'c Interface> {
        self.world
            .interfaces
            .get(function)
            .ok_or_else(|| self.judge.failure(format!("there is no `{function}`")))
    }

    /// An unknown argument or result.
    pub fn fresh_word(&mut self, state: &mut State, word: &Word) -> Term {
        let term = symbolic::fresh(&mut self.judge.terms, word.width);
        self.narrow(state, term, word.range.into());
        if word.range != word.width.range() {
            let fact = self.in_range(term, word.range);
            state.path = self.judge.facts.assume(state.path, fact);
        }
        term
    }

    pub fn in_range(&mut self, term: Term, (lo, hi): (i64, i64)) -> Term {
        *self
            .facts
            .entry((term, lo, hi))
            .or_insert_with(|| symbolic::in_range(&mut self.judge.terms, term, lo, hi))
    }

    pub fn old_value(&self, state: &State, value: Value) -> Judged<Term> {
        state
            .values
            .get(value.index())
            .copied()
            .ok_or_else(|| self.judge.failure(format!("the old {value} has no value")))
    }

    /// A new value, whose definition must dominate `block`.
    pub fn new_value(&self, value: Value, block: Label) -> Judged<Term> {
        match self.values.get(value.index()) {
            Some(&Some((home, term))) if self.cfg.dominates(home, block) => Ok(term),
            _ => Err(self.judge.failure(format!("{value} is not defined on every way to its use"))),
        }
    }

    pub fn define(&mut self, value: Value, home: Label, term: Term) -> Judged {
        match self.values[value.index()].replace((home, term)) {
            Some(_) => Err(self.judge.failure(format!("{value} is defined twice"))),
            None => Ok(()),
        }
    }

    /// The effect of an instruction that is no event, on either side: its result, if it has one.
    /// `need` is told each thing without which it is undefined.
    pub fn execute(
        &mut self,
        instr: &Instr,
        operands: &[Term],
        memory: &mut Variables<Term>,
        need: &mut impl FnMut(Debt),
    ) -> Judged<Option<Term>> {
        let Instr::Let(Let { value, op, .. }) = instr else {
            return self.write(instr, operands, memory, need).map(|()| None);
        };
        let terms = &mut self.judge.terms;
        let (result, range) = match op {
            Op::Const(node) => (terms.word(node.value as u64), &None),
            Op::Binary(Binary { op, range, .. }) => {
                let (a, b) = (operands[0], operands[1]);
                if op.is_division() {
                    need(Debt::Fact(symbolic::is_defined(terms, *op, b)));
                }
                (
                    *self.results.entry((*op, a, b)).or_insert_with(|| symbolic::binary(terms, *op, a, b)),
                    range,
                )
            }
            Op::Sext(node) => (symbolic::extend(terms, node.width, operands[0]), &None),
            Op::SlotAddress(node) => (self.slot_address(node.name)?, &None),
            Op::DataAddress(node) => {
                let address = *self.data.entry(node.name).or_insert_with(|| terms.fresh(Sort::WORD));
                self.world.data.get(&node.name).inspect(|data| self.regions.name_data(data, address));
                (address, &None)
            }
            Op::Load(load) => {
                let (term, access) = self.load(load, operands[0], memory)?;
                need(Debt::Access(access));
                (term, &load.range)
            }
            Op::DeviceLoad(_) => unreachable!("an event"),
        };
        let result = match self.hints.opaque.contains(value) && !self.judge.terms.is_const(result) {
            true => *self.stand_ins.entry(result).or_insert_with(|| self.judge.terms.fresh(Sort::WORD)),
            false => result,
        };
        range.iter().for_each(|range| {
            let bounds = (range.lo, range.hi);
            need(Debt::Range(self.in_range(result, bounds), result, bounds.into()))
        });
        let bits = op.stated_bits().filter(|_| self.hints.narrows_by_facts);
        Ok(Some(bits.map_or(result, |bits| self.judge.terms.extend_low(result, bits, false))))
    }
}

pub fn is_event(instr: &Instr) -> bool {
    matches!(instr, Instr::Call(_) | Instr::DeviceStore(_) | Instr::Let(Let { op: Op::DeviceLoad(_), .. }))
}
