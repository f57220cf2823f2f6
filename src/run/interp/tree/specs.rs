//! Evaluates specifications. One whose value is unspecified, or needs more than 128 bits or too
//! much work, has none here.

use super::meanings::{Meaning, flattened};
use super::*;
use sysi_ir::tree::{Connective, Quantifier, SpecOp};

/// The calls and quantifier turns that one specification may take.
pub const BUDGET: u32 = 2_000_000;

impl<'a> Interpreter<'a, '_, '_> {
    pub(super) fn spec_number(&mut self, spec: Spec<'a>) -> Option<(i128, Type)> {
        if let Meaning::Number(value, ty) = self.spec(spec)? { Some((value, ty)) } else { None }
    }

    pub(super) fn holds(&mut self, spec: Spec<'a>) -> Option<bool> {
        self.spec_number(spec).map(|(value, _)| value != 0)
    }

    pub(super) fn spend(&mut self, work: i128) -> Option<()> {
        let left = u32::try_from(work)
            .ok()
            .and_then(|work| self.frame.proof.budget.checked_sub(work))
            .filter(|_| self.world.has_stack_left());
        self.frame.proof.budget = left.unwrap_or(0);
        left.map(drop)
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
            Spec::Result(_) => self.frame.proof.result.clone()?,
            Spec::Const(&SpecConst { span, name })
            | Spec::Data(&SpecData { span, name })
            | Spec::Global(&SpecGlobal { span, name }) => {
                self.data(span, name).ok().and_then(|cell| self.meaning_of(cell))?
            }
            Spec::Field(node) => self.spec(node.base).and_then(|whole| self.part(&whole, node.name))?,
            Spec::Get(node) => {
                let (row, (index, _)) = (self.spec(node.base)?, self.spec_number(node.index)?);
                self.item(&row, index)?
            }
            Spec::Len(node) => Meaning::Number(self.spec(node.base)?.length()?, Type::Int),
            Spec::Slice(node) => {
                match (self.spec(node.base)?, self.spec_number(node.lo)?.0, self.spec_number(node.hi)?.0) {
                    (row, lo, hi) if lo < 0 || hi < lo || row.length()? < hi => return None,
                    (Meaning::Sequence(ty, first, _), lo, hi) => {
                        Meaning::Sequence(ty, self.element(ty, first, lo as i64).address, (hi - lo) as i64)
                    }
                    (Meaning::List(items), lo, hi) => {
                        self.spend(hi - lo).map(|()| Meaning::List(items[lo as usize..hi as usize].into()))?
                    }
                    _ => return None,
                }
            }
            Spec::Built(node) => self.built(node)?,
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
            Spec::Float(node) => {
                let operands = node.operands.iter().map(|&operand| Some(self.spec_number(operand)?.0));
                Meaning::Number(node.op.on_numbers(&operands.collect::<Option<Vec<_>>>()?), node.op.result())
            }
            Spec::Apply(node) => {
                let Decl::SpecFn(callee) = self.decls[&node.callee] else {
                    return self.transparent_call(node);
                };
                let bindings = self.spend(1).and_then(|()| self.arguments(callee.params, node.args))?;
                self.with_bindings(bindings, |this| this.spec(callee.body))?
            }
            Spec::Kept(node) => self.spec(node.claim)?,
            Spec::Variant(node) => self.spec_variant(node)?,
            Spec::Is(node) => {
                let (_, variant) = self.layouts.variant(node.owner, node.variant)?;
                truth(self.spec(node.base).and_then(|whole| self.key(&whole))? == variant.code.into())
            }
            Spec::Match(node) => self.spec_match(node)?,
            Spec::Equal(node) => {
                let both = [self.spec(node.lhs)?, self.spec(node.rhs)?];
                truth(self.alike(node.ty, node.by_bits, both)?)
            }
            Spec::LoadBytes(node) => self.spec_load(node)?,
            Spec::Old(node) => {
                let was_in_old = std::mem::replace(&mut self.frame.proof.in_old, true);
                let value = self.spec(node.operand);
                self.frame.proof.in_old = was_in_old;
                value?
            }
            Spec::Quantified(node) if node.quantifier == Quantifier::Sum => {
                let (lo, hi) = (self.spec_number(node.lo)?.0, self.spec_number(node.hi)?.0);
                self.spend(hi.checked_sub(lo)?.max(0))?;
                let total = (lo..hi).try_fold(0i128, |total, index| {
                    self.frame.proof.bound.insert(node.index, Meaning::Number(index, Type::Int));
                    total.checked_add(self.spec_number(node.claim)?.0)
                });
                Meaning::Number(total?, Type::Int)
            }
            Spec::Quantified(node) => {
                let (lo, hi) = (self.spec_number(node.lo)?.0, self.spec_number(node.hi)?.0);
                let instance = |this: &mut Self, index| {
                    this.spend(1)?;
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

    fn all_frozen(&mut self, specs: &[Spec<'a>]) -> Option<Vec<Meaning>> {
        specs.iter().map(|&spec| self.spec(spec).and_then(|meaning| self.frozen(meaning))).collect()
    }

    fn record(&self, owner: Name, tag: i128, parts: Vec<Meaning>) -> Meaning {
        Meaning::Record(self.members(owner, tag).into_iter().map(|it| it.0).zip(parts).collect())
    }

    fn spec_variant(&mut self, node: &SpecVariant<'a>) -> Option<Meaning> {
        let tag = self
            .layouts
            .variants(Type::Struct(node.owner))
            .iter()
            .find(|it| it.name == node.name)?
            .code
            .into();
        let parts = [vec![Meaning::Number(tag, Type::Int)], self.all_frozen(node.fields)?].concat();
        Some(self.record(node.owner, tag, parts))
    }

    fn built(&mut self, node: &SpecBuilt<'a>) -> Option<Meaning> {
        let values = self.all_frozen(node.operands)?;
        Some(match (node.op, node.ty, &values[..]) {
            (SpecOp::Zero, ty, _) => self.zero_meaning(ty)?,
            (SpecOp::New, Type::Struct(owner), _) => self.record(owner, 0, values),
            (SpecOp::New | SpecOp::SeqOf, ..) => Meaning::List(values.into()),
            (SpecOp::Concat, ..) => Meaning::List(
                values.iter().map(|row| self.items(row)).collect::<Option<Vec<_>>>()?.concat().into(),
            ),
            (SpecOp::Update, _, [row, index, value]) => {
                let mut items = self.items(row)?;
                *items.get_mut(usize::try_from(index.number()?).ok()?)? = value.clone();
                Meaning::List(items.into())
            }
            (SpecOp::Count, _, [row, value]) => {
                let wanted = flattened(value);
                Meaning::Number(
                    self.items(row)?.iter().filter(|item| flattened(item) == wanted).count() as i128,
                    Type::Int,
                )
            }
            (SpecOp::Permutation, _, [a, b]) => {
                let [a, b] = [a, b].map(|row| {
                    let mut items: Vec<_> = self.items(row)?.iter().map(flattened).collect();
                    items.sort_unstable();
                    Some(items)
                });
                Meaning::Number((a? == b?).into(), Type::Bool)
            }
            (SpecOp::Pow, _, [base, exponent]) => {
                let (base, exponent) = (base.number()?, exponent.number().filter(|&it| it >= 0)?);
                // Of 0, 1 and -1, only the exponent's sign and its last bit matter.
                let exponent =
                    if base.unsigned_abs() <= 1 { exponent.min(2 - exponent % 2) } else { exponent };
                Meaning::Number(base.checked_pow(exponent.try_into().ok()?)?, Type::Int)
            }
            _ => return None,
        })
    }

    /// Runs the function on copies of the arguments. Outside its `requires` that stops, and gives no value.
    fn transparent_call(&mut self, node: &SpecApply<'a>) -> Option<Meaning> {
        let (decl, args) =
            (self.decls[&node.callee], self.spend(1).and_then(|()| self.all_frozen(node.args))?);
        let ((params, result), height, mut owned) =
            (decl.signature()?, self.world.memory.stack_height(), Vec::new());
        let mut call = || {
            let cells = params.iter().zip(&args).map(|(param, arg)| {
                let cell = self.new_cell(node.span, param.ty).ok()?;
                self.write_meaning(cell, arg, &mut owned).map(|()| cell)
            });
            let cells = cells.collect::<Option<Vec<_>>>()?;
            let (words, cell) =
                (self.enter(node.span, decl, &cells, 0).ok()?, self.new_cell(node.span, result).ok()?);
            self.write(node.span, cell, &words).ok()?;
            self.meaning_of(cell).and_then(|meaning| self.frozen(meaning))
        };
        let value = call();
        owned.into_iter().for_each(|address| _ = self.world.memory.release(address));
        self.world.memory.pop_to(height);
        value
    }

    /// `deciding` if some item has that value; the opposite if all are known not to.
    pub(super) fn first_equal<T>(
        &mut self,
        deciding: bool,
        items: impl Iterator<Item = T>,
        value: impl std::ops::Fn(&mut Self, T) -> Option<bool>,
    ) -> Option<bool> {
        let mut all_known = true;
        for item in items {
            match value(self, item) {
                Some(found) if found == deciding => return Some(deciding),
                // A search only wants to know soon that a `forall` does not hold.
                None if self.frame.proof.budget == 0
                    || !deciding && self.world.adversary.as_ref().is_some_and(|it| it.is_searching) =>
                {
                    return None;
                }
                found => all_known &= found.is_some(),
            }
        }
        all_known.then_some(!deciding)
    }
}
