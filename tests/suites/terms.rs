//! The simplifier's normal forms and the checker of proofs are trusted, so the solver proves their work.
//! Each random term is built twice: through the store, and as plain SMT-LIB text.

mod certificates;

use fastrand::Rng;
use sysi::smt::{Engine, Facts, Interval, Model, Path, Script, Settings, Solver, Sort, Term, Terms, Verdict};

use crate::support::{Run, SOLVER, Suite, cases};

pub fn register(suite: &mut Suite) {
    for batch in 0..4 {
        suite.test(format!("terms::rewrites_keep_meaning::{batch}"), &[SOLVER], move || {
            rewrites_keep_meaning(batch)
        });
    }
    suite.test("terms::decider_is_sound", &[SOLVER], decider_is_sound);
    suite.test("terms::certificates::mutants", &[SOLVER], certificates::mutants_prove_nothing_false);
    suite.test("terms::certificates::forgeries", &[], certificates::forgeries_are_refused);
    suite.test("terms::spellings_agree", &[], spellings_agree);
    suite.test("terms::memory_is_canonical", &[], memory_is_canonical);
    suite.test("terms::word_facts_close_in_process", &[], word_facts_close_in_process);
    suite.test("terms::magic_division", &[SOLVER], magic_division);
    suite.test("terms::products_and_choices", &[], products_and_choices);
}

/// A normalised term, and the text that it was built from.
type Built = (Term, String);

struct Builder {
    terms: Terms,
    rng: Rng,
    symbols: Vec<(Sort, Built)>,
    recent: Vec<Built>,
    /// Leaves out what makes a solver slow.
    linear: bool,
}

type Binary = fn(&mut Terms, Term, Term) -> Term;

impl Builder {
    fn new(seed: u64, linear: bool) -> Builder {
        Builder {
            terms: Terms::new(),
            rng: Rng::with_seed(seed),
            symbols: Vec::new(),
            recent: Vec::new(),
            linear,
        }
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())].clone()
    }

    fn symbol(&mut self, sort: Sort) -> Built {
        let known: Vec<_> =
            self.symbols.iter().filter(|symbol| symbol.0 == sort).map(|symbol| symbol.1.clone()).collect();
        if known.len() > self.rng.usize(..3) {
            return self.pick(&known);
        }
        let symbol = (self.terms.fresh(sort), format!("<{}>", self.symbols.len()));
        self.symbols.push((sort, symbol.clone()));
        symbol
    }

    fn constant(&mut self, width: u32, value: u128) -> Built {
        let term = self.terms.bits(width, value);
        (term, format!("(_ bv{} {width})", self.terms.as_bits(term).unwrap()))
    }

    fn edge_constant(&mut self, width: u32) -> Built {
        let (high, low) = (1u128 << self.rng.u32(..width), 1u128 << self.rng.u32(..width));
        let chunk = 1u128 << self.pick(&[8, 16, 32]);
        let small = self.rng.u128(..70);
        let value = self.pick(&[
            0,
            1,
            u128::MAX,
            high,
            high - 1,
            high.wrapping_sub(low),
            !high,
            chunk - 1,
            small,
            small.wrapping_neg(),
        ]);
        self.constant(width, value)
    }

    fn binary(&mut self, (name, build): (&str, Binary), a: Built, b: Built) -> Built {
        (build(&mut self.terms, a.0, b.0), format!("({name} {} {})", a.1, b.1))
    }

    fn any(&mut self, sort: Sort, depth: u32) -> Built {
        let earlier: Vec<_> =
            self.recent.iter().filter(|built| self.terms.sort(built.0) == sort).cloned().collect();
        if !earlier.is_empty() && self.rng.u8(..6) == 0 {
            return self.pick(&earlier);
        }
        let built = match (sort, depth.checked_sub(1)) {
            (Sort::Bits(width), None) if self.rng.u8(..4) == 0 => self.edge_constant(width.into()),
            (Sort::Int, None) if self.rng.bool() => self.number(),
            (_, None) => self.symbol(sort),
            (_, Some(depth)) if self.rng.u8(..9) == 0 => {
                let arms = if self.rng.bool() { 0 } else { depth };
                let (c, a, b) = (self.any(Sort::Bool, depth), self.any(sort, arms), self.any(sort, arms));
                (self.terms.ite(c.0, a.0, b.0), format!("(ite {} {} {})", c.1, a.1, b.1))
            }
            (Sort::Bits(width), Some(depth)) => self.bits(width.into(), depth),
            (Sort::Bool, Some(depth)) => self.condition(depth),
            (Sort::Int, Some(depth)) => self.integer(depth),
            (Sort::Memory, Some(depth)) => self.memory(depth),
            (Sort::Array(..), Some(depth)) => {
                let (a, i, v) = (self.any(sort, depth), self.any(Sort::Int, 0), self.any(Sort::Int, depth));
                (self.terms.update(a.0, i.0, v.0), format!("(store {} {} {})", a.1, i.1, v.1))
            }
        };
        self.recent.push(built.clone());
        built
    }

    fn of_width(&mut self, width: u32, depth: u32) -> Built {
        self.any(Sort::Bits(width as u8), depth)
    }

    fn bits(&mut self, width: u32, depth: u32) -> Built {
        let other = self.pick(&[1, 5, 8, 8, 16, 32, 32, 64, 64]);
        match self.rng.u8(..20) {
            0..6 if other < width => {
                let (a, signed) = (self.of_width(other, depth), self.rng.bool());
                let name = if signed { "sign_extend" } else { "zero_extend" };
                (self.terms.resize(a.0, width, signed), format!("((_ {name} {}) {})", width - other, a.1))
            }
            0..6 if other > width => {
                let (a, any) = (self.of_width(other, depth), self.rng.u32(..=other - width));
                let low = self.pick(&[0, 0, any, other - width, any / 8 * 8]);
                (
                    self.terms.extract(a.0, low, width),
                    format!("((_ extract {} {low}) {})", low + width - 1, a.1),
                )
            }
            6 if other < width => {
                let (a, b) = (self.of_width(width - other, depth), self.of_width(other, depth));
                (self.terms.concat(&[a.0, b.0]), format!("(concat {} {})", a.1, b.1))
            }
            7 if width.is_multiple_of(8) && !self.linear => {
                let (memory, address) = (self.any(Sort::Memory, depth + 1), self.address());
                let bytes = (0..width / 8)
                    .rev()
                    .map(|at| format!("(select {} (bvadd {} (_ bv{at} 64)))", memory.1, address.1));
                let text = bytes.reduce(|high, low| format!("(concat {high} {low})")).unwrap();
                (self.terms.load(memory.0, address.0, width / 8), text)
            }
            8 => {
                let condition = self.any(Sort::Bool, depth);
                (
                    self.terms.flag(condition.0, width),
                    format!("(ite {} (_ bv1 {width}) (_ bv0 {width}))", condition.1),
                )
            }
            9..13 => {
                let shifts: [(_, Binary); 3] =
                    [("bvshl", Terms::shl), ("bvlshr", Terms::lshr), ("bvashr", Terms::ashr)];
                let (shift, a, any) =
                    (self.pick(&shifts), self.of_width(width, depth), self.rng.u32(..=width));
                let count = self.pick(&[any, any, width / 2, width - 1, 8]);
                let count = if self.rng.u8(..4) == 0 {
                    self.of_width(width, depth)
                } else {
                    self.constant(width, count.into())
                };
                self.binary(shift, a, count)
            }
            13 if width <= 8 || self.rng.u8(..4) == 0 => {
                let hard: [(_, Binary); 5] = [
                    ("bvmul", Terms::mul),
                    ("bvudiv", Terms::udiv),
                    ("bvurem", Terms::urem),
                    ("bvsrem", Terms::srem),
                    ("sdiv", Terms::sdiv),
                ];
                let (operator, a) = (self.pick(&hard), self.of_width(width, depth));
                let b = if width <= 8 && !self.linear {
                    self.of_width(width, depth)
                } else {
                    self.edge_constant(width)
                };
                let zero = format!("(_ bv0 {width})");
                let by_zero = format!("(ite (= {1} {zero}) (bvnot {zero}) (bvsdiv {0} {1}))", a.1, b.1);
                let built = self.binary(operator, a, b);
                if operator.0 == "sdiv" { (built.0, by_zero) } else { built }
            }
            _ => {
                let easy: [(_, Binary); 5] = [
                    ("bvadd", Terms::add),
                    ("bvsub", Terms::sub),
                    ("bvand", Terms::and),
                    ("bvor", Terms::or),
                    ("bvxor", Terms::xor),
                ];
                let (operator, a) = (self.pick(&easy), self.of_width(width, depth));
                let b = if self.rng.u8(..3) == 0 {
                    self.edge_constant(width)
                } else {
                    self.of_width(width, depth)
                };
                self.binary(operator, a, b)
            }
        }
    }

    fn address(&mut self) -> Built {
        let base = if self.rng.u8(..6) == 0 { self.symbol(Sort::WORD) } else { self.symbols[0].1.clone() };
        let offset = self.rng.i128(-6..10);
        let offset = self.constant(64, offset as u128);
        self.binary(("bvadd", Terms::add), base, offset)
    }

    fn memory(&mut self, depth: u32) -> Built {
        let (memory, to, size) =
            (self.any(Sort::Memory, depth), self.address(), self.pick(&[1, 2, 4, 8, 11]));
        let (source, from) = (self.any(Sort::Memory, depth.min(1)), self.address());
        let (value, length, kind) =
            (self.of_width(8 * size.min(8), depth.min(1)), self.terms.word(size.into()), self.rng.u8(..4));
        let byte = |at: u32| match kind {
            0 => format!("(select {} (bvadd {} (_ bv{at} 64)))", source.1, from.1),
            1 => "#x07".to_owned(),
            _ => format!("((_ extract {} {}) {})", 8 * at + 7, 8 * at, value.1),
        };
        let size = if kind > 1 { size.min(8) } else { size };
        let text = (0..size)
            .fold(memory.1, |text, at| format!("(store {text} (bvadd {} (_ bv{at} 64)) {})", to.1, byte(at)));
        let seven = self.terms.bits(8, 7);
        let term = match kind {
            0 => self.terms.copy(memory.0, to.0, source.0, from.0, length),
            1 => self.terms.fill(memory.0, to.0, seven, length),
            _ => self.terms.store(memory.0, to.0, value.0),
        };
        (term, text)
    }

    fn number(&mut self) -> Built {
        let value = self.pick(&[-7i32, -2, -1, 0, 1, 2, 3, 4, 10, 256]);
        (self.terms.int(value), if value < 0 { format!("(- {})", -value) } else { value.to_string() })
    }

    fn integer(&mut self, depth: u32) -> Built {
        let a = self.any(Sort::Int, depth);
        match self.rng.u8(..10) {
            0 => {
                let array = self.any(Sort::Int.nested(1), depth);
                (self.terms.select(array.0, a.0), format!("(select {} {})", array.1, a.1))
            }
            1 => {
                let (word, signed) = (self.of_width(4, depth), self.rng.bool());
                let text = format!("(- (bv2nat {0}) (ite (and {signed} (bvslt {0} #x0)) 16 0))", word.1);
                (self.terms.integer(word.0, signed), text)
            }
            2 => {
                let low = self.terms.low_bits(a.0, 3);
                (self.terms.unsigned(low), format!("(mod {} 8)", a.1))
            }
            3..6 => {
                let by_constant: [(_, Binary); 3] =
                    [("*", Terms::mul), ("div", Terms::div), ("mod", Terms::modulo)];
                let (operator, b) = (self.pick(&by_constant), self.number());
                if b.1 == "0" { a } else { self.binary(operator, a, b) }
            }
            choice => {
                let operators: [(_, Binary); 4] =
                    [("+", Terms::add), ("-", Terms::sub), ("+", Terms::add), ("*", Terms::mul)];
                let b = self.any(Sort::Int, depth);
                self.binary(operators[usize::from(choice - 6) % if self.linear { 2 } else { 4 }], a, b)
            }
        }
    }

    fn condition(&mut self, depth: u32) -> Built {
        let width = Sort::Bits(self.pick(&[8, 32, 64]));
        let operators: [(_, Binary, _); 12] = [
            ("and", Terms::and, Sort::Bool),
            ("or", Terms::or, Sort::Bool),
            ("xor", Terms::xor, Sort::Bool),
            ("=>", Terms::implies, Sort::Bool),
            ("=", Terms::eq, width),
            ("distinct", Terms::ne, width),
            ("bvult", Terms::ult, width),
            ("bvslt", Terms::slt, width),
            ("bvsle", Terms::sle, width),
            ("<=", Terms::le, Sort::Int),
            ("<", Terms::lt, Sort::Int),
            ("=", Terms::eq, Sort::Int),
        ];
        let ((name, build, sort), shallower) = (self.pick(&operators), self.rng.u32(..=depth));
        let (a, b) = (self.any(sort, depth), self.any(sort, shallower));
        if self.rng.bool() { self.binary((name, build), a, b) } else { self.binary((name, build), b, a) }
    }

    /// A query that is satisfiable just if the term differs from its text.
    fn query(mut self, (term, mut text): Built) -> String {
        let observed: Vec<_> = self.symbols.iter().map(|symbol| symbol.1.0).chain([term]).collect();
        let script = Script::exact(&mut self.terms, &[], &observed);
        for (_, (symbol, placeholder)) in &self.symbols {
            text = text.replace(placeholder, script.name(*symbol));
        }
        let check = "(check-sat-using (then simplify solve-eqs smt))";
        format!("(push)\n{}(assert (distinct {} {text}))\n{check}\n(pop)\n", script.text, script.name(term))
    }
}

/// Fails if any query is satisfiable, or too many stay undecided.
fn refute_all(queries: &[String]) {
    let mut solver = std::process::Command::new(Solver::find(None).unwrap().path);
    let script = queries
        .concat()
        .replace("(check-sat-using", "(set-option :rlimit 400000)(check-sat-using")
        .replace("(pop)", "(set-option :rlimit 0)(pop)");
    let answers = solver.arg("-in").feed(script.as_bytes()).text();
    let answers: Vec<_> = answers.lines().collect();
    assert_eq!(answers.len(), queries.len(), "{answers:?}");
    for (answer, query) in answers.iter().zip(queries) {
        assert!(
            *answer != "sat"
                && (!answer.contains("error") || answer.contains("cancel") || answer.contains("limit")),
            "{answer}\n{query}"
        );
    }
    let proved = answers.iter().filter(|answer| **answer == "unsat").count();
    assert!(proved * 100 >= queries.len() * 95, "only {proved} of {} were decided", queries.len());
}

fn rewrites_keep_meaning(batch: u64) {
    let query = |case: u64| {
        let mut builder = Builder::new(case * 4 + batch, false);
        builder.symbol(Sort::WORD);
        let sort = builder.pick(&[
            Sort::Bool,
            Sort::Bool,
            Sort::Int,
            Sort::Bits(8),
            Sort::Bits(32),
            Sort::WORD,
            Sort::WORD,
        ]);
        let built = builder.any(sort, 1 + case as u32 % 4);
        (built.1.len() < 20_000).then(|| builder.query(built))
    };
    refute_all(&(0..cases("TERMS", 400)).filter_map(query).collect::<Vec<_>>());
}

/// Whatever the decider claims, of a goal or of a range, the solver agrees with.
fn decider_is_sound() {
    let mut queries = Vec::new();
    for seed in 0..cases("TERMS", 400) * 8 {
        let mut builder = Builder::new(seed, true);
        let (mut facts, mut path, mut text) = (Facts::default(), Path::START, String::new());
        for _ in 0..4 {
            let (fact, written) = builder.any(Sort::Bool, 1 + seed as u32 % 3);
            path = facts.assume(path, fact);
            text += &format!("{written} ");
        }
        let goal = if seed % 8 == 0 {
            let (word, written) = builder.of_width(8, 3);
            let value = builder.terms.unsigned(word);
            let Interval { lo: low, hi: high } = facts.range(&mut builder.terms, path, value);
            (low <= high)
                .then(|| format!("(and (bvule (_ bv{low} 8) {written}) (bvule {written} (_ bv{high} 8)))"))
        } else {
            let (goal, written) = builder.any(Sort::Bool, 2);
            (goal != Term::TRUE && facts.entails(&mut builder.terms, path, goal)).then_some(written)
        };
        queries.extend(goal.map(|goal| builder.query((Term::TRUE, format!("(=> (and {text}) {goal})")))));
    }
    assert!(queries.len() > 500, "the decider closed only {} goals", queries.len());
    refute_all(&queries);
}

fn spellings_agree() {
    let t = &mut Terms::new();
    let [a, b, ones] = [t.fresh(Sort::WORD), t.fresh(Sort::WORD), t.word(0xFFFF_FFFF)];
    let (sum, up) = (t.add(a, b), t.shl_by(a, 32));
    let (masked, extended) = (t.and(sum, ones), t.extend_low(sum, 32, true));
    assert_eq!(t.extend_low(extended, 32, false), masked);
    assert_eq!(t.lshr_by(up, 32), t.and(a, ones));
    assert_eq!(t.ashr_by(up, 32), t.extend_low(a, 32, true));
    let low = t.and(a, ones);
    assert_eq!(t.lshr_by(up, 30), t.shl_by(low, 2));

    let high = t.lshr_by(sum, 32);
    let high = t.shl_by(high, 32);
    assert_eq!(t.or(high, masked), sum);

    let (byte, half) = (t.fresh(Sort::Bits(8)), t.fresh(Sort::Bits(16)));
    let (first, second) = (t.zero_extend(byte, 64), t.zero_extend(half, 64));
    let shifted = t.shl_by(second, 16);
    let packed = t.or(first, shifted);
    assert_eq!((t.extract(packed, 0, 8), t.extract(packed, 16, 16)), (byte, half));

    let (difference, zero) = (t.sub(a, b), t.word(0));
    assert_eq!(t.eq(difference, zero), t.eq(b, a));
    let (square, product) = (t.mul(sum, difference), [t.mul(a, a), t.mul(b, b)]);
    assert_eq!(square, t.sub(product[0], product[1]));
    assert_eq!(Model::default().bits(t, square), Some(0));
}

fn memory_is_canonical() {
    let t = &mut Terms::new();
    let (memory, base, condition) = (t.fresh(Sort::Memory), t.fresh(Sort::WORD), t.fresh(Sort::Bool));
    let writes: Vec<_> = (0..20_000).map(|at| (t.offset(base, 8 * at), t.fresh(Sort::WORD))).collect();
    let forward = writes.iter().fold(memory, |memory, &(address, value)| t.store(memory, address, value));
    let scribbled = t.store(memory, writes[7].0, base);
    let backward =
        writes.iter().rev().fold(scribbled, |memory, &(address, value)| t.store(memory, address, value));
    assert_eq!(forward, backward);
    let changed = t.store(forward, writes[9].0, base);
    let merged = t.ite(condition, changed, forward);
    assert_eq!(t.load(merged, writes[9].0, 8), t.ite(condition, base, writes[9].1));
    assert!(writes[10..].iter().all(|&(address, value)| t.load(merged, address, 8) == value));
    // The same bytes in other pieces are still equal beneath a write from another base, if that write is the same.
    let (zero, one, two, elsewhere) = (t.word(0), t.word(1), t.word(2), t.fresh(Sort::WORD));
    let (byte, length) = (t.zero(Sort::Bits(8)), t.word(16));
    let (filled, half) = (t.fill(memory, base, byte, length), t.store(memory, base, zero));
    let (stored, other) = (t.store(half, writes[1].0, zero), t.store(half, writes[1].0, one));
    let buried = t.store(filled, elsewhere, one);
    for (under, address, value, is_equal) in [
        (stored, elsewhere, one, true),
        (other, elsewhere, one, false),
        (half, elsewhere, one, false),
        (stored, elsewhere, two, false),
        (stored, writes[5].1, one, false),
    ] {
        let rival = t.store(under, address, value);
        assert_eq!(t.eq(buried, rival) == Term::TRUE, is_equal);
    }
}

fn word_facts_close_in_process() {
    let (t, mut facts) = (&mut Terms::new(), Facts::default());
    let [i, n, base, zero, limit] =
        [t.fresh(Sort::WORD), t.fresh(Sort::WORD), t.fresh(Sort::WORD), t.word(0), t.word(1 << 40)];
    let known = [t.sle(zero, i), t.slt(i, n), t.sle(n, limit)];
    let path = known.iter().fold(Path::START, |path, &fact| facts.assume(path, fact));
    let (next, size) = (t.offset(i, 1), t.shl_by(n, 3));
    let offset = t.shl_by(next, 3);
    let (pointer, end) = (t.add(base, offset), t.add(base, size));
    let (counter_ends, pointer_ends) = (t.sle(n, next), t.eq(pointer, end));
    for (at, goal) in
        [t.ule(offset, size), t.implies(pointer_ends, counter_ends), t.ult(i, n)].into_iter().enumerate()
    {
        assert!(facts.entails(t, path, goal), "goal {at}");
    }
    let wrong = t.ult(offset, size);
    assert!(!facts.entails(t, path, wrong));
}

fn products_and_choices() {
    let (t, mut facts) = (&mut Terms::new(), Facts::default());
    let ([i, k, n], [zero, one]) = ([(); 3].map(|()| t.fresh(Sort::Int)), [0, 1].map(|it| t.int(it)));
    let known = [t.le(zero, i), t.lt(i, n), t.le(zero, k), t.lt(k, n)];
    let path = known.iter().fold(Path::START, |path, &fact| facts.assume(path, fact));
    let (row, size) = (t.mul(i, n), t.mul(n, n));
    let index = t.add(row, k);
    let next = t.add(index, one);
    let (is_even, [low, high]) = (t.le(i, zero), [-9, 9].map(|it| t.int(it)));
    let choice = t.ite(is_even, low, high);
    let (moved, is_positive) = (t.add(choice, i), t.lt(zero, i));
    let [is_above, is_far] = [9, 10].map(|limit| {
        let limit = t.int(limit);
        let is_above = t.lt(limit, moved);
        t.implies(is_positive, is_above)
    });
    for (goal, holds) in
        [(t.lt(index, size), true), (t.lt(next, size), false), (is_above, true), (is_far, false)]
    {
        assert_eq!(facts.entails(t, path, goal), holds);
    }
}

fn magic_division() {
    let (engine, t) = (Engine::new(Settings::default()), &mut Terms::new());
    let (x, ten) = (t.fresh(Sort::WORD), t.word(10));
    for (magic, right) in [(0xCCCC_CCCC_CCCC_CCCD, true), (0xCCCC_CCCC_CCCC_CCCC, false)] {
        let magic = t.word(magic);
        let high = t.mul_high(x, false, magic, false);
        let (fast, slow) = (t.lshr_by(high, 3), t.udiv(x, ten));
        let goal = t.eq(fast, slow);
        match engine.session("test", "divide").decide(t, &[], goal).unwrap() {
            Verdict::Proved => assert!(right),
            Verdict::Refuted(mut model) => assert!(!right && model.truth(t, goal) == Some(false)),
            Verdict::Undecided(_) => panic!("undecided"),
        }
    }
}
