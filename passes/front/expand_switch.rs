//! `covered` -> `unswitched`: a `switch` becomes tests of its number.
//!
//!     (switch n (1 a) (5..7 b) (else c))  =>  (cond ((= n 1) a) ((and (>= n 5) (<= n 7)) b) (else c))
//!     (switch n (0 a) (1 b) (2 c) (3 d))  =>  (if (< n 2) (if (< n 1) a b) (if (< n 3) c d))
//!
//! Claim: the first case that fits is run. One is known to, so the last needs no test. Cases are searched by halves only
//! if each is one range and the next starts where it ends, and then no two fit one number.

use sysi_framework::Context;
use sysi_ir::form::Build;
use sysi_ir::tree::unswitched::*;
use sysi_ir::tree::{Connective, Op, covered as from};

use crate::fits::Fit;

/// From so many adjacent ranges on, they are searched by halves.
const DENSE: usize = 4;

pub fn run<'a>(cx: &Context<'a>, program: from::Program<'a>) -> Program<'a> {
    ExpandSwitch { cx }.fold_program(program)
}

struct ExpandSwitch<'c, 'a> {
    cx: &'c Context<'a>,
}

/// The cases in order, if they can be searched.
fn dense<'a>(cases: &[(&[Fit], Expr<'a>)]) -> Option<Vec<(Fit, Expr<'a>)>> {
    let single =
        |&(fits, body): &(&[Fit], Expr<'a>)| if let &[only] = fits { Some((only, body)) } else { None };
    let mut all: Vec<_> = cases.iter().map(single).collect::<Option<_>>()?;
    all.sort_by_key(|(fit, _)| fit.lo);
    (all.len() >= DENSE && all.windows(2).all(|both| both[0].0.hi + 1 == both[1].0.lo)).then_some(all)
}

impl<'a> ExpandSwitch<'_, 'a> {
    fn compare(&self, &from::Switch { span, key, name, .. }: &from::Switch, op: Op, value: i128) -> Expr<'a> {
        let (lhs, rhs) = (self.cx.node(Var { span, name }), self.cx.node(Int { span, ty: key, value }));
        self.cx.node(Binary { span, op, ty: key.into(), lhs, rhs })
    }

    fn within(&self, node: &from::Switch, fits: &[Fit]) -> Expr<'a> {
        let (cx, span, compare) = (self.cx, node.span, |op, end| self.compare(node, op, end));
        let within = |&Fit { lo, hi }: &Fit| match (lo > node.key.least(), hi < node.key.greatest()) {
            _ if lo == hi => compare(Op::Eq, lo),
            (true, true) => cx.node(Logic {
                span,
                op: Connective::And,
                operands: cx.list([compare(Op::Ge, lo), compare(Op::Le, hi)]),
            }),
            (true, false) => compare(Op::Ge, lo),
            (false, _) => compare(Op::Le, hi),
        };
        match cx.list(fits.iter().map(within)) {
            &[only] => only,
            operands => cx.node(Logic { span, op: Connective::Or, operands }),
        }
    }

    fn search(&self, node: &from::Switch, cases: &[(Fit, Expr<'a>)]) -> Expr<'a> {
        let (below, above) = cases.split_at(cases.len() / 2);
        if below.is_empty() {
            return above[0].1;
        }
        let (test, [then, otherwise]) =
            (self.compare(node, Op::Lt, above[0].0.lo), [below, above].map(|half| self.search(node, half)));
        self.cx.node(If { span: node.span, ty: node.ty, test, then, otherwise })
    }
}

impl<'a> FromCovered<'a> for ExpandSwitch<'_, 'a> {
    fn arena(&self) -> &'a bumpalo::Bump {
        self.cx.arena
    }

    fn fold_switch(&mut self, node @ &from::Switch { span, ty, .. }: &'a from::Switch<'a>) -> Expr<'a> {
        let cases: Vec<_> = node.cases.iter().map(|case| (case.fits, self.fold_expr(case.body))).collect();
        let (cx, (&(_, otherwise), tested)) =
            (self.cx, cases.split_last().expect("a valid `switch` has a case"));
        if let Some(all) = dense(&cases) {
            return self.search(node, &all);
        } else if let Some(all) = dense(tested) {
            let test = self.within(node, &[Fit { lo: all[0].0.lo, hi: all[all.len() - 1].0.hi }]);
            return cx.node(If { span, ty, test, then: self.search(node, &all), otherwise });
        }
        let arms =
            cx.list(tested.iter().map(|&(fits, body)| Arm { span, test: self.within(node, fits), body }));
        if arms.is_empty() { otherwise } else { cx.node(Cond { span, ty, arms, otherwise }) }
    }
}
