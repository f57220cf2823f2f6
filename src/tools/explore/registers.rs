//! What the register allocator saw and did: live ranges, pressure, and the spills and reloads.

use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use crate::driver::Session;
use crate::ir::machine::liveness::Liveness;
use crate::ir::machine::{Label, allocated, copies_explicit};
use crate::ir::sexp::Sexp;
use crate::ir::{Dialect, Span, Unit};
use crate::passes::machine::analysis::Ranges;

/// The instructions of each block of a function.
type Bodies<'s> = Vec<&'s [Sexp]>;

/// A chart for each function, by its span.
pub fn charts<'a>(session: &Session<'a>, history: &[(String, Unit<'a>)]) -> FxHashMap<Span, Value> {
    let last = |dialect| history.iter().map(|(_, unit)| unit).rfind(|unit| unit.dialect() == dialect);
    let (Some(old @ Unit::CopiesExplicit(before)), Some(new @ Unit::Allocated(after))) =
        (last(Dialect::CopiesExplicit), last(Dialect::Allocated))
    else {
        return FxHashMap::default();
    };
    let forms = [old, new].map(|unit| unit.forms(session.cx.arena));
    let [old, new] =
        forms.each_ref().map(|forms| forms.iter().filter(|it| it.head() == Some("fn")).map(bodies));
    let mut charts = FxHashMap::default();
    for ((before, after), (old, new)) in before.functions.iter().zip(&after.functions).zip(old.zip(new)) {
        charts.entry(before.span).or_insert_with(|| chart(before, after, &old, &new));
    }
    charts
}

fn bodies(function: &Sexp) -> Bodies<'_> {
    let blocks = function.items().iter().filter(|it| it.head() == Some("block"));
    let bodies = blocks.map(|block| block.items().iter().find(|it| it.head() == Some("body")));
    bodies.map(|body| body.map_or(&[][..], |body| &body.items()[1..])).collect()
}

/// The spills and reloads of a block, each at a point of the block as it was before allocation. A spill stands
/// just after the instruction that it follows, and a reload at the one that it comes before.
fn traffic(ranges: &Ranges, home: Label, old: &[Sexp], new: &[Sexp]) -> Vec<Value> {
    let (mut events, mut waiting, mut next) = (Vec::new(), Vec::<&Sexp>::new(), 0);
    let event =
        |instr: &Sexp, point: u32| json!({ "kind": instr.head(), "point": point, "text": instr.to_string() });
    for instr in new {
        match instr.head() {
            Some("spill") => events.push(event(instr, ranges.point(home, next) - 1)),
            Some("reload") => waiting.push(instr),
            // The allocator adds and drops moves, so they say nothing of the place.
            Some("mv") => {}
            head => {
                if let Some(skipped) =
                    old[next..].iter().position(|it| it.span == instr.span && it.head() == head)
                {
                    events.extend(waiting.drain(..).map(|it| event(it, ranges.point(home, next + skipped))));
                    next += skipped + 1;
                }
            }
        }
    }
    events.extend(waiting.into_iter().map(|it| event(it, ranges.point(home, old.len()))));
    events
}

fn chart(
    function: &copies_explicit::Function,
    allocated: &allocated::Function,
    old: &Bodies,
    new: &Bodies,
) -> Value {
    let cfg = function.cfg();
    let ranges = Ranges::new(function, &cfg, &Liveness::new(function, &cfg));
    let floats = function.float_registers([]);
    let (mut pressure, mut float_pressure) = (ranges.pressure(), vec![0; ranges.pressure().len()]);
    for point in floats.iter().flat_map(|var| &ranges.of[var.index()]).flat_map(|it| it.start..it.end) {
        pressure[point as usize] -= 1;
        float_pressure[point as usize] += 1;
    }
    let value = |var: crate::ir::machine::Var| {
        let stretches: Vec<_> = ranges.of[var.index()].iter().map(|it| [it.start, it.end]).collect();
        json!({ "name": var.to_string(), "stretches": stretches, "float": floats.contains(&var) })
    };
    let successors = allocated.cfg().successors;
    // The allocator keeps the blocks' labels, and a block that it adds leads to an old one.
    let events =
        allocated.blocks.iter().zip(new).flat_map(|(block, new)| match old.get(block.label.index()) {
            Some(old) => traffic(&ranges, block.label, old, new),
            None => traffic(&ranges, successors[block.label.index()][0], &[], new),
        });
    let blocks =
        function.blocks.iter().map(|block| (block.label.to_string(), ranges.block(block.label).start));
    json!({
        "blocks": blocks.collect::<Vec<_>>(),
        "values": ranges.virtuals().map(value).collect::<Vec<_>>(),
        "pressure": pressure,
        "floatPressure": float_pressure,
        "traffic": events.collect::<Vec<_>>(),
    })
}
