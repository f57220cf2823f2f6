//! A nanopass compiler for RISC-V that proves each program safe and each build correct.
//!
#![doc = include_str!("../../docs/library.md")]

mod api;
#[doc(hidden)]
pub mod cli;
mod explore;
mod format;
mod lsp;
mod reference;
mod svd;

// These are public only for the tests and the benchmarks.
#[doc(hidden)]
pub use {
    sysi_board as board, sysi_driver as driver, sysi_interp as interp, sysi_ir as ir, sysi_ir::abi,
    sysi_link as link, sysi_manager as manager, sysi_manager::passes, sysi_prove as prove,
    sysi_refine as refine, sysi_report as report, sysi_riscv as riscv, sysi_sim as sim,
    sysi_simulation as simulation, sysi_smt as smt, sysi_validate as validate,
};

pub use api::{BinOp, Builder, Compiler, Error, Message, Output, Value};

/// What a built-in optimisation is written with, for [`Compiler::module_pass`]. Unlike the rest of the
/// interface, it may change in any release.
pub mod unstable {
    pub use sysi_ir::graph::{Cfg, Label, Loops, Value, hints, sysi as nodes};
    pub use sysi_ir::{BinOp, Width};
    pub use sysi_manager::passes::Context;
    pub use sysi_manager::passes::optimise::edit::{Edit, each_function};
}
