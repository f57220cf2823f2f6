//! `stack-explicit` -> `stack-explicit`: an element of an array in the frame is reached from `sp` itself, and the array's
//! offset goes into the access.
//!
//!     (addi a4 sp 36) (add a5 a5 a4) (lbu a3 a5 5)  =>  (add a5 a5 sp) (lbu a3 a5 41)

use std::ops::Range;

use super::analysis::Held;
use super::select::fits;
use sysi_framework::Context;
use sysi_ir::Target;
use sysi_ir::machine::stack_explicit::*;
use sysi_riscv::{Action, Inst, Op, Reg, RegSet};

/// How many instructions after the address are searched for its uses.
const FURTHEST: usize = 24;

pub fn run(cx: &Context, mut module: Module) -> Module {
    // The check of constant time tells variables apart by the address that an access starts from.
    if cx.secrets.borrow().is_used {
        return module;
    }
    for function in
        module.functions.iter_mut().filter(|it| it.code().any(|instr| frame_address(instr).is_some()))
    {
        let held = Held::new(function, module.target);
        for block in function.cfg().order {
            let live = held.within(function, block);
            function.edit(block, |body| {
                // A register whose last use went with a needless branch may now be left unset, so no hint may name it.
                for (instr, live) in body.iter_mut().zip(&live) {
                    let Instr::At(at) = instr else { continue };
                    at.notes.retain(|it| !matches!(&it.place, Place::InRegister(it) if it.reg != Reg::ZERO && !live.contains(it.reg)));
                }
                let mut search = Search { body, held: &held, live: &live, target: module.target };
                let mut spare = (0..search.body.len())
                    .map(|at| search.fold(at, cx.options.level.is_for_size()).is_some())
                    .collect::<Vec<_>>()
                    .into_iter();
                body.retain(|_| spare.next() == Some(false));
            });
        }
    }
    module
}

fn basic(instr: &Instr) -> Option<Inst> {
    if let Instr::Basic(node) = instr { Some(node.physical()) } else { None }
}

fn frame_address(instr: &Instr) -> Option<Inst> {
    basic(instr).filter(|it| it.op == Op::Addi && it.rs1 == Reg::SP && it.rd != Reg::SP)
}

struct Search<'s> {
    body: &'s mut [Instr],
    held: &'s Held,
    live: &'s [RegSet],
    target: Target,
}

impl Search<'_> {
    /// The instructions that read the result of this one, if they are all near, and before the next change of `sp`.
    fn readers(&self, writer: usize, reg: Reg) -> Option<Vec<(usize, Inst)>> {
        let (mut readers, near): (_, Range<usize>) =
            (Vec::new(), writer + 1..self.body.len().min(writer + FURTHEST));
        for at in near {
            let effects = self.held.instr(&self.body[at]);
            if effects.writes.contains(Reg::SP) || matches!(self.body[at], Instr::At(_)) {
                return None;
            } else if effects.reads.contains(reg) {
                readers.push((at, basic(&self.body[at])?));
            }
            if effects.writes.contains(reg) || !self.live[at + 1].contains(reg) {
                return Some(readers);
            }
        }
        None
    }

    /// `Some` if the instruction is now spare.
    fn fold(&mut self, at: usize, is_for_size: bool) -> Option<()> {
        let base = frame_address(&self.body[at])?;
        let (mut changes, mut saved) = (Vec::new(), base.size(self.target) as i64);
        for (position, sum) in self.readers(at, base.rd)? {
            let index = if sum.rs1 == base.rd { sum.rs2 } else { sum.rs1 };
            (sum.op == Op::Add && ![base.rd, Reg::SP].contains(&index)).then_some(())?;
            changes.push((position, Inst::registers(Op::Add, sum.rd, index, Reg::SP)));
            // `recolour` can make the sum short if it may overwrite the index.
            saved -= if sum.rd != index && self.live[position + 1].contains(index) { 2 } else { 0 };
            for (position, access) in self.readers(position, sum.rd)? {
                let moved = Inst { imm: access.imm + base.imm, ..access };
                let is_access = matches!(
                    access.op.action(),
                    Action::Load(_) | Action::LoadUnsigned(_) | Action::Store(_)
                );
                (is_access && access.rs2 != sum.rd && fits(moved.imm)).then_some(())?;
                saved -= moved.size(self.target) as i64 - access.size(self.target) as i64;
                changes.push((position, moved));
            }
        }
        (!changes.is_empty() && (saved >= 0 || !is_for_size)).then_some(())?;
        for (position, inst) in changes {
            self.body[position] = Basic::real(self.body[position].span(), inst).into();
        }
        Some(())
    }
}
