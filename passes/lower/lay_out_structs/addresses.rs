//! Finds the address and the region of a place.

use super::LayOut;
use sysi_ir::abi::Layouts;
use sysi_ir::form::Build;
use sysi_ir::tree::laid_out::*;
use sysi_ir::tree::{Op, slotted as from};
use sysi_ir::{Name, Region, Scalar, Span, Type};

/// A place in memory.
#[derive(Clone, Copy)]
pub struct At<'a> {
    pub region: Region,
    pub base: Expr<'a>,
    pub offset: u32,
}

impl At<'_> {
    pub fn plus(self, offset: u32) -> Self {
        At { offset: self.offset + offset, ..self }
    }
}

/// The variables that hold a value of this type.
pub fn words_of(name: Name, ty: Type) -> Vec<Name> {
    if ty.is_pair() { vec![name.with_suffix("ptr"), name.with_suffix("len")] } else { vec![name] }
}

impl<'a> LayOut<'_, 'a> {
    pub fn int(&self, span: Span, value: usize) -> Expr<'a> {
        self.cx.node(Int { span, ty: Scalar::I64, value: value as i128 })
    }

    /// An expression that may be evaluated more than once.
    pub fn repeatable(&mut self, value: Expr<'a>) -> Expr<'a> {
        if matches!(value, Expr::Var(_) | Expr::Int(_) | Expr::SlotAddress(_)) {
            return value;
        }
        let (span, name) = (value.span(), self.fresh.name());
        self.before.push(self.cx.node(Bind { span, names: self.cx.list([name]), value }));
        self.cx.node(Var { span, name })
    }

    pub fn locate_once(&mut self, place: from::Place<'a>) -> At<'a> {
        let at = self.locate(place);
        At { base: self.repeatable(at.base), ..at }
    }

    pub fn address(&self, At { base, offset, .. }: At<'a>) -> Expr<'a> {
        let span = base.span();
        if offset == 0 {
            base
        } else {
            self.cx.node(Advance { span, address: base, index: self.int(span, offset as usize), stride: 1 })
        }
    }

    pub fn load(&self, span: Span, ty: Type, At { region, base, offset }: At<'a>) -> Expr<'a> {
        let value = self.cx.node(Load { span, ty, region, address: base, offset });
        if ty == Type::Bool { self.cx.node(Within { span, lo: 0, hi: 1, value }) } else { value }
    }

    pub fn store(
        &self,
        span: Span,
        ty: Type,
        At { region, base, offset }: At<'a>,
        value: Expr<'a>,
    ) -> Expr<'a> {
        self.cx.node(Store { span, ty, region, address: base, offset, value })
    }

    pub fn locate(&mut self, place: from::Place<'a>) -> At<'a> {
        let (cx, span) = (self.cx, place.span());
        let whole = |region, base| At { region, base, offset: 0 };
        let pointee = |name| whole(Region::Named(name), cx.node(Var { span, name }));
        match place {
            from::Place::Slot(&from::PlaceSlot { name, .. }) => {
                whole(Region::Named(name), cx.node(SlotAddress { span, name }))
            }
            from::Place::Pointee(node) => pointee(node.name),
            from::Place::Result(_) => pointee(Region::result_name()),
            from::Place::Global(node) => {
                whole(Region::Shared, cx.node(DataAddress { span, name: node.name }))
            }
            from::Place::Data(node) => whole(Region::Const, cx.node(DataAddress { span, name: node.name })),
            from::Place::Field(node) => self
                .locate(node.base)
                .plus(self.layouts.field(node.owner, node.name).expect("a valid field").offset),
            from::Place::Element(node) => {
                let (first, index) =
                    (self.elements(node.container, node.base, false).0, self.fold_expr(node.index));
                self.element(node.container, first, self.as_index(node, index))
            }
            from::Place::Var(_) | from::Place::Text(_) | from::Place::Slice(_) => {
                cx.error(sysi_ir::Code::Ir, span, "this place is not in memory, so it has no address");
                whole(Region::Heap, cx.node(Null { span }))
            }
        }
    }

    fn element(&self, container: Type, first: At<'a>, index: Expr<'a>) -> At<'a> {
        let stride = self.layouts.size(container.element().expect("a valid container"));
        match (container, index) {
            (Type::Array(_, length), Expr::Int(known)) if (0..length.into()).contains(&known.value) => {
                first.plus(known.value as u32 * stride)
            }
            _ => {
                let span = index.span();
                At { base: self.cx.node(Advance { span, address: first.base, index, stride }), ..first }
            }
        }
    }

    /// The bounds of an index tell its element from the fields beside the array, and on RV32 spare it a second register.
    fn as_index(&self, node: &from::PlaceElement, value: Expr<'a>) -> Expr<'a> {
        let options = &self.cx.options;
        let has_neighbours = matches!(
            (node.container, node.base),
            (Type::Array(..), from::Place::Field(_) | from::Place::Element(_))
        );
        let is_stated = match value {
            Expr::Int(_) => false,
            _ if has_neighbours => options.states_facts(),
            _ => options.spreads_facts() && matches!(node.index, from::Expr::Var(_) | from::Expr::Read(_)),
        };
        let hi = (self.most_elements(node.container) - 1).max(0);
        if is_stated { self.cx.node(Within { span: value.span(), lo: 0, hi, value }) } else { value }
    }

    /// A slice may start at the end.
    fn as_start(&self, container: Type, value: Expr<'a>) -> Expr<'a> {
        let (is_stated, hi) =
            (self.cx.options.spreads_facts() && matches!(value, Expr::Var(_)), self.most_elements(container));
        if is_stated { self.cx.node(Within { span: value.span(), lo: 0, hi, value }) } else { value }
    }

    fn most_elements(&self, container: Type) -> i64 {
        if let Type::Array(_, length) = container { length.into() } else { self.layouts.target.max_length() }
    }

    /// The first element of a buffer, array, slice or cells, and their number. Unless `both` are
    /// wanted, only one of the two may be used.
    pub fn elements(&mut self, container: Type, place: from::Place<'a>, both: bool) -> (At<'a>, Expr<'a>) {
        let (cx, span) = (self.cx, place.span());
        let first = |region, base| At { region, base, offset: 0 };
        match (container, place) {
            (Type::Array(_, length), _) => (self.locate(place), self.int(span, length as usize)),
            (_, from::Place::Var(&from::PlaceVar { name, .. })) => {
                let words: Vec<Expr> =
                    words_of(name, container).into_iter().map(|name| cx.node(Var { span, name })).collect();
                (
                    first(
                        if self.borrowed.contains(&name) { Region::Named(name) } else { Region::Heap },
                        words[0],
                    ),
                    words[1],
                )
            }
            (_, from::Place::Text(&from::PlaceText { bytes, .. })) => (
                first(Region::Const, cx.node(TextAddress { span, bytes })),
                self.int(span, bytes.as_slice().len()),
            ),
            (_, from::Place::Slice(slice)) => {
                let (all, lo) =
                    (self.elements(slice.container, slice.base, false).0, self.fold_expr(slice.lo));
                let (lo, hi) = (self.repeatable(lo), self.fold_expr(slice.hi));
                let length = cx.node(Binary { span, op: Op::Sub, ty: Type::I64, lhs: hi, rhs: lo });
                (
                    self.element(slice.container, all, self.as_start(slice.container, lo)),
                    cx.node(Within { span, lo: 0, hi: self.layouts.target.max_length(), value: length }),
                )
            }
            _ => {
                let at = if both { self.locate_once(place) } else { self.locate(place) };
                let length = self.load(span, Type::I64, at.plus(Layouts::LENGTH_OFFSET));
                (
                    first(Region::Heap, self.load(span, Type::Address, at)),
                    cx.node(Within { span, lo: 0, hi: self.layouts.target.max_length(), value: length }),
                )
            }
        }
    }

    /// The two words of a buffer, and the region of its elements.
    pub fn pair(&mut self, container: Type, place: from::Place<'a>) -> (Region, Expr<'a>) {
        let (first, length) = self.elements(container, place, true);
        (
            first.region,
            self.cx.node(Values { span: place.span(), words: self.cx.list([self.address(first), length]) }),
        )
    }
}
