//! Puts a named place into specifications.

use sysi_ir::form::Build;
use sysi_ir::tree::unborrowed::rewrite::{self, Rewrite};
use sysi_ir::tree::unborrowed::*;

use super::ExpandBorrows;

impl<'a> ExpandBorrows<'_, 'a> {
    pub(super) fn proof(&mut self, proof: Proof<'a>) -> Proof<'a> {
        if self.named.is_empty() { proof } else { rewrite::proof(self, proof) }
    }

    pub(super) fn clauses(&mut self, clauses: &'a [Clause<'a>]) -> &'a [Clause<'a>] {
        if self.named.is_empty() {
            clauses
        } else {
            self.cx.list(clauses.iter().map(|&it| rewrite::clause(self, it)))
        }
    }

    /// The operands of a named place are variables and literals.
    fn operand(&self, expr: Expr<'a>) -> Spec<'a> {
        let span = expr.span();
        if let Expr::Var(var) = expr {
            return self.cx.node(SpecVar { span, name: var.name });
        }
        self.cx.node(SpecInt { span, value: if let Expr::Int(literal) = expr { literal.value } else { 0 } })
    }

    fn value_of(&self, span: sysi_ir::Span, place: Place<'a>) -> Spec<'a> {
        let (cx, base) = (self.cx, |base| self.value_of(span, base));
        match place {
            Place::Var(node) => cx.node(SpecVar { span, name: node.name }),
            Place::Global(node) => cx.node(SpecGlobal { span, name: node.name }),
            Place::Data(node) => cx.node(SpecData { span, name: node.name }),
            Place::Text(node) => cx.node(SpecText { span, bytes: node.bytes }),
            Place::Field(node) => cx.node(SpecField { span, base: base(node.base), name: node.name }),
            Place::Element(node) => {
                cx.node(SpecGet { span, base: base(node.base), index: self.operand(node.index) })
            }
            Place::Slice(node) => cx.node(SpecSlice {
                span,
                base: base(node.base),
                lo: self.operand(node.lo),
                hi: self.operand(node.hi),
            }),
            Place::Temp(node) => self.operand(node.value),
        }
    }
}

impl<'a> Rewrite<'a> for ExpandBorrows<'_, 'a> {
    fn arena(&self) -> &'a bumpalo::Bump {
        self.cx.arena
    }

    fn replace_spec(&mut self, spec: Spec<'a>) -> Option<Spec<'a>> {
        let Spec::Var(var) = spec else { return None };
        self.named.get(&var.name).map(|&(_, place)| self.value_of(var.span, place))
    }
}
