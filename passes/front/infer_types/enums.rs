//! Types the forms that make, test and convert the values of enums, and `try`.
//!
//! Claim: a variant is made with all of its fields, and only an enum with no fields is converted. A `try` returns a
//! variant with the same fields as its operand's.

use sysi_ir::abi::Enum;
use sysi_ir::form::Build;
use sysi_ir::syntax::resolved as from;
use sysi_ir::tree::typed::*;
use sysi_ir::{Code, Diagnostic, Mode, Name, Span, Type, Variant};

use super::calls::Operand;
use super::code::{Body, Typed, Use};
use super::inference::{Inferred, Site, Written};
use super::instances::Argument;
use super::literals::Ty;
use super::{Checked, Failed};

impl<'a> Body<'_, '_, 'a> {
    pub fn enum_of(&mut self, span: Span, ty: Type) -> Checked<Enum> {
        self.tables
            .layouts
            .as_enum(self.tables.layouts.strip(ty))
            .ok_or_else(|| self.error(span, format!("expected an enum, found `{}`", self.shown(ty))))
    }

    fn no_variant<'n>(
        &mut self,
        span: Span,
        owner: &str,
        name: Name,
        known: impl Iterator<Item = &'n str>,
    ) -> Failed {
        let error = Diagnostic::error(Code::Name, span, format!("`{owner}` has no variant `{name}`"));
        self.report(match name.as_str().rsplit_once(':') {
            Some((_, bare)) => {
                error.note(format!("a pattern or `is` names a variant without its enum: `{bare}`"))
            }
            None => error.suggest(name.as_str(), known),
        })
    }

    pub fn variant(&mut self, span: Span, owner: Enum, name: Name) -> Checked<Variant> {
        owner.variant(name).ok_or_else(|| {
            self.no_variant(
                span,
                &self.shown(owner.ty()),
                name,
                owner.variants.iter().map(|it| it.name.as_str()),
            )
        })
    }

    /// The generic enum that a `make` names without its parameters, unless the expected type gives them.
    pub fn open_generic(&self, owner: from::TypeExpr<'a>) -> Option<(Name, &'a from::Generic<'a>)> {
        let from::TypeExpr::Known(&from::TypeExprKnown { ty: Type::Struct(name), .. }) = owner else {
            return None;
        };
        self.tables.generic(name).map(|generic| (name, generic))
    }

    /// The enum of a `make`, if it is written whole or is the one expected.
    pub fn owner_of(&mut self, node: &from::Make<'a>, expected: Option<Type>) -> Checked<Option<Type>> {
        let Some((name, _)) = self.open_generic(node.owner) else {
            return self.tables.ty(node.owner).map(Some);
        };
        Ok(expected
            .map(|ty| self.tables.layouts.strip(ty))
            .filter(|&ty| self.tables.instance(ty).is_some_and(|it| it.generic == name)))
    }

    /// The fields of a variant of a generic enum, as they are written.
    pub fn written_fields(
        &mut self,
        node: &from::Make<'a>,
    ) -> Checked<(Name, &'a from::Generic<'a>, Vec<Written<'a>>)> {
        let (name, generic) = self.open_generic(node.owner).ok_or(Failed)?;
        let from::Decl::Enum(written) = generic.decl() else {
            return self.tables.wrong_count(node.span, name, generic, 0);
        };
        let variant = written.variants.iter().find(|variant| variant.name == node.variant);
        let variant = variant.ok_or_else(|| {
            self.no_variant(
                node.span,
                name.as_str(),
                node.variant,
                written.variants.iter().map(|it| it.name.as_str()),
            )
        })?;
        self.check_count(
            node.span,
            format_args!("{name}:{}", node.variant),
            variant.members.len(),
            node.args.len(),
        )?;
        Ok((name, generic, variant.members.iter().map(|member| (Mode::Value, member.ty)).collect()))
    }

    pub fn make(&mut self, node: &'a from::Make<'a>, how: Use) -> Checked<Typed<'a>> {
        let (span, args) = (node.span, node.args);
        let (ty, typed) = match self
            .owner_of(node, if let Use::Expected(ty) = how { Some(ty) } else { None })?
        {
            Some(ty) => (ty, vec![None; args.len()]),
            None => {
                let (name, generic, params) = self.written_fields(node)?;
                match self.infer(Site { span, name, generic, params: &params, result: None, args }, how)? {
                    Inferred::Instance(name, typed) => (self.tables.named_type(name, span)?, typed),
                    Inferred::Later(ty) => return Ok((self.nothing(span), ty)),
                }
            }
        };
        let owner = self.enum_of(span, ty)?;
        let variant = self.variant(span, owner, node.variant)?;
        self.check_count(
            span,
            format_args!("{}:{}", owner.name, variant.name),
            variant.fields as usize,
            args.len(),
        )?;
        let fields =
            self.tables.layouts.members_of(owner.name, Some(variant)).into_iter().zip(args).zip(typed);
        let values = fields.map(|(((_, wanted), &arg), typed)| match typed {
            Some(Operand::Value(value, found)) => self.coerce(arg.span(), (value, found), wanted),
            Some(Operand::Place(..)) | None => self.check(arg, Ty::Known(wanted)),
        });
        let fields: Vec<_> = values.collect();
        let made = Make { span, owner: owner.name, variant: variant.name, fields: self.cx.list(fields) };
        let made = (self.cx.node(made), Ty::Known(owner.ty()));
        Ok((self.coerce(span, made, ty), made.1))
    }

    pub fn is(&mut self, span: Span, subject: from::Expr<'a>, name: Name) -> Checked<Typed<'a>> {
        let (place, ty) = self.place(subject)?;
        let owner = self.enum_of(subject.span(), ty.written())?;
        let variant = self.variant(span, owner, name)?;
        Ok((self.cx.node(Is { span, owner: owner.name, variant: variant.name, place }), Ty::BOOL))
    }

    fn check_has_no_fields(&mut self, span: Span, owner: Enum) -> Checked<()> {
        let message =
            format!("`{}` has fields, so it has no conversion to or from a number", self.shown(owner.ty()));
        if owner.has_fields() { Err(self.error(span, message)) } else { Ok(()) }
    }

    /// The code of a value, for `as`.
    pub fn code_of(&mut self, span: Span, owner: Enum, value: Expr<'a>) -> Checked<Expr<'a>> {
        self.check_has_no_fields(span, owner)?;
        Ok(self.cx.node(CodeOf { span, owner: owner.name, operand: value }))
    }

    pub fn spec_code_of(&mut self, span: Span, owner: Enum, value: Spec<'a>) -> Checked<Spec<'a>> {
        self.check_has_no_fields(span, owner).map(|()| self.spec_tag(span, value))
    }

    pub fn of_code(&mut self, span: Span, owner: Enum, code: from::Expr<'a>) -> Checked<Expr<'a>> {
        self.check_has_no_fields(span, owner)?;
        let code = self.any_index(code);
        Ok(self.cx.node(OfCode { span, owner: owner.name, code }))
    }

    /// The variant that `try` goes on with, and the one that it returns.
    fn outcomes(&self, ty: Type) -> Option<(Enum, [Variant; 2])> {
        let owner = self.tables.layouts.as_enum(self.tables.layouts.strip(ty))?;
        match *owner.variants {
            [bad, good]
                if (bad.name.as_str(), bad.fields, good.name.as_str(), good.fields)
                    == ("none", 0, "some", 1) =>
            {
                Some((owner, [good, bad]))
            }
            [good, bad]
                if (good.name.as_str(), good.fields, bad.name.as_str(), bad.fields)
                    == ("ok", 1, "error", 1) =>
            {
                Some((owner, [good, bad]))
            }
            _ => None,
        }
    }

    pub fn try_form(&mut self, span: Span, operand: from::Expr<'a>) -> Checked<Typed<'a>> {
        let (cx, (value, found), result) = (self.cx, self.value(operand), self.result_for(span, "try")?);
        let ty = found.definite().ok_or(Failed)?;
        let [shown, wanted] = [ty, result].map(|ty| self.tables.as_written(Argument::Type(ty)));
        let (owner, [good, bad]) = self.outcomes(ty).ok_or_else(|| {
            self.error(span, format!("`try` takes an `Option` or a `Result`, not `{shown}`"))
        })?;
        let types = |this: &Self, owner: Enum, variant| {
            this.tables
                .layouts
                .members_of(owner.name, Some(variant))
                .into_iter()
                .map(|it| it.1)
                .collect::<Vec<_>>()
        };
        let returned = self.outcomes(result).filter(|&(other, [_, its])| {
            its.name == bad.name && types(self, other, its) == types(self, owner, bad)
        });
        let (other, _) = returned.ok_or_else(|| {
            self.error(
                span,
                format!(
                    "`try` would return the `{}` of a `{shown}`, and this function's result is `{wanted}`",
                    bad.name
                ),
            )
        })?;
        let (kept, [good, bad]) =
            (self.tables.layouts.strip(types(self, owner, good)[0]), [good.name, bad.name]);
        Ok((
            cx.node(Try { span, owner: owner.name, good, bad, result: other.name, operand: value }),
            Ty::Known(kept),
        ))
    }
}
