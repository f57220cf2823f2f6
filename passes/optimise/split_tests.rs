//! `sysi` -> `sysi`, on RV32: a branch on the order of two whole words looks at their low halves only if the high ones are equal.
//!
//!     (br (ltu (lt bh ah) (or (lt ah bh) (ltu al bl))) b1 b2)  =>  if ah != bh { (br (lt ah bh) b1 b2) } else { (br (ltu al bl) b1 b2) }

use super::edit::{Edit, binary, each_function};
use sysi_framework::Context;
use sysi_ir::BinOp::{self, *};
use sysi_ir::graph::Value;
use sysi_ir::graph::hints::Origin;
use sysi_ir::graph::sysi::*;

type Comparison = (BinOp, Value, Value);

pub fn run(cx: &Context, module: Module) -> Module {
    each_function(cx, module, |edit| {
        for block in edit.cfg.order.clone() {
            let Terminator::Br(br) = edit.block(block).end.clone() else { continue };
            let Some((is_denied, [high, low])) =
                halves(edit, br.test).filter(|_| edit.home(br.test) == block)
            else {
                continue;
            };
            let (span, then, otherwise) =
                if is_denied { (br.span, br.otherwise, br.then) } else { (br.span, br.then, br.otherwise) };
            edit.span = span;
            let [by_high, by_low] = [high, low].map(|(op, a, b)| {
                let label = edit.add_block(Origin::Within, Vec::new(), Unreachable { span }.into());
                let test = edit.append(label, |edit| edit.emit(binary(op, a, b)));
                edit.block_mut(label).end =
                    Br { span, test, then: then.clone(), otherwise: otherwise.clone() }.into();
                Edge { label, args: Vec::new() }
            });
            let test = edit.append(block, |edit| edit.binary(Eq, high.1, high.2));
            edit.block_mut(block).end = Br { span, test, then: by_low, otherwise: by_high }.into();
        }
    })
}

/// If the test is what `split-words` makes of `a < b` or of its denial: which, and the comparisons of the high and the low halves.
fn halves(edit: &Edit, test: Value) -> Option<(bool, [Comparison; 2])> {
    let (is_denied, above, either) = match edit.as_binary(test)? {
        (Ltu, above, either) => (false, above, either),
        (Leu, either, above) => (true, above, either),
        _ => return None,
    };
    let (Or, below, borrow) = edit.as_binary(either)? else { return None };
    let (high @ (op @ (Lt | Ltu), a, b), low @ (Ltu, ..)) = (edit.as_binary(below)?, edit.as_binary(borrow)?)
    else {
        return None;
    };
    (edit.as_binary(above)? == (op, b, a)).then_some((is_denied, [high, low]))
}
