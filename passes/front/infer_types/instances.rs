//! Generics. An instance is its generic's declaration under another name, typed while its parameters
//! stand for its arguments.
//!
//!     (Ring u8 4)  =>  Ring:u8:4
//!
//! Claim: one name stands for one generic with one list of arguments, since a name that is taken by anything else is
//! refused. The limits end every chain of instances.

use sysi_framework::Asked;
use sysi_ir::abi::platform::BUILT_IN_PREFIX;
use sysi_ir::form::Build;
use sysi_ir::syntax::resolved as from;
use sysi_ir::{Code, Name, Span, Type, limits};

use super::tables::Tables;
use super::{Checked, Failed};
use crate::resolve_names::{built_in, is_parameter};

#[derive(Clone, Copy, PartialEq)]
pub enum Argument {
    Type(Type),
    Number(i128),
    Routine(Name),
}

#[derive(Clone, Copy)]
pub struct Instance<'a> {
    pub generic: Name,
    pub arguments: &'a [(Name, Argument)],
    /// How many instances asked for one another on the way here.
    depth: usize,
}

fn in_name(argument: Argument) -> String {
    let of = |element: &Type| in_name(Argument::Type(*element));
    match argument {
        Argument::Type(Type::Array(element, length)) => format!("array:{}:{length}", of(element)),
        Argument::Type(Type::Buf(element)) => format!("buf:{}", of(element)),
        Argument::Type(Type::Cells(element)) => format!("cells:{}", of(element)),
        Argument::Type(Type::Seq(element)) => format!("seq:{}", of(element)),
        Argument::Type(ty) => ty.to_string(),
        Argument::Number(number) => number.to_string(),
        Argument::Routine(name) => name.to_string(),
    }
}

impl<'a> Tables<'_, 'a> {
    /// Runs `work` on the declaration `name`, whose parameters are then the ones in scope.
    pub fn within<T>(&mut self, name: Name, work: impl FnOnce(&mut Self) -> T) -> T {
        let name = self.predicate_of.get(&name).copied().unwrap_or(name);
        let (cx, outer) = (self.cx, std::mem::replace(&mut self.current, name));
        let result = cx.in_instance(name, || work(self));
        self.current = outer;
        result
    }

    pub fn generic(&self, name: Name) -> Option<&'a from::Generic<'a>> {
        if let from::Decl::Generic(generic) = self.written(name)? { Some(generic) } else { None }
    }

    /// The generic that this is an instance of, or else itself.
    pub fn generic_name(&self, name: Name) -> Name {
        self.instances.get(&name).map_or(name, |it| it.generic)
    }

    /// The instance that a type is.
    pub fn instance(&self, ty: Type) -> Option<Instance<'a>> {
        if let Type::Struct(name) = ty { self.instances.get(&name).copied() } else { None }
    }

    fn bound(&self, parameter: Name) -> Checked<Argument> {
        let arguments = self.instances.get(&self.current).map_or(&[][..], |it| it.arguments);
        let found = arguments.iter().find(|(name, _)| *name == parameter);
        found.map_or_else(|| self.missing(parameter, "a parameter"), |&(_, argument)| Ok(argument))
    }

    fn misused<T>(&self, span: Span, parameter: Name, wanted: &str) -> Checked<T> {
        let (written, given) = (&parameter.as_str()[2..], self.as_written(self.bound(parameter)?));
        self.fail(Code::Type, span, format!("`{written}` must be {wanted}, but is given `{given}`"))
    }

    pub fn type_parameter(&self, span: Span, name: Name) -> Checked<Type> {
        if let Argument::Type(ty) = self.bound(name)? { Ok(ty) } else { self.misused(span, name, "a type") }
    }

    pub fn number_parameter(&self, span: Span, name: Name) -> Checked<i128> {
        if let Argument::Number(it) = self.bound(name)? {
            Ok(it)
        } else {
            self.misused(span, name, "an integer")
        }
    }

    /// What a call calls, which may still be generic.
    pub fn callee(&self, call: &from::Call) -> Checked<Name> {
        match is_parameter(call.callee).then(|| self.bound(call.callee)).transpose()? {
            None => Ok(call.callee),
            Some(Argument::Routine(name)) => Ok(name),
            Some(Argument::Type(_) | Argument::Number(_)) => {
                self.misused(call.span, call.callee, "a function or a `spec`")
            }
        }
    }

    pub fn argument(&mut self, written: from::TypeExpr<'a>) -> Checked<Argument> {
        let is_routine = |tables: &Self, name| {
            tables.declared_as(name).is_some_and(|it| matches!(it, from::Decl::Routine(_)))
        };
        match written {
            from::TypeExpr::Number(number) => Ok(Argument::Number(number.value)),
            from::TypeExpr::Known(&from::TypeExprKnown { ty: Type::Struct(name), .. })
                if is_parameter(name) =>
            {
                self.bound(name)
            }
            from::TypeExpr::Symbol(&from::TypeExprSymbol { span, name }) if name == "main" => {
                self.fail(Code::Name, span, "`main` cannot be the argument of a generic")
            }
            from::TypeExpr::Symbol(symbol) if is_routine(self, symbol.name) => {
                Ok(Argument::Routine(symbol.name))
            }
            from::TypeExpr::Symbol(&from::TypeExprSymbol { span, name }) => {
                self.number(self.cx.node(from::Constant { span, name })).map(Argument::Number)
            }
            from::TypeExpr::Applied(node) if is_routine(self, node.name) => {
                self.applied(node.span, node.name, node.args).map(Argument::Routine)
            }
            from::TypeExpr::Known(_)
            | from::TypeExpr::Applied(_)
            | from::TypeExpr::Array(_)
            | from::TypeExpr::Buf(_)
            | from::TypeExpr::Cells(_)
            | from::TypeExpr::Secret(_)
            | from::TypeExpr::Seq(_) => self.ty(written).map(Argument::Type),
        }
    }

    pub fn applied(&mut self, span: Span, generic: Name, written: &[from::TypeExpr<'a>]) -> Checked<Name> {
        let arguments: Vec<_> = written.iter().map(|&it| self.argument(it)).collect();
        self.instantiate(span, generic, &arguments.into_iter().collect::<Checked<Vec<_>>>()?)
    }

    pub fn as_written(&self, argument: Argument) -> String {
        let of = |element: &Type| self.as_written(Argument::Type(*element));
        let instance = match argument {
            Argument::Type(Type::Array(element, length)) => {
                return format!("(array {} {length})", of(element));
            }
            Argument::Type(Type::Buf(element)) => return format!("(buf {})", of(element)),
            Argument::Type(Type::Cells(element)) => return format!("(cells {})", of(element)),
            Argument::Type(Type::Seq(element)) => return format!("(seq {})", of(element)),
            Argument::Type(ty) if let Some(base) = self.layouts.concealed(ty) => {
                return format!("(secret {})", of(&base));
            }
            Argument::Type(ty) => self.instance(ty),
            Argument::Routine(name) => self.instances.get(&name).copied(),
            Argument::Number(_) => None,
        };
        instance.map_or_else(
            || in_name(argument),
            |it| {
                let arguments: Vec<_> = it.arguments.iter().map(|&(_, it)| self.as_written(it)).collect();
                format!(
                    "({} {})",
                    it.generic.as_str().trim_start_matches(BUILT_IN_PREFIX),
                    arguments.join(" ")
                )
            },
        )
    }

    pub fn wrong_count<T>(
        &self,
        span: Span,
        name: Name,
        generic: &from::Generic,
        given: usize,
    ) -> Checked<T> {
        let names: Vec<_> = generic.params.iter().map(|it| &it.as_str()[2..]).collect();
        let message = format!(
            "`{name}` is generic, as in `({name} {})`, and is given {given} of its {}",
            names.join(" "),
            names.len()
        );
        self.fail(Code::Type, span, message + if names.len() == 1 { " parameter" } else { " parameters" })
    }

    pub fn instantiate(&mut self, span: Span, name: Name, given: &[Argument]) -> Checked<Name> {
        let Some(generic) = self.generic(name) else {
            self.written(name).map_or_else(|| self.missing(name, "generic"), Ok)?;
            return self.fail(
                Code::Type,
                span,
                format!("`{name}` is not generic, so it takes no parameters"),
            );
        };
        if generic.params.len() != given.len() {
            return self.wrong_count(span, name, generic, given.len());
        }
        self.unless_rejected(name, ())?;
        let text = given.iter().fold(name.to_string(), |text, &argument| text + ":" + &in_name(argument));
        let (full, arguments) = (Name::new(&text), generic.params.iter().copied().zip(given.iter().copied()));
        let depth = self.instances.get(&self.current).map_or(0, |asker| asker.depth + 1);
        let limit = match self.instances.get(&full) {
            Some(known) if known.generic == name && known.arguments.iter().copied().eq(arguments.clone()) => {
                return Ok(full);
            }
            _ if self.written(full).is_some() => {
                return self.fail(
                    Code::Name,
                    span,
                    format!("`{full}` would name both this instance and something else"),
                );
            }
            _ if self.has_too_many_instances => return Err(Failed),
            _ if depth >= limits::INSTANCE_DEPTH => {
                Some(("too many instances ask for one another here", limits::INSTANCE_DEPTH))
            }
            _ if text.len() > limits::NAME_LENGTH => {
                Some(("the name of this instance is too long", limits::NAME_LENGTH))
            }
            _ => (self.instances.len() >= limits::INSTANCES)
                .then_some(("the program has too many instances", limits::INSTANCES)),
        };
        if let Some((what, limit)) = limit {
            self.has_too_many_instances = true;
            self.cx.report(limits::exceeded(span, what, limit));
            return Err(Failed);
        }
        self.instances.insert(full, Instance { generic: name, arguments: self.cx.list(arguments), depth });
        let asked = Asked {
            generic: name,
            written: self.as_written(Argument::Routine(full)),
            span,
            asker: self.current,
        };
        self.cx.instances.borrow_mut().insert(full, asked);
        self.declare(generic.decl().renamed(self.cx.arena, full));
        Ok(full)
    }

    /// An instance of a declaration of `std/built-in.sysp`.
    pub fn built_in(&mut self, span: Span, name: &str, given: &[Argument]) -> Checked<Name> {
        let name = Name::new(&format!("{BUILT_IN_PREFIX}{name}"));
        if self.written(name).is_none() {
            built_in(self.cx).iter().for_each(|&decl| self.declare(decl));
        }
        self.instantiate(span, name, given)
    }
}
