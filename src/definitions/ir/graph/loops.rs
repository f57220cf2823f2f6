//! The natural loops of a graph, and how they nest.

use super::{Cfg, Label};

pub struct Loop {
    pub head: Label,
    pub parent: Option<usize>,
    /// 1 for a loop that is in no other.
    pub depth: u32,
    /// In the graph's order, so the head is first. Those of inner loops are included.
    pub blocks: Vec<Label>,
    pub is_innermost: bool,
}

pub struct Loops {
    /// Each comes before those inside it.
    pub all: Vec<Loop>,
    innermost: Vec<Option<usize>>,
}

impl Cfg {
    /// Whether each cycle can be entered only at its head. Only hand-written modules have others.
    pub fn is_reducible(&self) -> bool {
        self.order.iter().all(|&head| self.latches(head).all(|latch| self.dominates(head, latch)))
    }

    /// The blocks that jump back to `head`, once for each edge.
    pub fn latches(&self, head: Label) -> impl Iterator<Item = Label> {
        self.predecessors[head.index()].iter().copied().filter(move |&from| self.retreats(from, head))
    }

    /// The blocks that jump forward to `block`, once for each edge.
    pub fn entries(&self, block: Label) -> impl Iterator<Item = Label> {
        self.predecessors[block.index()].iter().copied().filter(move |&from| !self.retreats(from, block))
    }
}

impl Loops {
    /// A cycle that can be entered in several places is no loop.
    pub fn new(cfg: &Cfg) -> Loops {
        let mut loops = Loops { all: Vec::new(), innermost: vec![None; cfg.successors.len()] };
        let latches = |head: Label| cfg.latches(head).filter(move |&latch| cfg.dominates(head, latch));
        for &head in cfg.order.iter().filter(|&&block| latches(block).next().is_some()) {
            let this = Some(loops.all.len());
            let parent = std::mem::replace(&mut loops.innermost[head.index()], this);
            let (mut blocks, mut pending) = (vec![head], latches(head).collect::<Vec<_>>());
            while let Some(block) = pending.pop() {
                if std::mem::replace(&mut loops.innermost[block.index()], this) != this {
                    blocks.push(block);
                    pending.extend(&cfg.predecessors[block.index()]);
                }
            }
            blocks.sort_unstable_by_key(|&block| cfg.position(block));
            let depth = parent.map_or(1, |parent| loops.all[parent].depth + 1);
            parent.into_iter().for_each(|parent| loops.all[parent].is_innermost = false);
            loops.all.push(Loop { head, parent, depth, blocks, is_innermost: true });
        }
        loops
    }

    /// The index of the innermost loop that has the block.
    pub fn of(&self, block: Label) -> Option<usize> {
        self.innermost[block.index()]
    }

    /// The indexes of the loops that have the block, from the innermost out.
    pub fn around(&self, block: Label) -> impl Iterator<Item = usize> {
        std::iter::successors(self.of(block), |&inner| self.all[inner].parent)
    }

    pub fn is_head(&self, block: Label) -> bool {
        self.of(block).is_some_and(|inner| self.all[inner].head == block)
    }

    /// The outermost loop that the edge leaves.
    pub fn left_by(&self, from: Label, to: Label) -> Option<&Loop> {
        self.around(from).map(|index| &self.all[index]).take_while(|cycle| !self.contains(cycle, to)).last()
    }

    pub fn depth(&self, block: Label) -> u32 {
        self.of(block).map_or(0, |inner| self.all[inner].depth)
    }

    pub fn contains(&self, outer: &Loop, block: Label) -> bool {
        self.around(block).any(|index| self.all[index].head == outer.head)
    }
}
