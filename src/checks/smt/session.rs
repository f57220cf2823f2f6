//! Decides the goals of one function: by the simplifier, then in process, then with the solver.

use std::time::Instant;

use super::encode::{Attempt, attempts, with_lemmas, without_high_powers};
use super::engine::Goals;
use super::script::Words;
use super::solver::{Process, is_out_of_memory};
use super::{Engine, Facts, Int, Model, Path, Script, Sort, Term, Terms};
use crate::ir::{Code, Diagnostic, Span};

#[derive(Debug)]
pub enum Verdict {
    Proved,
    Refuted(Model),
    /// The budget ran out. A model of a weaker query may still show what is wrong.
    Undecided(Option<Model>),
}

impl Verdict {
    pub fn is_proved(&self) -> bool {
        matches!(self, Verdict::Proved)
    }
}

/// How much the solver may spend, in its own resource units, so that every machine answers alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effort {
    /// For a guess, whose failure costs nothing.
    Brief = 200_000,
    Full = 12_000_000,
}

/// An `Err` from any method is a solver that is missing or misbehaves.
pub struct Session<'e> {
    engine: &'e Engine,
    /// Names the files of `--dump-smt`.
    label: String,
    queries: u32,
    process: Option<Process>,
    /// The solver has been cleared of other sessions' queries.
    prepared: bool,
    pub goals: Goals,
    check: &'static str,
}

impl Drop for Session<'_> {
    fn drop(&mut self) {
        self.engine.finish(self.check, self.goals, self.process.take());
    }
}

impl<'e> Session<'e> {
    pub(super) fn new(engine: &'e Engine, check: &'static str, function: &str) -> Session<'e> {
        let plain = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'-' || byte == b'_';
        let spell =
            |byte: u8| if plain(byte) { char::from(byte).to_string() } else { format!("%{byte:02X}") };
        let label = if engine.settings.dump.is_some() {
            function.bytes().take(64).map(spell).collect()
        } else {
            String::new()
        };
        Session { engine, label, queries: 0, process: None, prepared: false, goals: Goals::default(), check }
    }

    pub fn engine(&self) -> &'e Engine {
        self.engine
    }

    /// Whether `goal` follows from `assumptions`. For many goals that share theirs, see `decide_on`.
    pub fn decide(
        &mut self,
        terms: &mut Terms,
        assumptions: &[Term],
        goal: Term,
    ) -> Result<Verdict, Diagnostic> {
        if goal == Term::TRUE {
            self.goals.simplified += 1;
            return Ok(Verdict::Proved);
        }
        let mut facts = Facts::default();
        let path = assumptions.iter().fold(Path::START, |path, &fact| facts.assume(path, fact));
        self.decide_on(terms, &mut facts, path, goal)
    }

    /// Whether `goal` holds on `path`.
    pub fn decide_on(
        &mut self,
        terms: &mut Terms,
        facts: &mut Facts,
        path: Path,
        goal: Term,
    ) -> Result<Verdict, Diagnostic> {
        if self.closes(terms, facts, path, goal)? {
            return Ok(Verdict::Proved);
        }
        self.goals.solver += 1;
        self.solve(terms, &facts.since(Path::START, path), goal, &[], Effort::Full)
    }

    /// Whether `goal` can be shown in process. Under `--recheck` the solver must not refute it.
    pub fn closes(
        &mut self,
        terms: &mut Terms,
        facts: &mut Facts,
        path: Path,
        goal: Term,
    ) -> Result<bool, Diagnostic> {
        if goal == Term::TRUE {
            self.goals.simplified += 1;
            return Ok(true);
        }
        if !facts.entails(terms, path, goal) {
            return Ok(false);
        }
        self.goals.in_process += 1;
        self.recheck(terms, facts, path, goal)?;
        Ok(true)
    }

    /// Under `--recheck`, has the solver confirm something that was shown in process.
    pub fn recheck(
        &mut self,
        terms: &mut Terms,
        facts: &Facts,
        path: Path,
        goal: Term,
    ) -> Result<(), Diagnostic> {
        if !self.engine.settings.recheck || goal == Term::TRUE {
            return Ok(());
        }
        self.goals.rechecked += 1;
        let complaint = match self.solve(terms, &facts.since(Path::START, path), goal, &[], Effort::Full)? {
            Verdict::Proved => return Ok(()),
            Verdict::Refuted(_) => "refutes",
            Verdict::Undecided(_) => "cannot confirm",
        };
        let message = format!("the solver {complaint} a goal of `{}` that was closed in process", self.check);
        Err(Diagnostic::error(Code::Internal, Span::NONE, message).note("`--dump-smt DIR` writes the query"))
    }

    /// Asks the solver alone. A model gives values to the reads in `observed` too.
    pub fn solve(
        &mut self,
        terms: &mut Terms,
        assumptions: &[Term],
        goal: Term,
        observed: &[Term],
        effort: Effort,
    ) -> Result<Verdict, Diagnostic> {
        let assertions: Vec<_> =
            assumptions.iter().copied().chain([terms.not(goal)]).filter(|&term| term != Term::TRUE).collect();
        let mut candidate = None;
        if assertions.is_empty() {
            return Ok(Verdict::Refuted(Model::default()));
        }
        let tamed = without_high_powers(terms, &assertions);
        let asked = tamed.as_ref().unwrap_or(&assertions);
        for attempt in attempts(terms, asked) {
            let observed = if attempt.encoding.words == Words::Integers { &[] } else { observed };
            let stated = with_lemmas(terms, attempt.encoding, asked, observed);
            let script = Script::new(terms, attempt.encoding, &stated, observed);
            let started = Instant::now();
            let budget = (effort as u64).min(self.engine.settings.budget);
            let answer = self.ask(terms, &script, attempt, budget * attempt.share / 100);
            self.goals.solver_time += started.elapsed();
            match answer.inspect_err(|_| self.process = None)? {
                Verdict::Proved => return Ok(Verdict::Proved),
                Verdict::Refuted(mut model) => {
                    // A model of an abstraction counts only if it meets the real assertions.
                    if attempt.faithful && tamed.is_none()
                        || assertions.iter().all(|&term| model.truth(terms, term) == Some(true))
                    {
                        return Ok(Verdict::Refuted(model));
                    }
                    candidate = Some(model);
                }
                Verdict::Undecided(_) => {}
            }
        }
        Ok(Verdict::Undecided(candidate))
    }

    fn ask(
        &mut self,
        terms: &mut Terms,
        script: &Script,
        attempt: Attempt,
        budget: u64,
    ) -> Result<Verdict, Diagnostic> {
        let (solver, patience) = (self.engine.solver()?, self.engine.settings.patience);
        let only_words = !script.text.contains("Int")
            && !script.text.contains("bv2nat")
            && !script.text.contains("forall");
        let (option, check) = (solver.budget_option(budget), solver.check(budget, only_words));
        let preamble = format!("{}{}", option.as_deref().unwrap_or_default(), solver.preamble());
        self.queries += 1;
        self.goals.queries += 1;
        if let Some(directory) = &self.engine.settings.dump {
            let path = directory.join(format!("{}.{}.{}.smt2", self.check, self.label, self.queries));
            std::fs::create_dir_all(directory)
                .and_then(|()| {
                    std::fs::write(&path, format!("(set-logic ALL)\n{}(check-sat)\n", script.text))
                })
                .map_err(|error| {
                    Diagnostic::error(
                        Code::Usage,
                        Span::NONE,
                        format!("cannot write `{}`: {error}", path.display()),
                    )
                })?;
        }
        let process = match &mut self.process {
            Some(process) => process,
            empty => empty.insert(self.engine.process()?),
        };
        let start =
            match (std::mem::replace(&mut process.used, true), std::mem::replace(&mut self.prepared, true)) {
                (true, true) if option.is_none() => "(pop 1)\n".to_owned(),
                (true, _) => format!("(reset)\n{preamble}"),
                (false, _) => preamble,
            };
        let mut exchange =
            |commands: String| process.exchange(&commands, patience).map_err(|what| solver.failure(&what));
        let nonsense = |reply: &str| {
            let first: String = reply.trim().lines().next().unwrap_or_default().chars().take(200).collect();
            solver.failure(&format!("gave an answer that makes no sense: `{}`", first.escape_debug()))
        };
        let reply = exchange(format!("{start}(push 1)\n{}{check}", script.text))?;
        match reply.trim() {
            "unsat" => Ok(Verdict::Proved),
            "sat" if attempt.encoding.words == Words::Integers => Ok(Verdict::Undecided(None)),
            "sat" if script.probes.is_empty() => Ok(Verdict::Refuted(Model::default())),
            "sat" => {
                let names: Vec<_> = script.probes.iter().map(|&probe| script.name(probe)).collect();
                let reply = exchange(format!("(get-value ({}))\n", names.join(" ")))?;
                Ok(Verdict::Refuted(
                    read_model(terms, &script.probes, &reply).ok_or_else(|| nonsense(&reply))?,
                ))
            }
            "unknown" => Ok(Verdict::Undecided(None)),
            text if is_out_of_memory(text) => {
                (self.process, self.prepared) = (None, false);
                Ok(Verdict::Undecided(None))
            }
            // Some of Z3's tactics report an exhausted budget as an error.
            text if text.lines().all(|line| {
                line == "unknown" || line.contains("canceled") || line.contains("resource limit")
            }) && !text.is_empty() =>
            {
                self.prepared = false;
                Ok(Verdict::Undecided(None))
            }
            _ => Err(nonsense(&reply)),
        }
    }
}

/// An answer repeats the terms that were asked about.
const DEEPEST_ANSWER: usize = 4096;

/// Reads `((term value)...)`. A value that is not a constant is left out.
fn read_model(terms: &mut Terms, probes: &[Term], reply: &str) -> Option<Model> {
    let (forms, flaws) = sysi_sexp::read(reply, DEEPEST_ANSWER);
    let pairs = &forms.first().filter(|_| flaws.is_empty())?.items;
    let mut model = Model::default();
    for (&probe, pair) in probes.iter().zip(pairs) {
        if let Some(value) = read_value(terms, terms.sort(probe), pair.items.get(1)?, reply) {
            model.set(terms, probe, value);
        }
    }
    (pairs.len() == probes.len()).then_some(model)
}

fn read_value(terms: &mut Terms, sort: Sort, value: &sysi_sexp::Node, reply: &str) -> Option<Term> {
    let text = &reply[value.range.clone()];
    let list: Option<Vec<_>> = value.items.iter().map(|item| item.word(reply)).collect();
    Some(match (sort, list.as_deref()) {
        (Sort::Bool, _) => text.parse::<bool>().ok()?.into(),
        (Sort::Int, Some(["-", digits])) => terms.int(-digits.parse::<Int>().ok()?),
        (Sort::Int, _) => terms.int(text.parse::<Int>().ok()?),
        (Sort::Bits(width), Some(["_", number, _])) => {
            terms.bits(width.into(), number.strip_prefix("bv")?.parse().ok()?)
        }
        (Sort::Bits(width), _) => {
            let radix = if text.starts_with("#x") { 16 } else { 2 };
            terms.bits(width.into(), u128::from_str_radix(text.get(2..)?, radix).ok()?)
        }
        _ => return None,
    })
}
