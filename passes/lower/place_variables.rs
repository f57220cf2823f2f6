//! `platform-explicit` -> `slotted`: structs, arrays and variables whose address is passed on are
//! given stack slots. A form that made a struct or an array now fills a place.
//!
//!     (let p Point (new Point 1 y))  => (slot p Point) (set (field (slot p) x) 1) (set (field ...) y)
//!     (let q Point p)                => (slot q Point) (copy Point (slot q) (slot p))
//!     (let r Point (call f p))       => (slot r Point) ... (call-into (slot r) f (give (slot #slot1)))
//!
//! A variable that is only there to be returned needs no slot: it lives where the result goes.
//! At `-O0` every variable of the source has a slot, for a debugger.

mod returned;

use rustc_hash::{FxHashMap, FxHashSet};

use sysi_framework::Context;
use sysi_framework::analysis::Fresh;
use sysi_ir::abi::{Layouts, Passing};
use sysi_ir::form::Build;
use sysi_ir::tree::platform_explicit::{self as from, visit::Visit};
use sysi_ir::tree::{Signatures, slotted::*};
use sysi_ir::{Mode, Name, Scalar, Span, Type};

pub fn run<'a>(cx: &Context<'a>, program: from::Program<'a>) -> Program<'a> {
    let (layouts, signatures, (lent, in_memory)) =
        (&Layouts::of_module(&program), program.signatures(), Default::default());
    let (fresh, returned) = (Fresh::new("slot"), FxHashSet::default());
    PlaceVariables { cx, layouts, signatures, fresh, result: Type::Unit, lent, returned, in_memory }
        .fold_program(program)
}

struct PlaceVariables<'c, 'a> {
    cx: &'c Context<'a>,
    layouts: &'c Layouts,
    signatures: Signatures<'a>,
    fresh: Fresh,
    result: Type,
    /// The variables whose own address some call takes.
    lent: FxHashSet<Name>,
    /// The variables that live in the result.
    returned: FxHashSet<Name>,
    in_memory: FxHashMap<Name, (Type, Place<'a>)>,
}

impl<'a> Visit<'a> for PlaceVariables<'_, 'a> {
    fn visit_arg(&mut self, arg: from::Arg<'a>) {
        if let from::Arg::Lend(&from::ArgLend { mode, ty, place: from::Place::Var(var), .. }) = arg {
            self.lent.extend((Passing::of(self.layouts, mode, ty) == Passing::Address).then_some(var.name));
        }
        from::visit::walk_arg(self, arg);
    }
}

impl<'a> PlaceVariables<'_, 'a> {
    fn body(&self, span: Span, forms: impl IntoIterator<Item = Expr<'a>>) -> Expr<'a> {
        match self.cx.list(forms) {
            &[only] => only,
            body => self.cx.node(Do { span, body }),
        }
    }

    /// A named borrow is found through the variables that hold its indices.
    fn needs_slot(&self, name: Name) -> bool {
        let is_seen = sysi_framework::is_written(name) || name.as_str().starts_with("#by");
        self.lent.contains(&name) || is_seen && self.cx.options.keeps_variables()
    }

    /// Declares a slot and fills it.
    fn slot(
        &mut self,
        span: Span,
        name: Name,
        ty: Type,
        value: from::Expr<'a>,
    ) -> (Place<'a>, [Expr<'a>; 2]) {
        let place = self.cx.node(PlaceSlot { span, name });
        let forms = [self.cx.node(Slot { span, name, ty }), self.fill(place, ty, value)];
        self.in_memory.insert(name, (ty, place));
        (place, forms)
    }

    fn temporary(&mut self, ty: Type, value: from::Expr<'a>) -> (Place<'a>, [Expr<'a>; 2]) {
        let name = self.fresh.name();
        self.slot(value.span(), name, ty, value)
    }

    /// Evaluates `value` into `to`, which it does not read unless it is a plain copy.
    fn fill(&mut self, to: Place<'a>, ty: Type, value: from::Expr<'a>) -> Expr<'a> {
        let (cx, span) = (self.cx, value.span());
        match value {
            from::Expr::Do(from::Do { body: [before @ .., last], .. }) => {
                let before = self.fold_expr_list(before).iter().copied();
                cx.node(Do { span, body: cx.list(before.chain([self.fill(to, ty, *last)])) })
            }
            _ if !ty.is_aggregate() => cx.node(Set { span, ty, place: to, value: self.fold_expr(value) }),
            from::Expr::Var(&Var { name, .. }) | from::Expr::Move(&from::Move { name, .. }) => {
                match (to, self.in_memory[&name].1) {
                    (Place::Result(_), Place::Result(_)) => self.body(span, []),
                    (_, from) => cx.node(Copy { span, ty, to, from }),
                }
            }
            from::Expr::Read(read) => cx.node(Copy { span, ty, to, from: self.fold_place(read.place) }),
            from::Expr::Zero(_) => cx.node(Clear { span, ty, place: to }),
            from::Expr::New(new) => {
                let parts = new.parts.iter().zip(self.layouts.parts(ty)).enumerate();
                let forms: Vec<_> = parts
                    .map(|(at, (&part, (_, part_type)))| self.fill(self.part(to, ty, at), part_type, part))
                    .collect();
                self.body(span, forms)
            }
            from::Expr::Call(call) if self.signatures[&call.callee].1 == ty => {
                self.call(call, |args| cx.node(CallInto { span, to, callee: call.callee, args }))
            }
            from::Expr::If(node) if node.ty == ty => {
                let (test, then, otherwise) = (
                    self.fold_expr(node.test),
                    self.fill(to, ty, node.then),
                    self.fill(to, ty, node.otherwise),
                );
                cx.node(If { span, ty: Type::Unit, test, then, otherwise })
            }
            never => self.fold_expr(never),
        }
    }

    fn part(&self, base: Place<'a>, whole: Type, at: usize) -> Place<'a> {
        let (cx, span) = (self.cx, base.span());
        match whole {
            Type::Struct(owner) => {
                cx.node(PlaceField { span, base, owner, name: self.layouts.fields(owner)[at].name })
            }
            _ => cx.node(PlaceElement {
                span,
                container: whole,
                base,
                index: cx.node(Int { span, ty: Scalar::I64, value: at as i128 }),
            }),
        }
    }

    fn call(&mut self, call: &from::Call<'a>, build: impl FnOnce(&'a [Arg<'a>]) -> Expr<'a>) -> Expr<'a> {
        let (cx, mut before) = (self.cx, Vec::new());
        let args = cx.list(call.args.iter().zip(self.signatures[&call.callee].0).map(
            |(&arg, &Param { ty, .. })| match arg {
                from::Arg::Value(&from::ArgValue { span, value }) if ty.is_aggregate() => {
                    if let from::Expr::Move(moved) = value {
                        return cx.node(ArgGive { span, ty, place: self.in_memory[&moved.name].1 });
                    }
                    let (place, forms) = self.temporary(ty, value);
                    before.extend(forms);
                    cx.node(ArgGive { span, ty, place })
                }
                _ => self.fold_arg(arg),
            },
        ));
        self.body(call.span, before.into_iter().chain([build(args)]))
    }

    fn value_of(&self, span: Span, name: Name) -> Expr<'a> {
        self.in_memory.get(&name).map_or_else(
            || self.cx.node(Var { span, name }),
            |&(ty, place)| self.cx.node(Read { span, ty, place }),
        )
    }
}

impl<'a> FromPlatformExplicit<'a> for PlaceVariables<'_, 'a> {
    fn arena(&self) -> &'a bumpalo::Bump {
        self.cx.arena
    }

    fn fold_fn(
        &mut self,
        &from::Fn { span, name, library, attributes, params, result, clauses, body }: &'a from::Fn<'a>,
    ) -> Decl<'a> {
        let (cx, mut forms) = (self.cx, Vec::new());
        (self.result, self.lent, self.in_memory) = (result, FxHashSet::default(), FxHashMap::default());
        self.fresh.restart();
        self.visit_expr(body);
        let is_in_memory = Passing::of(self.layouts, Mode::Value, result) == Passing::Copy;
        self.returned = if is_in_memory { returned::variables(body, result) } else { FxHashSet::default() };
        for &Param { span, mode, name, ty } in params {
            if ty.is_aggregate() || Passing::of(self.layouts, mode, ty) == Passing::Address {
                self.in_memory.insert(name, (ty, cx.node(PlacePointee { span, name })));
            } else if mode == Mode::Value && self.needs_slot(name) {
                forms.extend(self.slot(span, name, ty, cx.node(Var { span, name })).1);
            }
        }
        forms.push(if result.is_aggregate() {
            self.fill(cx.node(PlaceResult { span }), result, body)
        } else {
            self.fold_expr(body)
        });
        cx.node(Fn {
            span,
            name,
            library,
            attributes,
            params,
            result,
            clauses: self.fold_clause_list(clauses),
            body: self.body(span, forms),
        })
    }

    fn fold_let(&mut self, node @ &from::Let { span, name, ty, value }: &'a from::Let<'a>) -> Expr<'a> {
        if !(ty.is_aggregate() || ty.has_value() && self.needs_slot(name)) {
            return walk_let(self, node);
        }
        if self.returned.contains(&name) {
            let place = self.cx.node(PlaceResult { span });
            self.in_memory.insert(name, (ty, place));
            return self.fill(place, ty, value);
        }
        let (_, forms) = self.slot(span, name, ty, value);
        self.body(span, forms)
    }

    fn fold_set(&mut self, node @ &from::Set { span, ty, place, value }: &'a from::Set<'a>) -> Expr<'a> {
        if !ty.is_aggregate() {
            return walk_set(self, node);
        }
        let to = self.fold_place(place);
        if matches!(
            value,
            from::Expr::Var(_) | from::Expr::Move(_) | from::Expr::Read(_) | from::Expr::Zero(_)
        ) {
            return self.fill(to, ty, value);
        }
        let (from, forms) = self.temporary(ty, value);
        self.body(span, forms.into_iter().chain([self.cx.node(Copy { span, ty, to, from })]))
    }

    fn fold_discard(&mut self, node: &'a from::Discard<'a>) -> Expr<'a> {
        if !node.ty.is_aggregate() {
            return walk_discard(self, node);
        }
        let (_, forms) = self.temporary(node.ty, node.value);
        self.body(node.span, forms)
    }

    fn fold_return(&mut self, node @ &from::Return { span, value }: &'a from::Return<'a>) -> Expr<'a> {
        let Some(value) = value.filter(|_| self.result.is_aggregate()) else {
            return walk_return(self, node);
        };
        let filled = self.fill(self.cx.node(PlaceResult { span }), self.result, value);
        self.body(span, [filled, self.cx.node(Return { span, value: None })])
    }

    fn fold_call(&mut self, call: &'a from::Call<'a>) -> Expr<'a> {
        let cx = self.cx;
        self.call(call, |args| cx.node(Call { span: call.span, callee: call.callee, args }))
    }

    fn fold_var(&mut self, var: &'a Var) -> Expr<'a> {
        self.value_of(var.span, var.name)
    }

    fn fold_move(&mut self, moved: &'a from::Move) -> Expr<'a> {
        self.value_of(moved.span, moved.name)
    }

    fn fold_zero(&mut self, &from::Zero { span, ty }: &'a from::Zero) -> Expr<'a> {
        let cx = self.cx;
        match ty {
            Type::Scalar(ty) => cx.node(Int { span, ty, value: 0 }),
            Type::Float(format) => {
                let (op, bits) = (
                    sysi_ir::float::Operation::FromBits.on(format),
                    cx.node(Int { span, ty: format.word(), value: 0 }),
                );
                cx.node(Float { span, op, operands: cx.list([bits]) })
            }
            Type::Bool => cx.node(Bool { span, value: false }),
            _ => cx.node(Buffer {
                span,
                ty,
                address: cx.node(Null { span }),
                length: cx.node(Int { span, ty: Scalar::I64, value: 0 }),
            }),
        }
    }

    fn fold_new(&mut self, _: &'a from::New<'a>) -> Expr<'a> {
        unreachable!("whatever takes a struct or an array fills a place with it")
    }

    fn fold_place_var(&mut self, var: &'a PlaceVar) -> Place<'a> {
        self.in_memory.get(&var.name).map_or(Place::Var(var), |&(_, place)| place)
    }

    fn fold_home_ssa(&mut self, home: &'a from::HomeSsa<'a>) -> Home<'a> {
        match self.in_memory.get(&home.name) {
            Some(&(_, place)) => self.cx.node(HomePlace { name: home.name, place }),
            None => walk_home_ssa(self, home),
        }
    }
}
