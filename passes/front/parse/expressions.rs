//! Parses expressions, which at this point include specifications and proofs.
//!
//! Claim: each operand is parsed or reported, and each built-in form has the right number. A form with an error leaves
//! a name that nothing can declare.

use super::{MISTAKE, Parsed, Parser, expected, is_declaration, mention, name, syntax};
use sysi_ir::form::Build;
use sysi_ir::sexp::{Kind, Sexp};
use sysi_ir::syntax::surface::*;
use sysi_ir::syntax::{Builtin, ClauseKind, Quantifier, TypeOp, builtin_names};
use sysi_ir::{Code, Mode, Name, limits};

impl<'a> Parser<'_, 'a> {
    pub(super) fn expr(&mut self, form: &Sexp) -> Expr<'a> {
        let parsed = self.nested(form, Self::form);
        self.recover(form, parsed)
    }

    pub(super) fn body(&mut self, forms: &[Sexp]) -> &'a [Expr<'a>] {
        self.cx.list(forms.iter().map(|form| {
            let parsed = self.nested(form, Self::statement);
            self.recover(form, parsed)
        }))
    }

    pub(super) fn exprs(&mut self, forms: &[Sexp]) -> &'a [Expr<'a>] {
        self.cx.list(forms.iter().map(|form| self.expr(form)))
    }

    fn recover(&self, form: &Sexp, parsed: Parsed<Expr<'a>>) -> Expr<'a> {
        parsed.unwrap_or_else(|error| {
            self.cx.report(error);
            self.cx.node(Mention { span: form.span, name: Name::new(MISTAKE) })
        })
    }

    fn nested(&mut self, form: &Sexp, parse: fn(&mut Self, &Sexp) -> Parsed<Expr<'a>>) -> Parsed<Expr<'a>> {
        let unfolds = form
            .head()
            .is_some_and(|head| matches!(head, "cond" | "match") || Builtin::parse(head).is_some());
        let levels = if unfolds { form.items().len() } else { 1 };
        if self.depth + levels > limits::UNFOLDED_NESTING {
            let what = "this form has too many arms or operands, counting those of the forms around it";
            return Err(limits::exceeded(form.span, what, limits::UNFOLDED_NESTING));
        }
        self.depth += levels;
        let parsed = parse(self, form);
        self.depth -= levels;
        parsed
    }

    /// A form that stands directly in a body.
    fn statement(&mut self, form: &Sexp) -> Parsed<Expr<'a>> {
        let (cx, span) = (self.cx, form.span);
        Ok(match (form.head(), form.items()) {
            (Some("let"), [_, named, place]) if named.is_list() => {
                match (named.head().and_then(Mode::parse), named.items()) {
                    (Some(mode @ (Mode::Ref | Mode::Mut)), [_, named]) => {
                        cx.node(Borrow { span, mode, name: name(named)?, place: self.expr(place) })
                    }
                    _ => return Err(expected(named, "(ref x)` or `(mut x)")),
                }
            }
            (Some("defer"), [_, body @ ..]) if self.has_form("defer") => {
                let was_in_loop = std::mem::take(&mut self.in_loop);
                let body = self.body(body);
                self.in_loop = was_in_loop;
                cx.node(Defer { span, body })
            }
            (Some("let"), [_, named, value]) => {
                cx.node(Let { span, name: name(named)?, ty: None, value: self.expr(value) })
            }
            (Some("let"), [_, named, ty, value]) => {
                cx.node(Let { span, name: name(named)?, ty: Some(self.ty(ty)?), value: self.expr(value) })
            }
            (Some("let"), _) => return Err(expected(form, "(let x Type? e)")),
            (Some("ghost"), [_, named, value]) => {
                cx.node(Ghost { span, name: name(named)?, value: self.expr(value) })
            }
            (Some("ghost"), _) => return Err(expected(form, "(ghost x spec)")),
            _ => self.form(form)?,
        })
    }

    fn form(&mut self, form: &Sexp) -> Parsed<Expr<'a>> {
        let (cx, span) = (self.cx, form.span);
        Ok(match form.kind {
            Kind::Int(value) => cx.node(Int { span, value }),
            Kind::Decimal(text) => cx.node(Decimal { span, digits: sysi_ir::float::Digits(text) }),
            Kind::Text(bytes) if bytes.as_slice().len() > limits::STRING_BYTES => {
                return Err(limits::exceeded(
                    span,
                    "this string is too long",
                    format!("{} bytes", limits::STRING_BYTES),
                ));
            }
            Kind::Text(bytes) => cx.node(Text { span, bytes }),
            Kind::Symbol(word) if word == "true" || word == "false" => {
                cx.node(Bool { span, value: word == "true" })
            }
            Kind::Symbol(_) => cx.node(Mention { span, name: mention(form)? }),
            Kind::List { .. } => {
                if let [first, args @ ..] = form.items()
                    && let [callee, types @ ..] = first.items()
                    && !types.is_empty()
                    && first.head().is_some_and(|head| !builtin_names().any(|reserved| reserved == head))
                {
                    let (callee, types) = (mention(callee)?, self.all(types, Self::argument)?);
                    return Ok(cx.node(Call { span, callee, types, args: self.exprs(args) }));
                }
                let head = form
                    .head()
                    .ok_or_else(|| syntax(span, "a list starts with the name of a form or function"))?;
                self.compound(form, head, &form.items()[1..])?
            }
        })
    }

    fn compound(&mut self, form: &Sexp, head: &str, operands: &[Sexp]) -> Parsed<Expr<'a>> {
        let (cx, span) = (self.cx, form.span);
        if let ("assert", [claim, by]) = (head, operands)
            && by.head() == Some("by")
        {
            return Ok(cx.node(AssertBy {
                span,
                claim: self.expr(claim),
                steps: self.body(&by.items()[1..]),
            }));
        }
        if let Some(op) = Builtin::parse(head) {
            check_arity(form, operands.len(), op.arity())?;
            if matches!(op, Builtin::Break | Builtin::Continue) && !self.in_loop {
                return Err(syntax(span, format!("`{op}` is outside the body of any loop")));
            }
            return Ok(cx.node(Operation { span, op, operands: self.exprs(operands) }));
        }
        if let Some(op) = TypeOp::parse(head) {
            let (least, most) = op.arity();
            check_arity(form, operands.len(), (least + 1, most.saturating_add(1)))?;
            return Ok(cx.node(AtType {
                span,
                op,
                ty: self.ty(&operands[0])?,
                operands: self.exprs(&operands[1..]),
            }));
        }
        // `sum` is not reserved, so it is a call until names are resolved.
        if let Some(quantifier) = Quantifier::parse(head).filter(|&it| it != Quantifier::Sum) {
            let [range, claim] = operands else {
                return Err(expected(form, &format!("({head} (i lo hi) spec)")));
            };
            let is_several = range.items().first().is_some_and(Sexp::is_list);
            let ranges = if is_several { range.items() } else { std::slice::from_ref(range) };
            if ranges.len() > limits::QUANTIFIED {
                return Err(limits::exceeded(range.span, "this has too many variables", limits::QUANTIFIED));
            }
            let ranges = self.all(ranges, Self::range)?;
            return Ok(ranges.iter().rfold(self.expr(claim), |claim, &(index, lo, hi)| {
                cx.node(Quantified { span, quantifier, index, lo, hi, claim })
            }));
        }
        Ok(match (head, operands) {
            (".", [base, field]) => cx.node(Field { span, base: self.expr(base), name: name(field)? }),
            (".", _) => return Err(expected(form, "(. place field)")),
            ("do", body) => cx.node(Do { span, body: self.body(body) }),
            ("when", [test, body @ ..]) => {
                cx.node(When { span, test: self.expr(test), body: self.body(body) })
            }
            ("atomic", [place, body @ ..]) => {
                cx.node(Atomic { span, place: self.expr(place), body: self.body(body) })
            }
            ("cond", arms) => self.cond(form, arms)?,
            ("while", [test, rest @ ..]) => {
                let (test, (clauses, body)) = (self.expr(test), self.loop_body(rest)?);
                cx.node(While { span, test, clauses, body })
            }
            ("match", [subject, cases @ ..]) if self.has_form(head) && !cases.is_empty() => {
                cx.node(Match { span, subject: self.expr(subject), cases: self.all(cases, Self::case)? })
            }
            ("for" | "for-down", [range, rest @ ..]) if self.has_form(head) => {
                let ((index, lo, hi), (clauses, body)) = (self.range(range)?, self.loop_body(rest)?);
                cx.node(For {
                    span,
                    index,
                    visited: (head == "for-down").then_some(index),
                    lo,
                    hi,
                    clauses,
                    body,
                })
            }
            ("match", _) if self.has_form(head) => {
                return Err(expected(form, "(match e (pattern form...)...)"));
            }
            ("when" | "atomic" | "while" | "for" | "for-down", []) if self.has_form(head) => {
                return Err(syntax(span, format!("`{head}` needs an operand")));
            }
            ("let" | "ghost" | "defer", _) if self.has_form(head) => {
                return Err(syntax(span, format!("`{head}` must stand directly in a body; wrap it in `do`")));
            }
            ("else", _) => return Err(syntax(span, "`else` starts the last arm of a `cond`")),
            _ if ClauseKind::parse(head).is_some() => {
                return Err(syntax(
                    span,
                    format!("`{head}` is a clause, and comes before the body of its function or loop"),
                ));
            }
            _ if is_declaration(head) && builtin_names().any(|reserved| reserved == head) => {
                return Err(syntax(
                    span,
                    format!("`{head}` declares only at the top level; is a bracket missing above?"),
                ));
            }
            _ => {
                let callee = super::hardware::check_name(span, mention(&form.items()[0])?)?;
                cx.node(Call { span, callee, types: &[], args: self.exprs(operands) })
            }
        })
    }

    fn has_form(&self, head: &str) -> bool {
        self.library || !self.cx.hidden_forms.borrow().contains(&head)
    }

    fn range(&mut self, form: &Sexp) -> Parsed<(Name, Expr<'a>, Expr<'a>)> {
        let [index, lo, hi] = form.items() else { return Err(expected(form, "(i lo hi)")) };
        Ok((name(index)?, self.expr(lo), self.expr(hi)))
    }

    fn loop_body(&mut self, mut forms: &[Sexp]) -> Parsed<(&'a [Clause<'a>], &'a [Expr<'a>])> {
        let clauses = self.clauses(&mut forms, &[ClauseKind::Invariant, ClauseKind::Decreases])?;
        let was_in_loop = std::mem::replace(&mut self.in_loop, true);
        let body = self.body(forms);
        self.in_loop = was_in_loop;
        Ok((clauses, body))
    }

    fn cond(&mut self, form: &Sexp, mut arms: &[Sexp]) -> Parsed<Expr<'a>> {
        let last = arms.last().filter(|last| last.head() == Some("else")).and_then(|_| arms.split_off_last());
        let arms = self.all(arms, |parser, arm| match arm.items() {
            _ if arm.head() == Some("else") => Err(syntax(arm.span, "`else` must be the last arm")),
            [test, body @ ..] => Ok(Arm { span: arm.span, test: parser.expr(test), body: parser.body(body) }),
            [] => Err(expected(arm, "(condition form...)")),
        })?;
        let otherwise =
            last.map(|arm| self.cx.node(Do { span: arm.span, body: self.body(&arm.items()[1..]) }));
        Ok(self.cx.node(Cond { span: form.span, arms, otherwise }))
    }
}

fn check_arity(form: &Sexp, count: usize, (least, most): (usize, usize)) -> Parsed<()> {
    let wanted = match most {
        _ if (least..=most).contains(&count) => return Ok(()),
        usize::MAX => format!("{least} or more operands"),
        1 if least == 1 => "1 operand".into(),
        _ if least == most => format!("{least} operands"),
        _ => format!("{least} or {most} operands"),
    };
    let head = form.head().unwrap_or_default();
    Err(sysi_ir::Diagnostic::error(
        Code::Syntax,
        form.span,
        format!("`{head}` takes {wanted}, but has {count}"),
    ))
}
