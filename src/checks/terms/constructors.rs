//! The constructors of terms.
//!
//! Claim: each gives a term that means what its name says, since it only names a form or composes other constructors.
//! All rewriting lies behind `make`.

use super::form::{Form, NO_INDICES};
use super::term::{Args, power_of_two};
use super::{Int, Op, Sort, Term, Terms};

/// Declares constructors that each pass their operands to one form.
macro_rules! constructors {
    ($($(#[$doc:meta])* $name:ident($($operand:ident),*) = $form:ident;)*) => {
        $($(#[$doc])* pub fn $name(&mut self, $($operand: Term),*) -> Term {
            self.make(Form::$form, NO_INDICES, &[$($operand),*])
        })*
    };
}

impl Terms {
    constructors! {
        /// On two `Bool`s, or bit by bit; so are `or` and `xor`.
        and(a, b) = And;
        or(a, b) = Or;
        xor(a, b) = Xor;
        ite(condition, yes, no) = Ite;
        /// At any sort.
        eq(a, b) = Eq;
        /// On integers.
        le(a, b) = Le;
        ult(a, b) = Ult;
        slt(a, b) = Slt;
        /// On two integers, or two bit-vectors of one width; so are `sub` and `mul`.
        add(a, b) = Add;
        sub(a, b) = Sub;
        mul(a, b) = Mul;
        /// Euclidean division of integers. Division by zero gives an unknown value.
        div(a, b) = Div;
        /// The remainder of `div`, which is never negative.
        modulo(a, b) = Mod;
        /// Division of integers that rounds toward zero.
        quotient(a, b) = Quotient;
        /// The remainder of `quotient`, which has the sign of `a`.
        remainder(a, b) = Remainder;
        /// The divisions of bit-vectors are RISC-V's: by zero, a quotient is all ones and a remainder is `a`.
        udiv(a, b) = Div;
        urem(a, b) = Mod;
        sdiv(a, b) = Sdiv;
        srem(a, b) = Srem;
        /// The count has the width of `a`, and may be any number.
        shl(a, count) = Shl;
        lshr(a, count) = Lshr;
        ashr(a, count) = Ashr;
        /// The integer that a bit-vector stands for.
        unsigned(a) = Unsigned;
        signed(a) = Signed;
        /// The array that has `element` everywhere.
        filled(element) = Filled;
        select(array, index) = Select;
        update(array, index, element) = Store;
        /// The array whose element 0 is `array`'s element `start`.
        shifted(array, start) = Shifted;
        /// `array` with its elements `start..end` taken from `source`, which starts at 0.
        spliced(array, start, end, source) = Spliced;
    }

    /// Negation, or the complement of a bit-vector.
    pub fn not(&mut self, a: Term) -> Term {
        if self.sort(a) == Sort::Bool {
            return self.make(Form::Not, NO_INDICES, &[a]);
        }
        let ones = self.bits(self.width(a), u128::MAX);
        self.xor(a, ones)
    }

    pub fn all(&mut self, conjuncts: impl IntoIterator<Item = Term>) -> Term {
        self.chain(Form::And, &conjuncts.into_iter().collect::<Args>()).unwrap_or(Term::TRUE)
    }

    pub fn any(&mut self, cases: impl IntoIterator<Item = Term>) -> Term {
        self.chain(Form::Or, &cases.into_iter().collect::<Args>()).unwrap_or(Term::FALSE)
    }

    /// Joins parts, the most significant first.
    pub fn concat(&mut self, parts: &[Term]) -> Term {
        self.chain(Form::Concat, parts).expect("a part")
    }

    fn chain(&mut self, form: Form, operands: &[Term]) -> Option<Term> {
        if operands.len() < 2 {
            operands.first().copied()
        } else {
            Some(self.make(form, NO_INDICES, operands))
        }
    }

    pub fn implies(&mut self, a: Term, b: Term) -> Term {
        let denied = self.not(b);
        let counterexample = self.and(a, denied);
        self.not(counterexample)
    }

    pub fn ne(&mut self, a: Term, b: Term) -> Term {
        let equal = self.eq(a, b);
        self.not(equal)
    }

    pub fn is_non_zero(&mut self, a: Term) -> Term {
        let zero = self.zero(self.sort(a));
        self.ne(a, zero)
    }

    pub fn lt(&mut self, a: Term, b: Term) -> Term {
        let opposite = self.le(b, a);
        self.not(opposite)
    }

    pub fn ule(&mut self, a: Term, b: Term) -> Term {
        let opposite = self.ult(b, a);
        self.not(opposite)
    }

    pub fn sle(&mut self, a: Term, b: Term) -> Term {
        let opposite = self.slt(b, a);
        self.not(opposite)
    }

    /// `low <= a <= high` on integers.
    pub fn between(&mut self, low: impl Into<Int>, a: Term, high: impl Into<Int>) -> Term {
        let (low, high) = (self.int(low), self.int(high));
        let (above, below) = (self.le(low, a), self.le(a, high));
        self.and(above, below)
    }

    /// 1 if the condition holds, else 0.
    pub fn flag(&mut self, condition: Term, width: u32) -> Term {
        let (one, zero) = (self.bits(width, 1), self.bits(width, 0));
        self.ite(condition, one, zero)
    }

    pub fn min(&mut self, a: Term, b: Term, signed: bool) -> Term {
        self.make(if signed { Form::Smin } else { Form::Umin }, NO_INDICES, &[a, b])
    }

    pub fn max(&mut self, a: Term, b: Term, signed: bool) -> Term {
        self.make(if signed { Form::Smax } else { Form::Umax }, NO_INDICES, &[a, b])
    }

    /// An integer, or the bit-vector with its low bits.
    pub(crate) fn number(&mut self, sort: Sort, value: i64) -> Term {
        if let Sort::Bits(width) = sort { self.bits(width.into(), value as u128) } else { self.int(value) }
    }

    pub fn neg(&mut self, a: Term) -> Term {
        let zero = self.zero(self.sort(a));
        self.sub(zero, a)
    }

    /// `a + amount`.
    pub fn offset(&mut self, a: Term, amount: i64) -> Term {
        if amount == 0 {
            return a;
        }
        let amount = self.number(self.sort(a), amount);
        self.add(a, amount)
    }

    /// The high half of a product, each operand read as signed or not.
    pub fn mul_high(&mut self, a: Term, a_signed: bool, b: Term, b_signed: bool) -> Term {
        let width = self.width(a);
        let (a, b) = (self.resize(a, 2 * width, a_signed), self.resize(b, 2 * width, b_signed));
        let product = self.mul(a, b);
        self.extract(product, width, width)
    }

    pub fn shl_by(&mut self, a: Term, count: u32) -> Term {
        self.shift_by(Form::Shl, a, count)
    }

    pub fn lshr_by(&mut self, a: Term, count: u32) -> Term {
        self.shift_by(Form::Lshr, a, count)
    }

    pub fn ashr_by(&mut self, a: Term, count: u32) -> Term {
        self.shift_by(Form::Ashr, a, count)
    }

    fn shift_by(&mut self, form: Form, a: Term, count: u32) -> Term {
        let count = self.bits(self.width(a), count.min(self.width(a)).into());
        self.make(form, NO_INDICES, &[a, count])
    }

    /// The `width` bits of `a` from bit `low` up.
    pub fn extract(&mut self, a: Term, low: u32, width: u32) -> Term {
        if (low, width) == (0, self.width(a)) { a } else { self.make(Form::Extract, [low, width], &[a]) }
    }

    pub fn zero_extend(&mut self, a: Term, width: u32) -> Term {
        self.make(Form::Zext, [width, 0], &[a])
    }

    pub fn sign_extend(&mut self, a: Term, width: u32) -> Term {
        self.make(Form::Sext, [width, 0], &[a])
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
        self.make(if signed { Form::SextLow } else { Form::ZextLow }, [width.min(self.width(a)), 0], &[a])
    }

    pub fn integer(&mut self, a: Term, signed: bool) -> Term {
        if signed { self.signed(a) } else { self.unsigned(a) }
    }

    /// The low `width` bits of an integer.
    pub fn low_bits(&mut self, a: Term, width: u32) -> Term {
        self.make(Form::FromInt, [width, 0], &[a])
    }

    /// The number of `width` bits that equals the integer `a` modulo 2^width.
    pub fn wrap(&mut self, a: Term, width: u32, signed: bool) -> Term {
        let half = self.int(if signed { power_of_two(width - 1) } else { Int::ZERO });
        let (shifted, modulus) = (self.add(a, half), self.int(power_of_two(width)));
        let remainder = self.modulo(shifted, modulus);
        self.sub(remainder, half)
    }

    /// An uninterpreted function, told apart by its number and its sorts.
    pub fn apply(&mut self, function: u32, args: &[Term], result: Sort) -> Term {
        self.spelt(args, |terms, args| terms.intern(Op::Apply(function), result, args))
    }

    /// The variable of a quantifier nested inside `level` others.
    pub fn bound(&mut self, level: usize, sort: Sort) -> Term {
        assert!(level < Terms::LEVELS, "quantifiers nest too deep");
        self.intern(Op::Bound(level as u8), sort, &[])
    }

    /// `variable` comes from `bound`. Without a `pattern`, the solver chooses.
    pub fn forall(&mut self, variable: Term, body: Term, pattern: &[Term]) -> Term {
        assert!(matches!(self.op(variable), Op::Bound(_)) && self.sort(body) == Sort::Bool);
        let args: Args = [variable, body].iter().chain(pattern).copied().collect();
        self.spelt(&args, |terms, args| match terms.depends_on(args[1], args[0]) {
            true => terms.intern(Op::Forall, Sort::Bool, args),
            false => args[1],
        })
    }

    /// The memory that has the 8-bit `byte` everywhere.
    pub fn memory_of(&mut self, byte: Term) -> Term {
        self.spelt(&[byte], |terms, args| terms.intern(Op::Filled, Sort::Memory, args))
    }

    /// The little-endian value of 1 to 16 bytes.
    pub fn load(&mut self, memory: Term, address: Term, bytes: u32) -> Term {
        self.spelt(&[memory, address], |terms, args| match terms.is_plain {
            true => terms.intern(Op::Load, Sort::Bits(8 * bytes as u8), args),
            false => terms.resolve_load(args[0], args[1], bytes),
        })
    }

    /// Writes a bit-vector of whole bytes.
    pub fn store(&mut self, memory: Term, address: Term, value: Term) -> Term {
        self.spelt(&[memory, address, value], |terms, args| match terms.is_plain {
            true => terms.lone_write(args[0], args[1], args[2]),
            false => terms.resolve_store(args[0], args[1], args[2]),
        })
    }

    /// `memory` with `length` bytes at `to` taken from `source` at `from`.
    pub fn copy(&mut self, memory: Term, to: Term, source: Term, from: Term, length: Term) -> Term {
        self.copy_moving(false, &[memory, to, source, from, length])
    }

    /// A `copy` that moves every piece, so that its result does not depend on the copies before it.
    pub fn copy_pieces(&mut self, [memory, to]: [Term; 2], [source, from]: [Term; 2], length: u32) -> Term {
        let length = self.word(length.into());
        self.copy_moving(true, &[memory, to, source, from, length])
    }

    fn copy_moving(&mut self, moves_all: bool, args: &[Term]) -> Term {
        self.spelt(args, |terms, args| {
            let resolved = if terms.is_plain { None } else { terms.resolve_copy(moves_all, args) };
            resolved.unwrap_or_else(|| terms.intern(Op::Copy, Sort::Memory, args))
        })
    }

    /// `memory` with `length` bytes at `to` set to the 8-bit `byte`.
    pub fn fill(&mut self, memory: Term, to: Term, byte: Term, length: Term) -> Term {
        let (source, from) = (self.memory_of(byte), self.word(0));
        self.copy(memory, to, source, from, length)
    }

    /// Splits a bit-vector into a term without a constant part, and that part.
    pub fn split_constant(&mut self, term: Term) -> (Term, u128) {
        let constant = self.matches(term, Op::Sum).map_or(term, |[constant]| constant);
        match self.as_bits(constant) {
            None | Some(0) => (term, 0),
            Some(value) => (self.sub(term, constant), value),
        }
    }
}
