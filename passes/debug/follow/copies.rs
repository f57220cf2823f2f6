//! Where a pass has copied a block, each of its values stands for the copy that was made last.

use rustc_hash::FxHashMap;

use super::Definitions;
use super::align::Alignment;
use crate::point::Point;
use crate::word::Word;
use sysi_framework::ssa::{Renamer, place_params};
use sysi_ir::graph::hints::Hints;
use sysi_ir::graph::sysi::Function;
use sysi_ir::graph::{Cfg, Label, Value};
use sysi_ir::relation::{Expr, Place, Side};

pub struct Copies {
    is_copied: Vec<bool>,
    /// The old value that each new one is a copy of. An original counts too.
    originals: FxHashMap<usize, usize>,
    /// For each new block, the old values that it makes anew, whether or not it has a copy of them.
    remade: Vec<Vec<usize>>,
}

pub fn original(hints: &Hints, value: Value) -> Option<usize> {
    match hints.equals.get(&value) {
        Some(&Expr::At(Place::Value(Side::Before, old))) => Some(old),
        Some(_) => None,
        None => Some(value.index()),
    }
}

impl Copies {
    /// `None` if no block runs in two places.
    pub fn new(before: &Definitions, new: &Function, hints: &Hints, alignment: &Alignment) -> Option<Copies> {
        let mut runs = vec![0; before.cfg.successors.len()];
        alignment.chains.iter().flatten().for_each(|it| runs[it.index()] += 1);
        runs.iter().find(|&&count| count > 1)?;
        let (mut is_copied, mut made) = (vec![false; before.values.len()], vec![Vec::new(); runs.len()]);
        for (value, definition) in before.values.iter().enumerate() {
            if let Some(it) = definition.filter(|it| runs[it.block.index()] > 1) {
                is_copied[value] = true;
                made[it.block.index()].push(value);
            }
        }
        let copy = |value: Value| {
            Some((value.index(), original(hints, value).filter(|&it| is_copied.get(it) == Some(&true))?))
        };
        let originals = new.each_value().filter_map(copy).collect();
        let remade = alignment
            .chains
            .iter()
            .map(|chain| chain.iter().flat_map(|it| &made[it.index()]).copied().collect())
            .collect();
        Some(Copies { is_copied, originals, remade })
    }

    pub fn apply(&self, new: &Function, cfg: &Cfg, rows: &mut [Vec<Point>]) {
        let defined = |&label: &Label| {
            let copies = new.defined(label).filter_map(|it| self.originals.get(&it.index()));
            copies.chain(&self.remade[label.index()]).map(move |&old| (old, label))
        };
        let mixed = place_params(cfg, cfg.order.iter().flat_map(defined).collect(), |_, _| true);
        let mut latest = Renamer::<Option<usize>>::new(self.is_copied.len());
        let define = |latest: &mut Renamer<Option<usize>>, values: &[Value]| {
            for value in values.iter().map(|it| it.index()) {
                self.originals.get(&value).inspect(|&&old| latest.set(old, Some(value)));
            }
        };
        for label in cfg.dominator_order() {
            latest.enter(cfg, label);
            mixed[label.index()]
                .iter()
                .chain(&self.remade[label.index()])
                .for_each(|&old| latest.set(old, None));
            define(&mut latest, &new.block(label).params);
            for (at, point) in rows[label.index()].iter_mut().enumerate() {
                point.change_words(|word| match *word {
                    Word::Value(old) if self.is_copied.get(old) == Some(&true) => {
                        Some(latest.get(old).flatten().map_or(Word::Unknown, Word::Value))
                    }
                    _ => None,
                });
                new.body(label).get(at).inspect(|instr| define(&mut latest, instr.results()));
            }
        }
    }
}
