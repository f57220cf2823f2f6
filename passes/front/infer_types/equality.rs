//! Two structs, enums, arrays or buffers are equal if their parts are.

use sysi_ir::float::Operation::ToBits;
use sysi_ir::form::Build;
use sysi_ir::tree::typed::*;
use sysi_ir::tree::{Connective, Op, Quantifier, UnaryOp};
use sysi_ir::{Mode, Span, Type};

use super::Checked;
use super::code::Body;
use super::instances::Argument;

/// Whether `=` compares these part by part. Rows of any kind can be compared.
pub fn has_like_parts(a: Type, b: Type) -> bool {
    a == b && (a.is_aggregate() || a.is_pair()) || a.row().is_some() && a.row() == b.row()
}

impl<'a> Body<'_, '_, 'a> {
    pub fn equal(&mut self, span: Span, ty: Type, operands: [Spec<'a>; 2]) -> Spec<'a> {
        self.alike_by(span, false, ty, operands)
    }

    /// `by_bits` has floats compared as words are, so that a NaN is like its copy and 0 is unlike -0.
    pub fn alike_by(&mut self, span: Span, by_bits: bool, ty: Type, [lhs, rhs]: [Spec<'a>; 2]) -> Spec<'a> {
        let (cx, ty) = (self.cx, self.tables.plain(ty));
        let parts: Vec<Spec> = if let Some(element) = ty.element() {
            let (index, [hi, other]) =
                (self.fresh.name(), [lhs, rhs].map(|base| cx.node(SpecLen { span, base })));
            let at = cx.node(SpecVar { span, name: index });
            let claim = self.alike_by(
                span,
                by_bits,
                element,
                [lhs, rhs].map(|base| cx.node(SpecGet { span, base, index: at })),
            );
            let each = SpecQuantified {
                span,
                quantifier: Quantifier::Forall,
                index,
                lo: self.spec_int(0),
                hi,
                claim,
            };
            vec![self.equal(span, Type::Int, [hi, other]), cx.node(each)]
        } else if let Type::Struct(owner) = ty {
            let mut parts = Vec::from_iter(
                self.as_enum(ty)
                    .map(|_| self.pair(span, Op::Eq, self.spec_tag(span, lhs), self.spec_tag(span, rhs))),
            );
            for (variant, fields) in
                self.tables.groups(owner).into_iter().chain([(None, self.tables.ghosts_of(ty).to_vec())])
            {
                let each: Vec<_> = fields
                    .into_iter()
                    .map(|(name, ty)| {
                        self.alike_by(
                            span,
                            by_bits,
                            ty,
                            [lhs, rhs].map(|base| cx.node(SpecField { span, base, name })),
                        )
                    })
                    .collect();
                match variant {
                    Some(it) => parts.push(self.logic(
                        span,
                        Connective::Implies,
                        [self.spec_is(span, lhs, it), self.logic(span, Connective::And, each)],
                    )),
                    None => parts.extend(each),
                }
            }
            parts
        } else if let Some(format) = ty.float().filter(|_| by_bits) {
            let [lhs, rhs] = [lhs, rhs].map(|it| self.spec_float(span, ToBits.on(format), &[it]));
            return self.pair(span, Op::Eq, lhs, rhs);
        } else {
            return self.pair_of(span, Op::Eq, ty, [lhs, rhs]);
        };
        self.logic(span, Connective::And, parts)
    }

    /// `=` or `!=` in code, on copyable aggregates.
    pub fn compared(&mut self, span: Span, op: Op, ty: Type, operands: &[Expr<'a>]) -> Checked<Expr<'a>> {
        if self.tables.holds_ghosts(ty) {
            return Err(self.error(
                span,
                format!("`{}` has ghost fields, so only a specification can compare it", self.shown(ty)),
            ));
        }
        let (cx, mut steps, mut places) = (self.cx, Vec::new(), Vec::new());
        for (at, &value) in operands.iter().enumerate() {
            // A place is compared where it lies, unless a later operand could change it.
            let stays = operands[at + 1..]
                .iter()
                .all(|&it| matches!(it, Expr::Var(_)) || super::computed::is_plain(it));
            let place = if let (true, Expr::Var(var)) = (stays, value) {
                cx.node(PlaceVar { span, name: var.name })
            } else if let (true, Expr::Read(read)) = (stays, value) {
                read.place
            } else {
                cx.node(PlaceTemp { span, ty, value })
            };
            places.push(self.pinned(&mut steps, place));
        }
        let each = places.windows(2).map(|both| {
            let operand = self.same(span, ty, [both[0], both[1]])?;
            Ok(if op == Op::Eq {
                operand
            } else {
                cx.node(Unary { span, op: UnaryOp::Not, ty: Type::Bool, operand })
            })
        });
        let each = each.collect::<Checked<_>>()?;
        Ok(self.block(span, steps, self.all(span, each)))
    }

    fn all(&self, span: Span, tests: Vec<Expr<'a>>) -> Expr<'a> {
        match tests[..] {
            [] => self.cx.node(Bool { span, value: true }),
            [only] => only,
            _ => self.cx.node(Logic { span, op: Connective::And, operands: self.cx.list(tests) }),
        }
    }

    fn same(&mut self, span: Span, ty: Type, places: [Place<'a>; 2]) -> Checked<Expr<'a>> {
        let (cx, ty) = (self.cx, self.tables.plain(ty));
        if let Some(element) = ty.element() {
            let callee = self.tables.built_in(span, "equal", &[Argument::Type(element)])?;
            return Ok(cx.node(Call {
                span,
                callee,
                args: cx.list(places.map(|place| cx.node(ArgLend { span, mode: Mode::Ref, ty, place }))),
            }));
        }
        let Type::Struct(owner) = ty else {
            let [lhs, rhs] = places.map(|place| cx.node(Read { span, ty, place }));
            return Ok(match ty.float() {
                Some(format) => self.on_floats(span, Op::Eq, format, &[lhs, rhs]),
                None => cx.node(Binary { span, op: Op::Eq, ty, lhs, rhs }),
            });
        };
        let enumeration = self.as_enum(ty);
        let mut tests =
            Vec::from_iter(enumeration.map(|it| {
                self.binary(span, Op::Eq, it.tag, self.tag(it, places[0]), self.tag(it, places[1]))
            }));
        for (variant, fields) in self.tables.groups(owner) {
            let each = fields
                .into_iter()
                .map(|(name, ty)| self.same(span, ty, places.map(|base| self.member(base, owner, name))));
            let each = each.collect::<Checked<Vec<_>>>()?;
            match enumeration.zip(variant) {
                Some((it, variant)) => {
                    let operands = cx.list([self.has_variant(it, places[0], variant), self.all(span, each)]);
                    tests.push(cx.node(Logic { span, op: Connective::Implies, operands }))
                }
                None => tests.extend(each),
            }
        }
        Ok(self.all(span, tests))
    }
}
