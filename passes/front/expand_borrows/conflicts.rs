//! While a place has a name, what it overlaps cannot be written, or for `mut` used at all, but by that name.
//!
//! Claim: in code, each read, write, move and loan in the name's scope is compared with it by paths. Two names that
//! both have indices are left to the obligation that `infer-types` gave them.

use rustc_hash::FxHashSet;
use sysi_ir::abi::Layouts;
use sysi_ir::tree::undeferred::visit::{self, Visit};
use sysi_ir::tree::undeferred::*;
use sysi_ir::{Code, Diagnostic, Mode, Name, Span};

use crate::path::{Path, Root, Step};
use sysi_framework::Context;

pub fn check<'a>(cx: &Context<'a>, layouts: &Layouts, function: &Fn<'a>) {
    let owning =
        function.params.iter().filter(|param| layouts.is_owning(param.ty)).map(|param| param.name).collect();
    Conflicts { cx, layouts, owning, named: Vec::new() }.visit_expr(function.body);
}

struct Conflicts<'c, 'a> {
    cx: &'c Context<'a>,
    layouts: &'c Layouts,
    owning: FxHashSet<Name>,
    named: Vec<&'a Borrow<'a>>,
}

/// A place that starts from another name is compared only with those that start from that name too.
fn path(place: Place) -> Path {
    match place {
        Place::Var(var) => Path::whole(Root::Var(var.name)),
        Place::Global(global) => Path::whole(Root::Global(global.name)),
        Place::Text(_) | Place::Data(_) | Place::Temp(_) => Path::whole(Root::ReadOnly),
        Place::Field(field) => path(field.base).then(&[Step::Field(field.name)]),
        Place::Element(element) => path(element.base).then(&[Step::Element]),
        Place::Slice(slice) => path(slice.base),
    }
}

fn has_index(place: Place) -> bool {
    matches!(place, Place::Slice(_)) || path(place).steps.contains(&Step::Element)
}

impl<'a> Conflicts<'_, 'a> {
    /// `is_apart` says that the place has been proved apart from those named by index.
    fn access(&self, span: Span, used: Path, writes: bool, is_apart: bool) {
        for named in self.named.iter().filter(|_| used.root != Root::ReadOnly) {
            let (its, name) = (path(named.place), named.name.written());
            let error = if used.root == Root::Var(named.name) && writes && named.mode == Mode::Ref {
                Diagnostic::error(
                    Code::ReadOnly,
                    span,
                    format!("`{name}` is a `ref`; make it `mut` to write it"),
                )
            } else if (writes || named.mode == Mode::Mut)
                && (its.contains(&used) || used.contains(&its))
                && !(is_apart && has_index(named.place))
            {
                let what = if named.mode == Mode::Mut { "used" } else { "changed" };
                Diagnostic::error(
                    Code::Alias,
                    span,
                    format!("this cannot be {what} while `{name}` names a place that it overlaps"),
                )
            } else {
                continue;
            };
            return self.cx.report(error.label(named.span, "named here"));
        }
    }
}

impl<'a> Visit<'a> for Conflicts<'_, 'a> {
    fn visit_expr(&mut self, expr: Expr<'a>) {
        if let Expr::Borrow(node) = expr {
            self.access(node.span, path(node.place), node.mode == Mode::Mut, has_index(node.place));
            self.named.push(node);
            self.visit_expr(node.body);
            self.named.pop();
            return;
        } else if let Expr::Let(node) = expr {
            self.owning.extend(self.layouts.is_owning(node.ty).then_some(node.name));
        } else if let Expr::Var(var) = expr {
            self.access(var.span, Path::whole(Root::Var(var.name)), self.owning.contains(&var.name), false);
        } else if let Expr::Read(read) = expr {
            self.access(read.span, path(read.place), false, false);
        } else if let Expr::Set(&Set { span, place, .. }) | Expr::Replace(&Replace { span, place, .. }) = expr
        {
            self.access(span, path(place), true, false);
        }
        visit::walk_expr(self, expr);
    }

    fn visit_arg(&mut self, arg: Arg<'a>) {
        if let Arg::Lend(lent) = arg {
            self.access(lent.span, path(lent.place), lent.mode != Mode::Ref, false);
        }
        visit::walk_arg(self, arg);
    }

    fn visit_spec(&mut self, _: Spec<'a>) {}
}
