//! Checks a module of the machine family: labels, operands and their ranges, and that every
//! register is written before it is read.

use rustc_hash::FxHashSet;

use super::any::*;
use super::liveness::Liveness;
use super::{Area, Code as _, Exit, Label, Operand, Role, Var};
use crate::ir::{Code, Diagnostic, Dialect, Name, Span, Target, limits};
use crate::riscv::{Action, Class, Op, Reg, RegSet, Roles, Routine, SKIP_ONE};

struct Validator<'m> {
    target: Target,
    roles: Roles,
    dialect: Dialect,
    function: &'m Function,
    errors: &'m mut Vec<Diagnostic>,
}

pub fn validate(module: &Module, dialect: Dialect) -> Vec<Diagnostic> {
    let (mut errors, mut names) = (Vec::new(), FxHashSet::default());
    let tables =
        module.functions.iter().flat_map(|function| &function.blocks).filter_map(|block| match &block.end {
            Terminator::Switch(switch) => Some((switch.table, switch.span)),
            Terminator::Jump(_)
            | Terminator::Br(_)
            | Terminator::Return(_)
            | Terminator::Unreachable(_)
            | Terminator::Ret(_)
            | Terminator::Tail(_)
            | Terminator::Fall(_)
            | Terminator::FarJump(_) => None,
        });
    let data = module.data.iter().map(|data| (data.name, data.span));
    for (name, span) in data.chain(module.functions.iter().map(|it| (it.name, it.span))).chain(tables) {
        if !names.insert(name) {
            errors.push(Diagnostic::error(Code::Ir, span, format!("`{name}` is defined twice")));
        }
    }
    for data in &module.data {
        let is_aligned = data.align.is_power_of_two() && data.align <= 4096;
        if !is_aligned || data.bytes.as_slice().len() > data.size as usize {
            let message = format!(
                "`{}` needs an alignment that is a power of two up to 4096, and room for its bytes",
                data.name
            );
            errors.push(Diagnostic::error(Code::Ir, data.span, message));
        } else if data.attributes.at.is_none()
            && (!data.writable || !data.bytes.as_slice().is_empty())
            && u64::from(data.size) > limits::DATA_BYTES
        {
            errors.push(limits::exceeded(data.span, "this datum has too many bytes", limits::DATA_BYTES));
        }
    }
    for function in &module.functions {
        Validator {
            target: module.target,
            roles: Roles::of(module.target),
            dialect,
            function,
            errors: &mut errors,
        }
        .function();
    }
    errors
}

impl Validator<'_> {
    fn require(&mut self, holds: bool, span: Span, message: impl FnOnce() -> String) {
        if !holds {
            let span = if span == Span::NONE { self.function.span } else { span };
            self.errors.push(Diagnostic::error(
                Code::Ir,
                span,
                format!("in `{}`, {}", self.function.name, message()),
            ));
        }
    }

    /// Whether the dialect is `ancestor` or comes after it.
    fn since(&self, ancestor: Dialect) -> bool {
        std::iter::successors(Some(self.dialect), |dialect| dialect.info().parent).any(|it| it == ancestor)
    }

    fn function(&mut self) {
        let (function, before) = (self.function, self.errors.len());
        self.require(!function.blocks.is_empty(), function.span, || "there is no block".into());
        let (mut slots, mut labels) = (FxHashSet::<Name>::default(), FxHashSet::default());
        for slot in &function.slots {
            self.require(slots.insert(slot.name), function.span, || {
                format!("two slots are called `{}`", slot.name)
            });
            let fits = |depth: u32| depth >= slot.size && depth.is_multiple_of(slot.align);
            self.require(slot.overlay.as_ref().is_none_or(|it| fits(it.depth)), function.span, || {
                format!("the overlay of `{}` must be aligned, and at least its size", slot.name)
            });
            self.require(slot.align.is_power_of_two() && slot.align <= 16, function.span, || {
                format!("the alignment of `{}` must be a power of two up to 16", slot.name)
            });
        }
        for block in &function.blocks {
            self.require(labels.insert(block.label), block.end.span(), || {
                format!("two blocks are called `{}`", block.label)
            });
        }
        for block in &function.blocks {
            for label in block.end.targets() {
                self.require(labels.contains(&label), block.end.span(), || {
                    format!("there is no block `{label}`")
                });
            }
        }
        if self.errors.len() > before {
            return;
        }
        for (block, position) in function.blocks.iter().zip(0..) {
            self.require(block.label == Label(position), block.end.span(), || {
                format!("`{}` is out of place", block.label)
            });
        }
        if self.errors.len() > before {
            return;
        }
        for block in &function.blocks {
            for (position, instr) in function.instrs[block.body].iter().enumerate() {
                self.instr(block, position, instr, &slots);
                self.operands(instr.span(), instr);
            }
            self.terminator(block);
            if !matches!(block.end, Terminator::Ret(_) | Terminator::Tail(_)) {
                self.operands(block.end.span(), &block.end);
            }
        }
        self.classes();
        self.definitions();
    }

    /// Each register is of the class that its place wants. Only a row, a copy or an edge can name a virtual one for a float.
    fn classes(&mut self) {
        let function = self.function;
        let passed = function.blocks.iter().flat_map(|block| block.end.edges()).filter_map(|edge| {
            let (Edge::Passing(edge), Some(Instr::Params(params))) =
                (edge, function.body(edge.label()).first())
            else {
                return None;
            };
            Some(params.registers.iter().zip(&edge.args).map(|(param, arg)| (param.var(), arg.var())))
        });
        let passed: Vec<_> = passed.flatten().collect();
        let floats = function.float_registers(passed.iter().copied());
        let class = |var: Var| {
            var.fixed().map_or(if floats.contains(&var) { Class::Float } else { Class::Integer }, Reg::class)
        };
        let mut wanted: Vec<_> = passed.iter().map(|&(param, arg)| (Span::NONE, arg, class(param))).collect();
        for instr in function.code() {
            let span = instr.span();
            match (instr.row(), instr.copy()) {
                // Until registers are allocated, `mv` copies either class.
                (Some((Op::Mv, _)), Some((to, from))) if !self.since(Dialect::Allocated) => {
                    wanted.push((span, from, class(to)))
                }
                (Some((op, vars)), _) => {
                    wanted.extend(vars.into_iter().zip(op.classes()).map(|(var, class)| (span, var, class)))
                }
                _ if matches!(instr, Instr::Params(_)) => {}
                _ => instr.registers(&mut |var, _| {
                    let is_address = matches!(instr, Instr::La(_) | Instr::AuipcAddi(_));
                    wanted.extend((var.is_virtual() || is_address).then_some((span, var, Class::Integer)))
                }),
            }
            let bindings = match instr {
                Instr::Basic(node) => bound(&[node.rd, node.rs1, node.rs2, node.rs3]),
                Instr::Local(Local { register, .. }) | Instr::La(La { rd: register, .. }) => {
                    bound(&[*register])
                }
                Instr::Enter(Enter { bindings, .. }) | Instr::Hold(Hold { bindings, .. }) => {
                    bindings.iter().map(|it| (it.var, it.reg)).collect()
                }
                Instr::Receive(_)
                | Instr::Params(_)
                | Instr::Invoke(_)
                | Instr::At(_)
                | Instr::Narrowed(_)
                | Instr::Call(_)
                | Instr::Evict(_)
                | Instr::Spill(_)
                | Instr::Reload(_)
                | Instr::Frame(_)
                | Instr::Mark(_)
                | Instr::AuipcAddi(_)
                | Instr::AuipcJalr(_)
                | Instr::Jal(_) => Vec::new(),
            };
            wanted.extend(bindings.into_iter().map(|(var, reg)| (span, reg.into(), class(var))));
        }
        for block in &function.blocks {
            let operands = match &block.end {
                Terminator::Br(br) => vec![br.lhs, br.rhs],
                Terminator::Switch(switch) => vec![switch.address],
                Terminator::Return(end) => {
                    end.values.iter().copied().filter(|it| it.var().is_virtual()).collect()
                }
                Terminator::Jump(_)
                | Terminator::Unreachable(_)
                | Terminator::Ret(_)
                | Terminator::Tail(_)
                | Terminator::Fall(_)
                | Terminator::FarJump(_) => Vec::new(),
            };
            wanted.extend(operands.iter().map(|it| (block.end.span(), it.var(), Class::Integer)));
        }
        for (span, var, wanted) in wanted {
            self.require(class(var) == wanted, span, || {
                format!(
                    "`{var}` is among the {} registers, and this takes one of the {wanted} ones",
                    class(var)
                )
            });
        }
    }

    fn operands(&mut self, span: Span, code: &impl super::Code) {
        let is_framed = self.since(Dialect::StackExplicit);
        code.registers(&mut |var, role| {
            let is_reserved =
                var.fixed().is_some_and(|reg| reg != Reg::ZERO && RegSet::RESERVED.contains(reg));
            self.require(is_framed || role == Role::Clobber || !is_reserved, span, || {
                format!("`{var}` is reserved until the frame is laid out")
            });
            let saved = if is_framed {
                self.function.linkage().preserved(self.target) & RegSet::FLOATS
            } else {
                RegSet::EMPTY
            };
            let (target, usable) = (self.target, self.roles.allocatable() | RegSet::RESERVED | saved);
            self.require(
                role == Role::Clobber || var.fixed().is_none_or(|reg| usable.contains(reg)),
                span,
                || format!("code for `{target}` has no register `{var}`"),
            );
        });
    }

    fn bindings(&mut self, span: Span, bindings: impl IntoIterator<Item = (Var, Reg)>) {
        let mut seen = Vec::<(Var, Reg)>::new();
        for (var, reg) in bindings {
            self.require(self.roles.allocatable().contains(reg), span, || {
                format!("`{reg}` cannot be allocated")
            });
            let clash = seen.iter().find(|other| (other.0 == var) != (other.1 == reg)).copied();
            self.require(clash.is_none(), span, || {
                let (other, its) = clash.expect("a clash");
                format!("`{var}` cannot be in `{reg}` while `{other}` is in `{its}`")
            });
            seen.push((var, reg));
        }
    }

    fn instr(&mut self, block: &PooledBlock, position: usize, instr: &Instr, slots: &FxHashSet<Name>) {
        let (span, is_entry) = (instr.span(), block.label == Label::ENTRY);
        let misplaced = |place: &str| format!("`{}` must come first in {place}", instr.keyword());
        match instr {
            Instr::Basic(node) => self.basic(node, self.function.instrs[block.body].get(position + 1)),
            Instr::Local(node) => {
                let is_access =
                    matches!(node.op.action(), Action::Load(_) | Action::LoadUnsigned(_) | Action::Store(_));
                self.require(
                    (is_access || node.op == Op::Addi) && node.op.exists_on(self.target),
                    span,
                    || {
                        format!(
                            "`local` takes a load, a store or `addi` of this target, not `{}`",
                            node.op.mnemonic()
                        )
                    },
                );
                self.require(i32::try_from(node.offset).is_ok(), span, || {
                    "the offset does not fit 32 bits".into()
                });
                match node.area {
                    Area::Slot(name) => {
                        self.require(slots.contains(&name), span, || format!("there is no slot `{name}`"))
                    }
                    Area::Incoming | Area::Outgoing => self
                        .require(node.offset >= 0, span, || "an argument's offset cannot be negative".into()),
                }
                self.bindings(span, bound(&[node.register]));
            }
            Instr::La(node) => self.bindings(span, bound(&[node.rd])),
            Instr::Receive(_) | Instr::Frame(_) => {
                self.require(is_entry && position == 0, span, || misplaced("the entry"))
            }
            Instr::Params(node) => {
                self.require(!is_entry && position == 0, span, || misplaced("a block other than the entry"));
                let distinct: FxHashSet<Var> =
                    node.registers.iter().map(|it| it.var()).filter(|it| it.is_virtual()).collect();
                self.require(distinct.len() == node.registers.len(), span, || {
                    "parameters must be distinct virtual registers".into()
                });
            }
            Instr::Invoke(node) => {
                self.require(node.results.len() <= 2, span, || "a call has at most two results".into())
            }
            Instr::Enter(Enter { bindings, .. }) | Instr::Hold(Hold { bindings, .. }) => {
                self.require(position == 0 || matches!(instr, Instr::Hold(_)), span, || {
                    misplaced("its block")
                });
                self.bindings(span, bindings.iter().map(|binding| (binding.var, binding.reg)));
            }
            Instr::Call(Call { uses, defs, .. }) => {
                let holds = uses.iter().chain(defs).all(|&reg| self.roles.arguments.contains(reg));
                self.require(holds, span, || {
                    "a call uses and defines only `a0` to `a7` and `fa0` to `fa7`".into()
                });
            }
            Instr::Spill(Spill { slot, .. }) | Instr::Reload(Reload { slot, .. }) => {
                self.require(*slot < limits::NUMBERED_NAMES, span, || "the slot's number is too large".into())
            }
            Instr::At(_)
            | Instr::Narrowed(_)
            | Instr::Evict(_)
            | Instr::Mark(_)
            | Instr::AuipcAddi(_)
            | Instr::AuipcJalr(_)
            | Instr::Jal(_) => {}
        }
    }

    fn basic(&mut self, node: &Basic, next: Option<&Instr>) {
        let (span, op, is_expanded) = (node.span, node.op, self.since(Dialect::PseudoExpanded));
        // Until calls are lowered, a routine can still stand in for an instruction.
        let has_routine =
            !self.since(Dialect::CallsExplicit) && Routine::in_place_of(op, self.target).is_some();
        let target = self.target.with_all(op.row().extension.filter(|_| has_routine));
        let checked = op.check(node.imm, target);
        self.require(checked.is_ok(), span, || checked.clone().unwrap_err());
        let is_allowed = match op.action() {
            Action::Load(_) | Action::LoadUnsigned(_) | Action::Store(_) => true,
            Action::Branch(_) => is_expanded && node.imm == SKIP_ONE && matches!(next, Some(Instr::Basic(_))),
            Action::Address => false,
            Action::CsrWrite | Action::CsrSet | Action::CsrClear => op != Op::Unimp,
            Action::System => matches!(op, Op::Fence | Op::FenceI | Op::Wfi),
            // It leaves for good.
            Action::JumpAndLinkRegister => op == Op::Jalr && node.rd.var() == Reg::ZERO.into(),
            Action::Compute(_)
            | Action::Float(_)
            | Action::ComputeWord(_)
            | Action::ComputeUnsignedWord(_)
            | Action::Upper
            | Action::UpperPc
            | Action::JumpAndLink
            | Action::Constant
            | Action::Extend(_)
            | Action::ExtendUnsigned(_)
            | Action::Call
            | Action::TailCall
            | Action::LoadReserved(_)
            | Action::StoreConditional(_)
            | Action::Atomic(..) => op.is_pure(),
        };
        self.require(is_allowed, span, || {
            format!(
                "`{}` cannot stand among a block's instructions, which compute, load and store",
                op.mnemonic()
            )
        });
        self.bindings(span, bound(&[node.rs1, node.rs2, node.rs3]));
        self.bindings(span, bound(&[node.rd]));
    }

    fn terminator(&mut self, block: &PooledBlock) {
        let span = block.end.span();
        for edge in block.end.edges() {
            let label = edge.label();
            self.require(label != Label::ENTRY, span, || "no edge may lead to the entry".into());
            let given = if let Edge::Passing(edge) = edge { edge.args.len() } else { 0 };
            let wanted = match self.function.body(label).first() {
                Some(Instr::Params(params)) => params.registers.len(),
                _ => 0,
            };
            self.require(given == wanted, span, || {
                format!("`{label}` takes {wanted} arguments, not {given}")
            });
        }
        let passes_values = match &block.end {
            Terminator::Return(end) => !end.values.is_empty(),
            Terminator::Ret(end) => !end.uses.is_empty(),
            other @ (Terminator::Jump(_)
            | Terminator::Br(_)
            | Terminator::Switch(_)
            | Terminator::Unreachable(_)
            | Terminator::Tail(_)
            | Terminator::Fall(_)
            | Terminator::FarJump(_)) => matches!(other, Terminator::Tail(_)),
        };
        self.require(!(self.function.handler && passes_values), span, || {
            "a handler has no result and no tail call".into()
        });
        let falls = match &block.end {
            Terminator::Br(br) => {
                self.bindings(span, bound(&[br.lhs, br.rhs]));
                Some(br.otherwise.label()).filter(|_| self.since(Dialect::Linear))
            }
            Terminator::Fall(fall) => Some(fall.to.label()),
            Terminator::Switch(switch) => {
                self.bindings(span, bound(&[switch.address]));
                return self.require(!switch.edges.is_empty(), span, || "a `switch` needs an edge".into());
            }
            Terminator::Return(end) => {
                return self
                    .require(end.values.len() <= 2, span, || "a function has at most two results".into());
            }
            Terminator::Ret(Ret { uses, .. }) | Terminator::Tail(Tail { uses, .. }) => {
                let holds = uses.iter().all(|&reg| self.roles.arguments.contains(reg));
                return self.require(holds, span, || {
                    "only `a0` to `a7` and `fa0` to `fa7` carry values out of a function".into()
                });
            }
            Terminator::Jump(_) | Terminator::Unreachable(_) | Terminator::FarJump(_) => None,
        };
        if let Some(label) = falls {
            self.require(label.0 == block.label.0 + 1, span, || {
                format!("`{label}` must be the next block, for `{}` to fall into it", block.label)
            });
        }
    }

    /// Only arguments and callee-saved registers hold anything on entry, and a call leaves only its results.
    fn definitions(&mut self) {
        let function = self.function;
        let liveness = Liveness::new(function, &function.cfg());
        let given = self.roles.arguments | function.linkage().preserved(self.target);
        let is_given = |var: Var| var.fixed().is_some_and(|reg| given.contains(reg));
        for &var in liveness.live_in[0].iter().filter(|&&var| !is_given(var)) {
            let reads = |instr: &&Instr| {
                let mut found = false;
                instr.each(Role::Use, |used| found |= used == var);
                found
            };
            let first = function.code().find(reads);
            self.require(false, first.map_or(function.span, Instr::span), || {
                format!("`{var}` may be read before it is written")
            });
        }
        // Until there is a frame, keeping `ra` is not the code's job.
        let tracked = if self.since(Dialect::StackExplicit) { RegSet::ALL } else { self.roles.allocatable() };

        for block in &function.blocks {
            let live_out = block.end.targets().into_iter().flat_map(|next| &liveness.live_in[next.index()]);
            let mut live: RegSet = live_out.filter_map(|var| var.fixed()).collect();
            block.end.each(Role::Use, |var| live = var.fixed().map_or(live, |reg| live.with(reg)));
            for instr in function.instrs[block.body].iter().rev() {
                instr.each(Role::Def, |var| live = var.fixed().map_or(live, |reg| live.without(reg)));
                if instr.is_call() {
                    let mut overwritten = RegSet::EMPTY;
                    instr.each(Role::Clobber, |var| {
                        overwritten = var.fixed().map_or(overwritten, |reg| overwritten.with(reg))
                    });
                    for reg in (live & overwritten & tracked).iter() {
                        self.require(false, instr.span(), || {
                            format!("this call overwrites `{reg}`, which is read later")
                        });
                    }
                    live = live - overwritten;
                }
                instr.each(Role::Use, |var| live = var.fixed().map_or(live, |reg| live.with(reg)));
            }
        }
    }
}

fn bound(registers: &[Register]) -> Vec<(Var, Reg)> {
    let binding =
        |register: &Register| if let Register::Bound(it) = register { Some((it.var, it.reg)) } else { None };
    registers.iter().filter_map(binding).collect()
}
