//! The language of peephole rules, and the code that applies one.

use super::algebra::Simpler;
use crate::bits::Ones;
use crate::edit::{Edit, binary};
use sysi_ir::graph::Value;
use sysi_ir::graph::sysi::{Binary, Const, Op, Sext};
use sysi_ir::{BinOp, Width};

pub struct Rule {
    pub ops: &'static [BinOp],
    pub operands: [Pattern; 2],
    pub result: Pattern,
    pub applies: fn(&Found) -> bool,
}

pub enum Pattern {
    /// `x` or `y`.
    Value(usize),
    /// `c` or `d`.
    Constant(usize),
    Number(i64),
    /// `None` for the operator at the root.
    Binary(Option<BinOp>, &'static [Pattern; 2]),
    /// In a result only.
    Computed(fn(&Found) -> i64),
    Extended(&'static Pattern),
}

/// What a rule's condition and computed constants see of a match.
#[derive(Clone, Copy)]
pub struct Found {
    pub op: BinOp,
    pub c: i64,
    pub d: i64,
    /// The bits of `x` that can be set.
    pub ones: u64,
}

macro_rules! rules {
    ($([$($op:ident),*] ($lhs:tt $rhs:tt) => $result:tt $(, if $applies:expr)?;)*) => {
        &[$(Rule {
            ops: &[$($op),*],
            operands: [rules!(@ $lhs), rules!(@ $rhs)],
            result: rules!(@ $result),
            applies: rules!(@applies $($applies)?),
        }),*]
    };
    (@applies) => { |_| true };
    (@applies $applies:expr) => { $applies };
    (@ x) => { super::pattern::Pattern::Value(0) };
    (@ y) => { super::pattern::Pattern::Value(1) };
    (@ c) => { super::pattern::Pattern::Constant(0) };
    (@ d) => { super::pattern::Pattern::Constant(1) };
    (@ {$computed:expr}) => { super::pattern::Pattern::Computed($computed) };
    (@ (sext32 $operand:tt)) => { super::pattern::Pattern::Extended(&rules!(@ $operand)) };
    (@ (Same $lhs:tt $rhs:tt)) => { super::pattern::Pattern::Binary(None, &[rules!(@ $lhs), rules!(@ $rhs)]) };
    (@ ($op:ident $lhs:tt $rhs:tt)) => { super::pattern::Pattern::Binary(Some($op), &[rules!(@ $lhs), rules!(@ $rhs)]) };
    (@ $number:literal) => { super::pattern::Pattern::Number($number) };
}

pub(super) use rules;

struct Match {
    found: Found,
    values: [Option<Value>; 2],
}

impl Rule {
    pub(super) fn apply(&self, edit: &mut Edit, ones: &Ones, node: &Binary) -> Option<Simpler> {
        let mut it = Match { found: Found { op: node.op, c: 0, d: 0, ones: 0 }, values: [None; 2] };
        it.bind(edit, &self.operands[0], node.lhs)?;
        it.bind(edit, &self.operands[1], node.rhs)?;
        it.found.ones = ones.get(edit, it.values[0]?);
        if !(self.applies)(&it.found) || self.result.cycles(node.op) > node.op.cycles() {
            return None;
        }
        Some(match it.make(edit, &self.result) {
            Simpler::Op(Op::Binary(new)) => Simpler::Op(Binary { range: node.range.clone(), ..new }.into()),
            other => other,
        })
    }
}

impl Pattern {
    /// What it costs to make, by the operators' table.
    fn cycles(&self, root: BinOp) -> u32 {
        match self {
            Pattern::Value(_) | Pattern::Constant(_) | Pattern::Number(_) | Pattern::Computed(_) => 0,
            Pattern::Binary(op, [lhs, rhs]) => {
                op.unwrap_or(root).cycles() + lhs.cycles(root) + rhs.cycles(root)
            }
            Pattern::Extended(operand) => BinOp::Addw.cycles() + operand.cycles(root),
        }
    }
}

impl Match {
    fn bind(&mut self, edit: &Edit, pattern: &Pattern, value: Value) -> Option<()> {
        let fits = match *pattern {
            Pattern::Value(at) => *self.values[at].get_or_insert(value) == value,
            Pattern::Constant(at) => {
                *[&mut self.found.c, &mut self.found.d][at] = edit.as_constant(value)?;
                true
            }
            Pattern::Number(number) => edit.as_constant(value) == Some(number),
            Pattern::Binary(wanted, [left, right]) => {
                let (op, lhs, rhs) = edit.as_binary(value)?;
                op == wanted.unwrap_or(self.found.op)
                    && self.bind(edit, left, lhs).and(self.bind(edit, right, rhs)).is_some()
            }
            Pattern::Computed(_) | Pattern::Extended(_) => false,
        };
        fits.then_some(())
    }

    fn make(&self, edit: &mut Edit, pattern: &Pattern) -> Simpler {
        let constant = |value| Simpler::Op(Const { value }.into());
        match *pattern {
            Pattern::Value(at) => {
                Simpler::Value(self.values[at].expect("a rule's result names only what it matched"))
            }
            Pattern::Constant(at) => constant([self.found.c, self.found.d][at]),
            Pattern::Number(number) => constant(number),
            Pattern::Computed(compute) => constant(compute(&self.found)),
            Pattern::Extended(operand) => {
                Simpler::Op(Sext { width: Width::I32, operand: self.value(edit, operand) }.into())
            }
            Pattern::Binary(op, [lhs, rhs]) => {
                Simpler::Op(binary(op.unwrap_or(self.found.op), self.value(edit, lhs), self.value(edit, rhs)))
            }
        }
    }

    fn value(&self, edit: &mut Edit, pattern: &Pattern) -> Value {
        match self.make(edit, pattern) {
            Simpler::Value(value) => value,
            Simpler::Op(op @ Op::Const(_)) => edit.pooled(op),
            Simpler::Op(op) => edit.emit(op),
        }
    }
}
