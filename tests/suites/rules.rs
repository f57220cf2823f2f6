//! The solver proves each rule of the simplifier, from the text that the simplifier reads.
//!
//! The meaning of each operator is written afresh here, so nothing of the simplifier takes part. A rule
//! that only moves bits is proved once for all widths and positions. Any other is proved for each
//! value of its numbers in turn.

mod instances;
mod wiring;

use std::collections::{BTreeMap, BTreeSet};

use sysi::ir::sexp::{Kind, Sexp};
use sysi::smt::{RULES, Solver, read_rules};

use crate::support::{Run, SOLVER, Suite};

/// Every number in a rule is from 0 to this.
const GREATEST: i64 = 128;

#[derive(Clone)]
struct Rule {
    pattern: Sexp,
    result: Sexp,
    /// Those that have a meaning.
    guards: Vec<Sexp>,
    /// The class of each term variable that it has.
    variables: BTreeMap<&'static str, Sexp>,
    numbers: BTreeSet<&'static str>,
}

pub fn register(suite: &mut Suite) {
    for (at, rule) in rules(RULES).into_iter().enumerate() {
        suite.test(format!("rules::proved::{}::{at}", rule.pattern.head().unwrap()), &[SOLVER], move || {
            prove(&rule).unwrap_or_else(|why| panic!("{} => {}\n{why}", rule.pattern, rule.result))
        });
    }
    suite.test("rules::wrong_ones_are_not_proved", &[SOLVER], || {
        let wrong = "(variables (bits W) x y z) (variables int i) (constants (bits W) c)
            (rule (eq x (bits W 1)) (not (eq x (bits W 0))) (fits x (min W 2)))
            (rule (ult c y) (not (ult y (add c (bits W 1)))))
            (rule (slt x (bits W 1)) (not (slt (bits W 0) x)))
            (rule (extract L N (extract K V x)) (extract (max K L) N x))
            (rule (extract L N (sext V x)) (extract L N x))
            (rule (zext N (extract 0 V x)) (zext N x) (<= W N) (signed-fits x V))
            (rule (extract L 8 (mul x ...)) (mul (extract L 8 x) ...) (= W 9))
            (rule (unsigned (from-int W i)) i (natural i))";
        for rule in rules(wrong) {
            assert!(prove(&rule).is_err(), "{}", rule.pattern);
        }
    });
}

fn words(form: &Sexp) -> Vec<&'static str> {
    form.word().into_iter().chain(form.items().iter().flat_map(words)).collect()
}

fn literal(form: &Sexp) -> Option<i64> {
    if let Kind::Int(value) = form.kind { value.try_into().ok() } else { None }
}

fn renamed(form: &Sexp, name: &str) -> Sexp {
    match form.word() {
        Some("x") => Sexp::symbol(name),
        _ if form.is_list() => Sexp::list(form.items().iter().map(|item| renamed(item, name)).collect()),
        _ => form.clone(),
    }
}

/// `(OP x ...)` with three operands. More follow by associativity.
fn with_three_operands(form: &Sexp) -> Sexp {
    match form.items() {
        [] => form.clone(),
        [op, each, dots] if dots.word() == Some("...") => {
            Sexp::list(vec![op.clone(), each.clone(), renamed(each, "y"), renamed(each, "z")])
        }
        items => Sexp::list(items.iter().map(with_three_operands).collect()),
    }
}

/// The rules that change a term.
fn rules(text: &str) -> Vec<Rule> {
    let (mut declared, mut rules) = (BTreeMap::new(), Vec::new());
    for form in read_rules(text) {
        match (form.head().unwrap(), &form.items()[1..]) {
            ("rule", [_, result, ..]) if result.word() == Some("keep") => {}
            ("rule", [pattern, result, guards @ ..]) => {
                let means_something =
                    |guard: &&Sexp| guard.head().is_some_and(|it| it != "let" && !it.starts_with("is-"));
                let guards: Vec<_> = guards.iter().filter(means_something).cloned().collect();
                let [pattern, result] = [pattern, result].map(with_three_operands);
                let mut used: Vec<_> = guards.iter().chain([&pattern, &result]).flat_map(words).collect();
                let variables: BTreeMap<&str, Sexp> =
                    used.iter().filter_map(|&name| Some((name, declared.get(name).cloned()?))).collect();
                used.extend(variables.values().flat_map(words));
                let numbers = used.into_iter().filter(|word| word.starts_with(char::is_uppercase)).collect();
                rules.push(Rule { pattern, result, guards, variables, numbers });
            }
            // What holds of any term holds of a constant.
            (_, declaration) => declared
                .extend(declaration[1..].iter().map(|name| (name.word().unwrap(), declaration[0].clone()))),
        }
    }
    rules
}

/// Each query must be unsatisfiable, and comes with the numbers that it is for.
fn prove(rule: &Rule) -> Result<(), String> {
    let queries = match wiring::query(rule) {
        Some(query) => vec![("all widths".into(), query)],
        None => instances::queries(rule)?,
    };
    let script: String = queries.iter().map(|(_, query)| format!("(push)\n{query}\n(pop)\n")).collect();
    let mut solver = std::process::Command::new(Solver::find(None).unwrap().path);
    let answers = solver.args(["-in", "rlimit=400000000"]).feed(script.as_bytes()).text();
    let mut answers = answers.lines();
    assert!(!queries.is_empty(), "it has no instance");
    queries.iter().try_for_each(|(numbers, query)| match answers.next() {
        Some("unsat") => Ok(()),
        Some("sat") => Err(format!("it is false for {numbers}:\n{query}")),
        other => panic!("{} is undecided for {numbers}: {other:?}\n{query}", rule.pattern),
    })
}
