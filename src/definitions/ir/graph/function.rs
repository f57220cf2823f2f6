//! A function's blocks, and their instructions, which lie in its arena.
//!
//! Claim: a function's code is just what its blocks list. Nothing here reads the rest of the arena, so where an
//! instruction lies does not matter.

use super::{Cfg, Label, Value, any, blocks, forms, ssa_blocks, sysi};
use crate::ir::Span;
use crate::ir::pool::Run;

macro_rules! shared_by_dialects {
    ($($dialect:ident)*) => {$(
        /// What an arena holds where an instruction has been taken out. No block lists it.
        impl Default for $dialect::Instr {
            fn default() -> Self {
                forms::Let { span: Span::NONE, value: Value(0), op: forms::Const { value: 0 }.into() }.into()
            }
        }

        impl $dialect::Function {
            pub fn cfg(&self) -> Cfg {
                Cfg::new(self.blocks.iter().map(|block| block.end.edges().iter().map(|edge| edge.label).collect()).collect())
            }

            #[inline]
            pub fn block(&self, label: Label) -> &$dialect::PooledBlock {
                &self.blocks[label.index()]
            }

            #[inline]
            pub fn body(&self, label: Label) -> &[$dialect::Instr] {
                &self.instrs[self.block(label).body]
            }

            pub fn body_mut(&mut self, label: Label) -> &mut [$dialect::Instr] {
                &mut self.instrs[self.blocks[label.index()].body]
            }

            pub fn each_instr(&self) -> impl Iterator<Item = &$dialect::Instr> {
                self.blocks.iter().flat_map(|block| &self.instrs[block.body])
            }

            /// A block's parameters, and then its results.
            pub fn defined(&self, label: Label) -> impl Iterator<Item = Value> {
                self.block(label).params.iter().chain(self.body(label).iter().flat_map(|instr| instr.results())).copied()
            }

            pub fn each_value(&self) -> impl Iterator<Item = Value> {
                (0..self.blocks.len() as u32).flat_map(|at| self.defined(Label(at)))
            }

            /// One more than the number of its last value: the size of a table indexed by values.
            pub fn value_count(&self) -> usize {
                self.each_value().map(|value| value.index() + 1).max().unwrap_or(0)
            }

            pub fn retain(&mut self, label: Label, keep: impl FnMut(&mut $dialect::Instr) -> bool) {
                self.instrs.retain(&mut self.blocks[label.index()].body, keep);
            }

            pub fn change_body<T>(&mut self, label: Label, change: impl FnOnce(&mut Vec<$dialect::Instr>) -> T) -> T {
                self.instrs.edit(&mut self.blocks[label.index()].body, change)
            }

            /// Leaves the block with no instructions.
            pub fn take_body(&mut self, label: Label) -> Vec<$dialect::Instr> {
                self.instrs.take(std::mem::replace(&mut self.blocks[label.index()].body, Run::EMPTY))
            }

            pub fn set_body(&mut self, label: Label, body: impl IntoIterator<Item = $dialect::Instr>) {
                self.blocks[label.index()].body = self.instrs.add(body);
            }
        }
    )*};
}

shared_by_dialects!(any blocks ssa_blocks sysi);

impl sysi::Function {
    /// For each value, the block that has it as a parameter or a result.
    pub fn defining_blocks(&self) -> Vec<Label> {
        let mut blocks = vec![Label::ENTRY; self.value_count()];
        for block in &self.blocks {
            self.defined(block.label).for_each(|value| blocks[value.index()] = block.label);
        }
        blocks
    }

    /// A block with its own copy of its instructions.
    pub fn copy_block(&self, label: Label) -> sysi::Block {
        let sysi::PooledBlock { label, params, cut, body, end } = self.block(label).clone();
        sysi::Block { label, params, cut, body: self.instrs[body].to_vec(), end }
    }

    /// Puts it at the place that its label says, which may be the first that is free.
    pub fn put_block(&mut self, sysi::Block { label, params, cut, body, end }: sysi::Block) {
        let block = sysi::PooledBlock { label, params, cut, body: self.instrs.add(body), end };
        match self.blocks.get_mut(label.index()) {
            Some(place) => *place = block,
            None => self.blocks.push(block),
        }
    }

    /// Whether the two have the same slots and blocks, wherever their instructions lie.
    pub fn has_same_code(&self, other: &sysi::Function) -> bool {
        let is_same = |(a, b): (&sysi::PooledBlock, &sysi::PooledBlock)| {
            (a.label, &a.params, &a.cut, &a.end) == (b.label, &b.params, &b.cut, &b.end)
                && self.instrs[a.body] == other.instrs[b.body]
        };
        (self.blocks.len(), &self.slots) == (other.blocks.len(), &other.slots)
            && self.blocks.iter().zip(&other.blocks).all(is_same)
    }

    /// Shows `change` each value that an instruction or a terminator reads.
    pub fn each_operand_mut(&mut self, mut change: impl FnMut(&mut Value)) {
        for block in &mut self.blocks {
            self.instrs[block.body]
                .iter_mut()
                .for_each(|instr| instr.operands_mut().into_iter().for_each(&mut change));
            block.end.operands_mut().into_iter().for_each(&mut change);
        }
    }
}
