//! Writes an inferred invariant as a specification.

use sysi_ir::float::Operation;
use sysi_ir::operator::{SpecOp, UnaryOp};
use sysi_ir::tree::checked::Spec;
use sysi_ir::{FloatOp, Name};
use sysi_prove::{Draft, Kind, Moment, Quantity, Root, View};

use crate::{Bound, Guess};

fn quantity_text(view: &View, quantity: &Quantity) -> String {
    let (Root::Variable(name) | Root::Global(name)) = quantity.root;
    let root = name_text(name);
    let text = quantity.fields.iter().fold(root, |text, field| format!("{text}.{field}"));
    match view.kind(quantity) {
        Kind::Length => format!("(len {text})"),
        Kind::Word => format!("(as int {text})"),
        _ => text,
    }
}

pub fn guess_text(view: &mut View, guess: &Guess) -> String {
    let plus = |text: String, other: String| match (text.as_str(), other.as_str()) {
        (_, "0") => text,
        ("0", _) => other,
        _ => format!("(+ {text} {other})"),
    };
    let before = |view: &mut View, quantity: &Quantity| {
        let constant =
            view.measure(quantity, Moment::BeforeTheLoop).and_then(|value| view.terms().as_small_int(value));
        constant.map_or_else(|| format!("{}@entry", quantity_text(view, quantity)), |value| value.to_string())
    };
    let base = match &guess.bound {
        Bound::Constant => "0".to_owned(),
        Bound::Entry => before(view, &guess.subject),
        Bound::Other(other) => quantity_text(view, other),
        Bound::PerTurn(counter, rate) => {
            let (first, present) = (before(view, counter), quantity_text(view, counter));
            let turns = if first == "0" { present } else { format!("(- {present} {first})") };
            plus(before(view, &guess.subject), if *rate == 1 { turns } else { format!("(* {rate} {turns})") })
        }
    };
    let (subject, bound) =
        (quantity_text(view, &guess.subject), plus(base, guess.offsets[guess.offsets.len() - 1].to_string()));
    if guess.is_upper { format!("(<= {subject} {bound})") } else { format!("(<= {bound} {subject})") }
}

fn name_text(name: Name) -> String {
    // The bounds of a `for` are kept in variables that are named after its index.
    match (Draft::variable(name), name.as_str().rsplit_once('#')) {
        (Some(variable), _) => format!("{}@entry", name_text(variable)),
        (_, Some((_, bound @ ("start" | "end")))) => format!("{}@{bound}", name.written()),
        _ => name.written().to_owned(),
    }
}

fn float_head(FloatOp { operation, format }: FloatOp) -> String {
    use Operation::*;
    match operation {
        Add => "+".into(),
        Sub | Neg => "-".into(),
        Mul => "*".into(),
        Div => "/".into(),
        Eq => "=".into(),
        Lt => "<".into(),
        Le => "<=".into(),
        Sqrt | Fma | Min | Max | Abs => format!("{operation:?}").to_lowercase(),
        Resize | FromInt(_) => format!("as {format}"),
        ToInt(whole) => format!("as {}", whole.scalar()),
        ToBits => "to-bits".into(),
        FromBits => format!("from-bits {format}"),
    }
}

/// A specification as source would write it.
pub fn spec_text(spec: Spec) -> String {
    let form = |head: &dyn std::fmt::Display, operands: &[Spec]| {
        operands.iter().fold(format!("({head}"), |text, &operand| format!("{text} {}", spec_text(operand)))
            + ")"
    };
    match spec {
        Spec::Int(node) => node.value.to_string(),
        Spec::Word(node) => node.value.to_string(),
        Spec::Bool(node) => node.value.to_string(),
        Spec::Var(node) => name_text(node.name),
        Spec::Text(node) => format!("{:?}", node.bytes.text()),
        Spec::Result(_) => "result".into(),
        Spec::Global(node) => node.name.to_string(),
        Spec::Data(node) => node.name.to_string(),
        Spec::Field(node) if matches!(node.base, Spec::Var(_) | Spec::Field(_)) => {
            format!("{}.{}", spec_text(node.base), node.name)
        }
        Spec::Field(node) => format!("(. {} {})", spec_text(node.base), node.name),
        Spec::Get(node) => form(&"get", &[node.base, node.index]),
        Spec::Len(node) => form(&"len", &[node.base]),
        Spec::Slice(node) => form(&"slice", &[node.base, node.lo, node.hi]),
        Spec::Binary(node) => form(&node.op, &[node.lhs, node.rhs]),
        Spec::Unary(node) if node.op == UnaryOp::Negate => form(&"-", &[node.operand]),
        Spec::Unary(node) => form(&node.op, &[node.operand]),
        Spec::Logic(node) => form(&node.op, node.operands),
        Spec::If(node) => form(&"if", &[node.test, node.then, node.otherwise]),
        Spec::Number(node) => form(&"as int", &[node.operand]),
        Spec::Wrap(node) => form(&format!("wrap {}", node.to), &[node.operand]),
        Spec::Float(node) => match (node.op.operation, node.operands) {
            (Operation::FromBits, [Spec::Word(bits)]) => {
                format!("(as {} {})", node.op.format, node.op.format.source(bits.value as u64))
            }
            _ => form(&float_head(node.op), node.operands),
        },
        Spec::Apply(node) => form(&node.callee, node.args),
        Spec::Old(node) => form(&"old", &[node.operand]),
        Spec::Variant(node) => form(&format!("{}:{}", node.owner, node.name), node.fields),
        Spec::Kept(node) => spec_text(node.claim),
        Spec::Built(node) => match node.op {
            SpecOp::SeqOf => form(&format!("seq-of {}", node.ty.element().unwrap_or(node.ty)), node.operands),
            SpecOp::New | SpecOp::Zero => {
                form(&format!("{} {}", &node.op.as_str()[1..], node.ty), node.operands)
            }
            op => form(&op, node.operands),
        },
        Spec::Quantified(node) => {
            let range = form(&name_text(node.index), &[node.lo, node.hi]);
            form(&format!("{} {range}", node.quantifier), &[node.claim])
        }
    }
}
