//! Runs the passes again, with tags, and follows the points through them.

use rustc_hash::FxHashMap;

use crate::Build;
use crate::code::{self, Described, Marks};
use crate::follow::{Step, Track};
use crate::point::Scopes;
use crate::source::{self, Source};
use crate::word::Word;
use sysi_framework::{Context, Pass, Stage, Storage};
use sysi_ir::abi::{Interfaces, Layouts};
use sysi_ir::dialect::Root;
use sysi_ir::graph::sysi::{Module, Signature};
use sysi_ir::graph::{blocks, ssa_blocks};
use sysi_ir::tree::checked;
use sysi_ir::{Dialect, Name, Span, Unit, Width};
use sysi_machine::encode;

#[derive(Default)]
pub struct Replay {
    pub scopes: Scopes,
    /// Every function, whether or not it has code of its own, by its symbol.
    pub declared: FxHashMap<Name, (Span, Signature)>,
    pub functions: FxHashMap<Name, Described>,
}

/// `None` if the build did not start from source.
pub fn run(build: &Build) -> Option<Replay> {
    let (storage, source) = (Storage::default(), build.source?);
    let cx = Context::new(&storage, build.cx.options.clone());
    cx.roots.replace(build.cx.roots.borrow().clone());
    cx.secrets.swap(&build.cx.secrets);
    let mut replayer =
        Replayer { cx: &cx, passes: build.passes, replay: Replay::default(), tracks: FxHashMap::default() };
    let done = replayer
        .lower(source, build)
        .and_then(|it| replayer.optimise(it))
        .and_then(|it| replayer.generate(it, build.is_object));
    cx.secrets.swap(&build.cx.secrets);
    done.map(|()| replayer.replay)
}

struct Replayer<'r, 'a> {
    cx: &'r Context<'a>,
    passes: &'r [Pass],
    replay: Replay,
    tracks: FxHashMap<Name, Track>,
}

impl<'r, 'a> Replayer<'r, 'a> {
    fn stage(&self, stage: Stage) -> impl Iterator<Item = &'r Pass> + use<'r> {
        self.passes.iter().filter(move |pass| pass.stage == stage)
    }

    /// Runs those passes of a stage that lie between two dialects, up to the last that gives the second.
    fn advance<R: Root<'a>>(&self, stage: Stage, unit: Unit<'a>) -> Option<R> {
        let (passes, from): (Vec<_>, Dialect) = (self.stage(stage).collect(), unit.dialect());
        let (first, last) = (
            passes.iter().rposition(|it| it.input == from)?,
            passes.iter().rposition(|it| it.output == R::DIALECT)?,
        );
        R::from_unit(
            passes.get(first..=last)?.iter().try_fold(unit, |unit, pass| (pass.run)(self.cx, unit).ok())?,
        )
    }

    fn lower(&mut self, program: checked::Program<'a>, build: &Build) -> Option<Module> {
        let mut module: blocks::Module = self.advance(Stage::Lower, program.into_unit())?;
        module.functions.iter_mut().for_each(source::add_probes);
        let mut module: ssa_blocks::Module = self.advance(Stage::Lower, module.into_unit())?;
        let (layouts, borrows, none) =
            (Layouts::of_module(&program), Source::borrows(build.declassified), FxHashMap::default());
        let written = |decl: &checked::Decl<'a>| {
            if let checked::Decl::Fn(node) = *decl { Some((node.name, node)) } else { None }
        };
        let (written, mut points): (FxHashMap<_, _>, _) =
            (program.decls.iter().filter_map(written).collect(), FxHashMap::default());
        for function in &mut module.functions {
            let name = function.source.name;
            let source =
                Source::new(written.get(&name).copied(), &layouts, borrows.get(&name).unwrap_or(&none));
            self.replay.declared.insert(function.name, (function.span, function.signature.clone()));
            points.insert(function.name, source::read_probes(function, &source, &mut self.replay.scopes));
        }
        let mut module: Module = self.advance(Stage::Lower, module.into_unit())?;
        self.tracks =
            module.functions.iter_mut().map(|it| (it.name, Track::first(it, &points[&it.name]))).collect();
        Some(module)
    }

    fn optimise(&mut self, mut module: Module) -> Option<Module> {
        let (mut before, mut is_narrowed) = (Interfaces::of(&module), !module.target.splits_words());
        for pass in self.stage(Stage::Optimise) {
            if pass.is_required && !std::mem::replace(&mut is_narrowed, true) {
                self.note_narrow_values(&module, &before);
            }
            self.cx.hints.take();
            module = Module::from_unit((pass.run)(self.cx, module.into_unit()).ok()?)?;
            let (mut hints, after) = (self.cx.hints.take(), Interfaces::of(&module));
            let mut step =
                Step { tracks: &self.tracks, interfaces: [&before, &after], scopes: &mut self.replay.scopes };
            let mut changed = Vec::new();
            for function in &mut module.functions {
                if let Some(old) =
                    self.tracks.get(&function.name).filter(|old| !old.function.has_same_code(function))
                {
                    changed.push((
                        function.name,
                        step.follow(old, function, &hints.remove(&function.name).unwrap_or_default()),
                    ));
                }
            }
            self.tracks.extend(changed);
            before = after;
        }
        Some(module)
    }

    /// RV32 keeps no upper half for a value whose bounds fit the lower.
    fn note_narrow_values(&mut self, module: &Module, interfaces: &Interfaces) {
        sysi_optimise::edit::each_function_however_tangled(self.cx, module.clone(), |edit| {
            let bounds = sysi_optimise::ranges::Ranges::new(edit, interfaces).values;
            for point in self.tracks.get_mut(&edit.function.name).into_iter().flat_map(|it| &mut it.points) {
                point.change_words(|word| {
                    let &Word::Value(value) = word else { return None };
                    let bounds = bounds.get(value).filter(|it| it.fits_32_bits())?;
                    Some(word.clone().extend(if bounds.is_u32() { Width::U32 } else { Width::I32 }))
                });
            }
        });
    }

    fn generate(&mut self, module: Module, is_object: bool) -> Option<()> {
        let (interfaces, target) = (Interfaces::of(&module), module.target);
        let (mut unit, mut marks) = (module.into_unit(), FxHashMap::default());
        let passes: Vec<_> = self.stage(Stage::Machine).collect();
        for (at, pass) in passes.iter().enumerate() {
            unit = (pass.run)(self.cx, unit).ok()?;
            match &mut unit {
                Unit::CallsExplicit(code) if pass.input != pass.output => {
                    let mark = |it: &mut sysi_ir::machine::calls_explicit::Function| {
                        Some((it.name, Marks::new(it, self.tracks.get(&it.name)?, &interfaces, target)))
                    };
                    marks = code.functions.iter_mut().filter_map(mark).collect();
                }
                Unit::CopiesExplicit(code)
                    if passes.get(at + 1).is_some_and(|it| it.name == "drop-arguments") =>
                {
                    for (name, passed) in sysi_machine::drop_arguments::passed(code) {
                        marks.get_mut(&name).into_iter().for_each(|it| it.expect_only(passed));
                    }
                }
                Unit::Linear(code) if passes.get(at + 1).is_none_or(|next| next.output != pass.output) => {
                    code.functions.iter_mut().for_each(|it| {
                        marks.get_mut(&it.name).into_iter().for_each(|marks| marks.settle(it))
                    });
                }
                _ => {}
            }
        }
        let encoding = encode::run(&Root::from_unit(unit)?, is_object).ok()?;
        crate::follow::memory::distrust_lent(&mut self.tracks, &interfaces);
        for (listing, hints) in encoding.listings.iter().zip(&encoding.hints) {
            if let Some((track, marks)) = self.tracks.remove(&listing.name).zip(marks.get(&listing.name)) {
                self.replay.functions.insert(
                    listing.name,
                    code::describe(listing, hints, track, marks, &interfaces, &self.cx.options),
                );
            }
        }
        Some(())
    }
}
