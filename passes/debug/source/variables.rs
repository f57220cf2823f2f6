//! The variables of a source function, and the text in which each is in scope.

use rustc_hash::{FxHashMap, FxHashSet};

use super::places::{Finder, Known};
use crate::point::{Binding, Scope, ScopeId, Scopes};
use sysi_ir::abi::Layouts;
use sysi_ir::tree::checked::visit::{self, Visit};
use sysi_ir::tree::{checked, declassified};
use sysi_ir::{Mode, Name, Span, Type};

pub struct Source<'s, 'a> {
    pub span: Span,
    /// Each `break` and `continue`.
    pub exits: FxHashSet<Span>,
    layouts: &'s Layouts,
    /// In the order of their declarations.
    pub(super) variables: Vec<Variable<'a>>,
    borrows: &'s FxHashMap<Span, &'a declassified::Borrow<'a>>,
}

#[derive(Clone, Copy)]
pub(super) struct Variable<'a> {
    pub name: Name,
    pub ty: Type,
    pub kind: Kind<'a>,
    span: Span,
    extent: Span,
}

#[derive(Clone, Copy)]
pub(super) enum Kind<'a> {
    Param(Mode),
    /// With the span of its first value.
    Local(Span),
    /// One that the compiler made, which a borrow may name.
    Hidden,
    Borrow(declassified::Place<'a>),
}

fn hull(spans: impl Iterator<Item = Span>) -> Span {
    let spans = spans.filter(|&span| span != Span::NONE);
    spans.reduce(|a, b| Span { start: a.start.min(b.start), end: a.end.max(b.end) }).unwrap_or_default()
}

/// The span of a `defer` or a borrow is only that of the form, though the rest of the body has been put inside it.
fn text_of(form: checked::Expr) -> Span {
    match form {
        checked::Expr::Do(block) => hull(block.body.iter().map(|&it| text_of(it)).chain([block.span])),
        checked::Expr::Let(node) => hull([node.span, text_of(node.value)].into_iter()),
        _ => form.span(),
    }
}

/// What is deferred stands earlier in the text, and sees no later variable.
fn from(declaration: Span, extent: Span) -> Span {
    Span { start: extent.start.max(declaration.start), ..extent }
}

struct Borrows<'a>(FxHashMap<Span, &'a declassified::Borrow<'a>>);

impl<'a> declassified::visit::Visit<'a> for Borrows<'a> {
    fn visit_expr(&mut self, expr: declassified::Expr<'a>) {
        if let declassified::Expr::Borrow(node) = expr {
            self.0.insert(node.span, node);
        }
        declassified::visit::walk_expr(self, expr);
    }
}

impl<'a> Visit<'a> for Source<'_, 'a> {
    fn visit_expr(&mut self, expr: checked::Expr<'a>) {
        self.exits.extend(
            matches!(expr, checked::Expr::Break(_) | checked::Expr::Continue(_)).then(|| expr.span()),
        );
        let checked::Expr::Do(block) = expr else { return visit::walk_expr(self, expr) };
        if let (Some(node), [checked::Expr::Discard(found), body]) =
            (self.borrows.get(&block.span), block.body)
            && found.span == block.span
        {
            let extent = Span { start: node.span.end, ..text_of(*body) };
            self.variables.push(Variable {
                name: node.name,
                ty: node.ty,
                kind: Kind::Borrow(node.place),
                span: node.span,
                extent,
            });
        }
        let mut extents = vec![Span::NONE; block.body.len() + 1];
        for (at, form) in block.body.iter().enumerate().rev() {
            extents[at] = hull([text_of(*form), extents[at + 1]].into_iter());
        }
        for (at, &form) in block.body.iter().enumerate() {
            self.visit_expr(form);
            let checked::Expr::Let(&checked::Let { span, name, ty, value }) = form else { continue };
            // A loop that counts down has a second counter, which only its clauses see.
            let counts_another = |clause: &checked::Clause| matches!(clause, checked::Clause::Counted(it) if it.span == span && it.index != name);
            let is_bound = matches!(block.body.get(at + 1), Some(checked::Expr::Loop(node)) if node.clauses.iter().any(counts_another));
            let kind = if sysi_framework::is_written(name) && !is_bound {
                Kind::Local(value.span())
            } else {
                Kind::Hidden
            };
            self.variables.extend(ty.has_value().then_some(Variable {
                name,
                ty,
                kind,
                span,
                extent: from(span, extents[at + 1]),
            }));
        }
    }
}

impl<'s, 'a> Source<'s, 'a> {
    /// The named borrows of each function, by their spans.
    pub fn borrows(
        program: Option<declassified::Program<'a>>,
    ) -> FxHashMap<Name, FxHashMap<Span, &'a declassified::Borrow<'a>>> {
        let of = |decl: &declassified::Decl<'a>| {
            let declassified::Decl::Fn(function) = decl else { return None };
            let mut borrows = Borrows(FxHashMap::default());
            declassified::visit::Visit::visit_expr(&mut borrows, function.body);
            Some((function.name, borrows.0))
        };
        program.iter().flat_map(|it| it.decls).filter_map(of).collect()
    }

    /// A function that the lowering added has no source.
    pub fn new(
        function: Option<&checked::Fn<'a>>,
        layouts: &'s Layouts,
        borrows: &'s FxHashMap<Span, &'a declassified::Borrow<'a>>,
    ) -> Self {
        let mut source = Source {
            span: function.map_or(Span::NONE, |it| it.span),
            exits: FxHashSet::default(),
            layouts,
            variables: Vec::new(),
            borrows,
        };
        let Some(function) = function else { return source };
        for &checked::Param { span, mode, name, ty } in function.params {
            source.variables.push(Variable {
                name,
                ty,
                kind: Kind::Param(mode),
                span,
                extent: function.span,
            });
        }
        source.visit_expr(function.body);
        source
    }

    pub fn is_prologue(&self, span: Span) -> bool {
        let params = self.variables.iter().take_while(|it| matches!(it.kind, Kind::Param(_)));
        span == self.span || params.map(|it| it.span).any(|param| param.contains(span))
    }

    /// A variable is in scope in the forms after its own, once it has been given its first value.
    pub fn in_scope(
        &self,
        span: Span,
        known: &Known,
        slots: &FxHashSet<Name>,
        mut scope: ScopeId,
        scopes: &mut Scopes,
    ) -> (ScopeId, Vec<Binding>) {
        let finder =
            Finder { source: self, layouts: self.layouts, known, slots, is_prologue: self.is_prologue(span) };
        let mut bindings = Vec::new();
        for it in &self.variables {
            let is_visible = match it.kind {
                Kind::Param(_) => true,
                Kind::Hidden => false,
                Kind::Borrow(_) => it.extent.contains(span),
                Kind::Local(first) => {
                    let is_filling = it.ty.shape() != sysi_ir::types::Shape::Word
                        && (first.contains(span) || it.span.contains(span));
                    it.extent.contains(span) && !is_filling && finder.is_set(it)
                }
            };
            if is_visible {
                let is_param = matches!(it.kind, Kind::Param(_));
                scope = scopes
                    .open(Some(scope), Scope::Variable { name: it.name, ty: it.ty, span: it.span, is_param });
                bindings.push(finder.binding(it, scope));
            }
        }
        (scope, bindings)
    }
}
