//! The structs that the layout figure starts from, and the types that a field can be given.

use indexmap::IndexSet;
use serde_json::{Value, json};

use crate::abi::Layouts;
use crate::ir::tree::checked::Program;
use crate::ir::{Float, Scalar, Type};

pub fn describe(program: &Program) -> Value {
    let layouts = Layouts::of_module(program);
    let used = layouts
        .structs()
        .flat_map(|(name, layout)| layout.fields.iter().map(|field| field.ty).chain([Type::Struct(name)]));
    let built_in = Scalar::FIXED.iter().map(|&scalar| scalar.into()).chain([
        Type::Float(Float::F32),
        Type::Float(Float::F64),
        Type::Bool,
        Type::TEXT,
        Type::Array(&Type::U8, 3),
    ]);
    let types: IndexSet<Type> = built_in.chain(used).collect();
    // An enum is only a type that a field can have, since its own fields overlap.
    let structs = layouts.structs().filter(|(_, layout)| layout.variants.is_empty()).map(|(name, layout)| {
        let fields = layout
            .fields
            .iter()
            .map(|field| json!({ "name": field.name.as_str(), "type": field.ty.to_string() }));
        json!({ "name": name.as_str(), "fields": fields.collect::<Vec<_>>() })
    });
    json!({
        "word": program.target.register_bytes(),
        "types": types.iter().map(|&ty| json!({ "name": ty.to_string(), "size": layouts.size(ty), "align": layouts.full_align(ty), "scalars": scalars(&layouts, ty), "holds": holds(&layouts, ty) })).collect::<Vec<_>>(),
        "structs": structs.collect::<Vec<_>>(),
    })
}

/// The structs and enums that a type is or contains, none of which can have a field of it.
fn holds(layouts: &Layouts, ty: Type) -> Vec<String> {
    let (mut pending, mut names) = (vec![ty], IndexSet::new());
    while let Some(ty) = pending.pop() {
        match ty {
            Type::Array(element, _) => pending.push(*element),
            Type::Struct(name) if names.insert(name) => {
                let layout = layouts.structs().filter(|it| it.0 == name);
                pending.extend(layout.flat_map(|(_, layout)| layout.fields.iter().map(|field| field.ty)));
            }
            _ => {}
        }
    }
    names.iter().map(ToString::to_string).collect()
}

/// For each of a type's first few scalars, the kind of register that it could have to itself: `f`, `x` or none.
fn scalars(layouts: &Layouts, ty: Type) -> String {
    let (target, size) = (layouts.target, layouts.size(ty));
    let all: String = match ty {
        Type::Float(format) => if target.usual_abi().floats() >= Some(format) { "f" } else { "-" }.into(),
        _ if ty.is_aggregate() && layouts.variants(ty).iter().all(|variant| variant.fields == 0) => {
            layouts.parts(ty).take(3).map(|(_, part)| scalars(layouts, part)).collect()
        }
        _ if (ty == Type::Bool || ty.scalar().is_some()) && size <= target.register_bytes() => "x".into(),
        _ => "-".into(),
    };
    all.chars().take(3).collect()
}
