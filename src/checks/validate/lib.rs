//! The checks after `refine`: of each step of the optimiser, and of the machine code.
//!
//! Claim: together they show that the file does what the refined module does, since the first leads from that
//! module to the optimised one, and the second from there to the bytes.

#![deny(clippy::wildcard_enum_match_arm)]

pub mod allocation;
pub mod machine;
pub mod optimiser;
