//! `erased` -> `twinned`: each function is given its mode, and a twin if both modes need it.
//!
//! User mode is what the `--user-entry` functions reach, except through a gate. There a call of
//! the gate `G` goes to the extern `sysp_gate_G`. If kernel code reaches a user function whose two
//! forms differ, because of an `atomic` or a gate, it calls the twin `sysp_kernel_NAME` instead.

use rustc_hash::{FxHashMap, FxHashSet};

use sysi_framework::Context;
use sysi_ir::abi::platform::{gate_symbol, twin_symbol};
use sysi_ir::form::Build;
use sysi_ir::tree::erased::{self, visit::Visit};
use sysi_ir::tree::twinned::*;
use sysi_ir::{Code, Diagnostic, Name, Privilege, Span};

type Names = FxHashSet<Name>;

pub fn run<'a>(cx: &Context<'a>, program: erased::Program<'a>) -> Result<Program<'a>, Diagnostic> {
    let function = |decl: &erased::Decl<'a>| {
        if let erased::Decl::Fn(node) = decl { Some((node.name, Uses::of(node.body))) } else { None }
    };
    let uses: FxHashMap<Name, Uses> = program.decls.iter().filter_map(function).collect();
    let (entries, gates) =
        (named(&uses, "--user-entry", &cx.options.user_entries)?, named(&uses, "--gate", &cx.options.gates)?);
    if let Some(both) = entries.intersection(&gates).min() {
        return Err(Diagnostic::error(
            Code::Usage,
            Span::NONE,
            format!("`{both}` cannot be both a gate, which runs in the kernel, and a user entry"),
        ));
    }
    let callees = |name| {
        uses[&name].callees.iter().copied().filter(|callee| uses.contains_key(callee)).collect::<Vec<_>>()
    };
    let user =
        closure(entries, |name| callees(name).into_iter().filter(|callee| !gates.contains(callee)).collect());
    let kernel = closure(uses.keys().copied().filter(|name| !user.contains(name)).collect(), callees);

    let mut callers: FxHashMap<Name, Vec<Name>> = FxHashMap::default();
    user.iter().for_each(|&name| {
        callees(name).into_iter().for_each(|callee| callers.entry(callee).or_default().push(name))
    });
    let differs_itself =
        |name: &Name| uses[name].has_atomic || uses[name].callees.iter().any(|callee| gates.contains(callee));
    let differ = closure(user.iter().copied().filter(differs_itself).collect(), |name| {
        callers.get(&name).cloned().unwrap_or_default()
    });
    let twins = differ.intersection(&kernel).copied().collect();

    let mut pass = SplitModes { cx, user, gates, twins, privilege: Privilege::Kernel };
    Ok(Program {
        target: program.target,
        decls: cx.list(program.decls.iter().flat_map(|&decl| pass.forms_of(decl))),
    })
}

fn named(functions: &FxHashMap<Name, Uses>, option: &str, names: &[String]) -> Result<Names, Diagnostic> {
    let find = |name: &String| {
        let unknown = || {
            Diagnostic::error(
                Code::Usage,
                Span::NONE,
                format!("`{option}` names `{name}`, which is no `fn` of the program"),
            )
        };
        let found = Some(Name::new(name)).filter(|name| functions.contains_key(name));
        found.ok_or_else(|| unknown().suggest(name, functions.keys().map(|name| name.as_str())))
    };
    names.iter().map(find).collect()
}

fn closure(mut reached: Names, next: impl std::ops::Fn(Name) -> Vec<Name>) -> Names {
    let mut pending: Vec<Name> = reached.iter().copied().collect();
    while let Some(name) = pending.pop() {
        pending.extend(next(name).into_iter().filter(|&other| reached.insert(other)));
    }
    reached
}

#[derive(Default)]
struct Uses {
    callees: Vec<Name>,
    has_atomic: bool,
}

impl Uses {
    fn of(body: erased::Expr) -> Uses {
        let mut uses = Uses::default();
        uses.visit_expr(body);
        uses
    }
}

impl<'a> Visit<'a> for Uses {
    fn visit_expr(&mut self, expr: erased::Expr<'a>) {
        self.has_atomic |= matches!(expr, erased::Expr::Atomic(_));
        if let erased::Expr::Call(call) = expr {
            self.callees.push(call.callee);
        }
        erased::visit::walk_expr(self, expr);
    }
}

struct SplitModes<'c, 'a> {
    cx: &'c Context<'a>,
    user: Names,
    gates: Names,
    twins: Names,
    privilege: Privilege,
}

impl<'a> SplitModes<'_, 'a> {
    fn forms_of(&mut self, decl: erased::Decl<'a>) -> Vec<Decl<'a>> {
        let erased::Decl::Fn(function @ &erased::Fn { span, name, params, result, .. }) = decl else {
            return vec![self.fold_decl(decl)];
        };
        let privilege = if self.user.contains(&name) { Privilege::User } else { Privilege::Kernel };
        let mut forms = vec![self.in_mode(function, name, privilege)];
        if self.twins.contains(&name) {
            forms.push(self.in_mode(function, twin_symbol(name), Privilege::Kernel));
        }
        if self.gates.contains(&name) {
            forms.push(self.cx.node(Extern {
                span,
                name: gate_symbol(name),
                library: true,
                params,
                result,
                clauses: &[],
            }));
        }
        forms
    }

    fn in_mode(&mut self, function: &erased::Fn<'a>, name: Name, privilege: Privilege) -> Decl<'a> {
        let erased::Fn { span, library, attributes, params, result, body, .. } = *function;
        let cx = self.cx;
        self.privilege = privilege;
        let clauses = cx.list([
            cx.node(Source { span, name: function.name, twin: name != function.name }),
            cx.node(RunsIn { span, privilege }),
        ]);
        cx.node(Fn { span, name, library, attributes, params, result, clauses, body: self.fold_expr(body) })
    }
}

impl<'a> FromErased<'a> for SplitModes<'_, 'a> {
    fn arena(&self) -> &'a bumpalo::Bump {
        self.cx.arena
    }

    fn fold_call(&mut self, &erased::Call { span, callee, args }: &'a erased::Call<'a>) -> Expr<'a> {
        let callee = match self.privilege {
            Privilege::User if self.gates.contains(&callee) => gate_symbol(callee),
            Privilege::Kernel if self.twins.contains(&callee) => twin_symbol(callee),
            _ => callee,
        };
        self.cx.node(Call { span, callee, args: self.fold_arg_list(args) })
    }
}
