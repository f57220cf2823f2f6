//! Turns specifications into terms.
//!
//! Claim: each term has the value that the language gives its form, or some value if that is unknown.

use rustc_hash::{FxHashMap, FxHashSet};

use super::partial::{Hazard, Undefined};
use super::state::{Prover, Root};
use super::value::{LENGTHS, Value};
use sysi_ir::operator::{Connective, Op, Quantifier};
use sysi_ir::tree::checked::*;
use sysi_ir::{Bytes, Name, Span, Type};
use sysi_smt::{Sort, Term, Terms};

/// What the names of a specification mean.
pub struct Scope {
    /// Each name with its value now and on entry.
    names: Vec<(Name, Value, Value)>,
    result: Value,
    /// Other names are the variables of the body that is being executed.
    in_body: bool,
    in_old: bool,
}

impl Scope {
    pub fn of_body() -> Scope {
        Scope { names: Vec::new(), result: Value::Unit, in_body: true, in_old: false }
    }

    pub fn of_call(params: &[Param], before: &[Value], after: &[Value], result: Value) -> Scope {
        let names = params
            .iter()
            .zip(after.iter().zip(before))
            .map(|(param, (now, old))| (param.name, now.clone(), old.clone()));
        Scope { names: names.collect(), result, in_body: false, in_old: false }
    }

    /// In a body, with these names too.
    pub fn of_loop(names: &[(Name, Value)]) -> Scope {
        Scope {
            names: names.iter().map(|(name, value)| (*name, value.clone(), value.clone())).collect(),
            ..Scope::of_body()
        }
    }

    pub fn of_struct(value: Value) -> Scope {
        Scope { names: vec![(Name::new("self"), value.clone(), value)], in_body: false, ..Scope::of_body() }
    }
}

#[derive(Default)]
pub struct Unfolder {
    /// The variables of the quantifiers around the present point.
    pub binders: Vec<Term>,
    /// The conditions under which the present point is evaluated.
    pub guards: Vec<Term>,
    /// How many of those lie outside the spec function whose body is being evaluated.
    pub outer_guards: usize,
    /// While a claim is being turned into a goal: its operations that may have no value.
    pub hazards: Option<Vec<Hazard>>,
    pub unknown_outside: FxHashMap<Term, bool>,
    /// Slices from 0, which have the very arrays of what they are part of.
    pub prefixes: FxHashSet<Value>,
    /// The values of the uses of spec functions within one specification.
    pub applied: FxHashMap<(Name, Vec<Value>, usize, usize), Value>,
    /// For each type of element, a count over unknowns, and those.
    pub counts: FxHashMap<Type, (Term, Vec<Term>)>,
    nesting: usize,
    texts: FxHashMap<Bytes, Value>,
    data: FxHashMap<Name, Value>,
    /// The length of a slice whose ends are out of range, by its ends.
    wild_lengths: Option<Term>,
}

impl<'a> Prover<'a, '_> {
    pub fn text(&mut self, bytes: Bytes) -> Value {
        self.unfolder.texts.entry(bytes).or_insert_with(|| Value::text(self.terms, bytes.as_slice())).clone()
    }

    pub fn data(&mut self, name: Name) -> Value {
        if let Some(known) = self.unfolder.data.get(&name) {
            return known.clone();
        }
        let data = self.index.data(name);
        let value = match data.attributes.noinit {
            true => Value::fresh(self.terms, self.index, data.ty, 0),
            false => self.datum(data.ty, data.value),
        };
        self.unfolder.data.insert(name, value.clone());
        value
    }

    fn datum(&mut self, ty: Type, datum: Datum) -> Value {
        match datum {
            Datum::Number(number) => Value::number(self.terms, ty, number.value),
            Datum::Text(text) => self.text(text.bytes),
            Datum::Zero(_) => Value::zero(self.terms, self.index, ty),
            Datum::Same(constant) => self.data(constant.name),
            Datum::Parts(node) => {
                let index = self.index;
                let part_type = |at: usize| match ty.element() {
                    Some(element) => element,
                    None => index.members(ty)[at].ty,
                };
                let parts = node
                    .parts
                    .iter()
                    .enumerate()
                    .map(|(at, &part)| self.datum(part_type(at), part))
                    .collect();
                self.aggregate(ty, parts)
            }
        }
    }

    pub fn spec(&mut self, spec: Spec<'a>, scope: &mut Scope) -> Value {
        self.unfolder.nesting += 1;
        let value = self.evaluate(spec, scope);
        self.unfolder.nesting -= 1;
        // A term may lean on the facts of its path, which only grows within one specification.
        if self.unfolder.nesting == 0 && !self.unfolder.applied.is_empty() {
            self.unfolder.applied = FxHashMap::default();
        }
        value
    }

    pub fn scalar(&mut self, spec: Spec<'a>, scope: &mut Scope) -> Term {
        self.spec(spec, scope).term()
    }

    fn guarded(&mut self, guard: Term, spec: Spec<'a>, scope: &mut Scope) -> Value {
        self.unfolder.guards.push(guard);
        let value = self.spec(spec, scope);
        self.unfolder.guards.pop();
        value
    }

    fn evaluate(&mut self, spec: Spec<'a>, scope: &mut Scope) -> Value {
        Value::Leaf(match spec {
            Spec::Int(literal) => self.terms.int(literal.value),
            Spec::Word(literal) => self.terms.bits(literal.ty.bits(), literal.value as u128),
            Spec::Bool(literal) => literal.value.into(),
            Spec::Var(variable) => return self.named(variable.name, scope),
            Spec::Text(text) => return self.text(text.bytes),
            Spec::Data(data) => return self.data(data.name),
            Spec::Result(_) => return scope.result.clone(),
            Spec::Global(global) => return self.variable(Root::Global(global.name)),
            Spec::Field(field) => {
                let base = self.spec(field.base, scope);
                let Value::Struct(owner, _) = base else { unreachable!("a struct") };
                return self.member(&base, self.index.field(owner, field.name));
            }
            Spec::Get(get) => {
                let (base, index) = (self.spec(get.base, scope), self.scalar(get.index, scope));
                let index = self.number(index);
                return self.spec_element(get.span, &base, index);
            }
            Spec::Len(len) => self.spec(len.base, scope).length(self.terms),
            Spec::Slice(slice) => return self.spec_slice(slice, scope),
            Spec::Binary(binary) => {
                let (a, b) = (self.scalar(binary.lhs, scope), self.scalar(binary.rhs, scope));
                if matches!(binary.op, Op::Div | Op::Rem) {
                    let divides = self.terms.is_non_zero(b);
                    self.note_hazard(binary.span, Undefined::Divisor, divides);
                }
                let result = self.total_binary(binary.op, a, b);
                if binary.op == Op::Mul {
                    self.note_hard(binary.span, result);
                }
                result
            }
            Spec::Unary(unary) => {
                let operand = self.scalar(unary.operand, scope);
                self.unary(unary.op, operand)
            }
            Spec::Logic(logic) => self.spec_logic(logic, scope),
            Spec::If(choice) => return self.spec_if(choice, scope),
            Spec::Number(number) => {
                let operand = self.scalar(number.operand, scope);
                self.number(operand)
            }
            Spec::Wrap(wrap) => {
                let operand = self.scalar(wrap.operand, scope);
                self.wrapped(operand, wrap.to)
            }
            Spec::Float(node) => {
                let operands: Vec<Term> =
                    node.operands.iter().map(|&operand| self.scalar(operand, scope)).collect();
                self.float(node.op, &operands)
            }
            Spec::Apply(apply) => return self.spec_apply(apply, scope),
            Spec::Old(old) => {
                let outer = std::mem::replace(&mut scope.in_old, true);
                let value = self.spec(old.operand, scope);
                scope.in_old = outer;
                return value;
            }
            Spec::Variant(variant) => return self.spec_variant(variant, scope),
            Spec::Built(node) => return self.spec_built(node, scope),
            Spec::Kept(kept) => self.scalar(kept.claim, scope),
            Spec::Quantified(quantified) => self.spec_quantified(quantified, scope),
        })
    }

    fn named(&mut self, name: Name, scope: &Scope) -> Value {
        if let Some((_, now, old)) = scope.names.iter().rfind(|known| known.0 == name) {
            return if scope.in_old { old.clone() } else { now.clone() };
        }
        debug_assert!(scope.in_body, "`{name}` is in scope");
        let slot = self.slot(Root::Variable(name));
        self.entry.get(slot).filter(|_| scope.in_old).cloned().unwrap_or_else(|| self.load(slot))
    }

    fn spec_slice(&mut self, slice: &SpecSlice<'a>, scope: &mut Scope) -> Value {
        let (base, start, end) =
            (self.spec(slice.base, scope), self.scalar(slice.lo, scope), self.scalar(slice.hi, scope));
        let (zero, whole, mut length) =
            (self.terms.int(0), base.length(self.terms), self.terms.sub(end, start));
        let inside = [(zero, start), (start, end), (end, whole)].map(|(a, b)| self.terms.le(a, b));
        let inside = self.terms.all(inside);
        self.note_hazard(slice.span, Undefined::Slice, inside);
        if !self.plainly(inside) {
            let wild = *self
                .unfolder
                .wild_lengths
                .get_or_insert_with(|| self.terms.fresh_within(Sort::Int.nested(2), LENGTHS));
            let wild = [start, end].into_iter().fold(wild, |table, at| self.terms.select(table, at));
            length = self.terms.ite(inside, length, wild);
        }
        self.slice_of(&base, start, length)
    }

    fn spec_logic(&mut self, logic: &SpecLogic<'a>, scope: &mut Scope) -> Term {
        // What must hold for each later operand to matter; the last is written in the same sense.
        let outer = self.unfolder.guards.len();
        for (at, &operand) in logic.operands.iter().enumerate() {
            let value = self.scalar(operand, scope);
            let denied = logic.op == Connective::Or
                || logic.op == Connective::Implies && at + 1 == logic.operands.len();
            let goes_on = if denied { self.terms.not(value) } else { value };
            self.unfolder.guards.push(goes_on);
            if goes_on == Term::FALSE {
                break;
            }
        }
        let all = self.terms.all(self.unfolder.guards.drain(outer..));
        if logic.op == Connective::And { all } else { self.terms.not(all) }
    }

    fn spec_if(&mut self, choice: &SpecIf<'a>, scope: &mut Scope) -> Value {
        let test = self.scalar(choice.test, scope);
        if self.terms.is_const(test) {
            return self.spec(if test == Term::TRUE { choice.then } else { choice.otherwise }, scope);
        }
        let opposite = self.terms.not(test);
        let (mut yes, mut no) =
            (self.guarded(test, choice.then, scope), self.guarded(opposite, choice.otherwise, scope));
        if matches!(yes, Value::Buffer(..)) != matches!(no, Value::Buffer(..)) {
            [yes, no] = [yes, no].map(|arm| arm.passed_as(self.terms, Type::TEXT));
        }
        yes.zip(&no, &mut |a, b| self.terms.ite(test, a, b))
    }

    fn spec_quantified(&mut self, quantified: &SpecQuantified<'a>, scope: &mut Scope) -> Term {
        let (low, high) = (self.scalar(quantified.lo, scope), self.scalar(quantified.hi, scope));
        let Some(variable) = self.next_binder(quantified.span, Sort::Int) else {
            return if quantified.quantifier == Quantifier::Sum { low } else { Term::TRUE };
        };
        let (above, below) = (self.terms.le(low, variable), self.terms.lt(variable, high));
        let (inside, empty) = (self.terms.and(above, below), self.terms.le(high, low));
        scope.names.push((quantified.index, Value::Leaf(variable), Value::Leaf(variable)));
        self.unfolder.binders.push(variable);
        let claim = self.guarded(inside, quantified.claim, scope).term();
        self.unfolder.binders.pop();
        scope.names.pop();
        if quantified.quantifier == Quantifier::Sum {
            let (in_order, sum, zero) =
                (self.terms.le(low, high), self.terms.total(variable, claim, [low, high]), self.terms.int(0));
            return if self.plainly(in_order) { sum } else { self.terms.ite(in_order, sum, zero) };
        }
        let exists = quantified.quantifier == Quantifier::Exists;
        let claim = if exists { self.terms.not(claim) } else { claim };
        let body = self.terms.implies(inside, claim);
        let all = if empty == Term::TRUE { Term::TRUE } else { self.terms.forall(variable, body, &[]) };
        self.note_hard(quantified.span, all);
        if exists { self.terms.not(all) } else { all }
    }

    /// The variable for a quantifier here, unless they nest too deep.
    pub fn next_binder(&mut self, span: Span, sort: Sort) -> Option<Term> {
        if self.unfolder.binders.len() == Terms::LEVELS {
            self.limit(span, format!("quantifiers nest more than {} deep", Terms::LEVELS));
            return None;
        }
        Some(self.terms.bound(self.unfolder.binders.len(), sort))
    }

    /// A statement for every value of the enclosing quantifiers' variables.
    pub fn closed(&mut self, statement: Term) -> Term {
        self.unfolder
            .binders
            .iter()
            .rfold(statement, |body, &variable| self.terms.forall(variable, body, &[]))
    }

    /// That `claim` holds in every case in which the present point is evaluated.
    pub fn wherever_evaluated(&mut self, claim: Term) -> Term {
        let reached = self.terms.all(self.unfolder.guards.iter().copied());
        let claim = self.terms.implies(reached, claim);
        self.closed(claim)
    }

    /// Whether that can be shown in process, from the guards within the present spec function.
    pub fn holds_where_evaluated(&mut self, claim: Term) -> bool {
        let guards = &self.unfolder.guards[self.unfolder.outer_guards..];
        let path = guards.iter().fold(self.state.path, |path, &guard| self.facts.assume(path, guard));
        self.facts.entails(self.terms, path, claim)
    }
}
