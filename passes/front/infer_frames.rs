//! `moves-explicit` -> `checked`: each function and loop says what it may write.
//!
//!     (fn reset ((mut t Text)) unit (blank t.bytes) (set t.used 0))
//!  => (fn reset ... (writes (element (field t bytes)) (field t used)) ...)
//!
//! The same walk through callees finds which places a call opens, so this is also where opening
//! two that may be the same is refused, and enabling interrupts while one is open or in a handler.

mod effects;
mod races;

use self::effects::{Opened, Paths, Summaries};
use crate::path::{self, Root, Step};
use sysi_framework::Context;
use sysi_ir::abi::hardware::{Instruction, handler_cause};
use sysi_ir::form::Build;
use sysi_ir::tree::checked::*;
use sysi_ir::tree::moves_explicit as from;
use sysi_ir::{Code, Diagnostic, Span};

pub fn run<'a>(cx: &Context<'a>, program: from::Program<'a>) -> Program<'a> {
    let summaries = Summaries::infer(program.decls, |name| cx.is_rejected(name));
    races::check(cx, program);
    InferFrames { cx, summaries, open: Vec::new(), in_handler: false }.fold_program(program)
}

struct InferFrames<'c, 'a> {
    cx: &'c Context<'a>,
    summaries: Summaries<'a>,
    /// The place of each enclosing `atomic`.
    open: Vec<(Opened, Span)>,
    in_handler: bool,
}

impl<'a> InferFrames<'_, 'a> {
    fn with_writes(
        &mut self,
        span: Span,
        clauses: &'a [from::Clause<'a>],
        written: &Paths,
    ) -> &'a [Clause<'a>] {
        let cx = self.cx;
        let is_covered = |path: &path::Path| {
            (0..path.steps.len())
                .any(|length| written.contains(&path::Path::whole(path.root).then(&path.steps[..length])))
        };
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
        let paths = cx.list(written.iter().filter(|path| !is_covered(path)).filter_map(spell));
        cx.list(self.fold_clause_list(clauses).iter().copied().chain([cx.node(Writes { span, paths })]))
    }

    fn check_not_open(&self, span: Span, who: &str, opens: impl std::ops::Fn(Opened) -> bool) {
        if let Some(&(Opened { ty: owner, .. }, at)) = self.open.iter().find(|&&(owner, _)| opens(owner)) {
            let message =
                format!("{who} opens a `{owner}` while another is open, and the two may be one place");
            self.cx.report(Diagnostic::error(Code::Shared, span, message).label(at, "opened here"));
        }
    }
}

impl<'a> FromMovesExplicit<'a> for InferFrames<'_, 'a> {
    fn arena(&self) -> &'a bumpalo::Bump {
        self.cx.arena
    }

    fn fold_fn(
        &mut self,
        &from::Fn { span, name, library, attributes, params, result, clauses, body }: &'a from::Fn<'a>,
    ) -> Decl<'a> {
        let cx = self.cx;
        let clauses = self.with_writes(span, clauses, &self.summaries.of(name).writes.clone());
        self.in_handler = handler_cause(name).is_some();
        let body = cx.about(name, || self.fold_expr(body));
        match cx.is_rejected(name) {
            true => cx.node(Extern { span, name, library, params, result, clauses }),
            false => cx.node(Fn { span, name, library, attributes, params, result, clauses, body }),
        }
    }

    fn fold_extern(
        &mut self,
        &from::Extern { span, name, library, params, result, clauses }: &'a from::Extern<'a>,
    ) -> Decl<'a> {
        let clauses = self.with_writes(span, clauses, &self.summaries.of(name).writes.clone());
        self.cx.node(Extern { span, name, library, params, result, clauses })
    }

    fn fold_loop(&mut self, node: &'a from::Loop<'a>) -> Expr<'a> {
        let written = self.summaries.of_loop(node);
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

    fn fold_atomic(&mut self, node: &'a from::Atomic<'a>) -> Expr<'a> {
        self.check_not_open(node.span, "this", |open| open.may_be(Opened::by(node)));
        self.open.push((Opened::by(node), node.place.span()));
        let atomic = walk_atomic(self, node);
        self.open.pop();
        atomic
    }

    fn fold_call(&mut self, call: &'a from::Call<'a>) -> Expr<'a> {
        if !self.open.is_empty() {
            let opens = &self.summaries.of(call.callee).opens;
            self.check_not_open(call.span, &format!("`{}`", call.callee), |open| {
                opens.iter().any(|&it| it.may_be(open))
            });
        }
        if self.summaries.of(call.callee).enables_interrupts && (self.in_handler || !self.open.is_empty()) {
            let is_direct = call.callee == Instruction::EnableInterrupts.symbol();
            let who = if is_direct { "this".into() } else { format!("`{}`", call.callee) };
            let place = if self.open.is_empty() {
                "a handler, which could then interrupt itself"
            } else {
                "`atomic`, where they must stay off"
            };
            self.cx.error(Code::Shared, call.span, format!("{who} enables interrupts inside {place}"));
        }
        walk_call(self, call)
    }
}
