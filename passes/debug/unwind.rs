//! Where the caller's frame and registers are at each instruction. A prologue need not come first,
//! so this follows the code's own branches.

use sysi_ir::machine::hints::Frame;
use sysi_machine::encode::Listing;
use sysi_riscv::{Action, Inst, Op, Reg, RegSet};

#[derive(Clone, Copy, Default, PartialEq)]
struct State {
    /// How far `sp` is below where it was on entry.
    depth: i64,
    /// In a frame that is made in two steps, the depth after the first.
    first_step: i64,
    saved: RegSet,
}

/// What changes at an instruction.
#[derive(Clone, Copy)]
pub enum Rule {
    Depth(i64),
    /// At this offset from `sp` on entry.
    Saved(Reg, i64),
    Restored(Reg),
}

pub struct Rules {
    /// Of the function, in bytes.
    pub size: u64,
    /// With the offset from which each holds.
    pub changes: Vec<(u64, Rule)>,
}

impl State {
    fn after(self, inst: Inst, frame: &Frame) -> State {
        let is_home = |reg| inst.rs1 == Reg::SP && frame.saved.contains(&(reg, inst.imm - self.depth));
        match inst.op.action() {
            Action::Store(_) if is_home(inst.rs2) => State { saved: self.saved.with(inst.rs2), ..self },
            Action::Load(_) if is_home(inst.rd) => State { saved: self.saved.without(inst.rd), ..self },
            _ if inst.rd != Reg::SP => self,
            _ if inst.op == Op::Addi => State { depth: self.depth - inst.imm, ..self },
            _ if self.depth == i64::from(frame.size) => State { depth: self.first_step, ..self },
            _ => State { depth: frame.size.into(), first_step: self.depth, ..self },
        }
    }
}

/// The instructions that can run after this one.
pub fn successors(listing: &Listing, at: usize) -> Vec<usize> {
    let (lines, inst) = (&listing.lines, listing.lines[at].inst);
    let away = |from: usize, distance: i64| listing.line_at(lines[from].offset.wrapping_add_signed(distance));
    let upper = at.checked_sub(1).map(|before| lines[before].inst).filter(|before| before.op == Op::Auipc);
    let next = Some(at + 1).filter(|&next| next < lines.len());
    match (inst.op, inst.rd, inst.rs1, upper) {
        (Op::Jal, Reg::ZERO, ..) => Vec::from_iter(away(at, inst.imm)),
        (Op::Jalr, Reg::ZERO, Reg::RA, Some(upper)) => {
            Vec::from_iter(away(at - 1, i64::from((upper.imm << 12) as i32) + inst.imm))
        }
        (Op::Jalr, Reg::ZERO, Reg::RA, _) | (Op::Jalr, Reg::ZERO, _, Some(_)) | (Op::Mret, ..) => Vec::new(),
        _ if inst == Inst::bare(Op::Unimp).unaliased() => Vec::new(),
        (Op::Jalr, Reg::ZERO, ..) => (at + 1..lines.len())
            .take_while(|&entry| lines[entry].inst.op == Op::Jal && lines[entry].inst.rd == Reg::ZERO)
            .collect(),
        (op, ..) if matches!(op.action(), Action::Branch(_)) => {
            away(at, inst.imm).into_iter().chain(next).collect()
        }
        _ => Vec::from_iter(next),
    }
}

/// The state before each instruction that can run.
fn states(listing: &Listing, frame: &Frame) -> Vec<Option<State>> {
    let (mut states, mut pending) = (vec![None; listing.lines.len()], vec![(0, State::default())]);
    while let Some((at, state)) = pending.pop() {
        let Some(unknown @ None) = states.get_mut(at) else { continue };
        *unknown = Some(state);
        let after = state.after(listing.lines[at].inst, frame);
        pending.extend(successors(listing, at).into_iter().map(|next| (next, after)));
    }
    states
}

/// How far `sp` is below where it was on entry, before each instruction.
pub fn depths(listing: &Listing, frame: &Frame) -> Vec<i64> {
    states(listing, frame).into_iter().map(|state| state.unwrap_or_default().depth).collect()
}

pub fn rules(listing: &Listing, frame: &Frame) -> Rules {
    let (mut changes, mut known) = (Vec::new(), State::default());
    for (state, line) in states(listing, frame).into_iter().zip(&listing.lines) {
        let state = state.unwrap_or(known);
        changes.extend((state.depth != known.depth).then_some((line.offset, Rule::Depth(state.depth))));
        for &(reg, home) in &frame.saved {
            match (known.saved.contains(reg), state.saved.contains(reg)) {
                (false, true) => changes.push((line.offset, Rule::Saved(reg, home))),
                (true, false) => changes.push((line.offset, Rule::Restored(reg))),
                _ => {}
            }
        }
        known = state;
    }
    Rules { size: listing.size(), changes }
}
