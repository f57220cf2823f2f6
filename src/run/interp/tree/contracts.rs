//! Checks contracts, invariants, measures and assertions while a program runs.

use super::meanings::Meaning;
use super::specs::BUDGET;
use super::trials::number_text;
use super::*;
use crate::memory::Memory;
use sysi_ir::Mode;

/// What the specifications of one call can name, besides its variables.
#[derive(Default)]
pub struct ProofState {
    /// Ghosts and quantifier indices; in `ensures`, by-value parameters too.
    pub bound: FxHashMap<Name, Meaning>,
    on_entry: FxHashMap<Name, Meaning>,
    pub in_old: bool,
    pub result: Option<Meaning>,
    pub budget: u32,
    /// The memory of each ghost's and each parameter's copy.
    snapshots: FxHashMap<Name, Vec<i64>>,
}

impl ProofState {
    pub fn lookup(&self, name: Name) -> Option<Meaning> {
        self.on_entry.get(&name).filter(|_| self.in_old).or(self.bound.get(&name)).cloned()
    }

    pub fn release(self, memory: &mut Memory) {
        self.snapshots.into_values().flatten().for_each(|address| _ = memory.release(address));
    }
}

/// A clause's place and claim, if breaking it is an error with this code.
pub(super) fn claim_of(code: Code, clause: Clause<'_>) -> Option<(Span, Spec<'_>)> {
    match (code, clause) {
        (Code::Requires, Clause::Requires(&Requires { span, claim }))
        | (Code::Ensures, Clause::Ensures(&Ensures { span, claim }))
        | (Code::Invariant, Clause::Invariant(&Invariant { span, claim })) => Some((span, claim)),
        _ => None,
    }
}

impl<'a> Interpreter<'a, '_, '_> {
    fn evaluate(&mut self, spec: Spec<'a>) -> Option<i128> {
        self.frame.proof.budget = BUDGET;
        let value = self.spec_number(spec).map(|(value, _)| value);
        self.world.unchecked += u64::from(value.is_none());
        value
    }

    fn require(&mut self, code: Code, span: Span, claim: Spec<'a>) -> Run<()> {
        let (code, span) =
            if let Spec::Kept(kept) = claim { (Code::Invariant, kept.span) } else { (code, span) };
        if self.evaluate(claim) != Some(0) {
            return Ok(());
        }
        let message = if code == Code::Expect {
            "this is false".into()
        } else {
            format!("this does not hold when the program runs: `{code}` is broken")
        };
        let mut error = Diagnostic::error(code, span, message);
        if let Spec::Binary(node) = claim
            && let (Some((lhs, ty)), Some((rhs, _))) =
                (self.spec_number(node.lhs), self.spec_number(node.rhs))
        {
            error = error.note(format!(
                "it comes to `({} {} {})`",
                node.op,
                number_text(lhs, ty),
                number_text(rhs, ty)
            ));
        }
        Err(Halt::Trap(error).into())
    }

    /// Checks the clauses of one kind. A `requires` is reported at the call.
    fn require_all(&mut self, code: Code, call: Span, clauses: &[Clause<'a>]) -> Run<()> {
        clauses.iter().filter_map(|&clause| claim_of(code, clause)).try_for_each(|(span, claim)| {
            self.require(code, if code == Code::Requires { call } else { span }, claim)
        })
    }

    /// The present measure, which must be below an `earlier` one that is not negative.
    fn check_measure(&mut self, clauses: &[Clause<'a>], earlier: Option<&Measure>) -> Run<Option<Measure>> {
        let parts = clauses
            .iter()
            .filter_map(|clause| if let Clause::Decreases(part) = clause { Some(part) } else { None });
        let Some(span) = parts.clone().next().map(|part| part.span) else { return Ok(None) };
        let now: Option<Measure> = parts.map(|part| self.evaluate(part.measure)).collect();
        if let Some((was, now)) = earlier.zip(now.as_ref())
            && was
                .iter()
                .zip(now)
                .find(|(was, now)| was != now)
                .is_none_or(|(was, now)| *was < 0 || now > was)
        {
            let text = |measure: &Measure| measure.iter().map(i128::to_string).collect::<Vec<_>>().join(" ");
            return Err(broken(
                Code::Decreases,
                span,
                format!("the measure goes from {} to {}", text(was), text(now)),
            ));
        }
        Ok(now)
    }

    pub(super) fn check_loop_head(
        &mut self,
        clauses: &[Clause<'a>],
        measure: &mut Option<Measure>,
    ) -> Run<()> {
        if self.contracts {
            self.require_all(Code::Invariant, Span::NONE, clauses)?;
            *measure = self.check_measure(clauses, measure.as_ref())?;
        }
        Ok(())
    }

    pub(super) fn check_shared_invariant(&mut self, cell: Cell) -> Run<()> {
        let (true, Type::Struct(owner)) = (self.contracts, cell.ty) else { return Ok(()) };
        let Decl::Struct(declared) = self.decls[&owner] else { return Ok(()) };
        self.with_bindings([("self".into(), Meaning::Struct(cell))], |this| {
            this.require_all(Code::Invariant, Span::NONE, declared.clauses)
        })
    }

    pub(super) fn under_contract(
        &mut self,
        call: Span,
        decl: Decl<'a>,
        body: impl FnOnce(&mut Self) -> Run,
    ) -> Run {
        let (
            true,
            Decl::Fn(&Fn { name, params, result, clauses, .. })
            | Decl::Extern(&Extern { name, params, result, clauses, .. }),
        ) = (self.contracts, decl)
        else {
            return body(self);
        };
        for (_, claim) in clauses.iter().filter_map(|&clause| claim_of(Code::Requires, clause)) {
            self.require(sysi_ir::abi::platform::requires_code(name), call, claim)?;
        }
        for param in params.iter().filter(|param| matches!(param.mode, Mode::Value | Mode::Mut)) {
            let copy = self
                .meaning_of(self.frame.variables[&param.name])
                .map(|meaning| self.snapshot(call, param.name, meaning))
                .transpose()?;
            self.frame.proof.on_entry.extend(copy.map(|copy| (param.name, copy)));
        }
        let words = self.measured(name, clauses, body)?;
        if result.has_value() && !words.is_empty() {
            let cell = self.new_cell(call, result)?;
            self.frame.proof.result = self.write(call, cell, &words).map(|()| self.meaning_of(cell))?;
        }
        let proof = &mut self.frame.proof;
        let by_value = params.iter().filter(|param| param.mode == Mode::Value);
        proof.bound.extend(
            by_value.filter_map(|param| Some((param.name, proof.on_entry.get(&param.name)?.clone()))),
        );
        self.require_all(Code::Ensures, call, clauses).map(|()| words)
    }

    pub(super) fn check_proof(&mut self, proof: Proof<'a>) -> Run<()> {
        self.frame.proof.budget = BUDGET;
        match proof {
            Proof::Assert(node) if self.contracts || node.code != Code::Assert => {
                self.require(node.code, node.span, node.claim)
            }
            Proof::Assume(node) if self.contracts => self.require(Code::Assume, node.span, node.claim),
            Proof::Ghost(node) if self.contracts => {
                let copy = self
                    .spec(node.value)
                    .map(|meaning| self.snapshot(node.span, node.name, meaning))
                    .transpose()?;
                if let Some(ghosts) = &mut self.world.ghosts {
                    let number = copy.as_ref().and_then(Meaning::number);
                    ghosts.push((node.name, number));
                }
                self.frame.proof.bound.remove(&node.name);
                self.frame.proof.bound.extend(copy.map(|copy| (node.name, copy)));
                Ok(())
            }
            Proof::Set(node) if self.contracts => {
                let value = self.spec(node.value).and_then(|value| self.frozen(value));
                self.assign_ghost(node.place, value);
                Ok(())
            }
            Proof::By(node) if self.contracts => {
                self.check_proof(node.steps).and_then(|()| self.require(Code::Assert, node.span, node.claim))
            }
            Proof::Use(node) if self.contracts => self.use_lemma(node),
            Proof::Do(node) if self.contracts => {
                node.steps.iter().try_for_each(|&step| self.check_proof(step))
            }
            Proof::If(node) if self.contracts => match self.evaluate(node.test) {
                Some(test) => self.check_proof(if test != 0 { node.then } else { node.otherwise }),
                None => {
                    self.forget_ghosts(proof);
                    Ok(())
                }
            },
            _ => Ok(()),
        }
    }

    /// Makes unknown whatever a proof that is not run might have assigned.
    fn forget_ghosts(&mut self, proof: Proof<'a>) {
        match proof {
            Proof::Set(node) => _ = self.assign_ghost(node.place, None),
            Proof::Do(node) => node.steps.iter().for_each(|&step| self.forget_ghosts(step)),
            Proof::If(node) => {
                [node.then, node.otherwise].into_iter().for_each(|arm| self.forget_ghosts(arm))
            }
            _ => {}
        }
    }

    /// A part of a ghost is assigned by giving the whole a new value.
    fn assign_ghost(&mut self, place: Spec<'a>, value: Option<Meaning>) -> Option<()> {
        let (base, whole) = match place {
            Spec::Var(node) => {
                self.frame.proof.bound.remove(&node.name);
                return value.map(|value| _ = self.frame.proof.bound.insert(node.name, value));
            }
            Spec::Field(node) => match self.spec(node.base)? {
                Meaning::Struct(cell) if self.is_real(node.base) => {
                    return self.field_cell(cell, node.name).and_then(|field| self.set_ghost(field, value));
                }
                whole => {
                    let Meaning::Record(fields) = self.frozen(whole)? else { return None };
                    let each = fields.iter().map(|(name, old)| {
                        Some((*name, if *name == node.name { value.clone()? } else { old.clone() }))
                    });
                    (node.base, each.collect::<Option<_>>().map(Meaning::Record))
                }
            },
            Spec::Get(node) => {
                let mut change = || {
                    let (mut items, index) = (
                        self.spec(node.base).and_then(|row| self.items(&row))?,
                        self.spec_number(node.index)?.0,
                    );
                    *items.get_mut(usize::try_from(index).ok()?)? = value.clone()?;
                    Some(Meaning::List(items.into()))
                };
                (node.base, change())
            }
            _ => return None,
        };
        self.assign_ghost(base, whole)
    }

    /// Whether a place starts from a variable of the code. What a ghost field holds is never a view.
    fn is_real(&self, place: Spec) -> bool {
        match place {
            Spec::Var(node) => self.frame.variables.contains_key(&node.name),
            Spec::Field(&SpecField { base, .. })
            | Spec::Get(&SpecGet { base, .. })
            | Spec::Slice(&SpecSlice { base, .. }) => self.is_real(base),
            _ => true,
        }
    }

    /// An induction may take as long as the program does, so only an adversary looks at the body.
    fn use_lemma(&mut self, node: &ProofUse<'a>) -> Run<()> {
        let Decl::Lemma(lemma) = self.decls[&node.lemma] else { return Ok(()) };
        let Some(bindings) = self.arguments(lemma.params, node.args) else {
            self.world.unchecked += 1;
            return Ok(());
        };
        let proof = ProofState { bound: bindings.into_iter().collect(), ..ProofState::default() };
        self.in_frame(node.span, Frame { proof, ..Frame::default() }, |this| {
            this.require_all(Code::Requires, node.span, lemma.clauses)?;
            if this.has_adversary() {
                this.measured(lemma.name, lemma.clauses, |this| this.check_proof(lemma.body))?;
            }
            this.require_all(Code::Ensures, node.span, lemma.clauses)
        })
    }

    /// Runs one call of a function or a lemma, whose measure must be below that of an unfinished one.
    fn measured<T>(
        &mut self,
        name: Name,
        clauses: &[Clause<'a>],
        body: impl FnOnce(&mut Self) -> Run<T>,
    ) -> Run<T> {
        let outer = self.measures.remove(&name);
        self.check_measure(clauses, outer.as_ref())?.map(|measure| self.measures.insert(name, measure));
        let result = body(self)?;
        self.measures.remove(&name);
        self.measures.extend(outer.map(|measure| (name, measure)));
        Ok(result)
    }

    /// A copy that later writes leave alone. It replaces any earlier one of this name.
    fn snapshot(&mut self, span: Span, name: Name, meaning: Meaning) -> Run<Meaning> {
        let mut memory = Vec::new();
        let copy = match meaning {
            Meaning::Number(..) | Meaning::Record(_) | Meaning::List(_) => return Ok(meaning),
            Meaning::Struct(cell) => {
                Meaning::Struct(Cell { address: self.copy_all(span, cell, 1, &mut memory)?, ..cell })
            }
            Meaning::Sequence(ty, first, length) => Meaning::Sequence(
                ty,
                self.copy_all(span, self.element(ty, first, 0), length, &mut memory)?,
                length,
            ),
        };
        self.frame
            .proof
            .snapshots
            .insert(name, memory)
            .into_iter()
            .flatten()
            .for_each(|address| _ = self.world.memory.release(address));
        Ok(copy)
    }

    /// Copies `count` values, and the buffers that they own.
    fn copy_all(&mut self, span: Span, first: Cell, count: i64, memory: &mut Vec<i64>) -> Run<i64> {
        let size = i64::from(self.layouts.size(first.ty));
        let copy = self.world.allocate(span, count, size)?;
        memory.push(copy);
        self.world
            .memory
            .copy(copy, first.address, (count * size) as usize)
            .ok_or_else(|| Halt::bad_access(span, first.address))?;
        let owners = if self.layouts.is_owning(first.ty) { count } else { 0 };
        let mut pending: Vec<Cell> =
            (0..owners).map(|at| Cell { address: copy + at * size, ..first }).collect();
        while let Some(cell) = pending.pop() {
            if cell.ty.is_pair() {
                let [first, length] = self.elements(span, cell)?;
                self.copy_all(span, self.element(cell.ty, first, 0), length, memory)
                    .and_then(|copy| self.write(span, cell, &[copy, length]))?;
            } else if self.layouts.is_owning(cell.ty) {
                pending.extend(self.parts(cell));
            }
        }
        Ok(copy)
    }
}
