//! The one simulation checker, which serves `refine` and both halves of `validate`.
//!
//! Claim: if [`prove`] succeeds then, as far as the side `Before` is defined, the side `After` is defined,
//! has the same events in the same order, and ends just if `Before` does.
//!
//! A check supplies the meaning of its two sides, as [`Sides`]. A strategy, which is not trusted, follows
//! the hints and chooses which of the rules of [`Simulation`] to apply next. It can reach a state only
//! through those rules, so it can fail a proof but cannot make a wrong one.

#![deny(clippy::wildcard_enum_match_arm)]

mod cuts;
pub mod ir;
mod judge;
mod lemmas;
mod needs;
mod rules;
mod run;
pub mod words;

pub use cuts::{CutId, whole_word};
pub use judge::{Judge, Judged};
pub use needs::{Access, Accesses, Need, require};
pub use rules::{Showing, Simulation, Way, prove};
pub use run::{At, Event, Fork, Run, Sides, Stop};
