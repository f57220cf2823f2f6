//! Types the built-in forms whose words are not reserved. What only the processor can do becomes a call
//! of an extern, which the back end replaces by the instruction.
//!
//! Claim: `device-at`, `jump` and a write to a control register are each marked as an assumption, unless the register
//! is listed as one on which no proof rests.

use sysi_ir::abi::hardware::{CSRS, Instruction, MSTATUS_MIE};
use sysi_ir::form::Build;
use sysi_ir::syntax::{SpecialOp, resolved as from};
use sysi_ir::tree::typed::*;
use sysi_ir::tree::{Op, SpecOp};
use sysi_ir::{Code, Diagnostic, Mode, Span, Type};
use sysi_riscv::csr;

use super::code::{Body, Typed};
use super::floats::is_on_float;
use super::literals::Ty;
use super::specs::TypedSpec;
use super::{Checked, Failed};

/// Whether no proof rests on a register: it only counts, records, or chooses among the interrupts.
fn is_harmless(number: u16) -> bool {
    [csr::FFLAGS, csr::MIE, csr::MIP, csr::MSCRATCH, csr::MCAUSE, csr::MTVAL, csr::MCOUNTEREN]
        .contains(&number)
        || [csr::MCOUNTINHIBIT, csr::MCYCLE, csr::MCYCLEH]
            .iter()
            .any(|&first| (first..first + 32).contains(&number))
}

fn is_on_number(op: SpecialOp) -> bool {
    use SpecialOp::*;
    matches!(op, Abs | Rotl | Rotr | Clz | Ctz | Popcount | Bswap | MulHigh)
}

impl<'a> Body<'_, '_, 'a> {
    /// These are as code computes them, so that the same terms come out.
    pub fn spec_special(&mut self, node: &from::Special<'a>, needed: Option<Type>) -> TypedSpec<'a> {
        let span = node.span;
        match (node.op, node.ty.map(|ty| self.tables.ty(ty)).transpose()?, node.operands) {
            (SpecialOp::LoadLe | SpecialOp::LoadBe, Some(ty), &[row, at]) => {
                self.spec_load(node, ty, row, at)
            }
            (SpecialOp::BitField, _, &[word]) => {
                let (ty, field) = self.field_at(span, node.path)?;
                let word = self.spec_of_type(word, ty.into())?;
                let low = self.pair(span, Op::Shr, word, self.spec_int(field.lowest));
                Ok((
                    self.pair(
                        span,
                        Op::And,
                        low,
                        self.cx.node(SpecWord { span, ty, value: field.greatest() }),
                    ),
                    ty.into(),
                ))
            }
            (SpecialOp::Is, _, &[subject]) => {
                let (value, ty) = self.spec(subject, None)?;
                let owner = self.enum_of(subject.span(), ty)?;
                let variant = self.variant(span, owner, *node.path.first().ok_or(Failed)?)?;
                Ok((
                    self.cx.node(SpecIs { span, owner: owner.name, variant: variant.name, base: value }),
                    Type::Bool,
                ))
            }
            (SpecialOp::Saturate, Some(ty), &[operand]) => self.spec_saturate(span, ty, operand),
            (op, ..) if let Some(op) = SpecOp::parse(op.as_str()) => self.spec_built(op, node),
            (SpecialOp::Declassify, _, &[operand]) => self.spec(operand, needed),
            (SpecialOp::Select, _, operands) => self.spec(
                self.cx.node(from::Operation { span, op: sysi_ir::syntax::Builtin::If, operands }),
                needed,
            ),
            (SpecialOp::SameBits, _, operands) => self.same_bits(span, operands),
            (op, ty, _) if is_on_float(op) => self.spec_on_float(node, ty, needed),
            (op, ..) if is_on_number(op) => self.spec_on_number(node, needed),
            _ => Err(self.error(span, "this is not allowed in a specification")),
        }
    }

    pub fn special(&mut self, node: &'a from::Special<'a>) -> Checked<Typed<'a>> {
        if SpecOp::parse(node.op.as_str()).is_some() {
            return Err(self.error(node.span, format!("`{}` is allowed only in a specification", node.op)));
        }
        let (span, word) = (node.span, Ty::Known(self.wsize().into()));
        let ty = node.ty.map(|ty| self.tables.value_type(ty)).transpose()?;
        let unit = |expr| (expr, Ty::UNIT);
        Ok(match (node.op, ty, node.operands) {
            (SpecialOp::Mmio, _, &[address]) => {
                self.placed_device(span, *node.path.first().ok_or(Failed)?, address)?
            }
            (SpecialOp::DeviceAt, Some(ty @ Type::Device(_)), &[address]) => {
                let address = self.check(address, word);
                (self.assumed(span, self.offset(span, ty, address, 0)), Ty::Known(ty))
            }
            (SpecialOp::DeviceAt, Some(ty), _) => {
                return Err(self.error(span, format!("`{ty}` is not a device")));
            }
            (SpecialOp::BitField, _, &[value]) => self.bit_field(span, node.path, value)?,
            (SpecialOp::AddressOf, _, &[place]) => (self.address_of(span, place)?, word),
            (SpecialOp::CsrRead, _, &[register]) => {
                let number = self.csr(register)?;
                self.instruction(span, Instruction::CsrRead(number), None)
            }
            (SpecialOp::CsrWrite, _, &[register, value]) => {
                unit(self.change_csr(span, Instruction::CsrWrite, register, value)?)
            }
            (SpecialOp::CsrSet, _, &[register, value]) => {
                unit(self.change_csr(span, Instruction::CsrSet, register, value)?)
            }
            (SpecialOp::CsrClear, _, &[register, value]) => {
                unit(self.change_csr(span, Instruction::CsrClear, register, value)?)
            }
            (SpecialOp::EnableInterrupts, _, []) => {
                self.instruction(span, Instruction::EnableInterrupts, None)
            }
            (SpecialOp::DisableInterrupts, _, []) => self.instruction(
                span,
                Instruction::CsrClear(csr::MSTATUS),
                Some(self.int(self.wsize(), MSTATUS_MIE)),
            ),
            (SpecialOp::Wait, _, []) => self.instruction(span, Instruction::Wait, None),
            (SpecialOp::Fence, _, []) => self.instruction(span, Instruction::Fence, None),
            (SpecialOp::FenceInstructions, _, []) => {
                self.instruction(span, Instruction::FenceInstructions, None)
            }
            (SpecialOp::Jump, _, &[address]) => {
                let address = self.check(address, word);
                let (jump, never) = self.instruction(span, Instruction::Jump, Some(address));
                (self.assumed(span, jump), never)
            }
            (SpecialOp::Is, _, &[subject]) => self.is(span, subject, *node.path.first().ok_or(Failed)?)?,
            (SpecialOp::Expect, _, &[test]) => unit(self.expectation(span, test)?),
            (SpecialOp::Select, _, &[test, yes, no]) => self.select(span, [test, yes, no])?,
            (SpecialOp::Declassify, _, &[operand]) => self.declassify(span, operand)?,
            (SpecialOp::Wipe, _, &[place]) => unit(self.wipe(span, place)?),
            (SpecialOp::Try, _, &[operand]) => self.try_form(span, operand)?,
            (SpecialOp::Saturate, Some(ty), &[operand]) => self.saturate(span, ty, operand)?,
            (SpecialOp::SameBits, ..) => {
                return Err(self.error(span, "`same-bits` is for specifications; in code, compare `to-bits`"));
            }
            (op, ..) if is_on_float(op) => self.on_float(node, ty)?,
            (op, ..) if is_on_number(op) => self.on_number(node)?,
            (SpecialOp::Copy, _, &[to, from]) => unit(self.copy(span, to, from)?),
            (SpecialOp::Fill, _, &[to, value]) => unit(self.fill(span, to, value)?),
            (SpecialOp::LoadLe | SpecialOp::LoadBe, Some(ty), &[row, at]) => {
                (self.load(node, ty, row, at)?, Ty::Known(ty))
            }
            (SpecialOp::StoreLe | SpecialOp::StoreBe, _, &[row, at, value]) => {
                unit(self.store(node, row, at, value)?)
            }
            (SpecialOp::DmaGet, Some(ty), &[first, index]) => {
                (self.dma_get(span, ty, first, index), Ty::Known(ty))
            }
            (SpecialOp::DmaPut, Some(ty), &[first, index, value]) => {
                unit(self.dma_put(span, ty, first, index, value))
            }
            (op, ..) => return Err(self.error(span, format!("expected `{}`", op.shape().0))),
        })
    }

    /// Marks a form that the proof takes on trust, for `sysi report` and `--deny-assume`.
    fn assumed(&self, span: Span, form: Expr<'a>) -> Expr<'a> {
        let proof = self.cx.node(ProofAssume { span, claim: self.cx.node(SpecBool { span, value: true }) });
        self.block(span, vec![self.cx.node(Prove { span, proof })], form)
    }

    fn csr(&mut self, written: from::Expr<'a>) -> Checked<u16> {
        let number = self.tables.number(written)?;
        let valid = u16::try_from(number).ok().filter(|&number| number < CSRS);
        valid.ok_or_else(|| {
            self.error(
                written.span(),
                format!("a control register's number is below {CSRS}, and {number} is not"),
            )
        })
    }

    fn change_csr(
        &mut self,
        span: Span,
        how: fn(u16) -> Instruction,
        register: from::Expr<'a>,
        value: from::Expr<'a>,
    ) -> Checked<Expr<'a>> {
        let (number, value) = (self.csr(register)?, self.check(value, Ty::Known(self.wsize().into())));
        if number >= csr::CYCLE {
            let message = format!("the control register `{}` is read-only", csr::name(number));
            return Err(self.report(Diagnostic::error(Code::ReadOnly, span, message)));
        }
        let (change, _) = self.instruction(span, how(number), Some(value));
        Ok(if is_harmless(number) { change } else { self.assumed(span, change) })
    }

    fn instruction(&mut self, span: Span, instruction: Instruction, operand: Option<Expr<'a>>) -> Typed<'a> {
        let (cx, name, (param, result)) =
            (self.cx, instruction.symbol(), instruction.signature(self.tables.layouts.target));
        self.tables.added.entry(name).or_insert_with(|| {
            let params = cx.list(param.map(|ty| Param {
                span: Span::NONE,
                mode: Mode::Value,
                name: "value".into(),
                ty,
            }));
            cx.node(Extern { span: Span::NONE, name, library: true, params, result, clauses: &[] })
        });
        let args = cx.list(operand.map(|value| cx.node(ArgValue { span: value.span(), value })));
        (cx.node(Call { span, callee: name, args }), Ty::Known(result))
    }
}
