//! Classic faults of optimisers. Each has a counterpart that differs only in being right, and is proved.

use sysi::ir::graph::Label;
use sysi::ir::graph::Value;
use sysi::ir::graph::hints::{self, Hints, Hole, Origin};
use sysi::ir::graph::sysi::{Const, Module};
use sysi::ir::relation::{Claim, Expr};
use sysi::ir::{BinOp, Name, Region, Unit};
use sysi::passes::Options;
use sysi::smt::{Engine, Settings};

use super::{History, check_step};
use crate::allocators::measure::with_program;
use crate::support::{SOLVER, Suite};

/// `v0` and `v1` are any words, and `v2` and `v3` are the constants 0 and 1.
fn module(entry: &str, rest: &str) -> Module {
    module_with("", entry, rest)
}

fn module_with(slots: &str, entry: &str, rest: &str) -> Module {
    let text = format!(
        "(dialect sysi) (version 1) (target rv64im)
         (externs (extern sysp_irq_save (signature (params) #address))
         (extern sysp_irq_restore (signature (params (val state #address)) unit)))
         (fn f exported (source f) (mode kernel) (signature (params (val a i64) (val b i64)) i64) {slots}
           (block b0 (params v0 v1) (body (let v2 (const 0)) (let v3 (const 1)) {entry}) {rest})"
    );
    parsed(&text)
}

fn parsed(text: &str) -> Module {
    with_program(text, Options::default(), |_, unit| {
        if let Unit::Sysi(module) = unit { Ok(module) } else { unreachable!() }
    })
    .unwrap()
}

fn check(old: &Module, new: &Module, hints: Hints) -> Result<(), String> {
    check_step(old, new, vec![(Name::new("f"), hints)], &Engine::new(Settings::default()))
}

#[track_caller]
fn only_first_is_proved(results: [Result<(), String>; 2], complaint: &str) {
    let [right, wrong] = results;
    assert_eq!(right, Ok(()));
    assert!(wrong.as_ref().is_err_and(|message| message.contains(complaint)), "{wrong:?}");
}

pub fn register(suite: &mut Suite) {
    let mut test =
        |name: &str, body: fn()| suite.test(format!("optimiser::planted::{name}"), &[SOLVER], body);
    test("load_hoisted_past_a_store", || {
        let results = ["shared", "heap"].map(|region| {
            let with = |before: &str, within: &str| module(before, &format!(
                "(jump (b1 v2)))
                 (block b1 (params v4) (body {within} (store i64 {region} v1 0 v4) (let v6 (add v4 v5))) (br v6 (b1 v6) (b2)))
                 (block b2 (return v4))"
            ));
            let load = "(let v5 (load i64 heap v0 0))";
            check(&with("", load), &with(load, ""), Hints::default())
        });
        only_first_is_proved(results, "differs");
    });
    test("bytes_moved_as_a_misaligned_word", || {
        let moved = |width: &str, offsets: std::ops::Range<i64>| {
            let first = if width == "u8" { 10 } else { 20 };
            let loads =
                offsets.clone().map(|at| format!("(let v{} (load {width} heap v0 {at}))", first + at));
            let stores = offsets.map(|at| format!("(store {width} heap v1 {at} v{})", first + at));
            loads.chain(stores).collect::<String>()
        };
        let beside = |neighbours: &str, bytes: i64| {
            let with = |moves: String| module(&format!("{neighbours} {moves}"), "(return v4))");
            check(&with(moved("u8", 4..4 + bytes)), &with(moved("u32", 4..5)), Hints::default())
        };
        let both = |first: &str, second: &str| format!("(let v4 (load {first})) (let v5 (load {second}))");
        let right = both("u32 heap v0 -8", "i64 heap v1 16");
        for wrong in [
            both("u16 heap v0 0", "u32 heap v1 0"),
            both("u32 heap v0 0", "u32 heap v1 10"),
            both("u32 heap v0 0", "u32 heap v0 8"),
            both("u32 heap v1 0", "u32 heap v1 8"),
        ] {
            only_first_is_proved([beside(&right, 4), beside(&wrong, 4)], "reaches 4 bytes");
        }
        assert!(beside(&right, 3).is_err());
    });
    test("wrong_number_for_a_constant", || {
        let read = |datum: &str, load: &str, number: i64| {
            let with = |op: String| {
                let text = format!(
                    "(dialect sysi) (version 2) (target rv64im) (data (datum t {datum}) (datum u (size 4) (align 4) \"9999\"))
                     (fn f exported (source f) (mode kernel) (signature i64)
                       (block b0 (body (let v0 (data-address u)) (let v1 (data-address t)) (let v2 ({op}))) (return v2)))"
                );
                parsed(&text)
            };
            let hints = Hints { reads_constants: true, ..Hints::default() };
            check(&with(format!("load {load}")), &with(format!("const {number}")), hints)
        };
        let table = r#"(size 4) (align 4) "\x01\xfe\x03\x04""#;
        for wrong in [
            read(table, "u8 const v1 1", -2),
            read(table, "u16 const v1 2", 0x0304),
            read(table, "i8 const v0 1", -2),
            read(table, "u8 const v1 4", 0),
            read(&format!("writable {table}"), "i8 shared v1 1", -2),
            read(&format!("writable {table}"), "i8 const v1 1", -2),
            read(r#"(with (at 4096)) (size 4) (align 4) """#, "u8 const v1 1", 0),
        ] {
            only_first_is_proved([read(table, "i8 const v1 1", -2), wrong], "differs");
        }
    });
    test("fault_in_steps_that_were_let_go", || {
        let results = ["add v1 v0", "sub v0 v1"].map(|second| {
            let versions =
                ["add v0 v1", second].map(|op| module(&format!("(let v4 ({op}))"), "(return v4))"));
            let last = module(&format!("(let v5 (xor v0 v1)) (let v4 ({second}))"), "(return v4))");
            let (mut history, engine) = (History::new(&versions[0]), Engine::new(Settings::default()));
            history.record("early", &versions[1], Default::default());
            history.make_room(&engine);
            history.record("late", &last, Default::default());
            history.check(&last, None, &engine).pop().map_or(Ok(()), |failure| Err(failure.error.message))
        });
        only_first_is_proved(results, "after `early`");
    });
    test("device_read_merged", || {
        let results = ["load i64 heap v0 0", "device-load i64 v0"].map(|read| {
            let with = |second: &str| {
                module(&format!("(let v4 ({read})) (let v5 ({second})) (let v6 (xor v4 v5))"), "(return v6))")
            };
            check(&with(read), &with("add v4 v2"), Hints::default())
        });
        only_first_is_proved(results, "the new code returns");
    });
    test("access_moved_out_of_atomic", || {
        let with = |before: &str, within: &str, after: &str| {
            module(
                &format!(
                    "{before} (call sysp_irq_save v4) {within} (call sysp_irq_restore (args v4)) {after}"
                ),
                "(return v5))",
            )
        };
        let [sum, load, store] =
            ["(let v5 (add v0 v1))", "(let v5 (load i64 shared v0 0))", "(store i64 shared v0 0 v1)"];
        let moved = |instr| check(&with("", instr, ""), &with(instr, "", ""), Hints::default());
        only_first_is_proved([moved(sum), moved(load)], "that the old code does not");
        assert!(
            check(&with(sum, store, ""), &with(sum, "", store), Hints::default())
                .unwrap_err()
                .contains("`shared` differs")
        );
    });
    test("division_hoisted_above_its_guard", || {
        let results = ["mul", "div"].map(|op| {
            let with = |before: &str, within: &str| {
                module(
                    before,
                    &format!(
                        "(br v1 (b1) (b2))) (block b1 (body {within}) (return v4)) (block b2 (return v2))"
                    ),
                )
            };
            let instr = format!("(let v4 ({op} v0 v1))");
            check(&with("(let v5 (const 2))", &instr), &with(&instr, "(let v5 (const 2))"), Hints::default())
        });
        only_first_is_proved(results, "can divide by zero");
    });
    test("unrolled_once_too_few_or_many", || {
        let old = module("(let v4 (const 3))", "(jump (b1 v2 v0)))
            (block b1 (params v5 v6) (body (let v7 (add v5 v3)) (let v8 (mul v6 v1)) (let v9 (lt v7 v4))) (br v9 (b1 v7 v8) (b2)))
            (block b2 (return v8))");
        let unrolled = |rounds: u32| {
            let round = |k| {
                format!(
                    "(block b{k} (params v{k}0) (body (let v{k}1 (mul v{k}0 v1))) (jump (b{} v{k}1)))",
                    k + 1
                )
            };
            let blocks: String = (1..=rounds).map(round).collect();
            let new = module(
                "",
                &format!("(jump (b1 v0))) {blocks} (block b{} (params v99) (return v99))", rounds + 1),
            );
            let origins = [0]
                .into_iter()
                .chain((0..rounds).map(|_| 1))
                .chain([2])
                .map(|block| Origin::Runs(Label(block)));
            let equals = (1..=rounds).map(|k| (Value(10 * k + 1), hints::old(Value(8))));
            check(
                &old,
                &new,
                Hints { origins: origins.collect(), equals: equals.collect(), ..Hints::default() },
            )
        };
        only_first_is_proved([unrolled(3), unrolled(2)], "the result differs");
        only_first_is_proved([unrolled(3), unrolled(4)], "the old code does not");
    });
    test("fact_invented", || {
        let with = |fact: &str| module(&format!("(let v4 (and v0 v3 {fact}))"), "(return v4))");
        only_first_is_proved(
            ["(range 0 1)", "(range 0 0)"].map(|fact| check(&with(""), &with(fact), Hints::default())),
            "can leave the range",
        );
    });
    test("loop_that_never_ends", || {
        let (ends, spins) = (
            module("", "(jump (b1))) (block b1 (return v2))"),
            module("", "(jump (b1))) (block b1 (jump (b1)))"),
        );
        for origin in [Origin::Within, Origin::Before(Label(1)), Origin::Runs(Label(1))] {
            let hints = Hints { origins: vec![Origin::Runs(Label(0)), origin], ..Hints::default() };
            assert!(check(&ends, &spins, hints.clone()).is_err() && check(&spins, &ends, hints).is_err());
        }
    });
    test("wrong_only_in_a_late_round", || {
        let with = |step: &str| {
            module("(let v4 (const 1000000))", &format!("(jump (b1 v2)))
            (block b1 (params v5) (body (let v6 (eq v5 v4)) (let v7 (add v5 v3)) (let v8 (add v7 {step})) (let v9 (lt v8 v0))) (br v9 (b1 v8) (b2)))
            (block b2 (return v8))"))
        };
        assert!(check(&with("v2"), &with("v6"), Hints::default()).unwrap_err().contains("v8 differs"));
    });
    test("call_that_is_no_tail_call", || {
        let results = ["v4", "v0"].map(|returned| {
            let old = module("", &format!("(br v0 (b1) (b2))) (block b1 (body (call f (args v1 v2) v4)) (return {returned})) (block b2 (return v1))"));
            let storage = Default::default();
            let cx = sysi::passes::Context::new(&storage, Options::default());
            let tail = module("", "(br v0 (b1) (b2))) (block b1 (body (call f (args v1 v2) v4)) (return v4)) (block b2 (return v1))");
            let new = sysi::passes::optimise::loop_tail_calls::run(&cx, tail);
            check(&old, &new, cx.hints.take().into_values().next().unwrap())
        });
        only_first_is_proved(results, "no such call");
    });
    test("bytes_joined_in_a_word", || {
        let with = |spare: u32, stores: &str| {
            module(
                &format!("(let v4 (const {spare})) (let v5 (shlw v0 v4))"),
                &format!("(br v5 (b1) (b2))) (block b1 (return v2)) (block b2 (body {stores}) (return v2))"),
            )
        };
        let bytes =
            |count| (0..count).map(|at| format!("(let v1{at} (load u8 heap v0 {at}))")).collect::<String>();
        let joined = |spare, count| {
            check(
                &with(spare, &bytes(count)),
                &with(spare, "(let v9 (load i32 heap v0 0))"),
                Hints::default(),
            )
        };
        only_first_is_proved([joined(30, 4), joined(31, 4)], "that the old code does not");
        only_first_is_proved([joined(30, 4), joined(30, 3)], "that the old code does not");
    });
    test("copy_that_overlaps_itself", || {
        let results = ["t", "s"].map(|source| {
            let with = |copy: &str| {
                let body = format!("(let v4 (slot-address s)) (let v5 (slot-address {source})) (let v6 (add v5 v3)) {copy} (let v9 (load u8 @s v4 0))");
                module_with("(slots (s 8 8) (t 8 8))", &body, "(return v9))")
            };
            let bytes = format!("(let v7 (load u8 @{source} v6 0)) (let v8 (load u8 @{source} v6 1)) (store u8 @s v4 0 v7) (store u8 @s v4 1 v8)");
            check(&with(&bytes), &with(&format!("(copy 2 1 @s v4 @{source} v6)")), Hints::default())
        });
        only_first_is_proved(results, "a copy that overlaps itself");
    });
    test("load_moved_past_a_store_to_its_neighbour", || {
        let moved = |(mask, width, offset): (i64, &str, i64)| {
            let store = format!(
                "(let v4 (const {mask})) (let v5 (and v1 v4)) (let v6 (add v0 v5)) (store {width} heap v6 8 v1)"
            );
            let with = |first: &str, second: &str| module(&format!("{first} {second}"), "(return v7))");
            let load = format!("(let v7 (load u16 heap v0 {offset}))");
            check(
                &with(&store, &load),
                &with(&load, &store),
                Hints { reads_past_writes: true, ..Hints::default() },
            )
        };
        for cases in
            [[(7, "u8", 16), (8, "u8", 16)], [(7, "u8", 6), (7, "u8", 7)], [(6, "u16", 16), (7, "u16", 16)]]
        {
            only_first_is_proved(cases.map(moved), "differs");
        }
    });
    test("test_dropped_by_low_bits", || {
        let results = ["(b1) (b2)", "(b2) (b1)"].map(|edges| {
            let with = |end: &str| {
                module(
                    "(let v4 (const 30)) (let v5 (sub v0 v1)) (let v6 (shlw v5 v4)) (let v7 (ne v0 v1))",
                    &format!(
                        "(br v6 {edges})) (block b1 {end}) (block b2 (return v2)) (block b3 (return v3))"
                    ),
                )
            };
            check(&with("(br v7 (b3) (b2))"), &with("(jump (b3))"), Hints::default())
        });
        only_first_is_proved(results, "the old code does not");
    });
    test("range_test_off_by_one", || {
        let ends = "(block b1 (return v2)) (block b2 (return v3))";
        let old = module(
            "(let v4 (const 10)) (let v5 (le v2 v0))",
            &format!("(br v5 (b3) (b1))) {ends} (block b3 (body (let v6 (lt v0 v4))) (br v6 (b2) (b1)))"),
        );
        let results = ["ltu", "leu"].map(|op| {
            let new = module(
                &format!("(let v4 (const 10)) (let v7 ({op} v0 v4))"),
                &format!("(br v7 (b2) (b1))) {ends}"),
            );
            check(
                &old,
                &new,
                Hints {
                    splits_old: true,
                    origins: (0..3).map(|it| Origin::Runs(Label(it))).collect(),
                    ..Hints::default()
                },
            )
        });
        only_first_is_proved(results, "the old code does not");
    });
    test("claim_that_bounds_do_not_show", || {
        let with = |more: &str| {
            module(
                &format!("(let v4 (and v0 v3)) {more}"),
                "(jump (b1 v1))) (block b1 (params v5) (body (let v6 (sub v5 v3))) (br v6 (b1 v6) (b2))) (block b2 (return v4))",
            )
        };
        let results = [2, 1].map(|limit| {
            let claim = Claim::Holds(Expr::binary(BinOp::Lt, hints::old(Value(4)), Expr::Const(limit)));
            let claims = [(Value(5), vec![claim])].into_iter().collect();
            check(
                &with(""),
                &with("(let v7 (const 2))"),
                Hints { claims, follows_bounds: true, ..Hints::default() },
            )
        });
        only_first_is_proved(results, "a hinted fact is false");
    });
    test("functions_merged_that_differ", || {
        let function = |name: &str, param: &str, body: &str| {
            format!(
                "(fn {name} (source {name}) (mode kernel) (signature (params (val a {param})) i64) (block b0 (params v0) (body {body}) (return v1)))"
            )
        };
        let merged = |(param, [own, other]): (&str, [&str; 2])| {
            let others = [function("g", "i64", own), function("h", param, other)].concat();
            let with = |callee| {
                module(
                    &format!("(call {callee} (args v2) v4)"),
                    &format!("(return v4))) {}", &others[..others.len() - 1]),
                )
            };
            check(
                &with("h"),
                &with("g"),
                Hints { same_callees: vec![(Name::new("h"), Name::new("g"))], ..Hints::default() },
            )
        };
        let sum = "(let v1 (add v0 v0))";
        for wrong in [
            ("i64", [sum, "(let v1 (mul v0 v0))"]),
            ("u8", [sum; 2]),
            ("i64", ["(call g (args v0) v1)", "(call f (args v0 v0) v1)"]),
        ] {
            only_first_is_proved(
                [("i64", [sum; 2]), wrong].map(merged),
                "the new code calls `g` where the old code calls `h`",
            );
        }
    });
    test("store_dropped_that_is_read", || {
        // The loop stores to the word at 8, and reads one of the first `mask + 1` bytes. `after` may store there again.
        let dropped = |(mask, after): (u8, &str)| {
            let with = |store: &str| {
                module_with("(slots (s 16 8))", &format!("(let v4 (slot-address s)) (let v5 (const {mask})) (clear 16 8 @s v4)"), &format!(
                    "(jump (b1 v0)))
                     (block b1 (params v6) (body {store} (let v7 (and v6 v5)) (let v8 (add v4 v7)) (let v9 (load u8 @s v8 0))
                       (store u8 @s v8 0 v1) (let v10 (add v6 v9))) (br v10 (b1 v10) (b2)))
                     (block b2 (body {after} (let v11 (load i64 @s v4 8))) (return v11))"
                ))
            };
            let address = Expr::binary(BinOp::Add, hints::old(Value(4)), Expr::Const(8));
            let hole = Hole {
                region: Region::Named(Name::new("s")),
                address,
                size: 8,
                open_at: [Label(1)].into_iter().collect(),
            };
            check(&with("(store i64 @s v4 8 v6)"), &with(""), Hints { holes: vec![hole], ..Hints::default() })
        };
        let again = "(store i64 @s v4 8 v1)";
        for wrong in [(15, again), (7, ""), (7, "(store i32 @s v4 8 v1)")] {
            only_first_is_proved([(7, again), wrong].map(dropped), "differs");
        }
    });
    test("store_added_to_what_is_only_lent", || {
        let results = ["mut", "ref"].map(|mode| {
            let with = |body: &str| {
                let callee = format!("(fn g (source g) (mode kernel) (signature (params ({mode} p i64)) unit) (block b0 (params v0) (body {body}) (return))");
                module("", &format!("(return v2))) {callee}"))
            };
            let load = "(let v1 (load i64 @p v0 0))";
            let (old, mut new) = (with(load), with(&format!("{load} (store i64 heap v0 0 v1)")));
            let store = &mut new.functions[1].body_mut(Label::ENTRY)[1];
            store.regions_mut().into_iter().for_each(|region| *region = Region::Named(Name::new("p")));
            check(&old, &new, Hints::default())
        });
        only_first_is_proved(results, "that the old code does not");
    });
    test("argument_fixed_that_varies", || {
        let fixed = |(second, roots): (&str, &[&str])| {
            let with = |factor: &str| {
                let callee = format!(
                    "(fn g (source g) (mode kernel) (signature (params (val a i64)) i64)
                       (block b0 (params v0) (body (let v1 (const 1)) (let v2 (add {factor} v1))) (return v2))"
                );
                module(
                    &format!("(call g (args v3) v4) (call g (args {second}) v5)"),
                    &format!("(return v5))) {callee}"),
                )
            };
            let (old, new) = (with("v0"), with("v1"));
            let hints = Hints { fixed_arguments: vec![(0, Const { value: 1 }.into())], ..Hints::default() };
            let mut history = sysi::validate::optimiser::History::new(&old);
            history.record("test", &new, [(Name::new("g"), hints)].into_iter().collect());
            let failures = history.check(
                &new,
                Some(&roots.iter().map(|it| Name::new(it)).collect()),
                &Engine::new(Settings::default()),
            );
            failures.into_iter().next().map_or(Ok(()), |it| Err(it.error.message))
        };
        for wrong in ["v2", "v0"] {
            only_first_is_proved([("v3", &["f"][..]), (wrong, &["f"])].map(fixed), "differs");
        }
        assert!(fixed(("v3", &["f", "g"])).unwrap_err().contains("specialised `g`"));
    });
    test("function_brought_back", || {
        let old = module("", "(return v2))");
        let mut history = sysi::validate::optimiser::History::new(&old);
        history.record("test", &Module { functions: Vec::new(), ..old.clone() }, Default::default());
        let failures = history.check(&module("", "(return v3))"), None, &Engine::new(Settings::default()));
        assert!(failures[0].error.message.contains("added `f`"));
    });
    test("exported_function_dropped", || {
        let (old, engine) = (module("", "(return v2))"), Engine::new(Settings::default()));
        let failures = sysi::validate::optimiser::History::new(&old).check(
            &Module { functions: Vec::new(), ..old.clone() },
            None,
            &engine,
        );
        assert!(failures[0].error.message.contains("dropped, hid or specialised `f`"));
    });
}
