//! Shrink-wrapping: the blocks in which the frame exists.

use sysi_ir::machine::allocated::{Function, Instr, PooledBlock};
use sysi_ir::machine::{Area, Code, Label, Var};
use sysi_riscv::{Reg, RegSet};

/// With more copies of the prologue and the epilogue than this, the entry makes the frame.
const MOST_CROSSINGS: usize = 3;

fn needs_frame(function: &Function, block: &PooledBlock, preserved: RegSet) -> bool {
    let mut needs = false;
    let mut note =
        |var: Var, _| needs |= var.fixed().is_some_and(|reg| preserved.without(Reg::RA).contains(reg));
    function.instrs[block.body].iter().for_each(|instr| instr.registers(&mut note));
    block.end.registers(&mut note);
    needs
        || function.instrs[block.body].iter().any(|instr| match instr {
            Instr::Local(local) => local.area != Area::Incoming,
            other => matches!(other, Instr::Call(_) | Instr::Spill(_) | Instr::Reload(_)),
        })
}

/// Marks whatever `edges` lead to from the marked blocks, through blocks that `allows`.
fn spread(mut marked: Vec<bool>, edges: &[Vec<Label>], allows: impl Fn(usize) -> bool) -> Vec<bool> {
    let mut pending: Vec<usize> = (0..marked.len()).filter(|&block| marked[block]).collect();
    while let Some(block) = pending.pop() {
        let next = edges[block].iter().map(|label| label.index());
        pending.extend(next.filter(|&next| allows(next) && !std::mem::replace(&mut marked[next], true)));
    }
    marked
}

/// No path enters the framed blocks twice.
pub fn framed_blocks(function: &Function, preserved: RegSet, is_everywhere: bool) -> Vec<bool> {
    let (cfg, count) = (function.cfg(), function.blocks.len());
    let needing: Vec<bool> =
        function.blocks.iter().map(|block| needs_frame(function, block, preserved)).collect();
    // Once the address of a slot has been taken, any later block may use the slot.
    let takes_address = |instr: &Instr| matches!(instr, Instr::Local(_)) && instr.recipe().is_some();
    let exposing =
        function.blocks.iter().map(|block| function.instrs[block.body].iter().any(takes_address)).collect();
    let exposed = spread(exposing, &cfg.successors, |_| true);
    let after_need = spread(needing.clone(), &cfg.successors, |_| true);
    // `validate` takes no hint after an epilogue, so only straight code may follow one.
    let is_straight =
        |block: usize| cfg.successors[block].len() <= 1 && !cfg.is_loop_head(Label(block as u32));
    let keeping = (0..count)
        .map(|block| needing[block] || exposed[block] || (after_need[block] && !is_straight(block)));
    let before_need = spread(keeping.collect(), &cfg.predecessors, |_| true);
    // A tail that a frameless path also leads to stays frameless, and the other paths leave the frame first.
    let frameless =
        spread(after_need.iter().map(|after| !after).collect(), &cfg.successors, |block| !before_need[block]);
    let is_crossed_into = |&block: &usize| {
        cfg.predecessors[block].iter().any(|from| frameless[from.index()] != frameless[block])
    };
    let returns_early = (0..count).any(|block| frameless[block] && cfg.successors[block].is_empty());
    let is_worthwhile =
        !is_everywhere && (0..count).filter(is_crossed_into).count() <= MOST_CROSSINGS && returns_early;
    frameless.iter().map(|frameless| !(is_worthwhile && *frameless)).collect()
}
