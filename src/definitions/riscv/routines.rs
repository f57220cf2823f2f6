//! The run-time's routines that stand in for instructions which a target lacks.

use super::Op;
use sysi_base::{BinOp, Extension, Name, Target};

/// What a routine does. Each follows the calling convention, and touches no memory but its own stack.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Routine {
    /// `op a0, a0, a1`.
    Instruction(Op),
    /// `a1:a0 = a1:a0 op a3:a2`, where a word takes two registers.
    Division(BinOp),
}

impl Routine {
    /// Those that code for `target` may call.
    pub fn all(target: Target) -> impl Iterator<Item = Routine> {
        let divisions = [BinOp::Div, BinOp::Divu, BinOp::Rem, BinOp::Remu].map(Routine::Division);
        let instructions = Op::ALL.iter().filter_map(move |&op| Routine::in_place_of(op, target));
        instructions.chain(divisions.into_iter().filter(move |_| target.splits_words()))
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
        symbol.as_str().starts_with("sysi_").then(|| Routine::all(target).find(|it| it.symbol() == symbol))?
    }

    pub fn symbol(self) -> Name {
        Name::new(&match self {
            Routine::Instruction(op) => format!("sysi_op_{}", op.mnemonic()),
            Routine::Division(op) => format!("sysi_{op}"),
        })
    }
}
