//! An obligation that was not proved.
//!
//! Claim: a failure names the rule and the place of its obligation. Nothing here decides whether one holds.

use super::partial::Undefined;
use sysi_ir::operator::Op;
use sysi_ir::{Code, Name, Scalar, Span, Type};
use sysi_smt::{Int, Term};

/// Why something had to be proved.
#[derive(Clone, Copy, Debug)]
pub enum Reason {
    Fits(Scalar),
    Quotient(Scalar),
    Converts(Scalar),
    Divisor,
    Count(u32),
    Index,
    Slice,
    Length,
    Range,
    Assert,
    /// A `where`, or a struct's `invariant`.
    Kept,
    Variant(Name),
    /// Two arguments.
    Apart([Span; 2]),
    Requires(Name),
    Ensures,
    OnEntry,
    AfterTurn,
    Shared(Name),
    /// The old and the new measure.
    Falls(Term, Term),
    FallsInOrder,
}

/// The smallest part of a specification that a goal stands for.
#[derive(Clone, Copy, Debug)]
pub struct Conjunct {
    pub span: Span,
    /// A link of a chain such as `(<= 0 i n)` has no text of its own.
    pub comparison: Option<Op>,
    /// If it compares floats, their format.
    pub format: Option<sysi_ir::Float>,
    /// The use of the spec function in whose body it lies.
    pub within: Option<Span>,
}

#[derive(Clone, Debug)]
pub struct Claim {
    pub code: Code,
    pub span: Span,
    pub reason: Reason,
    pub conjunct: Option<Conjunct>,
    /// The return, call or exit at which a clause is asked for.
    pub site: Span,
    /// Operands whose values explain a failure.
    pub shown: Vec<(Span, Term)>,
    /// What is indexed, and its length.
    pub length: Option<(Span, Term)>,
}

impl Claim {
    pub fn new(code: Code, span: Span, reason: Reason, shown: &[(Span, Term)]) -> Claim {
        Claim { code, span, reason, conjunct: None, site: Span::NONE, shown: shown.to_vec(), length: None }
    }
}

/// Something of which the prover knows less than a run does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Suspect {
    Loop(Span),
    Call(Span, Name),
    Atomic(Span),
    Device(Span),
}

/// A concrete value.
#[derive(Clone, Debug, PartialEq)]
pub enum Sample {
    Bool(bool),
    Number(Int),
    Word(u128),
    Float(sysi_ir::Float, u64),
    /// An enum has its variants, and the fields of them all.
    Struct(Name, &'static [sysi_ir::Variant], Vec<Sample>),
    /// The type, the length and the first elements; the others are zero.
    Sequence(Type, u64, Vec<Sample>),
}

/// Values at which a goal is false.
#[derive(Clone, Debug, Default)]
pub struct Example {
    /// The parameters on entry, in order.
    pub inputs: Vec<(Name, Sample)>,
    /// What the innermost loop writes, at the start of the failing turn.
    pub turn: Vec<(Name, Sample)>,
    /// The values of the claim's `shown`, then of its `length`, or else of its two measures.
    pub operands: Vec<Option<Sample>>,
}

/// A quantifier or a product in a query that was not decided.
#[derive(Clone, Copy, Debug)]
pub struct Obstacle {
    pub span: Span,
    pub is_product: bool,
    /// Without it, the solver answers.
    pub is_sole: bool,
}

#[derive(Clone, Debug)]
pub struct Failure {
    /// The declaration that it lies in.
    pub function: Name,
    pub claim: Claim,
    /// The solver neither proved nor refuted it.
    pub undecided: bool,
    pub example: Option<Example>,
    pub suspects: Vec<Suspect>,
    /// The operations in the specification that have no particular value where it fails.
    pub undefined: Vec<(Span, Undefined)>,
    /// If it is undecided, what the solver could not get past.
    pub obstacles: Vec<Obstacle>,
}
