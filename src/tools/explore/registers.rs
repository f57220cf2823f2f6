//! What the register allocator saw and did: live ranges, pressure, and the spills and reloads.

use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use crate::ir::machine::liveness::Liveness;
use crate::ir::machine::{allocated, copies_explicit};
use crate::ir::{Span, Unit};
use crate::passes::machine::analysis::Ranges;

/// A chart for each function, by its span.
pub fn charts(history: &[(String, Unit)]) -> FxHashMap<Span, Value> {
    let mut units = history.iter().rev().map(|(_, unit)| unit);
    let after = units.find_map(|unit| if let Unit::Allocated(module) = unit { Some(module) } else { None });
    let before =
        units.find_map(|unit| if let Unit::CopiesExplicit(module) = unit { Some(module) } else { None });
    let pairs = before
        .zip(after)
        .into_iter()
        .flat_map(|(before, after)| before.functions.iter().zip(&after.functions));
    pairs.rev().map(|(before, after)| (before.span, chart(before, after))).collect()
}

fn chart(function: &copies_explicit::Function, allocated: &allocated::Function) -> Value {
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
    let mut traffic = Vec::new();
    for block in &allocated.blocks {
        // The allocator keeps the blocks' labels, and a block that it adds leads to an old one.
        let is_old = block.label.index() < function.blocks.len();
        let Some(home) = (if is_old {
            Some(block.label)
        } else {
            allocated.cfg().successors[block.label.index()].first().copied()
        }) else {
            continue;
        };
        let Some(old) = function.blocks.get(home.index()) else { continue };
        let mut at = 0;
        for instr in &allocated.instrs[block.body] {
            // An instruction is found again by its source.
            at += function.instrs[old.body][at..]
                .iter()
                .position(|old| is_old && old.span() == instr.span())
                .unwrap_or(0);
            let (kind, reg, slot) = match instr {
                allocated::Instr::Spill(it) => ("spill", it.reg, it.slot),
                allocated::Instr::Reload(it) => ("reload", it.reg, it.slot),
                _ => continue,
            };
            traffic.push(json!({ "kind": kind, "point": ranges.point(home, at), "text": format!("{kind} {reg}, slot {slot}") }));
        }
    }
    json!({
           "blocks": function.blocks.iter().map(|block| json!([block.label.to_string(), ranges.block(block.label).start])).collect::<Vec<_>>(),
           "values": ranges.virtuals().map(value).collect::<Vec<_>>(),
           "pressure": pressure,
    "floatPressure": float_pressure,
           "traffic": traffic,
       })
}
