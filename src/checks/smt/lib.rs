//! Decides goals. This crate is trusted.
//!
//! Claim: a goal that is called proved is valid. It counts as proved in just three ways: it simplifies to `true`; the
//! search offers a proof that the checker accepts; or the solver answers `unsat` to its denial. A [`Session`] tries
//! them in that order, and the cache remembers only what was proved.

#![deny(clippy::wildcard_enum_match_arm)]

mod cache;
mod engine;
mod facts;
mod recheck;
mod session;
mod solver;

pub use cache::Key;
pub use engine::{Engine, Goals, Settings};
pub use facts::Facts;
pub use session::{Effort, Session, Verdict};
pub use solver::Solver;
pub use sysi_explain::Model;
pub use sysi_search::Reach;
pub use sysi_terms::*;
