//! Values that stay in one cell of the frame.
//!
//! Claim: at every cut that a value's block strictly dominates, its home holds it.
//!
//! It is assumed on setting out from a cut. On arriving at one it is proved of each home whose cell
//! the path has touched or whose value it has defined. Any other is as it was, and so is its value; and
//! since the path has avoided that value's block, the block dominates the cut that it set out from too.
//! So a path costs nothing for the homes that it leaves alone.

use rustc_hash::FxHashMap;

use super::state::{Checker, Spot, State};
use sysi_ir::graph::sysi::Function;
use sysi_ir::graph::{Cfg, Label, Value};
use sysi_ir::machine::hints::{Fact, FunctionHints};
use sysi_simulation::Judged;
use sysi_smt::Term;

pub struct Homes {
    cfg: Cfg,
    /// By offset in the stack: a value, which of its parts, and its block.
    held: FxHashMap<i64, (Value, usize, Label)>,
    of_block: FxHashMap<Label, Vec<i64>>,
}

impl Homes {
    /// A hint about no part of a value of the function is ignored.
    pub fn new(
        function: &Function,
        hints: &FunctionHints,
        named: &[Option<Value>],
        parts: usize,
    ) -> Option<Homes> {
        hints.homes.first()?;
        let (blocks, mut held) = (function.defining_blocks(), FxHashMap::default());
        let mut of_block = FxHashMap::<Label, Vec<i64>>::default();
        for &fact in &hints.homes {
            let (Fact::Low(value, offset) | Fact::High(value, offset)) = fact else { continue };
            let part = usize::from(matches!(fact, Fact::High(..)));
            if let Some(&block) = blocks
                .get(value.index())
                .filter(|_| part < parts && named.get(value.index()) == Some(&Some(value)))
            {
                held.insert(offset, (value, part, block));
                of_block.entry(block).or_default().push(offset);
            }
        }
        Some(Homes { cfg: function.cfg(), held, of_block })
    }

    /// What the claim puts in the cell at a cut of this block.
    fn claim(&self, offset: i64, cut: Label) -> Option<(Value, usize)> {
        let &(value, part, block) = self.held.get(&offset)?;
        (block != cut && self.cfg.is_reachable(block) && self.cfg.dominates(block, cut))
            .then_some((value, part))
    }
}

impl Checker<'_> {
    /// What a cell held at the cut that the path set out from, if it is a home.
    pub fn at_home(&mut self, origin: Option<Label>, at: Spot) -> Option<Term> {
        let (value, part) =
            self.homes.as_ref()?.claim(at.1, origin?).filter(|_| at == self.in_stack(at.1))?;
        Some(self.value(&State::default(), value)[part])
    }

    pub fn check_homes(&mut self, state: &mut State, cut: Label) -> Judged {
        let Some(homes) = &self.homes else { return Ok(()) };
        let defined = state.own.trail.iter().filter_map(|block| homes.of_block.get(block)).flatten();
        let touched = state.own.cells.keys().map(|(_, offset)| offset);
        let mut owed: Vec<_> =
            defined.chain(touched).filter_map(|&offset| Some((offset, homes.claim(offset, cut)?))).collect();
        owed.sort_unstable();
        owed.dedup();
        for (offset, (value, part)) in owed {
            let (expected, found) = (self.value(state, value)[part], self.cell(state, self.in_stack(offset)));
            self.same(state, expected, found, || {
                format!("on reaching {cut}, {value} in its home at {offset}")
            })?;
        }
        Ok(())
    }
}
