//! Runs `prove`, and reports what it finds.

use super::Session;
use super::repair::Insertion;
use sysi_infer::INFERENCE;
use sysi_ir::tree::checked;
use sysi_ir::{Code, Diagnostic, Name, Severity, Span};
use sysi_prove::{Failure, Findings, Inferred, measured_loops, prove};
use sysi_report::assumptions;
use sysi_report::summary::{Link, Proof};

/// Gives the words for each failure, and any repair.
pub type Explainer<'a> =
    fn(&Session<'a>, &checked::Program<'a>, &[Failure]) -> Vec<(Diagnostic, Option<Insertion>)>;

impl<'a> Session<'a> {
    pub(super) fn prove(&mut self, program: &checked::Program<'a>) {
        self.summary.unproved(Link::Source);
        if !self.checks.verify || self.cx.is_rejected(Name::new("#imports")) {
            return;
        }
        let mut findings = self
            .manager
            .timed("prove", || prove(program, &self.engine, INFERENCE, self.checks.show_inferred));
        self.report_doubts();
        // A function that the front end rejected reaches the prover as a bare contract.
        if findings.is_proved() && !self.cx.has_errors() {
            let functions = program.decls.iter().filter(|decl| matches!(decl, checked::Decl::Fn(_))).count();
            self.summary.passed(Proof::Source { functions, assumptions: assumptions(program).len() });
        }
        if self.checks.show_inferred && findings.is_proved() {
            for measure in self.measured_loops(program).inferred {
                match findings.inferred.iter_mut().find(|it| it.span == measure.span) {
                    Some(known) => known.invariants.extend(measure.invariants),
                    None => findings.inferred.push(measure),
                }
            }
        }
        // Each failure is an error with its own code and place, whatever is said of it.
        let mut explained = (self.explainer)(self, program, &findings.failures).into_iter();
        for Failure { claim, .. } in &findings.failures {
            let error = Diagnostic::error(claim.code, claim.span, "this is not proved");
            let (Diagnostic { message, labels, notes, .. }, repair) =
                explained.next().unwrap_or((error.clone(), None));
            self.cx.report(Diagnostic { message, labels, notes, ..error });
            self.repairs.extend(repair);
        }
        findings.diagnostics.into_iter().for_each(|diagnostic| self.cx.report(diagnostic));
        let library: Vec<_> =
            program.decls.iter().filter(|decl| matches!(decl, checked::Decl::Fn(it) if it.library)).collect();
        for Inferred { span, invariants } in findings.inferred {
            if self.checks.show_inferred && !library.iter().any(|decl| decl.span().contains(span)) {
                let note =
                    Diagnostic::warning(Code::Invariant, span, format!("inferred {}", invariants.join(" ")));
                self.cx.report(Diagnostic { severity: Severity::Note, ..note });
            }
        }
    }

    /// The measures that can be found for the loops of a program, which must have been proved.
    pub fn measured_loops(&self, program: &checked::Program<'a>) -> Findings {
        measured_loops(program, &self.engine, INFERENCE)
    }

    /// Says why `--dump-smt` has written nothing, if it has not.
    pub fn explain_empty_dump(&self) {
        let goals = self.engine.goals();
        if self.engine.settings.dump.is_some() && goals.values().all(|goals| goals.queries == 0) {
            let note = Diagnostic::warning(Code::Usage, Span::NONE, "`--dump-smt` wrote nothing, since no goal went to the solver")
                .note("`--no-cache` proves again what is cached, and `--recheck` also sends what is closed in process");
            self.cx.report(Diagnostic { severity: Severity::Note, ..note });
        }
    }

    /// Adds the most memory that the process has had resident, where the system says.
    pub fn count_memory(&self) {
        let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
        let peak = status
            .lines()
            .find_map(|line| line.strip_prefix("VmHWM:")?.split_whitespace().next()?.parse().ok());
        peak.into_iter().for_each(|peak| self.cx.figure(None, "peak_memory_kb", peak));
    }

    /// Adds how each check's goals were closed to the figures of `--stats`.
    pub fn count_goals(&self) {
        for (check, goals) in self.engine.goals() {
            let figures = [
                ("functions_checked", goals.functions),
                ("functions_cached", goals.cached),
                ("goals_simplified", goals.simplified),
                ("goals_in_process", goals.in_process),
                ("goals_solver", goals.solver),
                ("goals_rechecked", goals.rechecked),
                ("goals_unconfirmed", goals.unconfirmed),
                ("solver_queries", goals.queries),
                ("solver_ms", goals.solver_time.as_millis() as u64),
            ];
            for (name, value) in figures {
                self.cx.figure(None, Name::new(&format!("{check}_{name}")).as_str(), value);
            }
        }
    }
}
