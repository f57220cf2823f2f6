//! `untried` -> `switched`: a `match` reads the number that decides it, and each case then takes its own fields.
//!
//!     (match e ((byte b) x) (idle y))  =>  (let #match1 e.#tag)  (switch #match1 (1 (let b e.value) x) (0 y))
//!
//! In a specification it becomes a chain of `if`s, and each field stands wherever its name did.
//!
//! Claim: an owning subject is consumed, and nothing in it is lost. A case is refused unless it binds every owning field
//! of each variant that reaches it.

#[path = "pieces.rs"]
mod pieces;

use crate::fits::{self, covers};
use rustc_hash::FxHashMap;
use sysi_framework::{Context, Fresh};
use sysi_ir::abi::Enum;
use sysi_ir::abi::Layouts;
use sysi_ir::form::Build;
use sysi_ir::tree::Conversion;
use sysi_ir::tree::switched::{self as to, *};
use sysi_ir::tree::untried as from;
use sysi_ir::{Code, Diagnostic, Name, Scalar, Type};

use self::ExpandMatch as Builder;

pub fn run<'a>(cx: &Context<'a>, program: from::Program<'a>) -> Program<'a> {
    ExpandMatch {
        cx,
        layouts: &Layouts::of_module(&program),
        fresh: Fresh::new("match"),
        fields: FxHashMap::default(),
    }
    .fold_program(program)
}

struct ExpandMatch<'t, 'c, 'a> {
    cx: &'c Context<'a>,
    layouts: &'t Layouts,
    fresh: Fresh,
    /// What the names of the patterns around a specification stand for.
    fields: FxHashMap<Name, Spec<'a>>,
}

impl<'a> ExpandMatch<'_, '_, 'a> {
    /// Reports each owning field that a case would lose.
    fn check_takes_all(&self, owner: Enum, cases: &[from::Case<'a>]) {
        for (variant, fields) in self.layouts.groups(owner.name) {
            let reached =
                variant.and_then(|it| Some((it.name, cases.iter().find(|case| covers(case.fits, it.code))?)));
            let Some((variant, case)) = reached else { continue };
            let is_lost = |&(name, ty): &(Name, Type)| {
                self.layouts.is_owning(ty) && case.bindings.iter().all(|it| it.field != name)
            };
            if let Some((name, _)) = fields.into_iter().find(is_lost) {
                let message = format!("this arm loses the field `{name}` of `{variant}`, which is owning");
                let note =
                    "matching an owning value consumes it: bind the field and free it, or test with `is`";
                self.cx.report(Diagnostic::error(Code::Leak, case.span, message).note(note));
            }
        }
    }
}

impl<'a> FromUntried<'a> for ExpandMatch<'_, '_, 'a> {
    fn arena(&self) -> &'a bumpalo::Bump {
        self.cx.arena
    }

    fn fold_decl(&mut self, decl: from::Decl<'a>) -> Decl<'a> {
        self.fresh.restart();
        walk_decl(self, decl)
    }

    fn fold_fn(&mut self, function: &'a from::Fn<'a>) -> Decl<'a> {
        let (cx, from::Fn { span, name, library, params, result, clauses, .. }) = (self.cx, *function);
        let folded = cx.about(name, || walk_fn(self, function));
        match cx.is_rejected(name) {
            true => cx.node(Extern {
                span,
                name,
                library,
                params,
                result,
                clauses: self.fold_clause_list(clauses),
            }),
            false => folded,
        }
    }

    fn fold_match(&mut self, &from::Match { span, ty, of, subject, cases }: &'a from::Match<'a>) -> Expr<'a> {
        let (cx, layouts, of, mut steps) = (self.cx, self.layouts, self.layouts.strip(of), Vec::new());
        let (mut place, owner, mut consumed) = (self.fold_place(subject), layouts.as_enum(of), None);
        if let Some(owner) = owner.filter(|_| layouts.is_owning(of)) {
            self.check_takes_all(owner, cases);
            let name = self.bind(&mut steps, self.value_at(place, of), of).name;
            (place, consumed) = (cx.node(PlaceVar { span, name }), self.dissolve(layouts, span, name, of));
        } else if owner.is_some() {
            place = self.held(layouts, &mut steps, place);
        }
        let key = owner.map(|it| it.tag).or(of.scalar()).unwrap_or(Scalar::U8);
        let number = match owner {
            Some(owner) => self.tag(owner, place),
            None => self.converted(span, Conversion::As, key, of, self.value_at(place, of)),
        };
        let (name, owner) = (self.bind(&mut steps, number, key.into()).name, owner.map(|it| it.name));
        let case = |&from::Case { span, fits, bindings, body }: &from::Case<'a>| {
            let take = |binding: &Binding| {
                let ty = layouts.field(owner?, binding.field)?.ty;
                let value = self.take(layouts, self.member(place, owner?, binding.field), ty);
                Some(cx.node(Let { span, name: binding.name, ty, value }))
            };
            let (lets, body) =
                (bindings.iter().filter_map(take).chain(consumed).collect(), self.fold_expr(body));
            Case { span, fits, bindings: &[], body: self.block(body.span(), lets, body) }
        };
        let cases = cx.list(cases.iter().map(case));
        self.block(span, steps, cx.node(Switch { span, ty, owner, key, name, cases }))
    }

    fn fold_spec_match(
        &mut self,
        &from::SpecMatch { span, of, subject, alternatives }: &'a from::SpecMatch<'a>,
    ) -> Spec<'a> {
        let (cx, of, base) = (self.cx, self.layouts.strip(of), self.fold_spec(subject));
        let number = match self.layouts.as_enum(of) {
            Some(_) => self.spec_tag(span, base),
            None if of.in_spec() == Type::Int => base,
            None => cx.node(SpecNumber { span, operand: base }),
        };
        let mut arms = Vec::new();
        for it in alternatives {
            let field = |binding: &Binding| {
                (binding.name, cx.node(SpecField { span: it.span, base, name: binding.field }))
            };
            self.fields.extend(it.bindings.iter().map(field));
            arms.push((
                self.spec_within(it.span, number, it.fits, fits::all(self.layouts, of)),
                self.fold_spec(it.value),
            ));
            it.bindings.iter().for_each(|binding| _ = self.fields.remove(&binding.name));
        }
        let (_, last) = arms.pop().expect("a valid `match` has a case");
        arms.into_iter()
            .rfold(last, |otherwise, (test, then)| cx.node(SpecIf { span, test, then, otherwise }))
    }

    fn fold_spec_var(&mut self, var: &'a SpecVar) -> Spec<'a> {
        self.fields.get(&var.name).copied().unwrap_or(Spec::Var(var))
    }
}
