//! The variables of a symbolic state, as a persistent tree: a branch copies nothing, and a join
//! looks only at what the arms changed. `differences` misses nothing, since it skips only a subtree
//! that both sides share.

use std::rc::Rc;

const BITS: u32 = 4;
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
        walk([&pair[0].root, &pair[1].root], 0, (unset_too, is_same), &mut found);
        found
    }
}

type IsSame<T> = fn(&T, &T) -> bool;
type Found<T> = Vec<(usize, Option<T>, Option<T>)>;

fn walk<T: Clone>(
    pair: [&Node<T>; 2],
    index: usize,
    how @ (unset_too, is_same): (bool, IsSame<T>),
    found: &mut Found<T>,
) {
    match pair {
        [Node::Empty, _] if !unset_too => {}
        [Node::Branch(a), Node::Branch(b)] if Rc::ptr_eq(a, b) => {}
        [Node::Branch(_), _] | [_, Node::Branch(_)] => (0..WIDTH).for_each(|at| {
            let children =
                pair.map(|node| if let Node::Branch(children) = node { &children[at] } else { node });
            walk(children, index * WIDTH + at, how, found);
        }),
        _ => {
            let [a, b] = pair.map(|node| if let Node::Leaf(value) = node { Some(value) } else { None });
            if a.zip(b).map_or(a.or(b).is_some(), |(a, b)| !is_same(a, b)) {
                found.push((index, a.cloned(), b.cloned()));
            }
        }
    }
}
