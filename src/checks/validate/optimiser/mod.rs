//! Proves the optimiser a pass at a time: each function after a pass does what it did before.
//!
//! Claim: each function of the last module does what it did in the first. Each step that changed it is a
//! [simulation](sysi_simulation) between its two [versions](versions), and those compose. No declaration has
//! changed, and nothing that is used from outside is gone.

mod alike;
mod fixed;
mod open;
mod versions;

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use sysi_ir::abi::Interfaces;
use sysi_ir::graph::hints::Hints;
use sysi_ir::graph::sysi::*;
use sysi_ir::{Code, Diagnostic, Name, Span, ValueType};
use sysi_simulation::{Judge, Judged, prove};
use sysi_smt::{Engine, Key};
use sysi_strategy::together::{hints_since, may_wait};

const CHECK: &str = "optimise";
/// In instructions, over all the versions.
const PART_SIZE: usize = 4000;
/// The versions are most of a large build's memory, so at this size those so far are proved and let go.
const MOST_HELD: usize = 1 << 21;

type Functions = FxHashMap<Name, Arc<Function>>;

/// Every version that each function has had, since its steps were last checked.
pub struct History<'m> {
    first: &'m Module,
    latest: Functions,
    /// Those that count on their callers' arguments.
    fixed: FxHashSet<Name>,
    steps: IndexMap<Name, Vec<Step>>,
    passes: Vec<String>,
    step_count: usize,
    /// The size of the steps that wait to be checked.
    held: usize,
    /// Of each function, the first among the steps that have been checked.
    failures: IndexMap<Name, Failure>,
}

struct Step {
    /// An index into `passes`.
    pass: usize,
    old: Arc<Function>,
    new: Arc<Function>,
    hints: Hints,
    /// If calls were opened, all functions as they were before the pass.
    callees: Option<Arc<Functions>>,
}

impl Step {
    fn size(&self) -> usize {
        self.new.blocks.iter().map(|block| block.body.len() + 1).sum()
    }
}

/// The steps of one function.
struct Chain<'h> {
    steps: &'h [Step],
    /// The old version of each, with its calls opened.
    olds: Vec<Arc<Function>>,
    key: Option<Key>,
    /// The cache has its proof.
    is_known: bool,
}

impl Chain<'_> {
    /// All the steps, in runs that can be checked side by side. A program that is inlined into `main` has no other work to share.
    fn parts(&self) -> impl Iterator<Item = Range<usize>> {
        let (mut start, mut size) = (0, 0);
        (1..=self.steps.len()).filter_map(move |end| {
            size += self.steps[end - 1].size();
            (end == self.steps.len() || size >= PART_SIZE).then(|| {
                size = 0;
                std::mem::replace(&mut start, end)..end
            })
        })
    }
}

pub struct Failure {
    /// The function and the number of the pass, if the check neither proved nor refuted that step.
    pub undecided: Option<(Name, usize)>,
    pub error: Diagnostic,
}

/// What the functions of a module are compared in.
struct World<'m> {
    interfaces: Interfaces,
    data: FxHashMap<Name, &'m Data>,
    signatures: FxHashMap<Name, &'m Signature>,
}

/// Types say nothing of what a function does, and those of the last version are checked with its form.
fn untyped(function: &Function) -> Function {
    let mut function = function.clone();
    function.retype(|_| ValueType::I64);
    function
}

fn compare(judge: &mut Judge, world: &World, functions: [&Function; 2], hints: &Hints) -> Judged {
    judge.span = functions[1].span;
    prove(&mut versions::Versions::new(judge, world, functions, hints)?, |simulation| {
        sysi_strategy::optimiser::compare(simulation, &world.interfaces, functions, hints)
    })
}

impl<'m> History<'m> {
    /// The module must be well formed.
    pub fn new(first: &'m Module) -> History<'m> {
        let without_cuts = |function: &Function| {
            let mut function = untyped(function);
            function.blocks.iter_mut().for_each(|block| block.cut = None);
            (function.name, Arc::new(function))
        };
        History {
            first,
            latest: first.functions.iter().map(without_cuts).collect(),
            fixed: FxHashSet::default(),
            steps: IndexMap::new(),
            passes: Vec::new(),
            step_count: 0,
            held: 0,
            failures: IndexMap::new(),
        }
    }

    pub fn latest(&self, function: Name) -> Option<&Function> {
        self.latest.get(&function).map(Arc::as_ref)
    }

    /// Notes the functions that a pass has changed.
    pub fn record(&mut self, pass: &str, module: &Module, mut hints: FxHashMap<Name, Hints>) {
        let needs_others =
            hints.values().any(|hints| !hints.opened.is_empty() || !hints.fixed_arguments.is_empty());
        let before = needs_others.then(|| Arc::new(self.latest.clone()));
        let table: FxHashMap<_, _> =
            hints.values().flat_map(|hints| hints.same_callees.iter().copied()).collect();
        let alike = Some(table)
            .filter(|table| !table.is_empty())
            .and_then(|table| alike::Alike::proved(table, &self.latest, &Interfaces::of(self.first)));
        for function in &module.functions {
            let Some(latest) = self.latest.get_mut(&function.name) else { continue };
            let differs = |new: &Function| !latest.has_same_code(new);
            if let Some(new) = differs(function).then(|| untyped(function)).filter(differs) {
                let (new, hints) = (Arc::new(new), hints.remove(&function.name).unwrap_or_default());
                let (old, callees) = (std::mem::replace(latest, new.clone()), before.clone());
                let old = alike.as_ref().map_or(old.clone(), |alike| Arc::new(alike.redirect(&old)));
                let fixed = before.as_ref().filter(|_| !hints.fixed_arguments.is_empty() && alike.is_none());
                let fixed = fixed.and_then(|all| fixed::with_arguments(&old, &hints.fixed_arguments, all));
                self.fixed.extend(fixed.is_some().then_some(function.name));
                let old = fixed.map_or(old, Arc::new);
                let step = Step { pass: self.passes.len(), old, new, hints, callees };
                (self.step_count, self.held) = (self.step_count + 1, self.held + step.size());
                self.steps.entry(function.name).or_default().push(step);
            }
        }
        // A function that has gone cannot come back, so its calls no longer count.
        if module.functions.len() != self.latest.len() {
            let names: FxHashSet<_> = module.functions.iter().map(|it| it.name).collect();
            self.latest.retain(|name, _| names.contains(name));
        }
        self.passes.push(pass.into());
    }

    pub fn step_count(&self) -> usize {
        self.step_count
    }

    pub fn is_full(&self) -> bool {
        self.held > MOST_HELD
    }

    /// Checks the steps so far, and lets them go. `check` gives their failures.
    pub fn make_room(&mut self, engine: &Engine) {
        self.check_steps(&self.world(), engine);
    }

    fn world(&self) -> World<'m> {
        let externs = self.first.externs.iter().map(|node| (node.name, &node.signature));
        World {
            interfaces: Interfaces::of(self.first),
            data: self.first.data.iter().map(|data| (data.name, data)).collect(),
            signatures: externs
                .chain(self.first.functions.iter().map(|it| (it.name, &it.signature)))
                .collect(),
        }
    }

    /// Proves every step. `last`, which must be well formed, is the module that was last recorded,
    /// and `roots` are the symbols that it must keep, if not all that were exported.
    pub fn check(&mut self, last: &Module, roots: Option<&FxHashSet<Name>>, engine: &Engine) -> Vec<Failure> {
        let world = self.world();
        if let Err(why) = self.check_declarations(&world, last, roots) {
            return vec![Failure {
                undecided: None,
                error: Diagnostic::error(Code::Validate, Span::NONE, why),
            }];
        }
        self.check_steps(&world, engine);
        std::mem::take(&mut self.failures).into_values().collect()
    }

    fn check_steps(&mut self, world: &World, engine: &Engine) {
        let waiting = std::mem::take(&mut self.steps);
        let steps: Vec<_> = waiting.values().collect();
        let chains = engine.each("validating", &steps, |steps| self.chain(world, steps, engine));
        let unknown = chains
            .iter()
            .enumerate()
            .filter_map(|(at, chain)| Some((at, chain.as_ref().ok().filter(|it| !it.is_known)?)));
        let mut parts: Vec<_> =
            unknown.flat_map(|(at, chain)| chain.parts().map(move |part| (at, chain, part))).collect();
        parts.sort_by_cached_key(|(_, chain, part)| {
            std::cmp::Reverse(chain.steps[part.clone()].iter().map(Step::size).sum::<usize>())
        });
        let results = engine.each("validating", &parts, |(_, chain, part)| {
            self.check_part(world, chain, part.clone(), engine)
        });
        // Of each function, the first failure.
        let failed = parts
            .iter()
            .zip(results)
            .filter_map(|((at, _, part), result)| Some(((*at, part.start), *result.err()?)));
        let mut failures: Vec<_> =
            failed.collect::<BTreeMap<_, _>>().into_iter().map(|((at, _), failure)| (at, failure)).collect();
        failures.dedup_by_key(|it| it.0);
        let mut failures = BTreeMap::from_iter(failures);
        let outcome = |(at, chain): (usize, Result<Chain, Box<Failure>>)| match chain {
            Err(failure) => Some(*failure),
            Ok(chain) => failures.remove(&at).or_else(|| {
                chain.key.filter(|_| !chain.is_known).inspect(|key| engine.remember(key, &[]));
                None
            }),
        };
        for (&name, failure) in waiting.keys().zip(chains.into_iter().enumerate().map(outcome)) {
            failure.into_iter().for_each(|failure| _ = self.failures.entry(name).or_insert(failure));
        }
        self.held = 0;
    }

    fn check_declarations(
        &self,
        world: &World,
        last: &Module,
        roots: Option<&FxHashSet<Name>>,
    ) -> Result<(), String> {
        let first = self.first;
        if (first.version, first.target, &first.structs) != (last.version, last.target, &last.structs) {
            return Err("the optimiser changed the module's target or structs".into());
        }
        let (externs, functions): (FxHashSet<_>, FxHashMap<_, _>) =
            (first.externs.iter().collect(), first.functions.iter().map(|it| (it.name, it)).collect());
        let is_same = |new: &Function| {
            self.latest.contains_key(&new.name)
                && functions.get(&new.name).is_some_and(|old| {
                    (&old.source, old.mode, &old.signature) == (&new.source, new.mode, &new.signature)
                        && old.attributes == new.attributes
                        && old.exported >= new.exported
                })
        };
        let mut changed =
            (last.data.iter().filter(|&data| world.data.get(&data.name) != Some(&data)).map(|it| it.name))
                .chain(last.externs.iter().filter(|node| !externs.contains(node)).map(|it| it.name))
                .chain(last.functions.iter().filter(|function| !is_same(function)).map(|it| it.name));
        if let Some(name) = changed.next() {
            return Err(format!("the optimiser added `{name}`, or changed its declaration"));
        }
        let symbols = |module: &Module| -> Vec<(Name, bool)> {
            let functions = module.functions.iter().map(|function| (function.name, function.exported));
            functions.chain(module.data.iter().map(|data| (data.name, data.is_exported()))).collect()
        };
        let kept: FxHashSet<_> = symbols(last).into_iter().collect();
        let is_root =
            |&(name, exported): &(Name, bool)| roots.map_or(exported, |roots| roots.contains(&name));
        match symbols(first)
            .into_iter()
            .filter(is_root)
            .find(|symbol| !kept.contains(symbol) || self.fixed.contains(&symbol.0))
        {
            Some((name, _)) => {
                Err(format!("the optimiser dropped, hid or specialised `{name}`, which is used from outside"))
            }
            None => Ok(()),
        }
    }

    fn failure(&self, step: &Step, undecided: bool, mut error: Diagnostic) -> Box<Failure> {
        error.message = format!("after `{}`, {}", self.passes[step.pass], error.message);
        Box::new(Failure { undecided: undecided.then_some((step.old.name, step.pass)), error })
    }

    fn chain<'h>(
        &self,
        world: &World,
        steps: &'h [Step],
        engine: &Engine,
    ) -> Result<Chain<'h>, Box<Failure>> {
        let name = steps[0].old.name;
        let opened = |step: &Step| {
            let old = match (&step.hints.opened[..], &step.hints.tail_calls[..]) {
                ([], []) => return Ok(step.old.clone()),
                ([], blocks) => open::open_tail_calls(&step.old, blocks, &world.interfaces),
                (sites, _) => step
                    .callees
                    .as_ref()
                    .and_then(|callees| open::open(&step.old, sites, callees, &world.interfaces)),
            };
            old.map(Arc::new).ok_or_else(|| {
                let message = format!("in `{name}`, a hint opens something that is no such call");
                self.failure(step, false, Diagnostic::error(Code::Validate, step.old.span, message))
            })
        };
        let olds = steps.iter().map(opened).collect::<Result<Vec<_>, _>>()?;
        let key = engine.caches().then(|| self.key(world, steps, &olds, engine));
        let is_known = key.as_ref().is_some_and(|key| engine.recall(key).is_some());
        Ok(Chain { steps, olds, key, is_known })
    }

    fn check_part(
        &self,
        world: &World,
        chain: &Chain,
        part: Range<usize>,
        engine: &Engine,
    ) -> Result<(), Box<Failure>> {
        let (steps, olds) = (&chain.steps[part.clone()], &chain.olds[part]);
        let name = steps[0].old.name;
        let mut judge = Judge::new(engine, CHECK, Code::Validate, name, ["the old code", "the new code"]);
        // What is proved is that `olds[from]` does what `olds[0]` does.
        let mut from = 0;
        let all: Vec<_> =
            steps.iter().zip(olds).map(|(step, old)| (&**old, &*step.new, &step.hints)).collect();
        for (at, step) in steps.iter().enumerate() {
            let is_followed = olds.get(at + 1).is_some_and(|next| Arc::ptr_eq(next, &step.new));
            if is_followed && may_wait(&all[from..=at], &steps[at + 1].hints) {
                continue;
            }
            let since = std::mem::replace(&mut from, at + 1);
            let is_proved = since < at && {
                let hints = hints_since(&all[since..=at]);
                judge.is_hasty = true;
                let outcome = compare(&mut judge, world, [&olds[since], &step.new], &hints);
                judge.is_hasty = false;
                judge.start_again();
                outcome.is_ok()
            };
            for (step, old) in steps.iter().zip(olds).take(at + 1).skip(since).filter(|_| !is_proved) {
                compare(&mut judge, world, [old, &step.new], &step.hints).map_err(|error| {
                    self.failure(step, judge.gave_up || error.code == Code::Solver, *error)
                })?;
                judge.start_again();
            }
        }
        Ok(())
    }

    /// Has every version, since a caller's proof may rest on any of them.
    fn key(&self, world: &World, steps: &[Step], olds: &[Arc<Function>], engine: &Engine) -> Key {
        let mut key = engine.key(CHECK);
        key.add((self.first.target, &self.first.structs, &steps[0].old));
        for (at, (step, old)) in steps.iter().zip(olds).enumerate() {
            key.add(&step.new);
            let reads = step.hints.reads_constants;
            if at > 0 && Arc::ptr_eq(old, &steps[at - 1].new) && !reads {
                continue;
            }
            key.add(old);
            for instr in old.each_instr().chain(step.new.each_instr().filter(|_| reads)) {
                match instr {
                    Instr::Call(call) => key.add(world.signatures.get(&call.callee)),
                    Instr::Let(Let { op: Op::DataAddress(address), .. }) => key.add(
                        world
                            .data
                            .get(&address.name)
                            .map(|data| (data.writable, data.size, data.align, reads.then_some(data.bytes))),
                    ),
                    Instr::Let(_)
                    | Instr::Store(_)
                    | Instr::Copy(_)
                    | Instr::Clear(_)
                    | Instr::DeviceStore(_) => continue,
                };
            }
        }
        key
    }
}
