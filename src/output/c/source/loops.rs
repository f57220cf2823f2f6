//! `while`, `for`, and the ways out of a turn.

use super::Printer;
use super::code::{Code, Statement};
use super::effects::Operand;
use super::scope::Form;
use super::statements::To;
use sysi_ir::tree::Op;
use sysi_ir::tree::declassified::*;
use sysi_ir::{Mode, Type};

pub struct Loop {
    /// How many cleanups lie outside it.
    cleanups: usize,
    /// While its test is being written: a `break` or a `continue` there is of the loop around it, and sets one of these.
    flags: Option<[String; 2]>,
}

/// Whether a test always starts by reading a device.
fn polls(test: Expr) -> bool {
    if let Expr::Binary(&Binary { lhs: first, .. })
    | Expr::SuchThat(&SuchThat { value: first, .. })
    | Expr::Convert(&Convert { operand: first, .. })
    | Expr::Logic(&Logic { operands: &[first, ..], .. }) = test
    {
        return polls(first);
    }
    matches!(test, Expr::MmioRead(_))
}

impl<'a> Printer<'_, 'a> {
    fn within<T>(&mut self, flags: Option<[String; 2]>, write: impl FnOnce(&mut Self) -> T) -> T {
        self.loops.push(Loop { cleanups: self.cleanups.len(), flags });
        let written = write(self);
        self.loops.pop();
        written
    }

    pub(super) fn end_turn(&mut self, is_break: bool) {
        let Loop { cleanups, flags } = self.loops.last().expect("a loop");
        let flag = flags.as_ref().map(|it| it[usize::from(is_break)].clone());
        self.clean_up(*cleanups);
        flag.iter().for_each(|flag| self.line(format!("{flag} = true;")));
        self.line(if is_break || flag.is_some() { "break;" } else { "continue;" }.into());
    }

    /// Whether each turn moves a checked integer of the test one way. It cannot overflow, so the loop ends.
    fn counts(&self, node: &While<'a>) -> bool {
        let steps = if let Expr::Do(body) = node.body { body.body } else { std::slice::from_ref(&node.body) };
        let moved = |step: Expr<'a>| {
            let Expr::Set(&Set { place: Place::Var(to), value: Expr::Binary(value), .. }) = step else {
                return None;
            };
            let &Binary { op: Op::Add | Op::Sub, lhs: Expr::Var(from), rhs: Expr::Int(by), .. } = value
            else {
                return None;
            };
            let root = self.names.variables.get(&to.name)?.root;
            (from.name == to.name && by.value != 0 && !by.ty.is_word()).then_some(root)
        };
        let tested = self.effects(&[node.test]);
        steps.iter().enumerate().any(|(at, &step)| {
            moved(step).is_some_and(|root| {
                let [before, after] = [&steps[..at], &steps[at + 1..]].map(|it| self.effects(it));
                tested.reads.contains(&root)
                    && !before.ends_turn
                    && [&tested, &before, &after].iter().all(|it| !it.writes.contains(&root))
            })
        })
    }

    /// C11 lets a compiler assume that a loop with a test and no effects ends. A proof assumes no such thing.
    fn may_spin(&self, node: &While<'a>) -> bool {
        let is_measured = node.clauses.iter().any(|it| matches!(it, Clause::Decreases(_)));
        !(is_measured || self.counts(node))
    }

    pub(super) fn repeat(&mut self, node: &While<'a>) {
        let flags = self.effects(&[node.test]).ends_turn.then(|| {
            ["skips", "stops"].map(|stem| {
                let (id, name) = self.names.fresh(stem);
                self.names.note_read(id);
                self.define(id, &name, Type::Bool, Some(&Code::atom("false")));
                name
            })
        });
        let (head, body) = self.nested(|this| {
            let test = this.within(flags.clone(), |this| this.value(node.test, Type::Bool));
            let is_plain = this.block.is_empty();
            if !is_plain {
                this.block.push(Statement::If(
                    test.prefixed("!").text,
                    vec![Statement::Line("break;".into())],
                    Vec::new(),
                ));
            }
            let has_test = is_plain && test.text != "true";
            // A device's register is `volatile` already.
            if has_test && !polls(node.test) && this.may_spin(node) {
                let mark = this.helper("SYSI_MAY_NOT_END");
                this.line(format!("{mark}();"));
            }
            this.within(None, |this| this.run(node.body, &To::Nowhere));
            if has_test { format!("while ({})", test.text) } else { "for (;;)".into() }
        });
        self.block.push(Statement::Block(head, body));
        for (flag, is_break) in flags.into_iter().flatten().zip([false, true]) {
            let then = self.nested(|this| this.end_turn(is_break)).1;
            self.block.push(Statement::If(flag, then, Vec::new()));
        }
    }

    /// The far end is computed once, unless it is plain and the body leaves it alone.
    pub(super) fn count(&mut self, node: &For<'a>) {
        let (ty, is_down) = (Type::from(node.ty), node.visited.is_some());
        let [lo, hi] = &self.operands(&[node.lo, node.hi].map(|it| Operand::of(it, ty)), &[])[..] else {
            unreachable!("two ends")
        };
        let (first, last, far) = if is_down { (hi, lo, node.lo) } else { (lo, hi, node.hi) };
        let own = self.effects(&[far]);
        let stays =
            last.is_fixed || own.is_inert() && own.reads.is_disjoint(&self.effects(&[node.body]).writes);
        let (head, body) = self.nested(|this| {
            let index = this.names.declare(node.index, Form::Value, ty, Mode::Value);
            let (mut start, mut last) =
                (format!("{} {} = {}", this.types.of(ty), index.text, first.text), last.clone());
            if !stays {
                let end = this.names.fresh("end").1;
                start += &format!(", {end} = {}", std::mem::replace(&mut last, Code::atom(&end)).text);
            }
            let test = Code::atom(&index.text).infix(if is_down { ">" } else { "<" }, &last).text;
            is_down.then(|| this.line(format!("{}--;", index.text)));
            this.within(None, |this| this.run(node.body, &To::Nowhere));
            if is_down {
                format!("for ({start}; {test};)")
            } else {
                format!("for ({start}; {test}; {}++)", index.text)
            }
        });
        self.block.push(Statement::Block(head, body));
    }
}
