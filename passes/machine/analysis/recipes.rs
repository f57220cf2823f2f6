//! The registers whose value can be made again rather than kept.

use sysi_ir::Target;
use sysi_ir::machine::selected::{Note, Place};
use sysi_ir::machine::{Code, Exit, Function, Recipe, Role, assigned, copies_explicit};

/// For each virtual register that is written once, with a constant or an address that takes at
/// most `budget` instructions: how.
pub fn recipes<I: Hinted, T: Exit>(
    function: &Function<I, T>,
    target: Target,
    budget: usize,
) -> Vec<Option<Recipe>> {
    let count = function.var_count();
    let (mut recipes, mut written) = (vec![None; count], vec![false; count]);
    for instr in function.code() {
        instr.each(Role::Def, |var| {
            let is_first = !std::mem::replace(&mut written[var.index()], true) && var.is_virtual();
            let recipe = instr.recipe().map(|(_, recipe)| recipe);
            recipes[var.index()] = recipe.filter(|recipe| is_first && recipe.cost(target) <= budget);
        });
    }
    // `validate` must be told where a value is, unless it knows that it is a constant.
    let hints = function.code().flat_map(Hinted::notes);
    for note in hints.filter(|note| !note.constant) {
        if let Place::InVirtual(place) = &note.place
            && let Some(recipe) = recipes.get_mut(place.var.index())
        {
            *recipe = None;
        }
    }
    recipes
}

pub trait Hinted: Code {
    fn notes(&self) -> &[Note];
}

impl Hinted for copies_explicit::Instr {
    fn notes(&self) -> &[Note] {
        if let Self::At(at) = self { &at.notes } else { &[] }
    }
}

impl Hinted for assigned::Instr {
    fn notes(&self) -> &[Note] {
        if let Self::At(at) = self { &at.notes } else { &[] }
    }
}
