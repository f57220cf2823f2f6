//! `bytewise` -> `declassified`: refuses code in which a secret reaches a branch, an address, a division or a public place.
//!
//!     (set key p)  =>  (set key (sysi_op_secret_w32 p))      (relabel w32 key)  =>  (sysi_op_public_w32 key)
//!
//! It marks where a value becomes secret, and where a public one is read from among secrets, for the check of the
//! instructions. No later pass needs an alias, so each is then replaced by what it stands for.
//!
//! Claim: every public value is computed from public values and `declassify`s alone. Each operand of each form is either
//! required to be public or makes the result secret. The forms that stand for others are gone, so none needs a rule.

mod holdings;
mod leaks;
mod origins;
#[path = "pieces/places.rs"]
mod places;

use indexmap::IndexMap;
use sysi_framework::Context;
use sysi_ir::abi::Layouts;
use sysi_ir::abi::hardware::{Instruction, Mark};
use sysi_ir::abi::platform::BUILT_IN_PREFIX;
use sysi_ir::form::Build;
use sysi_ir::tree::Op;
use sysi_ir::tree::bytewise::rewrite::{self, Rewrite};
use sysi_ir::tree::bytewise::{
    self as from, self as to, Place::Const as ConstantPlace, SpecConst as ConstantSpec,
};
use sysi_ir::tree::declassified::*;
use sysi_ir::{Mode, Name, Span, Type};

pub fn run<'a>(cx: &Context<'a>, mut program: from::Program<'a>) -> Program<'a> {
    let layouts = &Layouts::of_module(&program);
    if layouts.structs().any(|(name, _)| layouts.holds_secrets(Type::Struct(name))) {
        holdings::note(&mut cx.secrets.borrow_mut(), layouts, program);
        program = leaks::check(cx, layouts, program);
    }
    let mut pass = CheckSecrets { cx, layouts, marks: IndexMap::new() };
    if layouts.has_aliases() {
        let stays = |decl: &from::Decl| !matches!(decl, from::Decl::Struct(it) if layouts.base(Type::Struct(it.name)).is_some());
        program.decls =
            cx.list(program.decls.iter().copied().filter(stays).map(|decl| rewrite::decl(&mut pass, decl)));
    }
    let decls = pass.fold_decl_list(program.decls).iter().copied();
    Program { target: program.target, decls: cx.list(decls.chain(pass.marks.into_values())) }
}

/// Whether it is an instance of `select`, whose result is secret if an operand is.
pub fn is_select(callee: Name) -> bool {
    callee.as_str().strip_prefix(BUILT_IN_PREFIX).is_some_and(|name| name.starts_with("select:"))
}

struct CheckSecrets<'t, 'c, 'a> {
    cx: &'c Context<'a>,
    layouts: &'t Layouts,
    /// The extern of each mark that is used.
    marks: IndexMap<Name, Decl<'a>>,
}

impl<'a> Rewrite<'a> for CheckSecrets<'_, '_, 'a> {
    fn arena(&self) -> &'a bumpalo::Bump {
        self.cx.arena
    }

    fn ty(&mut self, ty: Type) -> Type {
        self.layouts.plain(ty)
    }
}

impl<'a> FromBytewise<'a> for CheckSecrets<'_, '_, 'a> {
    fn arena(&self) -> &'a bumpalo::Bump {
        self.cx.arena
    }

    /// The same value, after an instruction that tells the check of constant time what it now is.
    fn fold_relabel(&mut self, &from::Relabel { ty, value, secret, .. }: &'a from::Relabel<'a>) -> Expr<'a> {
        let (cx, value) = (self.cx, self.fold_expr(value));
        let name = Instruction::Mark(if secret { Mark::Secret } else { Mark::Public }, ty).symbol();
        self.marks.entry(name).or_insert_with(|| {
            let (span, param) = (Span::NONE, Name::new("value"));
            let (lhs, rhs) = (cx.node(SpecResult { span }), cx.node(SpecVar { span, name: param }));
            let clauses = cx
                .list([cx.node(Ensures { span, claim: cx.node(SpecBinary { span, op: Op::Eq, lhs, rhs }) })]);
            let params = cx.list([Param { span, mode: Mode::Value, name: param, ty }]);
            cx.node(Extern { span, name, library: true, params, result: ty, clauses })
        });
        let span = value.span();
        cx.node(Call { span, callee: name, args: cx.list([cx.node(ArgValue { span, value })]) })
    }
}
