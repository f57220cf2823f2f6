//! The syntax family: source before it has types.
//!
//! Claim: no declaration can hide a reserved word, since `builtin_names` lists them from the enums that the parser
//! uses.

mod validate;

pub use self::validate::validate;
use super::keyword::keywords;
pub use super::operator::Quantifier;
use super::operator::{Connective, Op};
use super::{Bytes, Inline, Mode, Name, Storage, Type};

use super::float::Digits;

include!(concat!(env!("OUT_DIR"), "/syntax.rs"));

keywords! {
    pub enum RoutineKind { Fn = "fn", Extern = "extern", Spec = "spec", Lemma = "lemma" }
}

keywords! {
    pub enum ClauseKind {
        Requires = "requires", Ensures = "ensures", Decreases = "decreases", Invariant = "invariant",
        SharedInvariant = "shared-invariant",
    }
}

keywords! {
    /// These words are not reserved: a program's own declaration of one hides it.
    pub enum AttributeKind {
        Align = "align", Section = "section", At = "at", InRam = "in-ram", Inline = "inline",
        Transparent = "transparent", Opaque = "opaque", Scrub = "scrub",
    }
}

keywords! {
    /// A built-in form whose first operand is a type.
    pub enum TypeOp { As = "as", Wrap = "wrap", New = "new", Zero = "zero", BufNew = "buf-new", CellsNew = "cells-new" }
}

keywords! {
    /// A built-in form whose operands are all expressions.
    pub enum Builtin {
        Add = "+", Sub = "-", Mul = "*", Div = "/", Rem = "%", Min = "min", Max = "max",
        BitAnd = "&", BitOr = "|", BitXor = "^", Complement = "~", Shl = "<<", Shr = ">>",
        Lt = "<", Le = "<=", Gt = ">", Ge = ">=", Eq = "=", Ne = "!=",
        Not = "not", And = "and", Or = "or", Implies = "=>",
        If = "if", Break = "break", Continue = "continue", Return = "return",
        Set = "set", Replace = "replace", Len = "len", Get = "get", Put = "put", Slice = "slice",
        CellSwap = "cell-swap", Free = "free", CellsFree = "cells-free",
        MmioRead = "mmio-read", MmioWrite = "mmio-write",
        Old = "old", Assert = "assert", Assume = "assume",
    }
}

/// The built-in names that none of the enums above has.
pub const OTHER_BUILTINS: &[&str] = &[
    "import", "const", "struct", "global", "mmio", "let", "ghost", "do", "when", "cond", "else", "while",
    "for", "atomic", ".", "array", "buf", "cells", "max-len", "true", "false",
];

/// Every name that a declaration may not have.
pub fn builtin_names() -> impl Iterator<Item = &'static str> {
    let forms = Builtin::ALL.iter().map(|op| op.as_str()).chain(TypeOp::ALL.iter().map(|op| op.as_str()));
    let heads = RoutineKind::ALL
        .iter()
        .map(|kind| kind.as_str())
        .chain(ClauseKind::ALL.iter().map(|kind| kind.as_str()));
    let types = super::Scalar::FIXED.iter().map(|ty| ty.as_str()).chain(["bool", "unit", "never", "int"]);
    forms.chain(heads).chain(types).chain(["forall", "exists"]).chain(OTHER_BUILTINS.iter().copied())
}

impl TypeOp {
    /// The least and the greatest number of operands after the type.
    pub fn arity(self) -> (usize, usize) {
        match self {
            TypeOp::New => (0, usize::MAX),
            TypeOp::Zero => (0, 0),
            TypeOp::As | TypeOp::Wrap | TypeOp::BufNew | TypeOp::CellsNew => (1, 1),
        }
    }
}

impl Builtin {
    /// The least and the greatest number of operands.
    pub fn arity(self) -> (usize, usize) {
        use Builtin::*;
        match self {
            Break | Continue => (0, 0),
            Return => (0, 1),
            Complement | Not | Len | Free | CellsFree | MmioRead | Old | Assert | Assume => (1, 1),
            Sub | And | Or => (1, usize::MAX),
            Div | Rem | Min | Max | Shl | Shr | Ne | Implies | Set | Replace | Get | MmioWrite => (2, 2),
            If => (2, 3),
            Add | Mul | BitAnd | BitOr | BitXor | Lt | Le | Gt | Ge | Eq => (2, usize::MAX),
            Put | Slice | CellSwap => (3, 3),
        }
    }

    pub fn operator(self) -> Option<Op> {
        Op::parse(self.as_str())
    }

    pub fn connective(self) -> Option<Connective> {
        Connective::parse(self.as_str())
    }
}

keywords! {
    /// The forms whose words are not reserved: a program's own declaration of one hides it.
    pub enum SpecialOp {
        /// The value of an `mmio` that names a device.
        Mmio = "#mmio",
        DeviceAt = "device-at", BitField = "bit-field", AddressOf = "address-of",
        CsrRead = "csr-read", CsrWrite = "csr-write", CsrSet = "csr-set", CsrClear = "csr-clear",
        EnableInterrupts = "enable-interrupts", DisableInterrupts = "disable-interrupts", Wait = "wait-for-interrupt",
        Fence = "fence", FenceInstructions = "fence-instructions", Jump = "jump",
        Is = "is", Try = "try", Abs = "abs", Saturate = "saturate",
        Rotl = "rotl", Rotr = "rotr", Clz = "clz", Ctz = "ctz", Popcount = "popcount", Bswap = "bswap", MulHigh = "mul-high",
        Sqrt = "sqrt",
        Fma = "fma",
        IsNan = "is-nan",
        ToBits = "to-bits",
        FromBits = "from-bits",
        SameBits = "same-bits",
        Copy = "copy", Fill = "fill",
        LoadLe = "load-le", LoadBe = "load-be", StoreLe = "store-le", StoreBe = "store-be",
        SeqOf = "seq-of", Concat = "concat", Update = "update", Count = "count", Permutation = "permutation",
        Pow = "pow", GhostSet = "ghost-set", Reveal = "reveal", Expect = "expect",
        Select = "select", Declassify = "declassify", Wipe = "wipe",
        /// These two reach an element of `dma` memory, in `std/built-in.sysp` only.
        DmaGet = "dma-get", DmaPut = "dma-put",
    }
}

impl SpecialOp {
    /// How it is written, and how many operands that may be.
    pub fn shape(self) -> (String, std::ops::RangeInclusive<usize>) {
        use SpecialOp::*;
        let operands: &[&str] = match self {
            EnableInterrupts | DisableInterrupts | Wait | Fence | FenceInstructions => &[],
            Mmio | DeviceAt => &["Device", "address"],
            BitField => &["Device.register.field", "word"],
            AddressOf | Wipe => &["place"],
            Select => &["c", "a", "b"],
            CsrRead => &["name"],
            CsrWrite | CsrSet | CsrClear => &["name", "e"],
            Jump => &["address"],
            Is => &["e", "variant"],
            Try | Expect | Declassify | Abs | Sqrt | IsNan | ToBits | Clz | Ctz | Popcount | Bswap => &["e"],
            Saturate | FromBits => &["T", "e"],
            Fma => &["a", "b", "c"],
            SameBits => &["a", "b"],
            Rotl | Rotr => &["word", "count"],
            MulHigh | Permutation => &["a", "b"],
            SeqOf => &["T", "e..."],
            Concat => &["a", "b..."],
            Update => &["s", "i", "e"],
            Count => &["s", "x"],
            Pow => &["a", "n"],
            GhostSet => &["place", "e"],
            Reveal => &["name"],
            Copy => &["to", "from"],
            Fill => &["to", "e"],
            LoadLe | LoadBe | DmaGet => &["T", "xs", "at"],
            StoreLe | StoreBe => &["xs", "at", "e"],
            DmaPut => &["T", "xs", "at", "e"],
        };
        let repeats = operands.last().is_some_and(|last| last.ends_with("..."));
        let counts = if repeats { operands.len() - 1..=usize::MAX } else { operands.len()..=operands.len() };
        (format!("({})", [&[self.as_str()], operands].concat().join(" ")), counts)
    }
}

macro_rules! named {
    ($($dialect:ident: $($nameless:ident)*;)*) => {$(
        impl<'a> $dialect::Generic<'a> {
            pub fn decl(&self) -> $dialect::Decl<'a> {
                self.decls[0]
            }
        }

        impl<'a> $dialect::Decl<'a> {
            /// The name that it declares, if one.
            pub fn declares(self) -> Option<Name> {
                named!(@each self, $dialect, node => Some(node.name), generic => generic.decl().declares(), $($nameless)* => None)
            }

            /// The same declaration under another name.
            pub fn renamed(self, arena: &'a bumpalo::Bump, name: Name) -> Self {
                use crate::ir::form::Build;
                named!(@each self, $dialect,
                    node => { let mut copy = *node; copy.name = name; arena.node(copy) },
                    generic => arena.node($dialect::Generic { decls: arena.list([generic.decl().renamed(arena, name)]), ..*generic }),
                    $($nameless)* => self)
            }
        }
    )*};
    (@each $decl:expr, $dialect:ident, $node:ident => $named:expr, $generic:ident => $inner:expr, $($nameless:ident)* => $other:expr) => {
        match $decl {
            $dialect::Decl::Const($node) => $named,
            $dialect::Decl::Global($node) => $named,
            $dialect::Decl::Struct($node) => $named,
            $dialect::Decl::Enum($node) => $named,
            $dialect::Decl::TypeAlias($node) => $named,
            $dialect::Decl::DeviceType($node) => $named,
            $dialect::Decl::Mmio($node) => $named,
            $dialect::Decl::Routine($node) => $named,
            $dialect::Decl::Generic($generic) => $inner,
            $($dialect::Decl::$nameless(_) => $other,)*
        }
    };
}

named! { linked: Export Private Scope; resolved: ; }
