//! What each function may write and open, through its callees.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::path::{Path, Root, Step};
use sysi_ir::abi::hardware::Instruction;
use sysi_ir::tree::moves_explicit::visit::{self, Visit};
use sysi_ir::tree::moves_explicit::*;
use sysi_ir::{Mode, Name, Type};

pub type Paths = IndexSet<Path, FxBuildHasher>;

#[derive(Clone, Default, PartialEq)]
pub struct Effects {
    pub writes: Paths,
    pub opens: FxHashSet<Opened>,
    pub enables_interrupts: bool,
}

/// A place that `atomic` opens.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Opened {
    pub ty: Type,
    /// `None` for a `shared` parameter, which may be any place of its type.
    pub global: Option<Name>,
}

impl Opened {
    pub fn by(node: &Atomic) -> Opened {
        Opened {
            ty: node.owner,
            global: if let Place::Global(global) = node.place { Some(global.name) } else { None },
        }
    }

    pub fn may_be(self, other: Opened) -> bool {
        self.ty == other.ty && self.global.zip(other.global).is_none_or(|(one, other)| one == other)
    }
}

pub struct Summaries<'a>(FxHashMap<Name, (&'a [Param], Effects)>);

impl<'a> Summaries<'a> {
    /// An extern for which `is_rejected` holds stands for a function with an error. Taking it to do
    /// nothing keeps that error from causing others in its callers.
    pub fn infer(decls: &[Decl<'a>], is_rejected: impl std::ops::Fn(Name) -> bool) -> Summaries<'a> {
        let mut summaries = Summaries(FxHashMap::default());
        let mut pending = IndexMap::<Name, &Fn, FxBuildHasher>::default();
        for &decl in decls {
            match decl {
                Decl::Fn(function) => {
                    summaries.0.insert(function.name, (function.params, Effects::default()));
                    pending.insert(function.name, function);
                }
                Decl::Extern(function) => {
                    let effects = if function.name == Instruction::EnableInterrupts.symbol() {
                        Effects { enables_interrupts: true, ..Effects::default() }
                    } else if is_rejected(function.name) {
                        Effects::default()
                    } else {
                        all_allowed(function.params)
                    };
                    summaries.0.insert(function.name, (function.params, effects));
                }
                Decl::Struct(_) | Decl::SpecFn(_) | Decl::Lemma(_) | Decl::Data(_) => {}
            }
        }
        pending.reverse();
        let mut callers: FxHashMap<Name, IndexMap<Name, &Fn>> = FxHashMap::default();
        while let Some((name, function)) = pending.pop() {
            let mut found = Found::new(&summaries);
            found.visit_expr(function.body);
            found
                .callees
                .iter()
                .for_each(|&callee| _ = callers.entry(callee).or_default().insert(name, function));
            let mut effects = found.effects;
            let is_mut = |root| {
                function.params.iter().any(|param| param.mode == Mode::Mut && root == Root::Var(param.name))
            };
            effects.writes.retain(|path| is_mut(path.root));
            if summaries.0[&name].1 != effects {
                summaries.0.insert(name, (function.params, effects));
                pending.extend(callers.get(&name).into_iter().flatten());
            }
        }
        summaries
    }

    pub fn of(&self, function: Name) -> &Effects {
        &self.0[&function].1
    }

    /// What a loop may write of the variables that it does not declare.
    pub fn of_loop(&self, node: &'a Loop<'a>) -> Paths {
        let mut found = Found::new(self);
        found.visit_expr(Expr::Loop(node));
        found
            .effects
            .writes
            .retain(|path| !matches!(path.root, Root::Var(name) if found.declared.contains(&name)));
        found.effects.writes
    }
}

fn all_allowed(params: &[Param]) -> Effects {
    let mut effects = Effects::default();
    for param in params {
        let whole = Path::whole(Root::Var(param.name));
        match (param.mode, param.ty) {
            (Mode::Mut, Type::Buf(_)) => effects.writes.insert(whole.then(&[Step::Element])),
            (Mode::Mut, _) => effects.writes.insert(whole),
            (Mode::Shared, ty) => effects.opens.insert(Opened { ty, global: None }),
            _ => continue,
        };
    }
    effects
}

struct Found<'s, 'a> {
    summaries: &'s Summaries<'a>,
    effects: Effects,
    declared: FxHashSet<Name>,
    callees: Vec<Name>,
}

impl<'s, 'a> Found<'s, 'a> {
    fn new(summaries: &'s Summaries<'a>) -> Self {
        Found { summaries, effects: Effects::default(), declared: FxHashSet::default(), callees: Vec::new() }
    }

    fn call(&mut self, call: &Call<'a>) {
        let (params, callee) = &self.summaries.0[&call.callee];
        self.callees.push(call.callee);
        self.effects.opens.extend(&callee.opens);
        self.effects.enables_interrupts |= callee.enables_interrupts;
        for (arg, param) in call.args.iter().zip(*params) {
            let Arg::Lend(arg) = arg else { continue };
            let (lent, inner) =
                (Path::of(arg.place), callee.writes.iter().filter(|path| path.root == Root::Var(param.name)));
            self.effects.writes.extend(inner.map(|path| lent.clone().then(&path.steps)));
            self.effects.writes.extend((arg.mode == Mode::Shared).then_some(lent));
        }
    }
}

impl<'a> Visit<'a> for Found<'_, 'a> {
    fn visit_expr(&mut self, expr: Expr<'a>) {
        match expr {
            Expr::Let(&Let { name, .. }) | Expr::SuchThat(&SuchThat { name, .. }) => {
                _ = self.declared.insert(name)
            }
            Expr::Set(&Set { place, .. }) | Expr::Replace(&Replace { place, .. }) => {
                _ = self.effects.writes.insert(Path::of(place))
            }
            Expr::Atomic(node) => _ = self.effects.opens.insert(Opened::by(node)),
            Expr::Call(node) => self.call(node),
            Expr::Int(_)
            | Expr::Bool(_)
            | Expr::Var(_)
            | Expr::Read(_)
            | Expr::Len(_)
            | Expr::Do(_)
            | Expr::Discard(_)
            | Expr::If(_)
            | Expr::Break(_)
            | Expr::Continue(_)
            | Expr::Return(_)
            | Expr::Binary(_)
            | Expr::Unary(_)
            | Expr::Logic(_)
            | Expr::Convert(_)
            | Expr::Float(_)
            | Expr::New(_)
            | Expr::Zero(_)
            | Expr::Allocate(_)
            | Expr::Free(_)
            | Expr::Displace(_)
            | Expr::DmaAddress(_)
            | Expr::MmioRead(_)
            | Expr::MmioWrite(_)
            | Expr::Dissolve(_)
            | Expr::Prove(_)
            | Expr::Loop(_)
            | Expr::Move(_) => {}
        }
        visit::walk_expr(self, expr);
    }

    fn visit_proof(&mut self, proof: Proof<'a>) {
        if let Proof::Ghost(step) = proof {
            self.declared.insert(step.name);
        } else if let Proof::Set(step) = proof {
            self.effects.writes.insert(Path::of_ghost(step.place));
        }
        visit::walk_proof(self, proof);
    }

    fn visit_spec(&mut self, _: Spec<'a>) {}
}
