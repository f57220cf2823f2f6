//! The shape of a function's graph: predecessors, an order, and dominators.
//!
//! Claim: every cycle has an edge that retreats, since no order can rise all the way round one. The dominators are the
//! fixed point of the usual equations, over the blocks that can be reached.

use super::Label;

pub struct Cfg {
    pub successors: Vec<Vec<Label>>,
    /// Reachable predecessors, once for each edge, in the order of `order`.
    pub predecessors: Vec<Vec<Label>>,
    /// The reachable blocks in reverse postorder: only an edge that closes a cycle goes backwards.
    pub order: Vec<Label>,
    position: Vec<u32>,
    dominator: Vec<Label>,
    /// When a walk of the dominator tree enters and leaves each block.
    visit: Vec<(u32, u32)>,
}

const UNREACHED: u32 = u32::MAX;

impl Cfg {
    /// `successors` has an entry for each block, of which the first is the entry.
    pub fn new(successors: Vec<Vec<Label>>) -> Cfg {
        let count = successors.len();
        let order = reverse_postorder(&successors);
        let (mut position, mut predecessors) = (vec![UNREACHED; count], vec![Vec::new(); count]);
        for (at, &block) in order.iter().enumerate() {
            position[block.index()] = at as u32;
            successors[block.index()].iter().for_each(|next| predecessors[next.index()].push(block));
        }
        let (dominator, visit) = (vec![Label(UNREACHED); count], vec![(0, 0); count]);
        let mut cfg = Cfg { successors, predecessors, order, position, dominator, visit };
        cfg.find_dominators();
        cfg.number_dominator_tree();
        cfg
    }

    pub fn is_reachable(&self, block: Label) -> bool {
        self.position[block.index()] != UNREACHED
    }

    /// The block's index in `order`.
    pub fn position(&self, block: Label) -> usize {
        self.position[block.index()] as usize
    }

    /// Whether the edge closes a cycle. Every cycle has such an edge.
    pub fn retreats(&self, from: Label, to: Label) -> bool {
        self.position(to) <= self.position(from)
    }

    pub fn is_loop_head(&self, block: Label) -> bool {
        self.predecessors[block.index()].last().is_some_and(|&from| self.retreats(from, block))
    }

    /// The nearest other block that dominates this one; the entry's is itself.
    pub fn dominator(&self, block: Label) -> Label {
        self.dominator[block.index()]
    }

    /// Whether every path from the entry to the reachable block `below` goes through `above`.
    pub fn dominates(&self, above: Label, below: Label) -> bool {
        let ((enter, leave), (inner, _)) = (self.visit[above.index()], self.visit[below.index()]);
        enter <= inner && inner < leave
    }

    /// The nearest block that dominates both.
    pub fn common_dominator(&self, mut a: Label, mut b: Label) -> Label {
        while a != b {
            if self.position(a) > self.position(b) {
                a = self.dominator(a);
            } else {
                b = self.dominator(b);
            }
        }
        a
    }

    /// The reachable blocks in preorder of the dominator tree.
    pub fn dominator_order(&self) -> Vec<Label> {
        let mut order = self.order.clone();
        order.sort_unstable_by_key(|block| self.visit[block.index()].0);
        order
    }

    /// The iterative algorithm of Cooper, Harvey and Kennedy.
    fn find_dominators(&mut self) {
        self.dominator[0] = Label::ENTRY;
        // For each block, the latest search that climbed through it, which need not do so again.
        let (mut changed, mut climbed, mut search) = (true, vec![0; self.dominator.len()], 0u64);
        while std::mem::take(&mut changed) {
            for at in 1..self.order.len() {
                let block = self.order[at];
                let from = self.predecessors[block.index()].iter().copied();
                let mut known = from.filter(|&from| self.dominator(from).0 != UNREACHED);
                let mut nearest = known.next().expect("an earlier predecessor");
                search += 1;
                for mut other in known {
                    while other != nearest && climbed[other.index()] != search {
                        let lower = if self.position(other) > self.position(nearest) {
                            &mut other
                        } else {
                            &mut nearest
                        };
                        climbed[lower.index()] = search;
                        *lower = self.dominator(*lower);
                    }
                }
                changed |= std::mem::replace(&mut self.dominator[block.index()], nearest) != nearest;
            }
        }
    }

    fn number_dominator_tree(&mut self) {
        let mut size = vec![1; self.visit.len()];
        for &block in self.order[1..].iter().rev() {
            size[self.dominator(block).index()] += size[block.index()];
        }
        let mut next_free = vec![1; self.visit.len()];
        self.visit[0] = (0, size[0]);
        for &block in &self.order[1..] {
            let parent = self.dominator[block.index()].index();
            let enter = next_free[parent];
            next_free[parent] += size[block.index()];
            next_free[block.index()] = enter + 1;
            self.visit[block.index()] = (enter, enter + size[block.index()]);
        }
    }
}

fn reverse_postorder(successors: &[Vec<Label>]) -> Vec<Label> {
    let (mut order, mut seen) = (Vec::new(), vec![false; successors.len()]);
    // Taking the last edge first leaves the first edge's blocks earliest in the order.
    let mut path = vec![(Label::ENTRY, successors[0].iter().rev())];
    seen[0] = true;
    while let Some((block, edges)) = path.last_mut() {
        match edges.find(|next| !std::mem::replace(&mut seen[next.index()], true)) {
            Some(&next) => path.push((next, successors[next.index()].iter().rev())),
            None => {
                order.push(*block);
                path.pop();
            }
        }
    }
    order.reverse();
    order
}
