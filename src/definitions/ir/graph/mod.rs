//! The graph family: functions of basic blocks, from `blocks` to `sysi`.

mod bounds;
mod cfg;
pub mod hints;
mod interface;
mod loops;
mod operands;
mod reorder;
mod slots;
mod validate;

pub use cfg::Cfg;
pub use interface::{Interface, Interfaces};
pub use loops::{Loop, Loops};
pub use slots::Clashes;
pub use validate::validate;

use super::sexp::Sexp;
use super::text::Terminal;
use super::{BinOp, Bytes, Mode, Name, Privilege, Region, Target, Type, Width, limits};

include!(concat!(env!("OUT_DIR"), "/graph.rs"));

/// The version of the module format. Every later release reads every earlier version.
pub const FORMAT_VERSION: u32 = 1;

macro_rules! numbered {
    ($(#[$doc:meta])* $name:ident, $letter:literal, $expected:literal) => {
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub u32);

        impl $name {
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                write!(f, "{}{}", $letter, self.0)
            }
        }

        impl std::fmt::Debug for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                write!(f, "{self}")
            }
        }

        impl Terminal for $name {
            const EXPECTED: &'static str = $expected;

            fn write(&self) -> Sexp {
                Sexp::symbol(&self.to_string())
            }

            fn read(node: &Sexp) -> Option<$name> {
                let number = node.word()?.strip_prefix($letter)?.parse().ok()?;
                (number < limits::NUMBERED_NAMES).then_some($name(number))
            }
        }
    };
}

numbered!(
    /// A 64-bit word, defined once in its function.
    Value, "v", "a value such as `v3`"
);
numbered!(
    /// A block's position in its function.
    Label, "b", "a block such as `b3`"
);

impl Label {
    pub const ENTRY: Label = Label(0);
}

impl sysi::Function {
    /// For each value, the block that has it as a parameter or a result.
    pub fn defining_blocks(&self) -> Vec<Label> {
        let mut blocks = vec![Label::ENTRY; self.value_count()];
        for block in &self.blocks {
            let defined = block.params.iter().chain(block.body.iter().flat_map(sysi::Instr::results));
            defined.for_each(|value| blocks[value.index()] = block.label);
        }
        blocks
    }
}
