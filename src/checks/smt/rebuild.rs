//! Rebuilding terms with some of their parts replaced, normalising again.

use rustc_hash::FxHashMap;

use super::pieces::Content;
use super::term::Args;
use super::{Int, LinearSum, Op, Sort, Term, Terms};

/// Replaces terms wherever they occur. It remembers its work, so use one for many terms.
#[derive(Clone, Default)]
pub struct Substitution {
    done: FxHashMap<Term, Term>,
    oldest: Option<Term>,
}

impl Substitution {
    pub fn new(pairs: impl IntoIterator<Item = (Term, Term)>) -> Substitution {
        let done: FxHashMap<_, _> = pairs.into_iter().collect();
        Substitution { oldest: done.keys().min().copied(), done }
    }

    pub fn apply(&mut self, terms: &mut Terms, term: Term) -> Term {
        let Some(oldest) = self.oldest else { return term };
        terms.rewrite(term, &mut self.done, &|_, term| term < oldest, &mut |_, term| term)
    }
}

impl Terms {
    /// Rebuilds `root` from the leaves up, passing each rebuilt term through `visit`. It does not
    /// enter the terms that `skip` accepts.
    pub(super) fn rewrite(
        &mut self,
        root: Term,
        done: &mut FxHashMap<Term, Term>,
        skip: &dyn Fn(&Terms, Term) -> bool,
        visit: &mut dyn FnMut(&mut Terms, Term) -> Term,
    ) -> Term {
        let mut stack = vec![(root, false)];
        while let Some((term, expanded)) = stack.pop() {
            if done.contains_key(&term) || skip(self, term) {
                continue;
            }
            if !expanded {
                stack.push((term, true));
                stack.extend(self.operands(term).into_iter().map(|operand| (operand, false)));
                continue;
            }
            let old = self.operands(term);
            let new: Args = old.iter().map(|operand| *done.get(operand).unwrap_or(operand)).collect();
            let rebuilt = if old == new { term } else { self.rebuild(term, &new) };
            let visited = visit(self, rebuilt);
            done.insert(term, visited);
        }
        *done.get(&root).unwrap_or(&root)
    }

    /// The body of a `Forall`, with `value` for its variable.
    pub fn instance(&mut self, quantifier: Term, value: Term) -> Term {
        let [variable, body] = self.matches(quantifier, Op::Forall).expect("a quantifier");
        let level = self.free_levels(variable);
        let mut done = FxHashMap::from_iter([(variable, value)]);
        // An inner quantifier may bind the same variable again; skipping it comes first.
        self.rewrite(body, &mut done, &|terms, term| terms.free_levels(term) & level == 0, &mut |_, term| {
            term
        })
    }

    /// The arguments, with a `Patch`'s tree replaced by what its pieces hold.
    pub(super) fn operands(&self, term: Term) -> Args {
        let Some([under, base, tree]) = self.matches(term, Op::Patch) else { return self.owned_args(term) };
        let mut operands = Args::from_slice(&[under, base]);
        for piece in self.all_pieces(tree) {
            match piece.content {
                Content::Value(value) => operands.push(value),
                Content::Bytes(memory, address) => operands.extend([memory, address]),
            }
        }
        operands
    }

    /// The operator of `term` on other operands.
    pub(super) fn rebuild(&mut self, term: Term, args: &[Term]) -> Term {
        let (op, sort) = (self.op(term), self.sort(term));
        match op {
            Op::Forall => self.forall(args[0], args[1], &args[2..]),
            Op::Not => self.not(args[0]),
            Op::And if sort == Sort::Bool => self.all(args.iter().copied()),
            Op::And | Op::Or | Op::Xor => {
                args.iter().copied().reduce(|a, b| self.bitwise(op, a, b)).expect("operands")
            }
            Op::Ite => self.ite(args[0], args[1], args[2]),
            Op::Eq => self.eq(args[0], args[1]),
            Op::Le => self.le(args[0], args[1]),
            Op::Ult | Op::Slt => self.less(op, args[0], args[1]),
            Op::Sum if sort == Sort::Int => {
                let mut sum: LinearSum<Int> = self.linear(args[0]);
                for pair in args[1..].chunks(2) {
                    sum.add(self, self.as_int(pair[0]).expect("a coefficient"), pair[1]);
                }
                self.sum(sort, sum)
            }
            Op::Sum | Op::Product => self.polynomial(op, args),
            Op::Div if sort == Sort::Int => self.div(args[0], args[1]),
            Op::Mod if sort == Sort::Int => self.modulo(args[0], args[1]),
            Op::Div | Op::Mod | Op::Sdiv | Op::Srem => self.divide(op, args[0], args[1]),
            Op::Shl => self.shl(args[0], args[1]),
            Op::Lshr => self.lshr(args[0], args[1]),
            Op::Ashr => self.ashr(args[0], args[1]),
            Op::Concat => self.concat(args),
            Op::Extract(low) => self.extract(args[0], low.into(), self.width(term)),
            Op::SignExtend => self.sign_extend(args[0], self.width(term)),
            Op::ToUnsigned => self.unsigned(args[0]),
            Op::ToSigned => self.signed(args[0]),
            Op::FromInt => self.low_bits(args[0], self.width(term)),
            Op::Select => self.select(args[0], args[1]),
            Op::Store => self.update(args[0], args[1], args[2]),
            Op::Shifted => self.shifted(args[0], args[1]),
            Op::Spliced => self.spliced(args[0], args[1], args[2], args[3]),
            Op::Load => self.load(args[0], args[1], self.width(term) / 8),
            Op::Copy => self.copy(args[0], args[1], args[2], args[3], args[4]),
            Op::Patch => self.rebuild_patch(term, args),
            Op::Apply(_) | Op::Filled => self.intern(op, sort, args),
            Op::Const(_) | Op::Symbol(_) | Op::Bound(_) | Op::Piece => unreachable!("{op:?} has no operands"),
        }
    }

    fn rebuild_patch(&mut self, patch: Term, operands: &[Term]) -> Term {
        let (mut memory, base) = (operands[0], operands[1]);
        let mut contents = operands[2..].iter();
        let mut next = || *contents.next().expect("an operand for each piece");
        for piece in self.all_pieces(self.arg(patch, 2)) {
            let address = self.offset(base, piece.start);
            memory = match piece.content {
                Content::Value(_) => self.store(memory, address, next()),
                Content::Bytes(..) => {
                    let length = self.word((piece.end - piece.start) as u64);
                    self.copy(memory, address, next(), next(), length)
                }
            };
        }
        memory
    }
}
