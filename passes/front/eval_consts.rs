//! `declassified` -> `evaluated`: constants and the first values of globals are computed.
//!
//!     (const ROWS u8 (* u8 (u8 4) (u8 4))) ... (read u8 (const ROWS))  =>  (u8 16)
//!
//! A scalar or string stands wherever it was named. A struct or array becomes data.
//!
//! Claim: each value is what code would compute, since the operators are those of the one table, with its obligations.

use rustc_hash::FxHashMap;

use crate::constant;
use sysi_framework::Context;
use sysi_ir::abi::Layouts;
use sysi_ir::float::Operation::FromBits;
use sysi_ir::form::Build;
use sysi_ir::tree::declassified as from;
use sysi_ir::tree::declassified::visit::Visit;
use sysi_ir::tree::evaluated::*;
use sysi_ir::{Attributes, Code, Name, Scalar, Span, Storage, Type, limits};

pub fn run<'a>(cx: &Context<'a>, program: from::Program<'a>) -> Program<'a> {
    evaluator(cx, program).fold_program(program)
}

/// Each constant's name, type and value, in the order of the source.
pub fn values<'a>(cx: &Context<'a>, program: from::Program<'a>) -> Vec<(Name, Type, Datum<'a>)> {
    let (mut evaluator, mut shared) = (evaluator(cx, program), FxHashMap::default());
    let value = |decl: &from::Decl| {
        let from::Decl::Const(node) = decl else { return None };
        if node.name.as_str().starts_with(sysi_ir::abi::platform::BUILT_IN_PREFIX) {
            return None;
        }
        let (ty, value) = evaluator.constant(node.name)?;
        Some((node.name, ty, evaluator.written_out(value, &mut shared)))
    };
    program.decls.iter().filter_map(value).collect()
}

fn evaluator<'c, 'a>(cx: &'c Context<'a>, program: from::Program<'a>) -> EvalConsts<'c, 'a> {
    let constant = |decl: &from::Decl<'a>| {
        if let from::Decl::Const(node) = *decl { Some((node.name, node)) } else { None }
    };
    let (declared, layouts) =
        (program.decls.iter().filter_map(constant).collect(), Layouts::of_module(&program));
    EvalConsts { cx, layouts, declared, values: FxHashMap::default(), data_bytes: 0 }
}

struct EvalConsts<'c, 'a> {
    cx: &'c Context<'a>,
    layouts: Layouts,
    /// The constants that nothing has asked for yet.
    declared: FxHashMap<Name, &'a from::Const<'a>>,
    values: FxHashMap<Name, (Type, Datum<'a>)>,
    data_bytes: u64,
}

/// Evaluates each constant that an expression names.
impl<'a> Visit<'a> for EvalConsts<'_, 'a> {
    fn visit_place(&mut self, place: from::Place<'a>) {
        if let from::Place::Const(constant) = place {
            self.constant(constant.name);
        }
    }
}

impl<'a> EvalConsts<'_, 'a> {
    fn evaluate(&mut self, value: from::Expr<'a>) -> Datum<'a> {
        self.visit_expr(value);
        let known = |name| self.values.get(&name).map(|&(_, datum)| datum);
        constant::evaluate(self.cx.arena, from::widen_expr(self.cx.arena, &value), &known).unwrap_or_else(
            |error| {
                self.cx.report(error);
                self.cx.node(DatumZero {})
            },
        )
    }

    fn constant(&mut self, name: Name) -> Option<(Type, Datum<'a>)> {
        if let Some(node) = self.declared.remove(&name) {
            let datum = self.evaluate(node.value);
            self.values.insert(name, (node.ty, datum));
        }
        self.values.get(&name).copied()
    }

    /// The value with no part that names a constant.
    fn written_out(&mut self, value: Datum<'a>, shared: &mut FxHashMap<Name, Datum<'a>>) -> Datum<'a> {
        match value {
            Datum::Parts(node) => {
                let parts: Vec<_> = node.parts.iter().map(|&part| self.written_out(part, shared)).collect();
                self.cx.node(DatumParts { parts: self.cx.list(parts) })
            }
            Datum::Same(&DatumSame { name }) => {
                if !shared.contains_key(&name) {
                    let whole = self.written_out(self.values[&name].1, shared);
                    shared.insert(name, whole);
                }
                shared[&name]
            }
            Datum::Number(_) | Datum::Text(_) | Datum::Zero(_) => value,
        }
    }

    fn literal(&mut self, span: Span, name: Name) -> Option<(Type, Expr<'a>)> {
        match self.constant(name)? {
            (ty @ Type::Scalar(scalar), Datum::Number(&DatumNumber { value })) => {
                Some((ty, self.cx.node(Int { span, ty: scalar, value })))
            }
            (ty @ Type::Float(format), Datum::Number(&DatumNumber { value })) => {
                let operands = self.cx.list([self.cx.node(Int { span, ty: format.word(), value })]);
                Some((ty, self.cx.node(Float { span, op: FromBits.on(format), operands })))
            }
            (ty @ Type::Device(_), Datum::Number(&DatumNumber { value })) => {
                let [base, index] = [value, 0]
                    .map(|value| self.cx.node(Int { span, ty: Scalar::wsize(self.layouts.target), value }));
                Some((ty, self.cx.node(Displace { span, ty, base, index, stride: 1 })))
            }
            (ty, Datum::Number(number)) => Some((ty, self.cx.node(Bool { span, value: number.value != 0 }))),
            _ => None,
        }
    }

    fn data(
        &mut self,
        span: Span,
        name: Name,
        variable: Option<(Storage, Attributes)>,
        ty: Type,
        mut value: Datum<'a>,
    ) -> Decl<'a> {
        let (storage, attributes) = variable.unwrap_or_default();
        let writable = variable.is_some() && storage != Storage::Region;
        let is_free = variable.is_some() && matches!(value, Datum::Zero(_));
        self.data_bytes += if is_free { 0 } else { self.layouts.size(ty).into() };
        if !is_free && self.data_bytes > limits::DATA_BYTES {
            let limit = limits::DATA_BYTES >> 20;
            self.cx.error(
                Code::Limit,
                span,
                format!("constants and globals are too large together; the limit is {limit} MiB"),
            );
            value = self.cx.node(DatumZero {});
        }
        self.cx.node(Data { span, name, writable, storage, attributes, ty, value })
    }
}

impl<'a> FromDeclassified<'a> for EvalConsts<'_, 'a> {
    fn arena(&self) -> &'a bumpalo::Bump {
        self.cx.arena
    }

    fn fold_const(&mut self, node: &'a from::Const<'a>) -> Decl<'a> {
        let value = self.constant(node.name).map_or(self.cx.node(DatumZero {}), |(_, datum)| datum);
        self.data(node.span, node.name, None, node.ty, value)
    }

    fn fold_global(&mut self, node: &'a from::Global<'a>) -> Decl<'a> {
        let value = self.evaluate(node.value);
        self.data(node.span, node.name, Some((node.storage, node.attributes)), node.ty, value)
    }

    fn fold_read(&mut self, read: &'a from::Read<'a>) -> Expr<'a> {
        let named = if let from::Place::Const(constant) = read.place {
            self.literal(read.span, constant.name)
        } else {
            None
        };
        named.map_or_else(|| walk_read(self, read), |(_, literal)| literal)
    }

    fn fold_place_const(&mut self, &from::PlaceConst { span, name }: &'a from::PlaceConst) -> Place<'a> {
        match (self.literal(span, name), self.constant(name)) {
            (Some((ty, value)), _) => self.cx.node(PlaceTemp { span, ty, value }),
            (_, Some((_, Datum::Text(text)))) => self.cx.node(PlaceText { span, bytes: text.bytes }),
            _ => self.cx.node(PlaceData { span, name }),
        }
    }

    fn fold_spec_const(&mut self, &from::SpecConst { span, name }: &'a from::SpecConst) -> Spec<'a> {
        let cx = self.cx;
        match self.constant(name) {
            Some((Type::Bool, Datum::Number(number))) => cx.node(SpecBool { span, value: number.value != 0 }),
            Some((Type::Scalar(ty), Datum::Number(number))) if ty.is_word() => {
                cx.node(SpecWord { span, ty, value: number.value })
            }
            Some((Type::Scalar(_), Datum::Number(number))) => cx.node(SpecInt { span, value: number.value }),
            Some((Type::Float(format), Datum::Number(&DatumNumber { value }))) => {
                let operands = cx.list([cx.node(SpecWord { span, ty: format.word(), value })]);
                cx.node(SpecFloat { span, op: FromBits.on(format), operands })
            }
            Some((_, Datum::Text(text))) => cx.node(SpecText { span, bytes: text.bytes }),
            _ => cx.node(SpecData { span, name }),
        }
    }
}
