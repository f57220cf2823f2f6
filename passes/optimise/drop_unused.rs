//! `sysi` -> `sysi`: functions, externs and data that nothing names are dropped. In a whole program,
//! what no other input names stops being exported.

use rustc_hash::{FxHashMap, FxHashSet};

use sysi_framework::Context;
use sysi_ir::graph::sysi::{Instr, Let, Module, Op};

pub fn run(cx: &Context, mut module: Module) -> Module {
    let roots = cx.roots.borrow();
    let is_root = |name, exported| roots.as_ref().map_or(exported, |roots| roots.contains(&name));
    module.functions.iter_mut().for_each(|function| function.exported &= is_root(function.name, true));
    let functions: FxHashMap<_, _> =
        module.functions.iter().map(|function| (function.name, function)).collect();
    let mut pending: Vec<_> =
        module.functions.iter().filter(|it| is_root(it.name, it.exported)).map(|it| it.name).collect();
    let mut used = FxHashSet::default();
    while let Some(name) = pending.pop() {
        let Some(function) = functions.get(&name).filter(|_| !used.contains(&name)) else {
            used.insert(name);
            continue;
        };
        used.insert(name);
        pending.extend(function.each_instr().filter_map(|instr| match instr {
            Instr::Call(call) => Some(call.callee),
            Instr::Let(Let { op: Op::DataAddress(data), .. }) => Some(data.name),
            _ => None,
        }));
    }
    module.functions.retain(|function| used.contains(&function.name));
    module.externs.retain(|node| used.contains(&node.name));
    module.data.retain(|data| used.contains(&data.name) || is_root(data.name, data.is_exported()));
    module
}
