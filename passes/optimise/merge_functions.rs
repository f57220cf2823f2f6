//! `sysi` -> `sysi`: of functions that have the same code, as instances of a generic often do, only one is called.
//! `drop-unused` then drops the others, unless they are exported.
//!
//! All are first taken to be the same, and parted when their callees differ, so that recursion keeps none apart.

use rustc_hash::FxHashMap;

use sysi_framework::Context;
use sysi_ir::Name;
use sysi_ir::abi::Interfaces;
use sysi_ir::graph::sysi::{Function, Instr, Module};

/// Functions whose classes are still parting after this many rounds are left alone.
const ROUNDS: usize = 8;

pub fn run(cx: &Context, mut module: Module) -> Module {
    // The check of constant time would take the variables of a public function for those of a secret twin.
    if cx.secrets.borrow().is_used || module.functions.iter().any(|it| it.attributes.scrub) {
        return module;
    }
    let Some(leaders) = leaders(&module).filter(|leaders| !leaders.is_empty()) else { return module };
    for function in &mut module.functions {
        for block in &function.blocks {
            for instr in &mut function.instrs[block.body] {
                if let Instr::Call(call) = instr {
                    call.callee = *leaders.get(&call.callee).unwrap_or(&call.callee);
                }
            }
        }
    }
    for (name, leader) in leaders {
        cx.hints.borrow_mut().entry(name).or_default().same_callees.push((name, leader));
    }
    module
}

/// The function that takes the place of each one that is not the first of its class.
fn leaders(module: &Module) -> Option<FxHashMap<Name, Name>> {
    let outline = |it: &Function| (it.blocks.len(), it.each_instr().count(), it.blocks[0].params.len());
    let mut candidates: Vec<_> = module.functions.iter().collect();
    // An exported function stays anyway, so it is best placed to lead.
    candidates.sort_by_cached_key(|it| (outline(it), !it.exported));
    let groups = candidates.chunk_by(|a, b| outline(a) == outline(b)).filter(|group| group.len() > 1);
    let mut leaders: FxHashMap<_, _> =
        groups.clone().flat_map(|group| group.iter().map(|it| (it.name, group[0].name))).collect();
    let interfaces = (!leaders.is_empty()).then(|| Interfaces::of(module))?;
    for _ in 0..ROUNDS {
        let (mut firsts, mut parted) = (FxHashMap::default(), FxHashMap::default());
        for function in groups.clone().flatten() {
            let shape =
                function.shape(&interfaces[function.name], |name| *leaders.get(&name).unwrap_or(&name))?;
            parted.insert(function.name, *firsts.entry(shape).or_insert(function.name));
        }
        if parted == leaders {
            leaders.retain(|name, leader| name != leader);
            return Some(leaders);
        }
        leaders = parted;
    }
    None
}
