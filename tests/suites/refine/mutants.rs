//! Every small change to a function of a module: one instruction, terminator or hint at a time.

use sysi::ir::graph::Value;
use sysi::ir::graph::sysi::*;
use sysi::ir::{BinOp, Region, Width};

fn changed<T: Clone>(original: &T, change: impl FnOnce(&mut T)) -> T {
    let mut copy = original.clone();
    change(&mut copy);
    copy
}

fn other_operators(op: BinOp) -> &'static [BinOp] {
    use BinOp::*;
    match op {
        Add => &[Sub, Or],
        Sub | Mul => &[Add],
        Div => &[Divu, Rem],
        Divu => &[Div, Remu],
        Rem => &[Remu],
        Remu => &[Rem],
        And => &[Or],
        Or | Xor => &[And],
        Shl => &[Shr],
        Shr => &[Sar, Shl],
        Min => &[Max, Minu],
        Max => &[Min, Maxu],
        Lt => &[Le, Ltu],
        Le => &[Lt, Leu],
        Ltu => &[Leu, Lt],
        Leu => &[Ltu, Le],
        Eq => &[Ne],
        _ => &[Eq],
    }
}

fn other_widths(width: Width) -> [Width; 2] {
    [
        Width::of(width.bytes(), !width.is_signed()),
        Width::of(if width.bytes() == 1 { 2 } else { width.bytes() / 2 }, width.is_signed()),
    ]
}

fn other_region(region: Region) -> Region {
    if region == Region::Heap { Region::Shared } else { Region::Heap }
}

fn swapped(values: &[Value]) -> impl Iterator<Item = Vec<Value>> {
    (1..values.len()).map(|at| changed(&values.to_vec(), |values| values.swap(at - 1, at)))
}

fn of_op(op: &Op) -> Vec<Op> {
    let tighter = |range: &Option<Range>| {
        Some(range.as_ref().map_or(Range { lo: 0, hi: 1 << 20 }, |it| Range { hi: it.hi - 1, ..*it }))
    };
    match op {
        Op::Const(it) => [1, -1].map(|step| Const { value: it.value.wrapping_add(step) }.into()).to_vec(),
        Op::Binary(it) => {
            let others = other_operators(it.op).iter().map(|&op| Binary { op, ..it.clone() });
            // `x & x` is `x`, so the third drops a mask.
            let rest = [
                Binary { lhs: it.rhs, rhs: it.lhs, ..it.clone() },
                Binary { range: tighter(&it.range), ..it.clone() },
                Binary { rhs: it.lhs, ..it.clone() },
            ];
            others.chain(rest).map(Op::from).collect()
        }
        Op::Sext(it) => vec![Binary { op: BinOp::And, lhs: it.operand, rhs: it.operand, range: None }.into()],
        Op::Load(it) => {
            let widths = other_widths(it.width).map(|width| Load { width, ..it.clone() });
            let offsets =
                [1, it.width.bytes().into()].map(|step: i64| Load { offset: it.offset + step, ..it.clone() });
            let rest = [
                Load { region: other_region(it.region), ..it.clone() },
                Load { range: tighter(&it.range), ..it.clone() },
            ];
            widths.into_iter().chain(offsets).chain(rest).map(Op::from).collect()
        }
        Op::DeviceLoad(it) => other_widths(it.width).map(|width| DeviceLoad { width, ..*it }.into()).to_vec(),
        Op::Float(it) => {
            let alike = sysi::ir::FloatOp::all().filter(|op| {
                (op.arity(), op.operand(), op.result()) == (it.op.arity(), it.op.operand(), it.op.result())
            });
            alike
                .filter(|&op| op != it.op && !op.keeps_bits())
                .map(|op| Float { op, ..it.clone() }.into())
                .collect()
        }
        Op::SlotAddress(_) | Op::DataAddress(_) => vec![Const { value: 0 }.into()],
    }
}

/// What may stand in an instruction's place.
fn of_instr(instr: &Instr) -> Vec<Vec<Instr>> {
    let mut others: Vec<Instr> = match instr {
        Instr::Let(it) => of_op(&it.op).into_iter().map(|op| Let { op, ..it.clone() }.into()).collect(),
        Instr::Store(it) => {
            let offsets =
                [1, it.width.bytes().into()].map(|step: i64| Store { offset: it.offset + step, ..*it });
            let rest = [
                Store { width: other_widths(it.width)[1], ..*it },
                Store { region: other_region(it.region), ..*it },
            ];
            offsets.into_iter().chain(rest).map(Instr::from).collect()
        }
        Instr::Copy(it) => {
            [it.size - it.align, it.size + it.align].map(|size| Copy { size, ..*it }.into()).to_vec()
        }
        Instr::Clear(it) => {
            [it.size - it.align, it.size + it.align].map(|size| Clear { size, ..*it }.into()).to_vec()
        }
        Instr::DeviceStore(it) => vec![DeviceStore { width: other_widths(it.width)[1], ..*it }.into()],
        Instr::Call(it) => swapped(&it.args).map(|args| Call { args, ..it.clone() }.into()).collect(),
    };
    if let Instr::Call(it) = instr {
        others.extend(swapped(&it.results).map(|results| Instr::from(Call { results, ..it.clone() })));
        others.extend(
            (0..it.lends.len())
                .map(|at| Instr::from(changed(it, |it| it.lends[at] = other_region(it.lends[at])))),
        );
    }
    let dropped_or_repeated = instr.results().is_empty().then(|| [vec![], vec![instr.clone(); 2]]);
    others.into_iter().map(|other| vec![other]).chain(dropped_or_repeated.into_iter().flatten()).collect()
}

fn of_end(end: &Terminator) -> Vec<Terminator> {
    let mut others = vec![Unreachable { span: end.span() }.into()];
    match end {
        Terminator::Jump(it) => others
            .extend(swapped(&it.to.args).map(|args| Terminator::from(changed(it, |it| it.to.args = args)))),
        Terminator::Br(it) => {
            others.push(changed(it, |it| std::mem::swap(&mut it.then, &mut it.otherwise)).into())
        }
        Terminator::Return(it) => others
            .extend(swapped(&it.values).map(|values| Terminator::from(Return { values, span: it.span }))),
        _ => {}
    }
    others
}

fn of_cut(cut: &Cut) -> Vec<Option<Cut>> {
    let mut others = vec![None];
    let with = |change: &dyn Fn(&mut Vec<Home>)| {
        Some(changed(cut, |cut| (cut.vars, cut.hint) = (Vec::new(), changed(&cut.hint, change))))
    };
    for at in 0..cut.hint.len() {
        others.push(with(&|hint| _ = hint.remove(at)));
        others.push(with(&|hint| match (hint[(at + 1) % hint.len()].clone(), &mut hint[at]) {
            (Home::Ssa(next), Home::Ssa(own)) => own.values[0] = next.values[0],
            (Home::Mem(next), Home::Ssa(own)) => own.values[0] = next.address,
            (_, Home::Mem(own)) => own.offset += 1,
        }));
    }
    others
}

/// Each mutant of a block, with a description.
pub fn of_block(block: &Block) -> Vec<(String, Block)> {
    let mut mutants = Vec::new();
    for (at, instr) in block.body.iter().enumerate() {
        for other in of_instr(instr) {
            mutants.push((
                format!("{instr:?} => {other:?}"),
                changed(block, |block| _ = block.body.splice(at..=at, other)),
            ));
        }
    }
    mutants.extend(
        of_end(&block.end)
            .into_iter()
            .map(|end| (format!("{:?} => {end:?}", block.end), changed(block, |block| block.end = end))),
    );
    mutants.extend(
        block
            .cut
            .iter()
            .flat_map(of_cut)
            .map(|cut| (format!("the cut => {cut:?}"), changed(block, |block| block.cut = cut))),
    );
    mutants.retain(|(_, mutant)| mutant != block);
    mutants
}
