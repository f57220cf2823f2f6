//! Every pass: one file each, listed in order in each stage's `lib.rs`.

pub use sysi_framework::*;
pub use {
    sysi_front as front, sysi_lower as lower, sysi_machine as machine, sysi_optimise as optimise,
    sysi_prepare_c as c,
};

/// Every pass between `parse` and `encode`, in order, for all targets and options.
pub fn all() -> Vec<Pass> {
    [front::passes(), lower::passes(), optimise::passes(), c::passes(), machine::passes()].concat()
}

/// The passes that these options call for.
pub fn for_options(options: &Options) -> Vec<Pass> {
    let mut passes: Vec<_> = all().into_iter().filter(|pass| (pass.applies)(options)).collect();
    pass::number_runs(&mut passes);
    passes
}
