//! The RISC-V instruction set: one table, and the encoder, decoder, printer and expander that read it.

mod alu;
mod compressed;
pub mod csr;
mod encoding;
mod expand;
mod inst;
mod reg;
mod row;
mod table;
mod text;

pub use alu::{Alu, Condition, sign_extend};
pub use compressed::decode_compressed;
pub use encoding::decode;
pub use expand::{NeedsScratch, Sequence, load_immediate, split_offset};
pub use inst::Inst;
pub use reg::{Reg, RegSet};
pub use row::{Action, Amo, Field, Flow, Form, Imm, Row, Source};
pub use table::Op;

#[allow(unused_imports)]
use {crate as riscv, sysi_base as ir};
