//! A function's loops, and a guess at how often each block and edge runs for one call.

use smallvec::SmallVec;

use crate::ir::graph::{Cfg, Label};
use crate::ir::machine::{Code, Exit, Function};

/// How many times a loop is taken to go round.
const ROUNDS: f32 = 8.0;
/// The weight of an edge that can only lead to `unreachable`, beside 1 for any other.
const COLD: f32 = 0.001;

/// The natural loops, each known by its head.
pub struct Loops {
    innermost: Vec<Option<Label>>,
    parent: Vec<Option<Label>>,
    depth: Vec<u32>,
}

impl Loops {
    pub fn new(cfg: &Cfg) -> Loops {
        let count = cfg.successors.len();
        let (mut innermost, mut parent) = (vec![None::<Label>; count], vec![None; count]);
        // The head of the largest loop so far that holds each block, or else the block itself.
        let mut top: Vec<Label> = (0..count as u32).map(Label).collect();
        for &head in cfg.order.iter().rev() {
            let latches = cfg.predecessors[head.index()].iter().filter(|&&from| cfg.dominates(head, from));
            let mut pending: Vec<Label> = latches.copied().collect();
            innermost[head.index()] = (!pending.is_empty()).then_some(head);
            while let Some(mut block) = pending.pop() {
                while top[block.index()] != block {
                    top[block.index()] = top[top[block.index()].index()];
                    block = top[block.index()];
                }
                if block != head {
                    top[block.index()] = head;
                    let is_head = innermost[block.index()].is_some();
                    (if is_head { &mut parent } else { &mut innermost })[block.index()] = Some(head);
                    pending.extend(&cfg.predecessors[block.index()]);
                }
            }
        }
        let mut depth = vec![0; count];
        for &block in &cfg.order {
            depth[block.index()] = match innermost[block.index()] {
                Some(head) if head == block => {
                    1 + parent[block.index()].map_or(0, |outer| depth[outer.index()])
                }
                head => head.map_or(0, |head| depth[head.index()]),
            };
        }
        Loops { innermost, parent, depth }
    }

    pub fn is_head(&self, block: Label) -> bool {
        self.innermost[block.index()] == Some(block)
    }

    pub fn depth(&self, block: Label) -> u32 {
        self.depth[block.index()]
    }

    /// The heads of the loops that hold `block`, from the innermost.
    pub fn around(&self, block: Label) -> impl Iterator<Item = Label> {
        std::iter::successors(self.innermost[block.index()], |head| self.parent[head.index()])
    }

    /// The outermost loop that the edge leaves.
    pub fn left_by(&self, from: Label, to: Label) -> Option<Label> {
        // An edge enters at most one loop, so depths tell which loops hold both ends.
        let inside =
            |head: Label| self.around(to).find(|&it| self.depth(it) <= self.depth(head)) == Some(head);
        self.around(from).take_while(|&head| !inside(head)).last()
    }
}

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
        let weight = |to: Label| if cold[to.index()] { COLD } else { 1.0 };
        for &block in &cfg.order {
            for &to in &cfg.successors[block.index()] {
                loops.left_by(block, to).into_iter().for_each(|head| exits[head.index()] += weight(to));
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
                let head = loops.left_by(block, to)?;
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
