//! `allocated` -> `stack-explicit`: gives slots, spills and saved registers their offsets, and adds
//! the prologue and the epilogue.
//!
//!     (spill t0 1)  =>  (mark spill) (sd t0 sp 8)
//!
//! The frame is made only on the paths that need it. An offset beyond 12 bits is reached through
//! `ra`, which no allocator uses and a large frame always saves.

mod layout;
mod reach;
mod region;

use self::layout::Layout;
use sysi_framework::Context;
use sysi_ir::machine::hints::FLAGS_SLOT;
use sysi_ir::machine::stack_explicit::*;
use sysi_ir::machine::{Area, Exit, Label, Traffic, allocated as from};
use sysi_ir::{Diagnostic, Name, Span, Target};
use sysi_riscv::csr::FFLAGS;
use sysi_riscv::{Inst, Op, Reg, RegSet};

pub fn run(_: &Context, module: from::Module) -> Result<Module, Diagnostic> {
    let reach = |it: &from::Function| it.handler.then(|| reach::written(&module, it)).flatten();
    let reaches: Vec<_> = module.functions.iter().map(|it| reach(it).unwrap_or(RegSet::ALL)).collect();
    let lay_out = |(function, reach): (from::Function, RegSet)| {
        let layout = Layout::new(&function, reach, module.target)?;
        let framed = region::framed_blocks(
            &function,
            function.linkage().preserved(module.target),
            layout.is_everywhere,
        );
        Ok(LayOut { target: module.target, layout, framed, is_framed: false }.fold_function(function))
    };
    let functions =
        module.functions.into_iter().zip(reaches).map(lay_out).collect::<Result<_, Diagnostic>>()?;
    Ok(Module { target: module.target, data: module.data, functions })
}

struct LayOut {
    target: Target,
    layout: Layout,
    framed: Vec<bool>,
    /// Of the block being rewritten.
    is_framed: bool,
}

fn instrs(span: Span, code: impl IntoIterator<Item = Inst>) -> Vec<Instr> {
    code.into_iter().map(|inst| Basic::real(span, inst).into()).collect()
}

impl LayOut {
    /// The load and the store of all of a register.
    fn accesses(&self, reg: Reg) -> [Op; 2] {
        Op::whole_accesses(reg, self.target).0
    }

    /// Where a handler keeps `fflags`, if it must.
    fn flags(&self) -> Option<i64> {
        self.layout.slots.get(&Name::new(FLAGS_SLOT)).copied()
    }

    /// Applies `op` to `reg` and the address that is `offset` from `sp` on entry.
    fn access(&self, span: Span, op: Op, reg: Reg, offset: i64) -> Vec<Instr> {
        let offset = offset + if self.is_framed { self.layout.size } else { 0 };
        let at = |base, offset| {
            if op.has_rd() {
                Inst::immediate(op, reg, base, offset)
            } else {
                Inst::sources(op, base, reg, offset)
            }
        };
        let (low, scratch) = (
            offset << 52 >> 52,
            if op.has_rd() && reg != Reg::ZERO && !reg.is_float() { reg } else { Reg::RA },
        );
        if low == offset {
            return instrs(span, [at(Reg::SP, offset)]);
        }
        let high = Inst::constant(Op::Li, scratch, offset - low);
        instrs(span, [high, Inst::registers(Op::Add, scratch, scratch, Reg::SP), at(scratch, low)])
    }

    fn traffic(&self, span: Span, traffic: Traffic, op: Op, reg: Reg, slot: u32) -> Vec<Instr> {
        let mut code = self.access(span, op, reg, self.layout.spill(slot));
        code.insert(code.len() - 1, Mark { span, traffic }.into());
        code
    }

    /// A large frame is made in two steps, so that the registers are saved within reach of `sp`.
    fn prologue(&self, span: Span) -> Vec<Instr> {
        let Layout { size, first_step, ref saved, .. } = self.layout;
        let store = |&(reg, offset): &(Reg, i64)| {
            Inst::sources(self.accesses(reg)[1], Reg::SP, reg, offset + first_step)
        };
        let first = (size > 0).then(|| Inst::immediate(Op::Addi, Reg::SP, Reg::SP, -first_step));
        let flags = self.flags().map(|offset| {
            [Inst::immediate(Op::Csrrs, Reg::RA, Reg::ZERO, FFLAGS.into()), store(&(Reg::RA, offset))]
        });
        let saves = saved.iter().map(store).chain(flags.into_iter().flatten());
        instrs(span, first.into_iter().chain(saves).chain(second_step(first_step - size)))
    }

    fn epilogue(&self, span: Span) -> Vec<Instr> {
        let Layout { size, first_step, ref saved, .. } = self.layout;
        let load = |&(reg, offset): &(Reg, i64)| {
            Inst::immediate(self.accesses(reg)[0], reg, Reg::SP, offset + first_step)
        };
        let last = (size > 0).then(|| Inst::immediate(Op::Addi, Reg::SP, Reg::SP, first_step));
        let flags = self.flags().map(|offset| {
            [load(&(Reg::RA, offset)), Inst::immediate(Op::Csrrw, Reg::ZERO, Reg::RA, FFLAGS.into())]
        });
        let loads = flags.into_iter().flatten().chain(saved.iter().map(load));
        instrs(span, second_step(size - first_step).into_iter().chain(loads).chain(last))
    }

    /// Sends each edge into or out of the framed blocks through a prologue or an epilogue.
    fn cross_edges(&self, function: &mut Function) {
        let (mut crossings, mut left) = (vec![None; self.framed.len()], Vec::new());
        for from in 0..self.framed.len() {
            let (span, mut targets) = (function.blocks[from].end.span(), function.blocks[from].end.targets());
            for to in targets.iter_mut().filter(|to| self.framed[to.index()] != self.framed[from]) {
                let target = *to;
                *to = *crossings[target.index()].get_or_insert_with(|| {
                    left.extend(self.framed[from].then_some(target));
                    let body = if self.framed[from] { self.epilogue(span) } else { self.prologue(span) };
                    function.add_block(body, Terminator::jump(span, target))
                });
            }
            function.blocks[from]
                .end
                .targets_mut()
                .into_iter()
                .zip(targets)
                .for_each(|(old, new)| *old = new);
        }
        // `validate` follows the straight code after an epilogue without hints.
        while let Some(block) = left.pop().map(|label| &mut function.blocks[label.index()]) {
            function.instrs.retain(&mut block.body, |instr| !matches!(instr, Instr::At(_)));
            left.extend(block.end.targets());
        }
    }
}

fn second_step(change: i64) -> Vec<Inst> {
    match change {
        0 => vec![],
        -2048..2048 => vec![Inst::immediate(Op::Addi, Reg::SP, Reg::SP, change)],
        _ => {
            vec![Inst::constant(Op::Li, Reg::RA, change), Inst::registers(Op::Add, Reg::SP, Reg::SP, Reg::RA)]
        }
    }
}

impl FromAllocated for LayOut {
    fn fold_function(&mut self, function: from::Function) -> Function {
        let mut function = walk_function(self, function);
        self.cross_edges(&mut function);
        let prologue =
            if self.framed[Label::ENTRY.index()] { self.prologue(function.span) } else { Vec::new() };
        let frame = self.layout.frame(function.span).into();
        function.edit(Label::ENTRY, |body| drop(body.splice(..0, std::iter::once(frame).chain(prologue))));
        function
    }

    fn fold_block(&mut self, block: from::Block) -> Block {
        self.is_framed = self.framed[block.label.index()];
        let mut block = walk_block(self, block);
        if self.is_framed && matches!(block.end, Terminator::Ret(_) | Terminator::Tail(_)) {
            block.body.extend(self.epilogue(block.end.span()));
        }
        block
    }

    fn fold_local(&mut self, node: from::Local) -> Vec<Instr> {
        let base = match node.area {
            Area::Slot(name) => self.layout.slots[&name],
            Area::Incoming => 0,
            Area::Outgoing => -self.layout.size,
        };
        self.access(node.span, node.op, node.register.get(), base + node.offset)
    }

    fn fold_spill(&mut self, node: from::Spill) -> Vec<Instr> {
        self.traffic(node.span, Traffic::Spill, self.accesses(node.reg)[1], node.reg, node.slot)
    }

    fn fold_reload(&mut self, node: from::Reload) -> Vec<Instr> {
        self.traffic(node.span, Traffic::Reload, self.accesses(node.reg)[0], node.reg, node.slot)
    }

    fn fold_spilled(&mut self, node: from::Spilled) -> Place {
        Stack { offset: self.layout.spill(node.slot) }.into()
    }

    fn fold_at(&mut self, at: from::At) -> Instr {
        walk_at(self, from::At { framed: self.is_framed, ..at })
    }
}
