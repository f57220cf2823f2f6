//! `sysi` -> `sysi`: in an inner loop, a value that moves in step with a counter becomes a
//! parameter that is added to. If the counter then only ends the loop, that value ends it instead.
//!
//!     do { load (p + 8 * i); i += 1 } while i < n
//!  => q = p + 8 * i; end = p + 8 * n; do { load q; q += 8 } while q != end
//!
//! In any loop, a counter that nothing else uses gives way to the rounds that are left, which end at 0. A short
//! loop that keeps its counter ends on `!=` too, which is what `unroll-partly` needs.

use rustc_hash::FxHashMap;

use super::counter::{Counted, Counter};
use super::edit::{Edit, binary, each_function};
use super::ranges::Ranges;
use sysi_framework::Context;
use sysi_ir::BinOp::*;
use sysi_ir::abi::Interfaces;
use sysi_ir::graph::hints::{new, old};
use sysi_ir::graph::sysi::*;
use sysi_ir::graph::{Label, Loop, Loops, Value};
use sysi_ir::relation::{Claim, Expr, Lemma};
use sysi_ir::{Bounds, Target, Width};

/// Each new parameter holds a register through the loop.
const MOST_PARAMS: usize = 6;
/// A loop that makes fewer is not worth unrolling by parts.
const FEW_ROUNDS: i128 = 8;
const LONGEST_FORMULA: u32 = 8;
/// In dominators. One test may guard several loops in a row.
const FURTHEST_GUARD: usize = 40;

#[derive(Clone, Copy)]
pub(crate) struct Moving {
    /// How many operations lead to it from the counter.
    cost: u32,
    /// How far it moves when the counter moves by 1, if that is a constant.
    pub stride: Option<i64>,
}

pub fn run(cx: &Context, module: Module) -> Module {
    let (interfaces, target) = (Interfaces::of(&module), module.target);
    each_function(cx, module, |edit| {
        let loops = Loops::new(&edit.cfg);
        if loops.all.is_empty() {
            return;
        }
        let (ranges, mut uses) = (Ranges::new(edit, &interfaces), edit.use_counts());
        let facts = edit.function.each_instr().filter(|instr| edit.is_fact(instr));
        facts.for_each(|fact| uses[fact.operands()[0].index()] -= 1);
        for cycle in &loops.all {
            let Some(counted) = edit.preheader(cycle).and_then(|_| Counted::of(edit, cycle)) else {
                continue;
            };
            let unrolls = crate::is_for_speed(&cx.options) && super::unroll_partly::may_unroll(edit, cycle);
            for &counter in &counted.counters {
                let moving = find_moving(edit, &loops, cycle, counter);
                let reducer = Reducer { target, unrolls, cycle, counted: &counted, counter, moving };
                if [counter.param, counter.next].map(|value| uses[value.index()]) == [1, 2] {
                    reducer.count_down(edit, &loops, &ranges, &uses);
                } else {
                    reducer.reduce(edit, &loops, &ranges, &uses);
                }
            }
        }
        if !edit.hints.claims.is_empty() || edit.hints.follows_bounds {
            ranges.explain(edit);
        }
    })
}

/// The values of the loop that are a multiple of the counter plus something invariant.
pub(crate) fn find_moving(
    edit: &Edit,
    loops: &Loops,
    cycle: &Loop,
    counter: Counter,
) -> FxHashMap<Value, Moving> {
    let mut moving = FxHashMap::from_iter([(counter.param, Moving { cost: 0, stride: Some(1) })]);
    for instr in cycle.blocks.iter().flat_map(|&block| edit.body(block)) {
        let Instr::Let(Let { value, op: Op::Binary(node), .. }) = instr else { continue };
        if edit.is_fact(instr) {
            continue;
        }
        let is_fixed = |value| !loops.contains(cycle, edit.home(value));
        let (inner, other, sign) = match (moving.get(&node.lhs), moving.get(&node.rhs)) {
            (Some(&inner), None) if is_fixed(node.rhs) => (inner, node.rhs, 1),
            (None, Some(&inner)) if is_fixed(node.lhs) && node.op != Shl => (inner, node.lhs, -1),
            _ => continue,
        };
        let factor = match (node.op, edit.as_constant(other)) {
            (Add, _) => Some(1),
            (Sub, _) => Some(sign),
            (Mul, factor) => factor,
            (Shl, Some(count @ 0..32)) => Some(1 << count),
            _ => continue,
        };
        if inner.cost < LONGEST_FORMULA {
            let stride = inner.stride.zip(factor).map(|(stride, factor)| stride.wrapping_mul(factor));
            moving.insert(*value, Moving { cost: inner.cost + 1, stride });
        }
    }
    moving
}

struct Reducer<'r> {
    target: Target,
    unrolls: bool,
    cycle: &'r Loop,
    counted: &'r Counted,
    counter: Counter,
    moving: FxHashMap<Value, Moving>,
}

impl Reducer<'_> {
    fn count_down(mut self, edit: &mut Edit, loops: &Loops, ranges: &Ranges, uses: &[u32]) {
        let fits = |&(_, rounds): &(_, i128)| self.counter.step == 1 && rounds < 1 << 31;
        let Some((limit, _)) = self.limit(edit, loops, ranges, uses).filter(fits) else { return };
        let left = edit.append(self.cycle.head, |edit| edit.binary(Sub, limit, self.counter.param));
        self.moving.insert(left, Moving { cost: 1, stride: Some(-1) });
        self.replace(edit, left, Some(limit), None);
    }

    fn reduce(&self, edit: &mut Edit, loops: &Loops, ranges: &Ranges, uses: &[u32]) {
        let Counter { param, next, .. } = self.counter;
        let mut inner_uses = FxHashMap::<Value, u32>::default();
        let formulas = self.moving.keys().filter_map(|&value| edit.op(value));
        formulas.flat_map(Op::operands).for_each(|&operand| *inner_uses.entry(operand).or_default() += 1);
        let other_uses = |value: Value| uses[value.index()] - inner_uses.get(&value).unwrap_or(&0);
        let is_root = |value: &Value| ![param, next].contains(value) && other_uses(*value) > 0;
        let mut roots: Vec<Value> = self.moving.keys().copied().filter(is_root).collect();
        roots.sort_unstable();
        // Each arm of a branch may have its own copy of one formula.
        let all = if roots.len() <= 2 * MOST_PARAMS { roots.clone() } else { Vec::new() };
        let twins = |edit: &Edit, root| {
            Vec::from_iter(all.iter().copied().filter(|&it| it != root && self.are_twins(edit, root, it)))
        };
        roots.retain(|&root| twins(edit, root).iter().all(|&twin| root < twin));
        let is_always_run = |root: &Value| edit.cfg.dominates(edit.home(*root), self.counted.latch);
        let body = || self.cycle.blocks.iter().flat_map(|&block| edit.body(block));
        let is_used_within = |root: &Value| {
            let is_formula =
                |instr: &&Instr| instr.results().iter().any(|value| self.moving.contains_key(value));
            body()
                .filter(|instr| !is_formula(instr) && !edit.is_fact(instr))
                .any(|instr| instr.operands().contains(&root))
        };
        // The counter can go if only the edge back and the test need it, and if that is a gain.
        let is_free = other_uses(param) == 0 && other_uses(next) == 2 && roots.len() <= MOST_PARAMS;
        let is_gain = roots.iter().filter(|root| !is_always_run(root)).count() <= 1
            && (roots.len() == 1 || roots.iter().all(is_used_within));
        let limit = self.limit(edit, loops, ranges, uses);
        // RV32 compares only the low halves.
        let bits = 8 * self.target.register_bytes();
        let ending = limit.filter(|_| is_free && is_gain).and_then(|(limit, rounds)| {
            let never_wraps =
                |stride: i64| stride != 0 && rounds * i128::from(stride.unsigned_abs()) < 1 << bits;
            Some((limit, *roots.iter().find(|root| self.moving[root].stride.is_some_and(never_wraps))?))
        });
        // Around another loop a register is worth more, so one value may only take the counter's place.
        if !self.cycle.is_innermost && (ending.is_none() || roots.len() > 1) {
            return;
        } else if ending.is_none() {
            roots.retain(|root| self.moving[root].cost > 1 && is_always_run(root) && is_used_within(root));
            roots.truncate(MOST_PARAMS);
            if let Some((limit, _)) =
                limit.filter(|&(_, rounds)| self.unrolls && (FEW_ROUNDS..1 << bits).contains(&rounds))
            {
                self.keep_bounds(edit, ranges);
                self.end_at(edit, [next, limit], self.counter.step, limit);
            }
        }
        for root in roots {
            let end = ending.filter(|&(_, by)| by == root).map(|(limit, _)| limit);
            // A shift or a comparison of it would otherwise take both halves.
            let bounds =
                ranges.values.get(root.index()).filter(|it| self.target.splits_words() && it.fits_32_bits());
            let range = bounds.map(|&Bounds { lo, hi }| Range { lo, hi });
            let param = self.replace(edit, root, end, range);
            twins(edit, root).into_iter().for_each(|twin| copy_into(edit, twin, param, None));
        }
    }

    fn are_twins(&self, edit: &Edit, first: Value, second: Value) -> bool {
        let formula = |value| edit.as_binary(value).filter(|_| self.moving.contains_key(&value));
        first == second
            || formula(first).zip(formula(second)).is_some_and(|((op, a, b), (same, c, d))| {
                op == same && self.are_twins(edit, a, c) && self.are_twins(edit, b, d)
            })
    }

    /// `n` and the most rounds, if the loop goes on while `next < n`, counts by 1, and is entered only if `first < n`.
    /// Or all that the other way round.
    fn limit(&self, edit: &Edit, loops: &Loops, ranges: &Ranges, uses: &[u32]) -> Option<(Value, i128)> {
        let (Counter { first, next, step, .. }, br) = (self.counter, self.counted.test(edit)?);
        let (Lt, low, high) = edit.as_binary(br.test)? else { return None };
        let (tested, limit, (low, high)) =
            if step > 0 { (low, high, (first, high)) } else { (high, low, (low, first)) };
        let (from, to) = (*ranges.values.get(low.index())?, *ranges.values.get(high.index())?);
        let is_nonzero = |guard: &Br, block: Label| {
            guard.then.label == block && guard.test == high && from.hi == 0 && to.lo >= 0
        };
        let dominators =
            std::iter::successors(Some(self.counted.entry), |&block| Some(edit.cfg.dominator(block)));
        let is_guarded = |block: Label| match &edit.cfg.predecessors[block.index()][..] {
            &[only] => matches!(&edit.block(only).end, Terminator::Br(guard)
                if is_nonzero(guard, block) || guard.then.label == block && edit.as_binary(guard.test).is_some_and(|(op, a, b)| {
                (a, b) == (low, high) && (op == Lt || op == Ltu && from.lo >= 0 && to.lo >= 0)
            })),
            _ => false,
        };
        let is_counted = (tested, step.unsigned_abs(), br.then.label) == (next, 1, self.cycle.head)
            && uses[br.test.index()] == 1;
        let is_entered = from.hi < to.lo || dominators.take(FURTHEST_GUARD).any(is_guarded);
        // The check knows only the bounds at the test, which may be wider than the first value suggests.
        let [least, most] = *ranges.operands.get(br.test.index())?;
        let rounds = i128::from(to.hi.max(most.hi)) - i128::from(from.lo.min(least.lo));
        (is_counted && is_entered && !loops.contains(self.cycle, edit.home(limit))).then_some((limit, rounds))
    }

    /// Emits the formula of a moving value, with `count` for the counter.
    fn evaluate(&self, edit: &mut Edit, value: Value, count: Value) -> Value {
        match edit.as_binary(value).filter(|_| self.moving.contains_key(&value)) {
            Some((op, a, b)) => {
                let (a, b) = (self.evaluate(edit, a, count), self.evaluate(edit, b, count));
                edit.binary(op, a, b)
            }
            None if value == self.counter.param => count,
            None => value,
        }
    }

    /// Emits how far a moving value goes when the counter goes by 1.
    fn stride(&self, edit: &mut Edit, value: Value) -> Value {
        if let Some(stride) = self.moving[&value].stride {
            return edit.constant(stride);
        }
        let (op, a, b) = edit.as_binary(value).expect("a formula");
        let (inner, other) = if self.moving.contains_key(&a) { (a, b) } else { (b, a) };
        let stride = self.stride(edit, inner);
        match op {
            Mul | Shl => edit.binary(op, stride, other),
            Sub if inner == b => edit.immediate(Mul, stride, -1),
            _ => stride,
        }
    }

    /// Without its test, nothing would show that the counter fits one register.
    fn keep_bounds(&self, edit: &mut Edit, ranges: &Ranges) {
        let (next, Bounds { lo, hi }) = (self.counter.next, ranges.values[self.counter.next.index()]);
        let body = edit.function.body_mut(edit.home(next));
        if let Some(Instr::Let(Let { op: Op::Binary(node), .. })) =
            body.iter_mut().find(|it| it.results() == [next])
            && self.target.splits_words()
        {
            node.range = Some(Range { lo, hi });
        }
    }

    /// Makes the loop go on while two values differ, which come `stride` nearer in each round.
    fn end_at(&self, edit: &mut Edit, both: [Value; 2], stride: i64, limit: Value) {
        let (counter, latch) = (self.counter.param, self.counted.latch);
        edit.span = edit.block(latch).end.span();
        let low_half = |(block, operand)| {
            edit.append(block, |edit| edit.emit(Sext { width: Width::I32, operand }.into()))
        };
        let [next, end] = if self.target.splits_words() {
            [(latch, both[0]), (self.counted.entry, both[1])].map(low_half)
        } else {
            both
        };
        let (test, [p, q]) =
            (edit.append(latch, |edit| edit.emit(binary(Ne, next, end))), [next, end].map(new));
        let ordered = |count, limit| if self.counter.step > 0 { (count, limit) } else { (limit, count) };
        if let Terminator::Br(br) = &mut edit.block_mut(latch).end {
            let counted = std::mem::replace(&mut br.test, test);
            let (low, high) = ordered(old(self.counter.next), old(limit));
            edit.hints.equals.insert(test, old(counted));
            edit.hints.lemmas.insert(test, Lemma::InStep { low, high, p, q, stride });
        }
        let (low, high) = ordered(old(counter), new(limit));
        edit.hints.claims.entry(counter).or_default().push(Claim::Holds(Expr::binary(Lt, low, high)));
    }

    /// `distance / stride`, for a distance that is a multiple of it and has not wrapped around a register.
    fn rounds(&self, distance: Expr, stride: i64) -> Expr {
        let (twos, width) =
            (stride.trailing_zeros(), if self.target.splits_words() { Width::U32 } else { Width::I64 });
        let odd = stride >> twos;
        // Newton's method doubles the right bits of the inverse, of which there are three at first.
        let inverse = (0..5).fold(odd, |it, _| it.wrapping_mul(2i64.wrapping_sub(odd.wrapping_mul(it))));
        let scaled = Expr::Extend(width, Box::new(Expr::binary(Mul, distance, Expr::Const(inverse))));
        Expr::binary(Shr, scaled, Expr::Const(twos.into()))
    }

    fn replace(&self, edit: &mut Edit, root: Value, limit: Option<Value>, range: Option<Range>) -> Value {
        let (Counter { param: counter, first, step, .. }, &Counted { entry, latch, .. }) =
            (self.counter, self.counted);
        let (head, param) = (self.cycle.head, edit.fresh(self.cycle.head));
        edit.span = edit.block(latch).end.span();
        let (start, stride, step, end) = edit.append(entry, |edit| {
            let stride = self.stride(edit, root);
            let end = limit.map(|limit| self.evaluate(edit, root, limit));
            (self.evaluate(edit, root, first), stride, edit.immediate(Mul, stride, step), end)
        });
        let next = edit.append(latch, |edit| edit.binary(Add, param, step));
        edit.block_mut(head).params.push(param);
        edit.edges_mut(entry, head).for_each(|edge| edge.args.push(start));
        edit.edges_mut(latch, head).for_each(|edge| edge.args.push(next));
        let moved = Expr::binary(Mul, new(stride), Expr::binary(Sub, old(counter), new(first)));
        edit.hints.equals.insert(param, Expr::binary(Add, new(start), moved));
        if let Some((limit, end)) = limit.zip(end) {
            let stride = self.moving[&root].stride.unwrap_or(0).wrapping_mul(self.counter.step);
            self.end_at(edit, [next, end], stride, limit);
            let rounds = self.rounds(Expr::binary(Sub, new(param), new(start)), stride);
            let op = if self.counter.step > 0 { Add } else { Sub };
            edit.hints.counters.push((counter, Expr::binary(op, new(first), rounds)));
        }
        edit.hints.follows_bounds |= range.is_some();
        copy_into(edit, root, param, range);
        param
    }
}

/// The edit's own table keeps the old formula, which the other roots may be built on.
fn copy_into(edit: &mut Edit, root: Value, param: Value, range: Option<Range>) {
    let (copy, home) = (Binary { op: Add, lhs: param, rhs: edit.constant(0), range }.into(), edit.home(root));
    let definition = edit.function.body_mut(home).iter_mut().find(|instr| instr.results() == [root]);
    if let Some(Instr::Let(node)) = definition {
        node.op = copy;
    }
}
