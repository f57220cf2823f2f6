//! An enum is a struct whose first member is its tag. The others are the fields of each variant in turn.
//!
//! Claim: each member but the tag belongs to just one variant, since `Layouts::add` refuses an enum whose counts of
//! fields do not add up.

use sysi_base::{Name, Scalar, Type, Variant};

use super::Layouts;

pub type Fields = Vec<(Name, Type)>;

#[derive(Clone, Copy)]
pub struct Enum {
    pub name: Name,
    pub tag: Scalar,
    pub variants: &'static [Variant],
}

impl Enum {
    pub fn ty(self) -> Type {
        Type::Struct(self.name)
    }

    pub fn has_fields(self) -> bool {
        self.variants.iter().any(|variant| variant.fields > 0)
    }

    pub fn variant(self, name: Name) -> Option<Variant> {
        self.variants.iter().copied().find(|variant| variant.name == name)
    }
}

impl Layouts {
    pub fn as_enum(&self, ty: Type) -> Option<Enum> {
        let (Type::Struct(name), variants @ [_, ..]) = (ty, self.variants(ty)) else { return None };
        Some(Enum { name, tag: self.fields(name)[0].ty.scalar()?, variants })
    }

    /// The enum and the variant of these names.
    pub fn variant(&self, owner: Name, name: Name) -> Option<(Enum, Variant)> {
        let owner = self.as_enum(Type::Struct(owner))?;
        Some((owner, owner.variant(name)?))
    }

    /// The members that an enum's variant has, or all of any other struct's.
    pub fn members_of(&self, owner: Name, variant: Option<Variant>) -> Fields {
        let (fields, all) = (self.fields(owner), self.variants(Type::Struct(owner)));
        let own = Variant::with_fields(all)
            .find(|(it, _)| Some(*it) == variant)
            .map_or(fields, |(_, own)| &fields[own]);
        own.iter().map(|field| (field.name, field.ty)).collect()
    }

    /// A struct's members as one group, or an enum's by variant.
    pub fn groups(&self, owner: Name) -> Vec<(Option<Variant>, Fields)> {
        let (fields, all) = (self.fields(owner), self.variants(Type::Struct(owner)));
        let group = |(variant, own): (Variant, std::ops::Range<usize>)| {
            (Some(variant), fields[own].iter().map(|it| (it.name, it.ty)).collect())
        };
        match all {
            [] => vec![(None, self.members_of(owner, None))],
            _ => Variant::with_fields(all).filter(|(it, _)| it.fields > 0).map(group).collect(),
        }
    }
}
