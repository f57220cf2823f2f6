//! The passes: one file each, listed in order in each stage's `mod.rs`.

#[macro_use]
mod pass;
mod context;
pub mod options;

pub mod analysis;
pub mod c;
pub mod front;
pub mod lower;
pub mod machine;
pub mod optimise;

pub use context::{Context, Figure, Storage};
pub use options::Options;
pub use pass::{Pass, Stage, header};

/// Every pass between `parse` and `encode`, in order, for all targets and options.
pub fn all() -> Vec<Pass> {
    [front::passes(), lower::passes(), optimise::passes(), c::passes(), machine::passes()].concat()
}

/// The passes that these options call for.
pub fn for_options(options: &Options) -> Vec<Pass> {
    all().into_iter().filter(|pass| (pass.applies)(options)).collect()
}
