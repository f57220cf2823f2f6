//! Decides the goals that compare two forms of one function, and words their failures.

use super::word_text;
use crate::ir::{Code, Diagnostic, Name, Span};
use crate::smt::{Engine, Facts, Model, Path, Session, Sort, Term, Terms, Verdict};

/// How many inputs a counterexample shows.
const MOST_SHOWN: usize = 12;

pub type Judged<T = ()> = Result<T, Box<Diagnostic>>;

pub struct Judge<'e> {
    pub terms: Terms,
    pub facts: Facts,
    session: Session<'e>,
    code: Code,
    function: Name,
    /// What the two sides are called.
    sides: [&'static str; 2],
    /// The form that is being compared.
    pub span: Span,
    /// The cut that the comparison set out from, such as `its entry`.
    pub cut: String,
    /// The unknowns that a counterexample gives values to.
    pub inputs: Vec<(String, Term)>,
    /// Some goal was neither proved nor refuted.
    pub gave_up: bool,
}

impl<'e> Judge<'e> {
    pub fn new(
        engine: &'e Engine,
        check: &'static str,
        code: Code,
        function: Name,
        sides: [&'static str; 2],
    ) -> Judge<'e> {
        Judge {
            terms: engine.terms(),
            facts: Facts::default(),
            session: engine.session(check, function.as_str()),
            code,
            function,
            sides,
            span: Span::NONE,
            cut: "its entry".into(),
            inputs: Vec::new(),
            gave_up: false,
        }
    }

    /// Forgets everything, for another comparison of the same function.
    pub fn start_again(&mut self) {
        (self.facts, self.inputs, self.gave_up) = Default::default();
        self.terms = self.session.engine().terms();
        self.cut = "its entry".into();
    }

    pub fn failure(&self, what: impl std::fmt::Display) -> Box<Diagnostic> {
        let message = format!("in `{}`, from {}: {what}", self.function, self.cut);
        Diagnostic::error(self.code, self.span, message).into()
    }

    fn verdict(&mut self, path: Path, goal: Term) -> Result<Verdict, Diagnostic> {
        self.session.span = self.span;
        self.session.decide_on(&mut self.terms, &mut self.facts, path, goal)
    }

    /// Whether `goal` can be shown, for a caller that has something else to try.
    pub fn shows(&mut self, path: Path, goal: Term) -> Judged<bool> {
        let verdict = self.verdict(path, goal)?;
        self.gave_up |= matches!(verdict, Verdict::Undecided(_));
        Ok(verdict.is_proved())
    }

    /// Whether `goal` can be shown without the solver.
    pub fn shows_at_once(&mut self, path: Path, goal: Term) -> Judged<bool> {
        self.session.span = self.span;
        Ok(self.session.closes(&mut self.terms, &mut self.facts, path, goal)?)
    }

    /// `otherwise` says what is wrong if the goal is false.
    pub fn require(&mut self, path: Path, goal: Term, otherwise: impl FnOnce() -> String) -> Judged {
        self.decide(path, goal, None, otherwise)
    }

    /// Proves that `what` is the same on both sides.
    pub fn same(&mut self, path: Path, [left, right]: [Term; 2], what: impl FnOnce() -> String) -> Judged {
        let goal = self.terms.eq(left, right);
        self.decide(path, goal, Some([left, right]), || format!("{} differs", what()))
    }

    fn decide(
        &mut self,
        path: Path,
        goal: Term,
        pair: Option<[Term; 2]>,
        otherwise: impl FnOnce() -> String,
    ) -> Judged {
        let mut model = match self.verdict(path, goal)? {
            Verdict::Proved => return Ok(()),
            Verdict::Refuted(model) => model,
            Verdict::Undecided(_) => {
                self.gave_up = true;
                return Err(self.failure(format!("the solver could not decide whether {}", otherwise())));
            }
        };
        let mut error = self.failure(otherwise());
        error.notes.extend(pair.and_then(|pair| self.both_values(&mut model, pair)));
        error.notes.extend(self.example(&mut model, path, goal));
        Err(error)
    }

    /// An error that shows no values gets some that lead along `path`, or is none if nothing does.
    pub fn if_reached(&mut self, mut error: Box<Diagnostic>, path: Path) -> Judged {
        if error.notes.is_empty() && error.code == self.code {
            match self.verdict(path, Term::FALSE) {
                Ok(Verdict::Proved) => return Ok(()),
                Ok(Verdict::Refuted(mut model)) => {
                    error.notes.extend(self.example(&mut model, path, Term::FALSE))
                }
                _ => {}
            }
        }
        Err(error)
    }

    fn value(&mut self, model: &mut Model, term: Term) -> Option<String> {
        match self.terms.sort(term) {
            Sort::Bool => model.truth(&mut self.terms, term).map(|truth| truth.to_string()),
            Sort::Bits(_) => model.bits(&mut self.terms, term).map(word_text),
            Sort::Int | Sort::Memory | Sort::Array(..) => None,
        }
    }

    fn both_values(&mut self, model: &mut Model, pair: [Term; 2]) -> Option<String> {
        let (left, right) = (self.value(model, pair[0])?, self.value(model, pair[1])?);
        Some(format!("{} has {left}, and {} has {right}", self.sides[0], self.sides[1]))
    }

    /// The values of the latest inputs that the goal or its path mentions.
    fn example(&mut self, model: &mut Model, path: Path, goal: Term) -> Option<String> {
        let roots = [self.facts.since(Path::START, path), vec![goal]].concat();
        let mentioned: rustc_hash::FxHashSet<_> = self.terms.reachable(&roots).into_iter().collect();
        let mut shown: Vec<(String, String)> = Vec::new();
        for (name, term) in std::mem::take(&mut self.inputs).into_iter().rev() {
            let matters = self
                .terms
                .reachable(&[term])
                .iter()
                .any(|&part| !self.terms.is_const(part) && mentioned.contains(&part));
            if matters && shown.len() < MOST_SHOWN && shown.iter().all(|later| later.0 != name) {
                shown.extend(self.value(model, term).map(|value| (name, value)));
            }
        }
        let shown: Vec<_> = shown.iter().rev().map(|(name, value)| format!("{name} = {value}")).collect();
        (!shown.is_empty()).then(|| format!("for example when {}", shown.join(", ")))
    }
}
