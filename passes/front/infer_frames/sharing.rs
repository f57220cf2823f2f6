//! Refuses opening two places that may be the same, and enabling interrupts while one is open or in a handler.
//!
//! Claim: none of that can happen through calls either, since what a function does counts for all that reach it.

use rustc_hash::{FxHashMap, FxHashSet};
use sysi_framework::Context;
use sysi_ir::abi::hardware::{Instruction, handler_cause};
use sysi_ir::tree::moves_explicit::visit::{self, Visit};
use sysi_ir::tree::moves_explicit::*;
use sysi_ir::{Code, Diagnostic, Mode, Name, Span, Type};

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

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Effect {
    Opens(Opened),
    EnablesInterrupts,
}

/// What each function does itself, and who calls it.
struct Direct {
    current: Name,
    effects: Vec<(Name, Effect)>,
    callers: FxHashMap<Name, Vec<Name>>,
}

impl<'a> Visit<'a> for Direct {
    fn visit_expr(&mut self, expr: Expr<'a>) {
        if let Expr::Atomic(node) = expr {
            self.effects.push((self.current, Effect::Opens(Opened::by(node))));
        } else if let Expr::Call(call) = expr {
            self.callers.entry(call.callee).or_default().push(self.current);
        }
        visit::walk_expr(self, expr);
    }

    fn visit_spec(&mut self, _: Spec<'a>) {}
}

/// An extern may open what it is lent, unless it stands for a function with an error.
pub fn check<'a>(cx: &Context<'a>, program: Program<'a>) {
    let enable = Instruction::EnableInterrupts.symbol();
    let mut direct = Direct {
        current: enable,
        effects: vec![(enable, Effect::EnablesInterrupts)],
        callers: FxHashMap::default(),
    };
    for &decl in program.decls {
        if let Decl::Fn(function) = decl {
            direct.current = function.name;
            direct.visit_expr(function.body);
        } else if let Decl::Extern(function) = decl {
            let shared =
                function.params.iter().filter(|it| it.mode == Mode::Shared && !cx.is_rejected(function.name));
            direct
                .effects
                .extend(shared.map(|it| (function.name, Effect::Opens(Opened { ty: it.ty, global: None }))));
        }
    }
    let mut sharing = Sharing { cx, effects: FxHashMap::default(), open: Vec::new(), in_handler: false };
    while let Some((name, effect)) = direct.effects.pop() {
        if sharing.effects.entry(name).or_default().insert(effect) {
            direct
                .effects
                .extend(direct.callers.get(&name).into_iter().flatten().map(|&caller| (caller, effect)));
        }
    }
    for &decl in program.decls {
        let Decl::Fn(function) = decl else { continue };
        sharing.in_handler = handler_cause(function.name).is_some();
        cx.about(function.name, || sharing.visit_expr(function.body));
    }
}

struct Sharing<'c, 'a> {
    cx: &'c Context<'a>,
    effects: FxHashMap<Name, FxHashSet<Effect>>,
    /// The place of each enclosing `atomic`.
    open: Vec<(Opened, Span)>,
    in_handler: bool,
}

impl Sharing<'_, '_> {
    fn check_not_open(&self, span: Span, who: &str, opens: impl std::ops::Fn(Opened) -> bool) {
        if let Some(&(Opened { ty: owner, .. }, at)) = self.open.iter().find(|&&(owner, _)| opens(owner)) {
            let message =
                format!("{who} opens a `{owner}` while another is open, and the two may be one place");
            self.cx.report(Diagnostic::error(Code::Shared, span, message).label(at, "opened here"));
        }
    }

    fn check_call(&self, &Call { span, callee, .. }: &Call) {
        let Some(effects) = self.effects.get(&callee) else { return };
        let who = if callee == Instruction::EnableInterrupts.symbol() {
            "this".into()
        } else {
            format!("`{callee}`")
        };
        self.check_not_open(span, &who, |open| {
            effects.iter().any(|it| matches!(it, Effect::Opens(it) if it.may_be(open)))
        });
        if effects.contains(&Effect::EnablesInterrupts) {
            let place = match self.open.is_empty() {
                true => "a handler, which could then interrupt itself",
                false => "`atomic`, where they must stay off",
            };
            self.cx.error(Code::Shared, span, format!("{who} enables interrupts inside {place}"));
        }
    }
}

impl<'a> Visit<'a> for Sharing<'_, 'a> {
    fn visit_expr(&mut self, expr: Expr<'a>) {
        let outer = self.open.len();
        if let Expr::Atomic(node) = expr {
            self.check_not_open(node.span, "this", |open| open.may_be(Opened::by(node)));
            self.open.push((Opened::by(node), node.place.span()));
        } else if let (Expr::Call(call), true) = (expr, self.in_handler || outer > 0) {
            self.check_call(call);
        }
        visit::walk_expr(self, expr);
        self.open.truncate(outer);
    }

    fn visit_spec(&mut self, _: Spec<'a>) {}
}
