//! `stack-explicit` -> `stack-explicit`: values trade registers wherever that lets more instructions be compressed, or makes
//! a move needless. The allocator could only guess at this, before spills and offsets were known.
//!
//!     (lw t0 a1 4) (xor t0 t0 a2) (sw t0 a1 4)  =>  (lw a5 a1 4) (xor a5 a5 a2) (sw a5 a1 4)
//!
//! A value takes another's register along with all that must then swap too, which is a Kempe chain. A function gains no
//! register that it did not write before.

mod webs;

use self::webs::{Site, Webs};
use sysi_framework::Context;
use sysi_ir::Target;
use sysi_ir::machine::Code;
use sysi_ir::machine::stack_explicit::*;
use sysi_riscv::{Reg, RegSet};

/// Each round tries every value once. All but the last also take swaps that gain nothing, to get off a plateau.
const ROUNDS: usize = 4;
const LONGEST_CHAIN: usize = 24;

pub fn run(_: &Context, mut module: Module) -> Module {
    for function in module.functions.iter_mut().filter(|it| !it.handler) {
        let Some(webs) = Webs::new(function, module.target) else { continue };
        let mut search = Search {
            colours: webs.all.iter().map(|web| web.reg).collect(),
            webs: &webs,
            target: module.target,
        };

        for round in (0..ROUNDS).rev() {
            (0..webs.all.len()).for_each(|web| search.improve(web, round));
        }
        webs.apply(function, &search.colours);
        for block in &mut function.blocks {
            function.instrs.retain(&mut block.body, |instr| instr.copy().is_none_or(|(to, from)| to != from));
        }
    }
    module
}

struct Search<'w> {
    webs: &'w Webs,
    colours: Vec<Reg>,
    target: Target,
}

impl Search<'_> {
    fn improve(&mut self, web: usize, round: usize) {
        let (own, sites) =
            (self.colours[web], self.webs.all[web].sites.iter().map(|&site| &self.webs.sites[site]));
        let partners: RegSet = sites.flat_map(Site::webs).map(|other| self.colours[other]).collect();
        let choices = ((RegSet::COMPRESSIBLE | partners) & self.webs.all[web].allowed).without(own);
        let mut best: Option<((i64, usize), Reg, Vec<usize>)> = None;
        for (other, keeps_ties) in choices.iter().flat_map(|reg| [(reg, false), (reg, true)]) {
            let Some(chain) = self.chain(web, [own, other], keeps_ties) else { continue };
            let mut sites: Vec<_> = chain.iter().flat_map(|&it| &self.webs.all[it].sites).copied().collect();
            sites.sort_unstable();
            sites.dedup();
            let before = self.bytes(&sites);
            self.swap(&chain, [own, other]);
            // Ties go to a different register in each round.
            let key = (self.bytes(&sites) - before, (other.index() + web + 3 * round) % 8);
            self.swap(&chain, [own, other]);
            if key.0 < i64::from(round > 0) && best.as_ref().is_none_or(|(least, ..)| key < *least) {
                best = Some((key, other, chain));
            }
        }
        best.into_iter().for_each(|(_, other, chain)| self.swap(&chain, [own, other]));
    }

    /// The webs that must swap the two registers if `first` does. With `keeps_ties`, so do those that share a register and an
    /// instruction with one of them.
    fn chain(&self, first: usize, [a, b]: [Reg; 2], keeps_ties: bool) -> Option<Vec<usize>> {
        let (mut chain, mut done) = (vec![first], 0);
        let may_swap =
            |web: usize| self.webs.all[web].allowed.contains(if self.colours[web] == a { b } else { a });
        while let Some(&web) = chain.get(done) {
            (may_swap(web) && chain.len() <= LONGEST_CHAIN).then_some(())?;
            let (own, sites) = (self.colours[web], self.webs.all[web].sites.iter().filter(|_| keeps_ties));
            let tied = sites
                .flat_map(|&site| self.webs.sites[site].webs())
                .filter(|&it| self.colours[it] == own && may_swap(it));
            let rivals =
                self.webs.all[web].rivals.iter().copied().filter(|&it| [a, b].contains(&self.colours[it]));
            for next in rivals.chain(tied) {
                if !chain.contains(&next) {
                    chain.push(next);
                }
            }
            done += 1;
        }
        Some(chain)
    }

    fn swap(&mut self, chain: &[usize], [a, b]: [Reg; 2]) {
        chain.iter().for_each(|&web| self.colours[web] = if self.colours[web] == a { b } else { a });
    }

    fn bytes(&self, sites: &[usize]) -> i64 {
        sites.iter().map(|&site| self.webs.sites[site].bytes(&self.colours, self.target) as i64).sum()
    }
}
