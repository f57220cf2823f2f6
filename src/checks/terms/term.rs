//! The term store.
//!
//! Claim: equal handles have equal values, since two are equal just if they have the same operator, sort and arguments.

use std::hash::{BuildHasher, Hash, Hasher};

use hashbrown::HashTable;
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use super::form::{Form, Indices};
use super::written::Written;
use super::{Int, Interval};

/// A handle into one [`Terms`]. A term is always newer, so greater, than its arguments.
#[derive(Clone, Copy, Debug)]
pub struct Term {
    id: u32,
    /// Its twin in the plain store, if it has one. Comparisons ignore this.
    spelling: u32,
}

const UNSPELT: u32 = u32::MAX;

impl Term {
    pub const FALSE: Term = Term::new(0);
    pub const TRUE: Term = Term::new(1);

    const fn new(id: u32) -> Term {
        Term { id, spelling: UNSPELT }
    }

    pub fn index(self) -> usize {
        self.id as usize
    }

    /// Whether the two are one term, and were one before they were simplified. Only `--recheck` knows that.
    pub fn is_spelt_like(self, other: Term) -> bool {
        (self.id, self.spelling) == (other.id, other.spelling)
    }

    pub(crate) fn spelling(self) -> Option<Term> {
        (self.spelling != UNSPELT).then_some(Term::new(self.spelling))
    }

    pub(crate) fn spelt_as(self, twin: Term) -> Term {
        Term { spelling: twin.id, ..self }
    }
}

impl PartialEq for Term {
    #[inline]
    fn eq(&self, other: &Term) -> bool {
        self.id == other.id
    }
}

impl Eq for Term {}

impl PartialOrd for Term {
    #[inline]
    fn partial_cmp(&self, other: &Term) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Term {
    #[inline]
    fn cmp(&self, other: &Term) -> std::cmp::Ordering {
        self.id.cmp(&other.id)
    }
}

impl Hash for Term {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.id.hash(hasher)
    }
}

impl From<bool> for Term {
    fn from(value: bool) -> Term {
        Term::new(value.into())
    }
}

pub type Args = SmallVec<[Term; 8]>;

/// What an array holds at its innermost level.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scalar {
    Bool,
    Int,
    Bits(u8),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sort {
    Bool,
    Int,
    /// A bit-vector of 1 to 128 bits.
    Bits(u8),
    /// Bytes indexed by a 64-bit address.
    Memory,
    /// Arrays indexed by integers, nested this deep.
    Array(u16, Scalar),
}

impl Sort {
    pub const WORD: Sort = Sort::Bits(64);

    /// The sort of arrays of this sort, nested `depth` deep.
    pub fn nested(self, depth: usize) -> Sort {
        let depth = depth as u16;
        match self {
            _ if depth == 0 => self,
            Sort::Bool => Sort::Array(depth, Scalar::Bool),
            Sort::Int => Sort::Array(depth, Scalar::Int),
            Sort::Bits(width) => Sort::Array(depth, Scalar::Bits(width)),
            Sort::Array(inner, scalar) => Sort::Array(inner + depth, scalar),
            Sort::Memory => unreachable!("no array holds memories"),
        }
    }

    pub fn element(self) -> Sort {
        match self {
            Sort::Array(1, Scalar::Bool) => Sort::Bool,
            Sort::Array(1, Scalar::Int) => Sort::Int,
            Sort::Array(1, Scalar::Bits(width)) => Sort::Bits(width),
            Sort::Array(depth, scalar) => Sort::Array(depth - 1, scalar),
            Sort::Bool | Sort::Int | Sort::Bits(_) | Sort::Memory => unreachable!("{self:?} is not an array"),
        }
    }

    pub fn is_scalar(self) -> bool {
        matches!(self, Sort::Bool | Sort::Int | Sort::Bits(_))
    }
}

/// What a normalised term is. Each comment lists the arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    /// Read it with `as_bits` or `as_int`, or compare with `Term::TRUE`.
    Const(u32),
    Symbol(u32),
    /// The variable of the quantifier at this level of nesting.
    Bound(u8),
    /// An uninterpreted function of any arguments.
    Apply(u32),
    /// A floating-point operator, on the bits of its operands.
    Float(sysi_base::FloatOp),
    /// The variable, the body, then the terms of one pattern if there is one.
    Forall,
    /// On `Bool` only; the complement of a bit-vector is an `Xor`.
    Not,
    And,
    Or,
    Xor,
    Ite,
    Eq,
    /// `a <= b` on integers.
    Le,
    Ult,
    Slt,
    /// A constant, then pairs of a constant coefficient and a monomial.
    Sum,
    Product,
    /// Euclidean on integers, unsigned on bit-vectors.
    Div,
    Mod,
    Sdiv,
    Srem,
    Shl,
    Lshr,
    Ashr,
    /// Parts from the most significant down. A zero extension is one of these.
    Concat,
    /// The bits from this one up; the sort gives how many.
    Extract(u8),
    SignExtend,
    ToUnsigned,
    ToSigned,
    FromInt,
    /// Array, index.
    Select,
    /// Array, index, element.
    Store,
    /// The array or memory that has its argument everywhere.
    Filled,
    /// Array, start: the array whose element 0 is that one's element `start`.
    Shifted,
    /// Array, start, end, source: elements `start..end` are replaced by the source's from 0.
    Spliced,
    /// Memory, address; little-endian.
    Load,
    /// Memory, base address, pieces: writes at constant offsets from one base.
    Patch,
    /// A node of the tree of pieces in a `Patch`, not a value.
    Piece,
    /// Memory, address, source memory, source address, a length that is not constant.
    Copy,
}

#[derive(Clone, Copy)]
struct Node {
    op: Op,
    sort: Sort,
    first_arg: u32,
    arg_count: u32,
    /// A bit for each quantifier level whose variable is free in the term.
    free: u64,
    /// The bits of a bit-vector that may be 1; for a constant, its value.
    ones: u128,
}

/// Terms are built through methods that normalise, so equal values tend to be the same handle.
pub struct Terms {
    nodes: Vec<Node>,
    args: Vec<Term>,
    table: HashTable<(u32, Term)>,
    integers: IndexSet<Int, FxBuildHasher>,
    bit_constants: FxHashMap<(u128, u8), Term>,
    symbols: u32,
    pub(super) overgrown: bool,
    pub(super) has_floats: bool,
    declared: FxHashMap<Term, Interval>,
    /// What the rules have made of each form. They read nothing but its operands, so it never changes.
    pub(super) results: FxHashMap<(Form, Indices, [u32; 3]), Term>,
    pub(super) definitions: FxHashMap<Term, Option<Term>>,
    pub(super) witnesses: FxHashMap<Term, Term>,
    pub(super) shapes: super::sums::Shapes,
    /// This store simplifies nothing.
    pub(super) is_plain: bool,
    pub(super) written: Option<Box<Written>>,
}

pub(super) fn power_of_two(exponent: u32) -> Int {
    Int::ONE << exponent as usize
}

pub(super) fn mask(width: u32) -> u128 {
    u128::MAX.checked_shr(128 - width).unwrap_or(0)
}

pub(super) fn signed_value(value: u128, width: u32) -> i128 {
    ((value << (128 - width)) as i128) >> (128 - width)
}

impl Default for Terms {
    fn default() -> Terms {
        Terms::new()
    }
}

impl Terms {
    /// How deep quantifiers may nest.
    pub const LEVELS: usize = 64;

    pub fn new() -> Terms {
        let mut terms = Terms {
            nodes: Vec::with_capacity(256),
            args: Vec::with_capacity(512),
            table: HashTable::with_capacity(256),
            integers: IndexSet::default(),
            bit_constants: FxHashMap::default(),
            symbols: 0,
            overgrown: false,
            has_floats: false,
            declared: FxHashMap::default(),
            results: FxHashMap::default(),
            definitions: FxHashMap::default(),
            witnesses: FxHashMap::default(),
            shapes: Default::default(),
            is_plain: false,
            written: None,
        };
        terms.push(Op::Const(0), Sort::Bool, &[], 0);
        terms.push(Op::Const(1), Sort::Bool, &[], 0);
        terms
    }

    /// How many terms have been built.
    pub fn count(&self) -> usize {
        self.nodes.len()
    }

    /// Whether some product's coefficients were too large to work out, so that it was left as it is.
    pub fn has_overgrown(&self) -> bool {
        self.overgrown
    }

    pub fn op(&self, term: Term) -> Op {
        self.nodes[term.index()].op
    }

    pub fn sort(&self, term: Term) -> Sort {
        self.nodes[term.index()].sort
    }

    pub fn args(&self, term: Term) -> &[Term] {
        let node = &self.nodes[term.index()];
        &self.args[node.first_arg as usize..][..node.arg_count as usize]
    }

    pub fn arg(&self, term: Term, index: usize) -> Term {
        self.args(term)[index]
    }

    pub fn owned_args(&self, term: Term) -> Args {
        Args::from_slice(self.args(term))
    }

    /// The first `N` arguments, if the term is an `op`.
    pub fn matches<const N: usize>(&self, term: Term, op: Op) -> Option<[Term; N]> {
        self.args(term).first_chunk().copied().filter(|_| self.op(term) == op)
    }

    pub fn width(&self, term: Term) -> u32 {
        let Sort::Bits(width) = self.sort(term) else { unreachable!("{term:?} is not a bit-vector") };
        width.into()
    }

    /// The bits that may be 1, judging by the term's shape alone.
    pub fn possible_ones(&self, term: Term) -> u128 {
        self.nodes[term.index()].ones
    }

    /// Whether no quantifier's variable is free in the term.
    pub fn is_closed(&self, term: Term) -> bool {
        self.free_levels(term) == 0
    }

    /// Whether a quantifier's variable is free in the term.
    pub fn depends_on(&self, term: Term, variable: Term) -> bool {
        self.free_levels(term) & self.free_levels(variable) != 0
    }

    pub(super) fn free_levels(&self, term: Term) -> u64 {
        self.nodes[term.index()].free
    }

    pub fn is_const(&self, term: Term) -> bool {
        matches!(self.op(term), Op::Const(_))
    }

    pub fn as_bits(&self, term: Term) -> Option<u128> {
        let node = &self.nodes[term.index()];
        matches!((node.op, node.sort), (Op::Const(_), Sort::Bits(_))).then_some(node.ones)
    }

    pub fn as_signed_bits(&self, term: Term) -> Option<i128> {
        self.as_bits(term).map(|value| signed_value(value, self.width(term)))
    }

    pub fn as_int(&self, term: Term) -> Option<&Int> {
        match (self.op(term), self.sort(term)) {
            (Op::Const(index), Sort::Int) => Some(&self.integers[index as usize]),
            _ => None,
        }
    }

    /// The value of an integer constant that fits.
    pub fn as_small_int(&self, term: Term) -> Option<i128> {
        self.as_int(term).and_then(|value| value.try_into().ok())
    }

    pub fn int(&mut self, value: impl Into<Int>) -> Term {
        let (index, _) = self.integers.insert_full(value.into());
        self.intern(Op::Const(index as u32), Sort::Int, &[])
    }

    /// The low `width` bits of `value`.
    pub fn bits(&mut self, width: u32, value: u128) -> Term {
        let key = (value & mask(width), width as u8);
        if let Some(&term) = self.bit_constants.get(&key) {
            return term;
        }
        let term = self.push(Op::Const(0), Sort::Bits(key.1), &[], key.0);
        self.bit_constants.insert(key, term);
        term
    }

    pub fn word(&mut self, value: u64) -> Term {
        self.bits(64, value.into())
    }

    /// Zero, `false`, or an array or memory of those.
    pub fn zero(&mut self, sort: Sort) -> Term {
        let element = match sort {
            Sort::Bool => return Term::FALSE,
            Sort::Int => return self.int(0),
            Sort::Bits(width) => return self.bits(width.into(), 0),
            Sort::Memory => self.bits(8, 0),
            Sort::Array(..) => self.zero(sort.element()),
        };
        self.intern(Op::Filled, sort, &[element])
    }

    /// A new unknown.
    pub fn fresh(&mut self, sort: Sort) -> Term {
        self.symbols += 1;
        let ones = if let Sort::Bits(width) = sort { mask(width.into()) } else { 0 };
        self.push(Op::Symbol(self.symbols), sort, &[], ones)
    }

    /// A new integer within `range`, or an array of such integers.
    pub fn fresh_within(&mut self, sort: Sort, range: Interval) -> Term {
        // The range is taken as a fact, so some number must lie in it.
        assert!(range.lo <= range.hi);
        let symbol = self.fresh(sort);
        self.declared.insert(symbol, range);
        symbol
    }

    /// The range given to `fresh_within`, for that symbol or a part of it.
    pub(super) fn declared_range(&self, mut term: Term) -> Option<Interval> {
        while matches!(self.op(term), Op::Select | Op::Shifted) {
            term = self.arg(term, 0);
        }
        self.declared.get(&term).copied()
    }

    pub(super) fn intern(&mut self, op: Op, sort: Sort, args: &[Term]) -> Term {
        let hash = FxBuildHasher.hash_one((op, sort, args)) as u32;
        let spread = |hash: u32| u64::from(hash).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        let same = |&(other, term): &(u32, Term)| {
            other == hash && self.op(term) == op && self.sort(term) == sort && self.args(term) == args
        };
        if let Some(&(_, term)) = self.table.find(spread(hash), same) {
            return term;
        }
        let ones = match sort {
            Sort::Bits(width) if self.is_plain => mask(width.into()),
            Sort::Bits(width) => self.ones_of(op, args) & mask(width.into()),
            Sort::Bool | Sort::Int | Sort::Memory | Sort::Array(..) => 0,
        };
        let term = self.push(op, sort, args, ones);
        self.table.insert_unique(spread(hash), (hash, term), |&(hash, _)| spread(hash));
        term
    }

    fn push(&mut self, op: Op, sort: Sort, args: &[Term], ones: u128) -> Term {
        let inside = args.iter().fold(0, |free, &arg| free | self.free_levels(arg));
        let free = match (op, args) {
            (Op::Bound(level), _) => 1 << level,
            (Op::Forall, [variable, ..]) => inside & !self.free_levels(*variable),
            _ => inside,
        };
        let (first_arg, arg_count) = (self.args.len() as u32, args.len() as u32);
        self.args.extend(args.iter().map(|arg| Term::new(arg.id)));
        self.nodes.push(Node { op, sort, first_arg, arg_count, free, ones });
        Term::new(self.nodes.len() as u32 - 1)
    }

    /// Every term that `roots` reach, each after its arguments, in an order that depends on shape alone.
    pub fn reachable(&self, roots: &[Term]) -> Vec<Term> {
        let mut seen = rustc_hash::FxHashSet::default();
        let mut order = Vec::new();
        let mut stack: Vec<_> = roots.iter().rev().map(|&root| (root, false)).collect();
        while let Some((term, expanded)) = stack.pop() {
            if expanded {
                order.push(term);
            } else if seen.insert(term) {
                stack.push((term, true));
                stack.extend(self.args(term).iter().rev().map(|&arg| (arg, false)));
            }
        }
        order
    }
}
