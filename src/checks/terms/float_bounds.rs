//! Bounds floats by intervals.
//!
//! Claim: wherever the facts hold, each float lies in the span that is worked out for it. So facts that leave one
//! with no value, or make one of themselves false, cannot all hold.
//!
//! Rounding keeps order. So among operands of one sign each, an operator moves one way with each operand, and takes
//! its extremes at the corners. It makes a NaN only of a zero, an infinity or a negative root, which are corners too.

use rustc_hash::FxHashMap;
use sysi_base::float::Operation;
use sysi_base::{Float, FloatOp};

use super::{Interval, Op, Term, Terms};

/// Facts are gone through this often, since one may sharpen another.
const ROUNDS: usize = 3;
/// After so many steps, whatever is left may be anything.
const STEPS: u32 = 20_000;
const DEEPEST: u32 = 200;

/// The numbers from rank `lo` to rank `hi`, which may be none, and perhaps any NaN.
#[derive(Clone, Copy, PartialEq)]
struct Span {
    lo: i64,
    hi: i64,
    nan: bool,
}

impl Span {
    const NONE: Span = Span { lo: i64::MAX, hi: i64::MIN, nan: false };

    fn all(format: Float) -> Span {
        Span { lo: !(format.infinity() as i64), hi: format.infinity() as i64, nan: true }
    }

    fn point(format: Float, bits: u64) -> Span {
        let rank = format.rank(bits);
        if format.is_nan(bits) {
            Span { nan: true, ..Span::NONE }
        } else {
            Span { lo: rank, hi: rank, nan: false }
        }
    }

    fn has_numbers(self) -> bool {
        self.lo <= self.hi
    }

    fn meet(self, other: Span) -> Span {
        let both = Span { lo: self.lo.max(other.lo), hi: self.hi.min(other.hi), nan: self.nan && other.nan };
        if both.has_numbers() { both } else { Span { nan: both.nan, ..Span::NONE } }
    }

    fn hull(self, other: Span) -> Span {
        Span { lo: self.lo.min(other.lo), hi: self.hi.max(other.hi), nan: self.nan || other.nan }
    }

    /// The ends of its negative and of its positive part, and a NaN if it has one.
    fn corners(self, format: Float) -> Vec<u64> {
        let ranks = [self.lo, -1, 0, self.hi].into_iter().filter(|rank| (self.lo..=self.hi).contains(rank));
        ranks.map(|rank| format.of_rank(rank)).chain(self.nan.then_some(format.canonical_nan())).collect()
    }
}

/// The two zeros are equal, so these give the lowest and the highest rank of a value.
fn lowest(rank: i64) -> i64 {
    if rank == 0 { -1 } else { rank }
}

fn highest(rank: i64) -> i64 {
    if rank == -1 { 0 } else { rank }
}

pub struct FloatBounds<'b> {
    terms: &'b mut Terms,
    /// The range of an integer term, wherever the facts hold.
    range: &'b mut dyn FnMut(&mut Terms, Term) -> Interval,
    spans: FxHashMap<Term, Span>,
    truths: FxHashMap<Term, bool>,
    /// What has been worked out since `spans` last changed.
    found: FxHashMap<Term, Span>,
    is_absurd: bool,
    steps: u32,
    depth: u32,
}

impl<'b> FloatBounds<'b> {
    pub fn new(
        terms: &'b mut Terms,
        facts: &[Term],
        range: &'b mut dyn FnMut(&mut Terms, Term) -> Interval,
    ) -> Self {
        let (spans, truths, found) = Default::default();
        let mut bounds =
            FloatBounds { terms, range, spans, truths, found, is_absurd: false, steps: 0, depth: 0 };
        for &fact in facts.iter().cycle().take(ROUNDS * facts.len()) {
            bounds.steps = 0;
            bounds.assume(fact, true);
        }
        bounds.steps = 0;
        bounds
    }

    pub fn proves(&mut self, goal: Term) -> bool {
        if self.terms.op(goal) == Op::And {
            return self.terms.owned_args(goal).into_iter().all(|conjunct| self.proves(conjunct));
        }
        self.supposing(goal, false, |bounds| bounds.assume(goal, false)).is_none()
    }

    /// The range of the integer that a conversion from a float gives.
    pub fn converted(&mut self, term: Term) -> Interval {
        let Op::Float(op @ FloatOp { operation: Operation::ToInt(whole), format }) = self.terms.op(term)
        else {
            return Interval::ALL;
        };
        let corners = self.span(self.terms.arg(term, 0), format).corners(format);
        let numbers = corners.iter().map(|&bits| whole.scalar().wrap(op.apply(&[bits]).into()));
        numbers.clone().min().zip(numbers.max()).map_or(Interval::ALL, |(lo, hi)| Interval::new(lo, hi))
    }

    /// `None` if the formula cannot have that truth.
    fn supposing<T>(&mut self, formula: Term, truth: bool, work: impl FnOnce(&mut Self) -> T) -> Option<T> {
        let before = (self.spans.clone(), self.truths.clone(), self.found.clone(), self.is_absurd);
        self.steps += (self.truths.len() / 16) as u32;
        self.assume(formula, truth);
        let result = Some(work(self)).filter(|_| !self.is_absurd);
        (self.spans, self.truths, self.found, self.is_absurd) = before;
        result
    }

    /// Runs `work`, unless too much has been done.
    fn step<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> Option<T> {
        (self.steps, self.depth) = (self.steps + 1, self.depth + 1);
        let result = (self.steps < STEPS && self.depth < DEEPEST).then(|| work(self));
        self.depth -= 1;
        result
    }

    fn assume(&mut self, formula: Term, truth: bool) {
        self.is_absurd |= self.truth(formula) == Some(!truth);
        self.truths.insert(formula, truth);
        let args = self.terms.owned_args(formula);
        self.step(|this| match (this.terms.op(formula), truth) {
            (Op::Not, _) => this.assume(args[0], !truth),
            (Op::And, true) => args.iter().for_each(|&conjunct| this.assume(conjunct, true)),
            (Op::And, false) => {
                let open: Vec<Term> =
                    args.iter().copied().filter(|&it| this.truth(it) != Some(true)).collect();
                if let [last] = open[..] {
                    this.assume(last, false);
                }
            }
            (Op::Float(op), _) => this.compared(op, [args[0], args[1]], truth),
            _ => {}
        });
    }

    fn compared(&mut self, FloatOp { operation, format }: FloatOp, [a, b]: [Term; 2], holds: bool) {
        let (x, y, all) = (self.span(a, format), self.span(b, format), Span::all(format));
        // A comparison that holds has no NaN. One that fails says something only against a number.
        let mut order = |low: Term, lower: Span, high: Term, higher: Span, is_strict: bool| {
            let hi = if is_strict { lowest(higher.hi).saturating_sub(1) } else { highest(higher.hi) };
            let lo = if is_strict { highest(lower.lo).saturating_add(1) } else { lowest(lower.lo) };
            if holds || !higher.nan {
                self.narrow(low, format, Span { hi, nan: !holds, ..all });
            }
            if holds || !lower.nan {
                self.narrow(high, format, Span { lo, nan: !holds, ..all });
            }
        };
        match (operation == Operation::Eq, holds) {
            (true, true) => {
                [(a, x, b, y), (b, y, a, x)].into_iter().for_each(|(a, x, b, y)| order(a, x, b, y, false))
            }
            (true, false) if a == b => self.narrow(a, format, Span { nan: true, ..Span::NONE }),
            (true, false) => {}
            (false, true) => order(a, x, b, y, operation == Operation::Lt),
            (false, false) => order(b, y, a, x, operation == Operation::Le),
        }
    }

    fn narrow(&mut self, term: Term, format: Float, within: Span) {
        let span = self.span(term, format).meet(within);
        self.is_absurd |= span == Span::NONE;
        if self.spans.insert(term, span) != Some(span) {
            self.found.clear();
        }
        let negated = Span { lo: !span.hi, hi: !span.lo, ..span };
        for (operation, inside) in [(Operation::Neg, negated), (Operation::Abs, negated.hull(span))] {
            if let Some([operand]) = self.terms.matches(term, Op::Float(operation.on(format))) {
                self.step(|this| this.narrow(operand, format, inside));
            }
        }
    }

    #[expect(clippy::wildcard_enum_match_arm, reason = "of any other formula nothing is known")]
    fn truth(&mut self, formula: Term) -> Option<bool> {
        if let Some(&known) = self.truths.get(&formula) {
            return Some(known);
        }
        let args = self.terms.owned_args(formula);
        self.step(|this| match this.terms.op(formula) {
            Op::Not => this.truth(args[0]).map(|truth| !truth),
            Op::And => {
                let truths: Vec<_> = args.iter().map(|&conjunct| this.truth(conjunct)).collect();
                if truths.contains(&Some(false)) {
                    Some(false)
                } else {
                    (!truths.contains(&None)).then_some(true)
                }
            }
            Op::Float(op) => this.comparison(op, [args[0], args[1]]),
            _ => this.terms.is_const(formula).then_some(formula == Term::TRUE),
        })?
    }

    fn comparison(&mut self, FloatOp { operation, format }: FloatOp, [a, b]: [Term; 2]) -> Option<bool> {
        let (x, y) = (self.span(a, format), self.span(b, format));
        let below = |x: Span, y: Span| a != b && highest(x.hi) < lowest(y.lo);
        let at_most = |x: Span, y: Span| a == b || lowest(x.hi) <= highest(y.lo);
        let (always, never) = if operation == Operation::Eq {
            (at_most(x, y) && at_most(y, x), below(x, y) || below(y, x))
        } else if operation == Operation::Lt {
            (below(x, y), at_most(y, x))
        } else {
            (at_most(x, y), below(y, x))
        };
        if never || !x.has_numbers() || !y.has_numbers() {
            Some(false)
        } else {
            (always && !x.nan && !y.nan).then_some(true)
        }
    }

    fn span(&mut self, term: Term, format: Float) -> Span {
        if let Some(&known) = self.found.get(&term) {
            return known;
        }
        let all = Span::all(format);
        let span = self.step(|this| this.by_parts(term, format)).flatten().unwrap_or(all);
        let span = span.meet(*self.spans.get(&term).unwrap_or(&all));
        self.found.insert(term, span);
        span
    }

    fn by_parts(&mut self, term: Term, format: Float) -> Option<Span> {
        if let Some([test, yes, no]) = self.terms.matches(term, Op::Ite) {
            let arms = [(true, yes), (false, no)]
                .map(|(truth, arm)| self.supposing(test, truth, |it| it.span(arm, format)));
            return Some(arms.into_iter().flatten().fold(Span::NONE, Span::hull));
        }
        let Op::Float(op) = self.terms.op(term) else {
            return self.terms.as_bits(term).map(|bits| Span::point(format, bits as u64));
        };
        let (args, from) = (self.terms.owned_args(term), op.operand().float());
        op.result().float()?;
        let mut corners: Vec<Vec<u64>> = vec![Vec::new()];
        for (at, &arg) in args.iter().enumerate() {
            let own = from.map(|from| self.span(arg, from).corners(from)).unwrap_or_default();
            let own = if let Operation::FromInt(whole) = op.operation {
                self.integers(arg, whole.scalar())
            } else {
                own
            };
            // A square has one operand twice.
            let is_square = at == 1 && op.operation == Operation::Mul && arg == args[0];
            let extend = |start: &Vec<u64>| {
                own.iter()
                    .filter(|&&it| !is_square || it == start[0])
                    .map(|&it| [start, &[it][..]].concat())
                    .collect::<Vec<_>>()
            };
            corners = corners.iter().flat_map(extend).collect();
        }
        corners.iter().try_fold(Span::NONE, |span, operands| {
            let bits = op.apply(operands);
            let is_given_nan = from.is_some_and(|from| operands.iter().any(|&it| from.is_nan(it)));
            // Next to a corner that makes a NaN there may be any number.
            (is_given_nan || !format.is_nan(bits)).then(|| span.hull(Span::point(format, bits)))
        })
    }

    /// The least and the greatest integer that a word can stand for.
    fn integers(&mut self, word: Term, ty: sysi_base::Scalar) -> Vec<u64> {
        let (all, read) =
            (Interval::new(ty.least(), ty.greatest()), self.terms.integer(word, ty.is_signed()));
        let made_of = self.terms.matches(word, Op::FromInt).map(|[number]| number);
        let fitting = made_of
            .into_iter()
            .chain([read])
            .map(|it| (self.range)(self.terms, it))
            .find(|&it| it.lo <= it.hi && all.contains(it));
        let Interval { lo, hi } = fitting.unwrap_or(all);
        vec![lo as u64, hi as u64]
    }
}
