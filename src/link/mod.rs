//! ELF files, the assembler and the run-time.
