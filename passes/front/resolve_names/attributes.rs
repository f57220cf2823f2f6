//! Attributes and `export`. Their words are not reserved, so only here, where every declaration is
//! known, can an attribute be told from a call or a field.
//!
//! Claim: a word that the program declares is never taken for an attribute, and an attribute with the wrong operands is
//! an error.

use rustc_hash::FxHashSet;
use sysi_ir::form::Build;
use sysi_ir::syntax::resolved::*;
use sysi_ir::syntax::{AttributeKind, RoutineKind, TypeOp, linked};
use sysi_ir::{Code, Diagnostic, Inline, Name, Span, Storage};

use super::Resolver;
use super::declared::{Declared, is_library, kind_of};
use crate::load_imports::EVERYTHING_IMPORTED;
use sysi_framework::Context;

const NOINIT: &str = "noinit";

pub fn is_attribute(name: Name) -> bool {
    name == NOINIT || name == "export" || AttributeKind::parse(name.as_str()).is_some()
}

/// What an object exports, if the program says.
pub fn exports(cx: &Context, declared: &Declared, decls: &[linked::Decl]) -> Option<FxHashSet<Name>> {
    let lists: Vec<_> = decls
        .iter()
        .filter_map(|decl| if let linked::Decl::Export(it) = decl { Some(it.symbols) } else { None })
        .collect();
    for &linked::Exported { span, name } in lists.iter().copied().flatten() {
        let what = match declared.get(&name) {
            Some(linked::Decl::Global(it)) if it.storage == Storage::Shared => continue,
            Some(&decl) if is_library(decl) => "the standard library's".into(),
            Some(linked::Decl::Routine(routine)) if routine.kind == RoutineKind::Fn => continue,
            Some(linked::Decl::Routine(routine)) => format!("declared by `{}`", routine.kind),
            Some(&decl) => kind_of(decl).to_owned(),
            None if cx.is_rejected(name) || cx.is_rejected(Name::new(EVERYTHING_IMPORTED)) => continue,
            None => {
                let error = Diagnostic::error(Code::Name, span, format!("unknown name `{name}`"));
                cx.report(error.suggest(name.as_str(), declared.keys().map(|name| name.as_str())));
                continue;
            }
        };
        cx.error(
            Code::Name,
            span,
            format!("only a `fn` or a `global` can be exported, and `{name}` is {what}"),
        );
    }
    let names = lists.iter().copied().flatten().map(|it| it.name);
    (!lists.is_empty()).then(|| names.chain([Name::new("main")]).collect())
}

impl<'a> Resolver<'_, 'a> {
    pub(super) fn is_hidden(&self, word: &str) -> bool {
        let is_in_library = self.declared.get(&self.current).is_some_and(|&decl| is_library(decl));
        !is_in_library && self.lookup(Name::new(word)).1.is_some()
    }

    pub(super) fn attribute(&mut self, node: &linked::AttributeWritten<'a>) -> Option<Attribute<'a>> {
        let (cx, span) = (self.cx, node.span);
        let shape = match (node.kind, node.operands) {
            (AttributeKind::Align, &[bytes]) => {
                return Some(cx.node(AttributeAlign { span, bytes: self.fold_expr(bytes) }));
            }
            (AttributeKind::Section, [linked::Expr::Text(name)]) => {
                return Some(cx.node(AttributeSection { span, name: name.bytes }));
            }
            (AttributeKind::At, &[address]) => {
                return Some(cx.node(AttributeAt { span, address: self.fold_expr(address) }));
            }
            (AttributeKind::InRam, []) => return Some(cx.node(AttributeInRam { span })),
            (AttributeKind::Transparent, []) => return Some(cx.node(AttributeTransparent { span })),
            (AttributeKind::Opaque, []) => return Some(cx.node(AttributeOpaque { span })),
            (AttributeKind::Scrub, []) => return Some(cx.node(AttributeScrub { span })),
            (AttributeKind::Inline, operands) => {
                if let [linked::Expr::Mention(word)] = operands
                    && let Some(how) = Inline::parse(word.name.as_str())
                {
                    return Some(cx.node(AttributeInline { span, how }));
                }
                "(inline never)` or `(inline always)"
            }
            (AttributeKind::At, _) => "(at address)",
            (AttributeKind::Align, _) => "(align N)",
            (AttributeKind::Section, _) => "(section \"name\")",
            (AttributeKind::InRam, _) => "(in-ram)",
            (AttributeKind::Transparent, _) => "(transparent)",
            (AttributeKind::Scrub, _) => "(scrub)",
            (AttributeKind::Opaque, _) => "(opaque)",
        };
        cx.error(Code::Syntax, span, format!("expected `{shape}`"));
        None
    }

    /// The attributes of a function or a variable: those written, one more, and what `export` says.
    pub(super) fn of_symbol(
        &mut self,
        span: Span,
        written: &'a [linked::Attribute<'a>],
        other: Option<Attribute<'a>>,
    ) -> &'a [Attribute<'a>] {
        let local = self.is_local.then(|| self.cx.node(AttributeLocal { span }));
        self.cx.list(self.fold_attribute_list(written).iter().copied().chain(other).chain(local))
    }

    /// `(noinit)` becomes an attribute, and a zero stands in for the value.
    pub(super) fn first_value(
        &mut self,
        ty: TypeExpr<'a>,
        value: linked::Expr<'a>,
    ) -> (Expr<'a>, Option<Attribute<'a>>) {
        if let linked::Expr::Call(&linked::Call { span, callee, args: [], .. }) = value
            && callee == NOINIT
            && !self.is_hidden(NOINIT)
        {
            let zero = self.cx.node(AtType { span, op: TypeOp::Zero, ty, operands: &[] });
            return (zero, Some(self.cx.node(AttributeNoinit { span })));
        }
        (self.fold_expr(value), None)
    }

    /// A "field" `(align N)` whose type is a constant is an attribute.
    pub(super) fn part_struct(
        &self,
        node: &linked::Struct<'a>,
    ) -> (&'a [linked::Attribute<'a>], &'a [linked::Member<'a>]) {
        let (cx, mut attributes, mut members) = (self.cx, node.attributes.to_vec(), Vec::new());
        for &member in node.members {
            if let linked::TypeExpr::Named(&linked::TypeExprNamed { span, name }) = member.ty
                && !member.ghost
                && member.name == AttributeKind::Align.as_str()
                && matches!(self.lookup(name).1, Some(linked::Decl::Const(_)))
            {
                let operands = cx.list([cx.node(linked::Mention { span, name })]);
                attributes.push(cx.node(linked::AttributeWritten {
                    span: member.span,
                    kind: AttributeKind::Align,
                    operands,
                }));
            } else {
                members.push(member);
            }
        }
        (cx.list(attributes), cx.list(members))
    }

    /// An "attribute" whose word the program declares is a call, at the start of the body.
    pub(super) fn part_routine(
        &self,
        node: &linked::Routine<'a>,
    ) -> (&'a [linked::Attribute<'a>], &'a [linked::Expr<'a>]) {
        let (cx, mut attributes, mut calls) = (self.cx, Vec::new(), Vec::new());
        for &attribute in node.attributes {
            let linked::Attribute::Written(&linked::AttributeWritten { span, kind, operands }) = attribute;
            match node.kind == RoutineKind::Fn && self.is_hidden(kind.as_str()) {
                true => calls.push(cx.node(linked::Call {
                    span,
                    callee: kind.as_str().into(),
                    types: &[],
                    args: operands,
                })),
                false => attributes.push(attribute),
            }
        }
        (cx.list(attributes), cx.list(calls.into_iter().chain(node.body.iter().copied())))
    }
}
