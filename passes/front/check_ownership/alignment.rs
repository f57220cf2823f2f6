//! C may rely on all of a type's alignment, but the stack keeps only some. So an extern gets a
//! value that needs more only by borrowing a constant or a global.
//!
//! Claim: no other such value reaches an extern, since the result and each argument of every call of one is looked at.

use sysi_ir::abi::Layouts;
use sysi_ir::tree::moves_explicit::visit::{self, Visit};
use sysi_ir::tree::moves_explicit::*;
use sysi_ir::{Code, Name, Span, Type};

use sysi_framework::Context;

pub fn check<'a>(cx: &Context<'a>, layouts: &Layouts, program: Program<'a>) {
    if layouts.structs().any(|(_, layout)| layout.align > Layouts::MOST_KEPT) {
        let is_own = |node: &Extern| cx.is_rejected(node.name);
        let externs = program
            .decls
            .iter()
            .filter_map(|decl| if let Decl::Extern(node) = decl { Some(*node) } else { None });
        let externs = externs.filter(|node| !is_own(node)).map(|node| (node.name, node)).collect();
        Alignment { cx, layouts, externs }.visit_program(program);
    }
}

struct Alignment<'c, 'a> {
    cx: &'c Context<'a>,
    layouts: &'c Layouts,
    externs: rustc_hash::FxHashMap<Name, &'a Extern<'a>>,
}

fn is_static(place: Place) -> bool {
    match place {
        Place::Global(_) | Place::Data(_) | Place::Text(_) => true,
        Place::Field(&PlaceField { base, .. })
        | Place::Element(&PlaceElement { base, .. })
        | Place::Slice(&PlaceSlice { base, .. }) => is_static(base),
        Place::Var(_) | Place::Temp(_) => false,
    }
}

impl Alignment<'_, '_> {
    fn refuse_if_strict(&self, ty: Type, span: Span, callee: Name) {
        let (ty, kept) = (ty.element().unwrap_or(ty), Layouts::MOST_KEPT);
        if ty.has_value() && self.layouts.full_align(ty) > kept {
            let message = format!(
                "`{ty}` is aligned beyond the stack's {kept} bytes, so the extern `{callee}` can only borrow it from a global or a constant"
            );
            self.cx.error(Code::Type, span, message);
        }
    }
}

impl<'a> Visit<'a> for Alignment<'_, 'a> {
    fn visit_expr(&mut self, expr: Expr<'a>) {
        if let Expr::Call(call) = expr
            && let Some(callee) = self.externs.get(&call.callee)
        {
            self.refuse_if_strict(callee.result, call.span, callee.name);
            for (arg, param) in call.args.iter().zip(callee.params) {
                if !matches!(arg, Arg::Lend(lent) if is_static(lent.place)) {
                    self.refuse_if_strict(param.ty, arg.span(), callee.name);
                }
            }
        }
        visit::walk_expr(self, expr);
    }
}
