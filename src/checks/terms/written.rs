//! Remembers how each term was written, for `--recheck`.
//!
//! Beside a store that simplifies there can be a plain one, which builds each form just as it is asked to. Every
//! constructor then runs on both, and a handle carries its plain twin along.
//!
//! Claim: nothing here can make a proof pass: a recheck can only refuse what was already accepted.

use rustc_hash::FxHashMap;

use super::term::Args;
use super::{Op, Term, Terms};

pub struct Written {
    plain: Terms,
    /// The twins of the terms that no constructor has spelt: leaves, and parts of other terms.
    copies: FxHashMap<Term, Term>,
    /// Plain terms, each with an older one that the solver has shown to be equal.
    equals: FxHashMap<Term, Term>,
}

impl Written {
    fn new() -> Box<Written> {
        let mut plain = Terms::new();
        plain.is_plain = true;
        let copies = FxHashMap::from_iter([Term::FALSE, Term::TRUE].map(|truth| (truth, truth)));
        Box::new(Written { plain, copies, equals: FxHashMap::default() })
    }

    fn twin(&mut self, terms: &Terms, term: Term) -> Term {
        let twin = term.spelling().unwrap_or_else(|| self.copy(terms, term));
        std::iter::successors(Some(twin), |twin| self.equals.get(twin).copied()).last().unwrap_or(twin)
    }

    fn copy(&mut self, terms: &Terms, root: Term) -> Term {
        let mut pending = vec![root];
        while let Some(&term) = pending.last() {
            let waiting = pending.len();
            pending.extend(terms.args(term).iter().filter(|arg| !self.copies.contains_key(arg)));
            if pending.len() > waiting {
                continue;
            }
            pending.pop();
            if !self.copies.contains_key(&term) {
                let copy = self.copy_node(terms, term);
                self.copies.insert(term, copy);
            }
        }
        self.copies[&root]
    }

    fn copy_node(&mut self, terms: &Terms, term: Term) -> Term {
        let (op, sort, plain) = (terms.op(term), terms.sort(term), &mut self.plain);
        match (terms.as_bits(term), terms.as_int(term), op, terms.declared_range(term)) {
            (Some(value), ..) => plain.bits(terms.width(term), value),
            (_, Some(value), ..) => plain.int(value.clone()),
            (_, _, Op::Symbol(_), Some(range)) => plain.fresh_within(sort, range),
            (_, _, Op::Symbol(_), None) => plain.fresh(sort),
            _ => {
                plain.intern(op, sort, &terms.args(term).iter().map(|arg| self.copies[arg]).collect::<Args>())
            }
        }
    }
}

impl Terms {
    /// A store that remembers how its terms were written.
    pub fn remembering() -> Terms {
        let mut terms = Terms::new();
        terms.written = Some(Written::new());
        terms
    }

    /// Builds a term here, and its twin from the twins of the operands.
    #[inline]
    pub(crate) fn spelt(&mut self, args: &[Term], build: impl Fn(&mut Terms, &[Term]) -> Term) -> Term {
        // With the plain store taken away, what the simplifier builds on its way is not recorded.
        let written = self.written.take();
        let term = build(self, args);
        let Some(mut written) = written else { return term };
        let twins: Args = args.iter().map(|&arg| written.twin(self, arg)).collect();
        let twin = build(&mut written.plain, &twins);
        self.written = Some(written);
        term.spelt_as(twin)
    }

    /// The plain store, and these formulas as they were written in it.
    pub fn as_written(&mut self, formulas: &[Term]) -> (&mut Terms, Vec<Term>) {
        let mut written = self.written.take().unwrap_or_else(Written::new);
        let mut twins: Vec<_> = formulas.iter().map(|&formula| written.twin(self, formula)).collect();
        let plain = &mut self.written.insert(written).plain;
        // Simplifying may have removed a quantifier's variable, whose value then does not matter.
        for twin in twins.iter_mut() {
            let parts = if plain.is_closed(*twin) { Vec::new() } else { plain.reachable(&[*twin]) };
            let variables: Vec<_> =
                parts.into_iter().filter(|&part| matches!(plain.op(part), Op::Bound(_))).collect();
            *twin = variables.into_iter().fold(*twin, |body, variable| plain.forall(variable, body, &[]));
        }
        (plain, twins)
    }

    /// The solver has shown this plain formula with no assumption. If it is an equation, later terms
    /// are written with its older side, so that the solver need not show it again inside each of them.
    pub fn confirmed(&mut self, formula: Term) {
        let Some(written) = &mut self.written else { return };
        if let Some([a, b]) = written.plain.matches(formula, Op::Eq).filter(|[a, b]| a != b) {
            written.equals.insert(a.max(b), a.min(b));
        }
    }
}
