//! Types `match`, and works out the numbers that each pattern fits.
//!
//! Claim: the ranges of a case are just the values that its pattern fits, and lie within the subject's type.
//! `check-coverage` asks that some case fits.

use sysi_ir::form::Build;
use sysi_ir::syntax::resolved as from;
use sysi_ir::tree::typed::*;
use sysi_ir::{Code, Diagnostic, Span, Type};

use super::code::{Body, Typed, Use};
use super::literals::Ty;
use super::{Checked, Failed};
use crate::fits::{self, merged};

impl<'a> Body<'_, '_, 'a> {
    pub fn check_subject(&mut self, span: Span, ty: Type) -> Checked<()> {
        if self.tables.layouts.as_enum(ty).is_some()
            || ty.scalar().is_some()
            || matches!(ty, Type::Bool | Type::Int)
        {
            return Ok(());
        }
        Err(self.error(
            span,
            format!("`match` takes an enum, an integer, a word or a `bool`, not `{}`", self.shown(ty)),
        ))
    }

    fn end(&mut self, of: Type, written: from::Expr<'a>) -> Checked<i128> {
        let span = written.span();
        match (of, written) {
            (Type::Bool, from::Expr::Bool(it)) => Ok(it.value.into()),
            (Type::Bool, _) => Err(self.error(span, "expected `true`, `false` or `else`")),
            (Type::Struct(_), _) => {
                Err(self.error(span, format!("expected a variant of `{}`", self.shown(of))))
            }
            _ => {
                let value = self.tables.number(written)?;
                of.scalar()
                    .map_or(Ok(()), |ty| self.check_fits(&from::Int { span, value }, ty))
                    .map(|()| value)
            }
        }
    }

    pub fn fits(&mut self, of: Type, pattern: from::Pattern<'a>) -> Checked<Vec<Fit>> {
        let (span, only) = (pattern.span(), |value| vec![Fit { lo: value, hi: value }]);
        Ok(match (pattern, self.tables.layouts.as_enum(of)) {
            (from::Pattern::Else(_), _) => vec![fits::all(&self.tables.layouts, of)],
            (from::Pattern::Or(node), _) => merged(
                node.alternatives.iter().map(|&it| self.fits(of, it)).collect::<Checked<Vec<_>>>()?.concat(),
            ),
            (from::Pattern::Range(node), _) => match (self.end(of, node.lo)?, self.end(of, node.hi)?) {
                (lo, hi) if lo > hi => {
                    return Err(self.error(span, format!("nothing lies from {lo} to {hi}")));
                }
                (lo, hi) => vec![Fit { lo, hi }],
            },
            (from::Pattern::Named(node), Some(owner)) => {
                let variant = self.variant(span, owner, node.name)?;
                if ![0, variant.fields as usize].contains(&node.bindings.len()) {
                    let message = format!(
                        "`{}` has {} fields, and this names {}; `_` stands for one that is not needed",
                        node.name,
                        variant.fields,
                        node.bindings.len()
                    );
                    return Err(self.error(span, message));
                }
                only(variant.code.into())
            }
            (from::Pattern::Named(&from::PatternNamed { value: Some(value), bindings: [], .. }), _) => {
                only(self.end(of, value)?)
            }
            (from::Pattern::Named(node), _) => {
                let error = Diagnostic::error(Code::Name, span, format!("`{}` is not a constant", node.name));
                return Err(self.report(
                    error.note("a name in a pattern binds nothing; the arm for any other value is `else`"),
                ));
            }
        })
    }

    /// The names that a pattern gives to fields, each with its type.
    pub fn bindings(&self, of: Type, pattern: from::Pattern<'a>) -> Vec<(Binding, Type)> {
        let (from::Pattern::Named(node), Some(owner)) = (pattern, self.tables.layouts.as_enum(of)) else {
            return Vec::new();
        };
        let fields = owner
            .variant(node.name)
            .map_or(Vec::new(), |it| self.tables.layouts.members_of(owner.name, Some(it)));
        let named = node.bindings.iter().zip(fields).filter(|&(&name, _)| name != "_");
        named.map(|(&name, (field, ty))| (Binding { name, field }, ty)).collect()
    }

    pub fn match_form(&mut self, node: &'a from::Match<'a>, how: Use) -> Checked<Typed<'a>> {
        let (cx, span, (mut subject, found)) = (self.cx, node.span, self.place(node.subject)?);
        let (of, mut cases, mut result) = (found.definite().unwrap_or(Type::I64), Vec::new(), Ty::NEVER);
        self.check_subject(node.subject.span(), of)?;
        if let Place::Temp(temp) = subject {
            subject = cx.node(PlaceTemp { ty: of, ..*temp });
        }
        for case in node.cases {
            let fits = self
                .fits(of, case.pattern)
                .or_else(|Failed| if self.literals.is_learning() { Ok(Vec::new()) } else { Err(Failed) })?;
            let bindings = self.bindings(of, case.pattern);
            for &(Binding { name, .. }, ty) in &bindings {
                self.declare(
                    name,
                    Ty::Known(if self.tables.layouts.is_secret(ty) {
                        ty
                    } else {
                        self.tables.layouts.strip(ty)
                    }),
                );
            }
            let (body, found) = self.body(case.span, case.body, how);
            result = self.join_arms(span, result, found);
            let (fits, bindings) = (cx.list(fits), cx.list(bindings.iter().map(|it| it.0)));
            cases.push(Case { span: case.pattern.span(), fits, bindings, body });
        }
        cases.first().ok_or(Failed)?;
        Ok((cx.node(Match { span, ty: result.written(), of, subject, cases: cx.list(cases) }), result))
    }
}
