//! What each register is for, in the psABI's conventions.

use super::{Op, Reg, RegSet};
use sysi_base::keyword::keywords;
use sysi_base::{Calls, Target};

/// The registers that compiled code uses, by role. `zero`, `ra`, `sp`, `gp` and `tp` are in no set.
#[derive(Clone, Copy, Debug)]
pub struct Roles {
    pub arguments: RegSet,
    pub temporaries: RegSet,
    pub callee_saved: RegSet,
    /// Where Linux takes the number of a system call.
    pub system_call: Reg,
}

const STANDARD: Roles = Roles {
    arguments: RegSet::range(10, 17),
    temporaries: RegSet::range(5, 7).union(RegSet::range(28, 31)),
    callee_saved: RegSet::range(8, 9).union(RegSet::range(18, 27)),
    system_call: Reg::A7,
};

const EMBEDDED: Roles = Roles {
    arguments: RegSet::range(10, 15),
    temporaries: RegSet::range(5, 7),
    callee_saved: RegSet::range(8, 9),
    system_call: Reg::T0,
};

impl Roles {
    pub const fn of(target: Target) -> Roles {
        match target.calls {
            Calls::Standard => STANDARD,
            Calls::Embedded => EMBEDDED,
        }
    }

    pub const fn allocatable(self) -> RegSet {
        self.scratch().union(self.callee_saved)
    }

    /// Those that a function may overwrite without saving them.
    pub const fn scratch(self) -> RegSet {
        self.arguments.union(self.temporaries)
    }
}

impl RegSet {
    /// Those that hold what they should without an allocator's help, on every target.
    pub const RESERVED: RegSet = RegSet::range(0, 4);
    /// Those that a call may overwrite, on any target that uses them.
    pub const CALLER_SAVED: RegSet = STANDARD.scratch().with(Reg::RA);
}

keywords! {
    /// How a function is entered and left.
    #[derive(Default)]
    pub enum Linkage {
        /// By a call.
        #[default]
        Ordinary = "ordinary",
        /// By a trap, between any two instructions of other code.
        Handler = "handler",
    }
}

impl Linkage {
    /// The registers, beside `sp`, that hold on return what they held on entry.
    pub fn preserved(self, target: Target) -> RegSet {
        match self {
            Linkage::Ordinary => Roles::of(target).callee_saved.with(Reg::RA),
            Linkage::Handler => RegSet::range(5, target.register_count() as u8 - 1).with(Reg::RA),
        }
    }

    /// Of its first instruction. The low two bits of `mtvec` are not part of the address.
    pub fn alignment(self, target: Target) -> u64 {
        match self {
            Linkage::Ordinary => target.instruction_alignment(),
            Linkage::Handler => 4,
        }
    }

    pub fn return_op(self) -> Op {
        match self {
            Linkage::Ordinary => Op::Ret,
            Linkage::Handler => Op::Mret,
        }
    }
}
