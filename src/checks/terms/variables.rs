//! The variables of a symbolic state, as a persistent tree: a branch copies nothing, and a join looks only at what the
//! arms changed.
//!
//! Claim: `differences` misses nothing, since it skips only a subtree that both sides share.

use std::rc::Rc;

const BITS: u32 = 3;
const WIDTH: usize = 1 << BITS;

#[derive(Clone)]
enum Node<T> {
    Empty,
    Leaf(T),
    Branch(Rc<[Node<T>; WIDTH]>),
}

/// A map from small numbers.
#[derive(Clone)]
pub struct Variables<T> {
    root: Node<T>,
    height: u32,
}

impl<T> Default for Variables<T> {
    fn default() -> Self {
        Variables { root: Node::Empty, height: 1 }
    }
}

fn digit(index: usize, level: u32) -> usize {
    (index >> (BITS * level)) % WIDTH
}

impl<T: Clone + PartialEq> Variables<T> {
    pub fn get(&self, index: usize) -> Option<&T> {
        let mut node = Some(&self.root).filter(|_| index >> (BITS * self.height) == 0)?;
        for level in (0..self.height).rev() {
            let Node::Branch(children) = node else { return None };
            node = &children[digit(index, level)];
        }
        if let Node::Leaf(value) = node { Some(value) } else { None }
    }

    fn grow(&mut self) {
        let mut children = std::array::from_fn(|_| Node::Empty);
        children[0] = std::mem::replace(&mut self.root, Node::Empty);
        (self.root, self.height) = (Node::Branch(Rc::new(children)), self.height + 1);
    }

    pub fn set(&mut self, index: usize, value: impl Into<Option<T>>) {
        while index >> (BITS * self.height) != 0 {
            self.grow();
        }
        let mut node = &mut self.root;
        for level in (0..self.height).rev() {
            if !matches!(node, Node::Branch(_)) {
                *node = Node::Branch(Rc::new(std::array::from_fn(|_| Node::Empty)));
            }
            let Node::Branch(children) = node else { unreachable!("just made") };
            node = &mut Rc::make_mut(children)[digit(index, level)];
        }
        *node = value.into().map_or(Node::Empty, Node::Leaf);
    }

    /// The variables that differ, in order, each with its value here and in `other`.
    pub fn differences(&self, other: &Self) -> Found<T> {
        self.compare(other, true, T::eq)
    }

    /// The differences of the variables that are set here. What only `later` sets costs nothing.
    pub fn changes(
        &self,
        later: &Self,
        is_same: IsSame<T>,
    ) -> impl Iterator<Item = (usize, T, Option<T>)> + use<T> {
        self.compare(later, false, is_same)
            .into_iter()
            .filter_map(|(index, old, new)| Some((index, old?, new)))
    }

    fn compare(&self, other: &Self, unset_too: bool, is_same: IsSame<T>) -> Found<T> {
        let (mut pair, mut found) = ([self.clone(), other.clone()], Vec::new());
        for side in &mut pair {
            (side.height..self.height.max(other.height)).for_each(|_| side.grow());
        }
        let differ = |pair: [&Node<T>; 2]| match pair {
            [Node::Empty, Node::Empty] => false,
            [Node::Empty, _] => unset_too,
            [Node::Branch(a), Node::Branch(b)] => !Rc::ptr_eq(a, b),
            [Node::Leaf(a), Node::Leaf(b)] => !is_same(a, b),
            [Node::Leaf(_) | Node::Branch(_), _] => true,
        };
        let roots = [&pair[0].root, &pair[1].root];
        if differ(roots) {
            walk(roots, 0, &differ, &mut found);
        }
        found
    }
}

type IsSame<T> = fn(&T, &T) -> bool;
type Found<T> = Vec<(usize, Option<T>, Option<T>)>;

/// Goes down two nodes that may differ.
fn walk<T: Clone>(
    pair: [&Node<T>; 2],
    index: usize,
    differ: &impl Fn([&Node<T>; 2]) -> bool,
    found: &mut Found<T>,
) {
    if !matches!(pair, [Node::Branch(_), _] | [_, Node::Branch(_)]) {
        let [a, b] = pair.map(|node| if let Node::Leaf(value) = node { Some(value.clone()) } else { None });
        return found.push((index, a, b));
    }
    let empty = [const { Node::Empty }; WIDTH];
    let [left, right] = pair.map(|node| if let Node::Branch(children) = node { &**children } else { &empty });
    for (at, (a, b)) in left.iter().zip(right).enumerate() {
        if differ([a, b]) {
            walk([a, b], index * WIDTH + at, differ, found);
        }
    }
}
