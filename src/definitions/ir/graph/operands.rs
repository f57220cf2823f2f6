//! The values that each form of the graph family reads and defines, and the edges that it takes.
//!
//! Claim: no operand or edge is missed. The matches that list them name every form, so a new one does not compile until
//! it is added.

use smallvec::{SmallVec, smallvec};

use super::blocks::{Cut, Edge, Home, Terminator};
use super::{Value, any, blocks, forms, ssa_blocks, sysi};
use crate::ir::Region;

pub type Operands<T> = SmallVec<[T; 4]>;

/// `$method` lists references of the kind that `$borrow` takes; `$also` are a dialect's other arms.
macro_rules! op_operands {
    ($method:ident, $($borrow:ident)?; $($also:pat => $then:expr),*) => {
        pub fn $method(&$($borrow)? self) -> Operands<&$($borrow)? Value> {
            match self {
                Self::Const(_) | Self::SlotAddress(_) | Self::DataAddress(_) => smallvec![],
                Self::Binary(forms::Binary { lhs, rhs, .. }) => smallvec![lhs, rhs],
                Self::Sext(forms::Sext { operand, .. }) => smallvec![operand],
                Self::Float(forms::Float { operands, .. }) => operands.into_iter().collect(),
            Self::Load(forms::Load { address, .. }) => smallvec![address],
                Self::DeviceLoad(forms::DeviceLoad { address, .. }) => smallvec![address],
                $($also => $then),*
            }
        }
    };
}

macro_rules! instr_operands {
    ($method:ident, $($borrow:ident)?; $($also:pat => $then:expr),*) => {
        pub fn $method(&$($borrow)? self) -> Operands<&$($borrow)? Value> {
            match self {
                Self::Let(forms::Let { op, .. }) => op.$method(),
                Self::Store(forms::Store { address, value, .. }) => smallvec![address, value],
                Self::Copy(forms::Copy { to, from, .. }) => smallvec![to, from],
                Self::Clear(forms::Clear { address, .. }) => smallvec![address],
                Self::DeviceStore(forms::DeviceStore { address, value, .. }) => smallvec![address, value],
                Self::Call(forms::Call { args, .. }) => args.into_iter().collect(),
                $($also => $then),*
            }
        }
    };
}

macro_rules! shared_by_dialects {
    ($($dialect:ident)*) => {$(
        impl $dialect::Instr {
            /// The values that it defines.
            pub fn results(&self) -> &[Value] {
                match self {
                    Self::Let(node) => std::slice::from_ref(&node.value),
                    Self::Call(node) => &node.results,
                    _ => &[],
                }
            }

            pub fn results_mut(&mut self) -> &mut [Value] {
                match self {
                    Self::Let(node) => std::slice::from_mut(&mut node.value),
                    Self::Call(node) => &mut node.results,
                    _ => &mut [],
                }
            }

            /// The regions that it names.
            pub fn regions(&self) -> Operands<Region> {
                match self {
                    Self::Let(forms::Let { op: $dialect::Op::Load(load), .. }) => smallvec![load.region],
                    Self::Store(node) => smallvec![node.region],
                    Self::Copy(node) => smallvec![node.to_region, node.from_region],
                    Self::Clear(node) => smallvec![node.region],
                    Self::Call(node) => node.lends.iter().copied().collect(),
                    _ => smallvec![],
                }
            }
        }
    )*};
}

shared_by_dialects!(any blocks ssa_blocks sysi);

impl any::Op {
    op_operands!(operands, ; Self::GetVar(_) => smallvec![]);
}

impl blocks::Op {
    op_operands!(operands_mut, mut; Self::GetVar(_) => smallvec![]);
}

impl sysi::Op {
    op_operands!(operands, ;);
    op_operands!(operands_mut, mut;);
}

impl any::Instr {
    instr_operands!(operands, ; Self::SetVar(node) => smallvec![&node.value], Self::Anchor(node) => node.cut.operands());
}

impl blocks::Instr {
    instr_operands!(operands_mut, mut; Self::SetVar(node) => smallvec![&mut node.value], Self::Anchor(node) => node.cut.operands_mut());
}

impl ssa_blocks::Instr {
    instr_operands!(operands_mut, mut; Self::Anchor(node) => node.cut.operands_mut());
}

impl sysi::Instr {
    instr_operands!(operands, ;);
    instr_operands!(operands_mut, mut;);

    pub fn regions_mut(&mut self) -> Operands<&mut Region> {
        match self {
            Self::Let(forms::Let { op: sysi::Op::Load(load), .. }) => smallvec![&mut load.region],
            Self::Store(node) => smallvec![&mut node.region],
            Self::Copy(node) => smallvec![&mut node.to_region, &mut node.from_region],
            Self::Clear(node) => smallvec![&mut node.region],
            Self::Call(node) => node.lends.iter_mut().collect(),
            Self::Let(_) | Self::DeviceStore(_) => smallvec![],
        }
    }
}

macro_rules! control {
    ($edges:ident, $operands:ident, $($borrow:tt)?) => {
        pub fn $edges(&$($borrow)? self) -> Operands<&$($borrow)? Edge> {
            match self {
                Self::Jump(forms::Jump { to, .. }) => smallvec![to],
                Self::Br(forms::Br { then, otherwise, .. }) => smallvec![then, otherwise],
                Self::Switch(forms::Switch { edges, .. }) => edges.into_iter().collect(),
                Self::Return(_) | Self::Unreachable(_) => smallvec![],
            }
        }

        /// The values that it reads, the arguments of its edges included.
        pub fn $operands(&$($borrow)? self) -> Operands<&$($borrow)? Value> {
            fn args(Edge { args, .. }: &$($borrow)? Edge) -> impl Iterator<Item = &$($borrow)? Value> {
                args.into_iter()
            }
            match self {
                Self::Jump(forms::Jump { to, .. }) => args(to).collect(),
                Self::Br(forms::Br { test, then, otherwise, .. }) => [test].into_iter().chain(args(then)).chain(args(otherwise)).collect(),
                Self::Switch(forms::Switch { index, edges, .. }) => [index].into_iter().chain(edges.into_iter().flat_map(args)).collect(),
                Self::Return(forms::Return { values, .. }) => values.into_iter().collect(),
                Self::Unreachable(_) => smallvec![],
            }
        }
    };
}

impl Terminator {
    control!(edges, operands,);
    control!(edges_mut, operands_mut, mut);
}

impl any::Terminator {
    control!(edges, operands,);
}

macro_rules! cut_operands {
    ($method:ident, $home:ty, $($borrow:tt)?) => {
        pub fn $method(&$($borrow)? self) -> Operands<&$($borrow)? Value> {
            type Held = $home;
            let mut found = Operands::new();
            for forms::Var { values, .. } in &$($borrow)? self.vars {
                found.extend(values);
            }
            for home in &$($borrow)? self.hint {
                match home {
                    Held::Ssa(forms::HomeSsa { values, .. }) => found.extend(values),
                    Held::Mem(forms::HomeMem { address, .. }) => found.push(address),
                }
            }
            found
        }
    };
}

impl Cut {
    cut_operands!(operands, Home,);
    cut_operands!(operands_mut, Home, mut);
}

impl any::Cut {
    cut_operands!(operands, any::Home,);
}
