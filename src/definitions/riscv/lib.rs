//! The RISC-V instruction set: one table, and the encoder, decoder, printer and expander that read it.
//!
//! Claim: `decode` gives the instruction that the processor runs for those bits, and its row says what that
//! does. This is the manual written out, and is tested against the GNU assembler and QEMU.

#![deny(clippy::wildcard_enum_match_arm)]

mod alu;
mod compressed;
pub mod csr;
mod encoding;
mod expand;
mod fpu;
mod inst;
mod reg;
mod roles;
mod routines;
mod row;
mod table;
mod text;

pub use alu::{Alu, Condition, sign_extend};
pub use compressed::{compress, decode_compressed};
pub use encoding::{FULL_SIZE, decode, decode_first, length_of};
pub use expand::{NeedsScratch, SKIP_ONE, Sequence, load_immediate, split_offset};
pub use fpu::{DYNAMIC, Fpu, Sign, boxed, parse_rounding, rounding_name};
pub use inst::Inst;
pub use reg::{Class, Reg, RegSet};
pub use roles::{Linkage, Roles};
pub use routines::Routine;
pub use row::{Action, Amo, Field, Flow, Form, Imm, Row, Source};
pub use table::Op;
