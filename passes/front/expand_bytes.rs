//! `emptied` -> `bytewise`: the load or the store of an integer in a row of bytes is one access for each byte.
//!
//!     (load-bytes u16 xs at big)  =>  (assert bounds (<= 0 at (- (len xs) 2)))
//!                                     (wrap u16 (| (<< (wrap w16 (get xs at)) 8) (wrap w16 (get xs (+ at 1)))))
//!
//! Claim: the operands run once, in order, and all of the bytes are proved to lie in the row before any is touched.

#[path = "pieces.rs"]
mod pieces;

use self::pieces::Bound;
use sysi_framework::{Context, Fresh};
use sysi_ir::abi::Layouts;
use sysi_ir::form::Build;
use sysi_ir::tree::bytewise::{self as to, *};
use sysi_ir::tree::emptied as from;
use sysi_ir::tree::{Conversion, Op};
use sysi_ir::{Code, Scalar, Span, Type};

use self::ExpandBytes as Builder;

pub fn run<'a>(cx: &Context<'a>, program: from::Program<'a>) -> Program<'a> {
    ExpandBytes { cx, layouts: &Layouts::of_module(&program), fresh: Fresh::new("bytes") }
        .fold_program(program)
}

struct ExpandBytes<'t, 'c, 'a> {
    cx: &'c Context<'a>,
    layouts: &'t Layouts,
    fresh: Fresh,
}

/// A row whose operands have run, and where in it the integer lies.
struct Row<'a> {
    base: Place<'a>,
    container: Type,
    byte: Scalar,
    ends: Option<[Bound<'a>; 2]>,
    at: Bound<'a>,
}

/// For each byte in the row, the bit of the integer at which it starts.
fn shifts(ty: Scalar, big: bool) -> impl Iterator<Item = u32> {
    (0..ty.bits()).step_by(8).map(move |bit| if big { ty.bits() - 8 - bit } else { bit })
}

impl<'a> ExpandBytes<'_, '_, 'a> {
    fn row(
        &mut self,
        steps: &mut Vec<Expr<'a>>,
        container: Type,
        row: from::Place<'a>,
        at: from::Expr<'a>,
    ) -> Row<'a> {
        let (base, container, ends) = match self.fold_place(row) {
            Place::Slice(slice) => (slice.base, slice.container, Some([slice.lo, slice.hi])),
            whole @ (Place::Var(_)
            | Place::Text(_)
            | Place::Const(_)
            | Place::Global(_)
            | Place::Field(_)
            | Place::Element(_)
            | Place::Temp(_)) => (whole, container, None),
        };
        let byte =
            self.layouts.plain(container).element().and_then(Type::scalar).expect("a valid row of bytes");
        let (base, at) = (self.held(self.layouts, steps, base), self.fold_expr(at));
        let ends = ends.map(|ends| ends.map(|end| self.bind(steps, end, Type::I64)));
        Row { base, container, byte, ends, at: self.bind_index(steps, at) }
    }

    /// Proves that the bytes of a `ty` lie within the row, and gives their places.
    fn places(&mut self, steps: &mut Vec<Expr<'a>>, span: Span, row: &Row<'a>, ty: Scalar) -> Vec<Place<'a>> {
        let (cx, &Row { base, container, at, .. }, zero, count) =
            (self.cx, row, self.spec_int(0), ty.bits() / 8);
        let length =
            self.bind(steps, cx.node(Len { span: base.span(), container, place: base }), Type::I64).number;
        let (mut room, mut first) =
            (length, self.converted(span, Conversion::As, Scalar::I64, at.ty, at.value));
        let less = |lhs, rhs| cx.node(SpecBinary { span: Span::NONE, op: Op::Sub, lhs, rhs });
        if let Some([lo, hi]) = row.ends {
            steps.push(self.ordered(span, Code::Bounds, &[zero, lo.number, hi.number, length]));
            (room, first) =
                (less(hi.number, lo.number), self.binary(span, Op::Add, Scalar::I64, lo.value, first));
        }
        steps.push(self.ordered(span, Code::Bounds, &[zero, at.number, less(room, self.spec_int(count))]));
        let first = self.bind(steps, first, Type::I64).value;
        let index = |step: u32| self.binary(span, Op::Add, Scalar::I64, first, self.int(Scalar::I64, step));
        (0..count).map(|step| cx.node(PlaceElement { span, container, base, index: index(step) })).collect()
    }
}

impl<'a> FromEmptied<'a> for ExpandBytes<'_, '_, 'a> {
    fn arena(&self) -> &'a bumpalo::Bump {
        self.cx.arena
    }

    fn fold_decl(&mut self, decl: from::Decl<'a>) -> Decl<'a> {
        self.fresh.restart();
        walk_decl(self, decl)
    }

    fn fold_load_bytes(
        &mut self,
        &from::LoadBytes { span, ty, container, row, at, big }: &'a from::LoadBytes<'a>,
    ) -> Expr<'a> {
        let (word, mut steps) = (ty.word(), Vec::new());
        let row = self.row(&mut steps, container, row, at);
        let parts =
            self.places(&mut steps, span, &row, ty).into_iter().zip(shifts(ty, big)).map(|(place, shift)| {
                let byte = self.cx.node(Read { span, ty: row.byte.into(), place });
                self.shifted(
                    span,
                    Op::Shl,
                    word,
                    self.converted(span, Conversion::Wrap, word, row.byte.into(), byte),
                    shift,
                )
            });
        let joined =
            parts.reduce(|lhs, rhs| self.binary(span, Op::Or, word, lhs, rhs)).expect("a number has a byte");
        self.block(span, steps, self.converted(span, Conversion::Wrap, ty, word.into(), joined))
    }

    fn fold_store_bytes(
        &mut self,
        node @ &from::StoreBytes { span, ty, .. }: &'a from::StoreBytes<'a>,
    ) -> Expr<'a> {
        let (cx, word, mut steps) = (self.cx, ty.word(), Vec::new());
        let (row, value) =
            (self.row(&mut steps, node.container, node.row, node.at), self.fold_expr(node.value));
        let value = self
            .bind(&mut steps, self.converted(span, Conversion::Wrap, word, ty.into(), value), word.into())
            .value;
        for (place, shift) in self.places(&mut steps, span, &row, ty).into_iter().zip(shifts(ty, node.big)) {
            let value = self.converted(
                span,
                Conversion::Wrap,
                row.byte,
                word.into(),
                self.shifted(span, Op::Shr, word, value, shift),
            );
            steps.push(cx.node(Set { span, ty: row.byte.into(), place, value }));
        }
        cx.node(Do { span, body: cx.list(steps) })
    }

    fn fold_spec_load_bytes(
        &mut self,
        &from::SpecLoadBytes { span, ty, row, at, big }: &'a from::SpecLoadBytes<'a>,
    ) -> Spec<'a> {
        let (cx, base, at) = (self.cx, self.fold_spec(row), self.fold_spec(at));
        let parts = (0u32..).zip(shifts(ty, big)).map(|(step, shift)| {
            let operand =
                cx.node(SpecGet { span, base, index: self.pair(span, Op::Add, at, self.spec_int(step)) });
            self.pair(span, Op::Shl, cx.node(SpecWrap { span, to: ty.word(), operand }), self.spec_int(shift))
        });
        let operand =
            parts.reduce(|lhs, rhs| self.pair(span, Op::Or, lhs, rhs)).expect("a number has a byte");
        cx.node(SpecWrap { span, to: ty, operand })
    }
}
