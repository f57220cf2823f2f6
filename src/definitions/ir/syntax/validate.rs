//! Checks what the grammar of the syntax family cannot: operand counts, and the scope of variables.
//!
//! This is not trusted. It can only refuse, and the checks rest on the validator of `checked` instead.

use rustc_hash::FxHashSet;

use super::any::visit::{self, Visit};
use super::any::*;
use super::{Builtin, RoutineKind};
use crate::ir::{Code, Diagnostic, Dialect, Name, Span};

pub fn validate(program: &Program, dialect: Dialect) -> Vec<Diagnostic> {
    let mut validator = Validator { resolved: dialect == Dialect::Resolved, ..Validator::default() };
    validator.visit_program(*program);
    validator.errors
}

#[derive(Default)]
struct Validator {
    resolved: bool,
    declarations: FxHashSet<Name>,
    variables: FxHashSet<Name>,
    scope: indexmap::IndexSet<Name>,
    loops: usize,
    errors: Vec<Diagnostic>,
}

impl<'a> Validator {
    fn require(&mut self, holds: bool, span: Span, message: impl FnOnce() -> String) {
        self.errors.extend((!holds).then(|| Diagnostic::error(Code::Ir, span, message())));
    }

    fn declare(&mut self, name: Name, span: Span) {
        let is_new = self.variables.insert(name);
        self.require(is_new || !self.resolved, span, || format!("the variable `{name}` is declared twice"));
        self.scope.insert(name);
    }

    #[expect(clippy::wildcard_enum_match_arm, reason = "any other is only walked")]
    fn body(&mut self, forms: &[Expr<'a>]) {
        let outer = self.scope.len();
        for &form in forms {
            match form {
                Expr::Let(&Let { span, name, .. })
                | Expr::Ghost(&Ghost { span, name, .. })
                | Expr::Borrow(&Borrow { span, name, .. }) => {
                    visit::walk_expr(self, form);
                    self.declare(name, span);
                }
                _ => self.visit_expr(form),
            }
        }
        self.scope.truncate(outer);
    }

    fn loop_body(&mut self, clauses: &[Clause<'a>], body: &[Expr<'a>]) {
        clauses.iter().for_each(|&clause| self.visit_clause(clause));
        self.loops += 1;
        self.body(body);
        self.loops -= 1;
    }

    fn counted(&mut self, span: Span, index: Name, ends: [Expr<'a>; 2], inside: impl FnOnce(&mut Self)) {
        let outer = self.scope.len();
        ends.into_iter().for_each(|end| self.visit_expr(end));
        self.declare(index, span);
        inside(self);
        self.scope.truncate(outer);
    }

    fn operands(&mut self, expr: Expr<'a>, count: usize, (least, most): (usize, usize)) {
        self.require((least..=most).contains(&count), expr.span(), || {
            "this form has the wrong number of operands".into()
        });
        visit::walk_expr(self, expr);
    }
}

impl<'a> Visit<'a> for Validator {
    fn visit_decl(&mut self, decl: Decl<'a>) {
        (self.variables, self.scope) = Default::default();
        if let Some(name) = decl.name() {
            let is_new = self.declarations.insert(name);
            self.require(is_new || !self.resolved, decl.span(), || format!("`{name}` is declared twice"));
        }
        if let Decl::Generic(node) = decl {
            let is_one = matches!(
                node.decls,
                [Decl::Struct(_) | Decl::Enum(_) | Decl::TypeAlias(_) | Decl::Routine(_)]
            );
            self.require(is_one, node.span, || "a generic has one type or routine".into());
        } else if let Decl::Struct(_) | Decl::TypeAlias(_) = decl {
            self.declare("self".into(), decl.span());
        }
        let Decl::Routine(node) = decl else { return visit::walk_decl(self, decl) };
        self.require(node.kind != RoutineKind::Spec || node.body.len() == 1, node.span, || {
            "a `spec` has one form".into()
        });
        node.params.iter().for_each(|param| self.declare(param.name, param.span));
        node.clauses.iter().for_each(|&clause| self.visit_clause(clause));
        self.body(node.body);
    }

    fn visit_case(&mut self, case: Case<'a>) {
        let outer = self.scope.len();
        if let Pattern::Named(pattern) = case.pattern {
            pattern
                .bindings
                .iter()
                .filter(|&&name| name != "_")
                .for_each(|&name| self.declare(name, case.span));
        }
        self.body(case.body);
        self.scope.truncate(outer);
    }

    fn visit_arm(&mut self, arm: Arm<'a>) {
        self.visit_expr(arm.test);
        self.body(arm.body);
    }

    #[expect(clippy::wildcard_enum_match_arm, reason = "any other is only walked")]
    fn visit_expr(&mut self, expr: Expr<'a>) {
        let span = expr.span();
        match expr {
            Expr::Defer(node) => self.body(node.body),
            Expr::AssertBy(node) => {
                self.visit_expr(node.claim);
                self.body(node.steps)
            }
            Expr::Let(_) | Expr::Ghost(_) | Expr::Borrow(_) => {
                self.require(false, span, || format!("`{}` must stand directly in a body", expr.keyword()))
            }
            Expr::Mistake(_) => self.require(false, span, || "this stands for an error in the source".into()),
            Expr::Var(var) => self
                .require(self.scope.contains(&var.name), span, || format!("`{}` is not in scope", var.name)),
            Expr::Do(node) => self.body(node.body),
            Expr::When(&When { test: first, body, .. })
            | Expr::Atomic(&Atomic { place: first, body, .. }) => {
                self.visit_expr(first);
                self.body(body);
            }
            Expr::While(node) => {
                self.visit_expr(node.test);
                self.loop_body(node.clauses, node.body);
            }
            Expr::For(node) => self.counted(span, node.index, [node.lo, node.hi], |this| {
                this.scope.extend(node.visited);
                this.loop_body(node.clauses, node.body)
            }),
            Expr::Quantified(node) => {
                self.counted(span, node.index, [node.lo, node.hi], |this| this.visit_expr(node.claim))
            }
            Expr::AtType(node) => self.operands(expr, node.operands.len(), node.op.arity()),
            Expr::Operation(node) => {
                let is_exit = matches!(node.op, Builtin::Break | Builtin::Continue);
                self.require(!is_exit || self.loops > 0, span, || {
                    format!("`{}` is outside any loop", node.op)
                });
                self.operands(expr, node.operands.len(), node.op.arity());
            }
            _ => visit::walk_expr(self, expr),
        }
    }
}

impl Decl<'_> {
    fn name(self) -> Option<Name> {
        match self {
            Decl::Import(_) | Decl::Export(_) | Decl::Private(_) | Decl::Scope(_) | Decl::Generic(_) => None,
            Decl::Const(&Const { name, .. })
            | Decl::Global(&Global { name, .. })
            | Decl::Struct(&Struct { name, .. })
            | Decl::DeviceType(&DeviceType { name, .. })
            | Decl::Enum(&Enum { name, .. })
            | Decl::TypeAlias(&TypeAlias { name, .. })
            | Decl::Mmio(&Mmio { name, .. })
            | Decl::Routine(&Routine { name, .. }) => Some(name),
        }
    }
}
