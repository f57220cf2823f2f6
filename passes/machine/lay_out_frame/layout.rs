//! Where everything lies in a frame. From the top: saved registers, slots, spills, and the
//! arguments of calls. Offsets count from `sp` on entry.

use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use sysi_ir::machine::allocated::{Function, Instr, Reload, Spill};
use sysi_ir::machine::hints::FLAGS_SLOT;
use sysi_ir::machine::stack_explicit::{Frame, Placed, Saved};
use sysi_ir::machine::{Area, Code, Role};
use sysi_ir::{Diagnostic, Extension, Name, Span, Target, limits};
use sysi_riscv::{Op, Reg, RegSet, Roles};

/// The largest aligned amount that one `addi` can both take from `sp` and give back.
const ONE_STEP: i64 = 2032;
/// How many words above `sp` a compressed load or store reaches.
const COMPRESSED_SLOTS: i64 = 64;
const LARGEST: i64 = (1 << 31) - (1 << 13);
/// A function of fewer instructions than this never needs more than a `j`, however they expand.
const NEAR_INSTRUCTIONS: usize = (1 << 20) / 48;

pub struct Layout {
    pub size: i64,
    /// How far `sp` goes down before registers are saved.
    pub first_step: i64,
    pub saved: Vec<(Reg, i64)>,
    pub slots: IndexMap<Name, i64>,
    /// Whether any block may use `ra` as a scratch register, for a far offset or a far jump.
    pub is_everywhere: bool,
    spills: std::ops::Range<i64>,
    word: i64,
}

impl Layout {
    /// No call writes a register outside `reach_of_calls`.
    pub fn new(function: &Function, reach_of_calls: RegSet, target: Target) -> Result<Layout, Diagnostic> {
        let (mut written, mut named, mut spill_count) = (RegSet::EMPTY, FxHashSet::default(), 0);
        let (word, mut outgoing, mut reach, mut has_far_offset) =
            (i64::from(target.register_bytes()), 0, 0, false);
        let (bytes, mut spill_align) =
            (|reg: Reg| i64::from(Op::whole_accesses(reg, target).1).max(word), word);
        // An ordinary function's callees keep what its own caller needs of the floating-point registers.
        let reach_of_calls =
            if function.handler { reach_of_calls } else { reach_of_calls & RegSet::INTEGERS };
        for instr in function.code() {
            instr.each(Role::Def, |var| written = var.fixed().map_or(written, |reg| written.with(reg)));
            written = if instr.is_call() {
                written | (reach_of_calls - Roles::of(target).callee_saved)
            } else {
                written
            };
            // A handler has no register to spare but those that it saves.
            if function.handler
                && matches!(instr, Instr::Basic(node) if node.physical().expand(target, None).is_err())
            {
                written = written.with(Reg::RA);
            }
            match instr {
                Instr::Local(node) => {
                    match node.area {
                        Area::Slot(name) => _ = named.insert(name),
                        // An address there is that of a buffer's two words.
                        Area::Outgoing => {
                            outgoing = outgoing.max(
                                node.offset
                                    + if node.op == Op::Addi {
                                        16
                                    } else if node.op == Op::Fsd {
                                        8
                                    } else {
                                        word
                                    },
                            )
                        }
                        Area::Incoming => has_far_offset |= node.offset > ONE_STEP,
                    }
                    reach = reach.max(node.offset.abs());
                }
                Instr::Spill(Spill { reg, slot, .. }) | Instr::Reload(Reload { reg, slot, .. }) => {
                    spill_count = spill_count.max(i64::from(*slot) + bytes(*reg) / word);
                    spill_align = spill_align.max(bytes(*reg));
                }
                _ => {}
            }
        }
        let length: usize =
            function.blocks.iter().map(|block| block.body.len() + block.end.edges().len() + 8).sum();
        let is_everywhere = has_far_offset || length > NEAR_INSTRUCTIONS;
        // Small slots go last, where `sp` reaches them.
        let mut slots: Vec<_> = function.slots.iter().filter(|slot| named.contains(&slot.name)).collect();
        slots.sort_by_key(|slot| std::cmp::Reverse(slot.size));
        // Its flags go through `ra`.
        let keeps_flags =
            function.handler && target.floats().is_some() && !(written & RegSet::FLOATS).is_empty();
        written = if keeps_flags { written.with(Reg::RA) } else { written };
        let arrange = |written: RegSet| {
            let registers = (written & function.linkage().preserved(target)).iter();
            let mut bottom = 0;
            let mut take = |size: i64| {
                bottom = (bottom - size) & -size;
                bottom
            };
            let saved: Vec<_> = registers.map(|reg| (reg, take(bytes(reg)))).collect();
            let flags = keeps_flags.then(|| (Name::new(FLAGS_SLOT), take(word)));
            let near = (15 - bottom) & -16;
            let overlaid =
                slots.iter().filter_map(|slot| Some((slot, i64::from(slot.overlay.as_ref()?.depth))));
            let top = overlaid.clone().fold(bottom, |top, (slot, _)| top & -i64::from(slot.align));
            let mut placed: IndexMap<_, _> =
                overlaid.map(|(slot, depth)| (slot.name, top - depth)).chain(flags).collect();
            bottom = placed.values().copied().fold(bottom, i64::min);
            for slot in slots.iter().filter(|slot| slot.overlay.is_none()) {
                bottom = (bottom - i64::from(slot.size.max(1))) & -i64::from(slot.align);
                placed.insert(slot.name, bottom);
            }
            let spills = ((bottom & -word) - word * spill_count) & -spill_align..bottom & -word;
            let size = -((spills.start - outgoing) & -i64::from(target.stack_alignment()));
            // The saves are compressed if they lie near `sp`, which is worth a second step if they are many.
            let is_far = target.has(Extension::C) && size > COMPRESSED_SLOTS * word && saved.len() > 2;

            let first_step = if is_far { near } else { size.min(ONE_STEP) };
            Layout { size, first_step, saved, slots: placed, is_everywhere, spills, word }
        };
        let mut layout = arrange(written);
        if is_everywhere || layout.size + reach > ONE_STEP {
            layout = arrange(written.with(Reg::RA));
        }
        if layout.size + reach > LARGEST {
            return Err(limits::exceeded(
                function.span,
                &format!("the frame of `{}` takes {} bytes", function.name, layout.size),
                LARGEST,
            ));
        }
        Ok(layout)
    }

    pub fn spill(&self, slot: u32) -> i64 {
        self.spills.start + self.word * i64::from(slot)
    }

    pub fn frame(&self, span: Span) -> Frame {
        Frame {
            span,
            size: self.size as u32,
            spills_from: self.spills.start,
            spills_to: self.spills.end,
            saved: self.saved.iter().map(|&(reg, offset)| Saved { reg, offset }).collect(),
            slots: self.slots.iter().map(|(&name, &offset)| Placed { name, offset }).collect(),
        }
    }
}
