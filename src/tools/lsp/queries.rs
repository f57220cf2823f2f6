//! The answers to an editor's requests about one document.

use lsp_types::{
    CompletionItemKind, DocumentSymbol, DocumentSymbolResponse, Hover, HoverContents, Location,
    MarkupContent, MarkupKind, Position, SymbolInformation, SymbolKind, TextEdit,
};

use super::client::Client;
use super::index::{Definition, Sort};
use super::workspace::Workspace;
use crate::format::format;
use crate::ir::Sources;

impl Workspace {
    pub fn hover(&self, position: Position, client: &Client) -> Option<Hover> {
        let (id, range) = self.pointed(position)?;
        let Definition { heading, comment, .. } = &self.index.definitions[id];
        let (kind, value) = match client.prefers_markdown() {
            true => (MarkupKind::Markdown, format!("```sysp\n{heading}\n```\n{comment}")),
            false => (MarkupKind::PlainText, format!("{heading}\n{comment}")),
        };
        let contents = HoverContents::Markup(MarkupContent { kind, value: value.trim_end().into() });
        Some(Hover { contents, range: Some(self.files[0].range(&range)) })
    }

    pub fn definition(&self, position: Position) -> Option<Location> {
        let definition = &self.index.definitions[self.pointed(position)?.0];
        Some(self.files[definition.file].location(&definition.at))
    }

    pub fn references(&self, position: Position, with_definition: bool) -> Option<Vec<Location>> {
        let (id, _) = self.pointed(position)?;
        let own = self.definition(position).filter(|_| with_definition);
        let uses = self.index.uses.iter().filter(|it| it.2 == id);
        Some(own.into_iter().chain(uses.map(|(file, range, _)| self.files[*file].location(range))).collect())
    }

    #[expect(deprecated, reason = "the structs have no default, so their old field must be named")]
    pub fn outline(&self, client: &Client) -> DocumentSymbolResponse {
        let (document, all) = (&self.files[0], &self.index.definitions);
        let own = all.iter().enumerate().filter(|(_, it)| it.file == 0 && it.sort != Sort::Variable);
        if !client.can("textDocument.documentSymbol.hierarchicalDocumentSymbolSupport") {
            let symbol = |(_, it): (usize, &Definition)| SymbolInformation {
                name: it.name.clone(),
                kind: client.symbol_kind(kinds(it.sort).1),
                tags: None,
                deprecated: None,
                location: document.location(&it.extent),
                container_name: it.owner.map(|owner| all[owner].name.clone()),
            };
            return DocumentSymbolResponse::Flat(own.map(symbol).collect());
        }
        let symbol = |it: &Definition, children| DocumentSymbol {
            name: it.name.clone(),
            detail: it.heading.lines().next().map(String::from),
            kind: client.symbol_kind(kinds(it.sort).1),
            tags: None,
            deprecated: None,
            range: document.range(&it.extent),
            selection_range: document.range(&it.at),
            children: Some(children),
        };
        let with_members = |(id, it): (usize, &Definition)| {
            symbol(it, self.index.members(id).map(|member| symbol(&all[member], Vec::new())).collect())
        };
        DocumentSymbolResponse::Nested(own.filter(|(_, it)| it.owner.is_none()).map(with_members).collect())
    }

    pub fn formatting(&self) -> Option<Vec<TextEdit>> {
        let (document, storage) = (&self.files[0], Default::default());
        let text = format(Sources::new(&storage).add("", &document.text)).ok()?;
        let whole = document.range(&(0..document.text.len()));
        Some(
            (text != document.text)
                .then(|| TextEdit::new(whole, document.with_line_ends(&text)))
                .into_iter()
                .collect(),
        )
    }
}

pub fn kinds(sort: Sort) -> (CompletionItemKind, SymbolKind) {
    match sort {
        Sort::Function => (CompletionItemKind::FUNCTION, SymbolKind::FUNCTION),
        Sort::Constant => (CompletionItemKind::CONSTANT, SymbolKind::CONSTANT),
        Sort::Struct => (CompletionItemKind::STRUCT, SymbolKind::STRUCT),
        Sort::Field => (CompletionItemKind::FIELD, SymbolKind::FIELD),
        Sort::Variant => (CompletionItemKind::ENUM_MEMBER, SymbolKind::ENUM_MEMBER),
        Sort::Variable => (CompletionItemKind::VARIABLE, SymbolKind::VARIABLE),
    }
}
