//! Parses generics, enums, invariants and `match`.
//!
//! Claim: each form is taken whole or is an error. A pattern inside an `or` binds nothing.

use sysi_ir::form::Build;
use sysi_ir::sexp::{Kind, Sexp};
use sysi_ir::syntax::ClauseKind;
use sysi_ir::syntax::surface::*;
use sysi_ir::{Name, Scalar, Span};

use super::{Parsed, Parser, expected, mention, name, syntax};

/// A struct may also have a field called `invariant`, whose operand is a type.
pub fn is_invariant(form: &Sexp, members: &[Sexp]) -> bool {
    let is_claim = |claim: &Sexp| match claim.word() {
        Some(word) => {
            matches!(word, "true" | "false")
                || word != "invariant" && members.iter().any(|it| it.head() == Some(word))
        }
        None => !matches!(claim.head(), Some("array" | "buf" | "cells")),
    };
    form.head() == Some("invariant") && form.items().get(1).is_some_and(is_claim)
}

impl<'a> Parser<'_, 'a> {
    pub(super) fn generic(&mut self, form: &Sexp, heading: &Sexp) -> Parsed<Decl<'a>> {
        let [named, params @ ..] = heading.items() else {
            return Err(expected(heading, "(name parameter...)"));
        };
        if params.is_empty() || named.is_list() {
            return Err(expected(heading, "(name parameter...)"));
        }
        let plain =
            Sexp::list([&form.items()[..1], std::slice::from_ref(named), &form.items()[2..]].concat())
                .or_span(form.span);
        let (params, decl) = (self.all(params, |_, param| name(param))?, self.declaration(&plain)?);
        Ok(self.cx.node(Generic { span: form.span, params, decls: self.cx.list([decl]) }))
    }

    /// A type, or the name of a constant or a function, or a number.
    pub(super) fn argument(&mut self, form: &Sexp) -> Parsed<TypeExpr<'a>> {
        if let Kind::Int(value) = form.kind {
            Ok(self.cx.node(TypeExprNumber { span: form.span, value }))
        } else {
            self.ty(form)
        }
    }

    /// A `where`, or a struct's `invariant`.
    pub(super) fn invariant(&mut self, form: &Sexp) -> Parsed<Clause<'a>> {
        let [_, claim] = form.items() else {
            return Err(expected(form, &format!("({} spec)", form.head().unwrap_or_default())));
        };
        Ok(Clause { span: form.span, kind: ClauseKind::Invariant, claim: self.expr(claim) })
    }

    pub(super) fn enumeration(&mut self, span: Span, name: Name, mut variants: &[Sexp]) -> Parsed<Decl<'a>> {
        let is_tag = variants.first().and_then(Sexp::word).is_some_and(|word| Scalar::parse(word).is_some());
        let tag = match variants.split_off(..usize::from(is_tag)) {
            Some([tag]) => self.ty(tag)?,
            _ => self.cx.node(TypeExprNamed { span, name: Name::new("u8") }),
        };
        if variants.is_empty() {
            return Err(syntax(span, "an enum has at least one variant"));
        }
        Ok(self.cx.node(Enum { span, name, tag, variants: self.all(variants, Self::variant)? }))
    }

    fn variant(&mut self, form: &Sexp) -> Parsed<Variant<'a>> {
        let (named, mut rest) = form.items().split_first().unwrap_or((form, &[]));
        let has_code =
            rest.first().is_some_and(|first| first.items().len() != 2 && first.head() != Some("ghost"));
        let code = rest.split_off(..usize::from(has_code)).and_then(<[_]>::first).map(|code| self.expr(code));
        let members = self.all(rest, Self::member)?;
        if let Some(member) = members.iter().find(|member| member.ghost) {
            return Err(syntax(member.span, "only a struct has ghost fields"));
        }
        Ok(Variant { span: form.span, name: name(named)?, code, members })
    }

    pub(super) fn case(&mut self, form: &Sexp) -> Parsed<Case<'a>> {
        let [pattern, body @ ..] = form.items() else { return Err(expected(form, "(pattern form...)")) };
        Ok(Case { span: form.span, pattern: self.pattern(pattern)?, body: self.body(body) })
    }

    fn pattern(&mut self, form: &Sexp) -> Parsed<Pattern<'a>> {
        let (cx, span) = (self.cx, form.span);
        Ok(match (form.head(), form.items()) {
            _ if form.word() == Some("else") => cx.node(PatternElse { span }),
            _ if matches!(form.kind, Kind::Int(_)) || matches!(form.word(), Some("true" | "false")) => {
                let value = self.expr(form);
                cx.node(PatternRange { span, lo: value, hi: value })
            }
            (Some("range"), [_, lo, hi]) => {
                cx.node(PatternRange { span, lo: self.expr(lo), hi: self.expr(hi) })
            }
            (Some("or"), [_, alternatives @ ..]) if !alternatives.is_empty() => {
                let alternatives = self.all(alternatives, Self::pattern)?;
                let binds = |it: &&Pattern| matches!(it, Pattern::Named(it) if it.bindings.iter().any(|&name| name != "_"));
                if let Some(binding) = alternatives.iter().find(binds) {
                    return Err(syntax(
                        binding.span(),
                        "a pattern in an `or` binds nothing; write `_` for each field",
                    ));
                }
                cx.node(PatternOr { span, alternatives })
            }
            (_, [variant, bindings @ ..]) => {
                let bindings = self.all(bindings, |_, binding| name(binding))?;
                cx.node(PatternNamed { span, name: mention(variant)?, value: None, bindings })
            }
            _ => {
                let name = mention(form).map_err(|_| syntax(span, "expected a pattern"))?;
                cx.node(PatternNamed { span, name, value: None, bindings: &[] })
            }
        })
    }
}
