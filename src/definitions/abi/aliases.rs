//! Types with a `where`, and secret ones. Each is an alias: a struct whose one member has the type of its values.
//! Only the front end has them.
//!
//! Claim: no struct of a user's is taken for an alias, since `#` is reserved in source.

use sysi_base::Type;

use super::Layouts;

impl Layouts {
    /// The name of the member of a type with a `where`, and that of a secret type's.
    pub const BASE: &str = "#base";
    pub const SECRET: &str = "#secret";

    fn only_member(&self, ty: Type, names: &[&str]) -> Option<Type> {
        let Type::Struct(name) = ty else { return None };
        let [only] = self.get(name)?.fields[..] else { return None };
        names.contains(&only.name.as_str()).then_some(only.ty)
    }

    /// What an alias is another name for.
    pub fn base(&self, ty: Type) -> Option<Type> {
        self.only_member(ty, &[Layouts::BASE, Layouts::SECRET])
    }

    pub fn has_aliases(&self) -> bool {
        self.structs().any(|(name, _)| self.base(Type::Struct(name)).is_some())
    }

    /// The type that a value of this one has in an expression.
    pub fn strip(&self, ty: Type) -> Type {
        self.base(ty).map_or(ty, |base| self.strip(base))
    }

    /// With no alias, even for its elements.
    pub fn plain(&self, ty: Type) -> Type {
        let plain = |element: &'static Type| match self.plain(*element) {
            same if same == *element => element,
            other => other.interned(),
        };
        match self.strip(ty) {
            Type::Array(element, length) => Type::Array(plain(element), length),
            Type::Buf(element) => Type::Buf(plain(element)),
            Type::Cells(element) => Type::Cells(plain(element)),
            Type::Seq(element) => Type::Seq(plain(element)),
            ty @ (Type::Scalar(_)
            | Type::Float(_)
            | Type::Bool
            | Type::Unit
            | Type::Never
            | Type::Int
            | Type::Device(_)
            | Type::Address
            | Type::Struct(_)) => ty,
        }
    }

    /// The `T` of `(secret T)`.
    pub fn concealed(&self, ty: Type) -> Option<Type> {
        self.only_member(ty, &[Layouts::SECRET])
    }

    pub fn is_secret(&self, ty: Type) -> bool {
        self.concealed(ty).is_some() || self.base(ty).is_some_and(|base| self.is_secret(base))
    }

    /// Whether it, or any of its parts or elements, is secret.
    pub fn holds_secrets(&self, ty: Type) -> bool {
        let Type::Struct(name) = ty else { return ty.element().is_some_and(|it| self.holds_secrets(it)) };
        self.get(name).is_some_and(|layout| layout.holds_secrets)
    }
}
