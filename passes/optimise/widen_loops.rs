//! `sysi` -> `sysi`: a loop that only fills or copies narrow elements goes by whole words, if its rows are aligned. A fill
//! first goes on by elements until its row is.
//!
//!     do { store u8 p x; p += 1 } while p != end
//!  => if p % 4 == 0 { while end - p >= 4 { store i32 p xxxx; p += 4 } }    while p != end { store u8 p x; p += 1 }

use super::counter::{Counted, Counter, Ending, is_hot};
use super::edit::{Edit, each_function};
use super::memory::Memory;
use sysi_framework::Context;
use sysi_ir::BinOp::{self, *};
use sysi_ir::graph::hints::{Origin, old};
use sysi_ir::graph::sysi::*;
use sysi_ir::graph::{Label, Loop, Loops, Value};
use sysi_ir::relation::{Claim, Expr};
use sysi_ir::{Target, Width};

/// The words in a round of each new loop.
const STAGES: [i64; 2] = [4, 1];

pub fn run(cx: &Context, module: Module) -> Module {
    let (memory, target) = (Memory::of(&module), module.target);
    each_function(cx, module, |edit| {
        let (loops, uses) = (Loops::new(&edit.cfg), std::cell::OnceCell::new());
        let row = |cycle| {
            Row::of(edit, &memory, target, (&loops, cycle), || uses.get_or_init(|| edit.use_counts()))
        };
        let rows: Vec<_> = loops.all.iter().filter_map(row).collect();
        rows.into_iter().for_each(|row| row.widen(edit));
    })
}

/// Whether a row moves down by whole words, so that no round reads what an earlier one wrote.
fn is_ahead(load: &Load, store: &Store, target: Target) -> bool {
    let distance = load.offset.checked_sub(store.offset).filter(|_| load.address == store.address);
    distance.is_some_and(|it| it > 0 && it % i64::from(target.register_bytes()) == 0)
}

struct Row {
    counted: Counted,
    ending: Ending,
    br: Br,
    store: Store,
    /// `None` for a fill.
    load: Option<Load>,
    word: Width,
    /// RV32 compares only the low halves of addresses.
    subtract: BinOp,
}

impl Row {
    fn of<'u>(
        edit: &Edit,
        memory: &Memory,
        target: Target,
        (loops, cycle): (&Loops, &Loop),
        uses: impl FnOnce() -> &'u Vec<u32>,
    ) -> Option<Row> {
        let counted = edit
            .preheader(cycle)
            .filter(|_| cycle.blocks.len() == 1)
            .and_then(|_| Counted::of(edit, cycle))?;
        let (ending, br, body) =
            (counted.ending(edit, loops, cycle)?, counted.test(edit)?.clone(), edit.body(cycle.head));
        let accesses: Vec<_> =
            body.iter().filter(|it| !matches!(it, Instr::Let(node) if edit.is_pure(&node.op))).collect();
        let (load, store) = match accesses[..] {
            [Instr::Store(store)] if edit.home(store.value) != cycle.head => (None, store),
            [Instr::Let(Let { value, op: Op::Load(load), .. }), Instr::Store(store)]
                if (*value, load.width.bytes()) == (store.value, store.width.bytes())
                    && (load.region != store.region || is_ahead(load, store, target)) =>
            {
                (Some(load.clone()), store)
            }
            _ => return None,
        };
        let (bytes, word) = (i64::from(store.width.bytes()), Width::of(target.register_bytes(), true));
        let subtract = if target.splits_words() { Subw } else { Sub };
        let row = Row { counted, ending, br, store: store.clone(), load, word, subtract };
        let is_cursor = |value| row.counted.counters.iter().any(|it| (it.param, it.step) == (value, bytes));
        let rounds = ending.rounds(edit);
        let suits = bytes < word.bytes().into()
            && row.addresses().all(|(address, _)| is_cursor(address))
            && edit.block(cycle.head).params.iter().all(|&param| row.addresses().any(|it| it.0 == param))
            && !accesses.iter().flat_map(|it| it.regions()).any(|region| memory.is_shared(edit, region))
            && rounds.is_none_or(|rounds| rounds * bytes >= row.round_bytes(STAGES[0]))
            && is_hot(edit, cycle, rounds);
        // The wide loops leave without passing through the old one, so nothing may need its values.
        let within = || body.iter().flat_map(Instr::operands).chain(&row.br.then.args).chain([&row.br.test]);
        let uses = suits.then(uses)?;
        let is_own =
            |value: Value| within().filter(|&&it| it == value).count() == uses[value.index()] as usize;
        edit.function.defined(cycle.head).all(is_own).then_some(row)
    }

    fn addresses(&self) -> impl Iterator<Item = (Value, i64)> {
        self.load.iter().map(|it| (it.address, it.offset)).chain([(self.store.address, self.store.offset)])
    }

    fn round_bytes(&self, words: i64) -> i64 {
        words * i64::from(self.word.bytes())
    }

    /// A shift by this leaves just the bits that make an address misaligned.
    fn spare_bits(&self) -> i64 {
        (32 - self.word.bytes().ilog2()).into()
    }

    /// Which parameter of the head it is.
    fn position(&self, param: Value) -> usize {
        self.counted.counters.iter().position(|it| it.param == param).expect("a counter")
    }

    fn widen(&self, edit: &mut Edit) {
        let (head, span, mut block) = (self.br.then.label, self.br.span, self.counted.entry);
        let mut firsts: Vec<_> = self.counted.counters.iter().map(|it| it.first).collect();
        let narrow = |args: &[Value]| Edge { label: head, args: args.to_vec() };
        edit.span = span;
        if self.load.is_none() {
            block = self.align(edit, firsts[0]);
            firsts.clone_from(&edit.block(block).params);
        }
        for (address, offset) in self.addresses().filter(|_| self.load.is_some()) {
            let test = self.misalignment(edit, block, firsts[self.position(address)], offset);
            let next = edit.add_block(Origin::Within, Vec::new(), Unreachable { span }.into());
            let otherwise = Edge { label: next, args: Vec::new() };
            edit.block_mut(std::mem::replace(&mut block, next)).end =
                Br { span, test, then: narrow(&firsts), otherwise }.into();
        }
        let pattern = self.load.is_none().then(|| edit.append(block, |edit| self.pattern(edit)));
        let stages = STAGES.map(|words| self.stage(edit, words, pattern));
        let last = self.choose_stage(edit, block, &firsts, &stages);
        edit.block_mut(last).end = Jump { span, to: narrow(&firsts) }.into();
        for (at, (_, _, end, nexts)) in stages.iter().enumerate() {
            let last = self.choose_stage(edit, *end, nexts, &stages[at..]);
            let position = nexts[self.position(self.ending.counter.param)];
            let test = edit.append(last, |edit| self.ending.left(edit, self.subtract, position));
            edit.block_mut(last).end =
                Br { span, test, then: narrow(nexts), otherwise: self.br.otherwise.clone() }.into();
        }
    }

    fn misalignment(&self, edit: &mut Edit, block: Label, address: Value, offset: i64) -> Value {
        edit.append(block, |edit| {
            let start = edit.immediate(Add, address, offset);
            edit.immediate(Shlw, start, self.spare_bits())
        })
    }

    fn is_aligned(&self, (address, offset): (Value, i64)) -> Expr {
        let start = Expr::binary(Add, old(address), Expr::Const(offset));
        Expr::binary(Eq, Expr::binary(Shlw, start, Expr::Const(self.spare_bits())), Expr::Const(0))
    }

    /// Fills single elements until the cursor is aligned. Gives the block that is then reached, whose parameter it is.
    fn align(&self, edit: &mut Edit, first: Value) -> Label {
        let (span, head, Store { address, offset, width, .. }) =
            (self.br.span, self.br.then.label, self.store.clone());
        let [(single, cursor), (aligned, start)] = [Origin::Runs(head), Origin::Before(head)].map(|origin| {
            let block = edit.add_block(origin, Vec::new(), Unreachable { span }.into());
            let param = edit.fresh(block);
            edit.block_mut(block).params.push(param);
            edit.hints.equals.insert(param, old(address));
            (block, param)
        });
        edit.hints.claims.insert(start, vec![Claim::Holds(self.is_aligned((address, offset)))]);
        let (next, test) = edit.append(single, |edit| {
            edit.push(Store { address: cursor, ..self.store }.into());
            let next = edit.immediate(Add, cursor, width.bytes().into());
            (next, self.ending.left(edit, self.subtract, next))
        });
        let again = edit.add_block(Origin::Within, Vec::new(), Unreachable { span }.into());
        let then = Edge { label: again, args: Vec::new() };
        edit.block_mut(single).end = Br { span, test, then, otherwise: self.br.otherwise.clone() }.into();
        for (block, position) in [(self.counted.entry, first), (again, next)] {
            let test = self.misalignment(edit, block, position, offset);
            let [then, otherwise] = [single, aligned].map(|label| Edge { label, args: vec![position] });
            edit.block_mut(block).end = Br { span, test, then, otherwise }.into();
        }
        aligned
    }

    /// The element, as many times as fill a word.
    fn pattern(&self, edit: &mut Edit) -> Value {
        let mut word = edit.immediate(And, self.store.value, self.store.width.mask());
        for bits in
            [8, 16, 32].into_iter().filter(|bits| (self.store.width.bits()..self.word.bits()).contains(bits))
        {
            let moved = edit.immediate(Shl, word, bits.into());
            word = edit.binary(Or, word, moved);
        }
        word
    }

    /// Goes from `block` to the first stage that has enough left to do. Gives the block that is reached if none has.
    fn choose_stage(&self, edit: &mut Edit, mut block: Label, cursors: &[Value], stages: &[Stage]) -> Label {
        let (span, position) = (self.br.span, cursors[self.position(self.ending.counter.param)]);
        let left = edit.append(block, |edit| self.ending.left(edit, self.subtract, position));
        for &(bytes, head, ..) in stages {
            let bytes = edit.constant(bytes);
            let test = edit.append(block, |edit| edit.binary(Leu, bytes, left));
            let next = edit.add_block(Origin::Within, Vec::new(), Unreachable { span }.into());
            let (then, otherwise) =
                (Edge { label: head, args: cursors.to_vec() }, Edge { label: next, args: Vec::new() });
            edit.block_mut(std::mem::replace(&mut block, next)).end =
                Br { span, test, then, otherwise }.into();
        }
        block
    }

    /// One round of a wide loop. It has a block for each round of the old loop, which is how the check keeps count.
    fn stage(&self, edit: &mut Edit, words: i64, pattern: Option<Value>) -> Stage {
        let (span, origin, bytes) = (self.br.span, Origin::Runs(self.br.then.label), self.round_bytes(words));
        let head = edit.add_block(origin, Vec::new(), Unreachable { span }.into());
        let mut cursors = Vec::new();
        for &Counter { param, .. } in &self.counted.counters {
            cursors.push(edit.fresh(head));
            edit.hints.equals.insert(cursors[cursors.len() - 1], old(param));
        }
        let has_enough = Expr::binary(Leu, Expr::Const(bytes), self.ending.left_at_head(self.subtract));
        let claims =
            [has_enough].into_iter().chain(self.addresses().map(|it| self.is_aligned(it))).map(Claim::Holds);
        edit.hints.claims.insert(cursors[0], claims.collect());
        let nexts = edit.append(head, |edit| {
            let (width, at) = (self.word, |address| cursors[self.position(address)]);
            let fetch = |word| match &self.load {
                Some(it) => edit.emit(
                    Load {
                        width,
                        address: at(it.address),
                        offset: it.offset + self.round_bytes(word),
                        range: None,
                        ..*it
                    }
                    .into(),
                ),
                None => pattern.expect("a fill has one"),
            };
            for (value, word) in (0..words).map(fetch).collect::<Vec<_>>().into_iter().zip(0..) {
                let offset = self.store.offset + self.round_bytes(word);
                edit.push(
                    Store { width, address: at(self.store.address), offset, value, ..self.store }.into(),
                );
            }
            cursors.iter().map(|&cursor| edit.immediate(Add, cursor, bytes)).collect()
        });
        edit.block_mut(head).params = cursors;
        let end = (1..bytes / i64::from(self.store.width.bytes())).fold(head, |block, _| {
            let next = edit.add_block(origin, Vec::new(), Unreachable { span }.into());
            edit.block_mut(block).end = Jump { span, to: Edge { label: next, args: Vec::new() } }.into();
            next
        });
        (bytes, head, end, nexts)
    }
}

/// The bytes in a round of a wide loop, its first and last block, and its cursors after the round.
type Stage = (i64, Label, Label, Vec<Value>);
