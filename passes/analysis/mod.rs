//! Analyses that several passes share.

pub mod constant;
mod fresh;
pub mod path;
pub mod ssa;

pub use fresh::Fresh;
