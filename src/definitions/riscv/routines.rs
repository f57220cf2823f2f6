//! The run-time's routines that stand in for instructions which a target lacks.
//!
//! Claim: a symbol stands for a routine only on a target that needs one. The check of the instructions takes a call of
//! it to do what is said here.

use super::Op;
use sysi_base::{BinOp, Extension, FloatOp, Name, Target};

/// What a routine does. Each follows the calling convention, and touches no memory but its own stack.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Routine {
    /// `op a0, a0, a1`.
    Instruction(Op),
    /// `a1:a0 = a1:a0 op a3:a2`, where a word takes two registers.
    Division(BinOp),
    /// Its operands and its result are integers of their widths, whatever the ABI. It uses no floating-point register.
    Float(FloatOp),
    /// A multiplication, as `Instruction`, in a time that does not depend on its operands.
    Steady(Op),
    /// Clears `a2` bytes below the stack pointer, and each scratch register but `a0` and `a1`.
    Scrub,
}

impl Routine {
    /// Those on integers that code for `target` may call.
    pub fn all(target: Target) -> impl Iterator<Item = Routine> {
        let divisions = [BinOp::Div, BinOp::Divu, BinOp::Rem, BinOp::Remu].map(Routine::Division);
        let instructions = Op::ALL.iter().filter_map(move |&op| Routine::in_place_of(op, target));
        instructions.chain(divisions.into_iter().filter(move |_| target.splits_words()))
    }

    /// Those that only code with secrets calls.
    pub fn for_secrets(target: Target) -> impl Iterator<Item = Routine> {
        Routine::all(target).filter_map(Routine::steady).chain([Routine::Scrub])
    }

    pub fn steady(self) -> Option<Routine> {
        let Routine::Instruction(op) = self else { return None };
        op.mnemonic().starts_with("mul").then_some(Routine::Steady(op))
    }

    /// A change of sign needs none.
    pub fn for_float(op: FloatOp, target: Target) -> Option<Routine> {
        use sysi_base::float::Operation::{Abs, Neg};
        (!target.computes(op) && !op.keeps_bits() && ![Neg, Abs].contains(&op.operation))
            .then_some(Routine::Float(op))
    }

    pub fn in_place_of(op: Op, target: Target) -> Option<Routine> {
        use Extension::*;
        let has_routine = match op.row().extension? {
            M | Zmmul => true,
            A | F | D | C | Zicond | Zba | Zbb | Zbs => false,
        };
        (has_routine && op.suits(target.xlen()) && !op.exists_on(target)).then_some(Routine::Instruction(op))
    }

    pub fn named(symbol: Name, target: Target) -> Option<Routine> {
        let floats = FloatOp::all().filter_map(|op| Routine::for_float(op, target));
        symbol.as_str().starts_with("sysi_").then(|| {
            Routine::all(target)
                .chain(Routine::for_secrets(target))
                .chain(floats)
                .find(|it| it.symbol() == symbol)
        })?
    }

    pub fn symbol(self) -> Name {
        Name::new(&match self {
            Routine::Instruction(op) => format!("sysi_op_{}", op.mnemonic()),
            Routine::Division(op) => format!("sysi_{op}"),
            Routine::Steady(op) => format!("sysi_steady_{}", op.mnemonic()),
            Routine::Scrub => "sysi_op_scrub".into(),
            Routine::Float(op) => format!("sysi_{op}").replace('.', "_"),
        })
    }
}
