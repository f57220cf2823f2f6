//! Looks for proofs. Nothing here is trusted.
//!
//! All that leaves this crate is a [`Proof`](sysi_terms::Proof), which is checked; a choice of
//! axioms, which are all true; or a way to put a query, all of which only weaken it. So a fault here
//! can leave a goal unproved, but cannot prove a false one.

mod encode;
mod hide;
mod index;
mod instances;
mod linear;
mod ranges;
mod sums;
mod tableau;

pub use encode::{Attempt, attempts, axioms};
pub use hide::{high_powers, shared_parts};
pub use index::Index;
pub use tableau::Reach;
