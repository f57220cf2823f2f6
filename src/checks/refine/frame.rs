//! How a function starts and ends on both sides.
//!
//! Claim: both start from the same arguments, as the calling convention passes them, and return the same
//! result, with the same contents in each region that the caller can see.

use sysi_ir::abi::{Convention, Layouts, Passing};
use sysi_ir::graph::sysi::{Function, Param, Terminator};
use sysi_ir::relation::Side::After;
use sysi_ir::{Code, Mode, Region, Type};
use sysi_simulation::{Access, Judge, Judged, ir, prove};
use sysi_smt::{Engine, Sort, Term};

use super::declarations::Declarations;
use super::memory::{Extent, Regions};
use super::state::{Checker, Run, Variable};
use super::steps::Lister;

/// The function's signature is known to be its source's.
pub fn check(declarations: &Declarations, function: &Function, engine: &Engine) -> Judged {
    let (source, layouts) = (declarations.functions[&function.source.name], &declarations.layouts);
    let name = if function.source.twin { function.name } else { source.name };
    let mut judge = Judge::new(engine, "refine", Code::Refine, name, ["the source", "the module"]);
    judge.span = source.span;
    let convention = &Convention::of(layouts, &function.signature);
    let regions = &regions(&mut judge, layouts, function, convention);
    let stated = &declarations.contracts.within(source);
    let mut lister = Lister::new(declarations, regions, stated, function.mode);
    for (Param { name, ty, .. }, is_lent) in params(function, convention) {
        let lent = Variable { ty, region: Region::Named(name), in_memory: !matches!(ty, Type::Buf(_)) };
        if is_lent { lister.enter_scope(name, lent) } else { lister.declare(name, ty) }
    }
    let (source, unwritten_byte) = (&lister.body(source.body), judge.terms.fresh(Sort::Bits(8)));
    let (run, temporaries, data, shared_parameters, written, reads) = Default::default();
    let mut checker = Checker {
        declarations,
        layouts,
        function,
        convention,
        source,
        regions,
        unwritten: judge.terms.memory_of(unwritten_byte),
        unwritten_byte,
        judge,
        run,
        temporaries,
        data,
        shared_parameters,
        written,
        reads,
    };
    prove(&mut checker, |simulation| sysi_strategy::lowering::compare(simulation, function, &source.heads))
}

/// Each parameter, and whether it points at a region.
fn params<'f>(
    function: &'f Function,
    convention: &'f Convention,
) -> impl Iterator<Item = (Param, bool)> + 'f {
    let is_lent = convention.params.iter().map(|(_, words)| convention.arguments[words.start].lent.is_some());
    function.signature.params.iter().cloned().zip(is_lent)
}

fn regions(judge: &mut Judge, layouts: &Layouts, function: &Function, convention: &Convention) -> Regions {
    let (mut regions, zero) = (Regions::default(), judge.terms.word(0));
    for memory in [Region::Heap, Region::Shared, Region::Const] {
        regions.insert(memory, Extent { memory, base: zero, shape: None, is_own: false });
    }
    let shape = |ty| (!matches!(ty, Type::Buf(_))).then(|| (layouts.size(ty), layouts.align(ty)));
    let slots = function.slots.iter().map(|slot| (slot.name, Some((slot.size, slot.align)), Mode::Value));
    let result = (convention.result == Passing::Copy)
        .then(|| (Region::result_name(), shape(function.signature.result), Mode::Value));
    let lent = params(function, convention).filter(|it| it.1).map(|(it, _)| (it.name, shape(it.ty), it.mode));
    for (name, shape, mode) in slots.chain(result).chain(lent) {
        let (memory, base) = (Region::Named(name), judge.terms.fresh(Sort::WORD));
        let own = Extent { memory, base, shape, is_own: mode == Mode::Value };
        let extent = if mode == Mode::Shared { regions[&Region::Shared] } else { own };
        let (space, _) = regions.insert_full(memory, extent);
        if let Some(shape) = extent.shape {
            let whole = Access::new(&mut judge.terms, space, zero, shape, true);
            judge.lasting.entry(space).or_default().add(whole);
        }
    }
    regions
}

impl Checker<'_, '_> {
    pub fn enter(&mut self) -> Judged {
        let (convention, mut words) = (self.convention, Vec::new());
        self.run = Run::default();
        [Region::Heap, Region::Shared, Region::Const].into_iter().for_each(|region| self.forget(region));
        if convention.result == Passing::Copy {
            words.push(self.regions[&Region::Named(Region::result_name())].base);
        }
        for ((param, is_lent), (passing, span)) in params(self.function, convention).zip(&convention.params) {
            let arriving = if is_lent {
                self.borrow(&param)
            } else {
                let (arriving, value) = self.receive(*passing, param.ty, &convention.arguments[span.clone()]);
                self.show(param.name, param.ty, &value);
                self.initialise(param.name, value).map(|()| arriving)?
            };
            words.extend(arriving);
        }
        ir::define(&mut self.run, After, &self.function.blocks[0].params, &words);
        Ok(())
    }

    /// The words of a parameter that points at a region.
    fn borrow(&mut self, &Param { mode, name, ty }: &Param) -> super::state::Value {
        let mut words = smallvec::smallvec![self.regions[&Region::Named(name)].base];
        if mode == Mode::Shared {
            words[0] = *self.shared_parameters.entry(name).or_insert(self.judge.terms.fresh(Sort::WORD));
        } else {
            self.forget(Region::Named(name));
        }
        if matches!(ty, Type::Buf(_)) {
            words.push(self.unknown_word(ty, true));
            self.show(name, ty, &words);
        }
        self.hold(name, &words);
        words
    }

    pub fn leave(&mut self, value: &[Term], end: &Terminator) -> Judged {
        let (signature, convention, what) =
            (&self.function.signature, self.convention, || "the result".to_owned());
        if convention.result == Passing::Copy {
            let place = (Region::Named(Region::result_name()), self.constant(0));
            self.same_value(value[0], place, signature.result, &what)?;
        } else {
            let (source, words) =
                (self.pack(convention.result, signature.result, value), self.words(end.operands())?);
            self.same_words(
                convention.result,
                signature.result,
                &source,
                &words,
                &convention.results,
                &what,
            )?;
        }
        let writable = signature.params.iter().filter(|param| param.mode == Mode::Mut);
        let mut seen =
            [Region::Heap, Region::Shared].into_iter().chain(writable.map(|param| Region::Named(param.name)));
        seen.try_for_each(|region| self.same_memory(region))
    }
}
