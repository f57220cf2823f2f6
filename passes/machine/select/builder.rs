//! A `selected` function in the making: where each value is, and the blocks so far.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::{SmallVec, smallvec};

use sysi_framework::options::{Level, Options};
use sysi_ir::abi::Interfaces;
use sysi_ir::graph::{Cfg, Label, Value, sysi};
use sysi_ir::machine::hints::Fact;
use sysi_ir::machine::selected::*;
use sysi_ir::machine::{About, Operand, Var};
use sysi_ir::{Name, Span, Target, ValueType};
use sysi_riscv::{Imm, Inst, Op, Reg};

pub type Registers = SmallVec<[Register; 2]>;

pub const ZERO: Register = Register::Fixed(Fixed { reg: Reg::ZERO });

pub struct Builder<'f> {
    pub target: Target,
    pub level: Level,
    pub masks_inline: bool,
    /// The address of each datum that has an `at`.
    pub fixed_data: &'f FxHashMap<Name, u64>,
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
    /// On RV32, for the upper half of each `i64`.
    highs: Vec<Register>,
    /// On RV32, where a buffer that the function returns is to be written.
    pub result_address: Option<Register>,
    /// The results of the loads that may be dropped, which a device's may not.
    pub loaded: FxHashSet<Var>,
    /// Empty on a target with no floating-point registers.
    pub banks: Vec<Option<super::banks::Bank>>,
    pub uses_transfer: bool,
    pub blocks: Vec<Block>,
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
    pub fn new(
        target: Target,
        options: &Options,
        fixed_data: &'f FxHashMap<Name, u64>,
        source: &'f sysi::Function,
        interfaces: &'f Interfaces,
    ) -> Builder<'f> {
        let (count, span) = (source.value_count(), source.span);
        let (mut definitions, mut use_counts) = (vec![None; count], vec![0; count]);
        let cfg = source.cfg();
        for block in cfg.order.iter().map(|&label| source.block(label)) {
            for instr in &source.instrs[block.body] {
                instr.operands().into_iter().for_each(|value| use_counts[value.index()] += 1);
                if let sysi::Instr::Let(node) = instr {
                    definitions[node.value.index()] = Some(&node.op);
                }
            }
        }
        let (parts, numbered) =
            (if target.splits_words() { 2 } else { 1 }, |number| Var::numbered(number as u32).into());
        let origins = source.defining_blocks();
        let empty = |block: &sysi::PooledBlock| Block {
            label: block.label,
            body: Vec::new(),
            end: Unreachable { span }.into(),
        };
        Builder {
            target,
            level: options.level,
            masks_inline: options.masks_inline,
            fixed_data,
            source,
            cfg,
            interfaces,
            label: Label::ENTRY,
            span,
            definitions,
            origins,
            use_counts,
            registers: (0..count).map(numbered).collect(),
            highs: (count..parts * count).map(numbered).collect(),
            result_address: None,
            loaded: FxHashSet::default(),
            banks: Vec::new(),
            uses_transfer: false,
            blocks: source.blocks.iter().map(empty).collect(),
            next_register: (parts * count) as u32,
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
        if self.constant(value).is_some_and(|word| self.target.wrap(word) == 0) {
            ZERO
        } else {
            self.registers[value.index()]
        }
    }

    /// From now on the value is in a register that another instruction wrote.
    pub fn alias(&mut self, value: Value, register: Register) {
        self.registers[value.index()] = register;
    }

    /// `None` unless the value takes two registers.
    pub fn high_register(&self, value: Value) -> Option<Register> {
        self.highs.get(value.index()).copied().filter(|_| value.ty() == ValueType::I64)
    }

    pub fn set_high(&mut self, value: Value, register: Register) {
        self.highs[value.index()] = register;
    }

    pub fn alias_pair(&mut self, value: Value, [low, high]: [Register; 2]) {
        self.alias(value, low);
        self.set_high(value, high);
    }

    /// Gives the value new registers, which nothing has written.
    pub fn renew(&mut self, value: Value) {
        self.registers[value.index()] = self.fresh();
        if self.high_register(value).is_some() {
            self.highs[value.index()] = self.fresh();
        }
    }

    /// The registers that carry `value` into the block parameter `param`.
    pub fn pass(&mut self, value: Value, param: Value) -> Registers {
        if let Some(bank) = self.only_bank(param) {
            return smallvec![self.float_register(value, bank.format)];
        }
        self.fetch_integer(value);
        if self.high_register(param).is_some() {
            self.pair(value).into()
        } else {
            smallvec![self.register(value)]
        }
    }

    /// What `validate` should know of a live value. It knows where a constant is zero.
    pub fn notes(&self, value: Value) -> impl Iterator<Item = Note> + use<> {
        let (is_fixed, low) = (self.is_fixed(value), (Fact::Low(value, ()), self.register(value)));
        let halves =
            [low].into_iter().chain(self.high_register(value).map(|high| (Fact::High(value, ()), high)));
        let (bank, is_only) = (self.bank(value), self.only_bank(value).is_some());
        halves
            .filter(move |half| !is_only && (!is_fixed || half.1 != ZERO))
            .chain(bank.map(|bank| (Fact::Float(bank.format, value, ()), bank.register)))
            .map(move |(about, register)| note(about, register, is_fixed))
    }

    pub fn note_load(&mut self, register: Register) {
        if self.target.splits_words() {
            self.loaded.insert(register.var());
        }
    }

    pub fn fresh(&mut self) -> Register {
        self.next_register += 1;
        Var::numbered(self.next_register - 1).into()
    }

    pub fn emit(&mut self, instr: impl Into<Instr>) {
        self.blocks[self.label.index()].body.push(instr.into());
    }

    pub fn inst(&mut self, inst: Inst<Register>) {
        let is_like_mark = sysi_ir::abi::hardware::Mark::with(inst.op, inst.imm).is_some();
        self.emit(Basic::new(self.span, if is_like_mark { Inst { op: Op::Mv, ..inst } } else { inst }));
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
        self.blocks[self.label.index()].end = end;
    }
}
