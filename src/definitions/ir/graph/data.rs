//! What a datum's fields say together.

use super::forms::Data;

impl Data {
    /// Whether other objects can name it.
    pub fn is_exported(&self) -> bool {
        self.writable && !self.attributes.local
    }
}
