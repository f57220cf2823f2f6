//! Drafts clauses for the loops of a function: that the elements not yet visited are unchanged, that
//! those visited are as the function must leave them all, and what falls with each turn.

use bumpalo::Bump;
use indexmap::IndexMap;
use sysi_ir::form::Build;
use sysi_ir::operator::Op;
use sysi_ir::tree::checked::visit::{self, Visit};
use sysi_ir::tree::checked::*;
use sysi_ir::{Code, Mode, Name, Span, Type};
use sysi_prove::{Draft, Index, Root, decreases, frame_path, writes};

use crate::goals::{Cut, is_claim, parts, so_far};
use crate::specs::{Maker, Names};
use crate::text::spec_text;

const MOST_INVARIANTS: usize = 24;
const MOST_MEASURES: usize = 6;
const MOST_DRAFTS: usize = 200;

/// What some code compares, returns, asserts and writes.
#[derive(Default)]
struct Survey<'a> {
    comparisons: Vec<&'a Binary<'a>>,
    returned: Vec<Name>,
    asserted: Vec<Spec<'a>>,
    indices: Vec<Expr<'a>>,
}

fn last_variable(body: Expr) -> Option<Name> {
    match body {
        Expr::Var(&Var { name, .. }) | Expr::Move(&Move { name, .. }) => Some(name),
        Expr::Do(block) => last_variable(*block.body.last()?),
        Expr::SuchThat(node) => last_variable(node.value),
        _ => None,
    }
}

impl<'a> Visit<'a> for Survey<'a> {
    fn visit_expr(&mut self, expr: Expr<'a>) {
        match expr {
            Expr::Binary(node) if node.op.is_comparison() => self.comparisons.push(node),
            Expr::Return(exit) => self.returned.extend(exit.value.and_then(last_variable)),
            Expr::Set(&Set { place: Place::Element(element), .. }) => self.indices.push(element.index),
            _ => {}
        }
        visit::walk_expr(self, expr);
    }

    fn visit_proof(&mut self, proof: Proof<'a>) {
        match proof {
            Proof::Assert(&ProofAssert { code: Code::Assert, claim, .. })
            | Proof::By(&ProofBy { claim, .. }) => self.asserted.push(claim),
            _ => visit::walk_proof(self, proof),
        }
    }
}

fn survey<'a>(expr: Expr<'a>) -> Survey<'a> {
    let mut survey = Survey::default();
    survey.visit_expr(expr);
    survey
}

struct Drafter<'r, 'a> {
    make: Maker<'a>,
    index: &'r Index<'a>,
    function: &'a Fn<'a>,
    whole: Survey<'a>,
    scope: IndexMap<Name, Type>,
    /// The invariants of the loops around the present one, and their drafts.
    outer: Vec<Spec<'a>>,
    /// The variables that are still 0, below which nothing lies.
    zeros: Vec<Name>,
    drafts: Vec<Draft<'a>>,
}

pub fn drafts<'a>(index: &Index<'a>, decl: Decl<'a>, arena: &'a Bump) -> Vec<Draft<'a>> {
    let Decl::Fn(function) = decl else { return Vec::new() };
    let mut whole = survey(function.body);
    whole.returned.splice(0..0, last_variable(function.body));
    let scope =
        function.params.iter().filter(|it| it.mode != Mode::Shared).map(|it| (it.name, it.ty)).collect();
    let mut drafter = Drafter {
        make: Maker(arena),
        index,
        function,
        whole,
        scope,
        outer: Vec::new(),
        zeros: Vec::new(),
        drafts: Vec::new(),
    };
    drafter.visit_expr(function.body);
    drafter.drafts
}

impl<'a> Visit<'a> for Drafter<'_, 'a> {
    fn visit_expr(&mut self, expr: Expr<'a>) {
        let (variables, outer) = (self.scope.len(), self.outer.len());
        if let Expr::Loop(node) = expr
            && self.drafts.len() < MOST_DRAFTS
        {
            self.draft(node);
        }
        visit::walk_expr(self, expr);
        self.scope.truncate(variables);
        self.outer.truncate(outer);
        match expr {
            Expr::Let(&Let { name, value: Expr::Int(Int { value: 0, .. }), .. }) => self.zeros.push(name),
            Expr::Let(&Let { name, value: Expr::Var(other), .. }) if self.zeros.contains(&other.name) => {
                self.zeros.push(name)
            }
            Expr::Set(&Set { place: Place::Var(variable), .. }) => {
                self.zeros.retain(|&name| name != variable.name)
            }
            _ => {}
        }
        if let Expr::Let(&Let { name, ty, .. })
        | Expr::Prove(&Prove { proof: Proof::Ghost(&ProofGhost { name, ty, .. }), .. }) = expr
        {
            self.scope.insert(name, ty);
        }
    }

    fn visit_spec(&mut self, _: Spec<'a>) {}
}

impl<'a> Drafter<'_, 'a> {
    fn is_in_scope(&self, spec: Spec<'a>) -> bool {
        let names = Names::of(spec);
        let is_known = |&name: &Name| self.scope.contains_key(&Draft::variable(name).unwrap_or(name));
        !names.has_result && !names.has_global && names.variables.iter().all(is_known)
    }

    fn draft(&mut self, node: &'a Loop<'a>) {
        let paths: Vec<_> =
            writes(node.clauses).unwrap_or_default().iter().map(|&path| frame_path(path)).collect();
        let written: Vec<Name> = paths
            .iter()
            .filter_map(|it| if let Root::Variable(name) = it.0 { Some(name) } else { None })
            .collect();
        let varies = |spec: &Spec| Names::of(*spec).variables.iter().any(|name| written.contains(name));
        let cuts = self.cuts(node, &varies);
        let mut claims = self.goals(node, &cuts, &written);
        claims.extend(&self.outer);
        for (root, steps) in &paths {
            if let Root::Variable(name) = *root {
                claims.extend(self.unvisited(node, name, steps, &cuts, &written).unwrap_or_default());
            }
        }
        let own = node
            .clauses
            .iter()
            .filter_map(|it| if let Clause::Invariant(it) = it { Some(it.claim) } else { None });
        let known: Vec<_> = own.clone().map(spec_text).collect();
        let claims =
            claims.into_iter().filter(|it| self.is_in_scope(*it) && varies(it)).map(|it| (spec_text(it), it));
        let claims: IndexMap<_, _> = claims.filter(|(text, _)| !known.contains(text)).collect();
        own.for_each(|claim| parts(self.make, claim, &mut self.outer));
        self.outer.retain(|&it| {
            is_claim(self.index, it) && !matches!(it, Spec::Binary(it) if it.span == node.span)
        });
        for (text, claim) in claims.into_iter().take(MOST_INVARIANTS) {
            self.outer.extend(
                Names::of(claim).variables.iter().all(|&it| Draft::variable(it).is_none()).then_some(claim),
            );
            self.add(node, text, |make, span| make.0.node(Invariant { span, claim }));
        }
        if decreases(node.clauses).is_none() && !matches!(node.clauses, [Clause::Counted(_), ..]) {
            let measures = self.measures(node).into_iter().filter(|it| self.is_in_scope(*it) && varies(it));
            for (text, measure) in measures
                .map(|it| (spec_text(it), it))
                .collect::<IndexMap<_, _>>()
                .into_iter()
                .take(MOST_MEASURES)
            {
                self.add(node, format!("(decreases {text})"), |make, span| {
                    make.0.node(Decreases { span, measure })
                });
            }
        }
    }

    fn add(
        &mut self,
        within: &'a Loop<'a>,
        text: String,
        clause: impl FnOnce(Maker<'a>, Span) -> Clause<'a>,
    ) {
        let place = u32::MAX - self.drafts.len() as u32;
        self.drafts.push(Draft {
            within,
            clause: clause(self.make, Span { start: place, end: place }),
            text,
        });
    }

    /// Each side of a comparison in the test that the loop moves toward the other.
    fn cuts(&self, node: &Loop<'a>, varies: &dyn std::ops::Fn(&Spec) -> bool) -> Vec<Cut<'a>> {
        let mut cuts = Vec::new();
        for &Binary { op, ty, lhs, rhs, .. } in
            survey(node.test).comparisons.into_iter().filter(|it| it.op != Op::Eq)
        {
            for (side, rises) in [(lhs, !matches!(op, Op::Gt | Op::Ge)), (rhs, matches!(op, Op::Gt | Op::Ge))]
            {
                let Some(at) = self
                    .make
                    .expr(side)
                    .filter(|it| matches!(it, Spec::Var(_) | Spec::Field(_)) && varies(it))
                else {
                    continue;
                };
                let Some(at) = self.make.number(at, ty) else { continue };
                cuts.push(Cut {
                    at: self.make.plus(at, (!rises && matches!(op, Op::Ge | Op::Le)).into()),
                    rises,
                });
            }
        }
        cuts.truncate(2);
        cuts
    }

    /// What the `ensures` and the later assertions suggest.
    fn goals(&self, node: &Loop<'a>, cuts: &[Cut<'a>], written: &[Name]) -> Vec<Spec<'a>> {
        let (make, mut goals, mut found) = (self.make, Vec::new(), Vec::new());
        for clause in self.function.clauses {
            let Clause::Ensures(clause) = clause else { continue };
            let is_changed = |name| {
                written.contains(&name)
                    && self.function.params.iter().any(|it| it.name == name && it.mode == Mode::Value)
            };
            let mut on_entry = |spec| match spec {
                Spec::Old(_) => Some(spec),
                Spec::Var(it) if is_changed(it.name) => {
                    Some(make.0.node(SpecOld { span: it.span, operand: spec }))
                }
                _ => None,
            };
            parts(make, make.changed(clause.claim, &mut on_entry), &mut goals);
        }
        self.whole
            .asserted
            .iter()
            .filter(|it| it.span().start >= node.span.end)
            .for_each(|&it| parts(make, it, &mut goals));
        let returned =
            self.whole.returned.iter().find(|name| written.contains(name) && self.scope.contains_key(*name));
        for goal in goals.into_iter().filter(|&goal| is_claim(self.index, goal)) {
            let ways = cuts.iter().flat_map(|&cut| so_far(make, self.index, goal, cut)).chain([goal]);
            let mut named =
                |spec| returned.filter(|_| matches!(spec, Spec::Result(_))).map(|&name| make.var(name));
            found.extend(ways.map(|way| make.changed(way, &mut named)));
        }
        found
    }

    /// That the elements of a written row are unchanged beyond where the loop is, and behind where it began.
    fn unvisited(
        &self,
        node: &Loop<'a>,
        root: Name,
        steps: &[Option<Name>],
        cuts: &[Cut<'a>],
        written: &[Name],
    ) -> Option<Vec<Spec<'a>>> {
        let (make, variable, split) =
            (self.make, Name::new("k#draft"), steps.iter().position(Option::is_none)?);
        let field_type = |ty, name| self.index.members(ty).iter().find(|it| it.name == name).map(|it| it.ty);
        let follow =
            |ty, step: &Option<Name>| step.map_or_else(|| Type::element(ty), |name| field_type(ty, name));
        let ty = steps.iter().try_fold(*self.scope.get(&root)?, follow)?;
        let (outer, inner): (Vec<Name>, Option<Vec<Name>>) = (
            steps[..split].iter().flatten().copied().collect(),
            steps[split + 1..].iter().copied().collect(),
        );
        let along = |base, fields: &[Name]| fields.iter().fold(base, |base, &name| make.field(base, name));
        let rows = [root, Draft::before(root)].map(|name| along(make.var(name), &outer));
        let [now, before] =
            inner.map(|inner| rows.map(|row| along(make.get(row, make.var(variable)), &inner)))?;
        let is_scalar = |ty: Type| ty.element().is_none() && !ty.is_aggregate();
        let same = |now, before| make.pair(Op::Eq, now, before);
        let fields = self.index.members(ty).iter().filter(|it| is_scalar(it.ty));
        let each: Vec<_> = fields
            .map(|it| same(make.field(now, it.name), make.field(before, it.name)))
            .chain(is_scalar(ty).then(|| same(now, before)))
            .collect();
        let unchanged = match each[..] {
            [] => return None,
            [only] => only,
            _ => make.0.node(SpecLogic {
                span: Span::NONE,
                op: sysi_ir::operator::Connective::And,
                operands: make.0.list(each),
            }),
        };
        let is_integer = |spec: &Spec| {
            !matches!(spec, Spec::Word(_))
                && Names::of(*spec)
                    .variables
                    .iter()
                    .all(|name| self.scope.get(name).is_some_and(|ty| !ty.is_word()))
        };
        let indices = survey(node.body)
            .indices
            .into_iter()
            .filter_map(|index| make.expr(index))
            .filter(|it| is_integer(it) && !has_words(*it));
        let rises = cuts.first().is_none_or(|cut| cut.rises);
        let points = cuts
            .iter()
            .copied()
            .chain(indices.take(2).map(|at| Cut { at: make.plus(at, (!rises).into()), rises }));
        let ranges = points.flat_map(|Cut { at, rises }| {
            let mut earlier = |spec| {
                if let Spec::Var(it) = spec
                    && written.contains(&it.name)
                {
                    Some(make.var(Draft::before(it.name)))
                } else {
                    None
                }
            };
            let (start, zero, end) = (make.changed(at, &mut earlier), make.int(0), make.len(rows[0]));
            match rises {
                true if matches!(at, Spec::Var(it) if self.zeros.contains(&it.name)) => vec![[at, end]],
                true => vec![[at, end], [zero, start]],
                false => vec![[zero, at], [start, end], [make.plus(start, 1), end]],
            }
        });
        Some(ranges.map(|ends| make.forall(variable, ends, unchanged)).collect())
    }

    /// The distances between what the loop compares, those of its test first.
    fn measures(&self, node: &Loop<'a>) -> Vec<Spec<'a>> {
        let distances = |&Binary { op, ty, lhs, rhs, .. }: &Binary<'a>| {
            let [a, b] = [lhs, rhs].map(|side| self.make.number(self.make.expr(side)?, ty));
            let (low, high) = if matches!(op, Op::Lt | Op::Le) { (a?, b?) } else { (b?, a?) };
            let less = |high, low| {
                if let Spec::Int(SpecInt { value: 0, .. }) = low {
                    high
                } else {
                    self.make.pair(Op::Sub, high, low)
                }
            };
            Some([less(high, low), less(low, high)])
        };
        [node.test, node.body]
            .into_iter()
            .flat_map(|part| survey(part).comparisons)
            .filter_map(distances)
            .flatten()
            .collect()
    }
}

/// Whether a word may be part of an index, whose type is not written down.
fn has_words(index: Spec) -> bool {
    match index {
        Spec::Binary(node) => has_words(node.lhs) || has_words(node.rhs),
        _ => matches!(index, Spec::Word(_) | Spec::Field(_)),
    }
}
