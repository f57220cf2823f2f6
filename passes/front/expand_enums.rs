//! `unswitched` -> `tagged`: an enum is made, tested and converted through its tag.
//!
//!     (make byte e)  =>  (let #made1 e)  (let #made2 (zero Event))  (set #made2.#tag 1)  (set #made2.value #made1)  #made2
//!     (is byte p)  =>  (= p.#tag 1)      (of-code Kind n)  =>  (assert conversion (or (= n 6) (= n 21)))  (new Kind n)
//!
//! Claim: a tag is always the code of a variant, and is set only along with all of that variant's fields. Those have been
//! evaluated by then, so nothing can see the value in between.

#[path = "pieces.rs"]
mod pieces;

use sysi_framework::{Context, Fresh};
use sysi_ir::abi::Enum;
use sysi_ir::abi::Layouts;
use sysi_ir::form::Build;
use sysi_ir::tree::tagged::{self as to, *};
use sysi_ir::tree::unswitched as from;
use sysi_ir::tree::{Connective, Conversion, Op};
use sysi_ir::{Code, Name, Type, Variant};

use self::ExpandEnums as Builder;

pub fn run<'a>(cx: &Context<'a>, program: from::Program<'a>) -> Program<'a> {
    ExpandEnums { cx, layouts: &Layouts::of_module(&program), fresh: Fresh::new("made") }
        .fold_program(program)
}

struct ExpandEnums<'t, 'c, 'a> {
    cx: &'c Context<'a>,
    layouts: &'t Layouts,
    fresh: Fresh,
}

impl<'a> ExpandEnums<'_, '_, 'a> {
    fn named(&self, owner: Name) -> Enum {
        self.layouts.as_enum(Type::Struct(owner)).expect("a valid enum")
    }

    fn variant(&self, owner: Name, name: Name) -> (Enum, Variant) {
        self.layouts.variant(owner, name).expect("a valid variant")
    }
}

impl<'a> FromUnswitched<'a> for ExpandEnums<'_, '_, 'a> {
    fn arena(&self) -> &'a bumpalo::Bump {
        self.cx.arena
    }

    fn fold_decl(&mut self, decl: from::Decl<'a>) -> Decl<'a> {
        self.fresh.restart();
        walk_decl(self, decl)
    }

    fn fold_make(&mut self, &from::Make { span, owner, variant, fields }: &'a from::Make<'a>) -> Expr<'a> {
        let (cx, (owner, variant), values) =
            (self.cx, self.variant(owner, variant), self.fold_expr_list(fields));
        let (ty, code, mut steps) = (owner.ty(), self.int(owner.tag, variant.code), Vec::new());
        if !owner.has_fields() {
            return cx.node(New { span, ty, parts: cx.list([code]) });
        }
        let fields = self.layouts.members_of(owner.name, Some(variant)).into_iter().zip(values);
        let fields: Vec<_> =
            fields.map(|((name, ty), &value)| (name, ty, self.bind(&mut steps, value, ty).value)).collect();
        let made = self.bind(&mut steps, cx.node(Zero { span, ty }), ty);
        for (name, ty, value) in [(Variant::TAG.into(), owner.tag.into(), code)].into_iter().chain(fields) {
            let place = self.member(cx.node(PlaceVar { span, name: made.name }), owner.name, name);
            steps.push(match self.layouts.is_owning(ty) {
                true => cx.node(Dissolve { span, ty, value: cx.node(Replace { span, ty, place, value }) }),
                false => cx.node(Set { span, ty, place, value }),
            });
        }
        self.block(span, steps, made.value)
    }

    fn fold_is(&mut self, node: &'a from::Is<'a>) -> Expr<'a> {
        let ((owner, variant), place) = (self.variant(node.owner, node.variant), self.fold_place(node.place));
        self.has_variant(owner, place, variant)
    }

    fn fold_spec_is(&mut self, node: &'a from::SpecIs<'a>) -> Spec<'a> {
        let ((_, variant), base) = (self.variant(node.owner, node.variant), self.fold_spec(node.base));
        self.spec_is(node.span, base, variant)
    }

    fn fold_code_of(&mut self, &from::CodeOf { span, owner, operand }: &'a from::CodeOf<'a>) -> Expr<'a> {
        let (owner, value) = (self.named(owner), self.fold_expr(operand));
        self.tag(owner, self.cx.node(PlaceTemp { span, ty: owner.ty(), value }))
    }

    fn fold_of_code(&mut self, &from::OfCode { span, owner, code }: &'a from::OfCode<'a>) -> Expr<'a> {
        let (owner, code, mut steps) = (self.named(owner), self.fold_expr(code), Vec::new());
        let code = self.bind_index(&mut steps, code);
        let each =
            owner.variants.iter().map(|it| self.pair(span, Op::Eq, code.number, self.spec_int(it.code)));
        steps.push(self.obligation(span, Code::Conversion, self.logic(span, Connective::Or, each)));
        let parts = self.cx.list([self.converted(span, Conversion::As, owner.tag, code.ty, code.value)]);
        self.block(span, steps, self.cx.node(New { span, ty: owner.ty(), parts }))
    }
}
