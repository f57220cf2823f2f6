//! The calling convention: how words arrive, are passed on, and are returned, and what a call keeps.
//!
//! Claim: a function that is entered as the convention says returns as it says, and makes each call so. On
//! entry nothing else is known. After a call only its results, the registers that the callee saves or
//! never writes, and the caller's own frame are.

use super::code::Address;
use super::state::{Checker, Content, Effect, Parts, Spot, State};
use sysi_ir::Name;
use sysi_ir::abi::{Convention, Layouts, Location, Part, Passing, Word};
use sysi_ir::graph::sysi::Call;
use sysi_riscv::{Inst, Reg, RegSet, Roles, Routine};
use sysi_simulation::Judged;
use sysi_smt::{Sort, Term};

/// A register, or as many bytes of memory.
#[derive(Clone, Copy)]
pub enum Holder {
    Register(Reg),
    Cell(Spot),
}

/// The registers of a function's arguments that may hold anything.
#[derive(Clone, Copy, Default)]
struct Unread(RegSet);

impl Unread {
    fn has(self, holder: Holder) -> bool {
        matches!(holder, Holder::Register(register) if self.0.contains(register))
    }
}

impl<'m> Checker<'m> {
    pub fn held(&mut self, state: &mut State, holder: Holder) -> Term {
        match holder {
            Holder::Register(register) => self.get(state, register),
            Holder::Cell(at) => self.cell(state, at),
        }
    }

    pub fn hold(&self, state: &mut State, holder: Holder, term: Term) {
        match holder {
            Holder::Register(register) => state.own.registers[register.index()] = Some(term),
            Holder::Cell(at) => _ = state.own.cells.insert(at, term),
        }
    }

    fn unread_by(&self, function: Name) -> Unread {
        Unread(self.program.unread.get(&function).copied().unwrap_or_default())
    }

    fn holder(&self, state: &State, part: Part) -> Holder {
        match part {
            Part::Register(number) => Holder::Register(Reg::argument(number.into())),
            Part::Float(number, _) => Holder::Register(Reg::float_argument(number.into())),
            Part::Stack(offset) => Holder::Cell(self.in_stack(state.own.sp + i64::from(offset))),
        }
    }

    /// Where each part of a word travels. `pair` is the memory of a buffer, if not that which its pointer has.
    fn holders(&mut self, state: &mut State, word: &Word, pair: Option<Spot>) -> Vec<Holder> {
        match word.location {
            Location::One(part) => vec![self.holder(state, part)],
            Location::Two(low, high) => vec![self.holder(state, low), self.holder(state, high)],
            Location::Behind { pointer, offset } => {
                let (base, start) = pair.unwrap_or_else(|| self.pointer(state, pointer));
                (0..word.width.bytes())
                    .step_by(self.bytes() as usize)
                    .map(|at| Holder::Cell((base, start.wrapping_add((offset + at).into()))))
                    .collect()
            }
        }
    }

    /// What each of a word's holders holds.
    fn carried(&mut self, word: &Word, parts: &Parts) -> Parts {
        word.float()
            .map_or(parts.clone(), |format| smallvec::smallvec![self.in_float_register(format, parts)])
    }

    fn pointer(&mut self, state: &mut State, part: Part) -> Spot {
        let address = self.held(state, self.holder(state, part));
        self.spot(address)
    }

    fn returns_in_memory(&self, convention: &Convention) -> bool {
        convention.result == Passing::Pair && self.program.target.splits_words()
    }

    /// The state on entry.
    pub fn enter(&mut self) -> State<'m> {
        let mut state = State { own: self.machine_at(0, 0), ..State::default() };
        self.preserved
            .iter()
            .for_each(|kept| state.own.registers[kept.index()] = Some(self.entry[kept.index()]));
        state.own.flags = self.entry_flags;
        let unread = self.unread_by(self.function.name);
        if self.returns_in_memory(self.convention) {
            self.result_pointer = Some(self.get(&mut state, Reg::A0));
            self.pairs.extend(self.result_pointer);
        }
        for (word, &param) in self.convention.arguments.iter().zip(&self.function.blocks[0].params) {
            if let Location::Behind { pointer, offset: 0 } = word.location {
                let (base, _) = self.pointer(&mut state, pointer);
                self.pairs.push(base);
            }
            let mut parts = self.value(&state, param);
            if word.narrow_on_stack(self.program.target).is_some() {
                let (terms, bits) = (&mut self.judge.terms, word.width.bits());
                let slot =
                    [terms.fresh(Sort::Bits((self.bits - bits) as u8)), terms.extract(parts[0], 0, bits)];
                parts[0] = terms.concat(&slot);
            }
            self.holders(&mut state, word, None)
                .into_iter()
                .zip(self.carried(word, &parts))
                .filter(|&(holder, _)| !unread.has(holder))
                .for_each(|(holder, part)| self.hold(&mut state, holder, part));
        }
        state
    }

    pub fn leave(&mut self, state: &mut State<'m>, to: Term, results: &[Parts]) -> Judged {
        self.same(state, self.way_back, to, || "the return address".into())?;
        if state.own.sp != 0 {
            return Err(self.fail(state, "`sp` is not restored"));
        }
        let kept = if self.is_handler() { self.preserved } else { self.preserved.without(Reg::RA) };
        for register in kept.iter() {
            let held = self.get(state, register);
            self.same(state, self.entry[register.index()], held, || {
                format!("the saved register `{register}`")
            })?;
        }
        if let Some(entry) = self.entry_flags {
            let held = self.flags(state);
            self.same(state, entry, held, || "the register `fflags`".into())?;
        }
        let pair = self.result_pointer.map(|base| (base, 0));
        self.passes(state, &self.convention.results, results, (pair, Unread::default()), &|at| {
            format!("word {at} of the result")
        })
    }

    fn passes(
        &mut self,
        state: &mut State,
        words: &[Word],
        values: &[Parts],
        (pair, unread): (Option<Spot>, Unread),
        what: &dyn Fn(usize) -> String,
    ) -> Judged {
        for (at, (word, parts)) in words.iter().zip(values).enumerate() {
            for (holder, part) in self.holders(state, word, pair).into_iter().zip(self.carried(word, parts)) {
                if !unread.has(holder) {
                    let held = self.held(state, holder);
                    self.same(state, part, held, || what(at))?;
                }
            }
        }
        Ok(())
    }

    fn is_named(&self, address: Address, name: &str) -> bool {
        self.code.address_of(Name::new(name)) == Some(address)
    }

    /// Whether a jump to this address is the call that the code owes.
    pub fn owes_call(&self, state: &State, to: Address) -> bool {
        matches!(state.own.owed, Some(Effect::Call { call, .. }) if self.code.address_of(call.callee) == Some(to))
    }

    /// Runs a callee, up to its return.
    pub fn call(&mut self, state: &mut State<'m>, to: Address) -> Judged {
        match state.own.owed.clone() {
            Some(Effect::Call { call, args, results }) if self.owes_call(state, to) => {
                self.call_function(state, call, &args, &results)?
            }
            Some(Effect::Write(target, content @ (Content::Zeros | Content::From(_))))
                if self.is_block_function(to, &content) =>
            {
                let (source, in_slot) = if let Content::From(from) = content {
                    (self.address_at((from.base, from.offset)), from.space > 0)
                } else {
                    (self.constant(0), false)
                };
                self.require_frame(state, in_slot || target.space > 0)?;
                for (at, expected) in
                    [self.address_at((target.base, target.offset)), source, self.constant(target.size.into())]
                        .into_iter()
                        .enumerate()
                {
                    let given = self.get(state, Reg::argument(at));
                    self.same(state, expected, given, || format!("argument {at} of the copy or fill"))?;
                }
                self.clobber(state, self.function.name);
            }
            _ => return self.call_routine(state, to),
        }
        state.own.has_done_it = true;
        Ok(())
    }

    fn is_block_function(&self, to: Address, content: &Content) -> bool {
        let names: &[&str] = if let Content::Zeros = content { &["memset"] } else { &["memcpy", "memmove"] };
        names.iter().any(|name| self.is_named(to, name))
    }

    fn call_routine(&mut self, state: &mut State<'m>, to: Address) -> Judged {
        let floats = sysi_ir::FloatOp::all().filter_map(|op| Routine::for_float(op, self.program.target));
        let found = Routine::all(self.program.target)
            .chain(
                Routine::for_secrets(self.program.target)
                    .filter(|&it| it != Routine::Scrub || self.function.attributes.scrub),
            )
            .chain(floats)
            .find(|it| self.code.address_of(it.symbol()) == Some(to));
        let results: Vec<Term> = match found {
            // The check of constant time sees that it clears no more stack than the function may take.
            Some(Routine::Scrub) => {
                let results = [Reg::A0, Reg::A1, Reg::float_argument(0), Reg::float_argument(1)];
                let kept = results.map(|register| state.own.registers[register.index()]);
                self.clobber(state, self.function.name);
                results
                    .into_iter()
                    .zip(kept)
                    .for_each(|(register, held)| state.own.registers[register.index()] = held);
                return Ok(());
            }
            Some(Routine::Instruction(op) | Routine::Steady(op)) => {
                Vec::from_iter(self.computed(state, Inst::registers(op, Reg::A0, Reg::A0, Reg::A1)))
            }
            Some(Routine::Division(op)) => {
                let args = [0, 1, 2, 3].map(|at| self.get(state, Reg::argument(at)));
                self.operators().wide(op, [args[0], args[1]], [args[2], args[3]]).into()
            }
            Some(Routine::Float(op)) => {
                let (count, args) =
                    (op.operand_bits().div_ceil(self.bits) as usize, (0..6).map(Reg::argument));
                let args: Vec<Term> =
                    args.take(count * op.arity()).map(|register| self.get(state, register)).collect();
                let result = self.on_floats(op, &args.chunks(count).map(Parts::from).collect::<Vec<_>>());
                result[..op.result_width().bits().div_ceil(self.bits) as usize].into()
            }
            None => {
                let name = if let Address::Symbol(name) = to { name } else { self.function.name };
                return Err(self.fail(state, format!("the code calls `{name}` where {}", self.owed(state))));
            }
        };
        self.clobber(state, self.function.name);
        for (at, result) in results.into_iter().enumerate() {
            self.hold(state, Holder::Register(Reg::argument(at)), result);
        }
        Ok(())
    }

    /// After a call that writes no more than `function` may.
    fn clobber(&self, state: &mut State, function: Name) {
        let kept = Roles::of(self.program.target).callee_saved | RegSet::RESERVED.without(Reg::RA);
        let reach = self.program.reach.get(&function).copied().unwrap_or(RegSet::ALL);
        (reach - kept).iter().for_each(|register| state.own.registers[register.index()] = None);
        state.own.flags = state.own.flags.filter(|_| (reach & RegSet::FLOATS).is_empty());
    }

    fn call_function(
        &mut self,
        state: &mut State<'m>,
        call: &Call,
        args: &[Parts],
        results: &[Parts],
    ) -> Judged {
        if sysi_ir::abi::hardware::handler_cause(call.callee).is_some() {
            return Err(self.fail(state, "a handler cannot be called"));
        }
        let convention = &self.program.interfaces[call.callee].convention;
        self.require_frame(state, call.lends.iter().any(|&region| self.is_slot(region)))?;
        self.passes(state, &convention.arguments, args, (None, self.unread_by(call.callee)), &|at| {
            format!("word {at} of the arguments of `{}`", call.callee)
        })?;
        // The callee may overwrite its arguments in memory, so they must be private and apart.
        let result = self.returns_in_memory(convention).then(|| self.pointer(state, Part::Register(0)));
        let mut pairs = Vec::from_iter(result);
        for word in &convention.arguments {
            pairs.extend(if let Location::Behind { pointer, offset: 0 } = word.location {
                Some(self.pointer(state, pointer))
            } else {
                None
            });
        }
        let stack = (self.in_stack(state.own.sp), convention.stack_bytes);
        let mut given = Vec::new();
        for ((base, start), size) in pairs.into_iter().map(|pair| (pair, Layouts::PAIR_SIZE)).chain([stack]) {
            for cell in
                (0..size.into()).step_by(self.bytes() as usize).map(|at| (base, start.wrapping_add(at)))
            {
                if start % i64::from(self.program.target.stack_alignment().min(8)) != 0
                    || given.contains(&cell)
                    || self.private(state, cell, self.bits / 8)?.is_none()
                {
                    return Err(self.fail(
                        state,
                        format!("the arguments of `{}` are not in memory of their own", call.callee),
                    ));
                }
                state.own.cells.insert(cell, self.unknown_register());
                given.push(cell);
            }
        }
        self.clobber(
            state,
            if self.program.reach.contains_key(&call.callee) { call.callee } else { self.function.name },
        );
        for (word, parts) in convention.results.iter().zip(results) {
            self.holders(state, word, result)
                .into_iter()
                .zip(self.carried(word, parts))
                .for_each(|(holder, part)| self.hold(state, holder, part));
        }
        Ok(())
    }
}
