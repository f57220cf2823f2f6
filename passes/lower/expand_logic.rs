//! `twinned` -> `branching`: an operand that may not run is put in a branch.
//!
//!     (and a b) => (if a b false)      (or a b) => (if a true b)      (=> a b) => (if a b true)

use sysi_framework::Context;
use sysi_ir::Type;
use sysi_ir::form::Build;
use sysi_ir::tree::branching::*;
use sysi_ir::tree::{Connective, twinned};

pub fn run<'a>(cx: &Context<'a>, program: twinned::Program<'a>) -> Program<'a> {
    ExpandLogic { cx }.fold_program(program)
}

struct ExpandLogic<'c, 'a> {
    cx: &'c Context<'a>,
}

impl<'a> FromTwinned<'a> for ExpandLogic<'_, 'a> {
    fn arena(&self) -> &'a bumpalo::Bump {
        self.cx.arena
    }

    fn fold_logic(&mut self, &twinned::Logic { span, op, operands }: &'a twinned::Logic<'a>) -> Expr<'a> {
        let (cx, operands) = (self.cx, self.fold_expr_list(operands));
        let decided = cx.node(Bool { span, value: op != Connective::And });
        let branch = |rest, test| {
            let (then, otherwise) = if op == Connective::Or { (decided, rest) } else { (rest, decided) };
            cx.node(If { span, ty: Type::Bool, test, then, otherwise })
        };
        operands.iter().copied().rev().reduce(branch).expect("a connective has an operand")
    }
}
