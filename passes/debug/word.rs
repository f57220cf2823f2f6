//! An expression for a 64-bit word, over the values of a function.

use std::rc::Rc;

use sysi_ir::graph::Value;
use sysi_ir::graph::sysi::Op;
use sysi_ir::relation::{Expr, Place, Side};
use sysi_ir::{BinOp, Name, Region, Width};

/// A larger expression is given up.
const LARGEST: usize = 24;

#[derive(Clone, Debug, PartialEq)]
pub enum Word {
    Unknown,
    Const(i64),
    /// The address of a slot, and of a datum.
    Slot(Name),
    Data(Name),
    /// By its number. It counts only where its definition dominates.
    Value(usize),
    Binary(BinOp, Rc<[Word; 2]>),
    Extend(Width, Rc<Word>),
    /// What is at the address when the program is stopped.
    Load(Width, Region, Rc<Word>),
    /// Two ways to the same word.
    Either(Rc<[Word; 2]>),
}

impl From<Value> for Word {
    fn from(value: Value) -> Word {
        Word::Value(value.index())
    }
}

impl Word {
    fn operands(&self) -> &[Word] {
        match self {
            Word::Binary(_, both) | Word::Either(both) => &both[..],
            Word::Extend(_, only) | Word::Load(_, _, only) => std::slice::from_ref(only),
            Word::Unknown | Word::Const(_) | Word::Slot(_) | Word::Data(_) | Word::Value(_) => &[],
        }
    }

    fn size(&self) -> usize {
        1 + self.operands().iter().map(Word::size).sum::<usize>()
    }

    fn if_known(self) -> Word {
        if self.operands().contains(&Word::Unknown) || self.size() > LARGEST { Word::Unknown } else { self }
    }

    pub fn binary(op: BinOp, lhs: Word, rhs: Word) -> Word {
        use BinOp::*;
        match (op, &lhs, &rhs) {
            (_, &Word::Const(a), &Word::Const(b)) => op.apply(a, b).map_or(Word::Unknown, Word::Const),
            (_, Word::Const(_), _) if op.is_commutative() => Word::binary(op, rhs, lhs),
            (Add | Sub | Or | Xor | Shl | Shr | Sar, _, Word::Const(0)) | (Mul | Div, _, Word::Const(1)) => {
                lhs
            }
            (Add, Word::Binary(Add, inner), &Word::Const(b)) => match inner[1] {
                Word::Const(a) => inner[0].clone().plus(a.wrapping_add(b)),
                _ => Word::Binary(op, Rc::new([lhs, rhs])).if_known(),
            },
            _ => Word::Binary(op, Rc::new([lhs, rhs])).if_known(),
        }
    }

    pub fn plus(self, offset: i64) -> Word {
        Word::binary(BinOp::Add, self, Word::Const(offset))
    }

    pub fn extend(self, width: Width) -> Word {
        match self {
            Word::Const(number) => Word::Const(width.extend(number)),
            _ if width == Width::I64 => self,
            _ => Word::Extend(width, Rc::new(self)).if_known(),
        }
    }

    pub fn load(self, width: Width, region: Region) -> Word {
        Word::Load(width, region, Rc::new(self)).if_known()
    }

    pub fn or(self, other: Word) -> Word {
        match (self, other) {
            (Word::Unknown, only) | (_, only @ Word::Const(_)) => only,
            (first, second)
                if second == Word::Unknown || first == second || first.size() + second.size() >= LARGEST =>
            {
                first
            }
            (first, second) => Word::Either(Rc::new([first, second])),
        }
    }

    /// What an operation gives, if that follows from its operands alone.
    pub fn of(op: &Op, operand: impl Fn(Value) -> Word) -> Word {
        match op {
            Op::Const(node) => Word::Const(node.value),
            Op::SlotAddress(node) => Word::Slot(node.name),
            Op::DataAddress(node) => Word::Data(node.name),
            Op::Binary(node) => Word::binary(node.op, operand(node.lhs), operand(node.rhs)),
            Op::Sext(node) => operand(node.operand).extend(node.width),
            _ => Word::Unknown,
        }
    }

    /// What a hint says, over the values of the new function.
    pub fn said(expr: &Expr) -> Word {
        match expr {
            &Expr::At(Place::Value(Side::After, value)) => Word::Value(value),
            &Expr::Const(number) => Word::Const(number),
            Expr::Binary(op, both) => Word::binary(*op, Word::said(&both[0]), Word::said(&both[1])),
            Expr::Extend(width, operand) => Word::said(operand).extend(*width),
            Expr::At(_) | Expr::Load(..) => Word::Unknown,
        }
    }

    /// The slot that it points into, and how far.
    pub fn in_slot(&self) -> Option<(Name, i64)> {
        match self {
            &Word::Slot(name) => Some((name, 0)),
            Word::Binary(BinOp::Add, both) => match **both {
                [Word::Slot(name), Word::Const(offset)] => Some((name, offset)),
                _ => None,
            },
            Word::Either(both) => both.iter().find_map(Word::in_slot),
            _ => None,
        }
    }

    /// Replaces each part for which `change` gives another, from the leaves up. `None` if it gives none.
    pub fn changed(&self, change: &impl Fn(&Word) -> Option<Word>) -> Option<Word> {
        let old = self.operands();
        let mut new = [0, 1].map(|at| old.get(at)?.changed(change));
        if new == [None, None] {
            return change(self);
        }
        let mut operand = |at: usize| new[at].take().unwrap_or_else(|| old[at].clone());
        let rebuilt = match *self {
            Word::Binary(op, _) => Word::binary(op, operand(0), operand(1)),
            Word::Extend(width, _) => operand(0).extend(width),
            Word::Load(width, region, _) => {
                let load = operand(0).load(width, region);
                change(&load).unwrap_or(load)
            }
            _ => operand(0).or(operand(1)),
        };
        Some(rebuilt)
    }
}
