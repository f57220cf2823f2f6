//! A nanopass compiler for RISC-V that proves each program safe and each build correct.

#![forbid(unsafe_code)]

#[doc(hidden)]
pub mod abi;
mod c;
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
