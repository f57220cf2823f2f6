//! Builds the blocks of one function.

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::{Globals, signature};
use sysi_ir::graph::blocks::*;
use sysi_ir::graph::{Label, Value};
use sysi_ir::tree::struct_packed as from;
use sysi_ir::{Name, Privilege, Span, Type};

/// The words of a form; `None` if control does not come out of it.
type Words = Option<SmallVec<[Value; 2]>>;

pub fn build<'a>(globals: &mut Globals<'a>, node: &from::Fn<'a>) -> Function {
    let (mut source, mut mode, mut names) =
        (Source { name: node.name, twin: false }, Privilege::Kernel, &[][..]);
    for &clause in node.clauses {
        match clause {
            from::Clause::Source(clause) => source = Source { name: clause.name, twin: clause.twin },
            from::Clause::RunsIn(clause) => mode = clause.privilege,
            from::Clause::Receives(clause) => names = clause.names,
            from::Clause::Cut(_) => {}
        }
    }
    let (span, name) = (node.span, globals.callees[&node.name].symbol);
    let (blocks, entered, slots, slot_addresses, prologue, loops) = Default::default();
    let mut builder = Builder {
        globals,
        blocks,
        entered,
        current: Label::ENTRY,
        values: 0,
        slots,
        slot_addresses,
        prologue,
        loops,
    };
    builder.block(span, names.len());
    builder.assign(span, names, &builder.blocks[0].params.clone());
    if let Some(values) = builder.expr(node.body) {
        builder.end(Return {
            span: Span { start: span.end.saturating_sub(1).max(span.start), ..span },
            values: values.to_vec(),
        });
    }
    let Builder { mut blocks, slots, prologue, .. } = builder;
    blocks[0].body.splice(..0, prologue);
    LooseFunction {
        span,
        name,
        exported: !node.library && !node.attributes.local,
        attributes: sysi_ir::Attributes { local: false, ..node.attributes },
        source,
        mode,
        signature: signature(node.params, node.result),
        slots,
        blocks,
        instrs: (),
    }
    .pool()
}

struct Builder<'g, 'a> {
    globals: &'g mut Globals<'a>,
    blocks: Vec<Block>,
    /// Whether an edge leads to each block.
    entered: Vec<bool>,
    current: Label,
    values: u32,
    slots: Vec<Slot>,
    /// Taken on entry, so that every cut can name them.
    slot_addresses: FxHashMap<Name, Value>,
    prologue: Vec<Instr>,
    /// Where `continue` and `break` go.
    loops: Vec<(Label, Label)>,
}

impl<'a> Builder<'_, 'a> {
    fn fresh(&mut self, count: usize) -> Vec<Value> {
        self.values += count as u32;
        (self.values - count as u32..self.values).map(Value).collect()
    }

    fn block(&mut self, span: Span, params: usize) -> Label {
        let (label, params) = (Label(self.blocks.len() as u32), self.fresh(params));
        self.blocks.push(Block {
            label,
            params,
            cut: None,
            body: Vec::new(),
            end: Unreachable { span }.into(),
        });
        self.entered.push(false);
        label
    }

    /// Goes on in a block if anything leads there, with its parameters as the result.
    fn resume(&mut self, label: Label) -> Words {
        self.current = label;
        self.entered[label.index()].then(|| self.blocks[label.index()].params.iter().copied().collect())
    }

    fn emit(&mut self, instr: impl Into<Instr>) -> Words {
        self.blocks[self.current.index()].body.push(instr.into());
        Some(smallvec![])
    }

    fn define(&mut self, span: Span, op: impl Into<Op>) -> Words {
        let value = Value(self.values);
        self.values += 1;
        self.emit(Let { span, value, op: op.into() }).map(|_| smallvec![value])
    }

    fn end(&mut self, end: impl Into<Terminator>) -> Words {
        let end = end.into();
        end.edges().iter().for_each(|edge| self.entered[edge.label.index()] = true);
        self.blocks[self.current.index()].end = end;
        None
    }

    fn jump(&mut self, span: Span, label: Label, args: Words) -> Words {
        self.end(Jump { span, to: Edge { label, args: args?.to_vec() } })
    }

    fn branch(&mut self, span: Span, test: Value, [then, otherwise]: [Label; 2]) {
        self.end(Br {
            span,
            test,
            then: Edge { label: then, args: vec![] },
            otherwise: Edge { label: otherwise, args: vec![] },
        });
    }

    fn assign(&mut self, span: Span, names: &[Name], values: &[Value]) -> Words {
        names.iter().zip(values).for_each(|(&name, &value)| _ = self.emit(SetVar { span, name, value }));
        Some(smallvec![])
    }

    fn word(&mut self, expr: from::Expr<'a>) -> Option<Value> {
        self.expr(expr)?.first().copied()
    }

    fn all(&mut self, exprs: &[from::Expr<'a>]) -> Words {
        exprs.iter().try_fold(SmallVec::new(), |mut words, &expr| {
            words.extend(self.expr(expr)?);
            Some(words)
        })
    }

    fn expr(&mut self, expr: from::Expr<'a>) -> Words {
        use from::Expr as E;
        let span = expr.span();
        match expr {
            E::Word(node) => self.define(span, Const { value: node.value }),
            E::Var(node) => self.define(span, GetVar { name: node.name }),
            E::Bind(&from::Bind { names, value, .. }) | E::Assign(&from::Assign { names, value, .. }) => {
                self.expr(value).and_then(|values| self.assign(span, names, &values))
            }
            E::Values(node) => self.all(node.words),
            E::Do(node) => node.body.iter().try_fold(smallvec![], |_, &form| self.expr(form)),
            E::Discard(node) => self.expr(node.value).map(|_| smallvec![]),
            E::Compute(&from::Compute { op, lhs, rhs, .. }) => self.all(&[lhs, rhs]).and_then(|words| {
                self.define(span, Binary { op, lhs: words[0], rhs: words[1], range: None })
            }),
            E::ComputeFloat(node) => self
                .all(node.operands)
                .and_then(|words| self.define(span, Float { op: node.op, operands: words.to_vec() })),
            E::Sext(node) => self
                .word(node.operand)
                .and_then(|operand| self.define(span, Sext { width: node.width, operand })),
            E::Within(node) => self.within(node),
            E::Slot(node) => self.slot(node),
            E::SlotAddress(node) => self.slot_addresses.get(&node.name).map(|&address| smallvec![address]),
            E::DataAddress(node) => {
                let name = self.globals.data_symbol(node.name);
                self.define(span, DataAddress { name })
            }
            E::TextAddress(node) => {
                let name = self.globals.text_symbol(span, node.bytes);
                self.define(span, DataAddress { name })
            }
            E::Load(&from::Load { ty, region, address, offset, .. }) => {
                let (width, address) = (self.globals.layouts.width(ty), self.word(address)?);
                self.define(span, Load { width, region, address, offset: offset.into(), range: None })
            }
            E::Store(&from::Store { ty, region, address, offset, value, .. }) => {
                let (width, address, value) =
                    (self.globals.layouts.width(ty), self.word(address)?, self.word(value)?);
                self.emit(Store { span, width, region, address, offset: offset.into(), value })
            }
            E::CopyBytes(&from::CopyBytes { size, align, to_region, to, from_region, from, .. }) => {
                let (to, from) = (self.word(to)?, self.word(from)?);
                self.emit(Copy { span, size, align, to_region, to, from_region, from })
            }
            E::ClearBytes(&from::ClearBytes { size, align, region, address, .. }) => {
                self.word(address).and_then(|address| self.emit(Clear { span, size, align, region, address }))
            }
            E::MmioRead(node) => {
                let address = self.word(node.address)?;
                self.define(span, DeviceLoad { width: node.ty.width(), address })
            }
            E::MmioWrite(node) => {
                let (address, value) = (self.word(node.address)?, self.word(node.value)?);
                self.emit(DeviceStore { span, width: node.ty.width(), address, value })
            }
            E::CallWords(node) => self.call(node),
            E::If(node) => self.choose(node),
            E::Loop(node) => self.repeat(node),
            E::Continue(_) => self.jump(span, self.loops.last()?.0, Some(smallvec![])),
            E::Break(_) => self.jump(span, self.loops.last()?.1, Some(smallvec![])),
            E::Return(node) => self
                .all(node.value.as_slice())
                .and_then(|values| self.end(Return { span, values: values.to_vec() })),
        }
    }

    /// A fact is kept only if the instruction that makes the value can carry it.
    fn within(&mut self, node: &from::Within<'a>) -> Words {
        let value = self.word(node.value)?;
        if let Some(Instr::Let(Let {
            value: made,
            op: Op::Binary(Binary { range, .. }) | Op::Load(Load { range, .. }),
            ..
        })) = self.blocks[self.current.index()].body.last_mut()
            && *made == value
        {
            let (lo, hi) = range
                .as_ref()
                .map_or((node.lo, node.hi), |known| (known.lo.max(node.lo), known.hi.min(node.hi)));
            *range = (lo <= hi).then_some(Range { lo, hi });
        }
        Some(smallvec![value])
    }

    fn slot(&mut self, &from::Slot { span, name, ty }: &from::Slot) -> Words {
        let value = self.fresh(1)[0];
        self.slots.push(Slot {
            name,
            size: self.globals.layouts.size(ty),
            align: self.globals.layouts.align(ty),
        });
        self.slot_addresses.insert(name, value);
        self.prologue.push(Let { span, value, op: SlotAddress { name }.into() }.into());
        Some(smallvec![])
    }

    fn call(&mut self, node: &from::CallWords<'a>) -> Words {
        let (span, args) = (node.span, self.all(node.args)?.to_vec());
        let super::Callee { symbol, results: count } = self.globals.callees[&node.callee];
        let results = self.fresh(count.unwrap_or(0));
        self.emit(Call { span, callee: symbol, args, lends: node.lends.to_vec(), results: results.clone() });
        if count.is_some() { Some(results.into()) } else { self.end(Unreachable { span }) }
    }

    fn choose(&mut self, node: &from::If<'a>) -> Words {
        let (span, test) = (node.span, self.word(node.test)?);
        let arms = [self.block(span, 0), self.block(span, 0)];
        let join = self.block(
            span,
            usize::from(node.ty.has_value() && !node.ty.is_aggregate()) + usize::from(node.ty.is_pair()),
        );
        self.branch(span, test, arms);
        for (label, arm) in arms.into_iter().zip([node.then, node.otherwise]) {
            let words = self.resume(label).and_then(|_| self.expr(arm));
            self.jump(arm.span(), join, words);
        }
        self.resume(join).filter(|_| node.ty != Type::Never)
    }

    fn repeat(&mut self, node: &from::Loop<'a>) -> Words {
        let span = node.span;
        let [head, body, step, exit] = [(); 4].map(|()| self.block(span, 0));
        self.jump(span, head, Some(smallvec![]));
        self.resume(head);
        for clause in node.clauses {
            let from::Clause::Cut(cut) = clause else { continue };
            self.anchor(cut)?;
        }
        if !matches!(node.test, from::Expr::Word(from::Word { value: 1, .. })) {
            let test = self.word(node.test)?;
            self.branch(node.test.span(), test, [body, exit]);
            self.resume(body);
        }
        self.loops.push((step, exit));
        let turn = self.expr(node.body);
        self.loops.pop();
        self.jump(span, step, turn);
        let stepped = self.resume(step).and_then(|_| self.expr(node.step));
        self.jump(span, head, stepped);
        self.resume(exit)
    }

    fn anchor(
        &mut self,
        &from::Cut { span, ordinal, line, column, invariants, vars }: &from::Cut<'a>,
    ) -> Words {
        let home = |home: &from::Home<'a>| {
            Some(match *home {
                from::Home::Ssa(ssa) => {
                    HomeSsa { name: ssa.name, values: self.all(ssa.words)?.to_vec() }.into()
                }
                from::Home::Mem(mem) => {
                    HomeMem { name: mem.name, address: self.word(mem.address)?, offset: 0 }.into()
                }
            })
        };
        let hint = vars.iter().map(home).collect::<Option<_>>()?;
        self.emit(Anchor {
            span,
            cut: Cut { span, ordinal, line, column, invariants: invariants.to_vec(), vars: Vec::new(), hint },
        })
    }
}
