//! How registers, mnemonics and conditions are written in a dump.
//!
//! Claim: each reads back from the word that it is written as, since both directions use one table of names.

use super::{Condition, Op, Reg};
use sysi_base::sexp::Sexp;
use sysi_base::text::Terminal;

impl Terminal for Reg {
    const EXPECTED: &'static str = "a register such as `a0`";

    fn write(&self) -> Sexp {
        Sexp::symbol(self.name())
    }

    fn read(node: &Sexp) -> Option<Reg> {
        Reg::parse(node.word()?)
    }
}

impl Terminal for Op {
    const EXPECTED: &'static str = "a mnemonic";

    fn write(&self) -> Sexp {
        Sexp::symbol(self.mnemonic())
    }

    fn read(node: &Sexp) -> Option<Op> {
        Op::named(node.word()?).first().copied()
    }
}

impl Terminal for Condition {
    const EXPECTED: &'static str = "one of `eq` `ne` `lt` `ge` `ltu` `geu`";

    fn write(&self) -> Sexp {
        Sexp::symbol(&Op::branch(*self).mnemonic()[1..])
    }

    fn read(node: &Sexp) -> Option<Condition> {
        use Condition::*;
        let word = node.word()?;
        [Eq, Ne, Lt, Ge, Ltu, Geu].into_iter().find(|&it| Op::branch(it).mnemonic()[1..] == *word)
    }
}
