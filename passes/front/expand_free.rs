//! `partwise` -> `emptied`: what an enum or the elements of a row own is taken out and freed part by part.
//!
//!     (free-all slots)  =>  (let #freed1 slots)
//!                           (for (#freed2 0 8) (free (replace (get #freed1 #freed2) (zero ...))))  (dissolve #freed1)
//!
//! Claim: each buffer is freed once. Every owning part is visited, an enum's under the test of its variant, and a zero
//! takes the place of what is freed.

#[path = "pieces.rs"]
mod pieces;

use sysi_framework::{Context, Fresh};
use sysi_ir::abi::Layouts;
use sysi_ir::form::Build;
use sysi_ir::tree::emptied::{self as to, *};
use sysi_ir::tree::partwise as from;
use sysi_ir::{Scalar, Type};

use self::ExpandFree as Builder;

pub fn run<'a>(cx: &Context<'a>, program: from::Program<'a>) -> Program<'a> {
    ExpandFree { cx, layouts: &Layouts::of_module(&program), fresh: Fresh::new("freed") }
        .fold_program(program)
}

struct ExpandFree<'t, 'c, 'a> {
    cx: &'c Context<'a>,
    layouts: &'t Layouts,
    fresh: Fresh,
}

impl<'a> ExpandFree<'_, '_, 'a> {
    /// Frees all that an owning place holds.
    fn emptied(&mut self, place: Place<'a>, ty: Type) -> Expr<'a> {
        let (cx, layouts, span, ty, mut steps) =
            (self.cx, self.layouts, place.span(), self.layouts.plain(ty), Vec::new());
        let is_flat = layouts.frees_by_fields(ty);
        if let (false, Some(element)) = (is_flat, ty.element()) {
            let (index, lo, hi) =
                (self.fresh.name(), self.int(Scalar::I64, 0), cx.node(Len { span, container: ty, place }));
            let each = cx.node(PlaceElement {
                span,
                container: ty,
                base: place,
                index: cx.node(Var { span, name: index }),
            });
            let body = self.emptied(each, element);
            steps.push(cx.node(For {
                span,
                index,
                ty: Scalar::I64,
                visited: None,
                lo,
                hi,
                clauses: &[],
                body,
            }));
        } else if let (false, Type::Struct(owner)) = (is_flat, ty) {
            for (variant, fields) in layouts.groups(owner) {
                let owning = fields.into_iter().filter(|&(_, ty)| layouts.is_owning(ty));
                let each =
                    cx.list(owning.map(|(name, ty)| self.emptied(self.member(place, owner, name), ty)));
                let test = layouts
                    .as_enum(ty)
                    .zip(variant)
                    .map(|(it, variant)| self.has_variant(it, place, variant));
                let body = cx.node(Do { span, body: each });
                steps.extend(
                    (!each.is_empty()).then(|| test.map_or(body, |test| cx.node(When { span, test, body }))),
                );
            }
        }
        if is_flat || ty.is_pair() {
            steps.push(cx.node(Free { span, ty, value: self.take(layouts, place, ty) }));
        }
        cx.node(Do { span, body: cx.list(steps) })
    }
}

impl<'a> FromPartwise<'a> for ExpandFree<'_, '_, 'a> {
    fn arena(&self) -> &'a bumpalo::Bump {
        self.cx.arena
    }

    fn fold_decl(&mut self, decl: from::Decl<'a>) -> Decl<'a> {
        self.fresh.restart();
        walk_decl(self, decl)
    }

    fn fold_free_all(&mut self, &from::FreeAll { span, ty, value }: &'a from::FreeAll<'a>) -> Expr<'a> {
        let (cx, value, mut steps) = (self.cx, self.fold_expr(value), Vec::new());
        let name = self.bind(&mut steps, value, ty).name;
        steps.push(self.emptied(cx.node(PlaceVar { span, name }), ty));
        steps.extend(self.dissolve(self.layouts, span, name, ty));
        cx.node(Do { span, body: cx.list(steps) })
    }
}
