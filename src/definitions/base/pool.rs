//! The arena of one function's nodes. A list of them lies in one piece, and is named by a small handle.
//!
//! Claim: a change to one list leaves every other as it was, since a list grows only into room that it had, or at the
//! pool's end.

use std::hash::{Hash, Hasher};
use std::marker::PhantomData;
use std::ops::{Index, IndexMut, Range};

/// A list that shrinks or moves leaves `T::default()` where it was, until the next pass rebuilds the pool.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Pool<T>(Vec<T>);

/// A list of nodes in a [`Pool`].
pub struct Run<T> {
    start: u32,
    len: u32,
    of: PhantomData<fn() -> T>,
}

impl<T> Run<T> {
    pub const EMPTY: Run<T> = Run { start: 0, len: 0, of: PhantomData };

    pub fn len(self) -> usize {
        self.len as usize
    }

    pub fn is_empty(self) -> bool {
        self.len == 0
    }

    pub fn split_at(self, at: usize) -> [Run<T>; 2] {
        assert!(at <= self.len());
        [
            Run { len: at as u32, ..self },
            Run { start: self.start + at as u32, len: self.len - at as u32, ..self },
        ]
    }

    fn range(self) -> Range<usize> {
        self.start as usize..self.start as usize + self.len()
    }
}

impl<T> Pool<T> {
    pub fn with_capacity(nodes: usize) -> Pool<T> {
        Pool(Vec::with_capacity(nodes))
    }

    pub fn add(&mut self, nodes: impl IntoIterator<Item = T>) -> Run<T> {
        let start = self.0.len();
        self.0.extend(nodes);
        let end = u32::try_from(self.0.len()).expect("a function of fewer than 2^32 nodes");
        Run { start: start as u32, len: end - start as u32, of: PhantomData }
    }

    /// Moves the nodes out.
    pub fn take(&mut self, run: Run<T>) -> Vec<T>
    where
        T: Default,
    {
        self[run].iter_mut().map(std::mem::take).collect()
    }

    /// Keeps those that `keep` wants, in place.
    pub fn retain(&mut self, run: &mut Run<T>, mut keep: impl FnMut(&mut T) -> bool)
    where
        T: Default,
    {
        let (nodes, mut kept) = (&mut self[*run], 0);
        for at in 0..nodes.len() {
            if keep(&mut nodes[at]) {
                nodes.swap(kept, at);
                kept += 1;
            }
        }
        nodes[kept..].fill_with(T::default);
        run.len = kept as u32;
    }

    /// Empties `nodes` into the place of a list that was taken out, or if they do not fit, at the end.
    pub fn refill(&mut self, vacant: Run<T>, nodes: &mut Vec<T>) -> Run<T> {
        if nodes.len() > vacant.len() {
            return self.add(nodes.drain(..));
        }
        let run = Run { len: nodes.len() as u32, ..vacant };
        self[run].iter_mut().zip(nodes.drain(..)).for_each(|(place, node)| *place = node);
        run
    }

    /// Adds to a list, which first moves to the pool's end unless it is there.
    pub fn extend(&mut self, run: &mut Run<T>, nodes: impl ExactSizeIterator<Item = T>)
    where
        T: Default,
    {
        if nodes.len() > 0 && run.range().end != self.0.len() {
            let moved = self.take(*run);
            *run = self.add(moved);
        }
        run.len += self.add(nodes).len;
    }

    /// How many nodes it has room for, vacant ones included.
    pub fn size(&self) -> usize {
        self.0.len()
    }

    /// Makes any change to a list.
    pub fn edit<R>(&mut self, run: &mut Run<T>, change: impl FnOnce(&mut Vec<T>) -> R) -> R
    where
        T: Default,
    {
        let mut nodes = self.take(*run);
        let result = change(&mut nodes);
        *run = self.refill(*run, &mut nodes);
        result
    }
}

impl<T> Index<Run<T>> for Pool<T> {
    type Output = [T];

    fn index(&self, run: Run<T>) -> &[T] {
        &self.0[run.range()]
    }
}

impl<T> IndexMut<Run<T>> for Pool<T> {
    fn index_mut(&mut self, run: Run<T>) -> &mut [T] {
        &mut self.0[run.range()]
    }
}

// Deriving these would ask the same of `T`.
impl<T> Copy for Run<T> {}

impl<T> Clone for Run<T> {
    fn clone(&self) -> Run<T> {
        *self
    }
}

impl<T> Eq for Run<T> {}

impl<T> PartialEq for Run<T> {
    fn eq(&self, other: &Run<T>) -> bool {
        self.range() == other.range()
    }
}

impl<T> Hash for Run<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.range().hash(state);
    }
}

impl<T> std::fmt::Debug for Run<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.range().fmt(f)
    }
}
