//! Uses of spec functions.
//!
//! Claim: all that is assumed of a spec function holds of the one that its definition gives, which exists
//! because its measure falls. One that is neither recursive nor opaque is replaced by its body. Any other
//! is an uninterpreted function with equations that unfold it: those of a recursive one go on the present
//! path, and those of an opaque one are added for each goal that arises while it is revealed.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;
use sysi_ir::tree::checked::*;
use sysi_ir::{Name, Span, Type, limits};
use sysi_smt::{Interval, Path, Sort, Term, Terms};

use super::failure::Claim;
use super::index::{Contract, decreases, opaque};
use super::operators::FIRST_SPEC_FUNCTION;
use super::specs::{Scope, Unfolder};
use super::state::Prover;
use super::value::Value;

const UNFOLDINGS: usize = 2;
/// Uses with constant arguments unfold further, this many times in all for one declaration.
const FREE_UNFOLDINGS: usize = 300;

/// A use of an opaque function: its name, its arguments, and the quantifiers' variables around it.
type Hidden = (Name, Vec<Value>, Vec<Term>);

/// The recursive functions that are being unfolded, with whether each unfolding was free.
type Unfoldings = Vec<(Name, bool)>;

#[derive(Default)]
pub struct Functions {
    unfolding: Unfoldings,
    free_unfoldings: usize,
    expansions: usize,
    /// While a spec function's own termination is checked: what each call in its cycle must meet.
    pub progress: Option<Vec<(Term, Claim)>>,
    /// Each function has one uninterpreted function for each leaf of its result.
    leaves: IndexSet<(Name, usize), FxBuildHasher>,
    /// With the unfoldings that led to each, and its equations once they have been worked out.
    hidden: IndexMap<Hidden, (Unfoldings, Option<Vec<Term>>), FxBuildHasher>,
    pub revealed: Vec<Name>,
}

impl<'a> Prover<'a, '_> {
    pub fn spec_arguments(
        &mut self,
        callee: Contract<'a>,
        args: &[Spec<'a>],
        scope: &mut Scope,
    ) -> Vec<Value> {
        args.iter()
            .zip(callee.params)
            .map(|(&arg, param)| self.spec(arg, scope).passed_as(self.terms, param.ty))
            .collect()
    }

    /// A spec function whose uses are all replaced by its body.
    pub fn plain_definition(&self, name: Name) -> Option<&'a SpecFn<'a>> {
        let Decl::SpecFn(function) = self.index.decl(name) else { return None };
        (!self.index.is_recursive(name) && opaque(function.clauses).is_none()).then_some(function)
    }

    /// Counts the opening of a body, and says whether that is still within the limit.
    pub fn may_expand(&mut self, span: Span) -> bool {
        self.functions.expansions += 1;
        if self.functions.expansions == limits::EXPANSIONS {
            self.trace.errors.push(limits::exceeded(
                span,
                "this proof opens too many definitions",
                limits::EXPANSIONS,
            ));
        }
        self.functions.expansions < limits::EXPANSIONS
    }

    pub fn spec_apply(&mut self, apply: &SpecApply<'a>, scope: &mut Scope) -> Value {
        let callee = self.index.contract(apply.callee);
        let mut args = self.spec_arguments(callee, apply.args, scope);
        let Decl::SpecFn(function) = self.index.decl(callee.name) else {
            return self.transparent_call(callee, &args, apply.span);
        };
        let is_plain = self.plain_definition(callee.name).is_some();
        if !is_plain {
            args.iter_mut().zip(callee.params).for_each(|(arg, param)| *arg = self.padded(arg, param.ty));
        }
        if self.own.is_some_and(|own| self.index.recurs(own.name, callee.name)) {
            self.require_progress(callee, &args, apply.span);
            return self.uninterpreted(callee, &args);
        }
        let key = (callee.name, args, self.unfolder.binders.len(), self.unfolded(callee.name));
        if let Some(known) = self.unfolder.applied.get(&key) {
            return known.clone();
        } else if !self.may_expand(apply.span) {
            return self.uninterpreted(callee, &key.1);
        }
        // The value serves every use with these arguments, so it owes nothing to the guards of this one.
        let outer_guards = std::mem::replace(&mut self.unfolder.outer_guards, self.unfolder.guards.len());
        let value = if is_plain {
            self.body_of(function, &key.1)
        } else if opaque(function.clauses).is_some() {
            let hidden = (callee.name, key.1.clone(), self.unfolder.binders.clone());
            let first = (self.functions.unfolding.clone(), None);
            let (known, _) = self.functions.hidden.entry(hidden).or_insert(first);
            if known.len() > self.functions.unfolding.len() {
                known.clone_from(&self.functions.unfolding);
            }
            self.uninterpreted(callee, &key.1)
        } else {
            self.unfold(function, &key.1)
        };
        self.unfolder.outer_guards = outer_guards;
        self.unfolder.applied.insert(key, value.clone());
        value
    }

    /// How often the cycle of this function has been unfolded on the way here.
    fn unfolded(&self, name: Name) -> usize {
        self.functions
            .unfolding
            .iter()
            .filter(|&&(outer, free)| !free && self.index.recurs(outer, name))
            .count()
    }

    fn body_of(&mut self, function: &SpecFn<'a>, args: &[Value]) -> Value {
        self.spec(function.body, &mut Scope::of_call(function.params, args, args, Value::Unit))
            .passed_as(self.terms, function.result)
    }

    /// Assumes the definition at these arguments, unless it has been unfolded enough, and gives the value.
    fn unfold(&mut self, function: &SpecFn<'a>, args: &[Value]) -> Value {
        let callee = self.index.contract(function.name);
        let used = self.uninterpreted(callee, args);
        let is_fixed = |leaf: Term| !self.terms.sort(leaf).is_scalar() || self.terms.is_const(leaf);
        let free = args.iter().flat_map(Value::leaves).all(is_fixed)
            && self.functions.free_unfoldings < FREE_UNFOLDINGS;
        let is_defined = decreases(function.clauses).is_some() || !self.index.is_recursive(function.name);
        if !is_defined || !free && self.unfolded(function.name) >= UNFOLDINGS {
            return used;
        }
        self.functions.free_unfoldings += usize::from(free);
        self.functions.unfolding.push((function.name, free));
        let body = self.body_of(function, args);
        self.functions.unfolding.pop();
        self.leaves_of_use(callee, args, |_, leaf, _| leaf).zip(&body, &mut |used, body| {
            let equation = self.terms.eq(used, body);
            self.assume_everywhere(equation);
            // Said of each element too, it gives a read of the one an instance about the other.
            if !self.terms.sort(used).is_scalar()
                && let Some(index) = self.next_binder(function.span, Sort::Int)
            {
                let [here, there] = [used, body].map(|array| self.terms.select(array, index));
                let each = self.terms.eq(here, there);
                let all = self.terms.forall(index, each, &[]);
                self.assume_everywhere(all);
            }
            used
        });
        used.zip(&body, &mut |used, body| if self.terms.is_const(body) { body } else { used })
    }

    fn assume_everywhere(&mut self, fact: Term) {
        let fact = self.closed(fact);
        self.assume(fact);
    }

    fn leaves_of_use(
        &mut self,
        callee: Contract,
        args: &[Value],
        finish: fn(&mut Terms, Term, Interval) -> Term,
    ) -> Value {
        let (args, mut count): (Vec<_>, _) = (args.iter().flat_map(Value::leaves).collect(), 0..);
        Value::build(self.index, callee.result.in_spec(), 0, &mut |sort, range| {
            let (number, _) =
                self.functions.leaves.insert_full((callee.name, count.next().unwrap_or_default()));
            let leaf = self.terms.apply(FIRST_SPEC_FUNCTION + number as u32, &args, sort);
            finish(self.terms, leaf, range)
        })
    }

    /// A use of which only the type is known. An integer in it is brought into range, which the true one is in.
    pub fn uninterpreted(&mut self, callee: Contract, args: &[Value]) -> Value {
        self.leaves_of_use(callee, args, |terms, leaf, range| {
            if terms.sort(leaf) != Sort::Int || range == Interval::ALL {
                return leaf;
            }
            let (fits, least) = (terms.lies_in(leaf, range), terms.int(range.lo));
            terms.ite(fits, leaf, least)
        })
    }

    /// A sequence with zeros outside it, so that equal sequences are the same arguments.
    fn padded(&mut self, value: &Value, ty: Type) -> Value {
        let (Type::Seq(_), &Value::Buffer(length, _)) = (ty, value) else { return value.clone() };
        let start = self.terms.int(0);
        value.with_elements(value.elements().map(&mut |array| {
            let zeros = self.terms.zero(self.terms.sort(array));
            let is_padded = self.terms.matches(array, sysi_smt::Op::Spliced) == Some([zeros, start, length]);
            if is_padded { array } else { self.terms.spliced(zeros, start, length, array) }
        }))
    }

    fn require_progress(&mut self, callee: Contract<'a>, args: &[Value], call: Span) {
        // Taking the list out keeps a measure that calls the cycle from recurring here.
        let Some(mut goals) = self.functions.progress.take() else { return };
        if let Some((falls, claim)) = self.progress(callee, args, call) {
            goals.push((self.wherever_evaluated(falls), claim));
        }
        self.functions.progress = Some(goals);
    }

    /// Runs a body. What that reveals lasts to its end.
    pub fn in_body<T>(&mut self, run: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.functions.revealed.len();
        let result = run(self);
        self.functions.revealed.truncate(outer);
        result
    }

    /// The present path, with the definition of each use so far of a function that is revealed.
    pub fn revealed_path(&mut self) -> Path {
        let (mut path, mut next) = (self.state.path, 0);
        while !self.functions.revealed.is_empty() && next < self.functions.hidden.len() {
            path = self
                .equations(next)
                .into_iter()
                .fold(path, |path, equation| self.facts.assume(path, equation));
            next += 1;
        }
        path
    }

    /// They are worked out with nothing known, so they hold on every path.
    fn equations(&mut self, at: usize) -> Vec<Term> {
        let ((name, args, binders), (unfolding, known)) = self.functions.hidden.get_index(at).expect("a use");
        let Decl::SpecFn(function) = self.index.decl(*name) else { unreachable!("a spec function") };
        if !opaque(function.clauses).is_some_and(|name| self.functions.revealed.contains(&name)) {
            return Vec::new();
        } else if let Some(known) = known {
            return known.clone();
        }
        let (args, binders, unfolding) = (args.clone(), binders.clone(), unfolding.clone());
        let was_unfolding = std::mem::replace(&mut self.functions.unfolding, unfolding);
        let is_shallow = self.unfolded(function.name) < UNFOLDINGS;
        let path = std::mem::replace(&mut self.state.path, Path::START);
        self.apart(binders, |prover| prover.unfold(function, &args));
        let equations = self.facts.since(Path::START, std::mem::replace(&mut self.state.path, path));
        self.functions.unfolding = was_unfolding;
        // One that lay too deep may be used directly later.
        self.functions.hidden[at].1 = is_shallow.then(|| equations.clone());
        equations
    }

    /// Evaluates on another path, with nothing of the specification at hand but these variables.
    pub fn apart<T>(&mut self, binders: Vec<Term>, work: impl FnOnce(&mut Self) -> T) -> T {
        let swap = |unfolder: &mut Unfolder, other: &mut Unfolder| {
            std::mem::swap(&mut unfolder.binders, &mut other.binders);
            std::mem::swap(&mut unfolder.guards, &mut other.guards);
            std::mem::swap(&mut unfolder.outer_guards, &mut other.outer_guards);
            std::mem::swap(&mut unfolder.hazards, &mut other.hazards);
            std::mem::swap(&mut unfolder.applied, &mut other.applied);
        };
        let mut other = Unfolder::default();
        other.binders = binders;
        swap(&mut self.unfolder, &mut other);
        let result = work(self);
        swap(&mut self.unfolder, &mut other);
        result
    }
}
