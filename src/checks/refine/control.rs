//! Branches, joins and `atomic`.

use smallvec::smallvec;

use super::follow::Point;
use super::state::{Checker, Cursor, Exit, Flow, State, Value, ended};
use crate::abi::platform;
use crate::ir::graph::sysi::Terminator;
use crate::ir::tree::checked::Expr;
use crate::smt::Term;
use crate::symbolic::Judged;

impl<'a> Checker<'_, 'a> {
    /// Goes on where `test` is not zero, and gives the state where it is.
    pub fn branch(&mut self, test: Term) -> Judged<State> {
        let br = match self.catch_up()? {
            Point::End(Terminator::Br(br)) => br,
            other @ (Point::Event(_) | Point::End(_) | Point::Meeting(_)) => {
                return Err(self.out_of_step("branches", other));
            }
        };
        let [holds, taken] = [test, self.word(br.test)].map(|word| self.judge.terms.is_non_zero(word));
        let (fails, path) = (self.judge.terms.not(holds), self.state.path);
        let is_reversed = holds != taken && {
            let opposite = self.judge.terms.eq(fails, taken);
            self.judge.shows(path, opposite)?
        };
        if !is_reversed {
            self.same(holds, taken, || "the condition of the branch".into())?;
        }
        let (yes, no) = if is_reversed { (&br.otherwise, &br.then) } else { (&br.then, &br.otherwise) };
        let otherwise = State {
            path: self.judge.facts.branch(path, fails),
            cursor: self.along(no),
            ..self.state.clone()
        };
        (self.state.path, self.state.cursor) = (self.judge.facts.branch(path, holds), self.along(yes));
        Ok(otherwise)
    }

    pub fn fork(
        &mut self,
        test: Term,
        then: impl FnOnce(&mut Self) -> Flow,
        otherwise: impl FnOnce(&mut Self) -> Flow,
    ) -> Flow {
        let (other, cut) = (self.branch(test)?, self.judge.cut.clone());
        let yes = ended(then(self))?;
        let first = std::mem::replace(&mut self.state, other);
        self.judge.cut = cut;
        match (yes, ended(otherwise(self))?) {
            (Some(yes), Some(no)) => {
                let by_first = self.join(first)?;
                Ok(self.choose(by_first, &yes, &no).collect())
            }
            (Some(yes), None) => {
                self.state = first;
                Ok(yes)
            }
            (None, no) => no.ok_or(Exit::Left),
        }
    }

    fn choose(&mut self, condition: Term, yes: &[Term], no: &[Term]) -> impl Iterator<Item = Term> {
        yes.iter().zip(no).map(move |(&yes, &no)| self.judge.terms.ite(condition, yes, no))
    }

    /// Goes on from all of these states at once.
    pub fn join_all(&mut self, mut states: Vec<State>) -> Flow<()> {
        // From the last one back, each join parts from the path of the one before at once.
        self.state = states.pop().ok_or(Exit::Left)?;
        states.into_iter().rev().try_for_each(|state| self.join(state).map(drop))?;
        Ok(())
    }

    /// Merges `other` into the present state, and gives the condition for having come by it.
    fn join(&mut self, mut other: State) -> Judged<Term> {
        let own = self.catch_up()?;
        std::mem::swap(&mut self.state, &mut other);
        let point = self.catch_up()?;
        std::mem::swap(&mut self.state, &mut other);
        let (cursors, own_cursor) = (other.cursor, self.state.cursor.clone());
        let (
            Point::Meeting(label),
            Cursor::Before { args: yes, arrivals: some, .. },
            Cursor::Before { args: no, arrivals: more, .. },
        ) = (own, cursors, own_cursor)
        else {
            return Err(
                self.out_of_step("joins two paths", if let Point::Meeting(_) = own { point } else { own })
            );
        };
        if !matches!(point, Point::Meeting(same) if same == label) {
            return Err(self.out_of_step(&format!("joins the path to {label}"), point));
        }
        let (path, by_other) = self.judge.facts.join(&mut self.judge.terms, other.path, self.state.path);
        let args = self.choose(by_other, &yes, &no).collect();
        (self.state.path, self.state.cursor) = (path, Cursor::Before { label, args, arrivals: some + more });
        for (at, yes, no) in other.variables.differences(&self.state.variables) {
            let merged = yes.zip(no).map(|(yes, no)| self.choose(by_other, &yes, &no).collect::<Value>());
            self.state.variables.set(at, merged);
        }
        for (memories, own) in other.memories.iter().zip(&mut self.state.memories) {
            for (at, yes, no) in memories.differences(own) {
                own.set(at, yes.zip(no).map(|(yes, no)| self.judge.terms.ite(by_other, yes, no)));
            }
        }
        Ok(by_other)
    }

    /// Like every call, the two around the body compare the shared memory and then forget it.
    pub fn run_atomic(&mut self, body: Expr<'a>) -> Flow {
        let saved = self.call_platform(platform::atomic(self.function.mode).0, [])?[0];
        self.atomics.push(saved);
        let flow =
            self.run(body).and_then(|value| self.close_atomics(self.atomics.len() - 1).map(|()| value));
        self.atomics.pop();
        flow
    }

    /// Leaves all but the first `kept` of the open `atomic`s.
    pub fn close_atomics(&mut self, kept: usize) -> Flow<()> {
        for at in (kept..self.atomics.len()).rev() {
            self.call_platform(platform::atomic(self.function.mode).1, [smallvec![self.atomics[at]]])?;
        }
        Ok(())
    }
}
