//! From `checked` to the sysi IR. `refine` proves the result against the source.

mod platform;

sysi_framework::pipeline! { Lower;
    pass erase_specs: Checked -> Erased;
    pass split_modes: Erased -> Twinned;
    pass expand_logic: Twinned -> Branching;
    pass order_operands: Branching -> Sequenced;
    pass expand_atomic: Sequenced -> AtomicExpanded;
    pass expand_platform: AtomicExpanded -> PlatformExplicit;
    pass place_variables: PlatformExplicit -> Slotted;
    pass lay_out_structs: Slotted -> LaidOut;
    pass make_words_explicit: LaidOut -> WordsExplicit;
    pass pack_structs: WordsExplicit -> StructPacked;
    pass build_blocks: StructPacked -> Blocks;
    pass keep_addresses: Blocks -> Blocks, if sysi_framework::Options::keeps_variables;
    pass build_ssa: Blocks -> SsaBlocks;
    pass prune_blocks: SsaBlocks -> SsaBlocks;
    pass attach_cuts: SsaBlocks -> Sysi;
}
