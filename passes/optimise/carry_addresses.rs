//! `sysi` -> `sysi`: an address that every way into a join has computed from its own index is passed on, and not computed again.
//! So a search that gives an index costs no more than one that gives a pointer.
//!
//!     i = h; while a[i] != 0 && a[i] != k { i += 1 }; a[i] = k  =>  p = &a[h]; while *p != 0 && *p != k { p = &a[++i] }; *p = k

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::edit::{Edit, each_function};
use sysi_framework::Context;
use sysi_ir::BinOp::{self, Add, Mul, Shl};
use sysi_ir::graph::hints::{new, old};
use sysi_ir::graph::sysi::*;
use sysi_ir::graph::{Label, Value};
use sysi_ir::relation::Expr;

const LONGEST: usize = 3;
const MOST_WAYS: usize = 4;
/// How many joins, one before another, an address is followed through.
const DEEPEST: usize = 2;
/// Of each operation, only so many places are remembered.
const MOST_PLACES: usize = 8;

/// What leads from an index to an address: each operator, with its other operand.
type Steps = SmallVec<[(BinOp, Value); LONGEST]>;
type Places = FxHashMap<(BinOp, [Value; 2]), SmallVec<[Value; 2]>>;

/// Where the address of an index is to be had.
enum Source {
    Computed(Value),
    /// The index is a parameter. There is a source for each edge into its block.
    Joined(Value, Vec<Source>),
}

pub fn run(cx: &Context, module: Module) -> Module {
    each_function(cx, module, |edit| {
        let (mut places, mut addresses) = (Places::default(), Vec::new());
        for instr in edit.function.each_instr() {
            match instr {
                Instr::Let(Let {
                    value, op: Op::Binary(node @ Binary { op: Add | Mul | Shl, .. }), ..
                }) => {
                    let known = places.entry(key(node.op, node.lhs, node.rhs)).or_default();
                    known.extend((known.len() < MOST_PLACES).then_some(*value));
                }
                Instr::Let(Let { op: Op::Load(Load { address, .. }), .. })
                | Instr::Store(Store { address, .. }) => addresses.push(*address),
                _ => {}
            }
        }
        addresses.sort_unstable();
        addresses.dedup();
        let plan = |address| {
            let (index, steps) = formula(edit, address)?;
            Some((address, joined(edit, &places, index, &steps, DEEPEST)?, steps))
        };
        let plans: Vec<_> = addresses.into_iter().filter_map(plan).collect();
        let carried: FxHashMap<_, _> =
            plans.into_iter().map(|(it, source, steps)| (it, carry(edit, source, &steps))).collect();
        if !carried.is_empty() {
            edit.improve_each(|edit, value, _| carried.get(&value).map(|&param| edit.copy(param)));
        }
    })
}

fn key(op: BinOp, a: Value, b: Value) -> (BinOp, [Value; 2]) {
    (op, if op.is_commutative() && b < a { [b, a] } else { [a, b] })
}

/// The parameter that the address is computed from, by at least two steps.
fn formula(edit: &Edit, mut value: Value) -> Option<(Value, Steps)> {
    let mut steps = Steps::new();
    while let Some((op @ (Add | Mul | Shl), a, b)) = edit.as_binary(value).filter(|_| steps.len() < LONGEST) {
        let is_later = edit.cfg.position(edit.home(b)) > edit.cfg.position(edit.home(a));
        let (inner, other) = if op.is_commutative() && is_later { (b, a) } else { (a, b) };
        steps.insert(0, (op, other));
        value = inner;
    }
    (steps.len() > 1).then_some((value, steps))
}

fn ways<'e>(edit: &'e Edit, join: Label) -> impl Iterator<Item = (Label, &'e Edge)> {
    let mut before = edit.cfg.predecessors[join.index()].clone();
    before.dedup();
    before.into_iter().flat_map(move |from| edit.edges(from, join).map(move |edge| (from, edge)))
}

fn joined(edit: &Edit, places: &Places, index: Value, steps: &Steps, depth: usize) -> Option<Source> {
    let join = edit.home(index);
    let at = edit.block(join).params.iter().position(|&param| param == index)?;
    let is_earlier =
        |&(_, other): &(_, Value)| edit.home(other) != join && edit.cfg.dominates(edit.home(other), join);
    if depth == 0
        || !(2..=MOST_WAYS).contains(&edit.cfg.predecessors[join.index()].len())
        || !steps.iter().all(is_earlier)
    {
        return None;
    }
    let source = |(from, edge): (Label, &Edge)| {
        let computed = steps.iter().try_fold(edge.args[at], |value, &(op, other)| {
            places
                .get(&key(op, value, other))?
                .iter()
                .copied()
                .find(|&it| edit.cfg.dominates(edit.home(it), from))
        });
        computed.map(Source::Computed).or_else(|| joined(edit, places, edge.args[at], steps, depth - 1))
    };
    Some(Source::Joined(index, ways(edit, join).map(source).collect::<Option<_>>()?))
}

fn carry(edit: &mut Edit, source: Source, steps: &Steps) -> Value {
    let (index, sources) = match source {
        Source::Computed(value) => return value,
        Source::Joined(index, sources) => (index, sources),
    };
    let (join, args) =
        (edit.home(index), sources.into_iter().map(|it| carry(edit, it, steps)).collect::<Vec<_>>());
    let (param, mut args, mut before) =
        (edit.fresh(join), args.into_iter(), edit.cfg.predecessors[join.index()].clone());
    edit.block_mut(join).params.push(param);
    edit.hints
        .equals
        .insert(param, steps.iter().fold(old(index), |it, &(op, other)| Expr::binary(op, it, new(other))));
    before.dedup();
    for from in before {
        edit.edges_mut(from, join).for_each(|edge| edge.args.extend(args.next()));
    }
    param
}
