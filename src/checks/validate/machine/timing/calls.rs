//! Follows secrets into and out of calls.
//!
//! Claim: a function of the module is followed with the arguments of each call, and one outside it does no more than
//! its declaration says. Only the words of the convention and the saved registers survive a call, as `validate` has proved.

use sysi_ir::abi::secrets::{Holding, Signature, scrubbed_for};
use sysi_ir::abi::{Convention, Location, Passing, Word, platform};
use sysi_ir::{Name, Type};
use sysi_riscv::{Reg, RegSet, Roles, Routine};

use super::super::code::{Address, Instruction};
use super::frame::{Body, Holder, State};
use super::memory::{Exact, Object, Value};
use super::steps::Next;
use super::{Checked, Timing};

/// Past so many kinds of call of one function, the offsets in its arguments are forgotten. That ends a recursion.
const MOST_CALLS: usize = 64;
/// Where the buffers that RV32 passes in memory are imagined, far above any frame.
const PAIRS: i64 = 1 << 40;

fn pair(number: usize) -> Value {
    Value::exactly(Exact::Frame(PAIRS + 16 * number as i64))
}

impl<'m> Timing<'m> {
    fn gather(&self, body: &Body, state: &State, words: &[Word], pair: Option<&Value>) -> Vec<Value> {
        let bytes = self.module.target.register_bytes().into();
        let word = |word: &Word| {
            let parts = body.holders(state, &self.memory, word, pair).into_iter();
            let parts = parts.map(|holder| body.loosened(body.held(state, &self.memory, holder, bytes)));
            parts.fold(Value::default(), |all, part| all.or(&part))
        };
        words.iter().map(word).collect()
    }

    fn scatter(
        &mut self,
        body: &Body,
        state: &mut State,
        words: &[Word],
        values: &[Value],
        pair: Option<&Value>,
    ) {
        for (word, value) in words.iter().zip(values) {
            for holder in body.holders(state, &self.memory, word, pair) {
                self.hold(body, state, holder, value.clone());
            }
        }
    }

    fn hold(&mut self, body: &Body, state: &mut State, holder: Holder, value: Value) {
        match holder {
            Holder::Register(register) => state.set(register, value),
            Holder::At(address) => {
                _ = body.store(
                    state,
                    &mut self.memory,
                    address,
                    self.module.target.register_bytes().into(),
                    value,
                )
            }
        }
    }

    /// Follows a function that code outside the module may call.
    pub(super) fn enter_from_outside(&mut self, body: &'m Body<'m>) -> Checked<()> {
        let (name, interfaces) = (body.function.name, self.interfaces);
        let (convention, signature) = (&interfaces[name].convention, self.signature(name));
        let mut args: Vec<_> = (0..convention.arguments.len())
            .map(|at| Value::address(Object::Argument(name, at), Some(0)))
            .collect();
        for (at, (passing, words)) in convention.params.iter().enumerate() {
            let holding = signature.params.get(at).cloned().unwrap_or_default();
            match passing {
                Passing::Address | Passing::Copy => self.memory.declare(&args[words.start], &holding),
                Passing::Nothing | Passing::Scalar | Passing::Pair | Passing::Packed => {
                    let given = self.words_of(&holding, *passing, &convention.arguments[words.clone()]);
                    args.splice(words.clone(), given);
                }
            }
        }
        self.enter(body, args).map(drop)
    }

    fn signature(&self, symbol: Name) -> Signature {
        self.secrets.routines.get(&symbol).cloned().unwrap_or_default()
    }

    fn words_of(&mut self, holding: &Holding, passing: Passing, words: &[Word]) -> Vec<Value> {
        let offset =
            |at: usize, word: &Word| if passing == Passing::Pair { 8 * at as u32 } else { word.offset };
        words.iter().enumerate().map(|(at, word)| self.memory.word_of(holding, offset(at, word))).collect()
    }

    /// The results, or `None` while it is not known to return.
    fn enter(&mut self, body: &'m Body<'m>, mut args: Vec<Value>) -> Checked<Option<Vec<Value>>> {
        let (name, interfaces) = (body.function.name, self.interfaces);
        let known = self.results.entry(name).or_default();
        if known.len() >= MOST_CALLS && !known.contains_key(&args) {
            args = args.into_iter().map(|arg| arg.moved(None)).collect();
        }
        let before = known.entry(args.clone()).or_default().clone();
        if !self.entered.insert((name, args.clone())) {
            return Ok(before);
        }
        let (convention, mut state) = (&interfaces[name].convention, State::default());
        state.set(Reg::SP, Value::exactly(Exact::Frame(0)));
        state.set(Reg::RA, Value::default());
        state.set(Reg::A0, if self.returns_in_memory(convention) { pair(0) } else { Value::secret() });
        for (at, word) in convention.arguments.iter().enumerate() {
            if let Location::Behind { pointer, offset: 0 } = word.location {
                let holder = state.holder(pointer);
                self.hold(body, &mut state, holder, pair(at + 1));
            }
        }
        self.scatter(body, &mut state, &convention.arguments, &args, None);
        let returns = self.walk(body, state)?;
        let each = returns.iter().map(|state| self.gather(body, state, &convention.results, Some(&pair(0))));
        let after = each
            .chain(before.clone())
            .reduce(|all, next| all.into_iter().zip(next).map(|(a, b)| a.or(&b)).collect());
        self.memory.has_grown |= after != before;
        self.results.entry(name).or_default().insert(args, after.clone());
        Ok(after)
    }

    fn returns_in_memory(&self, convention: &Convention) -> bool {
        convention.result == Passing::Pair && self.module.target.splits_words()
    }

    pub(super) fn call(
        &mut self,
        body: &'m Body<'m>,
        state: &mut State,
        at: usize,
        link: Reg,
        to: Address,
    ) -> Checked<Next> {
        let callee = match to {
            Address::Symbol(name) => name,
            Address::Own(_) => body.function.name,
            Address::Low(_) => return Err("it calls an address that is a bare number".into()),
        };
        let (target, interfaces) = (self.module.target, self.interfaces);
        let kept = Roles::of(target).callee_saved | RegSet::RESERVED;
        if callee == Routine::Scrub.symbol() {
            return if link == Reg::ZERO {
                Ok(Next::Return { scrubs: true })
            } else {
                Err("it scrubs before its end".into())
            };
        } else if let Some(results) = self.run_time(body, state, callee)? {
            state.keep_only(kept);
            [Reg::A0, Reg::A1].into_iter().for_each(|register| state.set(register, results.clone()));
        } else {
            let convention =
                &interfaces.get(callee).ok_or("it calls a function that is not known")?.convention;
            let (args, pair) = (self.gather(body, state, &convention.arguments, None), state.get(Reg::A0));
            let results = match self.bodies.get(&callee) {
                Some(inner) => self.enter(inner, args)?,
                None if self.module.functions.iter().any(|it| it.name == callee) => {
                    return Err("it calls a function that cannot be read".into());
                }
                None => self.outside(Object::Made(body.function.name, at), callee, convention, &args),
            };
            let Some(results) = results else { return Ok(Next::To(Vec::new())) };
            state.keep_only(kept);
            self.scatter(body, state, &convention.results, &results, Some(&pair));
        }
        state.set(Reg::RA, Value::default());
        Ok(if link == Reg::ZERO { Next::Return { scrubs: false } } else { Next::To(vec![at + 1]) })
    }

    /// If the callee is one that stands for instructions, gives its result.
    fn run_time(&mut self, body: &Body, state: &State, callee: Name) -> Checked<Option<Value>> {
        let (target, operand) = (self.module.target, |at| body.loosened(state.get(Reg::argument(at))));
        let all_public = |operands: &[usize]| match operands.iter().any(|&at| operand(at).is_secret) {
            true => Err(format!("the time of `{callee}` depends on a secret")),
            false => Ok(Value::default()),
        };
        let first = |count: u32| all_public(&Vec::from_iter(0..count as usize));
        Ok(Some(match (Routine::named(callee, target), callee.as_str()) {
            (Some(Routine::Steady(_)), _) => operand(0).or(&operand(1)).moved(None),
            (Some(Routine::Instruction(_) | Routine::Scrub), _) => first(2)?,
            (Some(Routine::Division(_)), _) => first(4)?,
            (Some(Routine::Float(op)), _) => {
                first(op.operand_bits().div_ceil(target.register_bits()) * op.arity() as u32)?
            }
            (None, "memcpy" | "memmove" | "memset") => {
                first(3)?;
                let (to, from, size) = (operand(0), operand(1), operand(2).number());
                if callee != "memset" {
                    if to.points.is_empty() && self.memory.load(&from, size).is_secret {
                        return Err("a secret is copied to memory that is not known".into());
                    }
                    self.memory.copy(&to, &from, size);
                }
                to
            }
            (None, _) => return Ok(None),
        }))
    }

    fn outside(
        &mut self,
        made: Object,
        callee: Name,
        convention: &Convention,
        args: &[Value],
    ) -> Option<Vec<Value>> {
        let (signature, declared) =
            (self.signature(callee), self.module.externs.iter().find(|it| it.name == callee)?);
        for ((passing, words), holding) in convention.params.iter().zip(&signature.params) {
            match (passing, &holding.buffers[..]) {
                (Passing::Address, _) => self.memory.declare(&args[words.start], holding),
                (Passing::Pair, [(_, element)]) => {
                    self.memory.declare(&args[words.start].clone().moved(None), element)
                }
                _ => {}
            }
        }
        if convention.result == Passing::Copy {
            self.memory.declare(&args[0], &signature.result);
        }
        let mut results = self.words_of(&signature.result, convention.result, &convention.results);
        if callee == platform::ALLOC.symbol {
            results.fill(Value::address(made, Some(0)));
        }
        Some(results).filter(|_| declared.signature.result != Type::Never)
    }

    /// At a return. The routine clears `a2` bytes of stack, and the scratch registers but `a0` and `a1`.
    pub(super) fn check_scrubbed(&mut self, body: &Body, state: &State, scrubs: bool) -> Checked<()> {
        if !body.function.attributes.scrub {
            return Ok(());
        } else if !scrubs {
            return Err("it returns without scrubbing".into());
        }
        let depth = self.depth(body.function.name).ok_or("recursion gives its stack no bound")?;
        if state.get(Reg::argument(2)).number() != Some(depth as i64) {
            return Err(format!("it does not scrub exactly the {depth} bytes of stack that it takes"));
        }
        let results = &self.interfaces[body.function.name].convention.results;
        let holders: Vec<_> =
            results.iter().flat_map(|word| body.holders(state, &self.memory, word, Some(&pair(0)))).collect();
        let is_result =
            |register| holders.iter().any(|it| matches!(*it, Holder::Register(own) if own == register));
        let left = [Reg::A0, Reg::A1].into_iter().find(|&it| !is_result(it) && state.get(it).is_secret);
        left.map_or(Ok(()), |register| Err(format!("a secret is left in `{register}`")))
    }

    fn depth(&mut self, name: Name) -> Option<u64> {
        let Some(body) = self.bodies.get(&name) else { return Some(scrubbed_for(name)) };
        if let Some(&known) = self.depths.get(&name) {
            return known;
        }
        self.depths.insert(name, None);
        let mut below = 0;
        for &instruction in &body.code.instructions {
            let Instruction::Jump { link, to, .. } = instruction else { continue };
            match to {
                Address::Symbol(callee) if callee != Routine::Scrub.symbol() => {
                    below = below.max(self.depth(callee)?)
                }
                Address::Own(_) if link != Reg::ZERO => return None,
                Address::Symbol(_) | Address::Own(_) | Address::Low(_) => {}
            }
        }
        self.depths.insert(name, Some(body.frame_size + below));
        self.depths[&name]
    }
}
