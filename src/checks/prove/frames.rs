//! Frames: what a loop or a callee may write is forgotten, and the rest is kept.
//!
//! Claim: keeping the rest is sound because no frame is taken on trust. At each way back to a loop's head, and at each
//! return, all that lies outside the frame must be the very term that it was at the start.

use rustc_hash::FxHashMap;

use super::failure::Suspect;
use super::index::{Contract, Index, writes};
use super::state::{Prover, Root};
use super::value::Value;
use sysi_ir::tree::checked::{Param, Path};
use sysi_ir::{Code, Diagnostic, Name, Span, Type};
use sysi_smt::Variables;

/// A way into a value. Each step is a field, or every element.
pub type Steps = Vec<Option<Name>>;

/// What a loop may write, by the slot of each variable.
pub type Frame = FxHashMap<usize, Vec<Steps>>;

pub fn frame_path(path: Path) -> (Root, Steps) {
    let (base, step) = match path {
        Path::Var(root) => return (Root::Variable(root.name), Vec::new()),
        Path::Global(root) => return (Root::Global(root.name), Vec::new()),
        Path::Field(field) => (field.base, Some(field.name)),
        Path::Element(element) => (element.base, None),
    };
    let (root, mut steps) = frame_path(base);
    steps.push(step);
    (root, steps)
}

/// What a function may write of a `mut` parameter. A borrowed buffer keeps its length.
pub fn frame_of(function: Contract, param: Param) -> Vec<Steps> {
    let of_param = |(root, steps)| (root == Root::Variable(param.name)).then_some(steps);
    let frame = writes(function.clauses).map_or(vec![Vec::new()], |paths| {
        paths.iter().filter_map(|&path| of_param(frame_path(path))).collect()
    });
    let is_whole_buffer = |steps: &Steps| steps.is_empty() && matches!(param.ty, Type::Buf(_));
    frame.into_iter().map(|steps| if is_whole_buffer(&steps) { vec![None] } else { steps }).collect()
}

/// `value`, which lies `depth` arrays deep, with something new at the end of `steps`.
fn replaced(
    index: &Index,
    (value, ty, depth): (&Value, Type, usize),
    steps: &[Option<Name>],
    new: &mut impl FnMut(Type, usize) -> Value,
) -> Value {
    match (steps.split_first(), ty, ty.element()) {
        _ if *value == Value::Unit => Value::Unit,
        (Some((&Some(field), rest)), Type::Struct(owner), _) => {
            let at = index.field(owner, field);
            let part = (value.field(at), index.members(ty)[at].ty, depth);
            value.with_field(at, replaced(index, part, rest, new))
        }
        (Some((None, rest)), _, Some(element)) => {
            value.with_elements(replaced(index, (value.elements(), element, depth + 1), rest, new))
        }
        _ => new(ty, depth),
    }
}

impl Prover<'_, '_> {
    /// `value` with all that is in the frame unknown.
    pub fn forget(&mut self, value: &Value, ty: Type, frame: &[Steps], origin: Suspect) -> Value {
        let index = self.index;
        frame.iter().fold(value.clone(), |value, steps| {
            replaced(index, (&value, ty, 0), steps, &mut |ty, depth| self.fresh(ty, depth, origin))
        })
    }

    /// Fails unless the variable in `slot` differs from `before` only inside the frame.
    pub fn check_frame(&mut self, slot: usize, before: &Value, frame: &[Steps], owner: Span) {
        let (&(Root::Variable(name) | Root::Global(name)), &ty) = self.roots.get_index(slot).expect("a slot");
        let outside = |value: &Value| {
            let blank = |value: Value, steps: &Steps| {
                replaced(self.index, (&value, ty, 0), steps, &mut |_, _| Value::Unit)
            };
            frame.iter().fold(value.clone(), blank)
        };
        if self.state.variables.get(slot).is_none_or(|now| now != before && outside(now) != outside(before)) {
            let message = format!("this changes a part of `{}` that its frame leaves out", name.written());
            self.trace.errors.push(Diagnostic::error(Code::Internal, owner, message));
        }
    }

    /// Checks a loop's frame for each variable of which something was known at its head.
    pub fn check_turn(&mut self, head: &Variables<Value>, frame: &Frame, owner: Span) {
        for (slot, before, _) in head.differences(&self.state.variables) {
            if let Some(before) = before {
                self.check_frame(slot, &before, frame.get(&slot).map_or(&[], Vec::as_slice), owner);
            }
        }
    }
}
