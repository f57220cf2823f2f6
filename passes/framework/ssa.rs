//! Building SSA form for variables that are set more than once: where block parameters are needed,
//! and which value is current along a walk of the dominator tree.

use crate::ir::graph::{Cfg, Label, Value};

/// For each block, the variables that need a parameter there. `definitions` has the number of a
/// variable and a block that sets it. A parameter goes only where `is_wanted` allows, and never
/// above the block that dominates all the definitions, where the variable is not yet in scope.
pub fn place_params(
    cfg: &Cfg,
    mut definitions: Vec<(usize, Label)>,
    mut is_wanted: impl FnMut(usize, Label) -> bool,
) -> Vec<Vec<usize>> {
    let mut params = vec![Vec::new(); cfg.successors.len()];
    definitions.sort_unstable();
    definitions.dedup();
    let (frontiers, mut reached) = (frontiers(cfg), vec![usize::MAX; params.len()]);
    for blocks in definitions.chunk_by(|a, b| a.0 == b.0).filter(|blocks| blocks.len() > 1) {
        let (variable, mut pending) =
            (blocks[0].0, blocks.iter().map(|&(_, block)| block).collect::<Vec<_>>());
        let scope = pending
            .iter()
            .copied()
            .reduce(|a, b| if cfg.dominates(a, b) { a } else { cfg.common_dominator(a, b) })
            .expect("not empty");
        while let Some(block) = pending.pop() {
            for &join in
                frontiers[block.index()].iter().filter(|&&join| join != scope && cfg.dominates(scope, join))
            {
                if std::mem::replace(&mut reached[join.index()], variable) != variable {
                    params[join.index()].extend(is_wanted(variable, join).then_some(variable));
                    pending.push(join);
                }
            }
        }
    }
    params
}

/// For each block, the joins at which its dominance ends.
fn frontiers(cfg: &Cfg) -> Vec<Vec<Label>> {
    let mut frontiers = vec![Vec::new(); cfg.successors.len()];
    for &join in cfg.order.iter().filter(|join| cfg.predecessors[join.index()].len() > 1) {
        for &predecessor in &cfg.predecessors[join.index()] {
            let mut block = predecessor;
            while block != cfg.dominator(join) && frontiers[block.index()].last() != Some(&join) {
                frontiers[block.index()].push(join);
                block = cfg.dominator(block);
            }
        }
    }
    frontiers
}

/// A table whose entries are undone when a walk in `Cfg::dominator_order` leaves the blocks that made them.
pub struct Renamer<T = Value> {
    current: Vec<Option<T>>,
    undo: Vec<(usize, Option<T>)>,
    /// The blocks that dominate the present one, and how long `undo` was on entering each.
    open: Vec<(Label, usize)>,
}

impl<T: Copy> Renamer<T> {
    pub fn new(variables: usize) -> Renamer<T> {
        Renamer { current: vec![None; variables], undo: Vec::new(), open: Vec::new() }
    }

    pub fn enter(&mut self, cfg: &Cfg, block: Label) {
        while let Some((_, mark)) = self.open.pop_if(|(above, _)| !cfg.dominates(*above, block)) {
            self.undo.drain(mark..).rev().for_each(|(variable, earlier)| self.current[variable] = earlier);
        }
        self.open.push((block, self.undo.len()));
    }

    pub fn get(&self, variable: usize) -> Option<T> {
        self.current.get(variable).copied().flatten()
    }

    pub fn set(&mut self, variable: usize, value: T) {
        if variable >= self.current.len() {
            self.current.resize(variable + 1, None);
        }
        self.undo.push((variable, self.current[variable].replace(value)));
    }
}
