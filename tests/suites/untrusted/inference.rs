//! Range inference, with its proposals changed on their way to the prover.

use fastrand::Rng;
use sysi::driver::{Checks, Session};
use sysi::ir::tree::checked::Loop;
use sysi::ir::{Span, Unit};
use sysi::passes::{Options, Storage};
use sysi::prove::{Guesser, Inference, Inferred, Moment, Proposal, View, prove};
use sysi::smt::Reach;

use crate::support::cases;

/// Each needs inference, and is wrong with the second text in place of the first.
const PROGRAMS: [(&str, &str, &str); 5] = [
    ("(let i 0) (while (< i (len xs)) (put xs i 0) (set i (+ i 1)))", "(< i", "(<= i"),
    ("(let i (len xs)) (while (> i 0) (set i (- i 1)) (put xs i 0))", "(> i", "(>= i"),
    ("(let n u8 0) (for (i 0 255) (set n (+ n 1)))", "255", "256"),
    ("(let n 0) (for (i 0 (len xs)) (when (= (get xs i) 0) (put xs n 1) (set n (+ n 1))))", "n 0)", "n 1)"),
    (
        "(let n 0) (while (< n 9) (set n (+ n 1)) (when (= n 5) (continue))) (assert (<= 0 n 9))",
        "n 1)",
        "n 2)",
    ),
];

struct Mutant {
    real: Box<dyn Guesser>,
    random: Rng,
}

impl Guesser for Mutant {
    fn propose<'a>(
        &mut self,
        view: &mut View<'a, '_, '_>,
        node: &'a Loop<'a>,
        number: usize,
    ) -> Vec<Proposal> {
        let mut proposals = self.real.propose(view, node, number);
        if self.real.wants_rehearsal() || proposals.is_empty() {
            return proposals;
        }
        let at = self.random.usize(..proposals.len());
        let proposal = &mut proposals[at];
        match self.random.u8(..6) {
            0 => *proposal = Proposal { constant: 1, summands: Vec::new() },
            1 => proposal.constant += self.random.i128(1..4),
            2 => proposal.summands[0].0 *= -1,
            3 => _ = proposal.summands.pop(),
            4 => proposal.summands.iter_mut().for_each(|summand| summand.2 = Moment::Now),
            _ => proposals.iter_mut().for_each(|proposal| proposal.constant += 1),
        }
        proposals
    }

    fn wants_rehearsal(&self) -> bool {
        self.real.wants_rehearsal()
    }

    fn end_rehearsal(&mut self) {
        self.real.end_rehearsal()
    }

    fn reach(&self) -> Reach {
        self.real.reach()
    }

    fn at_head(&mut self, _: &mut View, _: Span, _: usize, _: &[usize]) {}

    fn after_turn(&mut self, view: &mut View, number: usize) {
        self.real.after_turn(view, number)
    }

    fn inferred(&mut self) -> Vec<Inferred> {
        Vec::new()
    }
}

/// How many of the mutants prove a body, which real inference must do just if it `is_right`.
fn proofs_of(body: &str, is_right: bool, mutants: u64) -> u64 {
    let storage = Storage::default();
    let mut session = Session::new(&storage, Options::default(), Default::default(), Checks::none());
    let file = session.cx.sources.add("a.sysp", format!("(fn f ((mut xs (buf u8))) unit {body})"));
    let unit = session.load_files(vec![file]).unwrap();
    let Unit::Checked(program) = session.check(unit).unwrap() else { unreachable!() };
    assert_eq!(
        prove(&program, &session.engine, sysi_infer::INFERENCE, false).is_proved(),
        is_right,
        "{body}"
    );
    let passes = |&seed: &u64| {
        let mutant = |strength| {
            Box::new(Mutant { real: sysi_infer::guesser(strength), random: Rng::with_seed(seed) }) as _
        };
        prove(&program, &session.engine, Inference { guesser: &mutant, ..sysi_infer::INFERENCE }, false)
            .is_proved()
    };
    (0..mutants).filter(passes).count() as u64
}

pub fn mutants() {
    let (count, mut failed) = (cases("INFERENCE_MUTANTS", 12), 0);
    for (body, right, wrong) in PROGRAMS {
        failed += count - proofs_of(body, true, count);
        assert_eq!(proofs_of(&body.replacen(right, wrong, 1), false, count), 0, "{body}");
    }
    println!(
        "of {} mutants, {failed} failed a right program, and none passed a wrong one",
        count * PROGRAMS.len() as u64
    );
    assert!(failed > 0);
}
