//! Types code: bodies, control flow and calls.

use rustc_hash::FxHashMap;

use super::literals::{Literals, Ty};
use super::tables::Tables;
use super::{Checked, Failed};
use crate::ir::form::Build;
use crate::ir::syntax::{Builtin, RoutineKind, resolved as from};
use crate::ir::tree::typed::*;
use crate::ir::{Code, Diagnostic, Name, Span, Type};
use crate::passes::{Context, Fresh};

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
    /// Whether the innermost loop has a `break`.
    breaks: bool,
    failed: bool,
}

pub fn function_body<'a>(
    tables: &mut Tables<'_, 'a>,
    header: &Extern<'a>,
    forms: &[from::Expr<'a>],
) -> Checked<Expr<'a>> {
    Body::of_routine(tables, header.params, Some(header.result)).twice(|body| {
        let how = if header.result == Type::Unit { Use::Discarded } else { Use::Value };
        let (expr, ty) = body.body(header.span, forms, how);
        body.expect(forms.last().map_or(header.span, from::Expr::span), ty, Ty::Known(header.result));
        expr
    })
}

pub fn constant<'a>(
    tables: &mut Tables<'_, 'a>,
    value: from::Expr<'a>,
    wanted: Option<Type>,
) -> Checked<(Expr<'a>, Type)> {
    Body::new(tables).twice(|body| {
        let (expr, ty) = body.value(value);
        wanted.iter().for_each(|&wanted| body.expect(value.span(), ty, Ty::Known(wanted)));
        (expr, ty.written())
    })
}

impl<'t, 'c, 'a> Body<'t, 'c, 'a> {
    pub fn new(tables: &'t mut Tables<'c, 'a>) -> Self {
        let (literals, variables) = Default::default();
        Body {
            cx: tables.cx,
            tables,
            literals,
            variables,
            result: None,
            repeats: 0,
            fresh: Fresh::new("by"),
            breaks: false,
            failed: false,
        }
    }

    pub fn of_routine(tables: &'t mut Tables<'c, 'a>, params: &[Param], result: Option<Type>) -> Self {
        let variables =
            params.iter().map(|param| (param.name, Variable { ty: Ty::Known(param.ty), is_ghost: false }));
        Body { variables: variables.collect(), result, ..Body::new(tables) }
    }

    fn twice<T>(mut self, walk: impl std::ops::Fn(&mut Self) -> T) -> Checked<T> {
        self.literals.learning = true;
        walk(&mut self);
        (self.literals.learning, self.failed) = (false, false);
        self.fresh.restart();
        let result = walk(&mut self);
        if self.failed { Err(Failed) } else { Ok(result) }
    }

    pub fn declare_ghost(&mut self, name: Name, ty: Checked<Type>) {
        self.variables.insert(name, Variable { ty: ty.map_or(Ty::Error, Ty::Known), is_ghost: true });
    }

    pub fn report(&mut self, error: Diagnostic) -> Failed {
        if !self.literals.learning {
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
            self.error(span, format!("expected `{}`, found `{}`", wanted.written(), found.written()));
        }
    }

    pub fn check(&mut self, expr: from::Expr<'a>, wanted: Ty) -> Expr<'a> {
        let (typed, found) = self.value(expr);
        self.expect(expr.span(), found, wanted);
        typed
    }

    pub fn value(&mut self, expr: from::Expr<'a>) -> Typed<'a> {
        self.expr(expr, Use::Value)
    }

    fn nothing(&self, span: Span) -> Expr<'a> {
        self.cx.node(Do { span, body: &[] })
    }

    fn expr(&mut self, expr: from::Expr<'a>, how: Use) -> Typed<'a> {
        let span = expr.span();
        match self.form(expr, how) {
            Ok((value, ty)) if how == Use::Discarded && !matches!(ty, Ty::UNIT | Ty::NEVER) => {
                (self.cx.node(Discard { span, ty: ty.written(), value }), Ty::UNIT)
            }
            Ok(typed) => typed,
            Err(Failed) => {
                self.failed = true;
                (self.nothing(span), Ty::Error)
            }
        }
    }

    fn body(&mut self, span: Span, forms: &[from::Expr<'a>], how: Use) -> Typed<'a> {
        let mut ty = Ty::UNIT;
        let body = self.cx.list(forms.iter().enumerate().map(|(at, &form)| {
            let typed;
            (typed, ty) = self.expr(form, if at + 1 == forms.len() { how } else { Use::Discarded });
            typed
        }));
        match body {
            [only] if !matches!(only, Expr::Let(_) | Expr::Prove(_)) => (*only, ty),
            _ => (self.cx.node(Do { span, body }), ty),
        }
    }

    fn form(&mut self, expr: from::Expr<'a>, how: Use) -> Checked<Typed<'a>> {
        let (cx, span) = (self.cx, expr.span());
        Ok(match expr {
            from::Expr::Mistake(_) => return Err(Failed),
            from::Expr::Int(literal) => self.literal(literal)?,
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
            from::Expr::Ghost(_) => self.prove(expr)?,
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
            from::Expr::For(node) => {
                let (lo, hi) = (self.check(node.lo, Ty::I64), self.check(node.hi, Ty::I64));
                self.variables.insert(node.index, Variable { ty: Ty::I64, is_ghost: false });
                let (clauses, body, _) = self.loop_body(span, node.clauses, node.body)?;
                (cx.node(For { span, index: node.index, lo, hi, clauses, body }), Ty::UNIT)
            }
            from::Expr::Atomic(node) => {
                let (opened, (body, ty)) = (self.place(node.place), self.body(span, node.body, how));
                let (place, Ty::Known(owner)) = opened? else {
                    return Err(self.report(Diagnostic::error(
                        Code::Shared,
                        span,
                        "`atomic` opens a global or a `shared` parameter",
                    )));
                };
                (cx.node(Atomic { span, ty: ty.written(), owner, place, body }), ty)
            }
            from::Expr::Special(node) => self.special(node)?,
            from::Expr::AtType(node) => self.at_type(node)?,
            from::Expr::Operation(node) => self.operation(node, how)?,
            from::Expr::Call(node) => match self.tables.routine_kind(node.callee)? {
                RoutineKind::Fn | RoutineKind::Extern => self.call(node)?,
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
                let result = self.result.ok_or(Failed)?;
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

    fn let_form(&mut self, node: &'a from::Let<'a>) -> Checked<Typed<'a>> {
        let declared = node.ty.map(|ty| self.tables.value_type(ty).map_or(Ty::Error, Ty::Known));
        let (value, found) = self.value(node.value);
        let ty = match (declared, found) {
            (Some(declared), _) => declared,
            (None, Ty::NEVER) => self.literals.of(node),
            (None, Ty::UNIT) => {
                self.error(node.value.span(), "this form has no value to give a variable");
                Ty::Error
            }
            (None, found) => found,
        };
        self.expect(node.value.span(), found, ty);
        self.variables.insert(node.name, Variable { ty, is_ghost: false });
        if ty == Ty::Error {
            Err(Failed)
        } else {
            Ok((self.cx.node(Let { span: node.span, name: node.name, ty: ty.written(), value }), Ty::UNIT))
        }
    }

    fn join_arms(&mut self, span: Span, a: Ty, b: Ty) -> Ty {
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
        let clauses = if self.literals.learning { Ok(&[][..]) } else { self.clauses(clauses) };
        let outer = std::mem::take(&mut self.breaks);
        let (body, _) = self.body(span, forms, Use::Discarded);
        let breaks = std::mem::replace(&mut self.breaks, outer);
        Ok((clauses?, body, breaks))
    }

    /// Specifications force nothing, so the first walk skips them.
    fn prove(&mut self, step: from::Expr<'a>) -> Checked<Typed<'a>> {
        let span = step.span();
        let expr = if self.literals.learning {
            self.nothing(span)
        } else {
            self.cx.node(Prove { span, proof: self.step(step)? })
        };
        Ok((expr, Ty::UNIT))
    }

    /// The callee's parameters and result, if the call has an argument for each parameter.
    pub fn callee(&mut self, call: &from::Call<'a>) -> Checked<super::tables::Signature<'a>> {
        let (params, result) = self.tables.signature(call.callee)?;
        let (wanted, given) = (params.len(), call.args.len());
        if wanted != given {
            let plural = if wanted == 1 { "" } else { "s" };
            return Err(self.error(
                call.span,
                format!("`{}` takes {wanted} argument{plural}, but is given {given}", call.callee),
            ));
        }
        Ok((params, result))
    }

    fn call(&mut self, call: &from::Call<'a>) -> Checked<Typed<'a>> {
        let (params, result) = self.callee(call)?;
        let args: Vec<_> =
            params.iter().zip(call.args).map(|(param, &arg)| self.argument(param, arg)).collect();
        let args = self.cx.list(args.into_iter().collect::<Checked<Vec<_>>>()?);
        Ok((self.cx.node(Call { span: call.span, callee: call.callee, args }), Ty::Known(result)))
    }
}
