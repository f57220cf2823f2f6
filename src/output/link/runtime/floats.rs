//! The routines that stand in for floating-point instructions. A program gets only those that it calls.

use sysi_base::{Calls, Extension, Name, Target, Xlen};

/// An upper bound on the size of them all.
pub const FLOAT_CODE_SIZE: u64 = 32 << 10;

/// The most stack that a call of one takes.
pub const FLOAT_STACK_USE: u64 = 96;

macro_rules! compiled {
    ($isa:literal) => {
        [
            include_str!(concat!("compiled/single.", $isa, ".s")),
            include_str!(concat!("compiled/double.", $isa, ".s")),
        ]
    };
}

/// It goes after the run-time's other text, whose macros it uses.
pub fn float_text(target: Target, wanted: &[Name]) -> String {
    let parts = match (target.xlen(), target.calls, target.has(Extension::M)) {
        (Xlen::X32, Calls::Embedded, false) => compiled!("rv32ec"),
        (Xlen::X32, Calls::Embedded, true) => compiled!("rv32emc"),
        (Xlen::X32, Calls::Standard, false) => compiled!("rv32ic"),
        (Xlen::X32, Calls::Standard, true) => compiled!("rv32imc"),
        (Xlen::X64, _, false) => compiled!("rv64ic"),
        (Xlen::X64, _, true) => compiled!("rv64imc"),
    };
    let functions = parts
        .into_iter()
        .filter(|_| !wanted.is_empty())
        .flat_map(|part| part.split("\nsysp_function ").skip(1));
    let is_wanted = |text: &&str| wanted.iter().any(|name| text.lines().next() == Some(name.as_str()));
    functions.filter(is_wanted).map(|text| format!("\nsysp_function {text}")).collect()
}
