//! `calls-explicit` -> `copies-explicit`: an edge copies its arguments into the parameters.
//!
//!     (jump (b1 %2 %1))  b1: (params %1 %2)  =>  (mv %3 %1) (mv %1 %2) (mv %2 %3) (jump b1)
//!
//! An edge out of a branch gets a block of its own for the copies.

use super::moves::{self, Step};
use sysi_framework::Context;
use sysi_ir::Span;
use sysi_ir::machine::copies_explicit::*;
use sysi_ir::machine::{Exit, Label, Operand, Var, calls_explicit as from};
use sysi_riscv::Inst;

pub fn run(_: &Context, module: from::Module) -> Module {
    LeaveSsa::default().fold_module(module)
}

#[derive(Default)]
struct LeaveSsa {
    params: Vec<Vec<Register>>,
    next_register: u32,
    span: Span,
    edge_blocks: Vec<Block>,
}

impl FromCallsExplicit for LeaveSsa {
    fn fold_function(&mut self, function: from::Function) -> Function {
        let params = |block: &from::PooledBlock| match function.instrs[block.body].first() {
            Some(from::Instr::Params(params)) => params.registers.clone(),
            _ => Vec::new(),
        };
        (self.params, self.next_register) =
            (function.blocks.iter().map(params).collect(), function.var_count() as u32);
        let mut function = walk_function(self, function);
        self.edge_blocks.drain(..).for_each(|block| _ = function.add_block(block.body, block.end));
        function.sort_blocks();
        function
    }

    fn fold_block(&mut self, block: from::Block) -> Block {
        self.span = block.end.span();
        let is_only_edge =
            matches!(&block.end, from::Terminator::Jump(from::Jump { to: from::Edge::Passing(_), .. }));
        let mut block = walk_block(self, block);
        if let Some(copies) = self.edge_blocks.pop_if(|_| is_only_edge) {
            block.body.extend(copies.body);
            block.end = copies.end;
        }
        block
    }

    fn fold_passing(&mut self, edge: from::Passing) -> Edge {
        let pairs = self.params[edge.label.index()]
            .iter()
            .zip(edge.args)
            .map(|(param, arg)| (param.var(), arg.var()));
        let copy = |step| {
            let (to, from) = match step {
                Step::Move { to, from } => (to, from),
                Step::Park(from) => (Var(self.next_register), from),
                Step::Unpark(to) => {
                    self.next_register += 1;
                    (to, Var(self.next_register - 1))
                }
            };
            Basic::new(self.span, Inst::mv(to.into(), from.into())).into()
        };
        let body = moves::sequence(pairs).into_iter().map(copy).collect();
        let label = Label((self.params.len() + self.edge_blocks.len()) as u32);
        self.edge_blocks.push(Block { label, body, end: Terminator::jump(self.span, edge.label) });
        label.into()
    }
}
