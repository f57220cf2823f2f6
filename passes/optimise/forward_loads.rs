//! `sysi` -> `sysi`: a load whose bytes were stored or loaded on every way to it takes that value.
//! Where the ways differ it becomes a block parameter, which is how variables and small structs
//! leave their slots for registers.
//!
//!     (store i32 @s p 4 x) ... (let y (load i32 @s p 4))
//!  => (store i32 @s p 4 x) ... (let y (sext i32 x))
//!
//! A loop that keeps a cell up to date gets its first value from a load in the preheader. A store to an element
//! of an array leaves the fields beside that array alone, if the bounds of its index say so.

mod search;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use self::search::{Search, Source};
use super::edit::{Edit, each_function};
use super::memory::Memory;
use sysi_framework::Context;
use sysi_ir::BinOp;
use sysi_ir::graph::hints::new;
use sysi_ir::graph::sysi::*;
use sysi_ir::graph::{Label, Value};
use sysi_ir::relation::Expr;

/// The parameter that holds a cell at a join, and where each edge's argument comes from.
type Joins = IndexMap<(Load, Label), (Value, Vec<(Label, Source)>), FxBuildHasher>;

pub fn run(cx: &Context, module: Module) -> Module {
    let (memory, target) = (Memory::of(&module), module.target);
    each_function(cx, module, |edit| {
        let (mut search, mut joins, mut sources) =
            (Search::new(edit, &memory), Joins::default(), FxHashMap::default());
        for block in edit.cfg.order.clone() {
            for at in 0..edit.body(block).len() {
                let Instr::Let(Let { value, op: Op::Load(load), .. }) = &edit.body(block)[at] else {
                    continue;
                };
                let (value, cell) = (*value, Load { range: None, ..load.clone() });
                let is_known = |join| joins.contains_key(&(cell.clone(), join));
                let Some((source, needed)) = search.find(edit, &cell, (block, at), is_known) else {
                    continue;
                };
                for (join, arrivals) in needed {
                    joins.insert((cell.clone(), join), (edit.fresh(join), arrivals));
                }
                sources.insert(value, (cell, source));
            }
        }
        if sources.is_empty() {
            return;
        }
        search.explain(edit);
        edit.improve_each(|edit, value, op| {
            let (cell, source) = sources.get(&value)?;
            Some(match (read(edit, &joins, cell, *source), op) {
                // A length may spare a second register, and a `bool` is plain enough.
                (Op::Binary(new), Op::Load(Load { range: range @ Some(Range { hi, .. }), .. }))
                    if *hi > 1 && (target.splits_words() || *hi < target.max_length()) =>
                {
                    Binary { range: range.clone(), ..new }.into()
                }
                (new, _) => new,
            })
        });
        for ((cell, join), (param, arrivals)) in &joins {
            edit.block_mut(*join).params.push(*param);
            let address = Expr::binary(sysi_ir::BinOp::Add, new(cell.address), Expr::Const(cell.offset));
            edit.hints.equals.insert(*param, Expr::Load(cell.width, cell.region, address.into()));
            for &(from, source) in arrivals {
                edit.span = edit.block(from).end.span();
                let arg = edit.append(from, |edit| {
                    let op = read(edit, &joins, cell, source);
                    edit.emit(op)
                });
                edit.edges_mut(from, *join).for_each(|edge| edge.args.push(arg));
            }
        }
    })
}

fn read(edit: &mut Edit, joins: &Joins, cell: &Load, source: Source) -> Op {
    match source {
        Source::Same(value) => edit.copy(value),
        Source::Join(join) => edit.copy(joins[&(cell.clone(), join)].0),
        Source::Part { value, byte } => {
            let moved = edit.immediate(BinOp::Shr, value, 8 * byte);
            edit.extension(cell.width, moved)
        }
        Source::Zero => Const { value: 0 }.into(),
        Source::Memory => cell.clone().into(),
    }
}
