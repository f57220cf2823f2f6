//! Makes specifications, from parts and from simple code.

use bumpalo::Bump;
use sysi_ir::form::Build;
use sysi_ir::operator::{Conversion, Op, Quantifier};
use sysi_ir::tree::checked::rewrite::{self, Rewrite};
use sysi_ir::tree::checked::visit::{self, Visit};
use sysi_ir::tree::checked::*;
use sysi_ir::{Name, Span, Type};

const SPAN: Span = Span::NONE;

#[derive(Clone, Copy)]
pub struct Maker<'a>(pub &'a Bump);

impl<'a> Maker<'a> {
    pub fn int(self, value: i128) -> Spec<'a> {
        self.0.node(SpecInt { span: SPAN, value })
    }

    pub fn var(self, name: Name) -> Spec<'a> {
        self.0.node(SpecVar { span: SPAN, name })
    }

    pub fn pair(self, op: Op, lhs: Spec<'a>, rhs: Spec<'a>) -> Spec<'a> {
        self.0.node(SpecBinary { span: SPAN, op, lhs, rhs })
    }

    pub fn plus(self, number: Spec<'a>, amount: i128) -> Spec<'a> {
        match amount {
            0 => number,
            ..0 => self.pair(Op::Sub, number, self.int(-amount)),
            _ => self.pair(Op::Add, number, self.int(amount)),
        }
    }

    pub fn field(self, base: Spec<'a>, name: Name) -> Spec<'a> {
        self.0.node(SpecField { span: SPAN, base, name })
    }

    pub fn get(self, base: Spec<'a>, index: Spec<'a>) -> Spec<'a> {
        self.0.node(SpecGet { span: SPAN, base, index })
    }

    pub fn len(self, base: Spec<'a>) -> Spec<'a> {
        self.0.node(SpecLen { span: SPAN, base })
    }

    pub fn forall(self, index: Name, [lo, hi]: [Spec<'a>; 2], claim: Spec<'a>) -> Spec<'a> {
        self.0.node(SpecQuantified { span: SPAN, quantifier: Quantifier::Forall, index, lo, hi, claim })
    }

    /// The integer that a value of this type stands for.
    pub fn number(self, operand: Spec<'a>, ty: Type) -> Option<Spec<'a>> {
        ty.scalar()
            .map(|ty| if ty.is_word() { self.0.node(SpecNumber { span: SPAN, operand }) } else { operand })
    }

    fn place(self, place: Place<'a>) -> Option<Spec<'a>> {
        match place {
            Place::Var(variable) => Some(self.var(variable.name)),
            Place::Field(field) => Some(self.field(self.place(field.base)?, field.name)),
            Place::Data(data) => Some(self.0.node(SpecData { span: SPAN, name: data.name })),
            _ => None,
        }
    }

    /// Arithmetic on variables, fields and lengths.
    pub fn expr(self, expr: Expr<'a>) -> Option<Spec<'a>> {
        match expr {
            Expr::Int(&Int { ty, value, .. }) if ty.is_word() => {
                Some(self.0.node(SpecWord { span: SPAN, ty, value }))
            }
            Expr::Int(literal) => Some(self.int(literal.value)),
            Expr::Var(variable) => Some(self.var(variable.name)),
            Expr::Read(read) => self.place(read.place),
            Expr::Len(len) => self.place(len.place).map(|row| self.len(row)),
            Expr::Binary(node) if node.ty.scalar().is_some() => {
                Some(self.pair(node.op, self.expr(node.lhs)?, self.expr(node.rhs)?))
            }
            Expr::Convert(node) if node.how == Conversion::As && !node.to.is_word() => {
                self.number(self.expr(node.operand)?, node.from)
            }
            _ => None,
        }
    }

    /// A copy in which `change` has replaced some parts. It does not look inside what it replaces.
    pub fn changed(self, spec: Spec<'a>, change: &mut dyn FnMut(Spec<'a>) -> Option<Spec<'a>>) -> Spec<'a> {
        rewrite::spec(&mut Changer(self.0, change), spec)
    }
}

struct Changer<'c, 'a>(&'a Bump, &'c mut dyn FnMut(Spec<'a>) -> Option<Spec<'a>>);

impl<'a> Rewrite<'a> for Changer<'_, 'a> {
    fn arena(&self) -> &'a Bump {
        self.0
    }

    fn replace_spec(&mut self, spec: Spec<'a>) -> Option<Spec<'a>> {
        (self.1)(spec)
    }
}

/// The free variables of a specification.
#[derive(Default)]
pub struct Names {
    pub variables: Vec<Name>,
    pub has_result: bool,
    pub has_global: bool,
}

impl Names {
    pub fn of(spec: Spec) -> Names {
        let mut names = Names::default();
        names.visit_spec(spec);
        names
    }
}

impl<'a> Visit<'a> for Names {
    fn visit_spec(&mut self, spec: Spec<'a>) {
        visit::walk_spec(self, spec);
        match spec {
            Spec::Var(variable) => self.variables.push(variable.name),
            Spec::Result(_) => self.has_result = true,
            Spec::Global(_) => self.has_global = true,
            Spec::Quantified(node) => self.variables.retain(|&name| name != node.index),
            _ => {}
        }
    }
}
