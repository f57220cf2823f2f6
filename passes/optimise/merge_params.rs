//! `sysi` -> `sysi`: parameters of a block that always get equal values become one.
//!
//!     (jump (b1 x x)) (block b1 (params p q) (let n (add p q)) (jump (b1 n n)))
//!  => (jump (b1 x))   (block b1 (params p)   (let n (add p p)) (jump (b1 n)))
//!
//! All are first taken to be equal, and parted when their arguments differ, so that loops keep none apart.

use rustc_hash::FxHashMap;

use super::edit::each_function;
use super::prune_params::retain_params;
use sysi_framework::Context;
use sysi_ir::graph::hints::{old, old_place};
use sysi_ir::graph::sysi::Module;
use sysi_ir::graph::{Label, Value};
use sysi_ir::relation::Claim;

/// A function whose classes are still parting after this many rounds is left alone.
const ROUNDS: usize = 12;

pub fn run(cx: &Context, module: Module) -> Module {
    each_function(cx, module, |edit| {
        let joins = edit.cfg.order.iter().copied().filter(|&label| label != Label::ENTRY);
        let joins: Vec<_> =
            joins.map(|label| &edit.block(label).params).filter(|params| params.len() > 1).collect();
        let mut sources = vec![Vec::new(); edit.value_count()];
        for edge in edit.function.blocks.iter().flat_map(|block| block.end.edges()) {
            let params = &edit.block(edge.label).params;
            params.iter().zip(&edge.args).for_each(|(param, &arg)| sources[param.index()].push(arg));
        }
        let mut leaders: Vec<_> = (0..edit.value_count() as u32).map(Value).collect();
        joins.iter().for_each(|params| params.iter().for_each(|param| leaders[param.index()] = params[0]));
        if !(0..ROUNDS).any(|_| !part(&joins, &sources, &mut leaders)) {
            return;
        }
        let merged: Vec<_> =
            joins.into_iter().flatten().copied().filter(|&it| leaders[it.index()] != it).collect();
        edit.hints.claims.extend(
            merged.into_iter().map(|it| (it, vec![Claim::Is(old_place(it), old(leaders[it.index()]))])),
        );
        edit.substitute(|value| leaders[value.index()]);
        retain_params(edit, |param| leaders[param.index()] == param);
    })
}

/// Whether any class was parted.
fn part(joins: &[&Vec<Value>], sources: &[Vec<Value>], leaders: &mut [Value]) -> bool {
    let mut has_parted = false;
    for params in joins {
        let key = |param: &Value| {
            [param].into_iter().chain(&sources[param.index()]).map(|it| leaders[it.index()]).collect()
        };
        let (keys, mut firsts): (Vec<Vec<Value>>, _) =
            (params.iter().map(key).collect(), FxHashMap::default());
        for (&param, key) in params.iter().zip(keys) {
            let leader = *firsts.entry(key).or_insert(param);
            has_parted |= std::mem::replace(&mut leaders[param.index()], leader) != leader;
        }
    }
    has_parted
}
