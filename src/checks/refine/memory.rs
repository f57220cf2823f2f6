//! Regions, and the source's accesses to them.
//!
//! Claim: a load gives what the stores before it left, as the layout places it. Each region is a memory of its
//! own. A named one is indexed from its own start, so that a value is the same term in whichever slot it lies.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use smallvec::smallvec;
use sysi_ir::relation::{Place, Side};
use sysi_ir::{Region, Type};
use sysi_simulation::ir::Model;
use sysi_simulation::{Access, Judged, Need, words};
use sysi_smt::{Sort, Term};

use super::state::{Checker, Value};

/// A value of at most this many scalars is moved scalar by scalar, and a larger one with its padding.
const SMALL: u64 = 16;

#[derive(Clone, Copy)]
pub struct Extent {
    /// The region whose memory this one is: `Shared` for a `shared` parameter, and else itself.
    pub memory: Region,
    /// The address that its memory calls 0.
    pub base: Term,
    /// Its size and alignment, if all of it may be reached at any time.
    pub shape: Option<(u32, u32)>,
    /// The caller does not see it afterwards, or sees it only as the result.
    pub is_own: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Space {
    Region(Region),
    /// A value that is not in a variable: its memory, size and alignment.
    Temporary(Term, u32, u32),
}

/// A place of the source that is in memory.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct At {
    pub space: Space,
    pub offset: Term,
}

pub type Regions = IndexMap<Region, Extent, FxBuildHasher>;

impl Checker<'_, '_> {
    pub fn space(&self, region: Region) -> usize {
        self.regions.get_index_of(&region).expect("a region")
    }

    pub fn memory(&mut self, side: Side, region: Region) -> Term {
        let known = self.run.get(Place::Memory(side, self.cell(region).expect("a region")));
        known.unwrap_or_else(|| {
            if side == Side::After { self.unwritten } else { self.judge.terms.fresh(Sort::Memory) }
        })
    }

    pub fn set_memory(&mut self, side: Side, region: Region, contents: Term) {
        self.run.set(Place::Memory(side, self.cell(region).expect("a region")), Some(contents));
    }

    pub fn same_memory(&mut self, region: Region) -> Judged {
        let (source, module) = (self.memory(Side::Before, region), self.memory(Side::After, region));
        self.same(source, module, || match region {
            Region::Named(name) => format!("the memory of `{}`", name.written()),
            Region::Heap | Region::Shared | Region::Const => format!("the {region} memory"),
        })
    }

    /// Gives a region unknown contents, the same on both sides.
    pub fn forget(&mut self, region: Region) {
        let unknown = self.judge.terms.fresh(Sort::Memory);
        self.set_memory(Side::Before, region, unknown);
        self.set_memory(Side::After, region, unknown);
    }

    pub fn start_of(&mut self, region: Region) -> At {
        At { space: Space::Region(region), offset: self.constant(0) }
    }

    pub fn plus(&mut self, at: At, bytes: u32) -> At {
        At { offset: self.judge.terms.offset(at.offset, bytes.into()), ..at }
    }

    fn contents(&mut self, space: Space) -> Term {
        match space {
            Space::Region(region) => self.memory(Side::Before, region),
            Space::Temporary(memory, ..) => memory,
        }
    }

    fn is_small(&self, ty: Type) -> bool {
        self.layouts.leaf_count(ty) <= SMALL
    }

    /// Records that the source reaches a value of this type.
    fn touch(&mut self, at: At, ty: Type) {
        if !self.is_small(ty) {
            return self.reach(at, (self.layouts.size(ty), self.layouts.align(ty)));
        }
        for leaf in self.layouts.leaves(ty) {
            let (at, bytes) = (self.plus(at, leaf.offset), leaf.width.bytes());
            self.reach(at, (bytes, bytes));
        }
    }

    fn reach(&mut self, at: At, shape: (u32, u32)) {
        let space = match at.space {
            Space::Region(region) => self.space(region),
            Space::Temporary(_, size, align) => {
                self.regions.len() + self.temporaries.insert_full((size, align)).0
            }
        };
        let access = Access::new(&mut self.judge.terms, space, at.offset, shape, true);
        self.assume(Need::Access(access));
    }

    /// The scalars of a small value. The source keeps each one within its type.
    pub fn scalars(&mut self, memory: Term, offset: Term, ty: Type) -> Value {
        let mut words = Value::new();
        for leaf in self.layouts.leaves(ty) {
            let address = self.judge.terms.offset(offset, leaf.offset.into());
            let bits = self.judge.terms.load(memory, address, leaf.width.bytes());
            let word = words::extend(&mut self.judge.terms, leaf.width, bits);
            self.written.insert(bits);
            self.reads.entry(bits).or_default().push(self.run.path);
            if leaf.is_length || leaf.ty == Type::Bool {
                self.assume_range(
                    word,
                    (0, if leaf.is_length { self.layouts.target.max_length() } else { 1 }),
                );
            }
            words.push(word);
        }
        words
    }

    pub fn with_scalars(&mut self, mut memory: Term, offset: Term, ty: Type, words: &[Term]) -> Term {
        for (leaf, &word) in self.layouts.leaves(ty).iter().zip(words) {
            let terms = &mut self.judge.terms;
            let (address, bits) =
                (terms.offset(offset, leaf.offset.into()), terms.extract(word, 0, leaf.width.bits()));
            self.written.insert(bits);
            memory = terms.store(memory, address, bits);
        }
        memory
    }

    /// The value that lies at `offset`.
    pub fn value_in(&mut self, memory: Term, offset: Term, ty: Type) -> Value {
        let (blank, zero) = (self.unwritten, self.constant(0));
        if !self.is_small(ty) {
            return smallvec![self.judge.terms.copy_pieces(
                [blank, zero],
                [memory, offset],
                self.layouts.size(ty)
            )];
        }
        let words = self.scalars(memory, offset, ty);
        if ty.is_aggregate() { smallvec![self.with_scalars(blank, zero, ty, &words)] } else { words }
    }

    pub fn with_value(&mut self, memory: Term, offset: Term, ty: Type, value: &[Term]) -> Term {
        let zero = self.constant(0);
        if !self.is_small(ty) {
            return self.judge.terms.copy_pieces([memory, offset], [value[0], zero], self.layouts.size(ty));
        }
        let words = if ty.is_aggregate() { self.scalars(value[0], zero, ty) } else { value.into() };
        self.with_scalars(memory, offset, ty, &words)
    }

    pub fn zero(&mut self, ty: Type) -> Value {
        let zeros = self.judge.terms.zero(Sort::Memory);
        let origin = self.constant(0);
        self.value_in(zeros, origin, ty)
    }

    pub fn load(&mut self, at: At, ty: Type) -> Value {
        self.touch(at, ty);
        let memory = self.contents(at.space);
        self.value_in(memory, at.offset, ty)
    }

    pub fn store(&mut self, at: At, ty: Type, value: &[Term]) {
        self.touch(at, ty);
        let memory = self.contents(at.space);
        let memory = self.with_value(memory, at.offset, ty, value);
        if let Space::Region(region) = at.space {
            self.set_memory(Side::Before, region, memory);
        }
    }

    /// Proves that the module has a struct or an array of the source at this place.
    pub fn same_value(
        &mut self,
        value: Term,
        (region, offset): (Region, Term),
        ty: Type,
        what: &dyn Fn() -> String,
    ) -> Judged {
        let (zero, memory) = (self.constant(0), self.memory(Side::After, region));
        if !self.is_small(ty) {
            let (source, module) = (self.value_in(value, zero, ty)[0], self.value_in(memory, offset, ty)[0]);
            return self.same(source, module, what);
        }
        for (leaf, source) in self.layouts.leaves(ty).into_iter().zip(self.scalars(value, zero, ty)) {
            let address = self.judge.terms.offset(offset, leaf.offset.into());
            let module = words::load(&mut self.judge.terms, memory, address, leaf.width);
            self.same(source, module, || format!("byte {} of {}", leaf.offset, what()))?;
        }
        Ok(())
    }
}
