//! Words the failures of the checks. This crate is not trusted: it is called only for a goal that has
//! already failed, and all that it returns is an error or a model that refutes.

mod answer;
mod guess;
mod model;
mod story;

pub use answer::read_model;
pub use guess::guess_model;
pub use model::Model;
pub use story::Story;
