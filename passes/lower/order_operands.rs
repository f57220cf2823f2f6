//! `branching` -> `sequenced`: operands are given names until their order no longer matters.
//!
//!     (put xs i (f))   => (let #op1 i) (let #op2 (f)) (put xs #op1 #op2)
//!     (replace x e)    => (let #op1 e) (let #op2 x) (set x #op1) #op2
//!     (. (g) size)     => (let #op1 (g)) (. #op1 size)
//!
//! Every operand up to the last one with an effect is named. What is left only reads, so a later
//! pass may find the form's place, or evaluate its operands, in any order.

use rustc_hash::FxHashMap;

use sysi_framework::Context;
use sysi_framework::analysis::Fresh;
use sysi_ir::abi::Layouts;
use sysi_ir::form::Build;
use sysi_ir::tree::sequenced::*;
use sysi_ir::tree::{Signatures, branching as from};
use sysi_ir::{Name, Span, Type};

pub fn run<'a>(cx: &Context<'a>, program: from::Program<'a>) -> Program<'a> {
    let (layouts, signatures) = (Layouts::of_module(&program), program.signatures());
    OrderOperands {
        cx,
        layouts,
        signatures,
        variables: FxHashMap::default(),
        fresh: Fresh::new("op"),
        effects: 0,
    }
    .fold_program(program)
}

struct OrderOperands<'c, 'a> {
    cx: &'c Context<'a>,
    layouts: Layouts,
    signatures: Signatures<'a>,
    variables: FxHashMap<Name, Type>,
    fresh: Fresh,
    /// How many forms with an effect have been folded.
    effects: usize,
}

#[derive(Clone, Copy)]
struct Operand<'a> {
    expr: from::Expr<'a>,
    /// Needed only if the operand never gives a value.
    ty: Type,
    must_name: bool,
}

fn operand(expr: from::Expr, ty: Type) -> Operand {
    Operand { expr, ty, must_name: false }
}

fn operands_of(place: from::Place) -> Vec<Operand> {
    let index = |expr| operand(expr, Type::I64);
    match place {
        from::Place::Field(node) => operands_of(node.base),
        from::Place::Element(node) => [operands_of(node.base), vec![index(node.index)]].concat(),
        from::Place::Slice(node) => [operands_of(node.base), vec![index(node.lo), index(node.hi)]].concat(),
        from::Place::Temp(node) => vec![Operand { expr: node.value, ty: node.ty, must_name: true }],
        _ => Vec::new(),
    }
}

/// A form's operands after sequencing, and the `let`s that come before it.
struct Ordered<'a> {
    before: Vec<Expr<'a>>,
    operands: std::vec::IntoIter<Expr<'a>>,
}

impl<'a> Ordered<'a> {
    fn next(&mut self) -> Expr<'a> {
        self.operands.next().expect("as many as were ordered")
    }
}

impl<'a> OrderOperands<'_, 'a> {
    fn order(&mut self, operands: &[Operand<'a>]) -> Ordered<'a> {
        let (mut folded, mut named) = (Vec::new(), 0);
        for operand in operands {
            let effects = self.effects;
            folded.push(self.fold_expr(operand.expr));
            named = if self.effects > effects { folded.len() } else { named };
        }
        let mut before = Vec::new();
        for (at, (value, operand)) in folded.iter_mut().zip(operands).enumerate() {
            if operand.must_name || (at < named && !matches!(value, Expr::Int(_) | Expr::Bool(_))) {
                *value = self.name(&mut before, self.type_of(*value).unwrap_or(operand.ty), *value);
            }
        }
        Ordered { before, operands: folded.into_iter() }
    }

    /// The new variable is used once, so it is moved from, and never copied.
    fn name(&mut self, before: &mut Vec<Expr<'a>>, ty: Type, value: Expr<'a>) -> Expr<'a> {
        let (span, name) = (value.span(), self.fresh.name());
        self.variables.insert(name, ty);
        before.push(self.cx.node(Let { span, name, ty, value }));
        self.cx.node(Move { span, name })
    }

    fn type_of(&self, expr: Expr) -> Option<Type> {
        let ty = match expr {
            Expr::Int(&Int { ty, .. })
            | Expr::Convert(&Convert { to: ty, .. })
            | Expr::MmioRead(&MmioRead { ty, .. }) => ty.into(),
            Expr::Var(&Var { name, .. }) | Expr::Move(&Move { name, .. }) => self.variables[&name],
            Expr::Read(&Read { ty, .. })
            | Expr::If(&If { ty, .. })
            | Expr::Unary(&Unary { ty, .. })
            | Expr::Displace(&Displace { ty, .. })
            | Expr::Atomic(&Atomic { ty, .. }) => ty,
            Expr::New(&New { ty, .. })
            | Expr::Zero(&Zero { ty, .. })
            | Expr::Allocate(&Allocate { ty, .. }) => ty,
            Expr::Bool(_) => Type::Bool,
            Expr::DmaAddress(_) => Type::Address,
            Expr::Len(_) => Type::I64,
            Expr::Binary(node) => node.op.result(node.ty),
            Expr::Float(node) => node.op.result(),
            Expr::Call(node) => self.signatures[&node.callee].1,
            Expr::Within(node) => self.type_of(node.value)?,
            Expr::Do(node) => self.type_of(*node.body.last()?)?,
            _ => return None,
        };
        ty.has_value().then_some(ty)
    }

    fn place(&mut self, place: from::Place<'a>, ordered: &mut Ordered<'a>) -> Place<'a> {
        let cx = self.cx;
        match place {
            from::Place::Field(&from::PlaceField { span, base, owner, name }) => {
                cx.node(PlaceField { span, base: self.place(base, ordered), owner, name })
            }
            from::Place::Element(&from::PlaceElement { span, container, base, .. }) => {
                cx.node(PlaceElement {
                    span,
                    container,
                    base: self.place(base, ordered),
                    index: ordered.next(),
                })
            }
            from::Place::Slice(&from::PlaceSlice { span, container, base, .. }) => cx.node(PlaceSlice {
                span,
                container,
                base: self.place(base, ordered),
                lo: ordered.next(),
                hi: ordered.next(),
            }),
            from::Place::Temp(_) => {
                let Expr::Move(&Move { span, name }) = ordered.next() else {
                    unreachable!("a temporary is always named")
                };
                cx.node(PlaceVar { span, name })
            }
            _ => self.fold_place(place),
        }
    }

    fn form(
        &mut self,
        span: Span,
        operands: &[Operand<'a>],
        build: impl FnOnce(&mut Self, &mut Ordered<'a>) -> Expr<'a>,
    ) -> Expr<'a> {
        let mut ordered = self.order(operands);
        let form = build(self, &mut ordered);
        if ordered.before.is_empty() {
            form
        } else {
            self.cx.node(Do { span, body: self.cx.list(ordered.before.into_iter().chain([form])) })
        }
    }
}

impl<'a> FromBranching<'a> for OrderOperands<'_, 'a> {
    fn arena(&self) -> &'a bumpalo::Bump {
        self.cx.arena
    }

    fn fold_fn(&mut self, function: &'a from::Fn<'a>) -> Decl<'a> {
        self.fresh.restart();
        self.variables = function.params.iter().map(|param| (param.name, param.ty)).collect();
        walk_fn(self, function)
    }

    fn fold_expr(&mut self, expr: from::Expr<'a>) -> Expr<'a> {
        use from::Expr::*;
        // A branch counts as an effect, so that `refine` meets branches in the source's order.
        let only_reads = matches!(
            expr,
            Int(_) | Bool(_) | Var(_) | Move(_) | Read(_) | Len(_) | Let(_) | Do(_) | Discard(_) | Within(_)
        ) || matches!(
            expr,
            Binary(_) | Unary(_) | Convert(_) | Float(_) | New(_) | Zero(_) | Displace(_) | DmaAddress(_)
        );
        self.effects += usize::from(!only_reads);
        walk_expr(self, expr)
    }

    fn fold_let(&mut self, node: &'a from::Let<'a>) -> Expr<'a> {
        self.variables.insert(node.name, node.ty);
        walk_let(self, node)
    }

    fn fold_binary(&mut self, &from::Binary { span, op, ty, lhs, rhs }: &'a from::Binary<'a>) -> Expr<'a> {
        self.form(span, &[operand(lhs, ty), operand(rhs, ty)], |this, ordered| {
            this.cx.node(Binary { span, op, ty, lhs: ordered.next(), rhs: ordered.next() })
        })
    }

    fn fold_float(&mut self, &from::Float { span, op, operands }: &'a from::Float<'a>) -> Expr<'a> {
        let operands: Vec<_> = operands.iter().map(|&it| operand(it, op.operand())).collect();
        self.form(span, &operands, |this, ordered| {
            this.cx.node(Float { span, op, operands: this.cx.list(operands.iter().map(|_| ordered.next())) })
        })
    }

    fn fold_displace(
        &mut self,
        &from::Displace { span, ty, base, index, stride }: &'a from::Displace<'a>,
    ) -> Expr<'a> {
        self.form(span, &[operand(base, Type::Address), operand(index, Type::I64)], |this, ordered| {
            this.cx.node(Displace { span, ty, base: ordered.next(), index: ordered.next(), stride })
        })
    }

    fn fold_mmio_write(
        &mut self,
        &from::MmioWrite { span, ty, address, value }: &'a from::MmioWrite<'a>,
    ) -> Expr<'a> {
        self.form(span, &[operand(address, Type::Address), operand(value, ty.into())], |this, ordered| {
            this.cx.node(MmioWrite { span, ty, address: ordered.next(), value: ordered.next() })
        })
    }

    /// The parts keep their order, since each is put in its place before the next one runs.
    fn fold_new(&mut self, &from::New { span, ty, parts }: &'a from::New<'a>) -> Expr<'a> {
        let typed: Vec<_> = parts.iter().zip(self.layouts.parts(ty)).collect();
        let part = |(&part, (_, ty)): (&from::Expr<'a>, (u32, Type))| match ty.is_aggregate() {
            true => self.fold_expr(part),
            false => self.form(part.span(), &[operand(part, ty)], |_, ordered| ordered.next()),
        };
        let parts: Vec<_> = typed.into_iter().map(part).collect();
        self.cx.node(New { span, ty, parts: self.cx.list(parts) })
    }

    fn fold_read(&mut self, &from::Read { span, ty, place }: &'a from::Read<'a>) -> Expr<'a> {
        self.form(span, &operands_of(place), |this, ordered| {
            this.cx.node(Read { span, ty, place: this.place(place, ordered) })
        })
    }

    fn fold_len(&mut self, &from::Len { span, container, place }: &'a from::Len<'a>) -> Expr<'a> {
        self.form(span, &operands_of(place), |this, ordered| {
            this.cx.node(Len { span, container, place: this.place(place, ordered) })
        })
    }

    fn fold_set(&mut self, &from::Set { span, ty, place, value }: &'a from::Set<'a>) -> Expr<'a> {
        let operands = [operands_of(place), vec![operand(value, ty)]].concat();
        self.form(span, &operands, |this, ordered| {
            this.cx.node(Set { span, ty, place: this.place(place, ordered), value: ordered.next() })
        })
    }

    fn fold_replace(&mut self, &from::Replace { span, ty, place, value }: &'a from::Replace<'a>) -> Expr<'a> {
        let operands = operands_of(place).into_iter().chain([operand(value, ty)]);
        let named: Vec<_> = operands.map(|operand| Operand { must_name: true, ..operand }).collect();
        self.form(span, &named, |this, ordered| {
            let (cx, place, value) = (this.cx, this.place(place, ordered), ordered.next());
            let old = this.name(&mut ordered.before, ty, cx.node(Read { span, ty, place }));
            ordered.before.push(cx.node(Set { span, ty, place, value }));
            old
        })
    }

    fn fold_call(&mut self, &from::Call { span, callee, args }: &'a from::Call<'a>) -> Expr<'a> {
        let of_arg = |(arg, param): (&from::Arg<'a>, &Param)| match arg {
            from::Arg::Value(arg) => vec![operand(arg.value, param.ty)],
            from::Arg::Lend(arg) => operands_of(arg.place),
        };
        let operands: Vec<_> = args.iter().zip(self.signatures[&callee].0).flat_map(of_arg).collect();
        self.form(span, &operands, |this, ordered| {
            let cx = this.cx;
            let args = cx.list(args.iter().map(|&arg| match arg {
                from::Arg::Value(arg) => cx.node(ArgValue { span: arg.span, value: ordered.next() }),
                from::Arg::Lend(&from::ArgLend { span, mode, ty, place }) => {
                    cx.node(ArgLend { span, mode, ty, place: this.place(place, ordered) })
                }
            }));
            cx.node(Call { span, callee, args })
        })
    }

    /// Only the place of an `atomic` gets here, and that is a variable or a global.
    fn fold_place_temp(&mut self, temp: &'a from::PlaceTemp<'a>) -> Place<'a> {
        self.cx.error(sysi_ir::Code::Ir, temp.span, "`atomic` cannot open a temporary");
        self.cx.node(PlaceVar { span: temp.span, name: self.fresh.name() })
    }
}
