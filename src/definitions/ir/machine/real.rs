//! An instruction that has an encoding. Nothing else can be made into one, so from `pseudo-expanded`
//! on no pseudo-instruction can stand in the code.

use super::{Code, Operand, Role, Var, allocated, any};
use crate::ir::form::{Foreign, Narrowed};
use crate::ir::{Span, Target};
use crate::riscv::{Inst, NeedsScratch, Op, Reg};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Real {
    pub span: Span,
    inst: Inst,
}

impl Real {
    /// The instructions that `inst` stands for. `scratch` may be overwritten.
    pub fn expand(
        span: Span,
        inst: Inst,
        target: Target,
        scratch: Option<Reg>,
    ) -> Result<impl Iterator<Item = Real>, NeedsScratch> {
        Ok(inst.expand(target, scratch)?.into_iter().map(move |inst| Real { span, inst }))
    }

    pub fn inst(&self) -> Inst {
        self.inst
    }

    pub(super) fn widen(&self) -> any::Basic {
        let Inst { op, rd, rs1, rs2, rs3, imm } = self.inst;
        any::Basic {
            span: self.span,
            op,
            rd: rd.into(),
            rs1: rs1.into(),
            rs2: rs2.into(),
            rs3: rs3.into(),
            imm,
        }
    }

    /// Text may have an alias, and a name such as `min` that a pseudo-instruction shares with a real one.
    pub(super) fn narrow(node: &any::Basic) -> Narrowed<Real> {
        let foreign = |keyword| Foreign::new(node.span, keyword, "pseudo-expanded");
        let Inst { op, rd, rs1, rs2, rs3, imm } = node.inst().unaliased();
        let is_real = |other: &Op| !other.is_pseudo() && other.row().fields == op.row().fields;
        let op = Op::named(op.mnemonic()).iter().copied().find(is_real).ok_or(foreign(op.mnemonic()))?;
        let [rd, rs1, rs2, rs3] =
            [rd, rs1, rs2, rs3].map(|register| register.var().fixed().ok_or(foreign("virtual")));
        Ok(Real { span: node.span, inst: Inst { op, rd: rd?, rs1: rs1?, rs2: rs2?, rs3: rs3?, imm } })
    }
}

impl Code for Real {
    fn registers(&self, visit: &mut impl FnMut(Var, Role)) {
        allocated::Basic::real(self.span, self.inst).registers(visit);
    }
}
