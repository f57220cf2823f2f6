//! A variable at one instruction, in terms of registers and the frame. DWARF computes on words of a register's
//! width, so on RV32 each half of a word is a term of its own.

use rustc_hash::FxHashMap;

use crate::follow::Definitions;
use crate::point::{Binding, Part};
use crate::word::Word;
use gimli::{
    DW_OP_and, DW_OP_div, DW_OP_eq, DW_OP_le, DW_OP_lt, DW_OP_minus, DW_OP_mod, DW_OP_mul, DW_OP_ne,
    DW_OP_or, DW_OP_plus, DW_OP_shl, DW_OP_shr, DW_OP_shra, DW_OP_xor, DwOp,
};
use sysi_ir::graph::Label;
use sysi_ir::machine::hints::{Fact, Place};
use sysi_ir::{BinOp, Name, Target, ValueType, Width};
use sysi_riscv::{Reg, RegSet};

/// How many definitions are looked through, for a value that is held nowhere.
const DEEPEST: u32 = 3;

#[derive(Clone, PartialEq)]
pub enum Term {
    Const(i64),
    Register(Reg),
    /// An address, from `sp` on entry.
    Frame(i64),
    Symbol(Name),
    /// Of so many bytes, zero-extended.
    Load(u32, Box<Term>),
    Apply(DwOp, Box<[Term; 2]>),
}

#[derive(Clone, PartialEq)]
pub struct Piece {
    pub offset: u32,
    pub bytes: u32,
    pub term: Term,
}

#[derive(Clone, PartialEq)]
pub enum Location {
    Memory(Term),
    /// With the size of the whole.
    Pieces(Vec<Piece>, u32),
}

pub struct Locator<'l> {
    pub facts: &'l [Fact],
    pub values: &'l Definitions<'l>,
    pub types: &'l FxHashMap<usize, ValueType>,
    pub slots: &'l FxHashMap<Name, i64>,
    pub depth: i64,
    pub block: Label,
    pub point: usize,
    pub target: Target,
}

impl Term {
    fn apply(self, op: DwOp, other: Term) -> Term {
        match (&self, &other) {
            (&Term::Frame(a), &Term::Const(b)) if op == DW_OP_plus => Term::Frame(a.wrapping_add(b)),
            (_, Term::Const(0))
                if [DW_OP_plus, DW_OP_minus, DW_OP_or, DW_OP_xor, DW_OP_shl, DW_OP_shr, DW_OP_shra]
                    .contains(&op) =>
            {
                self
            }
            (_, Term::Const(0)) if op == DW_OP_and => other,
            _ => Term::Apply(op, Box::new([self, other])),
        }
    }

    fn with(self, op: DwOp, number: i64) -> Term {
        self.apply(op, Term::Const(number))
    }
}

impl Locator<'_> {
    fn bits(&self) -> i64 {
        self.target.register_bits().into()
    }

    /// The stack lasts longest, and then a register that calls keep.
    fn held(&self, wanted: impl Fn(Fact) -> bool, bytes: u32) -> Option<Term> {
        let rank = |place: &Place| {
            if let Place::Register(reg) = *place {
                (1 + usize::from(RegSet::CALLER_SAVED.contains(reg)), reg.index() as i64)
            } else {
                (0, 0)
            }
        };
        let is_there = |place: &Place| !matches!(*place, Place::Stack(offset) if offset < -self.depth);
        Some(
            match self
                .facts
                .iter()
                .filter(|&&it| wanted(it))
                .map(|it| it.place())
                .filter(is_there)
                .min_by_key(rank)?
            {
                Place::Register(Reg::ZERO) => Term::Const(0),
                Place::Register(reg) => Term::Register(reg),
                Place::Stack(offset) => Term::Load(bytes, Box::new(Term::Frame(offset))),
            },
        )
    }

    fn reaches(&self, value: usize) -> Option<()> {
        self.values.reaches(value, self.block, self.point).then_some(())
    }

    fn definition(&self, value: usize, depth: u32) -> Option<Word> {
        let op = self.values.get(value)?.op.filter(|op| depth < DEEPEST || op.operands().is_empty())?;
        Some(Word::of(op, Word::from))
    }

    fn extended(&self, term: Term, width: Width) -> Term {
        match self.bits() - i64::from(width.bits()) {
            ..=0 => term,
            spare if width.is_signed() => term.with(DW_OP_shl, spare).with(DW_OP_shra, spare),
            _ => term.with(DW_OP_and, width.mask()),
        }
    }

    fn below(&self, op: DwOp, a: Term, b: Term) -> Term {
        let sign = -1 << (self.bits() - 1);
        a.with(DW_OP_xor, sign).apply(op, b.with(DW_OP_xor, sign))
    }

    /// Whether, on RV32, the word is the sign extension of its low half.
    fn is_small(&self, word: &Word) -> bool {
        match *word {
            Word::Const(number) => i32::try_from(number).is_ok(),
            Word::Value(value) => self.types.get(&value) == Some(&ValueType::I32),
            Word::Extend(width, _) | Word::Load(width, ..) => width.value_type() == ValueType::I32,
            Word::Binary(op, _) => op.is_narrow() || op.is_comparison(),
            _ => false,
        }
    }

    /// As much of the word as fits a register.
    fn low(&self, word: &Word, depth: u32) -> Option<Term> {
        match word {
            Word::Unknown => None,
            Word::Const(number) => Some(Term::Const(self.target.wrap(*number))),
            Word::Slot(name) => {
                self.slots.get(name).filter(|&&at| at >= -self.depth).map(|&at| Term::Frame(at))
            }
            Word::Data(name) => Some(Term::Symbol(*name)),
            &Word::Value(value) => {
                self.reaches(value)?;
                let held = self.held(
                    |it| matches!(it, Fact::Low(it, _) if it.index() == value),
                    self.target.register_bytes(),
                );
                held.or_else(|| self.low(&self.definition(value, depth)?, depth + 1))
            }
            Word::Extend(width, operand) => Some(self.extended(self.low(operand, depth)?, *width)),
            Word::Load(width, _, address) => {
                let load = Term::Load(
                    width.bytes().min(self.target.register_bytes()),
                    Box::new(self.low(address, depth)?),
                );
                Some(if width.is_signed() { self.extended(load, *width) } else { load })
            }
            Word::Either(both) => both.iter().find_map(|it| self.low(it, depth)),
            Word::Binary(op, both) => self.operation(*op, both, depth),
        }
    }

    fn operation(&self, op: BinOp, [lhs, rhs]: &[Word; 2], depth: u32) -> Option<Term> {
        use BinOp::*;
        let (splits, count) =
            (self.target.splits_words(), if let Word::Const(count) = rhs { Some(count & 63) } else { None });
        match (op, count) {
            (Pack, _) => return self.low(lhs, depth),
            (Shl, Some(32..)) if splits => return Some(Term::Const(0)),
            (Shr, Some(count @ 32..)) if splits => {
                return Some(self.high(lhs, depth)?.with(DW_OP_shr, count - 32));
            }
            (Sar, Some(count @ 32..)) if splits => {
                return Some(self.high(lhs, depth)?.with(DW_OP_shra, count - 32));
            }
            (Shr | Sar, Some(count @ 1..)) if splits => {
                return Some(
                    self.low(lhs, depth)?
                        .with(DW_OP_shr, count)
                        .apply(DW_OP_or, self.high(lhs, depth)?.with(DW_OP_shl, 32 - count)),
                );
            }
            _ => {}
        }
        let (a, b) = (self.low(lhs, depth)?, self.low(rhs, depth)?);
        let is_whole = !splits || op.is_narrow() || self.is_small(lhs) && self.is_small(rhs);
        let narrow = |term: Term, width| if op.is_narrow() { self.extended(term, width) } else { term };
        let mask = if op.is_narrow() { 31 } else { 63 };
        let shift = count.map_or_else(|| b.clone().with(DW_OP_and, mask), |count| Term::Const(count & mask));
        let term = match op.plain() {
            Add => a.apply(DW_OP_plus, b),
            Sub => a.apply(DW_OP_minus, b),
            Mul => a.apply(DW_OP_mul, b),
            And => a.apply(DW_OP_and, b),
            Or => a.apply(DW_OP_or, b),
            Xor => a.apply(DW_OP_xor, b),
            Shl if !splits || op.is_narrow() || count.is_some() => a.apply(DW_OP_shl, shift),
            Shr if !splits || op.is_narrow() => narrow(a, Width::U32).apply(DW_OP_shr, shift),
            Sar if !splits || op.is_narrow() => narrow(a, Width::I32).apply(DW_OP_shra, shift),
            Div | Rem if is_whole && matches!(b, Term::Const(1.. | ..-1)) && !op.is_narrow() => {
                let quotient = a.clone().apply(DW_OP_div, b.clone());
                if op == Div { quotient } else { a.apply(DW_OP_minus, quotient.apply(DW_OP_mul, b)) }
            }
            Remu if !splits && op == Remu && matches!(b, Term::Const(1..)) => a.apply(DW_OP_mod, b),
            Eq if is_whole => a.apply(DW_OP_eq, b),
            Ne if is_whole => a.apply(DW_OP_ne, b),
            Lt if is_whole => a.apply(DW_OP_lt, b),
            Le if is_whole => a.apply(DW_OP_le, b),
            Ltu if is_whole => self.below(DW_OP_lt, a, b),
            Leu if is_whole => self.below(DW_OP_le, a, b),
            _ => return None,
        };
        Some(narrow(term, Width::I32))
    }

    /// On RV32.
    fn high(&self, word: &Word, depth: u32) -> Option<Term> {
        use BinOp::*;
        match word {
            Word::Const(number) => Some(Term::Const(number >> 32)),
            Word::Extend(width, _) | Word::Load(width, ..) if !width.is_signed() => Some(Term::Const(0)),
            _ if self.is_small(word) => Some(self.low(word, depth)?.with(DW_OP_shra, 31)),
            &Word::Value(value) => {
                self.reaches(value)?;
                let held = self.held(|it| matches!(it, Fact::High(it, _) if it.index() == value), 4);
                held.or_else(|| self.high(&self.definition(value, depth)?, depth + 1))
            }
            Word::Load(_, _, address) => {
                Some(Term::Load(4, Box::new(self.low(address, depth)?.with(DW_OP_plus, 4))))
            }
            Word::Either(both) => both.iter().find_map(|it| self.high(it, depth)),
            Word::Binary(Pack, both) => self.low(&both[1], depth),
            Word::Binary(And, both) if matches!(both[1], Word::Const(0..=0xFFFF_FFFF)) => {
                Some(Term::Const(0))
            }
            Word::Binary(Shr, both) => match both[1] {
                Word::Const(count @ 0..32) => Some(self.high(&both[0], depth)?.with(DW_OP_shr, count)),
                _ => None,
            },
            Word::Binary(op @ (Add | Sub | And | Or | Xor), both) => {
                let (a, b, low) =
                    (self.high(&both[0], depth)?, self.high(&both[1], depth)?, |it| self.low(it, depth));
                Some(match op {
                    Add => a
                        .apply(DW_OP_plus, b)
                        .apply(DW_OP_plus, self.below(DW_OP_lt, low(word)?, low(&both[0])?)),
                    Sub => a
                        .apply(DW_OP_minus, b)
                        .apply(DW_OP_minus, self.below(DW_OP_lt, low(&both[0])?, low(&both[1])?)),
                    And => a.apply(DW_OP_and, b),
                    Or => a.apply(DW_OP_or, b),
                    _ => a.apply(DW_OP_xor, b),
                })
            }
            _ => None,
        }
    }

    /// The same low bytes, without the masks and extensions that leave those alone.
    fn bare(word: &Word, bytes: u32) -> &Word {
        match word {
            Word::Extend(width, operand) if width.bytes() >= bytes => Locator::bare(operand, bytes),
            Word::Binary(BinOp::And, both) if matches!(both[1], Word::Const(mask) if mask.trailing_ones() >= 8 * bytes) => {
                Locator::bare(&both[0], bytes)
            }
            _ => word,
        }
    }

    fn float(&self, word: &Word, bytes: u32) -> Option<Term> {
        match *Locator::bare(word, bytes) {
            Word::Value(value) => {
                self.reaches(value)?;
                let held = self.held(|it| matches!(it, Fact::Float(format, it, _) if it.index() == value && format.bits() >= 8 * bytes), bytes);
                held.or_else(|| self.float(&self.definition(value, 0)?, bytes))
            }
            Word::Either(ref both) => both.iter().find_map(|it| self.float(it, bytes)),
            _ => None,
        }
    }

    fn pieces(&self, &Part { offset, bytes, ref word }: &Part) -> Vec<Piece> {
        let (word, most) = (Locator::bare(word, bytes), self.target.register_bytes());
        if let Some(term) = self.float(word, bytes) {
            return vec![Piece { offset, bytes, term }];
        }
        let low = self.low(word, 0).map(|term| Piece { offset, bytes: bytes.min(most), term });
        let high = (bytes > most).then(|| self.high(word, 0)).flatten().map(|term| Piece {
            offset: offset + most,
            bytes: most,
            term,
        });
        // Half a number is of no use.
        if bytes > most && (low.is_none() || high.is_none()) {
            Vec::new()
        } else {
            low.into_iter().chain(high).collect()
        }
    }

    pub fn locate(&self, binding: &Binding) -> Option<Location> {
        if let Some(address) = self.low(&binding.address, 0) {
            return Some(Location::Memory(address));
        }
        let pieces: Vec<_> = binding.parts.iter().flat_map(|part| self.pieces(part)).collect();
        (!pieces.is_empty()).then_some(Location::Pieces(pieces, binding.size))
    }
}
