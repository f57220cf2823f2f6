//! Where ways through the new function meet. Each way proves the hinted relation; the join then
//! assumes only that, and what all the ways share. At a loop's head this is induction.

use std::collections::{BTreeMap, BTreeSet};

use super::bounds::common_bounds;
use super::compare::{Comparison, State};
use crate::ir::graph::hints::{Fact, Meaning, Origin};
use crate::ir::graph::sysi::Instr;
use crate::ir::graph::{Label, Loops, Value};
use crate::ir::{Bounds, Width};
use crate::smt::{Path, Sort, Term, Variables};
use crate::symbolic::{self, Judged};

/// A head takes all else to be constant, which each edge back to it then has to bear out.
#[derive(Default)]
pub struct Head {
    /// The old values and the regions that may change, by index.
    changing: [BTreeSet<usize>; 2],
    assumed: Option<State>,
}

/// A hinted fact about an old parameter, whose value is `term`.
struct Invariant {
    param: Value,
    term: Term,
    holds: Term,
    bounds: Option<Bounds>,
}

impl<'c> Comparison<'c, '_> {
    /// Makes a head of each block that an edge goes back to. Every cycle has one.
    pub fn find_heads(&mut self) -> Judged {
        if self.cfg.is_reducible() {
            return Loops::new(&self.cfg)
                .all
                .iter()
                .try_for_each(|cycle| self.guess_changes(cycle.head, &cycle.blocks));
        }
        let heads: Vec<_> =
            self.cfg.order.iter().copied().filter(|&block| self.cfg.is_loop_head(block)).collect();
        heads.into_iter().try_for_each(|head| self.guess_changes(head, &[]))
    }

    /// A first guess at what a loop changes. Too little only costs another sweep.
    fn guess_changes(&mut self, label: Label, blocks: &[Label]) -> Judged {
        // So each round of the new loop takes the old function at least one block further.
        if !matches!(self.origin(label), Origin::Runs(_)) {
            return Err(self.judge.failure(format!("the old code stands still in the loop at {}", label)));
        }
        let mut head = Head::default();
        for &param in &self.new.block(label).params {
            if let Meaning::Same(old) | Meaning::Extended(old) | Meaning::Affine { counter: old, .. } =
                self.meaning(param)
            {
                head.changing[0].insert(old.index());
            }
        }
        for instr in blocks.iter().flat_map(|&block| self.new.body(block)) {
            let index = |region| self.regions.index(region);
            match instr {
                Instr::Call(call) => head.changing[1]
                    .extend(self.interface(call.callee)?.changes(&call.lends).filter_map(index)),
                Instr::Let(_) => {}
                Instr::Store(_) | Instr::Copy(_) | Instr::Clear(_) | Instr::DeviceStore(_) => {
                    head.changing[1].extend(instr.regions().first().copied().and_then(index))
                }
            }
        }
        self.heads.insert(label, head);
        Ok(())
    }

    fn meaning(&self, param: Value) -> Meaning {
        self.hints.meanings.get(&param).cloned().unwrap_or(Meaning::Same(param))
    }

    /// The old block that a new join stands for.
    fn counterpart(&self, join: Label) -> Judged<Label> {
        match self.origin(join) {
            Origin::Runs(label) | Origin::Before(label) => Ok(label),
            Origin::Within => {
                Err(self.judge.failure(format!("the hints do not say what the join {join} stands for")))
            }
        }
    }

    /// A new value that is the same on every edge into the join.
    fn settled_before(&self, value: Value, join: Label) -> Judged<Term> {
        self.new_value(value, self.cfg.dominator(join))
    }

    /// What a parameter of a new join has to be.
    fn expected(&mut self, state: &State, join: Label, param: Value) -> Judged<Term> {
        Ok(match self.meaning(param) {
            Meaning::Same(old) | Meaning::Widened(old) | Meaning::Ends { test: old, .. } => {
                self.old_value(state, old)?
            }
            Meaning::Extended(old) => {
                let old = self.old_value(state, old)?;
                symbolic::extend(&mut self.judge.terms, Width::I32, old)
            }
            Meaning::Affine { counter, first, start, stride } => {
                let [first, start, stride] =
                    [first, start, stride].map(|value| self.settled_before(value, join));
                let (counter, terms) = (self.old_value(state, counter)?, &mut self.judge.terms);
                let rounds = terms.sub(counter, first?);
                let moved = terms.mul(stride?, rounds);
                terms.add(start?, moved)
            }
            Meaning::Cell(load) => {
                self.load(&load, self.settled_before(load.address, join)?, &state.old_memory)?.0
            }
        })
    }

    fn hinted_facts(&self, param: Value) -> &'c [Fact] {
        self.hints.facts.get(&param).map_or(&[], Vec::as_slice)
    }

    /// The hinted facts about the old block's parameters.
    fn invariants(&mut self, state: &State, join: Label) -> Judged<Vec<Invariant>> {
        let mut found = Vec::new();
        for &param in &self.old.block(self.counterpart(join)?).params {
            for &fact in self.hinted_facts(param) {
                let term = self.old_value(state, param)?;
                let holds = match fact {
                    Fact::Range(lo, hi) => self.in_range(term, (lo, hi)),
                    Fact::Bits(count) => {
                        let low = self.judge.terms.extend_low(term, count.clamp(1, 64), false);
                        self.judge.terms.eq(term, low)
                    }
                    Fact::Equal(other) => {
                        let other = self.old_value(state, other)?;
                        self.judge.terms.eq(term, other)
                    }
                    Fact::Above(limit) => {
                        let limit = self.settled_before(limit, join)?;
                        self.judge.terms.slt(limit, term)
                    }
                    Fact::Below(limit) => {
                        let limit = self.settled_before(limit, join)?;
                        self.judge.terms.slt(term, limit)
                    }
                };
                let bounds = if let Fact::Range(lo, hi) = fact { Some((lo, hi).into()) } else { None };
                found.push(Invariant { param, term, holds, bounds });
            }
        }
        Ok(found)
    }

    pub fn arrive(&mut self, mut state: State, join: Label, args: &[Term]) -> Judged {
        if !self.bring_old_to(&mut state, self.counterpart(join)?)? {
            return Ok(());
        }
        self.same_memory(&mut state, true)?;
        for (&param, &arg) in self.new.block(join).params.iter().zip(args) {
            let expected = self.expected(&state, join, param)?;
            self.judge.same(state.path, [expected, arg], || format!("the parameter {param} of {join}"))?;
        }
        for Invariant { param, term, holds, bounds } in self.invariants(&state, join)? {
            if bounds.is_some_and(|bounds| bounds.contains(self.bounds(&state, term))) {
                continue;
            }
            self.judge
                .require(state.path, holds, || format!("a hinted fact about the old {param} is false"))?;
        }
        if !self.cfg.retreats(self.block, join) {
            self.arrivals[join.index()].push(state);
            return Ok(());
        }
        let Head { changing, assumed } = self.heads.get_mut(&join).expect("a loop's head");
        let Some(assumed) = assumed else {
            return Err(self.judge.failure(format!("the loop at {join} is entered only from its side")));
        };
        let values =
            assumed.values.differences(&state.values).into_iter().filter(|(_, before, _)| before.is_some());
        values.for_each(|(index, ..)| self.is_stale |= changing[0].insert(index));
        let regions = assumed.old_memory.differences(&state.old_memory);
        regions.into_iter().for_each(|(index, ..)| self.is_stale |= changing[1].insert(index));
        Ok(())
    }

    /// The state in the present block, unless nothing arrives there.
    pub fn join(&mut self, arrivals: &[State]) -> Judged<Option<State>> {
        let (join, Some(mut state)) = (self.block, arrivals.first().cloned()) else { return Ok(None) };
        // Neighbours part late, so this climbs far less than going from the first to each would.
        let facts = &self.judge.facts;
        let forks = arrivals.windows(2).map(|pair| facts.fork(pair[0].path, pair[1].path));
        state.path = forks.min_by_key(|&fork| facts.depth(fork)).unwrap_or(state.path);
        (state.taken, state.bounds) = (None, common_bounds(arrivals));
        // What held on the ways in so far need not hold on one that enters the loop from its side.
        if self.cfg.predecessors[join.index()]
            .iter()
            .any(|&from| self.cfg.retreats(from, join) && !self.cfg.dominates(join, from))
        {
            (state.path, state.bounds) = (Path::START, Variables::default());
        }
        let (mut values, mut regions) =
            (differing(arrivals, |it| &it.values), differing(arrivals, |it| &it.old_memory));
        if let Some(Head { changing, .. }) = self.heads.get(&join) {
            for &index in &changing[0] {
                values.entry(index).or_insert(state.values.get(index).is_some());
            }
            regions.extend(changing[1].iter().map(|&index| (index, true)));
            self.judge.cut = format!("the loop at {join}");
        }
        let params = &self.old.block(self.counterpart(join)?).params;
        for (index, is_everywhere) in values {
            let value = Value(index as u32);
            let term = is_everywhere.then(|| self.fresh_value(value, params.contains(&value)));
            state.values.set(index, term);
        }
        regions
            .into_keys()
            .for_each(|index| state.old_memory.set(index, self.judge.terms.fresh(Sort::Memory)));
        // With one term for both, what is computed from either is the same term too.
        for param in params {
            if let [Fact::Equal(other)] = self.hinted_facts(*param) {
                state.values.set(param.index(), Some(self.old_value(&state, *other)?));
            }
        }
        state.new_memory = state.old_memory.clone();
        for &param in &self.new.block(join).params {
            let term = self.expected(&state, join, param)?;
            self.define(param, join, term)?;
        }
        for Invariant { term, holds, bounds, .. } in self.invariants(&state, join)? {
            bounds
                .filter(|bounds| bounds.lo <= bounds.hi)
                .inspect(|&bounds| _ = self.narrow(&mut state, term, bounds));
            state.path = self.judge.facts.assume(state.path, holds);
        }
        self.heads.entry(join).and_modify(|head| head.assumed = Some(state.clone()));
        Ok(Some(state))
    }

    /// A parameter's known zeros go into the shape of its term, where the simplifier sees them.
    fn fresh_value(&mut self, value: Value, is_param: bool) -> Term {
        let bits = self
            .hinted_facts(value)
            .iter()
            .find_map(|fact| if let Fact::Bits(count) = fact { Some(*count) } else { None });
        let low =
            self.judge.terms.fresh(Sort::Bits(bits.filter(|_| is_param).unwrap_or(64).clamp(1, 64) as u8));
        let term = self.judge.terms.resize(low, 64, false);
        if is_param && self.heads.contains_key(&self.block) {
            self.judge.inputs.push((value.to_string(), term));
        }
        term
    }
}

/// The variables that are not the same in all the states, and whether each is set in all of them.
fn differing(states: &[State], part: fn(&State) -> &Variables<Term>) -> BTreeMap<usize, bool> {
    let mut found = BTreeMap::new();
    for (index, a, b) in states.windows(2).flat_map(|pair| part(&pair[0]).differences(part(&pair[1]))) {
        *found.entry(index).or_insert(true) &= a.is_some() && b.is_some();
    }
    found
}
