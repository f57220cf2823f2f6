//! What stands for a value that a pass has dropped or moved: an equal one that is left, or its definition.

use rustc_hash::FxHashMap;

use super::{Definitions, Track};
use crate::word::Word;
use sysi_ir::graph::hints::{self, Hints};
use sysi_ir::graph::sysi::{Edge, Instr, Let, Op, Terminator};
use sysi_ir::graph::{Label, Value};
use sysi_ir::relation::{Claim, Expr, Place, Side};

/// After so many sweeps, a parameter that has gone is unknown.
const SWEEPS: usize = 6;
const LONGEST_FORMULA: u32 = 4;

/// For each old value, the word that takes its place, unless it stays as it is. The hints' convention is that a
/// value which keeps its number keeps its meaning.
pub fn words(
    old: &Track,
    before: &Definitions,
    after: &Definitions,
    hints: &Hints,
    moved: &[bool],
) -> Vec<Option<Word>> {
    let is_kept = |value: Value| {
        after.get(value.index()).is_some()
            && hints.equals.get(&value).is_none_or(|it| *it == hints::old(value))
    };
    let function = &old.function;
    let fixed = |label: Label, at: usize| {
        let (_, op) = hints.fixed_arguments.iter().find(|it| label == Label::ENTRY && it.0 == at)?;
        Some(Word::of(op, Word::from))
    };
    if hints.fixed_arguments.is_empty() && function.each_value().all(|it| is_kept(it) && !moved[it.index()]) {
        return Vec::new();
    }
    // As in the propagation of constants, an edge counts only once it may be taken, and an argument once it is known.
    let (mut words, mut taken) =
        (vec![None::<Word>; before.values.len()], vec![Vec::<&Edge>::new(); function.blocks.len()]);
    for sweep in 0.. {
        let (mut has_changed, mut twins) = (false, FxHashMap::<Op, Vec<Value>>::default());
        let mut leaders: Vec<_> = (0..words.len() as u32).map(Value).collect();
        for &label in &before.cfg.order {
            if label != Label::ENTRY && taken[label.index()].is_empty() {
                continue;
            }
            for (at, &param) in function.block(label).params.iter().enumerate() {
                let mut args =
                    taken[label.index()].iter().filter_map(|edge| words[edge.args[at].index()].as_ref());
                let only = args.next().filter(|&first| args.all(|it| it == first) && sweep < SWEEPS);
                let word = match merged_into(param, hints).filter(|&it| is_kept(it)) {
                    _ if is_kept(param) => param.into(),
                    Some(leader) => leader.into(),
                    None => only.cloned().unwrap_or(Word::Unknown),
                };
                let word = fixed(label, at).unwrap_or(word);
                has_changed |=
                    words[param.index()].replace(word.clone()).is_some_and(|earlier| earlier != word);
                if let Word::Value(same) = word {
                    leaders[param.index()] = Value(same as u32);
                }
            }
            for instr in function.body(label) {
                let Instr::Let(Let { value, op, .. }) = instr else {
                    instr.results().iter().for_each(|&it| {
                        words[it.index()] = Some(if is_kept(it) { it.into() } else { Word::Unknown })
                    });
                    continue;
                };
                let mut word = Word::of(op, |it| words[it.index()].clone().unwrap_or(Word::Unknown));
                if let Some(key) = key(op, &leaders) {
                    let known = twins.entry(key).or_default();
                    let reaches = |twin: &&Value| {
                        before.get(twin.index()).is_some_and(|it| before.cfg.dominates(it.block, label))
                    };
                    match known.iter().rev().take(8).find(reaches) {
                        Some(&twin) if op.operands().is_empty() => leaders[value.index()] = twin,
                        Some(&twin) if !is_kept(*value) => {
                            (word, leaders[value.index()]) =
                                (words[twin.index()].clone().unwrap_or(word), twin)
                        }
                        _ => known.extend((is_kept(*value) || op.operands().is_empty()).then_some(*value)),
                    }
                }
                words[value.index()] = Some(match word {
                    Word::Const(_) | Word::Slot(_) | Word::Data(_) => word,
                    _ if is_kept(*value) && moved[value.index()] => Word::from(*value).or(word),
                    _ if is_kept(*value) => (*value).into(),
                    Word::Value(same) => {
                        leaders[value.index()] = Value(same as u32);
                        word
                    }
                    _ => word,
                });
            }
            let end = &function.block(label).end;
            let edges = match end {
                Terminator::Br(br) => match words[br.test.index()] {
                    Some(Word::Const(test)) if sweep < SWEEPS => {
                        vec![if test == 0 { &br.otherwise } else { &br.then }]
                    }
                    _ => end.edges().to_vec(),
                },
                _ => end.edges().to_vec(),
            };
            for edge in edges {
                if !taken[edge.label.index()].iter().any(|&it| std::ptr::eq(it, edge)) {
                    taken[edge.label.index()].push(edge);
                    has_changed |= before.cfg.retreats(label, edge.label) || sweep > 0;
                }
            }
        }
        if !has_changed {
            break;
        }
    }
    let replacement = |(value, word): (usize, Option<Word>)| match word {
        None if is_kept(Value(value as u32)) => None,
        word => Some(word.unwrap_or(Word::Unknown)).filter(|it| *it != Word::Value(value)),
    };
    words.into_iter().enumerate().map(replacement).collect()
}

/// Another way to a value that is made from a counter which is about to die.
pub fn without_counter(value: usize, before: &Definitions, hints: &Hints, depth: u32) -> Option<Word> {
    if let Some((_, expr)) = hints.counters.iter().find(|it| it.0.index() == value) {
        return Some(Word::said(expr));
    }
    let Op::Binary(node) = before.get(value)?.op.filter(|_| depth < LONGEST_FORMULA)? else { return None };
    match [node.lhs, node.rhs].map(|it| without_counter(it.index(), before, hints, depth + 1)) {
        [None, None] => None,
        [lhs, rhs] => {
            Some(Word::binary(node.op, lhs.unwrap_or(node.lhs.into()), rhs.unwrap_or(node.rhs.into())))
        }
    }
}

/// The parameter that a pass claims this one to equal.
fn merged_into(param: Value, hints: &Hints) -> Option<Value> {
    hints.claims.get(&param)?.iter().find_map(|claim| match claim {
        Claim::Is(place, Expr::At(Place::Value(Side::Before, leader)))
            if *place == hints::old_place(param) =>
        {
            Some(Value(*leader as u32))
        }
        _ => None,
    })
}

/// Operations with one key give one word.
fn key(op: &Op, leaders: &[Value]) -> Option<Op> {
    let mut key = op.clone();
    key.operands_mut().into_iter().for_each(|it| *it = leaders[it.index()]);
    match &mut key {
        Op::Binary(node) => {
            node.range = None;
            if node.op.is_commutative() && node.rhs < node.lhs {
                std::mem::swap(&mut node.lhs, &mut node.rhs);
            }
        }
        Op::Const(_) | Op::SlotAddress(_) | Op::DataAddress(_) | Op::Sext(_) | Op::Float(_) => {}
        _ => return None,
    }
    Some(key)
}
