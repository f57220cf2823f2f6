//! Makes one side follow where the other has led.

use sysi_ir::relation::Side;
use sysi_simulation::{Event, Fork, Judged, Showing, Sides, Simulation, Stop, Way};
use sysi_smt::Term;

/// The condition and the index of the edge that the leading side last took.
pub type Taken = Option<(Term, usize)>;

const MOST_HELD: usize = 12;

/// Takes the edge of a fork that the path settles, trying the cheapest arguments first. `false` if none is.
/// `held` has facts that may rule an edge out, the latest last.
pub fn settle<'e, S: Sides<'e>>(
    sim: &mut Simulation<'_, 'e, S>,
    way: &mut Way<S::State>,
    (side, fork): (Side, Fork),
    (taken, held): (Taken, &[Term]),
    asks_solver: bool,
) -> Judged<bool> {
    let edges = 0..fork.edge_count();
    for edge in taken.map(|(_, edge)| edge).into_iter().chain(edges.clone()) {
        if sim.take(way, side, edge, Showing::Assumed)? {
            return Ok(true);
        }
    }
    let facts = taken.map(|(fact, _)| fact).into_iter().chain(held.iter().rev().copied().take(MOST_HELD));
    for fact in facts.filter(|_| matches!(fork, Fork::Branch(_))) {
        for edge in edges.clone() {
            if sim.take(way, side, edge, Showing::Excluded(fact))? {
                return Ok(true);
            }
        }
    }
    // Failing to prove a condition costs far more than seeing that its opposite is evident.
    for edge in edges.clone().take(2) {
        let condition = fork.condition(sim.terms(), edge);
        if sim.is_evident(way, condition) && sim.take(way, side, edge, Showing::InProcess)? {
            return Ok(true);
        }
    }
    for showing in [Showing::InProcess].into_iter().chain(asks_solver.then_some(Showing::WithSolver)) {
        for edge in edges.clone() {
            if sim.take(way, side, edge, showing)? {
                return Ok(true);
            }
        }
    }
    Ok(false)
}

/// What a side does, for an error.
pub fn doing(stop: Stop) -> String {
    match stop {
        Stop::Event(Event::Call(callee)) => format!("calls `{callee}`"),
        Stop::Event(Event::Read(bits)) => format!("reads {bits} bits from a device"),
        Stop::Event(Event::Write(bits)) => format!("writes {bits} bits to a device"),
        Stop::Event(Event::Store) => "writes memory".into(),
        Stop::Event(Event::Return) => "returns".into(),
        Stop::Fork(Fork::Branch(_)) => "branches".into(),
        Stop::Fork(Fork::Switch(..)) => "has a `switch`".into(),
        Stop::Undefined => "reaches `unreachable`".into(),
        Stop::Moved | Stop::Blocked => "goes on".into(),
    }
}
