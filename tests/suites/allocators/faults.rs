//! The allocation checker catches each classic fault of a spill rewriter.

use sysi::ir::machine::normalise;
use sysi::ir::{Sources, Superset, Unit};

const BEFORE: &str = "(dialect copies-explicit) (target rv64im) (fn f
  (block b0 (body (addi %x a0 1) (addi %y a1 2) (addi %z a1 3) (sub %d %x %y) (mv t2 %d) (xor %e %z t2)) (br lt %e t2 b1 b2))
  (block b1 (body (mv %t %x) (mv %x %z) (mv %z %t)) (jump b2))
  (block b2 (body (li %k 7) (call g) (sub %r %x %z) (add a0 %r %k)) (ret a0)))";

const AFTER: &str = "(dialect allocated) (target rv64im) (fn f
  (block b0
    (body (addi t0 a0 1) (spill t0 0) (addi t0 a1 2) (spill t0 1) (addi s1 a1 3)
      (reload t0 0) (reload t1 1) (sub t0 t0 t1) (mv t2 t0) (xor t0 s1 t2))
    (br lt t0 t2 b1 b3))
  (block b1 (body (reload s0 0) (mv t0 s0) (mv s0 s1) (mv s1 t0)) (jump b2))
  (block b2 (body (call g) (sub t0 s0 s1) (li t1 7) (add a0 t0 t1)) (ret a0))
  (block b3 (body (reload s0 0)) (jump b2)))";

pub const FAULTS: [(&str, &str, &str); 10] = [
    ("two_sources_in_one_register", "(reload t1 1) (sub t0 t0 t1)", "(reload t0 1) (sub t0 t0 t0)"),
    ("live_source_overwritten", "(xor t0 s1 t2))\n    (br lt t0", "(xor s1 s1 t2))\n    (br lt s1"),
    ("predecessors_disagree", "(body (reload s0 0)) (jump", "(body (reload s2 0)) (jump"),
    ("cycle_not_broken", "(mv t0 s0) (mv s0 s1) (mv s1 t0)", "(mv s0 s1) (mv s1 s0)"),
    ("lost_across_call", "(call g) (sub t0 s0 s1)", "(mv t0 s0) (call g) (sub t0 t0 s1)"),
    ("fixed_register_taken", "(xor t0 s1 t2))\n    (br lt t0", "(xor t2 s1 t2))\n    (br lt t2"),
    ("slot_shared_while_live", "(spill t0 1)", "(spill t0 1) (spill t0 0)"),
    ("store_dropped", "(spill t0 0)", ""),
    ("wrong_constant", "(li t1 7)", "(li t1 8)"),
    ("edges_swapped", "b1 b3", "b3 b1"),
];

fn errors(after: &str) -> Vec<String> {
    let (arena, files) = Default::default();
    let [before, after] = [BEFORE, after].map(|text| {
        // Not validated, since the validator too would catch some of the faults.
        let mut unit = Unit::parse(&arena, Sources::new(&files).add("test.ir", text)).unwrap();
        normalise(&mut unit);
        let Superset::Machine(module) = unit.widen(&arena) else { unreachable!() };
        module
    });
    sysi::validate::allocation::check(&before, &after).into_iter().map(|error| error.message).collect()
}

pub fn is_caught(right: &str, wrong: &str) {
    assert_eq!(errors(AFTER), [""; 0]);
    assert!(AFTER.contains(right));
    let errors = errors(&AFTER.replacen(right, wrong, 1));
    assert!(
        errors.len() == 1 && ["may not hold", "an edge to"].iter().any(|text| errors[0].contains(text)),
        "{errors:?}"
    );
}
