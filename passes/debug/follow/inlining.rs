//! The points of an inlined call are the callee's, within the scope of the call.

use rustc_hash::FxHashMap;

use super::{Step, Track, memory, spans};
use crate::point::{Point, Scope, ScopeId, Scopes};
use crate::word::Word;
use sysi_ir::Region;
use sysi_ir::graph::Value;
use sysi_ir::graph::hints::{Hints, Origin};
use sysi_ir::graph::sysi::{Function, Instr};

/// The function itself, or one call that has been opened in it.
struct Body<'t> {
    track: &'t Track,
    call: Option<Opened>,
}

struct Opened {
    point: Point,
    first: Value,
    values: FxHashMap<usize, usize>,
    regions: FxHashMap<Region, Region>,
    scopes: FxHashMap<ScopeId, ScopeId>,
}

impl Opened {
    fn region(&self, region: Region) -> Region {
        *self.regions.get(&region).unwrap_or(&region)
    }

    fn scope(&mut self, scopes: &mut Scopes, id: ScopeId) -> ScopeId {
        let unknown: Vec<_> = scopes.chain(id).take_while(|it| !self.scopes.contains_key(it)).collect();
        for own in unknown.into_iter().rev() {
            let (parent, scope) = match scopes.get(own) {
                (None, Scope::Function(name, _)) => {
                    (self.point.scope, Scope::Function(name, Some(self.point.span)))
                }
                (parent, scope) => (parent.map_or(self.point.scope, |it| self.scopes[&it]), scope),
            };
            self.scopes.insert(own, scopes.open(Some(parent), scope));
        }
        self.scopes[&id]
    }
}

impl Body<'_> {
    fn point(&mut self, scopes: &mut Scopes, tag: sysi_ir::Span) -> Point {
        let mut point = self
            .track
            .point(tag)
            .map_or_else(|| self.track.points[0].blind(), |at| self.track.points[at].clone());
        let Some(call) = &mut self.call else { return point };
        point.change_words(|word| match word {
            Word::Value(value) => Some(call.values.get(value).map_or(Word::Unknown, |&it| Word::Value(it))),
            Word::Slot(name) => Some(Word::Slot(call.first.slot(*name))),
            Word::Load(width, region, address) => {
                Some(Word::Load(*width, call.region(*region), address.clone()))
            }
            _ => None,
        });
        let scope = call.scope(scopes, point.scope);
        point.edit(|it| {
            (it.variable, it.region) = (call.scope(scopes, it.variable), it.region.map(|it| call.region(it)))
        });
        // What the caller's memory lacks, the callee's view of it lacks too.
        let stale = call.point.bindings.iter().filter(|it| it.address == Word::Unknown);
        stale.filter_map(|it| it.region).for_each(|region| point.distrust(region));
        let bindings = call.point.bindings.iter().chain(point.bindings.iter()).cloned().collect();
        let span = if point.span == sysi_ir::Span::NONE { call.point.span } else { point.span };
        Point { span, scope, is_prologue: false, is_statement: point.is_statement, bindings }
    }
}

/// Numbers the blocks as `Site` says.
pub fn rows(step: &mut Step, old: &Track, new: &Function, hints: &Hints) -> Vec<Vec<Point>> {
    let mut bodies = vec![Body { track: old, call: None }];
    let mut blocks: Vec<(Option<usize>, &[Instr])> =
        old.function.blocks.iter().map(|it| (Some(0), old.function.body(it.label))).collect();
    for site in &hints.opened {
        let Some(&(Some(owner), instrs)) = blocks.get(site.block.index()) else { break };
        let Some(instr @ Instr::Call(call)) = instrs.get(site.index) else { break };
        let Some(track) = step.tracks.get(&call.callee) else { break };
        let (callee, mut point) = (&track.function, bodies[owner].point(step.scopes, call.span));
        let outer = |region: Region| bodies[owner].call.as_ref().map_or(region, |it| it.region(region));
        let written: Vec<_> = memory::writes(instr, step.interfaces[0]).into_iter().map(outer).collect();
        point.edit(|it| {
            it.parts.retain(|_| {
                it.region.is_none_or(|region| !written.contains(&region) && region != Region::Heap)
            })
        });
        let lent = step.interfaces[0][call.callee]
            .convention
            .lent()
            .map(|it| it.name)
            .zip(call.lends.iter().copied().map(outer));
        let own = callee.slots.iter().map(|slot| (slot.name, Region::Named(site.first.slot(slot.name))));
        let regions = lent.chain(own).map(|(name, region)| (Region::Named(name), region)).collect();
        let values = callee.each_value().map(Value::index).zip(site.first.index()..).collect();
        blocks.extend(callee.blocks.iter().map(|it| (Some(bodies.len()), callee.body(it.label))));
        blocks.push((Some(owner), &instrs[site.index + 1..]));
        bodies.push(Body {
            track,
            call: Some(Opened { point, first: site.first, values, regions, scopes: FxHashMap::default() }),
        });
    }
    let row = |block: &sysi_ir::graph::sysi::PooledBlock| {
        let owner = match hints.origins.get(block.label.index()) {
            Some(Origin::Runs(label)) => blocks.get(label.index()).and_then(|it| it.0),
            _ => None,
        };
        let point =
            |tag| owner.map_or_else(|| old.points[0].blind(), |owner| bodies[owner].point(step.scopes, tag));
        spans(new, block.label).map(point).collect()
    };
    new.blocks.iter().map(row).collect()
}
