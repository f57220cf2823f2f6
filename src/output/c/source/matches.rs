//! A `match` has become tests of one number against literals. Where those take few values each, they become a `switch` again.

use super::Printer;
use super::code::Statement;
use super::statements::{Arms, To, arms};
use sysi_ir::tree::declassified::*;
use sysi_ir::tree::{Connective, Op};
use sysi_ir::{Name, Type, Variant};

/// The most labels that a range is written out as.
const MOST_LABELS: i128 = 16;

/// In order and apart, each with both ends.
type Ranges = Vec<(i128, i128)>;

fn complement(ranges: &Ranges) -> Ranges {
    let (starts, ends) =
        (ranges.iter().map(|it| it.1.saturating_add(1)), ranges.iter().map(|it| it.0.saturating_sub(1)));
    let gaps = [i128::MIN].into_iter().chain(starts).zip(ends.chain([i128::MAX]));
    gaps.filter(|&(lo, hi)| lo <= hi && lo < i128::MAX && hi > i128::MIN).collect()
}

fn meet(a: &Ranges, b: &Ranges) -> Ranges {
    a.iter().flat_map(|a| b.iter().map(|b| (a.0.max(b.0), a.1.min(b.1)))).filter(|it| it.0 <= it.1).collect()
}

/// The values of the variable that pass a test, if that is all it looks at.
fn passing(test: Expr, subject: Name) -> Option<Ranges> {
    if let Expr::Binary(&Binary { op, lhs: Expr::Var(lhs), rhs: Expr::Int(&Int { value, .. }), .. }) = test {
        let all = [
            (Op::Eq, (value, value)),
            (Op::Ge, (value, i128::MAX)),
            (Op::Le, (i128::MIN, value)),
            (Op::Lt, (i128::MIN, value - 1)),
        ];
        return all.into_iter().find(|it| it.0 == op && lhs.name == subject).map(|it| vec![it.1]);
    }
    let Expr::Logic(node) = test else { return None };
    let (each, all) = (
        node.operands.iter().map(|&it| passing(it, subject)).collect::<Option<Vec<_>>>()?,
        vec![(i128::MIN, i128::MAX)],
    );
    match node.op {
        Connective::And => Some(each.iter().fold(all, |so_far, it| meet(&so_far, it))),
        Connective::Or => {
            Some(complement(&each.iter().fold(all, |so_far, it| meet(&so_far, &complement(it)))))
        }
        Connective::Implies => None,
    }
}

/// Each form that the tests lead to, with the values that lead there.
fn leaves<'a>(form: Expr<'a>, subject: Name, mut left: Ranges, found: &mut Vec<(Ranges, Expr<'a>)>) {
    let decide = |(tests, otherwise): Arms<'a>| {
        Some((
            tests.into_iter().map(|it| Some((passing(it.0, subject)?, it.1))).collect::<Option<Vec<_>>>()?,
            otherwise?,
        ))
    };
    let Some((tests, otherwise)) = arms(form).and_then(decide) else {
        return found.extend((!left.is_empty()).then_some((left, form)));
    };
    for (ranges, body) in tests {
        leaves(body, subject, meet(&left, &ranges), found);
        left = meet(&left, &complement(&ranges));
    }
    leaves(otherwise, subject, left, found);
}

/// Counts the uses of a variable.
struct Uses(Name, usize);

impl<'a> visit::Visit<'a> for Uses {
    fn visit_expr(&mut self, expr: Expr<'a>) {
        self.1 += usize::from(matches!(expr, Expr::Var(it) if it.name == self.0));
        visit::walk_expr(self, expr);
    }

    fn visit_place(&mut self, place: Place<'a>) {
        self.1 += usize::from(matches!(place, Place::Var(it) if it.name == self.0));
        visit::walk_place(self, place);
    }
}

pub struct Match<'a> {
    steps: &'a [Expr<'a>],
    subject: &'a Let<'a>,
    /// The last is the default.
    arms: Vec<(Ranges, Expr<'a>)>,
    owner: Option<Type>,
}

impl<'a> Printer<'_, 'a> {
    pub(super) fn matched(&self, node: &Do<'a>) -> Option<Match<'a>> {
        let (&last, steps) = node.body.split_last()?;
        let at = steps.iter().rposition(|it| !matches!(it, Expr::Prove(_)))?;
        let Expr::Let(subject) = steps[at] else { return None };
        let ty = subject.ty.scalar().filter(|_| subject.name.written().is_empty())?;
        let owner = if let Expr::Read(&Read { place: Place::Field(field), .. }) = subject.value {
            (field.name == Variant::TAG).then_some(Type::Struct(field.owner))
        } else {
            None
        };
        let codes =
            owner.map(|it| self.layouts.variants(it).iter().map(|it| (it.code.into(), it.code.into())));
        let mut all: Ranges = codes.map_or(vec![(ty.least(), ty.greatest())], Iterator::collect);
        let (mut arms, mut uses) = (Vec::new(), Uses(subject.name, 0));
        all.sort_unstable();
        leaves(last, subject.name, all, &mut arms);
        let size = |ranges: &Ranges| ranges.iter().map(|it| it.1 - it.0 + 1).sum::<i128>();
        let widest = (0..arms.len()).max_by_key(|&at| size(&arms[at].0))?;
        let default = arms.remove(widest);
        arms.push(default);
        let bodies: Vec<_> = arms.iter().map(|it| it.1).collect();
        bodies.iter().for_each(|&body| visit::Visit::visit_expr(&mut uses, body));
        // In C a `break` would leave only the `switch`.
        let suits = arms.len() >= if owner.is_some() { 2 } else { 3 }
            && uses.1 == 0
            && !self.effects(&bodies).ends_turn;
        (suits && arms[..arms.len() - 1].iter().all(|it| size(&it.0) <= MOST_LABELS)).then_some(Match {
            steps: &steps[..at],
            subject,
            arms,
            owner,
        })
    }

    /// Whether it is one.
    pub(super) fn switch(&mut self, node: &Do<'a>, to: &To) -> bool {
        let Some(Match { steps, subject, arms, owner }) = self.matched(node) else { return false };
        for (at, &step) in steps.iter().enumerate() {
            if let Expr::Let(it) = step {
                self.bind(it, Some(&node.body[at + 1..]))
            } else {
                self.run(step, &To::Nowhere)
            }
        }
        let (tested, ty, mut written) =
            (self.value(subject.value, subject.ty), subject.ty.scalar().unwrap_or_default(), Vec::new());
        for (at, (ranges, body)) in arms.iter().enumerate() {
            let is_last = at + 1 == arms.len();
            let values = ranges
                .iter()
                .flat_map(|it| it.0..=it.1)
                .take_while(|_| !is_last || owner.is_some() && ranges.len() == 1);
            let mut labels: Vec<_> = values
                .map(|value| format!("case {}:", self.number(ty, value, owner, sysi_ir::Span::NONE).text))
                .collect();
            labels.extend(is_last.then(|| "default:".into()));
            written.push((labels.join(" "), self.nested(|this| this.run(*body, to)).1));
        }
        self.block.push(Statement::Switch(
            if tested.is_narrow { tested.cast(&crate::types::scalar(ty)).text } else { tested.text },
            written,
        ));
        true
    }
}
