//! Finds places. The operands inside a place are evaluated with those of its form, and the place is
//! found, with its bounds checked, after all of them.

use super::*;

impl<'a> Interpreter<'a, '_, '_> {
    /// Evaluates the operands inside a place, and leaves them for `find`.
    pub(super) fn prepare(&mut self, place: Place<'a>) -> Run<()> {
        let (base, operands): (_, &[Expr]) = match place {
            Place::Field(node) => (Some(node.base), &[]),
            Place::Element(node) => (Some(node.base), &[node.index]),
            Place::Slice(node) => (Some(node.base), &[node.lo, node.hi]),
            Place::Temp(node) => (None, &[node.value]),
            _ => return Ok(()),
        };
        base.map_or(Ok(()), |base| self.prepare(base))?;
        operands.iter().try_for_each(|&operand| self.expr(operand).map(|words| self.operands.push(words)))
    }

    /// Finds the place that was prepared last, whose type is `ty`.
    pub(super) fn find(&mut self, place: Place<'a>, ty: Type) -> Run<Cell> {
        let span = place.span();
        let address = match place {
            Place::Var(&PlaceVar { name, .. }) | Place::Pointee(&PlacePointee { name, .. }) => {
                self.frame.variables[&name].address
            }
            Place::Slot(node) => self.slot(span, node.name)?,
            Place::Result(_) => self.frame.result,
            Place::Const(&PlaceConst { name, .. })
            | Place::Data(&PlaceData { name, .. })
            | Place::Global(&PlaceGlobal { name, .. }) => self.data(span, name)?.address,
            Place::Field(node) => {
                let field = self.layouts.field(node.owner, node.name).expect("a valid field");
                let whole = self.find(node.base, Type::Struct(node.owner))?;
                if !self.has_field(whole, node.name) {
                    return Err(broken(
                        Code::Variant,
                        span,
                        format!("the value's variant has no field `{}`", node.name),
                    ));
                }
                whole.address + i64::from(field.offset)
            }
            Place::Element(node) => {
                let index = self.operand()[0];
                let [first, length] =
                    self.find(node.base, node.container).and_then(|all| self.elements(span, all))?;
                if !(0..length).contains(&index) {
                    return Err(broken(
                        Code::Bounds,
                        span,
                        format!("the index is {index}, and the length {length}"),
                    ));
                }
                self.element(node.container, first, index).address
            }
            Place::Slice(node) => {
                let (hi, lo) = (self.operand()[0], self.operand()[0]);
                let [first, length] =
                    self.find(node.base, node.container).and_then(|all| self.elements(span, all))?;
                if !(0 <= lo && lo <= hi && hi <= length) {
                    return Err(broken(
                        Code::Bounds,
                        span,
                        format!("the slice is from {lo} to {hi}, and the length {length}"),
                    ));
                }
                self.temporary(node, span, ty, &[self.element(node.container, first, lo).address, hi - lo])?
            }
            Place::Text(node) => {
                self.text(span, node.bytes).and_then(|pair| self.temporary(node, span, ty, &pair))?
            }
            Place::Temp(node) => {
                let value = self.operand();
                self.temporary(node, span, ty, &value)?
            }
        };
        Ok(Cell { ty, address })
    }

    pub(super) fn locate(&mut self, place: Place<'a>, ty: Type) -> Run<Cell> {
        self.prepare(place).and_then(|()| self.find(place, ty))
    }

    pub(super) fn operand(&mut self) -> Words {
        self.operands.pop().expect("the place was prepared")
    }

    pub(super) fn slot(&mut self, span: Span, name: Name) -> Run<i64> {
        self.frame.slots.get(&name).copied().ok_or_else(|| {
            Halt::trap(span, format!("the slot `{name}` is used before it is declared")).into()
        })
    }

    /// Stores a value in memory that belongs to `node`, and is used again each time that runs.
    pub(super) fn temporary<N>(&mut self, node: &N, span: Span, ty: Type, words: &[i64]) -> Run<i64> {
        let key = std::ptr::from_ref(node).addr();
        let address = match self.frame.temporaries.get(&key) {
            Some(&address) => address,
            None => self.new_cell(span, ty)?.address,
        };
        self.frame.temporaries.insert(key, address);
        self.write(span, Cell { ty, address }, words).map(|()| address)
    }

    /// No two variables of a function have one name, so a variable keeps its memory between turns.
    pub(super) fn declare(&mut self, span: Span, name: Name, ty: Type, words: &[i64]) -> Run<()> {
        let cell = match self.frame.variables.get(&name) {
            Some(&cell) => cell,
            None => self.new_cell(span, ty).inspect(|&cell| _ = self.frame.variables.insert(name, cell))?,
        };
        self.write(span, cell, words)
    }
}
