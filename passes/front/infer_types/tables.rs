//! Types, constants, signatures and devices, each worked out when it is first needed: an array's
//! length is a constant, and a constant has a type.

use id_arena::{Arena, Id};
use rustc_hash::{FxHashMap, FxHashSet};

use super::attributes::Bearer;
use super::{Checked, Failed, code};
use crate::abi::Layouts;
use crate::ir::form::Build;
use crate::ir::syntax::{Builtin, RoutineKind, TypeOp, resolved as from};
use crate::ir::tree::evaluated::Datum;
use crate::ir::tree::typed::{Const, Decl, Expr, Global, Param};
use crate::ir::types::Shape;
use crate::ir::{Code, Diagnostic, Mode, Name, Scalar, Span, Type, limits};
use crate::passes::Context;
use crate::passes::analysis::constant;

pub type Signature<'a> = (&'a [Param], Type);

#[derive(Clone, Copy)]
pub struct Register {
    pub name: Name,
    pub ty: Scalar,
    pub address: u64,
}

/// A declaration, until what it means has been worked out.
#[derive(Clone, Copy)]
enum Entry<'a> {
    Written(from::Decl<'a>),
    /// With whether it has a `shared-invariant`.
    Struct(Checked<()>, bool),
    Constant(Checked<(&'a Const<'a>, Datum<'a>)>),
    Global(Checked<Type>),
    Routine(RoutineKind, Checked<Signature<'a>>),
    Device(Checked<&'a [Register]>),
}

pub struct Tables<'c, 'a> {
    pub cx: &'c Context<'a>,
    pub layouts: Layouts,
    entries: Arena<Entry<'a>>,
    declared: FxHashMap<Name, Id<Entry<'a>>>,
    /// The structs and constants that are being worked out.
    unfinished: FxHashSet<Name>,
}

impl<'c, 'a> Tables<'c, 'a> {
    pub fn new(cx: &'c Context<'a>, decls: &[from::Decl<'a>]) -> Self {
        let name = |decl: &from::Decl| match decl {
            from::Decl::Const(node) => node.name,
            from::Decl::Global(node) => node.name,
            from::Decl::Struct(node) => node.name,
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
                return self.lay_out(name, span).map(|()| Type::Struct(name));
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
        let (ty, attributes) =
            (self.global_type(node.name)?, self.attributes(Bearer::Variable, node.attributes)?);
        if attributes.noinit {
            self.check_any_bits(ty, node.span, "a `noinit` variable")?;
        }
        let (value, ..) = self.evaluate(node.value, Some(ty))?;
        Ok(self.cx.node(Global { span: node.span, name: node.name, attributes, ty, value }))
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

    pub fn global_type(&mut self, name: Name) -> Checked<Type> {
        let (id, node) = match self.entry(name) {
            Some((id, Entry::Written(from::Decl::Global(node)))) => (id, node),
            Some((_, Entry::Global(ty))) => return ty,
            _ => return self.missing(name, "a global"),
        };
        let ty = self.value_type(node.ty).and_then(|ty| self.shareable(ty, node.span));
        self.entries[id] = Entry::Global(ty);
        ty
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
        let params: Vec<_> = node.params.iter().map(|param| self.param(node.kind, param)).collect();
        let result = self.result(node);
        let params = params.into_iter().collect::<Checked<Vec<_>>>();
        let signature = params.and_then(|params| Ok((self.cx.list(params), result?)));
        self.entries[id] = Entry::Routine(node.kind, signature);
        signature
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

    pub fn device(&mut self, name: Name) -> Checked<&'a [Register]> {
        let (id, node) = match self.entry(name) {
            Some((id, Entry::Written(from::Decl::Mmio(node)))) => (id, node),
            Some((_, Entry::Device(registers))) => return registers,
            _ => return self.missing(name, "a device"),
        };
        let registers = self.number(node.address).and_then(|base| {
            let registers: Vec<_> =
                node.registers.iter().map(|register| self.register(base, register)).collect();
            Ok(self.cx.list(registers.into_iter().collect::<Checked<Vec<_>>>()?))
        });
        self.entries[id] = Entry::Device(registers);
        registers
    }

    fn register(&mut self, base: i128, node: &from::Register<'a>) -> Checked<Register> {
        let (written, offset, target) = (self.ty(node.ty)?, self.number(node.offset)?, self.layouts.target);
        let Some(ty) = written.scalar().filter(|ty| ty.is_word()) else {
            return self.fail(
                Code::Type,
                node.span,
                format!("a register's type is a word, and `{written}` is not one"),
            );
        };
        let (address, size) = (base.saturating_add(offset), ty.bits() / 8);
        let problem = if base < 0 || offset < 0 || address >> (8 * target.register_bytes()) != 0 {
            format!("this register is outside the address space of {target}")
        } else if address % i128::from(size) != 0 {
            format!("this register's address, {address:#x}, is not a multiple of its size, {size}")
        } else if size > target.register_bytes() {
            format!("{target} cannot reach a `{ty}` register in one access")
        } else {
            return Ok(Register { name: node.name, ty, address: address as u64 });
        };
        self.fail(Code::Type, node.span, problem)
    }
}
