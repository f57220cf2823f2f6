//! The one table of instructions and pseudo-instructions, by the extension that has them.
//! Everything that knows about an instruction reads its row here.
//!
//! Claim: each row has the manual's bits and meaning. The bits are tested against the GNU assembler, and the meanings
//! against QEMU.

use super::Action::*;
use super::Amo::{Combine, Swap};
use super::Form::{Alias, Encoded, Encoded64, EncodedEach, Sequence};
use super::Source::{self, Rd, Rs1, Rs2};
use super::{Action, Alu, Condition, Field, Fpu, Imm, Reg, Row, Sign};
use sysi_base::Extension::{A, D, F, M, Zba, Zbb, Zbs, Zicond, Zmmul};
use sysi_base::Float::{F32, F64};
use sysi_base::float::{Operation, Whole};

const X0: Source = Source::Fixed(Reg::ZERO);
const RA: Source = Source::Fixed(Reg::RA);
const FAR: Field = Field::Label(Imm::J);
const ANY: Field = Field::Imm(Imm::Any);

const RR: &[Field] = &[Field::Rd, Field::Rs1];
const RRR: &[Field] = &[Field::Rd, Field::Rs1, Field::Rs2];
const RRI: &[Field] = &[Field::Rd, Field::Rs1, Field::Imm(Imm::I)];
const RR_ANY: &[Field] = &[Field::Rd, Field::Rs1, ANY];
const SHIFT: &[Field] = &[Field::Rd, Field::Rs1, Field::Imm(Imm::Shift)];
const WORD_SHIFT: &[Field] = &[Field::Rd, Field::Rs1, Field::Imm(Imm::WordShift)];
const UPPER: &[Field] = &[Field::Rd, Field::Imm(Imm::U)];
const LOAD: &[Field] = &[Field::Rd, Field::Memory(Imm::I)];
const STORE: &[Field] = &[Field::Rs2, Field::Memory(Imm::S)];
const BRANCH: &[Field] = &[Field::Rs1, Field::Rs2, Field::Label(Imm::B)];
const BRANCH_ZERO: &[Field] = &[Field::Rs1, Field::Label(Imm::B)];
const RESERVE: &[Field] = &[Field::Rd, Field::AtomicMemory];
const ATOMIC: &[Field] = &[Field::Rd, Field::Rs2, Field::AtomicMemory];
const CSR: &[Field] = &[Field::Rd, Field::Csr, Field::Rs1];
const CSR_BITS: &[Field] = &[Field::Rd, Field::Csr, Field::CsrBits];
const SET_CSR: &[Field] = &[Field::Csr, Field::Rs1];
const SET_CSR_BITS: &[Field] = &[Field::Csr, Field::CsrBits];

const ROUNDING: Field = Field::Imm(Imm::Rounding);
const FF: &[Field] = &[Field::Fd, Field::Fs1];
const FFF: &[Field] = &[Field::Fd, Field::Fs1, Field::Fs2];
const RF: &[Field] = &[Field::Rd, Field::Fs1];
const FR: &[Field] = &[Field::Fd, Field::Rs1];
const RFF: &[Field] = &[Field::Rd, Field::Fs1, Field::Fs2];
const FF_ROUND: &[Field] = &[Field::Fd, Field::Fs1, ROUNDING];
const FFF_ROUND: &[Field] = &[Field::Fd, Field::Fs1, Field::Fs2, ROUNDING];
const FUSED: &[Field] = &[Field::Fd, Field::Fs1, Field::Fs2, Field::Fs3, ROUNDING];
const RF_ROUND: &[Field] = &[Field::Rd, Field::Fs1, ROUNDING];
const FR_ROUND: &[Field] = &[Field::Fd, Field::Rs1, ROUNDING];
const FLOAT_LOAD: &[Field] = &[Field::Fd, Field::Memory(Imm::I)];
const FLOAT_STORE: &[Field] = &[Field::Fs2, Field::Memory(Imm::S)];

const fn single(operation: Operation) -> Action {
    Float(Fpu::Compute(operation.on(F32)))
}

const fn double(operation: Operation) -> Action {
    Float(Fpu::Compute(operation.on(F64)))
}

/// Declares [`Op`] and its rows together, so that no instruction can lack one.
macro_rules! table {
    ($([$extension:expr] $($op:ident $mnemonic:literal $fields:expr, $form:expr;)*)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Op { $($($op,)*)* }

        impl Op {
            pub const ALL: &'static [Op] = &[$($(Op::$op,)*)*];

            pub const fn row(self) -> &'static Row {
                const ROWS: &[Row] =
                    &[$($(Row { mnemonic: $mnemonic, fields: $fields, form: $form, extension: $extension },)*)*];
                &ROWS[self as usize]
            }
        }
    };
}

table! {
    [None]
    // Arithmetic on registers.
    Add        "add"        RRR,         Encoded(0x0000_0033, Compute(Alu::Add));
    Sub        "sub"        RRR,         Encoded(0x4000_0033, Compute(Alu::Sub));
    Sll        "sll"        RRR,         Encoded(0x0000_1033, Compute(Alu::Sll));
    Slt        "slt"        RRR,         Encoded(0x0000_2033, Compute(Alu::Slt));
    Sltu       "sltu"       RRR,         Encoded(0x0000_3033, Compute(Alu::Sltu));
    Xor        "xor"        RRR,         Encoded(0x0000_4033, Compute(Alu::Xor));
    Srl        "srl"        RRR,         Encoded(0x0000_5033, Compute(Alu::Srl));
    Sra        "sra"        RRR,         Encoded(0x4000_5033, Compute(Alu::Sra));
    Or         "or"         RRR,         Encoded(0x0000_6033, Compute(Alu::Or));
    And        "and"        RRR,         Encoded(0x0000_7033, Compute(Alu::And));
    Addw       "addw"       RRR,         Encoded64(0x0000_003B, ComputeWord(Alu::Add));
    Subw       "subw"       RRR,         Encoded64(0x4000_003B, ComputeWord(Alu::Sub));
    Sllw       "sllw"       RRR,         Encoded64(0x0000_103B, ComputeWord(Alu::Sll));
    Srlw       "srlw"       RRR,         Encoded64(0x0000_503B, ComputeWord(Alu::Srl));
    Sraw       "sraw"       RRR,         Encoded64(0x4000_503B, ComputeWord(Alu::Sra));

    // Arithmetic with an immediate.
    Addi       "addi"       RRI,         Encoded(0x0000_0013, Compute(Alu::Add));
    Slti       "slti"       RRI,         Encoded(0x0000_2013, Compute(Alu::Slt));
    Sltiu      "sltiu"      RRI,         Encoded(0x0000_3013, Compute(Alu::Sltu));
    Xori       "xori"       RRI,         Encoded(0x0000_4013, Compute(Alu::Xor));
    Ori        "ori"        RRI,         Encoded(0x0000_6013, Compute(Alu::Or));
    Andi       "andi"       RRI,         Encoded(0x0000_7013, Compute(Alu::And));
    Slli       "slli"       SHIFT,       Encoded(0x0000_1013, Compute(Alu::Sll));
    Srli       "srli"       SHIFT,       Encoded(0x0000_5013, Compute(Alu::Srl));
    Srai       "srai"       SHIFT,       Encoded(0x4000_5013, Compute(Alu::Sra));
    Addiw      "addiw"      RRI,         Encoded64(0x0000_001B, ComputeWord(Alu::Add));
    Slliw      "slliw"      WORD_SHIFT,  Encoded64(0x0000_101B, ComputeWord(Alu::Sll));
    Srliw      "srliw"      WORD_SHIFT,  Encoded64(0x0000_501B, ComputeWord(Alu::Srl));
    Sraiw      "sraiw"      WORD_SHIFT,  Encoded64(0x4000_501B, ComputeWord(Alu::Sra));
    Lui        "lui"        UPPER,       Encoded(0x0000_0037, Upper);
    Auipc      "auipc"      UPPER,       Encoded(0x0000_0017, UpperPc);

    // Memory.
    Lb         "lb"         LOAD,        Encoded(0x0000_0003, Load(1));
    Lh         "lh"         LOAD,        Encoded(0x0000_1003, Load(2));
    Lw         "lw"         LOAD,        Encoded(0x0000_2003, Load(4));
    Ld         "ld"         LOAD,        Encoded64(0x0000_3003, Load(8));
    Lbu        "lbu"        LOAD,        Encoded(0x0000_4003, LoadUnsigned(1));
    Lhu        "lhu"        LOAD,        Encoded(0x0000_5003, LoadUnsigned(2));
    Lwu        "lwu"        LOAD,        Encoded64(0x0000_6003, LoadUnsigned(4));
    Sb         "sb"         STORE,       Encoded(0x0000_0023, Store(1));
    Sh         "sh"         STORE,       Encoded(0x0000_1023, Store(2));
    Sw         "sw"         STORE,       Encoded(0x0000_2023, Store(4));
    Sd         "sd"         STORE,       Encoded64(0x0000_3023, Store(8));

    // Control.
    Beq        "beq"        BRANCH,      Encoded(0x0000_0063, Branch(Condition::Eq));
    Bne        "bne"        BRANCH,      Encoded(0x0000_1063, Branch(Condition::Ne));
    Blt        "blt"        BRANCH,      Encoded(0x0000_4063, Branch(Condition::Lt));
    Bge        "bge"        BRANCH,      Encoded(0x0000_5063, Branch(Condition::Ge));
    Bltu       "bltu"       BRANCH,      Encoded(0x0000_6063, Branch(Condition::Ltu));
    Bgeu       "bgeu"       BRANCH,      Encoded(0x0000_7063, Branch(Condition::Geu));
    Jal        "jal"        &[Field::Rd, FAR], Encoded(0x0000_006F, JumpAndLink);
    Jalr       "jalr"       LOAD,        Encoded(0x0000_0067, JumpAndLinkRegister);

    // Control registers, fences and privileged instructions.
    Csrrw      "csrrw"      CSR,         Encoded(0x0000_1073, CsrWrite);
    Csrrs      "csrrs"      CSR,         Encoded(0x0000_2073, CsrSet);
    Csrrc      "csrrc"      CSR,         Encoded(0x0000_3073, CsrClear);
    Csrrwi     "csrrwi"     CSR_BITS,    Encoded(0x0000_5073, CsrWrite);
    Csrrsi     "csrrsi"     CSR_BITS,    Encoded(0x0000_6073, CsrSet);
    Csrrci     "csrrci"     CSR_BITS,    Encoded(0x0000_7073, CsrClear);
    Fence      "fence"      &[Field::FenceSets], Encoded(0x0000_000F, System);
    FenceI     "fence.i"    &[],         Encoded(0x0000_100F, System);
    Ecall      "ecall"      &[],         Encoded(0x0000_0073, System);
    Ebreak     "ebreak"     &[],         Encoded(0x0010_0073, System);
    Mret       "mret"       &[],         Encoded(0x3020_0073, System);
    Sret       "sret"       &[],         Encoded(0x1020_0073, System);
    Wfi        "wfi"        &[],         Encoded(0x1050_0073, System);
    SfenceVma  "sfence.vma" &[Field::Rs1, Field::Rs2], Encoded(0x1200_0073, System);

    // Pseudo-instructions that stand for one instruction.
    Nop        "nop"        &[],         Alias(Op::Addi, [X0, X0, X0], Some(0));
    Mv         "mv"         RR,          Alias(Op::Addi, [Rd, Rs1, X0], Some(0));
    Not        "not"        RR,          Alias(Op::Xori, [Rd, Rs1, X0], Some(-1));
    Neg        "neg"        RR,          Alias(Op::Sub, [Rd, X0, Rs1], None);
    Negw       "negw"       RR,          Alias(Op::Subw, [Rd, X0, Rs1], None);
    SextW      "sext.w"     RR,          Alias(Op::Addiw, [Rd, Rs1, X0], Some(0));
    ZextB      "zext.b"     RR,          Alias(Op::Andi, [Rd, Rs1, X0], Some(255));
    Seqz       "seqz"       RR,          Alias(Op::Sltiu, [Rd, Rs1, X0], Some(1));
    Snez       "snez"       RR,          Alias(Op::Sltu, [Rd, X0, Rs1], None);
    Sltz       "sltz"       RR,          Alias(Op::Slt, [Rd, Rs1, X0], None);
    Sgtz       "sgtz"       RR,          Alias(Op::Slt, [Rd, X0, Rs1], None);
    Sgt        "sgt"        RRR,         Alias(Op::Slt, [Rd, Rs2, Rs1], None);
    Sgtu       "sgtu"       RRR,         Alias(Op::Sltu, [Rd, Rs2, Rs1], None);
    Beqz       "beqz"       BRANCH_ZERO, Alias(Op::Beq, [X0, Rs1, X0], None);
    Bnez       "bnez"       BRANCH_ZERO, Alias(Op::Bne, [X0, Rs1, X0], None);
    Bltz       "bltz"       BRANCH_ZERO, Alias(Op::Blt, [X0, Rs1, X0], None);
    Bgez       "bgez"       BRANCH_ZERO, Alias(Op::Bge, [X0, Rs1, X0], None);
    Bgtz       "bgtz"       BRANCH_ZERO, Alias(Op::Blt, [X0, X0, Rs1], None);
    Blez       "blez"       BRANCH_ZERO, Alias(Op::Bge, [X0, X0, Rs1], None);
    Bgt        "bgt"        BRANCH,      Alias(Op::Blt, [X0, Rs2, Rs1], None);
    Ble        "ble"        BRANCH,      Alias(Op::Bge, [X0, Rs2, Rs1], None);
    Bgtu       "bgtu"       BRANCH,      Alias(Op::Bltu, [X0, Rs2, Rs1], None);
    Bleu       "bleu"       BRANCH,      Alias(Op::Bgeu, [X0, Rs2, Rs1], None);
    J          "j"          &[FAR],      Alias(Op::Jal, [X0, X0, X0], None);
    JalRa      "jal"        &[FAR],      Alias(Op::Jal, [RA, X0, X0], None);
    Jr         "jr"         &[Field::Rs1], Alias(Op::Jalr, [X0, Rs1, X0], Some(0));
    JrOffset   "jr"         &[Field::Memory(Imm::I)], Alias(Op::Jalr, [X0, Rs1, X0], None);
    JalrRa     "jalr"       &[Field::Rs1], Alias(Op::Jalr, [RA, Rs1, X0], Some(0));
    JalrOffset "jalr"       &[Field::Memory(Imm::I)], Alias(Op::Jalr, [RA, Rs1, X0], None);
    JalrPair   "jalr"       RR,          Alias(Op::Jalr, [Rd, Rs1, X0], Some(0));
    JalrTriple "jalr"       RRI,         Alias(Op::Jalr, [Rd, Rs1, X0], None);
    Ret        "ret"        &[],         Alias(Op::Jalr, [X0, RA, X0], Some(0));
    Csrr       "csrr"       &[Field::Rd, Field::Csr], Alias(Op::Csrrs, [Rd, X0, X0], None);
    Csrw       "csrw"       SET_CSR,     Alias(Op::Csrrw, [X0, Rs1, X0], None);
    Csrs       "csrs"       SET_CSR,     Alias(Op::Csrrs, [X0, Rs1, X0], None);
    Csrc       "csrc"       SET_CSR,     Alias(Op::Csrrc, [X0, Rs1, X0], None);
    Csrwi      "csrwi"      SET_CSR_BITS, Alias(Op::Csrrwi, [X0, Rs1, X0], None);
    Csrsi      "csrsi"      SET_CSR_BITS, Alias(Op::Csrrsi, [X0, Rs1, X0], None);
    Csrci      "csrci"      SET_CSR_BITS, Alias(Op::Csrrci, [X0, Rs1, X0], None);
    Rdcycle    "rdcycle"    &[Field::Rd], Alias(Op::Csrrs, [Rd, X0, X0], Some(0xC00));
    Rdtime     "rdtime"     &[Field::Rd], Alias(Op::Csrrs, [Rd, X0, X0], Some(0xC01));
    Rdinstret  "rdinstret"  &[Field::Rd], Alias(Op::Csrrs, [Rd, X0, X0], Some(0xC02));
    FenceAll   "fence"      &[],         Alias(Op::Fence, [X0, X0, X0], Some(0xFF));
    FenceTso   "fence.tso"  &[],         Alias(Op::Fence, [X0, X0, X0], Some(0x833));
    SfenceAll  "sfence.vma" &[],         Alias(Op::SfenceVma, [X0, X0, X0], None);
    SfencePage "sfence.vma" &[Field::Rs1], Alias(Op::SfenceVma, [X0, Rs1, X0], None);
    Unimp      "unimp"      &[],         Alias(Op::Csrrw, [X0, X0, X0], Some(0xC00));

    // Pseudo-instructions that stand for several.
    Li         "li"         &[Field::Rd, ANY], Sequence(Constant);
    La         "la"         &[Field::Rd, Field::Symbol], Sequence(Address);
    Lla        "lla"        &[Field::Rd, Field::Symbol], Sequence(Address);
    Call       "call"       &[Field::Symbol], Sequence(Call);
    Tail       "tail"       &[Field::Symbol], Sequence(TailCall);
    SextB      "sext.b"     RR,          Sequence(Extend(1));
    SextH      "sext.h"     RR,          Sequence(Extend(2));
    ZextH      "zext.h"     RR,          Sequence(ExtendUnsigned(2));
    ZextW      "zext.w"     RR,          Sequence(ExtendUnsigned(4));
    Min        "min"        RRR,         Sequence(Compute(Alu::Min));
    Max        "max"        RRR,         Sequence(Compute(Alu::Max));
    Minu       "minu"       RRR,         Sequence(Compute(Alu::Minu));
    Maxu       "maxu"       RRR,         Sequence(Compute(Alu::Maxu));
    MinImm     "min"        RR_ANY,      Sequence(Compute(Alu::Min));
    MaxImm     "max"        RR_ANY,      Sequence(Compute(Alu::Max));
    MinuImm    "minu"       RR_ANY,      Sequence(Compute(Alu::Minu));
    MaxuImm    "maxu"       RR_ANY,      Sequence(Compute(Alu::Maxu));

    [Some(Zmmul)]
    Mul        "mul"        RRR,         Encoded(0x0200_0033, Compute(Alu::Mul));
    Mulh       "mulh"       RRR,         Encoded(0x0200_1033, Compute(Alu::Mulh));
    Mulhsu     "mulhsu"     RRR,         Encoded(0x0200_2033, Compute(Alu::Mulhsu));
    Mulhu      "mulhu"      RRR,         Encoded(0x0200_3033, Compute(Alu::Mulhu));
    Mulw       "mulw"       RRR,         Encoded64(0x0200_003B, ComputeWord(Alu::Mul));

    [Some(M)]
    Div        "div"        RRR,         Encoded(0x0200_4033, Compute(Alu::Div));
    Divu       "divu"       RRR,         Encoded(0x0200_5033, Compute(Alu::Divu));
    Rem        "rem"        RRR,         Encoded(0x0200_6033, Compute(Alu::Rem));
    Remu       "remu"       RRR,         Encoded(0x0200_7033, Compute(Alu::Remu));
    Divw       "divw"       RRR,         Encoded64(0x0200_403B, ComputeWord(Alu::Div));
    Divuw      "divuw"      RRR,         Encoded64(0x0200_503B, ComputeWord(Alu::Divu));
    Remw       "remw"       RRR,         Encoded64(0x0200_603B, ComputeWord(Alu::Rem));
    Remuw      "remuw"      RRR,         Encoded64(0x0200_703B, ComputeWord(Alu::Remu));

    [Some(A)]
    LrW        "lr.w"       RESERVE,     Encoded(0x1000_202F, LoadReserved(4));
    ScW        "sc.w"       ATOMIC,      Encoded(0x1800_202F, StoreConditional(4));
    AmoswapW   "amoswap.w"  ATOMIC,      Encoded(0x0800_202F, Atomic(Swap, 4));
    AmoaddW    "amoadd.w"   ATOMIC,      Encoded(0x0000_202F, Atomic(Combine(Alu::Add), 4));
    AmoxorW    "amoxor.w"   ATOMIC,      Encoded(0x2000_202F, Atomic(Combine(Alu::Xor), 4));
    AmoandW    "amoand.w"   ATOMIC,      Encoded(0x6000_202F, Atomic(Combine(Alu::And), 4));
    AmoorW     "amoor.w"    ATOMIC,      Encoded(0x4000_202F, Atomic(Combine(Alu::Or), 4));
    AmominW    "amomin.w"   ATOMIC,      Encoded(0x8000_202F, Atomic(Combine(Alu::Min), 4));
    AmomaxW    "amomax.w"   ATOMIC,      Encoded(0xA000_202F, Atomic(Combine(Alu::Max), 4));
    AmominuW   "amominu.w"  ATOMIC,      Encoded(0xC000_202F, Atomic(Combine(Alu::Minu), 4));
    AmomaxuW   "amomaxu.w"  ATOMIC,      Encoded(0xE000_202F, Atomic(Combine(Alu::Maxu), 4));
    LrD        "lr.d"       RESERVE,     Encoded64(0x1000_302F, LoadReserved(8));
    ScD        "sc.d"       ATOMIC,      Encoded64(0x1800_302F, StoreConditional(8));
    AmoswapD   "amoswap.d"  ATOMIC,      Encoded64(0x0800_302F, Atomic(Swap, 8));
    AmoaddD    "amoadd.d"   ATOMIC,      Encoded64(0x0000_302F, Atomic(Combine(Alu::Add), 8));
    AmoxorD    "amoxor.d"   ATOMIC,      Encoded64(0x2000_302F, Atomic(Combine(Alu::Xor), 8));
    AmoandD    "amoand.d"   ATOMIC,      Encoded64(0x6000_302F, Atomic(Combine(Alu::And), 8));
    AmoorD     "amoor.d"    ATOMIC,      Encoded64(0x4000_302F, Atomic(Combine(Alu::Or), 8));
    AmominD    "amomin.d"   ATOMIC,      Encoded64(0x8000_302F, Atomic(Combine(Alu::Min), 8));
    AmomaxD    "amomax.d"   ATOMIC,      Encoded64(0xA000_302F, Atomic(Combine(Alu::Max), 8));
    AmominuD   "amominu.d"  ATOMIC,      Encoded64(0xC000_302F, Atomic(Combine(Alu::Minu), 8));
    AmomaxuD   "amomaxu.d"  ATOMIC,      Encoded64(0xE000_302F, Atomic(Combine(Alu::Maxu), 8));

    [Some(F)]
    Flw "flw" FLOAT_LOAD, Encoded(0x0000_2007, Load(4));
    Fsw "fsw" FLOAT_STORE, Encoded(0x0000_2027, Store(4));
    FaddS "fadd.s" FFF_ROUND, Encoded(0x0000_0053, single(Operation::Add));
    FsubS "fsub.s" FFF_ROUND, Encoded(0x0800_0053, single(Operation::Sub));
    FmulS "fmul.s" FFF_ROUND, Encoded(0x1000_0053, single(Operation::Mul));
    FdivS "fdiv.s" FFF_ROUND, Encoded(0x1800_0053, single(Operation::Div));
    FsqrtS "fsqrt.s" FF_ROUND, Encoded(0x5800_0053, single(Operation::Sqrt));
    FmaddS "fmadd.s" FUSED, Encoded(0x0000_0043, single(Operation::Fma));
    FmsubS "fmsub.s" FUSED, Encoded(0x0000_0047, Float(Fpu::Fused(F32, false, true)));
    FnmsubS "fnmsub.s" FUSED, Encoded(0x0000_004B, Float(Fpu::Fused(F32, true, false)));
    FnmaddS "fnmadd.s" FUSED, Encoded(0x0000_004F, Float(Fpu::Fused(F32, true, true)));
    FsgnjS "fsgnj.s" FFF, Encoded(0x2000_0053, Float(Fpu::Inject(F32, Sign::Same)));
    FsgnjnS "fsgnjn.s" FFF, Encoded(0x2000_1053, Float(Fpu::Inject(F32, Sign::Opposite)));
    FsgnjxS "fsgnjx.s" FFF, Encoded(0x2000_2053, Float(Fpu::Inject(F32, Sign::Product)));
    FminS "fmin.s" FFF, Encoded(0x2800_0053, single(Operation::Min));
    FmaxS "fmax.s" FFF, Encoded(0x2800_1053, single(Operation::Max));
    FleS "fle.s" RFF, Encoded(0xA000_0053, single(Operation::Le));
    FltS "flt.s" RFF, Encoded(0xA000_1053, single(Operation::Lt));
    FeqS "feq.s" RFF, Encoded(0xA000_2053, single(Operation::Eq));
    FclassS "fclass.s" RF, Encoded(0xE000_1053, Float(Fpu::Classify(F32)));
    FcvtWS "fcvt.w.s" RF_ROUND, Encoded(0xC000_0053, single(Operation::ToInt(Whole::I32)));
    FcvtSW "fcvt.s.w" FR_ROUND, Encoded(0xD000_0053, single(Operation::FromInt(Whole::I32)));
    FcvtWuS "fcvt.wu.s" RF_ROUND, Encoded(0xC010_0053, single(Operation::ToInt(Whole::U32)));
    FcvtSWu "fcvt.s.wu" FR_ROUND, Encoded(0xD010_0053, single(Operation::FromInt(Whole::U32)));
    FcvtLS "fcvt.l.s" RF_ROUND, Encoded64(0xC020_0053, single(Operation::ToInt(Whole::I64)));
    FcvtSL "fcvt.s.l" FR_ROUND, Encoded64(0xD020_0053, single(Operation::FromInt(Whole::I64)));
    FcvtLuS "fcvt.lu.s" RF_ROUND, Encoded64(0xC030_0053, single(Operation::ToInt(Whole::U64)));
    FcvtSLu "fcvt.s.lu" FR_ROUND, Encoded64(0xD030_0053, single(Operation::FromInt(Whole::U64)));
    FmvXW "fmv.x.w" RF, Encoded(0xE000_0053, single(Operation::ToBits));
    FmvWX "fmv.w.x" FR, Encoded(0xF000_0053, single(Operation::FromBits));
    FmvS "fmv.s" FF, Alias(Op::FsgnjS, [Rd, Rs1, Rs1], None);
    FnegS "fneg.s" FF, Alias(Op::FsgnjnS, [Rd, Rs1, Rs1], None);
    FabsS "fabs.s" FF, Alias(Op::FsgnjxS, [Rd, Rs1, Rs1], None);
    FgtS "fgt.s" RFF, Alias(Op::FltS, [Rd, Rs2, Rs1], None);
    FgeS "fge.s" RFF, Alias(Op::FleS, [Rd, Rs2, Rs1], None);
    LiS "li.s" &[Field::Fd, Field::Imm(Imm::Float(F32))], Sequence(Float(Fpu::Literal(F32)));
    FmvXS "fmv.x.s" RF, Alias(Op::FmvXW, [Rd, Rs1, X0], None);
    FmvSX "fmv.s.x" FR, Alias(Op::FmvWX, [Rd, Rs1, X0], None);
    Frflags "frflags" &[Field::Rd], Alias(Op::Csrrs, [Rd, X0, X0], Some(1));
    Fsflags "fsflags" &[Field::Rs1], Alias(Op::Csrrw, [X0, Rs1, X0], Some(1));
    FsflagsSwap "fsflags" RR, Alias(Op::Csrrw, [Rd, Rs1, X0], Some(1));
    Fsflagsi "fsflagsi" &[Field::CsrBits], Alias(Op::Csrrwi, [X0, Rs1, X0], Some(1));
    FsflagsiSwap "fsflagsi" &[Field::Rd, Field::CsrBits], Alias(Op::Csrrwi, [Rd, Rs1, X0], Some(1));
    Frrm "frrm" &[Field::Rd], Alias(Op::Csrrs, [Rd, X0, X0], Some(2));
    Fsrm "fsrm" &[Field::Rs1], Alias(Op::Csrrw, [X0, Rs1, X0], Some(2));
    FsrmSwap "fsrm" RR, Alias(Op::Csrrw, [Rd, Rs1, X0], Some(2));
    Fsrmi "fsrmi" &[Field::CsrBits], Alias(Op::Csrrwi, [X0, Rs1, X0], Some(2));
    FsrmiSwap "fsrmi" &[Field::Rd, Field::CsrBits], Alias(Op::Csrrwi, [Rd, Rs1, X0], Some(2));
    Frcsr "frcsr" &[Field::Rd], Alias(Op::Csrrs, [Rd, X0, X0], Some(3));
    Fscsr "fscsr" &[Field::Rs1], Alias(Op::Csrrw, [X0, Rs1, X0], Some(3));
    FscsrSwap "fscsr" RR, Alias(Op::Csrrw, [Rd, Rs1, X0], Some(3));

    [Some(D)]
    Fld "fld" FLOAT_LOAD, Encoded(0x0000_3007, Load(8));
    Fsd "fsd" FLOAT_STORE, Encoded(0x0000_3027, Store(8));
    FaddD "fadd.d" FFF_ROUND, Encoded(0x0200_0053, double(Operation::Add));
    FsubD "fsub.d" FFF_ROUND, Encoded(0x0A00_0053, double(Operation::Sub));
    FmulD "fmul.d" FFF_ROUND, Encoded(0x1200_0053, double(Operation::Mul));
    FdivD "fdiv.d" FFF_ROUND, Encoded(0x1A00_0053, double(Operation::Div));
    FsqrtD "fsqrt.d" FF_ROUND, Encoded(0x5A00_0053, double(Operation::Sqrt));
    FmaddD "fmadd.d" FUSED, Encoded(0x0200_0043, double(Operation::Fma));
    FmsubD "fmsub.d" FUSED, Encoded(0x0200_0047, Float(Fpu::Fused(F64, false, true)));
    FnmsubD "fnmsub.d" FUSED, Encoded(0x0200_004B, Float(Fpu::Fused(F64, true, false)));
    FnmaddD "fnmadd.d" FUSED, Encoded(0x0200_004F, Float(Fpu::Fused(F64, true, true)));
    FsgnjD "fsgnj.d" FFF, Encoded(0x2200_0053, Float(Fpu::Inject(F64, Sign::Same)));
    FsgnjnD "fsgnjn.d" FFF, Encoded(0x2200_1053, Float(Fpu::Inject(F64, Sign::Opposite)));
    FsgnjxD "fsgnjx.d" FFF, Encoded(0x2200_2053, Float(Fpu::Inject(F64, Sign::Product)));
    FminD "fmin.d" FFF, Encoded(0x2A00_0053, double(Operation::Min));
    FmaxD "fmax.d" FFF, Encoded(0x2A00_1053, double(Operation::Max));
    FleD "fle.d" RFF, Encoded(0xA200_0053, double(Operation::Le));
    FltD "flt.d" RFF, Encoded(0xA200_1053, double(Operation::Lt));
    FeqD "feq.d" RFF, Encoded(0xA200_2053, double(Operation::Eq));
    FclassD "fclass.d" RF, Encoded(0xE200_1053, Float(Fpu::Classify(F64)));
    FcvtWD "fcvt.w.d" RF_ROUND, Encoded(0xC200_0053, double(Operation::ToInt(Whole::I32)));
    FcvtDW "fcvt.d.w" FR_ROUND, Encoded(0xD200_0053, double(Operation::FromInt(Whole::I32)));
    FcvtWuD "fcvt.wu.d" RF_ROUND, Encoded(0xC210_0053, double(Operation::ToInt(Whole::U32)));
    FcvtDWu "fcvt.d.wu" FR_ROUND, Encoded(0xD210_0053, double(Operation::FromInt(Whole::U32)));
    FcvtLD "fcvt.l.d" RF_ROUND, Encoded64(0xC220_0053, double(Operation::ToInt(Whole::I64)));
    FcvtDL "fcvt.d.l" FR_ROUND, Encoded64(0xD220_0053, double(Operation::FromInt(Whole::I64)));
    FcvtLuD "fcvt.lu.d" RF_ROUND, Encoded64(0xC230_0053, double(Operation::ToInt(Whole::U64)));
    FcvtDLu "fcvt.d.lu" FR_ROUND, Encoded64(0xD230_0053, double(Operation::FromInt(Whole::U64)));
    FmvXD "fmv.x.d" RF, Encoded64(0xE200_0053, double(Operation::ToBits));
    FmvDX "fmv.d.x" FR, Encoded64(0xF200_0053, double(Operation::FromBits));
    FcvtSD "fcvt.s.d" FF_ROUND, Encoded(0x4010_0053, single(Operation::Resize));
    FcvtDS "fcvt.d.s" FF_ROUND, Encoded(0x4200_0053, double(Operation::Resize));
    FmvD "fmv.d" FF, Alias(Op::FsgnjD, [Rd, Rs1, Rs1], None);
    FnegD "fneg.d" FF, Alias(Op::FsgnjnD, [Rd, Rs1, Rs1], None);
    FabsD "fabs.d" FF, Alias(Op::FsgnjxD, [Rd, Rs1, Rs1], None);
    FgtD "fgt.d" RFF, Alias(Op::FltD, [Rd, Rs2, Rs1], None);
    FgeD "fge.d" RFF, Alias(Op::FleD, [Rd, Rs2, Rs1], None);
    LiD "li.d" &[Field::Fd, Field::Imm(Imm::Float(F64))], Sequence(Float(Fpu::Literal(F64)));

    [Some(Zba)]
    Sh1add     "sh1add"     RRR,         Encoded(0x2000_2033, Compute(Alu::ShiftAdd(1)));
    Sh2add     "sh2add"     RRR,         Encoded(0x2000_4033, Compute(Alu::ShiftAdd(2)));
    Sh3add     "sh3add"     RRR,         Encoded(0x2000_6033, Compute(Alu::ShiftAdd(3)));
    AddUw      "add.uw"     RRR,         Encoded64(0x0800_003B, ComputeUnsignedWord(Alu::Add));
    Sh1addUw   "sh1add.uw"  RRR,         Encoded64(0x2000_203B, ComputeUnsignedWord(Alu::ShiftAdd(1)));
    Sh2addUw   "sh2add.uw"  RRR,         Encoded64(0x2000_403B, ComputeUnsignedWord(Alu::ShiftAdd(2)));
    Sh3addUw   "sh3add.uw"  RRR,         Encoded64(0x2000_603B, ComputeUnsignedWord(Alu::ShiftAdd(3)));
    SlliUw     "slli.uw"    SHIFT,       Encoded64(0x0800_101B, ComputeUnsignedWord(Alu::Sll));

    [Some(Zbb)]
    Andn       "andn"       RRR,         Encoded(0x4000_7033, Compute(Alu::Andn));
    Orn        "orn"        RRR,         Encoded(0x4000_6033, Compute(Alu::Orn));
    Xnor       "xnor"       RRR,         Encoded(0x4000_4033, Compute(Alu::Xnor));
    Rol        "rol"        RRR,         Encoded(0x6000_1033, Compute(Alu::Rol));
    Ror        "ror"        RRR,         Encoded(0x6000_5033, Compute(Alu::Ror));
    Rori       "rori"       SHIFT,       Encoded(0x6000_5013, Compute(Alu::Ror));
    Rolw       "rolw"       RRR,         Encoded64(0x6000_103B, ComputeWord(Alu::Rol));
    Rorw       "rorw"       RRR,         Encoded64(0x6000_503B, ComputeWord(Alu::Ror));
    Roriw      "roriw"      WORD_SHIFT,  Encoded64(0x6000_501B, ComputeWord(Alu::Ror));
    Clz        "clz"        RR,          Encoded(0x6000_1013, Compute(Alu::Clz));
    Ctz        "ctz"        RR,          Encoded(0x6010_1013, Compute(Alu::Ctz));
    Cpop       "cpop"       RR,          Encoded(0x6020_1013, Compute(Alu::Cpop));
    Clzw       "clzw"       RR,          Encoded64(0x6000_101B, ComputeWord(Alu::Clz));
    Ctzw       "ctzw"       RR,          Encoded64(0x6010_101B, ComputeWord(Alu::Ctz));
    Cpopw      "cpopw"      RR,          Encoded64(0x6020_101B, ComputeWord(Alu::Cpop));
    OrcB       "orc.b"      RR,          Encoded(0x2870_5013, Compute(Alu::OrcB));
    Rev8       "rev8"       RR,          EncodedEach(0x6980_5013, 0x6B80_5013, Compute(Alu::Rev8));
    // The pseudo-instructions of these names become these where the target has them.
    RealMin    "min"        RRR,         Encoded(0x0A00_4033, Compute(Alu::Min));
    RealMinu   "minu"       RRR,         Encoded(0x0A00_5033, Compute(Alu::Minu));
    RealMax    "max"        RRR,         Encoded(0x0A00_6033, Compute(Alu::Max));
    RealMaxu   "maxu"       RRR,         Encoded(0x0A00_7033, Compute(Alu::Maxu));
    RealSextB  "sext.b"     RR,          Encoded(0x6040_1013, Extend(1));
    RealSextH  "sext.h"     RR,          Encoded(0x6050_1013, Extend(2));
    RealZextH  "zext.h"     RR,          EncodedEach(0x0800_4033, 0x0800_403B, ExtendUnsigned(2));

    [Some(Zbs)]
    Bclr       "bclr"       RRR,         Encoded(0x4800_1033, Compute(Alu::Bclr));
    Bext       "bext"       RRR,         Encoded(0x4800_5033, Compute(Alu::Bext));
    Binv       "binv"       RRR,         Encoded(0x6800_1033, Compute(Alu::Binv));
    Bset       "bset"       RRR,         Encoded(0x2800_1033, Compute(Alu::Bset));
    Bclri      "bclri"      SHIFT,       Encoded(0x4800_1013, Compute(Alu::Bclr));
    Bexti      "bexti"      SHIFT,       Encoded(0x4800_5013, Compute(Alu::Bext));
    Binvi      "binvi"      SHIFT,       Encoded(0x6800_1013, Compute(Alu::Binv));
    Bseti      "bseti"      SHIFT,       Encoded(0x2800_1013, Compute(Alu::Bset));

    [Some(Zicond)]
    CzeroEqz   "czero.eqz"  RRR,         Encoded(0x0E00_5033, Compute(Alu::CzeroEqz));
    CzeroNez   "czero.nez"  RRR,         Encoded(0x0E00_7033, Compute(Alu::CzeroNez));
}
