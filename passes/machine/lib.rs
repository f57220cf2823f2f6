//! From sysi to machine code. `validate` proves the bytes against the module.

pub mod analysis;
pub mod assembly;
pub mod encode;
mod moves;
mod sections;

use sysi_framework::options::Allocator;

/// Whether local functions may have their own conventions. The check of constant time knows only the usual one.
fn is_free_of_convention(cx: &sysi_framework::Context) -> bool {
    cx.options.level.aim().is_some() && !cx.secrets.borrow().is_used
}

fn is_for_size(options: &sysi_framework::Options) -> bool {
    options.level.is_for_size()
}

sysi_framework::pipeline! { Machine;
    pass select: Sysi -> Selected;
    pass use_extensions: Selected -> Selected, if |options| use_extensions::has_rules(options.target);
    pass replace_missing: Selected -> Selected, if |options| !options.target.has(sysi_ir::Extension::M);
    pass lower_calls: Selected -> CallsExplicit;
    pass leave_ssa: CallsExplicit -> CopiesExplicit;
    pass remake_constants: CopiesExplicit -> CopiesExplicit;
    pass remove_dead_code: CopiesExplicit -> CopiesExplicit;
    pass drop_arguments: CopiesExplicit -> CopiesExplicit;
    pass coalesce_copies: CopiesExplicit -> CopiesExplicit, if |options| options.allocator == Allocator::Split;
    pass assign_registers: CopiesExplicit -> Assigned;
    pass rewrite_spills: Assigned -> Allocated;
    pass remove_dead_moves: Allocated -> Allocated;
    pass lay_out_frame: Allocated -> StackExplicit;
    pass scrub_returns: StackExplicit -> StackExplicit;
    pass shorten_jumps: StackExplicit -> StackExplicit;
    pass merge_tails: StackExplicit -> StackExplicit, if is_for_size;
    pass hoist_moves: StackExplicit -> StackExplicit, if is_for_size;
    pass index_from_sp: StackExplicit -> StackExplicit, if |options| options.level.aim().is_some();
    pass recolour: StackExplicit -> StackExplicit, if |options| is_for_size(options) && options.target.has(sysi_ir::Extension::C);
    run shorten_jumps;
    pass order_blocks: StackExplicit -> Linear;
    pass expand_pseudos: Linear -> PseudoExpanded;
    pass relax_branches: PseudoExpanded -> Relaxed;
}
