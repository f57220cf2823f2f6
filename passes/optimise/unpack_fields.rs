//! `sysi` -> `sysi`: a field that is taken out of a word that was packed here is the value that went in. Small structs
//! and enums are passed as such words, so this takes them apart once their calls are opened.
//!
//!     (let w (or tag (shl x 16))) (let t (and w 255)) (let y (shr w 16)) => (let t tag) (let y x)
//!
//! A field of a block's parameter becomes a parameter of its own.

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::bits::Ones;
use super::edit::{Edit, each_function};
use sysi_framework::Context;
use sysi_ir::BinOp::{self, *};
use sysi_ir::graph::hints::{old, old_place};
use sysi_ir::graph::sysi::*;
use sysi_ir::graph::{Label, Value};
use sysi_ir::relation::{Claim, Expr};

const MOST_FIELDS: usize = 8;

/// `length` bits of `source`, from its bit `from` up, which stand at bit `at`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Field {
    source: Value,
    from: u32,
    length: u32,
    at: u32,
}

/// What each bit of a value is.
#[derive(Clone, Default)]
struct Word {
    constant: u64,
    fields: SmallVec<[Field; 2]>,
    /// It has come from putting fields together.
    is_packed: bool,
}

fn low_bits(count: u32) -> u64 {
    u64::MAX.checked_shr(64 - count).unwrap_or(0)
}

impl Word {
    fn ones(&self) -> u64 {
        self.fields.iter().fold(self.constant, |ones, it| ones | low_bits(it.length) << it.at)
    }

    fn masked(&self, mask: u64) -> Word {
        let mut fields = SmallVec::new();
        for &field in &self.fields {
            let mut left = mask & low_bits(field.length) << field.at;
            while left != 0 {
                let (at, length) = (left.trailing_zeros(), (left >> left.trailing_zeros()).trailing_ones());
                fields.push(Field { from: field.from + at - field.at, length, at, ..field });
                left &= !(low_bits(length) << at);
            }
        }
        Word { constant: self.constant & mask, fields, ..*self }
    }

    fn shifted(&self, op: BinOp, count: u32) -> Word {
        let mut word = self.masked(if op == Shl { u64::MAX >> count } else { u64::MAX << count });
        word.fields.iter_mut().for_each(|it| it.at = if op == Shl { it.at + count } else { it.at - count });
        word.constant = if op == Shl { word.constant << count } else { word.constant >> count };
        word
    }

    fn is_one_thing(&self) -> bool {
        self.fields.len() + usize::from(self.constant != 0) <= 1
    }
}

#[derive(Default)]
struct Unpacker {
    ones: Ones,
    words: FxHashMap<Value, Word>,
    /// What the edges give each parameter, if one of them packs it.
    arriving: FxHashMap<Value, Vec<Word>>,
    params: FxHashMap<Field, Value>,
    has_changed: bool,
}

pub fn run(cx: &Context, module: Module) -> Module {
    each_function(cx, module, |edit| {
        let (mut unpacker, mut claims) = (Unpacker::default(), Vec::new());
        for block in edit.cfg.order.clone() {
            if block != Label::ENTRY && !edit.cfg.is_loop_head(block) {
                claims.extend(unpacker.enter(edit, block));
            }
            edit.rewrite(block, |edit, instr| unpacker.instr(edit, instr));
        }
        if unpacker.has_changed {
            edit.hints.narrows_by_facts = true;
            edit.hints.claims.extend(
                claims.into_iter().map(|(param, bits)| (param, vec![Claim::Fits(old_place(param), bits)])),
            );
        }
    })
}

fn predecessors(edit: &Edit, block: Label) -> Vec<Label> {
    let mut all = edit.cfg.predecessors[block.index()].clone();
    all.dedup();
    all
}

impl Unpacker {
    fn length(&self, edit: &Edit, value: Value) -> u32 {
        64 - self.ones.get(edit, value).leading_zeros()
    }

    fn word(&self, edit: &Edit, source: Value) -> Word {
        match (edit.as_constant(source), self.words.get(&source)) {
            (Some(constant), _) => Word { constant: constant as u64, ..Word::default() },
            (_, Some(word)) => word.clone(),
            _ => {
                let fields =
                    smallvec![Field { source, from: 0, length: self.length(edit, source).max(1), at: 0 }];
                Word { constant: 0, fields, is_packed: self.arriving.contains_key(&source) }
            }
        }
    }

    /// Gives the parameters that are narrow, with their bits.
    fn enter(&mut self, edit: &Edit, block: Label) -> Vec<(Value, u32)> {
        let mut narrow = Vec::new();
        for (at, &param) in edit.block(block).params.iter().enumerate() {
            let edges = predecessors(edit, block).into_iter().flat_map(|from| edit.edges(from, block));
            let words: Vec<_> = edges.map(|edge| self.word(edit, edge.args[at])).collect();
            let bits = 64 - words.iter().fold(1, |ones, word| ones | word.ones()).leading_zeros();
            self.ones.set(param, low_bits(bits));
            narrow.extend((bits < 64).then_some((param, bits)));
            if words.iter().any(|word| word.is_packed) {
                self.arriving.insert(param, words);
            }
        }
        narrow
    }

    fn trace(&self, edit: &Edit, op: &Op) -> Option<Word> {
        let &Op::Binary(Binary { op: operator, lhs, rhs, .. }) = op else { return None };
        let word = match (operator, edit.as_constant(rhs)) {
            (And, Some(mask)) => self.word(edit, lhs).masked(mask as u64),
            (Shl | Shr, Some(count @ 0..64)) => self.word(edit, lhs).shifted(operator, count as u32),
            (Or, _) => {
                let (a, b) = (self.word(edit, lhs), self.word(edit, rhs));
                let fields = a.fields.iter().chain(&b.fields).copied().collect();
                (a.ones() & b.ones() == 0).then_some(Word {
                    constant: a.constant | b.constant,
                    fields,
                    is_packed: true,
                })?
            }
            _ => return None,
        };
        let is_all_known = op.stated_bits().is_none_or(|bits| word.ones() <= low_bits(bits));
        (is_all_known && word.fields.len() <= MOST_FIELDS).then_some(word)
    }

    fn instr(&mut self, edit: &mut Edit, mut instr: Instr) {
        match &mut instr {
            Instr::Store(Store { width, value: operand, .. })
            | Instr::Let(Let { op: Op::Sext(Sext { width, operand }), .. }) => {
                let word = self.word(edit, *operand).masked(width.mask() as u64);
                *operand = self.unpacked(edit, &word, width.bits(), *operand).unwrap_or(*operand);
            }
            Instr::Let(Let { value, op, .. }) => {
                self.ones.set(*value, self.ones.of(edit, op) & op.stated_bits().map_or(u64::MAX, low_bits));
                if let Some(word) = self.trace(edit, op) {
                    if let Op::Binary(Binary { op: And | Shr, lhs, .. }) = *op
                        && let Some(field) = self.unpacked(edit, &word, 64, lhs)
                    {
                        *op = edit.copy(field);
                    }
                    self.words.insert(*value, word);
                }
            }
            _ => {}
        }
        edit.push(instr);
    }

    /// A value that has the word's low `bits`, if there is a better way to it than from `operand`.
    fn unpacked(&mut self, edit: &mut Edit, word: &Word, bits: u32, operand: Value) -> Option<Value> {
        let is_better = match word.fields[..] {
            [] => edit.as_constant(operand).is_none(),
            [field] if field.source == operand => self.arrivals(edit, field).is_some(),
            [field] => {
                self.steps(edit, field, bits).count() <= usize::from(bits == 64) + usize::from(word.is_packed)
            }
            _ => false,
        };
        (is_better && word.is_one_thing()).then(|| self.emit(edit, word, bits))
    }

    fn steps(
        &self,
        edit: &Edit,
        Field { source, from, length, at }: Field,
        bits: u32,
    ) -> impl Iterator<Item = (BinOp, i64)> + use<> {
        let has_more = from + length < self.length(edit, source) && at + length < bits;
        let steps = [
            (from > 0, Shr, from.into()),
            (has_more, And, low_bits(length) as i64),
            (at > 0, Shl, at.into()),
        ];
        steps.into_iter().filter(|it| it.0).map(|(_, op, operand)| (op, operand))
    }

    fn emit(&mut self, edit: &mut Edit, word: &Word, bits: u32) -> Value {
        self.has_changed = true;
        let Some(&field) = word.fields.first() else { return edit.constant(word.constant as i64) };
        let field = self.own_param(edit, field).map_or(field, |source| Field { source, from: 0, ..field });
        self.steps(edit, field, bits)
            .fold(field.source, |value, (op, operand)| edit.immediate(op, value, operand))
    }

    /// What each edge gives for a part of a parameter, if none has to put that together.
    fn arrivals(&self, edit: &Edit, Field { source, from, length, .. }: Field) -> Option<Vec<Word>> {
        let words = self.arriving.get(&source).filter(|_| length < self.length(edit, source))?;
        let parts: Vec<_> =
            words.iter().map(|word| word.shifted(Shr, from).masked(low_bits(length))).collect();
        parts.iter().all(Word::is_one_thing).then_some(parts)
    }

    fn own_param(&mut self, edit: &mut Edit, field: Field) -> Option<Value> {
        let (field, block) = (Field { at: 0, ..field }, edit.home(field.source));
        if let Some(&param) = self.params.get(&field) {
            return Some(param);
        }
        let mut parts = self.arrivals(edit, field)?.into_iter();
        for from in predecessors(edit, block) {
            for at in 0..edit.edges(from, block).count() {
                let part = parts.next().expect("one for each edge");
                let arg = edit.append(from, |edit| self.emit(edit, &part, 64));
                edit.edges_mut(from, block).nth(at).expect("an edge").args.push(arg);
            }
        }
        let (param, moved) =
            (edit.fresh(block), Expr::binary(Shr, old(field.source), Expr::Const(field.from.into())));
        edit.block_mut(block).params.push(param);
        edit.hints.equals.insert(param, Expr::binary(And, moved, Expr::Const(low_bits(field.length) as i64)));
        self.ones.set(param, low_bits(field.length));
        self.params.insert(field, param);
        Some(param)
    }
}
