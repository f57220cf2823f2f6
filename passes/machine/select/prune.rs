//! On RV32, drops the halves that nothing needs, even those that go round a loop.

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use sysi_ir::machine::selected::*;
use sysi_ir::machine::{Code, Operand, Role, Var};

fn params(body: &[Instr]) -> &[Register] {
    if let Some(Instr::Params(params)) = body.first() { &params.registers } else { &[] }
}

/// `loaded` has the results of the loads that may go, which a device's may not.
pub fn prune(function: &mut Function, loaded: &FxHashSet<Var>) {
    let droppable = |instr: &Instr| {
        let mut result = None;
        instr.each(Role::Def, |var| result = Some(var).filter(|var| instr.is_pure() || loaded.contains(var)));
        result
    };
    let count = function.var_count();
    let (mut sources, mut pending) = (vec![SmallVec::<[Var; 2]>::new(); count], Vec::new());
    for block in &function.blocks {
        for instr in &function.instrs[block.body] {
            let result = droppable(instr);
            instr.each(Role::Use, |var| {
                result.map_or_else(|| pending.push(var), |result| sources[result.index()].push(var))
            });
        }
        match &block.end {
            Terminator::Br(br) => pending.extend([br.lhs.var(), br.rhs.var()]),
            Terminator::Switch(switch) => pending.push(switch.address.var()),
            Terminator::Return(end) => pending.extend(end.values.iter().map(|value| value.var())),
            Terminator::Jump(_) | Terminator::Unreachable(_) => {}
        }
        for edge in block.end.edges() {
            if let Edge::Passing(edge) = edge {
                let pairs = params(function.body(edge.label)).iter().zip(&edge.args);
                pairs.for_each(|(param, arg)| sources[param.var().index()].push(arg.var()));
            }
        }
    }
    let mut needed = vec![false; count];
    while let Some(var) = pending.pop() {
        needed[var.index()] = true;
        pending.extend(sources[var.index()].drain(..));
    }
    let is_needed = |var: Var| !var.is_virtual() || needed.get(var.index()) == Some(&true);
    let kept: Vec<Vec<bool>> = function
        .blocks
        .iter()
        .map(|block| params(&function.instrs[block.body]).iter().map(|it| is_needed(it.var())).collect())
        .collect();
    for block in &mut function.blocks {
        function.instrs.retain(&mut block.body, |instr| match instr {
            Instr::Params(params) => {
                params.registers.retain(|param| is_needed(param.var()));
                !params.registers.is_empty()
            }
            Instr::At(at) => {
                at.notes
                    .retain(|note| !matches!(&note.place, Place::InVirtual(place) if !is_needed(place.var)));
                true
            }
            other => droppable(other).is_none_or(is_needed),
        });
        for edge in block.end.edges_mut() {
            if let Edge::Passing(Passing { label, args }) = edge {
                let mut kept = kept[label.index()].iter();
                args.retain(|_| kept.next() == Some(&true));
                if args.is_empty() {
                    *edge = (*label).into();
                }
            }
        }
    }
}
