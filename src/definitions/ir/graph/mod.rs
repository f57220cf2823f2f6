//! The graph family: functions of basic blocks, from `blocks` to `sysi`.

mod bounds;
mod cfg;
mod handles;
pub mod hints;
mod interface;
mod loops;
mod operands;
mod reorder;
mod slots;
pub mod typing;
mod validate;

pub use cfg::Cfg;
pub use handles::{Label, Value};
pub use interface::{Interface, Interfaces};
pub use loops::{Loop, Loops};
pub use operands::Operands;
pub use slots::Clashes;
pub use validate::validate;

use super::{BinOp, Bytes, Mode, Name, Privilege, Region, Target, Type, Width};

include!(concat!(env!("OUT_DIR"), "/graph.rs"));

/// The version of the module format. Every later release reads every earlier version.
pub const FORMAT_VERSION: u32 = 2;

impl sysi::Function {
    /// For each value, the block that has it as a parameter or a result.
    pub fn defining_blocks(&self) -> Vec<Label> {
        let mut blocks = vec![Label::ENTRY; self.value_count()];
        for block in &self.blocks {
            block.defined().for_each(|value| blocks[value.index()] = block.label);
        }
        blocks
    }
}

impl sysi::Block {
    pub fn defined(&self) -> impl Iterator<Item = Value> {
        self.params.iter().chain(self.body.iter().flat_map(sysi::Instr::results)).copied()
    }
}
