//! Structs, enums and arrays as compound literals.

use super::Printer;
use super::code::{Binding, Code};
use super::effects::Operand;
use crate::enums;
use crate::names::distinct;
use sysi_ir::tree::declassified::*;
use sysi_ir::{Name, Span, Type, Variant};

/// One part of a value: its designator, its type and its form.
type Part<'a> = (String, Type, Expr<'a>);

impl<'a> Printer<'_, 'a> {
    /// The members that lead to a field, of which the tag of an enum with no fields has none.
    pub(super) fn field(&mut self, owner: Name, name: Name) -> (Option<String>, Type) {
        let (fields, variants) = (self.layouts.fields(owner), self.layouts.variants(Type::Struct(owner)));
        let at = fields.iter().position(|it| it.name == name).expect("a valid field");
        self.types.of(Type::Struct(owner));
        let names = self.types.paths.entry(owner).or_insert_with(|| {
            let own = |(_, member, own): (_, String, std::ops::Range<usize>)| {
                distinct(fields[own].iter().map(|it| it.name))
                    .into_iter()
                    .map(move |it| format!("as.{member}.{it}"))
            };
            if variants.is_empty() {
                distinct(fields.iter().map(|it| it.name))
            } else {
                ["tag".into()].into_iter().chain(enums::members(variants).flat_map(own)).collect()
            }
        });
        ((variants.is_empty() || fields.len() > 1).then(|| names[at].clone()), fields[at].ty)
    }

    /// The front end makes an enum with fields by naming each value, and then setting the tag and each field of a zero.
    pub(super) fn constructed(&self, node: &Do<'a>) -> Option<(Name, Vec<(Name, Expr<'a>)>)> {
        let (Expr::Var(made), steps) = node.body.split_last().map(|it| (*it.0, it.1))? else { return None };
        let count = steps.len().checked_sub(2).filter(|it| it % 2 == 0)? / 2;
        let Expr::Let(&Let { name, ty: Type::Struct(owner), value: Expr::Zero(_), .. }) = steps[count] else {
            return None;
        };
        let set = |step: Expr<'a>| {
            let (place, value) = if let Expr::Set(it) = step {
                (it.place, it.value)
            } else if let Expr::Dissolve(&Dissolve { value: Expr::Replace(it), .. }) = step {
                (it.place, it.value)
            } else {
                return None;
            };
            let Place::Field(&PlaceField { base: Place::Var(whole), name: field, .. }) = place else {
                return None;
            };
            (whole.name == name).then_some((field, value))
        };
        let tag = set(steps[count + 1])
            .filter(|it| it.0 == Variant::TAG && matches!(it.1, Expr::Int(_)) && made.name == name)?;
        let field = |(&named, &step): (&Expr<'a>, &Expr<'a>)| {
            let (Expr::Let(named), (field, Expr::Var(value))) = (named, set(step)?) else { return None };
            (named.name == value.name && named.name.written().is_empty()).then_some((field, named.value))
        };
        Some((
            owner,
            [Some(tag)]
                .into_iter()
                .chain(steps.iter().zip(&steps[count + 2..]).map(field))
                .collect::<Option<_>>()?,
        ))
    }

    fn parts(&mut self, expr: Expr<'a>) -> Option<Vec<Part<'a>>> {
        let (owner, fields) = if let Expr::Do(node) = expr {
            self.constructed(node)?
        } else if let Expr::New(&New { ty: Type::Struct(owner), parts, .. }) = expr {
            (owner, self.layouts.fields(owner).iter().map(|it| it.name).zip(parts.iter().copied()).collect())
        } else if let Expr::New(&New { ty: Type::Array(&element, _), parts, .. }) = expr {
            return Some(
                parts.iter().enumerate().map(|(at, &part)| (format!("[{at}]"), element, part)).collect(),
            );
        } else {
            return None;
        };
        let part = |(name, value)| {
            let (path, ty) = self.field(owner, name);
            Some((format!(".{}", path?), ty, value))
        };
        fields.into_iter().map(part).collect()
    }

    /// The parts that are no literals themselves, in order.
    fn leaves(&mut self, expr: Expr<'a>, ty: Type, found: &mut Vec<Operand<'a>>) {
        match self.parts(expr) {
            Some(parts) => parts.into_iter().for_each(|(_, ty, part)| self.leaves(part, ty, found)),
            None => found.extend((!self.is_plain_zero(expr, ty)).then(|| Operand::of(expr, ty))),
        }
    }

    fn is_plain_zero(&self, expr: Expr<'a>, ty: Type) -> bool {
        matches!(expr, Expr::Zero(_))
            && ty.is_aggregate()
            && enums::bare_tag(self.layouts, ty).is_none()
            && !self.holds_union(ty)
    }

    /// `{0}` need clear only the first member of a union.
    fn holds_union(&self, ty: Type) -> bool {
        if let Type::Array(&element, _) = ty {
            return self.holds_union(element);
        }
        self.layouts.variants(ty).iter().filter(|it| it.fields > 0).skip(1).any(|it| it.code == 0)
            || self.layouts.parts(ty).any(|it| self.holds_union(it.1))
    }

    /// `is_plain` for an array that is no struct's `items`. C cannot put a value into one, so that is left to `copies`.
    fn initialiser(
        &mut self,
        expr: Expr<'a>,
        ty: Type,
        (path, is_plain): (&str, bool),
        codes: &mut impl Iterator<Item = Code>,
        copies: &mut Vec<(String, Type, Code)>,
    ) -> Option<String> {
        let is_array = matches!(ty, Type::Array(..));
        let Some(parts) = self.parts(expr) else {
            let code = (!self.is_plain_zero(expr, ty)).then(|| codes.next()).flatten()?;
            if is_array && is_plain {
                copies.push((path.into(), ty, code));
                return None;
            }
            return Some(code.text);
        };
        let (path, mut items, mut is_complete) =
            (format!("{path}{}", if is_array && !is_plain { ".items" } else { "" }), Vec::new(), true);
        for (designator, part_type, part) in parts {
            let text =
                self.initialiser(part, part_type, (&format!("{path}{designator}"), !is_array), codes, copies);
            let is_tag = designator == ".tag" && !self.layouts.variants(ty).is_empty();
            let text = if let (Expr::Int(code), true) = (part, is_tag) {
                Some(self.number(code.ty, code.value, Some(ty), Span::NONE).text)
            } else {
                text
            };
            is_complete &= text.is_some();
            items.extend(
                text.map(
                    |text| if is_array && is_complete { text } else { format!("{designator} = {text}") },
                ),
            );
        }
        (!items.is_empty()).then(|| super::data::braces(&items, is_array && !is_plain))
    }

    fn literal(&mut self, expr: Expr<'a>, ty: Type, is_plain: bool) -> (String, Vec<(String, Type, Code)>) {
        let (mut operands, mut copies) = (Vec::new(), Vec::new());
        self.leaves(expr, ty, &mut operands);
        operands.iter_mut().for_each(|it| it.is_repeated = matches!(it.ty, Some(Type::Array(..))));
        let mut codes = self.operands(&operands, &[]).into_iter();
        (self.initialiser(expr, ty, ("", is_plain), &mut codes, &mut copies).unwrap_or("{0}".into()), copies)
    }

    /// For a variable that can be a plain array.
    pub(super) fn plain_initialiser(&mut self, expr: Expr<'a>, ty: Type) -> Option<String> {
        let is_flat = matches!(expr, Expr::New(_))
            && ty.element().is_some_and(|it| {
                !it.is_aggregate() || self.layouts.parts(it).all(|it| !it.1.is_aggregate())
            });
        (is_flat || self.is_plain_zero(expr, ty)).then(|| self.literal(expr, ty, true).0)
    }

    pub(super) fn record(&mut self, expr: Expr<'a>, ty: Type) -> Code {
        if let (Expr::New(&New { parts: &[code], .. }), Some(tag)) = (expr, enums::bare_tag(self.layouts, ty))
        {
            return if let Expr::Int(it) = code {
                self.number(it.ty, it.value, Some(ty), it.span)
            } else {
                self.value(code, tag)
            };
        }
        let (text, copies) = self.literal(expr, ty, false);
        let code = Code::atom(format!("({}){text}", self.types.of(ty)));
        if copies.is_empty() {
            return code;
        }
        let kept = self.keep(code, ty);
        for (path, ty, value) in copies {
            self.copy(
                &Code::atom(format!("{}{path}", kept.text)),
                &Code::atom(format!("{}.items", value.at(Binding::Atom))),
                ty,
            );
        }
        kept
    }

    pub(super) fn zero(&mut self, ty: Type) -> Code {
        let c_type = self.types.of(ty);
        match (ty, enums::bare_tag(self.layouts, ty).and_then(Type::scalar)) {
            (_, Some(tag)) => self.number(tag, 0, Some(ty), Span::NONE),
            (Type::Scalar(scalar), _) => self.number(scalar, 0, None, Span::NONE),
            (Type::Float(format), _) => self.float_literal(format, 0),
            (Type::Bool, _) => Code::atom("false").fixed(),
            (Type::Struct(_) | Type::Array(..), _) if self.holds_union(ty) => {
                let name = format!("sysi_zero_of_{}", self.types.tag(ty));
                self.helpers
                    .entry(name.clone())
                    .or_insert_with(|| format!("static const {c_type} {name};\n"));
                Code::atom(name).fixed()
            }
            (Type::Struct(_) | Type::Array(..) | Type::Buf(_) | Type::Cells(_), _) => {
                Code::atom(format!("({c_type}){{0}}")).fixed()
            }
            (Type::Address | Type::Device(_) | Type::Unit | Type::Never | Type::Int | Type::Seq(_), _) => {
                Code::atom("0").fixed()
            }
        }
    }
}
