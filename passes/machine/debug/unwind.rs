//! Where the caller's frame and registers are at each instruction. A prologue need not come first,
//! so this follows the code's own branches.

use gimli::write::{Address, CallFrameInstruction, CommonInformationEntry, FrameDescriptionEntry};

use crate::ir::machine::hints::Frame;
use crate::passes::machine::encode::Listing;
use crate::riscv::{Action, Inst, Op, Reg, RegSet};

#[derive(Clone, Copy, Default, PartialEq)]
struct State {
    /// How far `sp` is below where it was on entry.
    depth: i64,
    /// In a frame that is made in two steps, the depth after the first.
    first_step: i64,
    saved: RegSet,
}

fn number(reg: Reg) -> gimli::Register {
    gimli::Register(reg.index() as u16)
}

pub fn common(encoding: gimli::Encoding) -> CommonInformationEntry {
    let mut entry = CommonInformationEntry::new(encoding, 1, -1, number(Reg::RA));
    entry.add_instruction(CallFrameInstruction::Cfa(number(Reg::SP), 0));
    entry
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

/// The state before each instruction that can run.
fn states(code: &[Inst], frame: &Frame) -> Vec<Option<State>> {
    let (mut states, mut pending) = (vec![None; code.len()], vec![(0, State::default())]);
    while let Some((at, state)) = pending.pop() {
        let Some(unknown @ None) = states.get_mut(at) else { continue };
        *unknown = Some(state);
        let (inst, next) = (code[at], state.after(code[at], frame));
        let away = |distance: i64| (at.wrapping_add_signed(distance as isize / 4), next);
        let upper = at.checked_sub(1).map(|before| code[before]).filter(|before| before.op == Op::Auipc);
        match (inst.op, inst.rd, inst.rs1, upper) {
            (Op::Jal, Reg::ZERO, ..) => pending.push(away(inst.imm)),
            (Op::Jalr, Reg::ZERO, Reg::RA, Some(upper)) => {
                pending.push(away(i64::from((upper.imm << 12) as i32) + inst.imm - 4))
            }
            (Op::Jalr, Reg::ZERO, Reg::RA, _) | (Op::Jalr, Reg::ZERO, _, Some(_)) | (Op::Csrrw, ..) => {}
            (Op::Jalr, Reg::ZERO, ..) => {
                let table =
                    code[at + 1..].iter().take_while(|entry| entry.op == Op::Jal && entry.rd == Reg::ZERO);
                pending.extend(table.zip(at + 1..).map(|(_, entry)| (entry, next)));
            }
            (op, ..) if matches!(op.action(), Action::Branch(_)) => pending.extend([away(inst.imm), away(4)]),
            _ => pending.push(away(4)),
        }
    }
    states
}

pub fn describe(listing: &Listing, frame: &Frame, start: Address) -> FrameDescriptionEntry {
    let code: Vec<Inst> = listing.lines.iter().map(|line| line.inst).collect();
    let (mut entry, mut known) = (FrameDescriptionEntry::new(start, 4 * code.len() as u32), State::default());
    for (state, offset) in states(&code, frame).into_iter().zip((0..).step_by(4)) {
        let state = state.unwrap_or(known);
        if state.depth != known.depth {
            entry.add_instruction(offset, CallFrameInstruction::CfaOffset(state.depth as i32));
        }
        for &(reg, home) in &frame.saved {
            match (known.saved.contains(reg), state.saved.contains(reg)) {
                (false, true) => {
                    entry.add_instruction(offset, CallFrameInstruction::Offset(number(reg), home as i32))
                }
                (true, false) => entry.add_instruction(offset, CallFrameInstruction::Restore(number(reg))),
                _ => {}
            }
        }
        known = state;
    }
    entry
}
