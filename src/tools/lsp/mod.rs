//! `sysi lsp`: an editor server on standard input and output.
//!
//! Requests are answered at once and in order, from the text alone, so `$/cancelRequest` has nothing to cancel.
//! Proofs run on a thread of their own.

#![expect(clippy::mutable_key_type, reason = "a `Uri` hashes by its text, which never changes")]

mod analysis;
mod client;
mod completion;
mod document;
mod index;
mod queries;
mod rename;
mod setup;
mod transport;
mod workspace;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::atomic::{AtomicI32, Ordering};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex};

use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use lsp_types::notification::{self, Notification as _};
use lsp_types::request::{self, Request as _};
use lsp_types::{
    Diagnostic, InlayHint, PublishDiagnosticsParams, Range, TextDocumentContentChangeEvent, Uri,
};
use serde_json::{Value, from_value, json};

use self::analysis::{diagnostics, inferred_invariants};
use self::client::Client;
use self::document::Document;
pub use self::setup::Setup;
use self::workspace::Workspace;
use crate::ir::limits;

/// The open documents, by their URIs.
type Documents = BTreeMap<Uri, Arc<Document>>;

type Answer = Result<Value, (ErrorCode, String)>;

fn send(message: impl Into<Message>) {
    transport::write(json!(message.into()));
}

/// Gives the exit status: 0 after an orderly `shutdown` and `exit`, and otherwise 1.
pub fn serve(setup: Setup) -> u8 {
    let setup = Arc::new(setup);
    let (mut input, mut running, mut is_shut_down) = (std::io::stdin().lock(), None, false);
    while let Some(message) = transport::read(&mut input) {
        match message {
            Ok(Message::Request(Request { id, method, params })) => {
                let answer = match (method.as_str(), &running) {
                    _ if is_shut_down => Err((ErrorCode::InvalidRequest, "the server is shut down".into())),
                    (request::Initialize::METHOD, None) => {
                        let client = Client(params);
                        let introduction = json!(client.introduction());
                        client.exit_when_it_does();
                        running = Some(Server::start(client, Arc::clone(&setup)));
                        Ok(introduction)
                    }
                    (_, None) => Err((ErrorCode::ServerNotInitialized, "`initialize` comes first".into())),
                    (request::Initialize::METHOD, _) => {
                        Err((ErrorCode::InvalidRequest, "`initialize` comes only once".into()))
                    }
                    (request::Shutdown::METHOD, Some((server, _))) => {
                        // A proof that is under way then has nothing to publish.
                        server.documents.lock().expect("no panic").clear();
                        is_shut_down = true;
                        Ok(Value::Null)
                    }
                    (_, Some((server, _))) => server.answer(&method, &params),
                };
                send(match answer {
                    Ok(result) => Response::new_ok(id, result),
                    Err((code, message)) => Response::new_err(id, code as i32, message),
                });
            }
            Ok(Message::Notification(note)) if note.method == notification::Exit::METHOD => break,
            Ok(Message::Notification(note)) => {
                if let (Some((server, to_prove)), false) = (&running, is_shut_down) {
                    server.notice(note, to_prove);
                }
            }
            Ok(Message::Response(_)) => {}
            Err(refusal) => transport::write(refusal),
        }
    }
    u8::from(!is_shut_down)
}

struct Server {
    client: Client,
    documents: Mutex<Documents>,
    /// The latest errors of each document that have a repair.
    repairable: Mutex<BTreeMap<Uri, Vec<Diagnostic>>>,
    /// What was inferred for each document, until it changes.
    hints: Mutex<BTreeMap<Uri, Vec<InlayHint>>>,
    /// Those that the editor has open.
    folders: Mutex<Vec<PathBuf>>,
    requests_sent: AtomicI32,
    setup: Arc<Setup>,
}

impl Server {
    /// Also gives the queue of documents to prove.
    fn start(client: Client, setup: Arc<Setup>) -> (Arc<Server>, Sender<Uri>) {
        let (documents, repairable, hints, requests_sent) = Default::default();
        let folders = Mutex::new(client.folders());
        let server = Arc::new(Server { client, documents, repairable, hints, folders, requests_sent, setup });
        let (prover, (to_prove, queue)) = (Arc::clone(&server), channel());
        _ = std::thread::Builder::new()
            .stack_size(limits::STACK_BYTES)
            .spawn(move || prover.prove_each(&queue));
        (server, to_prove)
    }

    fn documents(&self) -> Documents {
        self.documents.lock().expect("no panic").clone()
    }

    /// Only the fields that an answer needs are read, so a client may leave out the others.
    fn answer(&self, method: &str, params: &Value) -> Answer {
        let invalid = |name: &str| (ErrorCode::InvalidParams, format!("`{name}` is missing or malformed"));
        let uri =
            || from_value::<Uri>(params["textDocument"]["uri"].clone()).map_err(|_| invalid("textDocument"));
        let position = || from_value(params["position"].clone()).map_err(|_| invalid("position"));
        let range = || from_value::<Range>(params["range"].clone()).map_err(|_| invalid("range"));
        let workspace = || Ok(Workspace::new(&self.documents(), &uri()?, &self.setup));
        let pointed = || Ok(workspace()?.zip(Some(position()?)));
        let with_users = || {
            let folders = self.folders.lock().expect("no panic").clone();
            let widen =
                |(it, at): (Workspace, _)| (it.with_users(at, self.documents(), &folders, &self.setup), at);
            pointed().map(|found| found.map(widen))
        };
        let (client, refused) = (&self.client, |why| (ErrorCode::RequestFailed, why));
        Ok(match method {
            request::HoverRequest::METHOD => json!(pointed()?.and_then(|(it, at)| it.hover(at, client))),
            request::GotoDefinition::METHOD => json!(pointed()?.and_then(|(it, at)| it.definition(at))),
            request::References::METHOD => {
                let with_definition = params["context"]["includeDeclaration"] == true;
                json!(with_users()?.and_then(|(it, at)| it.references(at, with_definition)))
            }
            request::PrepareRenameRequest::METHOD => {
                json!(pointed()?.map(|(it, at)| it.renamable(at)).transpose().map_err(refused)?)
            }
            request::Rename::METHOD => {
                let name = params["newName"].as_str().ok_or_else(|| invalid("newName"))?;
                json!(
                    with_users()?
                        .map(|(it, at)| it.rename(at, name, &self.setup))
                        .transpose()
                        .map_err(refused)?
                )
            }
            request::Completion::METHOD => json!(pointed()?.and_then(|(it, at)| it.completion(at, client))),
            request::DocumentSymbolRequest::METHOD => json!(workspace()?.map(|it| it.outline(client))),
            request::CodeActionRequest::METHOD => {
                let is_wanted = client.can("textDocument.codeAction.codeActionLiteralSupport")
                    && params["context"]["only"]
                        .as_array()
                        .is_none_or(|kinds| kinds.iter().any(|it| it == "quickfix" || it == ""));
                json!(if is_wanted { self.repairs(&uri()?, range()?) } else { Vec::new() })
            }
            request::InlayHintRequest::METHOD => {
                let (range, hints) = (range()?, self.hints.lock().expect("no panic"));
                let all = hints.get(&uri()?).into_iter().flatten();
                json!(
                    all.filter(|hint| (range.start..=range.end).contains(&hint.position)).collect::<Vec<_>>()
                )
            }
            request::Formatting::METHOD => json!(workspace()?.and_then(|it| it.formatting())),
            _ => return Err((ErrorCode::MethodNotFound, format!("there is no `{method}`"))),
        })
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
        if method == notification::DidChangeWorkspaceFolders::METHOD {
            let [added, removed] = ["/event/added", "/event/removed"].map(|list| client::paths(&field(list)));
            let mut folders = self.folders.lock().expect("no panic");
            folders.retain(|folder| !removed.contains(folder));
            folders.extend(added);
            return None;
        }
        let uri: Uri = from_value(field("/textDocument/uri")).ok()?;
        let version = from_value(field("/textDocument/version")).ok();
        let mut documents = self.documents.lock().expect("no panic");
        let text = match method.as_str() {
            notification::DidOpenTextDocument::METHOD => from_value(field("/textDocument/text")).ok()?,
            notification::DidChangeTextDocument::METHOD => {
                let changes: Vec<TextDocumentContentChangeEvent> =
                    from_value(field("/contentChanges")).ok()?;
                let change = |text: String, change| Document::new(&uri, &text, None).changed(change);
                let old = documents.get(&uri)?;
                changes.iter().fold(old.with_line_ends(&old.text), change)
            }
            notification::DidSaveTextDocument::METHOD => {
                return documents.keys().rev().try_for_each(|open| to_prove.send(open.clone()).ok());
            }
            notification::DidCloseTextDocument::METHOD => {
                documents.remove(&uri);
                self.hints.lock().expect("no panic").remove(&uri);
                self.send_diagnostics(PublishDiagnosticsParams::new(uri, Vec::new(), None));
                return None;
            }
            _ => return None,
        };
        let document = Arc::new(Document::new(&uri, &text, version));
        documents.insert(uri.clone(), Arc::clone(&document));
        self.hints.lock().expect("no panic").remove(&uri);
        drop(documents);
        self.publish(&document, diagnostics(&document, &self.setup, false));
        (method == notification::DidOpenTextDocument::METHOD).then(|| to_prove.send(uri).ok())?
    }

    fn send_diagnostics(&self, mut params: PublishDiagnosticsParams) {
        let repairable = params.diagnostics.iter().filter(|error| error.data.is_some()).cloned().collect();
        self.repairable.lock().expect("no panic").insert(params.uri.clone(), repairable);
        let can = |what| self.client.can(&format!("textDocument.publishDiagnostics.{what}"));
        params.version = params.version.filter(|_| can("versionSupport"));
        for error in &mut params.diagnostics {
            error.data.take_if(|_| !can("dataSupport"));
            for related in
                error.related_information.take_if(|_| !can("relatedInformation")).into_iter().flatten()
            {
                let file = related.location.uri.as_str().rsplit('/').next().unwrap_or_default();
                error.message +=
                    &format!("\n{file}:{}: {}", related.location.range.start.line + 1, related.message);
            }
        }
        send(Notification::new(notification::PublishDiagnostics::METHOD.into(), params));
    }

    /// Does nothing if the document has changed meanwhile.
    fn if_latest(&self, document: &Arc<Document>, act: impl FnOnce()) {
        let documents = self.documents.lock().expect("no panic");
        if documents.get(&document.uri).is_some_and(|latest| Arc::ptr_eq(latest, document)) {
            act();
        }
    }

    fn publish(&self, document: &Arc<Document>, found: Vec<Diagnostic>) {
        let params = PublishDiagnosticsParams::new(document.uri.clone(), found, document.version);
        self.if_latest(document, || self.send_diagnostics(params));
    }

    fn infer(&self, document: &Arc<Document>) {
        let hints = inferred_invariants(document, &self.setup);
        self.if_latest(document, || {
            self.hints.lock().expect("no panic").insert(document.uri.clone(), hints);
            if self.client.can("workspace.inlayHint.refreshSupport") {
                let id = self.requests_sent.fetch_add(1, Ordering::Relaxed);
                send(Request::new(id.into(), request::InlayHintRefreshRequest::METHOD.into(), ()));
            }
        });
    }

    /// Errors come first, since inferring for every loop takes longer than a proof needs.
    fn prove_each(&self, queue: &Receiver<Uri>) {
        while let Ok(first) = queue.recv() {
            let waiting: indexmap::IndexSet<_> = [first].into_iter().chain(queue.try_iter()).collect();
            let latest = || waiting.iter().filter_map(|uri| self.documents().remove(uri));
            latest().for_each(|document| self.publish(&document, diagnostics(&document, &self.setup, true)));
            if self.client.can("textDocument.inlayHint") {
                latest().for_each(|document| self.infer(&document));
            }
        }
    }
}
