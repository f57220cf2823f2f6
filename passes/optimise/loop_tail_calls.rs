//! `sysi` -> `sysi`: a function's call of itself, whose result it only returns, becomes a jump to
//! its start.
//!
//!     (block b0 (params a b) ... (call f (args x y) r) (return r))
//!  => (block b0 (params p q) (jump (b1 p q)))  (block b1 (params a b) ... (jump (b1 x y)))

use super::edit::{Edit, each_function};
use sysi_framework::Context;
use sysi_ir::abi::Interfaces;
use sysi_ir::graph::Label;
use sysi_ir::graph::hints::Origin;
use sysi_ir::graph::sysi::*;
use sysi_ir::{BinOp, Region, Width};

pub fn run(cx: &Context, module: Module) -> Module {
    let interfaces = Interfaces::of(&module);
    each_function(cx, module, |edit| {
        let own: Vec<_> =
            interfaces[edit.function.name].convention.lent().map(|lent| Region::Named(lent.name)).collect();
        let tails: Vec<Label> =
            edit.cfg.order.iter().copied().filter(|&block| is_tail(edit, &own, block)).collect();
        if tails.is_empty() {
            return;
        }
        let head = Label(edit.function.blocks.len() as u32);
        for &block in &tails {
            let as_call = |instr| if let Instr::Call(call) = instr { Some(call) } else { None };
            let call =
                edit.function.change_body(block, |body| std::iter::from_fn(|| body.pop()).find_map(as_call));
            let call = call.expect("a tail has a call");
            edit.block_mut(block).end =
                Jump { span: call.span, to: Edge { label: head, args: call.args } }.into();
        }
        let params: Vec<_> =
            (0..edit.block(Label::ENTRY).params.len()).map(|_| edit.fresh(Label::ENTRY)).collect();
        let end = Jump { span: edit.function.span, to: Edge { label: head, args: params.clone() } }.into();
        let entry =
            PooledBlock { label: Label::ENTRY, params, cut: None, body: sysi_ir::pool::Run::EMPTY, end };
        let PooledBlock { params, body, end, .. } = std::mem::replace(edit.block_mut(Label::ENTRY), entry);
        edit.add_block(Origin::Runs(head), params, end);
        edit.block_mut(head).body = body;
        edit.hints.tail_calls = tails;
    })
}

/// The call must lend just the function's own regions, so that their names still hold in the next
/// round. After it, only the mask and the extension of a 32-bit result may stand before the return.
fn is_tail(edit: &Edit, own: &[Region], label: Label) -> bool {
    let (mut block, mut after) = (edit.block(label), Vec::new());
    let Some(at) = edit.body(label).iter().rposition(|instr| matches!(instr, Instr::Call(_))) else {
        return false;
    };
    let Instr::Call(call) = &edit.body(label)[at] else { unreachable!("just found") };
    let (mut results, mut body) = (call.results.clone(), &edit.body(label)[at + 1..]);
    if call.callee != edit.function.name || call.lends != own {
        return false;
    }
    loop {
        for instr in body {
            let Instr::Let(Let { value, op, .. }) = instr else { return false };
            if op.operands().first().map(|&&operand| vec![operand])
                != Some(std::mem::replace(&mut results, vec![*value]))
            {
                return false;
            }
            after.push(match op {
                Op::Sext(node) => node.width,
                _ if edit
                    .as_immediate(*value, BinOp::And)
                    .is_some_and(|(_, mask)| mask == Width::U32.mask()) =>
                {
                    Width::U32
                }
                _ => return false,
            });
        }
        match &block.end {
            Terminator::Return(node) => {
                let is_word =
                    edit.function.signature.result.scalar().is_some_and(|scalar| scalar.bits() == 32);
                return node.values == results
                    && (after.is_empty()
                        || is_word && matches!(after[..], [Width::U32, Width::I32] | [Width::I32]));
            }
            Terminator::Jump(Jump { to, .. }) if to.args == results && !edit.cfg.is_loop_head(to.label) => {
                block = edit.block(to.label);
                (results, body) = (block.params.clone(), edit.body(to.label));
            }
            _ => return false,
        }
    }
}
