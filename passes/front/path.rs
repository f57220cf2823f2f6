//! A place without its indices: all that overlap and frames depend on.
//!
//! Claim: two places that share a byte have paths of which one contains the other, unless they are fields of two
//! variants. All elements of a row are one step.

use sysi_ir::Name;
use sysi_ir::tree::moves_explicit::{Place, Spec};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Root {
    Var(Name),
    Global(Name),
    /// A constant, a string or a temporary.
    ReadOnly,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Step {
    Field(Name),
    Element,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Path {
    pub root: Root,
    pub steps: Vec<Step>,
}

impl Path {
    pub fn whole(root: Root) -> Path {
        Path { root, steps: Vec::new() }
    }

    /// A slice has the path of what it is a slice of.
    pub fn of(place: Place) -> Path {
        match place {
            Place::Var(var) => Path::whole(Root::Var(var.name)),
            Place::Global(global) => Path::whole(Root::Global(global.name)),
            Place::Text(_) | Place::Data(_) | Place::Temp(_) => Path::whole(Root::ReadOnly),
            Place::Field(field) => Path::of(field.base).then(&[Step::Field(field.name)]),
            Place::Element(element) => Path::of(element.base).then(&[Step::Element]),
            Place::Slice(slice) => Path::of(slice.base),
        }
    }

    /// Of the place of a `ghost-set`.
    #[expect(clippy::wildcard_enum_match_arm, reason = "any other is no place that can be written")]
    pub fn of_ghost(place: Spec) -> Path {
        match place {
            Spec::Var(var) => Path::whole(Root::Var(var.name)),
            Spec::Global(global) => Path::whole(Root::Global(global.name)),
            Spec::Field(field) => Path::of_ghost(field.base).then(&[Step::Field(field.name)]),
            Spec::Get(element) => Path::of_ghost(element.base).then(&[Step::Element]),
            Spec::Slice(slice) => Path::of_ghost(slice.base),
            _ => Path::whole(Root::ReadOnly),
        }
    }

    pub fn then(mut self, steps: &[Step]) -> Path {
        self.steps.extend(steps);
        self
    }

    pub fn contains(&self, inner: &Path) -> bool {
        self.root == inner.root && inner.steps.starts_with(&self.steps)
    }
}
