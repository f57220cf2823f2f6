//! The registers that each form reads and writes. For a `basic`, the instruction table says.

use super::{
    Area, Var, allocated, any, assigned, calls_explicit, copies_explicit, forms, linear, pseudo_expanded,
    relaxed, selected, stack_explicit,
};
use crate::ir::{Name, Span, Target};
use crate::riscv::{Action, Inst, Op, Reg, load_immediate};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Use,
    Def,
    /// Afterwards the register holds nothing of use.
    Clobber,
}

/// The `Register` of some dialect.
pub trait Operand: Copy + From<Reg> {
    /// The register that names the value: the virtual one, if there is one.
    fn var(self) -> Var;
}

/// How to make a value that depends on no other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Recipe {
    Number(i64),
    Symbol(Name),
    Local(Area, i64),
}

impl Recipe {
    /// In instructions.
    pub fn cost(self, target: Target) -> usize {
        match self {
            Recipe::Number(number) => load_immediate(Reg::T0, number, target).len(),
            Recipe::Symbol(_) => 2,
            Recipe::Local(..) => 1,
        }
    }

    pub fn instr<R: Operand, I>(self, span: Span, rd: R) -> I
    where
        I: From<forms::Basic<R>> + From<forms::La<R>> + From<forms::Local<R>>,
    {
        match self {
            Recipe::Number(number) => forms::Basic::new(span, Inst::constant(Op::Li, rd, number)).into(),
            Recipe::Symbol(symbol) => forms::La { span, rd, symbol }.into(),
            Recipe::Local(area, offset) => {
                forms::Local { span, op: Op::Addi, register: rd, area, offset }.into()
            }
        }
    }
}

/// An instruction or a terminator.
pub trait Code {
    /// Visits the uses, then the clobbers, then the definitions.
    fn registers(&self, _visit: &mut impl FnMut(Var, Role)) {}

    /// Whether its only effect is to write its one destination.
    fn is_pure(&self) -> bool {
        false
    }

    /// The destination and the source, if it is a copy.
    fn copy(&self) -> Option<(Var, Var)> {
        None
    }

    /// Its row of the table, with its `rd`, `rs1`, `rs2` and `rs3`.
    fn row(&self) -> Option<(Op, [Var; 4])> {
        None
    }

    /// The destination and its value, if that depends on no register.
    fn recipe(&self) -> Option<(Var, Recipe)> {
        None
    }

    fn is_call(&self) -> bool {
        false
    }

    fn each(&self, wanted: Role, mut visit: impl FnMut(Var)) {
        self.registers(&mut |var, role| {
            if role == wanted {
                visit(var)
            }
        });
    }
}

impl<R: Operand> forms::Basic<R> {
    pub fn new(span: Span, Inst { op, rd, rs1, rs2, rs3, imm }: Inst<R>) -> Self {
        forms::Basic { span, op, rd, rs1, rs2, rs3, imm }
    }

    pub fn inst(&self) -> Inst<R> {
        Inst { op: self.op, rd: self.rd, rs1: self.rs1, rs2: self.rs2, rs3: self.rs3, imm: self.imm }
    }
}

impl allocated::Basic {
    pub fn real(span: Span, Inst { op, rd, rs1, rs2, rs3, imm }: Inst) -> Self {
        forms::Basic { span, op, rd: rd.into(), rs1: rs1.into(), rs2: rs2.into(), rs3: rs3.into(), imm }
    }

    pub fn physical(&self) -> Inst {
        Inst {
            op: self.op,
            rd: self.rd.get(),
            rs1: self.rs1.get(),
            rs2: self.rs2.get(),
            rs3: self.rs3.get(),
            imm: self.imm,
        }
    }
}

impl<R: Operand> Code for forms::Basic<R> {
    fn registers(&self, visit: &mut impl FnMut(Var, Role)) {
        // An operand that the row lacks is `zero`.
        let rs1 = if self.op.has_bits() { Reg::ZERO.into() } else { self.rs1 };
        let operands = [(rs1, Role::Use), (self.rs2, Role::Use), (self.rs3, Role::Use), (self.rd, Role::Def)];
        for (operand, role) in operands {
            if operand.var() != Reg::ZERO.into() {
                visit(operand.var(), role);
            }
        }
    }

    fn is_pure(&self) -> bool {
        self.op.is_pure() && self.op.has_rd() && crate::abi::hardware::Mark::with(self.op, self.imm).is_none()
    }

    fn copy(&self) -> Option<(Var, Var)> {
        (matches!(self.op, Op::Mv | Op::FmvS | Op::FmvD) && self.recipe().is_none())
            .then(|| (self.rd.var(), self.rs1.var()))
    }

    fn row(&self) -> Option<(Op, [Var; 4])> {
        Some((self.op, [self.rd, self.rs1, self.rs2, self.rs3].map(Operand::var)))
    }

    fn recipe(&self) -> Option<(Var, Recipe)> {
        let is_constant = matches!(self.op, Op::Li | Op::Addi | Op::Mv) && self.rs1.var() == Reg::ZERO.into();
        is_constant.then(|| (self.rd.var(), Recipe::Number(self.imm)))
    }
}

impl<R: Operand> Code for forms::La<R> {
    fn registers(&self, visit: &mut impl FnMut(Var, Role)) {
        visit(self.rd.var(), Role::Def);
    }

    fn is_pure(&self) -> bool {
        true
    }

    fn recipe(&self) -> Option<(Var, Recipe)> {
        Some((self.rd.var(), Recipe::Symbol(self.symbol)))
    }
}

impl<R> forms::Local<R> {
    pub fn is_store(&self) -> bool {
        matches!(self.op.action(), Action::Store(_))
    }
}

impl<R: Operand> Code for forms::Local<R> {
    fn registers(&self, visit: &mut impl FnMut(Var, Role)) {
        visit(self.register.var(), if self.is_store() { Role::Use } else { Role::Def });
    }

    fn is_pure(&self) -> bool {
        !self.is_store()
    }

    fn row(&self) -> Option<(Op, [Var; 4])> {
        let mut operands = [Reg::ZERO.into(); 4];
        operands[if self.is_store() { 2 } else { 0 }] = self.register.var();
        Some((self.op, operands))
    }

    fn recipe(&self) -> Option<(Var, Recipe)> {
        (self.op == Op::Addi).then(|| (self.register.var(), Recipe::Local(self.area, self.offset)))
    }
}

impl Code for forms::Reload {
    fn registers(&self, visit: &mut impl FnMut(Var, Role)) {
        visit(self.reg.into(), Role::Def);
    }

    fn is_pure(&self) -> bool {
        true
    }
}

impl Operand for Reg {
    fn var(self) -> Var {
        self.into()
    }
}

fn overwritten(keeps: &[Reg]) -> impl Iterator<Item = Reg> {
    (Op::Call.clobbers() - keeps.iter().copied().collect()).iter()
}

/// Implements `Code` for forms by listing their operands.
macro_rules! operands {
    ($($form:ident $(<$($param:ident: $bound:ident),*>)? |$node:ident| { $($role:ident $list:expr;)* } $(=> $call:literal)?)*) => {$(
        impl $(<$($param: $bound),*>)? Code for forms::$form $(<$($param),*>)? {
            fn registers(&self, _visit: &mut impl FnMut(Var, Role)) {
                let $node = self;
                $($list.into_iter().for_each(|operand| _visit(operand.var(), Role::$role));)*
            }
            $(fn is_call(&self) -> bool { $call })?
        }
    )*};
}

operands! {
    Receive<R: Operand> |it| { Def &it.registers; }
    Params<R: Operand> |it| { Def &it.registers; }
    Invoke<R: Operand> |it| { Use &it.args; Clobber Op::Call.clobbers().iter(); Def &it.results; } => true
    Call |it| { Use &it.uses; Clobber overwritten(&it.keeps); Def &it.defs; } => true
    AuipcJalr |it| { Use &it.uses; Clobber overwritten(&it.keeps); Def &it.defs; } => true
    Jal |it| { Use &it.uses; Clobber overwritten(&it.keeps); Def &it.defs; } => true
    AuipcAddi |it| { Def [it.rd]; }
    Spill |it| { Use [it.reg]; }
    At<N: Sized> |_it| {}
    Enter<B: Sized> |_it| {}
    Hold<B: Sized> |_it| {}
    Evict |_it| {}
    Frame<S: Sized, P: Sized> |_it| {}
    Mark |_it| {}
    Narrowed<B: Sized> |_it| {}

    To |_it| {}
    Passing<R: Operand> |it| { Use &it.args; }
    Return<R: Operand> |it| { Use &it.values; }
    Ret |it| { Use &it.uses; Use Op::Ret.implicit_uses().iter(); }
    Tail |it| { Use &it.uses; Use Op::Tail.implicit_uses().iter(); Clobber Op::Tail.clobbers().iter(); }
    Unreachable |_it| {}
    Fall<E: Sized> |_it| {}
    FarJump<E: Sized> |_it| { Clobber [Reg::RA]; }
}

impl<E: Code> Code for forms::Jump<E> {
    fn registers(&self, visit: &mut impl FnMut(Var, Role)) {
        self.to.registers(visit);
    }
}

impl<R: Operand, E: Code> Code for forms::Br<R, E> {
    fn registers(&self, visit: &mut impl FnMut(Var, Role)) {
        visit(self.lhs.var(), Role::Use);
        visit(self.rhs.var(), Role::Use);
        self.then.registers(visit);
        self.otherwise.registers(visit);
    }
}

impl<R: Operand, E: Code> Code for forms::Switch<R, E> {
    fn registers(&self, visit: &mut impl FnMut(Var, Role)) {
        visit(self.address.var(), Role::Use);
        self.edges.iter().for_each(|edge| edge.registers(visit));
    }
}

/// Implements `Code` for nonterminals by asking their forms.
macro_rules! choices {
    ($($sort:ty: $($form:ident)*;)*) => {$(
        impl Code for $sort {
            fn registers(&self, visit: &mut impl FnMut(Var, Role)) {
                match self { $(Self::$form(node) => node.registers(visit)),* }
            }
            fn is_pure(&self) -> bool {
                match self { $(Self::$form(node) => node.is_pure()),* }
            }
            fn copy(&self) -> Option<(Var, Var)> {
                match self { $(Self::$form(node) => node.copy()),* }
            }
            fn row(&self) -> Option<(Op, [Var; 4])> {
                match self { $(Self::$form(node) => node.row()),* }
            }

            fn recipe(&self) -> Option<(Var, Recipe)> {
                match self { $(Self::$form(node) => node.recipe()),* }
            }
            fn is_call(&self) -> bool {
                match self { $(Self::$form(node) => node.is_call()),* }
            }
        }
    )*};
}

choices! {
    selected::Instr: Basic La Local At Narrowed Receive Params Invoke;
    calls_explicit::Instr: Basic La Local At Narrowed Params Call;
    copies_explicit::Instr: Basic La Local At Narrowed Call;
    assigned::Instr: Basic La Local At Narrowed Call Enter Hold Evict;
    allocated::Instr: Basic La Local At Narrowed Call Spill Reload;
    stack_explicit::Instr: Basic La At Narrowed Call Frame Mark;
    pseudo_expanded::Instr: Real At Narrowed Frame Mark AuipcAddi AuipcJalr;
    relaxed::Instr: Real At Narrowed Frame Mark AuipcAddi AuipcJalr Jal;
    any::Instr: Basic La Local At Narrowed Receive Params Invoke Call Enter Hold Evict Spill Reload Frame Mark AuipcAddi AuipcJalr Jal;

    selected::Terminator: Jump Br Switch Unreachable Return;
    calls_explicit::Terminator: Jump Br Switch Unreachable Ret Tail;
    copies_explicit::Terminator: Jump Br Switch Unreachable Ret Tail;
    assigned::Terminator: Jump Br Switch Unreachable Ret Tail;
    allocated::Terminator: Jump Br Switch Unreachable Ret Tail;
    linear::Terminator: Jump Br Switch Unreachable Ret Tail Fall;
    relaxed::Terminator: Jump Br Switch Unreachable Ret Tail Fall FarJump;
    any::Terminator: Jump Br Switch Unreachable Return Ret Tail Fall FarJump;

    selected::Edge: To Passing;
    copies_explicit::Edge: To;
    any::Edge: To Passing;
}

/// What an arena holds where an instruction has been taken out. No block lists it.
macro_rules! vacancies {
    ($($dialect:ident)*) => {$(
        impl Default for $dialect::Instr {
            fn default() -> Self {
                forms::At { span: Span::NONE, label: super::Label::ENTRY, framed: false, notes: Vec::new() }.into()
            }
        }
    )*};
}

vacancies!(selected calls_explicit copies_explicit assigned allocated stack_explicit pseudo_expanded relaxed any);

impl Copy for forms::Fixed {}
impl Copy for forms::Virtual {}
impl Copy for forms::Bound {}

macro_rules! registers {
    ($($dialect:ident: $($form:ident)*;)*) => {$(
        impl Copy for $dialect::Register {}

        impl From<Reg> for $dialect::Register {
            fn from(reg: Reg) -> Self {
                forms::Fixed { reg }.into()
            }
        }

        impl Operand for $dialect::Register {
            fn var(self) -> Var {
                match self {
                    Self::Fixed(node) => node.reg.into(),
                    $(Self::$form(node) => node.var,)*
                }
            }
        }
    )*};
}

registers! { selected: Virtual; assigned: Bound; allocated: ; any: Virtual Bound; }

impl From<Var> for selected::Register {
    fn from(var: Var) -> Self {
        var.fixed().map_or(forms::Virtual { var }.into(), Self::from)
    }
}

impl allocated::Register {
    pub fn get(self) -> Reg {
        let Self::Fixed(node) = self;
        node.reg
    }
}
