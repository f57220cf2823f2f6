//! Decides the goals of one function: by the simplifier, then in process, then with the solver.
//!
//! Claim: a goal that is called proved is valid. A query is the goal's denial and its assumptions, with some parts
//! hidden and some axioms added. Neither can remove a solution, so `unsat` proves the goal, and no other answer does.

use std::time::Instant;

use rustc_hash::FxHashSet;
use sysi_explain::{guess_model, read_model};
use sysi_search::{Attempt, attempts, axioms, high_powers};

use super::engine::Goals;
use super::solver::{Process, is_out_of_memory};
use super::{Engine, Facts, Model, Path, Script, Term, Terms, Words};
use sysi_base::{Code, Diagnostic, Name, Span};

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
    /// For a goal that has been closed already. There are very many.
    Recheck = 400_000,
    /// For a first try, and for invariants that are guessed. It gives the solver no quantifier, only instances.
    Trial = 1_500_000,
    Full = 12_000_000,
}

/// An `Err` from any method is a solver that is missing or misbehaves.
pub struct Session<'e> {
    engine: &'e Engine,
    pub(super) function: Name,
    /// Where the goals that come next arise.
    pub span: Span,
    pub(super) queries: u32,
    /// The rechecked goals that stayed undecided, each with its last query.
    pub(super) unconfirmed: Vec<(Span, u32)>,
    /// A recheck puts many goals alike, and asks about each text once.
    unsatisfiable: FxHashSet<blake3::Hash>,
    process: Option<Process>,
    /// The solver has been cleared of other sessions' queries.
    prepared: bool,
    pub goals: Goals,
    pub(super) check: &'static str,
}

impl Drop for Session<'_> {
    fn drop(&mut self) {
        self.goals.unconfirmed = self.unconfirmed.len() as u64;
        self.engine.finish(self.check, self.goals, self.doubts(), self.process.take());
    }
}

impl<'e> Session<'e> {
    pub(super) fn new(engine: &'e Engine, check: &'static str, function: &str) -> Session<'e> {
        Session {
            engine,
            function: Name::new(function),
            span: Span::NONE,
            queries: 0,
            unconfirmed: Vec::new(),
            unsatisfiable: FxHashSet::default(),
            process: None,
            prepared: false,
            goals: Goals::default(),
            check,
        }
    }

    /// The file that `--dump-smt` writes for a query.
    pub(super) fn dump_name(&self, query: u32) -> String {
        let plain = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'-' || byte == b'_';
        let spell =
            |byte: u8| if plain(byte) { char::from(byte).to_string() } else { format!("%{byte:02X}") };
        let function: String = self.function.as_str().bytes().take(64).map(spell).collect();
        format!("{}.{function}.{query}.smt2", self.check)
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
        let verdict = self.solve(terms, &facts.since(Path::START, path), goal, &[], Effort::Full)?;
        if let Verdict::Undecided(_) = verdict {
            self.engine.note_undecided(self.check, self.function);
        }
        Ok(verdict)
    }

    /// Whether `goal` can be shown in process. Under `--recheck` the solver must not refute it.
    pub fn closes(
        &mut self,
        terms: &mut Terms,
        facts: &mut Facts,
        path: Path,
        goal: Term,
    ) -> Result<bool, Diagnostic> {
        if !facts.entails(terms, path, goal) {
            return Ok(false);
        }
        let is_simplified = goal == Term::TRUE;
        *if is_simplified { &mut self.goals.simplified } else { &mut self.goals.in_process } += 1;
        if self.engine.settings.recheck {
            self.goals.rechecked += 1;
            self.recheck(terms, &facts.since(if is_simplified { path } else { Path::START }, path), goal)?;
        }
        Ok(true)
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
        let hidden = high_powers(terms, &assertions);
        let asked = terms.hiding(&hidden, &assertions);
        let may_guess = self.engine.settings.extras;
        let guess = |terms: &mut Terms| may_guess.then(|| guess_model(terms, &assertions)).flatten();
        for attempt in attempts(terms, &asked, effort == Effort::Trial) {
            // The theory of floats is slow. A translation must keep each operator, so its checks have no use for it.
            if attempt.encoding.floats {
                if self.check != "prove" && effort != Effort::Recheck {
                    break;
                }
                if let Some(model) = guess(terms) {
                    return Ok(Verdict::Refuted(model));
                }
            }
            let observed = if attempt.encoding.words == Words::Integers { &[] } else { observed };
            let axioms = axioms(terms, attempt, &asked, observed).into_iter();
            let stated: Vec<_> =
                asked.iter().copied().chain(axioms.filter_map(|it| terms.axiom(it))).collect();
            let script = Script::new(terms, attempt.encoding, &stated, observed);
            let started = Instant::now();
            let budget = (effort as u64).min(self.engine.settings.budget);
            let answer = self.ask(terms, &script, attempt, budget * attempt.share / 100);
            self.goals.solver_time += started.elapsed();
            match answer.inspect_err(|_| self.process = None)? {
                Verdict::Proved => return Ok(Verdict::Proved),
                Verdict::Refuted(model) if attempt.preliminary => candidate = Some(model),
                Verdict::Refuted(mut model) => {
                    // A model of an abstraction counts only if it meets the real assertions.
                    if attempt.faithful && hidden.is_empty()
                        || assertions.iter().all(|&term| model.truth(terms, term) == Some(true))
                    {
                        return Ok(Verdict::Refuted(model));
                    }
                    candidate = Some(model);
                }
                Verdict::Undecided(_) => {}
            }
        }
        Ok(guess(terms).map_or(Verdict::Undecided(candidate), Verdict::Refuted))
    }

    fn ask(
        &mut self,
        terms: &mut Terms,
        script: &Script,
        attempt: Attempt,
        budget: u64,
    ) -> Result<Verdict, Diagnostic> {
        let digest = self.engine.settings.recheck.then(|| blake3::hash(script.text.as_bytes()));
        if digest.is_some_and(|digest| self.unsatisfiable.contains(&digest)) {
            return Ok(Verdict::Proved);
        }
        let (solver, patience) = (self.engine.solver()?, self.engine.settings.patience);
        let only_words = ["Int", "bv2nat", "forall", "to_fp"].iter().all(|word| !script.text.contains(word));
        let (option, check) = (solver.budget_option(budget), solver.check(budget, only_words));
        let preamble = format!("{}{}", option.as_deref().unwrap_or_default(), solver.preamble());
        self.queries += 1;
        self.goals.queries += 1;
        if let Some(directory) = &self.engine.settings.dump {
            let path = directory.join(self.dump_name(self.queries));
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
            "unsat" => {
                self.unsatisfiable.extend(digest);
                Ok(Verdict::Proved)
            }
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
