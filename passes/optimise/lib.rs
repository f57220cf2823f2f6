//! From sysi to better sysi. `validate` proves each step, with the hints that the pass leaves.

mod aliases;
mod bits;
mod cells;
mod counter;
mod decided;
mod duplicate;
pub mod edit;
mod memory;
pub mod ranges;

use sysi_framework::options::{Aim, Emit};

fn is_on(options: &Options) -> bool {
    options.level.aim().is_some()
}

fn inlines(options: &Options) -> bool {
    is_on(options) || options.must_inline
}

/// For a pass that spends code to save time.
fn is_for_speed(options: &Options) -> bool {
    options.level.aim() == Some(Aim::Speed)
}

/// For a pass that suits RISC-V's instructions. A C compiler does better without it.
fn is_native(options: &Options) -> bool {
    is_on(options) && options.emit != Emit::C
}

fn is_native_for_speed(options: &Options) -> bool {
    is_native(options) && is_for_speed(options)
}

/// The back end needs a word to be in halves.
fn splits(options: &Options) -> bool {
    options.target.splits_words() && options.emit != Emit::C
}

fn splits_and_optimises(options: &Options) -> bool {
    splits(options) && is_on(options)
}

use sysi_framework::Options;

sysi_framework::pipeline! { Optimise;
    part fold: Sysi -> Sysi, if is_on;
    part number_values: Sysi -> Sysi, if is_on;
    part split_loads: Sysi -> Sysi, if is_on;
    part forward_loads: Sysi -> Sysi, if is_on;
    part prune_params: Sysi -> Sysi, if is_on;
    part drop_dead: Sysi -> Sysi, if is_on;
    part simplify_blocks: Sysi -> Sysi, if is_on;
    group clean_up = [fold, number_values, split_loads, forward_loads, fold, prune_params, drop_dead, simplify_blocks];
    group tidy = [fold, drop_dead, simplify_blocks];
    // Each function on its own, so that its size is known.
    pass drop_cuts: Sysi -> Sysi, if |options| inlines(options) || splits(options);
    pass drop_unused: Sysi -> Sysi, if is_on;
    pass widen_moves: Sysi -> Sysi, if is_native;
    pass spread_facts: Sysi -> Sysi, if Options::spreads_facts;
    run clean_up;
    pass narrow_facts: Sysi -> Sysi, if is_native;
    pass order_differences: Sysi -> Sysi, if is_native;
    // Across calls.
    pass loop_tail_calls: Sysi -> Sysi, if is_on;
    pass merge_functions: Sysi -> Sysi, if is_on;
    run drop_unused;
    pass inline: Sysi -> Sysi, if inlines;
    run drop_unused;
    run spread_facts;
    run clean_up;
    pass fix_arguments: Sysi -> Sysi, if is_native;
    pass unpack_fields: Sysi -> Sysi, if is_on;
    run tidy;
    pass hoist_common: Sysi -> Sysi, if is_on;
    pass thread_branches: Sysi -> Sysi, if is_on;
    run tidy;
    pass merge_tests: Sysi -> Sysi, if is_native;
    pass rotate: Sysi -> Sysi, if is_on;
    run prune_params;
    run tidy;
    pass compute_flags: Sysi -> Sysi, if is_native;
    pass skip_identities: Sysi -> Sysi, if is_native;
    // Short loops.
    pass unroll: Sysi -> Sysi, if is_native_for_speed;
    run tidy;
    run unroll;
    run fold;
    // Memory.
    pass read_constants: Sysi -> Sysi, if is_on;
    pass split_joins: Sysi -> Sysi, if is_native_for_speed;
    pass fold_addresses: Sysi -> Sysi, if is_native;
    run fold;
    run number_values;
    pass join_copies: Sysi -> Sysi, if is_native;
    pass split_copies: Sysi -> Sysi, if is_on;
    pass expand_copies: Sysi -> Sysi, if is_on;
    pass add_preheaders: Sysi -> Sysi, if is_on;
    pass sink_stores: Sysi -> Sysi, if is_native_for_speed;
    run forward_loads;
    run fold;
    run prune_params;
    pass drop_unread_stores: Sysi -> Sysi, if is_native;
    pass settle_branches: Sysi -> Sysi, if is_on;
    run thread_branches;
    // Arithmetic.
    pass expand_division: Sysi -> Sysi, if is_native;
    pass apply_ranges: Sysi -> Sysi, if is_on;
    run fold;
    run number_values;
    run drop_dead;
    pass merge_params: Sysi -> Sysi, if is_on;
    run merge_tests;
    pass drop_masks: Sysi -> Sysi, if is_native;
    pass sign_extend_words: Sysi -> Sysi, if is_native;
    run fold;
    run number_values;
    pass drop_stores: Sysi -> Sysi, if is_on;
    pass merge_stores: Sysi -> Sysi, if is_on;
    run drop_dead;
    run simplify_blocks;
    // Loops, and then the order that the back end wants.
    pass split_offsets: Sysi -> Sysi, if is_native;
    run add_preheaders;
    pass hoist: Sysi -> Sysi, if is_on;
    run number_values;
    pass reduce_strength: Sysi -> Sysi, if is_native;
    run fold;
    run number_values;
    pass carry_addresses: Sysi -> Sysi, if is_native_for_speed;
    run fold;
    pass build_switches: Sysi -> Sysi, if is_on;
    run drop_dead;
    pass widen_loops: Sysi -> Sysi, if is_native_for_speed;
    pass unroll_partly: Sysi -> Sysi, if is_native_for_speed;
    run tidy;
    pass split_exits: Sysi -> Sysi, if is_native_for_speed;
    pass sink: Sysi -> Sysi, if is_on;
    pass duplicate_tails: Sysi -> Sysi, if is_native_for_speed;
    run simplify_blocks;
    run add_preheaders;
    pass chain_sums: Sysi -> Sysi, if is_native;
    pass delay_updates: Sysi -> Sysi, if is_on;
    pass share_bases: Sysi -> Sysi, if is_native;
    run drop_dead;
    run merge_functions;
    run drop_unused;
    pass isolate_choices: Sysi -> Sysi, if splits_and_optimises;
    pass branch_choices: Sysi -> Sysi, if splits_and_optimises;
    pass place_constants: Sysi -> Sysi, if is_native;
    required split_words: Sysi -> Sysi, if splits;
    pass split_tests: Sysi -> Sysi, if |options| splits(options) && is_for_speed(options);
    required assign_types: Sysi -> Sysi, if |options| is_native(options) || splits(options);
}
