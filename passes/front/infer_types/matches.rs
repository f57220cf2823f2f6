//! Types `match`. Every pattern is some ranges of a number: an integer, or an enum's tag.
//!
//!     (match e ((byte b) x) (idle y))  =>  (let #by1 e.#tag) (cond ((= #by1 1) (let b e.value) x) (else y))

use sysi_ir::form::Build;
use sysi_ir::syntax::resolved as from;
use sysi_ir::tree::typed::*;
use sysi_ir::tree::{Connective, Conversion, Op, UnaryOp};
use sysi_ir::{Code, Diagnostic, Name, Scalar, Span, Type, Variant};

use super::build::Bound;
use super::code::{Body, Typed, Use};
use super::enums::Enum;
use super::literals::Ty;
use super::{Checked, Failed};

/// With both ends.
pub type Range = (i128, i128);

/// From so many adjacent ranges on, they are searched by halves.
const DENSE: usize = 4;

/// What is matched.
#[derive(Clone, Copy)]
pub enum Subject {
    Enum(Enum),
    Bool,
    /// An `int` has no type.
    Number(Option<Scalar>),
}

impl Subject {
    pub fn all(self) -> Range {
        match self {
            Subject::Enum(owner) => (0, owner.tag.greatest()),
            Subject::Bool => (0, 1),
            Subject::Number(ty) => ty.map_or((i128::MIN, i128::MAX), |ty| (ty.least(), ty.greatest())),
        }
    }
}

pub fn covers(ranges: &[Range], code: impl Into<i128> + Copy) -> bool {
    ranges.iter().any(|&(lo, hi)| (lo..=hi).contains(&code.into()))
}

/// In order, with neighbours joined.
pub fn merged(mut ranges: Vec<Range>) -> Vec<Range> {
    ranges.sort_unstable();
    ranges.dedup_by(|next, kept| {
        let touches = next.0 <= kept.1.saturating_add(1);
        kept.1 = if touches { kept.1.max(next.1) } else { kept.1 };
        touches
    });
    ranges
}

impl<'a> Body<'_, '_, 'a> {
    pub fn subject(&mut self, span: Span, ty: Type) -> Checked<Subject> {
        match self.as_enum(ty) {
            Some(owner) => Ok(Subject::Enum(owner)),
            None if ty == Type::Bool => Ok(Subject::Bool),
            None if ty == Type::Int || ty.scalar().is_some() => Ok(Subject::Number(ty.scalar())),
            None => Err(self.error(
                span,
                format!("`match` takes an enum, an integer, a word or a `bool`, not `{}`", self.shown(ty)),
            )),
        }
    }

    fn end(&mut self, subject: Subject, written: from::Expr<'a>) -> Checked<i128> {
        match (subject, written) {
            (Subject::Bool, from::Expr::Bool(it)) => Ok(it.value.into()),
            (Subject::Bool, _) => Err(self.error(written.span(), "expected `true`, `false` or `else`")),
            (Subject::Enum(owner), _) => {
                Err(self.error(written.span(), format!("expected a variant of `{}`", self.shown(owner.ty()))))
            }
            (Subject::Number(ty), _) => {
                let (span, value) = (written.span(), self.tables.number(written)?);
                ty.map_or(Ok(()), |ty| self.check_fits(&from::Int { span, value }, ty)).map(|()| value)
            }
        }
    }

    pub fn ranges(&mut self, subject: Subject, pattern: from::Pattern<'a>) -> Checked<Vec<Range>> {
        let span = pattern.span();
        Ok(match (pattern, subject) {
            (from::Pattern::Else(_), _) => vec![subject.all()],
            (from::Pattern::Or(node), _) => merged(
                node.alternatives
                    .iter()
                    .map(|&it| self.ranges(subject, it))
                    .collect::<Checked<Vec<_>>>()?
                    .concat(),
            ),
            (from::Pattern::Range(node), _) => {
                match (self.end(subject, node.lo)?, self.end(subject, node.hi)?) {
                    (lo, hi) if lo > hi => {
                        return Err(self.error(span, format!("nothing lies from {lo} to {hi}")));
                    }
                    range => vec![range],
                }
            }
            (from::Pattern::Named(node), Subject::Enum(owner)) => {
                let variant = self.variant(span, owner, node.name)?;
                if ![0, variant.fields as usize].contains(&node.bindings.len()) {
                    let message = format!(
                        "`{}` has {} fields, and this names {}; `_` stands for one that is not needed",
                        node.name,
                        variant.fields,
                        node.bindings.len()
                    );
                    return Err(self.error(span, message));
                }
                vec![(variant.code.into(), variant.code.into())]
            }
            (from::Pattern::Named(&from::PatternNamed { value: Some(value), bindings: [], .. }), _) => {
                self.end(subject, value).map(|value| vec![(value, value)])?
            }
            (from::Pattern::Named(node), _) => {
                let error = Diagnostic::error(Code::Name, span, format!("`{}` is not a constant", node.name));
                return Err(self.report(
                    error.note("a name in a pattern binds nothing; the arm for any other value is `else`"),
                ));
            }
        })
    }

    /// The names that a pattern gives to fields, each with its field.
    pub fn bindings(&self, subject: Subject, pattern: from::Pattern<'a>) -> Vec<(Name, (Name, Type))> {
        let (from::Pattern::Named(node), Subject::Enum(owner)) = (pattern, subject) else {
            return Vec::new();
        };
        let variant = owner.variants.iter().copied().find(|it| it.name == node.name);
        let fields = variant.map_or(Vec::new(), |_| self.tables.members_of(owner.name, variant));
        node.bindings.iter().copied().zip(fields).filter(|&(name, _)| name != "_").collect()
    }

    pub fn spec_within(&self, span: Span, number: Spec<'a>, ranges: &[Range], all: Range) -> Spec<'a> {
        let within = |&(lo, hi): &Range| {
            let ends = [
                (lo > all.0).then(|| self.pair(span, Op::Ge, number, self.spec_int(lo))),
                (hi < all.1).then(|| self.pair(span, Op::Le, number, self.spec_int(hi))),
            ];
            if lo == hi {
                self.pair(span, Op::Eq, number, self.spec_int(lo))
            } else {
                self.logic(span, Connective::And, ends.into_iter().flatten())
            }
        };
        self.logic(span, Connective::Or, ranges.iter().map(within))
    }

    fn within(&self, span: Span, number: Bound<'a>, ranges: &[Range]) -> Expr<'a> {
        let (cx, ty) = (self.cx, number.ty.scalar().unwrap_or_default());
        let compare = |op, end| self.binary(span, op, ty, number.value, self.int(ty, end));
        let within = |&(lo, hi): &Range| match (lo > ty.least(), hi < ty.greatest()) {
            _ if lo == hi => compare(Op::Eq, lo),
            (true, true) => cx.node(Logic {
                span,
                op: Connective::And,
                operands: cx.list([compare(Op::Ge, lo), compare(Op::Le, hi)]),
            }),
            (true, false) => compare(Op::Ge, lo),
            (false, _) => compare(Op::Le, hi),
        };
        match cx.list(ranges.iter().map(within)) {
            &[only] => only,
            operands => cx.node(Logic { span, op: Connective::Or, operands }),
        }
    }

    fn search(&self, span: Span, ty: Type, number: Bound<'a>, arms: &[(Range, Expr<'a>)]) -> Expr<'a> {
        let (below, above @ [((middle, _), _), ..]) = arms.split_at(arms.len() / 2) else {
            unreachable!("an arm")
        };
        if below.is_empty() {
            return above[0].1;
        }
        let (scalar, [then, otherwise]) = (
            number.ty.scalar().unwrap_or_default(),
            [below, above].map(|half| self.search(span, ty, number, half)),
        );
        self.cx.node(If {
            span,
            ty,
            test: self.binary(span, Op::Lt, scalar, number.value, self.int(scalar, *middle)),
            then,
            otherwise,
        })
    }

    /// The first arm that fits. One is known to, so the last needs no test.
    fn choose(
        &self,
        span: Span,
        ty: Type,
        number: Bound<'a>,
        mut arms: Vec<(Vec<Range>, Expr<'a>)>,
    ) -> Checked<Expr<'a>> {
        let (cx, (last, otherwise)) = (self.cx, arms.pop().ok_or(Failed)?);
        let single = |(ranges, body): &(Vec<Range>, Expr<'a>)| {
            if let [only] = ranges[..] { Some((only, *body)) } else { None }
        };
        let dense = |more: Option<(Range, Expr<'a>)>| {
            let mut all: Vec<_> = arms.iter().map(single).chain(more.map(Some)).collect::<Option<_>>()?;
            all.sort_by_key(|&(range, _)| range);
            (all.len() >= DENSE && all.windows(2).all(|both| both[0].0.1 + 1 == both[1].0.0)).then_some(all)
        };
        if let Some(all) = single(&(last, otherwise)).and_then(|last| dense(Some(last))) {
            return Ok(self.search(span, ty, number, &all));
        } else if let Some(all) = dense(None) {
            let test = self.within(span, number, &[(all[0].0.0, all[all.len() - 1].0.1)]);
            return Ok(cx.node(If { span, ty, test, then: self.search(span, ty, number, &all), otherwise }));
        }
        let arms = cx.list(arms.iter().map(|(ranges, body)| Arm {
            span,
            test: self.within(span, number, ranges),
            body: *body,
        }));
        Ok(if arms.is_empty() { otherwise } else { cx.node(Cond { span, ty, arms, otherwise }) })
    }

    /// The obligations that the value is none of those that no arm fits.
    fn exhaustive(
        &self,
        span: Span,
        subject: Subject,
        number: Bound<'a>,
        covered: &[Range],
    ) -> Vec<Expr<'a>> {
        let Subject::Enum(owner) = subject else {
            let fits = || {
                self.obligation(
                    span,
                    Code::Match,
                    self.logic(
                        span,
                        Connective::Or,
                        [
                            self.spec_within(span, number.number, covered, subject.all()),
                            self.cx.node(SpecBool { span, value: false }),
                        ],
                    ),
                )
            };
            return Vec::from_iter((covered != [subject.all()]).then(fits));
        };
        let Some(from::Decl::Enum(written)) = self.tables.written(owner.name) else { return Vec::new() };
        let absent = |(variant, written): (&Variant, &from::Variant)| {
            let operand = self.pair(span, Op::Eq, number.number, self.spec_int(variant.code));
            self.obligation(
                span,
                Code::Match,
                self.cx.node(SpecUnary { span: written.span, op: UnaryOp::Not, operand }),
            )
        };
        owner
            .variants
            .iter()
            .zip(written.variants)
            .filter(|(it, _)| !covers(covered, it.code))
            .map(absent)
            .collect()
    }

    /// Reports an owning field that an arm would lose.
    fn check_takes_all(
        &mut self,
        owner: Enum,
        case: &from::Case<'a>,
        reaches: impl std::ops::Fn(u64) -> bool,
    ) {
        let bound = self.bindings(Subject::Enum(owner), case.pattern);
        for (variant, fields) in self
            .tables
            .groups(owner.name)
            .into_iter()
            .filter_map(|(it, own)| Some((it.filter(|it| reaches(it.code))?, own)))
        {
            if let Some((name, _)) = fields
                .into_iter()
                .find(|field| self.tables.layouts.is_owning(field.1) && bound.iter().all(|it| it.1 != *field))
            {
                let error = Diagnostic::error(
                    Code::Leak,
                    case.pattern.span(),
                    format!("this arm loses the field `{name}` of `{}`, which is owning", variant.name),
                );
                self.report(error.note(
                    "matching an owning value consumes it: bind the field and free it, or test with `is`",
                ));
            }
        }
    }

    pub fn match_form(&mut self, node: &'a from::Match<'a>, how: Use) -> Checked<Typed<'a>> {
        let (cx, span, mut steps) = (self.cx, node.span, Vec::new());
        let (place, found) = self.place(node.subject)?;
        let ty = found.definite().unwrap_or(Type::I64);
        let subject = self.subject(node.subject.span(), ty)?;
        let is_owning = self.tables.layouts.is_owning(ty);
        let (place, consumed) = match subject {
            Subject::Enum(_) if is_owning => {
                let name = self.bind(&mut steps, self.value_at(place, ty), ty).name;
                (cx.node(PlaceVar { span, name }), self.dissolve(span, name, ty))
            }
            Subject::Enum(_) => (self.pinned(&mut steps, place), None),
            Subject::Bool | Subject::Number(_) => (place, None),
        };
        let number = match subject {
            Subject::Enum(owner) => self.bind(&mut steps, self.tag(owner, place), owner.tag.into()),
            Subject::Bool => self.bind(
                &mut steps,
                self.converted(span, Conversion::As, Scalar::U8, ty, self.value_at(place, ty)),
                Type::U8,
            ),
            Subject::Number(_) => self.bind(&mut steps, self.value_at(place, ty), ty),
        };
        let (mut arms, mut covered, mut result) = (Vec::new(), Vec::new(), Ty::NEVER);
        for case in node.cases {
            let ranges = self
                .ranges(subject, case.pattern)
                .or_else(|Failed| if self.literals.is_learning() { Ok(vec![(0, 0)]) } else { Err(Failed) })?;
            let (mut lets, outer) = (Vec::new(), self.constrained.len());
            if let Subject::Enum(owner) = subject {
                if is_owning {
                    self.check_takes_all(owner, case, |code| {
                        covers(&ranges, code) && !covers(&covered, code)
                    });
                }
                for (name, (field, ty)) in self.bindings(subject, case.pattern) {
                    let (span, value) =
                        (case.pattern.span(), self.take(self.member(place, owner.name, field), ty));
                    lets.push(cx.node(Let { span, name, ty, value }));
                    self.declare(span, name, Ty::Known(self.tables.strip(ty)));
                }
            }
            let (body, found) = self.body(case.span, case.body, how);
            self.constrained.truncate(outer);
            result = self.join_arms(span, result, found);
            covered.extend(&ranges);
            arms.push((ranges, self.block(case.span, lets.into_iter().chain(consumed).collect(), body)));
        }
        steps.extend(self.exhaustive(span, subject, number, &merged(covered)));
        Ok((self.block(span, steps, self.choose(span, result.written(), number, arms)?), result))
    }
}
