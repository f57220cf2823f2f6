//! Which machine instruction makes each value. `select` puts the value `vN` in the register `%N`, so the
//! instruction that writes that gets a mark, which its span carries through allocation.

use rustc_hash::FxHashSet;

use crate::follow::Track;
use sysi_ir::abi::{Interfaces, Word};
use sysi_ir::graph::{Label, Value, sysi};
use sysi_ir::machine::hints::{Fact, Place};
use sysi_ir::machine::{Code, Operand, Var, calls_explicit, linear};
use sysi_ir::{Span, Target};
use sysi_riscv::{Op, Reg, RegSet};

enum Mark {
    /// Until registers are known. Moves and reloads for it have its span too.
    Makes(Op, Fact<()>),
    Made(Fact),
    /// The results of a call.
    Gives(Vec<Fact>),
}

pub struct Marks {
    marks: Vec<Mark>,
    /// The arguments that arrive in registers.
    pub on_entry: Vec<Fact>,
}

fn floats(values: &[Value], words: &[Word]) -> Vec<Fact> {
    let fact = |(&value, word): (&Value, &Word)| match word.location {
        sysi_ir::abi::Location::One(sysi_ir::abi::Part::Float(number, format)) => {
            Some(Fact::Float(format, value, Place::Register(Reg::float_argument(number.into()))))
        }
        _ => None,
    };
    values.iter().zip(words).filter_map(fact).collect()
}

impl Marks {
    fn add(&mut self, span: &mut Span, mark: Mark) {
        self.marks.push(mark);
        span.end = self.marks.len() as u32;
    }

    fn of(&self, span: Span) -> Option<&Mark> {
        self.marks.get((span.end as usize).checked_sub(1)?)
    }

    /// What holds once the instructions with this span have run.
    pub fn made(&self, span: Span) -> Option<Fact> {
        if let Mark::Made(fact) = self.of(span)? { Some(*fact) } else { None }
    }

    pub fn results(&self, call: Span) -> &[Fact] {
        if let Some(Mark::Gives(facts)) = self.of(call) { facts } else { &[] }
    }

    pub fn new(
        function: &mut calls_explicit::Function,
        track: &Track,
        interfaces: &Interfaces,
        target: Target,
    ) -> Marks {
        use calls_explicit::Instr;
        let (source, count) = (&track.function, track.function.value_count());
        let on_entry =
            floats(&source.block(Label::ENTRY).params, &interfaces[source.name].convention.arguments);
        let mut marks = Marks { marks: Vec::new(), on_entry };
        // Only the instructions of a value's own definition count.
        let held = |var: Var, span: Span| {
            let (number, point) = (var.index().checked_sub(Var::numbered(0).index())?, track.point(span)?);
            let made =
                if point == 0 { &source.block(Label::ENTRY).params } else { track.instr(point)?.results() };
            made.iter().find_map(|&value| match value.index() {
                low if low == number => Some(Fact::Low(value, ())),
                low => (target.splits_words() && low + count == number).then_some(Fact::High(value, ())),
            })
        };
        for block in &function.blocks {
            let (mut received, mut floated) = (Vec::new(), FxHashSet::default());
            for instr in function.instrs[block.body].iter_mut().rev() {
                let (span, copy) = (instr.span(), instr.copy());
                let made = track.point(span).and_then(|at| track.instr(at));
                let (op, rd, span) = match (instr, copy) {
                    (_, Some((to, from))) => {
                        received.extend(
                            held(to, span)
                                .zip(from.fixed().filter(|&it| it != Reg::ZERO))
                                .map(|(fact, reg)| fact.map(|()| Place::Register(reg))),
                        );
                        continue;
                    }
                    (Instr::Call(call), _) => {
                        if let Some(sysi::Instr::Call(made)) =
                            made.filter(|it| matches!(it, sysi::Instr::Call(it) if it.callee == call.callee))
                        {
                            received
                                .extend(floats(&made.results, &interfaces[made.callee].convention.results));
                        }
                        marks.add(&mut call.span, Mark::Gives(std::mem::take(&mut received)));
                        continue;
                    }
                    (Instr::Basic(node), _) if node.op != Op::Li && node.op.has_rd() => {
                        (node.op, node.rd.var(), &mut node.span)
                    }
                    (Instr::Local(node), _) if node.op != Op::Addi && node.op.has_rd() => {
                        (node.op, node.register.var(), &mut node.span)
                    }
                    _ => continue,
                };
                // A float has a register of its own, which is the last that its instructions write.
                let fact = match made {
                    Some(sysi::Instr::Let(sysi::Let { value, op: made, .. }))
                        if op.row().fields.contains(&sysi_riscv::Field::Fd) =>
                    {
                        let format = match made {
                            sysi::Op::Float(node) if target.computes(node.op) => node.op.result().float(),
                            sysi::Op::Load(load) => op.float_width().filter(|it| it.width() == load.width),
                            _ => None,
                        };
                        format
                            .filter(|_| floated.insert(*value))
                            .map(|format| Fact::Float(format, *value, ()))
                    }
                    _ => held(rd, *span),
                };
                fact.into_iter().for_each(|fact| marks.add(span, Mark::Makes(op, fact)));
            }
            if block.label == Label::ENTRY {
                let params = &source.block(Label::ENTRY).params;
                marks.on_entry.extend(received.into_iter().filter(
                    |it| matches!(it, Fact::Low(value, _) | Fact::High(value, _) if params.contains(value)),
                ));
            }
        }
        marks
    }

    /// Callers leave the other registers unset.
    pub fn expect_only(&mut self, passed: RegSet) {
        self.on_entry.retain(|fact| matches!(fact.place(), Place::Register(reg) if passed.contains(reg)));
    }

    /// Finds each marked instruction among those that share its span.
    pub fn settle(&mut self, function: &mut linear::Function) {
        for block in &function.blocks {
            let (body, mut seen) = (&mut function.instrs[block.body], FxHashSet::default());
            for at in (0..body.len()).rev() {
                let is_traffic = matches!(body[..at].last(), Some(linear::Instr::Mark(_)));
                if let linear::Instr::Basic(node) = &mut body[at]
                    && let Some(&Mark::Makes(op, fact)) = self.of(node.span)
                    && op == node.op
                    && !is_traffic
                    && seen.insert(node.span)
                {
                    let place = Place::Register(node.rd.get());
                    self.add(&mut node.span, Mark::Made(fact.map(|()| place)));
                }
            }
        }
    }
}
