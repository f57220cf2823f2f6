//! The forms that stand for others, each by its own definition. The passes that expand them are tested against these.

use super::meanings::Meaning;
use super::values::number;
use super::*;
use sysi_ir::float::Operation;
use sysi_ir::tree::{Op, operator_failure};
use sysi_ir::{Scalar, Variant};

/// The number whose bytes these are, in the order of memory.
fn joined(ty: Scalar, big: bool, mut bytes: Vec<u8>) -> i128 {
    if !big {
        bytes.reverse();
    }
    ty.wrap(bytes.into_iter().fold(0, |high, byte| high << 8 | i128::from(byte)))
}

impl<'a> Interpreter<'a, '_, '_> {
    /// What patterns look at: the code of an enum's variant, or else the value itself.
    pub(super) fn key(&mut self, value: &Meaning) -> Option<i128> {
        value.number().or_else(|| self.part(value, Variant::TAG.into())?.number())
    }

    fn key_at(&mut self, span: Span, cell: Cell) -> Run<i128> {
        let ty = self.layouts.as_enum(cell.ty).map_or(cell.ty, |owner| owner.tag.into());
        Ok(number(self.read(span, Cell { ty, ..cell })?[0], ty))
    }

    fn code(&self, owner: Name, variant: Name) -> i128 {
        self.layouts.variant(owner, variant).expect("a valid variant").1.code.into()
    }

    /// A value of an enum, in memory that belongs to `node`.
    fn variant<N>(&mut self, node: &N, span: Span, [owner, variant]: [Name; 2], fields: &[Words]) -> Run {
        let ty = Type::Struct(owner);
        let mut words = self.zero(ty);
        words[0] = self.code(owner, variant) as i64;
        let made = Cell { ty, address: self.temporary(node, span, ty, &words)? };
        for (&cell, value) in self.parts(made)[1..].iter().zip(fields) {
            self.write(span, cell, value)?;
        }
        self.read(span, made)
    }

    pub(super) fn make(&mut self, node: &Make<'a>) -> Run {
        let fields = node.fields.iter().map(|&field| self.expr(field)).collect::<Run<Vec<_>>>()?;
        self.variant(node, node.span, [node.owner, node.variant], &fields)
    }

    pub(super) fn is(&mut self, node: &Is<'a>) -> Run<bool> {
        let cell = self.locate(node.place, Type::Struct(node.owner))?;
        Ok(self.key_at(node.span, cell)? == self.code(node.owner, node.variant))
    }

    /// The number that an index, a count or a code stands for.
    fn index(&mut self, expr: Expr<'a>) -> Run<i128> {
        let ty = match expr {
            Expr::Int(node) => node.ty.into(),
            Expr::The(node) => node.ty,
            _ => Type::I64,
        };
        Ok(number(self.word(expr)?, ty))
    }

    pub(super) fn of_code(&mut self, node: &OfCode<'a>) -> Run<i64> {
        let code = self.index(node.code)?;
        match self.layouts.variants(Type::Struct(node.owner)).iter().any(|it| code == it.code.into()) {
            true => Ok(code as i64),
            false => Err(broken(
                Code::Conversion,
                node.span,
                format!("no variant of `{}` has the code {code}", node.owner),
            )),
        }
    }

    pub(super) fn attempt(&mut self, node: &Try<'a>) -> Run {
        let (span, ty, value) = (node.span, Type::Struct(node.owner), self.expr(node.operand)?);
        let cell = Cell { ty, address: self.temporary(node, span, ty, &value)? };
        let mut fields =
            self.parts(cell)[1..].iter().map(|&it| self.read(span, it)).collect::<Run<Vec<_>>>()?;
        match self.key_at(span, cell)? == self.code(node.owner, node.good) {
            true => Ok(fields.remove(0)),
            false => {
                Err(Unwind::Return(self.variant(&node.result, span, [node.result, node.bad], &fields)?))
            }
        }
    }

    pub(super) fn choose(&mut self, span: Span, subject: Cell, cases: &[Case<'a>]) -> Run {
        let key = self.key_at(span, subject)?;
        let case = cases.iter().find(|case| case.fits.iter().any(|it| it.holds(key)));
        let case = case.ok_or_else(|| broken(Code::Match, span, format!("no arm fits the value {key}")))?;
        for binding in case.bindings {
            let field = self.field_cell(subject, binding.field).expect("a field of the variant");
            let value = self.read(case.span, field)?;
            self.declare(case.span, binding.name, field.ty, &value)?;
        }
        self.expr(case.body)
    }

    pub(super) fn spec_match(&mut self, node: &SpecMatch<'a>) -> Option<Meaning> {
        let subject = self.spec(node.subject)?;
        let (key, (last, others)) = (self.key(&subject)?, node.alternatives.split_last()?);
        let chosen = others.iter().find(|it| it.fits.iter().any(|it| it.holds(key))).unwrap_or(last);
        for binding in chosen.bindings {
            let field = self.part(&subject, binding.field)?;
            self.frame.proof.bound.insert(binding.name, field);
        }
        self.spec(chosen.value)
    }

    pub(super) fn abs(&mut self, &Abs { span, ty, operand }: &Abs<'a>) -> Run<i64> {
        let operand = number(self.word(operand)?, ty.into());
        let failure = || operator_failure(Code::Overflow, &format!("(abs {operand})"), ty.into());
        if ty.holds(operand.abs()) {
            Ok(operand.abs() as i64)
        } else {
            Err(broken(Code::Overflow, span, failure()))
        }
    }

    pub(super) fn rotate(&mut self, &Rotate { span, ty, word, count, left }: &Rotate<'a>) -> Run<i64> {
        let (word, count, bits) =
            (number(self.word(word)?, ty.into()), self.index(count)?, i128::from(ty.bits()));
        if !(0..bits).contains(&count) {
            return Err(broken(Code::Shift, span, format!("a `{ty}` cannot be rotated by {count}")));
        }
        let twice = (word as u128) << bits | word as u128;
        Ok(ty.wrap((twice >> if left { bits - count } else { count }) as i128) as i64)
    }

    /// Whether two values of a type are equal in every part that they have.
    pub(super) fn alike(&mut self, ty: Type, by_bits: bool, [a, b]: [Meaning; 2]) -> Option<bool> {
        if let Some(element) = ty.element() {
            let (length, other) = (a.length()?, b.length()?);
            let each = |this: &mut Self, at| {
                let both = [this.spend(1).and_then(|()| this.item(&a, at))?, this.item(&b, at)?];
                this.alike(element, by_bits, both)
            };
            return if length == other { self.first_equal(false, 0..length, each) } else { Some(false) };
        } else if let Type::Struct(owner) = ty {
            // An enum's tag comes first, so `b` is asked for a field only if it has the variant.
            let tag = self.key(&a).unwrap_or(0);
            return self.first_equal(false, self.members(owner, tag).into_iter(), |this, (name, ty)| {
                let both = [this.part(&a, name)?, this.part(&b, name)?];
                this.alike(ty, by_bits, both)
            });
        }
        let both = [a.number()?, b.number()?];
        self.world.adversary.iter_mut().for_each(|adversary| adversary.notice(both));
        Some(match ty.float().filter(|_| !by_bits) {
            Some(format) => Operation::Eq.on(format).on_numbers(&both) != 0,
            None => both[0] == both[1],
        })
    }

    pub(super) fn equal(&mut self, &Equal { span, op, ty, operands, .. }: &Equal<'a>) -> Run<bool> {
        let (mut values, mut holds) = (Vec::new(), true);
        for operand in operands {
            let address = self.expr(*operand).and_then(|value| self.temporary(operand, span, ty, &value))?;
            values.extend(self.meaning_of(Cell { ty, address }));
        }
        for both in values.windows(2) {
            self.frame.proof.budget = u32::MAX;
            let is_alike = self.alike(ty, false, [both[0].clone(), both[1].clone()]);
            holds &= is_alike.ok_or_else(|| Halt::trap(span, "these values cannot be compared"))?
                == (op == Op::Eq);
        }
        Ok(holds)
    }

    pub(super) fn free_all(&mut self, span: Span, cell: Cell) -> Run<()> {
        if !self.layouts.is_owning(cell.ty) {
            return Ok(());
        } else if !cell.ty.is_pair() {
            return self.parts(cell).into_iter().try_for_each(|part| self.free_all(span, part));
        }
        let [first, length] = self.elements(span, cell)?;
        if cell.ty.element().is_some_and(|element| self.layouts.is_owning(element)) {
            (0..length).try_for_each(|at| self.free_all(span, self.element(cell.ty, first, at)))?;
        }
        Ok(self.world.release(span, first)?)
    }

    /// The bytes of a `ty` in the row that was prepared last.
    fn within(
        &mut self,
        span: Span,
        ty: Scalar,
        (container, row): (Type, Place<'a>),
        at: i128,
    ) -> Run<&mut [u8]> {
        let ([first, length], size) =
            (self.find(row, container).and_then(|all| self.elements(span, all))?, ty.bits() / 8);
        if at < 0 || at + i128::from(size) > length.into() {
            return Err(broken(
                Code::Bounds,
                span,
                format!("{size} bytes start at {at}, and the length is {length}"),
            ));
        }
        self.bytes(span, first + at as i64, size)
    }

    pub(super) fn load_bytes(
        &mut self,
        &LoadBytes { span, ty, container, row, at, big }: &LoadBytes<'a>,
    ) -> Run<i64> {
        let at = self.prepare(row).and_then(|()| self.index(at))?;
        Ok(joined(ty, big, self.within(span, ty, (container, row), at)?.to_vec()) as i64)
    }

    pub(super) fn store_bytes(&mut self, node: &StoreBytes<'a>) -> Run<()> {
        let (at, value) =
            (self.prepare(node.row).and_then(|()| self.index(node.at))?, self.word(node.value)?);
        let bytes = self.within(node.span, node.ty, (node.container, node.row), at)?;
        bytes.copy_from_slice(&value.to_le_bytes()[..node.ty.bits() as usize / 8]);
        if node.big {
            bytes.reverse();
        }
        Ok(())
    }

    pub(super) fn spec_load(
        &mut self,
        &SpecLoadBytes { ty, row, at, big, .. }: &SpecLoadBytes<'a>,
    ) -> Option<Meaning> {
        let (row, (at, _)) = (self.spec(row)?, self.spec_number(at)?);
        let bytes = (at..at.checked_add((ty.bits() / 8).into())?)
            .map(|at| Some(self.item(&row, at)?.number()? as u8));
        Some(Meaning::Number(joined(ty, big, bytes.collect::<Option<_>>()?), Type::from(ty).in_spec()))
    }
}
