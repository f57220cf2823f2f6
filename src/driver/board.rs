//! What a build for a board has beyond any other: a stack of a proved size, and memories to fit.

use std::fmt;

use sysi_board::flat::Flat;
use sysi_board::{Board, Memory};
use sysi_ir::abi::hardware::{Instruction, handler_cause};
use sysi_ir::abi::platform::{IRQ_RESTORE, IRQ_SAVE};
use sysi_ir::graph::sysi;
use sysi_ir::machine::relaxed;
use sysi_riscv::{Op, Reg, decode_first, length_of};

use super::build::Built;
use super::{Session, Step};
use sysi_ir::{Code, Diagnostic, Name, Platform, Span, Target};
use sysi_link::runtime::{STACK_USE, Unused};
use sysi_link::{Binding, Executable, Object, SectionKind};
use sysi_report::Obstacle;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum StackSize {
    /// The proved bound.
    Auto,
    Bytes(u64),
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Stack {
    pub size: u64,
    /// The most that the program takes of it, if that is known.
    pub bound: Option<u64>,
}

/// Bytes used, and how many there are.
#[derive(Clone, Copy, Debug)]
pub struct Usage {
    pub flash: Option<(u64, u64)>,
    /// With the stack, and with the heap if its size is fixed.
    pub ram: (u64, u64),
    pub stack: Stack,
}

impl fmt::Display for Usage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Usage { flash, ram: (used, size), stack } = *self;
        flash.map_or(Ok(()), |(used, size)| write!(f, "flash: {used} of {size} bytes; "))?;
        let bound = stack.bound.map_or("an unknown part".into(), |bound| bound.to_string());
        write!(f, "RAM: {used} of {size} bytes; stack: {bound} of {} bytes", stack.size)
    }
}

/// Whether any instruction of these objects is of this kind. Bytes that are no known one might be.
fn has_instruction(objects: &[Object], target: Target, is_kind: impl Fn(Op, Reg) -> bool) -> bool {
    objects.iter().any(|object| {
        let target = target.with_all(object.extensions.iter());
        object.sections.iter().filter(|section| section.kind.is_code()).any(|section| {
            let next = |&at: &usize| Some(at + length_of(*section.bytes.get(at)?) as usize);
            let mut starts = std::iter::successors(Some(0), next).filter(|&at| at < section.bytes.len());
            starts.any(|at| {
                decode_first(&section.bytes[at..], target).is_none_or(|inst| is_kind(inst.op, inst.rd))
            })
        })
    })
}

impl Session<'_> {
    /// `None` on Linux.
    pub fn board(&self) -> Option<&Board> {
        (self.cx.options.platform != Platform::Linux)
            .then(|| self.linking.board.as_ref().unwrap_or_else(|| Board::virt()))
    }

    /// Whether `atomic` is known to mean what the bare-metal run-time does. What is only linked later for
    /// `virt` may yet be given other functions.
    pub(super) fn masks_inline(&self, assembly: &[Object]) -> bool {
        let replaces = |object: &Object| {
            [IRQ_SAVE, IRQ_RESTORE]
                .iter()
                .any(|it| object.global(it.symbol).is_some_and(|it| it.section().is_some()))
        };
        let is_whole = self.cx.options.emit == crate::passes::options::Emit::Exe;
        self.board().is_some_and(|board| is_whole || !board.ram_grows) && !assembly.iter().any(replaces)
    }

    /// Whether the module has a stack that is large enough, and nothing that the proofs leave open to a trap.
    pub(super) fn cannot_trap(&self, built: &Built) -> bool {
        let is_open = |instr: &sysi::Instr| {
            matches!(
                instr,
                sysi::Instr::DeviceStore(_) | sysi::Instr::Let(sysi::Let { op: sysi::Op::DeviceLoad(_), .. })
            ) || matches!(instr, sysi::Instr::Call(call) if Instruction::of_symbol(call.callee).is_some_and(|it| !it.is_inert()))
        };
        built.stack.is_some_and(|stack| stack.bound.is_some())
            && built.module.as_ref().is_some_and(|module| {
                module.data.iter().all(|data| data.attributes.at.is_none())
                    && !module.functions.iter().flat_map(|function| function.each_instr()).any(is_open)
            })
    }

    /// On bare metal nothing guards the stack, so it must hold all that the program is known to take.
    pub(super) fn choose_stack(&self, built: &Built, assembly: &[Object]) -> Step<Option<Stack>> {
        let Some(board) = self.board() else { return Ok(None) };
        let wanted = self.linking.stack_size.or(board.stack.map(StackSize::Bytes)).unwrap_or(StackSize::Auto);
        // Assembly that never moves `sp` takes only what the run-time's functions that it calls do.
        let is_frameless = !has_instruction(assembly, self.cx.options.target, |_, rd| rd == Reg::SP);
        let is_in_assembly = |name: Name| {
            assembly.iter().any(|it| it.global(name.as_str()).is_some_and(|it| it.section().is_some()))
        };
        let entries =
            self.entries_given(built, |name| (is_frameless && is_in_assembly(name)).then_some(STACK_USE));
        let main = entries.iter().find(|entry| entry.name == "main");
        let (hooks, unbounded_hook) = self.hooks(assembly, is_frameless);
        // A handler runs on top of whatever it interrupts, and nothing interrupts it.
        let handlers = || entries.iter().filter(|entry| handler_cause(entry.name).is_some());
        let interrupting = handlers().map(|handler| handler.stack.bytes + hooks).max().unwrap_or(0);
        let known = main.map_or(0, |main| main.stack.bytes + hooks + interrupting);
        let unbounded =
            main.map(|main| [main].into_iter().chain(handlers()).find_map(|entry| entry.stack.obstacle));
        let other = entries.iter().find(|entry| entry.name != "main" && handler_cause(entry.name).is_none());
        let obstacle = match (unbounded, other) {
            (None, _) => Some("`main` is not compiled from source or a module".into()),
            (Some(Some(Obstacle::Recursion(name))), _) => Some(format!("`{name}` is recursive")),
            (Some(Some(Obstacle::Extern(name))), _) => {
                Some(format!("nothing says how much the extern `{name}` takes"))
            }
            (_, Some(other)) => Some(format!("`{}` is entered from outside the program", other.name)),
            _ if has_instruction(assembly, self.cx.options.target, |op, _| op == Op::Mret) => {
                Some("an assembly input may have a trap handler".into())
            }
            _ => unbounded_hook.map(|name| format!("`--extern-stack` does not say how much `{name}` takes")),
        };
        let error = |message: String| {
            main.map_or_else(
                || Diagnostic::error(Code::Stack, Span::NONE, message.clone()),
                |main| main.error(message.clone()),
            )
        };
        let size = match (wanted, &obstacle) {
            (StackSize::Bytes(size), _) if size < known => {
                let message = format!(
                    "the stack has {size} bytes, and `main` may take {known}{}",
                    if interrupting > 0 { " with a handler" } else { "" }
                );
                return self.or_stop(Err(error(message).note("`--stack-size` sets its size")));
            }
            (StackSize::Bytes(size), _) => size,
            (StackSize::Auto, None) => known,
            (StackSize::Auto, Some(why)) => {
                let error = error(format!("the stack's size cannot be worked out: {why}"));
                return self.or_stop(Err(error.note("state it with `--stack-size`")));
            }
        };
        Ok(Some(Stack { size: size.next_multiple_of(16), bound: obstacle.is_none().then_some(known) }))
    }

    /// What the functions that assembly puts in place of the run-time's may add to the stack of one
    /// that calls them, and one of which that is not known.
    fn hooks(&self, assembly: &[Object], is_frameless: bool) -> (u64, Option<Name>) {
        let symbols =
            assembly.iter().flat_map(|object| object.symbols.iter().map(move |symbol| (object, symbol)));
        let functions = symbols.filter(|(object, symbol)| {
            symbol.binding != Binding::Local
                && symbol.section().is_some_and(|at| object.sections[at].kind.is_code())
        });
        let runtime = std::cell::LazyCell::new(|| self.bare_runtime().object());
        let is_hook = |name: &Name| {
            *name != "_start"
                && *name != "sysp_start"
                && runtime.global(name.as_str()).is_some_and(|it| it.binding == Binding::Weak)
        };
        let hooks: Vec<_> = functions.map(|(_, symbol)| symbol.name).filter(is_hook).collect();
        let use_of = |name: Name| self.stated_stack(name).or(is_frameless.then_some(STACK_USE));
        (
            hooks.iter().filter_map(|&name| use_of(name)).max().unwrap_or(0),
            hooks.iter().copied().find(|&name| use_of(name).is_none()),
        )
    }

    /// An image that does not fit is an error.
    pub(super) fn measure(
        &self,
        board: &Board,
        code: &relaxed::Module,
        linked: &Executable,
        stack: Stack,
    ) -> Step<Usage> {
        let all = || linked.sections.iter().filter(|placed| placed.section.size() > 0);
        let sections = || all().filter(|placed| placed.own_memory.is_none());
        let first = sections().map(|placed| placed.source).next().unwrap_or(0);
        let ram = match board.ram_grows && !board.ram.range().contains(&first) {
            true => Memory { address: first, ..board.ram },
            false => board.ram,
        };
        let in_ram = sections()
            .filter(|placed| board.flash.is_none() || placed.section.kind >= SectionKind::TextInRam);
        let top =
            in_ram.map(|placed| placed.end()).fold(ram.address, u64::max).next_multiple_of(16) + stack.size;
        let heap = self.linking.heap_size.or(board.heap).filter(|_| has(linked, "sysp_grow_heap"));
        let (apart, flashed): (Vec<_>, Vec<_>) = all()
            .filter(|placed| placed.section.kind.has_contents())
            .partition(|placed| placed.own_memory.is_some() && placed.source == placed.address);
        let last = flashed.iter().map(|placed| placed.source + placed.section.size()).max().unwrap_or(first);
        let apart: u64 = apart.iter().map(|placed| placed.section.size()).sum();
        let end = top + heap.map_or(0, |size| size + 8);
        let usage = Usage {
            flash: board.flash.map(|flash| (last.saturating_sub(flash.address) + apart, flash.size)),
            ram: (end - ram.address, ram.size),
            stack,
        };
        let memories = [("flash", usage.flash), ("RAM", Some(usage.ram).filter(|_| !board.ram_grows))];
        let message = match memories
            .into_iter()
            .find_map(|(name, it)| Some((name, it.filter(|(used, size)| used > size)?)))
        {
            _ if !board.flash.unwrap_or(ram).range().contains(&first) => {
                format!("the load address {first:#x} is not in the board's memory")
            }
            Some((name, (used, size))) => {
                format!("the program needs {used} bytes of {name}, and the board has {size}")
            }
            None => {
                return self.or_stop(
                    super::fixed::check(board, code, linked, top - stack.size..end).map(|()| usage),
                );
            }
        };
        self.or_stop(Err(Diagnostic::error(Code::Link, Span::NONE, message).note(usage.to_string())))
    }
}

fn has(linked: &Executable, name: &str) -> bool {
    linked.addresses.iter().any(|(symbol, _)| *symbol == name)
}

pub(super) fn unused(linked: &Executable) -> Unused {
    let lacks =
        |kind| linked.sections.iter().all(|placed| placed.section.kind != kind || placed.section.size() == 0);
    Unused {
        traps: false,
        data: lacks(SectionKind::Data) && lacks(SectionKind::TextInRam),
        zeroed_data: lacks(SectionKind::Zero),
        code_in_ram: lacks(SectionKind::TextInRam),
        console: !has(linked, "sysp_put_byte") && !has(linked, "sysp_get_byte"),
    }
}

pub(super) fn flatten(linked: &Executable) -> Result<Flat, String> {
    Flat::join(
        &linked.sections.iter().map(|placed| (placed.source, &placed.section.bytes)).collect::<Vec<_>>(),
    )
}
