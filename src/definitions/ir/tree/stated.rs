//! The bounds that contracts put on variables, on their fields and on results.
//!
//! Claim: wherever a list of clauses holds, each subject of its [`Fact`]s is within those bounds. Only the conjuncts
//! of a clause are read, and of those only comparisons. What is not understood can be any number.
//!
//! The lowering states these facts in the IR, and `refine` assumes them, since `prove` has shown the clauses.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::checked::visit::{self, Visit};
use super::checked::*;
use super::{Connective, Op, UnaryOp};
use crate::abi::Layouts;
use sysi_base::{Bounds, Interval, Mode, Name, Region, Type};

/// How many `spec` functions deep a clause is read.
const DEEPEST: usize = 3;
/// The most parts of one list of clauses that are read, since a `spec` can apply many others.
const MOST_PARTS: usize = 2048;
/// A bound passes from one comparison to an earlier one only in the next round.
const ROUNDS: usize = 3;

/// A number in a variable, or the length of a buffer there.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Subject {
    pub root: Name,
    /// Each with the struct that has it.
    pub fields: Vec<(Name, Name)>,
    pub offset: u32,
    pub ty: Type,
}

pub type Fact = (Subject, Bounds);

pub struct Contracts<'a> {
    layouts: Layouts,
    specs: FxHashMap<Name, &'a SpecFn<'a>>,
    results: FxHashMap<Name, Bounds>,
}

/// The facts of one function.
#[derive(Default)]
pub struct Stated {
    pub on_entry: Vec<Fact>,
    /// By the address of the loop's node.
    pub at_heads: IndexMap<usize, Vec<Fact>, FxBuildHasher>,
}

impl Stated {
    pub fn at_head(&self, node: &Loop) -> &[Fact] {
        self.at_heads.get(&std::ptr::from_ref(node).addr()).map_or(&[], Vec::as_slice)
    }
}

impl<'a> Contracts<'a> {
    pub fn of(program: &Program<'a>) -> Contracts<'a> {
        let specs = program.decls.iter().filter_map(|decl| {
            let Decl::SpecFn(spec) = *decl else { return None };
            spec.clauses.is_empty().then_some((spec.name, spec))
        });
        let (layouts, results) = (Layouts::of_module(program), FxHashMap::default());
        let mut contracts = Contracts { layouts, specs: specs.collect(), results };
        for decl in program.decls {
            if let Decl::Fn(&Fn { name, params, result, clauses, .. })
            | Decl::Extern(&Extern { name, params, result, clauses, .. }) = *decl
                && result.scalar().is_some()
            {
                let mut reader = Reader::new(&contracts, params);
                reader.types.insert(Region::result_name(), result);
                let promised = clauses.iter().filter_map(|clause| {
                    let Clause::Ensures(clause) = clause else { return None };
                    Some(clause.claim)
                });
                let found = reader.facts(promised).into_iter().find(|it| it.0.root == Region::result_name());
                contracts.results.extend(found.map(|(_, bounds)| (name, bounds)));
            }
        }
        contracts
    }

    pub fn result_of(&self, callee: Name) -> Option<Bounds> {
        self.results.get(&callee).copied()
    }

    pub fn within(&self, function: &Fn<'a>) -> Stated {
        let mut reader = Reader::new(self, function.params);
        let required = function.clauses.iter().filter_map(|clause| {
            let Clause::Requires(clause) = clause else { return None };
            Some(clause.claim)
        });
        reader.stated.on_entry = reader.facts(required);
        reader.visit_expr(function.body);
        reader.stated
    }
}

/// What the parameters of a `spec` function stand for, and where those arguments are to be read.
struct Arguments<'s, 'a> {
    params: &'a [Param],
    args: &'a [Spec<'a>],
    outer: Scope<'s, 'a>,
}

type Scope<'s, 'a> = Option<&'s Arguments<'s, 'a>>;

fn resolve<'s, 'a>(spec: Spec<'a>, scope: Scope<'s, 'a>) -> Option<(Spec<'a>, Scope<'s, 'a>)> {
    let (Spec::Var(variable), Some(given)) = (spec, scope) else { return Some((spec, scope)) };
    resolve(*given.args.get(given.params.iter().position(|it| it.name == variable.name)?)?, given.outer)
}

struct Reader<'c, 'a> {
    contracts: &'c Contracts<'a>,
    /// Of the variables that have a value wherever they are in scope: no ghost, and nothing shared or moved.
    types: FxHashMap<Name, Type>,
    known: IndexMap<Subject, Interval, FxBuildHasher>,
    parts_left: usize,
    stated: Stated,
}

impl<'a> Visit<'a> for Reader<'_, 'a> {
    fn visit_expr(&mut self, expr: Expr<'a>) {
        if let Expr::Let(node) = expr
            && !self.contracts.layouts.is_owning(node.ty)
        {
            self.types.insert(node.name, node.ty);
        } else if let Expr::Loop(node) = expr {
            // The invariant that a `for` adds has the span of the whole loop. The loop's test says as much.
            let written = node.clauses.iter().filter_map(|clause| {
                let Clause::Invariant(clause) = clause else { return None };
                (clause.span != node.span || matches!(clause.claim, Spec::Kept(_))).then_some(clause.claim)
            });
            let facts = self.facts(written);
            self.stated.at_heads.insert(std::ptr::from_ref(node).addr(), facts);
        }
        visit::walk_expr(self, expr);
    }
}

impl<'c, 'a> Reader<'c, 'a> {
    fn new(contracts: &'c Contracts<'a>, params: &[Param]) -> Self {
        let stays = |param: &&Param| match param.mode {
            Mode::Value => !contracts.layouts.is_owning(param.ty),
            Mode::Ref | Mode::Mut => true,
            Mode::Shared => false,
        };
        let types = params.iter().filter(stays).map(|param| (param.name, param.ty)).collect();
        Reader { contracts, types, known: IndexMap::default(), parts_left: 0, stated: Stated::default() }
    }

    fn facts(&mut self, claims: impl Iterator<Item = Spec<'a>> + Clone) -> Vec<Fact> {
        for _ in 0..ROUNDS {
            self.parts_left = MOST_PARTS;
            claims.clone().for_each(|claim| _ = self.assume(claim, None, 0));
        }
        let fact = |(subject, Interval { lo, hi }): (Subject, Interval)| {
            (lo <= hi).then_some((subject, Bounds { lo: lo.try_into().ok()?, hi: hi.try_into().ok()? }))
        };
        self.known.drain(..).filter_map(fact).collect()
    }

    fn assume(&mut self, claim: Spec<'a>, scope: Scope<'_, 'a>, depth: usize) -> Option<()> {
        self.parts_left = self.parts_left.checked_sub(1)?;
        if let Spec::Kept(kept) = claim {
            self.assume(kept.claim, scope, depth);
        } else if let Spec::Logic(&SpecLogic { op: Connective::And, operands, .. }) = claim {
            operands.iter().for_each(|&operand| _ = self.assume(operand, scope, depth));
        } else if let Spec::Apply(&SpecApply { callee, args, .. }) = claim {
            let spec = self.contracts.specs.get(&callee).filter(|_| depth < DEEPEST)?;
            self.assume(spec.body, Some(&Arguments { params: spec.params, args, outer: scope }), depth + 1);
        } else if let Spec::Binary(&SpecBinary { op, lhs, rhs, .. }) = claim {
            let gap = i128::from(matches!(op, Op::Lt | Op::Gt));
            matches!(op, Op::Lt | Op::Le | Op::Eq).then(|| self.order([lhs, rhs], gap, scope));
            matches!(op, Op::Gt | Op::Ge | Op::Eq).then(|| self.order([rhs, lhs], gap, scope));
        }
        None
    }

    /// `low + gap <= high`.
    fn order(&mut self, [low, high]: [Spec<'a>; 2], gap: i128, scope: Scope<'_, 'a>) {
        let [a, b] = [low, high].map(|side| self.range(side, scope, true).unwrap_or(Interval::ALL));
        let below = Interval::new(i128::MIN, b.plus(Interval::exactly(-gap)).hi);
        let above = Interval::new(a.plus(Interval::exactly(gap)).lo, i128::MAX);
        for (side, now, allowed) in [(low, a, below), (high, b, above)] {
            if let Some(subject) = self.subject(side, scope).filter(|_| !allowed.contains(now)) {
                let both = self.range_of(&subject).meet(allowed);
                self.known.insert(subject, both);
            }
        }
    }

    fn range_of(&self, subject: &Subject) -> Interval {
        let length = Interval::new(0, self.contracts.layouts.target.max_length().into());
        let by_type = subject.ty.scalar().map_or(length, |ty| Interval::new(ty.least(), ty.greatest()));
        self.known.get(subject).copied().unwrap_or(by_type)
    }

    /// Arithmetic on words wraps, so a word counts only where it is read as a number.
    fn range(&mut self, spec: Spec<'a>, scope: Scope<'_, 'a>, takes_word: bool) -> Option<Interval> {
        self.parts_left = self.parts_left.checked_sub(1)?;
        let (spec, scope) = resolve(spec, scope)?;
        if let Spec::Int(literal) = spec {
            Some(Interval::exactly(literal.value))
        } else if let Spec::Word(literal) = spec {
            takes_word.then(|| Interval::exactly(literal.value))
        } else if let Spec::Number(number) = spec {
            self.range(number.operand, scope, true)
        } else if let Spec::Unary(&SpecUnary { op: UnaryOp::Negate, operand, .. }) = spec {
            Some(self.range(operand, scope, false)?.negated())
        } else if let Spec::Binary(&SpecBinary { op: op @ (Op::Add | Op::Sub | Op::Mul), lhs, rhs, .. }) =
            spec
        {
            let (a, b) = (self.range(lhs, scope, false)?, self.range(rhs, scope, false)?);
            Some(if op == Op::Mul { a.times(b) } else { a.plus(if op == Op::Sub { b.negated() } else { b }) })
        } else if let Spec::Len(len) = spec
            && let Some(Subject { ty: Type::Array(_, length), .. }) = self.place(len.base, scope)
        {
            Some(Interval::exactly(length.into()))
        } else {
            let subject = self.subject(spec, scope).filter(|it| takes_word || !it.ty.is_word())?;
            Some(self.range_of(&subject))
        }
    }

    fn subject(&self, spec: Spec<'a>, scope: Scope<'_, 'a>) -> Option<Subject> {
        let (spec, scope) = resolve(spec, scope)?;
        if let Spec::Len(len) = spec {
            self.place(len.base, scope).filter(|it| matches!(it.ty, Type::Buf(_)))
        } else if let Spec::Number(number) = spec {
            self.subject(number.operand, scope)
        } else {
            self.place(spec, scope).filter(|it| it.ty.scalar().is_some())
        }
    }

    /// The fields of an enum overlap, so none of them is a place here.
    fn place(&self, spec: Spec<'a>, scope: Scope<'_, 'a>) -> Option<Subject> {
        let ((spec, scope), layouts) = (resolve(spec, scope)?, &self.contracts.layouts);
        let whole = |root| Some(Subject { root, fields: Vec::new(), offset: 0, ty: *self.types.get(&root)? });
        if let Spec::Var(variable) = spec {
            whole(variable.name)
        } else if let Spec::Result(_) = spec {
            whole(Region::result_name())
        } else if let Spec::Field(&SpecField { base, name, .. }) = spec {
            let mut outer = self.place(base, scope).filter(|it| layouts.variants(it.ty).is_empty())?;
            let Type::Struct(owner) = outer.ty else { return None };
            let field = layouts.field(owner, name)?;
            outer.fields.push((owner, name));
            Some(Subject { offset: outer.offset + field.offset, ty: field.ty, ..outer })
        } else {
            None
        }
    }
}
