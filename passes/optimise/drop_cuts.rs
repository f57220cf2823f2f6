//! `sysi` -> `sysi`: the cuts at loop heads go. They tied the module to its source, and `refine`
//! has used them.

use sysi_framework::Context;
use sysi_ir::graph::sysi::Module;

pub fn run(_: &Context, mut module: Module) -> Module {
    module.functions.iter_mut().flat_map(|function| &mut function.blocks).for_each(|block| block.cut = None);
    module
}
