//! Live ranges: the points at which each register holds a value that is needed.

use smallvec::SmallVec;

use sysi_ir::graph::Cfg;
use sysi_ir::machine::liveness::{Liveness, VarSet, is_tracked};
use sysi_ir::machine::{Code, Exit, Function, Label, Role, Var};

/// Each instruction has two points: it reads at an even one, and writes at the next. So has each
/// terminator, and the entry of each block.
pub type Point = u32;

/// From `start` up to but not including `end`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Stretch {
    pub start: Point,
    pub end: Point,
}

impl Stretch {
    pub fn points(self) -> std::ops::Range<usize> {
        self.start as usize..self.end as usize
    }
}

pub struct Ranges {
    /// The entry of each block, and then the end of the last.
    starts: Vec<Point>,
    /// For each register, in order and disjoint.
    pub of: Vec<SmallVec<[Stretch; 2]>>,
}

impl Ranges {
    pub fn new<I: Code, T: Exit>(function: &Function<I, T>, cfg: &Cfg, liveness: &Liveness) -> Ranges {
        let mut starts = vec![0];
        function
            .blocks
            .iter()
            .for_each(|block| starts.push(starts[block.label.index()] + 2 * (block.body.len() as u32 + 2)));
        let count = function.var_count();
        let (mut ranges, mut live) =
            (Ranges { starts, of: vec![SmallVec::new(); count] }, VarSet::new(count));
        for block in function.blocks.iter().rev() {
            let whole = ranges.block(block.label);
            liveness.live_out(cfg, block.label, &mut live);
            live.members().iter().for_each(|&var| ranges.prepend(var, whole));
            ranges.step_back(&mut live, whole.start, whole.end - 2, &block.end);
            for (index, instr) in function.instrs[block.body].iter().enumerate().rev() {
                ranges.step_back(&mut live, whole.start, ranges.point(block.label, index), instr);
            }
        }
        ranges.of.iter_mut().for_each(|stretches| stretches.reverse());
        ranges
    }

    fn prepend(&mut self, var: Var, stretch: Stretch) {
        match self.of[var.index()].last_mut() {
            Some(first) if first.start <= stretch.end => first.start = first.start.min(stretch.start),
            _ => self.of[var.index()].push(stretch),
        }
    }

    fn step_back(&mut self, live: &mut VarSet, entry: Point, at: Point, code: &impl Code) {
        code.registers(&mut |var, role| match self.of[var.index()].last_mut() {
            _ if role == Role::Use || !is_tracked(var) => {}
            Some(first) if live.contains(var) => first.start = at + 1,
            _ => self.prepend(var, Stretch { start: at + 1, end: at + 2 }),
        });
        live.step_back(code);
        code.each(Role::Use, |var| {
            if is_tracked(var) {
                self.prepend(var, Stretch { start: entry, end: at + 1 })
            }
        });
    }

    pub fn block(&self, block: Label) -> Stretch {
        Stretch { start: self.starts[block.index()], end: self.starts[block.index() + 1] }
    }

    pub fn block_at(&self, point: Point) -> Label {
        Label(self.starts.partition_point(|&start| start <= point) as u32 - 1)
    }

    /// Where the block's instruction `index` reads. The terminator comes after the last.
    pub fn point(&self, block: Label, index: usize) -> Point {
        self.starts[block.index()] + 2 * (index as u32 + 1)
    }

    pub fn point_count(&self) -> usize {
        self.starts[self.starts.len() - 1] as usize
    }

    /// From the first point at which `var` is live to the last.
    pub fn hull(&self, var: Var) -> Option<Stretch> {
        let stretches = &self.of[var.index()];
        Some(Stretch { start: stretches.first()?.start, end: stretches.last()?.end })
    }

    pub fn virtuals(&self) -> impl Iterator<Item = Var> {
        (Var::numbered(0).0..self.of.len() as u32).map(Var).filter(|var| !self.of[var.index()].is_empty())
    }

    /// How many virtual registers are live at each point.
    pub fn pressure(&self) -> Vec<u32> {
        let mut changes = vec![0i32; self.point_count() + 1];
        for stretch in self.virtuals().flat_map(|var| &self.of[var.index()]) {
            changes[stretch.start as usize] += 1;
            changes[stretch.end as usize] -= 1;
        }
        let mut live = 0;
        let add = |change| {
            live += change;
            live as u32
        };
        changes.into_iter().map(add).collect()
    }
}
