//! What a pass is, what it is given, and the helpers that several stages share.
//!
//! Claim: an error that a pass reports is never lost, so the front end cannot go on to a proof after one.

pub mod advice;
mod context;
mod fresh;
pub mod options;
pub mod pass;
pub mod ssa;

pub use context::{Asked, Context, Figure, Storage};
pub use fresh::{Fresh, is_written};
pub use options::Options;
pub use pass::{Pass, Side, Stage, header};
pub use sysi_ir as ir;

pub mod analysis {
    pub use crate::{Fresh, ssa};
}
