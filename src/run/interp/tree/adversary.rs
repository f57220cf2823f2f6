//! Plays everything outside the program: other tasks, devices, externs and callers. It does
//! whatever their contracts allow, so a proof that assumes more than those is caught by a run.
//!
//! Values are found by climbing: a change is kept if no more parts of the contract fail.

use super::meanings::Meaning;
use super::specs::BUDGET;
use super::values::number;
use super::*;
use sysi_ir::Mode;
use sysi_ir::tree::{Connective, Quantifier};

const MOST_STEPS: u32 = 1000;
/// A buffer is short unless its contract names a length.
const SHORT_BUFFER: i64 = 5;
const LONG_BUFFER: i128 = 4096;
/// How many elements of a sequence a fresh value has filled in.
const MOST_FILLED: i64 = 16;
const MOST_HINTS: usize = 32;
const DEEPEST_PART: u32 = 8;
/// A contract is evaluated at each step, so it gets less than the usual budget.
const SEARCH_BUDGET: u32 = BUDGET / 200;

pub struct Adversary {
    random: fastrand::Rng,
    /// The operands of the comparisons in the contract at hand, near which good values lie.
    hints: Vec<i128>,
    pub(super) is_searching: bool,
}

impl Adversary {
    pub fn new(seed: u64) -> Adversary {
        Adversary { random: fastrand::Rng::with_seed(seed), hints: Vec::new(), is_searching: false }
    }

    pub(super) fn notice(&mut self, operands: [i128; 2]) {
        if self.is_searching && self.hints.len() < MOST_HINTS {
            self.hints.extend(operands);
        }
    }

    /// Mostly small, or near the present value, a hint or an end of the type.
    fn word(&mut self, ty: Type, present: i128) -> i64 {
        if let Type::Float(format) = ty {
            let (edges, sign) =
                ([0, 1, format.infinity() - 1, format.infinity(), format.canonical_nan()], format.sign());
            let bits = match self.random.u32(0..8) {
                0 => self.random.u64(..),
                1 => edges[self.random.usize(..edges.len())] | self.random.u64(..) & sign,
                2 => present as u64,
                _ => format.nearest(&format!("{}e-2", 25 * self.random.i32(-20..50))).unwrap_or(0),
            };
            return format.width().extend(bits as i64);
        }
        let Some(scalar) = ty.scalar() else { return self.random.bool().into() };
        let near = self.random.i128(-1..=1);
        let chosen = match self.random.u32(0..12) {
            0 => scalar.least() + near,
            1 => self.random.i128(..) >> self.random.u32(64..127),
            2 | 3 => present + near,
            4..=7 if !self.hints.is_empty() => {
                self.hints[self.random.usize(..self.hints.len())].saturating_add(near)
            }
            _ => self.random.i128(if scalar.is_signed() { -7 } else { 0 }..12),
        };
        scalar.wrap(chosen) as i64
    }

    fn length(&mut self) -> i64 {
        let (short, near) = (self.random.i64(0..=SHORT_BUFFER), self.random.i128(0..=1));
        let hinted = self.random.choice(&self.hints).filter(|hint| (0..=LONG_BUFFER).contains(hint));
        hinted.filter(|_| self.random.bool()).map_or(short, |hint| (hint + near) as i64)
    }
}

/// Memory that the adversary may change.
#[derive(Clone, Copy)]
struct Target {
    cell: Cell,
    /// A borrowed buffer keeps its length.
    is_borrowed: bool,
}

/// A cell, and what it held before a change.
type Change = (Cell, Words);

fn conjuncts<'a>(claim: Spec<'a>, found: &mut Vec<Spec<'a>>) {
    match claim {
        Spec::Logic(node) if node.op == Connective::And => {
            node.operands.iter().for_each(|&operand| conjuncts(operand, found))
        }
        _ => found.push(claim),
    }
}

/// The conjuncts of the clauses of one kind.
fn contract<'a>(code: Code, clauses: &[Clause<'a>]) -> Vec<Spec<'a>> {
    let mut found = Vec::new();
    for (_, claim) in clauses.iter().filter_map(|&clause| contracts::claim_of(code, clause)) {
        conjuncts(claim, &mut found);
    }
    found
}

impl<'a> Interpreter<'a, '_, '_> {
    /// Calls a function with any arguments that its `requires` allows. The world needs an adversary.
    pub fn call_at_will(&mut self, name: Name) -> Result<(), Halt> {
        let decl = self.decls[&name];
        halted(
            self.choose_arguments(name).and_then(|cells| self.enter(decl.span(), decl, &cells, 0).map(drop)),
        )
    }

    pub(super) fn choose_arguments(&mut self, name: Name) -> Run<Vec<Cell>> {
        let Decl::Fn(&Fn { span, params, clauses, .. }) = self.decls[&name] else {
            return Err(Halt::trap(Span::NONE, format!("`{name}` is not a function")).into());
        };
        let cells = params.iter().map(|param| self.any_value(span, param.ty)).collect::<Run<Vec<_>>>()?;
        let mut targets = Vec::new();
        for (param, &cell) in params.iter().zip(&cells) {
            match param.mode {
                Mode::Shared => self.disturb(span, cell)?,
                _ => targets.push(Target { cell, is_borrowed: false }),
            }
        }
        self.frame.variables = params.iter().map(|param| param.name).zip(cells.iter().copied()).collect();
        self.search(span, &targets, &contract(Code::Requires, clauses), 0, |_| {}).map(|()| cells)
    }

    /// Whether each `requires` of a function is known to hold of these arguments.
    pub(super) fn allows(&mut self, function: &Fn<'a>, cells: &[Cell]) -> bool {
        self.frame.variables =
            function.params.iter().map(|param| param.name).zip(cells.iter().copied()).collect();
        self.frame.proof.budget = BUDGET;
        contract(Code::Requires, function.clauses).into_iter().all(|claim| self.holds(claim) == Some(true))
    }

    /// How many parts of a claim are not known to hold. Fewer is closer, which guides the search.
    fn misses(&mut self, claim: Spec<'a>, depth: u32) -> u64 {
        let known = self.adversary().hints.len();
        self.frame.proof.budget = SEARCH_BUDGET;
        // Once a part holds, its numbers would only distract from those of the others.
        if self.holds(claim) == Some(true) {
            self.adversary().hints.truncate(known);
            return 0;
        }
        let inner = |this: &mut Self, part| {
            this.adversary().hints.truncate(known);
            this.misses(part, depth - 1)
        };
        let parts = match claim {
            _ if depth == 0 => 0,
            Spec::Kept(node) => inner(self, node.claim),
            Spec::Logic(node) if node.op == Connective::And => {
                self.adversary().hints.truncate(known);
                node.operands.iter().map(|&part| self.misses(part, depth - 1)).sum()
            }
            Spec::Apply(node) if let Decl::SpecFn(callee) = self.decls[&node.callee] => {
                let bindings = self.arguments(callee.params, node.args);
                bindings.map_or(0, |bindings| self.with_bindings(bindings, |this| inner(this, callee.body)))
            }
            Spec::Quantified(node) if node.quantifier == Quantifier::Forall => {
                let ends = self.spec_number(node.lo).zip(self.spec_number(node.hi));
                let each =
                    ends.into_iter().flat_map(|((lo, _), (hi, _))| (lo..hi).take(MOST_FILLED as usize));
                each.map(|index| {
                    self.frame.proof.bound.insert(node.index, Meaning::Number(index, Type::Int));
                    self.misses(node.claim, depth - 1)
                })
                .sum()
            }
            _ => 0,
        };
        parts.max(1)
    }

    /// A ghost with one thing changed, or with no `present` value a new one.
    fn varied(&mut self, ty: Type, present: Option<Input>) -> Input {
        let chosen = self.adversary().random.usize(..);
        match (present, ty.element(), ty) {
            (present, Some(element), _) => {
                let mut items: Vec<_> = if let Some(Input::Sequence { known, .. }) = present {
                    known.into_iter().map(|it| it.1).collect()
                } else {
                    Vec::new()
                };
                let length = match ty {
                    Type::Array(_, length) => length as usize,
                    _ if items.is_empty() || self.adversary().random.u32(0..3) == 0 => {
                        self.adversary().length().min(4 * MOST_FILLED) as usize
                    }
                    _ => items.len(),
                };
                if length == items.len() && length > 0 {
                    items[chosen % length] = self.varied(element, Some(items[chosen % length].clone()));
                }
                items.resize_with(length, || self.varied(element, None));
                Input::Sequence { length: length as u64, known: (0..).zip(items).collect() }
            }
            (present, _, Type::Struct(owner)) => {
                let types: Vec<_> = self.layouts.fields(owner).iter().map(|it| self.meant(it.ty)).collect();
                let mut fields = if let Some(Input::Fields(fields)) = present {
                    fields
                } else {
                    types.iter().map(|&ty| self.varied(ty, None)).collect()
                };
                if let Some(at) = chosen.checked_rem(fields.len()) {
                    fields[at] = self.varied(types[at], Some(fields[at].clone()));
                }
                let variants = self.layouts.variants(ty);
                if !variants.is_empty()
                    && variants.iter().all(|it| fields[0] != Input::Number(it.code.into()))
                {
                    fields[0] = Input::Number(variants[chosen % variants.len()].code.into());
                }
                Input::Fields(fields)
            }
            (present, ..) => {
                let (ty, present) = (
                    if ty == Type::Int { Type::I64 } else { ty },
                    if let Some(Input::Number(number)) = present { number } else { 0 },
                );
                Input::Number(number(self.adversary().word(ty, present), ty))
            }
        }
    }

    pub(super) fn has_adversary(&self) -> bool {
        self.world.adversary.is_some()
    }

    fn adversary(&mut self) -> &mut Adversary {
        self.world.adversary.as_mut().expect("the caller has looked")
    }

    pub(super) fn read_device(&mut self, span: Span, ty: Type, address: i64) -> Run<i64> {
        match &mut self.world.adversary {
            Some(adversary) => Ok(adversary.word(ty, 0)),
            None => Ok(self.world.device_load(span, address, self.layouts.width(ty))?),
        }
    }

    /// Changes shared state that is not open, within its invariant.
    pub(super) fn disturb(&mut self, span: Span, cell: Cell) -> Run<()> {
        if !self.has_adversary() {
            return Ok(());
        }
        let Type::Struct(owner) = cell.ty else {
            let changes = self.how_many_changes();
            return self.search(span, &[Target { cell, is_borrowed: false }], &[], changes, |_| {});
        };
        let Decl::Struct(declared) = self.decls[&owner] else { return Ok(()) };
        let (claims, changes) = (contract(Code::Invariant, declared.clauses), self.how_many_changes());
        self.with_bindings([("self".into(), Meaning::Struct(cell))], |this| {
            this.search(span, &[Target { cell, is_borrowed: false }], &claims, changes, |_| {})
        })
    }

    /// Does what an extern might. Its parameters are the variables of the present frame.
    pub(super) fn play_extern(&mut self, span: Span, function: &Extern<'a>) -> Run {
        if function.result == Type::Never {
            return Err(Halt::Exit(0).into());
        }
        let mut targets = Vec::new();
        for param in function.params {
            let cell = self.frame.variables[&param.name];
            match param.mode {
                Mode::Mut => targets.push(Target { cell, is_borrowed: matches!(param.ty, Type::Buf(_)) }),
                Mode::Shared => self.disturb(span, cell)?,
                Mode::Value | Mode::Ref => {}
            }
        }
        let result =
            function.result.has_value().then(|| self.any_value(span, function.result)).transpose()?;
        targets.extend(result.map(|cell| Target { cell, is_borrowed: false }));
        let changes = self.how_many_changes();
        self.search(span, &targets, &contract(Code::Ensures, function.clauses), changes, |this| {
            this.frame.proof.result = result.and_then(|cell| this.meaning_of(cell));
        })?;
        result.map_or(Ok(Words::new()), |cell| self.read(span, cell))
    }

    fn how_many_changes(&mut self) -> u32 {
        self.adversary().random.u32(0..12).saturating_sub(1)
    }

    /// Tries at least `changes` changes to the targets, and then more until every claim holds.
    fn search(
        &mut self,
        span: Span,
        targets: &[Target],
        claims: &[Spec<'a>],
        changes: u32,
        bind: impl std::ops::Fn(&mut Self),
    ) -> Run<()> {
        let missing = |this: &mut Self| {
            bind(this);
            this.adversary().hints.clear();
            this.adversary().is_searching = true;
            let count: u64 = claims.iter().map(|&claim| this.misses(claim, DEEPEST_PART)).sum();
            // When all hold, the numbers near which they would not are the ones worth trying.
            claims.iter().filter(|_| count == 0).for_each(|&claim| _ = this.holds(claim));
            this.adversary().is_searching = false;
            count
        };
        let (mut best, mut steps) = (missing(self), 0);
        while (steps < changes || best > 0) && steps < MOST_STEPS && !targets.is_empty() {
            steps += 1;
            let mut made = Vec::new();
            // Some contracts let two values change only together.
            for _ in 0..self.adversary().random.u32(1..=2) {
                let target = targets[self.adversary().random.usize(..targets.len())];
                self.change(span, target, &mut made)?;
            }
            let count = missing(self);
            let is_kept = count <= best;
            best = best.min(count);
            for (cell, before) in made.into_iter().rev() {
                let unwanted = if is_kept { before.clone() } else { self.read(span, cell)? };
                if !is_kept {
                    self.write(span, cell, &before)?;
                }
                if cell.ty.is_pair() {
                    self.world.release(span, unwanted[0])?;
                }
            }
        }
        self.adversary().hints.clear();
        if best > 0 {
            return Err(Halt::trap(span, "the adversary found no values that meet this contract").into());
        }
        Ok(())
    }

    /// Changes one scalar, every element of one sequence, or the length of one buffer.
    fn change(
        &mut self,
        span: Span,
        Target { cell, is_borrowed }: Target,
        made: &mut Vec<Change>,
    ) -> Run<()> {
        let within = |cell| Target { cell, is_borrowed: false };
        if self.meant(cell.ty) != cell.ty {
            made.push((cell, self.read(span, cell)?));
            let present = self.input_in(cell);
            let changed = self.varied(self.meant(cell.ty), present);
            return self.write_input(span, cell, &changed);
        }
        if let Type::Struct(_) = cell.ty {
            let mut parts = self.parts(cell);
            if !self.layouts.variants(cell.ty).is_empty() {
                parts.remove(0);
                if !self.layouts.is_owning(cell.ty) && (parts.is_empty() || self.adversary().random.bool()) {
                    made.push((cell, self.read(span, cell)?));
                    return self.scramble(span, cell);
                }
            }
            let part = self.adversary().random.choice(parts);
            return part.map_or(Ok(()), |part| self.change(span, within(part), made));
        }
        let before = if cell.ty.is_aggregate() { Words::new() } else { self.read(span, cell)? };
        if cell.ty.element().is_none() {
            let word = self.adversary().word(cell.ty, number(before[0], cell.ty));
            made.push((cell, before));
            return self.write(span, cell, &[word]);
        }
        let [first, length] = self.elements(span, cell)?;
        if cell.ty.is_pair() && !is_borrowed && (length == 0 || self.adversary().random.u32(0..4) == 0) {
            made.push((cell, before));
            return self.scramble(span, cell);
        }
        if length == 0 {
            return Ok(());
        }
        let at = self.adversary().random.i64(0..length);
        let chosen = self.element(cell.ty, first, at);
        self.change(span, within(chosen), made)?;
        if !self.layouts.is_owning(chosen.ty) && self.adversary().random.u32(0..4) == 0 {
            let value = self.read(span, chosen)?;
            for at in 0..length {
                let other = self.element(cell.ty, first, at);
                made.push((other, self.read(span, other)?));
                self.write(span, other, &value)?;
            }
        }
        Ok(())
    }

    fn any_value(&mut self, span: Span, ty: Type) -> Run<Cell> {
        let cell = self.new_cell(span, ty)?;
        self.scramble(span, cell).map(|()| cell)
    }

    /// Fills a cell without looking at what it held.
    fn scramble(&mut self, span: Span, cell: Cell) -> Run<()> {
        if self.meant(cell.ty) != cell.ty {
            let value = self.varied(self.meant(cell.ty), None);
            return self.write_input(span, cell, &value);
        }
        if let Type::Struct(_) = cell.ty {
            let variants = self.layouts.variants(cell.ty);
            let chosen = self.adversary().random.choice(variants);
            chosen.map_or(Ok(()), |variant| {
                self.write(span, self.all_parts(cell)[0], &[variant.code as i64])
            })?;
            return self
                .parts(cell)
                .into_iter()
                .skip(chosen.iter().len())
                .try_for_each(|part| self.scramble(span, part));
        }
        if cell.ty.element().is_none() {
            let word = self.adversary().word(cell.ty, 0);
            return self.write(span, cell, &[word]);
        }
        if cell.ty.is_pair() {
            let length = self.adversary().length();
            self.allocate(span, cell.ty, length).and_then(|pair| self.write(span, cell, &pair))?;
        }
        let [first, length] = self.elements(span, cell)?;
        (0..length.min(MOST_FILLED)).try_for_each(|at| self.scramble(span, self.element(cell.ty, first, at)))
    }
}
