//! `pseudo-expanded` -> `relaxed`: each transfer of control takes the shortest form that reaches.
//!
//!     (br lt a0 a1 far next)  =>  (br ge a0 a1 next b9)  b9: (jump far)
//!
//! A jump of more than 1 MiB goes through `ra`. In an executable whose code is all within that
//! distance, a call is one `jal`, unless it enters or leaves RAM or a named section.

use sysi_framework::Context;
use sysi_framework::options::Emit;
use sysi_ir::machine::relaxed::*;
use sysi_ir::machine::{Encoded, Exit, Label, TABLE_ENTRY, pseudo_expanded as from};
use sysi_ir::{Code, Diagnostic, Target};
use sysi_riscv::{FULL_SIZE, Imm, Reg};

pub fn run(cx: &Context, module: from::Module) -> Result<Module, Diagnostic> {
    let mut module = Relax.fold_module(module);
    // Relaxing at most triples the size of a terminator.
    let most = |function: &Function| {
        let ends: u64 = function.blocks.iter().map(|block| block.end.size(module.target)).sum();
        function.code().map(|instr| instr.size(module.target)).sum::<u64>() + 3 * ends
    };
    let size = module.functions.iter().map(most).sum::<u64>() + cx.options.other_code_bytes;
    let is_near = cx.options.emit == Emit::Exe && Imm::J.fits(size as i64, module.target);
    let home = |function: &Function| (function.attributes.in_ram, function.attributes.section);
    let homes: rustc_hash::FxHashMap<_, _> = module.functions.iter().map(|it| (it.name, home(it))).collect();
    for function in &mut module.functions {
        let own = home(function);
        function.each_instr(|instr| {
            if is_near
                && let Instr::AuipcJalr(AuipcJalr { span, callee, uses, defs, keeps }) = instr
                && homes.get(callee).copied().unwrap_or_default() == own
            {
                *instr = Jal {
                    span: *span,
                    callee: *callee,
                    uses: std::mem::take(uses),
                    defs: std::mem::take(defs),
                    keeps: std::mem::take(keeps),
                }
                .into();
            }
        });
        while lengthen(function, module.target)? {}
    }
    Ok(module)
}

struct Relax;

impl FromPseudoExpanded for Relax {}

/// Lengthens whatever does not reach. That moves other code, so it is repeated until it gives false.
fn lengthen(function: &mut Function, target: Target) -> Result<bool, Diagnostic> {
    let (offsets, count) = (function.offsets(target), function.blocks.len());
    let saves_ra = matches!(function.code().next(), Some(Instr::Frame(frame)) if frame.saved.iter().any(|it| it.reg == Reg::RA));
    let (mut order, mut changed) = (Vec::with_capacity(count), false);
    for label in (0..count as u32).map(Label) {
        order.push(label);
        let mut end = function.blocks[label.index()].end.clone();
        let (span, start) = (end.span(), offsets[label.index() + 1] - end.size(target));
        let reaches = |kind: Imm, skipped: u64, to: &Edge| {
            kind.fits(offsets[to.label().index()] as i64 - (start + skipped) as i64, target)
        };
        let mut detour = |to: Edge| -> Edge {
            order.push(function.add_block(Vec::new(), Terminator::jump(span, to.label())));
            order[order.len() - 1].into()
        };
        match &mut end {
            Terminator::Br(br) if !reaches(Imm::B, 0, &br.then) => {
                let skip = detour(std::mem::replace(&mut br.then, br.otherwise.clone()));
                (br.condition, br.otherwise) = (br.condition.negated(), skip);
            }
            Terminator::Switch(switch) => {
                let entries = switch.edges.iter_mut().zip((FULL_SIZE..).step_by(TABLE_ENTRY as usize));
                entries
                    .filter(|(to, at)| !reaches(Imm::J, *at, to))
                    .for_each(|(to, _)| *to = detour(to.clone()));
            }
            Terminator::Jump(jump) if !reaches(Imm::J, 0, &jump.to) && saves_ra => {
                end = FarJump { span, to: jump.to.clone() }.into()
            }
            Terminator::Jump(jump) if !reaches(Imm::J, 0, &jump.to) => {
                return Err(Diagnostic::error(
                    Code::Ir,
                    span,
                    "this jump is so far that it needs `ra`, which the frame does not save",
                ));
            }
            _ => {}
        }
        changed |= end != function.blocks[label.index()].end;
        function.blocks[label.index()].end = end;
    }
    if changed {
        function.keep_blocks(&order);
    }
    Ok(changed)
}
