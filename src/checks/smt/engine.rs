//! What all the checks of one run share: settings, solver processes and figures.
//!
//! Claim: nothing here decides a goal.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;

use super::solver::Process;
use super::{Effort, Session, Solver, Terms};
use sysi_base::{Diagnostic, Name};

#[derive(Clone, Debug)]
pub struct Settings {
    /// `--solver`.
    pub solver: Option<PathBuf>,
    /// `--dump-smt`.
    pub dump: Option<PathBuf>,
    /// `--recheck`.
    pub recheck: bool,
    /// `-j`; by default, one for each core up to eight.
    pub jobs: Option<usize>,
    /// `None` under `--no-cache`.
    pub cache: Option<PathBuf>,
    /// How long one query may take by the clock before the solver counts as hung.
    pub patience: Duration,
    /// The most that one goal may spend, in the units of [`Effort`].
    pub budget: u64,
    /// Also spend queries on small counterexamples, on warnings, and on guesses at invariants.
    pub extras: bool,
}

impl Default for Settings {
    /// No cache, and a patience of `SYSI_SOLVER_TIMEOUT` seconds or a minute.
    fn default() -> Settings {
        let seconds = std::env::var("SYSI_SOLVER_TIMEOUT").ok().and_then(|text| text.parse().ok());
        let patience = Duration::from_secs(seconds.unwrap_or(60));
        Settings {
            solver: None,
            dump: None,
            recheck: false,
            jobs: None,
            cache: None,
            patience,
            budget: Effort::Full as u64,
            extras: true,
        }
    }
}

/// How the goals of a check were closed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Goals {
    /// True as soon as they were built.
    pub simplified: u64,
    pub in_process: u64,
    pub solver: u64,
    pub rechecked: u64,
    /// Of those, the ones that the solver left undecided.
    pub unconfirmed: u64,
    pub queries: u64,
    pub solver_time: Duration,
    /// Functions that were checked in this run.
    pub functions: u64,
    /// Functions whose result came from the cache.
    pub cached: u64,
}

pub struct Engine {
    pub settings: Settings,
    solver: OnceLock<Result<Solver, Diagnostic>>,
    pub(super) versions: OnceLock<blake3::Hasher>,
    idle: Mutex<Vec<Process>>,
    goals: Mutex<BTreeMap<&'static str, Goals>>,
    doubts: Mutex<Vec<Diagnostic>>,
    undecided: Mutex<BTreeSet<(&'static str, Name)>>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Engine {
    /// Starts nothing: a solver is looked for and started when a goal first needs it.
    pub fn new(settings: Settings) -> Engine {
        Engine {
            settings,
            solver: OnceLock::new(),
            versions: OnceLock::new(),
            idle: Mutex::default(),
            goals: Mutex::default(),
            doubts: Mutex::default(),
            undecided: Mutex::default(),
        }
    }

    /// For the goals of one function in one check, such as `"refine"`.
    pub fn session(&self, check: &'static str, function: &str) -> Session<'_> {
        Session::new(self, check, function)
    }

    /// A store for one function's goals.
    pub fn terms(&self) -> Terms {
        if self.settings.recheck { Terms::remembering() } else { Terms::new() }
    }

    pub fn solver(&self) -> Result<&Solver, Diagnostic> {
        self.solver
            .get_or_init(|| Solver::find(self.settings.solver.as_deref()))
            .as_ref()
            .map_err(Clone::clone)
    }

    pub(super) fn process(&self) -> Result<Process, Diagnostic> {
        let idle = lock(&self.idle).pop();
        idle.map_or_else(|| self.solver()?.start(), Ok)
    }

    pub(super) fn finish(
        &self,
        check: &'static str,
        goals: Goals,
        doubts: Option<Diagnostic>,
        process: Option<Process>,
    ) {
        lock(&self.doubts).extend(doubts);
        lock(&self.idle).extend(process);
        self.count(check, |total| {
            total.simplified += goals.simplified;
            total.in_process += goals.in_process;
            total.solver += goals.solver;
            total.rechecked += goals.rechecked;
            total.unconfirmed += goals.unconfirmed;
            total.queries += goals.queries;
            total.solver_time += goals.solver_time;
            total.functions += 1;
        });
    }

    pub(super) fn count(&self, check: &'static str, change: impl FnOnce(&mut Goals)) {
        change(lock(&self.goals).entry(check).or_default());
    }

    /// The warnings about the goals that `--recheck` has not confirmed since this was last asked.
    pub fn take_doubts(&self) -> Vec<Diagnostic> {
        let mut doubts = std::mem::take(&mut *lock(&self.doubts));
        doubts.sort_by(|a, b| (a.span, &a.message).cmp(&(b.span, &b.message)));
        doubts
    }

    pub(super) fn note_undecided(&self, check: &'static str, function: Name) {
        lock(&self.undecided).insert((check, function));
    }

    /// The functions in which a check has left some goal undecided.
    pub fn undecided(&self, check: &str) -> Vec<Name> {
        lock(&self.undecided).iter().filter(|it| it.0 == check).map(|it| it.1).collect()
    }

    /// The figures of each check so far.
    pub fn goals(&self) -> BTreeMap<&'static str, Goals> {
        lock(&self.goals).clone()
    }

    /// Runs `work` on every item, on as many threads as the settings ask for.
    pub fn each<T: Sync, R: Send>(
        &self,
        doing: &'static str,
        items: &[T],
        work: impl Fn(&T) -> R + Sync,
    ) -> Vec<R> {
        sysi_parallel::each(self.settings.jobs, doing, items, work)
    }
}
