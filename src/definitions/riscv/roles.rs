//! What each register is for, in the psABI's conventions.
//!
//! Claim: these are the psABI's sets, and a handler preserves every register that code can use. The check of the
//! instructions holds each function to `preserved`.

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

const FLOAT_ARGUMENTS: RegSet = RegSet::floats(10, 17);
const FLOAT_TEMPORARIES: RegSet = RegSet::floats(0, 7).union(RegSet::floats(28, 31));
const FLOAT_SAVED: RegSet = RegSet::floats(8, 9).union(RegSet::floats(18, 27));

impl Roles {
    /// Where the ABI's floats are narrower than the registers, a call keeps at most a part of `fs0` to `fs11`, so they have no role.
    pub const fn of(target: Target) -> Roles {
        let integers = match target.calls {
            Calls::Standard => STANDARD,
            Calls::Embedded => EMBEDDED,
        };
        let Some(width) = target.floats() else { return integers };
        let is_kept = matches!(target.usual_abi().floats(), Some(passed) if passed.bits() == width.bits());
        Roles {
            arguments: integers.arguments.union(FLOAT_ARGUMENTS),
            temporaries: integers.temporaries.union(FLOAT_TEMPORARIES),
            callee_saved: integers.callee_saved.union(if is_kept { FLOAT_SAVED } else { RegSet::EMPTY }),
            ..integers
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
    pub const CALLER_SAVED: RegSet =
        STANDARD.scratch().with(Reg::RA).union(FLOAT_ARGUMENTS).union(FLOAT_TEMPORARIES);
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
        let (saved, all) =
            (Roles::of(target).callee_saved, RegSet::range(5, target.register_count() as u8 - 1));
        match (self, target.floats(), target.usual_abi().floats()) {
            (Linkage::Ordinary, _, None) => saved,
            (Linkage::Ordinary, _, Some(_)) => saved | FLOAT_SAVED,
            (Linkage::Handler, None, _) => all,
            (Linkage::Handler, Some(_), _) => all | RegSet::FLOATS,
        }
        .with(Reg::RA)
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
