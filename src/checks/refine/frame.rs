//! How a function starts and ends on both sides.

use super::declarations::Declarations;
use super::follow::Point;
use super::memory::Extent;
use super::state::{Checker, Cursor, Exit, Flow, State, Variable, ended};
use crate::abi::{Convention, Passing};
use crate::ir::graph::Label;
use crate::ir::graph::sysi::{Function, Param, Terminator};
use crate::ir::{Code, Mode, Name, Region, Type};
use crate::smt::{Engine, Path, Sort, Term};
use crate::symbolic::{Judge, Judged};

/// The function's signature is known to be its source's.
pub fn check(declarations: &Declarations, function: &Function, engine: &Engine) -> Judged {
    let (source, layouts) = (declarations.functions[&function.source.name], &declarations.layouts);
    let name = if function.source.twin { function.name } else { source.name };
    let mut judge = Judge::new(engine, "refine", Code::Refine, name, ["the source", "the module"]);
    judge.span = source.span;
    let byte = judge.terms.fresh(Sort::Bits(8));
    let (variables, memories, stretch) = Default::default();
    let mut checker = Checker {
        declarations,
        layouts,
        function,
        convention: Convention::of(layouts, &function.signature),
        cfg: function.cfg(),
        unwritten: judge.terms.memory_of(byte),
        unwritten_byte: byte,
        judge,
        state: State {
            path: Path::START,
            variables,
            memories,
            cursor: Cursor::Inside(Label::ENTRY, 0),
            stretch,
        },
        variables: Default::default(),
        scope: Vec::new(),
        in_result: None,
        loops: Vec::new(),
        atomics: Vec::new(),
        words: vec![Term::FALSE; function.value_count()],
        entered: vec![false; function.blocks.len()],
        regions: Default::default(),
        data: Default::default(),
        shared_parameters: Default::default(),
        written: Default::default(),
    };
    checker.start()?;
    ended(checker.run(source.body).and_then(|value| checker.finish(&value))).map(drop)
}

impl Checker<'_, '_> {
    fn start(&mut self) -> Judged {
        let (function, convention) = (self.function, self.convention.clone());
        for region in [Region::Heap, Region::Shared, Region::Const] {
            let base = self.constant(0);
            self.regions.insert(region, Extent { memory: region, base, shape: None, is_own: false });
            self.forget(region);
        }
        for slot in &function.slots {
            self.add_region(slot.name, Some((slot.size, slot.align)), true);
        }
        let mut words = Vec::new();
        if convention.result == Passing::Copy {
            words.push(self.add_region(Region::result_name(), self.shape(function.signature.result), true));
        }
        for (&Param { mode, name, ty }, (passing, span)) in
            function.signature.params.iter().zip(&convention.params)
        {
            if convention.arguments[span.start].lent.is_some() {
                self.borrow(mode, name, ty, &mut words);
                continue;
            }
            let (arriving, value) = self.receive(*passing, ty, &convention.arguments[span.clone()]);
            self.show(name, &value);
            self.declare(name, ty, value)?;
            words.extend(arriving);
        }
        function.blocks[0]
            .params
            .iter()
            .zip(words)
            .for_each(|(param, word)| self.words[param.index()] = word);
        Ok(())
    }

    fn shape(&self, ty: Type) -> Option<(u32, u32)> {
        (!matches!(ty, Type::Buf(_))).then(|| (self.layouts.size(ty), self.layouts.align(ty)))
    }

    /// Gives the region's address.
    fn add_region(&mut self, name: Name, shape: Option<(u32, u32)>, is_own: bool) -> Term {
        let (memory, base) = (Region::Named(name), self.judge.terms.fresh(Sort::WORD));
        self.regions.insert(memory, Extent { memory, base, shape, is_own });
        base
    }

    /// A parameter that points at a region.
    fn borrow(&mut self, mode: Mode, name: Name, ty: Type, words: &mut Vec<Term>) {
        let (region, shape) = (Region::Named(name), self.shape(ty));
        let address = self.add_region(name, shape, mode == Mode::Value);
        words.push(address);
        self.enter_scope(name, Variable { ty, in_memory: shape.is_some() });
        if mode == Mode::Shared {
            self.regions[&region] = self.regions[&Region::Shared];
            self.shared_parameters.insert(name, address);
            return;
        }
        self.forget(region);
        if shape.is_none() {
            let pair = [address, self.unknown(ty, true)];
            words.push(pair[1]);
            self.show(name, &pair);
            self.hold(name, pair.into());
        }
    }

    /// Both sides return the same result, and leave the same memory for the caller.
    pub fn finish(&mut self, value: &[Term]) -> Flow {
        self.close_atomics(0)?;
        let (signature, passing, what) =
            (&self.function.signature, self.convention.result, || "the result".to_owned());
        let source = self.pack(passing, signature.result, value);
        let words: Vec<_> = match self.catch_up()? {
            Point::End(Terminator::Return(end)) => end.values.iter().map(|&value| self.word(value)).collect(),
            other @ (Point::Event(_) | Point::End(_) | Point::Meeting(_)) => {
                return Err(self.out_of_step("returns", other).into());
            }
        };
        if passing == Passing::Copy {
            let place = (Region::Named(Region::result_name()), self.constant(0));
            self.same_value(value[0], place, signature.result, &what)?;
        } else {
            self.same_words(
                passing,
                signature.result,
                &source,
                &words,
                &self.convention.results.clone(),
                &what,
            )?;
        }
        let writable = signature
            .params
            .iter()
            .filter(|param| param.mode == Mode::Mut)
            .map(|param| Region::Named(param.name));
        [Region::Heap, Region::Shared]
            .into_iter()
            .chain(writable)
            .try_for_each(|region| self.same_memory(region))?;
        Err(Exit::Left)
    }
}
