//! Spans as tags. Every pass hands an instruction's span on to whatever it makes of that.

use sysi_ir::Span;
use sysi_ir::graph::sysi::Terminator;

/// `start` numbers a point of the function. The back end's marks use `end`.
pub fn tag(point: usize) -> Span {
    Span { start: point as u32 + 1, end: 0 }
}

pub fn point_of(tag: Span) -> Option<usize> {
    (tag.start as usize).checked_sub(1)
}

pub fn set_end(end: &mut Terminator, span: Span) {
    match end {
        Terminator::Jump(node) => node.span = span,
        Terminator::Br(node) => node.span = span,
        Terminator::Switch(node) => node.span = span,
        Terminator::Return(node) => node.span = span,
        Terminator::Unreachable(node) => node.span = span,
    }
}

/// Sets the span of an instruction of any graph dialect. Another kind goes without, and so is not followed.
macro_rules! set_instr {
    ($dialect:ident, $instr:expr, $span:expr) => {{
        use sysi_ir::graph::$dialect::Instr;
        #[allow(unreachable_patterns, reason = "not every dialect has others")]
        match $instr {
            Instr::Let(node) => node.span = $span,
            Instr::Store(node) => node.span = $span,
            Instr::Copy(node) => node.span = $span,
            Instr::Clear(node) => node.span = $span,
            Instr::DeviceStore(node) => node.span = $span,
            Instr::Call(node) => node.span = $span,
            _ => {}
        }
    }};
}
pub(crate) use set_instr;
