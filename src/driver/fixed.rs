//! What lies at an address of its own: a datum with an `at`, a section that the board names, and the handlers' table.

use std::ops::Range;

use sysi_board::Board;
use sysi_ir::abi::hardware::{Instruction, handler_cause};
use sysi_ir::machine::relaxed::{Data, Module};
use sysi_ir::{Code, Diagnostic, Span};
use sysi_link::runtime::Needs;
use sysi_link::{Executable, Object, SectionKind};

/// Some memory, and what has it.
struct Claim {
    what: String,
    span: Span,
    range: Range<u64>,
    is_written: bool,
    /// Two regions may be views of one memory.
    is_region: bool,
}

fn range_of(data: &Data) -> Option<Range<u64>> {
    data.attributes.at.map(|start| start..start.saturating_add(data.size.into()))
}

fn error(span: Span, message: String) -> Result<(), Diagnostic> {
    Err(Diagnostic::error(Code::Link, span, message))
}

/// A process has no handlers, no control registers but the counters, and no memory at a chosen address.
pub fn check_process(code: &Module, module: Option<&sysi_ir::graph::sysi::Module>) -> Result<(), Diagnostic> {
    use Instruction::*;
    let is_privileged = |callee| match Instruction::of_symbol(callee) {
        Some(CsrRead(csr) | CsrWrite(csr) | CsrSet(csr) | CsrClear(csr)) => csr & 0x300 != 0,
        Some(EnableInterrupts | Wait) => true,
        Some(Fence | FenceInstructions | Jump | Mark(..) | Keep(_)) | None => false,
    };
    let instrs =
        module.iter().flat_map(|module| &module.functions).flat_map(|function| function.each_instr());
    let privileged = instrs
        .filter(|it| matches!(it, sysi_ir::graph::sysi::Instr::Call(call) if is_privileged(call.callee)));
    let handlers =
        code.functions.iter().filter(|it| handler_cause(it.name).is_some()).map(|it| (it.span, "a handler"));
    let fixed = code
        .data
        .iter()
        .filter(|it| it.attributes.at.is_some())
        .map(|it| (it.span, "memory at a stated address"));
    match handlers.chain(fixed).chain(privileged.map(|it| (it.span(), "this instruction"))).next() {
        Some((span, what)) => error(span, format!("{what} needs a board; a Linux process cannot have it"))
            .map_err(|error| error.note("name one with `--board`")),
        None => Ok(()),
    }
}

pub fn needs(board: &Board, code: &Module, objects: &[&Object]) -> Result<Needs, Diagnostic> {
    let mut needs = Needs::default();
    for function in &code.functions {
        let Some(cause) = handler_cause(function.name) else { continue };
        if cause == 0 || cause >= board.interrupts.max(code.target.register_bits()) {
            error(function.span, format!("the board has no interrupt {cause}"))?;
        }
        let is_in_ram = function.attributes.in_ram && board.flash.is_some();
        if !needs.handlers.is_empty() && needs.handles_in_ram != is_in_ram {
            error(
                function.span,
                "either every handler is `in-ram` or none is, since one table must reach them all".into(),
            )?;
        }
        needs.handles_in_ram = is_in_ram;
        needs.handlers.push(cause);
    }
    let holding = |kinds: &[SectionKind]| -> Vec<usize> {
        let sections = || objects.iter().flat_map(|object| &object.sections);
        let has =
            |&at: &usize| sections().any(|it| it.name == board.sections[at].0 && kinds.contains(&it.kind));
        (0..board.sections.len()).filter(has).collect()
    };
    needs.cleared = holding(&[SectionKind::Zero]);
    if board.flash.is_some() {
        needs.copied = holding(&[SectionKind::TextInRam, SectionKind::Data]);
    }
    needs.zeroed =
        code.data.iter().filter(|it| it.writable && !it.attributes.noinit).filter_map(range_of).collect();
    let starts = code
        .data
        .iter()
        .filter_map(|it| it.attributes.at)
        .chain(board.sections.iter().map(|it| it.1.address));
    needs.heap_end = starts.filter(|start| board.ram.range().contains(start)).min().map(|start| start & !15);
    Ok(needs)
}

/// Refuses what overlaps, or lies in the wrong kind of memory. `rest` is the stack, and the heap if its size is fixed.
pub fn check(board: &Board, code: &Module, linked: &Executable, rest: Range<u64>) -> Result<(), Diagnostic> {
    let claim = |what: String, range, is_written| Claim {
        what,
        span: Span::NONE,
        range,
        is_written,
        is_region: false,
    };
    let mut image = vec![claim("the stack and the heap".into(), rest, true)];
    let mut fixed = Vec::new();
    for placed in linked.sections.iter().filter(|placed| placed.section.size() > 0) {
        let (name, range, is_written) = (
            &placed.section.name,
            placed.address..placed.end(),
            placed.section.kind >= SectionKind::TextInRam,
        );
        if placed.source != placed.address && placed.section.kind.has_contents() {
            image.push(claim(
                format!("the flashed bytes of `{name}`"),
                placed.source..placed.source + placed.section.size(),
                false,
            ));
        }
        let own = claim(format!("the section `{name}`"), range.clone(), is_written);
        let Some((_, memory)) = placed.own_memory.map(|at| &board.sections[at]) else {
            image.push(own);
            continue;
        };
        if !memory.holds(&range) {
            let (used, size) = (range.end - memory.address, memory.size);
            return error(
                Span::NONE,
                format!("the section `{name}` needs {used} bytes, and the board gives it {size}"),
            );
        } else if !is_written
            && board
                .flash
                .is_some_and(|flash| !flash.holds(&range) || range.start < linked.sections[0].address)
        {
            let message = format!(
                "the section `{name}` holds code or constants, and does not lie in flash after the program's start"
            );
            return error(Span::NONE, message)
                .map_err(|error| error.note("`(in-ram)` has start-up copy a function"));
        }
        fixed.push(own);
    }
    for (data, range) in code.data.iter().filter_map(|data| Some((data, range_of(data)?))) {
        if !range.start.is_multiple_of(data.align.into())
            || range.end > 1 << code.target.register_bits().min(62)
        {
            return error(
                data.span,
                format!("`{}` is misaligned, or beyond the target's addresses", data.name),
            );
        }
        let what = format!("`{}`", data.name);
        fixed.push(Claim {
            what,
            span: data.span,
            range,
            is_written: data.writable,
            is_region: !data.writable,
        });
    }
    let overlaps = |a: &Range<u64>, b: &Range<u64>| a.start.max(b.start) < a.end.min(b.end);
    for (at, Claim { what, span, range, is_written, is_region }) in fixed.iter().enumerate() {
        let mut others = image.iter().chain(&fixed[..at]).filter(|other| !(*is_region && other.is_region));
        if let Some(other) = others.find(|other| overlaps(range, &other.range)) {
            let Range { start, end } = other.range;
            return error(
                *span,
                format!(
                    "{what}, at {:#x}, overlaps {}, from {start:#x} to {end:#x}",
                    range.start, other.what
                ),
            );
        } else if *is_written
            && board.flash.iter().chain(&board.fitted.0).any(|flash| overlaps(range, &flash.range()))
        {
            return error(*span, format!("{what} is written, and lies in flash"));
        }
    }
    Ok(())
}
