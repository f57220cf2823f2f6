//! A call is an event: both sides make it with the same arguments and the same memory within its
//! reach, and then get the same unknown result and contents.

use smallvec::smallvec;

use super::follow::Point;
use super::memory::{At, Space};
use super::places::Found;
use super::state::{Checker, Exit, Flow, Side, Value};
use crate::abi::{Convention, Passing, Word, platform};
use crate::ir::graph::sysi as ir;
use crate::ir::tree::checked::{Arg, Call, Expr};
use crate::ir::{Mode, Name, Region, Scalar, Type, Width};
use crate::smt::{Sort, Term};
use crate::symbolic::{self, Judged};

enum Argument {
    /// With the variable that it was moved from, if one.
    Given(Value, Option<Name>),
    /// With its length, if it is lent as a buffer.
    Lent(At, Option<Term>),
}

/// At a call boundary these are sign-extended.
fn unsigned_32(ty: Type) -> Option<Scalar> {
    ty.scalar().filter(|ty| ty.width() == Width::U32)
}

impl<'a> Checker<'_, 'a> {
    pub fn run_call(&mut self, call: &Call<'a>) -> Flow {
        let (params, result) = self.declarations.signatures[&call.callee];
        let evaluate = |arg: &Arg<'a>| match arg {
            Arg::Value(arg) => self.run(arg.value).map(|value| vec![value]),
            Arg::Lend(arg) => self.operands(arg.place),
        };
        let operands = call.args.iter().map(evaluate).collect::<Flow<Vec<_>>>()?;
        let mut args = Vec::new();
        for ((arg, param), mut operands) in call.args.iter().zip(params).zip(operands) {
            args.push(match arg {
                Arg::Value(arg) => Argument::Given(
                    operands.remove(0),
                    if let Expr::Move(moved) = arg.value { Some(moved.name) } else { None },
                ),
                Arg::Lend(arg) => match (self.find(arg.place, &operands), param.mode, param.ty) {
                    (place, _, Type::Buf(_)) => {
                        let (first, length) = self.elements(&place, arg.ty);
                        Argument::Lent(first, Some(length))
                    }
                    (place, Mode::Ref, Type::Cells(_)) => Argument::Given(self.read(&place, arg.ty), None),
                    (Found::Memory(at), ..) => Argument::Lent(at, None),
                    _ => {
                        return Err(self
                            .judge
                            .failure(format!("what is lent as `{}` has no slot", param.name))
                            .into());
                    }
                },
            });
        }
        let params: Vec<_> = params.iter().map(|param| (param.mode, param.name, param.ty)).collect();
        self.call(self.declarations.symbol(self.function.mode, call.callee), &params, result, &args)
    }

    pub fn call_platform<const N: usize>(&mut self, callee: platform::Function, args: [Value; N]) -> Flow {
        let params: Vec<_> =
            callee.params.iter().map(|&(name, ty)| (Mode::Value, Name::new(name), ty)).collect();
        self.call(
            callee.symbol.into(),
            &params,
            callee.result,
            &args.map(|value| Argument::Given(value, None)),
        )
    }

    fn call(&mut self, symbol: Name, params: &[(Mode, Name, Type)], result: Type, args: &[Argument]) -> Flow {
        let convention = Convention::new(self.layouts, params.iter().copied(), result);
        // The source reads what it packs before the module's side does.
        let pack = |(at, arg): (usize, &Argument)| match arg {
            Argument::Given(value, _) => self.pack(convention.params[at].0, params[at].2, value),
            Argument::Lent(..) => Value::new(),
        };
        let packed: Vec<_> = args.iter().enumerate().map(pack).collect();
        let call = match self.catch_up()? {
            Point::Event(ir::Instr::Call(call)) if call.callee == symbol => call,
            other @ (Point::Event(_) | Point::End(_) | Point::Meeting(_)) => {
                return Err(self.out_of_step(&format!("calls `{symbol}`"), other).into());
            }
        };
        let words: Vec<_> = call.args.iter().map(|&arg| self.word(arg)).collect();
        let (mut lends, mut changed, mut spent) =
            (call.lends.iter().copied(), vec![Region::Heap, Region::Shared], Vec::new());
        let mut next_lent = || lends.next().expect("a region for each address");
        let destination = match convention.result {
            Passing::Copy => Some(self.private_place(call, next_lent(), words[0], result)?),
            Passing::Nothing | Passing::Scalar | Passing::Pair | Passing::Packed | Passing::Address => None,
        };
        for (at, (&(mode, name, ty), (passing, span))) in params.iter().zip(&convention.params).enumerate() {
            let (words, what) =
                (&words[span.clone()], || format!("the argument `{}` of `{symbol}`", name.written()));
            match args[at] {
                Argument::Given(ref value, moved) if *passing == Passing::Copy => {
                    let place = self.private_place(call, next_lent(), words[0], ty)?;
                    self.same_value(value[0], place, ty, &what)?;
                    spent.push((place.0, moved.is_some_and(|name| place.0 == self.region_of(name))));
                }
                Argument::Given(..) => self.same_words(
                    *passing,
                    ty,
                    &packed[at],
                    words,
                    &convention.arguments[span.clone()],
                    &what,
                )?,
                Argument::Lent(place, length) => {
                    let region = next_lent();
                    self.same_place(call, place, (region, words[0]), &what)?;
                    length.map_or(Ok(()), |length| {
                        self.same(length, words[1], || format!("the length of {}", what()))
                    })?;
                    changed.extend((mode != Mode::Ref).then_some(region));
                }
            }
        }
        self.same_memory(Region::Heap)?;
        self.same_memory(Region::Shared)?;
        if result == Type::Never {
            return Err(Exit::Left);
        }
        changed.into_iter().for_each(|region| self.forget(region));
        for (region, was_moved) in spent {
            self.set_memory(Side::Module, region, None);
            was_moved.then(|| self.set_memory(Side::Source, region, None));
        }
        if let Some(place) = destination {
            return Ok(self.receive_into(place, result));
        }
        let (words, value) = self.receive(convention.result, result, &convention.results);
        call.results.iter().zip(words).for_each(|(result, word)| self.words[result.index()] = word);
        Ok(value)
    }

    /// Proves that a region is the function's own, and that the call reaches it in only one way.
    fn require_private(&self, call: &ir::Call, region: Region) -> Judged {
        let is_private =
            self.regions[&region].is_own && call.lends.iter().filter(|&&lent| lent == region).count() == 1;
        if is_private {
            Ok(())
        } else {
            Err(self
                .judge
                .failure(format!("`{}` needs memory of its own in place of `{region}`", call.callee)))
        }
    }

    fn private_place(
        &mut self,
        call: &ir::Call,
        region: Region,
        address: Term,
        ty: Type,
    ) -> Judged<(Region, Term)> {
        self.require_private(call, region)?;
        let offset = self.offset_in(region, address);
        self.require_inside(region, offset, (self.layouts.size(ty), self.layouts.align(ty)))?;
        Ok((region, offset))
    }

    fn same_place(
        &mut self,
        call: &ir::Call,
        place: At,
        (region, address): (Region, Term),
        what: &dyn Fn() -> String,
    ) -> Judged {
        match place.space {
            Space::Region(own) if own == region => self.same_memory(region)?,
            Space::Region(own) => {
                return Err(self.judge.failure(format!("{} lies in `{own}`, not in `{region}`", what())));
            }
            Space::Temporary(memory, size, align) => {
                self.require_private(call, region)?;
                let start = self.constant(0);
                self.require_inside(region, start, (size, align))?;
                self.same(memory, self.memory(Side::Module, region), what)?;
            }
        }
        let offset = self.offset_in(region, address);
        self.same(place.offset, offset, || format!("the address of {}", what()))
    }

    /// The words that pass a value, or for a packed one its scalars.
    pub fn pack(&mut self, passing: Passing, ty: Type, value: &[Term]) -> Value {
        let zero = self.constant(0);
        match passing {
            Passing::Packed => self.scalars(value[0], zero, ty),
            Passing::Scalar if unsigned_32(ty).is_some() => {
                smallvec![symbolic::extend(&mut self.judge.terms, Width::I32, value[0])]
            }
            Passing::Nothing | Passing::Scalar | Passing::Pair | Passing::Copy | Passing::Address => {
                value.into()
            }
        }
    }

    /// Proves that the module's words pass what `pack` gave.
    pub fn same_words(
        &mut self,
        passing: Passing,
        ty: Type,
        source: &[Term],
        module: &[Term],
        shapes: &[Word],
        what: &dyn Fn() -> String,
    ) -> Judged {
        if passing != Passing::Packed {
            return source
                .iter()
                .zip(module)
                .try_for_each(|(&source, &module)| self.same(source, module, what));
        }
        module
            .iter()
            .zip(shapes)
            .try_for_each(|(&word, shape)| self.require_range(word, shape.range, what))?;
        for (leaf, &scalar) in self.layouts.leaves(ty).iter().zip(source) {
            let source = self.judge.terms.extract(scalar, 0, leaf.width.bits());
            let module = self.judge.terms.extract(
                module[leaf.offset as usize / 8],
                leaf.offset % 8 * 8,
                leaf.width.bits(),
            );
            self.same(source, module, || format!("byte {} of {}", leaf.offset, what()))?;
        }
        Ok(())
    }

    /// The unknown words in which a value arrives, and that value.
    pub fn receive(&mut self, passing: Passing, ty: Type, shapes: &[Word]) -> (Value, Value) {
        let mut unknown = |shape: &Word| symbolic::fresh(&mut self.judge.terms, shape.width);
        if passing == Passing::Packed {
            let (words, zero): (Value, _) = (shapes.iter().map(unknown).collect(), self.constant(0));
            let scalar = |leaf: &crate::abi::Leaf| {
                self.judge.terms.lshr_by(words[leaf.offset as usize / 8], leaf.offset % 8 * 8)
            };
            let scalars: Value = self.layouts.leaves(ty).iter().map(scalar).collect();
            return (words, smallvec![self.with_scalars(self.unwritten, zero, ty, &scalars)]);
        }
        if let Some(ty) = unsigned_32(ty) {
            let word = unknown(&shapes[0]);
            return (smallvec![word], smallvec![self.wrapped(ty, word)]);
        }
        let words: Value = (0..shapes.len()).map(|at| self.unknown(ty, at == 1)).collect();
        (words.clone(), words)
    }

    /// An unknown result, which the callee writes to this place with any padding.
    fn receive_into(&mut self, (region, offset): (Region, Term), ty: Type) -> Value {
        let (unknown, zero, old) =
            (self.judge.terms.fresh(Sort::Memory), self.constant(0), self.memory(Side::Module, region));
        let value = self.value_in(unknown, zero, ty);
        let blank =
            self.judge.terms.copy_pieces([old, offset], [self.unwritten, zero], self.layouts.size(ty));
        let memory = self.with_value(blank, offset, ty, &value);
        self.set_memory(Side::Module, region, memory);
        value
    }
}
