//! The in-process decider: a tableau that denies the goal and looks for a contradiction.
//!
//! It starts from the goal, and takes in the facts and lemmas about each atom as it meets it, so
//! its cost does not grow with the path. It gives a proof, or gives up.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::{SmallVec, smallvec};
use sysi_terms::{Axiom, Interval, Literal, Op, Path, Paths, Premises, Proof, Row, Sort, Step, Term, Terms};

use crate::index::{Index, contradiction, key};
use crate::instances::{Trigger, family, triggers};
use crate::linear::{self, Closed, Constraint, Why};

/// Atoms taken in before the first split, and after each.
const FIRST_ATOMS: usize = 32;
const MORE_ATOMS: usize = 6;
const MOST_INSTANCES: usize = 24;
const MOST_PRODUCTS: usize = 12;
const DEEPEST_SPLIT: u32 = 28;

/// How far a search goes before it gives up.
#[derive(Clone, Copy)]
pub struct Reach {
    /// Of the facts about one atom, this many of the oldest and of the newest are used.
    facts_each_end: usize,
    branches: u32,
    multiplies: bool,
}

impl Reach {
    pub const FULL: Reach = Reach { facts_each_end: 16, branches: 256, multiplies: true };
    /// For guesses, most of which are false, and so take a search to its end.
    pub const NEAR: Reach = Reach { facts_each_end: 4, branches: 12, multiplies: false };
}

/// One of the cases holds, because of the premises.
#[derive(Clone)]
struct Clause {
    cases: SmallVec<[Literal; 4]>,
    premises: Premises,
    splits: u64,
}

#[derive(Clone, Default)]
struct Branch {
    assigned: FxHashMap<Term, (bool, Why)>,
    /// Those that are not yet settled.
    clauses: Vec<Clause>,
    rows: Vec<Constraint>,
    checked_rows: usize,
    atoms: Vec<Term>,
    met: FxHashSet<Term>,
    expanded: usize,
    quantifiers: Vec<(Term, Trigger, Why)>,
    reads: Vec<(Term, Term)>,
    instances: usize,
    has_multiplied: bool,
}

impl Branch {
    fn meet(&mut self, atom: Term) {
        if self.met.insert(atom) {
            self.atoms.push(atom);
        }
    }

    /// Adds both ends of a term's range.
    fn bound(rows: &mut Vec<Constraint>, term: Term, range: Interval, why: Why) {
        for (is_upper, end) in [(false, range.lo), (true, range.hi)] {
            let row = Row::bound(term, range, is_upper).filter(|_| end.unsigned_abs() < 1 << 120);
            let why = || Why { proof: Step::End(is_upper, why.proof.clone()).into(), splits: why.splits };
            rows.extend(row.map(|row| Constraint { row, why: why() }));
        }
    }
}

/// The term that an inequality says is not negative.
fn slack(terms: &mut Terms, row: &Row) -> Term {
    row.atoms.iter().fold(terms.int(-row.constant), |sum, &(atom, coefficient)| {
        let coefficient = terms.int(coefficient);
        let summand = terms.mul(coefficient, atom);
        terms.sub(sum, summand)
    })
}

fn opposite((formula, truth): Literal) -> Literal {
    (formula, !truth)
}

struct Search<'a> {
    terms: &'a mut Terms,
    index: &'a mut Index,
    reach: Reach,
    branches: u32,
}

impl Index {
    /// A proof of `goal` from ranges and the path's own facts. This is quick.
    pub fn evident(&mut self, terms: &mut Terms, paths: &Paths, path: Path, goal: Term) -> Option<Proof> {
        self.visit(terms, paths, path);
        self.contradiction.clone().or_else(|| {
            let goal = terms.literal(goal);
            let mut search = Search { terms, index: self, reach: Reach::NEAR, branches: 0 };
            search.value(&Branch::default(), goal, 3).filter(|&(holds, _)| holds).map(|(_, why)| why.proof)
        })
    }

    pub fn prove(
        &mut self,
        reach: Reach,
        terms: &mut Terms,
        paths: &Paths,
        path: Path,
        goal: Term,
    ) -> Option<Proof> {
        if let Some(proof) = self.evident(terms, paths, path, goal) {
            return Some(proof);
        }
        if terms.op(goal) == Op::And {
            let conjuncts = terms.owned_args(goal).into_iter();
            let proofs = conjuncts.map(|conjunct| self.prove(reach, terms, paths, path, conjunct));
            return Some(Step::Infer((goal, true), proofs.collect::<Option<_>>()?).into());
        }
        let (latest, denial) =
            (self.latest(if goal == Term::FALSE { 8 } else { 0 }), opposite(terms.literal(goal)));
        let (mut search, mut branch) = (Search { terms, index: self, reach, branches: 0 }, Branch::default());
        let mut open = || {
            search.assert(&mut branch, denial, Proof::from(Step::Suppose(denial)).into())?;
            for &point in &latest {
                let fact = search.terms.literal(paths.fact_at(point));
                search.assert(&mut branch, fact, Proof::from(Step::Fact(point)).into())?;
            }
            search.explore(std::mem::take(&mut branch), 0)
        };
        open().err().map(|why| Step::Refute(denial, why.proof).into())
    }
}

impl Search<'_> {
    /// Whether a literal is known to hold or to fail, looking `depth` connectives into it.
    fn value(&mut self, branch: &Branch, (formula, sense): Literal, depth: u32) -> Option<(bool, Why)> {
        if let Some((truth, proof)) = self.index.literals.get(&formula) {
            return Some((*truth == sense, proof.clone().into()));
        }
        if let Some((truth, why)) = branch.assigned.get(&formula) {
            return Some((*truth == sense, why.clone()));
        }
        if self.terms.op(formula) != Op::And || depth == 0 {
            return self
                .index
                .ranges
                .truth(self.terms, formula)
                .map(|(truth, proof)| (truth == sense, proof.into()));
        }
        let (mut premises, mut splits, count) = (Premises::new(), 0, self.terms.args(formula).len());
        for conjunct in self.terms.owned_args(formula) {
            let conjunct = self.terms.literal(conjunct);
            let Some((holds, why)) = self.value(branch, conjunct, depth - 1) else { continue };
            if !holds {
                return Some((
                    !sense,
                    Why { proof: Step::Infer((formula, false), smallvec![why.proof]).into(), ..why },
                ));
            }
            premises.push(why.proof);
            splits |= why.splits;
        }
        (premises.len() == count)
            .then(|| (sense, Why { proof: Step::Infer((formula, true), premises).into(), splits }))
    }

    fn assert(&mut self, branch: &mut Branch, literal @ (formula, truth): Literal, why: Why) -> Closed {
        if let Some((false, other)) = self.value(branch, literal, 0) {
            return Err(Why {
                proof: contradiction(smallvec![why.proof, other.proof]),
                splits: why.splits | other.splits,
            });
        }
        if branch.assigned.contains_key(&formula) || formula == Term::TRUE {
            return Ok(());
        }
        branch.assigned.insert(formula, (truth, why.clone()));
        let (terms, splits) = (&mut *self.terms, why.splits);
        let (op, args) = (terms.op(formula), terms.owned_args(formula));
        let stated = |terms: &mut Terms, formula: Term, truth: bool| {
            let (formula, sense) = terms.literal(formula);
            (formula, sense == truth)
        };
        let mut clause =
            |cases| branch.clauses.push(Clause { cases, premises: smallvec![why.proof.clone()], splits });
        match (op, args.first().map(|&arg| terms.sort(arg))) {
            (Op::And, _) if truth => {
                for conjunct in args {
                    let conjunct = self.terms.literal(conjunct);
                    let proof = Step::Infer(conjunct, smallvec![why.proof.clone()]).into();
                    self.assert(branch, conjunct, Why { proof, splits })?;
                }
            }
            (Op::And, _) => clause(args.iter().map(|&arg| stated(terms, arg, false)).collect()),
            (Op::Ite | Op::Eq, Some(Sort::Bool)) => {
                let no = if op == Op::Ite {
                    stated(terms, args[2], truth)
                } else {
                    stated(terms, args[1], !truth)
                };
                clause(smallvec![stated(terms, args[0], false), stated(terms, args[1], truth)]);
                clause(smallvec![stated(terms, args[0], true), no]);
            }
            (Op::Eq, Some(Sort::Int)) if !truth => {
                let both_ways = [terms.le(args[1], args[0]), terms.le(args[0], args[1])];
                clause(both_ways.into_iter().map(|way| stated(terms, way, false)).collect())
            }
            (Op::Le | Op::Eq, Some(Sort::Int)) => {
                if let Some(row) = Row::of(terms, literal) {
                    row.atoms.iter().for_each(|&(atom, _)| branch.meet(atom));
                    branch.rows.push(Constraint { row, why });
                }
            }
            (Op::Forall, _) if truth => {
                for trigger in triggers(terms, formula) {
                    branch.quantifiers.push((formula, trigger.clone(), why.clone()));
                    for (_, read) in branch.reads.clone().into_iter().filter(|read| read.0 == trigger.family)
                    {
                        self.instantiate(branch, formula, &trigger, read, &why)?;
                    }
                }
            }
            (Op::Forall, _) => {
                branch.meet(formula);
                if let Some(witness) = terms.witness(formula) {
                    let fails = stated(terms, witness, false);
                    self.assert(branch, fails, Why { proof: Step::Witness(why.proof).into(), splits })?;
                }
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
        why: &Why,
    ) -> Closed {
        let value = trigger.solve(self.terms, read).filter(|_| branch.instances < MOST_INSTANCES);
        let Some((value, body)) =
            value.and_then(|value| Some((value, self.terms.instance(quantifier, value)?)))
        else {
            return Ok(());
        };
        branch.instances += 1;
        let (body, proof) = (self.terms.literal(body), Step::Instance(why.proof.clone(), value).into());
        self.assert(branch, body, Why { proof, splits: why.splits })
    }

    fn state(&mut self, branch: &mut Branch, axiom: Axiom) -> Closed {
        let Some(formula) = self.terms.axiom(axiom).filter(|&formula| formula != Term::TRUE) else {
            return Ok(());
        };
        let literal = self.terms.literal(formula);
        self.assert(branch, literal, Proof::from(Step::Axiom(axiom)).into())
    }

    /// Takes in what is known of an atom.
    fn expand(&mut self, branch: &mut Branch, atom: Term) -> Closed {
        let (op, subject) = (self.terms.op(atom), key(self.terms, atom));
        if self.terms.sort(atom) == Sort::Int {
            let range = self.index.ranges.of(self.terms, atom);
            Branch::bound(&mut branch.rows, atom, range.interval, range.proof_for(atom).into());
        }
        if op == Op::Product {
            self.terms.args(atom).iter().for_each(|&factor| branch.meet(factor));
        }
        if subject != atom {
            let other = self.terms.integer(subject, op == Op::ToUnsigned);
            if other != atom && branch.met.contains(&other) {
                self.state(branch, Axiom::Readings(subject))?;
            }
        }
        self.state(branch, Axiom::Lemma(atom))?;
        let family = family(self.terms, subject);
        if let Some(family) = family {
            branch.reads.push((family, subject));
            for (quantifier, trigger, why) in branch.quantifiers.clone() {
                if trigger.family == family {
                    self.instantiate(branch, quantifier, &trigger, subject, &why)?;
                }
            }
        }
        for key in std::iter::once(subject).chain(family) {
            let (all, count) =
                (self.index.mentions.get(&key).map_or(&[][..], Vec::as_slice), self.reach.facts_each_end);
            let (oldest, rest) = all.split_at(all.len().min(count));
            let chosen: Vec<_> = rest.iter().rev().take(count).chain(oldest.iter().rev()).cloned().collect();
            chosen.into_iter().try_for_each(|(fact, proof)| self.assert(branch, fact, proof.into()))?;
        }
        Ok(())
    }

    /// Settles every clause that has at most one case left.
    fn propagate(&mut self, branch: &mut Branch) -> Closed {
        loop {
            let mut units = Vec::new();
            'clauses: for Clause { cases, mut premises, mut splits } in std::mem::take(&mut branch.clauses) {
                let mut open = SmallVec::new();
                for case in cases {
                    match self.value(branch, case, 1) {
                        Some((true, why)) => {
                            // A case that holds on the path may not have been taken in yet.
                            units.extend((why.splits == 0).then_some((case, why)));
                            continue 'clauses;
                        }
                        Some((false, why)) => {
                            premises.push(why.proof);
                            splits |= why.splits;
                        }
                        None => open.push(case),
                    }
                }
                match open[..] {
                    [] => return Err(Why { proof: contradiction(premises), splits }),
                    [only] => units.push((only, Why { proof: Step::Infer(only, premises).into(), splits })),
                    _ => branch.clauses.push(Clause { cases: open, premises, splits }),
                }
            }
            if units.is_empty() {
                return Ok(());
            }
            units.into_iter().try_for_each(|(unit, why)| self.assert(branch, unit, why))?;
        }
    }

    fn check_rows(&mut self, branch: &mut Branch) -> Closed {
        if std::mem::replace(&mut branch.checked_rows, branch.rows.len()) == branch.rows.len() {
            return Ok(());
        }
        let mut rows = branch.rows.clone();
        for &product in &branch.atoms {
            // The lemma of a choice between constants simplifies away, so only its range can tell of it.
            let choice = self.terms.matches::<3>(product, Op::Ite);
            let is_choice =
                choice.is_some_and(|[_, yes, no]| self.terms.is_const(yes) && self.terms.is_const(no));
            if self.terms.op(product) != Op::Product && !is_choice {
                continue;
            }
            let (mut premises, mut splits) = (Premises::new(), 0);
            let range = self.terms.range_from_parts(product, &mut |terms, factor| {
                let bounds =
                    branch.rows.iter().filter(|it| matches!(it.row.atoms[..], [(atom, _)] if atom == factor));
                bounds.fold(terms.evident_range(factor), |range, Constraint { row, why }| {
                    premises.push(Step::Isolate(factor, why.proof.clone(), Premises::new()).into());
                    splits |= why.splits;
                    range.meet(row.range_of(factor, |_| Interval::ALL))
                })
            });
            Branch::bound(
                &mut rows,
                product,
                range,
                Why { proof: Step::Parts(product, premises).into(), splits },
            );
        }
        linear::check(rows)
    }

    /// Multiplies each small row about one factor of a product by the lower bound of the other. That shows
    /// `i * n + k < n * n` from `i < n` and `k < n`.
    fn multiply(&mut self, branch: &mut Branch) -> Closed {
        let terms = &*self.terms;
        let is_small = |row: &&Row| {
            let is_linear = row.atoms.iter().all(|&(atom, _)| terms.op(atom) != Op::Product);
            !row.exact && is_linear && row.atoms.len() <= 2 && row.constant.unsigned_abs() < 1 << 32
        };
        let rows: Vec<_> = branch.rows.iter().map(|it| &it.row).filter(is_small).collect();
        let products = branch.atoms.iter().filter(|&&atom| terms.op(atom) == Op::Product);
        let mut pairs = Vec::new();
        for [x, y] in products
            .filter_map(|&atom| terms.args(atom).try_into().ok())
            .flat_map(|[x, y]: [Term; 2]| [[x, y], [y, x]])
        {
            let least = rows.iter().filter(|row| row.atoms[..] == [(y, -1)]).max_by_key(|row| row.constant);
            let about_x = rows.iter().filter(|row| row.coefficient(x) != 0);
            pairs.extend(about_x.filter_map(|&row| Some([row.clone(), Row::clone(least?)])));
        }
        let mut factors: Vec<_> =
            pairs.into_iter().map(|pair| pair.map(|row| slack(self.terms, &row))).collect();
        let mut seen = FxHashSet::default();
        factors.retain(|&[a, b]| seen.insert([a.min(b), a.max(b)]));
        factors
            .into_iter()
            .take(MOST_PRODUCTS)
            .try_for_each(|[a, b]| self.state(branch, Axiom::Product(a, b)))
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
        let has_product = || branch.atoms.iter().any(|&atom| self.terms.op(atom) == Op::Product);
        if branch.clauses.is_empty() && self.reach.multiplies && !branch.has_multiplied && has_product() {
            branch.has_multiplied = true;
            return self.multiply(&mut branch).and_then(|()| self.explore(branch, depth));
        }
        if branch.clauses.is_empty() || depth == DEEPEST_SPLIT || self.branches > self.reach.branches {
            return Ok(());
        }
        let (case, split, mut taken) = (branch.clauses[0].cases[0], 1 << depth, branch.clone());
        let supposed = Why { proof: Step::Suppose(case).into(), splits: split };
        let Err(why) = self.assert(&mut taken, case, supposed).and_then(|()| self.explore(taken, depth + 1))
        else {
            return Ok(());
        };
        if why.splits & split == 0 {
            return Err(why);
        }
        let refuted = Why { proof: Step::Refute(case, why.proof).into(), splits: why.splits & !split };
        self.assert(&mut branch, opposite(case), refuted)?;
        self.explore(branch, depth + 1)
    }
}
