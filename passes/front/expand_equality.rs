//! `arithmetic` -> `partwise`: two structs, enums, arrays or buffers are equal if their parts are.
//!
//!     (= a b)  =>  (and (= a.#tag b.#tag) (=> (= a.#tag 1) (= a.value b.value)))
//!
//! Code compares arrays by a call, and a specification by `forall`.
//!
//! Claim: each operand runs once, in order, and a field is read only once both values are known to have it.

#[path = "pieces.rs"]
mod pieces;

use rustc_hash::FxHashMap;
use sysi_framework::{Context, Fresh};
use sysi_ir::abi::Fields;
use sysi_ir::abi::Layouts;
use sysi_ir::float::Operation;
use sysi_ir::form::Build;
use sysi_ir::tree::arithmetic as from;
use sysi_ir::tree::partwise::{self as to, *};
use sysi_ir::tree::{Connective, Op, Quantifier, Signatures, UnaryOp};
use sysi_ir::{Mode, Name, Span, Type};

use self::ExpandEquality as Builder;

pub fn run<'a>(cx: &Context<'a>, program: from::Program<'a>) -> Program<'a> {
    let (signatures, mut ghosts) = (program.signatures(), FxHashMap::<Name, Fields>::default());
    for decl in program.decls {
        let from::Decl::Struct(node) = decl else { continue };
        for clause in node.clauses {
            if let from::Clause::GhostField(it) = clause {
                ghosts.entry(node.name).or_default().push((it.name, it.ty));
            }
        }
    }
    ExpandEquality {
        cx,
        layouts: &Layouts::of_module(&program),
        fresh: Fresh::new("same"),
        signatures,
        ghosts,
    }
    .fold_program(program)
}

struct ExpandEquality<'t, 'c, 'a> {
    cx: &'c Context<'a>,
    layouts: &'t Layouts,
    fresh: Fresh,
    signatures: Signatures<'a>,
    /// The ghost fields of each struct that has any.
    ghosts: FxHashMap<Name, Fields>,
}

impl<'a> ExpandEquality<'_, '_, 'a> {
    fn all(&self, span: Span, tests: Vec<Expr<'a>>) -> Expr<'a> {
        match tests[..] {
            [] => self.cx.node(Bool { span, value: true }),
            [only] => only,
            _ => self.cx.node(Logic { span, op: Connective::And, operands: self.cx.list(tests) }),
        }
    }

    fn same(&self, node: &from::Equal, ty: Type, places: [Place<'a>; 2]) -> Expr<'a> {
        let (cx, span, ty) = (self.cx, node.span, self.layouts.plain(ty));
        if let Some(element) = ty.row() {
            let compares = |name: &&Name| {
                let is_row =
                    |it: &Param| (it.mode, self.layouts.plain(it.ty)) == (Mode::Ref, Type::Buf(element));
                matches!(self.signatures.get(name), Some(([a, b], Type::Bool)) if is_row(a) && is_row(b))
            };
            let callee = *node.rows.iter().find(compares).expect("a valid `equal` can compare each array");
            return cx.node(Call {
                span,
                callee,
                args: cx.list(places.map(|place| cx.node(ArgLend { span, mode: Mode::Ref, ty, place }))),
            });
        }
        let Type::Struct(owner) = ty else {
            let [lhs, rhs] = places.map(|place| cx.node(Read { span, ty, place }));
            return match ty.float() {
                Some(format) => {
                    cx.node(Float { span, op: Operation::Eq.on(format), operands: cx.list([lhs, rhs]) })
                }
                None => cx.node(Binary { span, op: Op::Eq, ty, lhs, rhs }),
            };
        };
        let enumeration = self.layouts.as_enum(ty);
        let mut tests =
            Vec::from_iter(enumeration.map(|it| {
                self.binary(span, Op::Eq, it.tag, self.tag(it, places[0]), self.tag(it, places[1]))
            }));
        for (variant, fields) in self.layouts.groups(owner) {
            let each = fields
                .into_iter()
                .map(|(name, ty)| self.same(node, ty, places.map(|base| self.member(base, owner, name))));
            match enumeration.zip(variant) {
                Some((it, variant)) => {
                    let operands =
                        cx.list([self.has_variant(it, places[0], variant), self.all(span, each.collect())]);
                    tests.push(cx.node(Logic { span, op: Connective::Implies, operands }))
                }
                None => tests.extend(each),
            }
        }
        self.all(span, tests)
    }

    fn alike(&mut self, node: &from::SpecEqual, ty: Type, both @ [lhs, rhs]: [Spec<'a>; 2]) -> Spec<'a> {
        let (cx, span, ty) = (self.cx, node.span, self.layouts.plain(ty));
        if let Some(element) = ty.element() {
            let (index, [hi, other]) = (self.fresh.name(), both.map(|base| cx.node(SpecLen { span, base })));
            let at = cx.node(SpecVar { span, name: index });
            let (lo, claim) = (
                self.spec_int(0),
                self.alike(node, element, both.map(|base| cx.node(SpecGet { span, base, index: at }))),
            );
            let each = cx.node(SpecQuantified { span, quantifier: Quantifier::Forall, index, lo, hi, claim });
            return self.logic(span, Connective::And, [self.pair(span, Op::Eq, hi, other), each]);
        }
        let Type::Struct(owner) = ty else {
            let float = |op, operands: &[Spec<'a>]| {
                cx.node(SpecFloat { span, op, operands: cx.list(operands.iter().copied()) })
            };
            return match ty.float() {
                Some(format) if node.by_bits => {
                    let [lhs, rhs] = both.map(|it| float(Operation::ToBits.on(format), &[it]));
                    self.pair(span, Op::Eq, lhs, rhs)
                }
                Some(format) => float(Operation::Eq.on(format), &both),
                None => self.pair(span, Op::Eq, lhs, rhs),
            };
        };
        let tags = self
            .layouts
            .as_enum(ty)
            .map(|_| self.pair(span, Op::Eq, self.spec_tag(span, lhs), self.spec_tag(span, rhs)));
        let (mut parts, ghosts) =
            (Vec::from_iter(tags), self.ghosts.get(&owner).cloned().unwrap_or_default());
        for (variant, fields) in self.layouts.groups(owner).into_iter().chain([(None, ghosts)]) {
            let field =
                |(name, ty)| self.alike(node, ty, both.map(|base| cx.node(SpecField { span, base, name })));
            let each: Vec<_> = fields.into_iter().map(field).collect();
            match variant {
                Some(it) => {
                    let operands = [self.spec_is(span, lhs, it), self.logic(span, Connective::And, each)];
                    parts.push(self.logic(span, Connective::Implies, operands))
                }
                None => parts.extend(each),
            }
        }
        self.logic(span, Connective::And, parts)
    }
}

impl<'a> FromArithmetic<'a> for ExpandEquality<'_, '_, 'a> {
    fn arena(&self) -> &'a bumpalo::Bump {
        self.cx.arena
    }

    fn fold_decl(&mut self, decl: from::Decl<'a>) -> Decl<'a> {
        self.fresh.restart();
        walk_decl(self, decl)
    }

    fn fold_equal(&mut self, node @ &from::Equal { span, op, ty, .. }: &'a from::Equal<'a>) -> Expr<'a> {
        let (cx, operands, mut steps, mut places) =
            (self.cx, self.fold_expr_list(node.operands), Vec::new(), Vec::new());
        for (at, &value) in operands.iter().enumerate() {
            // A place is compared where it lies, unless a later operand could change it.
            let stays =
                operands[at + 1..].iter().all(|&it| matches!(it, Expr::Var(_)) || pieces::is_plain(it));
            let place = if let (true, Expr::Var(var)) = (stays, value) {
                cx.node(PlaceVar { span, name: var.name })
            } else if let (true, Expr::Read(read)) = (stays, value) {
                read.place
            } else {
                cx.node(PlaceTemp { span, ty, value })
            };
            places.push(self.held(self.layouts, &mut steps, place));
        }
        let each = places.windows(2).map(|both| {
            let operand = self.same(node, ty, [both[0], both[1]]);
            if op == Op::Eq {
                operand
            } else {
                cx.node(Unary { span, op: UnaryOp::Not, ty: Type::Bool, operand })
            }
        });
        self.block(span, steps, self.all(span, each.collect()))
    }

    fn fold_spec_equal(&mut self, node: &'a from::SpecEqual<'a>) -> Spec<'a> {
        let both = [self.fold_spec(node.lhs), self.fold_spec(node.rhs)];
        self.alike(node, node.ty, both)
    }
}
