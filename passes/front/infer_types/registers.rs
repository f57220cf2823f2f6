//! Types what is reached by its address alone: registers, their bit fields, and `dma` memory.
//!
//!     (mmio-read (get p.priority i))
//!  => (let #at1 i) (assert bounds (<= 0 #at1 52)) (mmio-read w32 (displace p #at1 4))
//!
//! Claim: such a thing is never a place, so no proof can remember its contents. Each index is proved to be in range,
//! and each value to fit its bit field.

use sysi_ir::form::Build;
use sysi_ir::syntax::resolved as from;
use sysi_ir::tree::Op;
use sysi_ir::tree::typed::*;
use sysi_ir::{Code, Diagnostic, Name, Scalar, Span, Type};

use super::code::{Body, Typed};
use super::devices::{BitField, Register, innermost};
use super::literals::Ty;
use super::places::Found;
use super::{Checked, Failed};

#[derive(Clone, Copy)]
pub struct Reach<'a> {
    pub address: Expr<'a>,
    pub ty: Type,
    pub kind: Kind<'a>,
}

#[derive(Clone, Copy)]
pub enum Kind<'a> {
    /// A register, or an element of one.
    Register(Register<'a>),
    Bits(Register<'a>, BitField),
    Dma,
    /// Only under `address-of`. Elsewhere a region is a place.
    Region,
}

impl<'a> Body<'_, '_, 'a> {
    pub fn wsize(&self) -> Scalar {
        Scalar::wsize(self.tables.layouts.target)
    }

    pub fn displace(&self, span: Span, ty: Type, base: Expr<'a>, index: Expr<'a>, stride: u32) -> Expr<'a> {
        self.cx.node(Displace { span, ty, base, index, stride })
    }

    pub fn offset(&self, span: Span, ty: Type, base: Expr<'a>, bytes: u64) -> Expr<'a> {
        self.displace(span, ty, base, self.int(Scalar::U64, bytes), 1)
    }

    fn named<T: Copy>(
        &mut self,
        span: Span,
        among: &[T],
        name_of: fn(&T) -> Name,
        wanted: Name,
        whose: String,
    ) -> Checked<T> {
        among.iter().copied().find(|it| name_of(it) == wanted).ok_or_else(|| {
            let error = Diagnostic::error(Code::Name, span, format!("{whose} `{wanted}`"));
            self.report(error.suggest(wanted.as_str(), among.iter().map(|it| name_of(it).as_str())))
        })
    }

    fn register_of(&mut self, span: Span, device: Name, name: Name) -> Checked<Register<'a>> {
        let registers = self.tables.device(device, span)?.registers;
        self.named(span, registers, |it| it.name, name, format!("`{device}` has no register"))
    }

    fn bits_of(&mut self, span: Span, register: Register, name: Name) -> Checked<BitField> {
        self.named(span, register.bits, |it| it.name, name, format!("`{}` has no bit field", register.name))
    }

    /// `base` is `None` for an `mmio` that lists its own registers.
    pub fn register(
        &mut self,
        span: Span,
        device: Name,
        base: Option<Expr<'a>>,
        name: Name,
    ) -> Checked<Reach<'a>> {
        let register = self.register_of(span, device, name)?;
        let address = match base {
            Some(base) => self.offset(span, Type::Address, base, register.offset),
            None => self.int(self.wsize(), register.offset),
        };
        Ok(Reach { address, ty: register.ty, kind: Kind::Register(register) })
    }

    pub fn reach_field(&mut self, span: Span, whole: Reach<'a>, name: Name) -> Checked<Reach<'a>> {
        match (whole.kind, whole.ty) {
            (Kind::Register(_), Type::Device(device)) => {
                self.register(span, device, Some(whole.address), name)
            }
            (Kind::Register(register), Type::Scalar(_)) => {
                Ok(Reach { kind: Kind::Bits(register, self.bits_of(span, register, name)?), ..whole })
            }
            (_, ty) => {
                let (owner, ty) = self.field(span, ty, name)?;
                let offset = self.tables.layouts.field(owner, name).ok_or(Failed)?.offset;
                Ok(Reach {
                    address: self.offset(span, Type::Address, whole.address, offset.into()),
                    ty,
                    ..whole
                })
            }
        }
    }

    pub fn reach_element(
        &mut self,
        span: Span,
        whole: Reach<'a>,
        index: from::Expr<'a>,
    ) -> Checked<Reach<'a>> {
        let ((index, index_type), mut steps) = (self.typed_integer(index), Vec::new());
        let Type::Array(&ty, length) = whole.ty else {
            return Err(self.error(span, format!("expected an array, found `{}`", whole.ty)));
        };
        let stride = match whole.kind {
            Kind::Register(_) | Kind::Bits(..) => self.tables.extent(span, ty)?.0,
            Kind::Dma | Kind::Region => self.tables.layouts.size(ty).into(),
        };
        let stride = u32::try_from(stride)
            .map_err(|_| self.error(span, "an element of this array takes 4 GiB or more"))?;
        let index = self.bind(&mut steps, index, index_type);
        steps.push(self.ordered(
            span,
            Code::Bounds,
            &[self.spec_int(0), index.number, self.spec_int(length - 1)],
        ));
        let address =
            self.displace(span, Type::Address, whole.address, self.block(span, steps, index.value), stride);
        Ok(Reach { address, ty, ..whole })
    }

    /// A nested device is a value. Nothing else that is reached is.
    pub fn reached_value(&mut self, span: Span, reach: Reach<'a>) -> Checked<Expr<'a>> {
        match (reach.kind, reach.ty) {
            (Kind::Register(_), Type::Device(_)) => Ok(self.offset(span, reach.ty, reach.address, 0)),
            (Kind::Register(_) | Kind::Bits(..), _) => {
                Err(self.error(span, "a device's registers are reached by `mmio-read` and `mmio-write`"))
            }
            (Kind::Dma | Kind::Region, _) => Err(self.misused_dma(span)),
        }
    }

    pub fn misused_dma(&mut self, span: Span) -> Failed {
        let error = Diagnostic::error(
            Code::Shared,
            span,
            "a device may change `dma` memory at any time, so it is no place",
        );
        self.report(error.note("reach its scalars by `mmio-read` and `mmio-write`, and its arrays by `copy`"))
    }

    /// One scalar, and its type.
    fn accessed(&mut self, expr: from::Expr<'a>) -> Checked<(Reach<'a>, Scalar)> {
        let (span, target) = (expr.span(), self.tables.layouts.target);
        let Found::Reached(reach) = self.locate(expr, false)? else {
            return Err(self.error(
                span,
                "expected a device's register, as `device.register`, or a part of `dma` memory",
            ));
        };
        match reach.ty.scalar() {
            Some(ty) if ty.bits() <= 8 * target.register_bytes() => Ok((reach, ty)),
            Some(ty) => Err(self.error(span, format!("{target} cannot reach a `{ty}` in one access"))),
            None => {
                Err(self.error(span, format!("one access reaches a scalar, and this is a `{}`", reach.ty)))
            }
        }
    }

    fn forbid(&mut self, span: Span, is_forbidden: bool, register: Register, why: &str) -> Checked<()> {
        let error =
            || Diagnostic::error(Code::ReadOnly, span, format!("the register `{}` is {why}", register.name));
        if is_forbidden { Err(self.report(error())) } else { Ok(()) }
    }

    fn extract(&self, span: Span, ty: Scalar, word: Expr<'a>, field: BitField) -> Expr<'a> {
        let low = self.shifted(span, Op::Shr, ty, word, field.lowest);
        self.binary(span, Op::And, ty, low, self.int(ty, field.greatest()))
    }

    pub fn mmio_read(&mut self, span: Span, from: from::Expr<'a>) -> Checked<Typed<'a>> {
        let (Reach { address, kind, .. }, ty) = self.accessed(from)?;
        if let Kind::Register(register) | Kind::Bits(register, _) = kind {
            self.forbid(span, register.write_only, register, "write-only")?;
        }
        let word = self.cx.node(MmioRead { span, ty, address });
        Ok((
            if let Kind::Bits(_, field) = kind { self.extract(span, ty, word, field) } else { word },
            Ty::Known(ty.into()),
        ))
    }

    pub fn mmio_write(&mut self, span: Span, to: from::Expr<'a>, value: from::Expr<'a>) -> Checked<Expr<'a>> {
        let (cx, (Reach { address, kind, .. }, ty)) = (self.cx, self.accessed(to)?);
        let value = self.check(value, Ty::Known(ty.into()));
        if let Kind::Register(register) | Kind::Bits(register, _) = kind {
            self.forbid(span, register.read_only, register, "read-only")?;
        }
        let Kind::Bits(register, field) = kind else {
            return Ok(cx.node(MmioWrite { span, ty, address, value }));
        };
        self.forbid(
            span,
            register.write_only,
            register,
            "write-only, and writing one field reads the others",
        )?;
        let mut steps = Vec::new();
        let address =
            self.bind(&mut steps, self.offset(span, Type::Address, address, 0), Type::Address).value;
        let value = self.bind(&mut steps, value, ty.into());
        steps.push(self.ordered(span, Code::Overflow, &[value.number, self.spec_int(field.greatest())]));
        let others = self.int(ty, ty.greatest() - (field.greatest() << field.lowest));
        let kept = self.binary(span, Op::And, ty, cx.node(MmioRead { span, ty, address }), others);
        let value =
            self.binary(span, Op::Or, ty, kept, self.shifted(span, Op::Shl, ty, value.value, field.lowest));
        Ok(self.block(span, steps, cx.node(MmioWrite { span, ty, address, value })))
    }

    /// The register's type and the field that `Device.register.field` names.
    pub fn field_at(&mut self, span: Span, path: &[Name]) -> Checked<(Scalar, BitField)> {
        let &[root, ref nested @ .., register, field] = path else {
            return Err(self.error(span, "expected `Device.register.field`"));
        };
        let mut device = self.tables.device_named_by(root, span)?;
        for &name in nested {
            let Type::Device(inner) = innermost(self.register_of(span, device, name)?.ty) else {
                return Err(
                    self.error(span, format!("`{name}` is a word, so only one bit field can follow it"))
                );
            };
            device = inner;
        }
        let register = self.register_of(span, device, register)?;
        let field = self.bits_of(span, register, field)?;
        Ok((innermost(register.ty).scalar().ok_or(Failed)?, field))
    }

    pub fn bit_field(&mut self, span: Span, path: &[Name], word: from::Expr<'a>) -> Checked<Typed<'a>> {
        let (ty, field) = self.field_at(span, path)?;
        let word = self.check(word, Ty::Known(ty.into()));
        Ok((self.extract(span, ty, word, field), Ty::Known(ty.into())))
    }

    pub fn address_of(&mut self, span: Span, place: from::Expr<'a>) -> Checked<Expr<'a>> {
        match self.locate(place, true)? {
            Found::Reached(Reach { address, kind: Kind::Dma | Kind::Region, .. }) => {
                Ok(self.offset(span, self.wsize().into(), address, 0))
            }
            Found::Reached(_) | Found::Place(..) => {
                let error =
                    Diagnostic::error(Code::Type, span, "only `dma` memory and a `region` have an address");
                Err(self.report(error.note("a device could change any other place behind the proof's back")))
            }
        }
    }

    pub fn placed_device(&mut self, span: Span, name: Name, address: from::Expr<'a>) -> Checked<Typed<'a>> {
        let (device, number) = (self.tables.device_type(name, span)?, self.tables.number(address)?);
        let address = self.tables.check_address(span, "device", number, (device.size, device.align))?;
        let ty = Type::Device(name);
        Ok((self.offset(span, ty, self.int(self.wsize(), address), 0), Ty::Known(ty)))
    }
}
