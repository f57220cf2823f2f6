//! Calls a function on random arguments that meet its `requires`, and shrinks those on which it fails.

use super::meanings::Meaning;
use super::specs::BUDGET;
use super::*;
use sysi_ir::Variant;

/// The calls and turns of loops in one run, and the runs that are spent on shrinking.
const FUEL: u64 = 200_000;
const MOST_SHRINKS: usize = 3000;
/// How many elements are left out one at a time, and how many changes are tried together with another.
const MOST_PAIRED: usize = 32;
/// The search is given up if it finds no arguments this many times running.
const MOST_MISSES: u64 = 20;

/// What came of the calls of one function.
#[derive(Default)]
pub struct Outcome {
    pub passed: u64,
    /// The runs that took too long, ran out of memory or broke an `assume`, and so showed nothing.
    pub abandoned: u64,
    /// The evaluations of a specification that had no definite value.
    pub unchecked: u64,
    /// The error, and the smallest arguments that give it, as `x = 1, y = 2`.
    pub failure: Option<(Diagnostic, String)>,
}

enum Ending {
    Passed { unchecked: u64 },
    Abandoned,
    Failed(Diagnostic),
}

fn in_world<T>(program: &Program, seed: u64, work: impl FnOnce(&mut Interpreter) -> Option<T>) -> Option<T> {
    let (mut input, mut output) = (std::io::empty(), std::io::sink());
    let mut world = World::new(&mut input, &mut output);
    (world.fuel, world.adversary) = (FUEL, Some(Adversary::new(seed)));
    work(&mut Interpreter::new(program, &mut world, true).ok()?)
}

/// `None` if the arguments do not meet the `requires`.
fn run(program: &Program, name: Name, inputs: &[Input], seed: u64) -> Option<Ending> {
    in_world(program, seed, |it| {
        let decl @ Decl::Fn(function) = it.decls[&name] else { return None };
        let cells = function.params.iter().zip(inputs).map(|(param, input)| {
            let cell = it.new_cell(function.span, param.ty).ok()?;
            it.write_input(function.span, cell, input).ok()?;
            (param.mode != sysi_ir::Mode::Shared || it.check_shared_invariant(cell).is_ok()).then_some(cell)
        });
        let cells = cells.collect::<Option<Vec<_>>>().filter(|cells| it.allows(function, cells))?;
        Some(match halted(it.enter(function.span, decl, &cells, 0)) {
            Ok(_) | Err(Halt::Exit(_)) => Ending::Passed { unchecked: it.world.unchecked },
            Err(Halt::Trap(error)) if !matches!(error.code, Code::Trap | Code::Assume) => {
                Ending::Failed(error)
            }
            Err(Halt::Trap(_) | Halt::OutOfFuel) => Ending::Abandoned,
        })
    })
}

/// The same `seed` always gives the same calls. Externs, devices and other tasks do what their contracts allow.
pub fn try_at_random(program: &Program, function: &Fn, count: u64, seed: u64) -> Outcome {
    let (mut outcome, mut misses, name) = (Outcome::default(), 0, function.name);
    for seed in (0..).map(|turn| seed.wrapping_mul(0x9E37_79B9_7F4A_7C15).wrapping_add(turn)) {
        if outcome.passed + outcome.abandoned >= count || misses == MOST_MISSES {
            break;
        }
        let chosen = in_world(program, seed, |it| {
            it.choose_arguments(name)
                .ok()?
                .into_iter()
                .map(|cell| it.input_in(cell))
                .collect::<Option<Vec<_>>>()
        });
        let Some((ending, inputs)) =
            chosen.and_then(|inputs| Some((run(program, name, &inputs, seed)?, inputs)))
        else {
            misses += 1;
            continue;
        };
        misses = 0;
        match ending {
            Ending::Passed { unchecked } => {
                (outcome.passed, outcome.unchecked) = (outcome.passed + 1, outcome.unchecked + unchecked)
            }
            Ending::Abandoned => outcome.abandoned += 1,
            Ending::Failed(error) => {
                outcome.failure =
                    in_world(program, seed, |it| Some(it.shrink(program, function, inputs, error, seed)));
                break;
            }
        }
    }
    outcome
}

pub(super) fn number_text(value: i128, ty: Type) -> String {
    if let Type::Float(format) = ty {
        return format.source(value as u64);
    }
    match value {
        _ if ty == Type::Bool => (value != 0).to_string(),
        256.. if ty.is_word() => format!("{value:#X}").replace('X', "x"),
        _ => value.to_string(),
    }
}

/// The value with one number a step nearer to zero, for each number that is not zero.
fn stepped(input: &Input) -> Vec<Input> {
    let within = |parts: &[Input]| -> Vec<Vec<Input>> {
        let each = parts
            .iter()
            .enumerate()
            .flat_map(|(at, part)| stepped(part).into_iter().map(move |new| (at, new)));
        each.map(|(at, new)| [&parts[..at], &[new], &parts[at + 1..]].concat()).collect()
    };
    match input {
        Input::Number(0) => Vec::new(),
        Input::Number(number) => vec![Input::Number(number - number.signum())],
        Input::Fields(fields) => within(fields).into_iter().map(Input::Fields).collect(),
        Input::Sequence { .. } => Vec::new(),
    }
}

fn sequence(items: Vec<Input>) -> Input {
    Input::Sequence { length: items.len() as u64, known: (0..).zip(items).collect() }
}

fn items_of(input: &Input) -> Vec<Input> {
    match input {
        Input::Sequence { known, .. } => known.iter().map(|it| it.1.clone()).collect(),
        Input::Fields(fields) => fields.clone(),
        Input::Number(_) => Vec::new(),
    }
}

impl<'a> Interpreter<'a, '_, '_> {
    fn field_types(&self, owner: Name) -> Vec<Type> {
        self.layouts.fields(owner).iter().map(|it| self.meant(it.ty)).collect()
    }

    pub(super) fn input_in(&mut self, cell: Cell) -> Option<Input> {
        self.frame.proof.budget = BUDGET;
        let meaning = self.meaning_of(cell).and_then(|meaning| self.frozen(meaning))?;
        Some(self.input_from(Some(&meaning), self.meant(cell.ty)))
    }

    /// The fields of an enum's other variants have no meaning, and are zeros.
    fn input_from(&self, meaning: Option<&Meaning>, ty: Type) -> Input {
        match (meaning, ty) {
            (Some(Meaning::Record(fields)), Type::Struct(owner)) => {
                let given = |name| fields.iter().find(|it| it.0 == name).map(|it| &it.1);
                Input::Fields(
                    self.layouts
                        .fields(owner)
                        .iter()
                        .map(|it| self.input_from(given(it.name), self.meant(it.ty)))
                        .collect(),
                )
            }
            (Some(Meaning::List(items)), _) => sequence(
                items.iter().map(|item| self.input_from(Some(item), ty.element().unwrap_or(ty))).collect(),
            ),
            (_, Type::Struct(owner)) => Input::Fields(
                self.field_types(owner).into_iter().map(|ty| self.input_from(None, ty)).collect(),
            ),
            (_, Type::Array(&element, length)) => {
                sequence(vec![self.input_from(None, element); length as usize])
            }
            _ if ty.element().is_some() => sequence(Vec::new()),
            _ => Input::Number(meaning.and_then(Meaning::number).unwrap_or(0)),
        }
    }

    pub(super) fn meaning_from(&self, input: &Input, ty: Type) -> Meaning {
        match (input, ty) {
            (Input::Number(number), _) => Meaning::Number(*number, ty.in_spec()),
            (Input::Fields(fields), Type::Struct(owner)) => {
                let there =
                    self.members(owner, if let Some(&Input::Number(tag)) = fields.first() { tag } else { 0 });
                let each = self
                    .layouts
                    .fields(owner)
                    .iter()
                    .zip(fields)
                    .filter(|(field, _)| there.iter().any(|it| it.0 == field.name));
                Meaning::Record(
                    each.map(|(field, input)| (field.name, self.meaning_from(input, self.meant(field.ty))))
                        .collect(),
                )
            }
            _ => Meaning::List(
                items_of(input)
                    .iter()
                    .map(|item| self.meaning_from(item, ty.element().unwrap_or(ty)))
                    .collect(),
            ),
        }
    }

    /// Each list of parts with one of them simpler.
    fn simpler_parts(&self, parts: &[Input], types: impl Iterator<Item = Type>) -> Vec<Vec<Input>> {
        let each = types
            .zip(parts)
            .enumerate()
            .flat_map(|(at, (ty, part))| self.simpler(part, ty).into_iter().map(move |new| (at, new)));
        let mut all: Vec<Vec<Input>> = each
            .take(MOST_SHRINKS)
            .map(|(at, new)| [&parts[..at], &[new], &parts[at + 1..]].concat())
            .collect();
        // A contract may tie two parts together, as a length and an index.
        let pairs: Vec<_> = all
            .iter()
            .take(MOST_PAIRED)
            .flat_map(|one| stepped(&Input::Fields(one.clone())))
            .map(|it| items_of(&it))
            .collect();
        all.extend(pairs.into_iter().take(MOST_SHRINKS));
        all
    }

    /// Values that are smaller, the smallest first.
    fn simpler(&self, input: &Input, ty: Type) -> Vec<Input> {
        let items = items_of(input);
        match (input, ty) {
            (&Input::Number(number), _) => {
                let steps =
                    std::iter::successors(Some(number), |step| Some(step / 2)).take_while(|&step| step != 0);
                let positive =
                    (number < 0 && ty.scalar().is_none_or(|ty| ty.holds(-number))).then_some(-number);
                steps.map(|step| number - step).chain(positive).map(Input::Number).collect()
            }
            (_, Type::Struct(owner)) => {
                let variants = self.layouts.variants(ty);
                let is_valid = |fields: &Vec<Input>| {
                    variants.is_empty()
                        || variants.iter().any(|it| fields[0] == Input::Number(it.code.into()))
                };
                self.simpler_parts(&items, self.field_types(owner).into_iter())
                    .into_iter()
                    .filter(is_valid)
                    .map(Input::Fields)
                    .collect()
            }
            _ => {
                let (half, is_fixed) = (items.len() / 2, matches!(ty, Type::Array(..)) || items.is_empty());
                let cuts = [0..items.len(), half..items.len(), 0..half]
                    .into_iter()
                    .chain((0..items.len().min(MOST_PAIRED)).map(|at| at..at + 1));
                let shorter = cuts
                    .filter(|cut| !is_fixed && !cut.is_empty())
                    .map(|cut| [&items[..cut.start], &items[cut.end..]].concat());
                let element = ty.element().unwrap_or(ty);
                let each =
                    items.iter().enumerate().take(MOST_PAIRED * 4).flat_map(|(at, item)| {
                        self.simpler(item, element).into_iter().map(move |new| (at, new))
                    });
                shorter
                    .chain(each.map(|(at, new)| [&items[..at], &[new], &items[at + 1..]].concat()))
                    .map(sequence)
                    .collect()
            }
        }
    }

    fn shrink(
        &self,
        program: &Program,
        function: &Fn,
        mut inputs: Vec<Input>,
        mut error: Diagnostic,
        seed: u64,
    ) -> (Diagnostic, String) {
        let mut tries = 0..MOST_SHRINKS;
        loop {
            let simpler = self
                .simpler_parts(&inputs, function.params.iter().map(|it| it.ty))
                .into_iter()
                .zip(&mut tries);
            let fails_alike = |(inputs, _): (Vec<Input>, _)| match run(program, function.name, &inputs, seed)?
            {
                Ending::Failed(other) if (other.code, other.span) == (error.code, error.span) => {
                    Some((inputs, other))
                }
                _ => None,
            };
            let Some(smaller) = simpler.into_iter().find_map(fails_alike) else { break };
            (inputs, error) = smaller;
        }
        let each =
            function.params.iter().zip(&inputs).map(|(param, input)| {
                format!("{} = {}", param.name.written(), self.input_text(input, param.ty))
            });
        (error, each.collect::<Vec<_>>().join(", "))
    }

    fn input_text(&self, input: &Input, ty: Type) -> String {
        let items = items_of(input);
        let Type::Struct(owner) = ty else {
            let texts = items.iter().map(|item| self.input_text(item, ty.element().unwrap_or(ty)));
            return if let Input::Number(number) = *input {
                number_text(number, ty)
            } else {
                format!("[{}]", texts.collect::<Vec<_>>().join(" "))
            };
        };
        let mut variants = Variant::with_fields(self.layouts.variants(ty));
        let (head, own) = match variants.find(|(it, _)| items[0] == Input::Number(it.code.into())) {
            Some((variant, own)) if own.is_empty() => return format!("{owner}:{}", variant.name),
            Some((variant, own)) => (format!("({owner}:{}", variant.name), own),
            None => (format!("(new {owner}"), 0..items.len()),
        };
        own.fold(head, |text, at| {
            format!("{text} {}", self.input_text(&items[at], self.field_types(owner)[at]))
        }) + ")"
    }
}
