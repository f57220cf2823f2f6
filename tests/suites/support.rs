//! What the suites share: registering tests, outside tools, and running commands.
#![allow(dead_code)]

use std::ffi::OsStr;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};

use libtest_mimic::{Arguments, Completion, Trial};

/// A program that a test needs and that this project does not build.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tool {
    Solver,
    Program(&'static str),
}

pub const SOLVER: Tool = Tool::Solver;
pub const QEMU64: Tool = Tool::Program("qemu-riscv64");
pub const QEMU32: Tool = Tool::Program("qemu-riscv32");
pub const QEMU_SYSTEM64: Tool = Tool::Program("qemu-system-riscv64");
pub const QEMU_SYSTEM32: Tool = Tool::Program("qemu-system-riscv32");
pub const CROSS_GCC: Tool = Tool::Program("riscv64-linux-gnu-gcc");
pub const BARE_GCC: Tool = Tool::Program("riscv64-unknown-elf-gcc");
pub const HOST_CC: Tool = Tool::Program("cc");

impl Tool {
    pub fn name(self) -> &'static str {
        match self {
            Tool::Solver => "z3",
            Tool::Program(name) => name,
        }
    }

    pub fn is_installed(self) -> bool {
        let beside_sysi = Path::new(env!("CARGO_BIN_EXE_sysi")).with_file_name("z3");
        if self == Tool::Solver && (std::env::var_os("SYSI_SOLVER").is_some() || beside_sysi.exists()) {
            return true;
        }
        let path = std::env::var_os("PATH").unwrap_or_default();
        std::env::split_paths(&path).any(|directory| directory.join(self.name()).is_file())
    }

    pub fn command(self) -> Command {
        Command::new(self.name())
    }
}

#[derive(Default)]
pub struct Suite {
    trials: Vec<Trial>,
}

impl Suite {
    /// Adds a test, which fails by panicking. Without one of `needs` it is ignored, or in CI fails.
    pub fn test(&mut self, name: impl Into<String>, needs: &[Tool], body: impl FnOnce() + Send + 'static) {
        let needs = needs.to_vec();
        self.trials.push(Trial::ignorable_test(name, move || {
            let Some(missing) = needs.iter().find(|tool| !tool.is_installed()) else {
                body();
                return Ok(Completion::Completed);
            };
            let reason = format!("`{}` is not installed; `./x test` installs it", missing.name());
            match std::env::var_os("CI") {
                Some(_) => Err(reason.into()),
                None => Ok(Completion::ignored_with(reason)),
            }
        }));
    }

    pub fn run(self) -> ExitCode {
        libtest_mimic::run(&Arguments::from_args(), self.trials).exit_code()
    }
}

/// A path inside the project.
pub fn project(path: impl AsRef<Path>) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// The files of a project directory that have this extension, in order.
pub fn files_in(directory: &str, extension: &str) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(project(directory)).unwrap().map(|entry| entry.unwrap().path());
    let mut files: Vec<_> = entries.filter(|path| path.extension() == Some(OsStr::new(extension))).collect();
    files.sort();
    files
}

/// The acceptance programs and the tour: each source that has an expected output beside it.
pub fn runnable() -> Vec<PathBuf> {
    let directories = [
        "tests/conformance/accept",
        "tests/conformance/programs",
        "tests/language",
        "tests/stack",
        "programs/bench",
        "programs",
    ];
    let outputs = directories.into_iter().flat_map(|directory| files_in(directory, "out"));
    outputs.map(|output| output.with_extension("sysp")).collect()
}

/// How many cases a random test runs: the value of `variable`, or a number that suits CI.
pub fn cases(variable: &str, quick: u64) -> u64 {
    std::env::var(variable).map_or(quick, |count| count.parse().expect("a number of cases"))
}

/// A directory that is removed when it is dropped.
pub struct Scratch(tempfile::TempDir);

impl Scratch {
    pub fn new() -> Scratch {
        Scratch(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, contents).unwrap();
        path
    }
}

/// The compiler, with a proof cache that only this build's tests share.
pub fn sysi() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_sysi"));
    command.env("SYSI_CACHE_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).join("proof-cache"));
    command
}

#[derive(Debug)]
pub struct Outcome {
    /// `None` if a signal ended the process.
    pub status: Option<i32>,
    pub stdout: Vec<u8>,
    pub stderr: String,
}

impl Outcome {
    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.stdout).into_owned()
    }

    #[track_caller]
    pub fn expect_status(self, status: i32) -> Outcome {
        assert_eq!(self.status, Some(status), "{}{}", self.text(), self.stderr);
        self
    }

    #[track_caller]
    pub fn expect_stderr(self, part: &str) -> Outcome {
        assert!(self.stderr.contains(part), "expected `{part}` in:\n{}", self.stderr);
        self
    }
}

pub trait Run {
    fn feed(&mut self, input: &[u8]) -> Outcome;

    fn outcome(&mut self) -> Outcome {
        self.feed(b"")
    }

    #[track_caller]
    fn succeeds(&mut self) -> Outcome {
        self.outcome().expect_status(0)
    }
}

impl Run for Command {
    fn feed(&mut self, input: &[u8]) -> Outcome {
        let piped = self.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = piped.spawn().unwrap_or_else(|error| panic!("cannot start {self:?}: {error}"));
        let mut stdin = child.stdin.take().unwrap();
        let output = std::thread::scope(|scope| {
            // A program may exit without reading its input.
            scope.spawn(move || stdin.write_all(input).ok());
            child.wait_with_output().unwrap()
        });
        let stderr = String::from_utf8_lossy(&output.stderr).into_owned();
        Outcome { status: output.status.code(), stdout: output.stdout, stderr }
    }
}
