//! `sequenced` -> `atomic-expanded`: `atomic` becomes calls, and every way out of it makes the last.
//!
//!     (atomic s body) => (let #irq1 (sysp_irq_save)) (let #irq2 body) (sysp_irq_restore #irq1) #irq2
//!     (return e)      => (let #irq3 e) (sysp_irq_restore #irq1) (return #irq3)
//!
//! In user mode the calls are `sysp_user_atomic_begin` and `sysp_user_atomic_end`.

use super::platform::PlatformCalls;
use sysi_framework::Context;
use sysi_framework::analysis::Fresh;
use sysi_ir::abi::platform;
use sysi_ir::form::Build;
use sysi_ir::tree::atomic_expanded::*;
use sysi_ir::tree::sequenced as from;
use sysi_ir::{Name, Privilege, Span, Type};

pub fn run<'a>(cx: &Context<'a>, program: from::Program<'a>) -> Program<'a> {
    let (calls, fresh) = (PlatformCalls::default(), Fresh::new("irq"));
    let mut pass = ExpandAtomic {
        cx,
        calls,
        fresh,
        privilege: Privilege::Kernel,
        result: Type::Unit,
        saved: Vec::new(),
        outside_loop: 0,
    };
    let decls = pass.fold_decl_list(program.decls).iter().copied();
    Program { target: program.target, decls: cx.list(decls.chain(pass.calls.externs(cx))) }
}

struct ExpandAtomic<'c, 'a> {
    cx: &'c Context<'a>,
    calls: PlatformCalls,
    fresh: Fresh,
    privilege: Privilege,
    result: Type,
    /// The variable that holds the earlier state, for each enclosing `atomic`.
    saved: Vec<Name>,
    /// How many of those are outside the innermost loop.
    outside_loop: usize,
}

impl<'a> ExpandAtomic<'_, 'a> {
    /// Evaluates `value`, closes all but the first `kept` sections, and hands the value to `then`.
    fn leave(
        &mut self,
        span: Span,
        kept: usize,
        value: Option<(Type, Expr<'a>)>,
        then: impl FnOnce(Option<Expr<'a>>) -> Option<Expr<'a>>,
    ) -> Vec<Expr<'a>> {
        let cx = self.cx;
        let name = value.filter(|(ty, _)| ty.has_value()).map(|_| self.fresh.name());
        let mut forms: Vec<Expr> = value
            .map(|(ty, value)| name.map_or(value, |name| cx.node(Let { span, name, ty, value })))
            .into_iter()
            .collect();
        if value.is_none_or(|(ty, _)| ty != Type::Never) {
            for &name in self.saved[kept..].iter().rev() {
                forms.push(self.calls.call(
                    cx,
                    span,
                    platform::atomic(self.privilege).1,
                    &[cx.node(Var { span, name })],
                ));
            }
            forms.extend(then(name.map(|name| cx.node(Move { span, name }))));
        }
        forms
    }

    fn leave_turn(&mut self, exit: Expr<'a>) -> Expr<'a> {
        let (span, forms) = (exit.span(), self.leave(exit.span(), self.outside_loop, None, |_| Some(exit)));
        if forms.len() == 1 { exit } else { self.cx.node(Do { span, body: self.cx.list(forms) }) }
    }
}

impl<'a> FromSequenced<'a> for ExpandAtomic<'_, 'a> {
    fn arena(&self) -> &'a bumpalo::Bump {
        self.cx.arena
    }

    fn fold_fn(&mut self, function: &'a from::Fn<'a>) -> Decl<'a> {
        let privilege = |clause: &from::Clause| {
            if let from::Clause::RunsIn(node) = clause { Some(node.privilege) } else { None }
        };
        (self.privilege, self.result) =
            (function.clauses.iter().find_map(privilege).unwrap_or(Privilege::Kernel), function.result);
        self.fresh.restart();
        walk_fn(self, function)
    }

    fn fold_atomic(&mut self, &from::Atomic { span, ty, body, .. }: &'a from::Atomic<'a>) -> Expr<'a> {
        let (cx, name) = (self.cx, self.fresh.name());
        let enter = cx.node(Let {
            span,
            name,
            ty: Type::Address,
            value: self.calls.call(cx, span, platform::atomic(self.privilege).0, &[]),
        });
        self.saved.push(name);
        let body = self.fold_expr(body);
        let rest = self.leave(span, self.saved.len() - 1, Some((ty, body)), |value| value);
        self.saved.pop();
        cx.node(Do { span, body: cx.list([enter].into_iter().chain(rest)) })
    }

    fn fold_return(&mut self, node: &'a from::Return<'a>) -> Expr<'a> {
        if self.saved.is_empty() {
            return walk_return(self, node);
        }
        let (cx, span, value) =
            (self.cx, node.span, node.value.map(|value| (self.result, self.fold_expr(value))));
        cx.node(Do {
            span,
            body: cx.list(self.leave(span, 0, value, |value| Some(cx.node(Return { span, value })))),
        })
    }

    fn fold_loop(&mut self, node: &'a from::Loop<'a>) -> Expr<'a> {
        let (test, clauses) = (self.fold_expr(node.test), self.fold_clause_list(node.clauses));
        let outer = std::mem::replace(&mut self.outside_loop, self.saved.len());
        let body = self.fold_expr(node.body);
        self.outside_loop = outer;
        self.cx.node(Loop { span: node.span, test, clauses, body, step: self.fold_expr(node.step) })
    }

    fn fold_break(&mut self, node: &'a Break) -> Expr<'a> {
        self.leave_turn(Expr::Break(node))
    }

    fn fold_continue(&mut self, node: &'a Continue) -> Expr<'a> {
        self.leave_turn(Expr::Continue(node))
    }
}
