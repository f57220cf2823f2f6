//! Types constants, and the first values of globals.
//!
//! Claim: each value is a plain expression of its declared type, which `constant` evaluates. What is not plain has
//! first been computed.

use sysi_ir::abi::Layouts;
use sysi_ir::form::Build;
use sysi_ir::syntax::{Builtin, SpecialOp, TypeOp, resolved as from};
use sysi_ir::tree::evaluated::Datum;
use sysi_ir::tree::typed::rewrite::{self, Rewrite};
use sysi_ir::tree::typed::*;
use sysi_ir::{Code, Diagnostic, Name, Storage, Type};

use super::attributes::Bearer;
use super::code;
use super::pieces::is_plain;
use super::tables::{Entry, Tables};
use super::{Checked, Failed};
use crate::constant;
use crate::resolve_names::is_parameter;

/// Makes a constant plain where it can: a variant with no fields is its tag, and a guard proves what its type says.
struct Bare<'t, 'a> {
    arena: &'a bumpalo::Bump,
    layouts: &'t Layouts,
    is_guarded: bool,
}

impl<'a> Rewrite<'a> for Bare<'_, 'a> {
    fn arena(&self) -> &'a bumpalo::Bump {
        self.arena
    }

    fn replace_expr(&mut self, expr: Expr<'a>) -> Option<Expr<'a>> {
        if let Expr::SuchThat(&SuchThat { value, .. }) | Expr::Narrow(&Narrow { value, .. }) = expr {
            return self.is_guarded.then(|| rewrite::expr(self, value));
        }
        let Expr::Make(&Make { span, owner, variant, .. }) = expr else { return None };
        let (owner, variant) =
            self.layouts.variant(owner, variant).filter(|(owner, _)| !owner.has_fields())?;
        let parts =
            self.arena.list([self.arena.node(Int { span, ty: owner.tag, value: variant.code.into() })]);
        Some(self.arena.node(New { span, ty: owner.ty(), parts }))
    }
}

pub struct Value<'a> {
    pub expr: Expr<'a>,
    pub ty: Type,
    pub datum: Datum<'a>,
    pub computed: bool,
}

impl<'a> Tables<'_, 'a> {
    /// The value of a constant expression that is an integer or word.
    pub fn number(&mut self, written: from::Expr<'a>) -> Checked<i128> {
        if let from::Expr::Int(literal) = written {
            return Ok(literal.value);
        } else if let from::Expr::Constant(&from::Constant { span, name }) = written
            && is_parameter(name)
        {
            return self.number_parameter(span, name);
        }
        match self.evaluate(written, None)? {
            Value { ty: Type::Scalar(_), datum: Datum::Number(number), .. } => Ok(number.value),
            Value { ty, .. } => {
                self.fail(Code::Type, written.span(), format!("expected a number, found `{ty}`"))
            }
        }
    }

    pub fn constant(&mut self, name: Name) -> Checked<&'a Const<'a>> {
        let found = match (self.entry(name), self.written(name)) {
            (Some(Entry::Constant(found)), _) => found,
            (_, Some(from::Decl::Const(node))) => {
                self.defining(name, node.span, "is defined in terms of itself", |it| {
                    it.define_constant(node)
                })?
            }
            _ => return self.missing(name, "a constant"),
        };
        self.record(name, Entry::Constant(found));
        found.map(|(typed, _)| typed)
    }

    fn define_constant(&mut self, node: &'a from::Const<'a>) -> Checked<(&'a Const<'a>, Datum<'a>)> {
        let (span, name, ty) = (node.span, node.name, self.value_type(node.ty)?);
        let is_string = ty == Type::TEXT
            && matches!(node.value, from::Expr::Text(_) | from::Expr::Constant(_) | from::Expr::Mistake(_));
        let Value { expr: value, ty, datum, computed } = if let Type::Array(&Type::TEXT, count) = ty {
            self.strings(node, count)?
        } else if self.layouts.is_owning(ty) && !is_string {
            return self.fail(Code::Type, span, "a constant's type is copyable, or is `(buf u8)` with a string as its value, or an array of those");
        } else {
            self.evaluate(node.value, Some(ty))?
        };
        Ok((self.cx.arena.alloc(Const { span, name, ty, value, computed }), datum))
    }

    pub fn global(&mut self, node: &from::Global<'a>) -> Checked<Decl<'a>> {
        let from::Global { span, name, storage, .. } = *node;
        let bearer =
            if matches!(storage, Storage::Dma | Storage::Region) { Bearer::Placed } else { Bearer::Variable };
        let ((ty, _), mut attributes) = (self.global_type(name)?, self.attributes(bearer, node.attributes)?);
        attributes.local |= storage != Storage::Shared;
        attributes.noinit |= storage == Storage::Region;
        match storage {
            Storage::Dma if self.holds_float(ty) => {
                return self.fail(
                    Code::Type,
                    span,
                    "`dma` memory holds integers and words; read a word, and use `from-bits`",
                );
            }
            Storage::Dma | Storage::Region if self.layouts.holds_secrets(ty) => {
                let message =
                    "`dma` memory and regions are public; read a key from one into a secret variable";
                return self.fail(sysi_ir::Code::Secret, span, message);
            }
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
        let Value { expr: value, computed, .. } = self.evaluate(node.value, Some(ty))?;
        Ok(self.cx.node(Global { span, name, storage, attributes, ty, value, computed }))
    }

    pub fn global_type(&mut self, name: Name) -> Checked<(Type, Storage)> {
        let node = match (self.entry(name), self.written(name)) {
            (Some(Entry::Global(found)), _) => return found,
            (_, Some(from::Decl::Global(node))) => node,
            _ => return self.missing(name, "a global"),
        };
        let found = self.within(name, |it| it.value_type(node.ty)).and_then(|ty| match node.storage {
            Storage::Static if self.layouts.is_owning(ty) => {
                self.fail(Code::Type, node.span, format!("a static is copyable, and `{ty}` is owning"))
            }
            Storage::Shared => self.shareable(ty, node.span).map(|ty| (ty, node.storage)),
            Storage::Static | Storage::Dma | Storage::Region => Ok((ty, node.storage)),
        });
        self.record(name, Entry::Global(found));
        found
    }

    pub fn datum(&self, typed: Expr<'a>) -> Checked<Datum<'a>> {
        let known =
            |name| if let Entry::Constant(Ok((_, datum))) = self.entry(name)? { Some(datum) } else { None };
        constant::evaluate(self.cx.arena, widen_expr(self.cx.arena, &typed), &known).map_err(|error| {
            self.cx.report(error);
            Failed
        })
    }

    pub fn evaluate(&mut self, written: from::Expr<'a>, ty: Option<Type>) -> Checked<Value<'a>> {
        self.check_constant(written, false)?;
        let (typed, ty) = code::constant(self, written, ty)?;
        self.check_leaks(typed, ty)?;
        let is_guarded = self.predicates.constrain(ty) || self.holds_ghosts(ty);
        let bare =
            rewrite::expr(&mut Bare { arena: self.cx.arena, layouts: &self.layouts, is_guarded }, typed);
        let computed = !is_plain(bare);
        let expr = if computed { self.computed(typed, ty)? } else { bare };
        Ok(Value { expr, ty, datum: self.datum(expr)?, computed })
    }

    /// The arguments of a call may also take a part of a constant.
    #[expect(clippy::wildcard_enum_match_arm, reason = "any other is refused")]
    fn check_constant(&mut self, written: from::Expr<'a>, is_argument: bool) -> Checked<()> {
        use SpecialOp::*;
        let is_operator = |op: Builtin| {
            op.operator().is_some()
                || op.connective().is_some()
                || matches!(op, Builtin::Not | Builtin::Complement)
        };
        let operands = match written {
            from::Expr::Int(_)
            | from::Expr::Decimal(_)
            | from::Expr::Bool(_)
            | from::Expr::Text(_)
            | from::Expr::Constant(_)
            | from::Expr::Mistake(_) => &[],
            from::Expr::Special(node)
                if matches!(
                    node.op,
                    Mmio | Sqrt
                        | Fma
                        | IsNan
                        | ToBits
                        | FromBits
                        | Abs
                        | Saturate
                        | Rotl
                        | Rotr
                        | Clz
                        | Ctz
                        | Popcount
                        | Bswap
                        | MulHigh
                        | LoadLe
                        | LoadBe
                ) =>
            {
                node.operands
            }
            from::Expr::Operation(node) if is_operator(node.op) => node.operands,
            from::Expr::Operation(node)
                if is_argument && matches!(node.op, Builtin::Get | Builtin::Len | Builtin::Slice) =>
            {
                node.operands
            }
            from::Expr::Field(node) if is_argument => std::slice::from_ref(&node.base),
            from::Expr::AtType(node) if node.op == TypeOp::New => self.without_first_ghosts(node)?,
            from::Expr::AtType(node) if !matches!(node.op, TypeOp::BufNew | TypeOp::CellsNew) => {
                node.operands
            }
            from::Expr::Make(node) => node.args,
            from::Expr::Call(node) => {
                return node.args.iter().try_for_each(|&arg| self.check_constant(arg, true));
            }
            _ => {
                let error =
                    Diagnostic::error(Code::Type, written.span(), "this is not allowed in a constant");
                self.cx.report(error.note("a constant is made of literals, constants, operators, variants, `as`, `wrap`, `new`, `zero` and calls"));
                return Err(Failed);
            }
        };
        operands.iter().try_for_each(|&operand| self.check_constant(operand, is_argument))
    }
}
