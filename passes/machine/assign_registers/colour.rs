//! The second half of the default allocator: a register for each piece that `residence` chose.
//!
//! Pieces that meet across an edge form a web, which should have one register. The hottest webs
//! choose first, and take the register that saves the most copies. A web that finds none is split.

use std::cmp::Reverse;

use smallvec::SmallVec;

use super::plan::{Plan, Problem};
use super::residence::Piece;
use crate::analysis::{Point, Stretch};
use sysi_ir::Extension;
use sysi_ir::machine::copies_explicit::Instr;
use sysi_ir::machine::{Code, Label, Operand, Var};
use sysi_riscv::{Action, Alu, Reg, RegSet};

/// For size: with this many accesses, compressing some of them pays for saving `s0` or `s1`.
const WORTH_SAVING: u32 = 7;

/// What a piece would like to share a register with.
#[derive(Clone, Copy)]
enum Partner {
    Fixed(Reg),
    Piece(usize),
}

struct Colouring<'p> {
    problem: &'p Problem<'p>,
    plan: Plan,
    /// In order of value, and then of place.
    pieces: Vec<Piece>,
    /// For each piece, with how often a copy would otherwise run.
    partners: Vec<SmallVec<[(Partner, f32); 2]>>,
    chosen: Vec<Option<Reg>>,
    /// At each point, the fixed registers that some piece would like.
    wanted: Vec<RegSet>,
    is_for_size: bool,
}

pub fn plan(problem: &Problem, mut pieces: Vec<Piece>, is_for_size: bool) -> Plan {
    pieces.sort_unstable_by_key(|piece| (piece.var, piece.stretch));
    let (partners, chosen) = (vec![SmallVec::new(); pieces.len()], vec![None; pieces.len()]);
    let wanted = vec![RegSet::EMPTY; problem.fixed.len()];
    let mut colouring =
        Colouring { problem, plan: Plan::new(problem), pieces, partners, chosen, wanted, is_for_size };
    colouring.pair_copies();
    let mut webs = colouring.webs();
    webs.iter().for_each(|web| colouring.announce(web));
    webs.sort_by_cached_key(|web| colouring.rank(web));
    for web in &webs {
        let free = web.iter().fold(RegSet::ALL, |free, &piece| {
            free & colouring.plan.free_throughout(colouring.pieces[piece].stretch)
        });
        match colouring.best(web, free) {
            Some(reg) => {
                web.iter().for_each(|&piece| colouring.give(piece, colouring.pieces[piece].stretch, reg))
            }
            None => colouring.split(web),
        }
    }
    colouring.plan
}

/// The blocks through which the function can return before it needs a frame. Values there keep
/// apart from the callee-saved registers that they get later, so that the prologue can wait.
fn early_blocks(problem: &Problem) -> Vec<bool> {
    let (cfg, scratch) = (&problem.cfg, (problem.pool & RegSet::CALLER_SAVED).len() as u32);
    let mut early = vec![false; cfg.successors.len()];
    for &block in &cfg.order {
        early[block.index()] = cfg.predecessors[block.index()].iter().all(|from| early[from.index()])
            && problem
                .accesses(block)
                .all(|(point, access)| !access.is_call && problem.pressure[point as usize] <= scratch);
    }
    let mut can_return = vec![false; early.len()];
    for &block in cfg.order.iter().rev() {
        let next = &cfg.successors[block.index()];
        can_return[block.index()] = problem.accesses(block).all(|(_, access)| !access.is_call)
            && !problem.frequency.is_cold(block)
            && !cfg.is_loop_head(block)
            && (next.is_empty() || next.iter().any(|to| can_return[to.index()]));
        early[block.index()] &= can_return[block.index()];
    }
    let has_frame = problem.pressure.iter().any(|&live| live > scratch)
        || cfg.order.iter().any(|&block| problem.accesses(block).any(|(_, access)| access.is_call));
    early.iter_mut().for_each(|early| *early &= has_frame);
    early
}

impl Colouring<'_> {
    fn piece_at(&self, var: Var, point: Point) -> Option<usize> {
        let index = self.pieces.partition_point(|piece| (piece.var, piece.stretch.end) <= (var, point));
        self.pieces.get(index).filter(|piece| piece.var == var && piece.stretch.start <= point).map(|_| index)
    }

    fn pair(&mut self, a: (Var, Point), b: (Var, Point), runs: f32) {
        let partner = |(var, point): (Var, Point)| {
            var.fixed().map(Partner::Fixed).or(self.piece_at(var, point).map(Partner::Piece))
        };
        let (Some(a), Some(b)) = (partner(a), partner(b)) else { return };
        for (this, other) in [(a, b), (b, a)] {
            if let Partner::Piece(piece) = this {
                self.partners[piece].push((other, runs));
            }
        }
    }

    fn pair_copies(&mut self) {
        let problem = self.problem;
        for block in &problem.function.blocks {
            let runs = problem.frequency.of(block.label);
            for (index, instr) in problem.function.instrs[block.body].iter().enumerate() {
                let point = problem.ranges.point(block.label, index);
                match (instr, instr.copy()) {
                    (_, Some((to, from))) => self.pair((to, point + 1), (from, point), runs),
                    // These start with a copy unless they overwrite an operand.
                    (Instr::Basic(node), _)
                        if matches!(
                            node.op.action(),
                            Action::Compute(Alu::Min | Alu::Max | Alu::Minu | Alu::Maxu)
                        ) && node.op.has_rs2() =>
                    {
                        [node.rs1, node.rs2]
                            .iter()
                            .for_each(|it| self.pair((node.rd.var(), point + 1), (it.var(), point), runs))
                    }
                    // Most compressed instructions overwrite their first operand. That saves less than a copy does.
                    (Instr::Basic(node), _)
                        if problem.target.has(Extension::C)
                            && node.is_pure()
                            && node.rs1.var().is_virtual() =>
                    {
                        self.pair((node.rd.var(), point + 1), (node.rs1.var(), point), runs / 8.0)
                    }
                    _ => {}
                }
            }
        }
    }

    fn webs(&mut self) -> Vec<Vec<usize>> {
        let (problem, early) = (self.problem, early_blocks(self.problem));
        let mut neighbours = vec![SmallVec::<[usize; 2]>::new(); self.pieces.len()];
        for index in 0..self.pieces.len() {
            let Piece { var, block, stretch, .. } = self.pieces[index];
            if stretch.end != problem.ranges.block(block).end {
                continue;
            }
            for (to, runs) in problem.frequency.edges(&problem.cfg, block) {
                let Some(next) = self.piece_at(var, problem.ranges.block(to).start) else { continue };
                self.partners[index].push((Partner::Piece(next), runs));
                self.partners[next].push((Partner::Piece(index), runs));
                if early[block.index()] == early[to.index()] {
                    neighbours[index].push(next);
                    neighbours[next].push(index);
                }
            }
        }
        let (mut webs, mut seen) = (Vec::new(), vec![false; self.pieces.len()]);
        for first in 0..seen.len() {
            if !std::mem::replace(&mut seen[first], true) {
                let (mut web, mut visited) = (vec![first], 0);
                while let Some(&piece) = web.get(visited) {
                    web.extend(
                        neighbours[piece].iter().filter(|&&next| !std::mem::replace(&mut seen[next], true)),
                    );
                    visited += 1;
                }
                webs.push(web);
            }
        }
        webs
    }

    /// Notes the fixed registers that the web would like, so that others avoid them.
    fn announce(&mut self, web: &[usize]) {
        let fixed =
            |&(partner, _): &(Partner, f32)| if let Partner::Fixed(reg) = partner { Some(reg) } else { None };
        let liked: RegSet = web.iter().flat_map(|&piece| &self.partners[piece]).filter_map(fixed).collect();
        for &piece in web.iter().filter(|_| !liked.is_empty()) {
            self.wanted[self.pieces[piece].stretch.points()]
                .iter_mut()
                .for_each(|wanted| *wanted = *wanted | liked);
        }
    }

    /// The depth of the deepest loop in which the web is read or written.
    fn heat(&self, web: &[usize]) -> u32 {
        let accessed = web.iter().map(|&piece| self.pieces[piece]).filter(|piece| piece.accesses > 0);
        accessed.map(|piece| self.problem.frequency.loops.depth(piece.block)).max().unwrap_or(0)
    }

    /// For size, a web is as hot as it has uses. Among equally hot webs the widest go first. Those within a block go in order, which packs best.
    fn rank(&self, web: &[usize]) -> impl Ord + use<> {
        let length: usize = web.iter().map(|&piece| self.pieces[piece].stretch.points().len()).sum();
        let first = self.pieces[web[0]].stretch;
        let is_constrained = web.iter().any(|&piece| {
            (self.plan.free_throughout(self.pieces[piece].stretch) & RegSet::CALLER_SAVED).is_empty()
        });
        let uses = || web.iter().map(|&piece| self.pieces[piece].accesses).sum();
        let worth = if self.is_for_size { uses() } else { self.heat(web) };
        (!is_constrained, Reverse(worth), Reverse(if web.len() > 1 { length } else { 0 }), first)
    }

    fn best(&self, web: &[usize], free: RegSet) -> Option<Reg> {
        let mut savings = [0.0f32; Reg::COUNT];
        for &(partner, runs) in web.iter().flat_map(|&piece| &self.partners[piece]) {
            match partner {
                Partner::Fixed(reg) => savings[reg.index()] += runs,
                Partner::Piece(other) => {
                    self.chosen[other].into_iter().for_each(|reg| savings[reg.index()] += runs)
                }
            }
        }
        // Sharing a callee-saved register with a later part would bring the prologue forward.
        let is_entry = web.iter().any(|&piece| self.pieces[piece].block == Label::ENTRY);
        let suits = if is_entry && !(free & RegSet::CALLER_SAVED).is_empty() {
            free & RegSet::CALLER_SAVED
        } else {
            free
        };
        let saving = suits.iter().filter(|reg| savings[reg.index()] > 0.0);
        saving.max_by(|a, b| savings[a.index()].total_cmp(&savings[b.index()])).or_else(|| {
            let points = web.iter().flat_map(|&piece| &self.wanted[self.pieces[piece].stretch.points()]);
            let unwanted = points.fold(free & RegSet::CALLER_SAVED, |left, &wanted| left - wanted);
            let accesses = || web.iter().map(|&piece| self.pieces[piece].accesses).sum::<u32>();
            let wants_short =
                self.is_for_size && self.problem.target.has(Extension::C) && accesses() >= WORTH_SAVING;
            let short = if wants_short { RegSet::COMPRESSIBLE } else { RegSet::EMPTY };
            [unwanted & short, free & short, unwanted, free]
                .into_iter()
                .find_map(|among| self.problem.cheapest(among))
        })
    }

    fn give(&mut self, piece: usize, stretch: Stretch, reg: Reg) {
        self.plan.add(self.pieces[piece].var, stretch, reg);
        self.chosen[piece] = Some(reg);
    }

    /// Gives one register to as much of the web as it can, then another to the rest, and so on.
    /// In a loop that is hotter than its own uses, a value waits in memory rather than move about.
    fn split(&mut self, web: &[usize]) {
        let (heat, frequency) = (self.heat(web), &self.problem.frequency);
        let mut rest = web.to_vec();
        for round in 0.. {
            let mut cover = [0.0f32; Reg::COUNT];
            for piece in rest.iter().map(|&piece| self.pieces[piece]) {
                self.plan
                    .free_throughout(piece.stretch)
                    .iter()
                    .for_each(|reg| cover[reg.index()] += frequency.of(piece.block));
            }
            let most = cover.iter().copied().fold(0.0, f32::max);
            let widest =
                self.problem.pool.iter().filter(|reg| most > 0.0 && cover[reg.index()] == most).collect();
            let Some(reg) = self.best(&rest, widest) else { break };
            for piece in std::mem::take(&mut rest) {
                let Piece { stretch, block, .. } = self.pieces[piece];
                match self.plan.free_throughout(stretch).contains(reg) {
                    true => self.give(piece, stretch, reg),
                    false => {
                        rest.extend((round > 0 || frequency.loops.depth(block) <= heat).then_some(piece))
                    }
                }
            }
        }
        rest.into_iter().for_each(|piece| self.split_within_block(piece));
    }

    fn split_within_block(&mut self, piece: usize) {
        let Stretch { mut start, end } = self.pieces[piece].stretch;
        while start < end {
            // The registers that stay free the longest, up to a place between two instructions.
            let (mut free, mut longest, mut reach) = (RegSet::ALL, RegSet::EMPTY, start);
            for point in start..end {
                free = free & self.plan.free[point as usize];
                if free.is_empty() {
                    break;
                } else if point % 2 == 1 || point + 1 == end {
                    (longest, reach) = (free, point + 1);
                }
            }
            match self.best(&[piece], longest) {
                Some(reg) => self.give(piece, Stretch { start, end: reach }, reg),
                None => reach = (start + 2) & !1,
            }
            start = reach;
        }
    }
}
