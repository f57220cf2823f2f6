//! Machine IR with a word changed is rejected, or else compiles and runs; it never makes a pass panic.

use sysi::interp::{self, World};
use sysi::passes::Stage;

use super::measure::with_program;
use super::random;
use crate::support::cases;

const ODD_WORDS: [&str; 12] =
    ["zero", "sp", "ra", "a0", "%fresh", "%999999999", "b0", "b77", "-1", "4096", "2147483647", ""];

pub fn never_panics() {
    let mut accepted = 0;
    for seed in 0..cases("DAMAGED_PROGRAMS", 12) {
        let mut random = fastrand::Rng::with_seed(seed);
        let text = random::program(&mut random, sysi::ir::Target::RV64IM);
        let dumps = with_program(&text, Default::default(), |session, unit| {
            session.manager.history = Some(Vec::new());
            session.run_stage(Stage::Machine, unit)?;
            Ok(session
                .manager
                .history
                .iter()
                .flatten()
                .map(|(_, unit)| unit.dump(session.cx.arena))
                .collect::<Vec<_>>())
        });
        for dump in [vec![text], dumps.unwrap()].concat() {
            let spaced = dump.replace('(', " ( ").replace(')', " ) ");
            let mut words: Vec<&str> = spaced.split_whitespace().collect();
            let atoms: Vec<usize> = (4..words.len()).filter(|&at| !"()".contains(words[at])).collect();
            let other = words[*random.choice(&atoms).unwrap()];
            words[*random.choice(&atoms).unwrap()] =
                if random.bool() { other } else { random.choice(ODD_WORDS).unwrap() };
            let outcome = with_program(&words.join(" "), Default::default(), |session, unit| {
                let (mut input, mut output) = (&b""[..], Vec::new());
                let mut world = World::new(&mut input, &mut output);
                world.fuel = 1000;
                interp::run(&unit.widen(session.cx.arena), &mut world, false).ok();
                (session.linking.debug, session.manager.watch.validate_each) = (true, false);
                session.generate(unit).map(drop)
            });
            accepted += u32::from(outcome.is_ok());
        }
    }
    assert!(accepted > 0);
}
