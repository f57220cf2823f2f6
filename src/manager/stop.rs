//! How a step of a compilation ends it.

use crate::passes::Context;
use sysi_ir::Diagnostic;

/// Why a compilation did not go on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stop {
    /// The errors have been reported to the context.
    Failed,
    /// Only dumps were asked for, and they have been written.
    Done,
}

pub type Step<T> = Result<T, Stop>;

impl Stop {
    pub fn with(cx: &Context, error: Diagnostic) -> Stop {
        Stop::with_all(cx, [error])
    }

    pub fn with_all(cx: &Context, errors: impl IntoIterator<Item = Diagnostic>) -> Stop {
        errors.into_iter().for_each(|error| cx.report(error));
        Stop::Failed
    }
}
