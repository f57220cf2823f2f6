//! Random programs on secrets are proved to take constant time, and print what the interpreter does. `SECRETS=N` tries N.

use fastrand::Rng;

use super::{BUILDS, on};
use crate::support::cases;

const WORDS: [&str; 4] = ["w8", "w16", "w32", "w64"];

fn test(rng: &mut Rng, depth: u32) -> String {
    let ty = WORDS[rng.usize(..4)];
    match rng.u8(..4) {
        0 if depth > 0 => {
            format!("({} {} {})", ["&", "|", "^"][rng.usize(..3)], test(rng, depth - 1), test(rng, depth - 1))
        }
        _ => format!(
            "({} (wrap {ty} b) {})",
            ["<", "<=", "=", "!=", ">"][rng.usize(..5)],
            word(rng, ty, depth)
        ),
    }
}

fn word(rng: &mut Rng, ty: &str, depth: u32) -> String {
    let Some(depth) = depth.checked_sub(1) else {
        let leaf = [
            "a",
            "b",
            "(get s.row (% i 8))",
            "s.turns",
            "s.last",
            "(get heap (% i 3))",
            "(load-le w32 s.row 2)",
            "77",
        ];
        return format!("(wrap {ty} {})", leaf[rng.usize(..leaf.len())]);
    };
    let [x, y] = [(); 2].map(|()| word(rng, ty, depth));
    match rng.u8(..8) {
        0 => format!("(select {} {x} {y})", test(rng, depth)),
        1 => format!("({} {x} (% i 8))", ["<<", ">>", "rotl"][rng.usize(..3)]),
        2 => format!("(if (> s.turns 2) {x} {y})"),
        3 => format!("(as {ty} {})", test(rng, depth)),
        _ => format!("({} {x} {y})", ["+", "-", "*", "&", "|", "^", "min", "max"][rng.usize(..8)]),
    }
}

fn statement(rng: &mut Rng) -> String {
    let places = [
        ("set a", "w32"),
        ("set b", "w64"),
        ("put s.row (% (+ i 3) 8)", "w8"),
        ("set s.last", "w16"),
        ("put heap (% i 3)", "w32"),
    ];
    let (place, ty) = places[rng.usize(..places.len())];
    match rng.u8(..10) {
        0 => "(when (= i 2) (wipe s.row))".into(),
        1 => "(do (let other s) (set other.turns (+ other.turns 1)) (set s other))".into(),
        _ => format!("({place} {})", word(rng, ty, 2)),
    }
}

pub fn programs() {
    for seed in 0..cases("SECRETS", 10) {
        let rng = &mut Rng::with_seed(seed);
        let (body, scrub): (String, _) =
            ((0..6).map(|_| statement(rng)).collect(), ["", "(scrub)"][rng.usize(..2)]);
        let source = format!(
            "(import \"std/io.sysp\") (struct S (turns w8) (row (array (secret w8) 8)) (last (secret w16)))
            (fn work ((mut s S) (mut heap (buf (secret w32))) (a (secret w32)) (b (secret w64)) (n i64)) (secret w64)
              (requires (and (= (len heap) 3) (<= 0 n 99))) {scrub}
              (for (i 0 n) {body} (set s.turns (+ s.turns 1))) (^ b (as w64 a) (load-le w64 s.row 0)))
            (fn main () i64 (let s (zero S)) (let heap (buf-new (secret w32) 3))
              (for (n 4 6) (print-hex (declassify (work s heap {} {} n)) 16)) (free heap) 0)",
            rng.u32(..),
            rng.u64(..)
        );
        let [target, level] = BUILDS[seed as usize % BUILDS.len()];
        let (ran, expected) = (on(&source, &["run", "--target", target, level]), on(&source, &["interp"]));
        assert!(
            expected.stdout.len() == 32 && ran.stdout == expected.stdout,
            "seed {seed}: {source}\n{}{}",
            ran.stderr,
            expected.stderr
        );
    }
}
