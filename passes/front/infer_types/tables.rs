//! Types, constants, signatures and devices, each worked out when it is first needed: an array's
//! length is a constant, and a constant has a type.

use std::cell::OnceCell;

use id_arena::{Arena, Id};
use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxHashMap, FxHashSet};

use super::attributes::Bearer;
use super::devices::{Device, innermost};
use super::{Checked, Failed, code};
use crate::abi::Layouts;
use crate::ir::form::Build;
use crate::ir::syntax::{Builtin, RoutineKind, SpecialOp, TypeOp, resolved as from};
use crate::ir::tree::evaluated::Datum;
use crate::ir::tree::typed::{Const, Decl, Expr, Global, Param};
use crate::ir::types::Shape;
use crate::ir::{Code, Diagnostic, Mode, Name, Span, Storage, Type, limits};
use crate::passes::Context;
use crate::passes::analysis::constant;

pub type Signature<'a> = (&'a [Param], Type);

/// A declaration, until what it means has been worked out.
#[derive(Clone, Copy)]
enum Entry<'a> {
    Written(from::Decl<'a>),
    /// With whether it has a `shared-invariant`.
    Struct(Checked<()>, bool),
    Constant(Checked<(&'a Const<'a>, Datum<'a>)>),
    Global(Checked<(Type, Storage)>),
    Routine(RoutineKind, Checked<Signature<'a>>),
    /// And whether it is a type, and not an `mmio` that lists its own registers.
    Device(Checked<Device<'a>>, bool),
}

pub struct Tables<'c, 'a> {
    pub cx: &'c Context<'a>,
    pub layouts: Layouts,
    entries: Arena<Entry<'a>>,
    declared: FxHashMap<Name, Id<Entry<'a>>>,
    /// The structs and constants that are being worked out.
    unfinished: FxHashSet<Name>,
    /// The externs and functions that built-in forms have asked for.
    pub added: IndexMap<Name, Decl<'a>>,
    pub templates: OnceCell<Vec<&'a from::Routine<'a>>>,
    /// The types for which a template has been used, and the one that is being typed now.
    pub instances: IndexSet<Type>,
    pub parameter: Option<Type>,
}

impl<'c, 'a> Tables<'c, 'a> {
    pub fn new(cx: &'c Context<'a>, decls: &[from::Decl<'a>]) -> Self {
        let name = |decl: &from::Decl| match decl {
            from::Decl::Const(node) => node.name,
            from::Decl::Global(node) => node.name,
            from::Decl::Struct(node) => node.name,
            from::Decl::DeviceType(node) => node.name,
            from::Decl::Mmio(node) => node.name,
            from::Decl::Routine(node) => node.name,
        };
        let mut entries = Arena::with_capacity(decls.len());
        let declared = decls.iter().map(|&decl| (name(&decl), entries.alloc(Entry::Written(decl)))).collect();
        Tables {
            cx,
            layouts: Layouts::new(cx.options.target),
            entries,
            declared,
            unfinished: FxHashSet::default(),
            added: IndexMap::new(),
            templates: OnceCell::new(),
            instances: IndexSet::new(),
            parameter: None,
        }
    }

    fn entry(&self, name: Name) -> Option<(Id<Entry<'a>>, Entry<'a>)> {
        self.declared.get(&name).map(|&id| (id, self.entries[id]))
    }

    pub fn fail<T>(&self, code: Code, span: Span, message: impl Into<String>) -> Checked<T> {
        self.cx.error(code, span, message);
        Err(Failed)
    }

    pub fn unless_rejected<T>(&self, name: Name, value: T) -> Checked<T> {
        if self.cx.is_rejected(name) { Err(Failed) } else { Ok(value) }
    }

    /// Reports a name that resolution would have, had the input not been a dump.
    fn missing<T>(&self, name: Name, what: &str) -> Checked<T> {
        if !self.cx.has_errors() {
            self.cx.error(Code::Name, Span::NONE, format!("`{name}` is not {what}"));
        }
        Err(Failed)
    }

    fn enter(&mut self, name: Name, span: Span, cycle: &str) -> Checked<()> {
        if self.unfinished.len() >= limits::CONSTANT_DEPTH {
            self.cx.report(limits::exceeded(
                span,
                "too many definitions depend on one another here",
                limits::CONSTANT_DEPTH,
            ));
            return Err(Failed);
        }
        if self.unfinished.insert(name) {
            Ok(())
        } else {
            self.fail(Code::Type, span, format!("`{name}` {cycle}"))
        }
    }

    /// Any type, even one that has no values.
    pub fn ty(&mut self, written: from::TypeExpr<'a>) -> Checked<Type> {
        let ty = match written {
            from::TypeExpr::Known(&from::TypeExprKnown { ty: Type::Struct(name), span }) => {
                return self
                    .parameter
                    .map_or_else(|| self.lay_out(name, span).map(|()| Type::Struct(name)), Ok);
            }
            from::TypeExpr::Known(known) => return Ok(known.ty),
            from::TypeExpr::Array(array) => {
                Type::Array(self.element(array.element)?, self.length(array.length)?)
            }
            from::TypeExpr::Buf(buf) => Type::Buf(self.element(buf.element)?),
            from::TypeExpr::Cells(cells) => Type::Cells(self.element(cells.element)?),
        };
        self.layouts.check(ty).map_or_else(|why| self.fail(Code::Limit, written.span(), why), |()| Ok(ty))
    }

    /// The type of a variable or field.
    pub fn value_type(&mut self, written: from::TypeExpr<'a>) -> Checked<Type> {
        let ty = self.ty(written)?;
        match ty.shape() {
            Shape::Unbounded => {
                self.fail(Code::Type, written.span(), format!("`{ty}` is only for specifications"))
            }
            Shape::Nothing => self.fail(Code::Type, written.span(), format!("`{ty}` is only for results")),
            Shape::Word | Shape::Pair | Shape::Aggregate => Ok(ty),
        }
    }

    pub fn element(&mut self, written: from::TypeExpr<'a>) -> Checked<&'static Type> {
        match self.value_type(written)? {
            ty if self.layouts.is_owning(ty) => self.fail(
                Code::Type,
                written.span(),
                format!("elements must be copyable, and `{ty}` is owning"),
            ),
            ty => Ok(ty.interned()),
        }
    }

    fn length(&mut self, written: from::Expr<'a>) -> Checked<u32> {
        match self.number(written)? {
            ..=0 => self.fail(Code::Type, written.span(), "an array's length must be positive"),
            length if length as u128 >= limits::TYPE_BYTES.into() => self.fail(
                Code::Limit,
                written.span(),
                format!("an array of {length} elements is too large; the limit is below 2^31 bytes"),
            ),
            length => Ok(length as u32),
        }
    }

    /// The value of a constant expression that is an integer or word.
    pub fn number(&mut self, written: from::Expr<'a>) -> Checked<i128> {
        if let from::Expr::Int(literal) = written {
            return Ok(literal.value);
        }
        match self.evaluate(written, None)? {
            (_, Type::Scalar(_), Datum::Number(number)) => Ok(number.value),
            (_, ty, _) => self.fail(Code::Type, written.span(), format!("expected a number, found `{ty}`")),
        }
    }

    pub fn lay_out(&mut self, name: Name, mention: Span) -> Checked<()> {
        let (id, node) = match self.entry(name) {
            Some((id, Entry::Written(from::Decl::Struct(node)))) => (id, node),
            Some((_, Entry::Struct(result, _))) => return result,
            _ => return self.missing(name, "a struct"),
        };
        self.enter(name, mention, "contains itself")?;
        let fields: Vec<_> =
            node.members.iter().map(|member| Ok((member.name, self.value_type(member.ty)?))).collect();
        let attributes = self.attributes(Bearer::Struct, node.attributes);
        self.unfinished.remove(&name);
        let fields = fields.into_iter().collect::<Checked<Vec<_>>>();
        let result = fields.and_then(|fields| {
            self.layouts
                .add(name, attributes?.align, fields)
                .or_else(|why| self.fail(Code::Limit, node.span, why))
        });
        self.entries[id] = Entry::Struct(result, !node.clauses.is_empty());
        result
    }

    pub fn constant(&mut self, name: Name) -> Checked<&'a Const<'a>> {
        let (id, node) = match self.entry(name) {
            Some((id, Entry::Written(from::Decl::Const(node)))) => (id, node),
            Some((_, Entry::Constant(result))) => return result.map(|(typed, _)| typed),
            _ => return self.missing(name, "a constant"),
        };
        self.enter(name, node.span, "is defined in terms of itself")?;
        self.entries[id] = Entry::Constant(self.define_constant(node));
        self.unfinished.remove(&name);
        self.constant(name)
    }

    fn define_constant(&mut self, node: &from::Const<'a>) -> Checked<(&'a Const<'a>, Datum<'a>)> {
        let ty = self.value_type(node.ty)?;
        let is_string = ty == Type::TEXT
            && matches!(node.value, from::Expr::Text(_) | from::Expr::Constant(_) | from::Expr::Mistake(_));
        if self.layouts.is_owning(ty) && !is_string {
            return self.fail(
                Code::Type,
                node.span,
                "a constant's type is copyable, or is `(buf u8)` with a string as its value",
            );
        }
        let (value, _, datum) = self.evaluate(node.value, Some(ty))?;
        Ok((self.cx.arena.alloc(Const { span: node.span, name: node.name, ty, value }), datum))
    }

    pub fn global(&mut self, node: &from::Global<'a>) -> Checked<Decl<'a>> {
        let from::Global { span, name, storage, .. } = *node;
        let bearer =
            if matches!(storage, Storage::Dma | Storage::Region) { Bearer::Placed } else { Bearer::Variable };
        let ((ty, _), mut attributes) = (self.global_type(name)?, self.attributes(bearer, node.attributes)?);
        attributes.local |= storage != Storage::Shared;
        attributes.noinit |= storage == Storage::Region;
        match storage {
            Storage::Dma => self.check_any_bits(ty, span, "`dma` memory")?,
            Storage::Region => self.check_any_bits(ty, span, "a region")?,
            Storage::Shared | Storage::Static if attributes.noinit => {
                self.check_any_bits(ty, span, "a `noinit` variable")?
            }
            Storage::Shared | Storage::Static => {}
        }
        if let Some(address) = attributes.at {
            let align = self.layouts.align(ty).max(attributes.align.unwrap_or(1));
            self.check_address(span, "memory", address.into(), (self.layouts.size(ty).into(), align.into()))?;
            if attributes.section.is_some() {
                return self.fail(Code::Syntax, span, "memory with an `at` is in no section");
            }
        }
        let (value, ..) = self.evaluate(node.value, Some(ty))?;
        Ok(self.cx.node(Global { span, name, storage, attributes, ty, value }))
    }

    /// A device is an address that was declared or assumed, so none can be made from nothing.
    pub fn check_has_zero(&self, ty: Type, span: Span) -> Checked<()> {
        let mut pending = IndexSet::from([innermost(ty)]);
        for next in 0.. {
            match pending.get_index(next) {
                Some(&Type::Struct(name)) => {
                    pending.extend(self.layouts.fields(name).iter().map(|it| innermost(it.ty)))
                }
                Some(device @ Type::Device(_)) => {
                    return self.fail(Code::Type, span, format!("the device `{device}` has no zero"));
                }
                Some(_) => {}
                None => break,
            }
        }
        Ok(())
    }

    /// For a place whose bytes the program did not write.
    pub fn check_any_bits(&self, ty: Type, span: Span, place: &str) -> Checked<()> {
        let has_invariant =
            matches!(ty, Type::Struct(name) if matches!(self.entry(name), Some((_, Entry::Struct(_, true)))));
        let why = match self.layouts.takes_any_bits(ty) {
            true if has_invariant => "has an invariant",
            true => return Ok(()),
            false => "is not made of integers and words alone",
        };
        self.fail(Code::Type, span, format!("{place} may hold any bits, and `{ty}` {why}"))
    }

    pub fn global_type(&mut self, name: Name) -> Checked<(Type, Storage)> {
        let (id, node) = match self.entry(name) {
            Some((id, Entry::Written(from::Decl::Global(node)))) => (id, node),
            Some((_, Entry::Global(found))) => return found,
            _ => return self.missing(name, "a global"),
        };
        let found = self.value_type(node.ty).and_then(|ty| match node.storage {
            Storage::Static if self.layouts.is_owning(ty) => {
                self.fail(Code::Type, node.span, format!("a static is copyable, and `{ty}` is owning"))
            }
            Storage::Shared => self.shareable(ty, node.span).map(|ty| (ty, node.storage)),
            Storage::Static | Storage::Dma | Storage::Region => Ok((ty, node.storage)),
        });
        self.entries[id] = Entry::Global(found);
        found
    }

    fn shareable(&self, ty: Type, span: Span) -> Checked<Type> {
        match ty.is_pair() {
            true => self.fail(
                Code::Shared,
                span,
                format!("a shared place's type is a struct or is copyable, and `{ty}` is neither"),
            ),
            false => Ok(ty),
        }
    }

    fn evaluate(
        &mut self,
        written: from::Expr<'a>,
        ty: Option<Type>,
    ) -> Checked<(Expr<'a>, Type, Datum<'a>)> {
        self.check_constant(written)?;
        let (typed, ty) = code::constant(self, written, ty)?;
        let known = |name| {
            if let (_, Entry::Constant(Ok((_, datum)))) = self.entry(name)? { Some(datum) } else { None }
        };
        let datum = constant::evaluate(self.cx.arena, typed, &known).map_err(|error| self.cx.report(error));
        Ok((typed, ty, datum.map_err(|()| Failed)?))
    }

    #[expect(
        clippy::wildcard_enum_match_arm,
        reason = "a few cases are special, and the default holds for any other"
    )]
    fn check_constant(&self, written: from::Expr<'a>) -> Checked<()> {
        let is_operator = |op: Builtin| {
            op.operator().is_some()
                || op.connective().is_some()
                || matches!(op, Builtin::Not | Builtin::Complement)
        };
        let operands = match written {
            from::Expr::Int(_)
            | from::Expr::Bool(_)
            | from::Expr::Text(_)
            | from::Expr::Constant(_)
            | from::Expr::Mistake(_) => &[],
            from::Expr::Special(node) if node.op == SpecialOp::Mmio => node.operands,
            from::Expr::Operation(node) if is_operator(node.op) => node.operands,
            from::Expr::AtType(node) if !matches!(node.op, TypeOp::BufNew | TypeOp::CellsNew) => {
                node.operands
            }
            _ => {
                let error =
                    Diagnostic::error(Code::Type, written.span(), "this is not allowed in a constant");
                self.cx.report(error.note(
                    "a constant is made of literals, constants, operators, `as`, `wrap`, `new` and `zero`",
                ));
                return Err(Failed);
            }
        };
        operands.iter().try_for_each(|&operand| self.check_constant(operand))
    }

    pub fn routine_kind(&self, name: Name) -> Checked<RoutineKind> {
        match self.entry(name) {
            Some((_, Entry::Written(from::Decl::Routine(node)))) => Ok(node.kind),
            Some((_, Entry::Routine(kind, _))) => Ok(kind),
            _ => self.missing(name, "a function"),
        }
    }

    pub fn signature(&mut self, name: Name) -> Checked<Signature<'a>> {
        let (id, node) = match self.entry(name) {
            Some((id, Entry::Written(from::Decl::Routine(node)))) => (id, node),
            Some((_, Entry::Routine(_, signature))) => return signature,
            _ => return self.missing(name, "a function"),
        };
        let signature = self.signature_of(node);
        self.entries[id] = Entry::Routine(node.kind, signature);
        signature
    }

    pub fn signature_of(&mut self, node: &from::Routine<'a>) -> Checked<Signature<'a>> {
        let params: Vec<_> = node.params.iter().map(|param| self.param(node.kind, param)).collect();
        let result = self.result(node);
        let params = params.into_iter().collect::<Checked<Vec<_>>>();
        Ok((self.cx.list(params?), result?))
    }

    fn param(
        &mut self,
        kind: RoutineKind,
        &from::Param { span, mode, name, ty }: &from::Param<'a>,
    ) -> Checked<Param> {
        let is_code = matches!(kind, RoutineKind::Fn | RoutineKind::Extern);
        let ty = if is_code { self.value_type(ty)? } else { self.ty(ty)? };
        if !is_code && mode != Mode::Value {
            return self.fail(Code::Syntax, span, format!("a parameter of a `{kind}` has no mode"));
        }
        if !is_code && (ty.in_spec() != ty || !ty.has_value()) {
            let message = format!(
                "a parameter of a `{kind}` cannot be `{ty}`; every checked integer is an `int` there"
            );
            return self.fail(Code::Type, span, message);
        }
        if mode == Mode::Shared {
            self.shareable(ty, span)?;
        }
        Ok(Param { span, mode, name, ty })
    }

    fn result(&mut self, node: &from::Routine<'a>) -> Checked<Type> {
        match (node.kind, self.ty(node.result)?) {
            (RoutineKind::Spec, ty) if !ty.is_word() && !matches!(ty, Type::Int | Type::Bool) => self.fail(
                Code::Type,
                node.result.span(),
                format!("a `spec` gives `int`, `bool` or a word, not `{ty}`"),
            ),
            (RoutineKind::Fn | RoutineKind::Extern, Type::Int) => self.value_type(node.result),
            (_, ty) => Ok(ty),
        }
    }

    /// A type of device, or an `mmio` that lists its own registers.
    pub fn device(&mut self, name: Name, mention: Span) -> Checked<Device<'a>> {
        let (id, base, registers) = match self.entry(name) {
            Some((id, Entry::Written(from::Decl::Mmio(node)))) => (id, Some(node.address), node.registers),
            Some((id, Entry::Written(from::Decl::DeviceType(node)))) => (id, None, node.registers),
            Some((_, Entry::Device(device, _))) => return device,
            _ => return self.missing(name, "a device"),
        };
        self.enter(name, mention, "contains itself")?;
        let device = base
            .map_or(Ok(0), |base| self.number(base))
            .and_then(|base| self.lay_out_device(base, registers));
        self.unfinished.remove(&name);
        self.entries[id] = Entry::Device(device, base.is_none());
        device
    }

    pub fn device_type(&mut self, name: Name, mention: Span) -> Checked<Device<'a>> {
        match self.entry(name) {
            Some((_, Entry::Written(from::Decl::DeviceType(_)) | Entry::Device(_, true))) => {
                self.device(name, mention)
            }
            Some((_, Entry::Written(from::Decl::Struct(_)) | Entry::Struct(..))) => {
                self.fail(Code::Type, mention, format!("`{name}` is a struct, not a type of device"))
            }
            _ => self.missing(name, "a type of device"),
        }
    }

    /// The device that a name is, or whose type a constant has.
    pub fn device_named_by(&mut self, name: Name, mention: Span) -> Checked<Name> {
        match self.entry(name).ok_or(Failed)?.1 {
            Entry::Written(from::Decl::DeviceType(_) | from::Decl::Mmio(_)) | Entry::Device(..) => {
                return Ok(name);
            }
            Entry::Written(from::Decl::Const(_)) | Entry::Constant(_) => {
                if let Type::Device(device) = self.constant(name)?.ty {
                    return Ok(device);
                }
            }
            Entry::Written(_) | Entry::Struct(..) | Entry::Global(_) | Entry::Routine(..) => {}
        }
        self.fail(Code::Type, mention, format!("`{name}` is not a device"))
    }
}
