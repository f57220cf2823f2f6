//! `atomic-expanded` -> `platform-explicit`: the heap is reached through the platform's functions.
//!
//!     (allocate (buf T) n) => (buffer (buf T) (sysp_alloc (max n 1) SIZE) n)
//!     (free (buf T) b)     => (sysp_free (elements b))
//!
//! A struct is freed field by field, and cells by the helper `sysi_cells_free`, which this adds.

use super::platform::{PlatformCalls, params};
use sysi_framework::Context;
use sysi_framework::analysis::Fresh;
use sysi_ir::abi::Layouts;
use sysi_ir::abi::platform::{ALLOC, CELLS_FREE, FREE};
use sysi_ir::form::Build;
use sysi_ir::tree::platform_explicit::*;
use sysi_ir::tree::{Op, atomic_expanded as from};
use sysi_ir::{Name, Privilege, Scalar, Span, Type};

pub fn run<'a>(cx: &Context<'a>, program: from::Program<'a>) -> Program<'a> {
    let mut pass = ExpandPlatform {
        cx,
        layouts: Layouts::of_module(&program),
        calls: PlatformCalls::default(),
        fresh: Fresh::new("heap"),
    };
    let decls = pass.fold_decl_list(program.decls).iter().copied();
    let helper = pass.calls.take(CELLS_FREE).then(|| pass.cells_free());
    Program { target: program.target, decls: cx.list(decls.chain(helper).chain(pass.calls.externs(cx))) }
}

struct ExpandPlatform<'c, 'a> {
    cx: &'c Context<'a>,
    layouts: Layouts,
    calls: PlatformCalls,
    fresh: Fresh,
}

impl<'a> ExpandPlatform<'_, 'a> {
    fn int(&self, span: Span, value: u32) -> Expr<'a> {
        self.cx.node(Int { span, ty: Scalar::I64, value: value.into() })
    }

    fn release(&mut self, container: Type, place: Place<'a>) -> Vec<Expr<'a>> {
        let (cx, span) = (self.cx, place.span());
        let address = cx.node(Elements { span, container, place });
        match container {
            Type::Buf(_) => vec![self.calls.call(cx, span, FREE, &[address])],
            Type::Cells(_) => {
                let cells = cx.node(Buffer {
                    span,
                    ty: CELLS_FREE.params[0].1,
                    address,
                    length: cx.node(Len { span, container, place }),
                });
                vec![self.calls.call(cx, span, CELLS_FREE, &[cells])]
            }
            Type::Struct(owner) if self.layouts.is_owning(container) => {
                let fields = self.layouts.fields(owner).to_vec();
                fields
                    .iter()
                    .flat_map(|field| {
                        self.release(
                            field.ty,
                            cx.node(PlaceField { span, base: place, owner, name: field.name }),
                        )
                    })
                    .collect()
            }
            _ => Vec::new(),
        }
    }

    /// `(for (i 0 (len cells)) (sysp_free (get cells i))) (sysp_free cells)`
    fn cells_free(&mut self) -> Decl<'a> {
        let (cx, span, ty, name, params) =
            (self.cx, Span::NONE, Type::I64, CELLS_FREE.symbol.into(), params(self.cx, &CELLS_FREE));
        let (cells, container, index) = (params[0].name, params[0].ty, Name::new("i"));
        let (var, place) = (|name| cx.node(Var { span, name }), |name| cx.node(PlaceVar { span, name }));
        let vars = cx.list([cells, index].map(|name| cx.node(HomeSsa { name, words: cx.list([var(name)]) })));
        let cell = cx.node(PlaceElement { span, container, base: place(cells), index: var(index) });
        let each_cell = cx.node(Loop {
            span,
            test: cx.node(Binary {
                span,
                op: Op::Lt,
                ty,
                lhs: var(index),
                rhs: cx.node(Len { span, container, place: place(cells) }),
            }),
            clauses: cx.list([cx.node(Cut { span, ordinal: 0, line: 0, column: 0, invariants: &[], vars })]),
            body: self.release(Type::TEXT, cell)[0],
            step: cx.node(Set {
                span,
                ty,
                place: place(index),
                value: cx.node(Binary { span, op: Op::Add, ty, lhs: var(index), rhs: self.int(span, 1) }),
            }),
        });
        let row =
            self.calls.call(cx, span, FREE, &[cx.node(Elements { span, container, place: place(cells) })]);
        let body = cx.node(Do {
            span,
            body: cx.list([cx.node(Let { span, name: index, ty, value: self.int(span, 0) }), each_cell, row]),
        });
        let clauses = cx.list([
            cx.node(Source { span, name, twin: false }),
            cx.node(RunsIn { span, privilege: Privilege::Kernel }),
        ]);
        cx.node(Fn {
            span,
            name,
            library: true,
            attributes: Default::default(),
            params,
            result: Type::Unit,
            clauses,
            body,
        })
    }
}

impl<'a> FromAtomicExpanded<'a> for ExpandPlatform<'_, 'a> {
    fn arena(&self) -> &'a bumpalo::Bump {
        self.cx.arena
    }

    fn fold_fn(&mut self, function: &'a from::Fn<'a>) -> Decl<'a> {
        self.fresh.restart();
        walk_fn(self, function)
    }

    fn fold_allocate(&mut self, &from::Allocate { span, ty, length }: &'a from::Allocate<'a>) -> Expr<'a> {
        let (cx, value, name) = (self.cx, self.fold_expr(length), self.fresh.name());
        let (length, size) =
            (cx.node(Var { span, name }), self.layouts.size(ty.element().expect("a buffer or cells")));
        let count = cx.node(Binary { span, op: Op::Max, ty: Type::I64, lhs: length, rhs: self.int(span, 1) });
        let address = self.calls.call(cx, span, ALLOC, &[count, self.int(span, size)]);
        cx.node(Do {
            span,
            body: cx.list([
                cx.node(Let { span, name, ty: Type::I64, value }),
                cx.node(Buffer { span, ty, address, length }),
            ]),
        })
    }

    fn fold_free(&mut self, &from::Free { span, ty, value }: &'a from::Free<'a>) -> Expr<'a> {
        let cx = self.cx;
        let (name, named) = match self.fold_expr(value) {
            Expr::Move(moved) => (moved.name, None),
            value => {
                let name = self.fresh.name();
                (name, Some(cx.node(Let { span, name, ty, value })))
            }
        };
        cx.node(Do {
            span,
            body: cx.list(named.into_iter().chain(self.release(ty, cx.node(PlaceVar { span, name })))),
        })
    }
}
