//! The code's loads and stores.
//!
//! Claim: each is within the bytes of the frame that only the code knows of, or is part of one that the module
//! makes between the same two events. A store there writes what the module writes.

use sysi_ir::abi::Layouts;
use sysi_riscv::Reg;
use sysi_simulation::{Access, Accesses, Judged, Need, require};
use sysi_smt::{Sort, Term};

use super::state::{Checker, Content, Effect, Spot, State};

impl<'m> Checker<'m> {
    pub fn contents(&mut self, state: &mut State, (base, offset): Spot, size: u32) -> Term {
        let terms = &mut self.judge.terms;
        let memory = *state.own.memory.get_or_insert_with(|| terms.fresh(Sort::Memory));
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
            state.own.sp..self.convention.stack_bytes.into()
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
        match in_slot && state.own.sp != -self.frame_size {
            true => Err(self.fail(state, "a slot is used while the frame is not there")),
            false => Ok(()),
        }
    }

    /// The bits of the device access that the code owes, if this is it.
    fn device(&mut self, state: &mut State<'m>, address: Term, size: u32, is_store: bool) -> Option<Term> {
        let Some(Effect::Device { at, bits, writes }) = state.own.owed else { return None };
        (self.spot(address) == at && self.judge.terms.width(bits) == 8 * size && writes == is_store)
            .then_some(bits)
    }

    /// An access of the code, which can be to a slot if the frame is there.
    fn access(&self, state: &State, (base, offset): Spot, size: u32, writes: bool) -> Access {
        Access {
            base,
            offset,
            size,
            align: size,
            writes,
            space: usize::from(state.own.sp == -self.frame_size),
        }
    }

    /// `None` if the module may make this load only after its branch.
    pub fn fetch(&mut self, state: &mut State<'m>, address: Term, size: u32) -> Judged<Option<Term>> {
        let at = self.spot(address);
        if let Some((cell, low)) = self.private(state, at, size)? {
            if 8 * size > self.bits {
                return Ok(Some(self.float_cell(state, cell)));
            }
            let cell = self.cell(state, cell);
            return Ok(Some(self.judge.terms.extract(cell, low, 8 * size)));
        }
        if let Some(bits) = self.device(state, address, size, false) {
            state.own.has_done_it = true;
            return Ok(Some(bits));
        }
        let wanted = self.access(state, at, size, false);
        match state.own.owed {
            Some(Effect::Write(_, Content::From(from))) if from.contains(&wanted) => {
                self.require_frame(state, from.space > 0)?
            }
            _ if self.is_ahead(state) && state.accesses.covering(&wanted, |_| true).is_none() => {
                return Ok(None);
            }
            _ => require(self, state, &Need::Access(wanted))?,
        }
        Ok(Some(self.contents(state, at, size)))
    }

    /// `false` if the module may make this store only after its branch.
    pub fn store(&mut self, state: &mut State<'m>, address: Term, bits: Term) -> Judged<bool> {
        let (at, size) = (self.spot(address), self.judge.terms.width(bits) / 8);
        if let Some((cell, low)) = self.private(state, at, size)? {
            if 8 * size > self.bits {
                self.set_float_cell(state, cell, bits);
                return Ok(true);
            }
            let (old, top) = (self.cell(state, cell), low + 8 * size);
            let terms = &mut self.judge.terms;
            let above = (top < self.bits).then(|| terms.extract(old, top, self.bits - top));
            let parts: Vec<_> = above
                .into_iter()
                .chain([bits])
                .chain((low > 0).then(|| terms.extract(old, 0, low)))
                .collect();
            state.own.cells.insert(cell, if let [whole] = parts[..] { whole } else { terms.concat(&parts) });
            return Ok(true);
        }
        if let Some(expected) = self.device(state, address, size, true) {
            self.same(state, expected, bits, || "the value written to the device".into())?;
            state.own.has_done_it = true;
            return Ok(true);
        }
        let (to, content) = match &state.own.owed {
            Some(Effect::Write(to, content)) if size <= to.align.min(to.size) => (*to, content.clone()),
            _ if self.is_ahead(state) => return Ok(false),
            _ => {
                return Err(
                    self.fail(state, format!("the code stores {size} bytes where {}", self.owed(state)))
                );
            }
        };
        let within = if to.contains(&self.access(state, at, size, true)) {
            at.1.wrapping_sub(to.offset)
        } else {
            let expected = self.address_at((to.base, to.offset));
            self.same(state, expected, address, || "the address of the store".into()).map(|()| 0)?
        };
        let expected = match content {
            Content::Word(parts) if 8 * size > self.bits => self.joined(&parts),
            Content::Word(parts) => self.judge.terms.extract(
                parts[(within / self.bytes()) as usize],
                8 * within as u32 % self.bits,
                8 * size,
            ),
            Content::Zeros => self.judge.terms.bits(8 * size, 0),
            Content::From(from) => self.contents(state, (from.base, from.offset.wrapping_add(within)), size),
        };
        self.same(state, expected, bits, || "the value stored".into())?;
        self.require_frame(state, to.space > 0)?;
        // Once a write has begun, only a copy's source is as it was.
        state.accesses = Accesses::default();
        let written = &mut state.own.written;
        written.push(within..within + i64::from(size));
        written.sort_unstable_by_key(|range| range.start);
        let done = written
            .iter()
            .fold(0, |done, range| if range.start <= done { done.max(range.end) } else { done });
        state.own.has_done_it = done == i64::from(to.size);
        Ok(true)
    }
}
