//! One function under a pass's hands: what defines each value, a place to emit new code, and the
//! hints that go with the changes.

use rustc_hash::FxHashMap;

use sysi_framework::Context;
use sysi_ir::graph::hints::{Hints, Origin};
use sysi_ir::graph::sysi::*;
use sysi_ir::graph::{Cfg, Label, Loop, Value};
use sysi_ir::pool::{Pool, Run};
use sysi_ir::{BinOp, Bounds, Span, ValueType, Width};

pub struct Edit<'f> {
    pub function: &'f mut Function,
    pub hints: Hints,
    /// The graph as the pass found it, until `refresh`.
    pub cfg: Cfg,
    /// The source of what is emitted next.
    pub span: Span,
    definitions: Vec<(Label, Option<Op>)>,
    /// Constants and addresses, which stand at the start of the entry until `place-constants`.
    pool: FxHashMap<Op, Value>,
    pooled: Vec<Instr>,
    emitted: (Label, Vec<Instr>),
    /// Empty between edits, and kept for its memory.
    collected: Vec<Instr>,
}

/// Runs `pass` on each function. Afterwards its unreachable blocks are gone, and the rest in order.
/// A function with a loop that has two ways in is left as it is.
pub fn each_function(cx: &Context, module: Module, pass: impl FnMut(&mut Edit)) -> Module {
    each_function_if(cx, module, Cfg::is_reducible, pass)
}

pub fn each_function_however_tangled(cx: &Context, module: Module, pass: impl FnMut(&mut Edit)) -> Module {
    each_function_if(cx, module, |_| true, pass)
}

fn each_function_if(
    cx: &Context,
    mut module: Module,
    suits: fn(&Cfg) -> bool,
    mut pass: impl FnMut(&mut Edit),
) -> Module {
    for function in &mut module.functions {
        let cfg = function.cfg();
        if suits(&cfg) {
            let mut edit = Edit::new(function, cfg);
            pass(&mut edit);
            edit.finish(cx);
        }
    }
    module
}

pub fn is_constant(op: &Op) -> bool {
    matches!(op, Op::Const(_) | Op::SlotAddress(_) | Op::DataAddress(_))
}

pub fn binary(op: BinOp, lhs: Value, rhs: Value) -> Op {
    Binary { op, lhs, rhs, range: None }.into()
}

impl<'f> Edit<'f> {
    fn new(function: &'f mut Function, cfg: Cfg) -> Edit<'f> {
        let (mut definitions, mut is_typed) = (Vec::new(), false);
        let mut define = |value: Value, home: Label, op: Option<Op>| {
            is_typed |= value != value.with_type(ValueType::I64);
            if definitions.len() <= value.index() {
                definitions.resize(value.index() + 1, (Label::ENTRY, None));
            }
            definitions[value.index()] = (home, op);
        };
        for block in &function.blocks {
            block.params.iter().for_each(|&param| define(param, block.label, None));
            for instr in &function.instrs[block.body] {
                match instr {
                    Instr::Let(node) => define(node.value, block.label, Some(node.op.clone())),
                    _ => instr.results().iter().for_each(|&value| define(value, block.label, None)),
                }
            }
        }
        // A pass takes every value for an `i64`, which is always allowed, and `assign-types` comes last.
        if is_typed {
            function.retype(|_| ValueType::I64);
            return Edit::new(function, cfg);
        }
        let pool = function.body(Label::ENTRY).iter().map_while(|instr| match instr {
            Instr::Let(node) if is_constant(&node.op) => Some((node.op.clone(), node.value)),
            _ => None,
        });
        let origins = function.blocks.iter().map(|block| Origin::Runs(block.label)).collect();
        Edit {
            hints: Hints { origins, ..Hints::default() },
            cfg,
            span: function.span,
            definitions,
            pool: pool.collect(),
            pooled: Vec::new(),
            emitted: (Label::ENTRY, Vec::new()),
            collected: Vec::new(),
            function,
        }
    }

    fn finish(mut self, cx: &Context) {
        if !self.pooled.is_empty() {
            self.function.change_body(Label::ENTRY, |body| _ = body.splice(..0, self.pooled.drain(..)));
        }
        let (blocks, known) = (&self.function.blocks, &self.cfg.successors);
        let is_known = |(block, next): (&PooledBlock, &Vec<Label>)| {
            block.end.edges().iter().map(|edge| &edge.label).eq(next)
        };
        if blocks.len() != known.len() || !blocks.iter().zip(known).all(is_known) {
            self.refresh();
        }
        let order = &self.cfg.order;
        if order.len() < self.function.blocks.len() || !order.is_sorted() {
            self.hints.origins = order.iter().map(|block| self.hints.origins[block.index()]).collect();
            self.function.keep_blocks(order);
        }
        let function = self.function;
        if function.instrs.size() > 2 * function.blocks.iter().map(|block| block.body.len()).sum::<usize>() {
            let mut old = std::mem::replace(&mut function.instrs, Pool::with_capacity(0));
            for block in &mut function.blocks {
                block.body = function.instrs.add(old[block.body].iter_mut().map(std::mem::take));
            }
        }
        cx.hints.borrow_mut().insert(function.name, self.hints);
    }

    pub fn refresh(&mut self) {
        self.cfg = self.function.cfg();
    }

    pub fn block(&self, label: Label) -> &PooledBlock {
        self.function.block(label)
    }

    pub fn body(&self, label: Label) -> &[Instr] {
        self.function.body(label)
    }

    pub fn block_mut(&mut self, label: Label) -> &mut PooledBlock {
        &mut self.function.blocks[label.index()]
    }

    pub fn add_block(&mut self, origin: Origin, params: Vec<Value>, end: Terminator) -> Label {
        let label = Label(self.function.blocks.len() as u32);
        self.function.blocks.push(PooledBlock { label, params, cut: None, body: Run::EMPTY, end });
        self.hints.origins.push(origin);
        label
    }

    /// Puts a new block on one of a block's edges.
    pub(crate) fn split_edge(&mut self, from: Label, at: usize) -> Label {
        let (span, to) = (self.block(from).end.span(), self.block(from).end.edges()[at].clone());
        let block = self.add_block(Origin::Within, Vec::new(), Jump { span, to }.into());
        *self.block_mut(from).end.edges_mut()[at] = Edge { label: block, args: Vec::new() };
        block
    }

    /// The only block that enters the loop, if it goes nowhere else.
    pub fn preheader(&self, cycle: &Loop) -> Option<Label> {
        let mut entries = self.cfg.entries(cycle.head);
        let only = entries.next().filter(|_| entries.next().is_none())?;
        matches!(self.block(only).end, Terminator::Jump(_)).then_some(only)
    }

    /// The edges from one block to another.
    pub fn edges(&self, from: Label, to: Label) -> impl Iterator<Item = &Edge> {
        self.block(from).end.edges().into_iter().filter(move |edge| edge.label == to)
    }

    pub fn edges_mut(&mut self, from: Label, to: Label) -> impl Iterator<Item = &mut Edge> {
        self.block_mut(from).end.edges_mut().into_iter().filter(move |edge| edge.label == to)
    }

    /// The size of a table indexed by values.
    pub fn value_count(&self) -> usize {
        self.definitions.len()
    }

    pub fn fresh(&mut self, home: Label) -> Value {
        self.definitions.push((home, None));
        Value(self.definitions.len() as u32 - 1)
    }

    /// The block that defines the value.
    pub fn home(&self, value: Value) -> Label {
        self.definitions[value.index()].0
    }

    /// `None` for a parameter or the result of a call.
    pub fn op(&self, value: Value) -> Option<&Op> {
        self.definitions[value.index()].1.as_ref()
    }

    pub fn as_constant(&self, value: Value) -> Option<i64> {
        if let Op::Const(node) = self.op(value)? { Some(node.value) } else { None }
    }

    pub fn as_binary(&self, value: Value) -> Option<(BinOp, Value, Value)> {
        if let Op::Binary(node) = self.op(value)? { Some((node.op, node.lhs, node.rhs)) } else { None }
    }

    /// `x` and `c`, if the value is `(op x c)` for a constant `c`.
    pub fn as_immediate(&self, value: Value, op: BinOp) -> Option<(Value, i64)> {
        let (_, lhs, rhs) = self.as_binary(value).filter(|found| found.0 == op)?;
        Some((lhs, self.as_constant(rhs)?))
    }

    /// `x` and its bounds, if the operation is a copy of `x` with a fact. Nothing uses such a copy once `fold` has run.
    /// It stands for what it says of `x` from there on, and costs nothing.
    pub fn as_fact(&self, op: &Op) -> Option<(Value, Bounds)> {
        let Op::Binary(Binary { op: BinOp::Add, lhs, rhs, range: Some(Range { lo, hi }) }) = *op else {
            return None;
        };
        (self.as_constant(rhs) == Some(0) && lo <= hi).then_some((lhs, Bounds { lo, hi }))
    }

    pub fn is_fact(&self, instr: &Instr) -> bool {
        matches!(instr, Instr::Let(node) if self.as_fact(&node.op).is_some())
    }

    /// The one value of a constant or an address, which can be used anywhere.
    pub fn pooled(&mut self, op: Op) -> Value {
        if let Some(&value) = self.pool.get(&op) {
            return value;
        }
        let value = self.fresh(Label::ENTRY);
        self.definitions[value.index()].1 = Some(op.clone());
        self.pooled.push(Let { span: self.function.span, value, op: op.clone() }.into());
        self.pool.insert(op, value);
        value
    }

    pub fn constant(&mut self, value: i64) -> Value {
        self.pooled(Const { value }.into())
    }

    /// Hands each instruction of a block to `replace`, which emits what stands for it.
    pub fn rewrite(&mut self, block: Label, mut replace: impl FnMut(&mut Self, Instr)) {
        let body = std::mem::replace(&mut self.block_mut(block).body, Run::EMPTY);
        self.collect(block, |edit| {
            for at in 0..body.len() {
                let instr = std::mem::take(&mut edit.function.instrs[body][at]);
                edit.span = instr.span();
                replace(edit, instr);
            }
        });
        self.block_mut(block).body = self.function.instrs.refill(body, &mut self.collected);
    }

    /// Leaves what `emit` emits in `collected`.
    fn collect<T>(&mut self, block: Label, emit: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.emitted, (block, std::mem::take(&mut self.collected)));
        let result = emit(self);
        self.collected = std::mem::replace(&mut self.emitted, outer).1;
        result
    }

    /// Gives each `let` of the function the operation that `improve` returns for it, if any.
    pub fn improve_each(&mut self, mut improve: impl FnMut(&mut Self, Value, &Op) -> Option<Op>) {
        for block in self.cfg.order.clone() {
            self.rewrite(block, |edit, instr| match instr {
                Instr::Let(Let { value, op, .. }) => {
                    let better = improve(edit, value, &op);
                    edit.define(value, better.unwrap_or(op));
                }
                _ => edit.push(instr),
            });
        }
    }

    /// What `emit` emits goes at the end of the block's body.
    pub fn append<T>(&mut self, block: Label, emit: impl FnOnce(&mut Self) -> T) -> T {
        let result = self.collect(block, emit);
        self.function.instrs.extend(&mut self.function.blocks[block.index()].body, self.collected.drain(..));
        result
    }

    pub fn push(&mut self, instr: Instr) {
        if let Instr::Let(node) = &instr {
            self.definitions[node.value.index()] = (self.emitted.0, Some(node.op.clone()));
        }
        self.emitted.1.push(instr);
    }

    pub fn define(&mut self, value: Value, op: Op) {
        self.push(Let { span: self.span, value, op }.into());
    }

    pub fn emit(&mut self, op: Op) -> Value {
        let value = self.fresh(self.emitted.0);
        self.define(value, op);
        value
    }

    pub fn binary(&mut self, op: BinOp, lhs: Value, rhs: Value) -> Value {
        self.emit(binary(op, lhs, rhs))
    }

    pub fn immediate(&mut self, op: BinOp, lhs: Value, rhs: i64) -> Value {
        let rhs = self.constant(rhs);
        self.binary(op, lhs, rhs)
    }

    /// An operation that gives `value`. A pass that knows a better way to a value keeps its number
    /// with this, so that the check compares the two at once; `fold` then removes it.
    pub fn copy(&mut self, value: Value) -> Op {
        binary(BinOp::Add, value, self.constant(0))
    }

    /// The operation that extends the low bits of `value` as a load of this width would.
    pub fn extension(&mut self, width: Width, value: Value) -> Op {
        match width {
            Width::I64 => self.copy(value),
            _ if width.is_signed() => Sext { width, operand: value }.into(),
            _ => binary(BinOp::And, value, self.constant(width.mask())),
        }
    }

    /// Whether the operation can run anywhere that its operands are known.
    pub fn is_pure(&self, op: &Op) -> bool {
        match op {
            Op::Load(_) | Op::DeviceLoad(_) => false,
            Op::Binary(node) if node.op.is_division() => {
                self.as_constant(node.rhs).is_some_and(|divisor| divisor as i32 != 0)
            }
            _ => true,
        }
    }

    /// How many instructions the blocks will roughly become.
    pub fn size(&self, blocks: &[Label]) -> usize {
        blocks.iter().map(|&block| size(self.body(block), |value| self.as_constant(value))).sum()
    }

    /// Replaces every use of a value.
    pub fn substitute(&mut self, replacement: impl Fn(Value) -> Value) {
        self.function.each_operand_mut(|value| *value = replacement(*value));
    }

    /// How often each value is used.
    pub fn use_counts(&self) -> Vec<u32> {
        let mut counts = vec![0; self.value_count()];
        for block in &self.function.blocks {
            let operands =
                self.body(block.label).iter().flat_map(Instr::operands).chain(block.end.operands());
            operands.for_each(|value| counts[value.index()] += 1);
        }
        counts
    }
}

/// What keeps a word to 32 bits is mostly free: the instructions do it, or the registers.
pub fn size(body: &[Instr], constant: impl Fn(Value) -> Option<i64>) -> usize {
    let cost = |instr: &Instr| match instr {
        Instr::Let(node) if is_constant(&node.op) => 0,
        Instr::Let(Let { op: Op::Sext(Sext { width: Width::I32, .. }), .. }) => 0,
        Instr::Let(Let { op: Op::Binary(node), .. }) => usize::from(!matches!(
            (node.op, constant(node.rhs)),
            (BinOp::Add, Some(0)) | (BinOp::And, Some(0xFFFF_FFFF))
        )),
        Instr::Call(call) if super::memory::is_mark(call.callee) => 1,
        Instr::Call(call) => 2 + call.args.len(),
        Instr::Copy(_) | Instr::Clear(_) => 6,
        _ => 1,
    };
    body.iter().map(cost).sum()
}
