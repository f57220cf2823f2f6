//! `evaluated` -> `undeferred`: what is deferred is copied to each way out of its body, innermost first.
//!
//!     (defer a (do (when c (return e)) b))
//!  => (do (let #left2 (do (when c (do (let #left1 e) a (return #left1))) b)) a #left2)
//!
//! Claim: an action runs once whenever its body is left, since `return`, `break`, `continue` and the end are the only ways
//! out. The variables of each copy get new names.

use rustc_hash::FxHashMap;

use sysi_framework::{Context, Fresh};
use sysi_ir::form::Build;
use sysi_ir::tree::evaluated as from;
use sysi_ir::tree::undeferred::rewrite::{self, Rewrite};
use sysi_ir::tree::undeferred::visit::{self, Visit};
use sysi_ir::tree::undeferred::*;
use sysi_ir::{Name, Span, Type, limits};

/// The most forms that the copies in one function may have.
const MOST_COPIED: usize = 1_000_000;

pub fn run<'a>(cx: &Context<'a>, program: from::Program<'a>) -> Program<'a> {
    ExpandDefer {
        cx,
        fresh: Fresh::new("left"),
        result: Type::Unit,
        actions: Vec::new(),
        outside_loop: 0,
        copied: 0,
    }
    .fold_program(program)
}

struct ExpandDefer<'c, 'a> {
    cx: &'c Context<'a>,
    fresh: Fresh,
    result: Type,
    actions: Vec<Expr<'a>>,
    /// How many of those were deferred outside the innermost loop.
    outside_loop: usize,
    copied: usize,
}

struct Copier<'c, 'a> {
    arena: &'a bumpalo::Bump,
    fresh: &'c mut Fresh,
    renamed: FxHashMap<Name, Name>,
    size: usize,
}

impl<'a> Visit<'a> for Copier<'_, 'a> {
    fn visit_expr(&mut self, expr: Expr<'a>) {
        self.size += 1;
        if let Expr::Let(&Let { name, .. })
        | Expr::Borrow(&Borrow { name, .. })
        | Expr::SuchThat(&SuchThat { name, .. }) = expr
        {
            self.declare(name);
        } else if let Expr::For(node) = expr {
            node.visited.into_iter().chain([node.index]).for_each(|name| self.declare(name));
        }
        visit::walk_expr(self, expr);
    }

    fn visit_proof(&mut self, proof: Proof<'a>) {
        if let Proof::Ghost(ghost) = proof {
            self.declare(ghost.name);
        }
        visit::walk_proof(self, proof);
    }
}

impl Copier<'_, '_> {
    fn declare(&mut self, name: Name) {
        self.renamed.insert(name, Name::new(&format!("{name}{}", self.fresh.name())));
    }
}

impl<'a> Rewrite<'a> for Copier<'_, 'a> {
    fn arena(&self) -> &'a bumpalo::Bump {
        self.arena
    }

    fn name(&mut self, name: Name) -> Name {
        self.renamed.get(&name).copied().unwrap_or(name)
    }
}

impl<'a> ExpandDefer<'_, 'a> {
    /// Evaluates `value`, runs all but the first `kept` actions, and hands the value to `then`.
    fn leave(
        &mut self,
        span: Span,
        kept: usize,
        (ty, value): (Type, Option<Expr<'a>>),
        then: impl FnOnce(Option<Expr<'a>>) -> Option<Expr<'a>>,
    ) -> Expr<'a> {
        let (cx, name) = (self.cx, ty.has_value().then(|| self.fresh.name()));
        let mut forms = Vec::from_iter(
            value.map(|value| name.map_or(value, |name| cx.node(Let { span, name, ty, value }))),
        );
        for &action in self.actions[kept..].iter().rev().take_while(|_| ty != Type::Never) {
            let mut copier =
                Copier { arena: cx.arena, fresh: &mut self.fresh, renamed: FxHashMap::default(), size: 0 };
            if self.copied <= MOST_COPIED {
                copier.visit_expr(action);
                self.copied += copier.size;
                forms.push(rewrite::expr(&mut copier, action));
            }
        }
        forms.extend(then(name.map(|name| cx.node(Var { span, name }))));
        cx.node(Do { span, body: cx.list(forms) })
    }

    fn leave_turn(&mut self, exit: Expr<'a>) -> Expr<'a> {
        match self.actions.len() == self.outside_loop {
            true => exit,
            false => self.leave(exit.span(), self.outside_loop, (Type::Unit, None), |_| Some(exit)),
        }
    }

    fn loop_body(&mut self, body: from::Expr<'a>) -> Expr<'a> {
        let outer = std::mem::replace(&mut self.outside_loop, self.actions.len());
        let body = self.fold_expr(body);
        self.outside_loop = outer;
        body
    }
}

impl<'a> FromEvaluated<'a> for ExpandDefer<'_, 'a> {
    fn arena(&self) -> &'a bumpalo::Bump {
        self.cx.arena
    }

    fn fold_fn(&mut self, function: &'a from::Fn<'a>) -> Decl<'a> {
        (self.result, self.copied) = (function.result, 0);
        self.fresh.restart();
        let folded = walk_fn(self, function);
        if self.copied > MOST_COPIED {
            let what = format!(
                "`{}` has too many deferred forms, counting each once for each way out",
                function.name
            );
            self.cx
                .about(function.name, || self.cx.report(limits::exceeded(function.span, &what, MOST_COPIED)));
        }
        folded
    }

    fn fold_defer(&mut self, &from::Defer { span, ty, action, body }: &'a from::Defer<'a>) -> Expr<'a> {
        let action = self.fold_expr(action);
        self.actions.push(action);
        let body = self.fold_expr(body);
        let left = self.leave(span, self.actions.len() - 1, (ty, Some(body)), |value| value);
        self.actions.pop();
        left
    }

    fn fold_return(&mut self, node: &'a from::Return<'a>) -> Expr<'a> {
        if self.actions.is_empty() {
            return walk_return(self, node);
        }
        let (cx, span, value) = (self.cx, node.span, node.value.map(|value| self.fold_expr(value)));
        self.leave(span, 0, (self.result, value), |value| Some(cx.node(Return { span, value })))
    }

    fn fold_break(&mut self, node: &'a Break) -> Expr<'a> {
        self.leave_turn(Expr::Break(node))
    }

    fn fold_continue(&mut self, node: &'a Continue) -> Expr<'a> {
        self.leave_turn(Expr::Continue(node))
    }

    fn fold_while(&mut self, &from::While { span, test, clauses, body }: &'a from::While<'a>) -> Expr<'a> {
        self.cx.node(While { span, test: self.fold_expr(test), clauses, body: self.loop_body(body) })
    }

    fn fold_for(
        &mut self,
        &from::For { span, index, ty, visited, lo, hi, clauses, body }: &'a from::For<'a>,
    ) -> Expr<'a> {
        let (lo, hi) = (self.fold_expr(lo), self.fold_expr(hi));
        self.cx.node(For { span, index, ty, visited, lo, hi, clauses, body: self.loop_body(body) })
    }
}
