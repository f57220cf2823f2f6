//! A function as a row of real instructions, each as short as it can be.

use super::Line;
use sysi_ir::machine::hints::{self, BlockHint, Fact, FunctionHints};
use sysi_ir::machine::relaxed::*;
use sysi_ir::machine::{Label, Traffic};
use sysi_ir::{Name, Span, Target};
use sysi_link::RelocationKind;
use sysi_riscv::{FULL_SIZE, Flow, Inst, Linkage, Op, Reg, split_offset};

/// What an instruction's immediate is the distance to.
#[derive(Clone, Copy)]
pub enum Reference {
    Symbol(RelocationKind, Name),
    /// The line of this index.
    Line(usize),
}

pub struct Draft {
    pub lines: Vec<Line>,
    /// With the index of the line that makes each.
    pub references: Vec<(usize, Reference)>,
    /// Each jump table, with the index of its first line.
    pub tables: Vec<(Name, Span, usize)>,
    pub hints: FunctionHints,
    target: Target,
    /// The references to blocks, whose lines are not yet known.
    edges: Vec<(usize, Label)>,
    /// The branches and jumps that may be compressed if they are near enough.
    flexible: Vec<usize>,
    traffic: Option<Traffic>,
}

impl Draft {
    pub fn new(function: &Function, target: Target) -> Draft {
        let (frame, blocks, homes, unread) = Default::default();
        let hints = FunctionHints { name: function.name, frame, blocks, homes, unread };
        let (lines, references, tables, edges, flexible) = Default::default();
        let mut draft = Draft { lines, references, tables, hints, target, edges, flexible, traffic: None };
        let mut starts = Vec::with_capacity(function.blocks.len());
        for block in &function.blocks {
            starts.push(draft.lines.len());
            function.instrs[block.body].iter().for_each(|instr| draft.instr(instr));
            draft.terminator(&block.end, function.linkage());
        }
        draft
            .references
            .extend(draft.edges.drain(..).map(|(line, to)| (line, Reference::Line(starts[to.index()]))));
        draft.references.sort_by_key(|&(line, _)| line);
        // Each starts short and grows if it must, as an assembler's does, so that the two agree.
        for &line in &draft.flexible {
            draft.lines[line].size = Inst { imm: 0, ..draft.lines[line].inst }.size(target);
        }
        draft.measure();
        while draft.lengthen() {
            draft.measure();
        }
        for at in 0..draft.hints.blocks.len() {
            draft.hints.blocks[at].offset = draft.offset(draft.hints.blocks[at].offset as usize) as u32;
        }
        draft
    }

    /// Of the line of this index, or of the end.
    pub fn offset(&self, line: usize) -> u64 {
        let end = || self.lines.last().map_or(0, |last| last.offset + last.size);
        self.lines.get(line).map_or_else(end, |line| line.offset)
    }

    /// Works out the offsets from the sizes, and the distances from those.
    fn measure(&mut self) {
        let mut offset = 0;
        for line in &mut self.lines {
            (line.offset, offset) = (offset, offset + line.size);
        }
        for &(from, reference) in &self.references {
            let Reference::Line(to) = reference else { continue };
            let distance = self.offset(to) as i64 - self.offset(from) as i64;
            match self.lines[from].inst.op == Op::Auipc {
                true => (self.lines[from].inst.imm, self.lines[from + 1].inst.imm) = split_offset(distance),
                false => self.lines[from].inst.imm = distance,
            }
        }
    }

    /// Whether any line may have become longer.
    fn lengthen(&mut self) -> bool {
        let before = self.flexible.len();
        self.flexible.retain(|&line| {
            let line = &mut self.lines[line];
            line.size = line.inst.size(self.target);
            line.size < FULL_SIZE
        });
        self.flexible.len() < before
    }

    fn push(&mut self, span: Span, inst: Inst, size: u64) {
        self.lines.push(Line { span, inst: inst.unaliased(), offset: 0, size, traffic: self.traffic.take() });
    }

    fn emit(&mut self, span: Span, inst: Inst) {
        self.push(span, inst, inst.size(self.target));
    }

    /// Emits a pseudo-instruction that names a symbol.
    fn refer(&mut self, span: Span, inst: Inst, kind: RelocationKind, name: Name) {
        self.references.push((self.lines.len(), Reference::Symbol(kind, name)));
        let code = inst.expand(self.target, None).expect("no scratch register is needed");
        code.into_iter().for_each(|inst| self.push(span, inst, FULL_SIZE));
    }

    fn transfer(&mut self, span: Span, inst: Inst, to: &Edge) {
        self.edges.push((self.lines.len(), to.label()));
        self.push(span, inst, FULL_SIZE);
    }

    fn instr(&mut self, instr: &Instr) {
        let (span, here) = (instr.span(), self.lines.len());
        match instr {
            Instr::Real(node) => {
                self.references.extend(
                    (node.inst().op.flow() == Flow::Branch).then_some((here, Reference::Line(here + 2))),
                );
                self.emit(span, node.inst())
            }
            Instr::AuipcAddi(node) => {
                self.refer(span, Inst::constant(Op::Lla, node.rd, 0), RelocationKind::PcHigh, node.symbol)
            }
            Instr::AuipcJalr(node) => {
                self.refer(span, Inst::bare(Op::Call), RelocationKind::Call, node.callee)
            }
            Instr::Jal(node) => self.refer(span, Inst::bare(Op::JalRa), RelocationKind::Jump, node.callee),
            Instr::Mark(mark) => self.traffic = Some(mark.traffic),
            Instr::Narrowed(_) => {}
            Instr::Frame(frame) => {
                let home = |slot: &Placed| Some(Fact::at_home(slot.name)?.map(|()| slot.offset));
                self.hints.homes = frame.slots.iter().filter_map(home).collect();
                self.hints.frame = hints::Frame {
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
                // Until the sizes are known, a hint has the index of its line.
                let (offset, facts) = (here as u32, at.notes.iter().map(fact).collect());
                self.hints.blocks.pop_if(|earlier| earlier.offset == offset);
                self.hints.blocks.push(BlockHint { label: at.label, offset, framed: at.framed, facts });
            }
        }
    }

    fn terminator(&mut self, end: &Terminator, linkage: Linkage) {
        let (span, jump) = (end.span(), Inst::bare(Op::Jal));
        if matches!(end, Terminator::Jump(_) | Terminator::Br(_)) {
            self.flexible.push(self.lines.len());
        }
        match end {
            Terminator::Fall(_) => {}
            Terminator::Jump(node) => self.transfer(span, jump, &node.to),
            Terminator::FarJump(node) => {
                self.transfer(span, Inst::constant(Op::Auipc, Reg::RA, 0), &node.to);
                self.push(span, Inst::immediate(Op::Jalr, Reg::ZERO, Reg::RA, 0), FULL_SIZE);
            }
            Terminator::Br(br) => self.transfer(
                span,
                Inst::sources(Op::branch(br.condition), br.lhs.get(), br.rhs.get(), 0),
                &br.then,
            ),
            Terminator::Switch(switch) => {
                self.emit(span, Inst::immediate(Op::Jalr, Reg::ZERO, switch.address.get(), 0));
                self.tables.push((switch.table, span, self.lines.len()));
                switch.edges.iter().for_each(|to| self.transfer(span, jump, to));
            }
            Terminator::Ret(_) => self.emit(span, Inst::bare(linkage.return_op())),
            Terminator::Tail(tail) => {
                self.refer(span, Inst::bare(Op::Tail), RelocationKind::Call, tail.callee)
            }
            Terminator::Unreachable(_) => self.emit(span, Inst::bare(Op::Unimp)),
        }
    }
}
