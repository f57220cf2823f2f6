//! The types of specifications and proofs.
//!
//! Claim: a specification that passes has the type that is returned, and calls only a `spec` or a transparent `fn`. So
//! each term that `prove` builds from it is well sorted.

use super::*;
use crate::ir::tree::{Connective, Op, Quantifier, SpecOp};
use crate::ir::types::MAX_LEN;

impl<'a> Scope<'_, 'a> {
    pub(super) fn spec_of(&mut self, spec: Spec<'a>, wanted: Type) -> Checked {
        let found = self.spec(spec)?;
        if lends_as(found, wanted) { Ok(()) } else { expect(found, wanted, spec.span()) }
    }

    pub(super) fn spec_number(&mut self, spec: Spec<'a>) -> Checked {
        require(
            matches!(self.spec(spec)?, Type::Int | Type::Scalar(_)),
            spec.span(),
            "expected an `int` or a word",
        )
    }

    fn apply(
        &mut self,
        span: Span,
        callee: Name,
        is_right_kind: fn(Decl) -> bool,
        args: &[Spec<'a>],
    ) -> Checked<Type> {
        let (params, result) = self.callee(callee, is_right_kind, span)?;
        require(params.len() == args.len(), span, "this call has the wrong number of arguments")?;
        params
            .iter()
            .zip(args)
            .try_for_each(|(param, &arg)| self.spec_of(arg, param.ty.in_spec()))
            .map(|()| result)
    }

    pub(super) fn spec(&mut self, spec: Spec<'a>) -> Checked<Type> {
        let span = spec.span();
        let ty = match spec {
            Spec::Int(_) => Type::Int,
            Spec::Word(node) => {
                require(node.ty.is_word() && node.ty.holds(node.value), span, "this is no word")
                    .map(|()| node.ty.into())?
            }
            Spec::Bool(_) => Type::Bool,
            Spec::Text(_) => Type::TEXT,
            Spec::Var(node) => self.variable(node.name, true, span)?,
            Spec::Result(_) => self
                .result
                .filter(|ty| ty.has_value())
                .map_or_else(|| invalid(span, "there is no result"), Ok)?,
            Spec::Const(&SpecConst { name, .. }) | Spec::Data(&SpecData { name, .. }) => {
                self.data(name, Some(false), span)?
            }
            Spec::Global(node) => self.data(node.name, Some(true), span)?,
            Spec::Field(node) => {
                self.spec(node.base).and_then(|base| self.any_field(base, node.name, span))?
            }
            Spec::Get(node) => {
                self.spec_number(node.index).and_then(|()| element(self.spec(node.base)?, span))?
            }
            Spec::Len(node) => element(self.spec(node.base)?, span).map(|_| Type::Int)?,
            Spec::Slice(node) => {
                self.spec_of(node.lo, Type::Int).and_then(|()| self.spec_of(node.hi, Type::Int))?;
                let is_short = matches!((node.lo, node.hi), (Spec::Int(SpecInt { value: 0, .. }), Spec::Binary(SpecBinary { op: Op::Min, rhs: Spec::Int(most), .. })) if most.value <= MAX_LEN.into());
                let ty = slice(self.spec(node.base)?, span)?;
                ty.row().filter(|_| is_short).map_or(ty, Type::Buf)
            }
            Spec::Binary(node) => {
                let ty = self.spec(node.lhs)?;
                require(operates_on(node.op, ty), span, "the operator is not defined on this type")?;
                if node.op.is_shift() { self.spec_number(node.rhs) } else { self.spec_of(node.rhs, ty) }
                    .map(|()| node.op.result(ty))?
            }
            Spec::Unary(node) => {
                let ty = self.spec(node.operand)?;
                require(unary_operates_on(node.op, ty), span, "the operator is not defined on this type")
                    .map(|()| ty)?
            }
            Spec::Logic(node) => {
                require(
                    node.op != Connective::Implies || node.operands.len() == 2,
                    span,
                    "`=>` has two operands",
                )?;
                node.operands
                    .iter()
                    .try_for_each(|&operand| self.spec_of(operand, Type::Bool))
                    .map(|()| Type::Bool)?
            }
            Spec::If(node) => {
                let ty = self.spec_of(node.test, Type::Bool).and_then(|()| self.spec(node.then))?;
                expect(self.spec(node.otherwise)?, ty, span).map(|()| ty)?
            }
            Spec::Number(node) => require(
                matches!(self.spec(node.operand)?, Type::Scalar(_) | Type::Bool),
                span,
                "expected a word or a `bool`",
            )
            .map(|()| Type::Int)?,
            Spec::Wrap(node) => self.spec_number(node.operand).map(|()| node.to.into())?,
            Spec::Float(node) => {
                require(
                    node.operands.len() == node.op.arity(),
                    span,
                    "this operator has the wrong number of operands",
                )?;
                node.operands
                    .iter()
                    .try_for_each(|&operand| self.spec_of(operand, node.op.operand()))
                    .map(|()| node.op.result())?
            }
            Spec::Apply(node) => {
                let is_callable = |decl: Decl| match decl {
                    Decl::Fn(node) => {
                        node.result.has_value()
                            && node.clauses.iter().any(|it| matches!(it, Clause::Transparent(_)))
                    }
                    Decl::SpecFn(_) => true,
                    Decl::Struct(_)
                    | Decl::Const(_)
                    | Decl::Global(_)
                    | Decl::Data(_)
                    | Decl::Extern(_)
                    | Decl::Lemma(_) => false,
                };
                self.apply(span, node.callee, is_callable, node.args)?
            }
            Spec::Built(node) => self.built(node)?,
            Spec::Old(node) => self.spec(node.operand)?,
            Spec::Kept(node) => self.spec_of(node.claim, Type::Bool).map(|()| Type::Bool)?,
            Spec::Is(node) => {
                let (owner, _) = self.variant(node.owner, node.variant, span)?;
                self.spec_of(node.base, owner.ty()).map(|()| Type::Bool)?
            }
            Spec::Match(node) => self.alternatives(node)?,
            Spec::Equal(node) => {
                check_spec_type(self.layouts, node.ty).or_else(|why| invalid(span, why))?;
                let wanted = node.ty.row().map_or(node.ty.in_spec(), Type::Seq);
                self.spec_of(node.lhs, wanted)
                    .and_then(|()| self.spec_of(node.rhs, wanted))
                    .map(|()| Type::Bool)?
            }
            Spec::LoadBytes(node) => {
                data::check_bytes(self.spec(node.row)?, span)?;
                self.spec_of(node.at, Type::Int).map(|()| node.ty.into())?
            }
            Spec::Variant(node) => {
                let (ty, layouts) = (Type::Struct(node.owner), self.layouts);
                let mut variants = crate::ir::Variant::with_fields(layouts.variants(ty));
                let found = variants.find(|(it, own)| it.name == node.name && own.len() == node.fields.len());
                let (_, own) = found.map_or_else(|| invalid(span, "there is no such variant"), Ok)?;
                let mut fields = layouts.fields(node.owner)[own].iter().zip(node.fields);
                fields.try_for_each(|(field, &value)| self.part(value, field.ty)).map(|()| ty)?
            }
            // A chain of comparisons repeats an operand, so an index may be bound more than once.
            Spec::Quantified(node) => self.scoped(|this| {
                this.spec_of(node.lo, Type::Int).and_then(|()| this.spec_of(node.hi, Type::Int))?;
                let ty = if node.quantifier == Quantifier::Sum { Type::Int } else { Type::Bool };
                let hides =
                    this.variables.insert(node.index, Variable { ty: Type::Int, is_ghost: true }).is_some();
                require(!hides, span, "this index hides a variable")
                    .and_then(|()| this.spec_of(node.claim, ty))
                    .map(|()| ty)
            })?,
        };
        Ok(ty.in_spec())
    }

    /// What is kept as a `ty`. An integer must have been brought into its range.
    fn part(&mut self, value: Spec<'a>, ty: Type) -> Checked {
        let fits = ty.in_spec() == ty || matches!(value, Spec::Wrap(it) if ty == it.to.into());
        require(fits, value.span(), "this may not fit its type")
            .and_then(|()| self.spec_of(value, ty.in_spec()))
    }

    fn built(&mut self, &SpecBuilt { span, op, ty, operands }: &SpecBuilt<'a>) -> Checked<Type> {
        check_spec_type(self.layouts, ty).or_else(|why| invalid(span, why))?;
        let each = |ty| vec![ty; operands.len()];
        let (parts, result) = match (op, ty) {
            (SpecOp::SeqOf, Type::Seq(&element)) => (each(element), ty),
            (SpecOp::Concat, Type::Seq(_)) if !operands.is_empty() => (each(ty), ty),
            (SpecOp::Update, Type::Seq(&element)) => (vec![ty, Type::Int, element], ty),
            (SpecOp::Count, Type::Seq(&element)) => (vec![ty, element.in_spec()], Type::Int),
            (SpecOp::Permutation, Type::Seq(_)) => (vec![ty; 2], Type::Bool),
            (SpecOp::Pow, Type::Int) => (vec![ty; 2], ty),
            (SpecOp::Zero, _) => (Vec::new(), ty),
            (SpecOp::New, _) if ty.is_aggregate() && self.layouts.variants(ty).is_empty() => {
                let mut parts: Vec<_> =
                    self.layouts.parts(ty).take(operands.len() + 1).map(|it| it.1).collect();
                if let Type::Struct(owner) = ty
                    && let Decl::Struct(node) = self.declared[&owner]
                {
                    parts.extend(ghost_fields(node).map(|it| it.ty));
                }
                (parts, ty)
            }
            _ => return invalid(span, "the operator is not defined on this type"),
        };
        require(parts.len() == operands.len(), span, "this has the wrong number of operands")?;
        operands.iter().zip(parts).try_for_each(|(&operand, ty)| self.part(operand, ty)).map(|()| result)
    }

    /// The type of a place in a specification, and whether it lies within a ghost.
    #[expect(clippy::wildcard_enum_match_arm, reason = "any other is refused")]
    fn target(&mut self, place: Spec<'a>) -> Checked<(Type, bool)> {
        let (span, ty) = (place.span(), self.spec(place)?);
        match place {
            Spec::Var(node) => Ok((ty, self.ghosts.contains(&node.name))),
            Spec::Global(_) => Ok((ty, false)),
            Spec::Field(node) => self.target(node.base).and_then(|(base, is_ghost)| {
                Ok((
                    self.any_field(base, node.name, span)?,
                    is_ghost || self.ghost_field(base, node.name).is_some(),
                ))
            }),
            Spec::Get(node) => {
                self.target(node.base).and_then(|(base, is_ghost)| Ok((element(base, span)?, is_ghost)))
            }
            Spec::Slice(node) => self.target(node.base).map(|_| (ty, false)),
            _ => invalid(span, "expected a place"),
        }
    }

    pub(super) fn proof(&mut self, proof: Proof<'a>) -> Checked {
        match proof {
            Proof::Assert(&ProofAssert { claim, .. }) | Proof::Assume(&ProofAssume { claim, .. }) => {
                self.spec_of(claim, Type::Bool)
            }
            Proof::Ghost(node) => {
                self.ghosts.insert(node.name);
                check_spec_type(self.layouts, node.ty).or_else(|why| invalid(node.span, why))?;
                self.spec_of(node.value, node.ty)
                    .and_then(|()| self.declare(node.name, node.ty, true, node.span))
            }
            Proof::Set(node) => {
                let is_ghost = self.target(node.place)? == (node.ty, true);
                require(is_ghost, node.span, "expected a ghost of this type")
                    .and_then(|()| self.part(node.value, node.ty))
            }
            Proof::Reveal(_) => Ok(()),
            Proof::By(node) => {
                self.spec_of(node.claim, Type::Bool).and_then(|()| self.scoped(|this| this.proof(node.steps)))
            }
            Proof::Use(node) => {
                self.apply(node.span, node.lemma, |decl| matches!(decl, Decl::Lemma(_)), node.args).map(drop)
            }
            Proof::Do(node) => self.scoped(|this| node.steps.iter().try_for_each(|&step| this.proof(step))),
            Proof::If(node) => {
                self.spec_of(node.test, Type::Bool)?;
                [node.then, node.otherwise]
                    .into_iter()
                    .try_for_each(|arm| self.scoped(|this| this.proof(arm)))
            }
        }
    }
}
