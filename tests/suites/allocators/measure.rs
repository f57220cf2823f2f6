//! Builds a program with some allocator, runs it, and gives its figures. The benchmark shares this.

use std::fmt::Write;
use std::path::Path;

use sysi::driver::build::Built;
use sysi::driver::{Checks, Session, Step};
use sysi::ir::machine::Traffic;
use sysi::ir::{BinOp, Unit};
use sysi::manager::Watch;
use sysi::passes::{Options, Storage};
use sysi::sim;

/// Runs `work` on source or a dump, with every pass's output validated and no proofs.
pub fn with_program<T: Send>(
    text: &str,
    options: Options,
    work: impl for<'a> FnOnce(&mut Session<'a>, Unit<'a>) -> Step<T> + Send,
) -> Result<T, String> {
    let compile = || {
        let (storage, watch) = (Storage::default(), Watch { validate_each: true, ..Watch::default() });
        let mut session = Session::new(&storage, options, watch, Checks::none());
        let file = session.cx.sources.add("test.sysp", text);
        session.load_files(vec![file]).and_then(|unit| work(&mut session, unit)).map_err(|_| {
            let line = |span| session.cx.sources.locate(span).map_or(0, |place| place.line);
            session
                .cx
                .take_diagnostics()
                .iter()
                .map(|error| format!("{}: {}\n", line(error.span), error.message))
                .collect()
        })
    };
    let thread = std::thread::Builder::new().stack_size(sysi::ir::limits::STACK_BYTES);
    std::thread::scope(|scope| thread.spawn_scoped(scope, compile).unwrap().join().unwrap())
}

pub struct Measured {
    pub built: Built,
    pub output: Vec<u8>,
    pub instructions: u64,
    profile: Vec<(u64, u64)>,
    figures: Vec<sysi::passes::Figure>,
}

impl Measured {
    pub fn new(text: &str, options: Options) -> Measured {
        let built = with_program(text, options, |session, unit| {
            Ok((session.build(unit)?, session.cx.figures.take()))
        });
        let (built, figures) = built.unwrap_or_else(|errors| panic!("{errors}"));
        let config = sim::Config { profile: true, ..sim::Config::default() };
        let (outcome, output) = sim::run_captured(&sim::Program::load(&built.bytes).unwrap(), &config, b"");
        assert_eq!(outcome.status.ok(), Some(0));
        Measured { built, output, instructions: outcome.instructions, profile: outcome.profile, figures }
    }

    /// One of the figures of `--stats`, for each function.
    pub fn figure(&self, name: &str) -> impl Iterator<Item = u64> {
        self.figures.iter().filter(move |figure| figure.name == name).map(|figure| figure.value)
    }

    /// How often each spill store, or each reload, ran.
    pub fn executed(&self, traffic: Traffic) -> impl Iterator<Item = u64> {
        self.built
            .lines_run(&self.profile)
            .filter(move |(line, _)| line.traffic == Some(traffic))
            .map(|(_, count)| count)
    }
}

pub fn read(path: &str) -> String {
    std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(path)).unwrap()
}

/// `dense.txt` as a machine program that records each result as it is computed, and what it must print.
pub fn dense() -> (String, Vec<u8>) {
    let (mut body, mut trace, mut values) =
        (String::new(), Vec::new(), std::collections::HashMap::from([("zero", 0)]));
    let text = read("programs/regalloc/dense.txt");
    for line in text.lines().filter(|line| !line.starts_with('#')) {
        let [op, rd, a, b] = line.split_whitespace().collect::<Vec<_>>()[..] else { panic!("{line}") };
        let meaning = [("addi", "add"), ("sll", "shl"), ("srl", "shr")]
            .into_iter()
            .find(|it| it.0 == op)
            .map_or(op, |it| it.1);
        let result =
            BinOp::parse(meaning).unwrap().apply(values[a], b.parse().unwrap_or_else(|_| values[b])).unwrap();
        values.insert(rd, result);
        writeln!(body, "({}) (local sd %{rd} @trace {})", line.replace(" v", " %v"), trace.len()).unwrap();
        trace.extend(result.to_le_bytes());
    }
    let size = trace.len();
    let print = format!("(local addi a0 @trace 0) (li a1 {size}) (call sysp_write (uses a0 a1))");
    let main = format!("(fn main exported (slots (trace {size} 8)) (block b0 (body {body} {print}) (ret)))");
    (format!("(dialect copies-explicit) (target rv64im) {main}"), trace)
}
