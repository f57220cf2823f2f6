//! Proves one declaration: executes it, hands what is left to the solver, and if that fails tries
//! again with inferred invariants.
//!
//! Each obligation need only be proved by one of the executions. Take the first that a real run
//! breaks: until then all that any execution assumes is true, so a proof of it would be false.

use rustc_hash::FxHashSet;

use super::calls::{ensures, requires};
use super::counterexample::Explainer;
use super::failure::Suspect;
use super::frames::frame_of;
use super::guesser::{Guesser, Inference, Strength};
use super::index::{Contract, Index, contract_of, decreases, name_of};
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
}

pub fn prove<'a>(
    index: &Index<'a>,
    decl: Decl<'a>,
    engine: &'a Engine,
    inference: Inference,
    infer_all: bool,
) -> Findings {
    let (name, mut findings) = (name_of(decl), Findings::default());
    let mut attempts = Attempts {
        index,
        decl,
        session: engine.session("prove", name.as_str()),
        inference,
        proved: FxHashSet::default(),
    };
    if let Err(error) = attempts.check_size().and_then(|()| attempts.prove(infer_all, &mut findings)) {
        findings.diagnostics.push(error);
    }
    findings
}

impl<'a> Attempts<'_, 'a> {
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
        let mut guesser = (self.inference)(strength);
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
        self.session.solve(&mut run.terms, &run.facts.since(smt::Path::START, path), goal, &[], Effort::Full)
    }

    /// Asks the solver about the open obligations, and gives those that it does not prove: all of
    /// them, or only the first.
    fn unproved(&mut self, run: &mut Run, all: bool) -> Result<Vec<(Open, Verdict)>, Diagnostic> {
        let (mut failed, mut reported) = (Vec::new(), FxHashSet::default());
        for open in std::mem::take(&mut run.trace.open) {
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

    fn prove(&mut self, infer_all: bool, findings: &mut Findings) -> Result<(), Diagnostic> {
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
            let may_ask = has_solver && self.session.engine().settings.extras;
            let strengths = [Strength::NearFacts, Strength::InProcess, Strength::WithSolver];
            for strength in strengths.into_iter().filter(|&it| may_ask || it != Strength::WithSolver) {
                if needs_guesses || infer_all && strength == Strength::WithSolver {
                    run = self.execute_inferring(strength, findings)?;
                    self.credit(&run);
                }
                if !infer_all && run.trace.open.iter().all(|open| self.proved.contains(&open.number)) {
                    break;
                }
            }
            (run, failed) = self.last_try(run, first)?;
        }
        let mut explainer =
            Explainer { index: self.index, terms: &mut run.terms, facts: &run.facts, trace: &run.trace };
        for (at, (open, verdict)) in failed.into_iter().enumerate() {
            findings.failures.push(explainer.failure(
                &mut self.session,
                name_of(self.decl),
                &open,
                verdict,
                at < MOST_EXPLAINED,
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
            Decl::Fn(function) => (self.run(function.body), last_form(function.body)),
            Decl::Lemma(lemma) => (self.run_proof(lemma.body), Span::NONE),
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
        called.visit_spec(clause.measure);
        if let Some(callee) = called.0.into_iter().find(|&callee| self.index.recurs(function.name, callee)) {
            let message = format!("the measure calls `{callee}`, whose termination it is there to prove");
            return self.trace.errors.push(Diagnostic::error(Code::Decreases, clause.span, message));
        }
        self.unfolder.progress = Some(Vec::new());
        self.spec(function.body, &mut Scope::of_body());
        for (goal, claim) in self.unfolder.progress.take().unwrap_or_default() {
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
