//! The lemmas that a hint may call on.
//!
//! Claim: the two terms that `equation` gives are equal on the run. Each function proves the premises of its
//! lemma there, and says why the lemma holds.

use sysi_ir::BinOp::{self, *};
use sysi_ir::halves::{Operand, in_halves};
use sysi_ir::relation::{Expr, Lemma, Method, Reciprocal};
use sysi_ir::{Bounds, Width};
use sysi_smt::{Int, Interval, Path, Sort, Term, Terms};

use crate::cuts::{evaluate, evaluate_by, whole_word};
use crate::{Judge, Judged, Run, Sides, words};

type Equation = Option<[Term; 2]>;

/// `None` if a premise cannot be shown.
pub(crate) fn equation<'e, S: Sides<'e>>(
    sides: &mut S,
    run: &mut Run<S::State>,
    lemma: &Lemma,
) -> Judged<Equation> {
    let mut word = |expr| whole_word(sides, run, expr);
    match lemma {
        Lemma::Bounded(both) => bounded(sides, run, both),
        Lemma::Halves(op, [a, b], bounds) => {
            let operands = [word(a)?, word(b)?];
            Ok(halves(sides.judge(), run, *op, operands, *bounds))
        }
        Lemma::Reciprocal(op, dividend, divisor, hint) => {
            let dividend = word(dividend)?;
            reciprocal(sides.judge(), run, (*op, dividend, *divisor), hint).map(Some)
        }
        Lemma::InStep { low, high, p, q, stride } => {
            let operands = [word(low)?, word(high)?, word(p)?, word(q)?];
            in_step(sides.judge(), run, operands, *stride)
        }
    }
}

/// What holds of any words within some bounds holds of these.
fn bounded<'e, S: Sides<'e>>(
    sides: &mut S,
    run: &mut Run<S::State>,
    [left, right]: &[Expr; 2],
) -> Judged<Equation> {
    let (mut path, mut stand_ins) = (Path::START, rustc_hash::FxHashMap::default());
    let mut general = |sides: &mut S, run: &mut Run<S::State>, place| {
        let real = whole_word(sides, run, &Expr::At(place))?;
        let bounds = run.bounds_of(&sides.judge().terms, real);
        Ok(*stand_ins.entry(real).or_insert_with(|| any_within(sides.judge(), &mut path, bounds)))
    };
    let (a, b) =
        (evaluate_by(sides, run, left, &mut general)?, evaluate_by(sides, run, right, &mut general)?);
    let same = sides.judge().terms.eq(a, b);
    if !sides.judge().shows_at_once(path, same)? {
        return Ok(None);
    }
    Ok(Some([evaluate(sides, run, left)?, evaluate(sides, run, right)?]))
}

/// An unknown word, as narrow in shape as its bounds allow.
fn any_within(judge: &mut Judge, path: &mut Path, bounds: Bounds) -> Term {
    let terms = &mut judge.terms;
    let term = match bounds.as_point() {
        Some(only) => terms.word(only as u64),
        None if bounds == (0, 1).into() => {
            let holds = terms.fresh(Sort::Bool);
            terms.flag(holds, 64)
        }
        None if bounds.lo >= 0 => {
            let low = terms.fresh(Sort::Bits(bounds.hi.ilog2() as u8 + 1));
            terms.zero_extend(low, 64)
        }
        None => {
            let fits = |width: &Width| Bounds::from(width.range()).contains(bounds);
            words::fresh(
                terms,
                [Width::I8, Width::I16, Width::I32].into_iter().find(fits).unwrap_or(Width::I64),
            )
        }
    };
    let fact = judge.in_range(term, bounds);
    *path = judge.facts.assume(*path, fact);
    term
}

/// The tests have the solver prove each definition of `in_halves`, for words within its bounds.
fn halves<State>(
    judge: &mut Judge,
    run: &Run<State>,
    op: BinOp,
    [a, b]: [Term; 2],
    bounds: [Bounds; 3],
) -> Equation {
    let whole = judge.binary(op, a, b);
    let is_within = |(word, claimed): (Term, Bounds)| claimed.contains(run.bounds_of(&judge.terms, word));
    if ![a, b, whole].into_iter().zip(bounds).all(is_within) {
        return None;
    }
    let operands = [Operand { word: a, bounds: bounds[0] }, Operand { word: b, bounds: bounds[1] }];
    let (op, lhs, rhs) = in_halves(&mut words::Words(&mut judge.terms), op, operands, bounds[2]);
    Some([whole, judge.binary(op, lhs, rhs)])
}

/// `low < high` is `p != q` if `p - q` is a multiple of `low - high` that is too small to wrap, and `low` has
/// not passed `high`. If `p` and `q` are extended from 32 bits, it is their low halves that must differ so.
fn in_step<State>(
    judge: &mut Judge,
    run: &Run<State>,
    [low, high, p, q]: [Term; 4],
    stride: i64,
) -> Judged<Equation> {
    let terms = &mut judge.terms;
    let furthest = i128::from(run.bounds_of(terms, high).hi) - i128::from(run.bounds_of(terms, low).lo);
    let is_halves = [p, q].into_iter().all(|word| words::extend(terms, Width::I32, word) == word);
    let bits = if is_halves { 32 } else { 64 };
    let (factor, left, apart) = (terms.word(stride as u64), terms.sub(low, high), terms.sub(p, q));
    let [scaled, apart] = [terms.mul(factor, left), apart].map(|word| terms.extract(word, 0, bits));
    let is_scaled = terms.eq(scaled, apart);
    // In the round before, one of them was a step further from the other.
    let (before, after) = (terms.offset(low, -1), terms.offset(high, 1));
    let (up, down) = (terms.slt(before, high), terms.slt(low, after));
    let holds = stride != 0
        && furthest * i128::from(stride.unsigned_abs()) < 1 << bits
        && judge.shows_at_once(run.path, is_scaled)?
        && (judge.shows_at_once(run.path, up)? || judge.shows_at_once(run.path, down)?);
    Ok(holds.then(|| [judge.binary(Lt, low, high), judge.binary(Ne, p, q)]))
}

/// Division by a constant, argued over the integers: as bit-vectors it is beyond any solver.
///
/// Let `m * d = 2^s + e` with `e > 0`. Then `n * m / 2^s` is `n / d + n * e / (d * 2^s)`, and if
/// `|n| * e < 2^s` that is less than `1 / d` further from zero than `n / d`. So its floor is the
/// quotient of a non-negative `n`, and one less than the quotient of a negative one.
fn reciprocal<State>(
    judge: &mut Judge,
    run: &Run<State>,
    (op, n, divisor): (BinOp, Term, i64),
    hint: &Reciprocal,
) -> Judged<[Term; 2]> {
    let (is_signed, (least, most)) = (matches!(op, Div | Rem), hint.range);
    let suits = divisor > 1 && (is_signed || matches!(op, Divu | Remu) && least >= 0);
    if !suits || !is_exact(hint, divisor.into()) {
        return Err(judge.failure("a reciprocal does not give the quotient for its whole range"));
    }
    let (lo, hi): (i128, i128) = match run.bounds_of(&judge.terms, n) {
        known if is_signed || known.lo >= 0 => (known.lo.into(), known.hi.into()),
        _ => (0, u64::MAX.into()),
    };
    if lo < least || most < hi {
        let number = judge.terms.integer(n, is_signed);
        let is_in_range = judge.terms.lies_in(number, Interval::new(least, most));
        judge.require(run.path, is_in_range, || "a dividend is outside its reciprocal's range".into())?;
    }
    let (divisor, mut result) = (judge.terms.word(divisor as u64), quotient(&mut judge.terms, n, hint));
    if matches!(op, Rem | Remu) {
        let multiple = judge.terms.mul(result, divisor);
        result = judge.terms.sub(n, multiple);
    }
    Ok([judge.binary(op, n, divisor), result])
}

/// The theorem's conditions, and that `quotient` forms the product without overflow.
fn is_exact(&Reciprocal { method, multiplier, shift, range }: &Reciprocal, divisor: i128) -> bool {
    if shift >= 128 {
        return false;
    }
    let (multiplier, power) = (Int::from(multiplier), Int::ONE << shift as usize);
    let most = Int::from(range.0.unsigned_abs().max(range.1.unsigned_abs()));
    let (error, word) = (&multiplier * divisor - &power, Int::ONE << if range.0 < 0 { 63 } else { 64 });
    let fits = match method {
        Method::Shift => return range.0 < 0 && power == divisor.into(),
        Method::Low => shift < 64 && &multiplier * &most < word,
        Method::High => shift >= 64 && multiplier < word,
        Method::HighAndAdd => {
            shift >= 64 + u32::from(range.0 >= 0) && word <= multiplier && multiplier < word * 2
        }
    };
    fits && error > Int::ZERO && error * most < power
}

fn quotient(
    terms: &mut Terms,
    n: Term,
    &Reciprocal { method, multiplier, shift, range }: &Reciprocal,
) -> Term {
    let with = |terms: &mut Terms, op: BinOp, a: Term, b: u64| {
        let b = terms.word(b);
        words::binary(terms, op, a, b)
    };
    let (is_signed, multiplier, shift) = (range.0 < 0, multiplier as u64, u64::from(shift));
    let sign = if is_signed { with(terms, Sar, n, 63) } else { terms.word(0) };
    let (high, down) = if is_signed { (Mulh, Sar) } else { (Mulhu, Shr) };
    let (product, shift) = match method {
        Method::Shift => {
            // Only a negative dividend has a bias, so the sum fits wherever the dividend does, though bounds may not show it.
            let fits = |number| i32::try_from(number).is_ok();
            let is_half = shift < 32 && fits(range.0) && fits(range.1) && !fits(range.1 + (1 << shift) - 1);
            let (spare, shr, add) =
                if is_half { (32 - shift, BinOp::Shrw, BinOp::Addw) } else { (64 - shift, Shr, BinOp::Add) };
            let is_top_all_sign = -1 << spare <= range.0 && range.1 < 1 << spare;
            let bias = with(terms, shr, if is_top_all_sign { n } else { sign }, spare);
            let rounded = words::binary(terms, add, n, bias);
            return with(terms, Sar, rounded, shift);
        }
        Method::Low => (with(terms, Mul, n, multiplier), shift),
        Method::High => (with(terms, high, n, multiplier), shift - 64),
        Method::HighAndAdd => {
            // As a word the multiplier is 2^64 too small, so `n` is added: if unsigned, in halves.
            let short = with(terms, high, n, multiplier);
            let rest = terms.sub(n, short);
            let (more, shift) =
                if is_signed { (n, shift - 64) } else { (with(terms, Shr, rest, 1), shift - 65) };
            (terms.add(short, more), shift)
        }
    };
    let floor = with(terms, down, product, shift);
    terms.sub(floor, sign)
}
