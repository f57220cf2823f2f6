//! `sysi` -> `sysi`: a 32-bit word is computed sign-extended, as the `w` instructions give it, and
//! is masked only for a use that needs its upper bits.
//!
//!     (let s (add a b))  (let w (and s 0xFFFFFFFF)) (let r (shr w 3))
//!  => (let t (addw a b)) (let w (and t 0xFFFFFFFF)) (let r (shrw t 3))
//!
//! Such a `w` is "flipped", and `t` is its partner. `drop-dead` then removes the masks that nothing uses.

mod survey;

use rustc_hash::FxHashMap;

use self::survey::{SMALL, Survey, WORD};
use super::edit::{Edit, binary, each_function};
use sysi_framework::Context;
use sysi_ir::BinOp::*;
use sysi_ir::Width;
use sysi_ir::abi::Interfaces;
use sysi_ir::graph::hints::{old, old_place};
use sysi_ir::graph::sysi::*;
use sysi_ir::graph::{Label, Value};
use sysi_ir::relation::{Claim, Expr};

/// How many operations before a store are done again on partners.
const DEEPEST: u32 = 3;

struct Flipper {
    uses: Vec<u32>,
    survey: Survey,
    partners: FxHashMap<Value, Value>,
}

pub fn run(cx: &Context, module: Module) -> Module {
    let interfaces = Interfaces::of(&module);
    each_function(cx, module, |edit| {
        let Some(survey) = Survey::new(edit, &interfaces) else { return };
        edit.hints.narrows_by_facts = true;
        let mut flipper = Flipper { uses: edit.use_counts(), survey, partners: FxHashMap::default() };
        let params: Vec<_> = edit.function.blocks.iter().map(|block| block.params.clone()).collect();
        for block in edit.cfg.order.clone() {
            let body = edit.function.take_body(block);
            edit.span = body.first().map_or(edit.block(block).end.span(), Instr::span);
            edit.append(block, |edit| {
                flipper.params(edit, block);
                for instr in body {
                    edit.span = instr.span();
                    flipper.instr(edit, instr);
                }
                flipper.end(edit, block, &params);
            });
        }
    })
}

impl Flipper {
    /// A value with the same low half.
    fn low(&self, value: Value) -> Value {
        *self.partners.get(&value).unwrap_or(&value)
    }

    /// The sign extension of the low half.
    fn extended(&self, edit: &mut Edit, value: Value) -> Value {
        match self.partners.get(&value) {
            Some(&partner) => partner,
            None if self.survey.ones(edit, value) <= SMALL => value,
            None => edit.emit(Sext { width: Width::I32, operand: value }.into()),
        }
    }

    fn flip(&mut self, edit: &mut Edit, value: Value, partner: Value) {
        self.partners.insert(value, partner);
        let mask = edit.extension(Width::U32, partner);
        edit.define(value, mask);
    }

    fn params(&mut self, edit: &mut Edit, block: Label) {
        for (at, param) in
            edit.block(block).params.clone().into_iter().enumerate().filter(|_| block != Label::ENTRY)
        {
            let ones = self.survey.ones(edit, param);
            if ones <= WORD {
                edit.hints.claims.insert(param, vec![Claim::Fits(old_place(param), ones.count_ones())]);
            }
            if self.survey.is_better_extended(edit, param) {
                let partner = edit.fresh(block);
                edit.block_mut(block).params[at] = partner;
                edit.hints.equals.insert(partner, Expr::Extend(Width::I32, old(param).into()));
                self.flip(edit, param, partner);
            }
        }
    }

    fn end(&self, edit: &mut Edit, block: Label, params: &[Vec<Value>]) {
        let mut end = edit.block(block).end.clone();
        if let Terminator::Br(br) = &mut end {
            br.test = self.low(br.test);
        }
        for edge in end.edges_mut() {
            for (arg, &param) in edge.args.iter_mut().zip(&params[edge.label.index()]) {
                if self.survey.is_better_extended(edit, param) {
                    *arg = self.extended(edit, *arg);
                }
            }
        }
        edit.block_mut(block).end = end;
    }

    /// The same low half, if it can be computed from partners, so that their masks are not needed.
    fn unmasked(&self, edit: &mut Edit, value: Value, depth: u32) -> Option<Value> {
        if let Some(&partner) = self.partners.get(&value) {
            return Some(partner);
        }
        let &Op::Binary(Binary { op: op @ (Add | Sub | Mul), lhs: a, rhs: b, range: None }) =
            edit.op(value)?
        else {
            return None;
        };
        let depth = depth.checked_sub(1).filter(|_| self.uses[value.index()] == 1)?;
        let [x, y] = [a, b].map(|it| self.unmasked(edit, it, depth));
        x.or(y).map(|_| edit.binary(op.on_halves(), x.unwrap_or(a), y.unwrap_or(b)))
    }

    fn instr(&mut self, edit: &mut Edit, mut instr: Instr) {
        if let Instr::Store(store) = &mut instr
            && store.width.bytes() < 8
        {
            store.value = self.unmasked(edit, store.value, DEEPEST).unwrap_or(store.value);
        }
        let Instr::Let(Let { value, op, .. }) = instr else { return edit.push(instr) };
        let partner = match &op {
            Op::Load(load) if load.range.is_none() && self.survey.is_better_extended(edit, value) => {
                Some(Load { width: Width::I32, ..load.clone() }.into())
            }
            Op::Binary(node) => self.partner(edit, value, node),
            _ => None,
        };
        if let Some(partner) = partner {
            let partner = edit.emit(partner);
            return self.flip(edit, value, partner);
        }
        let same = match &op {
            Op::Sext(node) if node.width == Width::I32 => self
                .partners
                .get(&node.operand)
                .map(|&partner| edit.copy(partner))
                .or_else(|| self.narrow(edit, node.operand)),
            Op::Binary(node) => self.same(edit, node),
            _ => None,
        };
        edit.define(value, same.unwrap_or(op));
    }

    /// Whether both operands are 32-bit words, and one of them is flipped.
    fn is_on_partners(&self, edit: &Edit, node: &Binary) -> bool {
        let operands = [node.lhs, node.rhs];
        operands.iter().all(|&value| self.survey.ones(edit, value) <= WORD)
            && operands.iter().any(|value| self.partners.contains_key(value))
    }

    /// The `w` operation that gives the extension of the value's low half.
    fn narrow(&self, edit: &Edit, value: Value) -> Option<Op> {
        Some(match edit.as_binary(value)? {
            (Add, x, y) => binary(Addw, self.low(x), self.low(y)),
            (Sub, x, y) => binary(Subw, self.low(x), self.low(y)),
            (Mul, x, y) => binary(Mulw, self.low(x), self.low(y)),
            (Shl, x, y) if self.survey.ones(edit, y) < 32 => binary(Shlw, self.low(x), y),
            _ => return None,
        })
    }

    /// The operation that gives the value's partner, if it is to have one.
    fn partner(&self, edit: &mut Edit, value: Value, node: &Binary) -> Option<Op> {
        let (a, b, constant) = (node.lhs, node.rhs, edit.as_constant(node.rhs));
        if node.op == And && constant == Some(WORD as i64) {
            let narrow = self.narrow(edit, a).filter(|_| !self.partners.contains_key(&a));
            return Some(narrow.unwrap_or(Sext { width: Width::I32, operand: self.low(a) }.into()));
        }
        if !self.is_on_partners(edit, node) || self.survey.ones(edit, value) <= SMALL {
            return None;
        }
        let is_masked = !self.partners.contains_key(&a) || !self.partners.contains_key(&b);
        match node.op {
            And if is_masked && self.survey.is_used_whole(value) => None,
            And | Or | Xor => Some(binary(node.op, self.extended(edit, a), self.extended(edit, b))),
            Shr if self.survey.ones(edit, b) < 32 => Some(binary(Shrw, self.low(a), b)),
            Divu if constant.is_none() => Some(binary(Divuw, self.low(a), self.low(b))),
            Remu if constant.is_none() => Some(binary(Remuw, self.low(a), self.low(b))),
            _ => None,
        }
    }

    /// An operation that gives the same value from the operands' partners.
    fn same(&self, edit: &mut Edit, node: &Binary) -> Option<Op> {
        let (a, b) = (node.lhs, node.rhs);
        let op = match node.op {
            _ if !self.is_on_partners(edit, node) => return None,
            And if !self.partners.contains_key(&a) || !self.partners.contains_key(&b) => {
                return Some(binary(And, self.low(a), self.low(b)));
            }
            Shr if matches!(edit.as_constant(b), Some(1..32)) => return Some(binary(Shrw, self.low(a), b)),
            Eq | Ne | Ltu | Leu => node.op,
            Lt => Ltu,
            Le => Leu,
            _ => return None,
        };
        Some(binary(op, self.extended(edit, a), self.extended(edit, b)))
    }
}
