//! The axioms of sums and powers follow by induction from the two that define them. Each query is given
//! only the formulas that are named here, about summands of which nothing else is known.

use std::process::Command;

use sysi::smt::{Axiom, Script, Solver, Sort, SumAxiom, Term, Terms};

use crate::support::Run;

struct Theory(Terms);

impl Theory {
    fn axiom(&mut self, axiom: SumAxiom) -> Term {
        self.0.axiom(Axiom::Sums(axiom)).unwrap()
    }

    fn sum(&mut self, function: u32, ends: [Term; 2]) -> Term {
        let index = self.0.bound(0, Sort::Int);
        let summand = self.0.apply(function, &[index], Sort::Int);
        self.0.total(index, summand, ends)
    }

    /// What `Start` and `Step` say of a sum, and of the empty one where it starts.
    fn definition(&mut self, function: u32, [lo, hi]: [Term; 2]) -> Vec<Term> {
        let (whole, empty) = (self.sum(function, [lo, hi]), self.sum(function, [lo, lo]));
        [SumAxiom::Step(whole), SumAxiom::Start(empty)].map(|it| self.axiom(it)).to_vec()
    }

    fn follows(&mut self, premises: &[Term], goal: Term) -> bool {
        let denied = self.0.not(goal);
        let script = Script::exact(&mut self.0, &[premises, &[denied]].concat(), &[]).text + "(check-sat)\n";
        Command::new(Solver::find(None).unwrap().path)
            .args(["-in", "rlimit=20000000"])
            .feed(script.as_bytes())
            .text()
            .trim()
            == "unsat"
    }

    /// Whether a claim holds for every integer: at 0, and from each to the next one out.
    fn by_induction(
        &mut self,
        claim: impl Fn(&mut Theory, Term) -> Term,
        definitions: impl Fn(&mut Theory, Term) -> Vec<Term>,
    ) -> bool {
        let (zero, n) = (self.0.int(0), self.0.fresh(Sort::Int));
        let next = self.0.offset(n, 1);
        let ([first, here, there], known) = (
            [zero, n, next].map(|at| claim(self, at)),
            [definitions(self, next), definitions(self, zero)].concat(),
        );
        let (rises, falls) = (self.0.le(zero, n), self.0.lt(n, zero));
        [(vec![], first), (vec![rises, here], there), (vec![falls, there], here)]
            .into_iter()
            .all(|(given, goal)| self.follows(&[&known[..], &given].concat(), goal))
    }
}

pub fn are_proved_by_induction() {
    let mut theory = Theory(Terms::new());
    let [lo, other, at, constant, base, lower] = [(); 6].map(|()| theory.0.fresh(Sort::Int));
    let ends = |theory: &mut Theory, lo, length| [lo, theory.0.add(lo, length)];
    let sum = |theory: &mut Theory, function, lo, length| {
        let ends = ends(theory, lo, length);
        theory.sum(function, ends)
    };
    let definitions = |theory: &mut Theory, length| {
        let each = [(7, lo), (8, lo), (8, other)].map(|(function, lo)| {
            let ends = ends(theory, lo, length);
            theory.definition(function, ends)
        });
        each.concat()
    };
    let claims: [&dyn Fn(Term, Term, Term) -> SumAxiom; 7] = [
        &|a, _, b| SumAxiom::Equal(a, b),
        &|a, _, b| SumAxiom::AtMost(a, b),
        &|a, _, _| SumAxiom::Equal(a, constant),
        &|a, _, _| SumAxiom::Equal(constant, a),
        &|a, _, _| SumAxiom::AtMost(a, constant),
        &|a, _, _| SumAxiom::AtMost(constant, a),
        &|a, beside, _| SumAxiom::Differ(a, beside, at),
    ];
    for (number, claim) in claims.into_iter().enumerate() {
        let parts = |theory: &mut Theory, length| {
            claim(sum(theory, 7, lo, length), sum(theory, 8, lo, length), sum(theory, 8, other, length))
        };
        let whole = |theory: &mut Theory, length| {
            let axiom = parts(theory, length);
            theory.axiom(axiom)
        };
        assert!(theory.by_induction(whole, definitions), "{number}");
        let unconditional = |theory: &mut Theory, length| {
            let axiom = parts(theory, length);
            theory.0.sum_axiom(axiom).unwrap()[1]
        };
        assert!(!theory.by_induction(unconditional, definitions), "{number}");
    }

    // Sums of different lengths are said nothing of.
    let (short, long) = (theory.sum(7, [lo, at]), theory.sum(8, [other, lower]));
    let lengths = [theory.0.sub(at, lo), theory.0.sub(lower, other)];
    let differ = theory.0.ne(lengths[0], lengths[1]);
    for axiom in [SumAxiom::Equal(short, long), SumAxiom::AtMost(short, long)] {
        let axiom = theory.axiom(axiom);
        assert!(theory.follows(&[differ], axiom));
    }

    let powers = |theory: &mut Theory, exponent| {
        let both = [exponent, lower].map(|it| theory.0.power(base, it));
        theory.axiom(SumAxiom::Powers(both[0], both[1]))
    };
    let steps = |theory: &mut Theory, exponent| {
        let power = theory.0.power(base, exponent);
        [SumAxiom::Start(power), SumAxiom::Step(power)].map(|it| theory.axiom(it)).to_vec()
    };
    assert!(theory.by_induction(powers, steps));
    let [a, b] = [(); 2].map(|()| theory.0.fresh(Sort::Int.nested(1)));
    let arrays = theory.axiom(SumAxiom::Arrays(a, b));
    assert!(theory.follows(&[], arrays));
}
