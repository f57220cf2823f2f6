//! Refutes linear constraints over the integers by Fourier-Motzkin elimination. The proof of a
//! derived row gives the factors by which two others add up to it.

use sysi_terms::{Proof, Row, Step, Term};

/// Elimination gives up rather than hold more rows.
const MOST_ROWS: usize = 300;

#[derive(Clone)]
pub struct Why {
    pub proof: Proof,
    /// The case splits that it rests on, a bit for each.
    pub splits: u64,
}

impl From<Proof> for Why {
    fn from(proof: Proof) -> Why {
        Why { proof, splits: 0 }
    }
}

/// An error is a contradiction.
pub type Closed<T = ()> = Result<T, Why>;

#[derive(Clone)]
pub struct Constraint {
    pub row: Row,
    pub why: Why,
}

impl Constraint {
    fn combined([(m, a), (n, b)]: [(i128, &Constraint); 2]) -> Closed<Option<Constraint>> {
        let Some(row) = Row::combined([(m, &a.row), (n, &b.row)]) else { return Ok(None) };
        if row.atoms.is_empty() && !row.is_absurd() {
            return Ok(None);
        }
        let proof = Step::Combine([(m, a.why.proof.clone()), (n, b.why.proof.clone())]).into();
        let why = Why { proof, splits: a.why.splits | b.why.splits };
        if row.is_absurd() { Err(why) } else { Ok(Some(Constraint { row, why })) }
    }

    /// The combination in which `atom` cancels. `other` is an equation, or has the opposite sign.
    fn without(&self, atom: Term, other: &Constraint) -> Closed<Option<Constraint>> {
        let (a, b) = (self.row.coefficient(atom), other.row.coefficient(atom));
        let common = Row::gcd(a.unsigned_abs(), b.unsigned_abs()) as i128;
        Constraint::combined([(b.abs() / common, self), (-a * b.signum() / common, other)])
    }
}

/// Takes out the rows that mention an atom.
fn touched(rows: &mut Vec<Constraint>, atom: Term) -> Vec<Constraint> {
    rows.extract_if(.., |it| it.row.coefficient(atom) != 0).collect()
}

/// Fails if no integers meet all the rows.
pub fn check(mut rows: Vec<Constraint>) -> Closed {
    let unit =
        |row: &Row| row.atoms.iter().rev().find(|pair| row.exact && pair.1.abs() == 1).map(|pair| pair.0);
    while let Some((at, atom)) = rows.iter().enumerate().find_map(|(at, it)| Some((at, unit(&it.row)?))) {
        let equation = rows.swap_remove(at);
        for other in touched(&mut rows, atom) {
            rows.extend(other.without(atom, &equation)?);
        }
    }
    // Any other equation is two inequalities.
    for at in 0..rows.len() {
        if rows[at].row.exact {
            rows.extend(Constraint::combined([(-1, &rows[at]), (0, &rows[at])])?);
        }
    }
    rows.iter_mut().for_each(|it| it.row.exact = false);
    loop {
        // Of rows with the same left side, the tightest says all.
        rows.sort_unstable_by(|a, b| {
            (&a.row.atoms, b.row.constant, a.why.splits).cmp(&(&b.row.atoms, a.row.constant, b.why.splits))
        });
        rows.dedup_by(|later, kept| later.row.atoms == kept.row.atoms);
        let Some(atom) = cheapest(&rows).filter(|_| rows.len() <= MOST_ROWS) else { return Ok(()) };
        let touched = touched(&mut rows, atom);
        let (upper, lower): (Vec<_>, Vec<_>) = touched.iter().partition(|it| it.row.coefficient(atom) > 0);
        for above in &upper {
            for below in &lower {
                rows.extend(above.without(atom, below)?);
            }
        }
    }
}

/// The atom whose elimination adds the fewest rows, among those that lose no integer fact.
fn cheapest(rows: &[Constraint]) -> Option<Term> {
    let mut uses: Vec<_> = rows.iter().flat_map(|it| it.row.atoms.iter().copied()).collect();
    uses.sort_unstable_by_key(|&(atom, _)| atom);
    let cost = |uses: &[(Term, i128)]| {
        let upper = uses.iter().filter(|(_, coefficient)| *coefficient > 0).count();
        let rounds =
            uses.iter().any(|(_, factor)| *factor > 1) && uses.iter().any(|(_, factor)| *factor < -1);
        (rounds, (upper * (uses.len() - upper)) as isize - uses.len() as isize)
    };
    uses.chunk_by(|a, b| a.0 == b.0).min_by_key(|uses| cost(uses)).map(|uses| uses[0].0)
}
