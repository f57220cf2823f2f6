//! Keeps the back end linear where thousands of values stay live across thousands of blocks.
//!
//! Every later pass, and the hints, cost as much as the sum of the values live into each block. Past
//! a budget for that sum, a value gets a home in the frame: its own block stores it there, and any
//! other that uses it loads it. Few of those could have had a register in any case.

use rustc_hash::FxHashMap;

use super::builder::Builder;
use sysi_ir::graph::{Label, Loops, Value, sysi};
use sysi_ir::machine::Area;
use sysi_ir::machine::liveness::{live_in, live_in_within};
use sysi_ir::machine::selected::{Local, Place, Register, Slot};
use sysi_riscv::Op;

/// The budget: enough for any small function, and for more values in each block than there are registers.
const FREE: usize = 1 << 16;
const PER_BLOCK: usize = 40;

pub struct Homes {
    /// Each value that has one, and the block in which its present registers were written.
    held_in: FxHashMap<Value, Option<Label>>,
    pub slots: Vec<Slot>,
}

impl Homes {
    /// Also gives the other values that are live into each block.
    pub fn choose(builder: &Builder) -> (Vec<Vec<Value>>, Homes) {
        let (source, cfg, mut events) = (builder.source, &builder.cfg, Vec::new());
        for block in cfg.order.iter().map(|&label| source.block(label)) {
            events.extend(source.defined(block.label).map(|value| (value, block.label, false)));
            let operands =
                source.instrs[block.body].iter().flat_map(sysi::Instr::operands).chain(block.end.operands());
            events.extend(operands.map(|&value| (value, block.label, true)));
        }
        let budget = FREE + PER_BLOCK * cfg.order.len();
        let (live, homed) = match source.value_count() * cfg.order.len() <= budget {
            true => (live_in(cfg, events), Vec::new()),
            false => {
                let loops = Loops::new(cfg);
                live_in_within(cfg, events, budget, |block| 8u64.pow(loops.depth(block).min(8)))
            }
        };
        (live, Homes { held_in: homed.into_iter().map(|value| (value, None)).collect(), slots: Vec::new() })
    }

    pub fn has(&self, value: Value) -> bool {
        self.held_in.contains_key(&value)
    }

    /// At the end of the block that defines them.
    pub fn store(&mut self, builder: &mut Builder, label: Label) {
        let target = builder.target;
        for value in builder.source.defined(label).filter(|value| self.held_in.contains_key(value)) {
            if !builder.is_fixed(value) {
                let size = target.register_bytes();
                let names = access(builder, value, Op::store_register(target));
                self.slots.extend(names.into_iter().map(|name| Slot {
                    name,
                    size,
                    align: size,
                    overlay: None,
                }));
            }
        }
    }

    /// Before an instruction with these operands. A constant or a fixed address is made again.
    pub fn fetch<'v>(&mut self, builder: &mut Builder, operands: impl IntoIterator<Item = &'v Value>) {
        for &value in operands {
            let Some(held_in) = self.held_in.get_mut(&value) else { continue };
            let (span, target, label) = (builder.span, builder.target, builder.label);
            if held_in.replace(label) == Some(label) || builder.block_of(value) == label {
                continue;
            }
            let fixed = builder.definition(value).filter(|_| builder.is_fixed(value));
            builder.renew(value);
            match fixed {
                Some(op) => builder.instr(&sysi::Let { span, value, op: op.clone() }.into()),
                None => _ = access(builder, value, Op::load_register(target)),
            }
        }
    }
}

/// Loads or stores each register of the value, and gives the names of their slots.
fn access(builder: &mut Builder, value: Value, op: Op) -> Vec<sysi_ir::Name> {
    let mut names = Vec::new();
    for note in builder.notes(value) {
        let Some(name) = note.about.home() else { continue };
        let register: Register = match note.place {
            Place::InRegister(place) => place.reg.into(),
            Place::InVirtual(place) => place.var.into(),
        };
        builder.emit(Local { span: builder.span, op, register, area: Area::Slot(name), offset: 0 });
        names.push(name);
    }
    names
}
