//! The fields of a symbolic struct, in shared runs: a write copies one run, and a comparison skips
//! every run that two values share.
//!
//! Claim: a comparison misses no field that differs, since a run is skipped only if both values hold that
//! very run.

use std::hash::{Hash, Hasher};
use std::rc::Rc;

use super::value::Value;

const RUN: usize = 64;

#[derive(Clone, Debug, Eq)]
pub struct Fields(Rc<[Rc<[Value]>]>);

impl Fields {
    pub fn get(&self, at: usize) -> &Value {
        &self.0[at / RUN][at % RUN]
    }

    pub fn iter(&self) -> impl Iterator<Item = &Value> {
        self.0.iter().flat_map(|run| run.iter())
    }

    pub fn set(&mut self, at: usize, value: Value) {
        Rc::make_mut(&mut Rc::make_mut(&mut self.0)[at / RUN])[at % RUN] = value;
    }

    /// The position and both values of each field that may differ.
    pub fn unshared<'f>(&'f self, other: &'f Fields) -> impl Iterator<Item = (usize, &'f Value, &'f Value)> {
        let runs = self.0.iter().zip(other.0.iter()).enumerate().filter(|(_, (a, b))| !Rc::ptr_eq(a, b));
        runs.flat_map(|(run, (a, b))| {
            (run * RUN..).zip(a.iter().zip(b.iter())).map(|(at, (a, b))| (at, a, b))
        })
    }
}

impl FromIterator<Value> for Fields {
    fn from_iter<I: IntoIterator<Item = Value>>(fields: I) -> Fields {
        Fields(fields.into_iter().collect::<Vec<_>>().chunks(RUN).map(Rc::from).collect())
    }
}

/// Only the fields of one struct are ever compared.
impl PartialEq for Fields {
    fn eq(&self, other: &Fields) -> bool {
        self.unshared(other).all(|(_, a, b)| a == b)
    }
}

impl Hash for Fields {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.hash(state);
    }
}
