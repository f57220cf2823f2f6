//! Finds the 32-bit words of a function, and those of them whose upper bits are needed.

use crate::bits::Ones;
use crate::edit::Edit;
use sysi_ir::BinOp::*;
use sysi_ir::abi::Interfaces;
use sysi_ir::graph::sysi::*;
use sysi_ir::graph::{Label, Loops, Value};

pub const WORD: u64 = u32::MAX as u64;
/// A word with only these bits is its own sign extension.
pub const SMALL: u64 = WORD >> 1;

pub struct Survey {
    ones: Ones,
    is_used_whole: Vec<bool>,
    /// It comes from a mask, so its partner costs nothing.
    is_masked_anyway: Vec<bool>,
}

impl Survey {
    /// `None` if the function has no such word.
    pub fn new(edit: &Edit, interfaces: &Interfaces) -> Option<Survey> {
        let none = vec![false; edit.value_count()];
        let mut survey =
            Survey { ones: Ones::default(), is_used_whole: none.clone(), is_masked_anyway: none };
        let known = |range: (i64, i64)| {
            if range.0 == 0 && range.1 < 1 << 16 { range.1 as u64 | 0xFF } else { u64::MAX }
        };
        for block in &edit.function.blocks {
            block.params.iter().for_each(|&param| survey.ones.set(param, SMALL));
            for instr in &edit.function.instrs[block.body] {
                let Instr::Call(call) = instr else { continue };
                let results = call.results.iter().zip(&interfaces[call.callee].convention.results);
                results.for_each(|(&value, word)| survey.ones.set(value, known(word.range)));
            }
        }
        let arguments =
            edit.block(Label::ENTRY).params.iter().zip(&interfaces[edit.function.name].convention.arguments);
        arguments.for_each(|(&param, word)| survey.ones.set(param, known(word.range)));
        while survey.spread_ones(edit) {}
        (0..edit.value_count()).find(|&value| survey.ones(edit, Value(value as u32)) == WORD)?;
        let loops = Loops::new(&edit.cfg);
        // A second sweep carries uses round the loops. This only steers choices, so two are enough.
        for &block in edit.cfg.order.iter().rev().cycle().take(2 * edit.cfg.order.len()) {
            survey.find_whole_uses(edit, &loops, edit.block(block));
        }
        Some(survey)
    }

    pub fn ones(&self, edit: &Edit, value: Value) -> u64 {
        self.ones.get(edit, value)
    }

    pub fn is_used_whole(&self, value: Value) -> bool {
        self.is_used_whole[value.index()]
    }

    /// For a load or a parameter, which can have either form at no cost.
    pub fn is_better_extended(&self, edit: &Edit, value: Value) -> bool {
        self.ones(edit, value) == WORD && (!self.is_used_whole(value) || self.is_masked_anyway[value.index()])
    }

    /// Whether a parameter of a loop has grown, so that another sweep is needed.
    fn spread_ones(&mut self, edit: &Edit) -> bool {
        let mut grew = false;
        for block in edit.cfg.order.iter().map(|&label| edit.block(label)) {
            for instr in &edit.function.instrs[block.body] {
                if let Instr::Let(node) = instr {
                    let stated = node.op.stated_bits().map_or(u64::MAX, |count| (1 << count) - 1);
                    self.ones.set(node.value, self.ones.of(edit, &node.op) & stated);
                    let is_masked = |value: Value| self.is_masked_anyway[value.index()];
                    self.is_masked_anyway[node.value.index()] = match edit.as_binary(node.value) {
                        Some((And, a, b)) => {
                            edit.as_constant(b) == Some(WORD as i64) || is_masked(a) && is_masked(b)
                        }
                        Some((Or | Xor, a, b)) => is_masked(a) || is_masked(b),
                        _ => false,
                    };
                }
            }
            for edge in block.end.edges() {
                for (&param, &arg) in edit.block(edge.label).params.iter().zip(&edge.args) {
                    self.is_masked_anyway[param.index()] |= self.is_masked_anyway[arg.index()];
                    let ones = self.ones(edit, arg);
                    if ones > self.ones(edit, param) {
                        self.ones.set(param, if ones <= WORD { WORD } else { u64::MAX });
                        grew |= edit.cfg.retreats(block.label, edge.label);
                    }
                }
            }
        }
        grew
    }

    fn find_whole_uses(&mut self, edit: &Edit, loops: &Loops, block: &PooledBlock) {
        // A use after the value's loop pays for its mask only once.
        let note = |survey: &mut Survey, value: Value, is_whole: bool| {
            survey.is_used_whole[value.index()] |=
                is_whole && loops.depth(block.label) >= loops.depth(edit.home(value));
        };
        for edge in block.end.edges() {
            for (&param, &arg) in edit.block(edge.label).params.iter().zip(&edge.args) {
                note(self, arg, !self.is_better_extended(edit, param) && self.ones(edit, param) > SMALL);
            }
        }
        if let Terminator::Return(node) = &block.end {
            node.values.iter().for_each(|&value| note(self, value, true));
        }
        for instr in edit.function.instrs[block.body].iter().rev() {
            let is_whole = match instr {
                Instr::Let(Let { op: Op::Sext(_), .. }) => false,
                Instr::Let(Let { op: Op::Float(node), .. }) => node.op.operand_bits() == 64,
                Instr::Let(Let { value, op: Op::Binary(node), .. }) => {
                    let (a, b) = (self.ones(edit, node.lhs), self.ones(edit, node.rhs));
                    let is_constant = edit.as_constant(node.rhs).is_some();
                    match node.op {
                        And if is_constant && b <= WORD => false,
                        Add | Sub | Mul | Shl | And | Or | Xor => self.is_used_whole(*value),
                        Divu | Remu if is_constant => true,
                        Shr | Divu | Remu | Eq | Ne | Lt | Le | Ltu | Leu => a.max(b) > WORD,
                        op => !op.is_narrow(),
                    }
                }
                Instr::Store(store) if store.width.bytes() < 8 => {
                    note(self, store.address, true);
                    false
                }
                _ => true,
            };
            instr.operands().into_iter().for_each(|&value| note(self, value, is_whole));
        }
    }
}
