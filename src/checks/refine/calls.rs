//! Calls.
//!
//! Claim: the callee is given the same by both sides: each argument, as the calling convention passes it, and
//! the contents of all the memory within its reach. So both get the same unknown result and contents.

use smallvec::{SmallVec, smallvec};
use sysi_ir::abi::{Convention, Leaf, Passing, Word, platform};
use sysi_ir::graph::{self, sysi};
use sysi_ir::relation::Side::{After, Before};
use sysi_ir::tree::checked::{Arg, Call, Expr};
use sysi_ir::{Mode, Name, Region, Scalar, Type, Width};
use sysi_simulation::{Access, Judged, Need, ir, words};
use sysi_smt::{Sort, Term};

use super::memory::{At, Space};
use super::places::Found;
use super::state::{Checker, Value};
use super::steps::operands_of_argument;

/// A call of the source, with its arguments found.
pub struct Prepared {
    pub symbol: Name,
    params: Vec<(Mode, Name, Type)>,
    result: Type,
    convention: Convention,
    args: Vec<Argument>,
}

enum Argument {
    /// As `pack` gives it, with the variable that it was moved from, if one.
    Given(Value, Option<Name>),
    /// With its length, if it is lent as a buffer.
    Lent(At, Option<Term>),
}

/// At a call boundary these are sign-extended.
fn unsigned_32(ty: Type) -> Option<Scalar> {
    ty.scalar().filter(|ty| ty.width() == Width::U32)
}

impl<'a> Checker<'_, 'a> {
    pub fn words<'v>(
        &self,
        values: impl IntoIterator<Item = &'v graph::Value>,
    ) -> Judged<SmallVec<[Term; 8]>> {
        let words: Option<_> =
            values.into_iter().map(|&value| self.run.get(ir::place(After, value))).collect();
        words.ok_or_else(|| self.judge.failure("a value is used that is not defined on every way"))
    }

    /// Reads what the source passes, which lets the module read it too.
    pub fn prepare(&mut self, call: &Call<'a>, mut operands: &[Value]) -> Judged<Prepared> {
        let (params, result) = self.declarations.signatures[&call.callee];
        let params: Vec<_> = params.iter().map(|param| (param.mode, param.name, param.ty)).collect();
        let (convention, mut args) =
            (Convention::new(self.layouts, params.iter().copied(), result), Vec::new());
        for ((arg, &(mode, name, ty)), &(passing, _)) in call.args.iter().zip(&params).zip(&convention.params)
        {
            let own =
                operands.split_off(..operands_of_argument(arg).len()).expect("a value for each operand");
            args.push(match arg {
                Arg::Value(arg) => {
                    let moved = if let Expr::Move(moved) = arg.value { Some(moved.name) } else { None };
                    Argument::Given(self.pack(passing, ty, &own[0]), moved)
                }
                Arg::Lend(arg) => match (self.find(arg.place, own), mode, ty) {
                    (place, _, Type::Buf(_)) => {
                        let (first, length) = self.elements(&place, arg.ty);
                        Argument::Lent(first, Some(length))
                    }
                    (place, Mode::Ref, Type::Cells(_)) => Argument::Given(self.fetch(&place, arg.ty), None),
                    (Found::Memory(at), ..) => Argument::Lent(at, None),
                    _ => return Err(self.judge.failure(format!("what is lent as `{name}` has no slot"))),
                },
            });
        }
        Ok(Prepared {
            symbol: self.declarations.symbol(self.function.mode, call.callee),
            params,
            result,
            convention,
            args,
        })
    }

    /// These take only words that need no packing. Of a buffer, `sysp_free` takes the first.
    pub fn prepare_platform(&self, callee: platform::Function, operands: &[Value]) -> Prepared {
        let params: Vec<_> =
            callee.params.iter().map(|&(name, ty)| (Mode::Value, Name::new(name), ty)).collect();
        let convention = Convention::new(self.layouts, params.iter().copied(), callee.result);
        let args = operands.iter().map(|value| Argument::Given(value.clone(), None)).collect();
        Prepared { symbol: callee.symbol.into(), params, result: callee.result, convention, args }
    }

    /// Both sides are at a call of one function. Gives the source's result, unless it never returns.
    pub fn call(&mut self, source: &Prepared, event: &sysi::Instr) -> Judged<Option<Value>> {
        let (&Prepared { symbol, result, ref params, ref convention, ref args }, sysi::Instr::Call(call)) =
            (source, event)
        else {
            unreachable!("a call")
        };
        let words = self.words(&call.args)?;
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
                    spent.push((
                        place.0,
                        moved.is_some_and(|name| place.0 == self.source.variables[&name].region),
                    ));
                }
                Argument::Given(ref value, _) => {
                    self.same_words(*passing, ty, value, words, &convention.arguments[span.clone()], &what)?
                }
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
            return Ok(None);
        }
        changed.into_iter().for_each(|region| self.forget(region));
        for (region, was_moved) in spent {
            self.set_memory(After, region, self.unwritten);
            was_moved.then(|| self.set_memory(Before, region, self.unwritten));
        }
        let (words, value) = match destination {
            Some(place) => (Value::new(), self.receive_into(place, result)),
            None => self.receive(convention.result, result, &convention.results),
        };
        ir::resume(&mut self.run, After, event, &words);
        Ok(Some(value))
    }

    /// The module needs this to lie within a live object.
    fn need_inside(&mut self, region: Region, offset: Term, shape: (u32, u32)) {
        let space = self.space(region);
        let access = Access::new(&mut self.judge.terms, space, offset, shape, true);
        self.run.need(&mut self.judge, After, Need::Access(access));
    }

    /// Proves that a region is the function's own, and that the call reaches it in only one way.
    fn require_private(&self, call: &sysi::Call, region: Region) -> Judged {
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
        call: &sysi::Call,
        region: Region,
        address: Term,
        ty: Type,
    ) -> Judged<(Region, Term)> {
        self.require_private(call, region)?;
        let offset = self.offset_in(region, address);
        self.need_inside(region, offset, (self.layouts.size(ty), self.layouts.align(ty)));
        Ok((region, offset))
    }

    fn same_place(
        &mut self,
        call: &sysi::Call,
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
                self.need_inside(region, start, (size, align));
                let found = self.memory(After, region);
                self.same(memory, found, what)?;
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
                smallvec![words::extend(&mut self.judge.terms, Width::I32, value[0])]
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
        for (&word, shape) in module.iter().zip(shapes) {
            self.run.need(&mut self.judge, After, Need::Range(word, shape.range.into()));
        }
        for (leaf, &scalar) in self.layouts.leaves(ty).iter().zip(source) {
            let source = self.judge.terms.extract(scalar, 0, leaf.width.bits());
            let (index, low) = Word::holding(shapes, leaf.offset);
            let module = self.judge.terms.extract(module[index], low, leaf.width.bits());
            self.same(source, module, || format!("byte {} of {}", leaf.offset, what()))?;
        }
        Ok(())
    }

    /// The unknown words in which a value arrives, and that value.
    pub fn receive(&mut self, passing: Passing, ty: Type, shapes: &[Word]) -> (Value, Value) {
        let mut unknown = |shape: &Word| words::fresh(&mut self.judge.terms, shape.width);
        if passing == Passing::Packed {
            let (words, zero): (Value, _) = (shapes.iter().map(unknown).collect(), self.constant(0));
            let scalar = |leaf: &Leaf| {
                let (index, low) = Word::holding(shapes, leaf.offset);
                self.judge.terms.lshr_by(words[index], low)
            };
            let scalars: Value = self.layouts.leaves(ty).iter().map(scalar).collect();
            return (words, smallvec![self.with_scalars(self.unwritten, zero, ty, &scalars)]);
        }
        if passing == Passing::Scalar && shapes[0].is_loose(ty) {
            let word = unknown(&shapes[0]);
            return (smallvec![word], smallvec![words::extend(&mut self.judge.terms, Width::I32, word)]);
        }
        if let Some(ty) = unsigned_32(ty) {
            let word = unknown(&shapes[0]);
            return (smallvec![word], smallvec![self.wrapped(ty, word)]);
        }
        let words: Value = (0..shapes.len()).map(|at| self.unknown_word(ty, at == 1)).collect();
        (words.clone(), words)
    }

    /// An unknown result, which the callee writes to this place with any padding.
    fn receive_into(&mut self, (region, offset): (Region, Term), ty: Type) -> Value {
        let (unknown, zero, old) =
            (self.judge.terms.fresh(Sort::Memory), self.constant(0), self.memory(After, region));
        let value = self.value_in(unknown, zero, ty);
        let blank =
            self.judge.terms.copy_pieces([old, offset], [self.unwritten, zero], self.layouts.size(ty));
        let memory = self.with_value(blank, offset, ty, &value);
        self.set_memory(After, region, memory);
        value
    }
}
