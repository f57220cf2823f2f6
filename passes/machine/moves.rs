//! Turns moves that happen all at once into moves that happen in turn.

use std::hash::Hash;

use rustc_hash::FxHashMap;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Step<R> {
    Move {
        to: R,
        from: R,
    },
    /// Puts this register's value aside, to break a cycle.
    Park(R),
    /// Brings back what was put aside last.
    Unpark(R),
}

/// `moves` are pairs of a destination and a source. No destination appears twice.
pub fn sequence<R: Copy + Eq + Hash>(moves: impl IntoIterator<Item = (R, R)>) -> Vec<Step<R>> {
    let moves: Vec<(R, R)> = moves.into_iter().filter(|(to, from)| to != from).collect();
    if let [(to, from)] = moves[..] {
        return vec![Step::Move { to, from }];
    }
    let (mut waiting, mut readers) =
        (FxHashMap::from_iter(moves.iter().copied()), FxHashMap::<R, u32>::default());
    moves.iter().for_each(|&(_, from)| *readers.entry(from).or_default() += 1);
    let mut steps = Vec::new();
    for &(mut to, _) in &moves {
        while let Some(&from) = waiting.get(&to).filter(|_| readers.get(&to).is_none_or(|&count| count == 0))
        {
            steps.push(Step::Move { to, from });
            waiting.remove(&to);
            readers.entry(from).and_modify(|count| *count -= 1);
            to = from;
        }
    }
    // Only cycles are left.
    for &(first, _) in &moves {
        steps.extend(waiting.contains_key(&first).then_some(Step::Park(first)));
        let mut to = first;
        while let Some(from) = waiting.remove(&to) {
            steps.push(if from == first { Step::Unpark(to) } else { Step::Move { to, from } });
            to = from;
        }
    }
    steps
}
