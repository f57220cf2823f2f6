//! A nanopass compiler for RISC-V that proves each program safe and each build correct.
//!
#![doc = include_str!("../docs/library.md")]
#![forbid(unsafe_code)]
// The indented examples in the passes' headers are not Rust, so only the page above has doctests.
#![cfg(not(doctest))]

mod api;
mod c;
mod explore;
mod format;
mod lsp;

// These are public only for the command, the tests and the benchmarks.
#[doc(hidden)]
pub mod abi;
#[doc(hidden)]
pub mod cli;
#[doc(hidden)]
pub mod driver;
#[doc(hidden)]
pub mod interp;
#[doc(hidden)]
pub mod ir;
#[doc(hidden)]
pub mod link;
#[doc(hidden)]
pub mod manager;
#[doc(hidden)]
#[path = "../passes/mod.rs"]
pub mod passes;
#[doc(hidden)]
pub mod prove;
#[doc(hidden)]
pub mod refine;
#[doc(hidden)]
pub mod report;
#[doc(hidden)]
pub mod riscv;
#[doc(hidden)]
pub mod sim;
#[doc(hidden)]
pub mod smt;
#[doc(hidden)]
pub mod symbolic;
#[doc(hidden)]
pub mod validate;

pub use api::{Builder, Compiler, Error, Message, Output, Value};
#[doc(inline)]
pub use ir::BinOp;
