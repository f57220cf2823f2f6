//! Interprets the graph family. A fact that does not hold stops the program.

use rustc_hash::FxHashMap;

use super::{Halt, World};
use sysi_ir::graph::any::*;
use sysi_ir::graph::{Label, Value};
use sysi_ir::{Name, Span};

struct Interpreter<'m, 'w, 'io> {
    world: &'w mut World<'io>,
    /// Each function, and how many values it has.
    functions: FxHashMap<Name, (&'m Function, usize)>,
    data: FxHashMap<Name, i64>,
}

struct Frame {
    values: Vec<i64>,
    slots: FxHashMap<Name, i64>,
    variables: FxHashMap<Name, i64>,
}

impl Frame {
    fn all(&self, values: &[Value]) -> smallvec::SmallVec<[i64; 8]> {
        values.iter().map(|value| self.values[value.index()]).collect()
    }

    fn assign(&mut self, values: &[Value], words: &[i64]) {
        values.iter().zip(words).for_each(|(value, &word)| self.values[value.index()] = word);
    }
}

pub fn run(module: &Module, world: &mut World) -> Result<i64, Halt> {
    let place = |data: &Data| Ok((data.name, world.data(data.span, data.size, data.bytes.as_slice())?));
    let data = module.data.iter().map(place).collect::<Result<_, Halt>>()?;
    let functions: FxHashMap<_, _> =
        module.functions.iter().map(|function| (function.name, (function, function.value_count()))).collect();
    let main = Name::new("main");
    functions.get(&main).ok_or_else(super::no_main)?;
    Ok(Interpreter { world, functions, data }.call(Span::NONE, main, &[])?.first().copied().unwrap_or(0))
}

impl Interpreter<'_, '_, '_> {
    fn call(&mut self, span: Span, name: Name, args: &[i64]) -> Result<Vec<i64>, Halt> {
        let Some(&(function, count)) = self.functions.get(&name) else {
            return Ok(self.world.call(span, name, args)?.into_iter().collect());
        };
        let height = self.world.memory.stack_height();
        let slots = function
            .slots
            .iter()
            .map(|slot| Ok((slot.name, self.world.push(span, slot.size)?)))
            .collect::<Result<_, Halt>>()?;
        // Counting the values as stack keeps endless recursion from filling the host's memory.
        self.world.push(span, 8 * count as u32)?;
        let (mut frame, mut block) = (
            Frame { values: vec![0; count], slots, variables: FxHashMap::default() },
            function.block(Label::ENTRY),
        );
        frame.assign(&block.params, args);
        loop {
            self.world.step(span)?;
            function.instrs[block.body].iter().try_for_each(|instr| self.instr(&mut frame, instr))?;
            let undefined = |what| Halt::trap(block.end.span(), format!("`{name}` {what}"));
            let edge = match &block.end {
                Terminator::Jump(jump) => &jump.to,
                Terminator::Br(br) if frame.values[br.test.index()] != 0 => &br.then,
                Terminator::Br(br) => &br.otherwise,
                Terminator::Switch(switch) => switch
                    .edges
                    .get(frame.values[switch.index.index()] as usize)
                    .ok_or_else(|| undefined("switches out of range"))?,
                Terminator::Unreachable(_) => return Err(undefined("reaches `unreachable`")),
                Terminator::Return(end) => {
                    self.world.memory.pop_to(height);
                    return Ok(frame.all(&end.values).to_vec());
                }
            };
            block = function.block(edge.label);
            frame.assign(&block.params, &frame.all(&edge.args));
        }
    }

    fn instr(&mut self, frame: &mut Frame, instr: &Instr) -> Result<(), Halt> {
        let (span, memory, get) =
            (instr.span(), &mut self.world.memory, |value: Value| frame.values[value.index()]);
        let bad = |address| move || Halt::bad_access(span, address);
        match instr {
            Instr::Let(node) => frame.values[node.value.index()] = self.op(frame, span, &node.op)?,
            Instr::Store(node) => {
                let address = get(node.address).wrapping_add(node.offset);
                memory.store(address, node.width, get(node.value)).ok_or_else(bad(address))?;
            }
            Instr::Copy(node) => {
                memory.copy(get(node.to), get(node.from), node.size as usize).ok_or_else(bad(get(node.to)))?
            }
            Instr::Clear(node) => memory
                .bytes(get(node.address), node.size as usize)
                .ok_or_else(bad(get(node.address)))?
                .fill(0),
            Instr::DeviceStore(node) => {
                self.world.device_store(span, get(node.address), node.width, get(node.value))?
            }
            Instr::Call(node) => {
                let results = self.call(span, node.callee, &frame.all(&node.args))?;
                frame.assign(&node.results, &results);
            }
            Instr::SetVar(node) => _ = frame.variables.insert(node.name, get(node.value)),
            Instr::Anchor(_) => {}
        }
        Ok(())
    }

    fn op(&mut self, frame: &Frame, span: Span, op: &Op) -> Result<i64, Halt> {
        let get = |value: Value| frame.values[value.index()];
        let within = |word: i64, range: &Option<Range>| match range {
            Some(range) if !(range.lo..=range.hi).contains(&word) => {
                Err(Halt::trap(span, format!("{word} is outside the stated range")))
            }
            _ => Ok(word),
        };
        match op {
            Op::Const(node) => Ok(node.value),
            Op::Binary(node) => within(
                node.op
                    .apply(get(node.lhs), get(node.rhs))
                    .ok_or_else(|| Halt::trap(span, "division by zero"))?,
                &node.range,
            ),
            Op::Sext(node) => Ok(node.width.extend(get(node.operand))),
            Op::Float(node) => Ok(node.op.on_words(node.operands.iter().copied().map(get))),
            Op::SlotAddress(node) => Ok(frame.slots[&node.name]),
            Op::DataAddress(node) => Ok(self.data[&node.name]),
            Op::Load(node) => {
                let address = get(node.address).wrapping_add(node.offset);
                within(
                    self.world
                        .memory
                        .load(address, node.width)
                        .ok_or_else(|| Halt::bad_access(span, address))?,
                    &node.range,
                )
            }
            Op::DeviceLoad(node) => self.world.device_load(span, get(node.address), node.width),
            Op::GetVar(node) => Ok(frame.variables.get(&node.name).copied().unwrap_or(0)),
        }
    }
}
