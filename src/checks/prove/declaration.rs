//! Proves one declaration: executes it, hands what is left to the solver, and if that fails tries
//! again with inferred invariants.
//!
//! Claim: each obligation need only be proved by one of the executions. Take the first that a real run breaks: until
//! then all that any execution assumes is true, so a proof of it would be false.

use rustc_hash::FxHashSet;

use super::calls::{ensures, requires};
use super::counterexample::Explainer;
use super::drafts::{Draft, are_valid, identity};
use super::failure::Suspect;
use super::frames::frame_of;
use super::guesser::{Guesser, Inference, Inferred, Strength};
use super::index::{Contract, Index, contract_of, decreases, measures, name_of};
use super::specs::Scope;
use super::state::{Assumed, Open, Prover, Root, Trace};
use super::value::Value;
use super::{Findings, vacuity};
use sysi_ir::tree::checked::visit::{self, Visit};
use sysi_ir::tree::checked::*;
use sysi_ir::{Code, Diagnostic, Mode, Name, Span, Storage, Type, limits};
use sysi_smt::{self as smt, Effort, Engine, Facts, Session, Terms, Verdict};

/// The most scalars that one value may hold, counting an array's element once.
const MOST_LEAVES: u64 = 50_000;
/// After this many failures in one declaration, the others get no counterexample.
const MOST_EXPLAINED: usize = 20;

pub fn has_obligations(index: &Index, decl: Decl) -> bool {
    match decl {
        Decl::Fn(_) | Decl::Lemma(_) => true,
        Decl::SpecFn(function) => index.is_recursive(function.name),
        Decl::Extern(function) => requires(function.clauses).count() + ensures(function.clauses).count() > 0,
        Decl::Data(data) => data.writable && data.storage == Storage::Shared,
        Decl::Struct(_) => false,
    }
}

/// One symbolic execution of a declaration.
struct Run {
    terms: Terms,
    facts: Facts,
    trace: Trace,
}

struct Attempts<'r, 'a> {
    index: &'r Index<'a>,
    decl: Decl<'a>,
    session: Session<'a>,
    inference: Inference<'r>,
    /// The obligations that some execution has proved, by their numbers.
    proved: FxHashSet<usize>,
    /// The clauses that are added to the loops. They change the numbers of the obligations.
    drafts: Vec<&'r Draft<'a>>,
    effort: Effort,
}

/// What is asked about a declaration.
#[derive(Clone, Copy, PartialEq)]
pub enum Task {
    Prove,
    /// The same, and what can be inferred for every loop is listed.
    Show,
    /// The same with little effort, and with no counterexamples.
    Try,
    /// For a declaration that has been proved: a `decreases` for each loop that has none.
    Measure,
}

pub fn prove(index: &Index, decl: Decl, engine: &Engine, inference: Inference, task: Task) -> Findings {
    let (arena, mut findings) = (bumpalo::Bump::new(), Findings::default());
    let drafts = (inference.drafts)(index, decl, &arena);
    let is_wanted = |draft: &&Draft| matches!(draft.clause, Clause::Decreases(_)) == (task == Task::Measure);
    let drafts: Vec<_> = drafts.iter().filter(is_wanted).collect();
    let effort = if drafts.is_empty() && task != Task::Try { Effort::Full } else { Effort::Trial };
    let session = engine.session("prove", name_of(decl).as_str());
    let mut attempts = Attempts {
        index,
        decl,
        session,
        inference,
        proved: FxHashSet::default(),
        drafts: Vec::new(),
        effort,
    };
    let outcome = attempts.check_size().and_then(|()| match task {
        Task::Measure => attempts.with_drafts(drafts, task, &mut findings).map(drop),
        Task::Prove | Task::Show | Task::Try => attempts.prove(drafts, task, &mut findings),
    });
    findings.diagnostics.extend(outcome.err());
    findings
}

impl<'r, 'a> Attempts<'r, 'a> {
    fn check_size(&self) -> Result<(), Diagnostic> {
        let typed = |decl| match decl {
            Decl::Struct(decl) => vec![Type::Struct(decl.name)],
            Decl::Data(data) => vec![data.ty],
            Decl::Fn(_) | Decl::Extern(_) | Decl::SpecFn(_) | Decl::Lemma(_) => contract_of(decl)
                .iter()
                .flat_map(|it| it.params.iter().map(|param| param.ty).chain([it.result]))
                .collect(),
        };
        let Some(ty) = self
            .index
            .uses(name_of(self.decl))
            .flat_map(typed)
            .find(|&ty| self.index.leaves(ty) > MOST_LEAVES)
        else {
            return Ok(());
        };
        let message =
            format!("`{ty}` has more than {MOST_LEAVES} fields in all, which is too many to reason about");
        Err(Diagnostic::error(Code::Limit, self.decl.span(), message)
            .note("an array counts as one element, however long it is"))
    }

    fn execute(
        &mut self,
        guesser: Option<&mut (dyn Guesser + 'static)>,
        is_rehearsal: bool,
    ) -> Result<Run, Diagnostic> {
        let (mut terms, mut facts) = (self.session.engine().terms(), Facts::default());
        let mut prover = Prover {
            index: self.index,
            terms: &mut terms,
            facts: &mut facts,
            session: &mut self.session,
            own: contract_of(self.decl),
            state: Default::default(),
            entry: Default::default(),
            roots: Default::default(),
            loops: Vec::new(),
            atomics: Vec::new(),
            unfolder: Default::default(),
            functions: Default::default(),
            returns: None,
            drafts: &self.drafts,
            guesser,
            is_rehearsal,
            trace: Trace::default(),
        };
        prover.run_declaration(self.decl);
        let mut trace = prover.trace;
        trace.errors.drain(..).next().map_or(Ok(()), Err)?;
        if terms.has_overgrown() {
            let what = format!("the proof of `{}` needs a number that is too large", name_of(self.decl));
            return Err(limits::exceeded(
                self.decl.span(),
                &what,
                format!("{} bits", limits::PROOF_NUMBER_BITS),
            ));
        }
        Ok(Run { terms, facts, trace })
    }

    fn execute_plainly(&mut self) -> Result<Run, Diagnostic> {
        self.execute(None, false)
    }

    /// Executes with the invariants that survive testing; or with none, unless all of those are proved.
    fn execute_inferring(&mut self, strength: Strength, findings: &mut Findings) -> Result<Run, Diagnostic> {
        let mut guesser = (self.inference.guesser)(strength);
        while guesser.wants_rehearsal() {
            self.execute(Some(&mut *guesser), true)?;
            guesser.end_rehearsal();
        }
        let mut run = self.execute(Some(&mut *guesser), false)?;
        findings.inferred.clear();
        for (path, goal) in std::mem::take(&mut run.trace.unconfirmed) {
            if !self.ask(&mut run, path, goal)?.is_proved() {
                return self.execute_plainly();
            }
        }
        findings.inferred = guesser.inferred();
        Ok(run)
    }

    fn ask(&mut self, run: &mut Run, path: smt::Path, goal: smt::Term) -> Result<Verdict, Diagnostic> {
        self.session.goals.solver += 1;
        self.session.solve(&mut run.terms, &run.facts.since(smt::Path::START, path), goal, &[], self.effort)
    }

    /// Asks the solver about the open obligations, and gives those that it does not prove: all of
    /// them, or only the first.
    fn unproved(&mut self, run: &mut Run, all: bool) -> Result<Vec<(Open, Verdict)>, Diagnostic> {
        let (mut failed, mut reported) = (Vec::new(), FxHashSet::default());
        for open in run.trace.open.clone() {
            if self.proved.contains(&open.number) || reported.contains(&(open.claim.code, open.claim.span)) {
                continue;
            }
            let verdict = self.ask(run, open.path, open.goal)?;
            if verdict.is_proved() {
                self.proved.insert(open.number);
                continue;
            }
            reported.insert((open.claim.code, open.claim.span));
            failed.push((open, verdict));
            if !all {
                break;
            }
        }
        Ok(failed)
    }

    /// Counts as proved what an execution closed in process.
    fn credit(&mut self, run: &Run) {
        let open: FxHashSet<_> = run.trace.open.iter().map(|open| open.number).collect();
        self.proved.extend((1..=run.trace.obligations).filter(|number| !open.contains(number)));
    }

    /// Drops each draft that is not proved, until all that are left are, and says whether the declaration then is.
    /// A loop tries its measures one at a time.
    fn with_drafts(
        &mut self,
        mut drafts: Vec<&'r Draft<'a>>,
        task: Task,
        findings: &mut Findings,
    ) -> Result<bool, Diagnostic> {
        if drafts.is_empty() || !are_valid(self.index, self.decl, &drafts) {
            return Ok(false);
        }
        let (proved, mut ranges) = (std::mem::take(&mut self.proved), Findings::default());
        let is_proved = loop {
            let mut measured = FxHashSet::default();
            self.drafts = drafts
                .iter()
                .copied()
                .filter(|it| task != Task::Measure || measured.insert(identity(it.within)))
                .collect();
            if self.drafts.is_empty() {
                break false;
            }
            let mut run = self.execute_inferring(Strength::InProcess, &mut ranges)?;
            let is_drafted = |open: &Open| self.drafts.iter().any(|it| it.clause.span() == open.claim.span);
            let own;
            (run.trace.open, own) = std::mem::take(&mut run.trace.open).into_iter().partition(is_drafted);
            let failed = self.unproved(&mut run, true)?;
            self.proved.clear();
            if failed.is_empty() {
                run.trace.open = own;
                self.drafts.retain(|it| run.trace.entered.contains(&identity(it.within)));
                self.effort = if task == Task::Try { Effort::Trial } else { Effort::Full };
                break task == Task::Measure || self.unproved(&mut run, false)?.is_empty();
            }
            drafts.retain(|draft| failed.iter().all(|(open, _)| open.claim.span != draft.clause.span()));
        };
        let kept = std::mem::take(&mut self.drafts);
        if is_proved {
            findings.inferred = if task == Task::Measure { Vec::new() } else { ranges.inferred };
            for draft in kept {
                findings.measured.extend((task == Task::Measure).then(|| identity(draft.within)));
                match findings.inferred.iter_mut().find(|it| it.span == draft.within.span) {
                    Some(known) => known.invariants.push(draft.text.clone()),
                    None => findings
                        .inferred
                        .push(Inferred { span: draft.within.span, invariants: vec![draft.text.clone()] }),
                }
            }
        }
        self.proved = proved;
        Ok(is_proved)
    }

    fn prove(
        &mut self,
        drafts: Vec<&'r Draft<'a>>,
        task: Task,
        findings: &mut Findings,
    ) -> Result<(), Diagnostic> {
        let infer_all = task == Task::Show;
        let mut run = self.execute_plainly()?;
        let assumptions = std::mem::take(&mut run.trace.assumptions);
        findings.diagnostics =
            vacuity::check(&mut self.session, &mut run.terms, &mut run.facts, &assumptions)?;
        let (has_loops, has_solver) = (run.trace.loops > 0, self.session.engine().solver().is_ok());
        let mut failed = Vec::new();
        if !has_loops {
            failed = self.unproved(&mut run, true)?;
        } else if infer_all || !run.trace.open.is_empty() {
            self.credit(&run);
            // Without a solver, guesses that are tested in process may still close everything.
            let first =
                if has_solver { self.unproved(&mut run, false)?.pop().map(|it| it.0.number) } else { None };
            let needs_guesses = !has_solver || first.is_some();
            let may_ask = has_solver && self.session.engine().settings.extras && task != Task::Try;
            let mut drafts = Some(drafts).filter(|drafts| has_solver && needs_guesses && !drafts.is_empty());
            let is_quick = self.effort == Effort::Trial && task != Task::Try;
            for strength in [Strength::NearFacts, Strength::InProcess, Strength::WithSolver] {
                if strength == Strength::WithSolver
                    && let Some(drafts) = drafts.take()
                {
                    let is_short = !self.unproved(&mut run, false)?.is_empty();
                    if is_short && self.with_drafts(drafts, task, findings)? {
                        return Ok(());
                    }
                }
                let is_done = run.trace.open.iter().all(|open| self.proved.contains(&open.number));
                let is_wanted = if strength == Strength::WithSolver {
                    may_ask && (infer_all || !is_done)
                } else {
                    needs_guesses && !is_done
                };
                if is_wanted {
                    run = self.execute_inferring(strength, findings)?;
                    self.credit(&run);
                }
            }
            if is_quick {
                self.effort = Effort::Full;
            }
            (run, failed) = self.last_try(run, first.filter(|_| !is_quick))?;
        }
        let mut explainer =
            Explainer { index: self.index, terms: &mut run.terms, facts: &run.facts, trace: &run.trace };
        for (at, (open, verdict)) in failed.into_iter().enumerate() {
            findings.failures.push(explainer.failure(
                &mut self.session,
                name_of(self.decl),
                &open,
                verdict,
                at < MOST_EXPLAINED && task != Task::Try,
            )?);
        }
        Ok(())
    }

    /// What still fails with inferred invariants. More facts can only make a goal undecided, so such
    /// a goal is tried without them too, unless one is `failed_plainly`.
    fn last_try(
        &mut self,
        mut inferring: Run,
        failed_plainly: Option<usize>,
    ) -> Result<(Run, Vec<(Open, Verdict)>), Diagnostic> {
        let mut failed = self.unproved(&mut inferring, true)?;
        let may_pass = |(open, verdict): &(Open, Verdict)| {
            matches!(verdict, Verdict::Undecided(_)) && Some(open.number) != failed_plainly
        };
        if !failed.is_empty() && failed.iter().all(may_pass) {
            let mut plain = self.execute_plainly()?;
            if self.unproved(&mut plain, false)?.is_empty() {
                failed.clear();
            }
        }
        Ok((inferring, failed))
    }
}

impl<'a> Prover<'a, '_> {
    fn run_declaration(&mut self, decl: Decl<'a>) {
        self.own.inspect(|&own| self.enter(own));
        let (result, end) = match decl {
            Decl::Fn(function) => (self.run_revealing(function.body), last_form(function.body)),
            Decl::Lemma(lemma) => (self.run_steps(lemma.body), Span::NONE),
            Decl::SpecFn(function) => return self.check_termination(function),
            Decl::Extern(function) => return self.enter_extern(self.index.contract(function.name)),
            Decl::Data(&Data { name, ty: owner @ Type::Struct(_), span, .. }) => {
                let first = self.data(name);
                return self.meet_shared_invariant(first, owner, span);
            }
            Decl::Data(_) | Decl::Struct(_) => return,
        };
        result.into_iter().for_each(|result| self.finish(result, end));
    }

    fn enter(&mut self, own: Contract<'a>) {
        for param in own.params {
            let value = Value::fresh(self.terms, self.index, param.ty, 0);
            self.trace.inputs.push((param.name, param.ty, value.clone()));
            self.declare(Root::Variable(param.name), param.ty, value);
        }
        self.entry = self.state.variables.clone();
        for (slot, _) in own.params.iter().enumerate().filter(|(_, param)| param.mode == Mode::Shared) {
            self.state.variables.set(slot, None);
        }
        // Only `main` names a static, and it runs once. To it, that is a variable with a first value.
        for decl in self.index.uses(own.name) {
            if let Decl::Data(&Data { name, ty, storage: Storage::Static, .. }) = decl {
                let first = self.data(name);
                self.declare(Root::Global(name), ty, first);
            }
        }
        let (before, mut span) = (self.state.path, None);
        for clause in requires(own.clauses) {
            let fact = self.spec(clause.claim, &mut Scope::of_body()).term();
            self.assume(fact);
            span = span.or(Some(clause.span));
        }
        span.into_iter().for_each(|span| self.note_assumption(Assumed::Requires, span, before));
    }

    /// Assumes an extern's `ensures` as a caller would, to see whether it can hold.
    fn enter_extern(&mut self, own: Contract<'a>) {
        let Some(first) = ensures(own.clauses).next().filter(|_| own.result != Type::Never) else { return };
        let (origin, entry, before) =
            (Suspect::Call(first.span, own.name), self.entry_values(), self.state.path);
        let left = |(param, value): (&Param, &Value)| match param.mode {
            Mode::Mut => self.forget(value, param.ty, &frame_of(own, *param), origin),
            Mode::Value | Mode::Ref | Mode::Shared => value.clone(),
        };
        let after: Vec<_> = own.params.iter().zip(&entry).map(left).collect();
        let result = self.fresh(own.result, 0, origin);
        self.assume_ensures(own, &entry, &after, result);
        self.note_assumption(Assumed::Contract, first.span, before);
    }

    /// Proves that a recursive spec function's measure falls at each call in its cycle.
    fn check_termination(&mut self, function: &SpecFn<'a>) {
        let Some(clause) = decreases(function.clauses) else { return };
        let mut called = Called(Vec::new());
        measures(function.clauses).for_each(|part| called.visit_spec(part));
        if let Some(callee) = called.0.into_iter().find(|&callee| self.index.recurs(function.name, callee)) {
            let message = format!("the measure calls `{callee}`, whose termination it is there to prove");
            return self.trace.errors.push(Diagnostic::error(Code::Decreases, clause.span, message));
        }
        self.functions.progress = Some(Vec::new());
        self.spec(function.body, &mut Scope::of_body());
        for (goal, claim) in self.functions.progress.take().unwrap_or_default() {
            self.oblige(goal, || claim);
        }
    }
}

struct Called(Vec<Name>);

impl<'a> Visit<'a> for Called {
    fn visit_spec(&mut self, spec: Spec<'a>) {
        self.0.extend(if let Spec::Apply(apply) = spec { Some(apply.callee) } else { None });
        visit::walk_spec(self, spec);
    }
}

#[expect(
    clippy::wildcard_enum_match_arm,
    reason = "a few cases are special, and the default holds for any other"
)]
fn last_form(body: Expr) -> Span {
    match body {
        Expr::Do(block) => block.body.last().map_or(Span::NONE, |&last| last_form(last)),
        _ => body.span(),
    }
}
