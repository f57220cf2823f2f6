//! The registers whose value can be made again rather than kept.

use crate::ir::Target;
use crate::ir::machine::{Code, Exit, Function, Recipe, Role};

/// For each virtual register that is written once, with a constant or an address that takes at
/// most `budget` instructions: how.
pub fn recipes<I: Code, T: Exit>(
    function: &Function<I, T>,
    target: Target,
    budget: usize,
) -> Vec<Option<Recipe>> {
    let count = function.var_count();
    let (mut recipes, mut written) = (vec![None; count], vec![false; count]);
    for instr in function.blocks.iter().flat_map(|block| &block.body) {
        instr.each(Role::Def, |var| {
            let is_first = !std::mem::replace(&mut written[var.index()], true) && var.is_virtual();
            let recipe = instr.recipe().map(|(_, recipe)| recipe);
            recipes[var.index()] = recipe.filter(|recipe| is_first && recipe.cost(target) <= budget);
        });
    }
    recipes
}
