//! The machine family: RISC-V instructions in basic blocks, from `selected` to `relaxed`.

pub mod hints;
