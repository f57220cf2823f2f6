//! Where the lowering has put a variable, or the place that a borrow names.

use rustc_hash::{FxHashMap, FxHashSet};

use super::variables::{Kind, Source, Variable};
use crate::point::{Binding, Part, ScopeId};
use crate::word::Word;
use sysi_ir::abi::{self, Layouts, Passing};
use sysi_ir::tree::declassified::{Expr, Place};
use sysi_ir::{BinOp, Mode, Name, Region, Type, Width};

/// What holds on every way to a point.
#[derive(Clone, Default)]
pub struct Known {
    pub words: FxHashMap<Name, Word>,
    pub written: FxHashSet<Region>,
}

impl Known {
    /// The words that differ are then probed.
    pub fn meet(&mut self, other: &Known) {
        self.words.retain(|name, word| other.words.get(name) == Some(word));
        self.written.retain(|region| other.written.contains(region));
    }
}

enum Found {
    Nowhere,
    Word(Word),
    /// The region of its elements, their address and their number.
    Pair(Region, Word, Word),
    Memory(Region, Word),
}

pub(super) struct Finder<'f, 'a> {
    pub source: &'f Source<'f, 'a>,
    pub layouts: &'f Layouts,
    pub known: &'f Known,
    pub slots: &'f FxHashSet<Name>,
    pub is_prologue: bool,
}

impl Finder<'_, '_> {
    /// `keep-addresses` may have stored it too.
    fn word(&self, name: Name, width: Width) -> Word {
        let (kept, word) =
            (name.with_suffix("kept"), self.known.words.get(&name).cloned().unwrap_or(Word::Unknown));
        let is_kept = self.known.written.contains(&Region::Named(kept));
        if is_kept { Word::Slot(kept).load(width, Region::Named(kept)).or(word) } else { word }
    }

    fn address(&self, name: Name) -> Word {
        self.word(name, self.layouts.width(Type::Address))
    }

    pub fn is_set(&self, it: &Variable) -> bool {
        match it.name {
            name if self.slots.contains(&name) => self.known.written.contains(&Region::Named(name)),
            _ if it.ty.is_aggregate() => self.known.written.contains(&Region::Named(Region::result_name())),
            name if it.ty.is_pair() => self.known.words.contains_key(&name.with_suffix("len")),
            name => self.known.words.contains_key(&name),
        }
    }

    fn variable(&self, &Variable { name, ty, kind, .. }: &Variable) -> Found {
        let (own, mode) =
            (Region::Named(name), if let Kind::Param(mode) = kind { mode } else { Mode::Value });
        let is_param = matches!(kind, Kind::Param(_));
        match kind {
            Kind::Borrow(place) => self.place(place),
            _ if self.slots.contains(&name) && !(is_param && self.is_prologue) => {
                Found::Memory(own, Word::Slot(name))
            }
            _ if self.slots.contains(&name) && ty.is_aggregate() => Found::Memory(own, Word::Unknown),
            _ if ty.is_aggregate() && !is_param => {
                Found::Memory(Region::Named(Region::result_name()), self.address(Region::result_name()))
            }
            _ if ty.is_aggregate() || Passing::of(self.layouts, mode, ty) == Passing::Address => {
                Found::Memory(own, self.address(name))
            }
            _ if ty.is_pair() => {
                let region =
                    if mode != Mode::Value && matches!(ty, Type::Buf(_)) { own } else { Region::Heap };
                Found::Pair(
                    region,
                    self.address(name.with_suffix("ptr")),
                    self.word(name.with_suffix("len"), Width::I64),
                )
            }
            _ => Found::Word(self.known.words.get(&name).cloned().unwrap_or(Word::Unknown)),
        }
    }

    fn named(&self, name: Name) -> Option<&Variable<'_>> {
        self.source.variables.iter().find(|it| it.name == name)
    }

    /// An operand of a borrowed place is a number, or a variable that never changes.
    fn index(&self, index: Expr) -> Word {
        match index {
            Expr::The(node) => self.index(node.value),
            Expr::Int(node) => Word::Const(node.value as i64),
            Expr::Var(node) => match self.named(node.name).map(|it| (self.variable(it), it.ty)) {
                Some((Found::Word(word), _)) => word,
                Some((Found::Memory(region, address), ty)) => address.load(self.layouts.width(ty), region),
                _ => Word::Unknown,
            },
            _ => Word::Unknown,
        }
    }

    fn element(&self, container: Type, base: Place, index: Expr) -> Option<(Region, Word)> {
        let (region, first) = match self.place(base) {
            Found::Memory(region, address) if container.is_pair() => {
                (Region::Heap, address.load(self.layouts.width(Type::Address), region))
            }
            Found::Memory(region, first) | Found::Pair(region, first, _) => (region, first),
            Found::Nowhere | Found::Word(_) => return None,
        };
        let stride = Word::Const(self.layouts.size(container.element()?).into());
        Some((region, Word::binary(BinOp::Add, first, Word::binary(BinOp::Mul, self.index(index), stride))))
    }

    fn place(&self, place: Place) -> Found {
        match place {
            Place::Var(node) => self.named(node.name).map_or(Found::Nowhere, |it| self.variable(it)),
            Place::Global(node) => Found::Memory(Region::Shared, Word::Data(abi::symbol(node.name))),
            Place::Const(node) => Found::Memory(Region::Const, Word::Data(abi::symbol(node.name))),
            Place::Text(node) => Found::Pair(
                Region::Const,
                Word::Data(abi::text_symbol(node.bytes)),
                Word::Const(node.bytes.as_slice().len() as i64),
            ),
            Place::Field(node) => match (self.place(node.base), self.layouts.field(node.owner, node.name)) {
                (Found::Memory(region, base), Some(field)) => {
                    Found::Memory(region, base.plus(field.offset.into()))
                }
                _ => Found::Nowhere,
            },
            Place::Element(node) => self
                .element(node.container, node.base, node.index)
                .map_or(Found::Nowhere, |it| Found::Memory(it.0, it.1)),
            Place::Slice(node) => {
                let length = Word::binary(BinOp::Sub, self.index(node.hi), self.index(node.lo));
                self.element(node.container, node.base, node.lo)
                    .map_or(Found::Nowhere, |it| Found::Pair(it.0, it.1, length))
            }
            Place::Temp(_) => Found::Nowhere,
        }
    }

    pub fn binding(&self, it: &Variable, variable: ScopeId) -> Binding {
        let size = self.layouts.size(it.ty);
        let none = Binding { variable, region: None, address: Word::Unknown, size, parts: Vec::new() };
        match self.variable(it) {
            Found::Nowhere => none,
            Found::Word(word) => Binding { parts: vec![Part { offset: 0, bytes: size, word }], ..none },
            Found::Pair(_, address, length) => {
                let address = Part { offset: 0, bytes: self.layouts.target.register_bytes(), word: address };
                Binding {
                    parts: vec![address, Part { offset: Layouts::LENGTH_OFFSET, bytes: 8, word: length }],
                    ..none
                }
            }
            Found::Memory(region, address) => Binding { region: Some(region), address, ..none },
        }
    }
}
