//! `sysi lsp`: an editor server on standard input and output.
//!
//! Requests are answered at once from the text alone. Proofs run on a thread of their own.

#![expect(clippy::mutable_key_type, reason = "a `Uri` hashes by its text, which never changes")]

mod analysis;
mod document;
mod index;
mod queries;

use std::collections::BTreeMap;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex};

use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use lsp_types::notification::{self, Notification as _};
use lsp_types::request::{self, Request as _};
use lsp_types::{
    CompletionOptions, Diagnostic, InitializeResult, OneOf, PositionEncodingKind, PublishDiagnosticsParams,
    Range, ReferenceContext, ServerCapabilities, ServerInfo, TextDocumentContentChangeEvent,
    TextDocumentSyncKind, TextDocumentSyncOptions, Uri,
};
use serde_json::{Value, from_value, json};

use self::analysis::{Setup, diagnostics};
use self::document::Document;
use self::queries::Workspace;
use crate::driver::Checks;
use crate::ir::limits;
use crate::passes::Options;

/// The open documents, by their URIs.
type Documents = BTreeMap<Uri, Arc<Document>>;

type Outbox = Box<dyn Fn(Message) + Send>;

fn introduction() -> InitializeResult {
    let sync = TextDocumentSyncOptions {
        open_close: Some(true),
        change: Some(TextDocumentSyncKind::FULL),
        save: Some(true.into()),
        ..Default::default()
    };
    let trigger_characters = Some(vec!["(".into(), ".".into()]);
    let capabilities = ServerCapabilities {
        position_encoding: Some(PositionEncodingKind::UTF16),
        text_document_sync: Some(sync.into()),
        hover_provider: Some(true.into()),
        definition_provider: Some(OneOf::Left(true)),
        references_provider: Some(OneOf::Left(true)),
        code_action_provider: Some(true.into()),
        completion_provider: Some(CompletionOptions { trigger_characters, ..Default::default() }),
        document_symbol_provider: Some(OneOf::Left(true)),
        document_formatting_provider: Some(OneOf::Left(true)),
        ..Default::default()
    };
    let version = Some(env!("CARGO_PKG_VERSION").into());
    InitializeResult { capabilities, server_info: Some(ServerInfo { name: "sysi".into(), version }) }
}

/// Gives the exit status: 0 after an orderly `shutdown` and `exit`, and otherwise 1.
pub fn serve(options: Options, checks: Checks) -> u8 {
    let (connection, threads) = Connection::stdio();
    let info = json!(introduction());
    if connection.initialize_start().and_then(|(id, _)| connection.initialize_finish(id, info)).is_err() {
        return 1;
    }
    let ((to_prove, queue), Connection { sender, receiver }) = (channel(), connection);
    let (documents, setup) = (Mutex::default(), Setup { options, checks });
    let server = Arc::new(Server {
        outbox: Mutex::new(Some(Box::new(move |message| _ = sender.send(message)))),
        documents,
        repairable: Mutex::default(),
        setup,
    });
    let prover = Arc::clone(&server);
    _ = std::thread::Builder::new().stack_size(limits::STACK_BYTES).spawn(move || prover.prove_each(&queue));
    let mut is_shut_down = false;
    for message in &receiver {
        match message {
            Message::Request(request) if request.method == request::Shutdown::METHOD && !is_shut_down => {
                is_shut_down = true;
                server.send(Response::new_ok(request.id, Value::Null));
            }
            Message::Request(request) if is_shut_down => {
                server.send(Response::new_err(
                    request.id,
                    ErrorCode::InvalidRequest as i32,
                    "the server is shut down".into(),
                ));
            }
            Message::Request(request) => server.answer(request),
            Message::Notification(note) if note.method == notification::Exit::METHOD => break,
            Message::Notification(note) => _ = server.notice(note, &to_prove),
            Message::Response(_) => {}
        }
    }
    // Closing the channel lets the last answers out without waiting for a proof.
    server.outbox.lock().expect("no panic").take();
    drop(receiver);
    u8::from(threads.join().is_err() || !is_shut_down)
}

struct Server {
    outbox: Mutex<Option<Outbox>>,
    documents: Mutex<Documents>,
    /// The latest errors of each document that have a repair.
    repairable: Mutex<BTreeMap<Uri, Vec<Diagnostic>>>,
    setup: Setup,
}

impl Server {
    fn send(&self, message: impl Into<Message>) {
        self.outbox.lock().expect("no panic").as_ref().inspect(|send| send(message.into()));
    }

    fn documents(&self) -> Documents {
        self.documents.lock().expect("no panic").clone()
    }

    /// Only the fields that an answer needs are read, so a client may leave out the others.
    fn answer(&self, Request { id, method, mut params }: Request) {
        let mut field = |path| params.pointer_mut(path).map(Value::take).unwrap_or_default();
        let (uri, position) =
            (from_value(field("/textDocument/uri")).ok(), from_value(field("/position")).ok());
        let range = from_value(field("/range")).ok();
        let with_definition =
            from_value(field("/context")).is_ok_and(|it: ReferenceContext| it.include_declaration);
        let workspace = || Workspace::new(&self.documents(), uri.as_ref()?, &self.setup);
        let pointed = || workspace().zip(position);
        let answer = match method.as_str() {
            request::HoverRequest::METHOD => json!(pointed().and_then(|(it, at)| it.hover(at))),
            request::GotoDefinition::METHOD => json!(pointed().and_then(|(it, at)| it.definition(at))),
            request::References::METHOD => {
                json!(pointed().and_then(|(it, at)| it.references(at, with_definition)))
            }
            request::Completion::METHOD => json!(pointed().and_then(|(it, at)| it.completion(at))),
            request::DocumentSymbolRequest::METHOD => json!(workspace().map(|it| it.outline())),
            request::CodeActionRequest::METHOD => {
                json!(uri.as_ref().zip(range).map(|(uri, range)| self.repairs(uri, range)))
            }
            request::Formatting::METHOD => json!(workspace().and_then(|it| it.formatting())),
            _ => {
                let message = format!("there is no `{method}`");
                return self.send(Response::new_err(id, ErrorCode::MethodNotFound as i32, message));
            }
        };
        self.send(Response::new_ok(id, answer));
    }

    /// The actions of the errors on these lines.
    fn repairs(&self, uri: &Uri, range: Range) -> Vec<Value> {
        let touches = |error: &&Diagnostic| {
            error.range.start.line <= range.end.line && range.start.line <= error.range.end.line
        };
        let repairable = self.repairable.lock().expect("no panic");
        repairable
            .get(uri)
            .into_iter()
            .flatten()
            .filter(touches)
            .filter_map(|error| error.data.clone())
            .collect()
    }

    fn notice(
        &self,
        Notification { method, mut params }: Notification,
        to_prove: &Sender<Uri>,
    ) -> Option<()> {
        let mut field = |path| params.pointer_mut(path).map(Value::take).unwrap_or_default();
        let uri: Uri = from_value(field("/textDocument/uri")).ok()?;
        let version = from_value(field("/textDocument/version")).ok();
        let mut documents = self.documents.lock().expect("no panic");
        let text = match method.as_str() {
            notification::DidOpenTextDocument::METHOD => from_value(field("/textDocument/text")).ok()?,
            notification::DidChangeTextDocument::METHOD => {
                let changes: Vec<TextDocumentContentChangeEvent> =
                    from_value(field("/contentChanges")).ok()?;
                let change = |text: String, change| Document::new(&uri, &text, None).changed(change);
                changes.iter().fold(documents.get(&uri)?.text.clone(), change)
            }
            notification::DidSaveTextDocument::METHOD => {
                return documents.keys().rev().try_for_each(|open| to_prove.send(open.clone()).ok());
            }
            notification::DidCloseTextDocument::METHOD => {
                documents.remove(&uri);
                self.send_diagnostics(PublishDiagnosticsParams::new(uri, Vec::new(), None));
                return None;
            }
            _ => return None,
        };
        let document = Arc::new(Document::new(&uri, &text, version));
        documents.insert(uri.clone(), Arc::clone(&document));
        drop(documents);
        self.publish(&document, false);
        (method == notification::DidOpenTextDocument::METHOD).then(|| to_prove.send(uri).ok())?
    }

    fn send_diagnostics(&self, params: PublishDiagnosticsParams) {
        let repairable = params.diagnostics.iter().filter(|error| error.data.is_some()).cloned().collect();
        self.repairable.lock().expect("no panic").insert(params.uri.clone(), repairable);
        self.send(Notification::new(notification::PublishDiagnostics::METHOD.into(), params));
    }

    /// Says nothing if the document has changed meanwhile.
    fn publish(&self, document: &Arc<Document>, with_proofs: bool) {
        let found = diagnostics(document, &self.setup, with_proofs);
        let documents = self.documents.lock().expect("no panic");
        if documents.get(&document.uri).is_some_and(|latest| Arc::ptr_eq(latest, document)) {
            self.send_diagnostics(PublishDiagnosticsParams::new(
                document.uri.clone(),
                found,
                document.version,
            ));
        }
    }

    fn prove_each(&self, queue: &Receiver<Uri>) {
        while let Ok(first) = queue.recv() {
            let waiting: indexmap::IndexSet<_> = [first].into_iter().chain(queue.try_iter()).collect();
            waiting
                .iter()
                .filter_map(|uri| self.documents().remove(uri))
                .for_each(|document| self.publish(&document, true));
        }
    }
}
