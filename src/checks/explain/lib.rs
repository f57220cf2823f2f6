//! Words the failures of the checks. This crate is not trusted: it is called only for a goal that has
//! already failed, and all that it returns is an error or a model that refutes.

mod guess;
mod model;
mod story;

pub use guess::guess_model;
pub use model::Model;
pub use story::Story;
