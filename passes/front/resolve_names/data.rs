//! Names that reach into other files, the parameters of generics, and variants.
//!
//! Claim: a name reaches a private or prefixed declaration only through its file's aliases, since `lookup` takes no
//! other such name.

use rustc_hash::{FxHashMap, FxHashSet};
use sysi_ir::form::Build;
use sysi_ir::syntax::resolved::*;
use sysi_ir::syntax::{builtin_names, linked};
use sysi_ir::{Code, Name, Scalar, Span, Type};

use super::Resolver;
use super::declared::{inner, kind_of};

/// Whether a resolved name is that of a generic's parameter.
pub fn is_parameter(name: Name) -> bool {
    name.as_str().starts_with("#P")
}

fn parameter(written: Name) -> Name {
    Name::new(&format!("#P{written}"))
}

/// What each file calls the declarations that it can name, where that is not their own name.
#[derive(Default)]
pub struct Files {
    scopes: Vec<FxHashMap<Name, Name>>,
    scope_of: FxHashMap<Name, usize>,
    pub private: FxHashSet<Name>,
}

impl Files {
    pub fn of(decls: &[linked::Decl]) -> Files {
        let mut files = Files { scopes: vec![FxHashMap::default()], ..Files::default() };
        for &decl in decls {
            if let linked::Decl::Scope(scope) = decl {
                files.scopes.push(scope.aliases.iter().map(|alias| (alias.written, alias.name)).collect());
            } else if let linked::Decl::Private(list) = decl {
                files.private.extend(list.symbols.iter().map(|it| it.name));
            } else if let Some(name) = decl.declares() {
                files.scope_of.entry(name).or_insert(files.scopes.len() - 1);
            }
        }
        files
    }
}

impl<'a> Resolver<'_, 'a> {
    fn aliases(&self) -> &FxHashMap<Name, Name> {
        &self.files.scopes[self.files.scope_of[&self.current]]
    }

    fn is_common(&self, name: Name) -> bool {
        !name.as_str().contains(':') && !self.files.private.contains(&name)
    }

    /// The name in the whole program of what this file calls `written`, and its declaration.
    pub(super) fn lookup(&self, written: Name) -> (Name, Option<linked::Decl<'a>>) {
        if self.parameters.contains(&written) {
            return (parameter(written), None);
        }
        let name = self.aliases().get(&written).copied().or(self.is_common(written).then_some(written));
        (name.unwrap_or(written), name.and_then(|name| self.declared.get(&name).copied()))
    }

    pub(super) fn visible_names(&self) -> impl Iterator<Item = &'static str> {
        let mut aliases: Vec<_> = self.aliases().keys().map(|name| name.as_str()).collect();
        aliases.sort_unstable();
        self.declared.keys().filter(|&&name| self.is_common(name)).map(|name| name.as_str()).chain(aliases)
    }

    pub(super) fn type_named(&self, span: Span, written: Name) -> Type {
        let (name, decl) = self.lookup(written);
        if written == "wsize" && !self.is_hidden("wsize") {
            return Scalar::wsize(self.cx.options.target).into();
        }
        if let Some(format) =
            sysi_ir::Float::parse(written.as_str()).filter(|it| !self.is_hidden(it.as_str()))
        {
            return Type::Float(format);
        }
        match decl.map(inner) {
            Some(linked::Decl::DeviceType(_)) => return Type::Device(name),
            Some(linked::Decl::Struct(_) | linked::Decl::Enum(_) | linked::Decl::TypeAlias(_)) => {}
            Some(other) => {
                self.cx.error(Code::Type, span, format!("`{written}` is {}, not a type", kind_of(other)))
            }
            None if is_parameter(name) || Type::builtin(name.as_str()).is_some() => {}
            None => self.unknown(
                span,
                written,
                "type",
                builtin_names().filter(|name| Type::builtin(name).is_some()),
            ),
        }
        Type::builtin(name.as_str()).unwrap_or(Type::Struct(name))
    }

    pub(super) fn applied(
        &mut self,
        span: Span,
        written: Name,
        args: &[linked::TypeExpr<'a>],
    ) -> TypeExpr<'a> {
        let ty = self.type_named(span, written);
        let name = if let Type::Struct(name) = ty { name } else { written };
        match args {
            [] => self.cx.node(TypeExprKnown { span, ty }),
            _ => self.cx.node(TypeExprApplied { span, name, args: self.arguments(args) }),
        }
    }

    pub(super) fn arguments(&mut self, args: &[linked::TypeExpr<'a>]) -> &'a [TypeExpr<'a>] {
        self.cx.list(args.iter().map(|&arg| {
            if let linked::TypeExpr::Applied(&linked::TypeExprApplied { span, name, args }) = arg
                && let (name, Some(decl)) = self.lookup(name)
                && matches!(inner(decl), linked::Decl::Routine(_))
            {
                return self.cx.node(TypeExprApplied { span, name, args: self.arguments(args) });
            }
            let found =
                if let linked::TypeExpr::Named(named) = arg { Some(self.lookup(named.name)) } else { None };
            match found.map(|(name, decl)| (name, decl.map(inner))) {
                Some((name, Some(linked::Decl::Const(_) | linked::Decl::Routine(_)))) => {
                    self.cx.node(TypeExprSymbol { span: arg.span(), name })
                }
                _ => self.fold_type_expr(arg),
            }
        }))
    }

    pub(super) fn generic(
        &mut self,
        &linked::Generic { span, params, decls }: &linked::Generic<'a>,
    ) -> Decl<'a> {
        self.check_distinct("parameter", params.iter().map(|&name| (name, span)));
        if let Some(name) = params.iter().find(|name| builtin_names().any(|reserved| **name == reserved)) {
            self.cx.error(Code::Name, span, format!("`{name}` is built in, and cannot be a parameter"));
        }
        // Each object has its own instances.
        (self.parameters, self.is_local) = (params, true);
        let decls = self.fold_decl_list(decls);
        self.cx.node(Generic {
            span,
            params: self.cx.list(params.iter().map(|&name| parameter(name))),
            decls,
        })
    }

    /// Whether this is `Type:name`.
    pub(super) fn names_variant(&self, written: Name) -> bool {
        written.as_str().rsplit_once(':').is_some_and(|(owner, _)| {
            let (name, decl) = self.lookup(Name::new(owner));
            is_parameter(name)
                || matches!(
                    decl.map(inner),
                    Some(linked::Decl::Enum(_) | linked::Decl::TypeAlias(_) | linked::Decl::Struct(_))
                )
        })
    }

    pub(super) fn variant(
        &mut self,
        span: Span,
        written: Name,
        types: &[linked::TypeExpr<'a>],
        args: &'a [linked::Expr<'a>],
    ) -> Expr<'a> {
        let (owner, variant) = written.as_str().rsplit_once(':').expect("it names a variant");
        let owner = self.applied(span, Name::new(owner), types);
        self.cx.node(Make { span, owner, variant: Name::new(variant), args: self.fold_expr_list(args) })
    }

    /// Only the type of what is matched tells a variant from a constant of the same name.
    pub(super) fn named_pattern(
        &mut self,
        &linked::PatternNamed { span, name, bindings, .. }: &linked::PatternNamed<'a>,
    ) -> Pattern<'a> {
        let (cx, (constant, decl)) = (self.cx, self.lookup(name));
        let is_constant = is_parameter(constant) || matches!(decl, Some(linked::Decl::Const(_)));
        let value = is_constant.then(|| cx.node(Constant { span, name: constant }));
        self.check_distinct(
            "binding",
            bindings.iter().filter(|&&name| name != "_").map(|&name| (name, span)),
        );
        let bindings =
            cx.list(bindings.iter().map(|&name| if name == "_" { name } else { self.variable(name) }));
        cx.node(PatternNamed { span, name, value, bindings })
    }
}
