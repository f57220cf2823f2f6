//! `typed` -> `guarded`: writes the contracts that a programmer would, had types no `where` and structs no `invariant`.
//!
//!     (fn f ((mut p Percent)) ...)  =>  (requires (kept p (Percent#1 p)))  (ensures (kept p (Percent#1 p)))
//!     (narrow Percent e)            =>  (such-that #kept1 e (assert invariant (Percent#1 #kept1)))
//!
//! Claim: what a type says is proved wherever the language requires it. These claims are proved like written ones, so a
//! mistake here loses an error or a fact, and no safety. One alone is assumed: that of a global that is no struct, when
//! it is opened. It is proved of the first value and on each way out.

mod claims;
#[path = "pieces.rs"]
mod pieces;
pub mod predicates;
mod writes;

use rustc_hash::FxHashMap;
use sysi_framework::{Context, Fresh};
use sysi_ir::abi::Layouts;
use sysi_ir::abi::hardware::Instruction;
use sysi_ir::abi::platform::BUILT_IN_PREFIX;
use sysi_ir::form::Build;
use sysi_ir::tree::guarded::{self as to, *};
use sysi_ir::tree::{Signatures, typed as from};
use sysi_ir::{Attributes, Mode, Name, Scalar, Span, Storage, Type};

use self::AttachInvariants as Builder;
use self::claims::Root;
use self::pieces::places::{base_of, spec_of_place};
use self::predicates::Predicates;

pub fn run<'a>(cx: &Context<'a>, program: from::Program<'a>) -> Program<'a> {
    let (predicates, written, data, statics, haunted, variables, in_scope, guards) = Default::default();
    let (layouts, fresh, signatures) =
        (&Layouts::of_module(&program), Fresh::new("kept"), program.signatures());
    let mut pass = AttachInvariants {
        cx,
        layouts,
        fresh,
        signatures,
        predicates,
        written,
        data,
        statics,
        haunted,
        variables,
        in_scope,
        is_data: false,
        guards,
    };
    program.decls.iter().for_each(|&decl| pass.note_struct(decl));
    if !pass.predicates.are_none() {
        program.decls.iter().for_each(|&decl| pass.note(decl));
    }
    let decls = pass.fold_decl_list(program.decls).iter().copied();
    Program { target: program.target, decls: cx.list(decls.chain(pass.guards)) }
}

struct AttachInvariants<'t, 'c, 'a> {
    cx: &'c Context<'a>,
    layouts: &'t Layouts,
    fresh: Fresh,
    signatures: Signatures<'a>,
    predicates: Predicates,
    /// The places of each `spec`, and of its body. Those of a predicate are its clause and its claim.
    written: FxHashMap<Name, [Span; 2]>,
    data: FxHashMap<Name, Type>,
    statics: Vec<Name>,
    /// The structs that have a ghost field anywhere in them.
    haunted: Vec<Type>,
    /// The variables of the present function whose types say something of them, and those of them that are in scope.
    variables: FxHashMap<Name, Type>,
    in_scope: Vec<Root<'a>>,
    /// In the value of a constant or a global, which has a guard instead.
    is_data: bool,
    guards: Vec<Decl<'a>>,
}

impl<'a> AttachInvariants<'_, '_, 'a> {
    fn note_struct(&mut self, decl: from::Decl<'a>) {
        let from::Decl::Struct(node) = decl else { return };
        let predicate = |clause: &from::Clause| {
            if let from::Clause::Predicate(it) = clause { Some(it.name) } else { None }
        };
        self.predicates.add(self.layouts, node.name, node.clauses.iter().filter_map(predicate).collect());
        let has_own = node.clauses.iter().any(|it| matches!(it, from::Clause::GhostField(_)));
        if has_own || node.members.iter().any(|it| self.holds_ghosts(it.ty)) {
            self.haunted.push(Type::Struct(node.name));
        }
    }

    fn note(&mut self, decl: from::Decl<'a>) {
        match decl {
            from::Decl::SpecFn(node) => _ = self.written.insert(node.name, [node.span, node.body.span()]),
            from::Decl::Const(node) => _ = self.data.insert(node.name, node.ty),
            from::Decl::Global(node) => {
                self.data.insert(node.name, node.ty);
                self.statics.extend((node.storage == Storage::Static).then_some(node.name));
            }
            from::Decl::Struct(_) | from::Decl::Fn(_) | from::Decl::Extern(_) | from::Decl::Lemma(_) => {}
        }
    }

    fn holds_ghosts(&self, ty: Type) -> bool {
        ty.element().map_or(self.haunted.contains(&ty), |element| self.holds_ghosts(element))
    }

    fn declare(&mut self, span: Span, name: Name, ty: Type) {
        if self.predicates.constrain(ty) {
            self.variables.insert(name, ty);
            self.in_scope.push(self.root(span, name, ty));
        }
    }

    fn scoped<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.in_scope.len();
        let result = work(self);
        self.in_scope.truncate(outer);
        result
    }

    fn after(&mut self, first: Vec<Clause<'a>>, own: &'a [from::Clause<'a>]) -> &'a [Clause<'a>] {
        self.cx.list(first.into_iter().chain(self.fold_clause_list(own).iter().copied()))
    }

    /// `infer-frames` drops those of the variables that the loop leaves alone.
    fn loop_clauses(&mut self, own: &'a [from::Clause<'a>]) -> &'a [Clause<'a>] {
        let kept = self.invariants(&self.in_scope.clone());
        self.after(kept, own)
    }

    /// Adds a function, which nothing calls, whose proof is that a first value is as its type says. The interpreter has
    /// seen to that for a struct that it computed, but for its ghosts.
    fn first_value(&mut self, name: Name, result: Type, value: from::Expr<'a>, computed: bool) -> Expr<'a> {
        let (span, body) = (value.span(), self.fold_expr(value));
        let is_checked =
            computed && !self.predicates.need_guard(self.layouts, result) && !self.holds_ghosts(result);
        if self.predicates.constrain(result) && !is_checked {
            let (name, attributes) = (
                Name::new(&format!("{BUILT_IN_PREFIX}value:{name}")),
                Attributes { local: true, ..Attributes::default() },
            );
            let clauses = self.cx.list(self.contract(span, &[], result));
            self.guards.push(self.cx.node(Fn {
                span,
                name,
                library: true,
                attributes,
                params: &[],
                result,
                clauses,
                body,
            }));
        }
        body
    }

    /// Only a whole variable can hold a struct whose invariant is broken.
    fn taken(&mut self, place: from::Place<'a>, value: Expr<'a>, ty: Type) -> Expr<'a> {
        if matches!(place, from::Place::Var(_) | from::Place::Global(_)) {
            self.whole(value, ty)
        } else {
            value
        }
    }
}

impl<'a> FromTyped<'a> for AttachInvariants<'_, '_, 'a> {
    fn arena(&self) -> &'a bumpalo::Bump {
        self.cx.arena
    }

    fn fold_decl(&mut self, decl: from::Decl<'a>) -> Decl<'a> {
        self.fresh.restart();
        (self.variables, self.in_scope) = Default::default();
        self.is_data = matches!(decl, from::Decl::Const(_) | from::Decl::Global(_));
        walk_decl(self, decl)
    }

    fn fold_struct(
        &mut self,
        &from::Struct { span, name, attributes, members, clauses }: &'a from::Struct<'a>,
    ) -> Decl<'a> {
        let (ty, own) = (Type::Struct(name), self.fold_clause_list(clauses));
        let root = self.layouts.base(ty).is_none().then(|| self.root(span, "self".into(), ty));
        let (ghosts, others) =
            own.split_at(own.iter().take_while(|it| matches!(it, Clause::GhostField(_))).count());
        let clauses = self.cx.list([ghosts, &self.invariants(root.as_slice()), others].concat());
        self.cx.node(Struct { span, name, attributes, members, clauses })
    }

    fn fold_const(
        &mut self,
        &from::Const { span, name, ty, value, computed }: &'a from::Const<'a>,
    ) -> Decl<'a> {
        self.cx.node(Const { span, name, ty, value: self.first_value(name, ty, value, computed), computed })
    }

    fn fold_global(
        &mut self,
        &from::Global { span, name, storage, attributes, ty, value, computed }: &'a from::Global<'a>,
    ) -> Decl<'a> {
        let value = self.first_value(name, ty, value, computed);
        self.cx.node(Global { span, name, storage, attributes, ty, value, computed })
    }

    /// An instruction asks nothing of what it is lent.
    fn fold_extern(
        &mut self,
        &from::Extern { span, name, library, params, result, clauses }: &'a from::Extern<'a>,
    ) -> Decl<'a> {
        let contract = if Instruction::of_symbol(name).is_none() {
            self.contract(span, params, result)
        } else {
            Vec::new()
        };
        self.cx.node(Extern { span, name, library, params, result, clauses: self.after(contract, clauses) })
    }

    fn fold_fn(
        &mut self,
        &from::Fn { span, name, library, attributes, params, result, clauses, body }: &'a from::Fn<'a>,
    ) -> Decl<'a> {
        let (cx, contract) = (self.cx, self.contract(span, params, result));
        for param in params {
            // A shared one is reached only by `atomic`.
            match param.mode {
                Mode::Shared => self.scoped(|this| this.declare(param.span, param.name, param.ty)),
                Mode::Value | Mode::Ref | Mode::Mut => self.declare(param.span, param.name, param.ty),
            }
        }
        for &name in self.statics.iter().filter(|_| name == "main") {
            self.in_scope.push(Root {
                name,
                ty: self.data[&name],
                value: cx.node(SpecGlobal { span, name }),
            });
        }
        let (clauses, body) = (self.after(contract, clauses), self.fold_expr(body));
        cx.node(Fn { span, name, library, attributes, params, result, clauses, body })
    }

    fn fold_do(&mut self, node: &'a from::Do<'a>) -> Expr<'a> {
        self.scoped(|this| walk_do(this, node))
    }

    fn fold_let(&mut self, node: &'a from::Let<'a>) -> Expr<'a> {
        let folded = walk_let(self, node);
        self.declare(node.span, node.name, node.ty);
        folded
    }

    /// What a pattern binds is a value, and so has no `where`.
    fn fold_match(&mut self, &from::Match { span, ty, of, subject, cases }: &'a from::Match<'a>) -> Expr<'a> {
        let (cx, layouts, subject) = (self.cx, self.layouts, self.fold_place(subject));
        let case = |&case: &from::Case<'a>| {
            self.scoped(|this| {
                for binding in case.bindings {
                    let field = layouts
                        .as_enum(layouts.strip(of))
                        .and_then(|it| layouts.field(it.name, binding.field));
                    this.declare(span, binding.name, layouts.strip(field.expect("a valid field").ty));
                }
                this.fold_case(case)
            })
        };
        cx.node(Match { span, ty, of, subject, cases: cx.list(cases.iter().map(case)) })
    }

    fn fold_while(&mut self, &from::While { span, test, clauses, body }: &'a from::While<'a>) -> Expr<'a> {
        let (test, clauses, body) = (self.fold_expr(test), self.loop_clauses(clauses), self.fold_expr(body));
        self.cx.node(While { span, test, clauses, body })
    }

    fn fold_for(
        &mut self,
        &from::For { span, index, ty, visited, lo, hi, clauses, body }: &'a from::For<'a>,
    ) -> Expr<'a> {
        let (lo, hi, clauses) = (self.fold_expr(lo), self.fold_expr(hi), self.loop_clauses(clauses));
        self.cx.node(For { span, index, ty, visited, lo, hi, clauses, body: self.fold_expr(body) })
    }

    fn fold_narrow(&mut self, node: &'a from::Narrow<'a>) -> Expr<'a> {
        let value = self.fold_expr(node.value);
        self.such_that(value, self.layouts.strip(node.ty), |this, it| this.where_claims(node.ty, it))
    }

    fn fold_new(&mut self, node: &'a from::New<'a>) -> Expr<'a> {
        let made = walk_new(self, node);
        self.whole(made, node.ty)
    }

    /// A struct is not made until it has its ghost fields.
    fn fold_such_that(
        &mut self,
        node @ &from::SuchThat { span, name, ty, .. }: &'a from::SuchThat<'a>,
    ) -> Expr<'a> {
        let from::Expr::New(new) = node.value else { return walk_such_that(self, node) };
        let (value, proof) = (walk_new(self, new), self.fold_proof(node.proof));
        self.whole(self.cx.node(SuchThat { span, name, ty, value, proof }), ty)
    }

    fn fold_zero(&mut self, node: &'a Zero) -> Expr<'a> {
        self.blank(Expr::Zero(node), node.ty)
    }

    /// Cells start with no elements.
    fn fold_allocate(&mut self, node: &'a from::Allocate<'a>) -> Expr<'a> {
        let made = walk_allocate(self, node);
        if let Type::Cells(_) = node.ty { made } else { self.blank(made, node.ty) }
    }

    fn fold_var(&mut self, var: &'a Var) -> Expr<'a> {
        let ty = self.variables.get(&var.name).map(|&ty| self.layouts.strip(ty));
        ty.map_or(Expr::Var(var), |ty| self.whole(Expr::Var(var), ty))
    }

    fn fold_read(&mut self, node: &'a from::Read<'a>) -> Expr<'a> {
        let value = walk_read(self, node);
        self.taken(node.place, value, node.ty)
    }

    fn fold_set(&mut self, &from::Set { span, ty, place, value }: &'a from::Set<'a>) -> Expr<'a> {
        let (cx, place, value) = (self.cx, self.fold_place(place), self.fold_expr(value));
        self.writing(Type::Unit, &mut [place], |it| cx.node(Set { span, ty, place: it[0], value }))
    }

    fn fold_replace(&mut self, node @ &from::Replace { span, ty, .. }: &'a from::Replace<'a>) -> Expr<'a> {
        let (cx, place, value) = (self.cx, self.fold_place(node.place), self.fold_expr(node.value));
        let old = self.writing(ty, &mut [place], |it| cx.node(Replace { span, ty, place: it[0], value }));
        self.taken(node.place, old, ty)
    }

    /// What is written lies in the row, as an element does.
    fn fold_store_bytes(
        &mut self,
        &from::StoreBytes { span, ty, container, row, at, value, big }: &'a from::StoreBytes<'a>,
    ) -> Expr<'a> {
        let (cx, base, at, value) =
            (self.cx, self.fold_place(row), self.fold_expr(at), self.fold_expr(value));
        let element = cx.node(PlaceElement { span, container, base, index: self.int(Scalar::I64, 0) });
        self.writing(Type::Unit, &mut [element], |it| {
            cx.node(StoreBytes { span, ty, container, row: base_of(it[0]).unwrap_or(base), at, value, big })
        })
    }

    fn fold_call(&mut self, node @ &from::Call { span, callee, .. }: &'a from::Call<'a>) -> Expr<'a> {
        if self.predicates.are_none() {
            return walk_call(self, node);
        }
        let (cx, mut args) = (self.cx, self.fold_arg_list(node.args).to_vec());
        let written = |arg: &Arg<'a>| {
            if let Arg::Lend(lent) = *arg { Some(lent).filter(|it| it.mode != Mode::Ref) } else { None }
        };
        let mut places: Vec<_> = args.iter().filter_map(written).map(|lent| lent.place).collect();
        self.writing(self.layouts.strip(self.signatures[&callee].1), &mut places, |places| {
            for ((lent, arg), &place) in
                args.iter_mut().filter_map(|arg| Some((written(arg)?, arg))).zip(places)
            {
                *arg = cx.node(ArgLend { place, ..*lent });
            }
            cx.node(Call { span, callee, args: cx.list(args) })
        })
    }

    fn fold_proof_set(&mut self, node: &'a from::ProofSet<'a>) -> Proof<'a> {
        let (span, set, place) = (node.span, walk_proof_set(self, node), self.fold_spec(node.place));
        match self.ghost_claims(place).1 {
            claims if claims.is_empty() => set,
            claims => self.cx.node(ProofDo { span, steps: self.cx.list([set, self.proof_of(span, claims)]) }),
        }
    }

    /// What the loops inside say of the place's root covers its other name.
    fn fold_borrow(
        &mut self,
        &from::Borrow { span, mode, name, ty, place, result, body }: &'a from::Borrow<'a>,
    ) -> Expr<'a> {
        self.scoped(|this| this.declare(span, name, ty));
        let (cx, place, mut body) = (self.cx, self.fold_place(place), self.fold_expr(body));
        if mode == Mode::Mut {
            let claims =
                [self.claims(ty, spec_of_place(cx, None, place)), self.enclosing_claims(place)].concat();
            body = self.proving_after(span, claims, result, body);
        }
        cx.node(Borrow { span, mode, name, ty, place, result, body })
    }

    fn fold_atomic(
        &mut self,
        &from::Atomic { span, ty, owner, place, body }: &'a from::Atomic<'a>,
    ) -> Expr<'a> {
        let (cx, place) = (self.cx, self.fold_place(place));
        let root =
            if let Place::Var(&PlaceVar { name, .. }) | Place::Global(&PlaceGlobal { name, .. }) = place {
                self.declared_type(place).map(|ty| Root { name, ty, value: spec_of_place(cx, None, place) })
            } else {
                None
            };
        let mut body = self.scoped(|this| {
            this.in_scope.extend(root);
            this.fold_expr(body)
        });
        if let Some(root) = root.filter(|root| self.predicates.need_guard(self.layouts, root.ty)) {
            let assume =
                |claim: Spec<'a>| cx.node(Prove { span, proof: cx.node(ProofAssume { span, claim }) });
            let (steps, claims) =
                (self.kept(root).into_iter().map(assume).collect(), self.claims(root.ty, root.value));
            body = self.block(span, steps, self.proving_after(span, claims, ty, body));
        }
        cx.node(Atomic { span, ty, owner, place, body })
    }
}
