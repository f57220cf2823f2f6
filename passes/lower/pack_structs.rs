//! `words-explicit` -> `struct-packed`: calls pass the words of the calling convention.
//!
//! A struct or array that is small enough is packed from its memory before a call or a return, and
//! unpacked into a slot after. An unsigned 32-bit value is sign-extended before, and masked after.
//!
//!     (invoke f (lends @c) c)   ; c points at three bytes
//!  => (call-words f (or (or (load w8 @c c 0) (shl (load w8 @c c 1) 8)) (shl (load w8 @c c 2) 16)))

use sysi_framework::Context;
use sysi_framework::analysis::Fresh;
use sysi_ir::abi::{self, Convention, Layouts, Passing};
use sysi_ir::form::Build;
use sysi_ir::tree::struct_packed::*;
use sysi_ir::tree::{Signatures, words_explicit as from};
use sysi_ir::{BinOp, Mode, Name, Region, Scalar, Span, Type, Width};

pub fn run<'a>(cx: &Context<'a>, program: from::Program<'a>) -> Program<'a> {
    let (layouts, signatures) = (Layouts::of_module(&program), program.signatures());
    PackStructs {
        cx,
        layouts,
        signatures,
        fresh: Fresh::new("word"),
        result: Type::Unit,
        result_words: Vec::new(),
    }
    .fold_program(program)
}

struct PackStructs<'c, 'a> {
    cx: &'c Context<'a>,
    layouts: Layouts,
    signatures: Signatures<'a>,
    fresh: Fresh,
    result: Type,
    result_words: Vec<abi::Word>,
}

fn is_unsigned_32(mode: Mode, ty: Type) -> bool {
    mode == Mode::Value && ty.scalar().is_some_and(|ty| ty.width() == sysi_ir::Width::U32)
}

impl<'a> PackStructs<'_, 'a> {
    fn convention(&self, params: &[Param], result: Type) -> Convention {
        Convention::new(&self.layouts, params.iter().map(|param| (param.mode, param.name, param.ty)), result)
    }

    fn with_word(&self, op: BinOp, lhs: Expr<'a>, value: i64) -> Expr<'a> {
        let span = lhs.span();
        if value == 0 {
            lhs
        } else {
            self.cx.node(Compute { span, op, lhs, rhs: self.cx.node(Word { span, value }) })
        }
    }

    fn widened(&self, operand: Expr<'a>) -> Expr<'a> {
        self.cx.node(Sext { span: operand.span(), width: Width::I32, operand })
    }

    fn masked(&self, word: Expr<'a>) -> Expr<'a> {
        self.with_word(BinOp::And, word, Width::U32.mask())
    }

    fn bind(&self, names: &[Name], value: Expr<'a>) -> Expr<'a> {
        self.cx.node(Bind { span: value.span(), names: self.cx.list(names.iter().copied()), value })
    }

    fn body(&self, span: Span, forms: Vec<Expr<'a>>) -> Expr<'a> {
        if let [only] = forms[..] { only } else { self.cx.node(Do { span, body: self.cx.list(forms) }) }
    }

    fn word_names(&mut self, words: &[abi::Word]) -> Vec<Name> {
        words.iter().map(|_| self.fresh.name()).collect()
    }

    /// The words of the value that the variable `pointer` points at.
    fn pack(&self, span: Span, ty: Type, region: Region, pointer: Name, shapes: &[abi::Word]) -> Expr<'a> {
        let (cx, leaves) = (self.cx, self.layouts.leaves(ty));
        let word = |number: usize| {
            let placed = leaves
                .iter()
                .filter(|leaf| abi::Word::holding(shapes, leaf.offset).0 == number)
                .map(|leaf| {
                    let unsigned = [Scalar::W8, Scalar::W16, Scalar::W32, Scalar::W64]
                        [leaf.width.bytes().ilog2() as usize];
                    let load = cx.node(Load {
                        span,
                        ty: shapes[number].float().map_or(unsigned.into(), Type::Float),
                        region,
                        address: cx.node(Var { span, name: pointer }),
                        offset: leaf.offset,
                    });
                    self.with_word(BinOp::Shl, load, abi::Word::holding(shapes, leaf.offset).1.into())
                });
            placed
                .reduce(|lhs, rhs| cx.node(Compute { span, op: BinOp::Or, lhs, rhs }))
                .unwrap_or(cx.node(Word { span, value: 0 }))
        };
        // C takes an enum with no fields for its tag, and on RV64 a `uint32_t` travels sign-extended.
        let is_tag =
            !self.layouts.variants(ty).is_empty() && matches!(leaves[..], [only] if only.width.bytes() == 4);
        let word = |number| {
            if is_tag && self.layouts.target.register_bytes() == 8 {
                self.widened(word(number))
            } else {
                word(number)
            }
        };
        cx.node(Values { span, words: cx.list((0..shapes.len()).map(word)) })
    }

    fn unpack(
        &self,
        span: Span,
        ty: Type,
        region: Region,
        pointer: Name,
        (words, shapes): (&[Name], &[abi::Word]),
    ) -> Vec<Expr<'a>> {
        let (cx, leaves) = (self.cx, self.layouts.leaves(ty).into_iter());
        let stores = leaves.map(|leaf| {
            let (index, low) = abi::Word::holding(shapes, leaf.offset);
            let value = self.with_word(BinOp::Shr, cx.node(Var { span, name: words[index] }), low.into());
            cx.node(Store {
                span,
                ty: leaf.ty,
                region,
                address: cx.node(Var { span, name: pointer }),
                offset: leaf.offset,
                value,
            })
        });
        stores.collect()
    }

    /// A slot that takes over the name, and so the region, of a parameter.
    fn own_slot(&self, span: Span, name: Name, ty: Type) -> [Expr<'a>; 2] {
        [self.cx.node(Slot { span, name, ty }), self.bind(&[name], self.cx.node(SlotAddress { span, name }))]
    }

    fn returned(&self, span: Span, value: Option<Expr<'a>>) -> Option<Expr<'a>> {
        if Passing::of(&self.layouts, Mode::Value, self.result) != Passing::Packed {
            return value.map(|value| {
                if is_unsigned_32(Mode::Value, self.result) { self.widened(value) } else { value }
            });
        }
        let words = self.pack(
            span,
            self.result,
            Region::Named(Region::result_name()),
            Region::result_name(),
            &self.result_words,
        );
        Some(self.body(span, value.into_iter().chain([words]).collect()))
    }
}

impl<'a> FromWordsExplicit<'a> for PackStructs<'_, 'a> {
    fn arena(&self) -> &'a bumpalo::Bump {
        self.cx.arena
    }

    fn fold_fn(
        &mut self,
        &from::Fn { span, name, library, attributes, params, result, clauses, body }: &'a from::Fn<'a>,
    ) -> Decl<'a> {
        let (cx, mut received, mut forms) = (self.cx, Vec::new(), Vec::new());
        let names_of = |clause: &from::Clause<'a>| {
            if let from::Clause::Arrives(node) = clause { node.names } else { &[] }
        };
        let mut arriving = clauses.iter().flat_map(names_of).copied();
        self.fresh.restart();
        let convention = self.convention(params, result);
        (self.result, self.result_words) = (result, convention.results.clone());
        match result.is_aggregate().then(|| arriving.next()).flatten() {
            Some(pointer) if convention.result == Passing::Packed => {
                forms.extend(self.own_slot(span, pointer, result))
            }
            pointer => received.extend(pointer),
        }
        for (&Param { span, mode, ty, .. }, (passing, range)) in params.iter().zip(&convention.params) {
            let (name, shapes) =
                (arriving.next().expect("a name for each word"), &convention.arguments[range.clone()]);
            if *passing == Passing::Packed {
                let words = self.word_names(shapes);
                forms.extend(self.own_slot(span, name, ty).into_iter().chain(self.unpack(
                    span,
                    ty,
                    Region::Named(name),
                    name,
                    (&words, shapes),
                )));
                received.extend(words);
            } else if is_unsigned_32(mode, ty) || mode == Mode::Value && shapes[0].is_loose(ty) {
                received.push(self.fresh.name());
                let word = cx.node(Var { span, name: received[received.len() - 1] });
                forms.push(self.bind(
                    &[name],
                    if ty.float().is_some() { self.widened(word) } else { self.masked(word) },
                ));
            } else {
                received.push(name);
                received.extend(
                    arriving.by_ref().take((Passing::of(&self.layouts, mode, ty) == Passing::Pair).into()),
                );
            }
        }
        let body = self.fold_expr(body);
        forms.extend(self.returned(span, Some(body)));
        let clauses = cx.list(
            self.fold_clause_list(clauses)
                .iter()
                .copied()
                .chain([cx.node(Receives { span, names: cx.list(received) })]),
        );
        cx.node(Fn { span, name, library, attributes, params, result, clauses, body: self.body(span, forms) })
    }

    fn fold_return(&mut self, node: &'a from::Return<'a>) -> Expr<'a> {
        let value = node.value.map(|value| self.fold_expr(value));
        self.cx.node(Return { span: node.span, value: self.returned(node.span, value) })
    }

    fn fold_invoke(&mut self, &from::Invoke { span, callee, lends, args }: &'a from::Invoke<'a>) -> Expr<'a> {
        let (cx, (params, result)) = (self.cx, self.signatures[&callee]);
        let (mut forms, mut words, mut kept, mut regions, mut destination) =
            (Vec::new(), Vec::new(), Vec::new(), lends.iter().copied(), None);
        let convention = self.convention(params, result);
        let hidden = result.is_aggregate().then_some((
            Mode::Value,
            result,
            convention.result,
            &convention.results[..],
        ));
        let passed = params.iter().zip(&convention.params).map(|(param, (passing, range))| {
            (param.mode, param.ty, *passing, &convention.arguments[range.clone()])
        });
        for (at, ((mode, ty, passing, shapes), &arg)) in
            hidden.into_iter().chain(passed).zip(self.fold_expr_list(args)).enumerate()
        {
            let region = sysi_ir::abi::points_at_region(mode, ty).then(|| regions.next()).flatten();
            let Some(region) = region.filter(|_| passing == Passing::Packed) else {
                words.push(if is_unsigned_32(mode, ty) { self.widened(arg) } else { arg });
                kept.extend(region);
                continue;
            };
            let pointer = self.fresh.name();
            forms.push(self.bind(&[pointer], arg));
            match at == 0 && hidden.is_some() {
                true => destination = Some((region, pointer)),
                false => words.push(self.pack(span, ty, region, pointer, shapes)),
            }
        }
        let call = cx.node(CallWords { span, callee, lends: cx.list(kept), args: cx.list(words) });
        if let Some((region, pointer)) = destination {
            let words = self.word_names(&convention.results);
            forms.extend([self.bind(&words, call)].into_iter().chain(self.unpack(
                span,
                result,
                region,
                pointer,
                (&words, &convention.results),
            )));
            return cx.node(Do { span, body: cx.list(forms) });
        }
        forms.push(match &convention.results[..] {
            [word] if word.is_loose(result) => self.widened(call),
            _ if is_unsigned_32(Mode::Value, result) => self.masked(call),
            _ => call,
        });
        self.body(span, forms)
    }
}
