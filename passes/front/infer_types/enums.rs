//! Makes, tests and takes apart the values of enums. An enum is a struct whose first member is its tag.
//!
//!     (Event:byte e)  =>  (let #by1 e) (let #by2 (zero Event)) (set #by2.#tag 1) (set #by2.value #by1) #by2

use sysi_ir::form::Build;
use sysi_ir::syntax::resolved as from;
use sysi_ir::tree::typed::*;
use sysi_ir::tree::{Connective, Conversion, Op};
use sysi_ir::{Code, Diagnostic, Mode, Name, Scalar, Span, Type, Variant};

use super::calls::Operand;
use super::code::{Body, Typed, Use};
use super::inference::{Inferred, Site, Written};
use super::instances::Argument;
use super::literals::Ty;
use super::{Checked, Failed};

#[derive(Clone, Copy)]
pub struct Enum {
    pub name: Name,
    pub tag: Scalar,
    pub variants: &'static [Variant],
}

impl Enum {
    pub fn ty(self) -> Type {
        Type::Struct(self.name)
    }

    fn has_fields(self) -> bool {
        self.variants.iter().any(|variant| variant.fields > 0)
    }
}

impl<'a> Body<'_, '_, 'a> {
    pub fn as_enum(&self, ty: Type) -> Option<Enum> {
        let (Type::Struct(name), variants @ [_, ..]) = (ty, self.tables.layouts.variants(ty)) else {
            return None;
        };
        Some(Enum { name, tag: self.tables.layouts.fields(name)[0].ty.scalar()?, variants })
    }

    pub fn enum_of(&mut self, span: Span, ty: Type) -> Checked<Enum> {
        self.as_enum(self.tables.strip(ty))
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
        let found = owner.variants.iter().copied().find(|variant| variant.name == name);
        found.ok_or_else(|| {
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
            .map(|ty| self.tables.strip(ty))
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
        let fields = self.tables.members_of(owner.name, Some(variant)).into_iter().zip(args).zip(typed);
        let values = fields.map(|(((_, wanted), &arg), typed)| match typed {
            Some(Operand::Value(value, found)) => self.coerce(arg.span(), (value, found), wanted),
            Some(Operand::Place(..)) | None => self.check(arg, Ty::Known(wanted)),
        });
        let values = values.collect();
        let made = (self.construct(span, owner, variant, values), Ty::Known(owner.ty()));
        Ok((self.coerce(span, made, ty), made.1))
    }

    pub fn member(&self, base: Place<'a>, owner: Name, name: Name) -> Place<'a> {
        self.cx.node(PlaceField { span: base.span(), base, owner, name })
    }

    fn construct(&mut self, span: Span, owner: Enum, variant: Variant, values: Vec<Expr<'a>>) -> Expr<'a> {
        let (cx, ty, code, mut steps) = (self.cx, owner.ty(), self.int(owner.tag, variant.code), Vec::new());
        if !owner.has_fields() {
            return cx.node(New { span, ty, parts: cx.list([code]) });
        }
        let fields = self.tables.members_of(owner.name, Some(variant)).into_iter().zip(values);
        let fields: Vec<_> =
            fields.map(|((name, ty), value)| (name, ty, self.bind(&mut steps, value, ty).value)).collect();
        let made = self.bind(&mut steps, cx.node(Zero { span, ty }), ty);
        for (name, ty, value) in [(Variant::TAG.into(), owner.tag.into(), code)].into_iter().chain(fields) {
            let place = self.member(cx.node(PlaceVar { span, name: made.name }), owner.name, name);
            steps.push(match self.tables.layouts.is_owning(ty) {
                true => cx.node(Dissolve { span, ty, value: cx.node(Replace { span, ty, place, value }) }),
                false => cx.node(Set { span, ty, place, value }),
            });
        }
        self.block(span, steps, made.value)
    }

    pub fn tag(&self, owner: Enum, place: Place<'a>) -> Expr<'a> {
        self.cx.node(Read {
            span: place.span(),
            ty: owner.tag.into(),
            place: self.member(place, owner.name, Variant::TAG.into()),
        })
    }

    pub fn has_variant(&self, owner: Enum, place: Place<'a>, variant: Variant) -> Expr<'a> {
        self.binary(
            place.span(),
            Op::Eq,
            owner.tag,
            self.tag(owner, place),
            self.int(owner.tag, variant.code),
        )
    }

    pub fn spec_tag(&self, span: Span, base: Spec<'a>) -> Spec<'a> {
        self.cx.node(SpecField { span, base, name: Variant::TAG.into() })
    }

    pub fn spec_is(&self, span: Span, value: Spec<'a>, variant: Variant) -> Spec<'a> {
        self.pair(span, Op::Eq, self.spec_tag(span, value), self.spec_int(variant.code))
    }

    pub fn is(&mut self, span: Span, subject: from::Expr<'a>, name: Name) -> Checked<Typed<'a>> {
        let (place, ty) = self.place(subject)?;
        let owner = self.enum_of(subject.span(), ty.written())?;
        let variant = self.variant(span, owner, name)?;
        Ok((self.has_variant(owner, place, variant), Ty::BOOL))
    }

    /// Copies a field, or moves it out and leaves a zero.
    pub fn take(&self, place: Place<'a>, ty: Type) -> Expr<'a> {
        let (cx, span) = (self.cx, place.span());
        match self.tables.layouts.is_owning(ty) {
            true => cx.node(Replace { span, ty, place, value: cx.node(Zero { span, ty }) }),
            false => cx.node(Read { span, ty, place }),
        }
    }

    /// Consumes a variable from which all that it owned has been taken.
    pub fn dissolve(&self, span: Span, name: Name, ty: Type) -> Option<Expr<'a>> {
        self.tables
            .layouts
            .is_owning(ty)
            .then(|| self.cx.node(Dissolve { span, ty, value: self.cx.node(Var { span, name }) }))
    }

    fn check_has_no_fields(&mut self, span: Span, owner: Enum) -> Checked<()> {
        let message =
            format!("`{}` has fields, so it has no conversion to or from a number", self.shown(owner.ty()));
        if owner.has_fields() { Err(self.error(span, message)) } else { Ok(()) }
    }

    /// The code of a value, for `as`.
    pub fn code_of(&mut self, span: Span, owner: Enum, value: Expr<'a>) -> Checked<Expr<'a>> {
        self.check_has_no_fields(span, owner)?;
        Ok(self.tag(owner, self.cx.node(PlaceTemp { span, ty: owner.ty(), value })))
    }

    pub fn spec_code_of(&mut self, span: Span, owner: Enum, value: Spec<'a>) -> Checked<Spec<'a>> {
        self.check_has_no_fields(span, owner).map(|()| self.spec_tag(span, value))
    }

    pub fn of_code(&mut self, span: Span, owner: Enum, code: from::Expr<'a>) -> Checked<Expr<'a>> {
        self.check_has_no_fields(span, owner)?;
        let ((code, ty), mut steps) = (self.typed_integer(code), Vec::new());
        let code = self.bind(&mut steps, code, ty);
        let each =
            owner.variants.iter().map(|it| self.pair(span, Op::Eq, code.number, self.spec_int(it.code)));
        steps.push(self.obligation(span, Code::Conversion, self.logic(span, Connective::Or, each)));
        let parts = self.cx.list([self.converted(span, Conversion::As, owner.tag, ty, code.value)]);
        Ok(self.block(span, steps, self.cx.node(New { span, ty: owner.ty(), parts })))
    }

    /// The variant that `try` goes on with, and the one that it returns.
    fn outcomes(&self, ty: Type) -> Option<(Enum, [Variant; 2])> {
        let owner = self.as_enum(self.tables.strip(ty))?;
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
        let types = |owner: Enum, variant| {
            self.tables.members_of(owner.name, Some(variant)).into_iter().map(|it| it.1).collect::<Vec<_>>()
        };
        let returned = self
            .outcomes(result)
            .filter(|&(other, [_, its])| its.name == bad.name && types(other, its) == types(owner, bad));
        let (other, [_, its]) = returned.ok_or_else(|| {
            self.error(
                span,
                format!(
                    "`try` would return the `{}` of a `{shown}`, and this function's result is `{wanted}`",
                    bad.name
                ),
            )
        })?;
        let mut steps = Vec::new();
        let subject = self.bind(&mut steps, value, ty).name;
        let whole = cx.node(PlaceVar { span, name: subject });
        let mut fields = |steps: &mut Vec<Expr<'a>>, variant| {
            let members = self.tables.members_of(owner.name, Some(variant));
            let taken: Vec<_> = members
                .into_iter()
                .map(|(name, ty)| self.bind(steps, self.take(self.member(whole, owner.name, name), ty), ty))
                .collect();
            steps.extend(self.dissolve(span, subject, ty));
            taken
        };
        let (mut leaving, mut going_on) = (Vec::new(), Vec::new());
        let (reason, kept) = (fields(&mut leaving, bad), fields(&mut going_on, good)[0]);
        let value = Some(self.construct(span, other, its, reason.iter().map(|it| it.value).collect()));
        let body = self.block(span, leaving, cx.node(Return { span, value }));
        steps.push(cx.node(When { span, test: self.has_variant(owner, whole, bad), body }));
        Ok((self.block(span, [steps, going_on].concat(), kept.value), Ty::Known(self.tables.strip(kept.ty))))
    }
}
