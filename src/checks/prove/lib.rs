//! Proves a `checked` program safe and true to its contracts, one declaration at a time.
//!
//! Claim: if the findings are proved, no run of a function from a state that meets its `requires` breaks an
//! obligation. Each body is proved with its callees known by their contracts alone, which is induction over
//! the calls of a run.
//!
//! It executes each body symbolically, merging at joins and cutting at loop heads. Checked integers
//! are SMT integers, words are bit-vectors, and a buffer is one array for each scalar of its
//! element, so a write leaves every other field the very same term.

#![deny(clippy::wildcard_enum_match_arm)]

mod apart;
mod calls;
mod claims;
mod counterexample;
mod declaration;
mod drafts;
mod execute;
mod failure;
mod fields;
mod floats;
mod frames;
mod functions;
mod guesser;
mod index;
mod loops;
mod operators;
mod partial;
mod places;
mod proofs;
mod proposals;
mod sequences;
mod shared;
mod specs;
mod state;
mod transparent;
mod vacuity;
mod value;
mod variants;
mod wording;

pub use declaration::Task;
pub use drafts::{Draft, identity};
pub use failure::{Example, Failure, Reason, Sample, Suspect};
pub use frames::frame_path;
pub use guesser::{Guesser, Inference, Inferred, Kind, Strength, View};
pub use index::{Index, decreases, name_of, opaque, writes};
pub use proposals::{Moment, Proposal, Quantity};
pub use state::Root;

use sysi_ir::tree::checked::Program;
use sysi_ir::{Diagnostic, Name};
use sysi_smt::Engine;

/// What proving found, in the order of the declarations.
#[derive(Debug, Default)]
pub struct Findings {
    /// The obligations that were not proved.
    pub failures: Vec<Failure>,
    /// Other errors, and warnings.
    pub diagnostics: Vec<Diagnostic>,
    pub inferred: Vec<Inferred>,
    /// The loops that are proved to end by a measure that was inferred, by their [`identity`].
    pub measured: Vec<usize>,
}

impl Findings {
    pub fn is_proved(&self) -> bool {
        self.failures.is_empty() && !self.diagnostics.iter().any(Diagnostic::is_error)
    }
}

/// What `task` finds of one declaration alone. That proves nothing of the program.
pub fn prove_one(
    program: &Program,
    name: Name,
    engine: &Engine,
    inference: Inference,
    task: Task,
) -> Findings {
    let index = Index::new(program);
    declaration::prove(&index, index.decl(name), engine, inference, task)
}

/// The loops of a proved program that have no `decreases`, but for which one can be found and proved.
pub fn measured_loops(program: &Program, engine: &Engine, inference: Inference) -> Findings {
    let index = Index::new(program);
    let each = engine.each("measuring", program.decls, |&decl| {
        declaration::prove(&index, decl, engine, inference, Task::Measure)
    });
    let mut all = Findings::default();
    for findings in each.into_iter().filter(Findings::is_proved) {
        all.inferred.extend(findings.inferred);
        all.measured.extend(findings.measured);
    }
    all
}

/// Invariants are inferred for the loops of a function that needs them, or with `infer_all` for every loop.
pub fn prove(program: &Program, engine: &Engine, inference: Inference, infer_all: bool) -> Findings {
    let (index, task) = (Index::new(program), if infer_all { Task::Show } else { Task::Prove });
    let keys = (engine.caches() && !infer_all).then(|| index.keys(engine));
    let mut all = Findings { diagnostics: index.recursion_errors(), ..Findings::default() };
    all.diagnostics.extend(transparent::errors(&index));
    let work = |at: &usize| {
        let key = keys.as_ref().map(|keys| &keys[*at]);
        let findings = declaration::prove(&index, program.decls[*at], engine, inference, task);
        if let Some(key) = key.filter(|_| findings.failures.is_empty() && findings.diagnostics.is_empty()) {
            engine.remember(key, &[]);
        }
        findings
    };
    let is_cached = |at: usize| keys.as_ref().is_some_and(|keys| engine.recall(&keys[at]).is_some());
    let open: Vec<_> = (0..program.decls.len())
        .filter(|&at| declaration::has_obligations(&index, program.decls[at]) && !is_cached(at))
        .collect();
    for findings in engine.each("proving", &open, work) {
        all.failures.extend(findings.failures);
        all.inferred.extend(findings.inferred);
        for diagnostic in findings.diagnostics {
            // A missing solver is reported once, not for each function that wanted it.
            if !all.diagnostics.iter().rev().take(8).any(|earlier| *earlier == diagnostic) {
                all.diagnostics.push(diagnostic);
            }
        }
    }
    all
}
