//! Places as lvalues: reading, writing and borrowing them.

use super::Printer;
use super::code::{Binding, Code, Statement};
use super::effects::{Operand, base};
use super::operators::{needs_cut, symbol};
use super::scope::Form;
use sysi_ir::tree::Op;
use sysi_ir::tree::declassified::*;
use sysi_ir::{Bytes, Mode, Name, Type, Variant};

/// A place whose operands have been evaluated.
#[derive(Clone)]
pub struct Found {
    pub code: Code,
    pub form: Form,
    /// Of a slice or a string, of which `code` is then the first element's address.
    pub length: Option<Code>,
    /// It is a struct that a `ref` buffer or cells travels as.
    pub is_view: bool,
}

impl Found {
    pub fn new(code: Code, form: Form) -> Found {
        Found { code, form, length: None, is_view: false }
    }

    pub fn member(&self, name: &str) -> Code {
        Code::atom(format!(
            "{}{}{name}",
            self.code.at(Binding::Atom),
            if self.form == Form::Pointer { "->" } else { "." }
        ))
    }

    /// Not of a plain array.
    pub fn lvalue(&self) -> Code {
        if self.form == Form::Pointer { self.code.prefixed("*") } else { self.code.clone() }
    }

    pub fn address(&self) -> Code {
        if self.form == Form::Value { self.code.prefixed("&") } else { self.code.clone() }
    }

    /// A pointer to the first element of a row.
    pub fn first(&self, container: Type) -> Code {
        match self.form {
            Form::Elements => self.code.clone(),
            Form::Value | Form::Pointer => self.member(if container.is_pair() { "ptr" } else { "items" }),
        }
    }

    pub fn count(&self, container: Type) -> Code {
        let Type::Array(_, length) = container else {
            return self.length.clone().unwrap_or_else(|| self.member("len"));
        };
        super::operators::literal(sysi_ir::Scalar::I64, length.into(), false)
    }
}

/// Whether finding it reads a buffer's pointer.
pub fn is_indirect(place: Place) -> bool {
    let is_through = matches!(place, Place::Element(&PlaceElement { container, .. }) | Place::Slice(&PlaceSlice { container, .. }) if container.is_pair());
    is_through || base(place).is_some_and(is_indirect)
}

/// In the order of their evaluation.
pub fn operands_of(place: Place, is_repeated: bool) -> Vec<Operand> {
    let mut all = base(place)
        .map_or(Vec::new(), |base| operands_of(base, is_repeated || matches!(place, Place::Slice(_))));
    match place {
        Place::Element(node) => all.push(Operand { expr: node.index, ty: None, is_repeated }),
        Place::Slice(node) => {
            all.extend([node.lo, node.hi].map(|expr| Operand { expr, ty: None, is_repeated: true }))
        }
        Place::Temp(node) => all.push(Operand { expr: node.value, ty: Some(node.ty), is_repeated: true }),
        Place::Field(_) | Place::Var(_) | Place::Text(_) | Place::Const(_) | Place::Global(_) => {}
    }
    all
}

/// Whether two forms are the same text, of a kind that has no effect.
fn is_same(a: Place, b: Place) -> bool {
    let is_same_index = |a, b| {
        matches!((a, b), (Expr::Var(a), Expr::Var(b)) if a.name == b.name)
            || matches!((a, b), (Expr::Int(a), Expr::Int(b)) if a.value == b.value)
    };
    matches!((a, b), (Place::Var(a), Place::Var(b)) if a.name == b.name)
        || matches!((a, b), (Place::Global(a), Place::Global(b)) if a.name == b.name)
        || matches!((a, b), (Place::Field(a), Place::Field(b)) if a.name == b.name && is_same(a.base, b.base))
        || matches!((a, b), (Place::Element(a), Place::Element(b)) if is_same_index(a.index, b.index) && is_same(a.base, b.base))
}

impl<'a> Printer<'_, 'a> {
    pub(super) fn text(&mut self, bytes: Bytes) -> Found {
        let length = super::operators::literal(sysi_ir::Scalar::I64, bytes.as_slice().len() as i128, false);
        Found { length: Some(length), ..Found::new(self.text_address(bytes), Form::Elements) }
    }

    fn variable(&mut self, name: Name, is_read: bool) -> Found {
        let variable = self.names.variables[&name].clone();
        let is_view = variable.mode == Mode::Ref && variable.ty.is_pair() && variable.form == Form::Value;
        (is_read || variable.mode != Mode::Value).then(|| self.names.note_read(variable.id));
        let code = variable.alias.unwrap_or(Code { tag_of: variable.tag_of, ..Code::atom(variable.text) });
        Found { is_view, ..Found::new(code, variable.form) }
    }

    /// `codes` has its operands. A variable that is only written does not count as read.
    pub(super) fn find(
        &mut self,
        place: Place<'a>,
        codes: &mut impl Iterator<Item = Code>,
        is_read: bool,
    ) -> Found {
        match place {
            Place::Var(node) => self.variable(node.name, is_read),
            Place::Text(node) => self.text(node.bytes),
            Place::Const(&PlaceConst { name, .. }) | Place::Global(&PlaceGlobal { name, .. }) => {
                self.datum(name)
            }
            Place::Temp(node) => {
                let code = codes.next().expect("its value");
                let is_kept = code.is_fixed && !code.is_narrow && code.text.starts_with("tmp");
                Found::new(
                    if is_kept { code } else { self.keep(Code { is_fixed: false, ..code }, node.ty) },
                    Form::Value,
                )
            }
            Place::Field(node) => {
                let (whole, owner) = (self.find(node.base, codes, is_read), Type::Struct(node.owner));
                let (path, ty) = self.field(node.owner, node.name);
                let code = path.map_or_else(|| whole.lvalue(), |path| whole.member(&path));
                let code = Code { tag_of: (node.name == Variant::TAG).then_some(owner), ..code };
                Found::new(code, if matches!(ty, Type::Array(..)) { Form::Elements } else { Form::Value })
            }
            Place::Element(node) => {
                let first =
                    self.find(node.base, codes, is_read || node.container.is_pair()).first(node.container);
                Found::new(
                    Code::atom(format!(
                        "{}[{}]",
                        first.at(Binding::Atom),
                        codes.next().expect("its index").text
                    )),
                    Form::Value,
                )
            }
            Place::Slice(node) => {
                let first = self.find(node.base, codes, true).first(node.container);
                let [lo, hi] = [(); 2].map(|()| codes.next().expect("its ends"));
                let [from, to] = [(node.lo, &lo), (node.hi, &hi)].map(|(expr, code)| {
                    if self.type_of(expr) == Some(Type::I64) { code.clone() } else { code.cast("int64_t") }
                });
                let rest = Code { is_narrow: from.is_narrow && to.is_narrow, ..to.infix("-", &from) };
                let (start, length) = if matches!(node.lo, Expr::Int(Int { value: 0, .. })) {
                    (Code { is_fixed: false, ..first }, to)
                } else if node.container.is_pair() && !matches!(node.lo, Expr::Int(_)) {
                    (Code::call(self.helper("SYSI_FROM"), &[first, lo]), rest)
                } else {
                    (first.infix("+", &lo), rest)
                };
                Found { length: Some(length), ..Found::new(start, Form::Elements) }
            }
        }
    }

    /// Evaluates the operands of a place and then `more`, and finds it.
    fn locate(
        &mut self,
        place: Place<'a>,
        more: &[Operand<'a>],
        is_repeated: bool,
        is_read: bool,
    ) -> (Found, Vec<Code>) {
        let operands = [&operands_of(place, is_repeated), more].concat();
        let mut codes = self
            .operands(&operands, Vec::from_iter(is_indirect(place).then_some(place)).as_slice())
            .into_iter();
        (self.find(place, &mut codes, is_read), codes.collect())
    }

    /// A plain array is no value in C, so it is copied into a struct.
    pub(super) fn value_at(&mut self, found: &Found, ty: Type) -> Code {
        if found.form != Form::Elements {
            return found.lvalue();
        }
        let (id, name) = self.names.fresh("tmp");
        self.names.note_read(id);
        self.define(id, &name, ty, None);
        self.copy(&Code::atom(format!("{name}.items")), &found.code, ty);
        Code::atom(name).fixed()
    }

    pub(super) fn copy(&mut self, to: &Code, from: &Code, ty: Type) {
        let (copy, size) = (self.helper("sysi_copy_bytes"), self.size_of(ty));
        self.line(format!("{copy}({}, {}, {size});", to.text, from.text));
    }

    fn size_of(&mut self, ty: Type) -> String {
        format!("sizeof({})", self.types.member(ty, "").replace(" [", "["))
    }

    pub(super) fn read_variable(&mut self, name: Name) -> Code {
        let found = self.variable(name, true);
        self.value_at(&found, self.names.variables[&name].ty)
    }

    pub(super) fn read(&mut self, ty: Type, place: Place<'a>) -> Code {
        // An enum with no fields is its tag.
        if let Place::Field(&PlaceField { base: Place::Temp(whole), .. }) = place
            && crate::enums::bare_tag(self.layouts, whole.ty).is_some()
        {
            return Code { tag_of: Some(whole.ty), ..self.value(whole.value, whole.ty) };
        }
        let found = self.locate(place, &[], false, true).0;
        self.value_at(&found, ty)
    }

    pub(super) fn length(&mut self, &Len { container, place, .. }: &Len<'a>) -> Code {
        let is_known = matches!(container, Type::Array(..)) || matches!(place, Place::Slice(_));
        let is_bare = operands_of(place, false).is_empty();
        if let (Type::Array(_, length), true) = (container, is_bare) {
            return super::operators::literal(sysi_ir::Scalar::I64, length.into(), false);
        }
        let found = self.locate(place, &[], false, true).0;
        is_known.then(|| self.line(format!("(void){};", found.code.at(Binding::Prefix))));
        found.count(container)
    }

    fn store(&mut self, found: &Found, ty: Type, value: &Code) {
        if found.form == Form::Elements {
            self.copy(&found.code, &Code::atom(format!("{}.items", value.at(Binding::Atom))), ty);
        } else {
            self.line(format!("{} = {};", found.lvalue().text, value.text));
        }
    }

    pub(super) fn assign(&mut self, ty: Type, place: Place<'a>, value: Expr<'a>) {
        let is_array = matches!(ty, Type::Array(..));
        if is_array && matches!(value, Expr::Zero(_)) {
            let (first, clear) =
                (self.locate(place, &[], false, true).0.first(ty), self.helper("sysi_zero_bytes"));
            let size = self.size_of(ty);
            return self.line(format!("{clear}({}, {size});", first.text));
        }
        // `x += 1`, where C's conversions change nothing.
        if let (Expr::Binary(node), Some(scalar)) = (value, ty.scalar())
            && let Some(symbol) =
                symbol(node.op).filter(|_| !(needs_cut(node.op, scalar) && node.op == Op::Mul))
            && (matches!((node.lhs, place), (Expr::Var(a), Place::Var(b)) if a.name == b.name)
                || matches!(node.lhs, Expr::Read(it) if is_same(it.place, place)))
            && !self.effects(&[node.lhs]).clashes(&self.effects(&[node.rhs]))
        {
            let (found, rhs) = self.locate(
                place,
                &[Operand { expr: node.rhs, ty: (!node.op.is_shift()).then_some(ty), is_repeated: false }],
                false,
                false,
            );
            let is_step = matches!((node.op, node.rhs), (Op::Add | Op::Sub, Expr::Int(Int { value: 1, .. })));
            return self.line(if is_step {
                format!("{}{symbol}{symbol};", found.lvalue().at(Binding::Atom))
            } else {
                format!("{} {symbol}= {};", found.lvalue().text, rhs[0].text)
            });
        }
        let (found, mut codes) = self.locate(place, &[Operand::of(value, ty)], false, false);
        // A plain array is written through its address.
        if let (Form::Elements, Some(Place::Var(root))) =
            (found.form, std::iter::successors(Some(place), |&it| base(it)).last())
        {
            self.variable(root.name, true);
        }
        if let (Expr::Int(node), Some(owner)) = (value, found.code.tag_of) {
            codes[0] = self.number(node.ty, node.value, Some(owner), node.span);
        }
        // The front end declares some of its own variables as 0, just before it sets them.
        if let (Place::Var(node), [.., Statement::Line(first), Statement::Unread(id)]) =
            (place, &mut self.block[..])
            && node.name.written().is_empty()
            && self.names.variables[&node.name].id == *id
            && let Some(declaration) = first.strip_suffix(" = 0;").or(first.strip_suffix(" = 0u;"))
        {
            *first = format!("{declaration} = {};", codes[0].text);
            return;
        }
        self.store(&found, ty, &codes[0]);
    }

    pub(super) fn replace(&mut self, &Replace { ty, place, value, .. }: &Replace<'a>) -> Code {
        let mut operands = operands_of(place, true);
        operands.push(Operand { is_repeated: true, ..Operand::of(value, ty) });
        let mut codes = self.operands(&operands, &[place]).into_iter();
        let found = self.find(place, &mut codes, true);
        let old = self.value_at(&found, ty);
        let old = self.keep(old, ty);
        self.store(&found, ty, &codes.next().expect("the new value"));
        old
    }

    /// A pointer, or for a slice or a borrowed buffer a struct of its own.
    pub(super) fn borrow(&mut self, &Borrow { mode, name, ty, place, .. }: &Borrow<'a>) {
        let (found, root) = (self.locate(place, &[], true, true).0, self.root(place));
        let is_owner = ty.is_pair() && found.length.is_none() && !found.is_view;
        let (form, c_type, value) = match is_owner {
            true => (
                Form::Pointer,
                format!("{}{} *", if mode == Mode::Ref { "const " } else { "" }, self.types.of(ty)),
                found.address(),
            ),
            false => (
                Form::of_param(self.layouts, mode, ty),
                self.types.of_param(mode, ty),
                self.lend(&found, mode, ty, ty),
            ),
        };
        let variable = self.names.declare(name, form, ty, mode);
        self.names.variables.entry(name).and_modify(|it| it.root = root.unwrap_or(name));
        let value = value
            .text
            .strip_prefix(&format!("({c_type})"))
            .filter(|it| it.starts_with('{'))
            .unwrap_or(&value.text);
        self.line(format!("{} = {value};", crate::types::declare(&c_type, &variable.text)));
        self.block.push(Statement::Unread(variable.id));
    }
}
