//! Evaluates specifications. One whose value is unspecified, or needs more than 128 bits or too
//! much work, has none here.

use super::values::number;
use super::*;
use sysi_ir::tree::{Connective, Quantifier};

/// The calls and quantifier turns that one specification may take.
pub const BUDGET: u32 = 2_000_000;

#[derive(Clone, Copy)]
pub enum Meaning {
    /// Of type `int`, `bool` or a word.
    Number(i128, Type),
    Struct(Cell),
    /// The type of a container, its first element's address, and its length.
    Sequence(Type, i64, i64),
}

impl<'a> Interpreter<'a, '_, '_> {
    pub(super) fn meaning_of(&mut self, cell: Cell) -> Option<Meaning> {
        Some(match cell.ty {
            Type::Struct(_) => Meaning::Struct(cell),
            ty if ty.element().is_some() => self
                .elements(Span::NONE, cell)
                .ok()
                .map(|[first, length]| Meaning::Sequence(ty, first, length))?,
            ty => Meaning::Number(number(self.read(Span::NONE, cell).ok()?[0], ty), ty.in_spec()),
        })
    }

    pub(super) fn spec_number(&mut self, spec: Spec<'a>) -> Option<(i128, Type)> {
        if let Meaning::Number(value, ty) = self.spec(spec)? { Some((value, ty)) } else { None }
    }

    pub(super) fn holds(&mut self, spec: Spec<'a>) -> Option<bool> {
        self.spec_number(spec).map(|(value, _)| value != 0)
    }

    fn sequence(&mut self, spec: Spec<'a>) -> Option<(Type, i64, i128)> {
        if let Meaning::Sequence(ty, first, length) = self.spec(spec)? {
            Some((ty, first, length.into()))
        } else {
            None
        }
    }

    fn spend(&mut self) -> Option<()> {
        self.frame.proof.budget =
            self.frame.proof.budget.checked_sub(1).filter(|_| self.world.has_stack_left())?;
        Some(())
    }

    /// Evaluates `work` where only `bindings` are in scope.
    pub(super) fn with_bindings<T>(
        &mut self,
        bindings: impl IntoIterator<Item = (Name, Meaning)>,
        work: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let proof = &mut self.frame.proof;
        let outer = (
            std::mem::replace(&mut proof.bound, bindings.into_iter().collect()),
            std::mem::take(&mut proof.in_old),
        );
        let result = work(self);
        (self.frame.proof.bound, self.frame.proof.in_old) = outer;
        result
    }

    pub(super) fn arguments(&mut self, params: &[Param], args: &[Spec<'a>]) -> Option<Vec<(Name, Meaning)>> {
        params.iter().zip(args).map(|(param, &arg)| Some((param.name, self.spec(arg)?))).collect()
    }

    pub(super) fn spec(&mut self, spec: Spec<'a>) -> Option<Meaning> {
        let truth = |value: bool| Meaning::Number(value.into(), Type::Bool);
        Some(match spec {
            Spec::Int(node) => Meaning::Number(node.value, Type::Int),
            Spec::Word(node) => Meaning::Number(node.value, node.ty.into()),
            Spec::Bool(node) => truth(node.value),
            Spec::Text(node) => self
                .text(node.span, node.bytes)
                .ok()
                .map(|[first, length]| Meaning::Sequence(Type::TEXT, first, length))?,
            Spec::Var(node) => match self.frame.proof.lookup(node.name) {
                Some(meaning) => meaning,
                None => self.meaning_of(*self.frame.variables.get(&node.name)?)?,
            },
            Spec::Result(_) => self.frame.proof.result?,
            Spec::Const(&SpecConst { span, name })
            | Spec::Data(&SpecData { span, name })
            | Spec::Global(&SpecGlobal { span, name }) => {
                self.data(span, name).ok().and_then(|cell| self.meaning_of(cell))?
            }
            Spec::Field(node) => {
                let Meaning::Struct(Cell { ty: Type::Struct(owner), address }) = self.spec(node.base)? else {
                    return None;
                };
                let field = self.layouts.field(owner, node.name)?;
                self.has_field(Cell { ty: Type::Struct(owner), address }, node.name).then_some(())?;
                self.meaning_of(Cell { ty: field.ty, address: address + i64::from(field.offset) })?
            }
            Spec::Get(node) => {
                let ((ty, first, length), (index, _)) =
                    (self.sequence(node.base)?, self.spec_number(node.index)?);
                self.meaning_of((0..length).contains(&index).then(|| self.element(ty, first, index as i64))?)?
            }
            Spec::Len(node) => Meaning::Number(self.sequence(node.base)?.2, Type::Int),
            Spec::Slice(node) => {
                let ((ty, first, length), (lo, _), (hi, _)) =
                    (self.sequence(node.base)?, self.spec_number(node.lo)?, self.spec_number(node.hi)?);
                (0 <= lo && lo <= hi && hi <= length).then(|| {
                    Meaning::Sequence(ty, self.element(ty, first, lo as i64).address, (hi - lo) as i64)
                })?
            }
            Spec::Binary(node) => {
                let ((lhs, ty), (rhs, _)) = (self.spec_number(node.lhs)?, self.spec_number(node.rhs)?);
                if let (Some(adversary), Type::Bool) = (&mut self.world.adversary, node.op.result(ty)) {
                    adversary.notice([lhs, rhs]);
                }
                let value = node
                    .op
                    .apply(ty, lhs, rhs)
                    .or_else(|code| if code == Code::Shift { Ok(0) } else { Err(code) });
                Meaning::Number(value.ok()?, node.op.result(ty))
            }
            Spec::Unary(node) => self
                .spec_number(node.operand)
                .and_then(|(value, ty)| Some(Meaning::Number(node.op.apply(ty, value).ok()?, ty)))?,
            Spec::Logic(node) => {
                let (deciding, last) = (node.op != Connective::And, node.operands.len().saturating_sub(1));
                let is_premise = |at: usize| node.op == Connective::Implies && at < last;
                truth(self.first_equal(
                    deciding,
                    node.operands.iter().enumerate(),
                    |this, (at, &operand)| Some(this.holds(operand)? != is_premise(at)),
                )?)
            }
            Spec::If(node) => self
                .holds(node.test)
                .and_then(|test| self.spec(if test { node.then } else { node.otherwise }))?,
            Spec::Number(node) => Meaning::Number(self.spec_number(node.operand)?.0, Type::Int),
            Spec::Wrap(node) => Meaning::Number(
                node.to.wrap(self.spec_number(node.operand)?.0),
                Type::from(node.to).in_spec(),
            ),
            Spec::Apply(node) => {
                let Decl::SpecFn(callee) = self.decls[&node.callee] else { return None };
                let bindings = self.spend().and_then(|()| self.arguments(callee.params, node.args))?;
                self.with_bindings(bindings, |this| this.spec(callee.body))?
            }
            Spec::Kept(node) => self.spec(node.claim)?,
            Spec::Variant(node) => self.spec_variant(node)?,
            Spec::Old(node) => {
                let was_in_old = std::mem::replace(&mut self.frame.proof.in_old, true);
                let value = self.spec(node.operand);
                self.frame.proof.in_old = was_in_old;
                value?
            }
            Spec::Quantified(node) => {
                let (lo, hi) = (self.spec_number(node.lo)?.0, self.spec_number(node.hi)?.0);
                let instance = |this: &mut Self, index| {
                    this.spend()?;
                    this.frame.proof.bound.insert(node.index, Meaning::Number(index, Type::Int));
                    this.holds(node.claim)
                };
                let is_cut_short = hi.saturating_sub(lo) > BUDGET.into();
                let deciding = node.quantifier == Quantifier::Exists;
                truth(
                    self.first_equal(deciding, (lo..hi).take(BUDGET as usize), instance)
                        .filter(|&value| value == deciding || !is_cut_short)?,
                )
            }
        })
    }

    /// One whose fields are all numbers.
    fn spec_variant(&mut self, node: &SpecVariant<'a>) -> Option<Meaning> {
        let cell = self.new_cell(node.span, Type::Struct(node.owner)).ok()?;
        let variant = self.layouts.variants(cell.ty).iter().find(|variant| variant.name == node.name)?;
        self.write(node.span, self.all_parts(cell)[0], &[variant.code as i64]).ok()?;
        for (&part, &field) in self.parts(cell)[1..].iter().zip(node.fields) {
            let (value, _) = self
                .spec_number(field)
                .filter(|&(value, _)| part.ty.scalar().is_none_or(|ty| ty.holds(value)))?;
            self.write(node.span, part, &[value as i64]).ok()?;
        }
        Some(Meaning::Struct(cell))
    }

    /// `deciding` if some item has that value; the opposite if all are known not to.
    fn first_equal<T>(
        &mut self,
        deciding: bool,
        items: impl Iterator<Item = T>,
        value: impl std::ops::Fn(&mut Self, T) -> Option<bool>,
    ) -> Option<bool> {
        let mut all_known = true;
        for item in items {
            match value(self, item) {
                Some(found) if found == deciding => return Some(deciding),
                None if self.frame.proof.budget == 0 => return None,
                found => all_known &= found.is_some(),
            }
        }
        all_known.then_some(!deciding)
    }
}
