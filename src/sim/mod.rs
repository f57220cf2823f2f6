//! The RISC-V simulator.
