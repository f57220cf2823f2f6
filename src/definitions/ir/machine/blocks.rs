//! The edges between blocks, and putting hand-written functions in the form that passes expect.

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::{
    Code, Function, Label, Var, allocated, any, assigned, calls_explicit, copies_explicit, forms, linear,
    relaxed, selected,
};
use crate::ir::graph::Cfg;
use crate::ir::{Span, Unit};
use crate::riscv::Linkage;

/// A terminator.
pub trait Exit: Code + Sized {
    fn targets(&self) -> SmallVec<[Label; 2]>;
    fn targets_mut(&mut self) -> SmallVec<[&mut Label; 2]>;
    fn jump(span: Span, label: Label) -> Self;
    fn is_unreachable(&self) -> bool;
}

macro_rules! edges {
    ($($dialect:ident: $($form:ident)*;)*) => {$(
        impl $dialect::Edge {
            pub fn label(&self) -> Label {
                match self { $(Self::$form(node) => node.label),* }
            }

            pub fn label_mut(&mut self) -> &mut Label {
                match self { $(Self::$form(node) => &mut node.label),* }
            }
        }

        impl From<Label> for $dialect::Edge {
            fn from(label: Label) -> Self {
                forms::To { label }.into()
            }
        }
    )*};
}

edges! { selected: To Passing; copies_explicit: To; any: To Passing; }

macro_rules! exits {
    ($($dialect:ident: $($jump:ident)*;)*) => {$(
        impl $dialect::Terminator {
            pub fn edges(&self) -> SmallVec<[&$dialect::Edge; 2]> {
                match self {
                    $(Self::$jump(node) => smallvec![&node.to],)*
                    Self::Br(node) => smallvec![&node.then, &node.otherwise],
                    Self::Switch(node) => node.edges.iter().collect(),
                    _ => smallvec![],
                }
            }

            pub fn edges_mut(&mut self) -> SmallVec<[&mut $dialect::Edge; 2]> {
                match self {
                    $(Self::$jump(node) => smallvec![&mut node.to],)*
                    Self::Br(node) => smallvec![&mut node.then, &mut node.otherwise],
                    Self::Switch(node) => node.edges.iter_mut().collect(),
                    _ => smallvec![],
                }
            }
        }

        impl Exit for $dialect::Terminator {
            fn targets(&self) -> SmallVec<[Label; 2]> {
                self.edges().into_iter().map(|edge| edge.label()).collect()
            }

            fn targets_mut(&mut self) -> SmallVec<[&mut Label; 2]> {
                self.edges_mut().into_iter().map(|edge| edge.label_mut()).collect()
            }

            fn jump(span: Span, label: Label) -> Self {
                forms::Jump { span, to: label.into() }.into()
            }

            fn is_unreachable(&self) -> bool {
                matches!(self, Self::Unreachable(_))
            }
        }
    )*};
}

exits! {
    selected: Jump; calls_explicit: Jump; copies_explicit: Jump; assigned: Jump; allocated: Jump;
    linear: Jump Fall; relaxed: Jump Fall FarJump; any: Jump Fall FarJump;
}

impl<I: Code, T: Exit> Function<I, T> {
    pub fn cfg(&self) -> Cfg {
        Cfg::new(self.blocks.iter().map(|block| block.end.targets().into_vec()).collect())
    }

    pub fn linkage(&self) -> Linkage {
        if self.handler { Linkage::Handler } else { Linkage::Ordinary }
    }

    pub fn body(&self, block: Label) -> &[I] {
        &self.instrs[self.blocks[block.index()].body]
    }

    /// Every instruction, block by block.
    pub fn code(&self) -> impl Iterator<Item = &I> + Clone {
        self.blocks.iter().flat_map(|block| &self.instrs[block.body])
    }

    pub fn each_instr(&mut self, mut change: impl FnMut(&mut I)) {
        self.blocks.iter().for_each(|block| self.instrs[block.body].iter_mut().for_each(&mut change));
    }

    /// Makes any change to a block's instructions.
    pub fn edit<R>(&mut self, block: Label, change: impl FnOnce(&mut Vec<I>) -> R) -> R
    where
        I: Default,
    {
        self.instrs.edit(&mut self.blocks[block.index()].body, change)
    }

    /// The size of a table that its registers index.
    pub fn var_count(&self) -> usize {
        let mut last = Var::numbered(0);
        let mut note = |var: Var, _| last = if var.is_named() { last } else { last.max(var) };
        for block in &self.blocks {
            self.instrs[block.body].iter().for_each(|instr| instr.registers(&mut note));
            block.end.registers(&mut note);
        }
        last.index() + 1
    }

    pub fn add_block(&mut self, body: Vec<I>, end: T) -> Label {
        let label = Label(self.blocks.len() as u32);
        self.blocks.push(forms::Block { label, body: self.instrs.add(body), end });
        label
    }

    /// Keeps these blocks, in this order. No edge of theirs may lead to another.
    pub fn keep_blocks(&mut self, order: &[Label]) {
        let mut blocks: Vec<_> = self.blocks.drain(..).map(Some).collect();
        let mut renamed = vec![Label::ENTRY; blocks.len()];
        order.iter().zip(0..).for_each(|(old, new)| renamed[old.index()] = Label(new));
        self.blocks.extend(order.iter().filter_map(|label| blocks[label.index()].take()));
        self.relabel(|label| renamed[label.index()]);
    }

    /// Drops the blocks that nothing reaches, and puts the rest in reverse postorder.
    pub fn sort_blocks(&mut self) {
        self.keep_blocks(&self.cfg().order);
    }

    fn relabel(&mut self, new: impl Fn(Label) -> Label) {
        for block in &mut self.blocks {
            block.label = new(block.label);
            block.end.targets_mut().into_iter().for_each(|label| *label = new(*label));
        }
    }

    /// Leaves labels alone if one is missing or doubled, for the validator to report.
    fn number_blocks(&mut self) {
        let position: FxHashMap<Label, u32> = self.blocks.iter().map(|block| block.label).zip(0..).collect();
        let mut targets = self.blocks.iter().flat_map(|block| block.end.targets());
        if position.len() == self.blocks.len() && targets.all(|label| position.contains_key(&label)) {
            self.relabel(|label| Label(position[&label]));
        }
    }

    fn drop_unreachable(&mut self) {
        let mut order = self.cfg().order;
        order.sort_unstable();
        self.keep_blocks(&order);
    }
}

macro_rules! each_function {
    ($unit:expr, $work:expr) => {
        each_function!($unit, $work; Selected CallsExplicit CopiesExplicit Assigned Allocated StackExplicit Linear
            PseudoExpanded Relaxed)
    };
    ($unit:expr, $work:expr; $($dialect:ident)*) => {
        match $unit {
            $(Unit::$dialect(module) => module.functions.iter_mut().for_each($work),)*
            _ => {}
        }
    };
}

/// Makes each block's label its position.
pub fn number_blocks(unit: &mut Unit) {
    each_function!(unit, |function| function.number_blocks());
}

/// For a valid unit: drops unreachable blocks, and gives each named virtual register a number.
pub fn normalise(unit: &mut Unit) {
    each_function!(&mut *unit, |function| function.drop_unreachable());
    macro_rules! number {
        ($($variant:ident $dialect:ident)*) => {
            match unit {
                $(Unit::$variant(module) => for function in &mut module.functions {
                    let arena = bumpalo::Bump::new();
                    let mut wide = super::$dialect::widen_function(&arena, function);
                    number_registers(&mut wide);
                    *function = super::$dialect::narrow_function(&arena, &wide).expect("the same forms");
                })*
                _ => {}
            }
        };
    }
    number!(Selected selected CallsExplicit calls_explicit CopiesExplicit copies_explicit Assigned assigned);
}

fn number_registers(function: &mut any::Function) {
    let (first, mut numbers) = (function.var_count(), FxHashMap::default());
    for block in &mut function.blocks {
        let (mut registers, mut vars) = (Vec::<&mut any::Register>::new(), Vec::<&mut Var>::new());
        for instr in &mut function.instrs[block.body] {
            match instr {
                any::Instr::Basic(node) => {
                    registers.extend([&mut node.rd, &mut node.rs1, &mut node.rs2, &mut node.rs3])
                }
                any::Instr::La(node) => registers.push(&mut node.rd),
                any::Instr::Local(node) => registers.push(&mut node.register),
                any::Instr::Receive(node) => registers.extend(&mut node.registers),
                any::Instr::Params(node) => registers.extend(&mut node.registers),
                any::Instr::Invoke(node) => registers.extend(node.args.iter_mut().chain(&mut node.results)),
                any::Instr::Enter(forms::Enter { bindings, .. })
                | any::Instr::Hold(forms::Hold { bindings, .. }) => {
                    vars.extend(bindings.iter_mut().map(|binding| &mut binding.var))
                }
                any::Instr::Evict(node) => vars.extend(&mut node.vars),
                any::Instr::At(node) => {
                    vars.extend(node.notes.iter_mut().filter_map(|note| match &mut note.place {
                        any::Place::InVirtual(place) => Some(&mut place.var),
                        any::Place::InRegister(_) | any::Place::Spilled(_) | any::Place::Stack(_) => None,
                    }))
                }
                any::Instr::Narrowed(_)
                | any::Instr::Call(_)
                | any::Instr::Spill(_)
                | any::Instr::Reload(_)
                | any::Instr::Frame(_)
                | any::Instr::Mark(_)
                | any::Instr::AuipcAddi(_)
                | any::Instr::AuipcJalr(_)
                | any::Instr::Jal(_) => {}
            }
        }
        let (operands, edges): (Vec<_>, Vec<_>) = match &mut block.end {
            any::Terminator::Jump(node) => (vec![], vec![&mut node.to]),
            any::Terminator::Br(node) => {
                (vec![&mut node.lhs, &mut node.rhs], vec![&mut node.then, &mut node.otherwise])
            }
            any::Terminator::Switch(node) => (vec![&mut node.address], node.edges.iter_mut().collect()),
            any::Terminator::Return(node) => (node.values.iter_mut().collect(), vec![]),
            any::Terminator::Unreachable(_)
            | any::Terminator::Ret(_)
            | any::Terminator::Tail(_)
            | any::Terminator::Fall(_)
            | any::Terminator::FarJump(_) => (vec![], vec![]),
        };
        registers.extend(operands);
        for edge in edges {
            if let any::Edge::Passing(edge) = edge {
                registers.extend(&mut edge.args);
            }
        }
        let in_registers = registers.into_iter().filter_map(|register| match register {
            any::Register::Virtual(forms::Virtual { var })
            | any::Register::Bound(forms::Bound { var, .. }) => Some(var),
            any::Register::Fixed(_) => None,
        });
        for var in in_registers.chain(vars).filter(|var| var.is_named()) {
            let next = Var((first + numbers.len()) as u32);
            *var = *numbers.entry(*var).or_insert(next);
        }
    }
}
