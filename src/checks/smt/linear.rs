//! Refutes linear constraints over the integers by Fourier-Motzkin elimination.
//!
//! It only ever derives consequences, and drops any that would overflow, so giving up is its only
//! way to be wrong.

use smallvec::SmallVec;

use super::{Int, Term, Terms};

/// Elimination gives up rather than hold more rows.
const MOST_ROWS: usize = 300;

/// The case splits that something rests on, a bit for each.
pub(super) type Splits = u64;

/// `constant + Σ coefficient × atom <= 0`, or `= 0`. The atoms are in order.
#[derive(Clone, Debug)]
pub(super) struct Row {
    pub atoms: SmallVec<[(Term, i128); 3]>,
    pub constant: i128,
    pub exact: bool,
    pub splits: Splits,
}

fn gcd(a: u128, b: u128) -> u128 {
    if b == 0 || a == 1 { a } else { gcd(b, a % b) }
}

impl Row {
    /// `a <= b`, or `a = b`, unless a number is too large.
    pub fn comparing(terms: &Terms, a: Term, b: Term, exact: bool, splits: Splits) -> Option<Row> {
        let sum = terms.difference::<Int>(a, b);
        let small =
            |number: &Int| i128::try_from(number).ok().filter(|number| number.unsigned_abs() < 1 << 126);
        let atoms = sum.monomials.iter().map(|(atom, coefficient)| Some((*atom, small(coefficient)?)));
        Some(Row { atoms: atoms.collect::<Option<_>>()?, constant: small(&sum.constant)?, exact, splits })
    }

    /// The opposite of an inequality.
    pub fn denied(mut self) -> Row {
        self.atoms.iter_mut().for_each(|(_, coefficient)| *coefficient = -*coefficient);
        Row { constant: 1 - self.constant, ..self }
    }

    fn coefficient(&self, atom: Term) -> i128 {
        self.atoms.iter().find(|(other, _)| *other == atom).map_or(0, |&(_, coefficient)| coefficient)
    }

    /// The combination of two rows in which `atom` cancels. `other` is an equation, or has the opposite sign.
    fn without(&self, atom: Term, other: &Row) -> Option<Row> {
        let (a, b) = (self.coefficient(atom), other.coefficient(atom));
        let common = gcd(a.unsigned_abs(), b.unsigned_abs()) as i128;
        let (mine, theirs) = (b.abs() / common, -a * b.signum() / common);
        let mix = |x: i128, y: i128| {
            x.checked_mul(mine)?
                .checked_add(y.checked_mul(theirs)?)
                .filter(|sum| sum.unsigned_abs() < 1 << 126)
        };
        let mut atoms = SmallVec::new();
        let (mut left, mut right) = (self.atoms.iter().peekable(), other.atoms.iter().peekable());
        while let Some(next) = left.peek().into_iter().chain(right.peek()).map(|pair| pair.0).min() {
            let x = left.next_if(|pair| pair.0 == next).map_or(0, |pair| pair.1);
            let y = right.next_if(|pair| pair.0 == next).map_or(0, |pair| pair.1);
            if next != atom {
                atoms.extend(Some((next, mix(x, y)?)).filter(|&(_, sum)| sum != 0));
            }
        }
        let constant = mix(self.constant, other.constant)?;
        Some(Row { atoms, constant, exact: self.exact && other.exact, splits: self.splits | other.splits })
    }

    /// Divides by the common factor, rounding as integers allow. Fails if the row cannot hold.
    fn tighten(&mut self) -> Result<(), Splits> {
        let common =
            self.atoms.iter().fold(0, |common, (_, coefficient)| gcd(common, coefficient.unsigned_abs()))
                as i128;
        let impossible = match common {
            0 => self.constant > 0 || self.exact && self.constant != 0,
            1 => false,
            _ => {
                let uneven = self.constant % common != 0;
                self.atoms.iter_mut().for_each(|(_, coefficient)| *coefficient /= common);
                self.constant = -(-self.constant).div_euclid(common);
                uneven && self.exact
            }
        };
        if impossible { Err(self.splits) } else { Ok(()) }
    }
}

/// Fails, with the splits to blame, if no integers meet all the rows.
pub(super) fn check(mut rows: Vec<Row>) -> Result<(), Splits> {
    rows.iter_mut().try_for_each(Row::tighten)?;
    let unit =
        |row: &Row| row.atoms.iter().rev().find(|(_, coefficient)| coefficient.abs() == 1).map(|pair| pair.0);
    while let Some((at, atom)) =
        rows.iter().enumerate().find_map(|(at, row)| Some((at, unit(row).filter(|_| row.exact)?)))
    {
        let equation = rows.swap_remove(at);
        let (touched, kept): (Vec<_>, Vec<_>) = rows.into_iter().partition(|row| row.coefficient(atom) != 0);
        rows = kept;
        for mut row in touched.iter().filter_map(|row| row.without(atom, &equation)) {
            row.tighten()?;
            rows.push(row);
        }
    }
    for at in 0..rows.len() {
        if std::mem::take(&mut rows[at].exact) {
            let strictly_above = rows[at].clone().denied();
            rows.push(Row { constant: strictly_above.constant - 1, ..strictly_above });
        }
    }
    loop {
        // Of rows with the same left side, the tightest says all.
        rows.sort_unstable_by(|a, b| (&a.atoms, b.constant, a.splits).cmp(&(&b.atoms, a.constant, b.splits)));
        rows.dedup_by(|later, kept| later.atoms == kept.atoms);
        let Some(atom) = cheapest(&rows).filter(|_| rows.len() <= MOST_ROWS) else { return Ok(()) };
        let (touched, kept): (Vec<_>, Vec<_>) = rows.into_iter().partition(|row| row.coefficient(atom) != 0);
        let (upper, lower): (Vec<_>, Vec<_>) = touched.iter().partition(|row| row.coefficient(atom) > 0);
        rows = kept;
        for above in &upper {
            for mut row in lower.iter().filter_map(|below| above.without(atom, below)) {
                row.tighten()?;
                rows.push(row);
            }
        }
    }
}

/// The atom whose elimination adds the fewest rows, among those that lose no integer fact.
fn cheapest(rows: &[Row]) -> Option<Term> {
    let mut uses: Vec<_> = rows.iter().flat_map(|row| row.atoms.iter().copied()).collect();
    uses.sort_unstable_by_key(|&(atom, _)| atom);
    let cost = |uses: &[(Term, i128)]| {
        let upper = uses.iter().filter(|(_, coefficient)| *coefficient > 0).count();
        let rounds =
            uses.iter().any(|(_, factor)| *factor > 1) && uses.iter().any(|(_, factor)| *factor < -1);
        (rounds, (upper * (uses.len() - upper)) as isize - uses.len() as isize)
    };
    uses.chunk_by(|a, b| a.0 == b.0).min_by_key(|uses| cost(uses)).map(|uses| uses[0].0)
}
