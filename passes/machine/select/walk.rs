//! The walk over a sysi function: blocks, edges, hints and jump tables.

use super::builder::{Builder, note};
use super::homes::Homes;
use sysi_framework::options::Options;
use sysi_ir::Name;
use sysi_ir::abi::Interfaces;
use sysi_ir::graph::{Label, Loops, sysi};
use sysi_ir::machine::hints::Fact;
use sysi_ir::machine::selected::*;
use sysi_ir::machine::{Area, TABLE_ENTRY};
use sysi_riscv::Op;

pub fn module(from: &sysi::Module, options: &Options, interfaces: &Interfaces) -> Module {
    let datum = |&sysi::Data { span, name, writable, attributes, size, align, bytes }| Data {
        span,
        name,
        writable,
        attributes,
        size,
        align,
        bytes,
    };
    let fixed = from.data.iter().filter_map(|data| Some((data.name, data.attributes.at?))).collect();
    let functions = from
        .functions
        .iter()
        .map(|source| function(Builder::new(from.target, options, &fixed, source, interfaces)));
    Module {
        target: from.target,
        data: from.data.iter().map(datum).collect(),
        functions: functions.collect(),
    }
}

fn function(mut builder: Builder) -> Function {
    let (source, (live, mut homes), order) =
        (builder.source, Homes::choose(&builder), builder.cfg.order.clone());
    builder.choose_banks(|value| homes.has(value));
    let tables = builder.tables();
    let addresses: Vec<Register> = tables.iter().map(|_| builder.fresh()).collect();
    for label in order {
        let block = source.block(label);
        let span = source.instrs[block.body].first().map_or(block.end.span(), sysi::Instr::span);
        (builder.label, builder.span) = (label, span);
        if label == Label::ENTRY {
            builder.span = source.span;
            builder.receive(&block.params);
        } else {
            let registers: Vec<_> =
                block.params.iter().flat_map(|&param| builder.pass(param, param)).collect();
            let values = block.params.iter().chain(&live[label.index()]);
            let mut notes: Vec<_> = values.flat_map(|&value| builder.notes(value)).collect();
            let hoisted = tables.iter().zip(&addresses).filter(|(table, _)| table.made_in != table.block);
            notes.extend(hoisted.map(|(table, &address)| note(Fact::Table(table.name, ()), address, true)));
            notes.extend(builder.result_address.map(|address| note(Fact::Result(()), address, false)));
            if !registers.is_empty() {
                builder.emit(Params { span, registers });
            }
            builder.emit(At { span, label, framed: false, notes });
        }
        for instr in &source.instrs[block.body] {
            builder.span = instr.span();
            homes.fetch(&mut builder, instr.operands());
            builder.instr(instr);
        }
        let span = block.end.span();
        builder.span = span;
        homes.store(&mut builder, label);
        homes.fetch(&mut builder, block.end.operands());
        builder
            .wanted_at_end(&block.end)
            .into_iter()
            .filter(|it| it.1.is_none())
            .for_each(|it| builder.fetch_integer(it.0));
        for (table, &rd) in tables.iter().zip(&addresses).filter(|(table, _)| table.made_in == label) {
            builder.emit(La { span, rd, symbol: table.name });
        }
        let table = tables.iter().zip(&addresses).find(|(table, _)| table.block == label);
        terminator(&mut builder, &block.end, table.map(|(table, &address)| (table.name, address)));
    }
    let mut slots =
        [super::overlay::slots(source, builder.interfaces, builder.level.aim().is_some()), homes.slots]
            .concat();
    slots.extend(builder.uses_transfer.then(|| Slot {
        name: Name::new(super::floats::TRANSFER),
        size: 8,
        align: 8,
        overlay: None,
    }));
    let blocks = std::mem::take(&mut builder.blocks);
    let mut function = LooseFunction {
        span: source.span,
        name: source.name,
        exported: source.exported,
        handler: sysi_ir::abi::hardware::handler_cause(source.name).is_some(),
        attributes: source.attributes,
        slots,
        blocks,
        instrs: (),
    }
    .pool();
    function.sort_blocks();
    if builder.target.splits_words() {
        super::prune::prune(&mut function, &builder.loaded);
    }
    function
}

fn terminator(builder: &mut Builder, end: &sysi::Terminator, table: Option<(Name, Register)>) {
    let (span, source) = (end.span(), builder.source);
    let edge = |edge: &sysi::Edge| -> Edge {
        let pairs = edge.args.iter().zip(&source.block(edge.label).params);
        let args: Vec<_> = pairs.flat_map(|(&arg, &param)| builder.pass(arg, param)).collect();
        if args.is_empty() { edge.label.into() } else { Passing { label: edge.label, args }.into() }
    };
    let mut edges: Vec<Edge> = end.edges().into_iter().map(edge).collect();
    let end = match (end, table) {
        (sysi::Terminator::Br(br), _) => return builder.branch(br.test, edges.remove(0), edges.remove(0)),
        (sysi::Terminator::Switch(switch), Some((table, base))) => {
            let offset =
                builder.immediate(Op::Slli, builder.register(switch.index), TABLE_ENTRY.ilog2().into());
            Switch { span, address: builder.binary(Op::Add, base, offset), table, edges }.into()
        }
        (sysi::Terminator::Return(end), _) => Return { span, values: builder.results(&end.values) }.into(),
        _ => edges.pop().map_or(Unreachable { span }.into(), |to| Jump { span, to }.into()),
    };
    builder.finish(end);
}

/// The jump table of the `switch` that ends `block`. Its address is made outside any loop.
struct Table {
    name: Name,
    block: Label,
    made_in: Label,
}

impl Builder<'_> {
    /// `receive` takes whole registers from the stack, so a narrower argument there gets a load of its own.
    pub fn load_narrow_arguments(&mut self) {
        let (target, span) = (self.target, self.span);
        for word in &self.interfaces[self.source.name].convention.arguments {
            let Some(offset) = word.narrow_on_stack(target) else { continue };
            let position =
                usize::from(target.argument_registers()) + (offset / target.register_bytes()) as usize;
            let (unused, op, body) = (self.fresh(), self.load_op(word.width), &mut self.blocks[0].body);
            let Some(Instr::Receive(receive)) = body.first_mut() else { continue };
            let register = std::mem::replace(&mut receive.registers[position], unused);
            body.insert(1, Local { span, op, register, area: Area::Incoming, offset: offset.into() }.into());
        }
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
}
