//! How the module's side sees memory.
//!
//! Claim: each access of the module is within a live object of the region that it names, and no load sees
//! padding or an unwritten byte. An access is at a fixed place in an object of known size, or the source
//! makes it too. Ownership keeps the source's regions apart, so the module's are apart as well.

use sysi_ir::graph::sysi::{Let, Op};
use sysi_ir::relation::Side;
use sysi_ir::{Name, Region};
use sysi_simulation::ir::Model;
use sysi_simulation::{Access, Judged};
use sysi_smt::{LinearSum, Sort, Term};

use super::state::{Checker, Run};

impl Checker<'_, '_> {
    /// An address as its region's memory knows it.
    pub fn offset_in(&mut self, region: Region, address: Term) -> Term {
        let mut sum: LinearSum = self.judge.terms.linear(address);
        sum.add(&self.judge.terms, &u128::MAX, self.regions[&region].base);
        self.judge.terms.sum(Sort::WORD, sum)
    }
}

impl<'c> Model<'c> for Checker<'c, '_> {
    fn cell(&self, region: Region) -> Option<usize> {
        self.regions.get_index_of(&self.regions.get(&region)?.memory)
    }

    fn locate(&mut self, _: Side, region: Region, address: Term) -> Judged<(usize, Term)> {
        Ok((self.space(region), self.offset_in(region, address)))
    }

    fn slot_address(&mut self, name: Name) -> Judged<Term> {
        Ok(self.regions[&Region::Named(name)].base)
    }

    fn data_address(&mut self, name: Name) -> Term {
        *self.data.entry(name).or_insert_with(|| self.judge.terms.fresh(Sort::WORD))
    }

    fn copied(&mut self, to: [Term; 2], from: [Term; 2], size: u32) -> Term {
        self.judge.terms.copy_pieces(to, from, size)
    }

    /// Two places of the source that are of one size are the same or disjoint.
    fn are_apart(&mut self, run: &Run, ranges @ [(to, _), (from, _)]: [(Region, Access); 2]) -> Term {
        let is_place = |(_, it): &(Region, Access)| {
            run.accesses.covering(it, |made| (made.space, made.size) == (it.space, it.size)).is_some()
        };
        (self.cell(to) != self.cell(from) || ranges.iter().all(is_place)).into()
    }

    fn computed(
        &mut self,
        run: &mut Run,
        (_, node): (Side, &Let),
        [memory, at]: [Term; 2],
        result: Term,
    ) -> Judged<Term> {
        let Op::Load(load) = &node.op else { return Ok(result) };
        let bits = self.judge.terms.load(memory, at, load.width.bytes());
        let mut reads = self.reads.get(&bits).into_iter().flatten().rev();
        let is_written = self.judge.terms.is_const(at) && self.written.contains(&bits)
            || reads.any(|&read| self.judge.facts.leads_to(read, run.path));
        if !is_written && self.judge.terms.reachable(&[bits]).contains(&self.unwritten_byte) {
            let (value, region) = (node.value, load.region);
            let what = format!(
                "{value} loads bytes of `{region}` that may differ from the source's, or be unwritten"
            );
            return Err(self.judge.failure(what));
        }
        Ok(result)
    }
}
