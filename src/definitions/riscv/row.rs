//! The columns of the instruction table, and what follows from them.
//!
//! Claim: what an instruction reads, writes and does next is worked out from its row alone, so no two users can
//! disagree.

use std::ops::RangeInclusive;

use super::{Alu, Class, Condition, Fpu, Op, Reg, RegSet};
use sysi_base::{Extension, Float, Target, Xlen};

#[derive(Clone, Copy, Debug)]
pub struct Row {
    pub mnemonic: &'static str,
    /// The operands in the order they are written. `rd` is defined; `rs1`, `rs2` and `rs3` are used.
    pub fields: &'static [Field],
    pub form: Form,
    /// `None` if every target has it.
    pub extension: Option<Extension>,
}

/// One written operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Field {
    Rd,
    Rs1,
    Rs2,
    /// These four are floating-point registers.
    Fd,
    Fs1,
    Fs2,
    Fs3,
    Imm(Imm),
    /// `imm(rs1)`.
    Memory(Imm),
    /// `(rs1)`. The immediate holds the `aq` and `rl` bits.
    AtomicMemory,
    /// A place in the code. The immediate is its distance.
    Label(Imm),
    /// A function or datum. The immediate is its distance.
    Symbol,
    /// The immediate is the number of a control register.
    Csr,
    /// A five-bit number, held where `rs1` would be.
    CsrBits,
    /// The two sets of accesses that a fence orders.
    FenceSets,
}

/// A kind of immediate: its range, and where its bits go.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Imm {
    I,
    S,
    B,
    U,
    J,
    Shift,
    WordShift,
    Unsigned12,
    Ordering,
    /// A rounding mode, which need not be written.
    Rounding,
    /// The bits of a float.
    Float(Float),
    /// Anything that fits a register.
    Any,
}

impl Imm {
    pub fn range(self, target: Target) -> RangeInclusive<i64> {
        match (self, target.xlen()) {
            (Imm::I | Imm::S, _) => -2048..=2047,
            (Imm::B, _) => -4096..=4094,
            (Imm::U, _) => 0..=0xF_FFFF,
            (Imm::J, _) => -0x10_0000..=0xF_FFFE,
            (Imm::Shift, Xlen::X64) => 0..=63,
            (Imm::Shift | Imm::WordShift, _) => 0..=31,
            (Imm::Unsigned12, _) => 0..=0xFFF,
            (Imm::Ordering, _) => 0..=3,
            (Imm::Rounding, _) => 0..=7,
            (Imm::Float(Float::F32), _) => 0..=u32::MAX.into(),
            (Imm::Any, Xlen::X64) | (Imm::Float(Float::F64), _) => i64::MIN..=i64::MAX,
            (Imm::Any, Xlen::X32) => i32::MIN.into()..=u32::MAX.into(),
        }
    }

    pub fn fits(self, value: i64, target: Target) -> bool {
        let is_reserved = self == Imm::Rounding && matches!(value, 5 | 6);
        self.range(target).contains(&value)
            && !is_reserved
            && (value % 2 == 0 || !matches!(self, Imm::B | Imm::J))
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Form {
    /// A real instruction: its bits with every operand zero, and its meaning.
    Encoded(u32, Action),
    /// A real instruction that RV32 lacks.
    Encoded64(u32, Action),
    /// A real instruction whose bits on RV32, given first, are not those on RV64.
    EncodedEach(u32, u32, Action),
    /// Another instruction, with these as its `rd`, `rs1` and `rs2`, and a fixed immediate if there is one.
    Alias(Op, [Source; 3], Option<i64>),
    /// Several instructions, which `expand` chooses.
    Sequence(Action),
}

/// Where an alias takes a register from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    Rd,
    Rs1,
    Rs2,
    Fixed(Reg),
}

/// What an instruction does. Sizes are in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    /// `rd = rs1 op x`, where `x` is `rs2` if the row has one, or else the immediate.
    Compute(Alu),
    /// The same on the low 32 bits, sign-extended.
    ComputeWord(Alu),
    /// The same as `Compute`, on the low 32 bits of `rs1`, zero-extended.
    ComputeUnsignedWord(Alu),
    Float(Fpu),
    /// Into a floating-point register, it boxes what it loads.
    Load(u8),
    LoadUnsigned(u8),
    Store(u8),
    /// `rd = imm << 12`.
    Upper,
    /// `rd = pc + (imm << 12)`.
    UpperPc,
    Branch(Condition),
    JumpAndLink,
    JumpAndLinkRegister,
    /// `rd = imm`.
    Constant,
    /// `rd = symbol`.
    Address,
    /// `rd` is the low bytes of `rs1`, sign-extended.
    Extend(u8),
    ExtendUnsigned(u8),
    Call,
    TailCall,
    LoadReserved(u8),
    StoreConditional(u8),
    Atomic(Amo, u8),
    /// Reads a control register and replaces it.
    CsrWrite,
    CsrSet,
    CsrClear,
    /// Fences, traps and waiting.
    System,
}

/// What an atomic instruction leaves in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Amo {
    Swap,
    Combine(Alu),
}

/// Where control goes after an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flow {
    Next,
    Branch,
    Jump,
    /// To another function and back.
    Call,
    /// Out of the function, or to an address in a register.
    Leave,
}

impl Op {
    pub fn mnemonic(self) -> &'static str {
        self.row().mnemonic
    }

    pub fn is_pseudo(self) -> bool {
        matches!(self.row().form, Form::Alias(..) | Form::Sequence(_))
    }

    /// Whether registers of this width have it, given its extension.
    pub fn suits(self, xlen: Xlen) -> bool {
        match self.row().form {
            Form::Encoded64(..) | Form::Sequence(Action::ExtendUnsigned(4)) => xlen == Xlen::X64,
            Form::Alias(base, ..) => base.suits(xlen),
            Form::Encoded(..) | Form::EncodedEach(..) | Form::Sequence(_) => true,
        }
    }

    pub fn exists_on(self, target: Target) -> bool {
        self.suits(target.xlen()) && self.row().extension.is_none_or(|extension| target.has(extension))
    }

    /// For an alias, the meaning of the instruction that it stands for.
    pub const fn action(self) -> Action {
        match self.row().form {
            Form::Encoded(_, action) | Form::Encoded64(_, action) => action,
            Form::EncodedEach(_, _, action) | Form::Sequence(action) => action,
            Form::Alias(base, ..) => base.action(),
        }
    }

    pub const fn has_rd(self) -> bool {
        matches!(self.row().fields, [Field::Rd | Field::Fd, ..])
    }

    pub fn has_rs1(self) -> bool {
        self.row()
            .fields
            .iter()
            .any(|field| matches!(field, Field::Rs1 | Field::Fs1 | Field::Memory(_) | Field::AtomicMemory))
    }

    /// Whether a small number stands where `rs1` would.
    pub const fn has_bits(self) -> bool {
        matches!(self.row().fields, [.., Field::CsrBits])
    }

    pub const fn has_rs2(self) -> bool {
        matches!(
            self.row().fields,
            [Field::Rs2 | Field::Fs2, ..] | [_, Field::Rs2, ..] | [_, _, Field::Rs2 | Field::Fs2, ..]
        )
    }

    pub const fn has_rs3(self) -> bool {
        matches!(self.row().fields, [_, _, _, Field::Fs3, ..])
    }

    /// The class of `rd`, `rs1`, `rs2` and `rs3`. One that the row lacks is the integer `zero`.
    pub fn classes(self) -> [Class; 4] {
        let class = |field| if self.row().fields.contains(&field) { Class::Float } else { Class::Integer };
        [Field::Fd, Field::Fs1, Field::Fs2, Field::Fs3].map(class)
    }

    /// The widest float that it needs registers for.
    pub fn float_width(self) -> Option<Float> {
        [(Extension::F, Float::F32), (Extension::D, Float::F64)]
            .into_iter()
            .find(|it| Some(it.0) == self.row().extension)
            .map(|it| it.1)
    }

    /// The load and the store of a float.
    pub fn float_accesses(format: Float) -> [Op; 2] {
        match format {
            Float::F32 => [Op::Flw, Op::Fsw],
            Float::F64 => [Op::Fld, Op::Fsd],
        }
    }

    /// The load and the store of all of `reg`, and their size in bytes.
    pub fn whole_accesses(reg: Reg, target: Target) -> ([Op; 2], u32) {
        match target.floats().filter(|_| reg.is_float()) {
            Some(format) => (Op::float_accesses(format), format.bytes()),
            None => ([Op::load_register(target), Op::store_register(target)], target.register_bytes()),
        }
    }

    /// The copy of all of a register of this class.
    pub fn copy(class: Class, target: Target) -> Op {
        match (class, target.floats()) {
            (Class::Integer, _) => Op::Mv,
            (Class::Float, Some(Float::F64)) => Op::FmvD,
            (Class::Float, Some(Float::F32) | None) => Op::FmvS,
        }
    }

    pub fn immediate(self) -> Option<Imm> {
        self.row().fields.iter().find_map(|field| match *field {
            Field::Imm(kind) | Field::Memory(kind) | Field::Label(kind) => Some(kind),
            Field::Csr | Field::FenceSets => Some(Imm::Unsigned12),
            Field::AtomicMemory => Some(Imm::Ordering),
            Field::Symbol => Some(Imm::Any),
            Field::Rd
            | Field::Rs1
            | Field::Rs2
            | Field::Fd
            | Field::Fs1
            | Field::Fs2
            | Field::Fs3
            | Field::CsrBits => None,
        })
    }

    pub fn flow(self) -> Flow {
        use Action::*;
        let links = !matches!(self.row().form, Form::Alias(_, [Source::Fixed(Reg::ZERO), ..], _));
        match self.action() {
            Branch(_) => Flow::Branch,
            JumpAndLink | JumpAndLinkRegister if links => Flow::Call,
            Call => Flow::Call,
            JumpAndLink => Flow::Jump,
            JumpAndLinkRegister | TailCall => Flow::Leave,
            System | CsrWrite if matches!(self, Op::Mret | Op::Sret | Op::Unimp) => Flow::Leave,
            Compute(_)
            | ComputeWord(_)
            | ComputeUnsignedWord(_)
            | Action::Float(_)
            | Upper
            | UpperPc
            | Constant
            | Address
            | Extend(_)
            | ExtendUnsigned(_)
            | Load(_)
            | LoadUnsigned(_)
            | Store(_)
            | LoadReserved(_)
            | StoreConditional(_)
            | Atomic(..)
            | CsrWrite
            | CsrSet
            | CsrClear
            | System => Flow::Next,
        }
    }

    /// The registers that are read without being written as operands, but for a call's arguments.
    pub fn implicit_uses(self) -> RegSet {
        if matches!(self, Op::Ret | Op::Tail) { RegSet::of(Reg::RA) } else { RegSet::EMPTY }
    }

    /// The registers, other than `rd`, that may hold something else afterwards.
    pub fn clobbers(self) -> RegSet {
        match self.flow() {
            Flow::Call => RegSet::CALLER_SAVED,
            Flow::Leave if self == Op::Tail => RegSet::of(Reg::T1),
            Flow::Next | Flow::Branch | Flow::Jump | Flow::Leave => RegSet::EMPTY,
        }
    }

    /// Whether its only effect is to write `rd`, and perhaps to raise floating-point flags.
    pub fn is_pure(self) -> bool {
        use Action::*;
        matches!(
            self.action(),
            Compute(_)
                | ComputeWord(_)
                | ComputeUnsignedWord(_)
                | Action::Float(_)
                | Upper
                | Constant
                | Address
                | Extend(_)
                | ExtendUnsigned(_)
        )
    }

    /// The first row, aliases apart, that has this meaning, and that has an `rs2` or not.
    pub fn find(action: Action, has_rs2: bool) -> Option<Op> {
        let has_meaning = |op: &Op| op.action() == action && !matches!(op.row().form, Form::Alias(..));
        Op::ALL.iter().copied().find(|op| has_meaning(op) && op.has_rs2() == has_rs2)
    }

    pub fn branch(condition: Condition) -> Op {
        Op::find(Action::Branch(condition), true).expect("every condition has a branch")
    }

    /// The load of a whole register.
    pub fn load_register(target: Target) -> Op {
        match target.xlen() {
            Xlen::X32 => Op::Lw,
            Xlen::X64 => Op::Ld,
        }
    }

    /// The store of a whole register.
    pub fn store_register(target: Target) -> Op {
        match target.xlen() {
            Xlen::X32 => Op::Sw,
            Xlen::X64 => Op::Sd,
        }
    }

    /// The rows with this mnemonic; they differ in their operands.
    pub fn named(mnemonic: &str) -> &'static [Op] {
        type Index = rustc_hash::FxHashMap<&'static str, Vec<Op>>;
        static INDEX: std::sync::LazyLock<Index> = std::sync::LazyLock::new(|| {
            let mut index = Index::default();
            Op::ALL.iter().for_each(|&op| index.entry(op.mnemonic()).or_default().push(op));
            index
        });
        INDEX.get(mnemonic).map_or(&[], Vec::as_slice)
    }
}
