//! Names for the variables that a pass adds.
//!
//! Claim: no such name is a user's, since `#` is reserved in source. The validator of `checked` refuses one that is
//! declared twice.

use crate::ir::Name;

/// Gives `#stem1`, `#stem2` and so on. Each pass has stems of its own, and counts afresh in each
/// function, so that one function's dump does not change when another does.
pub struct Fresh {
    stem: &'static str,
    count: u32,
}

impl Fresh {
    pub fn new(stem: &'static str) -> Fresh {
        Fresh { stem, count: 0 }
    }

    pub fn restart(&mut self) {
        self.count = 0;
    }

    pub fn name(&mut self) -> Name {
        self.count += 1;
        Name::new(&format!("#{}{}", self.stem, self.count))
    }
}

/// Whether the source declares this variable. One that shadows another is numbered, and one in a `defer` is copied.
pub fn is_written(name: Name) -> bool {
    let is_copy = |suffix: &str| suffix.trim_start_matches("left").bytes().all(|byte| byte.is_ascii_digit());
    !name.written().is_empty() && name.as_str().split('#').skip(1).all(is_copy)
}
