//! The writes at constant offsets from one base, as a persistent search tree.
//!
//! Claim: its pieces are in order and never overlap, because `overwrite` cuts away whatever a new one covers.
//!
//! The tree is a treap whose priorities hash the offsets, and its nodes are hash-consed. So its
//! shape depends on what it holds and not on the order of the writes, and an edit costs a logarithm.

use std::ops::Range;

use crate::{Op, Sort, Term, Terms};

pub(crate) const EMPTY: Term = Term::FALSE;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Content {
    Value(Term),
    /// The bytes of a memory from an address on.
    Bytes(Term, Term),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Piece {
    pub start: i64,
    pub end: i64,
    pub content: Content,
}

fn priority(start: i64) -> u64 {
    let mixed = (start as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    (mixed ^ mixed >> 29).wrapping_mul(0xBF58_476D_1CE4_E5B9)
}

impl Terms {
    fn open(&self, tree: Term) -> Option<(Term, Piece, Term)> {
        let number = |term: Term| self.possible_ones(term) as i64;
        let (left, right, start, end, content) = match *self.args(tree) {
            [left, right, start, value] => {
                (left, right, start, number(start) + i64::from(self.width(value) / 8), Content::Value(value))
            }
            [left, right, start, end, memory, address] => {
                (left, right, start, number(end), Content::Bytes(memory, address))
            }
            _ => return None,
        };
        Some((left, Piece { start: number(start), end, content }, right))
    }

    fn node(&mut self, left: Term, piece: Piece, right: Term) -> Term {
        let start = self.word(piece.start as u64);
        match piece.content {
            Content::Value(value) => self.intern(Op::Piece, Sort::Memory, &[left, right, start, value]),
            Content::Bytes(memory, address) => {
                let end = self.word(piece.end as u64);
                self.intern(Op::Piece, Sort::Memory, &[left, right, start, end, memory, address])
            }
        }
    }

    /// The part of a piece that lies in `range`, which must meet it.
    pub(crate) fn trim(&mut self, piece: Piece, range: Range<i64>) -> Piece {
        let (start, end) = (piece.start.max(range.start), piece.end.min(range.end));
        let skipped = start - piece.start;
        let content = match piece.content {
            Content::Value(value) => {
                Content::Value(self.extract(value, 8 * skipped as u32, 8 * (end - start) as u32))
            }
            Content::Bytes(memory, _) if self.op(memory) == Op::Filled => piece.content,
            Content::Bytes(memory, address) => Content::Bytes(memory, self.offset(address, skipped)),
        };
        Piece { start, end, content }
    }

    /// The pieces that meet `range`, in order and whole, or `None` if there are more than `limit`.
    pub(crate) fn pieces_in(&self, tree: Term, range: Range<i64>, limit: usize) -> Option<Vec<Piece>> {
        fn walk(terms: &Terms, tree: Term, range: &Range<i64>, limit: usize, found: &mut Vec<Piece>) {
            let Some((left, piece, right)) = terms.open(tree).filter(|_| found.len() <= limit) else {
                return;
            };
            if range.start < piece.start {
                walk(terms, left, range, limit, found);
            }
            if range.start < piece.end && piece.start < range.end {
                found.push(piece);
            }
            if piece.end < range.end {
                walk(terms, right, range, limit, found);
            }
        }
        let mut found = Vec::new();
        walk(self, tree, &range, limit, &mut found);
        (found.len() <= limit).then_some(found)
    }

    pub(crate) fn all_pieces(&self, tree: Term) -> Vec<Piece> {
        self.pieces_in(tree, i64::MIN..i64::MAX, usize::MAX).expect("no limit")
    }

    /// The pieces that start before `at`, and the others.
    fn split(&mut self, tree: Term, at: i64) -> (Term, Term) {
        let Some((left, piece, right)) = self.open(tree) else { return (EMPTY, EMPTY) };
        if piece.start < at {
            let (before, after) = self.split(right, at);
            (if after == EMPTY { tree } else { self.node(left, piece, before) }, after)
        } else {
            let (before, after) = self.split(left, at);
            (before, if before == EMPTY { tree } else { self.node(after, piece, right) })
        }
    }

    fn append(&mut self, before: Term, after: Term) -> Term {
        match (self.open(before), self.open(after)) {
            (None, _) => after,
            (_, None) => before,
            (Some((left, piece, right)), Some((_, other, _)))
                if priority(piece.start) > priority(other.start) =>
            {
                let right = self.append(right, after);
                self.node(left, piece, right)
            }
            (_, Some((left, piece, right))) => {
                let left = self.append(before, left);
                self.node(left, piece, right)
            }
        }
    }

    /// Adds a piece that meets no other, or replaces the one that starts where it does.
    fn insert(&mut self, tree: Term, new: Piece) -> Term {
        match self.open(tree) {
            Some((left, piece, right)) if piece.start == new.start => self.node(left, new, right),
            Some((left, piece, right)) if priority(piece.start) > priority(new.start) => {
                let (left, right) = if new.start < piece.start {
                    (self.insert(left, new), right)
                } else {
                    (left, self.insert(right, new))
                };
                self.node(left, piece, right)
            }
            _ => {
                let (left, right) = self.split(tree, new.start);
                self.node(left, new, right)
            }
        }
    }

    /// The tree with `range` holding `content`, or nothing.
    pub(crate) fn overwrite(&mut self, mut tree: Term, range: Range<i64>, content: Option<Content>) -> Term {
        let new = content.map(|content| Piece { start: range.start, end: range.end, content });
        let covering = |at: i64| self.pieces_in(tree, at..at + 1, 1).and_then(|mut found| found.pop());
        let (first, last) = (covering(range.start), covering(range.end - 1));
        let replaces_one = first.is_some_and(|piece| (piece.start..piece.end) == range);
        if !(replaces_one && new.is_some()) && self.pieces_in(tree, range.clone(), 0).is_none() {
            let (before, rest) = self.split(tree, range.start);
            let (_, after) = self.split(rest, range.end);
            tree = self.append(before, after);
            let remains = [(first, i64::MIN..range.start), (last, range.end..i64::MAX)];
            for (piece, outside) in remains {
                if let Some(piece) =
                    piece.filter(|piece| piece.start < outside.end && outside.start < piece.end)
                {
                    let piece = self.trim(piece, outside);
                    tree = self.insert(tree, piece);
                }
            }
        }
        new.map_or(tree, |new| self.insert(tree, new))
    }

    /// The ranges in which two trees differ, cut at the ends of every piece there. Shared subtrees
    /// are skipped, so the cost follows the difference.
    pub(crate) fn differing_ranges(&self, a: Term, b: Term) -> Vec<Range<i64>> {
        let mut fronts = [vec![a], vec![b]];
        let mut pieces: [Vec<Piece>; 2] = Default::default();
        // A subtree is older than its parent, so opening the newest first meets shared ones together.
        loop {
            let newest = fronts.each_ref().map(|front| front.last().copied().unwrap_or(EMPTY));
            if newest == [EMPTY; 2] {
                break;
            }
            if newest[0] == newest[1] {
                fronts.iter_mut().for_each(|front| _ = front.pop());
                continue;
            }
            let side = usize::from(newest[1] > newest[0]);
            fronts[side].pop();
            let (left, piece, right) = self.open(newest[side]).expect("not empty");
            pieces[side].push(piece);
            for child in [left, right].into_iter().filter(|&child| child != EMPTY) {
                let at = fronts[side].partition_point(|&other| other < child);
                fronts[side].insert(at, child);
            }
        }
        pieces.iter_mut().for_each(|side| side.sort_unstable_by_key(|piece| piece.start));
        let unmatched = |side: usize| {
            let other = &pieces[1 - side];
            pieces[side].iter().filter(move |piece| {
                other
                    .binary_search_by_key(&piece.start, |piece| piece.start)
                    .ok()
                    .is_none_or(|at| other[at] != **piece)
            })
        };
        let mut edges: Vec<_> =
            unmatched(0).chain(unmatched(1)).flat_map(|piece| [(piece.start, 1), (piece.end, -1)]).collect();
        edges.sort_unstable();
        let mut depth = 0;
        let covered = edges.windows(2).filter(|pair| {
            depth += pair[0].1;
            depth > 0 && pair[0].0 < pair[1].0
        });
        covered.map(|pair| pair[0].0..pair[1].0).collect()
    }
}
