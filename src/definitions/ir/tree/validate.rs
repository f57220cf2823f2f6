//! Checks a tree program's scopes and types. From `laid-out` on, a type is a number of words.
//!
//! Claim: in a program that passes, each name is declared and in scope, and each operand has the type that its form
//! states. This infers nothing and shares no code with `infer-types`. It runs on `checked` in every build, so the
//! checks rest on it for that, and not on inference.

mod code;
mod data;
mod specs;
mod words;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::any::*;
use crate::abi::Layouts;
use crate::ir::{Code, Diagnostic, Dialect, Name, Span, Type};

type Checked<T = ()> = Result<T, Diagnostic>;

fn invalid<T>(span: Span, message: impl Into<String>) -> Checked<T> {
    Err(Diagnostic::error(Code::Ir, span, message))
}

fn require(holds: bool, span: Span, message: &str) -> Checked {
    if holds { Ok(()) } else { invalid(span, message) }
}

fn expect(found: Type, wanted: Type, span: Span) -> Checked {
    if found == wanted || found == Type::Never {
        Ok(())
    } else {
        invalid(span, format!("expected `{wanted}`, found `{found}`"))
    }
}

fn ghost_fields<'a>(node: &Struct<'a>) -> impl Iterator<Item = &'a GhostField> {
    node.clauses
        .iter()
        .filter_map(|clause| if let Clause::GhostField(field) = *clause { Some(field) } else { None })
}

fn check_spec_type(layouts: &Layouts, ty: Type) -> Result<(), String> {
    if let Type::Seq(&element) = ty {
        check_spec_type(layouts, element)
    } else if ty == Type::Int {
        Ok(())
    } else {
        layouts.check(ty)
    }
}

/// The first mistake of each declaration.
pub fn validate(program: &Program, dialect: Dialect) -> Vec<Diagnostic> {
    let (mut layouts, mut declared) = (Layouts::new(program.target), FxHashMap::default());
    let header = |&decl: &Decl<'_>| {
        if let Decl::Struct(node) = decl {
            ghost_fields(node)
                .try_for_each(|it| check_spec_type(&layouts, it.ty))
                .or_else(|why| invalid(node.span, why))?;
            layouts
                .add(node.name, node.attributes, node.members.iter().map(|member| (member.name, member.ty)))
                .or_else(|why| invalid(node.span, why))?;
        }
        let (params, result) = decl.signature().unwrap_or((&[], decl.data_type().unwrap_or(Type::Unit)));
        let is_code = !matches!(decl, Decl::SpecFn(_) | Decl::Lemma(_));
        let stored = params.iter().map(|param| param.ty).chain(Some(result).filter(|ty| ty.has_value()));
        stored
            .into_iter()
            .try_for_each(|ty| if is_code { layouts.check(ty) } else { check_spec_type(&layouts, ty) })
            .or_else(|why| invalid(decl.span(), why))
    };
    if let Err(error) = program.decls.iter().try_for_each(header) {
        return vec![error];
    }
    if let Some(twice) = program.decls.iter().find(|decl| declared.insert(decl.name(), **decl).is_some()) {
        return vec![Diagnostic::error(
            Code::Ir,
            twice.span(),
            format!("`{}` is declared twice", twice.name()),
        )];
    }
    if let Err(error) =
        program.decls.iter().try_for_each(|&decl| data::check_struct(&layouts, &declared, dialect, decl))
    {
        return vec![error];
    } else if layouts.has_aliases() {
        let arena = bumpalo::Bump::new();
        return validate(&super::without_aliases(&arena, *program), dialect);
    }
    let check = |&decl: &Decl<'_>| {
        let (variables, slots, seen, ghosts) = Default::default();
        let mut scope = Scope {
            layouts: &layouts,
            declared: &declared,
            dialect,
            variables,
            slots,
            seen,
            ghosts,
            params: &[],
            result: None,
            loops: vec![],
        };
        let error = scope.decl(declared[&decl.name()]).err()?;
        Some(Diagnostic { message: format!("in `{}`, {}", decl.name(), error.message), ..error })
    };
    program.decls.iter().filter_map(check).collect()
}

impl<'a> Decl<'a> {
    pub fn name(self) -> Name {
        match self {
            Decl::Struct(&Struct { name, .. })
            | Decl::Const(&Const { name, .. })
            | Decl::Global(&Global { name, .. })
            | Decl::Data(&Data { name, .. })
            | Decl::Fn(&Fn { name, .. })
            | Decl::Extern(&Extern { name, .. })
            | Decl::SpecFn(&SpecFn { name, .. })
            | Decl::Lemma(&Lemma { name, .. }) => name,
        }
    }

    pub fn signature(self) -> Option<(&'a [Param], Type)> {
        match self {
            Decl::Fn(&Fn { params, result, .. })
            | Decl::Extern(&Extern { params, result, .. })
            | Decl::SpecFn(&SpecFn { params, result, .. }) => Some((params, result)),
            Decl::Lemma(lemma) => Some((lemma.params, Type::Unit)),
            Decl::Struct(_) | Decl::Const(_) | Decl::Global(_) | Decl::Data(_) => None,
        }
    }

    pub fn data_type(self) -> Option<Type> {
        match self {
            Decl::Const(&Const { ty, .. })
            | Decl::Global(&Global { ty, .. })
            | Decl::Data(&Data { ty, .. }) => Some(ty),
            Decl::Struct(_) | Decl::Fn(_) | Decl::Extern(_) | Decl::SpecFn(_) | Decl::Lemma(_) => None,
        }
    }
}

#[derive(Clone, Copy)]
struct Variable {
    ty: Type,
    is_ghost: bool,
}

struct Scope<'p, 'a> {
    layouts: &'p Layouts,
    declared: &'p FxHashMap<Name, Decl<'a>>,
    dialect: Dialect,
    variables: IndexMap<Name, Variable, FxBuildHasher>,
    slots: FxHashMap<Name, Type>,
    /// Every variable of the declaration so far, in scope or not.
    seen: FxHashSet<Name>,
    /// Those that `ghost` declared, and so that a proof may assign.
    ghosts: FxHashSet<Name>,
    params: &'a [Param],
    result: Option<Type>,
    /// For each enclosing loop, whether it has a `break`.
    loops: Vec<bool>,
}

impl<'a> Scope<'_, 'a> {
    fn declare(&mut self, name: Name, ty: Type, is_ghost: bool, span: Span) -> Checked {
        self.variables.insert(name, Variable { ty, is_ghost });
        if self.seen.insert(name) { Ok(()) } else { invalid(span, format!("`{name}` is declared twice")) }
    }

    fn scoped<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.variables.len();
        let result = work(self);
        self.variables.truncate(outer);
        result
    }

    fn variable(&self, name: Name, in_spec: bool, span: Span) -> Checked<Type> {
        let found = self.variables.get(&name).filter(|variable| in_spec || !variable.is_ghost);
        found.map_or_else(|| invalid(span, format!("`{name}` is not in scope")), |variable| Ok(variable.ty))
    }

    fn stored(&self, ty: Type, span: Span) -> Checked<Type> {
        self.layouts.check(ty).map_or_else(|why| invalid(span, why), |()| Ok(ty))
    }

    fn data(&self, name: Name, writable: Option<bool>, span: Span) -> Checked<Type> {
        let is_writable = |decl: &Decl| {
            matches!(decl, Decl::Data(Data { writable: true, .. }))
                || matches!(decl, Decl::Global(it) if it.storage != crate::ir::Storage::Region)
        };
        let found =
            self.declared.get(&name).filter(|decl| writable.is_none_or(|wanted| is_writable(decl) == wanted));
        found
            .and_then(|decl| decl.data_type())
            .map_or_else(|| invalid(span, format!("there is no such constant or global as `{name}`")), Ok)
    }

    fn ghost_field(&self, base: Type, name: Name) -> Option<Type> {
        let Type::Struct(owner) = base else { return None };
        let Decl::Struct(node) = self.declared.get(&owner)? else { return None };
        ghost_fields(node)
            .find(|it| it.name == name && self.layouts.field(owner, name).is_none())
            .map(|it| it.ty)
    }

    fn any_field(&self, base: Type, name: Name, span: Span) -> Checked<Type> {
        self.ghost_field(base, name).map_or_else(|| self.field(base, name, span), Ok)
    }

    fn field(&self, base: Type, name: Name, span: Span) -> Checked<Type> {
        let found = if let Type::Struct(owner) = base { self.layouts.field(owner, name) } else { None };
        found.map_or_else(|| invalid(span, format!("`{base}` has no field `{name}`")), |field| Ok(field.ty))
    }

    fn callee(
        &self,
        name: Name,
        is_right_kind: fn(Decl) -> bool,
        span: Span,
    ) -> Checked<(&'a [Param], Type)> {
        let found =
            self.declared.get(&name).filter(|&&decl| is_right_kind(decl)).and_then(|decl| decl.signature());
        found.map_or_else(|| invalid(span, format!("`{name}` cannot be called here")), Ok)
    }

    fn decl(&mut self, decl: Decl<'a>) -> Checked {
        let span = decl.span();
        if let Some((params, result)) = decl.signature() {
            (self.params, self.result) = (params, Some(result));
            if self.dialect < Dialect::LaidOut {
                params.iter().try_for_each(|param| self.declare(param.name, param.ty, false, param.span))?;
            }
        }
        match decl {
            Decl::Struct(node) => self
                .declare("self".into(), Type::Struct(node.name), true, span)
                .and_then(|()| self.clauses(node.clauses)),
            Decl::Const(&Const { ty, value, .. }) | Decl::Global(&Global { ty, value, .. }) => {
                self.check(value, ty)
            }
            Decl::Data(node) => require(
                !matches!(node.value, Datum::Same(_)) && self.is_datum_of(node.value, node.ty),
                span,
                "the value does not have this type",
            ),
            Decl::Extern(node) => self.clauses(node.clauses),
            Decl::SpecFn(node) => {
                self.clauses(node.clauses).and_then(|()| self.spec_of(node.body, node.result))
            }
            Decl::Lemma(node) => self.clauses(node.clauses).and_then(|()| self.proof(node.body)),
            Decl::Fn(node) if self.dialect >= Dialect::LaidOut => self.word_function(node),
            Decl::Fn(node) => {
                self.clauses(node.clauses).and_then(|()| self.check(node.body, self.returned(node.result)))
            }
        }
    }

    fn is_datum_of(&self, datum: Datum, ty: Type) -> bool {
        match (datum, ty) {
            (Datum::Zero(_), _) => ty.is_aggregate() || ty.is_pair(),
            (Datum::Number(number), Type::Scalar(scalar)) => scalar.holds(number.value),
            (Datum::Number(number), Type::Float(format)) => format.word().holds(number.value),
            (Datum::Number(number), Type::Device(_)) => {
                crate::ir::Scalar::wsize(self.layouts.target).holds(number.value)
            }
            (Datum::Number(number), _) => ty == Type::Bool && (0..=1).contains(&number.value),
            (Datum::Text(_), _) => ty == Type::TEXT,
            (Datum::Same(node), _) => {
                ty.is_aggregate() && self.data(node.name, Some(false), Span::NONE).ok() == Some(ty)
            }
            (Datum::Parts(node), _) => {
                let mut types = self.layouts.parts(ty);
                let fits = |&part: &Datum| {
                    types
                        .next()
                        .is_some_and(|(_, ty)| !matches!(part, Datum::Text(_)) && self.is_datum_of(part, ty))
                };
                ty.is_aggregate() && node.parts.iter().all(fits) && types.next().is_none()
            }
        }
    }

    fn clauses(&mut self, clauses: &[Clause<'a>]) -> Checked {
        clauses.iter().try_for_each(|&clause| match clause {
            Clause::Requires(&Requires { claim, .. })
            | Clause::Ensures(&Ensures { claim, .. })
            | Clause::Invariant(&Invariant { claim, .. }) => self.spec_of(claim, Type::Bool),
            Clause::Decreases(node) => self.spec_number(node.measure),
            Clause::Writes(node) => {
                node.paths.iter().try_for_each(|&path| self.path(path, node.span).map(drop))
            }
            Clause::Cut(node) => node.vars.iter().try_for_each(|&home| self.home(home)),
            Clause::GhostField(_)
            | Clause::Opaque(_)
            | Clause::Transparent(_)
            | Clause::Predicate(_)
            | Clause::Declares(_)
            | Clause::Counted(_)
            | Clause::Source(_)
            | Clause::RunsIn(_)
            | Clause::Arrives(_)
            | Clause::Receives(_) => Ok(()),
        })
    }

    fn home(&mut self, home: Home<'a>) -> Checked {
        match home {
            Home::Ssa(node) if self.dialect >= Dialect::LaidOut => self.single_words(node.words),
            Home::Ssa(node) => node.words.iter().try_for_each(|&word| self.expr(word).map(drop)),
            Home::Place(node) => self.place(node.place).map(drop),
            Home::Mem(node) => self.single_words(&[node.address]),
        }
    }

    fn path(&self, path: Path, span: Span) -> Checked<Type> {
        match path {
            Path::Var(node) => self.variable(node.name, true, span),
            Path::Global(node) => self.data(node.name, Some(true), span),
            Path::Field(node) => self.any_field(self.path(node.base, span)?, node.name, span),
            Path::Element(node) => element(self.path(node.base, span)?, span),
        }
    }
}

fn element(container: Type, span: Span) -> Checked<Type> {
    container.element().map_or_else(|| invalid(span, format!("`{container}` has no elements")), Ok)
}

fn slice(container: Type, span: Span) -> Checked<Type> {
    require(!matches!(container, Type::Cells(_)), span, "cells have no slices")?;
    Ok(if let Type::Seq(_) = container { container } else { Type::Buf(element(container, span)?.interned()) })
}

/// Whether a parameter of type `wanted` takes a `found` by reference, or in a specification.
fn lends_as(found: Type, wanted: Type) -> bool {
    found == wanted
        || matches!((found, wanted), (Type::Array(a, _), Type::Buf(b) | Type::Seq(b)) | (Type::Buf(a), Type::Seq(b)) if a == b)
}

/// Whether the operator is defined on `ty`.
fn operates_on(op: super::Op, ty: Type) -> bool {
    match ty {
        Type::Bool | Type::Device(_) => matches!(op, super::Op::Eq | super::Op::Ne),
        Type::Scalar(_)
        | Type::Float(_)
        | Type::Unit
        | Type::Never
        | Type::Int
        | Type::Seq(_)
        | Type::Address
        | Type::Struct(_)
        | Type::Array(..)
        | Type::Buf(_)
        | Type::Cells(_) => op.takes(ty),
    }
}

fn unary_operates_on(op: super::UnaryOp, ty: Type) -> bool {
    match op {
        super::UnaryOp::Negate => operates_on(super::Op::Sub, ty),
        super::UnaryOp::Complement => ty.is_word(),
        super::UnaryOp::Not => ty == Type::Bool,
    }
}
