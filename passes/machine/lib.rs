//! From sysi to machine code. `validate` proves the bytes against the module.

pub mod analysis;
pub mod assembly;
pub mod encode;
mod moves;
mod sections;

use sysi_framework::options::Allocator;

sysi_framework::pipeline! { Machine;
    pass select: Sysi -> Selected;
    pass use_extensions: Selected -> Selected, if |options| use_extensions::has_rules(options.target);
    pass replace_missing: Selected -> Selected, if |options| !options.target.has(sysi_ir::Extension::M);
    pass lower_calls: Selected -> CallsExplicit;
    pass leave_ssa: CallsExplicit -> CopiesExplicit;
    pass remake_constants: CopiesExplicit -> CopiesExplicit;
    pass remove_dead_code: CopiesExplicit -> CopiesExplicit;
    pass coalesce_copies: CopiesExplicit -> CopiesExplicit, if |options| options.allocator == Allocator::Split;
    pass assign_registers: CopiesExplicit -> Assigned;
    pass rewrite_spills: Assigned -> Allocated;
    pass remove_dead_moves: Allocated -> Allocated;
    pass lay_out_frame: Allocated -> StackExplicit;
    pass scrub_returns: StackExplicit -> StackExplicit;
    pass shorten_jumps: StackExplicit -> StackExplicit;
    pass merge_tails: StackExplicit -> StackExplicit, if |options| options.level.is_for_size();
    run shorten_jumps;
    pass order_blocks: StackExplicit -> Linear;
    pass expand_pseudos: Linear -> PseudoExpanded;
    pass relax_branches: PseudoExpanded -> Relaxed;
}
