//! `moves-explicit` -> `checked`: each function and loop says what it may write.
//!
//!     (fn reset ((mut t Text)) unit (blank t.bytes) (set t.used 0))
//!  => (fn reset ... (writes (element (field t bytes)) (field t used)) ...)
//!
//! This is also where a program is refused that could open one place twice, or race with a handler.
//!
//! Claim: a wrong frame cannot make a proof pass. That of an extern is all that it is lent as `mut`, and `prove` checks
//! every other. A function with an error becomes an extern, so that its callers are still proved.

mod races;
mod sharing;
pub mod writes;

use crate::path::{self, Root, Step};
use sysi_framework::Context;
use sysi_ir::form::Build;
use sysi_ir::tree::checked::*;
use sysi_ir::tree::moves_explicit as from;
use sysi_ir::{Mode, Span, Type};

pub type Paths = indexmap::IndexSet<path::Path, rustc_hash::FxBuildHasher>;

/// What proposes the frames.
pub trait Frames<'a> {
    fn of_function(&mut self, function: &'a from::Fn<'a>) -> Paths;
    fn of_loop(&mut self, node: &'a from::Loop<'a>) -> Paths;
}

pub fn run<'a>(cx: &Context<'a>, program: from::Program<'a>) -> Program<'a> {
    // Taking a function with an error to write nothing keeps that error from causing others in its callers.
    let of_extern =
        |it: &from::Extern| if cx.is_rejected(it.name) { Paths::default() } else { all_lent(it.params) };
    attach(cx, program, &mut writes::Inferred::new(program.decls, of_extern))
}

pub fn attach<'a>(cx: &Context<'a>, program: from::Program<'a>, frames: &mut dyn Frames<'a>) -> Program<'a> {
    sharing::check(cx, program);
    races::check(cx, program);
    InferFrames { cx, frames }.fold_program(program)
}

/// A borrowed buffer keeps its length.
pub fn all_lent(params: &[Param]) -> Paths {
    let steps = |param: &Param| if let Type::Buf(_) = param.ty { &[Step::Element][..] } else { &[] };
    let lent = params.iter().filter(|param| param.mode == Mode::Mut);
    lent.map(|param| path::Path::whole(Root::Var(param.name)).then(steps(param))).collect()
}

struct InferFrames<'f, 'c, 'a> {
    cx: &'c Context<'a>,
    frames: &'f mut dyn Frames<'a>,
}

impl<'a> InferFrames<'_, '_, 'a> {
    fn with_writes(
        &mut self,
        span: Span,
        clauses: &'a [from::Clause<'a>],
        written: &Paths,
    ) -> &'a [Clause<'a>] {
        let cx = self.cx;
        let spell = |path: &path::Path| {
            let root = match path.root {
                Root::Var(name) => cx.node(PathVar { name }),
                Root::Global(name) => cx.node(PathGlobal { name }),
                Root::ReadOnly => return None,
            };
            Some(path.steps.iter().fold(root, |base, &step| match step {
                Step::Field(name) => cx.node(PathField { base, name }),
                Step::Element => cx.node(PathElement { base }),
            }))
        };
        let paths = cx.list(written.iter().filter_map(spell));
        cx.list(self.fold_clause_list(clauses).iter().copied().chain([cx.node(Writes { span, paths })]))
    }
}

impl<'a> FromMovesExplicit<'a> for InferFrames<'_, '_, 'a> {
    fn arena(&self) -> &'a bumpalo::Bump {
        self.cx.arena
    }

    fn fold_fn(&mut self, function: &'a from::Fn<'a>) -> Decl<'a> {
        let from::Fn { span, name, library, attributes, params, result, clauses, body } = *function;
        let (cx, written) = (self.cx, self.frames.of_function(function));
        let clauses = self.with_writes(span, clauses, &written);
        match cx.is_rejected(name) {
            true => cx.node(Extern { span, name, library, params, result, clauses }),
            false => cx.node(Fn {
                span,
                name,
                library,
                attributes,
                params,
                result,
                clauses,
                body: self.fold_expr(body),
            }),
        }
    }

    fn fold_extern(
        &mut self,
        &from::Extern { span, name, library, params, result, clauses }: &'a from::Extern<'a>,
    ) -> Decl<'a> {
        let clauses =
            self.with_writes(span, clauses, &all_lent(if self.cx.is_rejected(name) { &[] } else { params }));
        self.cx.node(Extern { span, name, library, params, result, clauses })
    }

    fn fold_loop(&mut self, node: &'a from::Loop<'a>) -> Expr<'a> {
        let written = self.frames.of_loop(node);
        // What a type says of a variable needs no proof again if the loop leaves that alone.
        let is_needed = |clause: &from::Clause| {
            let from::Clause::Invariant(&from::Invariant { claim: from::Spec::Kept(kept), .. }) = *clause
            else {
                return true;
            };
            written.iter().any(|path| [Root::Var(kept.root), Root::Global(kept.root)].contains(&path.root))
        };
        let clauses = self.with_writes(
            node.span,
            self.cx.list(node.clauses.iter().copied().filter(is_needed)),
            &written,
        );
        let (test, body, step) =
            (self.fold_expr(node.test), self.fold_expr(node.body), self.fold_expr(node.step));
        self.cx.node(Loop { span: node.span, test, clauses, body, step })
    }

    fn fold_dissolve(&mut self, &from::Dissolve { span, ty, value }: &'a from::Dissolve<'a>) -> Expr<'a> {
        self.cx.node(Discard { span, ty, value: self.fold_expr(value) })
    }
}
