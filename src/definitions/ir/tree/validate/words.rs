//! How many words each expression gives, from `laid-out` on.

use super::*;
use crate::abi::{Convention, Passing, points_at_region};
use crate::ir::Region;

/// `None` for a form that never gives any.
type Count = Checked<Option<usize>>;

/// The words of a call, before or after small structs are packed into them.
struct Words {
    arguments: usize,
    lent: Vec<Name>,
    results: Option<usize>,
}

fn of_type(ty: Type) -> Option<usize> {
    (ty != Type::Never)
        .then_some(usize::from(ty.has_value() && !ty.is_aggregate()) + usize::from(ty.is_pair()))
}

impl<'a> Scope<'_, 'a> {
    fn words_of_call(&self, params: &[Param], result: Type) -> Words {
        if self.dialect == Dialect::StructPacked {
            let convention = Convention::new(
                self.layouts,
                params.iter().map(|param| (param.mode, param.name, param.ty)),
                result,
            );
            let lent = convention.lent().map(|lent| lent.name).collect();
            return Words {
                arguments: convention.arguments.len(),
                lent,
                results: of_type(result).map(|_| convention.results.len()),
            };
        }
        let passing = |param: &Param| Passing::of(self.layouts, param.mode, param.ty);
        let is_lent = |param: &&Param| points_at_region(param.mode, param.ty);
        let hidden = result.is_aggregate().then(Region::result_name);
        let arguments = hidden.iter().len()
            + params.iter().map(|param| 1 + usize::from(passing(param) == Passing::Pair)).sum::<usize>();
        Words {
            arguments,
            lent: hidden.into_iter().chain(params.iter().filter(is_lent).map(|param| param.name)).collect(),
            results: of_type(result),
        }
    }

    pub(super) fn word_function(&mut self, node: &Fn<'a>) -> Checked {
        let names = node.clauses.iter().find_map(|clause| match clause {
            Clause::Arrives(Arrives { names, .. }) | Clause::Receives(Receives { names, .. }) => Some(*names),
            Clause::Requires(_)
            | Clause::Ensures(_)
            | Clause::Invariant(_)
            | Clause::Decreases(_)
            | Clause::GhostField(_)
            | Clause::Opaque(_)
            | Clause::Transparent(_)
            | Clause::Predicate(_)
            | Clause::Declares(_)
            | Clause::Counted(_)
            | Clause::Writes(_)
            | Clause::Cut(_)
            | Clause::Source(_)
            | Clause::RunsIn(_) => None,
        });
        let words = self.words_of_call(node.params, node.result);
        require(
            names.is_some_and(|names| names.len() == words.arguments),
            node.span,
            "each word of the parameters must be named",
        )?;
        names.into_iter().flatten().try_for_each(|&name| self.declare(name, Type::I64, false, node.span))?;
        self.count_is(node.body, words.results)
    }

    fn count_is(&mut self, expr: Expr<'a>, wanted: Option<usize>) -> Checked {
        match (self.count(expr)?, wanted) {
            (Some(found), Some(wanted)) if found != wanted => {
                invalid(expr.span(), format!("expected {wanted} words, found {found}"))
            }
            (Some(_), None) => invalid(expr.span(), "expected a form that does not end"),
            _ => Ok(()),
        }
    }

    pub(super) fn single_words(&mut self, exprs: &[Expr<'a>]) -> Checked {
        exprs.iter().try_for_each(|&expr| self.count_is(expr, Some(1)))
    }

    fn gives(&mut self, count: usize, regions: &[Region], operands: &[Expr<'a>], span: Span) -> Count {
        let lent =
            |name| self.words_of_call(self.params, self.result.unwrap_or(Type::Unit)).lent.contains(name);
        let unknown = regions.iter().find(
            |region| matches!(region, Region::Named(name) if !self.slots.contains_key(name) && !lent(name)),
        );
        unknown.map_or(Ok(()), |region| invalid(span, format!("`{region}` is no slot or parameter")))?;
        self.single_words(operands).map(|()| Some(count))
    }

    fn count(&mut self, expr: Expr<'a>) -> Count {
        let span = expr.span();
        let scalar = |ty: Type| {
            require(ty.shape() == crate::ir::types::Shape::Word, span, "only a scalar is one word")
        };
        match expr {
            Expr::Int(_) | Expr::Bool(_) | Expr::Null(_) | Expr::Word(_) => Ok(Some(1)),
            Expr::MmioRead(node) => self.gives(1, &[], &[node.address], span),
            Expr::Var(node) => self.variable(node.name, false, span).map(|_| Some(1)),
            Expr::Slot(node) => self.slot(node).map(|()| Some(0)),
            Expr::SlotAddress(node) => {
                require(self.slots.contains_key(&node.name), span, "there is no such slot").map(|()| Some(1))
            }
            Expr::DataAddress(node) => self.data(node.name, None, span).map(|_| Some(1)),
            Expr::TextAddress(_) => Ok(Some(1)),
            Expr::Binary(&Binary { lhs, rhs, ty, .. }) => {
                scalar(ty).and_then(|()| self.gives(1, &[], &[lhs, rhs], span))
            }
            Expr::Compute(&Compute { lhs, rhs, .. })
            | Expr::Advance(&Advance { address: lhs, index: rhs, .. }) => {
                self.gives(1, &[], &[lhs, rhs], span)
            }
            Expr::Unary(&Unary { operand, ty, .. }) | Expr::Convert(&Convert { operand, from: ty, .. }) => {
                scalar(ty).and_then(|()| self.gives(1, &[], &[operand], span))
            }
            Expr::Sext(&Sext { operand, .. }) | Expr::Within(&Within { value: operand, .. }) => {
                self.gives(1, &[], &[operand], span)
            }
            Expr::Float(&Float { op, operands, .. })
            | Expr::ComputeFloat(&ComputeFloat { op, operands, .. }) => {
                require(
                    operands.len() == op.arity(),
                    span,
                    "this operator has the wrong number of operands",
                )?;
                self.gives(1, &[], operands, span)
            }
            Expr::Values(node) => self.gives(node.words.len(), &[], node.words, span),
            Expr::Load(node) => {
                scalar(node.ty).and_then(|()| self.gives(1, &[node.region], &[node.address], span))
            }
            Expr::Store(node) => scalar(node.ty)
                .and_then(|()| self.gives(0, &[node.region], &[node.address, node.value], span)),
            Expr::CopyBytes(node) => {
                self.gives(0, &[node.to_region, node.from_region], &[node.to, node.from], span)
            }
            Expr::ClearBytes(node) => self.gives(0, &[node.region], &[node.address], span),
            Expr::MmioWrite(node) => self.gives(0, &[], &[node.address, node.value], span),
            Expr::Bind(_) => invalid(span, "`bind` must stand directly in a `do`"),
            Expr::Assign(node) => {
                node.names.iter().try_for_each(|&name| self.variable(name, false, span).map(drop))?;
                self.count_is(node.value, Some(node.names.len())).map(|()| Some(0))
            }
            Expr::Do(node) => self.scoped(|this| {
                node.body.iter().try_fold(Some(0), |before, &form| {
                    require(before.unwrap_or(0) == 0, span, "a value is dropped without `discard`")?;
                    let Expr::Bind(bind) = form else { return this.count(form) };
                    this.count_is(bind.value, Some(bind.names.len()))?;
                    bind.names
                        .iter()
                        .try_for_each(|&name| this.declare(name, Type::I64, false, bind.span))
                        .map(|()| Some(0))
                })
            }),
            Expr::Discard(node) => self.count(node.value).map(|_| Some(0)),
            Expr::If(node) => {
                self.single_words(&[node.test])?;
                [node.then, node.otherwise]
                    .into_iter()
                    .try_for_each(|arm| self.count_is(arm, of_type(node.ty)))
                    .map(|()| of_type(node.ty))
            }
            Expr::Loop(node) => {
                self.single_words(&[node.test]).and_then(|()| self.count_is(node.step, Some(0)))?;
                self.repeat(node.test, node.clauses, |this| this.count_is(node.body, Some(0)))
                    .map(|is_left| is_left.then_some(0))
            }
            Expr::Break(_) | Expr::Continue(_) => {
                self.leave_turn(span, matches!(expr, Expr::Break(_))).map(|()| None)
            }
            Expr::Return(node) => {
                let wanted = self.words_of_call(self.params, self.result.unwrap_or(Type::Never)).results;
                node.value
                    .map_or(require(wanted == Some(0), span, "this `return` needs a value"), |value| {
                        self.count_is(value, wanted)
                    })
                    .map(|()| None)
            }
            Expr::Invoke(&Invoke { callee, lends, args, .. })
            | Expr::CallWords(&CallWords { callee, lends, args, .. }) => {
                let (params, result) =
                    self.callee(callee, |decl| matches!(decl, Decl::Fn(_) | Decl::Extern(_)), span)?;
                let words = self.words_of_call(params, result);
                require(
                    lends.len() == words.lent.len(),
                    span,
                    "this call lends the wrong number of regions",
                )?;
                self.gives(0, lends, &[], span)?;
                if let Expr::Invoke(_) = expr {
                    let of_param = |param: &Param| {
                        1 + usize::from(Passing::of(self.layouts, param.mode, param.ty) == Passing::Pair)
                    };
                    let counts: Vec<usize> = result
                        .is_aggregate()
                        .then_some(1)
                        .into_iter()
                        .chain(params.iter().map(of_param))
                        .collect();
                    require(counts.len() == args.len(), span, "this call has the wrong number of arguments")?;
                    return args
                        .iter()
                        .zip(counts)
                        .try_for_each(|(&arg, count)| self.count_is(arg, Some(count)))
                        .map(|()| words.results);
                }
                let given: Option<usize> = args.iter().map(|&arg| self.count(arg)).sum::<Count>()?;
                require(
                    given.is_none_or(|given| given == words.arguments),
                    span,
                    "this call has the wrong number of words",
                )
                .map(|()| words.results)
            }
            Expr::Read(_)
            | Expr::Len(_)
            | Expr::Let(_)
            | Expr::Set(_)
            | Expr::Replace(_)
            | Expr::When(_)
            | Expr::Cond(_)
            | Expr::While(_)
            | Expr::For(_)
            | Expr::Defer(_)
            | Expr::Borrow(_)
            | Expr::SuchThat(_)
            | Expr::Chain(_)
            | Expr::Logic(_)
            | Expr::New(_)
            | Expr::Zero(_)
            | Expr::Allocate(_)
            | Expr::Free(_)
            | Expr::Dissolve(_)
            | Expr::Displace(_)
            | Expr::DmaAddress(_)
            | Expr::Atomic(_)
            | Expr::Call(_)
            | Expr::Prove(_)
            | Expr::Move(_)
            | Expr::Buffer(_)
            | Expr::Elements(_)
            | Expr::Copy(_)
            | Expr::Clear(_)
            | Expr::The(_)
            | Expr::Narrow(_)
            | Expr::Relabel(_)
            | Expr::Make(_)
            | Expr::Is(_)
            | Expr::CodeOf(_)
            | Expr::OfCode(_)
            | Expr::Try(_)
            | Expr::Match(_)
            | Expr::Switch(_)
            | Expr::Abs(_)
            | Expr::Rotate(_)
            | Expr::Saturate(_)
            | Expr::Equal(_)
            | Expr::FreeAll(_)
            | Expr::LoadBytes(_)
            | Expr::StoreBytes(_)
            | Expr::CallInto(_) => {
                invalid(span, format!("`{}` works on typed values, not on words", expr.keyword()))
            }
        }
    }
}
