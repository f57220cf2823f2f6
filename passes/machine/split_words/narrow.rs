//! Which values fit 32 bits. Each bound follows from the value's own definition: its type, its
//! `range` fact, or the bounds of its operands. Finding ranges from branches is the optimiser's job.

use crate::abi::Word;
use crate::ir::BinOp::{self, *};
use crate::ir::Bounds;
use crate::ir::graph::sysi::{Instr, Op, Range};
use crate::ir::graph::{Label, Value};
use crate::passes::machine::builder::Builder;

const ANY: Bounds = Bounds::ANY;
const SIGNED: Bounds = Bounds { lo: i32::MIN as i64, hi: i32::MAX as i64 };
const UNSIGNED: Bounds = Bounds { lo: 0, hi: u32::MAX as i64 };
const BOTH: Bounds = Bounds { lo: 0, hi: SIGNED.hi };

pub trait Narrow {
    /// Its upper half is copies of its sign.
    fn is_signed(&self) -> bool;
    /// Its upper half is zero.
    fn is_unsigned(&self) -> bool;
    /// The least of the three narrow kinds that holds both.
    fn joined(self, other: Bounds) -> Bounds;
    fn with(self, fact: &Option<Range>) -> Bounds;

    fn is_narrow(&self) -> bool {
        self.is_signed() || self.is_unsigned()
    }
}

impl Narrow for Bounds {
    fn is_signed(&self) -> bool {
        SIGNED.contains(*self)
    }

    fn is_unsigned(&self) -> bool {
        UNSIGNED.contains(*self)
    }

    fn joined(self, other: Bounds) -> Bounds {
        [BOTH, SIGNED, UNSIGNED]
            .into_iter()
            .find(|&kind| kind.contains(self) && kind.contains(other))
            .unwrap_or(ANY)
    }

    /// Only narrow bounds are hints, so `validate` knows no others.
    fn with(self, fact: &Option<Range>) -> Bounds {
        let both =
            fact.as_ref().map_or(self, |fact| Bounds { lo: self.lo.max(fact.lo), hi: self.hi.min(fact.hi) });
        if both.lo <= both.hi && both.is_narrow() { both } else { ANY }
    }
}

fn result(op: BinOp, a: Bounds, b: Bounds) -> Bounds {
    let count = (b.lo == b.hi).then_some(b.lo & 63);
    match (op, count) {
        _ if op.is_comparison() => (0, 1).into(),
        _ if op.is_narrow() => SIGNED,
        (And, _) if a.lo >= 0 || b.lo >= 0 => {
            (0, [a, b].iter().filter(|it| it.lo >= 0).map(|it| it.hi).min().unwrap_or(0)).into()
        }
        (And | Or | Xor | Min | Max | Minu | Maxu, _) => a.joined(b),
        (Sar, Some(count)) => (a.lo >> count, a.hi >> count).into(),
        (Shr | Sar, _) if a.is_unsigned() => (0, a.hi >> count.unwrap_or(0)).into(),
        (Shr, Some(count @ 32..)) => (0, (u64::MAX >> count) as i64).into(),
        (Div | Divu | Rem | Remu, _) if a.is_unsigned() && b.is_unsigned() => (0, a.hi).into(),
        (Rem, _) if a.is_signed() && b.is_signed() => SIGNED,
        (Div, _) if a.is_signed() && b.is_signed() && b.lo >= 0 => SIGNED,
        _ => ANY,
    }
}

pub fn bounds(code: &Builder) -> Vec<Bounds> {
    let function = code.source;
    let mut bounds: Vec<Option<Bounds>> = vec![None; function.value_count()];
    let passed = |bounds: &mut [Option<Bounds>], values: &[Value], words: &[Word]| {
        values
            .iter()
            .zip(words)
            .for_each(|(value, word)| bounds[value.index()] = Some(Bounds::from(word.range).with(&None)));
    };
    passed(
        &mut bounds,
        &function.block(Label::ENTRY).params,
        &code.interfaces[function.name].convention.arguments,
    );
    let mut has_grown = true;
    while std::mem::take(&mut has_grown) {
        for block in code.cfg.order.iter().map(|&label| function.block(label)) {
            for instr in &block.body {
                match instr {
                    Instr::Let(node) => {
                        bounds[node.value.index()] =
                            Some(of(&node.op, |value| bounds[value.index()].unwrap_or(ANY)))
                    }
                    Instr::Call(call) => {
                        passed(&mut bounds, &call.results, &code.interfaces[call.callee].convention.results)
                    }
                    _ => {}
                }
            }
            for edge in block.end.edges() {
                for (param, arg) in function.block(edge.label).params.iter().zip(&edge.args) {
                    let (old, given) = (bounds[param.index()], bounds[arg.index()].unwrap_or(ANY));
                    bounds[param.index()] = Some(old.unwrap_or(given).joined(given));
                    has_grown |= bounds[param.index()] != old && code.cfg.retreats(block.label, edge.label);
                }
            }
        }
    }
    bounds.into_iter().map(|bound| bound.unwrap_or(ANY)).collect()
}

fn of(op: &Op, bound: impl Fn(Value) -> Bounds) -> Bounds {
    match op {
        Op::Const(node) => (node.value, node.value).into(),
        Op::Binary(node) => result(node.op, bound(node.lhs), bound(node.rhs)).with(&node.range),
        Op::Sext(node) => Bounds::from(node.width.range()).with(&None),
        Op::Load(node) => Bounds::from(node.width.range()).with(&node.range),
        Op::DeviceLoad(node) => Bounds::from(node.width.range()).with(&None),
        Op::SlotAddress(_) | Op::DataAddress(_) => UNSIGNED,
    }
}
