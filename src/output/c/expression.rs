//! Values as C expressions. A constant, and a small result that is used once, stand where they are used.

use rustc_hash::{FxHashMap, FxHashSet};

use super::names::data_name;
use sysi_ir::BinOp::*;
use sysi_ir::Name;
use sysi_ir::abi::{self, Interface};
use sysi_ir::graph::Value;
use sysi_ir::graph::sysi::*;

/// The most operators in one expression.
const LARGEST: usize = 4;

pub struct Expressions<'f> {
    pub uses: Vec<u32>,
    nested: FxHashMap<Value, &'f Op>,
    /// The source's names for the parameters and the slots.
    params: FxHashMap<Value, String>,
    pub slots: FxHashMap<Name, String>,
    visible: &'f FxHashSet<Name>,
}

/// The C name of each of a function's words: its number, and what the source calls it.
pub fn param_names(function: &Function, interface: &Interface) -> Vec<String> {
    let params = &function.blocks[0].params;
    let mut names: Vec<_> = params.iter().map(|value| format!("{value}_result")).collect();
    for (param, (_, words)) in function.signature.params.iter().zip(&interface.convention.params) {
        for at in words.clone() {
            let part = if at > words.start && param.ty.is_pair() { "_len" } else { "" };
            names[at] = format!("{}_{}{part}", params[at], abi::symbol(param.name));
        }
    }
    names
}

impl<'f> Expressions<'f> {
    pub fn new(
        function: &'f Function,
        interface: &Interface,
        visible: &'f FxHashSet<Name>,
    ) -> Expressions<'f> {
        let mut uses = vec![0; function.value_count()];
        for block in &function.blocks {
            function.instrs[block.body]
                .iter()
                .flat_map(Instr::operands)
                .chain(block.end.operands())
                .for_each(|value| uses[value.index()] += 1);
        }
        let slots = function
            .slots
            .iter()
            .enumerate()
            .map(|(at, slot)| (slot.name, format!("s{at}_{}", abi::symbol(slot.name))));
        let params =
            function.blocks[0].params.iter().copied().zip(param_names(function, interface)).collect();
        let mut this =
            Expressions { uses, nested: FxHashMap::default(), params, slots: slots.collect(), visible };
        function.blocks.iter().for_each(|block| this.choose_nested(function, block));
        this
    }

    /// Parameters change only on edges, so within a block an operation can wait until its use.
    fn choose_nested(&mut self, function: &'f Function, block: &'f PooledBlock) {
        let (mut waiting, mut sizes) =
            (FxHashMap::<Value, &Op>::default(), FxHashMap::<Value, usize>::default());
        let tested = match &block.end {
            Terminator::Jump(_) | Terminator::Return(_) => {
                block.end.operands().into_iter().filter(|_| block.end.edges().is_empty()).collect()
            }
            Terminator::Br(_) | Terminator::Switch(_) | Terminator::Unreachable(_) => {
                block.end.operands().into_iter().take(1).collect()
            }
        };
        for (instr, operands) in function.instrs[block.body]
            .iter()
            .map(|instr| (Some(instr), instr.operands()))
            .chain([(None, tested)])
        {
            let mut size = 1;
            for value in operands {
                if let Some(op) = waiting.remove(value).filter(|_| size + sizes[value] <= LARGEST) {
                    size += sizes[value];
                    self.nested.insert(*value, op);
                }
            }
            match instr {
                Some(Instr::Let(Let {
                    value,
                    op: op @ (Op::Const(_) | Op::SlotAddress(_) | Op::DataAddress(_)),
                    ..
                })) => {
                    self.nested.insert(*value, op);
                }
                Some(Instr::Let(Let { value, op: op @ (Op::Binary(_) | Op::Sext(_)), .. }))
                    if self.uses[value.index()] == 1 =>
                {
                    waiting.insert(*value, op);
                    sizes.insert(*value, size);
                }
                _ => {}
            }
        }
    }

    pub fn is_nested(&self, value: Value) -> bool {
        self.nested.contains_key(&value)
    }

    pub fn value(&self, value: Value) -> String {
        match self.nested.get(&value) {
            Some(op) => self.op(op),
            None => self.params.get(&value).cloned().unwrap_or_else(|| value.to_string()),
        }
    }

    /// That a value is not zero, or that it is.
    pub fn test(&self, value: Value, holds: bool) -> String {
        match self.nested.get(&value) {
            Some(Op::Binary(node)) if self.infix(node).is_some() => {
                format!("sysi_{}({}, 0)", if holds { Ne } else { Eq }, self.value(value))
            }
            _ => format!("{}{}", if holds { "" } else { "!" }, self.value(value)),
        }
    }

    fn constant(&self, value: Value) -> Option<i64> {
        if let Op::Const(node) = self.nested.get(&value)? { Some(node.value) } else { None }
    }

    /// In brackets, if it has an operator of its own.
    fn operand(&self, value: Value) -> String {
        let text = self.value(value);
        let is_infix =
            matches!(self.nested.get(&value), Some(Op::Binary(node)) if self.infix(node).is_some());
        if is_infix { format!("({text})") } else { text }
    }

    pub fn address(&self, base: Value, offset: i64) -> String {
        match offset.unsigned_abs() {
            0 if self.constant(base).is_none() => self.value(base),
            small @ ..=0xFFFF => {
                format!("{} {} {small}", self.word(base), if offset < 0 { '-' } else { '+' })
            }
            _ => format!("{} + {offset:#X}u", self.word(base)),
        }
    }

    /// An operand that is sure to have the type of a word.
    fn word(&self, value: Value) -> String {
        if matches!(self.constant(value), Some(0..)) {
            format!("(sysi_word){}", self.value(value))
        } else {
            self.operand(value)
        }
    }

    pub fn op(&self, op: &Op) -> String {
        match op {
            Op::Const(Const { value: value @ 0..=0xFFFF }) => value.to_string(),
            Op::Const(Const { value: value @ -0xFFFF..0 }) => format!("(sysi_word){value}"),
            Op::Const(Const { value }) => format!("{value:#X}u"),
            Op::Binary(node) => self.binary(node),
            Op::Sext(node) => format!("sysi_sext({}, {})", self.value(node.operand), node.width.bits()),
            Op::Float(node) => {
                let operands: Vec<_> = node.operands.iter().map(|&operand| self.value(operand)).collect();
                format!("sysi_{}({})", node.op.to_string().replace('.', "_"), operands.join(", "))
            }
            Op::SlotAddress(slot) => format!("SYSI_ADDRESS({})", self.slots[&slot.name]),
            Op::DataAddress(data) => {
                format!("SYSI_ADDRESS({})", data_name(data.name, self.visible.contains(&data.name)))
            }
            Op::Load(load) => {
                format!("sysi_load_{}({})", load.width, self.address(load.address, load.offset))
            }
            Op::DeviceLoad(load) => format!("sysi_device_load_{}({})", load.width, self.value(load.address)),
        }
    }

    /// The others are helpers, which also keeps C from warning of a comparison that it can settle.
    fn infix(&self, node: &Binary) -> Option<&'static str> {
        Some(match (node.op, self.constant(node.rhs)) {
            (Add, _) => "+",
            (Sub, _) => "-",
            (Mul, _) => "*",
            (Divu, Some(1..)) => "/",
            (Remu, Some(1..)) => "%",
            (And, _) => "&",
            (Or, _) => "|",
            (Xor, _) => "^",
            (Shl, _) => "<<",
            (Shr, _) => ">>",
            _ => return None,
        })
    }

    fn binary(&self, node: &Binary) -> String {
        let &Binary { op, lhs, rhs, .. } = node;
        match (self.infix(node), self.constant(rhs)) {
            (Some("+"), Some(offset)) => self.address(lhs, offset),
            (Some(symbol), _) => format!("{} {symbol} {}", self.word(lhs), self.operand(rhs)),
            (None, _) => format!("sysi_{op}({}, {})", self.value(lhs), self.value(rhs)),
        }
    }
}
