//! The in-process decider: a tableau that denies the goal and looks for a contradiction.
//!
//! It starts from the goal, and takes in the facts and lemmas about each atom as it meets it, so
//! its cost does not grow with the path. It only proves, or gives up.

use rustc_hash::{FxHashMap, FxHashSet};

use super::facts::key;
use super::instances::Trigger;
use super::linear::{self, Row, Splits};
use super::term::Args;
use super::{Facts, Interval, Op, Path, Sort, Term, Terms};

/// Atoms taken in before the first split, and after each.
const FIRST_ATOMS: usize = 32;
const MORE_ATOMS: usize = 6;
const MOST_INSTANCES: usize = 24;
const DEEPEST_SPLIT: u32 = 28;

/// How far a search goes before it gives up.
#[derive(Clone, Copy)]
pub struct Reach {
    /// Of the facts about one atom, this many of the oldest and of the newest are used.
    facts_each_end: usize,
    branches: u32,
}

impl Reach {
    pub const FULL: Reach = Reach { facts_each_end: 16, branches: 256 };
    /// For guesses, most of which are false, and so take a search to its end.
    pub const NEAR: Reach = Reach { facts_each_end: 4, branches: 12 };
}

/// A contradiction, with the splits that it rests on.
type Closed = Result<(), Splits>;

#[derive(Clone, Default)]
struct Branch {
    assigned: FxHashMap<Term, (bool, Splits)>,
    /// Disjunctions that are not yet settled.
    clauses: Vec<(Args, Splits)>,
    rows: Vec<Row>,
    checked_rows: usize,
    atoms: Vec<Term>,
    met: FxHashSet<Term>,
    expanded: usize,
    quantifiers: Vec<(Term, Trigger, Splits)>,
    reads: Vec<(Term, Term)>,
    instances: usize,
}

impl Branch {
    fn meet(&mut self, atom: Term) {
        if self.met.insert(atom) {
            self.atoms.push(atom);
        }
    }
}

struct Search<'a> {
    terms: &'a mut Terms,
    facts: &'a mut Facts,
    reach: Reach,
    branches: u32,
}

impl Facts {
    /// Whether ranges and the path's own facts show `goal`. This is quick.
    pub fn evident(&mut self, terms: &mut Terms, path: Path, goal: Term) -> bool {
        self.visit(terms, path);
        let mut search = Search { terms, facts: self, reach: Reach::NEAR, branches: 0 };
        search.facts.literals.contains_key(&Term::FALSE)
            || search.value(&Branch::default(), goal, 3).is_some_and(|(truth, _)| truth)
    }

    /// Whether `goal` can be shown on `path` without a solver.
    pub fn entails(&mut self, terms: &mut Terms, path: Path, goal: Term) -> bool {
        self.entails_within(Reach::FULL, terms, path, goal)
    }

    pub fn entails_within(&mut self, reach: Reach, terms: &mut Terms, path: Path, goal: Term) -> bool {
        if goal == Term::TRUE || self.evident(terms, path, goal) {
            return true;
        }
        if terms.op(goal) == Op::And {
            return terms
                .owned_args(goal)
                .iter()
                .all(|&conjunct| self.entails_within(reach, terms, path, conjunct));
        }
        let latest = self.latest(if goal == Term::FALSE { 8 } else { 0 });
        let (mut search, mut branch) = (Search { terms, facts: self, reach, branches: 0 }, Branch::default());
        let mut open = || {
            search.assert(&mut branch, goal, false, 0)?;
            latest.iter().try_for_each(|&fact| search.assert(&mut branch, fact, true, 0))?;
            search.explore(std::mem::take(&mut branch), 0)
        };
        open().is_err()
    }
}

impl Search<'_> {
    /// What a formula is known to be, looking `depth` connectives into it.
    fn value(&mut self, branch: &Branch, formula: Term, depth: u32) -> Option<(bool, Splits)> {
        let formula = self.terms.on_integers(formula);
        if let Some([denied]) = self.terms.matches(formula, Op::Not) {
            return self.value(branch, denied, depth).map(|(truth, splits)| (!truth, splits));
        }
        if let Some(&truth) = self.facts.literals.get(&formula) {
            return Some((truth, 0));
        }
        if let Some(&known) = branch.assigned.get(&formula) {
            return Some(known);
        }
        if self.terms.op(formula) != Op::And || depth == 0 {
            return self.facts.ranges.truth(self.terms, formula).map(|truth| (truth, 0));
        }
        let mut all = Some((true, 0));
        for conjunct in self.terms.owned_args(formula) {
            match self.value(branch, conjunct, depth - 1) {
                Some((false, splits)) => return Some((false, splits)),
                known => all = all.zip(known).map(|((_, a), (_, b))| (true, a | b)),
            }
        }
        all
    }

    fn assert(&mut self, branch: &mut Branch, formula: Term, truth: bool, splits: Splits) -> Closed {
        let formula = self.terms.on_integers(formula);
        let (op, args) = (self.terms.op(formula), self.terms.owned_args(formula));
        if op == Op::Not {
            return self.assert(branch, args[0], !truth, splits);
        }
        if let Some((_, others)) = self.value(branch, formula, 0).filter(|&(known, _)| known != truth) {
            return Err(splits | others);
        }
        if branch.assigned.contains_key(&formula) || self.terms.is_const(formula) {
            return Ok(());
        }
        branch.assigned.insert(formula, (truth, splits));
        let terms = &mut *self.terms;
        let mut clause = |cases: &[Term]| branch.clauses.push((Args::from_slice(cases), splits));
        let as_stated = |terms: &mut Terms, term: Term| if truth { term } else { terms.not(term) };
        match (op, args.first().map(|&arg| terms.sort(arg))) {
            (Op::And, _) if truth => {
                args.iter().try_for_each(|&arg| self.assert(branch, arg, true, splits))?
            }
            (Op::And, _) => clause(&args.iter().map(|&arg| terms.not(arg)).collect::<Args>()),
            (Op::Ite | Op::Eq, Some(Sort::Bool)) => {
                let no = if op == Op::Ite { args[2] } else { terms.not(args[1]) };
                clause(&[terms.not(args[0]), as_stated(terms, args[1])]);
                clause(&[args[0], as_stated(terms, no)]);
            }
            (Op::Eq, Some(Sort::Int)) if !truth => {
                clause(&[terms.lt(args[0], args[1]), terms.lt(args[1], args[0])])
            }
            (Op::Le | Op::Eq, Some(Sort::Int)) => {
                if let Some(row) = Row::comparing(terms, args[0], args[1], op == Op::Eq, splits) {
                    row.atoms.iter().for_each(|&(atom, _)| branch.meet(atom));
                    branch.rows.push(if truth { row } else { row.denied() });
                }
            }
            (Op::Forall, _) if truth => {
                for trigger in terms.triggers(formula) {
                    branch.quantifiers.push((formula, trigger.clone(), splits));
                    for (_, read) in branch.reads.clone().into_iter().filter(|read| read.0 == trigger.family)
                    {
                        self.instantiate(branch, formula, &trigger, read, splits)?;
                    }
                }
            }
            (Op::Forall, _) => {
                let witness = terms.witness(formula);
                branch.meet(formula);
                self.assert(branch, witness, false, splits)?;
            }
            _ => branch.meet(formula),
        }
        Ok(())
    }

    fn instantiate(
        &mut self,
        branch: &mut Branch,
        quantifier: Term,
        trigger: &Trigger,
        read: Term,
        splits: Splits,
    ) -> Closed {
        let Some(value) = self.terms.solve(trigger, read).filter(|_| branch.instances < MOST_INSTANCES)
        else {
            return Ok(());
        };
        branch.instances += 1;
        let instance = self.terms.instance(quantifier, value);
        self.assert(branch, instance, true, splits)
    }

    /// Takes in what is known of an atom.
    fn expand(&mut self, branch: &mut Branch, atom: Term) -> Closed {
        let (op, subject) = (self.terms.op(atom), key(self.terms, atom));
        if self.terms.sort(atom) == Sort::Int {
            let range = self.facts.ranges.of(self.terms, atom);
            let bound = |sign, constant| Row {
                atoms: [(atom, sign)].into_iter().collect(),
                constant,
                exact: false,
                splits: 0,
            };
            let modest = |bound: i128| bound.unsigned_abs() < 1 << 120;
            branch.rows.extend(modest(range.low).then(|| bound(-1, range.low)));
            branch.rows.extend(modest(range.high).then(|| bound(1, -range.high)));
        }
        if op == Op::Product {
            self.terms.args(atom).iter().for_each(|&factor| branch.meet(factor));
        }
        if subject != atom {
            let other = self.terms.integer(subject, op == Op::ToUnsigned);
            if other != atom && branch.met.contains(&other) {
                let link = self.terms.readings_lemma(subject);
                self.assert(branch, link, true, 0)?;
            }
        }
        if self.terms.sort(atom) == Sort::Int || op == Op::Select {
            let lemma = self.terms.lemma(atom);
            self.assert(branch, lemma, true, 0)?;
        }
        let family = self.terms.family(subject);
        if let Some(family) = family {
            branch.reads.push((family, subject));
            for (quantifier, trigger, splits) in branch.quantifiers.clone() {
                if trigger.family == family {
                    self.instantiate(branch, quantifier, &trigger, subject, splits)?;
                }
            }
        }
        for key in std::iter::once(subject).chain(family) {
            let all = self.facts.mentions.get(&key).map_or(&[][..], Vec::as_slice);
            let (oldest, rest) = all.split_at(all.len().min(self.reach.facts_each_end));
            let chosen: Vec<_> = rest
                .iter()
                .rev()
                .take(self.reach.facts_each_end)
                .chain(oldest.iter().rev())
                .copied()
                .collect();
            chosen.into_iter().try_for_each(|fact| self.assert(branch, fact, true, 0))?;
        }
        Ok(())
    }

    /// Settles every clause that has at most one case left.
    fn propagate(&mut self, branch: &mut Branch) -> Closed {
        loop {
            let (mut units, before) = (Vec::new(), std::mem::take(&mut branch.clauses));
            'clauses: for (cases, mut splits) in before {
                let mut open = Args::new();
                for case in cases {
                    match self.value(branch, case, 1) {
                        Some((true, held)) => {
                            // A case that holds on the path may not have been taken in yet.
                            units.extend((held == 0).then_some((case, 0)));
                            continue 'clauses;
                        }
                        Some((false, others)) => splits |= others,
                        None => open.push(case),
                    }
                }
                match open[..] {
                    [] => return Err(splits),
                    [only] => units.push((only, splits)),
                    _ => branch.clauses.push((open, splits)),
                }
            }
            if units.is_empty() {
                return Ok(());
            }
            units.into_iter().try_for_each(|(unit, splits)| self.assert(branch, unit, true, splits))?;
        }
    }

    fn check_rows(&mut self, branch: &mut Branch) -> Closed {
        if std::mem::replace(&mut branch.checked_rows, branch.rows.len()) == branch.rows.len() {
            return Ok(());
        }
        let mut rows = branch.rows.clone();
        for &product in branch.atoms.iter().filter(|&&atom| self.terms.op(atom) == Op::Product) {
            let (mut range, mut splits) = (Interval::point(1), 0);
            for &factor in self.terms.args(product) {
                let mut bounds = Interval::ALL;
                for row in &branch.rows {
                    match row.atoms[..] {
                        [(atom, 1)] if atom == factor => bounds.high = bounds.high.min(-row.constant),
                        [(atom, -1)] if atom == factor => bounds.low = bounds.low.max(row.constant),
                        _ => continue,
                    }
                    splits |= row.splits;
                }
                range = range.times(bounds);
            }
            for (sign, bound) in [(-1, range.low), (1, range.high)] {
                let row = || Row {
                    atoms: [(product, sign)].into_iter().collect(),
                    constant: -sign * bound,
                    exact: false,
                    splits,
                };
                rows.extend((bound.unsigned_abs() < 1 << 120).then(row));
            }
        }
        linear::check(rows)
    }

    fn explore(&mut self, mut branch: Branch, depth: u32) -> Closed {
        let allowed = branch.expanded + if depth == 0 { FIRST_ATOMS } else { MORE_ATOMS };
        loop {
            self.propagate(&mut branch)?;
            self.check_rows(&mut branch)?;
            let round = branch.expanded..branch.atoms.len().min(allowed);
            if round.is_empty() {
                break;
            }
            branch.expanded = round.end;
            for at in round {
                let atom = branch.atoms[at];
                self.expand(&mut branch, atom)?;
            }
        }
        self.branches += 1;
        if branch.clauses.is_empty() || depth == DEEPEST_SPLIT || self.branches > self.reach.branches {
            return Ok(());
        }
        let (case, split) = (branch.clauses[0].0[0], 1 << depth);
        let mut taken = branch.clone();
        let Err(splits) =
            self.assert(&mut taken, case, true, split).and_then(|()| self.explore(taken, depth + 1))
        else {
            return Ok(());
        };
        if splits & split == 0 {
            return Err(splits);
        }
        self.assert(&mut branch, case, false, splits & !split)?;
        self.explore(branch, depth + 1)
    }
}
