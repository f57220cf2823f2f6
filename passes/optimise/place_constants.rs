//! `sysi` -> `sysi`: each constant and address is defined near its uses: before their loop, and
//! before the loops around that as long as those make no call; or else in their own block.
//! For size, only a long one is defined elsewhere, once for all the blocks that use it.
//! Where there is no call, a float that has been made on the way is not made again.

use rustc_hash::FxHashMap;

use super::edit::{Edit, each_function, is_constant};
use super::memory::is_event;
use sysi_framework::Context;
use sysi_ir::BinOp;
use sysi_ir::graph::sysi::*;
use sysi_ir::graph::{Label, Loops, Value};

/// What holding a register may cost in saves and moves.
const REGISTER_BYTES: usize = 4;
/// How many of the blocks on the way are searched for a float.
const NEAREST: usize = 8;

pub fn run(cx: &Context, module: Module) -> Module {
    each_function(cx, module, |edit| {
        let loops = Loops::new(&edit.cfg);
        let has_call = |&block: &Label| edit.body(block).iter().any(is_event);
        let calls: Vec<bool> = loops.all.iter().map(|cycle| cycle.blocks.iter().any(has_call)).collect();
        let shared = if crate::is_for_speed(&cx.options) { Default::default() } else { shared_homes(edit) };
        let mut placer = Placer { shared, placed: FxHashMap::default() };
        let is_leaf = !edit.cfg.order.iter().any(has_call);
        for block in edit.cfg.order.clone() {
            let around =
                loops.around(block).enumerate().take_while(|&(depth, cycle)| depth == 0 || !calls[cycle]);
            let outside = around
                .map_while(|(_, cycle)| edit.preheader(&loops.all[cycle]))
                .last()
                .filter(|_| crate::is_for_speed(&cx.options));
            edit.rewrite(block, |edit, mut instr| {
                if matches!(&instr, Instr::Let(node) if is_constant(&node.op)) {
                    return;
                }
                // An argument has to be put in its register each time, wherever it is kept.
                let outside = outside.filter(|_| !matches!(instr, Instr::Call(_)));
                let shares = is_leaf && outside.is_none() && matches!(&instr, Instr::Let(Let { op: Op::Float(node), .. }) if cx.options.target.computes(node.op));
 for value in instr.operands_mut() {
 match shares.then(|| placer.made_before(edit, *value, block)).flatten() {
 Some(made) => *value = made,
 None => placer.place(edit, value, block, outside),
 }
 }
                edit.push(instr);
            });
            let mut end = edit.block(block).end.clone();
            edit.span = end.span();
            edit.append(block, |edit| {
                end.operands_mut().into_iter().for_each(|value| placer.place(edit, value, block, None))
            });
            edit.block_mut(block).end = end;
        }
    })
}

/// The block that is to define each constant whose copies would take more bytes than a register is worth.
fn shared_homes(edit: &Edit) -> FxHashMap<Value, Label> {
    let mut uses = FxHashMap::<Value, (Label, Label, usize)>::default();
    for &block in &edit.cfg.order {
        for instr in edit.body(block) {
            for &value in instr.operands() {
                let bytes = bytes_to_make(edit, instr, value);
                if bytes > 0 {
                    let (home, last, spare) = uses.entry(value).or_insert((block, block, 0));
                    *spare += if *last == block { 0 } else { bytes };
                    (*home, *last) = (edit.cfg.common_dominator(*home, block), block);
                }
            }
        }
    }
    uses.into_iter().filter(|(_, it)| it.2 >= REGISTER_BYTES).map(|(value, it)| (value, it.0)).collect()
}

/// With compressed instructions. It is 0 for what fits the instruction that uses it, or is as short as a move.
fn bytes_to_make(edit: &Edit, user: &Instr, value: Value) -> usize {
    let needs_register = match user {
        Instr::Call(_) => return 0,
        Instr::Let(Let { op: Op::Binary(node), .. }) => {
            node.op.is_comparison() || node.op.is_division() || matches!(node.op, BinOp::Mul | BinOp::Mulw)
        }
        _ => true,
    };
    match edit.op(value) {
        Some(Op::DataAddress(_)) => 8,
        Some(&Op::Const(Const { value })) => match value {
            -32..32 | 0xFFFF | 0xFFFF_FFFF => 0,
            -2048..2048 => 4 * usize::from(needs_register),
            _ if value % 4096 == 0 => 4,
            _ => 8,
        },
        _ => 0,
    }
}

struct Placer {
    shared: FxHashMap<Value, Label>,
    /// The value of each constant in each block that defines it.
    placed: FxHashMap<(Op, Label), Value>,
}

impl Placer {
    fn made_before(&self, edit: &Edit, value: Value, block: Label) -> Option<Value> {
        let op = edit.op(value).filter(|op| is_constant(op))?;
        std::iter::successors(Some(block), |&below| {
            (below != Label::ENTRY).then(|| edit.cfg.dominator(below))
        })
        .take(NEAREST)
        .find_map(|above| self.placed.get(&(op.clone(), above)).copied())
    }

    fn place(&mut self, edit: &mut Edit, value: &mut Value, block: Label, outside: Option<Label>) {
        let Some(op) = edit.op(*value).filter(|op| is_constant(op)).cloned() else { return };
        let outside = outside.or(self
            .shared
            .get(value)
            .copied()
            .filter(|&home| home != block && edit.cfg.dominates(home, block)));
        *value =
            *self.placed.entry((op.clone(), outside.unwrap_or(block))).or_insert_with(|| match outside {
                Some(home) => edit.append(home, |edit| edit.emit(op)),
                None => edit.emit(op),
            });
    }
}
