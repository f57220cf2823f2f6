//! A constant array of strings is one string, and a table of where each starts. It needs no relocation.
//!
//!     (get NAMES i)  =>  (slice "offon" (get sysi:starts:NAMES i) (get sysi:starts:NAMES (+ i 1)))
//!
//! Claim: the slice is that string, since the starts are the running sums of the lengths, and the index is proved to be
//! below their count.

use sysi_ir::abi::platform::BUILT_IN_PREFIX;
use sysi_ir::form::Build;
use sysi_ir::syntax::{TypeOp, resolved as from};
use sysi_ir::tree::evaluated::Datum;
use sysi_ir::tree::typed::*;
use sysi_ir::tree::{Conversion, Op};
use sysi_ir::{Bytes, Code, Name, Scalar, Span, Type};

use super::Checked;
use super::code::Body;
use super::constants::Value;
use super::specs::TypedSpec;
use super::tables::Tables;

#[derive(Clone, Copy)]
pub struct Strings {
    name: Name,
    table: Type,
    text: Bytes,
    start: Scalar,
    pub count: u32,
}

impl<'a> Tables<'_, 'a> {
    /// The table of starts, which is declared in the constant's stead.
    pub fn strings(&mut self, node: &from::Const<'a>, count: u32) -> Checked<Value<'a>> {
        let (cx, span, mut text, mut starts) = (self.cx, node.value.span(), Vec::new(), vec![0]);
        let from::Expr::AtType(&from::AtType { op: TypeOp::New, ty, operands, .. }) = node.value else {
            return self.fail(Code::Type, span, "an array of strings is made by `new`");
        };
        if self.ty(ty)? != Type::Array(&Type::TEXT, count) || operands.len() != count as usize {
            return self.fail(
                Code::Type,
                span,
                format!("expected `(new (array (buf u8) {count}) ...)` with {count} strings"),
            );
        }
        for &operand in operands {
            let Datum::Text(string) = self.evaluate(operand, Some(Type::TEXT))?.datum else {
                return self.fail(Code::Type, operand.span(), "expected a string");
            };
            text.extend(string.bytes.as_slice());
            starts.push(text.len() as i128);
        }
        let start = [Scalar::U8, Scalar::U16]
            .into_iter()
            .find(|ty| ty.holds(text.len() as i128))
            .unwrap_or(Scalar::U32);
        let (name, ty) = (
            Name::new(&format!("{BUILT_IN_PREFIX}starts:{}", node.name)),
            Type::Array(Type::from(start).interned(), count + 1),
        );
        self.string_arrays
            .insert(node.name, Strings { name, table: ty, text: Bytes::new(text), start, count });
        let value = cx.node(New {
            span,
            ty,
            parts: cx.list(starts.into_iter().map(|value| cx.node(Int { span, ty: start, value }))),
        });
        self.added.insert(name, cx.node(Const { span, name, ty, value, computed: false }));
        Ok(Value { expr: value, ty, datum: self.datum(value)?, computed: false })
    }
}

impl<'a> Body<'_, '_, 'a> {
    pub fn as_strings(&mut self, expr: from::Expr<'a>) -> Option<Strings> {
        let from::Expr::Constant(&from::Constant { name, .. }) = expr else { return None };
        self.tables.written(name).and_then(|_| self.tables.constant(name).ok())?;
        self.tables.string_arrays.get(&name).copied()
    }

    /// The type of any other constant.
    pub fn constant_type(&mut self, span: Span, name: Name) -> Checked<Type> {
        let ty = self.tables.constant(name)?.ty;
        match self.tables.string_arrays.contains_key(&name) {
            true => Err(self.error(
                span,
                format!("`{name}` is an array of strings, so only its `len` and its elements can be used"),
            )),
            false => Ok(ty),
        }
    }

    pub fn string(&mut self, span: Span, strings: Strings, index: from::Expr<'a>) -> Place<'a> {
        let (cx, (index, ty), mut steps, mut hoisted) =
            (self.cx, self.typed_integer(index), Vec::new(), Vec::new());
        // Both ends need the index, so its variable is declared at the start of the function.
        let (index, at) =
            (self.bind(&mut steps, index, ty), self.bind(&mut hoisted, self.int(Scalar::I64, 0), Type::I64));
        self.hoisted.extend(hoisted);
        steps.push(self.ordered(
            span,
            Code::Bounds,
            &[self.spec_int(0), index.number, self.spec_int(strings.count - 1)],
        ));
        let value = self.converted(span, Conversion::As, Scalar::I64, ty, index.value);
        steps.push(cx.node(Set {
            span,
            ty: Type::I64,
            place: cx.node(PlaceVar { span, name: at.name }),
            value,
        }));
        let (container, base) = (strings.table, cx.node(PlaceConst { span, name: strings.name }));
        let [lo, hi] =
            [at.value, self.binary(span, Op::Add, Scalar::I64, at.value, self.int(Scalar::I64, 1))].map(
                |index| {
                    let start = cx.node(Read {
                        span,
                        ty: strings.start.into(),
                        place: cx.node(PlaceElement { span, container, base, index }),
                    });
                    self.converted(span, Conversion::As, Scalar::I64, strings.start.into(), start)
                },
            );
        let base = cx.node(PlaceText { span, bytes: strings.text });
        cx.node(PlaceSlice { span, container: Type::TEXT, base, lo: self.block(span, steps, lo), hi })
    }

    pub fn spec_string(&mut self, span: Span, strings: Strings, index: from::Expr<'a>) -> TypedSpec<'a> {
        let (cx, at) = (self.cx, self.repeated(span, |this| this.spec_as_int(index))?);
        let base = cx.node(SpecConst { span, name: strings.name });
        let [lo, hi] = [at, self.pair(span, Op::Add, at, self.spec_int(1))]
            .map(|index| cx.node(SpecGet { span, base, index }));
        Ok((
            cx.node(SpecSlice { span, base: cx.node(SpecText { span, bytes: strings.text }), lo, hi }),
            Type::TEXT,
        ))
    }
}
