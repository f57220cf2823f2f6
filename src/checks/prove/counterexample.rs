//! Turns a model into small values in source terms, and finds what the prover knew too little of.

use super::failure::{Example, Failure, Obstacle, Reason, Sample, Suspect};
use super::index::Index;
use super::partial::{Hazard, Undefined};
use super::state::{Open, Trace};
use super::value::Value;
use sysi_ir::{Diagnostic, Name, Span, Type};
use sysi_smt::{Effort, Facts, Model, Op, Path, Session, Sort, Term, Terms, Verdict};

/// How many elements of a sequence the solver is asked for; and of one inside another.
const OBSERVED: [u64; 2] = [12, 3];
const MOST_OBSERVED: usize = 400;
/// How many elements of a sequence are read out of a model.
const MOST_SAMPLED: [u64; 2] = [4096, 64];
/// Each try at making the values smaller is a query.
const MOST_TRIES: usize = 14;

pub struct Explainer<'r, 'a> {
    pub index: &'r Index<'a>,
    pub terms: &'r mut Terms,
    pub facts: &'r Facts,
    pub trace: &'r Trace,
}

impl Explainer<'_, '_> {
    pub fn failure(
        &mut self,
        session: &mut Session,
        function: Name,
        open: &Open,
        verdict: Verdict,
        with_example: bool,
    ) -> Result<Failure, Diagnostic> {
        let (undecided, model) = match verdict {
            Verdict::Refuted(model) => (false, Some(model)),
            Verdict::Undecided(model) => (true, model),
            Verdict::Proved => unreachable!("a failure"),
        };
        let known = self.facts.since(Path::START, open.path);
        let suspects = self.suspects(open.goal, &known);
        let claim = open.claim.clone();
        let mut failure = Failure {
            function,
            claim,
            undecided,
            example: None,
            suspects,
            undefined: Vec::new(),
            obstacles: Vec::new(),
        };
        if undecided && with_example && session.engine().settings.extras {
            failure.obstacles = self.obstacles(session, open.goal, &known)?;
        }
        if let Some(model) = model.filter(|_| with_example && session.engine().settings.extras) {
            let mut model = self.smaller(session, open, known.clone(), model)?;
            failure.example = Some(self.example(open, &mut model));
            failure.undefined = self.undefined(session, open, known, &mut model)?;
        }
        Ok(failure)
    }

    /// Leaves out each quantifier and product in turn, the goal's and the latest first, until the solver answers.
    fn obstacles(
        &mut self,
        session: &mut Session,
        goal: Term,
        known: &[Term],
    ) -> Result<Vec<Obstacle>, Diagnostic> {
        let formulas: Vec<_> = [goal].into_iter().chain(known.iter().rev().copied()).collect();
        let mut found = indexmap::IndexMap::<Span, Vec<Term>>::new();
        for part in self.terms.reachable(&formulas).into_iter().filter(|&part| self.terms.is_closed(part)) {
            self.trace
                .hard
                .get(&part)
                .into_iter()
                .for_each(|&span| found.entry(span).or_default().push(part));
        }
        let obstacle = |terms: &Terms, span, part, is_sole| Obstacle {
            span,
            is_product: terms.op(part) == Op::Product,
            is_sole,
        };
        for (&span, parts) in found.iter().take(MOST_TRIES / 2) {
            let rest = self.terms.hiding(parts, &formulas);
            if !matches!(
                session.solve(self.terms, &rest[1..], rest[0], &[], Effort::Brief)?,
                Verdict::Undecided(_)
            ) {
                return Ok(vec![obstacle(self.terms, span, parts[0], true)]);
            }
        }
        Ok(found.iter().take(3).map(|(&span, parts)| obstacle(self.terms, span, parts[0], false)).collect())
    }

    /// The goal's operations whose operands are bad in the model. Under a quantifier the model cannot
    /// tell, so the solver is asked whether they can be while the goal fails.
    fn undefined(
        &mut self,
        session: &mut Session,
        open: &Open,
        mut known: Vec<Term>,
        model: &mut Model,
    ) -> Result<Vec<(Span, Undefined)>, Diagnostic> {
        known.push(self.terms.not(open.goal));
        let (mut found, mut queries) = (Vec::new(), 0..MOST_TRIES);
        for &Hazard { span, what, safe } in &open.hazards {
            let is_bad = match model.truth(self.terms, safe) {
                _ if found.contains(&(span, what)) || found.len() == 3 => false,
                Some(is_safe) => !is_safe,
                None if queries.next().is_none() => false,
                None => matches!(
                    session.solve(self.terms, &known, safe, &[], Effort::Brief)?,
                    Verdict::Refuted(_) | Verdict::Undecided(Some(_))
                ),
            };
            found.extend(is_bad.then_some((span, what)));
        }
        Ok(found)
    }

    /// The loops and calls behind the goal's unknowns; failing those, the latest that the path rests on.
    fn suspects(&self, goal: Term, known: &[Term]) -> Vec<Suspect> {
        let origins = |roots: &[Term]| {
            let mut unknowns = self.terms.reachable(roots);
            unknowns.sort_unstable_by(|a, b| b.cmp(a));
            let mut found = Vec::new();
            for origin in unknowns.iter().filter_map(|unknown| self.trace.origins.get(unknown)) {
                if found.len() < 3 && !found.contains(origin) {
                    found.push(*origin);
                }
            }
            found
        };
        Some(origins(&[goal])).filter(|found| !found.is_empty()).unwrap_or_else(|| origins(known))
    }

    /// The scalars of a value and of its first elements, each with whether it is a length.
    fn scalars(&mut self, value: &Value, depth: usize, found: &mut Vec<(Term, bool)>) {
        match value {
            _ if found.len() > MOST_OBSERVED => {}
            Value::Unit => {}
            Value::Leaf(term) => found.push((*term, false)),
            Value::Struct(_, fields) => fields.iter().for_each(|field| self.scalars(field, depth, found)),
            Value::Array(..) | Value::Buffer(..) => {
                let length = value.length(self.terms);
                found.push((length, true));
                let count = self.terms.as_small_int(length).map_or(u64::MAX, |length| length as u64);
                for at in 0..count.min(OBSERVED[depth.min(1)]) {
                    let at = self.terms.int(at);
                    let element = value.element(self.terms, at);
                    self.scalars(&element, depth + 1, found);
                }
            }
        }
    }

    /// Bounds the values, all at once and then one by one, for as long as the goal still fails.
    fn smaller(
        &mut self,
        session: &mut Session,
        open: &Open,
        mut known: Vec<Term>,
        mut model: Model,
    ) -> Result<Model, Diagnostic> {
        let mut scalars = Vec::new();
        for (_, _, value) in self.trace.inputs.iter().chain(open.turn.iter()) {
            self.scalars(value, 0, &mut scalars);
        }
        scalars.retain(|&(term, _)| !self.terms.is_const(term));
        let observed: Vec<_> = scalars.iter().map(|&(term, _)| term).collect();
        scalars.retain(|&(term, _)| self.terms.sort(term) != Sort::Bool);
        let lengths: Vec<_> = scalars.iter().filter(|scalar| scalar.1).map(|scalar| scalar.0).collect();
        let all: Vec<_> = scalars.iter().map(|scalar| scalar.0).collect();
        let (elements, plain): (Vec<_>, Vec<_>) =
            all.iter().partition(|&&term| self.terms.op(term) == Op::Select);
        let mut groups =
            vec![(all.clone(), 3), (all, 10), (lengths.clone(), 4), (lengths, 300), (elements, 10)];
        groups.extend(plain.into_iter().map(|term| (vec![term], 10)));
        let (mut tries, mut refreshed) = (0, false);
        for (group, size) in groups {
            let bounds: Vec<_> = group.iter().map(|&term| self.small(term, size)).collect();
            let bound = self.terms.all(bounds);
            known.push(bound);
            if bound == Term::TRUE || refreshed && model.truth(self.terms, bound) == Some(true) {
                continue;
            }
            tries += 1;
            match (tries <= MOST_TRIES)
                .then(|| session.solve(self.terms, &known, open.goal, &observed, Effort::Brief))
                .transpose()?
            {
                Some(Verdict::Refuted(found) | Verdict::Undecided(Some(found))) => {
                    (model, refreshed) = (found, true)
                }
                Some(Verdict::Undecided(None)) => {
                    known.pop();
                    tries += MOST_TRIES / 3;
                }
                Some(Verdict::Proved) | None => _ = known.pop(),
            }
        }
        Ok(model)
    }

    fn small(&mut self, term: Term, size: i32) -> Term {
        if self.terms.sort(term) == Sort::Int {
            return self.terms.between(-size, term, size);
        }
        let most = self.terms.bits(self.terms.width(term), size as u128);
        self.terms.ule(term, most)
    }

    #[expect(
        clippy::wildcard_enum_match_arm,
        reason = "a few cases are special, and the default holds for any other"
    )]
    fn example(&mut self, open: &Open, model: &mut Model) -> Example {
        let trace = self.trace;
        let mut samples = |values: &[(Name, Type, Value)]| {
            values
                .iter()
                .filter_map(|(name, ty, value)| Some((*name, self.sample(model, value, *ty, 0)?)))
                .collect()
        };
        let (inputs, turn) = (samples(&trace.inputs), samples(&open.turn));
        let operands: Vec<_> = match open.claim.reason {
            Reason::Falls(old, new) => vec![old, new],
            _ => open.claim.shown.iter().chain(&open.claim.length).map(|&(_, term)| term).collect(),
        };
        let ty = open.claim.conjunct.and_then(|it| it.format).map_or(Type::Int, Type::Float);
        Example {
            inputs,
            turn,
            operands: operands
                .into_iter()
                .map(|term| self.sample(model, &Value::Leaf(term), ty, 0))
                .collect(),
        }
    }

    fn scalar(&mut self, model: &mut Model, term: Term) -> Option<Sample> {
        let value = model.value(self.terms, term)?;
        let number = self.terms.as_int(value).cloned().map(Sample::Number);
        Some(
            number
                .or(self.terms.as_bits(value).map(Sample::Word))
                .unwrap_or(Sample::Bool(value == Term::TRUE)),
        )
    }

    fn sample(&mut self, model: &mut Model, value: &Value, ty: Type, depth: usize) -> Option<Sample> {
        match value {
            Value::Unit => None,
            Value::Leaf(term) => match ty.float() {
                Some(format) => model.bits(self.terms, *term).map(|bits| Sample::Float(format, bits as u64)),
                None => self.scalar(model, *term),
            },
            Value::Struct(name, fields) => {
                let structure = self.index.structure(*name);
                let (variants, typed) = (
                    structure.attributes.variants,
                    fields.iter().zip(self.index.members(Type::Struct(*name))),
                );
                let mut all: Vec<_> = typed
                    .map(|(field, member)| self.sample(model, field, member.ty, depth))
                    .collect::<Option<_>>()?;
                // As in proofs, a tag that is no code is the first variant's.
                if let Some(first) = variants
                    .first()
                    .filter(|_| variants.iter().all(|it| it.code.to_string() != all[0].to_string()))
                {
                    all[0] = Sample::Number(first.code.into());
                }
                Some(Sample::Struct(*name, variants, all))
            }
            Value::Array(..) | Value::Buffer(..) => {
                let length = value.length(self.terms);
                let length = model
                    .value(self.terms, length)
                    .and_then(|length| self.terms.as_small_int(length))? as u64;
                let elements = (0..length.min(*MOST_SAMPLED.get(depth).unwrap_or(&2))).map(|at| {
                    let at = self.terms.int(at);
                    let element = value.element(self.terms, at);
                    self.sample(model, &element, ty.element()?, depth + 1)
                });
                Some(Sample::Sequence(ty, length, elements.collect::<Option<_>>()?))
            }
        }
    }
}
