//! The limits on input. `docs/limits.md` lists them; past one, the answer is `error[limit]`.
//!
//! Claim: a limit only refuses. Nothing is cut short to meet one but the list of errors.

use super::{Code, Diagnostic, Span};

/// The bytes of one file, and of all files of a program.
pub const FILE_BYTES: usize = 32 << 20;
pub const PROGRAM_BYTES: usize = 128 << 20;
/// Brackets open at once in source. Each field of `a.b.c` counts as one.
pub const NESTING: usize = 1_000;
/// Nesting once `cond` arms and operator chains are written as pairs, which is how passes see them.
pub const UNFOLDED_NESTING: usize = 20_000;
/// Brackets open at once in a dump, which spells out what source leaves implicit.
pub const DUMP_NESTING: usize = 4 * UNFOLDED_NESTING;
/// The characters of a number, and of a name.
pub const NUMBER_LENGTH: usize = 200;
pub const NAME_LENGTH: usize = 1_000;
pub const STRING_BYTES: usize = 1 << 20;
/// A type must be smaller than this.
pub const TYPE_BYTES: u64 = 1 << 31;
/// Structs, arrays and buffers inside one another.
pub const TYPE_DEPTH: usize = 100;
/// The scalar fields of a type, where an array counts as one element.
pub const TYPE_FIELDS: u64 = 10_000;
/// Constants that are defined in terms of one another.
pub const CONSTANT_DEPTH: usize = 10_000;
/// The calls and turns of loops in computing one constant, and the scalars of its value.
pub const CONSTANT_STEPS: u64 = 10_000_000;
pub const COMPUTED_SCALARS: u64 = 1 << 20;
/// Instances of generics: in a program, and in a chain in which each asks for the next.
pub const INSTANCES: usize = 10_000;
pub const INSTANCE_DEPTH: usize = 100;
/// The bytes of all constants and globals, but for globals that start as zero.
pub const DATA_BYTES: u64 = 64 << 20;
/// The largest number in the name of a value or block.
pub const NUMBERED_NAMES: u32 = 1 << 24;
/// The variables of quantifiers and sums, one inside another.
pub const QUANTIFIED: usize = 64;
/// The bodies of `spec` and transparent functions that the proof of one declaration opens.
pub const EXPANSIONS: usize = 1_000_000;
/// The bits of a number that a proof computes.
pub const PROOF_NUMBER_BITS: usize = 1 << 16;
/// The memory of one solver process, past which its goal is undecided.
pub const SOLVER_BYTES: u64 = 1 << 30;
pub const ERRORS_SHOWN: usize = 100;
/// The stack of each thread that walks a program, which the limits on nesting fit in.
pub const STACK_BYTES: usize = 512 << 20;

pub fn exceeded(span: Span, what: &str, limit: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error(Code::Limit, span, format!("{what}; the limit is {limit}"))
}
