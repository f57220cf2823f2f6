//! `sysi` -> `sysi`: the cuts at loop heads go. They tied the module to its source, and `refine`
//! has used them.

use crate::ir::graph::sysi::Module;
use crate::passes::Context;

pub fn run(_: &Context, mut module: Module) -> Module {
    module.functions.iter_mut().flat_map(|function| &mut function.blocks).for_each(|block| block.cut = None);
    module
}
