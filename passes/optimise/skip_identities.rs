//! `sysi` -> `sysi`: an operation on a value that is 0 on all ways but one is done only on that way.
//!
//!     y = x ^ (if c { 27 } else { 0 })  =>  y = if c { x ^ 27 } else { x }

use super::edit::{Edit, each_function};
use sysi_framework::Context;
use sysi_ir::BinOp::{self, *};
use sysi_ir::graph::hints::{Origin, old};
use sysi_ir::graph::sysi::*;
use sysi_ir::graph::{Label, Value};
use sysi_ir::relation::Expr;

pub fn run(cx: &Context, module: Module) -> Module {
    each_function(cx, module, |edit| {
        let uses = std::cell::OnceCell::new();
        let joins =
            edit.cfg.order.iter().copied().filter(|&it| it != Label::ENTRY && !edit.cfg.is_loop_head(it));
        let is_used_once = |value: Value| uses.get_or_init(|| edit.use_counts())[value.index()] == 1;
        let found: Vec<_> = joins.filter_map(|join| Identity::at(edit, join, is_used_once)).collect();
        found.into_iter().for_each(|it| it.skip(edit));
    })
}

struct Identity {
    join: Label,
    /// The position of the parameter, and of the operation.
    param: usize,
    instr: usize,
    op: BinOp,
    other: Value,
    /// Each edge into the join, and whether it gives 0.
    edges: Vec<(Label, usize, bool)>,
}

impl Identity {
    fn at(edit: &Edit, join: Label, is_used_once: impl Fn(Value) -> bool) -> Option<Identity> {
        edit.body(join).iter().enumerate().find_map(|(instr, it)| {
            let Instr::Let(Let {
                op: Op::Binary(Binary { op: op @ (Add | Sub | Or | Xor), lhs, rhs, .. }),
                ..
            }) = *it
            else {
                return None;
            };
            let (chosen, other) = if edit.home(lhs) == join && op != Sub { (lhs, rhs) } else { (rhs, lhs) };
            let is_earlier = edit.home(other) != join && edit.as_constant(other).is_none();
            let param = edit.block(join).params.iter().position(|&it| it == chosen && is_earlier)?;
            let (mut predecessors, mut edges) = (edit.cfg.predecessors[join.index()].clone(), Vec::new());
            predecessors.dedup();
            for from in predecessors {
                let into = edit
                    .block(from)
                    .end
                    .edges()
                    .into_iter()
                    .enumerate()
                    .filter(|(_, edge)| edge.label == join);
                edges
                    .extend(into.map(|(at, edge)| (from, at, edit.as_constant(edge.args[param]) == Some(0))));
            }
            let suits =
                edges.len() > 1 && edges.iter().filter(|it| !it.2).count() == 1 && is_used_once(chosen);
            suits.then_some(Identity { join, param, instr, op, other, edges })
        })
    }

    fn skip(self, edit: &mut Edit) {
        let Identity { join, param, instr, op, other, edges } = self;
        let (span, result) = (edit.body(join)[instr].span(), edit.fresh(join));
        let chosen = std::mem::replace(&mut edit.block_mut(join).params[param], result);
        edit.hints.equals.insert(result, Expr::binary(op, old(other), old(chosen)));
        let copy = edit.copy(result);
        if let (Instr::Let(node), Op::Binary(copy)) = (&mut edit.function.body_mut(join)[instr], copy)
            && let Op::Binary(Binary { range, .. }) = &mut node.op
        {
            node.op = Binary { range: range.take(), ..copy }.into();
        }
        edit.span = span;
        for (from, at, is_zero) in edges {
            let mut edge = edit.block(from).end.edges()[at].clone();
            if is_zero {
                edge.args[param] = other;
            } else {
                let block = edit.add_block(Origin::Within, Vec::new(), Unreachable { span }.into());
                edge.args[param] = edit.append(block, |edit| edit.binary(op, other, edge.args[param]));
                let to = std::mem::replace(&mut edge, Edge { label: block, args: Vec::new() });
                edit.block_mut(block).end = Jump { span, to }.into();
            }
            *edit.block_mut(from).end.edges_mut()[at] = edge;
        }
    }
}
