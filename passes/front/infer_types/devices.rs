//! Where a device's registers and their bit fields lie. Each register is a word that one aligned access
//! reaches, and each field lies within its register.
//!
//! Claim: that holds of every device that is laid out, since each address and each field is checked as it is added.

use sysi_ir::form::Build;
use sysi_ir::syntax::resolved as from;
use sysi_ir::{Code, Name, Span, Type};

use super::tables::Tables;
use super::{Checked, Failed};

#[derive(Clone, Copy)]
pub struct Device<'a> {
    pub registers: &'a [Register<'a>],
    pub size: u64,
    pub align: u64,
}

#[derive(Clone, Copy)]
pub struct Register<'a> {
    pub name: Name,
    /// A word, a device, or an array of either.
    pub ty: Type,
    /// For an `mmio` that lists its own registers, the address.
    pub offset: u64,
    pub read_only: bool,
    pub write_only: bool,
    pub bits: &'a [BitField],
}

#[derive(Clone, Copy)]
pub struct BitField {
    pub name: Name,
    pub lowest: u32,
    pub width: u32,
}

impl BitField {
    pub fn greatest(self) -> i128 {
        (1 << self.width) - 1
    }
}

/// What an array holds in the end, or else the type itself.
pub fn innermost(ty: Type) -> Type {
    if let Type::Array(&element, _) = ty { innermost(element) } else { ty }
}

impl<'a> Tables<'_, 'a> {
    pub fn lay_out_device(&mut self, base: i128, written: &[from::Register<'a>]) -> Checked<Device<'a>> {
        let placed: Vec<_> = written.iter().map(|register| self.register(base, register)).collect();
        let placed = placed.into_iter().collect::<Checked<Vec<_>>>()?;
        let align = placed.iter().map(|&(_, (_, align))| align).max().unwrap_or(1);
        let end = placed
            .iter()
            .map(|&(register, (size, _))| register.offset.saturating_add(size))
            .max()
            .unwrap_or(1);
        let registers = self.cx.list(placed.into_iter().map(|(register, _)| register));
        Ok(Device { registers, size: end.checked_next_multiple_of(align).unwrap_or(u64::MAX), align })
    }

    /// The size and the alignment of a register.
    pub fn extent(&mut self, span: Span, ty: Type) -> Checked<(u64, u64)> {
        let target = self.layouts.target;
        if let Type::Array(&element, length) = ty {
            return self
                .extent(span, element)
                .map(|(size, align)| (size.saturating_mul(length.into()), align));
        } else if let Type::Device(name) = ty {
            return self.device(name, span).map(|device| (device.size, device.align));
        }
        match ty.scalar().filter(|ty| ty.is_word()).map(|ty| ty.bits() / 8) {
            Some(size) if size <= target.register_bytes() => Ok((size.into(), size.into())),
            Some(_) => {
                self.fail(Code::Type, span, format!("{target} cannot reach a `{ty}` register in one access"))
            }
            None => {
                self.fail(Code::Type, span, format!("a register's type is a word, and `{ty}` is not one"))
            }
        }
    }

    /// Requires that something of this size and alignment can be at an address.
    pub fn check_address(
        &self,
        span: Span,
        what: &str,
        address: i128,
        (size, align): (u64, u64),
    ) -> Checked<u64> {
        let target = self.layouts.target;
        if address < 0 || address.saturating_add(size.into()) > 1 << (8 * target.register_bytes()) {
            self.fail(Code::Type, span, format!("this {what} is outside the address space of {target}"))
        } else if address % i128::from(align) != 0 {
            let rule = if size == align { "size" } else { "alignment" };
            self.fail(
                Code::Type,
                span,
                format!("this {what}'s address, {address:#x}, is not a multiple of its {rule}, {align}"),
            )
        } else {
            Ok(address as u64)
        }
    }

    fn register(&mut self, base: i128, node: &from::Register<'a>) -> Checked<(Register<'a>, (u64, u64))> {
        let from::Register { span, name, read_only, write_only, .. } = *node;
        let (ty, offset) = (self.ty(node.ty)?, self.number(node.offset)?);
        let extent = self.extent(span, ty)?;
        let address = if base < 0 || offset < 0 { -1 } else { base.saturating_add(offset) };
        let offset = self.check_address(span, "register", address, extent)?;
        let bits: Vec<_> = match innermost(ty).scalar() {
            Some(word) => node.bits.iter().map(|field| self.bit_field(word.bits(), field)).collect(),
            None if read_only || write_only || !node.bits.is_empty() => {
                return self.fail(
                    Code::Type,
                    span,
                    "a nested device has no access or bits of its own; give them to its registers",
                );
            }
            None => Vec::new(),
        };
        let bits = self.cx.list(bits.into_iter().collect::<Checked<Vec<_>>>()?);
        Ok((Register { name, ty, offset, read_only, write_only, bits }, extent))
    }

    fn bit_field(&mut self, bits: u32, node: &from::BitField<'a>) -> Checked<BitField> {
        let (lowest, width) = (self.number(node.lowest)?, self.number(node.width)?);
        if lowest < 0 || width < 1 || lowest.saturating_add(width) > bits.into() {
            let message = format!(
                "a field of {width} bits from bit {lowest} does not lie within the register's {bits}"
            );
            self.cx.error(Code::Type, node.span, message);
            return Err(Failed);
        }
        Ok(BitField { name: node.name, lowest: lowest as u32, width: width as u32 })
    }
}
