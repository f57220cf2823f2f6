//! The normal form of byte memories: the writes at constant distances from one base address, over
//! whatever lay there before.
//!
//! Claim: each byte keeps its value. Two ranges from one base overlap just if their offsets do, since offsets are too
//! small to wrap. So such writes can be trimmed and reordered, and a load from that base reads the pieces that cover
//! it. Nothing is concluded of two different bases.

use std::ops::Range;

use super::pieces::{Content, EMPTY, Piece};
use crate::term::Args;
use crate::{Op, Sort, Term, Terms};

/// Offsets and lengths stay below this, so that ranges from one base never wrap into each other.
const REACH: i64 = 1 << 60;
/// A copy of at most this many pieces moves them; a longer one refers to its source.
const MOST_COPIED_PIECES: usize = 64;
/// Two memories merge piece by piece only if they differ in at most this many.
const MOST_MERGED_PIECES: usize = 256;

impl Terms {
    /// An address as a base and a constant offset.
    fn locate(&mut self, address: Term) -> (Term, i64) {
        let (base, offset) = self.split_constant(address);
        let offset = offset as i64;
        if (-REACH..REACH).contains(&offset) { (base, offset) } else { (address, 0) }
    }

    /// What lies under the latest writes from `base`, and the tree of those writes.
    fn layers(&self, memory: Term, base: Term) -> (Term, Term) {
        match self.matches(memory, Op::Patch) {
            Some([under, same, tree]) if same == base => (under, tree),
            _ => (memory, EMPTY),
        }
    }

    fn patch(&mut self, under: Term, base: Term, tree: Term) -> Term {
        if tree == EMPTY { under } else { self.intern(Op::Patch, Sort::Memory, &[under, base, tree]) }
    }

    /// What lies under a memory's latest writes, and the address and the length of each of those.
    pub fn latest_writes(&mut self, memory: Term) -> Option<(Term, Vec<(Term, i64)>)> {
        let [under, base, tree] = self.matches(memory, Op::Patch)?;
        let pieces = self.all_pieces(tree).into_iter();
        Some((under, pieces.map(|piece| (self.offset(base, piece.start), piece.end - piece.start)).collect()))
    }

    /// The same memory, without the writes that a later one from the same base covers, whatever lies between them.
    pub fn without_overwritten(&mut self, memory: Term) -> Term {
        self.spelt(&[memory], |terms, args| if terms.is_plain { args[0] } else { terms.uncover(args[0]) })
    }

    fn uncover(&mut self, mut memory: Term) -> Term {
        let mut later: Vec<(Term, Piece)> = Vec::new();
        while let Some([under, base, mut tree]) = self.matches(memory, Op::Patch) {
            for (_, piece) in later.iter().filter(|it| it.0 == base) {
                tree = self.overwrite(tree, piece.start..piece.end, None);
            }
            later.extend(self.all_pieces(tree).into_iter().map(|piece| (base, piece)));
            memory = under;
        }
        later.into_iter().rev().fold(memory, |memory, (base, piece)| self.write(memory, base, piece))
    }

    /// The bytes of `under` that no piece covers.
    fn beneath(&mut self, under: Term, base: Term, range: Range<i64>) -> Piece {
        let address =
            if self.op(under) == Op::Filled { self.word(0) } else { self.offset(base, range.start) };
        Piece { start: range.start, end: range.end, content: Content::Bytes(under, address) }
    }

    /// Pieces that cover `range` exactly, or `None` if that takes many more than `limit`.
    fn cover(&mut self, memory: Term, base: Term, range: Range<i64>, limit: usize) -> Option<Vec<Piece>> {
        let (under, tree) = self.layers(memory, base);
        let (mut pieces, mut at) = (Vec::new(), range.start);
        for piece in self.pieces_in(tree, range.clone(), limit)? {
            if at < piece.start {
                pieces.push(self.beneath(under, base, at..piece.start));
            }
            pieces.push(self.trim(piece, range.clone()));
            at = piece.end;
        }
        if at < range.end {
            pieces.push(self.beneath(under, base, at..range.end));
        }
        Some(pieces)
    }

    /// The value of a piece of at most 16 bytes.
    pub(super) fn read(&mut self, piece: Piece) -> Term {
        match piece.content {
            Content::Value(value) => value,
            Content::Bytes(memory, address) => self.load(memory, address, (piece.end - piece.start) as u32),
        }
    }

    pub(crate) fn resolve_load(&mut self, memory: Term, address: Term, bytes: u32) -> Term {
        if let Some([byte]) = self.matches(memory, Op::Filled) {
            return self.concat(&[byte; 16][..bytes as usize]);
        }
        if let Some([_, written]) = self.matches(memory, Op::Patch) {
            let (base, start) = self.locate(address);
            if base == written {
                let pieces = self.cover(memory, base, start..start + i64::from(bytes), 16).expect("16 bytes");
                let parts: Args = pieces.into_iter().rev().map(|piece| self.read(piece)).collect();
                return self.concat(&parts);
            }
        }
        self.intern(Op::Load, Sort::Bits(8 * bytes as u8), &[memory, address])
    }

    /// One write over a memory, with nothing resolved.
    pub(crate) fn lone_write(&mut self, memory: Term, address: Term, value: Term) -> Term {
        let tree = self.overwrite(EMPTY, 0..i64::from(self.width(value) / 8), Some(Content::Value(value)));
        self.patch(memory, address, tree)
    }

    pub(crate) fn resolve_store(&mut self, memory: Term, address: Term, value: Term) -> Term {
        let (base, start) = self.locate(address);
        let end = start + i64::from(self.width(value) / 8);
        self.write(memory, base, Piece { start, end, content: Content::Value(value) })
    }

    fn write(&mut self, memory: Term, base: Term, piece: Piece) -> Term {
        let (under, tree) = self.layers(memory, base);
        let range = piece.start..piece.end;
        // Writing back what lies underneath is no write.
        let restores = match piece.content {
            Content::Value(value) => {
                self.op(value) == Op::Load && self.arg(value, 0) == under && {
                    self.arg(value, 1) == self.offset(base, piece.start)
                }
            }
            Content::Bytes(..) => self.beneath(under, base, range.clone()) == piece,
        };
        let tree = self.overwrite(tree, range, (!restores).then_some(piece.content));
        self.patch(under, base, tree)
    }

    /// From the arguments of a `Copy`, if its length is a constant.
    pub(crate) fn resolve_copy(&mut self, moves_all: bool, args: &[Term]) -> Option<Term> {
        let &[mut memory, to, source, from, length] = args.first_chunk()?;
        let length = self.as_bits(length).filter(|&length| length < REACH as u128)?;
        let most = if moves_all { usize::MAX } else { MOST_COPIED_PIECES };
        let (length, (base, start), (source_base, source_start)) =
            (length as i64, self.locate(to), self.locate(from));
        let range = source_start..source_start + length;
        if range.is_empty() {
            return Some(memory);
        }
        let whole = Piece { start: range.start, end: range.end, content: Content::Bytes(source, from) };
        for piece in self.cover(source, source_base, range, most).unwrap_or_else(|| vec![whole]) {
            let moved = start - source_start;
            memory = self.write(
                memory,
                base,
                Piece { start: piece.start + moved, end: piece.end + moved, ..piece },
            );
        }
        Some(memory)
    }

    /// If two memories are writes from one base over the same memory: the base, and their contents
    /// wherever they differ.
    fn differences(&mut self, a: Term, b: Term) -> Option<(Term, Vec<[Piece; 2]>)> {
        let mut bases =
            [a, b].into_iter().filter_map(|memory| Some(self.matches::<2>(memory, Op::Patch)?[1]));
        let base = bases.find(|&base| self.layers(a, base).0 == self.layers(b, base).0)?;
        let ranges = self.differing_ranges(self.layers(a, base).1, self.layers(b, base).1);
        let mut only = |memory, range| self.cover(memory, base, range, 1).expect("one piece")[0];
        Some((base, ranges.into_iter().map(|range| [only(a, range.clone()), only(b, range)]).collect()))
    }

    /// A choice of memories as one memory of choices, so that later loads still resolve.
    pub(super) fn merge_patches(&mut self, condition: Term, yes: Term, no: Term) -> Option<Term> {
        let (base, differences) =
            self.differences(yes, no).filter(|(_, found)| found.len() <= MOST_MERGED_PIECES)?;
        let mut merged = no;
        for [x, y] in differences {
            let content = match (x.content, y.content) {
                (Content::Bytes(first, p), Content::Bytes(second, q)) if x.end - x.start > 8 => {
                    let memory = match first == second {
                        true => first,
                        false => self.intern(Op::Ite, Sort::Memory, &[condition, first, second]),
                    };
                    Content::Bytes(memory, self.ite(condition, p, q))
                }
                _ => {
                    let (x, y) = (self.read(x), self.read(y));
                    Content::Value(self.ite(condition, x, y))
                }
            };
            merged = self.write(merged, base, Piece { content, ..x });
        }
        Some(merged)
    }

    /// Whether two loads are from one address of memories that hold the same bytes, however those are
    /// cut into pieces.
    pub(super) fn read_alike(&mut self, a: Term, b: Term) -> bool {
        let loads = self.matches(a, Op::Load).zip(self.matches(b, Op::Load));
        loads.is_some_and(|([first, here], [second, there])| {
            here == there && self.eq(first, second) == Term::TRUE
        })
    }

    /// That two memories are equal, as an equation for each piece in which they differ.
    pub(super) fn equal_pieces(&mut self, a: Term, b: Term) -> Option<Term> {
        let (Some((_, differences)), mut equalities) = (self.differences(a, b), Vec::new()) else {
            return self.are_equal_beneath(a, b).then_some(Term::TRUE);
        };
        for [x, y] in differences.into_iter().filter(|[x, y]| x != y) {
            if x.end - x.start > 16 {
                return None;
            }
            let (x, y) = (self.read(x), self.read(y));
            equalities.push(self.eq(x, y));
        }
        Some(self.all(equalities))
    }

    /// Whether two memories are writes of the same bytes from one base, over memories that are equal.
    fn are_equal_beneath(&mut self, a: Term, b: Term) -> bool {
        let Some(([x, base, tree], [y, same, _])) =
            self.matches(a, Op::Patch).zip(self.matches(b, Op::Patch))
        else {
            return false;
        };
        base == same && self.eq(x, y) == Term::TRUE && {
            let over_other = self.patch(y, base, tree);
            self.eq(over_other, b) == Term::TRUE
        }
    }
}
