//! An enum as a C programmer would write it: a tag, and if it has fields, a union of a struct for each variant.

use sysi_ir::abi::{FieldLayout, Layouts};
use sysi_ir::{Name, Type, Variant};

use super::names::distinct;
use super::types::Types;

/// The type of the tag, if that is all there is to an enum.
pub fn bare_tag(layouts: &Layouts, ty: Type) -> Option<Type> {
    let (Type::Struct(name), [_, ..]) = (ty, layouts.variants(ty)) else { return None };
    if let [tag] = layouts.fields(name) { Some(tag.ty) } else { None }
}

/// Each variant, with the name of its member of the union and the positions of its fields.
pub fn members(variants: &[Variant]) -> impl Iterator<Item = (Variant, String, std::ops::Range<usize>)> {
    let names = distinct(variants.iter().map(|it| it.name));
    Variant::with_fields(variants).zip(names).map(|((variant, own), name)| (variant, name, own))
}

/// The name of each variant's code.
pub fn codes(tag: &str, variants: &[Variant]) -> Vec<(String, u64)> {
    let names = distinct(variants.iter().map(|it| Name::new(&format!("{tag}_{}", it.name))));
    names.into_iter().zip(variants.iter().map(|it| it.code)).collect()
}

impl Types<'_> {
    /// Each member's text, and what `offsetof` must give for it. Those that only assert have no text.
    pub fn tagged_union(
        &mut self,
        variants: &[Variant],
        fields: &[FieldLayout],
    ) -> Vec<(String, String, u32)> {
        let (mut union, mut offsets) = (String::from("union {\n"), Vec::new());
        for (_, member, own) in members(variants).filter(|it| it.0.fields > 0) {
            union += "        struct {";
            for (field, name) in
                fields[own.clone()].iter().zip(distinct(fields[own].iter().map(|it| it.name)))
            {
                union += &format!(" {};", self.member(field.ty, &name));
                offsets.push((format!("{member}.{name}"), field.offset));
            }
            union += &format!(" }} {member};\n");
        }
        let texts = [format!("{union}    }} as")].into_iter().chain(std::iter::repeat(String::new()));
        let offsets = texts.zip(offsets).map(|(text, (path, offset))| (text, format!("as.{path}"), offset));
        [(self.member(fields[0].ty, "tag"), "tag".into(), 0)].into_iter().chain(offsets).collect()
    }
}
