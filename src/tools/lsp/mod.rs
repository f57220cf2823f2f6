//! `sysi lsp`: an editor server on standard input and output.
//!
//! Requests are answered at once from the text alone. Proofs run on a thread of their own.

mod analysis;
mod document;
mod index;
mod queries;

use std::collections::BTreeMap;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex};

use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use serde_json::{Value, json};

use self::analysis::{Setup, diagnostics};
use self::document::Document;
use self::queries::Workspace;
use crate::driver::Checks;
use crate::ir::limits;
use crate::passes::Options;

/// The open documents, by their URIs.
type Documents = BTreeMap<String, Arc<Document>>;

type Outbox = Box<dyn Fn(Message) + Send>;

/// Gives the exit status: 0 after an orderly `shutdown` and `exit`, and otherwise 1.
pub fn serve(options: Options, checks: Checks) -> u8 {
    let (connection, threads) = Connection::stdio();
    let capabilities = json!({
        "positionEncoding": "utf-16",
        "textDocumentSync": { "openClose": true, "change": 1, "save": true },
        "hoverProvider": true,
        "definitionProvider": true,
        "referencesProvider": true,
        "completionProvider": { "triggerCharacters": ["(", "."] },
        "documentSymbolProvider": true,
        "documentFormattingProvider": true,
    });
    let info = json!({ "capabilities": capabilities, "serverInfo": { "name": "sysi", "version": env!("CARGO_PKG_VERSION") } });
    if connection.initialize_start().and_then(|(id, _)| connection.initialize_finish(id, info)).is_err() {
        return 1;
    }
    let ((to_prove, queue), Connection { sender, receiver }) = (channel(), connection);
    let (documents, setup) = (Mutex::default(), Setup { options, checks });
    let server = Arc::new(Server {
        outbox: Mutex::new(Some(Box::new(move |message| _ = sender.send(message)))),
        documents,
        setup,
    });
    let prover = Arc::clone(&server);
    _ = std::thread::Builder::new().stack_size(limits::STACK_BYTES).spawn(move || prover.prove_each(&queue));
    let mut is_shut_down = false;
    for message in &receiver {
        match message {
            Message::Request(request) if request.method == "shutdown" && !is_shut_down => {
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
            Message::Notification(note) if note.method == "exit" => break,
            Message::Notification(note) => _ = server.notice(&note, &to_prove),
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
    setup: Setup,
}

impl Server {
    fn send(&self, message: impl Into<Message>) {
        self.outbox.lock().expect("no panic").as_ref().inspect(|send| send(message.into()));
    }

    fn documents(&self) -> Documents {
        self.documents.lock().expect("no panic").clone()
    }

    fn answer(&self, Request { id, method, params }: Request) {
        let query = match method.strip_prefix("textDocument/") {
            Some("hover") => Workspace::hover,
            Some("definition") => Workspace::definition,
            Some("references") => Workspace::references,
            Some("completion") => Workspace::completion,
            Some("documentSymbol") => Workspace::outline,
            Some("formatting") => Workspace::formatting,
            _ => {
                return self.send(Response::new_err(
                    id,
                    ErrorCode::MethodNotFound as i32,
                    format!("there is no `{method}`"),
                ));
            }
        };
        let workspace = params["textDocument"]["uri"]
            .as_str()
            .and_then(|uri| Workspace::new(&self.documents(), uri, &self.setup));
        self.send(Response::new_ok(id, workspace.and_then(|workspace| query(&workspace, &params))));
    }

    fn notice(
        &self,
        Notification { method, params }: &Notification,
        to_prove: &Sender<String>,
    ) -> Option<()> {
        let (item, method) = (&params["textDocument"], method.strip_prefix("textDocument/")?);
        let (uri, version) = (item["uri"].as_str()?, item["version"].as_i64());
        let mut documents = self.documents.lock().expect("no panic");
        let text = match method {
            "didOpen" => item["text"].as_str()?.to_owned(),
            "didChange" => params["contentChanges"]
                .as_array()?
                .iter()
                .try_fold(documents.get(uri)?.text.clone(), |text, change| {
                    Document::new(uri, &text, None).changed(change)
                })?,
            "didSave" => return documents.keys().rev().try_for_each(|open| to_prove.send(open.clone()).ok()),
            "didClose" => {
                documents.remove(uri);
                self.send(Notification::new(
                    "textDocument/publishDiagnostics".into(),
                    json!({ "uri": uri, "diagnostics": [] }),
                ));
                return None;
            }
            _ => return None,
        };
        let document = Arc::new(Document::new(uri, &text, version));
        documents.insert(uri.into(), Arc::clone(&document));
        drop(documents);
        self.publish(&document, false);
        (method == "didOpen").then(|| to_prove.send(uri.into()).ok())?
    }

    /// Says nothing if the document has changed meanwhile.
    fn publish(&self, document: &Arc<Document>, with_proofs: bool) {
        let found = diagnostics(document, &self.setup, with_proofs);
        let documents = self.documents.lock().expect("no panic");
        if documents.get(&document.uri).is_some_and(|latest| Arc::ptr_eq(latest, document)) {
            let params = json!({ "uri": document.uri, "version": document.version, "diagnostics": found });
            self.send(Notification::new("textDocument/publishDiagnostics".into(), params));
        }
    }

    fn prove_each(&self, queue: &Receiver<String>) {
        while let Ok(first) = queue.recv() {
            let waiting: indexmap::IndexSet<_> = [first].into_iter().chain(queue.try_iter()).collect();
            waiting
                .iter()
                .filter_map(|uri| self.documents().remove(uri))
                .for_each(|document| self.publish(&document, true));
        }
    }
}
