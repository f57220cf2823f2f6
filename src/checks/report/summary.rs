//! Every statement that something is proved: the lines after a build, their JSON, the report, the library's summary and
//! the badges of `explore`.
//!
//! Claim: a link of which no check has spoken is never called proved, since each statement is worded here from what the
//! checks returned.

use std::collections::BTreeMap;
use std::fmt;

use super::Reliance;
use sysi_ir::{Diagnostic, Span};

/// A step from the source to the output, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Link {
    Source,
    Module,
    Optimiser,
    Machine,
    Timing,
    StartUp,
    Stack,
    /// What another linker has put beside the module.
    Rest,
    C,
}

/// What a check that passed has covered.
#[derive(Clone, Copy, Debug)]
pub enum Proof {
    Source { functions: usize, assumptions: usize },
    Module { functions: usize },
    Optimiser { steps: usize },
    Machine { instructions: usize, functions: usize },
    Timing { functions: usize },
    StartUp { bytes: u64 },
    Stack { bound: u64, size: u64 },
}

/// The links that a command has reached, each with its proof if it has one.
#[derive(Clone, Debug, Default)]
pub struct Summary(BTreeMap<Link, Option<Proof>>);

/// What may be said of one function.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    Proved,
    /// Proved, but from an `assume`.
    Assumed,
    Unproved,
    Failed,
}

/// `1 loop`, `2 loops`.
fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

impl Proof {
    fn link(self) -> Link {
        match self {
            Proof::Source { .. } => Link::Source,
            Proof::Module { .. } => Link::Module,
            Proof::Optimiser { .. } => Link::Optimiser,
            Proof::Machine { .. } => Link::Machine,
            Proof::Timing { .. } => Link::Timing,
            Proof::StartUp { .. } => Link::StartUp,
            Proof::Stack { .. } => Link::Stack,
        }
    }
}

impl fmt::Display for Proof {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Proof::Source { functions, assumptions } => {
                write!(f, "the safety and contracts of {}", counted(functions, "function"))?;
                if assumptions > 0 {
                    write!(f, ", given {}", counted(assumptions, "assumption"))?;
                }
                Ok(())
            }
            Proof::Module { functions } => {
                write!(f, "the module does what the source does, in {}", counted(functions, "function"))
            }
            Proof::Timing { functions } => write!(
                f,
                "constant time: no branch, address or division depends on a secret, in {}",
                counted(functions, "function")
            ),
            Proof::StartUp { bytes } => {
                write!(
                    f,
                    "from the flash image, start-up gives {} of RAM their first values and calls `main`",
                    counted(bytes as usize, "byte")
                )
            }
            Proof::Stack { bound, size } => {
                write!(f, "the stack cannot overflow: it needs at most {bound} of its {size} bytes")
            }
            Proof::Optimiser { steps } => write!(f, "the optimiser, in {}", counted(steps, "step")),
            Proof::Machine { instructions, functions } => write!(
                f,
                "the machine code does what the module does, in {} of {}",
                counted(instructions, "instruction"),
                counted(functions, "function")
            ),
        }
    }
}

impl Link {
    fn claim(self) -> &'static str {
        match self {
            Link::Source => "the source's safety and contracts",
            Link::Module => "that the module does what a source does",
            Link::Optimiser => "that the optimiser keeps the module's meaning",
            Link::Machine => "that the machine code does what a module does",
            Link::Timing => "constant time",
            Link::StartUp => "that start-up gives the data its first values",
            Link::Stack => "that the stack cannot overflow",
            Link::Rest => "the rest of the file, which is trusted",
            Link::C => "the C text, and what a C compiler makes of it",
        }
    }
}

impl Standing {
    pub fn as_str(self) -> &'static str {
        match self {
            Standing::Proved => "proved",
            Standing::Assumed => "assumed",
            Standing::Unproved => "unproved",
            Standing::Failed => "failed",
        }
    }
}

impl Summary {
    pub fn passed(&mut self, proof: Proof) {
        self.0.insert(proof.link(), Some(proof));
    }

    /// The link's check failed or was skipped, or there is none.
    pub fn unproved(&mut self, link: Link) {
        self.0.insert(link, None);
    }

    pub fn proves(&self, link: Link) -> bool {
        matches!(self.0.get(&link), Some(Some(_)))
    }

    /// A line for each link, which starts with `proved` or `not proved`.
    pub fn lines(&self) -> Vec<String> {
        let line = |(link, proof): (&Link, &Option<Proof>)| match proof {
            Some(proof) => format!("proved: {proof}"),
            None => format!("not proved: {}", link.claim()),
        };
        self.0.iter().map(line).collect()
    }

    /// The standing of the function at `span`, and why. `found` is what the checks reported.
    pub fn of_function(&self, span: Span, reliance: &Reliance, found: &[Diagnostic]) -> (Standing, String) {
        let errors = || found.iter().filter(|error| error.is_error());
        let own: Vec<_> = errors()
            .filter(|error| span.contains(error.span))
            .map(|error| format!("[{}] {}", error.code, error.message))
            .collect();
        if !own.is_empty() {
            return (Standing::Failed, own.join("\n"));
        }
        if errors().next().is_some() {
            let text = "No error of its own, but another part of the program fails its proof.";
            return (Standing::Unproved, text.into());
        }
        if !self.proves(Link::Source) {
            return (Standing::Unproved, "Its safety and its contract were not checked.".into());
        }
        let is_validated = self.proves(Link::Machine) && self.0.values().all(Option::is_some);
        let mut text = String::from(match is_validated {
            true => "Safe and true to its contract, and the machine code does what the source says.",
            false => "Safe and true to its contract. The machine code was not validated.",
        });
        if let Some(name) = reliance.assumes {
            text += &format!("\nThat holds only if the `assume` in `{name}` does.");
        }
        if let Some(name) = reliance.trusts {
            text += &format!("\nThe extern `{name}` is trusted to keep its contract.");
        }
        match (is_validated, reliance.assumes) {
            (false, _) => (Standing::Unproved, text),
            (true, Some(_)) => (Standing::Assumed, text),
            (true, None) => (Standing::Proved, text),
        }
    }
}
