//! Where the parts of a value lie in memory. The rules are C's.
//!
//! Claim: each field is aligned and lies within its struct, and two overlap only if they belong to different variants.
//! Each is placed after the end of the one before. That the rules are C's is tested against GCC and Clang.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use sysi_base::{Attributes, Name, Scalar, Target, Type, Variant, Width, limits};

/// So many fields are quicker to search than to index.
const FEW_FIELDS: usize = 16;

/// A program or a module, in any dialect.
pub trait DeclaresStructs {
    fn target(&self) -> Target;
    /// Each struct with its attributes and its fields, after those that it holds.
    fn structs(&self) -> impl Iterator<Item = (Name, Attributes, impl Iterator<Item = (Name, Type)>)>;
}

#[derive(Clone, Copy, Debug)]
pub struct FieldLayout {
    pub name: Name,
    pub ty: Type,
    pub offset: u32,
}

#[derive(Clone, Debug)]
pub struct StructLayout {
    pub size: u32,
    pub align: u32,
    pub fields: Vec<FieldLayout>,
    /// An enum is its tag, and then a union of a struct for each variant.
    pub variants: &'static [Variant],
    /// The positions of the fields by name, if there are many.
    positions: FxHashMap<Name, usize>,
    /// Whether `align` is more than its fields need.
    pub is_realigned: bool,
    owning: bool,
    pub(crate) holds_secrets: bool,
    takes_any_bits: bool,
    leaf_count: u64,
    field_count: u64,
    depth: usize,
}

/// A scalar inside a value. A buffer has two: its address, and its length.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Leaf {
    pub offset: u32,
    pub ty: Type,
    pub width: Width,
    pub is_length: bool,
}

/// The layout of every struct of a program.
#[derive(Clone, Debug)]
pub struct Layouts {
    pub target: Target,
    structs: IndexMap<Name, StructLayout, FxBuildHasher>,
}

impl Layouts {
    /// A buffer is `struct { T *ptr; int64_t len; }` on both targets.
    pub const PAIR_SIZE: u32 = 16;
    pub const LENGTH_OFFSET: u32 = 8;
    /// A value of at most this many scalars is moved scalar by scalar, and a larger one with its padding.
    pub const FEW_LEAVES: u64 = 16;
    /// The most alignment that the stack and the heap keep.
    pub const MOST_KEPT: u32 = 16;

    pub fn new(target: Target) -> Layouts {
        Layouts { target, structs: IndexMap::default() }
    }

    /// The layouts of a valid program, whose structs each come after those that they hold.
    pub fn of<F>(target: Target, structs: impl IntoIterator<Item = (Name, Attributes, F)>) -> Layouts
    where
        F: IntoIterator<Item = (Name, Type)>,
    {
        let mut layouts = Layouts::new(target);
        for (name, attributes, fields) in structs {
            layouts.add(name, attributes, fields).expect("the structs of a valid program");
        }
        layouts
    }

    pub fn of_module(module: &impl DeclaresStructs) -> Layouts {
        Layouts::of(module.target(), module.structs())
    }

    /// Lays out a struct, or says why it cannot be.
    pub fn add(
        &mut self,
        name: Name,
        Attributes { align: stated, variants, .. }: Attributes,
        members: impl IntoIterator<Item = (Name, Type)>,
    ) -> Result<(), String> {
        let mut fields: Vec<_> =
            members.into_iter().map(|(name, ty)| FieldLayout { name, ty, offset: 0 }).collect();
        fields.iter().try_for_each(|field| self.check(field.ty))?;
        let widest =
            |fields: &[FieldLayout]| fields.iter().map(|field| self.full_align(field.ty)).max().unwrap_or(1);
        let (align, count) = (widest(&fields).max(stated.unwrap_or(1)), fields.len());
        let end = if variants.is_empty() {
            self.place(&mut fields, 0)
        } else {
            let tag = fields.first().and_then(|tag| tag.ty.scalar());
            let is_whole = Variant::with_fields(variants).last().is_some_and(|(_, last)| last.end == count);
            let tag = tag.filter(|tag| is_whole && variants.iter().all(|it| tag.holds(it.code.into())));
            let tag = tag.ok_or_else(|| {
                format!("the members of `{name}` are not a tag and the fields of its variants")
            })?;
            let start = u64::from(tag.bits() / 8).next_multiple_of(widest(&fields[1..]).into());
            Variant::with_fields(variants)
                .map(|(_, own)| self.place(&mut fields[own], start))
                .max()
                .unwrap_or(start)
        };
        let size = end.max(1).next_multiple_of(align.into());
        let types = || fields.iter().map(|field| field.ty);
        let (owning, depth) = (types().any(|ty| self.is_owning(ty)), types().map(|ty| self.depth(ty)).max());
        let (leaf_count, field_count) = (
            types().map(|ty| self.leaf_count(ty)).sum(),
            types().map(|ty| self.field_count(ty)).sum::<u64>(),
        );
        let (depth, field_count) = (depth.unwrap_or(0) + 1, field_count.max(1));
        within_limits(Type::Struct(name), size, depth, field_count)?;
        let takes_any_bits = variants.is_empty() && types().all(|ty| self.takes_any_bits(ty));
        let holds_secrets = fields.iter().any(|it| it.name == Layouts::SECRET || self.holds_secrets(it.ty));
        let is_overlaid =
            !variants.is_empty() && types().all(|ty| self.leaf_count(ty) <= Layouts::FEW_LEAVES);
        let leaf_count = if is_overlaid { self.overlaid(&fields).len() as u64 } else { leaf_count };
        let is_realigned = align > 1 && types().all(|ty| self.full_align(ty) < align);
        let many = if fields.len() > FEW_FIELDS { &fields[..] } else { &[] };
        let positions = many.iter().enumerate().map(|(at, field)| (field.name, at)).collect();
        self.structs.insert(
            name,
            StructLayout {
                size: size as u32,
                align,
                fields,
                variants,
                positions,
                is_realigned,
                owning,
                holds_secrets,
                takes_any_bits,
                leaf_count,
                field_count,
                depth,
            },
        );
        Ok(())
    }

    /// Puts fields one after another, and gives their end.
    fn place(&self, fields: &mut [FieldLayout], start: u64) -> u64 {
        fields.iter_mut().fold(start, |end, field| {
            let offset = end.next_multiple_of(self.full_align(field.ty).into());
            field.offset = offset as u32;
            offset + u64::from(self.size(field.ty))
        })
    }

    /// The scalars of an enum: the widest of those that its variants have at each place. Scalars are aligned, so
    /// two are nested or apart. Each is a bare word, since another variant may keep anything there.
    fn overlaid(&self, fields: &[FieldLayout]) -> Vec<Leaf> {
        let mut leaves = Vec::new();
        fields.iter().for_each(|field| self.add_leaves(field.ty, field.offset, &mut leaves));
        leaves.sort_by_key(|leaf| (leaf.offset, std::cmp::Reverse(leaf.width.bytes())));
        leaves.dedup_by(|next, kept| next.offset < kept.offset + kept.width.bytes());
        let bare = |leaf: Leaf| {
            let word =
                [Scalar::W8, Scalar::W16, Scalar::W32, Scalar::W64][leaf.width.bytes().ilog2() as usize];
            Leaf { ty: word.into(), width: word.width(), is_length: false, ..leaf }
        };
        leaves.into_iter().map(bare).collect()
    }

    /// Empty for a type that is no enum.
    pub fn variants(&self, ty: Type) -> &'static [Variant] {
        if let Type::Struct(name) = ty { self.get(name).map_or(&[], |layout| layout.variants) } else { &[] }
    }

    /// Says why values of this type cannot be laid out, if they cannot.
    pub fn check(&self, ty: Type) -> Result<(), String> {
        match ty {
            Type::Struct(name) if !self.structs.contains_key(&name) => {
                Err(format!("the struct `{name}` is not declared before its use"))
            }
            Type::Unit | Type::Never | Type::Int | Type::Seq(_) | Type::Array(_, 0) => {
                Err(format!("`{ty}` has no values in memory"))
            }
            Type::Array(&element, _) | Type::Buf(&element) | Type::Cells(&element) => {
                self.check(element)?;
                let length = if let Type::Array(_, length) = ty { length } else { 1 };
                within_limits(ty, u64::from(self.size(element)) * u64::from(length), self.depth(ty), 1)
            }
            Type::Scalar(_)
            | Type::Float(_)
            | Type::Bool
            | Type::Device(_)
            | Type::Address
            | Type::Struct(_) => Ok(()),
        }
    }

    pub fn structs(&self) -> impl Iterator<Item = (Name, &StructLayout)> {
        self.structs.iter().map(|(&name, layout)| (name, layout))
    }

    pub fn get(&self, name: Name) -> Option<&StructLayout> {
        self.structs.get(&name)
    }

    pub fn fields(&self, owner: Name) -> &[FieldLayout] {
        &self.structs[&owner].fields
    }

    pub fn field(&self, owner: Name, name: Name) -> Option<FieldLayout> {
        let StructLayout { fields, positions, .. } = self.get(owner)?;
        fields[positions.get(&name).copied().unwrap_or(0)..].iter().find(|field| field.name == name).copied()
    }

    /// The offset and type of each field of a struct or element of an array.
    pub fn parts(&self, ty: Type) -> impl Iterator<Item = (u32, Type)> {
        let (fields, element, length) = match ty {
            Type::Struct(name) => (self.fields(name), Type::Bool, 0),
            Type::Array(&element, length) => (&[][..], element, length),
            Type::Scalar(_)
            | Type::Float(_)
            | Type::Bool
            | Type::Unit
            | Type::Never
            | Type::Int
            | Type::Seq(_)
            | Type::Device(_)
            | Type::Address
            | Type::Buf(_)
            | Type::Cells(_) => (&[][..], Type::Bool, 0),
        };
        let stride = self.size(element);
        fields
            .iter()
            .map(|field| (field.offset, field.ty))
            .chain((0..length).map(move |at| (at * stride, element)))
    }

    pub fn size(&self, ty: Type) -> u32 {
        match ty {
            Type::Struct(name) => self.structs[&name].size,
            Type::Array(&element, length) => self.size(element) * length,
            Type::Buf(_) | Type::Cells(_) => Layouts::PAIR_SIZE,
            scalar @ (Type::Scalar(_)
            | Type::Float(_)
            | Type::Bool
            | Type::Unit
            | Type::Never
            | Type::Int
            | Type::Seq(_)
            | Type::Device(_)
            | Type::Address) => self.width(scalar).bytes(),
        }
    }

    /// The alignment that every value of the type has, wherever it lies.
    pub fn align(&self, ty: Type) -> u32 {
        self.full_align(ty).min(Layouts::MOST_KEPT)
    }

    /// The alignment of a field, a constant or a global.
    pub fn full_align(&self, ty: Type) -> u32 {
        match ty {
            Type::Struct(name) => self.structs[&name].align,
            Type::Array(&element, _) => self.full_align(element),
            Type::Buf(_) | Type::Cells(_) => 8,
            scalar @ (Type::Scalar(_)
            | Type::Float(_)
            | Type::Bool
            | Type::Unit
            | Type::Never
            | Type::Int
            | Type::Seq(_)
            | Type::Device(_)
            | Type::Address) => self.size(scalar),
        }
    }

    /// How a scalar, a `bool` or an address is kept in memory.
    pub fn width(&self, ty: Type) -> Width {
        match ty {
            Type::Scalar(scalar) => scalar.width(),
            Type::Float(format) => format.width(),
            Type::Bool => Width::U8,
            Type::Unit
            | Type::Never
            | Type::Int
            | Type::Seq(_)
            | Type::Device(_)
            | Type::Address
            | Type::Struct(_)
            | Type::Array(..)
            | Type::Buf(_)
            | Type::Cells(_) => Width::of(self.target.register_bytes(), false),
        }
    }

    pub fn is_owning(&self, ty: Type) -> bool {
        if let Type::Array(&element, _) = ty {
            return self.is_owning(element);
        }
        if let Type::Struct(name) = ty { self.structs[&name].owning } else { ty.is_pair() }
    }

    /// Whether any bytes are a value of the type.
    pub fn takes_any_bits(&self, ty: Type) -> bool {
        match ty {
            Type::Scalar(_) | Type::Float(_) => true,
            Type::Struct(name) => self.structs[&name].takes_any_bits,
            Type::Array(&element, _) => self.takes_any_bits(element),
            Type::Bool
            | Type::Unit
            | Type::Never
            | Type::Int
            | Type::Seq(_)
            | Type::Device(_)
            | Type::Address
            | Type::Buf(_)
            | Type::Cells(_) => false,
        }
    }

    /// Whether the buffers that a value owns are just its fields, and theirs.
    pub fn frees_by_fields(&self, ty: Type) -> bool {
        match ty.element() {
            _ if !self.is_owning(ty) || matches!(ty, Type::Cells(_)) => true,
            Some(element) => !self.is_owning(element),
            None => {
                self.variants(ty).is_empty() && self.parts(ty).all(|(_, part)| self.frees_by_fields(part))
            }
        }
    }

    pub fn leaf_count(&self, ty: Type) -> u64 {
        match ty {
            Type::Struct(name) => self.structs[&name].leaf_count,
            Type::Array(&element, length) => self.leaf_count(element) * u64::from(length),
            Type::Scalar(_)
            | Type::Float(_)
            | Type::Bool
            | Type::Unit
            | Type::Never
            | Type::Int
            | Type::Seq(_)
            | Type::Device(_)
            | Type::Address
            | Type::Buf(_)
            | Type::Cells(_) => 1 + u64::from(ty.is_pair()),
        }
    }

    /// Every scalar of a value, in order. Ask `leaf_count` first if the type may be large.
    pub fn leaves(&self, ty: Type) -> Vec<Leaf> {
        let mut leaves = Vec::new();
        self.add_leaves(ty, 0, &mut leaves);
        leaves
    }

    fn add_leaves(&self, ty: Type, offset: u32, leaves: &mut Vec<Leaf>) {
        let leaf = |offset, ty, is_length| Leaf { offset, ty, width: self.width(ty), is_length };
        match ty {
            _ if self.leaf_count(ty) == 0 => {}
            Type::Struct(name) if !self.variants(ty).is_empty() => leaves.extend(
                self.overlaid(self.fields(name))
                    .into_iter()
                    .map(|it| Leaf { offset: offset + it.offset, ..it }),
            ),
            _ if ty.is_aggregate() => {
                self.parts(ty).for_each(|(at, part)| self.add_leaves(part, offset + at, leaves))
            }
            _ if ty.is_pair() => leaves.extend([
                leaf(offset, Type::Address, false),
                leaf(offset + Layouts::LENGTH_OFFSET, Type::I64, true),
            ]),
            Type::Scalar(_)
            | Type::Float(_)
            | Type::Bool
            | Type::Unit
            | Type::Never
            | Type::Int
            | Type::Seq(_)
            | Type::Address
            | Type::Struct(_)
            | Type::Array(..)
            | Type::Buf(_)
            | Type::Cells(_)
            | Type::Device(_) => leaves.push(leaf(offset, ty, false)),
        }
    }

    fn depth(&self, ty: Type) -> usize {
        match ty {
            Type::Struct(name) => self.structs[&name].depth,
            Type::Array(&element, _) | Type::Buf(&element) | Type::Cells(&element) => self.depth(element) + 1,
            Type::Scalar(_)
            | Type::Float(_)
            | Type::Bool
            | Type::Unit
            | Type::Never
            | Type::Int
            | Type::Seq(_)
            | Type::Device(_)
            | Type::Address => 0,
        }
    }

    fn field_count(&self, ty: Type) -> u64 {
        match ty {
            Type::Struct(name) => self.structs[&name].field_count,
            Type::Array(&element, _) | Type::Buf(&element) | Type::Cells(&element) => {
                self.field_count(element)
            }
            Type::Scalar(_)
            | Type::Float(_)
            | Type::Bool
            | Type::Unit
            | Type::Never
            | Type::Int
            | Type::Seq(_)
            | Type::Device(_)
            | Type::Address => 1,
        }
    }
}

fn within_limits(ty: Type, size: u64, depth: usize, fields: u64) -> Result<(), String> {
    if size >= limits::TYPE_BYTES {
        Err(format!("`{ty}` takes {size} bytes; the limit is below 2^31"))
    } else if depth > limits::TYPE_DEPTH {
        Err(format!("types are nested too deeply here; the limit is {}", limits::TYPE_DEPTH))
    } else if fields > limits::TYPE_FIELDS {
        Err(format!("`{ty}` has {fields} fields, nested ones included; the limit is {}", limits::TYPE_FIELDS))
    } else {
        Ok(())
    }
}
