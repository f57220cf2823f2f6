//! The checks after `refine`: of each step of the optimiser, and of the machine code.

pub mod machine;
pub mod optimiser;
