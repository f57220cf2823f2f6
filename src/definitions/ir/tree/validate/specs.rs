//! The types of specifications and proofs.

use super::*;
use crate::ir::tree::Connective;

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
        params.iter().zip(args).try_for_each(|(param, &arg)| self.spec_of(arg, param.ty)).map(|()| result)
    }

    fn spec(&mut self, spec: Spec<'a>) -> Checked<Type> {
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
            Spec::Field(node) => self.spec(node.base).and_then(|base| self.field(base, node.name, span))?,
            Spec::Get(node) => {
                self.spec_number(node.index).and_then(|()| element(self.spec(node.base)?, span))?
            }
            Spec::Len(node) => element(self.spec(node.base)?, span).map(|_| Type::Int)?,
            Spec::Slice(node) => {
                self.spec_of(node.lo, Type::Int).and_then(|()| self.spec_of(node.hi, Type::Int))?;
                slice(self.spec(node.base)?, span)?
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
            Spec::Apply(node) => {
                self.apply(span, node.callee, |decl| matches!(decl, Decl::SpecFn(_)), node.args)?
            }
            Spec::Old(node) => self.spec(node.operand)?,
            Spec::Kept(node) => self.spec_of(node.claim, Type::Bool).map(|()| Type::Bool)?,
            Spec::Variant(node) => {
                let (ty, layouts) = (Type::Struct(node.owner), self.layouts);
                let mut variants = crate::ir::Variant::with_fields(layouts.variants(ty));
                let found = variants.find(|(it, own)| it.name == node.name && own.len() == node.fields.len());
                let (_, own) = found.map_or_else(|| invalid(span, "there is no such variant"), Ok)?;
                let mut fields = layouts.fields(node.owner)[own].iter().zip(node.fields);
                fields.try_for_each(|(field, &value)| self.spec_of(value, field.ty.in_spec())).map(|()| ty)?
            }
            // A chain of comparisons repeats an operand, so an index may be bound more than once.
            Spec::Quantified(node) => self.scoped(|this| {
                this.spec_of(node.lo, Type::Int).and_then(|()| this.spec_of(node.hi, Type::Int))?;
                let hides =
                    this.variables.insert(node.index, Variable { ty: Type::Int, is_ghost: true }).is_some();
                require(!hides, span, "this index hides a variable")
                    .and_then(|()| this.spec_of(node.claim, Type::Bool))
                    .map(|()| Type::Bool)
            })?,
        };
        Ok(ty.in_spec())
    }

    pub(super) fn proof(&mut self, proof: Proof<'a>) -> Checked {
        match proof {
            Proof::Assert(&ProofAssert { claim, .. }) | Proof::Assume(&ProofAssume { claim, .. }) => {
                self.spec_of(claim, Type::Bool)
            }
            Proof::Ghost(node) => expect(self.spec(node.value)?, node.ty, node.span)
                .and_then(|()| self.declare(node.name, node.ty, true, node.span)),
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
