//! Works out the parameters of a generic from the arguments of a call. Places and containers count
//! first, then the type that is expected of the result, and then values, which may be literals.
//!
//! Claim: the call is checked against the instance that is chosen, so a wrong choice is never ill typed. It may still
//! be another function than the language says, which is why this is trusted.

use sysi_ir::syntax::resolved as from;
use sysi_ir::{Code, Diagnostic, Mode, Name, Span, Type};

use super::calls::Operand;
use super::code::{Body, Use};
use super::instances::Argument;
use super::literals::{Ty, Walk};
use super::tables::Tables;
use super::{Checked, Failed};
use crate::resolve_names::is_parameter;

pub struct Bindings<'a> {
    params: &'a [Name],
    found: Vec<Option<Argument>>,
}

pub fn as_parameter(pattern: from::TypeExpr) -> Option<Name> {
    let from::TypeExpr::Known(&from::TypeExprKnown { ty: Type::Struct(name), .. }) = pattern else {
        return None;
    };
    Some(name).filter(|&name| is_parameter(name))
}

impl<'a> Bindings<'a> {
    pub fn of(generic: &from::Generic<'a>) -> Self {
        Bindings { params: generic.params, found: vec![None; generic.params.len()] }
    }

    fn get(&self, name: Name) -> Option<Argument> {
        self.found[self.params.iter().position(|&it| it == name)?]
    }

    fn bind(&mut self, name: Name, argument: Argument) {
        if let Some(at) = self.params.iter().position(|&it| it == name) {
            self.found[at].get_or_insert(argument);
        }
    }

    pub fn all(&self) -> Option<Vec<Argument>> {
        self.found.iter().copied().collect()
    }

    /// Learns what it can. The call is then checked against the instance, so nothing here needs to fit.
    pub fn learn(
        &mut self,
        tables: &Tables<'_, 'a>,
        pattern: from::TypeExpr<'a>,
        actual: Argument,
        mut aliases: u32,
    ) {
        if let Some(name) = as_parameter(pattern) {
            return self.bind(name, actual);
        }
        let Argument::Type(ty) = actual else { return };
        match (pattern, tables.layouts.strip(ty)) {
            (from::TypeExpr::Array(array), Type::Array(&element, length)) => {
                if let from::Expr::Constant(constant) = array.length {
                    self.bind(constant.name, Argument::Number(length.into()));
                }
                self.learn(tables, array.element, Argument::Type(element), aliases)
            }
            (
                from::TypeExpr::Buf(&from::TypeExprBuf { element, .. })
                | from::TypeExpr::Seq(&from::TypeExprSeq { element, .. }),
                Type::Array(&found, _) | Type::Buf(&found) | Type::Seq(&found),
            )
            | (from::TypeExpr::Cells(&from::TypeExprCells { element, .. }), Type::Cells(&found)) => {
                self.learn(tables, element, Argument::Type(found), aliases)
            }
            (from::TypeExpr::Secret(secret), _) => self.learn(
                tables,
                secret.base,
                Argument::Type(tables.layouts.concealed(ty).unwrap_or(ty)),
                aliases,
            ),
            (from::TypeExpr::Applied(applied), stripped) => {
                let Some(generic) = tables.generic(applied.name) else { return };
                let mut inner = Bindings::of(generic);
                match (
                    [ty, stripped]
                        .into_iter()
                        .filter_map(|it| tables.instance(it))
                        .find(|it| it.generic == applied.name),
                    generic.decl(),
                ) {
                    (Some(instance), _) => {
                        instance.arguments.iter().for_each(|&(name, it)| inner.bind(name, it))
                    }
                    (None, from::Decl::TypeAlias(alias)) if aliases > 0 => {
                        aliases -= 1;
                        inner.learn(tables, alias.ty, actual, aliases / 2)
                    }
                    (None, _) => {}
                }
                for (&pattern, found) in applied.args.iter().zip(inner.found) {
                    found.into_iter().for_each(|found| self.learn(tables, pattern, found, aliases));
                }
            }
            _ => {}
        }
    }
}

/// Bounds how many aliases are looked through, since one may name itself.
pub const ALIASES: u32 = 32;

/// A parameter or a field, with its type as the generic writes it.
pub type Written<'a> = (Mode, from::TypeExpr<'a>);

/// When an argument has its say.
#[derive(Clone, Copy, PartialEq)]
enum Rank {
    Strong,
    Value,
    /// A variant, which may need the others to know its own parameters.
    Variant,
}

/// A call of a generic function, or the making of a variant of a generic enum.
pub struct Site<'s, 'a> {
    pub span: Span,
    pub name: Name,
    pub generic: &'a from::Generic<'a>,
    pub params: &'s [Written<'a>],
    pub result: Option<from::TypeExpr<'a>>,
    pub args: &'a [from::Expr<'a>],
}

pub enum Inferred<'a> {
    /// With the operands that had to be typed on the way.
    Instance(Name, Vec<Option<Operand<'a>>>),
    /// A literal has no type yet. This is the type of the result, as far as it is known.
    Later(Ty),
}

impl<'a> Body<'_, '_, 'a> {
    pub fn infer(&mut self, site: Site<'_, 'a>, how: Use) -> Checked<Inferred<'a>> {
        let (mut bindings, mut operands) = (Bindings::of(site.generic), vec![None; site.args.len()]);
        let mut literals: Vec<(Name, Ty)> = Vec::new();
        for rank in [Rank::Strong, Rank::Value, Rank::Variant] {
            if let (Rank::Value, Some(result), Use::Expected(ty)) = (rank, site.result, how) {
                let ty = if self.tables.layouts.is_secret(ty) { ty } else { self.tables.layouts.strip(ty) };
                bindings.learn(self.tables, result, Argument::Type(ty), ALIASES);
            }
            for (at, (&(mode, pattern), &arg)) in site.params.iter().zip(site.args).enumerate() {
                let (bare, writes) = (as_parameter(pattern), matches!(mode, Mode::Mut | Mode::Shared));
                let is_known =
                    bindings.all().is_some() || bare.is_some_and(|name| bindings.get(name).is_some());
                let says_nothing = bare.is_none() && matches!(pattern, from::TypeExpr::Known(_));
                let own = if writes || bare.is_none() { Rank::Strong } else { Rank::Value };
                if is_known
                    || says_nothing
                    || rank != if let from::Expr::Make(_) = arg { Rank::Variant } else { own }
                {
                    continue;
                }
                let operand = self.operand(mode, arg, Use::Value)?;
                operands[at] = Some(operand);
                let ty = match operand {
                    Operand::Value(value, ty) => self.with_secrecy(value, ty),
                    Operand::Place(place, ty) if rank != Rank::Strong => {
                        self.with_secrecy(self.value_at(place, ty.written()), ty)
                    }
                    Operand::Place(..) => self.declared(operand),
                };
                match (self.literals.settled(ty), bare) {
                    (Ty::Error, _) if !self.literals.is_learning() => return Err(Failed),
                    (Ty::NEVER | Ty::Error, _) | (Ty::Literal(_), None) => {}
                    (Ty::Known(ty), _) => bindings.learn(self.tables, pattern, Argument::Type(ty), ALIASES),
                    (literal @ Ty::Literal(_), Some(name)) => literals.push((name, literal)),
                }
            }
        }
        for &(name, literal) in &literals {
            let first = literals.iter().find(|it| it.0 == name).map_or(literal, |it| it.1);
            self.literals.join(first, literal);
            if self.literals.walk != Walk::First {
                bindings.bind(name, Argument::Type(self.literals.by_default(literal)));
            }
        }
        if let Some(arguments) = bindings.all() {
            return Ok(Inferred::Instance(
                self.tables.instantiate(site.span, site.name, &arguments)?,
                operands,
            ));
        } else if self.literals.walk != Walk::First {
            return Err(self.cannot_infer(site.span, site.name, &bindings));
        }
        self.literals.has_put_off = true;
        let result = site.result.and_then(as_parameter);
        Ok(Inferred::Later(literals.iter().find(|it| Some(it.0) == result).map_or(Ty::Error, |it| it.1)))
    }

    pub fn cannot_infer(&mut self, span: Span, name: Name, bindings: &Bindings) -> Failed {
        let written = |name: &Name| &name.as_str()[2..];
        let unknown = bindings.params.iter().find(|&&it| bindings.get(it).is_none()).map_or("", written);
        let all: Vec<_> = bindings.params.iter().map(written).collect();
        let error = Diagnostic::error(
            Code::Type,
            span,
            format!("nothing here says what the parameter `{unknown}` of `{name}` is"),
        );
        self.report(error.note(match self.tables.declared_as(name) {
            Some(from::Decl::Routine(_)) => format!("give them all: `(({name} {}) ...)`", all.join(" ")),
            _ => format!("give the value a type: `(let x ({name} {}) ...)`", all.join(" ")),
        }))
    }
}
