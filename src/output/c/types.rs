//! The true C type of each sysp type, and the definitions that those need.

use indexmap::IndexMap;

use super::names::distinct;
use sysi_ir::abi::{Layouts, Passing};
use sysi_ir::{Mode, Name, Scalar, Type};

pub struct Types<'l> {
    pub layouts: &'l Layouts,
    /// Each struct's tag and definition, after those that it holds.
    defined: IndexMap<String, String>,
    tags: IndexMap<Name, String>,
    /// Whether an enum with no fields has its own name, which in a whole program the C library might have taken.
    pub names_tags: bool,
    /// For each struct that has been asked about, the members that lead to each field.
    pub paths: IndexMap<Name, Vec<String>>,
}

pub fn scalar(scalar: Scalar) -> String {
    format!("{}int{}_t", if scalar.is_signed() { "" } else { "u" }, scalar.bits())
}

impl<'l> Types<'l> {
    pub fn new(layouts: &'l Layouts) -> Types<'l> {
        let names = || layouts.structs().map(|(name, _)| name);
        Types {
            layouts,
            defined: IndexMap::new(),
            tags: names().zip(distinct(names())).collect(),
            names_tags: false,
            paths: IndexMap::new(),
        }
    }

    /// Each has a guard of its own, since two headers may need it. Its assertions stand outside that.
    pub fn definitions(&self) -> String {
        let assert = "#ifdef __cplusplus\n#define SYSP_ASSERT(holds) static_assert(holds, #holds)\n#else\n\
                      #define SYSP_ASSERT(holds) _Static_assert(holds, #holds)\n#endif\n\n";
        self.defined.values().fold(assert.into(), |text, definition| text + definition + "\n")
    }

    pub fn is_empty(&self) -> bool {
        self.defined.is_empty()
    }

    pub fn is_defined(&self, ty: Type) -> bool {
        self.defined.contains_key(&self.tag(ty))
    }

    /// Before it is used.
    pub fn rename(&mut self, name: Name, tag: String) {
        self.tags.insert(name, tag);
    }

    pub fn tag(&self, ty: Type) -> String {
        match ty {
            Type::Struct(name) => self.tags[&name].clone(),
            Type::Array(element, length) => format!("sysp_array_{}_{length}", self.part(*element)),
            Type::Buf(element) => format!("sysp_buf_{}", self.part(*element)),
            Type::Cells(element) => format!("sysp_cells_{}", self.part(*element)),
            Type::Device(_) => "device".into(),
            // C does not tell a word from an unsigned integer.
            Type::Scalar(scalar) if !scalar.is_signed() => format!("u{}", scalar.bits()),
            Type::Scalar(_)
            | Type::Float(_)
            | Type::Bool
            | Type::Unit
            | Type::Never
            | Type::Int
            | Type::Seq(_)
            | Type::Address => ty.to_string(),
        }
    }

    fn part(&self, ty: Type) -> String {
        self.tag(ty).trim_start_matches("sysp_").into()
    }

    /// The type of a value.
    pub fn of(&mut self, ty: Type) -> String {
        if let Some(tag) = super::enums::bare_tag(self.layouts, ty) {
            let (name, number) = (self.tag(ty), self.of(tag));
            let definition = format!(
                "#ifndef SYSP_TYPE_{name}\n#define SYSP_TYPE_{name}\ntypedef {number} {name};\n#endif\n"
            );
            self.defined.extend(self.names_tags.then(|| (name.clone(), definition)));
            return if self.names_tags { name } else { number };
        }
        match ty {
            Type::Scalar(it) => return scalar(it),
            Type::Float(format) => return ["float", "double"][format as usize].into(),
            Type::Bool => return "bool".into(),
            Type::Address => return "void *".into(),
            Type::Device(_) => {
                let definition = "#ifndef SYSP_TYPE_device\n#define SYSP_TYPE_device\ntypedef volatile void *sysp_device;\n#endif\n";
                self.defined.entry("sysp_device".into()).or_insert_with(|| definition.into());
                return "sysp_device".into();
            }
            Type::Unit | Type::Never | Type::Int | Type::Seq(_) => return "void".into(),
            Type::Struct(_) | Type::Array(..) | Type::Buf(_) | Type::Cells(_) => {}
        }
        self.define(self.tag(ty), ty, |types| match ty {
            Type::Struct(name) if !types.layouts.variants(ty).is_empty() => {
                types.tagged_union(types.layouts.variants(ty), types.layouts.fields(name))
            }
            Type::Struct(name) => {
                let fields = types.layouts.fields(name);
                let names = distinct(fields.iter().map(|field| field.name));
                fields
                    .iter()
                    .zip(names)
                    .map(|(field, name)| (types.member(field.ty, &name), name, field.offset))
                    .collect()
            }
            Type::Array(..) => vec![(types.member(ty, "items"), "items".into(), 0)],
            Type::Scalar(_)
            | Type::Float(_)
            | Type::Bool
            | Type::Unit
            | Type::Never
            | Type::Int
            | Type::Seq(_)
            | Type::Device(_)
            | Type::Address
            | Type::Buf(_)
            | Type::Cells(_) => types.pair(ty, ""),
        })
    }

    pub fn of_param(&mut self, mode: Mode, ty: Type) -> String {
        let constant = if mode == Mode::Ref { "const " } else { "" };
        match (Passing::of(self.layouts, mode, ty), ty) {
            (Passing::Pair, _) if mode == Mode::Ref => {
                let tag = format!(
                    "sysp_ref_{}",
                    self.part(if let Type::Buf(element) = ty { *element } else { ty })
                );
                self.define(tag, ty, |types| types.pair(ty, constant))
            }
            (Passing::Address, Type::Array(element, _)) => format!("{constant}{} *", self.of(*element)),
            (Passing::Address, _) => format!("{constant}{} *", self.of(ty)),
            _ => self.of(ty),
        }
    }

    /// Declares a field or an object, which unlike a value can be a plain array.
    pub fn member(&mut self, ty: Type, name: &str) -> String {
        match ty {
            Type::Array(element, length) => format!("{} {name}[{length}]", self.of(*element)),
            Type::Scalar(_)
            | Type::Float(_)
            | Type::Bool
            | Type::Unit
            | Type::Never
            | Type::Int
            | Type::Seq(_)
            | Type::Device(_)
            | Type::Address
            | Type::Struct(_)
            | Type::Buf(_)
            | Type::Cells(_) => declare(&self.of(ty), name),
        }
    }

    fn pair(&mut self, ty: Type, constant: &str) -> Vec<(String, String, u32)> {
        let element = self.of(ty.element().expect("a buffer or cells"));
        vec![
            (format!("{constant}{element} *ptr"), "ptr".into(), 0),
            ("int64_t len".into(), "len".into(), Layouts::LENGTH_OFFSET),
        ]
    }

    /// `fields` gives the declaration, the name and the offset of each.
    fn define(
        &mut self,
        tag: String,
        ty: Type,
        fields: impl FnOnce(&mut Self) -> Vec<(String, String, u32)>,
    ) -> String {
        let name = format!("struct {tag}");
        if self.defined.contains_key(&tag) {
            return name;
        }
        let fields = fields(self);
        let mut text = format!("#ifndef SYSP_TYPE_{tag}\n#define SYSP_TYPE_{tag}\n{name} {{\n");
        let layout = if let Type::Struct(name) = ty { self.layouts.get(name) } else { None };
        if let Some(align) = layout.filter(|layout| layout.is_realigned).map(|layout| layout.align) {
            // A struct has the alignment of its first field.
            text +=
                &format!("#ifdef __cplusplus\n    alignas({align})\n#else\n    _Alignas({align})\n#endif\n");
        }
        text.extend(
            fields
                .iter()
                .filter(|it| !it.0.is_empty())
                .map(|(declaration, ..)| format!("    {declaration};\n")),
        );
        text.extend(fields.is_empty().then_some("    uint8_t unused;\n"));
        text += &format!("}};\n#endif\nSYSP_ASSERT(sizeof({name}) == {});\n", self.layouts.size(ty));
        text.extend(
            fields
                .iter()
                .map(|(_, field, offset)| format!("SYSP_ASSERT(offsetof({name}, {field}) == {offset});\n")),
        );
        self.defined.insert(tag, text);
        name
    }

    /// A function's declarator, and the names of its parameters, which start with `prefix`.
    pub fn signature(
        &mut self,
        name: &str,
        params: &[(Mode, Name, Type)],
        result: Type,
        prefix: &str,
    ) -> (String, Vec<String>) {
        let names: Vec<_> = distinct(params.iter().map(|param| param.1))
            .iter()
            .map(|name| format!("{prefix}{name}"))
            .collect();
        let list: Vec<_> = params
            .iter()
            .zip(&names)
            .map(|(&(mode, _, ty), name)| declare(&self.of_param(mode, ty), name))
            .collect();
        let list = if list.is_empty() { "void".into() } else { list.join(", ") };
        (format!("{}({list})", declare(&self.of(result), name)), names)
    }
}

pub fn declare(ty: &str, name: &str) -> String {
    format!("{ty}{}{name}", if ty.ends_with('*') { "" } else { " " })
}
