//! Follows the hints, and so chooses which rule of the simulation checker to apply next.
//!
//! This crate is not trusted. It can change a way only through the rules, and a proof stands only once they
//! have closed every way.

mod following;
pub mod lowering;
pub mod machine;
pub mod optimiser;
pub mod together;
