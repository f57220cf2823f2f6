//! What the client can do, and so what the server offers and sends.

use std::path::PathBuf;

use lsp_types::{
    CompletionItemKind, CompletionOptions, InitializeResult, OneOf, PositionEncodingKind, RenameOptions,
    ServerCapabilities, ServerInfo, SymbolKind, TextDocumentSyncKind, TextDocumentSyncOptions,
};
use serde_json::{Value, from_value, json};

use super::document::path_of;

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

    /// The folders that it has open.
    pub fn folders(&self) -> Vec<PathBuf> {
        let folders = self.0["workspaceFolders"].as_array().into_iter().flatten().map(|it| &it["uri"]);
        folders
            .chain([&self.0["rootUri"]])
            .filter_map(|uri| path_of(&from_value(uri.clone()).ok()?))
            .collect()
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
            ..Default::default()
        };
        let version = Some(env!("CARGO_PKG_VERSION").into());
        InitializeResult { capabilities, server_info: Some(ServerInfo { name: "sysi".into(), version }) }
    }
}
