//! Hash-consed terms, their simplifier, solver processes and the proof cache.
//!
//! A check builds its goals in one [`Terms`] store a function. The store normalises as it goes, so
//! most goals are `true` when built. A [`Session`] decides the rest: first in process, from ranges
//! and linear facts, and only then with a solver.

mod arithmetic;
mod bits;
mod cache;
mod encode;
mod engine;
mod facts;
mod instances;
mod lemmas;
mod linear;
mod logic;
mod memory;
mod model;
mod pieces;
mod polynomial;
mod ranges;
mod rebuild;
mod script;
mod search;
mod session;
mod slices;
mod solver;
mod term;
mod variables;

pub use cache::Key;
pub use dashu_int::IBig as Int;
pub use engine::{Engine, Goals, Settings};
pub use facts::{Facts, Path};
pub use model::Model;
pub use polynomial::LinearSum;
pub use ranges::{Interval, Ranges};
pub use rebuild::Substitution;
pub use script::Script;
pub use search::Reach;
pub use session::{Effort, Session, Verdict};
pub use solver::Solver;
pub use term::{Op, Scalar, Sort, Term, Terms};
pub use variables::Variables;

#[allow(unused_imports)]
use {crate as smt, sysi_base as ir};
