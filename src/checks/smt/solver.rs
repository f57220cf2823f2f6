//! Finds a solver, and runs it as a child process that speaks SMT-LIB.
//!
//! Claim: a reply belongs to the commands just sent, since each batch ends with a marker, and a process that misses one
//! is dropped.

use std::io::{BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::time::Duration;

use sysi_base::limits::SOLVER_BYTES;
use sysi_base::{Code, Diagnostic, Span};

/// The solver echoes this after each reply.
const END: &str = "end-of-reply";
const LONGEST_REPLY: u64 = 64 << 20;

/// A solver's program, not yet started.
#[derive(Clone, Debug)]
pub struct Solver {
    pub path: PathBuf,
    is_cvc5: bool,
}

impl Solver {
    /// Looks at `given`, then `SYSI_SOLVER`, then beside this program, then on `PATH`.
    pub fn find(given: Option<&Path>) -> Result<Solver, Diagnostic> {
        let from_environment =
            std::env::var_os("SYSI_SOLVER").filter(|path| !path.is_empty()).map(PathBuf::from);
        let search_path = std::env::var_os("PATH").unwrap_or_default();
        let on_path = |name: &Path| {
            std::env::split_paths(&search_path).map(|at| at.join(name)).find(|path| path.is_file())
        };
        let path = match given.map(Path::to_owned).or(from_environment) {
            Some(path) if path.is_file() => path,
            Some(path) => on_path(&path)
                .ok_or_else(|| missing(format!("there is no solver at `{}`", path.display())))?,
            None => {
                let [z3, cvc5] = ["z3", "cvc5"]
                    .map(|name| PathBuf::from(name).with_extension(std::env::consts::EXE_EXTENSION));
                let beside = std::env::current_exe()
                    .ok()
                    .map(|own| own.with_file_name(&z3))
                    .filter(|path| path.is_file());
                let found = beside.or_else(|| on_path(&z3)).or_else(|| on_path(&cvc5));
                found.ok_or_else(|| missing("this proof needs an SMT solver, and none was found".into()))?
            }
        };
        let real = path.canonicalize().unwrap_or_else(|_| path.clone());
        let is_cvc5 = [&path, &real]
            .iter()
            .any(|path| path.file_name().is_some_and(|name| name.to_string_lossy().contains("cvc5")));
        Ok(Solver { path: std::path::absolute(&path).unwrap_or(path), is_cvc5 })
    }

    /// The commands that come before the first query.
    pub(super) fn preamble(&self) -> &'static str {
        if self.is_cvc5 { "(set-option :produce-models true)\n(set-logic ALL)\n" } else { "" }
    }

    /// The commands that check the assertions, within a budget of resource units.
    pub(super) fn check(&self, budget: u64, only_words: bool) -> String {
        // A tactic starts afresh, so that an answer owes nothing to earlier queries.
        let tactic = if only_words {
            "(then simplify propagate-values solve-eqs qfaufbv)"
        } else {
            "(then simplify solve-eqs smt)"
        };
        match self.is_cvc5 {
            true => "(check-sat)\n".into(),
            false => {
                format!("(set-option :rlimit {budget})\n(check-sat-using {tactic})\n(set-option :rlimit 0)\n")
            }
        }
    }

    /// cvc5 takes its budget as an option, and only before the first command.
    pub(super) fn budget_option(&self, budget: u64) -> Option<String> {
        self.is_cvc5.then(|| format!("(set-option :reproducible-resource-limit {})\n", budget / 16))
    }

    pub(super) fn failure(&self, what: &str) -> Diagnostic {
        Diagnostic::error(Code::Solver, Span::NONE, format!("the solver `{}` {what}", self.path.display()))
    }

    pub(super) fn start(&self) -> Result<Process, Diagnostic> {
        let mut command = Command::new(&self.path);
        match self.is_cvc5 {
            true => command.args(["--incremental", "--lang=smt2"]),
            false => command.args(["-in", "-smt2", &format!("-memory:{}", SOLVER_BYTES >> 20)]),
        };
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut child = children::spawn(&mut command)
            .map_err(|error| self.failure(&format!("cannot be started: {error}")))?;
        // cvc5 has no option for it.
        #[cfg(target_os = "linux")]
        if self.is_cvc5 {
            use rustix::process::{Pid, Resource, Rlimit, prlimit};
            let limit = Rlimit { current: Some(SOLVER_BYTES), maximum: Some(SOLVER_BYTES) };
            _ = prlimit(Some(Pid::from_child(&child)), Resource::As, limit);
        }
        let (mut input, mut output) =
            (child.stdin.take().expect("piped"), BufReader::new(child.stdout.take().expect("piped")));
        let ((requests, to_write), (to_read, replies)) = (channel::<String>(), channel());
        // Threads own the pipes, so that a solver that stops reading or writing cannot block us.
        std::thread::spawn(move || {
            to_write.iter().try_for_each(|request| input.write_all(request.as_bytes()))
        });
        std::thread::spawn(
            move || while read_reply(&mut output).is_some_and(|reply| to_read.send(reply).is_ok()) {},
        );
        Ok(Process { child, requests, replies, used: false })
    }
}

fn missing(message: String) -> Diagnostic {
    Diagnostic::error(Code::Solver, Span::NONE, message)
        .note("install Z3 with `pip install z3-solver` or your system's `z3` package, or name a solver with `--solver PATH` or `SYSI_SOLVER`")
}

const HUNG: &str = "gave no answer in";
const STOPPED: &str = "stopped without an answer";

/// Whether the error is that of a solver that hung or crashed on a query.
pub(super) fn is_lost(error: &Diagnostic) -> bool {
    error.code == Code::Solver && [HUNG, STOPPED].iter().any(|words| error.message.contains(words))
}

/// Whether these are the last words of a solver that has reached its cap.
pub(super) fn is_out_of_memory(reply: &str) -> bool {
    ["out of memory", "memory exceeded", "bad_alloc"].iter().any(|words| reply.contains(words))
}

fn read_reply(output: &mut impl BufRead) -> Option<String> {
    let (mut reply, mut output) = (String::new(), output.take(LONGEST_REPLY));
    loop {
        let start = reply.len();
        if output.read_line(&mut reply).ok()? == 0 {
            return is_out_of_memory(&reply).then_some(reply);
        }
        if reply[start..].trim().trim_matches('"') == END {
            reply.truncate(start);
            return Some(reply);
        }
    }
}

pub(super) struct Process {
    child: Child,
    requests: Sender<String>,
    replies: Receiver<String>,
    /// It has answered a query since it started.
    pub used: bool,
}

impl Process {
    /// Sends commands, and gives all that they print. The error completes "the solver ...".
    pub fn exchange(&mut self, commands: &str, patience: Duration) -> Result<String, String> {
        _ = self.requests.send(format!("{commands}(echo \"{END}\")\n"));
        self.replies.recv_timeout(patience).map_err(|error| match error {
            RecvTimeoutError::Timeout => format!("{HUNG} {} seconds", patience.as_secs()),
            RecvTimeoutError::Disconnected => STOPPED.into(),
        })
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        children::end(&mut self.child);
    }
}

/// Each solver leads a process group, which ends when we do, by a signal too.
#[cfg(unix)]
mod children {
    use std::os::unix::process::CommandExt;
    use std::process::{Child, Command};
    use std::sync::{Mutex, MutexGuard, Once, PoisonError};

    use rustix::process::{Pid, Signal, kill_process_group};
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};

    fn groups() -> MutexGuard<'static, Vec<Pid>> {
        static GROUPS: Mutex<Vec<Pid>> = Mutex::new(Vec::new());
        GROUPS.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn watch_signals() {
        let Ok(mut signals) = signal_hook::iterator::Signals::new([SIGINT, SIGTERM, SIGHUP, SIGQUIT]) else {
            return;
        };
        std::thread::spawn(move || {
            for signal in signals.forever() {
                let groups = groups();
                groups.iter().for_each(|&group| _ = kill_process_group(group, Signal::KILL));
                _ = signal_hook::low_level::emulate_default_handler(signal);
            }
        });
    }

    pub fn spawn(command: &mut Command) -> std::io::Result<Child> {
        static WATCHING: Once = Once::new();
        WATCHING.call_once(watch_signals);
        let mut groups = groups();
        let child = command.process_group(0).spawn()?;
        groups.push(Pid::from_child(&child));
        Ok(child)
    }

    pub fn end(child: &mut Child) {
        let group = Pid::from_child(child);
        _ = kill_process_group(group, Signal::KILL);
        groups().retain(|&other| other != group);
        _ = child.wait();
    }
}

#[cfg(not(unix))]
mod children {
    use std::process::{Child, Command};

    pub fn spawn(command: &mut Command) -> std::io::Result<Child> {
        command.spawn()
    }

    pub fn end(child: &mut Child) {
        _ = child.kill();
        _ = child.wait();
    }
}
