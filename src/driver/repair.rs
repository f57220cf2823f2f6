//! Tries out repairs for a failed proof, each by checking the source with that line in it. A repair is
//! only ever advice in an error.

use sysi_infer::INFERENCE;
use sysi_infer::repairs::{Repair, repairs};
use sysi_ir::tree::checked::Program;
use sysi_ir::{Code, Diagnostic, Name, Span, Unit};
use sysi_prove::{Failure, Task, prove_one};
use sysi_smt::{Engine, Settings};

use super::{Checks, Session};
use crate::passes::{Stage, Storage};

/// How many lines are tried for one failure, and for a whole program.
const MOST_TRIES: usize = 16;
const MOST_IN_ALL: usize = 48;
/// Each try runs the front end again.
const MOST_BYTES: usize = 1 << 20;

/// Text to insert, which mends the error at a place.
#[derive(Clone, Debug)]
pub struct Insertion {
    pub error: Span,
    pub clause: String,
    /// Empty.
    pub at: Span,
    pub text: String,
}

pub(super) struct Repairer<'s, 'a> {
    session: &'s Session<'a>,
    program: &'s Program<'a>,
    failures: &'s [Failure],
    engine: Engine,
    tries: usize,
}

impl<'s, 'a> Repairer<'s, 'a> {
    pub fn new(session: &'s Session<'a>, program: &'s Program<'a>, failures: &'s [Failure]) -> Self {
        let (cx, settings) = (&session.cx, session.engine.settings.clone());
        let is_able = settings.extras
            && !cx.parsed.borrow().is_empty()
            && !cx.has_errors()
            && cx.sources.total_bytes() <= MOST_BYTES;
        let engine = Engine::new(Settings { dump: None, recheck: false, cache: None, ..settings });
        Repairer { session, program, failures, engine, tries: if is_able { MOST_IN_ALL } else { 0 } }
    }

    /// The error with the first line that mends it, if one does.
    pub fn advise(
        &mut self,
        error: Diagnostic,
        failure: &Failure,
        is_real: bool,
    ) -> (Diagnostic, Option<Insertion>) {
        let sources = &self.session.cx.sources;
        let offered = (self.tries > 0).then(|| repairs(failure, is_real, self.program, sources)).flatten();
        for repair in offered.into_iter().flatten().take(MOST_TRIES) {
            let Some(tries) = self.tries.checked_sub(1) else { break };
            self.tries = tries;
            let Some(insertion) =
                self.insertion(failure, &repair).filter(|it| self.mends(failure, repair.owner, it).is_some())
            else {
                continue;
            };
            let note = match repair.clause.starts_with("(requires") {
                true => format!(
                    "this is proved if `{}` has `{}`, which its callers must then prove",
                    repair.owner, repair.clause
                ),
                false if repair.clause.starts_with("(ensures") => format!(
                    "this is proved if `{}` has `{}`, and that is proved too",
                    repair.owner, repair.clause
                ),
                false => format!("this is proved if the loop has `{}`", repair.clause),
            };
            let first = Span { end: repair.before.start + 1, ..repair.before };
            return (
                error.label(first, format!("add `{}` before this", repair.clause)).note(note),
                Some(insertion),
            );
        }
        (error, None)
    }

    fn insertion(&self, failure: &Failure, Repair { clause, before, .. }: &Repair) -> Option<Insertion> {
        let place = self.session.cx.sources.locate(*before)?;
        let indent = &place.file.text[place.file.line_start(place.line)..place.file.range(*before).start];
        let text =
            if indent.trim().is_empty() { format!("{clause}\n{indent}") } else { format!("{clause} ") };
        Some(Insertion {
            error: failure.claim.span,
            clause: clause.clone(),
            at: Span { end: before.start, ..*before },
            text,
        })
    }

    /// `Some` if the failure is gone with the insertion, and no other has come in its place.
    fn mends(&self, failure: &Failure, owner: Name, insertion: &Insertion) -> Option<()> {
        let (cx, storage) = (&self.session.cx, Storage::default());
        let file = cx.sources.file_of(insertion.at)?;
        let (offset, mut text) = (file.range(insertion.at).start, file.text.clone());
        text.insert_str(offset, &insertion.text);
        let mut session = Session::new(&storage, cx.options.clone(), Default::default(), Checks::none());
        let given = cx
            .parsed
            .borrow()
            .iter()
            .map(|it| session.cx.sources.add(&it.path, if it.path == file.path { &text } else { &it.text }))
            .collect();
        session.cx.overlay = Some((file.path.clone(), text));
        let unit = session.load_files(given).and_then(|unit| session.run_stage(Stage::Front, unit)).ok();
        let Unit::Checked(program) = unit.filter(|_| !session.cx.has_errors())? else { return None };
        // A claim is known by its rule and its text, since its place may have moved.
        let mut others = self
            .failures
            .iter()
            .filter(|it| !std::ptr::eq(*it, failure))
            .map(|it| (it.function, it.claim.code, cx.sources.text(it.claim.span)))
            .collect::<Vec<(Name, Code, &str)>>();
        let mut owners = vec![owner, failure.function];
        owners.dedup();
        for name in owners {
            let findings = prove_one(&program, name, &self.engine, INFERENCE, Task::Try);
            findings.diagnostics.is_empty().then_some(())?;
            for it in findings.failures {
                let at = others.iter().position(|&other| {
                    other == (name, it.claim.code, session.cx.sources.text(it.claim.span))
                })?;
                others.swap_remove(at);
            }
        }
        Some(())
    }
}
