//! Builds a `selected` function from a sysi one, for `select` and for `split-words`.

mod homes;
mod memory;
mod overlay;
mod walk;

use smallvec::SmallVec;

pub use self::walk::{Selector, module};
use crate::abi::Interfaces;
use crate::ir::graph::{Cfg, Label, Value, sysi};
use crate::ir::machine::selected::*;
use crate::ir::machine::{About, Operand, Var};
use crate::ir::{Span, Target};
use crate::passes::options::Level;
use crate::riscv::{Condition, Imm, Inst, Op, Reg};

pub type Registers = SmallVec<[Register; 2]>;

pub const ZERO: Register = Register::Fixed(Fixed { reg: Reg::ZERO });

pub struct Builder<'f> {
    pub target: Target,
    pub level: Level,
    pub source: &'f sysi::Function,
    pub cfg: Cfg,
    pub interfaces: &'f Interfaces,
    /// The block of `source`, and the instruction, that are being translated.
    pub label: Label,
    pub span: Span,
    definitions: Vec<Option<&'f sysi::Op>>,
    /// The block that defines each value.
    origins: Vec<Label>,
    use_counts: Vec<u32>,
    registers: Vec<Register>,
    blocks: Vec<Block>,
    current: Label,
    next_register: u32,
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
    Imm::I.fits(immediate, Target::default())
}

impl<'f> Builder<'f> {
    fn new(
        target: Target,
        level: Level,
        source: &'f sysi::Function,
        interfaces: &'f Interfaces,
    ) -> Builder<'f> {
        let (count, span) = (source.value_count(), source.span);
        let (mut definitions, mut use_counts) = (vec![None; count], vec![0; count]);
        let cfg = source.cfg();
        for block in cfg.order.iter().map(|&label| source.block(label)) {
            for instr in &block.body {
                instr.operands().into_iter().for_each(|value| use_counts[value.index()] += 1);
                if let sysi::Instr::Let(node) = instr {
                    definitions[node.value.index()] = Some(&node.op);
                }
            }
        }
        let origins = source.defining_blocks();
        let empty = |block: &sysi::Block| Block {
            label: block.label,
            body: Vec::new(),
            end: Unreachable { span }.into(),
        };
        Builder {
            target,
            level,
            source,
            cfg,
            interfaces,
            label: Label::ENTRY,
            span,
            definitions,
            origins,
            use_counts,
            registers: (0..count as u32).map(|number| Var::numbered(number).into()).collect(),
            blocks: source.blocks.iter().map(empty).collect(),
            current: Label::ENTRY,
            next_register: count as u32,
        }
    }

    pub fn definition(&self, value: Value) -> Option<&'f sysi::Op> {
        self.definitions[value.index()]
    }

    /// The definition, if it is in the block that is being translated.
    pub fn local_definition(&self, value: Value) -> Option<&'f sysi::Op> {
        self.definition(value).filter(|_| self.block_of(value) == self.label)
    }

    pub fn block_of(&self, value: Value) -> Label {
        self.origins[value.index()]
    }

    /// Whether it is the same throughout a call, so that it can be made again.
    pub fn is_fixed(&self, value: Value) -> bool {
        use sysi::Op::{Const, DataAddress, SlotAddress};
        matches!(self.definition(value), Some(Const(_) | SlotAddress(_) | DataAddress(_)))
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
        note(about, register, self.is_fixed(value))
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
}
