//! One function on words. A block with one predecessor is written in place, and the others have labels.

use std::fmt::Write;

use rustc_hash::FxHashSet;

use super::expression::{Expressions, param_names};
use super::names::function_name;
use sysi_ir::Name;
use sysi_ir::abi::Interfaces;
use sysi_ir::graph::sysi::*;
use sysi_ir::graph::{Cfg, Label, Value};

/// A block inside more braces than this gets a label.
const DEEPEST: usize = 6;
/// A slot up to this size starts as zeros, so that its padding is never read before it is written.
const ZEROED_BYTES: u32 = 64;

pub fn result_type(words: usize) -> &'static str {
    ["void", "sysi_word", "sysi_pair"][words]
}

pub fn declarator(function: &Function, interfaces: &Interfaces) -> String {
    let (interface, name) = (&interfaces[function.name], function_name(function.name));
    let names = param_names(function, interface);
    let params =
        if names.is_empty() { "void".into() } else { format!("sysi_word {}", names.join(", sysi_word ")) };
    format!("static {} {name}({params})", result_type(interface.convention.results.len()))
}

pub fn print(function: &Function, interfaces: &Interfaces, visible: &FxHashSet<Name>) -> String {
    let expressions = Expressions::new(function, &interfaces[function.name], visible);
    let text = format!("{} {{\n", declarator(function, interfaces));
    let is_labelled = vec![false; function.blocks.len()];
    let mut body = Body { function, cfg: function.cfg(), expressions, text, depth: 1, is_labelled };
    body.declarations();
    for label in body.cfg.order.clone() {
        if body.is_labelled[label.index()] || body.cfg.predecessors[label.index()].len() != 1 {
            writeln!(
                body.text,
                "{}",
                if label == Label::ENTRY { String::new() } else { format!("{label}:") }
            )
            .expect("writing to a string");
            body.blocks(label);
        }
    }
    let mut all = function.blocks.iter();
    if !all.any(|block| matches!(block.end, Terminator::Return(_))) {
        let words = interfaces[function.name].convention.results.len();
        body.line(["return;", "return 0;", "return (sysi_pair){0, 0};"][words]);
    }
    body.text.replacen("{\n\n", "{\n", 1) + "}\n"
}

struct Body<'f> {
    function: &'f Function,
    cfg: Cfg,
    expressions: Expressions<'f>,
    text: String,
    depth: usize,
    /// Blocks with one predecessor that could not be written in place.
    is_labelled: Vec<bool>,
}

impl Body<'_> {
    fn line(&mut self, line: impl std::fmt::Display) {
        writeln!(self.text, "{:1$}{line}", "", 4 * self.depth).expect("writing to a string");
    }

    fn declarations(&mut self) {
        for slot in &self.function.slots {
            let (name, zeros) =
                (&self.expressions.slots[&slot.name], if slot.size <= ZEROED_BYTES { " = {0}" } else { "" });
            self.line(format!("_Alignas({}) unsigned char {name}[{}]{zeros};", slot.align, slot.size.max(1)));
        }
        let (blocks, is_used) =
            (&self.function.blocks, |value: &&Value| self.expressions.uses[value.index()] > 0);
        let results = self.function.each_instr().flat_map(Instr::results);
        let values = blocks[1..].iter().flat_map(|block| &block.params).chain(results).filter(is_used);
        let mut values: Vec<_> =
            values.copied().filter(|&value| !self.expressions.is_nested(value)).collect();
        values.sort_unstable();
        let unused = blocks[0]
            .params
            .iter()
            .filter(|param| !is_used(param))
            .map(|&param| format!("(void){};", self.expressions.value(param)));
        let rows = values.chunks(16).map(|row| {
            format!("sysi_word {};", row.iter().map(Value::to_string).collect::<Vec<_>>().join(", "))
        });
        rows.chain(unused).collect::<Vec<_>>().into_iter().for_each(|line| self.line(line));
    }

    /// A block, and those that follow it in place.
    fn blocks(&mut self, first: Label) {
        let mut next = Some(first);
        while let Some(label) = next {
            let block = self.function.block(label);
            self.function.instrs[block.body].iter().for_each(|instr| self.instr(instr));
            next = self.end(&block.end);
        }
    }

    /// `v = `, unless nothing uses the value.
    fn assignment(&self, value: Value) -> String {
        if self.expressions.uses[value.index()] == 0 { "(void)".into() } else { format!("{value} = ") }
    }

    fn instr(&mut self, instr: &Instr) {
        let it = &self.expressions;
        let line = match instr {
            Instr::Let(node) if it.is_nested(node.value) => return,
            Instr::Let(node) if it.uses[node.value.index()] == 0 => format!("(void)({});", it.op(&node.op)),
            Instr::Let(node) => format!("{} = {};", node.value, it.op(&node.op)),
            Instr::Store(node) => format!(
                "sysi_store_{}({}, {});",
                node.width,
                it.address(node.address, node.offset),
                it.value(node.value)
            ),
            Instr::Copy(node) => {
                format!("sysi_copy({}, {}, {});", it.value(node.to), it.value(node.from), node.size)
            }
            Instr::Clear(node) => format!("sysi_clear({}, {});", it.value(node.address), node.size),
            Instr::DeviceStore(node) => {
                format!(
                    "sysi_device_store_{}({}, {});",
                    node.width,
                    it.value(node.address),
                    it.value(node.value)
                )
            }
            Instr::Call(node) => {
                let args: Vec<_> = node.args.iter().map(|&arg| it.value(arg)).collect();
                let call = format!("{}({})", function_name(node.callee), args.join(", "));
                match node.results[..] {
                    [only] => format!("{}{call};", self.assignment(only)),
                    [a, b] => format!(
                        "{{ sysi_pair both = {call}; {}both.first; {}both.second; }}",
                        self.assignment(a),
                        self.assignment(b)
                    ),
                    _ => format!("{call};"),
                }
            }
        };
        self.line(line);
    }

    /// Gives the block to write next, if one follows in place.
    fn end(&mut self, end: &Terminator) -> Option<Label> {
        let values: Vec<_> =
            end.operands().iter().take(2).map(|&&value| self.expressions.value(value)).collect();
        match end {
            Terminator::Jump(jump) => return self.edge(&jump.to),
            Terminator::Br(br) => {
                // The way that leaves goes in the braces, so that the main line stays flat.
                let holds = !self.is_in_place(br.then.label) || self.is_in_place(br.otherwise.label);
                let (inner, outer) =
                    if holds { (&br.then, &br.otherwise) } else { (&br.otherwise, &br.then) };
                self.braced(format!("if ({}) {{", self.expressions.test(br.test, holds)), inner, "}");
                return self.edge(outer);
            }
            Terminator::Switch(switch) => {
                self.line(format!("switch ({}) {{", values[0]));
                for (at, edge) in switch.edges.iter().enumerate() {
                    self.braced(
                        if at + 1 == switch.edges.len() { "default:".into() } else { format!("case {at}:") },
                        edge,
                        "",
                    );
                }
                self.line("}");
            }
            Terminator::Return(_) => self.line(match &values[..] {
                [] => "return;".into(),
                [only] => format!("return {only};"),
                both => format!("return (sysi_pair){{{}}};", both.join(", ")),
            }),
            Terminator::Unreachable(_) => self.line("for (;;) {}"),
        }
        None
    }

    fn braced(&mut self, open: String, edge: &Edge, close: &str) {
        self.line(open);
        self.depth += 1;
        self.edge(edge).into_iter().for_each(|next| self.blocks(next));
        self.depth -= 1;
        if !close.is_empty() {
            self.line(close);
        }
    }

    fn is_in_place(&self, block: Label) -> bool {
        self.cfg.predecessors[block.index()].len() == 1 && self.depth <= DEEPEST
    }

    fn edge(&mut self, Edge { label, args }: &Edge) -> Option<Label> {
        for (&param, &arg) in
            self.function.block(*label).params.iter().zip(args).filter(|(param, arg)| param != arg)
        {
            self.line(format!("{}{};", self.assignment(param), self.expressions.value(arg)));
        }
        if self.is_in_place(*label) {
            return Some(*label);
        }
        self.is_labelled[label.index()] = true;
        self.line(format!("goto {label};"));
        None
    }
}
