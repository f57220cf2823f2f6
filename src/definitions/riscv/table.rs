//! The one table of instructions and pseudo-instructions, by the extension that has them.
//! Everything that knows about an instruction reads its row here.

use super::Action::*;
use super::Amo::{Combine, Swap};
use super::Form::{Alias, Encoded, Encoded64, EncodedEach, Sequence};
use super::Source::{self, Rd, Rs1, Rs2};
use super::{Alu, Condition, Field, Imm, Reg, Row};
use sysi_base::Extension::{A, M, Zba, Zbb, Zbs, Zicond, Zmmul};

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
