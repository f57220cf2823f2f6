//! The options with which each document is checked.

use std::path::Path;

use crate::driver::{Checks, Session, Step};
use crate::passes::Options;

/// Gives those of the project that a file lies in, if any. Errors go to the session.
pub type OfProject = dyn Fn(&Session, &Path) -> Step<Option<(Options, Checks)>> + Send + Sync;

pub struct Setup {
    /// These two are for a document outside any project.
    pub options: Options,
    pub checks: Checks,
    /// It is asked each time, so a change to `sysi.toml` needs no restart.
    pub of_project: Box<OfProject>,
}
