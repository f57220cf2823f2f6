//! Types the comparison of structs, enums, arrays and buffers.
//!
//! Claim: code compares no ghost field, and each array in the value has an instance that compares it.

use indexmap::IndexSet;
use sysi_ir::form::Build;
use sysi_ir::tree::Op;
use sysi_ir::tree::typed::*;
use sysi_ir::{Name, Span, Type};

use super::Checked;
use super::code::Body;
use super::instances::Argument;

/// Whether `=` compares these part by part. Rows of any kind can be compared.
pub fn has_like_parts(a: Type, b: Type) -> bool {
    a == b && (a.is_aggregate() || a.is_pair()) || a.row().is_some() && a.row() == b.row()
}

impl<'a> Body<'_, '_, 'a> {
    /// `=` or `!=` in code, on copyable aggregates.
    pub fn compared(&mut self, span: Span, op: Op, ty: Type, operands: &'a [Expr<'a>]) -> Checked<Expr<'a>> {
        if self.tables.holds_ghosts(ty) {
            let message =
                format!("`{}` has ghost fields, so only a specification can compare it", self.shown(ty));
            return Err(self.error(span, message));
        }
        let mut rows = IndexSet::new();
        self.ask_for_rows(span, ty, &mut rows)?;
        Ok(self.cx.node(Equal { span, op, ty, rows: self.cx.list(rows), operands }))
    }

    /// The instance that compares each array in a value.
    fn ask_for_rows(&mut self, span: Span, ty: Type, rows: &mut IndexSet<Name>) -> Checked<()> {
        let ty = self.tables.layouts.plain(ty);
        if let Some(element) = ty.element() {
            return self
                .tables
                .built_in(span, "equal", &[Argument::Type(element)])
                .map(|name| _ = rows.insert(name));
        }
        let parts: Vec<_> = self.tables.layouts.parts(ty).collect();
        parts.into_iter().try_for_each(|(_, part)| self.ask_for_rows(span, part, rows))
    }
}
