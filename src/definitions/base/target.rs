//! The machine and the platform that code is compiled for.

use super::keyword::keywords;

keywords! {
    #[derive(Default)]
    pub enum Target {
        #[default]
        Rv64 = "rv64im",
        Rv32 = "rv32im",
    }
}

impl Target {
    /// The greatest length of a buffer that can exist. On RV32 a longer one is never allocated.
    pub fn max_length(self) -> i64 {
        match self {
            Target::Rv64 => super::types::MAX_LEN,
            Target::Rv32 => i32::MAX.into(),
        }
    }

    /// The size in bytes of a register, and of an address.
    pub fn register_bytes(self) -> u32 {
        match self {
            Target::Rv64 => 8,
            Target::Rv32 => 4,
        }
    }
}

keywords! {
    #[derive(Default)]
    pub enum Platform {
        /// A static executable that needs only system calls.
        #[default]
        Linux = "linux",
        /// Bare metal, laid out as QEMU's `virt` board.
        Virt = "virt",
    }
}

keywords! {
    /// The mode that a function runs in.
    pub enum Privilege {
        Kernel = "kernel",
        User = "user",
    }
}
