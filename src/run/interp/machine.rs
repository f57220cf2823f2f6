//! Interprets the machine family. A call leaves rubbish in the caller-saved registers, so code
//! that wrongly relies on one goes wrong here too.

mod externs;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Halt, World};
use sysi_ir::float::Rounding;
use sysi_ir::machine::any::*;
use sysi_ir::machine::{Area, Code as _, Operand, Role};
use sysi_ir::{Name, Span, Target, Width};
use sysi_riscv::{Action, Inst, Op, Reg, boxed, sign_extend};

const RUBBISH: i64 = 0x5EED_BAD1;
/// For functions that have laid out their frames.
const STACK_BYTES: u32 = 8 << 20;
/// Where every jump table seems to be.
const TABLE: i64 = 0x100;

type Words = SmallVec<[i64; 8]>;

struct Interpreter<'m, 'w, 'io> {
    world: &'w mut World<'io>,
    target: Target,
    functions: FxHashMap<Name, Callee<'m>>,
    symbols: FxHashMap<Name, i64>,
    /// On RV32 the integer ones are sign-extended.
    registers: [i64; Reg::COUNT],
    /// `mstatus`, which `atomic` reads and writes on a board.
    status: i64,
}

#[derive(Clone, Copy)]
struct Callee<'m> {
    function: &'m Function,
    var_count: usize,
    outgoing_bytes: u32,
}

struct Activation {
    virtuals: Vec<i64>,
    spills: FxHashMap<u32, i64>,
    areas: FxHashMap<Area, i64>,
    /// What the last edge, or the caller, passed.
    passed: Words,
}

pub fn run(module: &Module, world: &mut World) -> Result<i64, Halt> {
    let place = |data: &Data| Ok((data.name, world.data(data.span, data.size, data.bytes.as_slice())?));
    let mut symbols: FxHashMap<_, _> = module.data.iter().map(place).collect::<Result<_, Halt>>()?;
    let (mut functions, mut registers) = (FxHashMap::default(), [RUBBISH; Reg::COUNT]);
    registers[Reg::ZERO.index()] = 0;
    for function in &module.functions {
        let mut outgoing_bytes = 0;
        for block in &function.blocks {
            if let Terminator::Switch(switch) = &block.end {
                symbols.insert(switch.table, TABLE);
            }
            for instr in &function.instrs[block.body] {
                if let Instr::Local(Local { area: Area::Outgoing, offset, .. }) = instr {
                    outgoing_bytes = outgoing_bytes.max(*offset as u32 + 16);
                }
            }
        }
        functions.insert(function.name, Callee { function, var_count: function.var_count(), outgoing_bytes });
    }
    let main = Name::new("main");
    functions.get(&main).ok_or_else(super::no_main)?;
    let is_frame = |instr: &Instr| matches!(instr, Instr::Frame(_));
    if module.functions.iter().any(|function| function.code().next().is_some_and(is_frame)) {
        registers[Reg::SP.index()] =
            (world.allocate(Span::NONE, 1, STACK_BYTES.into())? + i64::from(STACK_BYTES)) & -16;
    }
    let mut interpreter =
        Interpreter { world, target: module.target, functions, symbols, registers, status: 0 };
    Ok(interpreter.call(Span::NONE, main, Words::new(), 0)?.first().copied().unwrap_or(0))
}

/// A call leaves its floats where they are, in their own registers.
fn passed<R: Operand>(registers: &[R]) -> impl Iterator<Item = R> {
    registers.iter().copied().filter(|register| !register.var().fixed().is_some_and(Reg::is_float))
}

impl Interpreter<'_, '_, '_> {
    fn bits(&self) -> u32 {
        8 * self.target.register_bytes()
    }

    fn get(&self, frame: &Activation, register: impl Operand) -> i64 {
        let var = register.var();
        if var.is_virtual() { frame.virtuals[var.index()] } else { self.registers[var.index()] }
    }

    fn all(&self, frame: &Activation, registers: &[impl Operand]) -> Words {
        passed(registers).map(|register| self.get(frame, register)).collect()
    }

    fn set(&mut self, frame: &mut Activation, register: impl Operand, word: i64) {
        match register.var().fixed() {
            Some(Reg::ZERO) => {}
            Some(reg) => self.registers[reg.index()] = word,
            None => frame.virtuals[register.var().index()] = word,
        }
    }

    fn assign(&mut self, frame: &mut Activation, registers: &[impl Operand], words: &[i64]) {
        passed(registers).zip(words).for_each(|(register, &word)| self.set(frame, register, word));
    }

    /// Gives the words that the function returns. `incoming` is the address of its stack arguments.
    fn call(&mut self, span: Span, name: Name, args: Words, incoming: i64) -> Result<Words, Halt> {
        let Some(&Callee { function, var_count, outgoing_bytes }) = self.functions.get(&name) else {
            let words = externs::call(self.world, self.target, span, name, &args)?;
            return Ok(words.into_iter().map(|word| self.target.wrap(word)).collect());
        };
        let (height, before) = (self.world.memory.stack_height(), self.registers);
        let mut areas = FxHashMap::from_iter([(Area::Incoming, incoming)]);
        // An `invoke` stores nothing, but its callee may load a narrow argument from the stack.
        let (bytes, registers) = (self.target.register_bytes(), self.target.argument_registers().into());
        if let Some(stacked @ [_, ..]) = args.get(registers..) {
            let area = self.world.push(span, bytes * stacked.len() as u32)?;
            for (address, &word) in (area..).step_by(bytes as usize).zip(stacked) {
                self.world.memory.store(address, Width::of(bytes, true), word);
            }
            areas.insert(Area::Incoming, area);
        }
        // Counting the registers as stack keeps endless recursion from filling the host's memory.
        areas.insert(
            Area::Outgoing,
            self.world.push(span, outgoing_bytes.saturating_add(8 * var_count as u32))?,
        );
        for slot in &function.slots {
            areas.insert(Area::Slot(slot.name), self.world.push(span, slot.size)?);
        }
        let mut frame = Activation {
            virtuals: vec![RUBBISH; var_count],
            spills: Default::default(),
            areas,
            passed: args,
        };
        let results = self.body(function, &mut frame)?;
        self.world.memory.pop_to(height);
        let is_framed = matches!(function.code().next(), Some(Instr::Frame(_)));
        for reg in sysi_riscv::Roles::of(self.target).callee_saved.with(Reg::SP).iter() {
            // Without D, a floating-point register has no upper half.
            let spare = 64 - self.target.floats().filter(|_| reg.is_float()).map_or(64, sysi_ir::Float::bits);
            if is_framed && (self.registers[reg.index()] ^ before[reg.index()]) << spare != 0 {
                return Err(Halt::trap(function.span, format!("`{name}` does not restore `{reg}`")));
            }
            self.registers[reg.index()] = before[reg.index()];
        }
        Ok(results)
    }

    fn body(&mut self, function: &Function, frame: &mut Activation) -> Result<Words, Halt> {
        let mut block = &function.blocks[0];
        loop {
            let span = block.end.span();
            self.world.step(span)?;
            let mut instrs = function.instrs[block.body].iter();
            while let Some(instr) = instrs.next() {
                if self.instr(frame, instr)? {
                    instrs.next();
                }
            }
            let undefined = |what| Halt::trap(span, format!("`{}` {what}", function.name));
            let edge = match &block.end {
                Terminator::Jump(Jump { to, .. })
                | Terminator::Fall(Fall { to, .. })
                | Terminator::FarJump(FarJump { to, .. }) => to,
                Terminator::Br(br) => {
                    match br.condition.holds(self.get(frame, br.lhs) as u64, self.get(frame, br.rhs) as u64) {
                        true => &br.then,
                        false => &br.otherwise,
                    }
                }
                Terminator::Switch(switch) => {
                    let index = self.get(frame, switch.address).wrapping_sub(TABLE).rotate_right(2);
                    switch.edges.get(index as usize).ok_or_else(|| undefined("switches out of range"))?
                }
                Terminator::Return(end) => return Ok(self.all(frame, &end.values)),
                Terminator::Ret(end) => return Ok(self.all(frame, &end.uses)),
                Terminator::Tail(end) => {
                    return self.call(
                        span,
                        end.callee,
                        self.all(frame, &end.uses),
                        frame.areas[&Area::Incoming],
                    );
                }
                Terminator::Unreachable(_) => return Err(undefined("reaches `unreachable`")),
            };
            if let Edge::Passing(edge) = edge {
                frame.passed = self.all(frame, &edge.args);
            }
            block = &function.blocks[edge.label().index()];
        }
    }

    /// True if the next instruction is to be skipped.
    fn instr(&mut self, frame: &mut Activation, instr: &Instr) -> Result<bool, Halt> {
        let span = instr.span();
        match instr {
            Instr::Basic(node) if node.op == Op::Mv => self.set(frame, node.rd, self.get(frame, node.rs1)),
            Instr::Basic(node) => {
                let Inst { op, rd, rs1, rs2, rs3, imm } = node.inst().unaliased();
                let first = if op.has_bits() { rs1.var().0.into() } else { self.get(frame, rs1) };
                let second = self.get(frame, rs2);
                if let Action::Branch(condition) = op.action() {
                    return Ok(condition.holds(first as u64, second as u64));
                }
                let word = match op.fpu() {
                    Some(fpu) => {
                        let mode = op.unwritten_rounding().and(Rounding::ALL.get(imm as usize));
                        let sources = [first, second, self.get(frame, rs3)].map(|word| word as u64);
                        fpu.apply(sources, imm, mode.copied().unwrap_or(Rounding::NearestEven)).0 as i64
                    }
                    None => self.execute(span, op, first, second, imm)?,
                };
                self.set(frame, rd, word);
            }
            Instr::Local(node) => {
                let old = self.get(frame, node.register);
                let word = self.execute(span, node.op, frame.areas[&node.area], old, node.offset)?;
                self.set(frame, node.register, if node.is_store() { old } else { word });
            }
            Instr::La(node) => self.set(frame, node.rd, self.address(span, node.symbol)?),
            Instr::AuipcAddi(node) => self.set(frame, node.rd, self.address(span, node.symbol)?),
            Instr::Receive(Receive { registers, .. }) | Instr::Params(Params { registers, .. }) => {
                let passed = std::mem::take(&mut frame.passed);
                self.assign(frame, registers, &passed);
            }
            Instr::Invoke(node) => self.invoke(frame, instr, node.callee, &node.args, &node.results)?,
            Instr::Call(Call { callee, uses, defs, .. })
            | Instr::AuipcJalr(AuipcJalr { callee, uses, defs, .. })
            | Instr::Jal(Jal { callee, uses, defs, .. }) => self.invoke(frame, instr, *callee, uses, defs)?,
            Instr::Spill(node) => _ = frame.spills.insert(node.slot, self.registers[node.reg.index()]),
            Instr::Reload(node) => {
                self.set(frame, node.reg, frame.spills.get(&node.slot).copied().unwrap_or(RUBBISH))
            }
            Instr::At(_)
            | Instr::Narrowed(_)
            | Instr::Enter(_)
            | Instr::Hold(_)
            | Instr::Evict(_)
            | Instr::Frame(_)
            | Instr::Mark(_) => {}
        }
        Ok(false)
    }

    fn address(&self, span: Span, symbol: Name) -> Result<i64, Halt> {
        let unknown = || Halt::trap(span, format!("the interpreter has no address for `{symbol}`"));
        self.symbols.get(&symbol).copied().ok_or_else(unknown)
    }

    fn invoke<R: Operand>(
        &mut self,
        frame: &mut Activation,
        call: &Instr,
        callee: Name,
        args: &[R],
        results: &[R],
    ) -> Result<(), Halt> {
        let words = self.call(call.span(), callee, self.all(frame, args), frame.areas[&Area::Outgoing])?;
        call.each(Role::Clobber, |var| {
            if results.iter().all(|result| result.var() != var) {
                self.registers[var.index()] = RUBBISH;
            }
        });
        self.assign(frame, results, &words);
        Ok(())
    }

    /// The result of an instruction that computes, loads or stores.
    fn execute(&mut self, span: Span, op: Op, first: i64, second: i64, imm: i64) -> Result<i64, Halt> {
        let operand = if op.has_rs2() { second } else { imm } as u64;
        let (bits, address) = (self.bits(), first.wrapping_add(imm));
        let (memory, bad) = (&mut self.world.memory, || Halt::bad_access(span, address));
        Ok(match op.action() {
            Action::Compute(alu) => alu.apply(first as u64, operand, bits) as i64,
            Action::ComputeWord(alu) => alu.apply(first as u64, operand, 32) as i64,
            Action::ComputeUnsignedWord(alu) => alu.apply((first as u32).into(), operand, bits) as i64,
            Action::Load(_) if op == Op::Flw => {
                boxed(sysi_ir::Float::F32, memory.load(address, Width::U32).ok_or_else(bad)? as u64) as i64
            }
            Action::Load(bytes) => memory.load(address, Width::of(bytes.into(), true)).ok_or_else(bad)?,
            Action::LoadUnsigned(bytes) => {
                memory.load(address, Width::of(bytes.into(), false)).ok_or_else(bad)?
            }
            Action::Store(bytes) => {
                memory.store(address, Width::of(bytes.into(), true), second).map(|()| 0).ok_or_else(bad)?
            }
            Action::Upper => sign_extend((imm << 12) as u64, 32),
            Action::Constant => self.target.wrap(imm),
            Action::Extend(bytes) => Width::of(bytes.into(), true).extend(first),
            Action::ExtendUnsigned(bytes) => Width::of(bytes.into(), false).extend(first),
            action @ (Action::CsrWrite | Action::CsrSet | Action::CsrClear)
                if imm == sysi_riscv::csr::MSTATUS.into() =>
            {
                let kept = if action == Action::CsrWrite { 0 } else { self.status & !first };
                std::mem::replace(&mut self.status, kept | if action == Action::CsrClear { 0 } else { first })
            }
            Action::System if op != Op::Wfi => 0,
            Action::CsrWrite
            | Action::CsrSet
            | Action::CsrClear
            | Action::System
            | Action::JumpAndLinkRegister => {
                return Err(Halt::no_device(span));
            }
            _ => unreachable!("the validator allows no `{}`", op.mnemonic()),
        })
    }
}
