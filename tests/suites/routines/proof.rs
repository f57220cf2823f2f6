//! Proves, for every input, the linked code that multiplies and divides on a target without M.
//!
//! A register is an integer from 0 to `M - 1`, and `a0@` is what `a0` held on entry. Each path between
//! two loop heads is one query, for each round of the loop.

use object::{Object, ObjectSection, ObjectSymbol};
use sysi::ir::{Platform, Target};
use sysi::riscv::{Action, Alu, Condition, Inst, Reg, RegSet, Roles, Routine, decode_first, length_of};

use crate::machine::executable;
use crate::support::{Run, SOLVER};

/// A routine with loops, which the others are built on.
struct Helper {
    symbol: &'static str,
    link: Reg,
    /// For each loop, how a round changes `K`, and the invariant. `P` is 2 to the power of `K`, which
    /// stays below the number of bits, so the loop ends.
    loops: &'static [(i32, &'static str)],
    ensures: &'static str,
    /// For callers, the same in terms of `quotient` and `remainder`, of which it is the definition.
    means: Option<&'static str>,
}

const HELPERS: [Helper; 3] = [
    Helper {
        symbol: "sysi_op_mul",
        link: Reg::RA,
        loops: &[(1, "(< (* a1 P) M) (same (+ a0 (* a2 a1)) (* a0@ a1@) M)")],
        ensures: "(same a0 (* a0@ a1@) M)",
        means: None,
    },
    Helper {
        symbol: "sysi_high_product",
        link: Reg::RA,
        loops: &[(
            1,
            "(= a2 a0@) (= a4 (- BITS K)) (floors a1 a1@ P) (floors a0 (* a0@ (- a1@ (* a1 P))) P)",
        )],
        ensures: "(same (+ a0 a5@) (div (* a0@ a1@) M) M)",
        means: None,
    },
    Helper {
        symbol: "sysi_long_division",
        link: Reg::x(7),
        loops: &[
            (1, "(> a1@ 0) (= a3 P) (= a1 (* a1@ P)) (= a2 a0@) (= a0 0)"),
            (
                -1,
                "(> a1@ 0) (= a3 P) (= a1 (* a1@ P)) (= a0@ (+ (* a0 a1@) a2)) (< a2 (* 2 a1)) (same a0 0 (* 2 P))",
            ),
        ],
        ensures: "(divides a0@ a1@ a0 a2 M)",
        means: Some("(has-divided a0@ a1@ a0 a2 M)"),
    },
];

const DEFINITIONS: &str = "
    (declare-fun quotient (Int Int) Int) (declare-fun remainder (Int Int) Int)
    (define-fun same ((x Int) (y Int) (m Int)) Bool (= (mod (- x y) m) 0))
    (define-fun signed ((x Int) (m Int)) Int (ite (< (* 2 x) m) x (- x m)))
    (define-fun floors ((q Int) (x Int) (p Int)) Bool (and (<= (* q p) x) (< x (* (+ q 1) p))))
    (define-fun divides ((x Int) (y Int) (q Int) (r Int) (m Int)) Bool
      (ite (= y 0) (and (= q (- m 1)) (= r x)) (and (= x (+ (* q y) r)) (< r y))))
    (define-fun has-divided ((x Int) (y Int) (q Int) (r Int) (m Int)) Bool
      (ite (= y 0) (and (= q (- m 1)) (= r x)) (and (= q (quotient x y)) (= r (remainder x y)))))";

/// Once the products are multiplied out, most queries are linear in them.
const CHECK: &str =
    "(check-sat-using (then simplify propagate-values solve-eqs (using-params simplify :som true)
    (or-else (then (using-params smt :arith.nl false) fail-if-undecided) smt)))";

fn in_assembly(target: Target) -> impl Iterator<Item = Routine> {
    Routine::all(target).filter(|it| matches!(it, Routine::Instruction(_)))
}

/// What the routine must give, as the ISA defines it.
fn specification(routine: Routine, target: Target) -> String {
    let Routine::Instruction(op) = routine else { unreachable!("division of pairs is proved as sysp") };
    let (x, y, result, size) = ("a0@", "a1@", "a0", "M");
    let (alu, [x, y, m]) = match op.action() {
        Action::Compute(alu) => (alu, [x, y, size]),
        Action::ComputeWord(alu) => (alu, ["word0", "word1", "4294967296"]),
        other => panic!("{other:?} on {target}"),
    };
    let value = match alu {
        Alu::Mul => "(* x y)",
        Alu::Mulh => "(div (* sx sy) M)",
        Alu::Mulhsu => "(div (* sx y) M)",
        Alu::Mulhu => "(div (* x y) M)",
        Alu::Divu => "(ite (= y 0) (- 1) (quotient x y))",
        Alu::Remu => "(ite (= y 0) x (remainder x y))",
        Alu::Div => {
            "(ite (= y 0) (- 1) (* (ite (= (< sx 0) (< sy 0)) 1 (- 1)) (quotient (abs sx) (abs sy))))"
        }
        Alu::Rem => "(ite (= y 0) x (* (ite (< sx 0) (- 1) 1) (remainder (abs sx) (abs sy))))",
        other => panic!("{other:?}"),
    };
    format!(
        "(let ((x {x}) (y {y})) (let ((sx (signed x {m})) (sy (signed y {m})))
        (and (same {result} {value} {m}) (<= (- {m}) (* 2 (signed {result} {size})) (- {m} 1)))))"
    )
}

#[derive(Clone, Default)]
struct Path {
    registers: Vec<String>,
    /// Declarations and assertions.
    text: String,
    /// Each term that has been split at a bit, and its high and low parts.
    splits: Vec<(String, u32, [String; 2])>,
}

impl Path {
    fn assume(&mut self, fact: &str) {
        self.text += &format!("(assert {fact})\n");
    }

    fn integer(&mut self) -> String {
        let name = format!("v{}", self.text.len());
        self.text += &format!("(declare-const {name} Int)\n");
        name
    }

    fn below(&mut self, limit: &str) -> String {
        let name = self.integer();
        self.assume(&format!("(< (- 1) {name} {limit})"));
        name
    }

    fn wrapped(&mut self, exact: String) -> String {
        let term = format!("(- {exact} (* M {}))", self.integer());
        self.assume(&format!("(< (- 1) {term} M)"));
        term
    }

    fn split(&mut self, term: &str, bit: u32) -> [String; 2] {
        if let Some((.., parts)) = self.splits.iter().find(|it| it.0 == term && it.1 == bit) {
            return parts.clone();
        }
        let parts = [self.below("M"), self.below(&(1u128 << bit).to_string())];
        self.assume(&format!("(= {term} (+ (* {} {}) {}))", 1u128 << bit, parts[0], parts[1]));
        self.splits.push((term.into(), bit, parts.clone()));
        parts
    }

    /// Whether `upper` was shifted left past every bit that `lower` can have.
    fn are_disjoint(&self, upper: &str, lower: &str, bits: u32) -> bool {
        let shifted =
            |(_, bit, [_, low]): &(_, u32, [String; 2])| format!("(* {low} {})", 1u128 << (bits - bit));
        let mut shifts = self.splits.iter().filter(|split| upper == shifted(split));
        shifts.any(|&(_, bit, _)| {
            lower == "1" && bit < bits || self.splits.iter().any(|it| it.2[0] == lower && it.1 >= bit)
        })
    }

    /// Of `and`, `or` and `xor` only some true things are known.
    fn compute(&mut self, alu: Alu, x: &str, y: &str, bits: u32) -> String {
        let facts = match (alu, y.parse::<u32>()) {
            (Alu::Add, Ok(0)) => return x.into(),
            (Alu::Add, _) if x == "0" => return y.into(),
            (Alu::Add | Alu::Or, _) if self.are_disjoint(x, y, bits) || self.are_disjoint(y, x, bits) => {
                return format!("(+ {x} {y})");
            }
            (Alu::Add, _) => return self.wrapped(format!("(+ {x} {y})")),
            (Alu::Sub, _) => return self.wrapped(format!("(- {x} {y})")),
            (Alu::Sltu, _) => return format!("(ite (< {x} {y}) 1 0)"),
            (Alu::Sll, Ok(count)) if count < bits => {
                return format!("(* {} {})", self.split(x, bits - count)[1], 1u128 << count);
            }
            (Alu::Srl, Ok(count)) if count < bits => {
                let undone = self
                    .splits
                    .iter()
                    .find(|it| it.1 == bits - count && x == format!("(* {} {})", it.2[1], 1u128 << count));
                return undone.map(|it| it.2[1].clone()).unwrap_or_else(|| self.split(x, count)[0].clone());
            }
            (Alu::Sra, Ok(count)) if count == bits - 1 => return format!("(ite (< (* 2 {x}) M) 0 (- M 1))"),
            (Alu::And, Ok(1)) => return self.split(x, 1)[1].clone(),
            (Alu::And, _) => "(<= z x) (=> (= x (- M 1)) (= z y))",
            (Alu::Xor, _) => "(= (< (* 2 z) M) (= (< (* 2 x) M) (< (* 2 y) M)))",
            (Alu::Or, _) => "(<= x z (+ x y)) (<= y z) (=> (and (= y P) (same x 0 (* 2 P))) (= z (+ x y)))",
            _ => "true",
        };
        let result = self.below("M");
        self.assume(&format!("(let ((x {x}) (y {y}) (z {result})) (and {facts}))"));
        result
    }

    /// A formula over the registers as they are, and as they were.
    fn state(&self, formula: &str, entry: &[String]) -> String {
        let names = (10..16).chain([6]).map(|at| (Reg::x(at as u32), &self.registers[at], &entry[at]));
        let bindings: String =
            names.map(|(name, now, was)| format!("({name} {now}) ({name}@ {was})")).collect();
        format!("(let ({bindings}) (and {formula}))")
    }
}

pub struct Code {
    target: Target,
    /// Each instruction, its address and its length.
    pub instructions: Vec<(Inst, u64, u64)>,
    symbols: Vec<(String, std::ops::Range<u64>)>,
}

/// What is being proved, and the queries so far.
struct Task<'c> {
    code: &'c Code,
    symbol: &'c str,
    helper: Option<&'c Helper>,
    ensures: &'c str,
    entry: Vec<String>,
    queries: Vec<(String, String)>,
}

impl Code {
    pub fn of(target: Target) -> Code {
        let calls: String = in_assembly(target).map(|it| format!("call {}\n", it.symbol())).collect();
        let bytes = executable(&format!(".globl main; main: {calls}"), target, Platform::Linux);
        let file = object::File::parse(&*bytes).unwrap();
        let text = file.section_by_name(".text").unwrap();
        let mut code = Code { target, instructions: Vec::new(), symbols: Vec::new() };
        for symbol in file.symbols().filter(|symbol| symbol.name().unwrap().starts_with("sysi_")) {
            let (mut at, end) = (symbol.address(), symbol.address() + symbol.size());
            code.symbols.push((symbol.name().unwrap().into(), at..end));
            while at < end {
                let rest = &text.data().unwrap()[(at - text.address()) as usize..];
                code.instructions.push((decode_first(rest, target).unwrap(), at, length_of(rest[0])));
                at += length_of(rest[0]);
            }
        }
        code
    }

    pub fn extent(&self, symbol: &str) -> std::ops::Range<u64> {
        self.symbols.iter().find(|it| it.0 == symbol).map_or(0..0, |it| it.1.clone())
    }

    fn within(&self, symbol: &str) -> impl Iterator<Item = (Inst, u64)> {
        let extent = self.extent(symbol);
        self.instructions.iter().filter(move |it| extent.contains(&it.1)).map(|it| (it.0, it.1))
    }

    fn heads(&self, symbol: &str) -> Vec<u64> {
        let goes_back =
            |inst: Inst| matches!(inst.op.action(), Action::Branch(_) | Action::JumpAndLink) && inst.imm <= 0;
        let mut heads: Vec<_> = self
            .within(symbol)
            .filter(|it| goes_back(it.0))
            .map(|(inst, at)| at.wrapping_add_signed(inst.imm))
            .collect();
        heads.sort_unstable();
        heads
    }

    /// Gives every register that a helper writes an unknown value.
    fn forget(&self, helper: &Helper, path: &mut Path) {
        let written: RegSet =
            self.within(helper.symbol).map(|it| it.0.rd).filter(|&rd| rd != Reg::ZERO).collect();
        written.iter().for_each(|register| path.registers[register.index()] = path.below("M"));
    }

    /// The first thing that is not proved of the symbols that `is_wanted`.
    pub fn unproved(&self, is_wanted: impl Fn(&str) -> bool) -> Option<String> {
        let routines: Vec<_> =
            in_assembly(self.target).map(|it| (it.symbol(), specification(it, self.target))).collect();
        let helpers = HELPERS
            .iter()
            .filter(|it| !self.extent(it.symbol).is_empty())
            .map(|it| (it.symbol, Some(it), it.ensures));
        let all =
            helpers.chain(routines.iter().map(|(symbol, ensures)| (symbol.as_str(), None, ensures.as_str())));
        let task = |(symbol, helper, ensures)| Task {
            code: self,
            symbol,
            helper,
            ensures,
            entry: Vec::new(),
            queries: Vec::new(),
        };
        let queries: Vec<_> = all.filter(|it| is_wanted(it.0)).flat_map(|it| task(it).queries()).collect();
        assert!(!queries.is_empty());
        let script: String = queries.iter().map(|it| &*it.1).collect();
        let answers = SOLVER.command().arg("-in").feed(script.as_bytes()).text();
        let mut answers = answers.lines();
        queries.iter().find_map(|(about, query)| {
            let answer = answers.next().unwrap_or("no answer");
            (answer != "unsat").then(|| format!("{answer}: {about}\n{query}"))
        })
    }
}

impl Task<'_> {
    fn rounds(&self) -> i32 {
        if self.symbol == "sysi_divide" { 64 } else { self.code.target.register_bits() as i32 }
    }

    fn queries(mut self) -> Vec<(String, String)> {
        let mut start = Path::default();
        self.entry = (0..32).map(|at| if at == 0 { "0".into() } else { format!("r{at}") }).collect();
        for name in &self.entry[1..16] {
            start.text += &format!("(declare-const {name} Int)\n");
        }
        self.entry[10..16].iter().for_each(|name| start.assume(&format!("(< (- 1) {name} M)")));
        for at in (0..2).filter(|_| self.symbol.ends_with('w')) {
            let [_, word] = start.split(&self.entry[10 + at], 32);
            start.text += &format!("(define-fun word{at} () Int {word})\n");
        }
        start.registers = self.entry.clone();
        self.follow(start.clone(), self.code.extent(self.symbol).start, None, 0);
        let Some(helper) = self.helper else { return self.queries };
        for ((index, head), (_, invariant)) in
            self.code.heads(helper.symbol).into_iter().enumerate().zip(helper.loops)
        {
            for round in 0..self.rounds() {
                let mut path = start.clone();
                self.code.forget(helper, &mut path);
                path.assume(&path.state(invariant, &self.entry));
                self.step(path, head, Some(index), round);
            }
        }
        self.queries
    }

    fn require(&mut self, path: &Path, goal: &str, pc: u64, round: i32) {
        let (bits, goal) = (self.code.target.register_bits(), path.state(goal, &self.entry));
        let constants =
            [("BITS", bits.into()), ("M", 1u128 << bits), ("K", round as u128), ("P", 1 << round)];
        let constants: String =
            constants.iter().map(|(name, value)| format!("(define-fun {name} () Int {value})")).collect();
        let query = format!(
            "(set-option :rlimit 2000000) {constants} {DEFINITIONS}\n{}(assert (not {goal})) {CHECK} (reset)\n",
            path.text
        );
        self.queries.push((format!("`{}` at {pc:#x}, in round {round}", self.symbol), query));
    }

    /// Goes on from `pc`, having come from a loop's head or from the entry.
    fn follow(&mut self, mut path: Path, pc: u64, from: Option<usize>, round: i32) {
        if let Some(helper) = self.helper {
            let Some(index) = self.code.heads(helper.symbol).iter().position(|&head| head == pc) else {
                assert!(self.code.extent(helper.symbol).contains(&pc));
                return self.step(path, pc, from, round);
            };
            let (change, invariant) = helper.loops[index];
            let next = if from == Some(index) { round + change } else { round };
            let goal = match (0..self.rounds()).contains(&next) && from <= Some(index) {
                true => format!("(let ((K {next}) (P {})) (and {invariant}))", 1u128 << next),
                false => "false".into(),
            };
            return self.require(&path, &goal, pc, round);
        }
        let Some(helper) = HELPERS.iter().find(|it| self.code.extent(it.symbol).start == pc) else {
            return self.step(path, pc, from, round);
        };
        let before = path.registers.clone();
        self.code.forget(helper, &mut path);
        path.assume(&path.state(helper.means.unwrap_or(helper.ensures), &before));
        self.jump(path, &before[helper.link.index()], pc, from, round)
    }

    fn jump(&mut self, path: Path, to: &str, pc: u64, from: Option<usize>, round: i32) {
        if let Ok(to) = to.parse() {
            return self.follow(path, to, from, round);
        }
        assert_eq!(to, self.entry[self.helper.map_or(Reg::RA, |it| it.link).index()]);
        let saved = Roles::of(self.code.target).callee_saved;
        for kept in saved.iter().chain([Reg::SP, Reg::GP, Reg::x(4)]) {
            assert_eq!(path.registers[kept.index()], self.entry[kept.index()]);
        }
        self.require(&path, self.ensures, pc, round)
    }

    fn step(&mut self, mut path: Path, pc: u64, from: Option<usize>, round: i32) {
        let &(Inst { op, rd, rs1, rs2, imm, .. }, _, length) =
            self.code.instructions.iter().find(|it| it.1 == pc).unwrap();
        let (bits, mut next) = (self.code.target.register_bits(), pc + length);
        let x = path.registers[rs1.index()].clone();
        let y = if op.has_rs2() {
            path.registers[rs2.index()].clone()
        } else {
            (imm as u64 & u64::MAX >> (64 - bits)).to_string()
        };
        let result = match op.action() {
            Action::Compute(alu) => path.compute(alu, &x, &y, bits),
            Action::ComputeWord(Alu::Add) if y == "0" => {
                format!("(mod (signed {} 4294967296) M)", path.split(&x, 32)[1])
            }
            Action::JumpAndLink => std::mem::replace(&mut next, pc.wrapping_add_signed(imm)).to_string(),
            Action::JumpAndLinkRegister if rd == Reg::ZERO && imm == 0 => {
                return self.jump(path, &x, pc, from, round);
            }
            Action::Branch(condition) => {
                let [sx, sy] = [&x, &y].map(|it| format!("(signed {it} M)"));
                let holds = match condition {
                    Condition::Eq => format!("(= {x} {y})"),
                    Condition::Ne => format!("(distinct {x} {y})"),
                    Condition::Lt => format!("(< {sx} {sy})"),
                    Condition::Ge => format!("(>= {sx} {sy})"),
                    Condition::Ltu => format!("(< {x} {y})"),
                    Condition::Geu => format!("(>= {x} {y})"),
                };
                let mut taken = path.clone();
                taken.assume(&holds);
                path.assume(&format!("(not {holds})"));
                self.follow(taken, pc.wrapping_add_signed(imm), from, round);
                return self.follow(path, next, from, round);
            }
            other => panic!("{other:?} at {pc:#x}"),
        };
        if rd != Reg::ZERO {
            path.registers[rd.index()] = result;
        }
        self.follow(path, next, from, round)
    }
}
