//! The first points of a function. Probes tell which value each variable is: they are anchors that go through
//! `build-ssa` like a loop's, and are then taken out.

mod places;
mod variables;

use rustc_hash::{FxHashMap, FxHashSet};

use self::places::Known;
pub use self::variables::Source;
use crate::point::{Point, Scope, ScopeId, Scopes};
use crate::tags::{set_end, set_instr, tag};
use crate::word::Word;
use sysi_ir::graph::ssa_blocks::{Home, Instr, Let, Op, Terminator};
use sysi_ir::graph::{Label, Value, blocks, ssa_blocks};
use sysi_ir::{Name, Span};

/// No loop has this ordinal.
const PROBE: u32 = u32::MAX;

fn probe(span: Span, words: Vec<(Name, Value)>) -> blocks::Instr {
    let hint =
        words.into_iter().map(|(name, value)| blocks::HomeSsa { name, values: vec![value] }.into()).collect();
    let (invariants, vars) = (Vec::new(), Vec::new());
    blocks::Anchor {
        span,
        cut: blocks::Cut { span, ordinal: PROBE, line: 0, column: 0, invariants, vars, hint },
    }
    .into()
}

/// Adds one after each assignment, and one at each join for the variables that are set again.
pub fn add_probes(function: &mut blocks::Function) {
    let (cfg, mut next) = (function.cfg(), function.value_count() as u32);
    let (mut first, mut changing) = (FxHashMap::default(), indexmap::IndexSet::new());
    for &label in &cfg.order {
        for instr in function.body(label) {
            if let blocks::Instr::SetVar(set) = instr
                && *first.entry(set.name).or_insert(label) != label
            {
                changing.insert(set.name);
            }
        }
    }
    for &label in &cfg.order {
        let is_met = |name: &&Name| {
            cfg.predecessors[label.index()].len() > 1
                && first[*name] != label
                && cfg.dominates(first[*name], label)
        };
        let met: Vec<_> = changing.iter().filter(is_met).copied().zip((next..).map(Value)).collect();
        next += met.len() as u32;
        let read = |&(name, value): &(Name, Value)| {
            blocks::Let { span: Span::NONE, value, op: blocks::GetVar { name }.into() }.into()
        };
        let mut body: Vec<blocks::Instr> = met.iter().map(read).collect();
        body.push(probe(Span::NONE, met));
        for instr in function.take_body(label) {
            let set = if let blocks::Instr::SetVar(set) = &instr {
                Some(probe(set.span, vec![(set.name, set.value)]))
            } else {
                None
            };
            body.extend([instr].into_iter().chain(set));
        }
        function.set_body(label, body);
    }
}

/// The span of what runs first from the start of each block. A jump that the source did not write stands for that.
fn first_spans(function: &ssa_blocks::Function, source: &Source) -> Vec<Span> {
    let mut spans = vec![Span::NONE; function.blocks.len()];
    // An edge that goes back is to a loop's head, which is met in the first round.
    for block in function.blocks.iter().rev().chain(function.blocks.iter().rev()) {
        let runs = |instr: &&Instr| {
            !matches!(instr, Instr::Anchor(it) if it.cut.ordinal != PROBE) && instr.span() != Span::NONE
        };
        spans[block.label.index()] = match (function.body(block.label).iter().find(runs), &block.end) {
            (Some(first), _) => first.span(),
            (None, Terminator::Jump(jump)) if !source.exits.contains(&jump.span) => {
                spans[jump.to.label.index()]
            }
            (None, end) => end.span(),
        };
    }
    spans
}

fn is_slot_address(instr: &Instr) -> bool {
    matches!(instr, Instr::Let(Let { op: Op::SlotAddress(_), .. }))
}

struct Reader<'r, 'a> {
    source: &'r Source<'r, 'a>,
    scopes: &'r mut Scopes,
    root: ScopeId,
    slots: FxHashSet<Name>,
    /// The values that are constants, or addresses of slots.
    fixed: FxHashMap<Value, Word>,
    known: Known,
    points: Vec<Point>,
}

impl Reader<'_, '_> {
    fn point(&mut self, span: Span, is_statement: bool) -> Span {
        let (scope, bindings) = self.source.in_scope(span, &self.known, &self.slots, self.root, self.scopes);
        let is_prologue = self.source.is_prologue(span);
        let span = if is_prologue { self.source.span } else { span };
        self.points.push(Point { span, scope, is_prologue, is_statement, bindings: bindings.into() });
        tag(self.points.len() - 1)
    }

    fn run(&mut self, instr: &Instr) {
        match instr {
            Instr::Anchor(anchor) if anchor.cut.ordinal == PROBE => {
                for home in &anchor.cut.hint {
                    let Home::Ssa(home) = home else { continue };
                    let word = self.fixed.get(&home.values[0]).cloned().unwrap_or(home.values[0].into());
                    self.known.words.insert(home.name, word);
                }
            }
            Instr::Let(Let { value, op: Op::Const(node), .. }) => {
                _ = self.fixed.insert(*value, Word::Const(node.value))
            }
            Instr::Let(Let { value, op: Op::SlotAddress(node), .. }) => {
                _ = self.fixed.insert(*value, Word::Slot(node.name))
            }
            Instr::Store(node) => self.known.written.extend([node.region]),
            Instr::Copy(node) => self.known.written.extend([node.to_region]),
            Instr::Clear(node) => self.known.written.extend([node.region]),
            Instr::Call(node) => self.known.written.extend(&node.lends),
            _ => {}
        }
    }
}

/// Takes the probes out, and tags each instruction. The first point is the function's entry.
pub fn read_probes(function: &mut ssa_blocks::Function, source: &Source, scopes: &mut Scopes) -> Vec<Point> {
    let (cfg, firsts) = (function.cfg(), first_spans(function, source));
    let (root, slots) = (
        scopes.open(None, Scope::Function(function.name, None)),
        function.slots.iter().map(|it| it.name).collect(),
    );
    let (fixed, known, points) = Default::default();
    let mut reader = Reader { source, scopes, root, slots, fixed, known, points };
    // The arguments have their names from the start, though the addresses of slots come first.
    let (entry, count) = (function.body(Label::ENTRY).iter(), function.block(Label::ENTRY).params.len());
    entry.filter(|it| !is_slot_address(it)).take(1 + count).for_each(|it| reader.run(it));
    reader.point(source.span, true);
    let mut exits = vec![Known::default(); function.blocks.len()];
    for &label in &cfg.order {
        let mut earlier = cfg.predecessors[label.index()].iter().filter(|&&from| !cfg.retreats(from, label));
        earlier.next().inspect(|from| reader.known = exits[from.index()].clone());
        earlier.for_each(|from| reader.known.meet(&exits[from.index()]));
        let mut last = if label == Label::ENTRY { source.span } else { firsts[label.index()] };
        function.retain(label, |instr| {
            if !matches!(instr, Instr::Anchor(_)) {
                last = if instr.span() == Span::NONE || is_slot_address(instr) { last } else { instr.span() };
                let tag = reader.point(last, true);
                set_instr!(ssa_blocks, &mut *instr, tag);
            }
            reader.run(instr);
            !matches!(instr, Instr::Anchor(it) if it.cut.ordinal == PROBE)
        });
        let end = &mut function.blocks[label.index()].end;
        let (span, is_statement) = match &*end {
            Terminator::Jump(jump) if !source.exits.contains(&jump.span) => {
                (firsts[jump.to.label.index()], false)
            }
            other => (other.span(), true),
        };
        set_end(end, reader.point(if span == Span::NONE { last } else { span }, is_statement));
        exits[label.index()] = reader.known.clone();
    }
    reader.points
}
