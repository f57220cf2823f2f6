//! Which registers hold something that matters, once the frame is laid out. What the caller needs back is among that.

use sysi_ir::Target;
use sysi_ir::machine::stack_explicit::{Function, Instr, Terminator};
use sysi_ir::machine::{Code, Exit, Label, Role};
use sysi_riscv::RegSet;

#[derive(Clone, Copy, Default)]
pub struct Effects {
    pub reads: RegSet,
    pub writes: RegSet,
    pub clobbers: RegSet,
}

impl Effects {
    fn of(code: &impl Code, also_read: RegSet) -> Effects {
        let mut effects = Effects { reads: also_read, ..Effects::default() };
        code.registers(&mut |var, role| {
            let set = match role {
                Role::Use => &mut effects.reads,
                Role::Def => &mut effects.writes,
                Role::Clobber => &mut effects.clobbers,
            };
            *set = var.fixed().map_or(*set, |reg| set.with(reg));
        });
        effects
    }

    fn before(self, after: RegSet) -> RegSet {
        (after - self.writes - self.clobbers) | self.reads
    }
}

pub struct Held {
    preserved: RegSet,
    pub on_entry: Vec<RegSet>,
}

impl Held {
    pub fn new(function: &Function, target: Target) -> Held {
        let preserved = function.linkage().preserved(target);
        let mut held = Held { preserved, on_entry: vec![RegSet::EMPTY; function.blocks.len()] };
        let (order, mut has_grown) = (function.cfg().order, true);
        while std::mem::take(&mut has_grown) {
            for &block in order.iter().rev() {
                let first = held.within(function, block)[0];
                has_grown |= std::mem::replace(&mut held.on_entry[block.index()], first) != first;
            }
        }
        held
    }

    /// A hint outside the frame says that the caller's registers are in place.
    pub fn instr(&self, instr: &Instr) -> Effects {
        Effects::of(
            instr,
            if matches!(instr, Instr::At(at) if !at.framed) { self.preserved } else { RegSet::EMPTY },
        )
    }

    pub fn end(&self, end: &Terminator) -> Effects {
        Effects::of(
            end,
            if matches!(end, Terminator::Ret(_) | Terminator::Tail(_)) {
                self.preserved
            } else {
                RegSet::EMPTY
            },
        )
    }

    /// Before each instruction of the block, and then before its terminator.
    pub fn within(&self, function: &Function, block: Label) -> Vec<RegSet> {
        let end = &function.blocks[block.index()].end;
        let after = end.targets().iter().fold(RegSet::EMPTY, |all, to| all | self.on_entry[to.index()]);
        let mut held = vec![self.end(end).before(after); function.body(block).len() + 1];
        for (at, instr) in function.body(block).iter().enumerate().rev() {
            held[at] = self.instr(instr).before(held[at + 1]);
        }
        held
    }
}
