//! The code's loads and stores. Each is within the frame's private bytes, or is part of one of the module's.

use super::state::{Checker, Content, Effect, Reach, Spot, State};
use crate::abi::Layouts;
use crate::riscv::Reg;
use crate::smt::Term;
use crate::symbolic::Judged;

impl Reach {
    /// Where an aligned access of `size` bytes lies within these.
    fn holds(&self, (base, offset): Spot, size: u32) -> Option<i64> {
        let within = offset.checked_sub(self.at.1).filter(|_| base == self.at.0 && size <= self.align)?;
        ((0..=i64::from(self.size) - i64::from(size)).contains(&within) && within % i64::from(size) == 0)
            .then_some(within)
    }
}

impl<'m> Checker<'m> {
    pub fn contents(&mut self, memory: Term, (base, offset): Spot, size: u32) -> Term {
        let terms = &mut self.judge.terms;
        let base = terms.zero_extend(base, 64);
        let address = terms.offset(base, offset);
        terms.load(memory, address, size)
    }

    pub fn address_at(&mut self, (base, offset): Spot) -> Term {
        self.judge.terms.offset(base, offset)
    }

    /// The cell that holds an access, and the access's first bit in it, unless it is the module's business.
    pub fn private(&self, state: &State, (base, offset): Spot, size: u32) -> Judged<Option<(Spot, u32)>> {
        let end = offset.saturating_add(size.into());
        let allowed = if base == self.entry[Reg::SP.index()] {
            let next = self.slot_extents.partition_point(|slot| slot.end <= offset);
            if self.slot_extents.get(next).is_some_and(|slot| slot.start < end) {
                return Ok(None);
            }
            state.sp..self.convention.stack_bytes.into()
        } else if self.pairs.contains(&base) {
            0..Layouts::PAIR_SIZE.into()
        } else {
            return Ok(None);
        };
        if offset < allowed.start || end > allowed.end || offset % i64::from(size) != 0 {
            return Err(
                self.fail(state, format!("the access at offset {offset} is misaligned or outside the frame"))
            );
        }
        let within = offset.rem_euclid(self.bytes());
        Ok(Some(((base, offset - within), 8 * within as u32)))
    }

    pub fn require_frame(&self, state: &State, in_slot: bool) -> Judged {
        match in_slot && state.sp != -i64::from(self.hints.frame.size) {
            true => Err(self.fail(state, "a slot is used while the frame is not there")),
            false => Ok(()),
        }
    }

    /// The bits of the device access that the code owes, if this is it.
    fn device(&mut self, state: &mut State<'m>, address: Term, size: u32, is_store: bool) -> Option<Term> {
        let Some(Effect::Device { at, bits, writes }) = state.phases[0].effect else { return None };
        (self.spot(address) == at && self.judge.terms.width(bits) == 8 * size && writes == is_store)
            .then_some(bits)
    }

    pub fn load(&mut self, state: &mut State<'m>, address: Term, size: u32) -> Judged<Term> {
        let at = self.spot(address);
        if let Some((cell, low)) = self.private(state, at, size)? {
            let cell = self.cell(state, cell);
            return Ok(self.judge.terms.extract(cell, low, 8 * size));
        }
        if let Some(bits) = self.device(state, address, size, false) {
            self.next_phase(state);
            return Ok(bits);
        }
        let phase = &state.phases[0];
        let copied =
            if let Some(Effect::Write(_, Content::From(from))) = &phase.effect { Some(from) } else { None };
        let near = (0..8).filter_map(|back| phase.loads.get(&(at.0, at.1.wrapping_sub(back))));
        let found = near.chain(copied).find(|reach| reach.holds(at, size).is_some()).copied();
        let in_slot = match found {
            Some(reach) => reach.in_slot,
            None => {
                let mut like: Vec<_> = phase.loads.values().filter(|reach| reach.size >= size).collect();
                like.sort_unstable_by_key(|reach| reach.at);
                let cases: Vec<_> = like.iter().map(|reach| self.address_at(reach.at)).collect();
                let cases: Vec<_> = cases.into_iter().map(|own| self.judge.terms.eq(own, address)).collect();
                let goal = self.judge.terms.any(cases);
                let offset = self.code.offset(state.pc);
                self.judge.require(state.path, goal, || {
                    format!("at +{offset:#x}, the code loads {size} bytes that the module does not")
                })?;
                like.iter().any(|reach| reach.in_slot)
            }
        };
        self.require_frame(state, in_slot)?;
        Ok(self.contents(phase.memory, at, size))
    }

    pub fn store(&mut self, state: &mut State<'m>, address: Term, bits: Term) -> Judged {
        let (at, size) = (self.spot(address), self.judge.terms.width(bits) / 8);
        if let Some((cell, low)) = self.private(state, at, size)? {
            let (old, top) = (self.cell(state, cell), low + 8 * size);
            let terms = &mut self.judge.terms;
            let above = (top < self.bits).then(|| terms.extract(old, top, self.bits - top));
            let parts: Vec<_> = above
                .into_iter()
                .chain([bits])
                .chain((low > 0).then(|| terms.extract(old, 0, low)))
                .collect();
            state.cells.insert(cell, if let [whole] = parts[..] { whole } else { terms.concat(&parts) });
            return Ok(());
        }
        if let Some(expected) = self.device(state, address, size, true) {
            self.same(state, expected, bits, || "the value written to the device".into())?;
            self.next_phase(state);
            return Ok(());
        }
        let (to, content) = match &state.phases[0].effect {
            Some(Effect::Write(to, content)) if size <= to.align => (*to, content.clone()),
            _ => {
                return Err(
                    self.fail(state, format!("the code stores {size} bytes where {}", self.owed(state)))
                );
            }
        };
        let within = match to.holds(at, size) {
            Some(within) => within,
            None => {
                let expected = self.address_at(to.at);
                self.same(state, expected, address, || "the address of the store".into()).map(|()| 0)?
            }
        };
        let expected = match content {
            Content::Word(parts) => self.judge.terms.extract(
                parts[(within / self.bytes()) as usize],
                8 * within as u32 % self.bits,
                8 * size,
            ),
            Content::Zeros => self.judge.terms.bits(8 * size, 0),
            Content::From(from) => {
                self.contents(state.phases[0].memory, (from.at.0, from.at.1.wrapping_add(within)), size)
            }
        };
        self.same(state, expected, bits, || "the value stored".into())?;
        self.require_frame(state, to.in_slot)?;
        // Once a write has begun, only a copy's source is as it was.
        let phase = &mut state.phases[0];
        phase.loads.clear();
        phase.written.push(within..within + i64::from(size));
        phase.written.sort_unstable_by_key(|range| range.start);
        if phase
            .written
            .iter()
            .fold(0, |done, range| if range.start <= done { done.max(range.end) } else { done })
            == i64::from(to.size)
        {
            self.next_phase(state);
        }
        Ok(())
    }
}
