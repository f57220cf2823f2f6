//! The relation at a cut: assumed when setting out from it, and proved on arriving.

use super::calls::Holder;
use super::state::{Checker, State};
use crate::ir::graph::Value;
use crate::ir::machine::hints::{BlockHint, Fact, Place};
use crate::riscv::Reg;
use crate::smt::Term;
use crate::symbolic::Judged;

/// What a place holds.
#[derive(Clone, Copy)]
enum Held {
    /// A value's low or high part.
    Part(Value, usize),
    /// What a register held on entry.
    Kept(Reg),
    Fixed(Term),
}

impl<'m> Checker<'m> {
    /// Checks the hints' shape, and indexes them.
    pub fn read_hints(&mut self) -> Judged {
        let (frame, wrong) = (&self.hints.frame, |what: &str| format!("the hints {what}"));
        if !frame.size.is_multiple_of(self.program.target.stack_alignment()) {
            return Err(self.judge.failure(wrong("misalign the frame")));
        }
        self.slot_extents =
            super::slots::extents(self.function, &self.slots, frame.size, &self.program.interfaces)
                .map_err(|what| self.judge.failure(wrong(&what)))?;
        // A value under another type would be a second name for it, which no definition brings up to date.
        let defined: rustc_hash::FxHashSet<_> = self.function.each_value().collect();
        for fact in self
            .hints
            .blocks
            .iter()
            .flat_map(|hint| &hint.facts)
            .map(|fact| fact.map(drop))
            .chain(self.hints.homes.iter().map(|fact| fact.map(drop)))
        {
            if let Fact::Low(value, ()) | Fact::High(value, ()) = fact
                && !defined.contains(&value)
            {
                return Err(self.judge.failure(wrong(&format!("name {value}, which is not there"))));
            }
        }
        for (at, hint) in self.hints.blocks.iter().enumerate() {
            match (self.hints_of.get_mut(hint.label.index()), self.code.index_at(hint.offset.into())) {
                (Some(hints), Some(index)) => {
                    self.is_hinted[index] = true;
                    hints.push(at)
                }
                _ => {
                    return Err(self.judge.failure(wrong(&format!(
                        "put {} where there is no such block or instruction",
                        hint.label
                    ))));
                }
            }
        }
        Ok(())
    }

    fn relation(&mut self, hint: &BlockHint) -> Judged<Vec<(Place, Held)>> {
        let saved = if hint.framed { &self.hints.frame.saved[..] } else { &[] };
        let home = |kept: Reg| {
            saved.iter().find(|it| it.0 == kept).map_or(Place::Register(kept), |it| Place::Stack(it.1))
        };
        let mut relation: Vec<_> = self.preserved.iter().map(|kept| (home(kept), Held::Kept(kept))).collect();
        for &fact in &hint.facts {
            let entry = match fact {
                Fact::Low(value, place) => Some((place, Held::Part(value, 0))),
                Fact::High(value, place) if self.bits == 32 => Some((place, Held::Part(value, 1))),
                Fact::Table(name, place) => {
                    self.code.address_of(name).map(|address| (place, Held::Fixed(self.address(address))))
                }
                Fact::Result(place) => self.result_pointer.map(|pointer| (place, Held::Fixed(pointer))),
                Fact::High(..) => None,
            };
            relation.push(entry.ok_or_else(|| {
                self.judge.failure(format!("the hint of {} names something that is not there", hint.label))
            })?);
        }
        Ok(relation)
    }

    fn place(&self, place: Place) -> Holder {
        match place {
            Place::Register(register) => Holder::Register(register),
            Place::Stack(offset) => Holder::Cell(self.in_stack(offset)),
        }
    }

    fn term_of(&mut self, state: &State, held: Held) -> Term {
        match held {
            Held::Part(value, part) => self.value(state, value)[part],
            Held::Kept(register) => self.entry[register.index()],
            Held::Fixed(term) => term,
        }
    }

    fn depth(&self, hint: &BlockHint) -> i64 {
        if hint.framed { -i64::from(self.hints.frame.size) } else { 0 }
    }

    /// Any state in which the hint holds.
    pub fn set_out(&mut self, hint: &BlockHint) -> Judged<State<'m>> {
        let mut state =
            self.start(self.code.index_at(hint.offset.into()).expect("a hint that has been read"));
        state.sp = self.depth(hint);
        state.registers[Reg::SP.index()] = Some(self.address_at(self.in_stack(state.sp)));
        let mut relation = self.relation(hint)?;
        relation.sort_by_key(|&(_, held)| matches!(held, Held::Part(value, _) if !self.is_fixed(value)));
        let mut placed = rustc_hash::FxHashSet::default();
        for (place, held) in relation {
            let (holder, term) = (self.place(place), self.term_of(&state, held));
            let earlier = match holder {
                Holder::Register(register) => state.registers[register.index()],
                Holder::Cell(at) => state.cells.get(&at).copied(),
            };
            let is_new = matches!(held, Held::Part(value, part) if !self.is_fixed(value) && placed.insert((value, part)));
            match (earlier, held) {
                (None, _) => self.hold(&mut state, holder, term),
                // Values that share a place are equal.
                (Some(earlier), Held::Part(value, part)) if is_new => {
                    let mut parts = self.value(&state, value);
                    parts[part] = earlier;
                    state.values.insert(value, parts);
                }
                (Some(earlier), _) => {
                    let equal = self.judge.terms.eq(earlier, term);
                    self.assume(&mut state, equal);
                }
            }
        }
        Ok(state)
    }

    /// Both sides are at this hint, and owe nothing.
    pub fn arrive(&mut self, state: &mut State<'m>, at: usize) -> Judged {
        let hint = &self.hints.blocks[at];
        if state.sp != self.depth(hint) || state.is_leaving {
            return Err(self.fail(state, format!("`sp` is not where the hint of {} has it", hint.label)));
        }
        for (place, held) in self.relation(hint)? {
            let (expected, found) = (self.term_of(state, held), self.held(state, self.place(place)));
            self.same(state, expected, found, || {
                let place = match place {
                    Place::Register(register) => format!("`{register}`"),
                    Place::Stack(offset) => format!("the stack at {offset}"),
                };
                let what = match held {
                    Held::Part(value, 0) => value.to_string(),
                    Held::Part(value, _) => format!("the high half of {value}"),
                    Held::Kept(register) => format!("the caller's `{register}`"),
                    Held::Fixed(_) => "the address".into(),
                };
                format!("on reaching {}, {what} in {place}", hint.label)
            })?;
        }
        self.check_homes(state, hint.label)?;
        if !std::mem::replace(&mut self.reached[at], true) {
            self.pending.push(at);
        }
        Ok(())
    }
}
