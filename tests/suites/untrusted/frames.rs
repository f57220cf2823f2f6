//! The inference of frames, with its paths changed on their way into the program.

use std::rc::Rc;

use fastrand::Rng;
use sysi::driver::Session;
use sysi::ir::Unit;
use sysi::ir::tree::moves_explicit::{Fn, Loop};
use sysi::passes::front::infer_frames::writes::Inferred;
use sysi::passes::front::infer_frames::{Frames, Paths, all_lent, attach};
use sysi::passes::front::path::Step;
use sysi::passes::{Options, Storage};

use crate::support::cases;

const DECLARATIONS: &str =
    "(struct P (x u8) (y u8) (ghost g int)) (struct S (lo u8) (hi u8) (invariant (<= lo hi)))
    (struct B (bytes (buf u8))) (static kept S (zero S)) (static plain u8 0) (global both P (zero P))
    (fn poke ((mut p P)) unit (set p.x 1)) (fn relay ((mut p P)) unit (poke p))
    (fn grow ((mut b B)) unit (free (replace b.bytes (buf-new u8 9))))";

/// Each is wrong with the second text in place of the first, though it would be right if something were not written.
const BODIES: [(&str, &str, &str); 10] = [
    ("(let m 0) (let n 0) (for (i 0 3) (set m 1)) (assert (= n 0))", "(set m", "(set n"),
    ("(let p (zero P)) (relay p) (assert (= p.y 0))", "p.y", "p.x"),
    (
        "(let ps (zero (array P 2))) (for (i 0 2) (poke (get ps i))) (assert (= (. (get ps 1) y) 0))",
        " y)",
        " x)",
    ),
    (
        "(let b (new B (buf-new u8 1))) (let n (len b.bytes)) (grow b) (assert (= n 1)) (free b)",
        "(= n",
        "(= (len b.bytes)",
    ),
    ("(let p (zero P)) (for (i 0 3) (ghost-set p.g 1)) (assert (= p.x 0))", "p.x", "p.g"),
    ("(let n 0) (for (i 0 3) (set plain 1)) (assert (= n 0))", "(= n", "(= plain"),
    (
        "(atomic both (set both.x 0) (set both.y 0) (for (i 0 3) (poke both)) (assert (= both.y 0)))",
        "(= both.y",
        "(= both.x",
    ),
    ("(let n 0) (while true (when (= n 1) (assert (> n 0)) (break)) (set n 1))", "(> n 0)", "false"),
    ("(let s (zero S)) (for (i 0 3) (set s.lo 0)) (set s.lo 0)", "s.lo 0))", "s.lo 1))"),
    ("(for (i 0 3) (set kept.lo 0)) (set kept.lo 0)", "kept.lo 0))", "kept.lo 1))"),
];

struct Mutant<'a> {
    real: Inferred<'a>,
    random: Rng,
    earlier: Paths,
}

impl Mutant<'_> {
    fn changed(&mut self, real: Paths) -> Paths {
        let earlier = std::mem::replace(&mut self.earlier, real.clone());
        let (mut paths, at) = (Vec::from_iter(real), self.random.usize(..));
        let Some(at) = at.checked_rem(paths.len()) else { return Paths::default() };
        match self.random.u8(..12) {
            0 | 1 => paths.clear(),
            2 | 3 => _ = paths.remove(at),
            4 => _ = paths[at].steps.pop(),
            5 => paths[at].steps.push(Step::Element),
            6 => paths[at].steps = vec![Step::Field(["x", "y", "hi"][self.random.usize(..3)].into())],
            7 => return earlier,
            _ => {}
        }
        paths.into_iter().collect()
    }
}

impl<'a> Frames<'a> for Mutant<'a> {
    fn of_function(&mut self, function: &'a Fn<'a>) -> Paths {
        let real = self.real.of_function(function);
        // A mutant that spoils every function is refused before it is put to the test.
        if self.random.u8(..4) == 0 { self.changed(real) } else { real }
    }

    fn of_loop(&mut self, node: &'a Loop<'a>) -> Paths {
        let real = self.real.of_loop(node);
        self.changed(real)
    }
}

fn is_proved(body: &str, mutant: Option<u64>) -> bool {
    let storage = Storage::default();
    let mut session = Session::new(&storage, Options::default(), Default::default(), Default::default());
    let pass = session.manager.passes.iter_mut().find(|pass| pass.name == "infer-frames").unwrap();
    if let Some(seed) = mutant {
        pass.run = Rc::new(move |cx, unit| {
            let Unit::MovesExplicit(program) = unit else { unreachable!() };
            let real = Inferred::new(program.decls, |it| all_lent(it.params));
            Ok(Unit::Checked(attach(
                cx,
                program,
                &mut Mutant { real, random: Rng::with_seed(seed), earlier: Paths::default() },
            )))
        });
    }
    let file = session.cx.sources.add("a.sysp", format!("{DECLARATIONS} (fn main () unit {body})"));
    session.load_files(vec![file]).and_then(|unit| session.check(unit)).is_ok()
}

pub fn mutants() {
    let (count, mut failed) = (cases("FRAME_MUTANTS", 12), 0);
    for (at, (body, right, wrong)) in (0..).zip(BODIES) {
        let other = body.replacen(right, wrong, 1);
        assert!(is_proved(body, None) && !is_proved(&other, None), "{body}");
        for seed in at * count..(at + 1) * count {
            failed += u64::from(!is_proved(body, Some(seed)));
            assert!(!is_proved(&other, Some(seed)), "the mutant {seed} passes {other}");
        }
    }
    println!(
        "of {} mutants, {failed} failed a right program, and none passed a wrong one",
        count * BODIES.len() as u64
    );
    assert!(failed > 0);
}
