//! Renumbers and removes blocks, keeping each label equal to its block's position.
//!
//! Claim: each edge leads to the block that it did, since blocks and edges are relabelled by one map.

use rustc_hash::FxHashMap;

use super::{Label, forms, sysi};
use crate::ir::pool::{Pool, Run};

impl<Instr>
    forms::Function<
        sysi::Source,
        sysi::Signature,
        sysi::Slot,
        forms::Block<sysi::Cut, Run<Instr>, sysi::Terminator>,
        Pool<Instr>,
    >
{
    /// Relabels the blocks by position. If a label is repeated or unknown, nothing changes, and
    /// the validator will say so in the writer's own labels.
    pub fn number_blocks(&mut self) {
        let positions: FxHashMap<Label, Label> =
            self.blocks.iter().zip(0..).map(|(block, at)| (block.label, Label(at))).collect();
        let is_unknown = |edge: &sysi::Edge| !positions.contains_key(&edge.label);
        if positions.len() < self.blocks.len()
            || self.blocks.iter().flat_map(|block| block.end.edges()).any(is_unknown)
        {
            return;
        }
        for block in &mut self.blocks {
            block.label = positions[&block.label];
            block.end.edges_mut().into_iter().for_each(|edge| edge.label = positions[&edge.label]);
        }
    }

    /// Keeps only these blocks, in this order. No edge of theirs may lead to another.
    pub fn keep_blocks(&mut self, order: &[Label]) {
        let mut blocks: Vec<_> = std::mem::take(&mut self.blocks).into_iter().map(Some).collect();
        self.blocks = order.iter().filter_map(|label| blocks[label.index()].take()).collect();
        self.number_blocks();
    }
}
