//! The dialects, which are generated from `ir-specs`, and their validators.
//!
//! Claim: what a validator accepts is well formed: each name is defined before every use, with the type that the use
//! needs. The checks give a meaning only to such programs. A validator visits every form, since its matches name them all.

#![deny(clippy::wildcard_enum_match_arm)]

pub mod dialect;
pub mod graph;
pub mod machine;
pub mod relation;
pub mod syntax;
pub mod tree;

pub use dialect::{Dialect, Superset, Unit};
pub use sysi_base::*;
use sysi_riscv as riscv;

use crate as ir;

pub mod abi {
    pub use sysi_abi::*;

    pub use crate::graph::{Interface, Interfaces};
}
