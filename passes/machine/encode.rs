//! `relaxed` -> an object: a section for each function and datum, and what tools need to know of the code.

use rustc_hash::FxHashMap;

use crate::ir::machine::hints::{self, BlockHint, FunctionHints};
use crate::ir::machine::relaxed::*;
use crate::ir::machine::{Encoded, Traffic};
use crate::ir::{Code, Diagnostic, Name, Span, Target};
use crate::link::{
    Binding, Definition, Object, Relocation, RelocationKind, Section, SectionKind, Symbol, SymbolKind,
};
use crate::riscv::{Imm, Inst, Op, Reg, split_offset};

pub struct Encoding {
    pub object: Object,
    /// In the order of the module's functions, as are the listings and the object's first sections.
    pub hints: Vec<FunctionHints>,
    pub listings: Vec<Listing>,
}

/// The instructions of a function, four bytes each.
#[derive(Clone, Debug)]
pub struct Listing {
    pub name: Name,
    pub span: Span,
    pub lines: Vec<Line>,
    /// The symbols that it calls.
    pub callees: Vec<Name>,
}

#[derive(Clone, Copy, Debug)]
pub struct Line {
    pub span: Span,
    /// Before relocation.
    pub inst: Inst,
    pub traffic: Option<Traffic>,
}

struct Encoder {
    target: Target,
    object: Object,
    symbols: FxHashMap<Name, usize>,
    /// Of the function being encoded, whose section is the last.
    lines: Vec<Line>,
    traffic: Option<Traffic>,
}

pub fn run(module: &Module) -> Result<Encoding, Diagnostic> {
    let (object, symbols, lines) = Default::default();
    let mut encoder = Encoder { target: module.target, object, symbols, lines, traffic: None };
    let (hints, listings) =
        module.functions.iter().map(|function| encoder.function(function)).collect::<Result<_, _>>()?;
    module.data.iter().for_each(|data| encoder.data(data));
    Ok(Encoding { object: encoder.object, hints, listings })
}

pub fn section_of(data: &Data) -> (&'static str, SectionKind) {
    match (data.writable, data.bytes.as_slice().iter().all(|&byte| byte == 0)) {
        (true, true) => (".bss", SectionKind::Zero),
        (true, false) => (".data", SectionKind::Data),
        (false, _) => (".rodata", SectionKind::ReadOnly),
    }
}

impl Encoder {
    fn symbol(&mut self, name: Name) -> usize {
        *self.symbols.entry(name).or_insert_with(|| self.object.add_symbol(Symbol::undefined(name)))
    }

    /// Defines a symbol in the last section.
    fn define(
        &mut self,
        name: Name,
        span: Span,
        is_global: bool,
        kind: SymbolKind,
        range: std::ops::Range<u64>,
    ) {
        let (index, section) = (self.symbol(name), self.object.sections.len() - 1);
        let binding = if is_global { Binding::Global } else { Binding::Local };
        let definition = Definition::At { section, offset: range.start };
        self.object.symbols[index] =
            Symbol { name, binding, kind, definition, size: range.end - range.start, span };
    }

    fn data(&mut self, data: &Data) {
        let (prefix, kind) = section_of(data);
        let mut section = Section::new(format!("{prefix}.{}", data.name), kind, data.align.into());
        if kind == SectionKind::Zero {
            section.zeros = data.size.into();
        } else {
            section.bytes = data.bytes.as_slice().to_vec();
            section.bytes.resize(data.size as usize, 0);
        }
        self.object.add_section(section);
        self.define(data.name, data.span, data.writable, SymbolKind::Data, 0..data.size.into());
    }

    fn offset(&self) -> u64 {
        4 * self.lines.len() as u64
    }

    fn emit(&mut self, span: Span, insts: impl IntoIterator<Item = Inst>) {
        self.lines.extend(insts.into_iter().map(|inst| Line { span, inst, traffic: self.traffic.take() }));
    }

    /// Emits a pseudo-instruction that names a symbol.
    fn refer(&mut self, span: Span, inst: Inst, kind: RelocationKind, name: Name) {
        let section = self.object.sections.len() - 1;
        let relocation =
            Relocation { offset: self.offset(), kind, symbol: self.symbol(name), addend: 0, span };
        match kind {
            RelocationKind::PcHigh => {
                self.object.relocate_pair(section, relocation, RelocationKind::PcLow(Imm::I))
            }
            _ => self.object.sections[section].relocations.push(relocation),
        }
        self.emit(span, inst.expand(self.target, None).expect("no scratch register is needed"));
    }

    fn function(&mut self, function: &Function) -> Result<(FunctionHints, Listing), Diagnostic> {
        let (name, offsets) = (function.name, function.offsets());
        let section = self.object.add_section(Section::new(format!(".text.{name}"), SectionKind::Text, 4));
        self.define(
            name,
            function.span,
            function.exported,
            SymbolKind::Function,
            0..offsets[offsets.len() - 1],
        );
        let mut hints =
            FunctionHints { name, frame: hints::Frame::default(), blocks: Vec::new(), ranges: Vec::new() };
        for block in &function.blocks {
            block.body.iter().for_each(|instr| self.instr(instr, &mut hints));
            self.terminator(&block.end, &offsets);
        }
        let lines = std::mem::take(&mut self.lines);
        for line in &lines {
            let word =
                line.inst.encode(self.target).map_err(|why| Diagnostic::error(Code::Ir, line.span, why))?;
            self.object.sections[section].bytes.extend(word.to_le_bytes());
        }
        let calls = self.object.sections[section]
            .relocations
            .iter()
            .filter(|it| matches!(it.kind, RelocationKind::Call | RelocationKind::Jump));
        let callees = calls.map(|call| self.object.symbols[call.symbol].name).collect();
        Ok((hints, Listing { name, span: function.span, lines, callees }))
    }

    fn instr(&mut self, instr: &Instr, hints: &mut FunctionHints) {
        let span = instr.span();
        match instr {
            Instr::Basic(node) => self.emit(span, [node.physical()]),
            Instr::AuipcAddi(node) => {
                self.refer(span, Inst::constant(Op::Lla, node.rd, 0), RelocationKind::PcHigh, node.symbol)
            }
            Instr::AuipcJalr(node) => {
                self.refer(span, Inst::bare(Op::Call), RelocationKind::Call, node.callee)
            }
            Instr::Jal(node) => self.refer(span, Inst::bare(Op::JalRa), RelocationKind::Jump, node.callee),
            Instr::Mark(mark) => self.traffic = Some(mark.traffic),
            Instr::Narrowed(node) => {
                hints.ranges.extend(node.bounds.iter().map(|it| (it.value, it.lo, it.hi)))
            }
            Instr::Frame(frame) => {
                hints.frame = hints::Frame {
                    size: frame.size,
                    saved: frame.saved.iter().map(|it| (it.reg, it.offset)).collect(),
                    slots: frame.slots.iter().map(|it| (it.name, it.offset)).collect(),
                    spills: frame.spills_from..frame.spills_to,
                }
            }
            Instr::At(at) => {
                let fact = |note: &Note| {
                    note.about.map(|()| match &note.place {
                        Place::InRegister(place) => hints::Place::Register(place.reg),
                        Place::Stack(place) => hints::Place::Stack(place.offset),
                    })
                };
                let offset = self.offset() as u32;
                hints.blocks.pop_if(|earlier| earlier.offset == offset);
                hints.blocks.push(BlockHint {
                    label: at.label,
                    offset,
                    framed: at.framed,
                    facts: at.notes.iter().map(fact).collect(),
                });
            }
        }
    }

    fn terminator(&mut self, end: &Terminator, offsets: &[u64]) {
        let (span, here) = (end.span(), self.offset());
        let distance = |to: &Edge, from: u64| offsets[to.label().index()] as i64 - from as i64;
        let jump = |to: &Edge, from: u64| Inst::constant(Op::Jal, Reg::ZERO, distance(to, from));
        match end {
            Terminator::Fall(_) => {}
            Terminator::Jump(node) => self.emit(span, [jump(&node.to, here)]),
            Terminator::FarJump(node) => {
                let (high, low) = split_offset(distance(&node.to, here));
                self.emit(
                    span,
                    [
                        Inst::constant(Op::Auipc, Reg::RA, high),
                        Inst::immediate(Op::Jalr, Reg::ZERO, Reg::RA, low),
                    ],
                );
            }
            Terminator::Br(br) => self.emit(
                span,
                [Inst::sources(
                    Op::branch(br.condition),
                    br.lhs.get(),
                    br.rhs.get(),
                    distance(&br.then, here),
                )],
            ),
            Terminator::Switch(switch) => {
                self.emit(span, [Inst::immediate(Op::Jalr, Reg::ZERO, switch.address.get(), 0)]);
                self.define(switch.table, span, false, SymbolKind::Label, here + 4..here + 4);
                self.emit(
                    span,
                    switch
                        .edges
                        .iter()
                        .zip((here + 4..here + end.size()).step_by(4))
                        .map(|(to, from)| jump(to, from)),
                );
            }
            Terminator::Ret(_) => self.emit(span, [Inst::bare(Op::Ret).unaliased()]),
            Terminator::Tail(tail) => {
                self.refer(span, Inst::bare(Op::Tail), RelocationKind::Call, tail.callee)
            }
            Terminator::Unreachable(_) => self.emit(span, [Inst::bare(Op::Unimp).unaliased()]),
        }
    }
}
