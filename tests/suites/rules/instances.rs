//! A rule as one query for each value of its numbers. Bit-vectors are the solver's own, except in a
//! rule about division or integers, where each is the number that it stands for.

use std::collections::BTreeMap;

use sysi::ir::sexp::Sexp;
use sysi::smt::Int;

use super::{GREATEST, Rule, literal, words};

#[derive(Clone, Copy, PartialEq)]
enum Sort {
    /// `Bool`, `Int`, the unknown sort `Any`, or arrays of that.
    Named(&'static str),
    Bits(i64),
}

const BOOL: Sort = Sort::Named("Bool");
const INT: Sort = Sort::Named("Int");
const ARRAY: Sort = Sort::Named("(Array Int Any)");

#[derive(Clone)]
struct Value {
    sort: Sort,
    text: String,
    /// Of a bit-vector that is written as a number: its signed value.
    signed: String,
}

/// Each method gives `None` for what is not well formed.
struct Instance<'r> {
    rule: &'r Rule,
    numbers: BTreeMap<&'static str, i64>,
    as_numbers: bool,
}

fn power(exponent: i64) -> Int {
    Int::ONE << exponent as usize
}

fn toward_zero(op: &str, a: &str, b: &str) -> String {
    format!("(ite (<= 0 {a}) ({op} {a} {b}) (- ({op} (- {a}) {b})))")
}

impl Value {
    fn new(sort: Sort, text: String) -> Value {
        let Sort::Bits(width) = sort else { return Value { sort, text, signed: String::new() } };
        let signed = format!("(ite (< {text} {}) {text} (- {text} {}))", power(width - 1), power(width));
        Value { sort, text, signed }
    }

    fn width(&self) -> i64 {
        if let Sort::Bits(width) = self.sort { width } else { 0 }
    }
}

fn bits(width: i64) -> Option<Sort> {
    (1..=GREATEST).contains(&width).then_some(Sort::Bits(width))
}

impl Instance<'_> {
    fn number(&self, form: &Sexp) -> Option<i64> {
        let [op, a, b] = form.items() else {
            return literal(form).or_else(|| self.numbers.get(form.word()?).copied());
        };
        let (a, b) = (self.number(a)?, self.number(b)?);
        [("+", a + b), ("-", a - b), ("min", a.min(b))]
            .into_iter()
            .find(|it| op.word() == Some(it.0))
            .map(|it| it.1)
    }

    fn sort(&self, class: &Sexp) -> Option<Sort> {
        match class.word() {
            Some("bool") => Some(BOOL),
            Some("int") => Some(INT),
            Some("array") => Some(ARRAY),
            Some(_) => Some(Sort::Named("Any")),
            None => bits(self.number(&class.items()[1])?),
        }
    }

    fn constant(&self, width: i64, value: Int) -> Option<Value> {
        let (sort, value) = (bits(width)?, value & (power(width) - Int::ONE));
        Some(Value::new(
            sort,
            if self.as_numbers { value.to_string() } else { format!("(_ bv{value} {width})") },
        ))
    }

    fn value(&self, form: &Sexp) -> Option<Value> {
        if let Some(word) = form.word() {
            let sort = self.rule.variables.get(word).map_or(Some(BOOL), |class| self.sort(class))?;
            return Some(Value::new(sort, word.into()));
        }
        let (op, items) = (form.head()?, &form.items()[1..]);
        let numbers: Vec<_> = items.iter().filter_map(|item| self.number(item)).collect();
        let args = items[numbers.len()..].iter().map(|item| self.value(item)).collect::<Option<Vec<_>>>()?;
        match (op, &numbers[..]) {
            ("bits", &[width, value]) => return self.constant(width, value.into()),
            ("power", &[width, exponent]) => {
                return self.constant(width, power(Some(exponent).filter(|&it| it >= 0)?));
            }
            ("int", &[value]) => return Some(Value::new(INT, value.to_string())),
            ("int-power", &[exponent]) => return Some(Value::new(INT, power(exponent).to_string())),
            _ => {}
        }
        let (first, last) = (&args[0], &args[args.len() - 1]);
        let sort = match (op, &numbers[..]) {
            ("extract", &[low, width]) => bits(width).filter(|_| low >= 0 && low + width <= first.width())?,
            ("zext" | "sext", &[width]) => bits(width).filter(|_| width >= first.width())?,
            ("zext-low" | "sext-low", &[kept]) => {
                Some(first.sort).filter(|_| (1..=first.width()).contains(&kept))?
            }
            ("from-int", &[width]) => bits(width)?,
            ("concat", _) => bits(first.width() + last.width())?,
            ("unsigned" | "signed", _) => INT,
            ("filled" | "store" | "shifted" | "spliced", _) => ARRAY,
            ("select", _) => Sort::Named("Any"),
            ("ite", _) => Some(last.sort).filter(|&sort| sort == args[1].sort)?,
            _ if args.iter().any(|arg| arg.sort != first.sort) => return None,
            ("eq" | "le" | "ult" | "slt", _) => BOOL,
            _ => first.sort,
        };
        let texts: Vec<_> = args.iter().map(|arg| arg.text.as_str()).collect();
        let on_bits = !matches!(op, "ite" | "eq") && (first.width() > 0 || op == "from-int");
        Some(match (on_bits, self.as_numbers) {
            (false, _) => Value::new(sort, on_others(op, &texts)),
            (true, false) => Value::new(sort, on_bit_vectors(op, &numbers, &texts, first.width())),
            (true, true) => on_numbers(op, &numbers, [first, last], sort),
        })
    }

    /// A guard that fixes a variable's shape is an equation with a narrower unknown, which the solver
    /// can put in its place.
    fn guard(&self, guard: &Sexp, at: usize) -> Option<String> {
        let (test, items) = (guard.head()?, &guard.items()[1..]);
        let (x, y) = (self.value(&items[0])?, items.get(1).filter(|item| self.number(item).is_none()));
        let (a, width) = (&x.text, x.width());
        if let Some(y) = y {
            let b = self.value(y).filter(|y| y.sort == x.sort)?.text;
            let formula = match test {
                "same" => format!("(= {a} {b})"),
                "disjoint" => format!("(= (bvand {a} {b}) (_ bv0 {width}))"),
                "excludes" => format!("(distinct (bvand {a} {b}) {b})"),
                "below" => format!("(bvult {a} {b})"),
                _ => panic!("`{test}` has no meaning"),
            };
            return Some(format!("(assert {formula})"));
        }
        let kept = if test == "natural" { width - 1 } else { self.number(&items[1])? };
        Some(match test {
            "natural" if x.sort == INT => format!("(assert (<= 0 {a}))"),
            "natural" | "fits" if self.as_numbers => format!("(assert (< -1 {a} {}))", power(kept)),
            "natural" | "fits" | "signed-fits" if kept >= width => String::new(),
            "natural" | "fits" if kept == 0 => format!("(assert (= {a} (_ bv0 {width})))"),
            "natural" | "fits" | "signed-fits" => format!(
                "(declare-const low{at} (_ BitVec {kept})) (assert (= {a} ((_ {}_extend {}) low{at})))",
                if test == "signed-fits" { "sign" } else { "zero" },
                width - kept
            ),
            _ => panic!("`{test}` has no meaning"),
        })
    }

    /// Whether a guard on numbers holds, if it is one and they all have values.
    fn numeric(&self, guard: &Sexp) -> Option<bool> {
        let numbers = guard.items()[1..].iter().map(|item| self.number(item)).collect::<Option<Vec<_>>>()?;
        match (guard.head()?, &numbers[..]) {
            ("<", [a, b]) => Some(a < b),
            ("<=", [a, b]) => Some(a <= b),
            ("=", [a, b]) => Some(a == b),
            ("chunk", [size]) => Some([8, 16, 32, 64].contains(size)),
            _ => None,
        }
    }

    fn query(&self, before: &Value) -> Option<String> {
        let mut text = String::from("(declare-sort Any 0)\n");
        for (name, class) in &self.rule.variables {
            text += &match self.sort(class)? {
                Sort::Named(sort) => format!("(declare-const {name} {sort})\n"),
                Sort::Bits(width) if self.as_numbers => {
                    format!("(declare-const {name} Int) (assert (< -1 {name} {}))\n", power(width))
                }
                Sort::Bits(width) => format!("(declare-const {name} (_ BitVec {width}))\n"),
            };
        }
        for (at, guard) in
            self.rule.guards.iter().enumerate().filter(|(_, guard)| self.numeric(guard).is_none())
        {
            text += &self.guard(guard, at)?;
        }
        let after = self.value(&self.rule.result).filter(|after| after.sort == before.sort)?;
        // Bit-blasting is slow to start, so it is kept for the rules that have few instances.
        let is_hard = before.text.contains("bv") && !self.as_numbers && !self.rule.numbers.contains("K");
        let check = if is_hard { "(check-sat-using (then simplify solve-eqs qfbv))" } else { "(check-sat)" };
        Some(format!("{text}\n(assert (distinct {} {}))\n{check}", before.text, after.text))
    }

    /// Gives every value to the numbers that have none yet.
    fn enumerate(&mut self, queries: &mut Vec<(String, String)>) -> Result<(), String> {
        if self.rule.guards.iter().any(|guard| self.numeric(guard) == Some(false)) {
            return Ok(());
        }
        let Some(&name) = self.rule.numbers.iter().find(|name| !self.numbers.contains_key(*name)) else {
            let Some(before) = self.value(&self.rule.pattern) else { return Ok(()) };
            let numbers = format!("{:?}", self.numbers);
            let query =
                self.query(&before).ok_or_else(|| format!("it builds an ill-formed term for {numbers}"))?;
            queries.push((numbers, query));
            return Ok(());
        };
        for value in 0..=GREATEST {
            self.numbers.insert(name, value);
            self.enumerate(queries)?;
        }
        self.numbers.remove(name);
        Ok(())
    }
}

fn on_others(op: &str, args: &[&str]) -> String {
    match (op, args) {
        ("quotient", [a, b]) => toward_zero("div", a, b),
        ("remainder", [a, b]) => toward_zero("mod", a, b),
        ("filled", [element]) => format!("((as const (Array Int Any)) {element})"),
        ("shifted", [array, start]) => format!("(lambda ((at Int)) (select {array} (+ at {start})))"),
        ("spliced", [array, start, end, source]) => format!(
            "(lambda ((at Int)) (ite (and (<= {start} at) (< at {end})) (select {source} (- at {start})) (select {array} at)))"
        ),
        _ => {
            let spellings = [("eq", "="), ("le", "<="), ("add", "+"), ("mul", "*")];
            format!(
                "({} {})",
                spellings.into_iter().find(|it| it.0 == op).map_or(op, |it| it.1),
                args.join(" ")
            )
        }
    }
}

fn on_bit_vectors(op: &str, numbers: &[i64], args: &[&str], width: i64) -> String {
    match (op, numbers, args) {
        ("extract", [low, count], [a]) => format!("((_ extract {} {low}) {a})", low + count - 1),
        ("zext", [wide], [a]) => format!("((_ zero_extend {}) {a})", wide - width),
        ("sext", [wide], [a]) => format!("((_ sign_extend {}) {a})", wide - width),
        ("zext-low", [kept], [a]) => {
            format!("((_ zero_extend {}) ((_ extract {} 0) {a}))", width - kept, kept - 1)
        }
        ("sum", _, [constant, factor, monomial]) => format!("(bvadd {constant} (bvmul {factor} {monomial}))"),
        ("umin" | "smin", _, [a, b]) => format!("(ite (bv{}le {a} {b}) {a} {b})", &op[..1]),
        ("umax" | "smax", _, [a, b]) => format!("(ite (bv{}le {a} {b}) {b} {a})", &op[..1]),
        ("div", _, [a, b]) => format!("(bvudiv {a} {b})"),
        ("mod", _, [a, b]) => format!("(bvurem {a} {b})"),
        _ => format!("(bv{op} {})", args.join(" ")),
    }
}

/// Division by zero is RISC-V's.
fn on_numbers(op: &str, numbers: &[i64], [x, y]: [&Value; 2], sort: Sort) -> Value {
    let (a, b, width) = (&x.text, &y.text, Value::new(sort, String::new()).width());
    let wrapped = |number: &str| format!("(mod {number} {})", power(width));
    let divided = |by_zero: &str, otherwise: String| format!("(ite (= {b} 0) {by_zero} {otherwise})");
    let ones = (power(width) - Int::ONE).to_string();
    let text = match (op, numbers) {
        ("unsigned" | "zext", _) => a.clone(),
        ("signed", _) => x.signed.clone(),
        ("sext", _) => return Value { sort, text: wrapped(&x.signed), signed: x.signed.clone() },
        ("from-int", _) | ("extract", [0, _]) => wrapped(a),
        ("concat", _) => format!("(+ (* {a} {}) {b})", power(y.width())),
        ("div", _) => divided(&ones, format!("(div {a} {b})")),
        ("mod", _) => divided(a, format!("(mod {a} {b})")),
        ("sdiv", _) => divided(&ones, wrapped(&toward_zero("div", &x.signed, &y.signed))),
        ("srem", _) => divided(a, wrapped(&toward_zero("mod", &x.signed, &y.signed))),
        _ => panic!("`{op}` has no meaning on numbers"),
    };
    Value::new(sort, text)
}

/// Each with the numbers that it is for.
pub fn queries(rule: &Rule) -> Result<Vec<(String, String)>, String> {
    let used: Vec<_> = [&rule.pattern, &rule.result].into_iter().flat_map(words).collect();
    let has = |names: &[&str]| used.iter().any(|word| names.contains(word));
    let as_numbers =
        has(&["unsigned", "signed", "from-int", "div", "mod", "sdiv", "srem"]) && !has(&["lshr", "zext-low"]);
    let mut queries = Vec::new();
    Instance { rule, numbers: BTreeMap::new(), as_numbers }.enumerate(&mut queries).map(|()| queries)
}
