//! Enums and generics in specifications.
//!
//! Claim: a `match` in a specification fits every value, so its last arm needs no test. Each argument is checked
//! against the instance that is inferred.

use sysi_ir::form::Build;
use sysi_ir::syntax::resolved as from;
use sysi_ir::tree::typed::*;
use sysi_ir::{Code, Diagnostic, Name, Span, Type};

use super::Checked;
use super::code::Body;
use super::inference::{ALIASES, Bindings, as_parameter};
use super::instances::Argument;
use super::specs::TypedSpec;
use crate::fits::{self, covers, covers_all, merged};

/// A name that a pattern gives.
#[derive(Clone, Copy)]
pub struct Alias {
    pub ty: Type,
    pub is_old: bool,
}

/// The arguments that had to be typed to infer an instance.
type Early<'a> = Vec<Option<(Spec<'a>, Type)>>;

impl<'a> Body<'_, '_, 'a> {
    /// An `int` says little of a parameter, so it counts last.
    fn spec_instance(
        &mut self,
        span: Span,
        (name, generic): (Name, &from::Generic<'a>),
        patterns: &[from::TypeExpr<'a>],
        args: &[from::Expr<'a>],
    ) -> Checked<(Name, Early<'a>)> {
        let (mut bindings, mut typed) = (Bindings::of(generic), vec![None; args.len()]);
        for (is_first, (at, (&pattern, &arg))) in [true, false]
            .into_iter()
            .flat_map(|it| patterns.iter().zip(args).enumerate().map(move |arg| (it, arg)))
        {
            let says_nothing = as_parameter(pattern).is_none() && matches!(pattern, from::TypeExpr::Known(_));
            if typed[at].is_none()
                && bindings.all().is_none()
                && !says_nothing
                && (self.is_fixed(arg) || !is_first)
            {
                typed[at] = Some(self.spec(arg, None)?);
            }
            if let Some((_, ty)) = typed[at].filter(|&(_, ty)| ty != Type::Int || !is_first) {
                bindings.learn(self.tables, pattern, Argument::Type(ty), ALIASES);
            }
        }
        let arguments = bindings.all().ok_or_else(|| self.cannot_infer(span, name, &bindings))?;
        Ok((self.tables.instantiate(span, name, &arguments)?, typed))
    }

    fn spec_values(
        &mut self,
        types: impl Iterator<Item = Type>,
        args: &[from::Expr<'a>],
        early: Early<'a>,
    ) -> Checked<&'a [Spec<'a>]> {
        let each = |((ty, &arg), early): ((Type, &from::Expr<'a>), Option<_>)| {
            let wanted = self.tables.layouts.plain(ty).in_spec();
            early
                .map_or_else(|| self.spec(arg, Some(wanted)), Ok)
                .and_then(|typed| self.spec_as(arg.span(), typed, wanted))
        };
        let all: Vec<_> = types.zip(args).zip(early).map(each).collect();
        Ok(self.cx.list(all.into_iter().collect::<Checked<Vec<_>>>()?))
    }

    /// The `spec` or `lemma` that is called, its arguments and its result.
    pub fn spec_call(&mut self, call: &from::Call<'a>) -> Checked<(Name, &'a [Spec<'a>], Type)> {
        let (callee, early) = match self.callee(call)? {
            (name, None) => (name, vec![None; call.args.len()]),
            (name, Some((generic, routine))) => self.spec_instance(
                call.span,
                (name, generic),
                &routine.params.iter().map(|it| it.ty).collect::<Vec<_>>(),
                call.args,
            )?,
        };
        let (params, result) = self.tables.signature(callee)?;
        Ok((callee, self.spec_values(params.iter().map(|it| it.ty), call.args, early)?, result))
    }

    pub fn spec_make(&mut self, node: &from::Make<'a>, needed: Option<Type>) -> TypedSpec<'a> {
        let span = node.span;
        let (ty, early) = match self.owner_of(node, needed)? {
            Some(ty) => (ty, vec![None; node.args.len()]),
            None => {
                let (name, generic, fields) = self.written_fields(node)?;
                let (name, early) = self.spec_instance(
                    span,
                    (name, generic),
                    &fields.iter().map(|it| it.1).collect::<Vec<_>>(),
                    node.args,
                )?;
                (self.tables.named_type(name, span)?, early)
            }
        };
        let owner = self.enum_of(span, ty)?;
        let variant = self.variant(span, owner, node.variant)?;
        self.check_count(
            span,
            format_args!("{}:{}", owner.name, variant.name),
            variant.fields as usize,
            node.args.len(),
        )?;
        let types: Vec<_> =
            self.tables.layouts.members_of(owner.name, Some(variant)).into_iter().map(|it| it.1).collect();
        let fields = self.spec_values(types.iter().copied(), node.args, early)?;
        let fields = self.cx.list(fields.iter().zip(types).map(|(&field, ty)| self.fitted(field, ty)));
        Ok((self.cx.node(SpecVariant { span, owner: owner.name, name: variant.name, fields }), owner.ty()))
    }

    pub fn spec_match(&mut self, node: &from::Match<'a>, needed: Option<Type>) -> TypedSpec<'a> {
        let (cx, span) = (self.cx, node.span);
        let (subject, of) = self.repeated(span, |this| this.spec(node.subject, None))?;
        self.check_subject(node.subject.span(), of)?;
        let (mut patterns, mut values) = (Vec::new(), Vec::new());
        for case in node.cases {
            let (fits, bindings, is_old) =
                (self.fits(of, case.pattern)?, self.bindings(of, case.pattern), self.is_old);
            self.aliases.extend(bindings.iter().map(|&(binding, ty)| (binding.name, Alias { ty, is_old })));
            values.push(self.only_form(case.span, case.body)?);
            patterns.push((case.pattern.span(), cx.list(fits), cx.list(bindings.iter().map(|it| it.0))));
        }
        let covered = merged(patterns.iter().flat_map(|it| it.1).copied());
        let missing = match self.tables.layouts.as_enum(of) {
            Some(owner) => {
                owner.variants.iter().find(|it| !covers(&covered, it.code)).map(|it| format!("`{}`", it.name))
            }
            None => (!covers_all(&covered, fits::all(&self.tables.layouts, of))).then(|| "`else`".into()),
        };
        if let Some(missing) = missing {
            return Err(self.report(Diagnostic::error(
                Code::Match,
                span,
                format!("a `match` in a specification fits every value, and this has no arm for {missing}"),
            )));
        }
        let (values, ty) = self.spec_arms(span, &values, needed)?;
        let each = patterns.into_iter().zip(values).map(|((span, fits, bindings), value)| Alternative {
            span,
            fits,
            bindings,
            value,
        });
        Ok((cx.node(SpecMatch { span, of, subject, alternatives: cx.list(each) }), ty))
    }

    /// A name that a pattern gave.
    pub fn spec_alias(&mut self, var: &from::Var, alias: Alias) -> TypedSpec<'a> {
        if self.is_old && !alias.is_old {
            return Err(self.error(
                var.span,
                format!("`{}` has no old value; match on `(old ...)` instead", var.name.written()),
            ));
        }
        Ok((self.cx.node(SpecVar { span: var.span, name: var.name }), alias.ty))
    }
}
