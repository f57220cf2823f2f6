//! A function of the module and its instructions, as the sides of a simulation.
//!
//! Claim: the two have one memory, apart from the bytes of the frame that only the code knows of. The module
//! waits at each write, device access and call until the code has done just that, so they always agree on it.
//! The code's position is the index of an instruction and the depth of `sp`. A cut keeps no terms, which is
//! why one unknown can stand for a value at every cut.

use sysi_ir::graph::Label;
use sysi_ir::graph::sysi::Function;
use sysi_ir::machine::TABLE_ENTRY;
use sysi_ir::machine::hints::FunctionHints;
use sysi_ir::relation::{Place, Side};
use sysi_riscv::{Linkage, Reg, RegSet};
use sysi_simulation::{Access, At, Event, Fork, Judge, Judged, Sides, Stop, prove};
use sysi_smt::{Engine, Path, Sort, Term};
use sysi_strategy::machine::{Outline, compare};

use super::Program;
use super::code::Code;
use super::execute::Next;
use super::homes::Homes;
use super::state::{Checker, Effect, Machine, State};

pub fn check(
    program: &Program,
    function: &Function,
    hints: &FunctionHints,
    code: &Code,
    engine: &Engine,
) -> Judged {
    let mut judge =
        Judge::new(engine, "validate", sysi_ir::Code::Validate, function.name, ["the module", "the code"]);
    judge.span = function.span;
    if !hints.frame.size.is_multiple_of(program.target.stack_alignment()) {
        return Err(judge.failure("the hints misalign the frame"));
    }
    let is_slot = |&(name, _): &(_, i64)| function.slots.iter().any(|slot| slot.name == name);
    let slots = hints.frame.slots.iter().copied().filter(is_slot).collect();
    let slot_extents = super::slots::extents(function, &slots, hints.frame.size, &program.interfaces)
        .map_err(|what| judge.failure(format!("the hints {what}")))?;
    let (bits, values) = (8 * program.target.register_bytes(), function.value_count());
    let float_bits = program.target.floats().map_or(bits, sysi_ir::Float::bits);
    let width = |index| if Reg::of_index(index).is_float() { float_bits } else { bits };
    let entry: [Term; Reg::COUNT] =
        std::array::from_fn(|index| judge.terms.fresh(Sort::Bits(width(index) as u8)));
    let (linkage, way_back) = match sysi_ir::abi::hardware::handler_cause(function.name) {
        None => (Linkage::Ordinary, entry[Reg::RA.index()]),
        Some(_) if function.signature.params.is_empty() && !function.signature.result.has_value() => {
            (Linkage::Handler, judge.terms.fresh(Sort::Bits(bits as u8)))
        }
        Some(_) => return Err(judge.failure("a handler has no parameters and no result")),
    };
    // A floating-point register that nothing writes needs no watching. An ordinary function's callees keep their own.
    let written = match linkage {
        Linkage::Ordinary => super::reach::own(code),
        Linkage::Handler => program.reach.get(&function.name).copied().unwrap_or(RegSet::ALL),
    };
    let has_flags = linkage == Linkage::Handler && program.target.floats().is_some();
    let entry_flags = has_flags.then(|| judge.terms.fresh(Sort::Bits(bits as u8)));
    let mut named = vec![None; values];
    function.each_value().for_each(|value| named[value.index()] = Some(value));
    let mut checker = Checker {
        program,
        function,
        convention: &program.interfaces[function.name].convention,
        frame_size: hints.frame.size.into(),
        code,
        bits,
        entry,
        entry_flags,
        way_back,
        judge,
        slots,
        slot_extents,
        homes: Homes::new(function, hints, &named, 64 / bits as usize),
        pairs: Vec::new(),
        result_pointer: None,
        addresses: Default::default(),
        own_places: Default::default(),
        preserved: linkage.preserved(program.target) & (RegSet::INTEGERS | written),
        shifted: Default::default(),
        named,
        definitions: vec![None; values],
        unknowns: vec![None; values],
        hinted: hints.blocks.iter().filter_map(|hint| code.index_at(hint.offset.into())).collect(),
    };
    checker.find_definitions();
    let (preserved, splits_words) = (checker.preserved, program.target.splits_words());
    let outline = Outline { function, hints, offsets: &code.offsets, preserved, has_flags, splits_words };
    prove(&mut checker, |simulation| compare(simulation, &outline))
}

impl<'m> Checker<'m> {
    fn step_code(&mut self, state: &mut State<'m>) -> Judged<Stop> {
        if let Some(address) = state.own.jumps_to {
            let address = self.chosen_address(state, address);
            let Some(index) = self.own_instruction(state, address)? else {
                return Ok(Stop::Event(Event::Return));
            };
            (state.own.pc, state.own.jumps_to) = (index, None);
            return Ok(Stop::Moved);
        }
        match self.execute(state)? {
            Next::On => {}
            Next::To(address) => state.own.jumps_to = Some(address),
            Next::Blocked => return Ok(Stop::Blocked),
            Next::Branch(taken, target) => {
                let falls = self.judge.terms.not(taken);
                let is_the_modules = [taken, falls].iter().any(|&it| self.judge.is_assumed(state.path, it))
                    || self.is_ahead(state) && self.hinted.contains(&target);
                if is_the_modules || !self.skip(state, taken, target)? {
                    return Ok(Stop::Fork(Fork::Branch(taken)));
                }
            }
        }
        Ok(state.stops[0].filter(|_| state.own.has_done_it).unwrap_or(Stop::Moved))
    }

    /// An address in a table, given the index that the module's `switch` has taken.
    fn chosen_address(&mut self, state: &State, address: Term) -> Term {
        let Some((index, number)) = state.own.chosen else { return address };
        let terms = &mut self.judge.terms;
        let excess = terms.sub(index, number);
        let scaled = terms.shl_by(excess, TABLE_ENTRY.ilog2());
        let entry = terms.sub(address, scaled);
        let (base, _) = self.spot(entry);
        if self.own_places.contains_key(&base) { entry } else { address }
    }

    fn place_code(state: &mut State) {
        state.at[1] = At { block: state.own.pc, index: state.own.sp.unsigned_abs() as usize };
    }

    fn float_value(&self, format: sysi_ir::Float, index: usize) -> Option<sysi_ir::graph::Value> {
        self.named.get(index).copied().flatten().filter(|_| Some(format) <= self.program.target.floats())
    }

    /// The value and the part of it that a place is.
    fn part(&self, place: Place) -> Option<(sysi_ir::graph::Value, usize)> {
        let Place::Value(Side::Before, index) = place else { return None };
        Some(((*self.named.get(index / 2)?)?, index % 2)).filter(|&(_, part)| part < 64 / self.bits as usize)
    }
}

impl<'m> Sides<'m> for Checker<'m> {
    type State = Machine<'m>;

    fn judge(&mut self) -> &mut Judge<'m> {
        &mut self.judge
    }

    fn start(&mut self) -> Judged<State<'m>> {
        Ok(self.enter())
    }

    fn step(&mut self, state: &mut State<'m>, side: Side) -> Judged<Stop> {
        if side == Side::Before {
            return Ok(self.step_module(state));
        }
        self.step_code(state).inspect(|_| Self::place_code(state))
    }

    fn take(&mut self, state: &mut State<'m>, side: Side, edge: usize) -> Judged {
        match side {
            Side::Before => self.take_edge(state, edge),
            Side::After => {
                let Next::Branch(_, target) = self.execute(state)? else {
                    unreachable!("the code is at a branch")
                };
                state.own.pc = [target, state.own.pc + 1][edge];
                Self::place_code(state);
            }
        }
        Ok(())
    }

    /// The code's instructions were held to the module's effect as they ran, but for a return.
    fn meet(&mut self, state: &mut State<'m>) -> Judged<bool> {
        if let Some(Effect::Return(results)) = state.own.owed.take() {
            return self.leave(state, state.own.jumps_to.expect("an address"), &results).map(|()| false);
        }
        (state.own.memory, state.own.written, state.own.has_done_it) = Default::default();
        state.at[0].index += 1;
        Ok(true)
    }

    fn read(&mut self, state: &mut State<'m>, place: Place) -> Judged<Term> {
        let found = match place {
            Place::Value(..) | Place::Memory(..) => {
                self.part(place).map(|(value, part)| self.value(state, value)[part])
            }
            Place::Register(register) => Some(self.get(state, register)),
            Place::Stack(offset) => Some(self.cell(state, self.in_stack(offset))),
            Place::Float(format, index) => self.float_value(format, index).map(|value| {
                let parts = self.value(state, value);
                self.in_float_register(format, &parts)
            }),
            Place::FloatStack(offset) => Some(self.float_cell(state, self.in_stack(offset))),
            Place::Flags => Some(self.flags(state)),
            Place::FlagsOnEntry => self.entry_flags,
            Place::OnEntry(register) => Some(self.entry[register.index()]),
            Place::Symbol(name) => self.code.address_of(name).map(|address| self.address(address)),
            Place::ResultAddress => self.result_pointer,
        };
        found.ok_or_else(|| self.judge.failure("a hint names something that is not there"))
    }

    fn write(&mut self, state: &mut State<'m>, place: Place, term: Term) {
        if let Some((value, part)) = self.part(place) {
            let mut parts = self.value(state, value);
            parts[part] = term;
            state.own.values.insert(value, parts);
        } else if let Place::Register(register) = place {
            state.own.registers[register.index()] = Some(term);
        } else if let Place::Stack(offset) = place {
            state.own.cells.insert(self.in_stack(offset), term);
        } else if let Place::FloatStack(offset) = place {
            self.set_float_cell(state, self.in_stack(offset), term);
        } else if place == Place::Flags {
            state.own.flags = Some(term);
        } else if let Place::Float(format, index) = place
            && let Some(value) = self.float_value(format, index)
            && self.judge.terms.width(term) == self.float_bits()
        {
            // Only the value's bits of that format are in the register.
            let old = self.value(state, value);
            let (whole, terms) = (self.joined(&old), &mut self.judge.terms);
            let low = terms.extract(term, 0, format.bits());
            let above = (format.bits() < 64 && value.ty() != sysi_ir::ValueType::I32)
                .then(|| terms.extract(whole, 32, 32));
            let bits = self.joined(&[low].into_iter().chain(above).collect::<Vec<_>>());
            state.own.values.insert(value, self.extended(bits, true));
        }
    }

    fn unknown(&mut self, _: &mut State<'m>, _: Place) -> Option<Term> {
        None
    }

    /// Space 1 is the slots, which the code can reach only while its frame is there.
    fn vouches(&self, made: &Access, wanted: &Access) -> bool {
        made.space <= wanted.space
    }

    fn set_out(&mut self, state: &mut State<'m>) -> Judged {
        if state.path != Path::START || !State::default().is_within(state) {
            return Err(self.judge.failure("a cut in machine code keeps what came before it"));
        }
        state.own = self.machine_at(state.at[1].block, -(state.at[1].index as i64));
        state.own.origin = Some(Label(state.at[0].block as u32));
        Ok(())
    }

    fn arrive(&mut self, state: &mut State<'m>) -> Judged {
        if state.at[0].index > 0 || state.own.jumps_to.is_some() || state.own.is_leaving {
            return Err(self.fail(state, "the code is leaving, or the module within a block, at a cut"));
        }
        self.check_homes(state, Label(state.at[0].block as u32))
    }
}
