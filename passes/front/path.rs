//! A place without its indices: all that overlap and frames depend on.

use sysi_ir::Name;
use sysi_ir::tree::moves_explicit::Place;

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

    pub fn then(mut self, steps: &[Step]) -> Path {
        self.steps.extend(steps);
        self
    }

    pub fn contains(&self, inner: &Path) -> bool {
        self.root == inner.root && inner.steps.starts_with(&self.steps)
    }
}
