//! `guarded` -> `untried`: `try` tests its operand once, and returns the failure.
//!
//!     (try e)  =>  (let #try1 e)  (when (is #try1 error) (return (make error #try1.reason)))  #try1.value
//!
//! Claim: what the operand owns is consumed on both ways, since each takes out the fields of its variant.

#[path = "pieces.rs"]
mod pieces;

use sysi_framework::{Context, Fresh};
use sysi_ir::abi::Enum;
use sysi_ir::abi::Layouts;
use sysi_ir::form::Build;
use sysi_ir::tree::guarded as from;
use sysi_ir::tree::untried::{self as to, *};
use sysi_ir::{Name, Span, Variant};

use self::ExpandTry as Builder;

pub fn run<'a>(cx: &Context<'a>, program: from::Program<'a>) -> Program<'a> {
    ExpandTry { cx, layouts: &Layouts::of_module(&program), fresh: Fresh::new("try") }.fold_program(program)
}

struct ExpandTry<'t, 'c, 'a> {
    cx: &'c Context<'a>,
    layouts: &'t Layouts,
    fresh: Fresh,
}

impl<'a> ExpandTry<'_, '_, 'a> {
    /// Consumes the variable `name`, and gives the fields of its variant.
    fn opened(
        &mut self,
        steps: &mut Vec<Expr<'a>>,
        span: Span,
        name: Name,
        owner: Enum,
        variant: Variant,
    ) -> Vec<Expr<'a>> {
        let (layouts, whole) = (self.layouts, self.cx.node(PlaceVar { span, name }));
        let take = |(field, ty)| {
            self.bind(steps, self.take(layouts, self.member(whole, owner.name, field), ty), ty).value
        };
        let fields = layouts.members_of(owner.name, Some(variant)).into_iter().map(take).collect();
        steps.extend(self.dissolve(layouts, span, name, owner.ty()));
        fields
    }
}

impl<'a> FromGuarded<'a> for ExpandTry<'_, '_, 'a> {
    fn arena(&self) -> &'a bumpalo::Bump {
        self.cx.arena
    }

    fn fold_decl(&mut self, decl: from::Decl<'a>) -> Decl<'a> {
        self.fresh.restart();
        walk_decl(self, decl)
    }

    fn fold_try(
        &mut self,
        &from::Try { span, owner, good, bad, result, operand }: &'a from::Try<'a>,
    ) -> Expr<'a> {
        let [(owner, good), (_, bad)] =
            [good, bad].map(|it| self.layouts.variant(owner, it).expect("a valid variant"));
        let (cx, operand, mut steps, mut leaving) =
            (self.cx, self.fold_expr(operand), Vec::new(), Vec::new());
        let name = self.bind(&mut steps, operand, owner.ty()).name;
        let fields = cx.list(self.opened(&mut leaving, span, name, owner, bad));
        let value = Some(cx.node(Make { span, owner: result, variant: bad.name, fields }));
        let test = cx.node(Is {
            span,
            owner: owner.name,
            variant: bad.name,
            place: cx.node(PlaceVar { span, name }),
        });
        steps.push(cx.node(When {
            span,
            test,
            body: self.block(span, leaving, cx.node(Return { span, value })),
        }));
        let kept = self.opened(&mut steps, span, name, owner, good)[0];
        self.block(span, steps, kept)
    }
}
