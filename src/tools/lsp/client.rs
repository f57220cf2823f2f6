//! What the client can do, and so what the server offers and sends.

use std::path::PathBuf;
use std::time::Duration;

use lsp_types::{
    CompletionItemKind, CompletionOptions, InitializeResult, OneOf, PositionEncodingKind, RenameOptions,
    ServerCapabilities, ServerInfo, SymbolKind, TextDocumentSyncKind, TextDocumentSyncOptions,
    WorkspaceFoldersServerCapabilities, WorkspaceServerCapabilities,
};
use rustix::process::{Pid, test_kill_process};
use serde_json::{Value, from_value, json};

use super::document::path_of;

/// How often the client's process is looked for.
const WATCH_PERIOD: Duration = Duration::from_millis(500);

/// Those of a list of workspace folders.
pub fn paths(folders: &Value) -> Vec<PathBuf> {
    let uris = folders.as_array().into_iter().flatten().map(|it| it["uri"].clone());
    uris.filter_map(|uri| path_of(&from_value(uri).ok()?)).collect()
}

/// The parameters of `initialize`. Whatever is missing or of a wrong type counts as not supported.
pub struct Client(pub Value);

impl Client {
    fn capability(&self, path: &str) -> &Value {
        path.split('.').fold(&self.0["capabilities"], |value, key| &value[key])
    }

    pub fn can(&self, path: &str) -> bool {
        self.capability(path) == true || self.capability(path).is_object()
    }

    /// Its formats are in order of preference.
    pub fn prefers_markdown(&self) -> bool {
        self.capability("textDocument.hover.contentFormat")[0] == "markdown"
    }

    /// A client that lists no kinds knows only the first 18.
    fn knows(&self, path: &str, kind: Value) -> bool {
        self.capability(path).is_array() || kind.as_u64() <= Some(18)
    }

    pub fn completion_kind(&self, kind: CompletionItemKind) -> CompletionItemKind {
        let is_known = self.knows("textDocument.completion.completionItemKind.valueSet", json!(kind));
        match kind {
            _ if is_known => kind,
            CompletionItemKind::STRUCT => CompletionItemKind::CLASS,
            _ => CompletionItemKind::VALUE,
        }
    }

    pub fn symbol_kind(&self, kind: SymbolKind) -> SymbolKind {
        let is_known = self.knows("textDocument.documentSymbol.symbolKind.valueSet", json!(kind));
        match kind {
            _ if is_known => kind,
            SymbolKind::STRUCT => SymbolKind::CLASS,
            _ => SymbolKind::CONSTANT,
        }
    }

    /// The folders that it has open at first. Each way of saying so overrides the older ones.
    pub fn folders(&self) -> Vec<PathBuf> {
        match (&self.0["workspaceFolders"], &self.0["rootUri"]) {
            (folders @ Value::Array(_), _) => paths(folders),
            (_, uri @ Value::String(_)) => paths(&json!([{ "uri": uri }])),
            _ => self.0["rootPath"].as_str().map(PathBuf::from).into_iter().collect(),
        }
    }

    /// Another process may hold the input open after the client has died. One that cannot be seen from
    /// the start is taken to be outside this container, and is not watched.
    pub fn exit_when_it_does(&self) {
        let id = self.0["processId"].as_u64().and_then(|id| Pid::from_raw(id.try_into().ok()?));
        let is_alive = |id: Pid| test_kill_process(id) != Err(rustix::io::Errno::SRCH);
        let Some(id) = id.filter(|&id| is_alive(id)) else { return };
        _ = std::thread::Builder::new().spawn(move || {
            while is_alive(id) {
                std::thread::sleep(WATCH_PERIOD);
            }
            std::process::exit(1)
        });
    }

    pub fn introduction(&self) -> InitializeResult {
        let sync = TextDocumentSyncOptions {
            open_close: Some(true),
            change: Some(TextDocumentSyncKind::FULL),
            save: Some(true.into()),
            ..Default::default()
        };
        let trigger_characters = Some(vec!["(".into(), ".".into(), ":".into()]);
        let rename = match self.can("textDocument.rename.prepareSupport") {
            true => OneOf::Right(RenameOptions {
                prepare_provider: Some(true),
                work_done_progress_options: Default::default(),
            }),
            false => OneOf::Left(true),
        };
        let folders = WorkspaceFoldersServerCapabilities {
            supported: Some(true),
            change_notifications: Some(OneOf::Left(true)),
        };
        let capabilities = ServerCapabilities {
            position_encoding: Some(PositionEncodingKind::UTF16),
            text_document_sync: Some(sync.into()),
            hover_provider: Some(true.into()),
            definition_provider: Some(OneOf::Left(true)),
            references_provider: Some(OneOf::Left(true)),
            rename_provider: Some(rename),
            inlay_hint_provider: Some(OneOf::Left(true)),
            code_action_provider: Some(self.can("textDocument.codeAction.codeActionLiteralSupport").into()),
            completion_provider: Some(CompletionOptions { trigger_characters, ..Default::default() }),
            document_symbol_provider: Some(OneOf::Left(true)),
            document_formatting_provider: Some(OneOf::Left(true)),
            workspace: Some(WorkspaceServerCapabilities {
                workspace_folders: Some(folders),
                file_operations: None,
            }),
            ..Default::default()
        };
        let version = Some(env!("CARGO_PKG_VERSION").into());
        InitializeResult { capabilities, server_info: Some(ServerInfo { name: "sysi".into(), version }) }
    }
}
