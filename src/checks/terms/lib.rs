//! Terms, and all that may be concluded of them without a solver. This crate is trusted.
//!
//! A check states its goals in one [`Terms`] store a function. The store simplifies as it goes, so
//! most goals are `true` when built. A search, which is not trusted, may offer a [`Proof`] of
//! another, and [`Paths::proves`] checks that. The rest are written as a [`Script`] for a solver.
//!
//! Claim: a goal that is built as `true`, or whose proof is accepted, holds. The simplifier keeps each value, and the
//! checker takes no step on trust.

#![deny(clippy::wildcard_enum_match_arm)]

mod axioms;
mod certificate;
mod constructors;
mod float_bounds;
mod floats;
mod form;
mod interval;
mod known_bits;
mod paths;
mod rebuild;
mod row;
mod script;
mod simplify;
mod sums;
mod term;
mod variables;
mod written;

pub use axioms::{Axiom, Literal};
pub use certificate::{Claim, Premises, Proof, Step, Theorem};
pub use dashu_int::IBig as Int;
pub use float_bounds::FloatBounds;
pub use paths::{Path, Paths};
pub use rebuild::Substitution;
pub use row::Row;
pub use script::{Encoding, Script, Words};
pub use simplify::polynomial::LinearSum;
pub use simplify::rules::{RULES, read_rules};
pub use sums::SumAxiom;
pub use sysi_base::Interval;
pub use term::{Args, Op, Scalar, Sort, Term, Terms};
pub use variables::Variables;
