//! How a module asks for what only the processor can do. Each such instruction is a call of an extern
//! with a reserved symbol, so every check keeps it in order like any other event. The back end then puts
//! the instruction in the call's place.
//!
//! Claim: a symbol stands for at most one instruction, since `of_symbol` gives only one whose own symbol it is.

use sysi_base::{Name, Scalar, Target, Type};
use sysi_riscv::{Inst, Op};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Instruction {
    CsrRead(u16),
    CsrWrite(u16),
    CsrSet(u16),
    CsrClear(u16),
    /// Sets `mstatus.MIE`. Unlike a write of that register, the front end checks where it is used.
    EnableInterrupts,
    /// Orders all memory and device accesses.
    Fence,
    FenceInstructions,
    Wait,
    /// Completes earlier stores, and goes to an address for good.
    Jump,
    /// Gives its operand, of this type.
    Mark(Mark, Type),
    /// No instruction. It is lent a place, of the type of this number, and so what was stored there is kept.
    Keep(u32),
}

/// A move that tells the check of constant time what its result is. The compiler makes no other instruction like it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Mark {
    Secret,
    Public,
}

impl Mark {
    /// With the immediate 0.
    pub fn op(self) -> Op {
        if self == Mark::Secret { Op::Ori } else { Op::Xori }
    }

    pub fn with(op: Op, imm: i64) -> Option<Mark> {
        [Mark::Secret, Mark::Public].into_iter().find(|mark| imm == 0 && mark.op() == op)
    }

    pub fn of(inst: Inst) -> Option<Mark> {
        Mark::with(inst.op, inst.imm)
    }
}

/// How many control registers there can be.
pub const CSRS: u16 = 1 << 12;
/// The bit of `mstatus` that lets interrupts in.
pub const MSTATUS_MIE: i64 = 8;

const HANDLER: &str = "sysi_interrupt_";

impl Instruction {
    pub fn symbol(self) -> Name {
        Name::new(&match self {
            Instruction::CsrRead(csr) => format!("sysi_op_csrr_{csr}"),
            Instruction::CsrWrite(csr) => format!("sysi_op_csrw_{csr}"),
            Instruction::CsrSet(csr) => format!("sysi_op_csrs_{csr}"),
            Instruction::CsrClear(csr) => format!("sysi_op_csrc_{csr}"),
            Instruction::EnableInterrupts => "sysi_op_enable".into(),
            Instruction::Fence => "sysi_op_fence".into(),
            Instruction::FenceInstructions => "sysi_op_fence_i".into(),
            Instruction::Wait => "sysi_op_wfi".into(),
            Instruction::Jump => "sysi_op_jump".into(),
            Instruction::Mark(Mark::Secret, ty) => format!("sysi_op_secret_{ty}"),
            Instruction::Mark(Mark::Public, ty) => format!("sysi_op_public_{ty}"),
            Instruction::Keep(number) => format!("sysi_op_keep_{number}"),
        })
    }

    pub fn of_symbol(symbol: Name) -> Option<Instruction> {
        use Instruction::*;
        let (_, last) = symbol.as_str().strip_prefix("sysi_op").and_then(|rest| rest.rsplit_once('_'))?;
        let ty = Scalar::parse(last).map_or(Type::Bool, Type::from);
        let csr = last.parse::<u16>().unwrap_or(0) % CSRS;
        [
            CsrRead(csr),
            CsrWrite(csr),
            CsrSet(csr),
            CsrClear(csr),
            EnableInterrupts,
            Fence,
            FenceInstructions,
            Wait,
            Jump,
            Mark(self::Mark::Secret, ty),
            Mark(self::Mark::Public, ty),
            Keep(last.parse().unwrap_or(0)),
        ]
        .into_iter()
        .find(|instruction| instruction.symbol() == symbol)
    }

    /// Whether it is there for the sake of secrets, and does nothing to the processor.
    pub fn is_inert(self) -> bool {
        matches!(self, Instruction::Mark(..) | Instruction::Keep(_))
    }

    /// The type of its one operand, if it has one, and of its result.
    pub fn signature(self, target: Target) -> (Option<Type>, Type) {
        let word = Scalar::wsize(target).into();
        match self {
            Instruction::CsrRead(_) => (None, word),
            Instruction::CsrWrite(_) | Instruction::CsrSet(_) | Instruction::CsrClear(_) => {
                (Some(word), Type::Unit)
            }
            Instruction::EnableInterrupts
            | Instruction::Fence
            | Instruction::FenceInstructions
            | Instruction::Wait => (None, Type::Unit),
            Instruction::Jump => (Some(word), Type::Never),
            Instruction::Mark(_, ty) => (Some(ty), ty),
            Instruction::Keep(_) => (Some(word), Type::Unit),
        }
    }
}

/// The name, and the symbol, of the function that handles an interrupt. No `fn` may have it.
pub fn handler_symbol(cause: u32) -> Name {
    Name::new(&format!("{HANDLER}{cause}"))
}

pub fn handler_cause(symbol: Name) -> Option<u32> {
    symbol.as_str().strip_prefix(HANDLER)?.parse().ok().filter(|&cause| handler_symbol(cause) == symbol)
}
