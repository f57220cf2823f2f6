//! From sections and symbols to an ELF file: the assembler, the static linker and the run-time.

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
