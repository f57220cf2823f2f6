//! What selection is like on either target: the walk over a sysi function, its hints, jump tables,
//! and copies of memory.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::abi::{Convention, Layouts};
use crate::ir::graph::{Cfg, Label, Loops, Value, sysi};
use crate::ir::machine::hints::Fact;
use crate::ir::machine::liveness::live_in;
use crate::ir::machine::selected::*;
use crate::ir::machine::{About, Area, Operand, Var};
use crate::ir::{Name, Span, Target, Width};
use crate::riscv::{Action, Condition, Imm, Inst, Op, Reg};

/// A copy or a clear of more pieces than this calls `memcpy` or `memset`.
const INLINE_PIECES: u32 = 16;

pub type Registers = SmallVec<[Register; 2]>;

pub const ZERO: Register = Register::Fixed(Fixed { reg: Reg::ZERO });

/// How one target holds words in registers.
pub trait Selector<'f>: Sized {
    fn new(builder: Builder<'f>) -> Self;
    fn builder(&mut self) -> &mut Builder<'f>;
    /// The registers that carry `value` into the block parameter `param`.
    fn pass(&mut self, value: Value, param: Value) -> Registers;
    /// What `validate` should know of a live value.
    fn notes(&self, value: Value, notes: &mut Vec<Note>);
    fn receive(&mut self, params: &[Value]);
    fn instr(&mut self, instr: &sysi::Instr);
    fn branch(&mut self, test: Value, then: Edge, otherwise: Edge);
    fn results(&mut self, values: &[Value]) -> Vec<Register>;
    fn finish(self, _: &mut Function) {}
}

pub struct Builder<'f> {
    pub target: Target,
    pub source: &'f sysi::Function,
    pub cfg: Cfg,
    pub conventions: &'f FxHashMap<Name, Convention>,
    /// The block of `source`, and the instruction, that are being translated.
    pub label: Label,
    pub span: Span,
    definitions: Vec<Option<(&'f sysi::Op, Label)>>,
    use_counts: Vec<u32>,
    registers: Vec<Register>,
    blocks: Vec<Block>,
    current: Label,
    next_register: u32,
}

pub fn module(from: &sysi::Module, select: impl Fn(Builder) -> Function) -> Module {
    let layouts = Layouts::of_module(from);
    let signatures = from.externs.iter().map(|it| (it.name, &it.signature));
    let signatures = signatures.chain(from.functions.iter().map(|it| (it.name, &it.signature)));
    let conventions =
        signatures.map(|(name, signature)| (name, Convention::of(&layouts, signature))).collect();
    let datum = |&sysi::Data { span, name, writable, size, align, bytes }| Data {
        span,
        name,
        writable,
        size,
        align,
        bytes,
    };
    let functions =
        from.functions.iter().map(|source| select(Builder::new(from.target, source, &conventions)));
    Module {
        target: from.target,
        data: from.data.iter().map(datum).collect(),
        functions: functions.collect(),
    }
}

pub fn function<'f, S: Selector<'f>>(builder: Builder<'f>) -> Function {
    let (source, live, order) = (builder.source, builder.live_values(), builder.cfg.order.clone());
    let tables = builder.tables();
    let mut selector = S::new(builder);
    let addresses: Vec<Register> = tables.iter().map(|_| selector.builder().fresh()).collect();
    for label in order {
        let (block, builder) = (source.block(label), selector.builder());
        let span = block.body.first().map_or(block.end.span(), sysi::Instr::span);
        (builder.label, builder.current, builder.span) = (label, label, span);
        if label == Label::ENTRY {
            builder.span = source.span;
            selector.receive(&block.params);
        } else {
            let registers: Vec<_> =
                block.params.iter().flat_map(|&param| selector.pass(param, param)).collect();
            let mut notes = Vec::new();
            block
                .params
                .iter()
                .chain(&live[label.index()])
                .for_each(|&value| selector.notes(value, &mut notes));
            let hoisted = tables.iter().zip(&addresses).filter(|(table, _)| table.made_in != table.block);
            notes.extend(hoisted.map(|(table, &address)| note(Fact::Table(table.name, ()), address, true)));
            if !registers.is_empty() {
                selector.builder().emit(Params { span, registers });
            }
            selector.builder().emit(At { span, label, framed: false, notes });
        }
        for instr in &block.body {
            selector.builder().span = instr.span();
            selector.instr(instr);
        }
        let span = block.end.span();
        selector.builder().span = span;
        for (table, &rd) in tables.iter().zip(&addresses).filter(|(table, _)| table.made_in == label) {
            selector.builder().emit(La { span, rd, symbol: table.name });
        }
        let table = tables.iter().zip(&addresses).find(|(table, _)| table.block == label);
        terminator(&mut selector, &block.end, table.map(|(table, &address)| (table.name, address)));
    }
    let slots =
        source.slots.iter().map(|&sysi::Slot { name, size, align }| Slot { name, size, align }).collect();
    let blocks = std::mem::take(&mut selector.builder().blocks);
    let mut function =
        Function { span: source.span, name: source.name, exported: source.exported, slots, blocks };
    function.sort_blocks();
    selector.finish(&mut function);
    function
}

fn terminator<'f>(selector: &mut impl Selector<'f>, end: &sysi::Terminator, table: Option<(Name, Register)>) {
    let (span, source) = (end.span(), selector.builder().source);
    let edge = |edge: &sysi::Edge| -> Edge {
        let pairs = edge.args.iter().zip(&source.block(edge.label).params);
        let args: Vec<_> = pairs.flat_map(|(&arg, &param)| selector.pass(arg, param)).collect();
        if args.is_empty() { edge.label.into() } else { Passing { label: edge.label, args }.into() }
    };
    let mut edges: Vec<Edge> = end.edges().into_iter().map(edge).collect();
    let end = match (end, table) {
        (sysi::Terminator::Br(br), _) => return selector.branch(br.test, edges.remove(0), edges.remove(0)),
        (sysi::Terminator::Switch(switch), Some((table, base))) => {
            let builder = selector.builder();
            let offset = builder.immediate(Op::Slli, builder.register(switch.index), 2);
            Switch { span, address: builder.binary(Op::Add, base, offset), table, edges }.into()
        }
        (sysi::Terminator::Return(end), _) => Return { span, values: selector.results(&end.values) }.into(),
        _ => edges.pop().map_or(Unreachable { span }.into(), |to| Jump { span, to }.into()),
    };
    selector.builder().finish(end);
}

pub fn note(about: About, register: Register, constant: bool) -> Note {
    let var = register.var();
    Note {
        about,
        place: var.fixed().map_or(InVirtual { var }.into(), |reg| InRegister { reg }.into()),
        constant,
    }
}

pub fn fits(immediate: i64) -> bool {
    Imm::I.fits(immediate, Target::Rv64)
}

/// The jump table of the `switch` that ends `block`. Its address is made outside any loop.
struct Table {
    name: Name,
    block: Label,
    made_in: Label,
}

impl<'f> Builder<'f> {
    fn new(
        target: Target,
        source: &'f sysi::Function,
        conventions: &'f FxHashMap<Name, Convention>,
    ) -> Builder<'f> {
        let (count, span) = (source.value_count(), source.span);
        let (mut definitions, mut use_counts) = (vec![None; count], vec![0; count]);
        let cfg = source.cfg();
        for block in cfg.order.iter().map(|&label| source.block(label)) {
            for instr in &block.body {
                instr.operands().into_iter().for_each(|value| use_counts[value.index()] += 1);
                if let sysi::Instr::Let(node) = instr {
                    definitions[node.value.index()] = Some((&node.op, block.label));
                }
            }
        }
        let empty = |block: &sysi::Block| Block {
            label: block.label,
            body: Vec::new(),
            end: Unreachable { span }.into(),
        };
        Builder {
            target,
            source,
            cfg,
            conventions,
            label: Label::ENTRY,
            span,
            definitions,
            use_counts,
            registers: (0..count as u32).map(|number| Var::numbered(number).into()).collect(),
            blocks: source.blocks.iter().map(empty).collect(),
            current: Label::ENTRY,
            next_register: count as u32,
        }
    }

    fn live_values(&self) -> Vec<Vec<Value>> {
        let mut events = Vec::new();
        for block in self.cfg.order.iter().map(|&label| self.source.block(label)) {
            events.extend(block.params.iter().map(|&value| (value, block.label, false)));
            for instr in &block.body {
                events.extend(instr.operands().into_iter().map(|&value| (value, block.label, true)));
                events.extend(instr.results().iter().map(|&value| (value, block.label, false)));
            }
            events.extend(block.end.operands().into_iter().map(|&value| (value, block.label, true)));
        }
        live_in(&self.cfg, events)
    }

    fn tables(&self) -> Vec<Table> {
        /// Each hoisted table is noted in every block, so only this many are.
        const HOISTED: usize = 8;
        let is_switch =
            |label: &&Label| matches!(self.source.block(**label).end, sysi::Terminator::Switch(_));
        let loops = std::cell::LazyCell::new(|| Loops::new(&self.cfg));
        let table = |(number, &block): (usize, &Label)| {
            let outermost = loops.around(block).last().filter(|_| number < HOISTED);
            let made_in = outermost.map_or(block, |outer| self.cfg.dominator(loops.all[outer].head));
            Table { name: Name::new(&format!("{}.table{number}", self.source.name)), block, made_in }
        };
        self.cfg.order.iter().filter(is_switch).enumerate().map(table).collect()
    }

    pub fn definition(&self, value: Value) -> Option<&'f sysi::Op> {
        self.definitions[value.index()].map(|(op, _)| op)
    }

    /// The definition, if it is in the block that is being translated.
    pub fn local_definition(&self, value: Value) -> Option<&'f sysi::Op> {
        self.definitions[value.index()].filter(|&(_, label)| label == self.label).map(|(op, _)| op)
    }

    pub fn use_count(&self, value: Value) -> u32 {
        self.use_counts[value.index()]
    }

    pub fn constant(&self, value: Value) -> Option<i64> {
        if let sysi::Op::Const(node) = self.definition(value)? { Some(node.value) } else { None }
    }

    /// The register of the value, or on RV32 of its low half.
    pub fn register(&self, value: Value) -> Register {
        if self.constant(value) == Some(0) { ZERO } else { self.registers[value.index()] }
    }

    /// From now on the value is in a register that another instruction wrote.
    pub fn alias(&mut self, value: Value, register: Register) {
        self.registers[value.index()] = register;
    }

    pub fn note(&self, value: Value, about: About, register: Register) -> Note {
        use sysi::Op::{Const, DataAddress, SlotAddress};
        note(
            about,
            register,
            matches!(self.definition(value), Some(Const(_) | SlotAddress(_) | DataAddress(_))),
        )
    }

    pub fn fresh(&mut self) -> Register {
        self.next_register += 1;
        Var::numbered(self.next_register - 1).into()
    }

    pub fn emit(&mut self, instr: impl Into<Instr>) {
        self.blocks[self.current.index()].body.push(instr.into());
    }

    pub fn inst(&mut self, inst: Inst<Register>) {
        self.emit(Basic::new(self.span, inst));
    }

    pub fn binary(&mut self, op: Op, lhs: Register, rhs: Register) -> Register {
        let rd = self.fresh();
        self.inst(Inst::registers(op, rd, lhs, rhs));
        rd
    }

    pub fn immediate(&mut self, op: Op, lhs: Register, imm: i64) -> Register {
        let rd = self.fresh();
        self.inst(Inst::immediate(op, rd, lhs, imm));
        rd
    }

    pub fn number(&mut self, number: i64) -> Register {
        if number == 0 { ZERO } else { self.immediate(Op::Li, ZERO, number) }
    }

    pub fn finish(&mut self, end: Terminator) {
        self.blocks[self.current.index()].end = end;
    }

    pub fn finish_with_branch(
        &mut self,
        condition: Condition,
        lhs: Register,
        rhs: Register,
        then: Edge,
        otherwise: Edge,
    ) {
        self.finish(Br { span: self.span, condition, lhs, rhs, then, otherwise }.into());
    }

    /// Loads into `register`, or stores it, at `address + offset`.
    pub fn access(&mut self, op: Op, register: Register, address: Value, mut offset: i64) {
        let (span, mut base) = (self.span, self.register(address));
        if self.target == Target::Rv32 {
            offset = (offset as i32).into();
        }
        match self.definition(address) {
            Some(sysi::Op::SlotAddress(slot)) if fits(offset) => {
                return self.emit(Local { span, op, register, area: Area::Slot(slot.name), offset });
            }
            _ if fits(offset) => {}
            _ => {
                let low = offset << 52 >> 52;
                let high = offset.wrapping_sub(low);
                let high = self.number(if self.target == Target::Rv32 { (high as i32).into() } else { high });
                (base, offset) = (self.binary(Op::Add, base, high), low);
            }
        }
        self.inst(if op.has_rd() {
            Inst::immediate(op, register, base, offset)
        } else {
            Inst::sources(op, base, register, offset)
        });
    }

    /// The load of this width, which is no wider than a register.
    pub fn load_op(&self, width: Width) -> Op {
        match width {
            Width::I8 => Op::Lb,
            Width::U8 => Op::Lbu,
            Width::I16 => Op::Lh,
            Width::U16 => Op::Lhu,
            Width::U32 if self.target == Target::Rv64 => Op::Lwu,
            Width::I32 | Width::U32 => Op::Lw,
            Width::I64 => Op::Ld,
        }
    }

    pub fn store_op(width: Width) -> Op {
        Op::find(Action::Store(width.bytes() as u8), true).expect("a store of every width")
    }

    /// Copies `size` bytes to `to`; with no `from`, zeros.
    pub fn fill(&mut self, to: Value, from: Option<Value>, size: u32, align: u32) {
        let widest = align.min(self.target.register_bytes());
        if size / widest > INLINE_PIECES {
            let callee = Name::new(if from.is_some() { "memcpy" } else { "memset" });
            let args = vec![
                self.register(to),
                from.map_or(ZERO, |from| self.register(from)),
                self.number(size.into()),
            ];
            return self.emit(Invoke { span: self.span, callee, args, results: Vec::new() });
        }
        let mut offset = 0;
        while offset < size {
            let width = Width::of(widest.min(1 << (size - offset).ilog2()), true);
            let piece = if from.is_some() { self.fresh() } else { ZERO };
            from.into_iter().for_each(|from| self.access(self.load_op(width), piece, from, offset.into()));
            self.access(Builder::store_op(width), piece, to, offset.into());
            offset += width.bytes();
        }
    }
}
