//! Types code: bodies, control flow and calls.
//!
//! Claim: a body is accepted only if its last walk reports nothing. That walk knows every type, and checks each form
//! against its rule.

use rustc_hash::{FxHashMap, FxHashSet};

use super::instances::Argument;
use super::literals::{Literals, Ty, Walk};
use super::spec_data::Alias;
use super::tables::Tables;
use super::{Checked, Failed};
use sysi_framework::{Context, Fresh};
use sysi_ir::form::Build;
use sysi_ir::syntax::{Builtin, RoutineKind, SpecialOp, resolved as from};
use sysi_ir::tree::typed::*;
use sysi_ir::{Code, Diagnostic, Mode, Name, Span, Type};

pub type Typed<'a> = (Expr<'a>, Ty);

#[derive(Clone, Copy)]
pub struct Variable {
    pub ty: Ty,
    pub is_ghost: bool,
}

/// Whether anything looks at a form's value.
#[derive(Clone, Copy, PartialEq)]
pub enum Use {
    Value,
    /// A hint, from which a generic may take its parameters.
    Expected(Type),
    Discarded,
}

/// The state of typing one declaration.
pub struct Body<'t, 'c, 'a> {
    pub cx: &'c Context<'a>,
    pub tables: &'t mut Tables<'c, 'a>,
    pub literals: Literals,
    pub variables: FxHashMap<Name, Variable>,
    /// The result type, inside a `fn` or `extern`.
    pub result: Option<Type>,
    /// How many chains of comparisons will each repeat the present specification.
    pub repeats: u32,
    pub fresh: Fresh,
    pub borrows: Vec<(Name, Mode, Place<'a>)>,
    /// How many borrows and `defer`s hold here.
    pub scopes: usize,
    pub is_deferred: bool,
    /// Variables that are declared before all else.
    pub hoisted: Vec<Expr<'a>>,
    pub aliases: FxHashMap<Name, Alias>,
    pub is_old: bool,
    /// The ghost variables that a `ghost-set` assigns.
    pub reassigned: FxHashSet<Name>,
    /// Inside a `by`, which changes nothing outside itself.
    pub is_in_by: bool,
    /// Whether each variable that a built-in form has added is secret.
    pub secret_operands: FxHashMap<Name, bool>,
    /// Whether the innermost loop has a `break`.
    breaks: bool,
    pub failed: bool,
}

pub fn function_body<'a>(
    tables: &mut Tables<'_, 'a>,
    header: &Extern<'a>,
    forms: &[from::Expr<'a>],
) -> Checked<Expr<'a>> {
    let (span, result) = (header.span, header.result);
    Body::of_routine(tables, header.params, Some(result)).walks(|body| {
        let (expr, ty) =
            body.body(span, forms, if result == Type::Unit { Use::Discarded } else { Use::Expected(result) });
        body.expect(
            forms.last().map_or(span, from::Expr::span),
            ty,
            Ty::Known(body.tables.layouts.strip(result)),
        );
        body.after_hoisted(expr)
    })
}

pub fn constant<'a>(
    tables: &mut Tables<'_, 'a>,
    value: from::Expr<'a>,
    wanted: Option<Type>,
) -> Checked<(Expr<'a>, Type)> {
    Body::new(tables).walks(|body| {
        let (expr, ty) = match wanted {
            Some(wanted) => (body.check(value, Ty::Known(wanted)), Ty::Known(wanted)),
            None => body.value(value),
        };
        (body.after_hoisted(expr), ty.written())
    })
}

impl<'t, 'c, 'a> Body<'t, 'c, 'a> {
    pub fn new(tables: &'t mut Tables<'c, 'a>) -> Self {
        let (literals, variables, borrows, hoisted, aliases) = Default::default();
        Body {
            cx: tables.cx,
            tables,
            literals,
            variables,
            result: None,
            repeats: 0,
            fresh: Fresh::new("by"),
            borrows,
            scopes: 0,
            is_deferred: false,
            hoisted,
            aliases,
            is_old: false,
            reassigned: FxHashSet::default(),
            is_in_by: false,
            secret_operands: FxHashMap::default(),
            breaks: false,
            failed: false,
        }
    }

    pub fn of_routine(tables: &'t mut Tables<'c, 'a>, params: &[Param], result: Option<Type>) -> Self {
        let mut body = Body { result, ..Body::new(tables) };
        params.iter().for_each(|param| body.declare(param.name, Ty::Known(param.ty)));
        body
    }

    pub fn walks<T>(mut self, walk: impl std::ops::Fn(&mut Self) -> T) -> Checked<T> {
        for which in [Walk::First, Walk::Again] {
            if which == Walk::First || self.literals.has_put_off {
                self.literals.walk = which;
                walk(&mut self);
            }
        }
        (self.literals.walk, self.failed) = (Walk::Last, false);
        self.fresh.restart();
        let result = walk(&mut self);
        if self.failed { Err(Failed) } else { Ok(result) }
    }

    fn after_hoisted(&mut self, expr: Expr<'a>) -> Expr<'a> {
        let hoisted = std::mem::take(&mut self.hoisted);
        self.block(expr.span(), hoisted, expr)
    }

    pub fn shown(&self, ty: Type) -> String {
        self.tables.as_written(Argument::Type(ty))
    }

    pub fn declare_ghost(&mut self, name: Name, ty: Checked<Type>) {
        self.variables.insert(name, Variable { ty: ty.map_or(Ty::Error, Ty::Known), is_ghost: true });
    }

    pub fn report(&mut self, error: Diagnostic) -> Failed {
        if !self.literals.is_learning() {
            self.cx.report(error);
        }
        self.failed = true;
        Failed
    }

    pub fn error(&mut self, span: Span, message: impl Into<String>) -> Failed {
        self.report(Diagnostic::error(Code::Type, span, message))
    }

    pub fn variable(&mut self, var: &from::Var) -> Checked<Variable> {
        let unknown = || Diagnostic::error(Code::Name, var.span, format!("unknown variable `{}`", var.name));
        self.variables.get(&var.name).copied().ok_or_else(|| self.report(unknown()))
    }

    pub fn expect(&mut self, span: Span, found: Ty, wanted: Ty) {
        let fits = if wanted == Ty::NEVER {
            matches!(found, Ty::NEVER | Ty::Error)
        } else {
            self.literals.join(found, wanted).is_some()
        };
        if !fits {
            let (wanted, found) = (wanted.written(), found.written());
            let message = format!("expected `{}`, found `{}`", self.shown(wanted), self.shown(found));
            self.report(Diagnostic::error(self.tables.code_of_mismatch(wanted, found), span, message));
        }
    }

    pub fn check(&mut self, expr: from::Expr<'a>, wanted: Ty) -> Expr<'a> {
        if let Ty::Known(wanted) = wanted {
            let typed = self.expr(expr, Use::Expected(wanted));
            return self.coerce(expr.span(), typed, wanted);
        }
        let (typed, found) = self.value(expr);
        self.expect(expr.span(), found, wanted);
        typed
    }

    pub fn value(&mut self, expr: from::Expr<'a>) -> Typed<'a> {
        self.expr(expr, Use::Value)
    }

    pub fn nothing(&self, span: Span) -> Expr<'a> {
        self.cx.node(Do { span, body: &[] })
    }

    pub fn expr(&mut self, expr: from::Expr<'a>, how: Use) -> Typed<'a> {
        let span = expr.span();
        match self.form(expr, how) {
            Ok((value, ty)) if how == Use::Discarded && !matches!(ty, Ty::UNIT | Ty::NEVER) => {
                (self.cx.node(Discard { span, ty: ty.written(), value }), Ty::UNIT)
            }
            Ok(typed) => typed,
            Err(Failed) => self.failure(span),
        }
    }

    pub fn failure(&mut self, span: Span) -> Typed<'a> {
        self.failed = true;
        (self.nothing(span), Ty::Error)
    }

    fn form(&mut self, expr: from::Expr<'a>, how: Use) -> Checked<Typed<'a>> {
        let (cx, span) = (self.cx, expr.span());
        Ok(match expr {
            from::Expr::Mistake(_) => return Err(Failed),
            from::Expr::Int(literal) => self.literal(literal, literal)?,
            from::Expr::Decimal(literal) => self.decimal(literal)?,
            from::Expr::Constant(node) if crate::resolve_names::is_parameter(node.name) => self
                .literal(node, &from::Int { span, value: self.tables.number_parameter(span, node.name)? })?,
            from::Expr::Make(node) => self.make(node, how)?,
            from::Expr::Match(node) => self.match_form(node, how)?,
            from::Expr::Defer(_) | from::Expr::Borrow(_) => self.body(span, &[expr], how),
            from::Expr::Bool(node) => (cx.node(Bool { span, value: node.value }), Ty::BOOL),
            from::Expr::Var(_)
            | from::Expr::Text(_)
            | from::Expr::Constant(_)
            | from::Expr::Shared(_)
            | from::Expr::Field(_) => self.read(expr)?,
            from::Expr::Device(_) => {
                return Err(
                    self.error(span, "a device's registers are reached by `mmio-read` and `mmio-write`")
                );
            }
            from::Expr::Result(_) | from::Expr::Quantified(_) => {
                return Err(self.error(span, "this is allowed only in a specification"));
            }
            from::Expr::Let(node) => self.let_form(node)?,
            from::Expr::Ghost(_) | from::Expr::AssertBy(_) => self.prove(expr)?,
            from::Expr::Special(node) if matches!(node.op, SpecialOp::GhostSet | SpecialOp::Reveal) => {
                self.note_reassigned(node);
                self.prove(expr)?
            }
            from::Expr::Do(node) => self.body(span, node.body, how),
            from::Expr::When(node) => {
                let test = self.check(node.test, Ty::BOOL);
                (cx.node(When { span, test, body: self.body(span, node.body, Use::Discarded).0 }), Ty::UNIT)
            }
            from::Expr::Cond(node) => self.cond(node, how),
            from::Expr::While(node) => {
                let test = self.check(node.test, Ty::BOOL);
                let (clauses, body, breaks) = self.loop_body(span, node.clauses, node.body)?;
                let is_endless = !breaks && matches!(test, Expr::Bool(Bool { value: true, .. }));
                (cx.node(While { span, test, clauses, body }), if is_endless { Ty::NEVER } else { Ty::UNIT })
            }
            from::Expr::For(node) => self.counted_loop(node)?,
            from::Expr::Atomic(node) => self.atomic(node, how)?,
            from::Expr::Special(node) => self.special(node)?,
            from::Expr::AtType(node) => self.at_type(node)?,
            from::Expr::Operation(node) => self.operation(node, how)?,
            from::Expr::Call(node) => match self.tables.kind_called(node)? {
                RoutineKind::Fn | RoutineKind::Extern => self.call(node, how)?,
                RoutineKind::Lemma => self.prove(expr)?,
                RoutineKind::Spec => {
                    return Err(
                        self.error(span, format!("`{}` is a `spec`, which code cannot use", node.callee))
                    );
                }
            },
        })
    }

    fn operation(&mut self, node: &'a from::Operation<'a>, how: Use) -> Checked<Typed<'a>> {
        let (cx, span) = (self.cx, node.span);
        Ok(match (node.op, node.operands) {
            (Builtin::If, &[test, then]) => {
                let test = self.check(test, Ty::BOOL);
                (cx.node(When { span, test, body: self.expr(then, Use::Discarded).0 }), Ty::UNIT)
            }
            (Builtin::If, &[test, then, otherwise]) => {
                let (test, then, otherwise) =
                    (self.check(test, Ty::BOOL), self.expr(then, how), self.expr(otherwise, how));
                let ty = self.join_arms(span, then.1, otherwise.1);
                (cx.node(If { span, ty: ty.written(), test, then: then.0, otherwise: otherwise.0 }), ty)
            }
            (Builtin::Break, _) => {
                self.breaks = true;
                (cx.node(Break { span }), Ty::NEVER)
            }
            (Builtin::Continue, _) => (cx.node(Continue { span }), Ty::NEVER),
            (Builtin::Return, operands) => {
                let result = self.result_for(span, "return")?;
                let value = operands.first().map(|&value| self.check(value, Ty::Known(result)));
                if value.is_none() && result != Type::Unit {
                    return Err(self.error(
                        span,
                        format!(
                            "this function's result is `{result}`, so `return` needs a value of that type"
                        ),
                    ));
                }
                (cx.node(Return { span, value }), Ty::NEVER)
            }
            (Builtin::Assert | Builtin::Assume, _) => self.prove(from::Expr::Operation(node))?,
            (Builtin::Old, _) => return Err(self.error(span, "`old` is allowed only in a specification")),
            _ => self.builtin(node)?,
        })
    }

    fn counted_loop(&mut self, node: &'a from::For<'a>) -> Checked<Typed<'a>> {
        let (&from::For { span, index, visited, .. }, (lo, first), (hi, last)) =
            (node, self.value(node.lo), self.value(node.hi));
        let ty = match self.literals.join(first, last) {
            Some(Ty::NEVER) => self.literals.of(node),
            Some(Ty::Known(ty)) if ty.scalar().is_none_or(|ty| ty.is_word()) => {
                self.error(span, format!("a `for` counts in a checked integer type, not `{ty}`"));
                Ty::Error
            }
            Some(ty) => ty,
            None => {
                self.error(
                    span,
                    format!(
                        "the bounds have different types: `{}` and `{}`",
                        first.written(),
                        last.written()
                    ),
                );
                Ty::Error
            }
        };
        visited.into_iter().chain([index]).for_each(|name| self.declare(name, ty));
        let ((clauses, body, _), ty) =
            (self.loop_body(span, node.clauses, node.body)?, ty.written().scalar().unwrap_or_default());
        Ok((self.cx.node(For { span, index, ty, visited, lo, hi, clauses, body }), Ty::UNIT))
    }

    pub fn join_arms(&mut self, span: Span, a: Ty, b: Ty) -> Ty {
        self.literals.join(a, b).unwrap_or_else(|| {
            self.error(
                span,
                format!("the arms have different types: `{}` and `{}`", a.written(), b.written()),
            );
            Ty::Error
        })
    }

    fn cond(&mut self, node: &from::Cond<'a>, how: Use) -> Typed<'a> {
        let (span, how) = (node.span, if node.otherwise.is_some() { how } else { Use::Discarded });
        let mut ty = Ty::NEVER;
        let arms = self.cx.list(node.arms.iter().map(|arm| {
            let (test, (body, found)) = (self.check(arm.test, Ty::BOOL), self.body(arm.span, arm.body, how));
            ty = self.join_arms(span, ty, found);
            Arm { span: arm.span, test, body }
        }));
        let (otherwise, found) =
            node.otherwise.map_or((self.nothing(span), Ty::UNIT), |last| self.expr(last, how));
        let ty = self.join_arms(span, ty, found);
        (self.cx.node(Cond { span, ty: ty.written(), arms, otherwise }), ty)
    }

    /// Also says whether the loop has a `break`.
    fn loop_body(
        &mut self,
        span: Span,
        clauses: &[from::Clause<'a>],
        forms: &[from::Expr<'a>],
    ) -> Checked<(&'a [Clause<'a>], Expr<'a>, bool)> {
        let clauses = if self.literals.is_learning() { Ok(&[][..]) } else { self.clauses(clauses) };
        let outer = std::mem::take(&mut self.breaks);
        let (body, _) = self.body(span, forms, Use::Discarded);
        let breaks = std::mem::replace(&mut self.breaks, outer);
        Ok((clauses?, body, breaks))
    }

    /// Specifications force nothing, so the first walk skips them.
    fn prove(&mut self, step: from::Expr<'a>) -> Checked<Typed<'a>> {
        let span = step.span();
        let expr = if self.literals.is_learning() {
            self.nothing(span)
        } else {
            self.cx.node(Prove { span, proof: self.step(step)? })
        };
        Ok((expr, Ty::UNIT))
    }
}
