//! Types, constants, signatures and devices, each worked out when it is first needed: an array's
//! length is a constant, and a constant has a type.
//!
//! Claim: a name has one meaning, since that is recorded when it is first worked out. One that is defined by itself is
//! an error.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use sysi_framework::Context;
use sysi_ir::abi::{Fields, Layouts};
use sysi_ir::form::Build;
use sysi_ir::syntax::{RoutineKind, resolved as from};
use sysi_ir::tree::evaluated::Datum;
use sysi_ir::tree::typed::{Const, Decl, Param};
use sysi_ir::{Code, Mode, Name, Span, Storage, Type, limits};

use super::declarations::Declared;
use super::devices::Device;
use super::instances::Instance;
use super::strings::Strings;
use super::{Checked, Failed};
use crate::attach_invariants::predicates::Predicates;

pub type Signature<'a> = (&'a [Param], Type);

/// What a declaration means to the others.
#[derive(Clone, Copy)]
pub enum Entry<'a> {
    Unread,
    Type(Checked<Type>),
    Constant(Checked<(&'a Const<'a>, Datum<'a>)>),
    Global(Checked<(Type, Storage)>),
    Routine(Checked<Signature<'a>>),
    Device(Checked<Device<'a>>),
}

pub struct Tables<'c, 'a> {
    pub cx: &'c Context<'a>,
    pub layouts: Layouts,
    entries: IndexMap<Name, (from::Decl<'a>, Entry<'a>), FxBuildHasher>,
    /// The types and constants that are being worked out.
    unfinished: FxHashSet<Name>,
    /// The declaration whose parameters are in scope.
    pub current: Name,
    pub typed: FxHashMap<Name, Declared<'a>>,
    /// The externs and functions that built-in forms have asked for.
    pub added: IndexMap<Name, Decl<'a>>,
    pub instances: FxHashMap<Name, Instance<'a>>,
    pub has_too_many_instances: bool,
    pub predicates: Predicates,
    pub predicate_of: FxHashMap<Name, Name>,
    pub string_arrays: FxHashMap<Name, Strings>,
    pub ghost_fields: FxHashMap<Name, Fields>,
    /// The structs that stand for a `(secret T)`.
    pub secret_types: Vec<Name>,
    /// The types of the places that are wiped.
    pub wiped: indexmap::IndexSet<Type>,
}

impl<'c, 'a> Tables<'c, 'a> {
    pub fn new(cx: &'c Context<'a>, decls: &[from::Decl<'a>]) -> Self {
        let entries =
            decls.iter().filter_map(|&decl| Some((decl.declares()?, (decl, Entry::Unread)))).collect();
        let (unfinished, typed, added, instances, predicates, predicate_of, string_arrays) =
            Default::default();
        let (layouts, current) = (Layouts::new(cx.options.target), Name::new("main"));
        Tables {
            cx,
            layouts,
            entries,
            unfinished,
            current,
            typed,
            added,
            instances,
            has_too_many_instances: false,
            predicates,
            predicate_of,
            string_arrays,
            ghost_fields: FxHashMap::default(),
            secret_types: Vec::new(),
            wiped: indexmap::IndexSet::new(),
        }
    }

    pub fn declare(&mut self, decl: from::Decl<'a>) {
        self.entries.extend(decl.declares().map(|name| (name, (decl, Entry::Unread))));
    }

    pub fn name_at(&self, position: usize) -> Option<Name> {
        self.entries.get_index(position).map(|(&name, _)| name)
    }

    pub fn written(&self, name: Name) -> Option<from::Decl<'a>> {
        self.entries.get(&name).map(|&(decl, _)| decl)
    }

    /// Of a generic, what each instance is.
    pub fn declared_as(&self, name: Name) -> Option<from::Decl<'a>> {
        self.generic(name).map(|generic| generic.decl()).or(self.written(name))
    }

    pub fn entry(&self, name: Name) -> Option<Entry<'a>> {
        self.entries.get(&name).map(|&(_, entry)| entry)
    }

    pub fn record(&mut self, name: Name, entry: Entry<'a>) {
        self.entries[&name].1 = entry;
    }

    pub fn fail<T>(&self, code: Code, span: Span, message: impl Into<String>) -> Checked<T> {
        self.cx.error(code, span, message);
        Err(Failed)
    }

    pub fn unless_rejected<T>(&self, name: Name, value: T) -> Checked<T> {
        if self.cx.is_rejected(name) { Err(Failed) } else { Ok(value) }
    }

    /// Reports a name that resolution would have, had the input not been a dump.
    pub fn missing<T>(&self, name: Name, what: &str) -> Checked<T> {
        if !self.cx.has_errors() {
            self.cx.error(Code::Name, Span::NONE, format!("`{name}` is not {what}"));
        }
        Err(Failed)
    }

    /// Works out what `name` means. It fails at once, with the message `cycle`, if that is under way.
    pub fn defining<T>(
        &mut self,
        name: Name,
        mention: Span,
        cycle: &str,
        work: impl FnOnce(&mut Self) -> T,
    ) -> Checked<T> {
        if self.unfinished.len() >= limits::CONSTANT_DEPTH {
            self.cx.report(limits::exceeded(
                mention,
                "too many definitions depend on one another here",
                limits::CONSTANT_DEPTH,
            ));
            return Err(Failed);
        } else if !self.unfinished.insert(name) {
            return self.fail(Code::Type, mention, format!("`{name}` {cycle}"));
        }
        let result = self.within(name, work);
        self.unfinished.remove(&name);
        Ok(result)
    }

    pub fn shareable(&self, ty: Type, span: Span) -> Checked<Type> {
        let is_struct = matches!(self.layouts.strip(ty), Type::Struct(_));
        match self.layouts.is_owning(ty) && !is_struct {
            true => self.fail(
                Code::Shared,
                span,
                format!("a shared place's type is a struct or is copyable, and `{ty}` is neither"),
            ),
            false => Ok(ty),
        }
    }

    pub fn routine(&self, name: Name) -> Checked<&'a from::Routine<'a>> {
        if let Some(from::Decl::Routine(node)) = self.declared_as(name) {
            Ok(node)
        } else {
            self.missing(name, "a function")
        }
    }

    pub fn kind_called(&self, call: &from::Call) -> Checked<RoutineKind> {
        Ok(self.routine(self.callee(call)?)?.kind)
    }

    pub fn signature(&mut self, name: Name) -> Checked<Signature<'a>> {
        if let Some(Entry::Routine(signature)) = self.entry(name) {
            return signature;
        }
        let node = self.routine(name)?;
        let signature = self.within(name, |this| {
            let params: Vec<_> = node.params.iter().map(|param| this.param(node.kind, param)).collect();
            let result = this.result(node);
            Ok((this.cx.list(params.into_iter().collect::<Checked<Vec<_>>>()?), result?))
        });
        self.record(name, Entry::Routine(signature));
        signature
    }

    /// A type in the heading of a `spec` or a `lemma`, where another name for a checked integer means `int`.
    pub fn spec_type(&mut self, written: from::TypeExpr<'a>) -> Checked<Type> {
        let is_spelt_out = matches!(written, from::TypeExpr::Known(known) if known.ty.scalar().is_some());
        self.ty(written).map(|ty| if is_spelt_out { ty } else { self.layouts.plain(ty).in_spec() })
    }

    fn param(
        &mut self,
        kind: RoutineKind,
        &from::Param { span, mode, name, ty }: &from::Param<'a>,
    ) -> Checked<Param> {
        let is_code = matches!(kind, RoutineKind::Fn | RoutineKind::Extern);
        let ty = if is_code { self.value_type(ty)? } else { self.spec_type(ty)? };
        if !is_code && mode != Mode::Value {
            return self.fail(Code::Syntax, span, format!("a parameter of a `{kind}` has no mode"));
        }
        if !is_code && (ty.in_spec() != ty || !ty.has_value()) {
            let message = format!(
                "a parameter of a `{kind}` cannot be `{ty}`; every checked integer is an `int` there"
            );
            return self.fail(Code::Type, span, message);
        }
        if mode == Mode::Shared && self.predicates.need_guard(&self.layouts, self.shareable(ty, span)?) {
            return self.fail(
                Code::Shared,
                span,
                format!("a `shared` parameter with an invariant is a struct; make `{ty}` the field of one"),
            );
        }
        Ok(Param { span, mode, name, ty })
    }

    fn result(&mut self, node: &from::Routine<'a>) -> Checked<Type> {
        match (
            node.kind,
            if node.kind == RoutineKind::Spec { self.spec_type(node.result)? } else { self.ty(node.result)? },
        ) {
            (RoutineKind::Spec, ty) if ty.in_spec() != ty => self.fail(
                Code::Type,
                node.result.span(),
                format!("a `spec` cannot give `{ty}`; every checked integer is an `int` there"),
            ),
            (RoutineKind::Spec, ty) if !ty.has_value() => {
                self.fail(Code::Type, node.result.span(), "a `spec` gives a value")
            }
            (RoutineKind::Fn | RoutineKind::Extern, Type::Int | Type::Seq(_)) => self.value_type(node.result),
            (_, ty) => Ok(ty),
        }
    }

    /// A type of device, or an `mmio` that lists its own registers.
    pub fn device(&mut self, name: Name, mention: Span) -> Checked<Device<'a>> {
        let (base, registers) = match (self.entry(name), self.written(name)) {
            (Some(Entry::Device(device)), _) => return device,
            (_, Some(from::Decl::Mmio(node))) => (Some(node.address), node.registers),
            (_, Some(from::Decl::DeviceType(node))) => (None, node.registers),
            _ => return self.missing(name, "a device"),
        };
        let device = self.defining(name, mention, "contains itself", |this| {
            base.map_or(Ok(0), |base| this.number(base)).and_then(|base| this.lay_out_device(base, registers))
        })?;
        self.record(name, Entry::Device(device));
        device
    }

    pub fn device_type(&mut self, name: Name, mention: Span) -> Checked<Device<'a>> {
        match self.written(name) {
            Some(from::Decl::DeviceType(_)) => self.device(name, mention),
            Some(from::Decl::Struct(_)) => {
                self.fail(Code::Type, mention, format!("`{name}` is a struct, not a type of device"))
            }
            Some(_) => self.fail(Code::Type, mention, format!("`{name}` is not a type of device")),
            None => self.missing(name, "a type of device"),
        }
    }

    /// The device that a name is, or whose type a constant has.
    pub fn device_named_by(&mut self, name: Name, mention: Span) -> Checked<Name> {
        let written = self.written(name).ok_or(Failed)?;
        if let from::Decl::DeviceType(_) | from::Decl::Mmio(_) = written {
            return Ok(name);
        } else if let from::Decl::Const(_) = written
            && let Type::Device(device) = self.constant(name)?.ty
        {
            return Ok(device);
        }
        self.fail(Code::Type, mention, format!("`{name}` is not a device"))
    }
}
