//! What a datum's fields say together.
//!
//! Claim: a datum that is not exported can be written only by this module, since no other can name it.

use super::forms::Data;

impl Data {
    /// Whether other objects can name it.
    pub fn is_exported(&self) -> bool {
        self.writable && !self.attributes.local
    }
}
