//! From sysi to better sysi. `validate` proves each step, with the hints that the pass leaves.

mod aliases;
mod bits;
mod counter;
mod duplicate;
pub mod edit;
mod memory;
mod ranges;

use sysi_framework::options::{Emit, Level};

fn is_on(options: &Options) -> bool {
    match options.level {
        Level::None => false,
        Level::Full | Level::Size => true,
    }
}

/// For a pass that spends code to save time.
fn is_for_speed(options: &Options) -> bool {
    match options.level {
        Level::Full => true,
        Level::None | Level::Size => false,
    }
}

/// For a pass that suits RISC-V's instructions. A C compiler does better without it.
fn is_native(options: &Options) -> bool {
    is_on(options) && options.emit != Emit::C
}

sysi_framework::pipeline! { Optimise;
    // Each function on its own, so that its size is known.
    pass drop_cuts: Sysi -> Sysi, if is_on;
    pass drop_unused: Sysi -> Sysi, if is_on;
    pass fold: Sysi -> Sysi, if is_on;
    pass number_values: Sysi -> Sysi, if is_on;
    pass forward_loads: Sysi -> Sysi, if is_on;
    again fold: Sysi -> Sysi, if is_on;
    pass prune_params: Sysi -> Sysi, if is_on;
    pass drop_dead: Sysi -> Sysi, if is_on;
    pass simplify_blocks: Sysi -> Sysi, if is_on;
    // Across calls.
    pass loop_tail_calls: Sysi -> Sysi, if is_on;
    pass inline: Sysi -> Sysi, if is_on;
    again drop_unused: Sysi -> Sysi, if is_on;
    again fold: Sysi -> Sysi, if is_on;
    again number_values: Sysi -> Sysi, if is_on;
    again forward_loads: Sysi -> Sysi, if is_on;
    again fold: Sysi -> Sysi, if is_on;
    again prune_params: Sysi -> Sysi, if is_on;
    again drop_dead: Sysi -> Sysi, if is_on;
    again simplify_blocks: Sysi -> Sysi, if is_on;
    pass thread_branches: Sysi -> Sysi, if is_on;
    pass rotate: Sysi -> Sysi, if is_for_speed;
    again prune_params: Sysi -> Sysi, if is_on;
    again fold: Sysi -> Sysi, if is_on;
    again drop_dead: Sysi -> Sysi, if is_on;
    again simplify_blocks: Sysi -> Sysi, if is_on;
    // Short loops.
    pass unroll: Sysi -> Sysi, if |options| is_native(options) && is_for_speed(options);
    again fold: Sysi -> Sysi, if is_on;
    again drop_dead: Sysi -> Sysi, if is_on;
    again simplify_blocks: Sysi -> Sysi, if is_on;
    again unroll: Sysi -> Sysi, if |options| is_native(options) && is_for_speed(options);
    again fold: Sysi -> Sysi, if is_on;
    // Memory.
    pass fold_addresses: Sysi -> Sysi, if is_native;
    again fold: Sysi -> Sysi, if is_on;
    again number_values: Sysi -> Sysi, if is_on;
    pass expand_copies: Sysi -> Sysi, if is_on;
    pass add_preheaders: Sysi -> Sysi, if is_on;
    again forward_loads: Sysi -> Sysi, if is_on;
    again fold: Sysi -> Sysi, if is_on;
    again prune_params: Sysi -> Sysi, if is_on;
    // Arithmetic.
    pass apply_ranges: Sysi -> Sysi, if is_on;
    again fold: Sysi -> Sysi, if is_on;
    again drop_dead: Sysi -> Sysi, if is_on;
    pass sign_extend_words: Sysi -> Sysi, if is_native;
    pass expand_division: Sysi -> Sysi, if is_native;
    again fold: Sysi -> Sysi, if is_on;
    again number_values: Sysi -> Sysi, if is_on;
    pass drop_stores: Sysi -> Sysi, if is_on;
    pass merge_stores: Sysi -> Sysi, if is_on;
    again drop_dead: Sysi -> Sysi, if is_on;
    again simplify_blocks: Sysi -> Sysi, if is_on;
    // Loops, and then the order that the back end wants.
    again add_preheaders: Sysi -> Sysi, if is_on;
    pass hoist: Sysi -> Sysi, if is_on;
    again number_values: Sysi -> Sysi, if is_on;
    pass reduce_strength: Sysi -> Sysi, if |options| is_native(options) && is_for_speed(options);
    again fold: Sysi -> Sysi, if is_on;
    pass build_switches: Sysi -> Sysi, if is_on;
    again drop_dead: Sysi -> Sysi, if is_on;
    pass sink: Sysi -> Sysi, if is_on;
    pass duplicate_tails: Sysi -> Sysi, if |options| is_native(options) && is_for_speed(options);
    again simplify_blocks: Sysi -> Sysi, if is_on;
    again add_preheaders: Sysi -> Sysi, if is_on;
    pass delay_updates: Sysi -> Sysi, if is_on;
    again drop_dead: Sysi -> Sysi, if is_on;
    pass state_ranges: Sysi -> Sysi, if |options| is_on(options) && options.target.splits_words();
    pass place_constants: Sysi -> Sysi, if is_native;
}

#[allow(unused_imports)]
use sysi_framework::{Context, Options, options};
#[allow(unused_imports)]
use {sysi_ir as ir, sysi_ir::abi};
#[allow(unused_imports)]
mod passes {
    pub use crate as optimise;
    pub use sysi_framework::*;
}
