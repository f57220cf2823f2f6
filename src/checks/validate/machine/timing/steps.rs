//! Follows secrets through the instructions of one call.
//!
//! Claim: a result is secret if any operand is, and a secret that decides a branch, a jump, an address or the time
//! of an instruction is refused. Only a mark makes a secret public, and `validate` has held each mark to the source.

use std::collections::{BTreeMap, BTreeSet};

use sysi_ir::abi::hardware::Mark;
use sysi_riscv::{Action, Alu, Flow, Inst, Op, Reg, sign_extend};

use super::super::code::{Address, Instruction};
use super::frame::{Body, State};
use super::memory::{Exact, Object, Value};
use super::{Checked, Timing};

/// Where control may go after an instruction.
pub enum Next {
    /// To these instructions.
    To(Vec<usize>),
    /// Back to the caller, and whether through the routine that scrubs.
    Return { scrubs: bool },
}

impl Body<'_> {
    fn index(&self, offset: i64) -> Checked<usize> {
        self.code.index_at(offset).ok_or_else(|| "it jumps to no instruction".into())
    }

    /// Where a branch or a jump may lead. Joining there from the first keeps a loop's pointers within their slots.
    fn joins(&self) -> BTreeSet<usize> {
        let target = |(at, instruction): (usize, &Instruction)| match *instruction {
            Instruction::Plain(inst) if inst.op.flow() == Flow::Branch => {
                self.code.index_at(i64::from(self.code.offset(at)) + inst.imm)
            }
            Instruction::Jump { to: Address::Own(offset), .. } => self.code.index_at(offset.into()),
            Instruction::Plain(_)
            | Instruction::Address(..)
            | Instruction::Jump { .. }
            | Instruction::Invalid => None,
        };
        self.code.instructions.iter().enumerate().filter_map(target).collect()
    }

    fn computed(&self, inst: Inst, a: Value, b: Value) -> Value {
        let (add, subtract) = (Action::Compute(Alu::Add), Action::Compute(Alu::Sub));
        match (inst.op.action(), a.number(), b.number()) {
            (action, _, Some(by)) if action == add => return a.moved(Some(by)),
            (action, Some(by), _) if action == add => return b.moved(Some(by)),
            (action, _, Some(by)) if action == subtract => return a.moved(by.checked_neg()),
            (Action::ComputeWord(Alu::Add), Some(a), Some(b)) => {
                return Value::exactly(Exact::Number(sign_extend(a.wrapping_add(b) as u64, 32)));
            }
            (Action::Upper, ..) => {
                return Value::exactly(Exact::Number(sign_extend((inst.imm as u64) << 12, 32)));
            }
            _ => {}
        }
        let (a, b) = (self.loosened(a), self.loosened(b));
        let is_distance = inst.op.action() == subtract && a.points.keys().eq(b.points.keys());
        let mut result = a.or(&b).moved(None);
        if is_distance || matches!(inst.op.action(), Action::Compute(Alu::Slt | Alu::Sltu)) {
            result.points.clear();
        }
        result
    }
}

fn public(value: Value, what: &str) -> Checked<Value> {
    if value.is_secret { Err(format!("{what} depends on a secret")) } else { Ok(value) }
}

impl<'m> Timing<'m> {
    /// Gives the state at each return.
    pub(super) fn walk(&mut self, body: &'m Body<'m>, entry: State) -> Checked<Vec<State>> {
        let (mut states, mut pending) = (BTreeMap::from([(0, entry)]), BTreeSet::from([0]));
        let (mut returns, joins) = (BTreeMap::new(), body.joins());
        while let Some(mut at) = pending.pop_first() {
            let mut state = states[&at].clone();
            let targets = loop {
                match self.step(body, &mut state, at).map_err(|why| self.blame(body, at, why))? {
                    Next::To(next) if next == [at + 1] && !joins.contains(&(at + 1)) => at += 1,
                    Next::To(targets) => break targets,
                    Next::Return { scrubs } => {
                        self.check_scrubbed(body, &state, scrubs).map_err(|why| self.blame(body, at, why))?;
                        let both =
                            returns.get(&at).map_or_else(|| state.clone(), |old| body.joined(old, &state));
                        returns.insert(at, both);
                        break Vec::new();
                    }
                }
            };
            for target in targets {
                let both = states.get(&target).map_or_else(|| state.clone(), |old| body.joined(old, &state));
                if states.get(&target) != Some(&both) {
                    states.insert(target, both);
                    pending.insert(target);
                }
            }
        }
        Ok(returns.into_values().collect())
    }

    fn step(&mut self, body: &'m Body<'m>, state: &mut State, at: usize) -> Checked<Next> {
        self.steps_left = self.steps_left.checked_sub(1).ok_or("the check ran out of steps")?;
        match body.code.instructions.get(at).copied().unwrap_or(Instruction::Invalid) {
            // `validate` has proved that no run gets here.
            Instruction::Invalid => return Ok(Next::To(Vec::new())),
            Instruction::Address(register, address) => state.set(
                register,
                match address {
                    Address::Own(offset) => Value::address(Object::Table(offset), None),
                    Address::Symbol(name) => Value::address(Object::Data(name), Some(0)),
                    Address::Low(_) => {
                        return Err("it takes data from an address that is a bare number".into());
                    }
                },
            ),
            Instruction::Jump { link: Reg::ZERO, scratch, to: Address::Own(offset) } => {
                scratch.into_iter().for_each(|scratch| state.set(scratch, Value::default()));
                return Ok(Next::To(vec![body.index(offset.into())?]));
            }
            Instruction::Jump { link, scratch, to } => {
                scratch.into_iter().for_each(|scratch| state.set(scratch, Value::default()));
                return self.call(body, state, at, link, to);
            }
            Instruction::Plain(inst) => return self.plain(body, state, at, inst),
        }
        Ok(Next::To(vec![at + 1]))
    }

    fn plain(&mut self, body: &Body, state: &mut State, at: usize, inst: Inst) -> Checked<Next> {
        let first = if inst.op.has_bits() { Value::default() } else { state.get(inst.rs1) };
        let second =
            if inst.op.has_rs2() { state.get(inst.rs2) } else { Value::exactly(Exact::Number(inst.imm)) };
        let operands = Value {
            is_secret: first.is_secret || second.is_secret || state.get(inst.rs3).is_secret,
            ..Value::default()
        };
        let address = || public(first.clone(), "an address").map(|base| base.moved(Some(inst.imm)));
        let result = match (inst.op.action(), Mark::of(inst)) {
            (_, Some(mark)) => Value { is_secret: mark == Mark::Secret, ..Value::default() },
            (Action::Branch(_), _) => {
                public(operands, "a branch")?;
                return Ok(Next::To(vec![body.index(i64::from(body.code.offset(at)) + inst.imm)?, at + 1]));
            }
            (Action::JumpAndLinkRegister, _) => return self.computed_jump(body, public(first, "a jump")?),
            (Action::Load(size) | Action::LoadUnsigned(size), _) => {
                body.load(state, &self.memory, address()?, size.into())
            }
            (Action::Store(size), _) => {
                match body.store(state, &mut self.memory, address()?, size.into(), second) {
                    true => Value::default(),
                    false => {
                        return Err("a secret is written to a device, or to memory that is not known".into());
                    }
                }
            }
            (Action::Compute(alu) | Action::ComputeWord(alu), _)
                if matches!(alu, Alu::Div | Alu::Divu | Alu::Rem | Alu::Remu) =>
            {
                public(operands, "a division")?
            }
            (Action::Float(_), _) => public(operands, "an operation on floats")?,
            _ if inst.op.is_pure() => body.computed(inst, first, second),
            _ if inst.op == Op::Mret => return Ok(Next::Return { scrubs: false }),
            _ if !matches!(inst.op.flow(), Flow::Next) || inst.op == Op::Ebreak => {
                return Ok(Next::To(Vec::new()));
            }
            _ => public(operands, "a control register")?,
        };
        state.set(inst.rd, result);
        Ok(Next::To(vec![at + 1]))
    }

    /// Through a table to any of its entries, or else out of the function.
    fn computed_jump(&self, body: &Body, to: Value) -> Checked<Next> {
        let mut targets = Vec::new();
        for object in to.points.into_keys() {
            let Object::Table(offset) = object else { continue };
            let is_entry = |&at: &usize| {
                matches!(body.code.instructions.get(at), Some(Instruction::Jump { link: Reg::ZERO, .. }))
            };
            let first = body.index(offset.into())?;
            targets.extend([first].into_iter().chain((first + 1..).take_while(is_entry)));
        }
        Ok(if targets.is_empty() { Next::Return { scrubs: false } } else { Next::To(targets) })
    }
}
