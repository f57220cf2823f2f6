//! On RV32 the hints bound the values that have only one register. This proves those bounds: each
//! follows from its value's definition and from the bounds of the operands.

use super::module::Definition;
use super::state::Checker;
use crate::ir::BinOp::{self, *};
use crate::ir::Width;
use crate::ir::graph::Value;
use crate::ir::graph::sysi::{Op, Range};
use crate::symbolic::Judged;

/// The least and the greatest signed number that a word can be.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bound(pub i64, pub i64);

impl Bound {
    pub const ANY: Bound = Bound(i64::MIN, i64::MAX);

    fn of((lo, hi): (i64, i64)) -> Bound {
        Bound(lo, hi)
    }

    pub fn is_within(self, outer: Bound) -> bool {
        outer.0 <= self.0 && self.1 <= outer.1
    }

    pub fn is_signed(self) -> bool {
        self.is_within(Bound::of(Width::I32.range()))
    }

    pub fn is_unsigned(self) -> bool {
        self.is_within(Bound::of(Width::U32.range()))
    }

    pub fn is_narrow(self) -> bool {
        self.is_signed() || self.is_unsigned()
    }

    fn meet(self, fact: &Option<Range>) -> Bound {
        fact.as_ref().map_or(self, |fact| Bound(self.0.max(fact.lo), self.1.min(fact.hi)))
    }

    /// The bound of an operator's result, wherever that is defined.
    pub fn after(op: BinOp, a: Bound, b: Bound) -> Bound {
        let (count, signed) = ((b.0 == b.1).then_some(b.0 & 63), Bound::of(Width::I32.range()));
        let both = |kind: &Bound| a.is_within(*kind) && b.is_within(*kind);
        match (op, count) {
            _ if op.is_comparison() => Bound(0, 1),
            _ if op.is_narrow() => signed,
            (And, _) if a.0 >= 0 || b.0 >= 0 => {
                Bound(0, [a, b].iter().filter(|it| it.0 >= 0).fold(i64::MAX, |least, it| least.min(it.1)))
            }
            (And | Or | Xor | Min | Max | Minu | Maxu, _) => {
                [Bound(0, signed.1), signed, Bound::of(Width::U32.range())]
                    .into_iter()
                    .find(both)
                    .unwrap_or(Bound::ANY)
            }
            (Sar, Some(count)) => Bound(a.0 >> count, a.1 >> count),
            (Shr | Sar, _) if a.0 >= 0 => Bound(0, a.1 >> count.unwrap_or(0)),
            (Shr, Some(count @ 1..)) => Bound(0, (u64::MAX >> count) as i64),
            (Div | Divu | Rem | Remu, _) if a.0 >= 0 && b.0 >= 0 => Bound(0, a.1),
            (Rem, _) if a.is_signed() => signed,
            (Div, _) if a.is_signed() && b.0 >= 0 => signed,
            _ => Bound::ANY,
        }
    }
}

impl Checker<'_> {
    pub fn bound(&self, value: Value) -> Bound {
        self.bounds.get(value.index()).copied().unwrap_or(Bound::ANY)
    }

    fn bound_by(&self, definition: Definition) -> Bound {
        match definition {
            Definition::Passed(word) => Bound::of(word.range),
            Definition::Op(Op::Const(it)) => Bound(it.value, it.value),
            Definition::Op(Op::Binary(it)) => {
                Bound::after(it.op, self.bound(it.lhs), self.bound(it.rhs)).meet(&it.range)
            }
            Definition::Op(Op::Load(it)) => Bound::of(it.width.range()).meet(&it.range),
            Definition::Op(Op::Sext(it)) => Bound::of(it.width.range()),
            Definition::Op(Op::DeviceLoad(it)) => Bound::of(it.width.range()),
            Definition::Op(Op::SlotAddress(_) | Op::DataAddress(_)) => Bound::of(Width::U32.range()),
        }
    }

    pub fn read_bounds(&mut self) -> Judged {
        if self.bits == 64 {
            return Ok(());
        }
        let constant = |definition: &Option<Definition>| match definition {
            Some(Definition::Op(Op::Const(it))) => Bound(it.value, it.value),
            _ => Bound::ANY,
        };
        self.bounds = self.definitions.iter().map(constant).collect();
        for &(value, lo, hi) in self.hints.ranges.iter().filter(|it| it.0.index() < self.definitions.len()) {
            self.bounds[value.index()] = Bound(lo, hi);
        }
        let defined = (0..)
            .map(Value)
            .zip(&self.definitions)
            .filter_map(|(value, it)| Some((value, self.bound_by((*it)?))));
        let edges = self.function.blocks.iter().flat_map(|block| block.end.edges());
        let passed = edges.flat_map(|edge| self.function.block(edge.label).params.iter().zip(&edge.args));
        let mut claims = defined.chain(passed.map(|(&param, &arg)| (param, self.bound(arg))));
        match claims.find(|&(value, found)| {
            !found.is_within(self.bound(value)) || self.bound(value).0 > self.bound(value).1
        }) {
            Some((value, _)) => Err(self
                .judge
                .failure(format!("the hinted bounds of {value} do not follow from its definition"))),
            None => Ok(()),
        }
    }
}
