//! `--recheck`: gives the solver each goal that was closed without it, as it was written. This can only
//! fail a build or warn of it.

use sysi_search::shared_parts;

use super::solver::is_lost;
use super::{Effort, Session, Term, Terms, Verdict};
use sysi_base::{Code, Diagnostic, Span};

impl Session<'_> {
    pub fn recheck(&mut self, terms: &mut Terms, known: &[Term], goal: Term) -> Result<(), Diagnostic> {
        let (plain, mut known) = terms.as_written(&[known, &[goal]].concat());
        let goal = known.pop().expect("the goal");
        // Most goals compare two long computations that differ only near their ends.
        let shared = if known.is_empty() { shared_parts(plain, goal) } else { Vec::new() };
        let general = plain.hiding(&shared, &[goal])[0];
        let verdict = match general != goal && self.attempt(plain, &[], general, Effort::Brief)?.is_proved() {
            true => Verdict::Proved,
            false => self.attempt(plain, &known, goal, Effort::Recheck)?,
        };
        match verdict {
            Verdict::Proved if known.is_empty() => terms.confirmed(goal),
            Verdict::Proved => {}
            Verdict::Undecided(_) => self.unconfirmed.push((self.span, self.queries)),
            Verdict::Refuted(_) => {
                let message =
                    format!("the solver refutes a goal of {} that was closed without it", self.subject());
                let note = format!("`--dump-smt DIR` writes it as `{}`", self.dump_name(self.queries));
                return Err(Diagnostic::error(Code::Internal, self.span, message).note(note));
            }
        }
        Ok(())
    }

    /// A solver that hangs or crashes on one goal has not decided it, and another takes the next.
    fn attempt(
        &mut self,
        terms: &mut Terms,
        known: &[Term],
        goal: Term,
        effort: Effort,
    ) -> Result<Verdict, Diagnostic> {
        let verdict = self.solve(terms, known, goal, &[], effort);
        verdict.or_else(|error| if is_lost(&error) { Ok(Verdict::Undecided(None)) } else { Err(error) })
    }

    fn subject(&self) -> String {
        format!("`{}` in `{}`", self.check, self.function)
    }

    /// Names the goals that the solver neither confirmed nor refuted.
    pub(super) fn doubts(&self) -> Option<Diagnostic> {
        let message = format!(
            "the solver did not confirm {} of the rechecked goals of {}",
            self.unconfirmed.len(),
            self.subject()
        );
        let mut warning = Diagnostic::warning(Code::Unproved, self.unconfirmed.first()?.0, message);
        for &(span, query) in self.unconfirmed.iter().filter(|(span, _)| *span != Span::NONE) {
            warning = warning.label(span, format!("query {query}"));
        }
        let names: Vec<_> = self.unconfirmed.iter().map(|&(_, query)| self.dump_name(query)).collect();
        Some(
            warning.note(format!(
                "it left them undecided; `--dump-smt DIR` writes them as {}",
                names.join(", ")
            )),
        )
    }
}
