//! What several of the machine passes need to know.

mod dead;
mod frequency;
mod held;
mod origins;
mod ranges;
mod recipes;

pub use dead::remove_dead;
pub use frequency::Frequency;
pub use held::{Effects, Held};
pub use origins::Origins;
pub use ranges::{Point, Ranges, Stretch};
pub use recipes::recipes;
