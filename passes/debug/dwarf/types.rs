//! Describes types, and the globals and constants that have a symbol.

use gimli::write::{Address, AttributeValue, Expression, Unit, UnitEntryId};
use gimli::{DwAt, DwAte, DwTag};
use rustc_hash::FxHashMap;

use sysi_ir::abi::{self, FieldLayout, Layouts};
use sysi_ir::tree::checked::{Data, Decl, Program};
use sysi_ir::{Name, Scalar, Type, Variant};
use sysi_link::Object;

pub struct Types<'u> {
    pub unit: &'u mut Unit,
    pub layouts: &'u Layouts,
    pub known: &'u mut FxHashMap<Type, UnitEntryId>,
}

type Attribute = (DwAt, AttributeValue);

pub fn named(name: Name) -> Attribute {
    (gimli::DW_AT_name, AttributeValue::String(abi::symbol(name).as_str().into()))
}

fn sized(bytes: u32) -> Attribute {
    (gimli::DW_AT_byte_size, AttributeValue::Udata(bytes.into()))
}

pub fn typed(ty: UnitEntryId) -> Attribute {
    (gimli::DW_AT_type, AttributeValue::UnitRef(ty))
}

pub fn globals(mut types: Types, program: &Program, object: &Object) {
    let symbols: FxHashMap<_, _> =
        object.symbols.iter().zip(0..).map(|(it, at)| (it.name, (it, at))).collect();
    for &decl in program.decls {
        let Decl::Data(&Data { name, ty, .. }) = decl else { continue };
        let is_whole = |(it, _): &&(&sysi_link::Symbol, _)| {
            it.section().is_some() && it.size == u64::from(types.layouts.size(ty))
        };
        let Some(&(_, symbol)) = symbols.get(&abi::symbol(name)).filter(is_whole) else { continue };
        let mut location = Expression::new();
        location.op_addr(Address::Symbol { symbol, addend: 0 });
        let attributes =
            [named(name), typed(types.of(ty)), (gimli::DW_AT_location, AttributeValue::Exprloc(location))];
        types.add(None, gimli::DW_TAG_variable, attributes);
    }
}

impl Types<'_> {
    pub fn add(
        &mut self,
        parent: Option<UnitEntryId>,
        tag: DwTag,
        attributes: impl IntoIterator<Item = Attribute>,
    ) -> UnitEntryId {
        let entry = self.unit.add(parent.unwrap_or(self.unit.root()), tag);
        attributes.into_iter().for_each(|(name, value)| self.unit.get_mut(entry).set(name, value));
        entry
    }

    pub fn of(&mut self, ty: Type) -> UnitEntryId {
        if let Some(&known) = self.known.get(&ty) {
            return known;
        }
        let word = Scalar::wsize(self.layouts.target);
        let entry = match ty {
            Type::Scalar(scalar) => {
                self.base(ty, if scalar.is_signed() { gimli::DW_ATE_signed } else { gimli::DW_ATE_unsigned })
            }
            Type::Float(_) => self.base(ty, gimli::DW_ATE_float),
            Type::Bool => self.base(ty, gimli::DW_ATE_boolean),
            Type::Array(&element, length) => {
                let element = typed(self.of(element));
                let array = self.add(None, gimli::DW_TAG_array_type, [element]);
                self.add(
                    Some(array),
                    gimli::DW_TAG_subrange_type,
                    [(gimli::DW_AT_count, AttributeValue::Udata(length.into()))],
                );
                array
            }
            Type::Buf(&element) => self.pair(element),
            Type::Cells(element) => self.pair(Type::Buf(element)),
            Type::Struct(name) if self.layouts.variants(ty).is_empty() => {
                let fields = self.layouts.fields(name).to_vec();
                self.record([named(name), sized(self.layouts.size(ty))], &fields)
            }
            Type::Struct(name) => self.enumeration(name),
            Type::Device(_) | Type::Address | Type::Unit | Type::Never | Type::Int | Type::Seq(_) => {
                self.add(None, gimli::DW_TAG_pointer_type, [sized(word.bits() / 8)])
            }
        };
        self.known.insert(ty, entry);
        entry
    }

    fn base(&mut self, ty: Type, encoding: DwAte) -> UnitEntryId {
        let name = (gimli::DW_AT_name, AttributeValue::String(ty.to_string().into()));
        self.add(
            None,
            gimli::DW_TAG_base_type,
            [name, sized(self.layouts.size(ty)), (gimli::DW_AT_encoding, AttributeValue::Encoding(encoding))],
        )
    }

    fn member(&mut self, owner: UnitEntryId, name: Name, ty: UnitEntryId, offset: u32) {
        let offset = (gimli::DW_AT_data_member_location, AttributeValue::Udata(offset.into()));
        self.add(Some(owner), gimli::DW_TAG_member, [named(name), typed(ty), offset]);
    }

    fn record(
        &mut self,
        attributes: impl IntoIterator<Item = Attribute>,
        fields: &[FieldLayout],
    ) -> UnitEntryId {
        let record = self.add(None, gimli::DW_TAG_structure_type, attributes);
        for field in fields {
            let ty = self.of(field.ty);
            self.member(record, field.name, ty, field.offset);
        }
        record
    }

    fn pair(&mut self, element: Type) -> UnitEntryId {
        let (element, length) = (typed(self.of(element)), self.of(Type::I64));
        let address = self.add(
            None,
            gimli::DW_TAG_pointer_type,
            [element, sized(self.layouts.target.register_bytes())],
        );
        let pair = self.record([sized(Layouts::PAIR_SIZE)], &[]);
        self.member(pair, "ptr".into(), address, 0);
        self.member(pair, "len".into(), length, Layouts::LENGTH_OFFSET);
        pair
    }

    /// Its tag, and a member for each variant that has fields. Only that of the tag's variant means anything.
    fn enumeration(&mut self, name: Name) -> UnitEntryId {
        let (fields, variants) =
            (self.layouts.fields(name).to_vec(), self.layouts.variants(Type::Struct(name)));
        let (code, size) = (typed(self.of(fields[0].ty)), self.layouts.size(Type::Struct(name)));
        let own = [code, sized(self.layouts.size(fields[0].ty))]
            .into_iter()
            .chain((fields.len() == 1).then(|| named(name)));
        let tag = self.add(None, gimli::DW_TAG_enumeration_type, own);
        for variant in variants {
            self.add(
                Some(tag),
                gimli::DW_TAG_enumerator,
                [named(variant.name), (gimli::DW_AT_const_value, AttributeValue::Udata(variant.code))],
            );
        }
        if fields.len() == 1 {
            return tag;
        }
        let whole = self.record([named(name), sized(size)], &[]);
        self.member(whole, "tag".into(), tag, 0);
        for (variant, own) in Variant::with_fields(variants).filter(|(it, _)| it.fields > 0) {
            let members = self.record([sized(size)], &fields[own]);
            self.member(whole, variant.name, members, 0);
        }
        whole
    }
}
