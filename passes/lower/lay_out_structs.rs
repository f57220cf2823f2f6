//! `slotted` -> `laid-out`: a place becomes an address in a region, and a buffer two values.
//!
//!     (read u8 (element (field (pointee t) bytes) i))
//!  => (load u8 heap (advance (load #address @t t 0) i 1) 0)
//!
//! A small struct or array is copied and cleared scalar by scalar, which leaves its padding alone
//! and lets the optimiser keep its parts in registers.

mod addresses;

use rustc_hash::FxHashMap;

use self::addresses::{At, words_of};
use sysi_framework::Context;
use sysi_framework::analysis::Fresh;
use sysi_ir::abi::{Layouts, Leaf, Passing};
use sysi_ir::form::Build;
use sysi_ir::tree::laid_out::*;
use sysi_ir::tree::{Signatures, slotted as from};
use sysi_ir::{Mode, Name, Region, Span, Type};

/// The most scalars that are copied one by one.
const SMALL: u64 = 16;

pub fn run<'a>(cx: &Context<'a>, program: from::Program<'a>) -> Program<'a> {
    let (layouts, signatures, (types, borrowed, shared, before)) =
        (Layouts::of_module(&program), program.signatures(), Default::default());
    LayOut { cx, layouts, signatures, fresh: Fresh::new("at"), types, borrowed, shared, before }
        .fold_program(program)
}

struct LayOut<'c, 'a> {
    cx: &'c Context<'a>,
    layouts: Layouts,
    signatures: Signatures<'a>,
    fresh: Fresh,
    /// Of the variables that are held as values.
    types: FxHashMap<Name, Type>,
    /// The buffer parameters whose elements are a region of their own.
    borrowed: Vec<Name>,
    /// The regions of the `shared` parameters.
    shared: Vec<Region>,
    /// What must run before the form that is being built.
    before: Vec<Expr<'a>>,
}

impl<'a> LayOut<'_, 'a> {
    fn form(&mut self, span: Span, build: impl FnOnce(&mut Self) -> Vec<Expr<'a>>) -> Expr<'a> {
        let outer = self.before.len();
        let forms = build(self);
        match self.cx.list(self.before.drain(outer..).chain(forms)) {
            &[only] if !matches!(only, Expr::Bind(_)) => only,
            body => self.cx.node(Do { span, body }),
        }
    }

    fn declare(&mut self, name: Name, ty: Type) -> Vec<Name> {
        self.types.insert(name, ty);
        words_of(name, ty)
    }

    fn invoke(
        &mut self,
        span: Span,
        callee: Name,
        result: Option<from::Place<'a>>,
        args: &[from::Arg<'a>],
    ) -> Expr<'a> {
        self.form(span, |this| {
            let by_address = |this: &mut Self, place| {
                let at = this.locate(place);
                (Some(at.region), this.address(at))
            };
            let mut words: Vec<(Option<Region>, Expr)> =
                result.map(|place| by_address(this, place)).into_iter().collect();
            for (&arg, param) in args.iter().zip(this.signatures[&callee].0) {
                words.push(match arg {
                    from::Arg::Value(arg) => (None, this.fold_expr(arg.value)),
                    from::Arg::Lend(arg)
                        if Passing::of(&this.layouts, param.mode, param.ty) == Passing::Pair =>
                    {
                        let (region, pair) = this.pair(arg.ty, arg.place);
                        (matches!(param.ty, Type::Buf(_)).then_some(region), pair)
                    }
                    from::Arg::Lend(&from::ArgLend { place, .. })
                    | from::Arg::Give(&from::ArgGive { place, .. }) => by_address(this, place),
                });
            }
            let (lends, args) = (
                this.cx.list(words.iter().filter_map(|word| word.0)),
                this.cx.list(words.iter().map(|word| word.1)),
            );
            vec![this.cx.node(Invoke { span, callee, lends, args })]
        })
    }

    /// Within one memory every load comes first, so that none has to see past a store.
    fn copy_each(&mut self, span: Span, ty: Type, to: At<'a>, from: At<'a>) -> Vec<Expr<'a>> {
        let is_shared = |at: At| at.region == Region::Shared || self.shared.contains(&at.region);
        let one_memory = to.region == from.region || is_shared(to) && is_shared(from);
        let leaves = self.layouts.leaves(ty);
        let copy = |leaf: &Leaf| {
            let value = self.load(span, leaf.ty, from.plus(leaf.offset));
            let value = if one_memory { self.repeatable(value) } else { value };
            self.store(span, leaf.ty, to.plus(leaf.offset), value)
        };
        leaves.iter().map(copy).collect()
    }

    fn store_each(
        &self,
        span: Span,
        ty: Type,
        to: At<'a>,
        value: impl std::ops::Fn(Type, u32) -> Expr<'a>,
    ) -> Vec<Expr<'a>> {
        self.layouts
            .leaves(ty)
            .iter()
            .map(|leaf| self.store(span, leaf.ty, to.plus(leaf.offset), value(leaf.ty, leaf.offset)))
            .collect()
    }
}

impl<'a> FromSlotted<'a> for LayOut<'_, 'a> {
    fn arena(&self) -> &'a bumpalo::Bump {
        self.cx.arena
    }

    fn fold_fn(
        &mut self,
        &from::Fn { span, name, library, attributes, params, result, clauses, body }: &'a from::Fn<'a>,
    ) -> Decl<'a> {
        let (cx, mut names) = (self.cx, Vec::from_iter(result.is_aggregate().then(Region::result_name)));
        self.fresh.restart();
        self.borrowed = params
            .iter()
            .filter(|param| param.mode != Mode::Value && matches!(param.ty, Type::Buf(_)))
            .map(|param| param.name)
            .collect();
        self.shared = params
            .iter()
            .filter(|param| param.mode == Mode::Shared)
            .map(|param| Region::Named(param.name))
            .collect();
        for param in params {
            let is_pair = Passing::of(&self.layouts, param.mode, param.ty) == Passing::Pair;
            names.extend(self.declare(param.name, if is_pair { param.ty } else { Type::Address }));
        }
        let clauses = cx.list(
            self.fold_clause_list(clauses)
                .iter()
                .copied()
                .chain([cx.node(Arrives { span, names: cx.list(names) })]),
        );
        cx.node(Fn { span, name, library, attributes, params, result, clauses, body: self.fold_expr(body) })
    }

    fn fold_let(&mut self, &from::Let { span, name, ty, value }: &'a from::Let<'a>) -> Expr<'a> {
        self.cx.node(Bind { span, value: self.fold_expr(value), names: self.cx.list(self.declare(name, ty)) })
    }

    fn fold_var(&mut self, var @ &Var { span, name }: &'a Var) -> Expr<'a> {
        let ty = self.types[&name];
        if ty.is_pair() {
            self.pair(ty, self.cx.node(from::PlaceVar { span, name })).1
        } else {
            Expr::Var(var)
        }
    }

    fn fold_read(&mut self, &from::Read { span, ty, place }: &'a from::Read<'a>) -> Expr<'a> {
        self.form(span, |this| match place {
            _ if ty.is_pair() => vec![this.pair(ty, place).1],
            from::Place::Var(var) => vec![this.cx.node(Var { span, name: var.name })],
            _ => {
                let at = this.locate(place);
                vec![this.load(span, ty, at)]
            }
        })
    }

    fn fold_set(&mut self, &from::Set { span, ty, place, value }: &'a from::Set<'a>) -> Expr<'a> {
        let (cx, value) = (self.cx, self.fold_expr(value));
        self.form(span, |this| match place {
            from::Place::Var(var) => {
                vec![cx.node(Assign { span, names: cx.list(words_of(var.name, ty)), value })]
            }
            _ if ty.is_pair() => {
                let (to, names) = (this.locate_once(place), cx.list(words_of(this.fresh.name(), ty)));
                this.before.push(cx.node(Bind { span, names, value }));
                this.store_each(span, ty, to, |_, offset| {
                    cx.node(Var { span, name: names[usize::from(offset > 0)] })
                })
            }
            _ => {
                let to = this.locate(place);
                vec![this.store(span, ty, to, value)]
            }
        })
    }

    fn fold_len(&mut self, node: &'a from::Len<'a>) -> Expr<'a> {
        self.form(node.span, |this| vec![this.elements(node.container, node.place, false).1])
    }

    fn fold_elements(&mut self, node: &'a from::Elements<'a>) -> Expr<'a> {
        self.form(node.span, |this| vec![this.elements(node.container, node.place, false).0.base])
    }

    fn fold_displace(
        &mut self,
        &from::Displace { span, base, index, stride, .. }: &'a from::Displace<'a>,
    ) -> Expr<'a> {
        match (self.fold_expr(base), self.fold_expr(index)) {
            (address, Expr::Int(Int { value: 0, .. })) => address,
            (address, index) => self.cx.node(Advance { span, address, index, stride }),
        }
    }

    fn fold_dma_address(&mut self, &from::DmaAddress { span, name }: &'a from::DmaAddress) -> Expr<'a> {
        self.cx.node(DataAddress { span, name })
    }

    fn fold_buffer(&mut self, node: &'a from::Buffer<'a>) -> Expr<'a> {
        self.cx.node(Values {
            span: node.span,
            words: self.fold_expr_list(self.cx.list([node.address, node.length])),
        })
    }

    fn fold_copy(&mut self, &from::Copy { span, ty, to, from }: &'a from::Copy<'a>) -> Expr<'a> {
        self.form(span, |this| {
            let (to, from, size, align) =
                (this.locate_once(to), this.locate_once(from), this.layouts.size(ty), this.layouts.align(ty));
            if this.layouts.leaf_count(ty) <= SMALL {
                return this.copy_each(span, ty, to, from);
            }
            vec![this.cx.node(CopyBytes {
                span,
                size,
                align,
                to_region: to.region,
                to: this.address(to),
                from_region: from.region,
                from: this.address(from),
            })]
        })
    }

    fn fold_clear(&mut self, &from::Clear { span, ty, place }: &'a from::Clear<'a>) -> Expr<'a> {
        self.form(span, |this| {
            let (to, size, align) = (this.locate_once(place), this.layouts.size(ty), this.layouts.align(ty));
            if this.layouts.leaf_count(ty) <= SMALL {
                return this.store_each(span, ty, to, |_, _| this.int(span, 0));
            }
            vec![this.cx.node(ClearBytes { span, size, align, region: to.region, address: this.address(to) })]
        })
    }

    fn fold_call(&mut self, node: &'a from::Call<'a>) -> Expr<'a> {
        self.invoke(node.span, node.callee, None, node.args)
    }

    fn fold_call_into(&mut self, node: &'a from::CallInto<'a>) -> Expr<'a> {
        self.invoke(node.span, node.callee, Some(node.to), node.args)
    }

    fn fold_home_ssa(&mut self, home: &'a from::HomeSsa<'a>) -> Home<'a> {
        let split = |&word| if let Expr::Values(pair) = word { pair.words.to_vec() } else { vec![word] };
        self.cx.node(HomeSsa {
            name: home.name,
            words: self.cx.list(self.fold_expr_list(home.words).iter().flat_map(split)),
        })
    }

    fn fold_home_place(&mut self, home: &'a from::HomePlace<'a>) -> Home<'a> {
        let at = self.locate(home.place);
        self.cx.node(HomeMem { name: home.name, address: self.address(at) })
    }
}
