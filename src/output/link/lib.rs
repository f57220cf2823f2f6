//! From sections and symbols to an ELF file: the assembler, the static linker and the run-time.
//!
//! Claim: the file holds the run-time and the user's assembly as their text says, with each symbol resolved to its
//! definition. That is tested against the GNU tools. The module's own code and data need no such trust, since `validate`
//! reads them back from the file with a reader of its own.

mod assembler;
pub mod attributes;
mod elf;
mod layout;
mod merge;
mod object;
mod relocation;
pub mod runtime;

pub use assembler::{assemble, assemble_among};
pub use elf::write_relocatable;
pub use layout::{Executable, Layout, Placed, link};
pub use merge::merge;
pub use object::{Binding, Definition, Object, Section, SectionKind, Symbol, SymbolKind};
pub use relocation::{Relocation, RelocationKind};
