//! A guess at how often each block and edge runs for one call.

use smallvec::SmallVec;

use sysi_ir::graph::{Cfg, Label, Loops};
use sysi_ir::machine::{Code, Exit, Function};

/// How many times a loop is taken to go round.
const ROUNDS: f32 = 8.0;
/// The weight of an edge that can only lead to `unreachable`, beside 1 for any other.
const COLD: f32 = 0.001;

/// And of an edge to a block that makes a call.
const CALLING: f32 = 0.3;

pub struct Frequency {
    pub loops: Loops,
    blocks: Vec<f32>,
    /// For each block, in the order of its successors.
    edges: Vec<SmallVec<[f32; 2]>>,
    cold: Vec<bool>,
}

impl Frequency {
    pub fn new<I: Code, T: Exit>(function: &Function<I, T>, cfg: &Cfg) -> Frequency {
        let (loops, count) = (Loops::new(cfg), function.blocks.len());
        let (mut cold, mut exits) = (vec![false; count], vec![0.0; count]);
        for &block in cfg.order.iter().rev() {
            let next = &cfg.successors[block.index()];
            cold[block.index()] = function.blocks[block.index()].end.is_unreachable()
                || (!next.is_empty() && next.iter().all(|to| cold[to.index()]));
        }
        let calls: Vec<bool> = function
            .blocks
            .iter()
            .map(|block| function.instrs[block.body].iter().any(Code::is_call))
            .collect();
        // A call in the block where the arms join says nothing about them.
        let weight = |to: Label| match (
            cold[to.index()],
            calls[to.index()] && cfg.predecessors[to.index()].len() == 1,
        ) {
            (true, _) => COLD,
            (_, true) => CALLING,
            _ => 1.0,
        };
        for &block in &cfg.order {
            for &to in &cfg.successors[block.index()] {
                loops.left_by(block, to).into_iter().for_each(|left| exits[left.head.index()] += weight(to));
            }
        }
        let (mut blocks, mut edges) = (vec![0.0f32; count], vec![SmallVec::new(); count]);
        blocks[0] = 1.0;
        for &block in &cfg.order {
            let here =
                (blocks[block.index()] * if loops.is_head(block) { ROUNDS } else { 1.0 }).clamp(1e-9, 1e18);
            blocks[block.index()] = here;
            let next = &cfg.successors[block.index()];
            // The exits of a loop share the runs that entered it, and the other edges what is left.
            let leaving = |to: Label| {
                let head = loops.left_by(block, to)?.head;
                let entered = blocks[head.index()] / ROUNDS;
                Some(
                    (entered * weight(to) / f32::max(exits[head.index()], COLD))
                        .min(here / next.len() as f32),
                )
            };
            let rest = here - next.iter().filter_map(|&to| leaving(to)).sum::<f32>();
            let staying: f32 = next.iter().filter(|&&to| leaving(to).is_none()).map(|&to| weight(to)).sum();
            edges[block.index()] =
                next.iter().map(|&to| leaving(to).unwrap_or(rest * weight(to) / staying)).collect();
            for (&to, runs) in
                next.iter().zip(&edges[block.index()]).filter(|(to, _)| !cfg.retreats(block, **to))
            {
                blocks[to.index()] += runs;
            }
        }
        Frequency { loops, blocks, edges, cold }
    }

    pub fn of(&self, block: Label) -> f32 {
        self.blocks[block.index()]
    }

    /// Each edge out of `block`: where it leads, and how often.
    pub fn edges<'f>(&'f self, cfg: &'f Cfg, block: Label) -> impl Iterator<Item = (Label, f32)> + 'f {
        cfg.successors[block.index()].iter().copied().zip(self.edges[block.index()].iter().copied())
    }

    /// Whether every path from the block ends in `unreachable`.
    pub fn is_cold(&self, block: Label) -> bool {
        self.cold[block.index()]
    }
}
