//! `linked` -> `resolved`: each name becomes the variable, constant, global or type that it means.
//!
//!     (let x 1) (let x (+ x LIMIT))  =>  (let x 1) (let x#2 (+ x (constant LIMIT)))
//!
//! Claim: each name means its innermost declaration, since a binding hides others just until its body ends. No two
//! variables of a declaration then have the same name, which later passes rely on.

mod attributes;
mod data;
mod declared;
mod special;

use rustc_hash::{FxHashMap, FxHashSet};

pub use self::data::is_parameter;
use self::declared::{Declared, kind_of};
use super::load_imports::{EVERYTHING_IMPORTED, LIBRARY};
use super::parse::MISTAKE;
use sysi_framework::Context;
use sysi_framework::advice::Question;
use sysi_ir::abi::hardware::handler_cause;
use sysi_ir::form::Build;
use sysi_ir::syntax::resolved::*;
use sysi_ir::syntax::{ClauseKind, RoutineKind, SpecialOp, TypeOp, builtin_names, linked};
use sysi_ir::types::MAX_LEN;
use sysi_ir::{Code, Diagnostic, Name, Span, Storage, Type};

pub fn run<'a>(cx: &Context<'a>, program: linked::Program<'a>) -> Program<'a> {
    Program { decls: resolve(cx, &special::settle_mmio(cx, program.decls), false) }
}

/// The declarations that built-in forms stand for, which see nothing of the program.
pub fn built_in<'a>(cx: &Context<'a>) -> &'a [Decl<'a>] {
    resolve(cx, &super::load_imports::built_in(cx), true)
}

fn resolve<'a>(cx: &Context<'a>, decls: &[linked::Decl<'a>], is_template: bool) -> &'a [Decl<'a>] {
    let declared = declared::collect(cx, decls);
    let (exports, files) = (attributes::exports(cx, &declared, decls), data::Files::of(decls));
    let decls = declared.iter().map(|(&name, &decl)| {
        let (scope, shadowed, counts) = Default::default();
        let is_local =
            handler_cause(name).is_none() && exports.as_ref().is_some_and(|exports| !exports.contains(&name));
        let mut resolver = Resolver {
            cx,
            declared: &declared,
            files: &files,
            current: name,
            is_local,
            is_template,
            parameters: &[],
            in_defer: false,
            scope,
            shadowed,
            counts,
        };
        cx.about(name, || resolver.fold_decl(decl))
    });
    cx.list(decls.flatten())
}

fn is_built_in_type(name: Name) -> bool {
    Type::builtin(name.as_str()).is_some() || matches!(name.as_str(), "array" | "buf" | "cells")
}

#[derive(Clone, Copy)]
enum Meaning {
    Variable(Name),
    Result,
    /// In a `shared-invariant`.
    FieldOfSelf,
}

struct Resolver<'c, 'a> {
    cx: &'c Context<'a>,
    declared: &'c Declared<'a>,
    current: Name,
    /// Whether the program has an `export` that does not name `current`.
    is_local: bool,
    is_template: bool,
    files: &'c data::Files,
    /// Of the present generic.
    parameters: &'a [Name],
    in_defer: bool,
    scope: FxHashMap<Name, Meaning>,
    /// What each binding hid, to be restored when its body ends.
    shadowed: Vec<(Name, Option<Meaning>)>,
    counts: FxHashMap<Name, u32>,
}

impl<'a> Resolver<'_, 'a> {
    fn bind(&mut self, name: Name, meaning: Meaning) {
        self.shadowed.push((name, self.scope.insert(name, meaning)));
    }

    fn variable(&mut self, written: Name) -> Name {
        let count = self.counts.entry(written).and_modify(|count| *count += 1).or_insert(1);
        // Deferred forms are copied, and their variables then renamed, so none may have a field's name.
        let unique = if *count == 1 && !self.in_defer { written } else { written.with_suffix(count) };
        self.bind(written, Meaning::Variable(unique));
        unique
    }

    fn scoped<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let mark = self.shadowed.len();
        let result = work(self);
        for (name, hidden) in self.shadowed.drain(mark..).rev() {
            match hidden {
                Some(meaning) => self.scope.insert(name, meaning),
                None => self.scope.remove(&name),
            };
        }
        result
    }

    fn unknown(&self, span: Span, name: Name, what: &str, others: impl Iterator<Item = &'static str>) {
        if name == MISTAKE || self.cx.is_rejected(name) || self.cx.is_rejected(Name::new(EVERYTHING_IMPORTED))
        {
            return self.cx.reject(self.current);
        }
        if self.files.private.contains(&name) {
            return self.cx.error(Code::Name, span, format!("`{name}` is private to its file"));
        }
        let is_shown = self.cx.rejected.borrow().len() < sysi_ir::limits::ERRORS_SHOWN;
        let known: Vec<_> = if is_shown { others.chain(self.visible_names()).collect() } else { Vec::new() };
        let (is_called_variable, library) =
            (what == "function" && self.scope.contains_key(&name), &LIBRARY[..2]);
        let error = Diagnostic::error(Code::Name, span, format!("unknown {what} `{name}`"));
        self.cx.report(self.cx.advised(
            error,
            Question::Name { name: name.as_str(), known: &known, is_called_variable, library },
        ));
    }

    /// Reports a built-in type that stands for a value.
    fn misused_type(&self, span: Span, name: Name) -> Expr<'a> {
        let error = Diagnostic::error(Code::Name, span, format!("`{name}` is a type, not a value"));
        self.cx.report(self.cx.advised(error, Question::Type { name: name.as_str(), is_struct: false }));
        self.cx.node(Mistake { span })
    }

    fn check_distinct(&self, what: &str, names: impl Iterator<Item = (Name, Span)>) {
        let mut seen = FxHashSet::default();
        for (name, span) in names.filter(|&(name, _)| !seen.insert(name)) {
            self.cx.error(Code::Name, span, format!("the {what} `{name}` is declared twice"));
        }
    }
}

impl<'a> FromLinked<'a> for Resolver<'_, 'a> {
    fn arena(&self) -> &'a bumpalo::Bump {
        self.cx.arena
    }

    fn fold_mention(&mut self, &linked::Mention { span, name: written }: &'a linked::Mention) -> Expr<'a> {
        let (cx, (name, decl)) = (self.cx, self.lookup(written));
        match (self.scope.get(&written), decl.as_ref()) {
            (Some(&Meaning::Variable(name)), _) => return cx.node(Var { span, name }),
            (Some(Meaning::Result), _) => return cx.node(Result { span }),
            (Some(Meaning::FieldOfSelf), _) => {
                return cx.node(Field {
                    span,
                    base: cx.node(Var { span, name: "self".into() }),
                    name: written,
                });
            }
            _ if is_parameter(name) => return cx.node(Constant { span, name }),
            (_, Some(linked::Decl::Const(_))) => return cx.node(Constant { span, name }),
            (_, Some(linked::Decl::Global(it)))
                if it.storage == Storage::Static && self.current != "main" =>
            {
                let error = Diagnostic::error(
                    Code::Name,
                    span,
                    format!("`{name}` is a `static`, which only `main` can name"),
                );
                cx.report(error.note("`main` can lend it to this function"));
            }
            (_, Some(linked::Decl::Global(_))) => return cx.node(Shared { span, name }),
            (_, Some(linked::Decl::Mmio(_))) => return cx.node(Device { span, name }),
            (_, None) if self.names_variant(written) => return self.variant(span, written, &[], &[]),
            _ if name == "max-len" => {
                let (ty, value) = (
                    cx.node(TypeExprKnown { span, ty: Type::I64 }),
                    cx.node(Int { span, value: MAX_LEN.into() }),
                );
                return cx.node(AtType { span, op: TypeOp::As, ty, operands: cx.list([value]) });
            }
            (_, Some(&other)) => {
                cx.error(Code::Type, span, format!("`{name}` is {}, not a value", kind_of(other)))
            }
            _ if is_built_in_type(name) => return self.misused_type(span, name),
            _ if name == "result" => cx.error(Code::Name, span, "`result` is known only in `ensures`"),
            _ => self.unknown(span, name, "name", self.scope.keys().map(|name| name.as_str())),
        }
        cx.node(Mistake { span })
    }

    fn fold_type_expr_named(
        &mut self,
        &linked::TypeExprNamed { span, name }: &'a linked::TypeExprNamed,
    ) -> TypeExpr<'a> {
        self.cx.node(TypeExprKnown { span, ty: self.type_named(span, name) })
    }

    fn fold_type_expr_applied(&mut self, node: &'a linked::TypeExprApplied<'a>) -> TypeExpr<'a> {
        if let (true, &[element]) = (node.name == "seq" && !self.is_hidden("seq"), node.args) {
            return self.cx.node(TypeExprSeq { span: node.span, element: self.fold_type_expr(element) });
        }
        if let (true, &[base]) = (node.name == "secret" && !self.is_hidden("secret"), node.args) {
            return self.cx.node(TypeExprSecret { span: node.span, base: self.fold_type_expr(base) });
        }
        self.applied(node.span, node.name, node.args)
    }

    fn fold_generic(&mut self, node: &'a linked::Generic<'a>) -> Decl<'a> {
        self.generic(node)
    }

    fn fold_enum(&mut self, node: &'a linked::Enum<'a>) -> Decl<'a> {
        self.check_distinct("variant", node.variants.iter().map(|it| (it.name, it.span)));
        self.check_distinct(
            "field",
            node.variants.iter().flat_map(|it| it.members).map(|it| (it.name, it.span)),
        );
        walk_enum(self, node)
    }

    fn fold_type_alias(&mut self, node: &'a linked::TypeAlias<'a>) -> Decl<'a> {
        self.variable("self".into());
        walk_type_alias(self, node)
    }

    fn fold_case(&mut self, case: linked::Case<'a>) -> Case<'a> {
        self.scoped(|this| walk_case(this, case))
    }

    fn fold_pattern_named(&mut self, node: &'a linked::PatternNamed<'a>) -> Pattern<'a> {
        self.named_pattern(node)
    }

    fn fold_defer(&mut self, node: &'a linked::Defer<'a>) -> Expr<'a> {
        let outer = std::mem::replace(&mut self.in_defer, true);
        let deferred = walk_defer(self, node);
        self.in_defer = outer;
        deferred
    }

    fn fold_borrow(
        &mut self,
        &linked::Borrow { span, mode, name, place }: &'a linked::Borrow<'a>,
    ) -> Expr<'a> {
        let place = self.fold_expr(place);
        self.cx.node(Borrow { span, mode, name: self.variable(name), place })
    }

    fn fold_call(&mut self, call: &'a linked::Call<'a>) -> Expr<'a> {
        let (span, (name, decl)) = (call.span, self.lookup(call.callee));
        if let Some(sum) = self.sum(call) {
            return self.fold_quantified(sum);
        } else if let Some(op) =
            self.special_op(call.callee).filter(|_| !is_parameter(name) && call.types.is_empty())
        {
            return self.special(op, call);
        } else if decl.is_none() && self.names_variant(call.callee) {
            return self.variant(span, call.callee, call.types, call.args);
        }
        let is_static =
            |decl: &&linked::Decl| matches!(decl, linked::Decl::Global(it) if it.storage == Storage::Static);
        match decl.map(declared::inner).as_ref() {
            _ if is_parameter(name) => {}
            Some(linked::Decl::Routine(_)) => {
                if let Some(decl) = (name == "main").then(|| self.declared.values().find(is_static)).flatten()
                {
                    let error = Diagnostic::error(
                        Code::Name,
                        span,
                        "`main` cannot be called, since it owns the statics",
                    );
                    self.cx.report(error.label(decl.span(), "such as this one"));
                }
            }
            Some(&other) => {
                let message = format!("`{name}` is {}, not a function", kind_of(other));
                let (error, is_struct) =
                    (Diagnostic::error(Code::Type, span, message), matches!(other, linked::Decl::Struct(_)));
                self.cx.report(self.cx.advised(error, Question::Type { name: name.as_str(), is_struct }))
            }
            None if is_built_in_type(name) && !self.scope.contains_key(&name) => {
                return self.misused_type(span, name);
            }
            None if attributes::is_attribute(name) => self.cx.error(
                Code::Syntax,
                span,
                format!("`{name}` belongs in a declaration, before any body"),
            ),
            None if super::parse::is_declaration(name.as_str()) => {
                let message = format!("`{name}` declares only at the top level; is a bracket missing above?");
                self.cx.error(Code::Syntax, span, message);
                return self.cx.node(Mistake { span });
            }
            None => self.unknown(
                span,
                name,
                "function",
                builtin_names().chain(SpecialOp::ALL.iter().map(|op| op.as_str())),
            ),
        }
        self.cx.node(Call {
            span,
            callee: name,
            types: self.arguments(call.types),
            args: self.fold_expr_list(call.args),
        })
    }

    fn fold_struct(&mut self, node: &'a linked::Struct<'a>) -> Decl<'a> {
        let (written, members) = self.part_struct(node);
        self.check_distinct("field", members.iter().map(|member| (member.name, member.span)));
        let (attributes, members) = (self.fold_attribute_list(written), self.fold_member_list(members));
        self.variable("self".into());
        members.iter().for_each(|member| self.bind(member.name, Meaning::FieldOfSelf));
        self.cx.node(Struct {
            span: node.span,
            name: node.name,
            attributes,
            members,
            clauses: self.fold_clause_list(node.clauses),
        })
    }

    fn fold_attribute_written(&mut self, node: &'a linked::AttributeWritten<'a>) -> Vec<Attribute<'a>> {
        Vec::from_iter(self.attribute(node))
    }

    fn fold_global(&mut self, node: &'a linked::Global<'a>) -> Decl<'a> {
        let ty = self.fold_type_expr(node.ty);
        let (value, noinit) = self.first_value(ty, node.value);
        let attributes = self.of_symbol(node.span, node.attributes, noinit);
        self.cx.node(Global {
            span: node.span,
            name: node.name,
            storage: node.storage,
            ty,
            value,
            attributes,
        })
    }

    fn fold_register_list(&mut self, registers: &'a [linked::Register<'a>]) -> &'a [Register<'a>] {
        self.check_distinct("register", registers.iter().map(|register| (register.name, register.span)));
        registers.iter().for_each(|it| {
            self.check_distinct("field", it.bits.iter().map(|field| (field.name, field.span)))
        });
        walk_register_list(self, registers)
    }

    fn fold_routine(&mut self, node: &'a linked::Routine<'a>) -> Decl<'a> {
        self.check_distinct("parameter", node.params.iter().map(|param| (param.name, param.span)));
        let (params, result) = (self.fold_param_list(node.params), self.fold_type_expr(node.result));
        let (written, body) = self.part_routine(node);
        let attributes = if node.kind == RoutineKind::Spec {
            self.fold_attribute_list(written)
        } else {
            self.of_symbol(node.span, written, None)
        };
        let params =
            self.cx.list(params.iter().map(|&param| Param { name: self.variable(param.name), ..param }));
        let (clauses, body) = (self.fold_clause_list(node.clauses), self.fold_expr_list(body));
        let linked::Routine { span, kind, name, library, .. } = *node;
        self.cx.node(Routine { span, kind, name, library, params, result, attributes, clauses, body })
    }

    fn fold_clause(&mut self, clause: linked::Clause<'a>) -> Clause<'a> {
        self.scoped(|this| {
            if clause.kind == ClauseKind::Ensures {
                this.bind("result".into(), Meaning::Result);
            }
            walk_clause(this, clause)
        })
    }

    /// Only a body has a `let`, so every list of expressions may be treated as a scope.
    fn fold_expr_list(&mut self, body: &'a [linked::Expr<'a>]) -> &'a [Expr<'a>] {
        self.scoped(|this| walk_expr_list(this, body))
    }

    fn fold_let(&mut self, node: &'a linked::Let<'a>) -> Expr<'a> {
        let (ty, value) = (node.ty.map(|ty| self.fold_type_expr(ty)), self.fold_expr(node.value));
        self.cx.node(Let { span: node.span, name: self.variable(node.name), ty, value })
    }

    fn fold_ghost(&mut self, node: &'a linked::Ghost<'a>) -> Expr<'a> {
        let value = self.fold_expr(node.value);
        self.cx.node(Ghost { span: node.span, name: self.variable(node.name), value })
    }

    fn fold_for(&mut self, node: &'a linked::For<'a>) -> Expr<'a> {
        let (lo, hi) = (self.fold_expr(node.lo), self.fold_expr(node.hi));
        self.scoped(|this| {
            let (first, clauses) = (this.variable(node.index), this.fold_clause_list(node.clauses));
            let (visited, index) =
                if node.visited.is_some() { (Some(first), this.variable(node.index)) } else { (None, first) };
            this.cx.node(For {
                span: node.span,
                index,
                visited,
                lo,
                hi,
                clauses,
                body: this.fold_expr_list(node.body),
            })
        })
    }

    fn fold_quantified(&mut self, node: &'a linked::Quantified<'a>) -> Expr<'a> {
        let (lo, hi) = (self.fold_expr(node.lo), self.fold_expr(node.hi));
        self.scoped(|this| {
            let (index, claim) = (this.variable(node.index), this.fold_expr(node.claim));
            this.cx.node(Quantified { span: node.span, quantifier: node.quantifier, index, lo, hi, claim })
        })
    }
}
