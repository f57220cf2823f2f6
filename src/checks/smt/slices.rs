//! Extraction, concatenation and extension of bit-vectors.
//!
//! An aligned chunk of 8, 16, 32 or 64 bits is pushed into the operator that it is taken from, and
//! an extension is pulled out of one. So 32-bit arithmetic is the same term whether it was done in
//! 32 bits, or in 64 and then masked or extended.

use super::term::{Args, mask};
use super::{LinearSum, Op, Sort, Term, Terms};

fn bits_sort(width: u32) -> Sort {
    Sort::Bits(width as u8)
}

impl Terms {
    /// The `width` bits of `a` from bit `low` up.
    pub fn extract(&mut self, a: Term, low: u32, width: u32) -> Term {
        debug_assert!(width > 0 && low + width <= self.width(a));
        let ones = self.possible_ones(a) >> low & mask(width);
        if width == self.width(a) {
            return a;
        }
        if ones == 0 || self.is_const(a) {
            return self.bits(width, ones);
        }
        let key = (a, low as u8, width as u8);
        if let Some(&known) = self.extracts.get(&key) {
            return known;
        }
        let pushed = self.push_extract(a, low, width);
        let result = pushed.unwrap_or_else(|| self.intern(Op::Extract(low as u8), bits_sort(width), &[a]));
        self.extracts.insert(key, result);
        result
    }

    fn push_extract(&mut self, a: Term, low: u32, width: u32) -> Option<Term> {
        let (op, args) = (self.op(a), self.owned_args(a));
        match op {
            Op::Extract(under) => return Some(self.extract(args[0], u32::from(under) + low, width)),
            Op::Concat => return Some(self.extract_parts(&args, low, width)),
            Op::SignExtend => {
                let inner = self.width(args[0]);
                let start = low.min(inner - 1);
                let kept = self.extract(args[0], start, width.min(inner - start));
                return Some(self.sign_extend(kept, width));
            }
            Op::Load => {
                let (first, end) = (low / 8, (low + width).div_ceil(8));
                if (end - first) * 8 == self.width(a) {
                    return None;
                }
                let address = self.offset(args[1], first.into());
                let bytes = self.load(args[0], address, end - first);
                return Some(self.extract(bytes, low % 8, width));
            }
            Op::Sum if low > 0 => {
                if let Some((quotient, zeros)) = self.without_factor_of_two(a, low + width) {
                    let kept =
                        self.extract(quotient, low.saturating_sub(zeros), width - zeros.saturating_sub(low));
                    return Some(self.above_zeros(kept, width));
                }
            }
            _ => {}
        }
        let size = std::iter::successors(Some(8), |size| Some(size * 2))
            .find(|size| low / size == (low + width - 1) / size)
            .expect("a chunk");
        let start = low / size * size;
        let is_chunk = size == width;
        if !is_chunk && self.constant_choice(a).is_none() {
            if size >= self.width(a) || start + size > self.width(a) {
                return None;
            }
            let chunk = self.extract(a, start, size);
            let opaque = self.matches(chunk, Op::Extract(start as u8)) == Some([a]);
            return (!opaque).then(|| self.extract(chunk, low - start, width));
        }
        let narrow = |terms: &mut Terms, args: &[Term]| -> Args {
            args.iter().map(|&arg| terms.extract(arg, low, width)).collect()
        };
        match op {
            Op::And | Op::Or | Op::Xor => {
                narrow(self, &args).into_iter().reduce(|x, y| self.bitwise(op, x, y))
            }
            Op::Ite => {
                let arms = narrow(self, &args[1..]);
                Some(self.ite(args[0], arms[0], arms[1]))
            }
            _ if low > 0 => None,
            Op::Sum | Op::Product => {
                let args = narrow(self, &args);
                Some(self.polynomial(op, &args))
            }
            Op::Shl if self.possible_ones(args[1]) <= mask(width) => {
                let args = narrow(self, &args);
                Some(self.shl(args[0], args[1]))
            }
            Op::FromInt => Some(self.low_bits(args[0], width)),
            _ => None,
        }
    }

    /// Rebuilds a bit-vector `Sum` or any `Product` from arguments that may have changed width.
    pub(super) fn polynomial(&mut self, op: Op, args: &[Term]) -> Term {
        if op == Op::Product {
            return args.iter().copied().reduce(|x, y| self.mul(x, y)).expect("factors");
        }
        let mut sum = LinearSum::constant(self.possible_ones(args[0]));
        for pair in args[1..].chunks(2) {
            sum.add(self, &self.possible_ones(pair[0]), pair[1]);
        }
        self.sum(self.sort(args[0]), sum)
    }

    /// Writes a sum as `quotient << zeros`, for some `zeros` below `limit`.
    fn without_factor_of_two(&mut self, a: Term, limit: u32) -> Option<(Term, u32)> {
        let mut sum = self.linear::<u128>(a);
        let all = sum.monomials.iter().fold(sum.constant, |all, (_, coefficient)| all | coefficient);
        let (zeros, width) = (all.trailing_zeros().min(limit - 1), self.width(a));
        if zeros == 0 {
            return None;
        }
        // The top bits of the quotient are not used, so keep small negative coefficients small.
        let divide = |value: u128| (super::term::signed_value(value, width) >> zeros) as u128;
        sum.constant = divide(sum.constant);
        sum.monomials.iter_mut().for_each(|(_, coefficient)| *coefficient = divide(*coefficient));
        Some((self.sum(self.sort(a), sum), zeros))
    }

    /// `a` followed by as many zeros as make `width` bits.
    fn above_zeros(&mut self, a: Term, width: u32) -> Term {
        let zeros = width - self.width(a);
        if zeros == 0 {
            return a;
        }
        let wide = self.zero_extend(a, width);
        self.shl_by(wide, zeros)
    }

    fn extract_parts(&mut self, parts: &[Term], low: u32, width: u32) -> Term {
        let (mut kept, mut start) = (Args::new(), 0);
        for &part in parts.iter().rev() {
            let end = start + self.width(part);
            let (from, to) = (low.max(start), (low + width).min(end));
            if from < to {
                kept.push(self.extract(part, from - start, to - from));
            }
            start = end;
        }
        kept.reverse();
        self.concat(&kept)
    }

    /// Joins parts, the most significant first.
    pub fn concat(&mut self, parts: &[Term]) -> Term {
        let mut flat = Args::new();
        for part in parts {
            let inner = if self.op(*part) == Op::Concat {
                self.owned_args(*part)
            } else {
                Args::from_slice(&[*part])
            };
            for mut low in inner {
                while let Some(joined) = flat.last().and_then(|&high| self.join(high, low)) {
                    flat.pop();
                    low = joined;
                }
                flat.push(low);
            }
        }
        let width = flat.iter().map(|&part| self.width(part)).sum();
        match flat[..] {
            [only] => only,
            [ref high @ .., low] if self.as_bits(low) == Some(0) => {
                let high = self.concat(high);
                self.above_zeros(high, width)
            }
            [zeros, low] if self.as_bits(zeros) == Some(0) => {
                self.widened(low, width).unwrap_or_else(|| self.intern(Op::Concat, bits_sort(width), &flat))
            }
            _ => self.intern(Op::Concat, bits_sort(width), &flat),
        }
    }

    /// One term for two neighbouring parts, if there is one.
    fn join(&mut self, high: Term, low: Term) -> Option<Term> {
        let (low_width, width) = (self.width(low), self.width(low) + self.width(high));
        if let (Some(x), Some(y)) = (self.as_bits(high), self.as_bits(low)) {
            return Some(self.bits(width, x << low_width | y));
        }
        match self.op(high) {
            Op::Extract(start) => {
                let (whole, start) = (self.arg(high, 0), u32::from(start).checked_sub(low_width)?);
                (self.extract(whole, start, low_width) == low).then(|| self.extract(whole, start, width))
            }
            Op::Load if width <= 64 && low_width % 8 == 0 => {
                let ([memory, above], [same, address]) =
                    (self.matches(high, Op::Load)?, self.matches(low, Op::Load)?);
                let adjacent = memory == same && self.offset(address, (low_width / 8).into()) == above;
                adjacent.then(|| self.intern(Op::Load, bits_sort(width), &[memory, address]))
            }
            Op::SignExtend if self.arg(high, 0) == self.extract(low, low_width - 1, 1) => {
                Some(self.sign_extend(low, width))
            }
            _ => None,
        }
    }

    /// The zero extension of `a`, when that is better written without one.
    fn widened(&mut self, a: Term, width: u32) -> Option<Term> {
        let (op, args) = (self.op(a), self.owned_args(a));
        let greatest = match op {
            Op::Extract(0)
                if self.possible_ones(args[0]) <= mask(self.width(a)) && self.width(args[0]) <= width =>
            {
                return Some(self.zero_extend(args[0], width));
            }
            Op::Ite => {
                let [condition, yes, no] = self.constant_choice(a)?;
                let (yes, no) = (self.zero_extend(yes, width), self.zero_extend(no, width));
                return Some(self.ite(condition, yes, no));
            }
            Op::Sum => self.greatest_sum(&args)?,
            Op::Product => self.greatest_product(&args)?,
            _ => return None,
        };
        (greatest <= mask(self.width(a))).then(|| {
            let wide: Args = args.iter().map(|&arg| self.zero_extend(arg, width)).collect();
            self.polynomial(op, &wide)
        })
    }

    /// Extends `a` with zeros to `width` bits.
    pub fn zero_extend(&mut self, a: Term, width: u32) -> Term {
        if width == self.width(a) {
            return a;
        }
        let zeros = self.bits(width - self.width(a), 0);
        self.concat(&[zeros, a])
    }

    /// What `a` is the zero extension of.
    pub fn zero_extended(&self, a: Term) -> Option<Term> {
        match (self.op(a), self.args(a)) {
            (Op::Concat, &[zeros, inner]) if self.as_bits(zeros) == Some(0) => Some(inner),
            _ => None,
        }
    }

    pub fn sign_extend(&mut self, a: Term, width: u32) -> Term {
        if let Some(value) = self.as_signed_bits(a) {
            return self.bits(width, value as u128);
        }
        if width == self.width(a) || self.is_non_negative(a) {
            return self.zero_extend(a, width);
        }
        if let Some([condition, yes, no]) = self.constant_choice(a) {
            let (yes, no) = (self.sign_extend(yes, width), self.sign_extend(no, width));
            return self.ite(condition, yes, no);
        }
        let inner = self.matches(a, Op::SignExtend).map_or(a, |[inner]| inner);
        self.intern(Op::SignExtend, bits_sort(width), &[inner])
    }

    /// Truncates or extends `a` to `width` bits.
    pub fn resize(&mut self, a: Term, width: u32, signed: bool) -> Term {
        match signed {
            _ if width <= self.width(a) => self.extract(a, 0, width),
            true => self.sign_extend(a, width),
            false => self.zero_extend(a, width),
        }
    }

    /// The low `width` bits of `a`, extended back to its own width.
    pub fn extend_low(&mut self, a: Term, width: u32, signed: bool) -> Term {
        if self.possible_ones(a) <= mask(width - u32::from(signed)) {
            return a;
        }
        let low = self.extract(a, 0, width);
        self.resize(low, self.width(a), signed)
    }

    /// `a` with every bit outside `kept` cleared.
    pub(super) fn masked(&mut self, a: Term, kept: u128) -> Term {
        if self.possible_ones(a) & !kept == 0 {
            return a;
        }
        let zero = self.zero(self.sort(a));
        self.blend(a, kept, zero)
    }

    /// The `or` of two terms that have no bit in common.
    pub(super) fn interleave(&mut self, a: Term, b: Term) -> Term {
        let (x, y) = (self.possible_ones(a), self.possible_ones(b));
        let (high, low) = if x > y { (a, b) } else { (b, a) };
        // A gap goes to the field below it, which was most likely extended that far.
        let (high_ones, low_ones) = (x.max(y), x.min(y));
        let (mut from_high, mut in_high) = (0, false);
        for bit in 0..self.width(a) {
            in_high = high_ones >> bit & 1 == 1 || in_high && low_ones >> bit & 1 == 0;
            from_high |= u128::from(in_high) << bit;
        }
        self.blend(high, from_high, low)
    }

    /// The bits of `a` where `choice` has ones, and of `b` elsewhere.
    fn blend(&mut self, a: Term, choice: u128, b: Term) -> Term {
        let (mut parts, mut low, width) = (Args::new(), 0, self.width(a));
        while low < width {
            let rest = choice >> low;
            let (source, run) =
                if rest & 1 == 1 { (a, rest.trailing_ones()) } else { (b, rest.trailing_zeros()) };
            let run = run.min(width - low);
            parts.push(self.extract(source, low, run));
            low += run;
        }
        parts.reverse();
        self.concat(&parts)
    }

    /// The narrowest chunk that holds these bits.
    pub(super) fn unsigned_width(&self, ones: u128) -> u32 {
        (128 - ones.leading_zeros()).next_power_of_two().max(8)
    }

    /// The narrowest chunk of which `a` is surely the sign extension.
    pub(super) fn signed_width(&self, a: Term) -> u32 {
        let magnitude = |value: i128| if value < 0 { !value } else { value } as u128;
        let needed = match self.op(a) {
            Op::Const(_) => magnitude(self.as_signed_bits(a).expect("a constant")),
            Op::SignExtend => mask(self.width(self.arg(a, 0)) - 1),
            Op::Ite if self.constant_choice(a).is_some() => {
                return self.signed_width(self.arg(a, 1)).max(self.signed_width(self.arg(a, 2)));
            }
            _ => self.possible_ones(a).min(u128::MAX >> 1),
        };
        self.unsigned_width(needed << 1)
    }

    /// Narrower terms of which `a` and `b` are both zero extensions, or both sign extensions.
    pub(super) fn narrowed_pair(&mut self, a: Term, b: Term) -> Option<(Term, Term, bool)> {
        let unsigned = self.unsigned_width(self.possible_ones(a) | self.possible_ones(b));
        let signed = self.signed_width(a).max(self.signed_width(b));
        let narrow = unsigned.min(signed);
        (narrow < self.width(a))
            .then(|| (self.extract(a, 0, narrow), self.extract(b, 0, narrow), signed < unsigned))
    }

    /// Pulls a shared extension out of an operator that treats all bits alike.
    pub(super) fn at_narrower_width(
        &mut self,
        a: Term,
        b: Term,
        operator: impl FnOnce(&mut Terms, Term, Term) -> Term,
    ) -> Option<Term> {
        let (x, y, signed) = self.narrowed_pair(a, b)?;
        let narrow = operator(self, x, y);
        Some(self.resize(narrow, self.width(a), signed))
    }

    pub(super) fn through_width(
        &mut self,
        narrow: u32,
        signed: bool,
        a: Term,
        b: Term,
        operator: fn(&mut Terms, Term, Term) -> Term,
    ) -> Term {
        let (x, y) = (self.extract(a, 0, narrow), self.extract(b, 0, narrow));
        let result = operator(self, x, y);
        self.resize(result, self.width(a), signed)
    }
}
