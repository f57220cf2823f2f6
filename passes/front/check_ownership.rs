//! `desugared-for` -> `moves-explicit`: a variable that is used by value is moved if it is owning.
//!
//!     (free (buf u8) b)  =>  (free (buf u8) (move b))
//!
//! Claim: each owning value is consumed exactly once, and each place is written, lent and shared only as its
//! declaration allows. `moves` and `access` check the result for that.

mod access;
mod alignment;
mod moves;

use rustc_hash::FxHashSet;

use sysi_framework::Context;
use sysi_ir::abi::Layouts;
use sysi_ir::form::Build;
use sysi_ir::tree::desugared_for as from;
use sysi_ir::tree::moves_explicit::*;
use sysi_ir::{Name, Storage, Type};

pub fn run<'a>(cx: &Context<'a>, program: from::Program<'a>) -> Program<'a> {
    let (layouts, callees) = (Layouts::of_module(&program), program.signatures());
    let program = MarkMoves { cx, layouts: &layouts, owning: FxHashSet::default() }.fold_program(program);
    let static_name = |decl: &Decl| {
        if let Decl::Data(data @ Data { storage: Storage::Static, .. }) = decl {
            Some(data.name)
        } else {
            None
        }
    };
    let statics = program.decls.iter().filter_map(static_name).collect();
    for &decl in program.decls {
        match decl {
            Decl::Fn(function) => cx.about(function.name, || {
                moves::check(cx, &layouts, &callees, function);
                access::check(cx, &statics, decl, function.params);
            }),
            Decl::Extern(function) => access::check(cx, &statics, decl, function.params),
            Decl::Struct(_) | Decl::SpecFn(_) | Decl::Lemma(_) | Decl::Data(_) => {
                access::check(cx, &statics, decl, &[])
            }
        }
    }
    alignment::check(cx, &layouts, program);
    program
}

struct MarkMoves<'c, 'a> {
    cx: &'c Context<'a>,
    layouts: &'c Layouts,
    owning: FxHashSet<Name>,
}

impl MarkMoves<'_, '_> {
    fn declare(&mut self, name: Name, ty: Type) {
        self.owning.extend(self.layouts.is_owning(ty).then_some(name));
    }
}

impl<'a> FromDesugaredFor<'a> for MarkMoves<'_, 'a> {
    fn arena(&self) -> &'a bumpalo::Bump {
        self.cx.arena
    }

    fn fold_fn(&mut self, function: &'a from::Fn<'a>) -> Decl<'a> {
        self.owning.clear();
        function.params.iter().for_each(|param| self.declare(param.name, param.ty));
        walk_fn(self, function)
    }

    fn fold_let(&mut self, node: &'a from::Let<'a>) -> Expr<'a> {
        self.declare(node.name, node.ty);
        walk_let(self, node)
    }

    fn fold_var(&mut self, var: &'a Var) -> Expr<'a> {
        if self.owning.contains(&var.name) {
            self.cx.node(Move { span: var.span, name: var.name })
        } else {
            Expr::Var(var)
        }
    }
}
