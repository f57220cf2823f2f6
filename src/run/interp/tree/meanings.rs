//! The values of specifications: views of the program's memory, and values that lie in none.
//!
//! A ghost field is a handle in its struct. What it stands for never changes, so a copy of the struct
//! has the same ghost.

use std::rc::Rc;

use super::values::number;
use super::*;
use sysi_ir::Variant;

/// Past this many elements in all, a new value of a ghost field is unknown.
const MOST_KEPT: usize = 1 << 22;
const UNKNOWN: i64 = -1;

#[derive(Clone)]
pub enum Meaning {
    /// Of type `int`, `bool` or a word.
    Number(i128, Type),
    Struct(Cell),
    /// The type of a container, its first element's address, and its length.
    Sequence(Type, i64, i64),
    /// The fields that a struct or an enum has. No part of this or of a list is a view.
    Record(Rc<[(Name, Meaning)]>),
    List(Rc<[Meaning]>),
}

#[derive(Default)]
pub struct Ghosts {
    /// The type of what each type of handle stands for.
    pub types: FxHashMap<Type, Type>,
    /// A handle is a position here, plus one. Zero stands for the type's zero.
    values: Vec<Meaning>,
    size: usize,
}

/// The layouts of a program, with room for its ghost fields if they are wanted.
pub fn lay_out(program: &Program, with_ghosts: bool) -> Result<(Layouts, Ghosts), Halt> {
    let (mut layouts, mut ghosts) = (Layouts::new(program.target), Ghosts::default());
    for decl in program.decls {
        let Decl::Struct(node) = decl else { continue };
        let mut members: Vec<_> = node.members.iter().map(|member| (member.name, member.ty)).collect();
        for clause in node.clauses.iter().filter(|_| with_ghosts) {
            let Clause::GhostField(field) = clause else { continue };
            let handle = node.name.with_suffix(format!("ghost.{}", field.name));
            layouts.add(handle, Default::default(), [(field.name, Type::I64)]).expect("one word");
            ghosts.types.insert(Type::Struct(handle), field.ty);
            members.push((field.name, Type::Struct(handle)));
        }
        layouts.add(node.name, node.attributes, members).map_err(|why| Halt::trap(node.span, why))?;
    }
    Ok((layouts, ghosts))
}

impl Meaning {
    pub fn number(&self) -> Option<i128> {
        if let Meaning::Number(value, _) = *self { Some(value) } else { None }
    }

    pub fn length(&self) -> Option<i128> {
        match self {
            Meaning::Sequence(.., length) => Some((*length).into()),
            Meaning::List(items) => Some(items.len() as i128),
            Meaning::Number(..) | Meaning::Struct(_) | Meaning::Record(_) => None,
        }
    }

    fn size(&self) -> usize {
        match self {
            Meaning::List(items) => 1 + items.iter().map(Meaning::size).sum::<usize>(),
            Meaning::Record(fields) => 1 + fields.iter().map(|it| it.1.size()).sum::<usize>(),
            Meaning::Number(..) | Meaning::Struct(_) | Meaning::Sequence(..) => 1,
        }
    }
}

impl<'a> Interpreter<'a, '_, '_> {
    /// The type of the value that a cell of this type gives.
    pub(super) fn meant(&self, ty: Type) -> Type {
        self.ghosts.types.get(&ty).copied().unwrap_or(ty)
    }

    pub(super) fn meaning_of(&mut self, cell: Cell) -> Option<Meaning> {
        Some(match cell.ty {
            ty if self.meant(ty) != ty => match self.read(Span::NONE, cell).ok()?[0] {
                0 => self.zero_meaning(self.meant(ty))?,
                handle => self.ghosts.values.get(usize::try_from(handle - 1).ok()?)?.clone(),
            },
            Type::Struct(_) => Meaning::Struct(cell),
            ty if ty.element().is_some() => self
                .elements(Span::NONE, cell)
                .ok()
                .map(|[first, length]| Meaning::Sequence(ty, first, length))?,
            ty => Meaning::Number(number(self.read(Span::NONE, cell).ok()?[0], ty), ty.in_spec()),
        })
    }

    /// The members that a value of a struct has; of an enum, with this tag.
    pub(super) fn members(&self, owner: Name, tag: i128) -> Vec<(Name, Type)> {
        let variants = self.layouts.variants(Type::Struct(owner));
        let is_there = |at| Variant::of_member(variants, at).is_none_or(|it| tag == it.code.into());
        let fields = self.layouts.fields(owner).iter().enumerate();
        fields.filter(|&(at, _)| is_there(at)).map(|(_, it)| (it.name, self.meant(it.ty))).collect()
    }

    pub(super) fn zero_meaning(&mut self, ty: Type) -> Option<Meaning> {
        self.spend(1)?;
        Some(match ty {
            Type::Struct(owner) => Meaning::Record(
                self.members(owner, 0)
                    .into_iter()
                    .map(|(name, ty)| Some((name, self.zero_meaning(ty)?)))
                    .collect::<Option<_>>()?,
            ),
            Type::Array(&element, length) => {
                Meaning::List((0..length).map(|_| self.zero_meaning(element)).collect::<Option<_>>()?)
            }
            _ if ty.element().is_some() => Meaning::List([].into()),
            _ => Meaning::Number(0, ty.in_spec()),
        })
    }

    pub(super) fn field_cell(&mut self, whole: Cell, name: Name) -> Option<Cell> {
        let Type::Struct(owner) = whole.ty else { return None };
        let field = self.layouts.field(owner, name).filter(|_| self.has_field(whole, name))?;
        Some(Cell { ty: field.ty, address: whole.address + i64::from(field.offset) })
    }

    pub(super) fn part(&mut self, whole: &Meaning, name: Name) -> Option<Meaning> {
        match whole {
            Meaning::Struct(cell) => self.field_cell(*cell, name).and_then(|field| self.meaning_of(field)),
            Meaning::Record(fields) => fields.iter().find(|it| it.0 == name).map(|it| it.1.clone()),
            Meaning::Number(..) | Meaning::Sequence(..) | Meaning::List(_) => None,
        }
    }

    pub(super) fn item(&mut self, row: &Meaning, index: i128) -> Option<Meaning> {
        match row {
            _ if !(0..row.length()?).contains(&index) => None,
            &Meaning::Sequence(ty, first, _) => self.meaning_of(self.element(ty, first, index as i64)),
            Meaning::List(items) => Some(items[index as usize].clone()),
            Meaning::Number(..) | Meaning::Struct(_) | Meaning::Record(_) => None,
        }
    }

    /// The elements of a row, as values that later writes leave alone.
    pub(super) fn items(&mut self, row: &Meaning) -> Option<Vec<Meaning>> {
        self.spend(row.length()?)?;
        (0..row.length()?).map(|index| self.item(row, index).and_then(|item| self.frozen(item))).collect()
    }

    pub(super) fn frozen(&mut self, meaning: Meaning) -> Option<Meaning> {
        Some(match meaning {
            Meaning::Sequence(..) => Meaning::List(self.items(&meaning)?.into()),
            Meaning::Struct(Cell { ty: Type::Struct(owner), .. }) => {
                let tag = self.part(&meaning, Variant::TAG.into()).and_then(|tag| tag.number()).unwrap_or(0);
                let members = self.members(owner, tag);
                let field =
                    |(name, _)| Some((name, self.part(&meaning, name).and_then(|part| self.frozen(part))?));
                Meaning::Record(members.into_iter().map(field).collect::<Option<_>>()?)
            }
            Meaning::Number(..) | Meaning::Struct(_) | Meaning::Record(_) | Meaning::List(_) => meaning,
        })
    }

    /// Writes a frozen value into a cell whose contents do not matter. `owned` gets the buffers that this takes.
    pub(super) fn write_meaning(
        &mut self,
        cell: Cell,
        meaning: &Meaning,
        owned: &mut Vec<i64>,
    ) -> Option<()> {
        match meaning {
            _ if self.meant(cell.ty) != cell.ty => self.set_ghost(cell, Some(meaning.clone())),
            Meaning::Number(value, _) if cell.ty.scalar().is_none_or(|ty| ty.holds(*value)) => {
                self.write(Span::NONE, cell, &[*value as i64]).ok()
            }
            Meaning::Record(fields) => fields.iter().try_for_each(|(name, part)| {
                self.field_cell(cell, *name).and_then(|field| self.write_meaning(field, part, owned))
            }),
            Meaning::List(items) => {
                if cell.ty.is_pair() {
                    let pair = self.allocate(Span::NONE, cell.ty, items.len() as i64).ok()?;
                    owned.push(pair[0]);
                    self.write(Span::NONE, cell, &pair).ok()?;
                }
                let [first, _] = self.elements(Span::NONE, cell).ok()?;
                (0..).zip(items.iter()).try_for_each(|(at, item)| {
                    self.write_meaning(self.element(cell.ty, first, at), item, owned)
                })
            }
            Meaning::Number(..) | Meaning::Struct(_) | Meaning::Sequence(..) => None,
        }
    }

    pub(super) fn set_ghost(&mut self, cell: Cell, value: Option<Meaning>) -> Option<()> {
        let value = value.filter(|_| self.ghosts.size < MOST_KEPT);
        let handle = value.map_or(UNKNOWN, |value| {
            self.ghosts.size += value.size();
            self.ghosts.values.push(value);
            self.ghosts.values.len() as i64
        });
        self.write(Span::NONE, cell, &[handle]).ok()
    }
}

/// The numbers in a frozen value, and the lengths of its lists. Two of one type are equal just if these are.
pub fn flattened(meaning: &Meaning) -> Vec<i128> {
    match meaning {
        Meaning::Record(fields) => fields.iter().flat_map(|it| flattened(&it.1)).collect(),
        Meaning::List(items) => {
            [items.len() as i128].into_iter().chain(items.iter().flat_map(flattened)).collect()
        }
        Meaning::Number(..) | Meaning::Struct(_) | Meaning::Sequence(..) => Vec::from_iter(meaning.number()),
    }
}
