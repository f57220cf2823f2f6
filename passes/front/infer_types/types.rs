//! What a written type means: structs, enums, other names for a type, and instances.
//!
//! A type with a `where` is an alias: a struct that holds its base type.
//!
//! Claim: every type has a layout within the limits, and an enum's codes are distinct and fit its tag. `zero` makes no
//! device and no tag without a variant, and unknown bytes have a type in which any bits are valid.

use indexmap::IndexSet;
use sysi_ir::abi::{Fields, Layouts};
use sysi_ir::syntax::resolved as from;
use sysi_ir::types::Shape;
use sysi_ir::{Attributes, Code, Name, Scalar, Span, Type, Variant, limits};

use super::Checked;
use super::attributes::Bearer;
use super::devices::innermost;
use super::tables::{Entry, Tables};
use crate::resolve_names::is_parameter;

impl<'a> Tables<'_, 'a> {
    /// Any type, even one that has no values.
    pub fn ty(&mut self, written: from::TypeExpr<'a>) -> Checked<Type> {
        let span = written.span();
        let ty = match written {
            from::TypeExpr::Known(&from::TypeExprKnown { ty: Type::Struct(name), .. }) => {
                return self.named_type(name, span);
            }
            from::TypeExpr::Known(known) => return Ok(known.ty),
            from::TypeExpr::Seq(node) => return self.sequence_of(node.element),
            from::TypeExpr::Secret(node) => {
                return self.value_type(node.base).and_then(|base| self.secret(span, base));
            }
            from::TypeExpr::Applied(node) => {
                return self.applied(span, node.name, node.args).and_then(|name| self.named_type(name, span));
            }
            from::TypeExpr::Number(_) | from::TypeExpr::Symbol(_) => {
                return self.fail(Code::Type, span, "expected a type");
            }
            from::TypeExpr::Array(array) => {
                Type::Array(self.element(array.element)?, self.length(array.length)?)
            }
            from::TypeExpr::Buf(buf) => Type::Buf(self.element(buf.element)?),
            from::TypeExpr::Cells(cells) => Type::Cells(self.copyable(cells.element)?),
        };
        self.layouts.check(ty).map_or_else(|why| self.fail(Code::Limit, span, why), |()| Ok(ty))
    }

    pub fn sequence_of(&mut self, element: from::TypeExpr<'a>) -> Checked<Type> {
        match self.ty(element)? {
            ty if ty.has_value() => Ok(Type::Seq(self.layouts.plain(ty).interned())),
            ty => self.fail(Code::Type, element.span(), format!("`{ty}` is only for results")),
        }
    }

    /// The type of a variable or field.
    pub fn value_type(&mut self, written: from::TypeExpr<'a>) -> Checked<Type> {
        let ty = self.ty(written)?;
        match ty.shape() {
            Shape::Unbounded => {
                self.fail(Code::Type, written.span(), format!("`{ty}` is only for specifications"))
            }
            Shape::Nothing => self.fail(Code::Type, written.span(), format!("`{ty}` is only for results")),
            Shape::Word | Shape::Pair | Shape::Aggregate => Ok(ty),
        }
    }

    pub fn element(&mut self, written: from::TypeExpr<'a>) -> Checked<&'static Type> {
        self.value_type(written).map(Type::interned)
    }

    /// The elements of the buffers in cells.
    pub fn copyable(&mut self, written: from::TypeExpr<'a>) -> Checked<&'static Type> {
        match self.element(written)? {
            &ty if self.layouts.is_owning(ty) => self.fail(
                Code::Type,
                written.span(),
                format!("the elements of cells must be copyable, and `{ty}` is owning"),
            ),
            ty => Ok(ty),
        }
    }

    pub fn length(&mut self, written: from::Expr<'a>) -> Checked<u32> {
        match self.number(written)? {
            ..=0 => self.fail(Code::Type, written.span(), "an array's length must be positive"),
            length if length as u128 >= limits::TYPE_BYTES.into() => self.fail(
                Code::Limit,
                written.span(),
                format!("an array of {length} elements is too large; the limit is below 2^31 bytes"),
            ),
            length => Ok(length as u32),
        }
    }

    pub fn named_type(&mut self, name: Name, mention: Span) -> Checked<Type> {
        let found = match (self.entry(name), self.written(name)) {
            _ if is_parameter(name) => return self.type_parameter(mention, name),
            (Some(Entry::Type(found)), _) => return found,
            (_, Some(from::Decl::Generic(generic))) => return self.wrong_count(mention, name, generic, 0),
            (_, Some(from::Decl::Struct(node))) => {
                self.defining(name, mention, "contains itself", |it| it.structure(node))?
            }
            (_, Some(from::Decl::Enum(node))) => {
                self.defining(name, mention, "contains itself", |it| it.enumeration(node))?
            }
            (_, Some(from::Decl::TypeAlias(node))) => {
                self.defining(name, mention, "contains itself", |it| it.alias(node))?
            }
            (_, Some(_)) => return self.fail(Code::Type, mention, format!("`{name}` is not a type")),
            (_, None) => return self.missing(name, "a type"),
        };
        self.record(name, Entry::Type(found));
        found
    }

    fn members(&mut self, members: impl Iterator<Item = &'a from::Member<'a>>) -> Checked<Fields> {
        let fields: Vec<_> = members.map(|member| Ok((member.name, self.value_type(member.ty)?))).collect();
        fields.into_iter().collect()
    }

    pub fn lay_out(
        &mut self,
        span: Span,
        name: Name,
        attributes: Attributes,
        fields: Fields,
        clauses: &[from::Clause<'a>],
    ) -> Checked<Type> {
        self.layouts.add(name, attributes, fields).or_else(|why| self.fail(Code::Limit, span, why))?;
        self.constrain(name, clauses);
        Ok(Type::Struct(name))
    }

    fn structure(&mut self, node: &'a from::Struct<'a>) -> Checked<Type> {
        let (fields, attributes) = (
            self.members(node.members.iter().filter(|it| !it.ghost)),
            self.attributes(Bearer::Struct, node.attributes),
        );
        self.declare_ghost_fields(node)?;
        self.lay_out(node.span, node.name, attributes?, fields?, node.clauses)
    }

    fn alias(&mut self, node: &'a from::TypeAlias<'a>) -> Checked<Type> {
        if node.clauses.is_empty() {
            return self.ty(node.ty);
        }
        let base = self.value_type(node.ty)?;
        self.lay_out(
            node.span,
            node.name,
            Attributes::default(),
            vec![(Layouts::BASE.into(), base)],
            node.clauses,
        )
    }

    fn enumeration(&mut self, node: &'a from::Enum<'a>) -> Checked<Type> {
        let written = self.ty(node.tag)?.scalar().filter(|tag| !tag.is_signed());
        let tag = [Scalar::U8, Scalar::U16, Scalar::U32, Scalar::U64]
            .into_iter()
            .find(|it| Some(it.bits()) == written.map(Scalar::bits));
        let tag =
            tag.map_or_else(|| self.fail(Code::Type, node.tag.span(), "an enum's tag is unsigned"), Ok)?;
        let (mut variants, mut codes, mut next) = (Vec::new(), IndexSet::new(), 0);
        for variant in node.variants {
            let code = variant.code.map_or(Ok(next), |code| self.number(code))?;
            if !tag.holds(code) {
                return self.fail(
                    Code::Type,
                    variant.span,
                    format!("the code {code} does not fit the tag, `{tag}`"),
                );
            } else if let (earlier, false) = codes.insert_full(code) {
                return self.fail(
                    Code::Type,
                    variant.span,
                    format!("{code} is already the code of `{}`", node.variants[earlier].name),
                );
            }
            variants.push(Variant {
                name: variant.name,
                code: code as u64,
                fields: variant.members.len() as u32,
            });
            next = code + 1;
        }
        let mut fields = self.members(node.variants.iter().flat_map(|it| it.members))?;
        fields.insert(0, (Variant::TAG.into(), tag.into()));
        self.lay_out(
            node.span,
            node.name,
            Attributes { variants: Variant::interned(variants), ..Attributes::default() },
            fields,
            &[],
        )
    }

    /// A device is an address that was declared or assumed, so none can be made from nothing.
    pub fn check_has_zero(&self, ty: Type, span: Span) -> Checked<()> {
        let mut pending = IndexSet::from([innermost(ty)]);
        for next in 0.. {
            match pending.get_index(next) {
                Some(&ty @ Type::Struct(name)) => {
                    let variants = self.layouts.variants(ty);
                    let zero = variants.iter().copied().find(|variant| variant.code == 0);
                    if zero.is_none() && !variants.is_empty() {
                        return self.fail(
                            Code::Type,
                            span,
                            format!("`{ty}` has no zero, since no variant has the code 0"),
                        );
                    }
                    pending.extend(self.layouts.members_of(name, zero).iter().map(|it| innermost(it.1)))
                }
                Some(device @ Type::Device(_)) => {
                    return self.fail(Code::Type, span, format!("the device `{device}` has no zero"));
                }
                Some(_) => {}
                None => break,
            }
        }
        Ok(())
    }

    /// For a place whose bytes the program did not write.
    pub fn check_any_bits(&self, ty: Type, span: Span, place: &str) -> Checked<()> {
        let has_clauses =
            |name| matches!(self.written(name), Some(from::Decl::Struct(it)) if !it.clauses.is_empty());
        let why = match self.layouts.takes_any_bits(ty) {
            true if self.predicates.constrain(ty)
                || matches!(ty, Type::Struct(name) if has_clauses(name)) =>
            {
                "has an invariant"
            }
            true => return Ok(()),
            false => "is not made of integers and words alone",
        };
        self.fail(Code::Type, span, format!("{place} may hold any bits, and `{ty}` {why}"))
    }
}
