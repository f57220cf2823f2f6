//! Chooses the calls to open, callees first, so that a size includes what was opened within.

use rustc_hash::{FxHashMap, FxHashSet};

use sysi_framework::options::Aim;
use sysi_ir::Inline;

use crate::edit::size;
use crate::memory::is_mark;
use sysi_ir::Name;
use sysi_ir::abi::platform;
use sysi_ir::graph::sysi::{Function, Instr, Module};
use sysi_ir::graph::typing::Constants;
use sysi_ir::graph::{Label, Loops};

/// A body this much larger than the call is opened anywhere.
const SMALL: usize = 4;
/// What a call costs in code, with the moves and saves around it.
const LIKE_A_CALL: usize = 4;
const BUFFER_IN_MEMORY: usize = 8;
/// In a loop: the size of a callee that has loops or calls of its own, and of one that has neither.
const HOT: usize = 64;
const HOT_AND_STRAIGHT: usize = 150;
/// A function of this size that calls only itself is opened in itself, once.
const SMALL_RECURSION: usize = 16;
/// A loop over a row of this length is unrolled.
const SHORT_ROW: i64 = 16;
/// Only a small body is opened in a function that has grown past this.
const LARGEST: usize = 1_500;
/// Not even `(inline always)` grows a function past this, since a chain of such calls can double at each step.
const LARGEST_FORCED: usize = 20_000;
/// Opened callees' slots stay for the whole of the caller, so large ones would add up on the stack.
const SLOT_BYTES: u64 = 512;

#[derive(Default)]
pub struct Choices {
    /// The block, index and callee of each call to open, in order.
    sites: FxHashMap<Name, Vec<(Label, usize, Name)>>,
    opened: FxHashSet<Name>,
}

struct Node<'m> {
    function: &'m Function,
    /// The block, index and callee of each call, and whether it is in a loop.
    calls: Vec<(Label, usize, Name, bool)>,
    /// The calls that lend two long rows of one region.
    within_one_region: FxHashSet<(Label, usize)>,
    size: usize,
    slot_bytes: u64,
    is_straight: bool,
    /// It has a loop and calls an extern, so its time goes on that, and opening it gains nothing.
    waits: bool,
}

impl Choices {
    /// With no `aim`, only what says `(inline always)`.
    pub fn new(module: &Module, aim: Option<Aim>) -> Choices {
        let is_for_speed = aim == Some(Aim::Speed);
        let is_platform = |name: &Name| platform::ALL.iter().any(|function| *name == function.symbol);
        let externs = module.externs.iter().map(|node| node.name).filter(|name| !is_platform(name)).collect();
        let mut nodes: FxHashMap<Name, Node> =
            module.functions.iter().filter_map(|it| Some((it.name, node(it, &externs)?))).collect();
        // On RV32 a buffer goes to an extern through the stack, and to a local function in registers.
        if aim == Some(Aim::Size) && module.target.splits_words() {
            let takes_buffer = |name| {
                module.externs.iter().any(|it| {
                    it.name == name
                        && it.signature.params.iter().any(|param| matches!(param.ty, sysi_ir::Type::Buf(_)))
                })
            };
            for node in nodes.values_mut() {
                node.size += BUFFER_IN_MEMORY * node.calls.iter().filter(|call| takes_buffer(call.2)).count();
            }
        }
        let (order, recursive) = callees_first(module, &nodes);
        let (mut callers, mut hot) = (FxHashMap::<Name, usize>::default(), recursive.clone());
        for name in order.iter().rev() {
            for &(_, _, callee, in_loop) in &nodes[name].calls {
                *callers.entry(callee).or_default() += 1;
                hot.extend((in_loop || hot.contains(name)).then_some(callee));
            }
        }
        let mut choices = Choices::default();
        for name in order {
            let mut caller = nodes.remove(&name).expect("a function");
            let is_popular = caller.size <= HOT / 2
                && hot.contains(&name)
                && callers.get(&name).is_some_and(|&count| count > 1);
            for &(block, index, callee, in_loop) in &caller.calls {
                let is_worth = |node: &&Node| {
                    let limit = match node.is_straight {
                        _ if callers[&callee] == 1 && !node.function.exported && !node.waits => LARGEST,
                        true if !is_for_speed => LIKE_A_CALL,
                        _ if !is_for_speed || !in_loop && !hot.contains(&name) => 0,
                        true => HOT_AND_STRAIGHT,
                        false => HOT,
                    };
                    let is_small = node.size
                        <= if is_for_speed { SMALL } else { SMALL / 2 }
                            + node.function.blocks[0].params.len();
                    let fits = node.size <= limit && caller.size + node.size <= LARGEST;
                    let (own, callers) = (node.function.attributes, caller.function.attributes);
                    let is_wanted = match own.inline == Some(Inline::Always) {
                        true => caller.size + node.size <= LARGEST_FORCED,
                        false => {
                            aim.is_some()
                                && (is_small || fits)
                                && node.slot_bytes <= SLOT_BYTES
                                && own.section.is_none_or(|_| own.section == callers.section)
                        }
                    };
                    // Only in its own function does `copy` know that the rows lie apart, and so can go by words.
                    let is_better_apart = is_for_speed
                        && node.function.source.name.as_str().starts_with(platform::BUILT_IN_PREFIX)
                        && caller.within_one_region.contains(&(block, index));
                    // A small function that is called from many places stays small enough to be opened there.
                    let is_a_burden = is_for_speed
                        && own.inline.is_none()
                        && is_popular
                        && block != Label::ENTRY
                        && node.size > HOT;
                    is_wanted
                        && !is_a_burden
                        && !is_better_apart
                        && own.may_inline_into(callers)
                        && !recursive.contains(&callee)
                };
                // One level of a small recursion halves its calls.
                if callee == name
                    && is_for_speed
                    && caller.function.attributes.may_inline_into(caller.function.attributes)
                    && caller.size <= SMALL_RECURSION
                    && caller.slot_bytes == 0
                    && caller.calls.iter().all(|call| call.2 == name)
                {
                    choices.sites.entry(name).or_default().push((block, index, callee));
                    choices.opened.insert(callee);
                }
                let opened = nodes.get(&callee).filter(is_worth);
                caller.is_straight &= opened.is_some_and(|node| node.is_straight);
                if let Some(node) = opened {
                    caller.size += node.size;
                    caller.slot_bytes += node.slot_bytes;
                    choices.sites.entry(name).or_default().push((block, index, callee));
                    choices.opened.insert(callee);
                }
            }
            nodes.insert(name, caller);
        }
        choices
    }

    pub fn sites(&self, caller: Name) -> &[(Label, usize, Name)] {
        self.sites.get(&caller).map_or(&[], Vec::as_slice)
    }

    pub fn is_opened(&self, callee: Name) -> bool {
        self.opened.contains(&callee)
    }
}

fn node<'m>(function: &'m Function, externs: &FxHashSet<Name>) -> Option<Node<'m>> {
    let loops = Loops::new(&Some(function.cfg()).filter(|cfg| cfg.is_reducible())?);
    let (mut calls, constants) = (Vec::new(), Constants::of(function));
    let mut within_one_region = FxHashSet::default();
    for block in &function.blocks {
        for (index, instr) in function.instrs[block.body].iter().enumerate() {
            if let Instr::Call(call) = instr
                && !is_mark(call.callee)
            {
                calls.push((block.label, index, call.callee, loops.depth(block.label) > 0));
                let is_long = call
                    .args
                    .last()
                    .is_some_and(|&it| constants.get(it).is_none_or(|count| count > SHORT_ROW));
                if is_long && matches!(call.lends[..], [to, from] if to == from) {
                    within_one_region.insert((block.label, index));
                }
            }
        }
    }
    // A body that only calls is no larger than its call, but a tree of them must not count as nothing.
    let size = function
        .blocks
        .iter()
        .map(|block| size(function.body(block.label), |it| constants.get(it)))
        .sum::<usize>()
        + function.blocks.len() / 2;
    let waits = !loops.all.is_empty() && calls.iter().any(|call| externs.contains(&call.2));
    let slot_bytes = function.slots.iter().map(|slot| u64::from(slot.size)).sum();
    Some(Node {
        function,
        calls,
        within_one_region,
        size,
        slot_bytes,
        is_straight: loops.all.is_empty(),
        waits,
    })
}

/// An order of the functions, and some of them such that every cycle of calls has one.
fn callees_first(module: &Module, nodes: &FxHashMap<Name, Node>) -> (Vec<Name>, FxHashSet<Name>) {
    let (mut order, mut recursive, mut is_open) = (Vec::new(), FxHashSet::default(), FxHashMap::default());
    let mut pending: Vec<_> = module.functions.iter().rev().map(|function| (function.name, false)).collect();
    while let Some((name, is_leaving)) = pending.pop() {
        match (is_open.get(&name), nodes.get(&name)) {
            _ if is_leaving => {
                is_open.insert(name, false);
                order.push(name);
            }
            (Some(true), _) => _ = recursive.insert(name),
            (None, Some(node)) => {
                is_open.insert(name, true);
                pending.push((name, true));
                pending.extend(node.calls.iter().map(|call| (call.2, false)));
            }
            _ => {}
        }
    }
    (order, recursive)
}
