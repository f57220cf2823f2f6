//! Which values live in floating-point registers. A value of the IR is only bits, so that is a choice, and any
//! choice is right: a use that wants the other kind of register moves the bits over.

use super::builder::Builder;
use sysi_ir::abi::Word;
use sysi_ir::graph::sysi::{Instr, Let, Op, Terminator};
use sysi_ir::graph::{Label, Operands, Value};
use sysi_ir::machine::selected::Register;
use sysi_ir::{Float, ValueType};

#[derive(Clone, Copy)]
pub struct Bank {
    pub format: Float,
    pub register: Register,
    /// Otherwise the value is made in integer registers, and this is a copy.
    pub is_only: bool,
}

/// Loads and parameters can be of either kind at no cost. Those that edges join decide together.
struct Poll {
    leaders: Vec<usize>,
    /// By leader: the format that a use wants, and by how many such uses outnumber the others.
    votes: Vec<(Option<Float>, i32)>,
}

impl Poll {
    fn leader(&mut self, value: Value) -> usize {
        let mut at = value.index();
        while self.leaders[at] != at {
            self.leaders[at] = self.leaders[self.leaders[at]];
            at = self.leaders[at];
        }
        at
    }

    fn add(&mut self, value: Value, (format, count): (Option<Float>, i32)) {
        let leader = self.leader(value);
        self.votes[leader] = (self.votes[leader].0.or(format), self.votes[leader].1 + count);
    }

    fn vote(&mut self, value: Value, format: Option<Float>) {
        self.add(value, (format, if format.is_some() { 1 } else { -1 }));
    }

    fn join(&mut self, a: Value, b: Value) {
        let (from, to) = (self.leader(a), self.leader(b));
        if from != to {
            self.leaders[from] = to;
            self.add(b, self.votes[from]);
        }
    }
}

impl Builder<'_> {
    /// For each operand, its format if it is wanted in a floating-point register. A store takes either kind.
    pub fn wanted(&self, instr: &Instr) -> Operands<Option<Float>> {
        match instr {
            Instr::Let(Let { op: Op::Float(node), .. }) if self.target.computes(node.op) => {
                node.operands.iter().map(|_| node.op.operand().float()).collect()
            }
            Instr::Call(call) => {
                self.interfaces[call.callee].convention.arguments.iter().map(Word::float).collect()
            }
            _ => instr.operands().iter().map(|_| None).collect(),
        }
    }

    /// The same for what a terminator reads itself, apart from its edges.
    pub fn wanted_at_end(&self, end: &Terminator) -> Vec<(Value, Option<Float>)> {
        let results = self.interfaces[self.source.name].convention.results.iter().map(Word::float);
        match end {
            Terminator::Return(end) => end.values.iter().copied().zip(results).collect(),
            Terminator::Br(br) => vec![(br.test, None)],
            Terminator::Switch(switch) => vec![(switch.index, None)],
            Terminator::Jump(_) | Terminator::Unreachable(_) => Vec::new(),
        }
    }

    /// The format of each value that is made in a floating-point register.
    fn made_as_floats(&self) -> Vec<Option<Float>> {
        let mut made = vec![None; self.source.value_count()];
        let mut arrive = |values: &[Value], formats: Vec<Option<Float>>| {
            values.iter().zip(formats).for_each(|(value, format)| made[value.index()] = format)
        };
        let formats = |words: &[Word]| words.iter().map(Word::float).collect();
        arrive(
            &self.source.block(Label::ENTRY).params,
            formats(&self.interfaces[self.source.name].convention.arguments),
        );
        for instr in self.source.each_instr() {
            match instr {
                Instr::Let(Let { value, op: Op::Float(node), .. }) if self.target.computes(node.op) => {
                    arrive(&[*value], vec![node.op.result().float()])
                }
                Instr::Call(call) => {
                    arrive(&call.results, formats(&self.interfaces[call.callee].convention.results))
                }
                _ => {}
            }
        }
        made
    }

    /// A value with a home in the frame keeps to integer registers.
    pub fn choose_banks(&mut self, has_home: impl Fn(Value) -> bool) {
        if self.target.floats().is_none() {
            return;
        }
        let (source, made) = (self.source, self.made_as_floats());
        let mut poll = Poll { leaders: (0..made.len()).collect(), votes: vec![(None, 0); made.len()] };
        let mut is_param = vec![false; made.len()];
        source.blocks[1..].iter().flat_map(|block| &block.params).for_each(|it| is_param[it.index()] = true);
        let is_flexible = |this: &Self, value: Value| {
            is_param[value.index()] || matches!(this.definition(value), Some(Op::Load(_)))
        };
        let edges = || source.blocks.iter().flat_map(|block| block.end.edges());
        let passed = || {
            edges().flat_map(|edge| {
                edge.args.iter().copied().zip(source.block(edge.label).params.iter().copied())
            })
        };
        for instr in source.each_instr() {
            let count = if let Instr::Store(_) = instr { 1 } else { usize::MAX };
            let uses = instr.operands().into_iter().zip(self.wanted(instr)).take(count);
            uses.for_each(|(&value, format)| poll.vote(value, format));
        }
        source
            .blocks
            .iter()
            .flat_map(|block| self.wanted_at_end(&block.end))
            .for_each(|it| poll.vote(it.0, it.1));
        for (arg, param) in passed() {
            if is_flexible(self, arg) {
                poll.join(arg, param);
            } else if self.constant(arg).is_none() {
                // Making a float in integer registers is seldom what a loop does, so it weighs nothing against one.
                poll.add(param, (made[arg.index()], made[arg.index()].is_some().into()));
            }
        }
        self.banks = vec![None; made.len()];
        for value in source.each_value().filter(|&value| !has_home(value)) {
            let leader = poll.leader(value);
            let (wanted, votes) = poll.votes[leader];
            // The register must hold all of the value.
            let fits = |format: &Float| match (self.definition(value), format) {
                (Some(Op::Load(load)), _) => load.width == format.width(),
                (_, Float::F32) => value.ty() == ValueType::I32,
                (_, Float::F64) => value.ty() != ValueType::Pointer,
            };
            let only =
                made[value.index()].or(wanted.filter(|_| votes > 0 && is_flexible(self, value)).filter(fits));
            if let Some(format) = only.or(wanted.filter(|_| !is_flexible(self, value))) {
                self.banks[value.index()] =
                    Some(Bank { format, register: self.fresh(), is_only: only.is_some() });
            }
        }
    }

    pub fn bank(&self, value: Value) -> Option<Bank> {
        self.banks.get(value.index()).copied().flatten()
    }

    /// Its floating-point register, if it has no other.
    pub fn only_bank(&self, value: Value) -> Option<Bank> {
        self.bank(value).filter(|bank| bank.is_only)
    }
}
