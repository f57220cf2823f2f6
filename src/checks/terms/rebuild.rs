//! Rebuilds terms with some of their parts replaced.
//!
//! Claim: the result has the value that the term would have if those parts had the new values, since each node is made
//! again by its own constructor.

use rustc_hash::FxHashMap;

use super::simplify::pieces::Content;
use super::term::Args;
use super::{Op, Term, Terms};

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
    pub fn rewrite(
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

    /// The body of a `Forall` with `value` for its variable. Both must be closed, so that no variable
    /// is captured.
    pub fn instance(&mut self, quantifier: Term, value: Term) -> Option<Term> {
        let [variable, body] = self.matches(quantifier, Op::Forall)?;
        if !self.is_closed(quantifier) || !self.is_closed(value) || self.sort(value) != self.sort(variable) {
            return None;
        }
        let mut done = FxHashMap::from_iter([(variable, value)]);
        // An inner quantifier may bind the same variable again; skipping it comes first.
        Some(self.rewrite(
            body,
            &mut done,
            &|terms, term| !terms.depends_on(term, variable),
            &mut |_, term| term,
        ))
    }

    /// The formulas with a new unknown in place of each of some terms. If those cannot all hold, neither
    /// can the formulas.
    pub fn hiding(&mut self, hidden: &[Term], formulas: &[Term]) -> Vec<Term> {
        let mut pairs = Vec::new();
        for &term in hidden {
            if self.is_closed(term) && !self.is_const(term) {
                pairs.push((term, self.fresh(self.sort(term))));
            }
        }
        let mut hide = Substitution::new(pairs);
        formulas.iter().map(|&formula| hide.apply(self, formula)).collect()
    }

    /// The arguments, with a `Patch`'s tree replaced by what its pieces hold.
    pub fn operands(&self, term: Term) -> Args {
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
    pub fn rebuild(&mut self, term: Term, args: &[Term]) -> Term {
        match (self.form_of(term), self.op(term)) {
            (Some((form, indices)), _) => self.make(form, indices, args),
            (None, Op::Forall) => self.forall(args[0], args[1], &args[2..]),
            (None, Op::Apply(function)) => self.apply(function, args, self.sort(term)),
            (None, Op::Float(op)) => self.float(op, args),
            (None, Op::Filled) => self.memory_of(args[0]),
            (None, Op::Load) => self.load(args[0], args[1], self.width(term) / 8),
            (None, Op::Copy) => self.copy(args[0], args[1], args[2], args[3], args[4]),
            (None, Op::Patch) => self.rebuild_patch(term, args),
            (None, op) => unreachable!("{op:?} has no operands"),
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
