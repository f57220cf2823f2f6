//! Where the declarations of a program hold secrets. Types lose their secrecy after inference, so this goes
//! from there straight to the check of constant time, past every pass.
//!
//! Claim: only the front end fills this in, so no later pass can hide a secret from the check.

use std::collections::BTreeMap;
use std::ops::Range;

use sysi_base::{Name, Span};

/// The bytes of a value that are secret, or that lead to secrets.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Holding {
    pub secret: Vec<Range<u32>>,
    /// Those that have the address of a buffer, and what each of its elements holds.
    pub buffers: Vec<(Range<u32>, Holding)>,
}

#[derive(Clone, Debug, Default)]
pub struct Signature {
    pub params: Vec<Holding>,
    pub result: Holding,
}

#[derive(Clone, Debug, Default)]
pub struct Secrets {
    /// Whether the source names a secret type, or scrubs.
    pub is_used: bool,
    /// These two are by symbol.
    pub routines: BTreeMap<Name, Signature>,
    pub data: BTreeMap<Name, Holding>,
    /// Each `declassify`, with the function that it lies in.
    pub declassified: Vec<(Name, Span)>,
}

/// The stack that a `scrub` clears for a callee outside the module: as much as the run-time's functions take.
pub fn scrubbed_for(callee: Name) -> u64 {
    let is_ours = |prefix| callee.as_str().starts_with(prefix);
    if is_ours("sysp_") || is_ours("sysi_") || super::MEMORY_FUNCTIONS.contains(&callee.as_str()) {
        64
    } else {
        0
    }
}
