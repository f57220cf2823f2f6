//! The search is not trusted: whatever it might offer, the checker concludes only what is true.

use fastrand::Rng;
use sysi::smt::{
    Axiom, Claim, Path, Paths, Premises, Proof, Reach, Script, Sort, Step, Term, Terms, Theorem,
};
use sysi_search::Index;

use super::{Builder, refute_all};
use crate::support::cases;

fn steps_of(proof: &Proof, found: &mut Vec<Proof>) {
    if found.len() < 200 {
        found.push(proof.clone());
        proof.step().premises().into_iter().for_each(|premise| steps_of(premise, found));
    }
}

/// Changes one thing in a step, as a fault in the search might.
struct Mutator {
    random: Rng,
    proofs: Vec<Proof>,
    terms: Vec<Term>,
    paths: Vec<Path>,
}

impl Mutator {
    fn proof(&mut self) -> Proof {
        self.random.choice(&self.proofs).unwrap().clone()
    }

    fn premises(&mut self, mut premises: Premises) -> Premises {
        if !premises.is_empty() {
            premises.remove(self.random.usize(..premises.len()));
        }
        premises.extend(self.random.bool().then(|| self.proof()));
        premises
    }

    fn step(&mut self, step: Step, terms: &Terms) -> Step {
        let (term, kind) = (*self.random.choice(&self.terms).unwrap(), self.random.u8(..3));
        match (step, kind) {
            (Step::Fact(_), _) => Step::Fact(*self.random.choice(&self.paths).unwrap()),
            (Step::Axiom(_), 0) => Step::Axiom(Axiom::Range(term)),
            (Step::Axiom(_), 1) if matches!(terms.sort(term), Sort::Bits(_)) => {
                Step::Axiom(Axiom::Readings(term))
            }
            (Step::Axiom(_), 1) => {
                Step::Axiom(Axiom::Product(term, *self.random.choice(&self.terms).unwrap()))
            }
            (Step::Axiom(_), _) => Step::Axiom(Axiom::Lemma(term)),
            (Step::Suppose((formula, truth)), _) => Step::Suppose((formula, !truth)),
            (Step::Refute((formula, truth), proof), 0) => Step::Refute((formula, !truth), proof),
            (Step::Refute(literal, _), _) => Step::Refute(literal, self.proof()),
            (Step::Infer((formula, truth), premises), 0) => Step::Infer((formula, !truth), premises),
            (Step::Infer((_, truth), premises), 1) => Step::Infer((term, truth), premises),
            (Step::Infer(literal, premises), _) => Step::Infer(literal, self.premises(premises)),
            (Step::Meet(_, premises), 0) => Step::Meet(term, premises),
            (Step::Parts(_, premises), 0) => Step::Parts(term, premises),
            (Step::Meet(term, premises) | Step::Parts(term, premises), _) => {
                Step::Parts(term, self.premises(premises))
            }
            (Step::Isolate(_, row, premises), 0) => Step::Isolate(term, row, premises),
            (Step::Isolate(atom, _, premises), 1) => Step::Isolate(atom, self.proof(), premises),
            (Step::Isolate(atom, row, premises), _) => Step::Isolate(atom, row, self.premises(premises)),
            (Step::End(is_upper, range), _) => Step::End(!is_upper, range),
            (Step::Combine([(m, a), other]), 0) => Step::Combine([(-m, a), other]),
            (Step::Combine([(_, a), other]), 1) => Step::Combine([(self.random.i128(-3..9), a), other]),
            (Step::Combine([first, (n, _)]), _) => Step::Combine([first, (n, self.proof())]),
            (Step::Instance(..) | Step::Witness(_), _) => unreachable!("these terms have no quantifier"),
        }
    }
}

/// A query that is satisfiable just if the theorem is false.
fn denial(terms: &mut Terms, paths: &Paths, theorem: &Theorem) -> String {
    let stated =
        |terms: &mut Terms, (formula, truth): (Term, bool)| if truth { formula } else { terms.not(formula) };
    let claim = match &theorem.claim {
        Claim::Literal(literal) => stated(terms, *literal),
        Claim::Within(term, range) => terms.lies_in(*term, *range),
        Claim::Row(row) => {
            let (mut sum, zero) = (terms.int(row.constant), terms.int(0));
            for &(atom, coefficient) in &row.atoms {
                let coefficient = terms.int(coefficient);
                let summand = terms.mul(coefficient, atom);
                sum = terms.add(sum, summand);
            }
            if row.exact { terms.eq(sum, zero) } else { terms.le(sum, zero) }
        }
    };
    let mut assertions = paths.since(Path::START, theorem.path);
    assertions.extend(theorem.suppositions.iter().map(|&literal| stated(terms, literal)));
    assertions.push(terms.not(claim));
    let script = Script::exact(terms, &assertions, &[]);
    format!("(push)\n{}(check-sat-using (then simplify solve-eqs smt))\n(pop)\n", script.text)
}

pub fn mutants_prove_nothing_false() {
    let (mut queries, mut refused) = (Vec::new(), 0);
    for seed in 0..cases("TERMS", 400) * 4 {
        let (mut builder, mut paths, mut points) =
            (Builder::new(seed, true), Paths::default(), vec![Path::START]);
        for at in 0..5 {
            // The last lies on another path.
            let (fact, _) = builder.any(Sort::Bool, 1 + seed as u32 % 2);
            points.push(paths.assume(points[at % 4], fact));
        }
        let (path, goal, terms) = (points[4], builder.any(Sort::Bool, 2).0, &mut builder.terms);
        let Some(proof) = Index::default().prove(Reach::FULL, terms, &paths, path, goal) else { continue };
        assert!(paths.proves(terms, &proof, path, goal), "seed {seed}");
        let roots = [paths.since(Path::START, path), vec![goal]].concat();
        let mut mutator = Mutator {
            random: Rng::with_seed(seed),
            proofs: Vec::new(),
            terms: terms.reachable(&roots),
            paths: points,
        };
        steps_of(&proof, &mut mutator.proofs);
        for _ in 0..mutator.proofs.len().min(12) {
            let original = mutator.proof().step().clone();
            let mutant = mutator.step(original, terms).into();
            match paths.theorem(terms, &mutant) {
                Some(theorem) => queries.push(denial(terms, &paths, &theorem)),
                None => refused += 1,
            }
        }
    }
    println!("{refused} mutants were refused, and {} showed something else", queries.len());
    assert!(refused > 200 && queries.len() > 200);
    refute_all(&queries);
}

pub fn forgeries_are_refused() {
    let (t, mut paths) = (&mut Terms::new(), Paths::default());
    let (x, array, zero, index) =
        (t.fresh(Sort::Int), t.fresh(Sort::Int.nested(1)), t.int(0), t.bound(0, Sort::Int));
    let (small, element) = (t.le(x, zero), t.select(array, index));
    let body = t.le(element, zero);
    let (large, all) = (t.not(small), t.forall(index, body, &[]));
    let (here, there) = (paths.assume(Path::START, small), paths.assume(Path::START, large));
    let [fact, other] = [here, there].map(|path| Proof::from(Step::Fact(path)));
    assert!(paths.proves(t, &fact, here, small));
    // Another goal, an earlier point, another path, both paths at once, and a supposition left open.
    assert!(!paths.proves(t, &fact, here, large));
    assert!(!paths.proves(t, &fact, Path::START, small));
    assert!(!paths.proves(t, &fact, there, small));
    let both = Step::Infer((Term::TRUE, false), [fact.clone(), other].into()).into();
    assert!(paths.theorem(t, &both).is_none());
    assert!(!paths.proves(t, &Step::Suppose((all, true)).into(), here, all));
    assert!(paths.theorem(t, &Step::Refute((all, false), fact.clone()).into()).is_none());
    assert!(paths.theorem(t, &Step::Combine([(-1, fact.clone()), (0, fact)]).into()).is_none());

    let [holds, fails] = [true, false].map(|truth| Proof::from(Step::Suppose((all, truth))));
    let steps = [
        (Step::Instance(holds.clone(), x), true),
        (Step::Witness(fails.clone()), true),
        (Step::Instance(fails, x), false),
        (Step::Instance(holds.clone(), element), false),
        (Step::Instance(holds.clone(), small), false),
        (Step::Witness(holds), false),
    ];
    for (at, (step, follows)) in steps.into_iter().enumerate() {
        assert_eq!(paths.theorem(t, &step.into()).is_some(), follows, "step {at}");
    }
}
