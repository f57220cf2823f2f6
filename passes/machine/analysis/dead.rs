//! Removes instructions whose results nothing needs.

use sysi_ir::machine::liveness::{Liveness, VarSet};
use sysi_ir::machine::{Code, Exit, Function, Role};

/// `update` sees each instruction that stays, with what is live before it.
pub fn remove_dead<I: Code + Default, T: Exit>(
    function: &mut Function<I, T>,
    mut update: impl FnMut(&mut I, &VarSet),
) {
    let (cfg, mut live) = (function.cfg(), VarSet::new(function.var_count()));
    loop {
        let (mut liveness, mut is_exact) = (Liveness::new(function, &cfg), true);
        for &label in cfg.order.iter().rev() {
            let block = &mut function.blocks[label.index()];
            liveness.live_out(&cfg, label, &mut live);
            live.step_back(&block.end);
            function.instrs[block.body].reverse();
            function.instrs.retain(&mut block.body, |instr| {
                let mut is_needed = !instr.is_pure();
                instr.each(Role::Def, |var| is_needed |= live.contains(var));
                is_needed &= instr.copy().is_none_or(|(to, from)| to != from);
                if is_needed {
                    live.step_back(instr);
                    update(instr, &live);
                }
                is_needed
            });
            function.instrs[block.body].reverse();
            // Blocks that come earlier see the change at once; only a loop's latch has missed it.
            if live.members().len() != liveness.live_in[label.index()].len() {
                liveness.live_in[label.index()].retain(|&var| live.contains(var));
                is_exact &= !cfg.is_loop_head(label);
            }
        }
        if is_exact {
            return;
        }
    }
}
